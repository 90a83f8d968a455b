"""Which folder counts for a team, and when it was handed in. No mark is ever lost by a guess."""

import glob
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ..collect.uploads import Upload
from ..course import ASSIGNMENT, Course
from ..lms import SYSTEMS
from ..lms.records import Roster
from ..overrides import FILE, Overrides, override_line
from ..problems import Problem
from ..wording import some
from .folders import HandIn
from .lateness import course_time, days_late, deadline

EXCHANGE = "/usr/local/share/nbgrader/exchange"  # where nbgrader has it unless told otherwise
ANY_DATE = "YYYY-MM-DD HH:MM"


@dataclass
class Offer:
    """One folder of submitted/."""

    folder: str
    hand_in: HandIn
    uploads: list[Upload]  # oldest first
    counts: Upload  # the newest that any of its files is from


@dataclass
class Counted:
    offer: Offer
    uploaded: datetime | None
    due: datetime | None
    is_undated: bool = False  # so it has no penalty, though it may be late
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def count(
    course: Course,
    roster: Roster | None,
    overrides: Overrides,
    team: list[str],
    offers: list[Offer],
) -> Counted:
    """The folder that a `count` line names, else the first that holds all that the others do."""
    student = team[0]
    times = {offer.folder: course_time(course, offer.hand_in.timestamp) for offer in offers}
    offers = sorted(
        offers, key=lambda o: (times[o.folder] or datetime.min, o.counts.address.late or 0)
    )
    chosen = _chosen(overrides, team, offers)
    work = {number for offer in offers for number in offer.hand_in.work}
    whole = [offer for offer in offers if work == set(offer.hand_in.work)]
    named = [offer for offer in offers if chosen in offer.uploads]
    offer = (named or whole or [max(offers[::-1], key=lambda o: len(o.hand_in.work))])[0]

    date = max((overrides.dates[m] for m in team if m in overrides.dates), default=None)
    extensions = [overrides.extensions[m] for m in team if m in overrides.extensions]
    due = max([due, *extensions]) if (due := deadline(course)) else None
    counted = Counted(offer, date or times[offer.folder], due, notes=[*offer.hand_in.notes])
    for other in offers if not chosen else [offer]:  # what was not opened may be the best of all
        problems = other.hand_in.problems
        counted.problems += [p for p in problems if other is offer or p.kind != "copies"]
    if not (named or whole):
        text = f"The uploads of {some(o.folder for o in offers)} each hold work that another lacks"
        remedy = "Choose one, and copy into its folder whatever else should count."
        lines = _count_lines(student, [o.counts for o in reversed(offers) if o.hand_in.work])
        counted.problems.append(Problem("partners differ", text, remedy, lines))
    if chosen and chosen is not offer.uploads[-1]:
        left = f"{offer.uploads[-1].label} is left out, since {chosen.label} was chosen to count"
        counted.notes.append(left)
        counted.notices.append(f"{student}: {left}.")
    if date:
        return counted

    address, give_date = offer.counts.address, (override_line("date", student, ANY_DATE),)
    is_marked_late = address.late and not (extensions or counted.uploaded)
    if offer.hand_in.timestamp and not counted.uploaded:
        text = f"submitted/{offer.folder}/kmeans/timestamp.txt holds no clear time"
        counted.problems.append(Problem("date", text, "Correct it, or give the time.", give_date))
    elif due and not counted.uploaded:
        if is_marked_late or SYSTEMS[address.lms].dates_uploads(roster):
            cause = "is marked late, but has no date" if address.late else "has no clear date"
            text = f"The upload {offer.counts.label} {cause}"
            counted.problems.append(Problem("date", text, "Look it up in the LMS.", give_date))
        else:
            counted.is_undated = address.late is None
    counted.notes += ["Canvas marks the upload as late"] if address.late else []

    if due and not chosen and (is_marked_late or days_late(course, due, counted.uploaded)):
        uploads = [u for o in offers if o.hand_in.work for u in o.uploads if u is not offer.counts]
        if on_time := [
            upload for upload in uploads if not _may_be_late(course, due, upload, offers)
        ]:
            text = f"The late upload {offer.counts.label} follows one that was on time"
            remedy = "Choose the one on time, or the late one with its penalty."
            lines = _count_lines(student, [on_time[-1], offer.counts])
            counted.problems.append(Problem("late again", text, remedy, lines))
        elif earlier := _on_time_in_exchange(course, due, offer.folder):
            text = f"The late submission of {offer.folder} follows one that was on time"
            remedy = f"To grade that one, copy the files of {earlier} over it."
            counted.problems.append(Problem("late again", text, remedy))
    return counted


def _may_be_late(course: Course, due: datetime, upload: Upload, offers: list[Offer]) -> bool:
    stamp = next((o.hand_in.timestamp for o in offers if o.counts is upload), upload.address.time)
    return bool(upload.address.late or days_late(course, due, course_time(course, stamp)))


def _on_time_in_exchange(course: Course, due: datetime, student: str) -> Path | None:
    """`nbgrader collect` keeps only the latest, but the exchange still has the others."""
    root = Path(course.config.Exchange.get("root", EXCHANGE))
    inbound = root / course.config.CourseDirectory.get("course_id", "") / "inbound"
    sent = sorted(inbound.glob(f"{glob.escape(student)}+{ASSIGNMENT}+*"))
    times = {path: course_time(course, path.name.split("+")[2]) for path in sent}
    return next((p for p in sent[::-1] if times[p] and not days_late(course, due, times[p])), None)


def _count_lines(student: str, uploads: list[Upload]) -> tuple[str, ...]:
    return tuple(override_line("count", student, upload.label) for upload in uploads)


def _chosen(overrides: Overrides, team: list[str], offers: list[Offer]) -> Upload | None:
    """The upload that the team's `count` lines name. A line that names nothing stops the run."""
    uploads = [upload for offer in offers for upload in offer.uploads]
    chosen = None
    for line in (line for member in team for line in overrides.counts.get(member, [])):
        if not (named := next((u for u in uploads if u.is_called(line.value)), None)):
            labels = "; ".join(upload.label for upload in uploads)
            raise line.mistake(f"that is not one of {team[0]}'s uploads: {labels}")
        if chosen and chosen is not named:
            raise line.mistake(f"another line of {FILE} chooses another upload for this team.")
        chosen = named
    return chosen
