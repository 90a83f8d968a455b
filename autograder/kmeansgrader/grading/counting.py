"""Which folder counts for a team, and how late it came. No mark is ever lost by a guess."""

import glob
from datetime import datetime
from pathlib import Path

from ..collect.intake import Intake
from ..collect.uploads import Upload, count_lines
from ..course import ASSIGNMENT
from ..dates import lms_time
from ..lms import SYSTEMS
from ..overrides import Overrides, override_line
from ..problems import Problem
from ..wording import some
from .folders import Submitted
from .lateness import course_time, days_late, deadline

EXCHANGE = "/usr/local/share/nbgrader/exchange"  # where nbgrader has it unless told otherwise


class Counted:
    """The folder that a `count` line names, else the first that holds all that the others do."""

    def __init__(
        self, intake: Intake, overrides: Overrides, team: list[str], folders: list[Submitted]
    ) -> None:
        self.intake, self.course, self.overrides, self.team = intake, intake.course, overrides, team
        folders = sorted(
            folders, key=lambda f: (self._time(f) or datetime.min, f.counts.address.attempt)
        )
        chosen = self._chosen(folders)
        named = [folder for folder in folders if chosen in folder.uploads]
        work = set().union(*(folder.hand_in.work for folder in folders))
        whole = [folder for folder in folders if folder.hand_in.work == work]
        self.folder = (named or whole or [max(folders[::-1], key=lambda f: len(f.hand_in.work))])[0]
        self.notes = [*self.folder.hand_in.notes]
        # What could not be opened in a partner's upload may be the best of all.
        self.problems = [problem for f in named or folders for problem in f.hand_in.problems]
        if not (named or whole):
            text = f"{some(f.name for f in folders)} each handed in work that another lacks"
            remedy = "Choose one, and copy into its folder in submitted/ what else should count."
            self._ask("partners", text, remedy, [f.counts for f in folders[::-1] if f.hand_in.work])
        self._check_lines(folders, chosen)

        address = self.folder.counts.address
        dates = [overrides.dates[member] for member in team if member in overrides.dates]
        extensions = [overrides.extensions[m] for m in team if m in overrides.extensions]
        self.due = max([due, *extensions]) if (due := deadline(self.course)) else None
        self.uploaded = max(dates) if dates else self._time(self.folder)
        self.days_late = days_late(self.course, self.due, self.uploaded)
        self.notes += ["Canvas marks the upload as late"] if address.late else []
        is_marked_late = address.late and not (extensions or self.uploaded)
        needs_date = is_marked_late or SYSTEMS[address.lms].dates_uploads(intake.people.roster)
        self.is_undated = self.due and not (self.uploaded or needs_date) and address.late is None
        if not self.uploaded and (self.folder.hand_in.timestamp or (self.due and needs_date)):
            self._ask_for_date()
        if self.due and (is_marked_late or self.days_late) and not (chosen or dates):
            self._offer_the_one_on_time(folders)

    def _time(self, folder: Submitted) -> datetime | None:
        """Its timestamp; else Moodle's time for owners whom only the report has named."""
        owners = (self.intake.people[student] for student in self.intake.owners[folder.counts])
        listed = max(lms_time(p.uploaded) for p in owners) if len(folder.uploads) == 1 else ""
        return course_time(self.course, folder.hand_in.timestamp or listed)

    def _chosen(self, folders: list[Submitted]) -> Upload | None:
        """The upload that the team's `count` lines name. A line that names none stops the run."""
        uploads, chosen = [upload for folder in folders for upload in folder.uploads], None
        for line in (
            line for member in self.team for line in self.overrides.counts.get(member, [])
        ):
            if not (named := next((u for u in uploads if u.is_called(line.value)), None)):
                labels = "; ".join(upload.label for upload in uploads)
                raise line.mistake(f"that is not one of {self.team[0]}'s uploads: {labels}")
            if chosen not in (None, named):
                raise line.mistake("another line chooses another upload for this team.")
            chosen = named
        return chosen

    def _check_lines(self, folders: list[Submitted], chosen: Upload | None) -> None:
        """No `count` or `file` line may fail, or leave something out, unnoticed."""
        if chosen and chosen is not (last := folders[-1].uploads[-1]):
            left = f"{last.label} is left out, since {chosen.label} was chosen to count"
            self.notes.append(left)
            self.intake.notices.append(f"{self.team[0]}: {left}.")
        if self.folder.last != (chosen or self.folder.uploads[-1]).label:
            text = "a `count` line has changed since the uploads were collected"
            self.problems.append(Problem("not graded", text, "Grade again.", can_accept=False))
        for line in (line for member in self.team for line in self.overrides.files.get(member, [])):
            if not any(line.value in folder.hand_in.pins for folder in folders):
                text = str(line.mistake(f"no notebook of theirs is called {line.value}"))
                self._ask("file", text, "Name its uploader and its path, and grade again.", [])

    def _ask(self, kind: str, text: str, remedy: str, uploads: list[Upload]) -> None:
        self.problems.append(Problem(kind, text, remedy, count_lines(self.team[0], uploads)))

    def _ask_for_date(self) -> None:
        upload = self.folder.counts
        cause = "is marked late, but has no date" if upload.address.late else "has no clear date"
        text = f"The upload {upload.label} {cause}"
        if self.folder.hand_in.timestamp:
            text = f"submitted/{self.folder.name}/kmeans/timestamp.txt holds no clear time"
        line = override_line("date", self.team[0], "YYYY-MM-DD HH:MM")
        remedy = "Look up when it was handed in. For Moodle, give a fresh worksheet instead."
        self.problems.append(Problem("date", text, remedy, (line,)))

    def _offer_the_one_on_time(self, folders: list[Submitted]) -> None:
        def is_on_time(stamp: str) -> bool:
            return not days_late(self.course, self.due, course_time(self.course, stamp))

        late, config = self.folder.counts, self.course.config
        text = f"The late upload {late.label} follows one that was on time"
        stamps = {u: u.address.time for f in folders if f.hand_in.work for u in f.uploads}
        stamps |= {f.counts: f.hand_in.timestamp for f in folders if f.hand_in.work}
        on_time = [u for u in stamps if not (u is late or u.address.late) and is_on_time(stamps[u])]
        # `nbgrader collect` keeps only the latest, but the exchange still has the others.
        root = config.Exchange.get("root", EXCHANGE)
        exchange = Path(root, config.CourseDirectory.get("course_id", ""))
        sent = sorted(exchange.glob(f"inbound/{glob.escape(self.folder.name)}+{ASSIGNMENT}+*"))
        sent = [path for path in sent if is_on_time(path.name.split("+")[2])]
        if on_time:
            remedy = "Choose the one on time, or the late one with its penalty."
            self._ask("late", text, remedy, [on_time[-1], late])
        elif sent:
            self._ask("late", text, f"To grade that one, copy the files of {sent[-1]} over it.", [])
