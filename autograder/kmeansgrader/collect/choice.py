"""Across a team's uploads: the latest of each file, unless that would be a guess or a penalty."""

from dataclasses import dataclass, field

from kmeanslab.project import NOTEBOOKS

from ..course import Course
from ..grading.lateness import days_late, due_date
from ..names import printable
from ..overrides import Line, Overrides
from .contents import Reader
from .copies import Copy, Standing, attachments, best_copy, notebook_copies
from .uploads import Upload, oldest_first, shortened


@dataclass
class Choice:
    files: dict[str, Copy] = field(default_factory=dict)  # by their names in submitted/
    counts: Upload | None = None  # the newest upload that anything is taken from
    uploaded: str = ""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Chooser:
    """Chooses among the uploads of one team, or of one student."""

    def __init__(
        self, course: Course, reader: Reader, overrides: Overrides, team: list[str]
    ) -> None:
        self.course, self.reader, self.student = course, reader, team[0]
        self.due = due_date(course, overrides, team)
        self.counts = [line for member in team for line in overrides.counts.get(member, [])]
        self.pins = [line for member in team for line in overrides.files.get(member, [])]
        self.pinned = [line.value for line in self.pins]
        self.date = max((overrides.dates[m] for m in team if m in overrides.dates), default=None)

    def choose(self, uploads: list[Upload]) -> Choice:
        times = {upload: time for time, upload in oldest_first(uploads)}
        uploads = list(times)
        self._check_lines(uploads)
        on_time = [upload for upload in uploads if not self._is_late(upload, times[upload])]
        choice = self.latest(uploads)
        if self.counts:
            if (last := self.up_to_counted(uploads)[-1]) is not uploads[-1]:
                left = f"{uploads[-1].label} is left out, since {last.label} was chosen to count"
                choice.notes.append(left)
                choice.notices.append(f"{self.student}: {left}.")
        elif on_time and on_time != uploads and not self.date:
            choice = self._on_time(self.latest(on_time), choice, on_time[-1], uploads[-1])
        assert choice.counts
        choice.uploaded = self.date.isoformat() if self.date else times[choice.counts]
        choice.notes += ["Canvas marks the upload as late"] if choice.counts.late else []
        choice.problems += self._doubts_on_time(choice, uploads)
        return choice

    def up_to_counted(self, uploads: list[Upload]) -> list[Upload]:
        named = [n for n, u in enumerate(uploads) if any(_names(line, u) for line in self.counts)]
        return uploads[: named[-1] + 1] if named else uploads

    def latest(self, uploads: list[Upload]) -> Choice:
        """The files that count out of these uploads, which are oldest first."""
        uploads = self.up_to_counted(uploads)
        offers: dict[str, list[tuple[str, Copy]]] = {}  # by name in lower case
        strays = {}
        for upload in uploads:
            files, strays[upload] = self._files(upload)
            for name, copy in files.items():
                offers.setdefault(name.casefold(), []).append((name, copy))
        choice = Choice()
        for name, copies in ((named[-1][0], [c for _, c in named]) for named in offers.values()):
            choice.files[name] = self._newest(name, copies)
        used = {copy.upload for copy in choice.files.values()}
        choice.counts = next((u for u in reversed(uploads) if u in used), uploads[-1])
        for name, copy in choice.files.items():
            choice.notes += copy.notes
            choice.problems += copy.problems
            if name in NOTEBOOKS and copy.digest not in choice.counts.files.values():
                choice.notes.append(f"{name} is from the earlier upload {copy.upload.label}")
        self._report_leftovers(choice, uploads, strays)
        return choice

    def _files(self, upload: Upload) -> tuple[dict[str, Copy], list[Copy]]:
        copies = notebook_copies(upload, self.reader)
        notebooks = {
            role: best_copy(role, copies[role], self.pinned, self.student)
            for role in NOTEBOOKS
            if copies[role]
        }
        return notebooks | attachments(upload, self.reader), copies[""]

    def _newest(self, name: str, copies: list[Copy]) -> Copy:
        """Of one file's copies, oldest first: each uploader's last, then the best of those."""
        top = max(copy.standing for copy in copies)
        last = {c.upload.account: c for c in copies if c.standing == top}.values()
        rivals = sorted(last, key=copies.index)
        pins = [copy for copy in rivals if any(map(copy.is_called, self.pinned))]
        newest = (pins or rivals)[-1]
        decided = pins or any(_names(line, newest.upload) for line in self.counts)
        if len(rivals) > 1 and not decided:
            for copy in rivals:  # a partner's older state of the same work adds nothing
                newest = copy if copy.contents.work > newest.contents.work else newest
            newest.problems += self._disagreement(name, newest, rivals)
        if copies[-1].standing < top and name in NOTEBOOKS:
            newest.notes.append(
                f"the {name} in {copies[-1].upload.label} has no answers of its own"
            )
        # Handing in the very same file again does not make it late.
        newest.upload, newest.path = next(
            (copy.upload, copy.path) for copy in copies if copy.digest == newest.digest
        )
        return newest

    def _disagreement(self, name: str, newest: Copy, rivals: list[Copy]) -> list[str]:
        def is_lost(copy: Copy) -> bool:
            signed = {str(writers) for writers in newest.contents.reflections.values()}
            return (
                bool(copy.contents.unreadable)
                or not copy.contents.code <= newest.contents.code
                or len(copy.contents.reflections) > len(newest.contents.reflections)
                or any(w and str(w) not in signed for w in copy.contents.reflections.values())
                or (name.endswith(".py") and copy.digest != newest.digest)
            )

        if not (lost := [copy for copy in rivals if copy is not newest and is_lost(copy)]):
            return []
        lines = [
            f"`file {self.student} = {copy.full_path}`"
            if name in NOTEBOOKS
            else f"`count {self.student} = {copy.upload.label}`"
            for copy in (newest, *lost)
        ]
        return [
            f"Different versions of {name} were handed in, by {newest.upload.address.who} (used "
            f"for now) and by {lost[0].upload.address.who}. Choose one: {' or '.join(lines)}; "
            f"or split the team: `partners {self.student} = nobody`"
        ]

    def _report_leftovers(
        self, choice: Choice, uploads: list[Upload], strays: dict[Upload, list[Copy]]
    ) -> None:
        """What could not be read or used, unless later uploads have made up for it."""
        found = [choice.files.get(name) for name in NOTEBOOKS]
        whole = all(copy and copy.standing == Standing.REAL for copy in found)
        oldest = min(uploads.index(copy.upload) for copy in found if copy) if whole else 0
        for upload in uploads[oldest:]:
            broken = [copy for copy in strays[upload] if copy.contents.unreadable]
            causes = [f"{copy.path} cannot be read ({copy.contents.unreadable})" for copy in broken]
            for cause in upload.problems + ([] if whole else shortened(causes)):
                choice.problems.append(f"In the upload {upload.label}, {cause}")
            if unused := shortened([copy.path for copy in strays[upload]]) + upload.left_out:
                choice.notes.append(f"left out as not part of the hand-in: {', '.join(unused)}")

    def _on_time(self, early: Choice, late: Choice, kept: Upload, newer: Upload) -> Choice:
        if _digests(early) != _digests(late) or newer.problems:
            early.notes.append(f"{newer.label} came late, so the upload that was on time counts")
            early.problems.append(
                f"A late upload follows one that was on time, which is used for now. Keep it: "
                f"`count {self.student} = {kept.label}`; or take the late one, with its penalty: "
                f"`count {self.student} = {newer.label}`"
            )
        return early

    def _is_late(self, upload: Upload, time: str) -> bool:
        return upload.late or days_late(self.course, self.due, time) > 0

    def _doubts_on_time(self, choice: Choice, uploads: list[Upload]) -> list[str]:
        """Where the download leaves open how late the work is, or which upload is the newest."""
        assert choice.counts
        doubts = []
        undated = [u for u in uploads if u.address.lms == "brightspace" and not u.time]
        if self.due and not self.date and (choice.counts.late or choice.counts in undated):
            cause = "is marked late but has no date" if choice.counts.late else "has no clear date"
            doubts.append(
                f"The upload {choice.counts.label} {cause}. Look it up in the LMS and give it: "
                f"`date {self.student} = YYYY-MM-DD HH:MM`"
            )
        backdated = [upload for upload in uploads[-2:-1] if upload.backdated]
        if not self.counts and (unsure := (undated if len(uploads) > 1 else []) + backdated):
            lines = [f"`count {self.student} = {u.label}`" for u in (uploads[-1], *unsure)]
            doubts.append(
                f"It is not certain which upload is the newest; {uploads[-1].label} is used for "
                f"now. Choose one: {' or '.join(dict.fromkeys(lines))}"
            )
        return doubts

    def _check_lines(self, uploads: list[Upload]) -> None:
        for line in self.counts:
            if not any(_names(line, upload) for upload in uploads):
                labels = "; ".join(upload.label for upload in uploads)
                raise line.mistake(f"that is not one of {self.student}'s uploads: {labels}")
            if printable(line.value).casefold() != printable(self.counts[0].value).casefold():
                raise line.mistake(f"line {self.counts[0].number} chooses another for this team.")
        for line in self.pins:
            found = (notebook_copies(upload, self.reader) for upload in uploads)
            copies = [copy for roles in found for role in NOTEBOOKS for copy in roles[role]]
            if not any(copy.is_called(line.value) for copy in copies):
                paths = "; ".join(shortened([copy.full_path for copy in copies]))
                raise line.mistake(f"that is not one of {self.student}'s notebooks: {paths}")


def _names(line: Line, upload: Upload) -> bool:
    return printable(line.value).casefold() == upload.label.casefold()


def _digests(choice: Choice) -> dict[str, str]:
    return {name: copy.digest for name, copy in choice.files.items()}
