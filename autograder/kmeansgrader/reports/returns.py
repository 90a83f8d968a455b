"""feedback.zip: each page where the LMS will look for it, and only its readers' marks on it."""

from ..files import zipped
from ..lms import SYSTEMS
from ..lms.records import Roster
from ..marking.marks import ClassMarks
from .pages import feedback_page


def feedback_zip(
    marks: ClassMarks, roster: Roster | None, exported: list[str], programs_only: bool
) -> tuple[bytes, dict[str, bool]]:
    """The zip, and for each student it reaches whether that is by a page shared with the team."""
    files: dict[str, bytes] = {}
    reached = {}
    lms = SYSTEMS[marks.classlist.lms]
    for key in exported:
        student = marks.students[key].student
        team = {key, *student.partners}
        uploads = [marks.classlist.addresses[name] for name in reversed(student.uploads)]
        own = [address for address in uploads if address.lms and key in address.students]
        for address in own + lms.address_for(key, uploads, roster):
            system = SYSTEMS[address.lms]
            if not team.intersection(exported).issuperset(address.students):
                continue
            shared = len(team if system.may_reach_partners() else address.students) > 1
            page = feedback_page(marks, marks.students[key], shared, programs_only)
            if placed := system.feedback_files(address, page):
                files |= placed
                reached[key] = shared
                break
    return zipped(files), reached
