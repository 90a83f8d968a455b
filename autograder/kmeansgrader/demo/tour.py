"""All that an instructor does, with the same functions as the commands, on the made-up class."""

from pathlib import Path

from kmeanslab.project import FUNCTIONS

from ..collect import collect
from ..course import CONFIG, Course
from ..files import write_whole
from ..grading.stage import grade
from ..marking.marks import class_marks
from ..marking.page import write_pages
from ..marking.sheet import read_sheets, write_sheet
from ..release.stage import init
from ..reports.export import export
from ..reports.scores import csv_text
from ..wording import number
from . import uploads

# A marker's made-up sheet. Ivo is left for you to mark.
MARKED = """\
student;results;applications;reflection;teamwork;discussion;results comment;reflection comment
aexample;4;4;4;4;2;Clear, and every number is explained.;
bsample;;;3;;1;;What would you change about the class?
cmock;3.5;3;4;4;2;Question 6 asks for each step.;
zmodele;;;3.5;;2;;
dtrial;3;3.5;4;3;2;;
especimen;3;2.5;2;3;0;Say which tolerance you would choose, and why.;
fpattern;;;4;;2;;
gdraft;2;3;3;3;1;;
hproxy;2.5;4;3;2;2;Marked from your PDF.;
jtemplate;4;3;3;4;2;;
"""


def tour(root: Path) -> list[str]:
    course = _with_due_date(init(root))
    given = course.root / "made-up"
    write_whole(given / "download.zip", uploads.download(course))
    write_whole(given / "roster.csv", uploads.roster())
    write_whole(given / "marked.csv", csv_text(row.split(";") for row in MARKED.splitlines()))
    collect(course, given / "download.zip", given / "roster.csv")
    list(grade(course, unconfined=True))  # all of this code is our own
    entered = read_sheets(course, [given / "marked.csv"])[0]
    write_sheet(course)
    list(write_pages(course, ["me"], None))
    exported = export(course)
    return [
        "A made-up Brightspace class. Its answers and manual marks are model-written.",
        "All share the model's written answers, so the summary lists them as look-alikes.",
        f"From a marker's sheet: {entered}",
        "",
        *_table(course),
        "",
        *exported,
        "",
        f"Start with  {course.results / 'summary.html'}",
        f"One student {course.results / 'feedback' / 'especimen.html'}",
        f"Mark the last report in {course.results / 'marking' / 'me.html'}",
    ]


def _with_due_date(course: Course) -> Course:
    config = (course.root / CONFIG).read_text(encoding="utf-8")
    write_whole(course.root / CONFIG, config.replace('due = ""', f'due = "{uploads.DUE}"'))
    return Course(course.root)


def _table(course: Course) -> list[str]:
    rows = [["student", "status", "functions", "programs", "manual", "total", "story"]]
    for key, marks in class_marks(course).students.items():
        functions = " ".join(f"{number(marks.functions[name]) or '-':>4}" for name in FUNCTIONS)
        sums = [number(points) or "-" for points in (marks.programs, marks.manual, marks.total)]
        rows.append([key, marks.status, functions, *sums, uploads.story(key)])
    return ["{:10} {:9} {:^24} {:>8} {:>6} {:>5}  {}".format(*row).rstrip() for row in rows]
