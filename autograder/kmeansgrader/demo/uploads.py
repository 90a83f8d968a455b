"""A made-up class as Brightspace would hand it over, with a few of the usual accidents."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import openpyxl
from PIL import Image, ImageDraw

from kmeanslab.handin.worksheet import MEMBERS, SHARES
from kmeanslab.project import PART1, PART2, REPORT, WORKSHEET
from kmeanslab.provided.images import encode

from ..course import Course
from ..files import zipped
from ..lms.brightspace import END_OF_LINE
from ..reports.scores import csv_text
from . import answers
from .answers import (
    FRACTIONAL_BITS,
    LOOPS,
    NO_COPY,
    OUT_OF_TIME,
    SUM_OF_MOVES,
    TIES_GO_LAST,
    TOOLBOX,
)
from .work import student_files

Files = dict[str, bytes]

DUE = "2026-10-05 23:59"
GRADE_ITEMS = {"Programs": 12, "Project": 30}
NAMES = {
    "aexample": "Ada Example",
    "bsample": "Ben Sample",
    "cmock": "Chidi Mock",
    "dtrial": "Dana Trial",
    "especimen": "Eli Specimen",
    "fpattern": "Farah Pattern",
    "gdraft": "Gus Draft",
    "hproxy": "Hana Proxy",
    "istandin": "Ivo Standin",
    "jtemplate": "Jo Template",
    "kabsent": "Kai Absent",
    "zmodele": "Zoë Modèle",
}


def renamed_on_a_mac(files: Files) -> Files:
    files["part1_kmeans (1).ipynb"] = files.pop(PART1)
    return {f"our project/{name}": data for name, data in files.items()} | {"__MACOSX/._x": b"\0"}


def metadata_stripped(files: Files) -> Files:
    notebook = json.loads(files[PART1])
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    return files | {PART1: json.dumps(notebook).encode()}


def part2_cut_off(files: Files) -> Files:
    return files | {PART2: files[PART2][:2000]}


def report_as_pdf_only(files: Files) -> Files:
    return {name: data for name, data in files.items() if name != REPORT}


@dataclass
class Upload:
    team: list[str]  # the first uploads it
    story: str
    code: dict[str, str] = field(default_factory=dict)  # where it differs from the model's
    accident: Callable[[Files], Files] = dict
    time: str = "Oct 5, 2026 905 PM"


UPLOADS = [
    Upload(["aexample", "bsample"], "one upload for two"),
    Upload(["zmodele", "cmock"], "ties; a renamed file", LOOPS | TIES_GO_LAST, renamed_on_a_mac),
    Upload(["dtrial"], "stops wrongly; a day late", SUM_OF_MOVES, time="Oct 6, 2026 830 AM"),
    Upload(["especimen", "fpattern"], "a first try", NO_COPY, time="Oct 4, 2026 105 PM"),
    Upload(["especimen", "fpattern"], "two slips; a second upload", SUM_OF_MOVES | FRACTIONAL_BITS),
    Upload(["gdraft"], "Part II is cut off", LOOPS, part2_cut_off),
    Upload(["hproxy"], "unfinished; report as PDF", NO_COPY | OUT_OF_TIME, report_as_pdf_only),
    Upload(["istandin"], "metadata lost; not marked yet", LOOPS, metadata_stripped),
    Upload(["jtemplate"], "used a toolbox", TOOLBOX),
]


def story(student: str) -> str:
    return next((u.story for u in reversed(UPLOADS) if student in u.team), "handed nothing in")


def download(course: Course) -> bytes:
    """The zip of everyone's uploads."""
    model, pdf = answers.model_answers(course), _stand_in_pdf()
    entries = {"index.html": b"<html><body>The class's comments would be here.</body></html>"}
    for upload in UPLOADS:
        members, uploader = {key: NAMES[key] for key in upload.team}, upload.team[0]
        files = student_files(course.release, model | answers.report_answers(members) | upload.code)
        files |= dict.fromkeys(["part2_image_compression.pdf", "report.pdf"], pdf)
        files[WORKSHEET] = _worksheet(course.release / WORKSHEET, members)
        folder = f"{41001 + list(NAMES).index(uploader)}-88210 - {NAMES[uploader]} - {upload.time}"
        entries[f"{folder}/kmeans_handin.zip"] = zipped(upload.accident(files))
    return zipped(entries)


def roster() -> str:
    """The export of the gradebook, with one item for the programs and one for the project."""
    items = [f"{item} Points Grade <Numeric MaxPoints:{n}>" for item, n in GRADE_ITEMS.items()]
    rows = [["OrgDefinedId", "Username", "Last Name", "First Name", *items, END_OF_LINE]]
    for number, (username, name) in enumerate(NAMES.items(), 900001):
        rows.append([f"#{number}", f"#{username}", *reversed(name.split()), "", "", "#"])
    return csv_text(rows)


def _stand_in_pdf() -> bytes:
    page = Image.new("1", (595, 842), "white")
    ImageDraw.Draw(page).text((50, 50), "Made for the demo. A real hand-in has the notebook here.")
    return encode(page, "PDF")


def _worksheet(blank: Path, members: dict[str, str]) -> bytes:
    book = openpyxl.load_workbook(blank)
    rows = {cell.value: cell.row for cell in book.active["A"]}
    for place, (username, name) in enumerate(members.items(), 3):  # under advice and headings
        role = [name, username, "Testing" if place % 2 else "The schedule"]
        share = [name, 1 / len(members), "yes", "Model-written for the demo"]
        for section, values in ((MEMBERS, role), (SHARES, share)):
            for column, value in enumerate(values, 1):
                book.active.cell(rows[section.title] + place, column, value)
    content = BytesIO()
    book.save(content)
    return content.getvalue()
