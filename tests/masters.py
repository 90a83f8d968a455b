"""Editing a course as an instructor would, and reading its handout as a student would."""

import zipfile

from kmeansgrader.course import Course
from kmeanslab.notebook.cells import parse_cells
from kmeanslab.project import NOTEBOOKS, PART1
from samples import edited, new_cell


def handout_of(course):
    with zipfile.ZipFile(course.root / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def cells_of(course):
    """The text of each cell that students get, by notebook and id."""
    files = handout_of(course)
    return {
        (name, cell.id): cell.source
        for name in NOTEBOOKS
        if name in files
        for cell in parse_cells(files[name], name)
    }


def words_of(course):
    """All that a student reads: the notebooks and the guide."""
    return "\n".join([*cells_of(course).values(), handout_of(course)["GUIDE.md"].decode()])


def edit_master(course, notebook, change):
    path = course.source / notebook
    path.write_bytes(edited(path.read_bytes(), change))


def edit_cell(course, cell_id, change, notebook=PART1):
    edit_master(
        course, notebook, lambda cells: change(next(c for c in cells if c["id"] == cell_id))
    )


def replace_in(course, cell_id, old, new, notebook=PART1):
    def change(cell):
        assert old in "".join(cell["source"])
        cell["source"] = "".join(cell["source"]).replace(old, new)

    edit_cell(course, cell_id, change, notebook)


def delete_cells(course, notebook, *ids):
    def change(cells):
        cells[:] = [cell for cell in cells if cell["id"] not in ids]

    edit_master(course, notebook, change)


def add_cell(course, name, source, **marks):
    usual = {"grade": False, "locked": False, "solution": False, "task": False}
    metadata = {"nbgrader": usual | marks | {"grade_id": name, "schema_version": 3}}
    cell = new_cell(source, metadata=metadata, id=f"added_{name}")
    edit_master(course, PART1, lambda cells: cells.append(cell))


def add_test(course, source, name="test_labelKMeans_own"):
    hidden = f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"
    add_cell(course, name, hidden, grade=True, locked=True, points=2)


def configured(course, *lines):
    """The course, opened again with these lines added to its config."""
    with open(course.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
        config.writelines(f"{line}\n" for line in lines)
    return Course(course.root)
