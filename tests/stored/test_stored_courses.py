"""A course that an earlier release stored opens whole. Never remake an archive: add one.

Each is a `kmeans-course demo` folder, with its model-written class, less the handout and pages.
"""

import shutil
import zipfile
from pathlib import Path

import pytest

from kmeansgrader.cli import main
from samples import run, table, write_files

ARCHIVES = sorted(Path(__file__).parent.glob("course-*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def marks_in(path):
    return {key: row | {"notes": ""} for key, row in table(path).items()}  # they may be reworded


def test_it_keeps_every_mark_through_a_new_release(stored):
    scores, grades = stored / "results/scores.csv", stored / "results/lms-import.csv"
    marks, exported = marks_in(scores), grades.read_bytes()
    for command in ("marks", "release"):
        scores.unlink()
        assert main([command, str(stored)]) == main(["export", str(stored)]) == 0
        assert (marks_in(scores), grades.read_bytes()) == (marks, exported)


def test_grading_it_again_moves_only_partial_marks(stored):
    before = marks_in(stored / "results/scores.csv")
    assert main(["grade", str(stored), str(stored / "made-up/download.zip"), "--unconfined"]) == 0
    after = marks_in(stored / "results/scores.csv")
    assert [row["manual"] for row in after.values()] == [row["manual"] for row in before.values()]
    right = [key for key, row in before.items() if row["programs"] == "12"]
    assert right and [after[key] for key in right] == [before[key] for key in right]


def test_nbgraders_export_can_be_the_first_to_open_it(stored):
    before = marks_in(stored / "results/scores.csv")
    run("nbgrader", "export", cwd=stored)
    after = marks_in(stored / "grades.csv")
    assert all(after[key].items() >= row.items() for key, row in before.items())


def test_generate_can_be_the_first_to_open_it_and_leaks_nothing(stored):
    write_files(stored / "source/kmeans", {"backup.zip": b"the masters"})
    run("nbgrader", "generate_assignment", "kmeans", "--force", cwd=stored)
    with zipfile.ZipFile(stored / "handout.zip") as handout:
        assert "data/dataset1.mat" in handout.namelist() and "backup.zip" not in handout.namelist()
    assert not (stored / "release/kmeans/backup.zip").exists()
    assert '"data"' not in (stored / "nbgrader_config.py").read_text()  # or Fetch leaves it out
