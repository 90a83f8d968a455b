"""A course that an earlier release stored opens whole. Never remake an archive: add one.

Each is a `kmeans-course demo` folder, with its model-written class, less the handout and pages.
"""

import csv
import shutil
from pathlib import Path

import pytest

from kmeansgrader.cli import main

ARCHIVES = sorted(Path(__file__).parent.glob("course-*.tar.xz"))


def marks_in(course):
    with open(course / "results/scores.csv", encoding="utf-8-sig") as file:
        return [row[:-1] for row in csv.reader(file)]  # the notes may be reworded


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_stored_course_keeps_its_marks_through_a_new_release_and_grading(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    marks, exported = marks_in(tmp_path), (tmp_path / "results/lms-import.csv").read_bytes()
    course, download = str(tmp_path), str(tmp_path / "made-up/download.zip")
    for command in (
        ["marks", course],
        ["release", course],
        ["grade", course, download, "--unconfined"],
    ):
        (tmp_path / "results/scores.csv").unlink(missing_ok=True)
        assert main(command) == 0
        assert main(["export", course]) == 0
        assert marks_in(tmp_path) == marks
        assert (tmp_path / "results/lms-import.csv").read_bytes() == exported
