"""A small course, and hand-ins and downloads to try on it."""

import json
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from kmeansgrader.collect import collect
from kmeansgrader.course import Course
from kmeansgrader.demo.work import student_files
from kmeansgrader.files import zipped
from kmeansgrader.grading.classlist import class_list
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, REPORT

ROSTER = """\
OrgDefinedId,Username,Last Name,First Name,Email,Project Points Grade <Numeric MaxPoints:30>,\
End-of-Line Indicator
#001,#ada,Example,Ada,ada@example.edu,,#
#002,#ben,Sample,Ben,ben@example.edu,,#
#003,#cy,Model,Cy,cy@example.edu,,#
#004,#zoe,O'Neil-Müller,Zoë,zoe@example.edu,,#
#005,#lee1,Lee,Sam,lee1@example.edu,,#
#006,#lee2,Lee,Sam,lee2@example.edu,,#
"""
ADA, BEN, CY = "Ada Example (ada)", "Ben Sample (ben)", "Cy Model (cy)"


def cell(kind, name, source, is_answer=False):
    metadata = {"nbgrader": {"grade_id": name, "solution": True}} if is_answer else {}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source}


def released(notebook):
    """The handout's pattern of cells, in miniature."""
    cells = [cell("markdown", f"{notebook[:5]}-{n}", f"Text {n} of {notebook}") for n in range(3)]
    for name in (name for name, home in FUNCTIONS.items() if home == notebook):
        stub = f"def {name}(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
        cells.append(cell("code", name, stub, True))
    for name in ["team", "reflection_1", "reflection_2", "reflection_3"] * (notebook == REPORT):
        stub = "YOUR ANSWER HERE" if name == "team" else "Written by:\n\nYOUR ANSWER HERE"
        cells.append(cell("markdown", f"ask-{name}", f"The question on {name}"))
        cells.append(cell("markdown", name, stub, True))
    return json.dumps({"cells": cells, "nbformat": 4})


def stripped(content):
    """A notebook as an editor leaves it that keeps neither ids nor metadata."""
    cells = [{key: c[key] for key in ("cell_type", "source")} for c in json.loads(content)["cells"]]
    return json.dumps({"cells": cells}).encode()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def folder(who, when="Oct 5, 2026 105 PM", user=None):
    """Brightspace's name for an upload."""
    return f"{user or 41000 + sum(map(ord, who))}-88210 - {who} - {when}"


def flagged(students):
    return {student.id for student in students.values() if student.problems}


def offered(student):
    """The override lines that a student's problems offer."""
    return [line for problem in student.problems for line in problem.lines]


@cache
def empty_gradebook():
    """nbgrader takes a second to make one."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "nbgrader_config.py").touch()
        Course(Path(home)).gradebook().close()
        return Path(home, "gradebook.db").read_bytes()


class Classroom:
    def __init__(self, home):
        self.home, self.root, self.downloads = home, home / "my course é", 0
        self.release = self.root / "release" / "kmeans"
        self.release.mkdir(parents=True)
        for name in NOTEBOOKS:
            (self.release / name).write_text(released(name))
        (self.release / "TeamWorksheet.xlsx").write_bytes(b"blank")
        self.configure()
        (self.root / "gradebook.db").write_bytes(empty_gradebook())

    def configure(self, **settings):
        lines = [f"c.KMeans.{name} = {value!r}\n" for name, value in settings.items()]
        (self.root / "nbgrader_config.py").write_text("".join(lines))
        self.course = Course(self.root)

    def override(self, *lines):
        (self.root / "overrides.txt").write_text("\n".join(lines), encoding="utf-8")

    def handout(self):
        return student_files(self.release, {})

    def work(self, value, *team, functions=FUNCTIONS, **answers):
        """Three notebooks whose functions return `value`."""
        code = {name: f"def {name}(x):\n    return {value!r}" for name in functions}
        listed = {"team": "\n".join(team)} if team else {"reflection_3": f"On {value}."}
        return student_files(self.release, code | listed | answers)

    def download(self, files, as_zip=True, year=1980):
        self.downloads += 1
        path = self.home / f"download {self.downloads}{'.zip' * as_zip}"
        if not as_zip:
            return write(path, files)
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), content)
        return path

    def collect(self, download=None, roster=ROSTER):
        """The students by id. With no download, the last one is read again."""
        if download is not None:
            self.last = self.download(download) if isinstance(download, dict) else download
        path = self.home / "roster.csv"
        path.write_bytes(roster if isinstance(roster, bytes) else (roster or "").encode())
        self.said = collect(self.course, self.last, path if roster else None)
        return self.students()

    def students(self):
        self.classlist = class_list(self.course)
        return self.classlist.students

    def files(self, student):
        """What is in the folder that counts for a student, but for the timestamp."""
        student = self.classlist.students[student]
        paths = self.course.submitted(student.work).glob("*") if student.has_work else []
        return {p.name: p.read_bytes() for p in paths if p.is_file() and p.name != "timestamp.txt"}

    def submit(self, student, files, stamp="2026-10-05 13:05:00.512 UTC"):
        """As `nbgrader collect` leaves a folder that came through the exchange."""
        extras = {"submission_secret.txt": b"0f", "kmeans_handin.zip": zipped(self.work("zipped"))}
        extras |= {"kmeanslab/plots.py": b"", "data/bird.png": b"png"}
        write(self.course.submitted(student), files | extras | {"timestamp.txt": stamp.encode()})

    def enrol(self, **names):
        """As in nbgrader's Manage Students."""
        with self.course.gradebook() as book:
            for key, name in names.items():
                first, _, last = name.partition(" ")
                book.update_or_create_student(key, first_name=first, last_name=last)

    def everything(self):
        return snapshot(self.root / "submitted")


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def snapshot(root):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}
