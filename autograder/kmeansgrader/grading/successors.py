"""Who takes over whose work when a roster or an override changes ids, owners or teams."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .classlist import ClassList, Student
from .directory import Directory


@dataclass
class Succession:
    giver: str  # the id that the work was marked under
    taker: Student
    same_person: bool  # only their id changed; otherwise just the team's marks are theirs


def successions(before: ClassList, after: ClassList, directory: Directory) -> Iterator[Succession]:
    holders = defaultdict(list)
    for student in after.students.values():
        for upload in student.uploads:
            holders[upload].append(student.id)
    for old in before.students.values():
        uploads = old.uploads or [old.id] * old.has_work  # work that nbgrader put in submitted/
        heirs = sorted({heir for upload in uploads for heir in holders[upload]})
        if old.id not in after.students:
            called = directory.find(old.id) + directory.with_name(old.name)
            uploaded = [u for u in uploads if _uploader(before, u) in (old.id, "")]
            same = set(heirs) & set(called) or set(heirs) & {_uploader(after, u) for u in uploaded}
            if len(same) == 1:
                yield Succession(old.id, after.students[same.pop()], same_person=True)
        for heir in (after.students[key] for key in heirs):
            was = before.students.get(heir.id, Student(heir.id))
            has_changed = old.id in was.partners or set(uploads).isdisjoint(was.uploads)
            if has_changed and old.id not in (heir.id, *heir.partners):
                yield Succession(old.id, heir, same_person=False)


def _uploader(classlist: ClassList, upload: str) -> str:
    """The one student whose upload this is; several are named together, which is nobody's id."""
    return "/".join(classlist.addresses[upload].students) if upload in classlist.addresses else ""
