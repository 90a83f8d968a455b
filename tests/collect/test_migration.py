"""What the first release stored of a made-up, messy class, with every kind of override.

Never remake the archive. It has the miniature handout of classroom.py, and no gradebook.
"""

import json
import shutil
from pathlib import Path

import pytest
from classroom import flagged, snapshot

from kmeansgrader.collect import collect
from kmeansgrader.collect.migration import migrate
from kmeansgrader.course import Course
from kmeansgrader.grading.classlist import class_list
from kmeanslab.project import NOTEBOOKS


class Killed(BaseException):
    pass


@pytest.mark.parametrize("killed_at", [3, 30, 50])
def test_everyone_keeps_their_team_files_and_date(tmp_path, monkeypatch, killed_at):
    shutil.unpack_archive(Path(__file__).with_name("intake-format-1.tar.xz"), tmp_path)
    course, before = Course(tmp_path), snapshot(tmp_path / "submitted")
    stored = json.loads((course.records / "class.json").read_bytes())["students"]
    steps, replace = [], Path.replace

    def mortal(*arguments):
        steps.append(arguments)
        if len(steps) == killed_at:
            raise Killed
        return replace(*arguments)

    monkeypatch.setattr(Path, "replace", mortal)
    with pytest.raises(Killed):
        migrate(course)
    migrate(course)
    for download in (None, tmp_path / "download.zip"):
        if download:
            collect(course, download)
        students = class_list(course).students
        assert students.keys() == stored.keys() and flagged(students) == {"Nobody Known (10)"}
        for key, old in stored.items():
            student = students[key]
            assert (student.partners, student.uploaded) == (old["partners"], old["uploaded"]), key
            for name in NOTEBOOKS if old["has_work"] else ():
                assert student.notebook(course, name).read_bytes() == before[f"{key}/kmeans/{name}"]
        assert not course.submitted("ada").exists()  # a partner
