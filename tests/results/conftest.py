"""A small course whose gradebook is filled through nbgrader's own API, with no grading run."""

import csv
import pickle
import shutil

import nbformat.v4 as nb
import pytest

from kmeansgrader.course import Course
from kmeansgrader.dates import parse_time
from kmeansgrader.gradebook import Submission, read_gradebook, write_changes, write_gradebook
from kmeansgrader.grading.classlist import ClassList, Student
from kmeansgrader.grading.graded import Graded, tests_digest
from kmeansgrader.grading.lateness import days_late, deadline
from kmeansgrader.grading.result import TestResult as Result
from kmeansgrader.lms.directory import Directory
from kmeansgrader.lms.records import Address, Person
from kmeansgrader.lms.roster import read_roster
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.migration import wire
from kmeansgrader.overrides import interpret, read_lines
from kmeansgrader.problems import Problem
from kmeansgrader.reports import write_results
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, REPORT

POINTS = dict(zip(FUNCTIONS, [3, 5, 2, 1, 1], strict=True))
ITEMS = {"results": 4, "applications": 4, "reflection": 4, "teamwork": 4, "discussion": 2}
WRITTEN = ["results_bits", "reflection_1", "reflection_2", "reflection_3"]
NOTEBOOK_OF = {
    **FUNCTIONS,
    **{f"test_{name}": notebook for name, notebook in FUNCTIONS.items()},
    **dict.fromkeys([*WRITTEN, *ITEMS], REPORT),
}
CONFIG = """\
c = get_config()
c.KMeans.due = "2027-04-16 23:59"
"""


class Desk:
    """Does to a course what intake, grading and a marker in formgrader would."""

    def __init__(self, root):
        self.course = Course(root)

    def classlist(self):
        """Stands in for class_list: the class as set up here, with the overrides as they stand."""
        path = self.course.root / "class.pickle"
        classlist = pickle.loads(path.read_bytes()) if path.exists() else ClassList()
        people = [Person(key, [], student.name) for key, student in classlist.students.items()]
        classlist.overrides = interpret(read_lines(self.course), Directory(None, people))
        for student in classlist.students.values():
            due = classlist.overrides.extensions.get(student.id, deadline(self.course))
            student.days_late = days_late(self.course, due, parse_time(student.uploaded))
            student.problems = [
                Problem("", p) if isinstance(p, str) else p for p in student.problems
            ]
        return classlist

    def keep(self, classlist):
        (self.course.root / "class.pickle").write_bytes(pickle.dumps(classlist))

    def hand_in(self, *team, points=None, problems=(), **fields):
        """Grade a team's work: full marks, but for `points` by function."""
        classlist, points = self.classlist(), POINTS | (points or {})
        with self.course.gradebook() as book, book.db.no_autoflush:
            for place, key in enumerate(team, 1):
                partners = [member for member in team if member != key]
                given = {"name": key.title(), "reflection": f"reflection_{place}", **fields}
                classlist.students[key] = Student(key, has_work=True, partners=partners, **given)
                book.add_student(key)
                work = book.add_submission("kmeans", key)
                for grade in (grade for notebook in work.notebooks for grade in notebook.grades):
                    grade.auto_score = points.get(grade.name.removeprefix("test_"))
                    grade.needs_manual_grade = grade.auto_score is None
                book.db.commit()
                tests = {f"test_{name}": _result(name, value) for name, value in points.items()}
                code = {name: f"def {name}(): pass  # by {team[0]}" for name in FUNCTIONS}
                answers = dict.fromkeys(ITEMS, "first")
                graded = Graded("", tests, code, answers, problems=list(map(_problem, problems)))
                graded.partners = partners
                graded.test_cells = tests_digest(self.course.shape)
                write_changes(book, {key: Submission(notes=graded.as_notes())})
        self.keep(classlist)

    def change(self, key, **fields):
        """Set fields of a student in the class list, adding them if need be."""
        classlist = self.classlist()
        vars(classlist.students.setdefault(key, Student(key, key.title()))).update(fields)
        self.keep(classlist)

    def change_record(self, key, **fields):
        graded = Graded.of(read_gradebook(self.course)[1][key])
        vars(graded).update(fields)
        write_gradebook(self.course, {key: Submission(notes=graded.as_notes())})

    def upload(self, lms, name, readers, user_id="", entries=()):
        classlist = self.classlist()
        classlist.lms = lms
        classlist.addresses[name] = Address(lms, name, "", user_id, list(entries), readers)
        for key in {*readers, *classlist.students[readers[0]].partners}:
            classlist.students[key].uploads.append(name)
        self.keep(classlist)

    def roster(self, text):
        path = self.course.root / "roster.csv"
        path.write_text(text, encoding="utf-8")
        read_roster(path).save(self.course)

    def mark(self, key, reopened=False, extra=None, **scores):
        with self.course.gradebook() as book:
            for cell, score in scores.items():
                grade = book.find_grade(cell, NOTEBOOK_OF[cell][:-6], "kmeans", key)
                grade.manual_score, grade.extra_credit = score, extra
                grade.needs_manual_grade = reopened
            book.db.commit()

    def mark_all(self, first, *partners):
        self.mark(first, **ITEMS)
        for partner in partners:
            self.mark(partner, reflection=4, discussion=2)

    def comment(self, key, **comments):
        with self.course.gradebook() as book:
            for cell, text in comments.items():
                book.find_comment(cell, NOTEBOOK_OF[cell][:-6], "kmeans", key).manual_comment = text
            book.db.commit()

    def override(self, *lines):
        (self.course.root / "overrides.txt").write_text("\n".join(lines), encoding="utf-8")

    def marks(self, key):
        return class_marks(self.course).students[key]

    def scores(self):
        write_results(self.course)
        return {row["student"]: row for row in csv.DictReader(self.read("scores.csv").splitlines())}

    def read(self, name):
        return (self.course.results / name).read_text(encoding="utf-8")


def _problem(given):
    """A problem that is given in words is about the functions and the notebook that they name."""
    if isinstance(given, Problem):
        return given
    parts = tuple(f"test_{name}" for name in FUNCTIONS if name in given)
    return Problem("", given, parts=parts, notebook=next((n for n in NOTEBOOKS if n in given), ""))


def _result(name, points):
    wrong = points is not None and points < POINTS[name]
    card, evidence = f"<div>card of {name}</div>", "HIDDEN INPUT" * wrong
    return Result(name, points, POINTS[name], ["ties"] * wrong, card, evidence)


@pytest.fixture(scope="session")
def class_of_three(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    desk = Desk(root)
    with desk.course.gradebook() as book:
        book.add_assignment("kmeans")
        for notebook in NOTEBOOKS:
            book.add_notebook(notebook[:-6], "kmeans")
        for cell, notebook in NOTEBOOK_OF.items():
            where = (cell, notebook[:-6], "kmeans")
            if cell in ITEMS:
                book.add_task_cell(*where, max_score=ITEMS[cell], cell_type="markdown")
            elif cell.startswith("test_"):
                book.add_grade_cell(*where, max_score=POINTS[cell[5:]], cell_type="code")
            else:
                book.add_solution_cell(*where)
            if cell in WRITTEN:
                book.add_grade_cell(*where, max_score=0, cell_type="markdown")
    for folder, text in ((desk.course.source, "MARKING NOTE"), (desk.course.release, "")):
        folder.mkdir(parents=True)
        for notebook in NOTEBOOKS:
            names = [cell for cell, home in NOTEBOOK_OF.items() if home == notebook]
            cells = [
                nb.new_markdown_cell(text, metadata={"nbgrader": {"grade_id": n}}) for n in names
            ]
            (folder / notebook).write_text(
                nb.writes(nb.new_notebook(cells=cells)), encoding="utf-8"
            )
    read_gradebook(desk.course)
    wire(root)
    desk.hand_in("ada", "ben")
    desk.hand_in("cy", points={"kMeansCompute": 3.5})
    return root


@pytest.fixture
def desk(class_of_three, tmp_path, monkeypatch):
    """Partners ada and ben have 12 for their programs, and cy has 10.5. Nothing is marked."""
    monkeypatch.setattr("kmeansgrader.marking.marks.class_list", lambda c: Desk(c.root).classlist())
    return Desk(shutil.copytree(class_of_three, tmp_path / "my course é"))
