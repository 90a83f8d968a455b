"""gradescope.zip, unpacked and run with this Python. tests/systems/gradescope.sh adds setup.sh."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from kmeansgrader.course import GraderFault
from kmeansgrader.files import zipped
from kmeansgrader.gradescope import run
from kmeansgrader.gradescope.package import write_autograder
from kmeansgrader.gradescope.run import results as told_of
from kmeansgrader.grading.graded import Graded
from kmeansgrader.problems import Problem
from kmeansgrader.sandbox.launch import ways
from kmeanslab.project import FUNCTIONS, PART1, PART2
from samples import FULL, answer, hand_in, points, with_first, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
WITHOUT_LANDLOCK = [sys.executable, Path(__file__).parents[1] / "systems" / "without_landlock.py"]


@pytest.fixture(scope="module")
def archive(shared_course):
    write_files(shared_course.submitted("ada"), {"private.txt": b""})
    assert "12 autograder points" in "".join(write_autograder(shared_course))
    with zipfile.ZipFile(shared_course.root / "gradescope.zip") as archive:
        yield archive


@pytest.fixture
def root(archive, tmp_path):
    archive.extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()
    return tmp_path


def results_for(root, files):
    write_files(root / "submission", files)
    run.main(root, only_check=False)
    return json.loads((root / "results" / "results.json").read_bytes())


def test_the_zip_has_runnable_scripts_pinned_libraries_and_no_student(archive):
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o100
    wanted = [*map(Requirement, archive.read("requirements.txt").decode().splitlines())]
    assert f"numpy=={version('numpy')}" in map(str, wanted)
    assert "pytest" not in {requirement.name for requirement in wanted}
    assert not [name for name in archive.namelist() if "private" in name or name.endswith(".db")]


@pytest.mark.parametrize("way", ways())
def test_the_packed_code_grades_and_guards_the_solutions(way, root, shared_course):
    peek = f"open({str(root / 'source' / 'course' / 'source' / 'kmeans' / PART1)!r})"
    files = hand_in(shared_course, recolorImage=with_first("recolorImage", peek))
    write_files(root / "submission", files)
    packages = root / "source" / "packages"
    lab = shutil.move(packages / "kmeanslab", root.parent / f"lab-{way}" / "kmeanslab")
    done = subprocess.run(
        [
            *(WITHOUT_LANDLOCK if way == "unprivileged" else []),
            *[sys.executable, "-m", "kmeansgrader.gradescope.run", root],
        ],
        env=os.environ | {"PYTHONPATH": f"{packages}:{lab.parent}"},
        capture_output=True,
        text=True,
    )
    assert f"confined by: {way}" in done.stdout, done.stderr
    results = json.loads((root / "results" / "results.json").read_bytes())
    assert [test["score"] == test["max_score"] for test in results["tests"]] == [1, 1, 1, 0, 1]
    assert "PermissionError" in results["tests"][3]["output"]


def test_a_messy_upload_gets_the_usual_marks_and_no_hidden_input(root, shared_course, graded):
    files = hand_in(shared_course, kMeansCompute=answer("kMeansCompute", "wrong_ties_last"))
    usual = graded(files)
    upload = {"work.zip": zipped({f"my work/Copy of {name}": files[name] for name in files})}
    results = results_for(root, upload)
    assert [(t["name"], t["score"], t["max_score"]) for t in results["tests"]] == [
        *zip(FUNCTIONS, points(usual), FULL, strict=True)
    ]
    wrong = usual.tests["test_kMeansCompute"]
    assert wrong.evidence and results["tests"][1]["output"] == wrong.explanation != ""
    assert results["stdout_visibility"] == "hidden"


def test_an_unreadable_notebook_gets_a_message_and_no_score(root, shared_course):
    files = hand_in(shared_course)
    results = results_for(root, files | {PART2: files[PART2][:500]})
    assert [test.get("score") for test in results["tests"]] == [3, 5, None, None, None]
    assert PART2 in results["tests"][2]["output"] and "not your mark" in results["output"]


def test_an_empty_upload_gets_no_score_for_any_function(root):
    results = results_for(root, {"report.pdf": b"%PDF"})
    assert not any("score" in test for test in results["tests"]) and PART1 in results["output"]


def test_our_failure_writes_no_result(root, shared_course, monkeypatch):
    monkeypatch.setattr("kmeansgrader.sandbox.session.FILE_BYTES", 10**18)
    with pytest.raises(GraderFault, match="is full"):
        results_for(root, hand_in(shared_course))
    assert not (root / "results").exists()


def test_a_student_reads_only_the_words_of_a_problem():
    graded = Graded(problems=[Problem("unreadable", "report.ipynb is missing", "Ask for it.")])
    assert told_of(graded)["output"] == "report.ipynb is missing"
