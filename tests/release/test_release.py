"""The handout, and each step in docs/customising.md."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest
import scipy.io

from kmeansgrader import materials
from kmeansgrader.course import Course, CourseError
from kmeansgrader.grading.graded import Graded
from kmeansgrader.grading.key import Key
from kmeansgrader.grading.stage import grade_class
from kmeansgrader.release.stage import init, release
from kmeansgrader.sandbox.launch import CAN_FORK
from kmeanslab.notebook.cells import read_cells
from kmeanslab.project import NOTEBOOKS, PART1, PART2, REPORT
from samples import answer, edited, hand_in, new_cell, place_of, points, write_files

HIDDEN = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)


def handout_of(course):
    with zipfile.ZipFile(course.root / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edit_master(course, notebook, change):
    path = course.source / notebook
    path.write_bytes(edited(path.read_bytes(), change))


def replace_in(course, notebook, grade_id, old, new):
    def change(cells):
        cell = cells[place_of(cells, grade_id)]
        assert old in "".join(cell["source"])
        cell["source"] = "".join(cell["source"]).replace(old, new)

    edit_master(course, notebook, change)


def add_test(course, source, name="test_compressionRatio_own"):
    marks = {"grade": True, "grade_id": name, "points": 2, "locked": True, "solution": False}
    metadata = {"nbgrader": marks | {"schema_version": 3, "task": False}}
    hidden = f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"
    edit_master(
        course, PART2, lambda cells: cells.append(new_cell(hidden, metadata=metadata, id=name))
    )


def regrade(course):
    lines = grade_class(Course(course.root), confined=CAN_FORK)
    return Graded.load(course, "ada"), lines


@pytest.fixture
def tried(course):
    """A course after a trial grading."""
    floor = answer("compressionRatio", "wrong_floor_log2")
    write_files(course.submitted("ada"), hand_in(course, compressionRatio=floor))
    regrade(course)
    return course


def test_assignment_is_up_to_date_with_the_masters(pristine_course):
    for name, content in handout_of(pristine_course).items():
        own = (
            materials.HANDOUT.parent / name
            if name.startswith("data/")
            else materials.HANDOUT / name
        )
        assert content == own.read_bytes(), f"{name} is out of date: run `make assignment`"


def test_nothing_hidden_is_in_the_handout(pristine_course):
    files = handout_of(pristine_course)
    text = "".join(
        c.decode() for name, c in files.items() if name.endswith((".py", ".md", ".json"))
    )
    text += "".join(
        c.source for name in NOTEBOOKS for c in read_cells(pristine_course.release / name)
    )
    masters = [cell.source for name in NOTEBOOKS for cell in read_cells(materials.MASTERS / name)]
    regions = [region for source in masters for _, region in HIDDEN.findall(source)]
    secrets = [line.strip() for region in regions for line in region.splitlines()]
    secrets = [line for line in secrets if len(line) > 36]
    assert len(regions) > 20 and len(secrets) > 40
    assert [line for line in secrets if line in text] == []
    assert not re.search(r"kmeansgrader|kmeansref|(?<![\d.])82[, ]?688\b|\b4\.755\b", text)


def test_the_handout_needs_nothing_else_of_ours(pristine_course, tmp_path):
    write_files(tmp_path, handout_of(pristine_course))
    program = (
        "import sys; sys.modules.update(kmeansgrader=None, kmeansref=None, nbgrader=None)\n"
        "from kmeanslab import *; import kmeanslab\n"
        "print(kmeanslab.__file__, readImage('bird_small.png').shape)"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert str(tmp_path) in shown and "(128, 128, 3)" in shown


def test_the_masters_hold_no_outputs():
    assert not any(
        cell.outputs for name in NOTEBOOKS for cell in read_cells(materials.MASTERS / name)
    )


def test_init_never_overwrites(course):
    with pytest.raises(CourseError, match="never overwrites"):
        init(course.root)
    assert (course.root / "handout.zip").exists()


def test_changed_points_need_a_release_and_then_apply(tried):
    def change(cells):
        cells[place_of(cells, "test_labelKMeans")]["metadata"]["nbgrader"]["points"] = 4

    edit_master(tried, PART1, change)
    with pytest.raises(CourseError, match="release"):
        regrade(tried)
    assert "Points changed: test_labelKMeans was 3 and is now 4." in release(tried)
    result, lines = regrade(tried)
    assert points(result)[0] == 4 and "  ada: test_labelKMeans 3 → 4" in lines


def test_a_new_seed_draws_new_inputs_and_regrades(tried):
    before = Graded.load(tried, "ada")
    config = tried.root / "nbgrader_config.py"
    config.write_text(config.read_text().replace("seed = 2027", "seed = 5"))
    after, _ = regrade(tried)
    cell = "test_compressionRatio"
    assert (
        points(after) == points(before)
        and after.tests[cell].evidence != before.tests[cell].evidence
    )


def test_new_wording_leaves_earlier_work_as_it_was(tried):
    before = Graded.load(tried, "ada")

    def reword(cells):
        cells[place_of(cells, "results_iterations") - 1]["source"] = "How many rounds are enough?"

    edit_master(tried, PART1, reword)
    assert release(tried)[-1] == "Work done on the last handout grades as before."
    assert b"How many rounds" in handout_of(tried)[PART1]
    after, _ = regrade(tried)
    assert (points(after), after.answers, after.notes) == (points(before), before.answers, [])


def test_an_assert_of_your_own_in_a_test_cell(tried):
    own = "score(compressionRatio)\nassert compressionRatio(7, 9, 3)[0] == 198"
    replace_in(tried, PART2, "test_compressionRatio", "score(compressionRatio)", own)
    assert "Rule changed: the hidden tests in test_compressionRatio." in release(tried)
    test = regrade(tried)[0].tests["test_compressionRatio"]
    assert test.points == 0 and "(7, 9, 3)" in test.evidence and "198" not in test.card


def test_a_test_cell_can_be_added_and_removed_after_grading(tried):
    add_test(
        tried, "assert compressionRatio(*readImage('bird_small.png').shape[:2], 2)[0] == 16432"
    )
    release(tried)
    assert regrade(tried)[0].tests["test_compressionRatio_own"].points == 2
    with tried.gradebook() as book:
        assert book.find_assignment("kmeans").max_score == 32
        grade = book.find_grade("test_compressionRatio_own", PART2[:-6], "kmeans", "ada")
        assert grade.auto_score == 2
        grade.manual_score = 1
        book.db.commit()
        edit_master(tried, PART2, list.pop)
        with pytest.raises(CourseError, match="holds a mark or comment for ada"):
            release(tried)
        grade.manual_score = None
        book.db.commit()
    release(tried)
    assert len(regrade(tried)[0].tests) == 5


def test_a_last_line_that_is_false_or_nan_earns_nothing(tried):
    add_test(tried, "compressionRatio(7, 9, 3)[0] == 198", "false")
    add_test(tried, "2 if compressionRatio(7, 9, 3)[0] == 198 else np.nan", "nan")
    add_test(tried, "np.float64(2 if compressionRatio(7, 9, 3)[0] == 198 else 0.1 + 0.2)", "part")
    release(tried)
    tests = regrade(tried)[0].tests
    assert [tests[name].points for name in ("false", "nan", "part")] == [0, 0, 0.3]


BREAKAGES = {
    "model answer earns 0": lambda c: add_test(c, "assert compressionRatio(1, 1, 2) == 0"),
    "mark scheme": lambda c: replace_in(c, REPORT, "results", "END MARK SCHEME", ""),
    "would show students": lambda c: replace_in(c, REPORT, "results", "MARK SCHEME", "Mark Scheme"),
    "two cells have the id": lambda c: add_test(c, "assert True", "test_labelKMeans"),
    "cut off": lambda c: write_files(c.source, {PART1: b"{"}),
    "data set": lambda c: write_files(c.source, {"data/dataset1.mat": b"junk"}),
}


@pytest.mark.parametrize("message", BREAKAGES)
def test_a_failed_release_leaves_the_last_one(course, message):
    def state():
        paths = [course.root / "handout.zip", course.root / "gradebook.db"]
        return [path.read_bytes() for path in [*paths, *sorted(course.release.glob("*.ipynb"))]]

    before = state()
    BREAKAGES[message](course)
    with pytest.raises(CourseError, match=message):
        release(course)
    assert state() == before


def test_your_own_data_drops_in_and_by_products_stay_out(course):
    rows = [[x + 9 * (x % 2), x % 3, 1] for x in range(12)]
    own = {"dataTrain": rows, "labelsTrain": [[1 + x % 2] for x in range(12)]}
    scipy.io.savemat(course.source / "data" / "dataset1.mat", own)
    write_files(course.source, {"bird_kmeans.tiff": b"made by the model", "kept_runs.json": b"{}"})
    before = handout_of(course)
    release(course)
    after = handout_of(course)
    assert after.keys() == before.keys()
    assert after["data/dataset1.mat"] == (course.source / "data" / "dataset1.mat").read_bytes()
    runs = next(name for name in after if re.search("widgets/.*json", name))
    assert json.loads(after[runs]) != json.loads(before[runs])


def test_the_points_add_up_as_promised(pristine_course):
    marks = Key(pristine_course.source, 0).points
    assert sum(marks.values()) == 30
    assert sum(value for cell, value in marks.items() if cell.startswith("test_")) == 12


def test_files_dated_before_1980_are_released(course):
    before = handout_of(course).keys()
    for path in course.source.rglob("*"):
        os.utime(path, (1, 1))
    release(course)
    assert handout_of(course).keys() == before


def test_generate_hands_out_only_what_is_known_or_named(course):
    before = set(handout_of(course))
    strays = ["kmeans_handin.zip", "data/old.ipynb", "master.pdf", "notes.txt"]
    master = (course.source / PART1).read_bytes()
    write_files(course.source, dict.fromkeys(strays, master))
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write('c.KMeans.handout_files = ["notes.txt"]\n')
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "kmeans", "--force"]
    run = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
    assert set(handout_of(course)) == before | {"notes.txt"}
    released = (path for path in course.release.rglob("*") if path.is_file())
    assert {p.relative_to(course.release).as_posix() for p in released} == before | {"notes.txt"}
    assert "data/old.ipynb, kmeans_handin.zip, master.pdf" in run.stderr
