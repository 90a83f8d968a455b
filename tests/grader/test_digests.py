"""A resubmission reopens only the marks whose answers changed, also in a stored course."""

import json
import shutil
from pathlib import Path

from kmeansgrader.course import Course
from kmeansgrader.grading.classlist import Student
from kmeansgrader.grading.graded import Graded
from kmeansgrader.view.answers import answers_in, read_notebooks
from kmeansgrader.view.digests import digests
from kmeansgrader.view.documents import documents_in, worksheet_html


def test_unchanged_work_has_the_digests_that_were_stored(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/course-format-1.tar.xz", tmp_path)
    course = Course(tmp_path)
    students = json.loads((course.records / "class.json").read_bytes())["students"]
    records = sorted(course.records.glob("graded/*.json"))
    assert len(records) > 10
    for record in records:
        folder, reflection = course.submitted(record.stem), students[record.stem]["reflection"]
        found = answers_in(course, read_notebooks(course, Student(record.stem))[0])
        files = worksheet_html(folder), documents_in(folder)
        now = digests(course.shape, Graded(), found, reflection, *files)
        stored = json.loads(record.read_bytes())["answers"]
        assert [item for item in course.shape.items if now[item] != stored[item]] == []


def test_a_changed_answer_changes_its_own_digest_and_its_items(graded):
    before, after = graded(results_start="Luck.").answers, graded(results_start="No.").answers
    assert {name for name in before if before[name] != after[name]} == {"results_start", "results"}
