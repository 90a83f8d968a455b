"""The release stage: what goes out, what never does, and what a change does to marks."""

import json
import os
import re
import subprocess
import sys

import pytest
from sqlalchemy.orm import Session

from kmeansgrader import materials
from kmeansgrader.course import Course, CourseError
from kmeansgrader.files import zipped
from kmeansgrader.grading.stage import grade
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.release.masters import filled_masters
from kmeansgrader.release.stage import init, release
from kmeanslab.project import PART1
from masters import (
    add_cell,
    add_test,
    cells_of,
    configured,
    delete_cells,
    edit_cell,
    edit_master,
    handout_of,
    replace_in,
    words_of,
)
from samples import answer, edited, new_cell, place_of, run, write_files

HIDDEN = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)
TIE = "labelKMeans(np.array([[0], [2]]), np.array([5, 6]), np.array([[1]]), euclidean)[0]"
NOTEBOOK = PART1.removesuffix(".ipynb")


def answered(course, **answers):
    def change(cells):
        for name, text in answers.items():
            cells[place_of(cells, name)]["source"] = text

    return {PART1: edited((course.release / PART1).read_bytes(), change)}


def regrade(course):
    """Ada's results by test cell, after grading again."""
    course = Course(course.root)
    list(grade(course, unconfined=True))
    return class_marks(course).students["ada"].graded.tests


@pytest.fixture
def tried(lab):
    """A lab in which Ada has been graded. She breaks ties the wrong way."""
    work = answered(lab, labelKMeans=answer("labelKMeans", "wrong_ties_last"))
    write_files(lab.submitted("ada"), work)
    regrade(lab)
    return lab


def type_mark(course, cell, points):
    with course.gradebook() as book:
        mark = book.find_grade(cell, NOTEBOOK, "kmeans", "ada")
        mark.manual_score, mark.needs_manual_grade = points, False
        book.db.commit()


def test_assignment_is_up_to_date_with_the_masters(pristine_course):
    for name, content in handout_of(pristine_course).items():
        folder = materials.DATA.parent if name.startswith("data/") else materials.HANDOUT
        assert content == (folder / name).read_bytes(), f"{name} is old: run `make assignment`"


def test_nothing_hidden_is_in_the_handout(pristine_course):
    files = handout_of(pristine_course)
    text = "".join(c.decode() for n, c in files.items() if n.endswith((".py", ".json")))
    text += words_of(pristine_course)
    masters = [cell.source for cells in filled_masters(pristine_course).values() for cell in cells]
    regions = [region for source in masters for _, region in HIDDEN.findall(source)]
    secrets = [line.strip() for region in regions for line in region.splitlines()]
    secrets = [line for line in secrets if len(line) > 36]
    assert len(regions) > 20 and len(secrets) > 40
    assert [line for line in secrets if line in text] == []
    assert not re.search(r"kmeansgrader|kmeansref|(?<![\d.])82[, ]?688\b|\b4\.755\b", text)
    assert not [name for name in files if "pyc" in name]


def test_the_handout_needs_nothing_else_of_ours(pristine_course, tmp_path):
    write_files(tmp_path, handout_of(pristine_course))
    program = (
        "import sys; sys.modules.update(kmeansgrader=None, kmeansref=None, nbgrader=None)\n"
        "from kmeanslab import *; import kmeanslab\n"
        "print(kmeanslab.__file__, readImage('bird_small.png').shape)"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert str(tmp_path) in shown and "(128, 128, 3)" in shown


def test_only_what_is_known_or_named_goes_out(lab):
    before, master = set(handout_of(lab)), (lab.source / PART1).read_bytes()
    strays = {"backup.zip": zipped({PART1: master}), "data/old.ipynb": master, "cut.ipynb": b"{"}
    write_files(lab.source, strays | {"notes.txt": b"Room 12"})
    write_files(lab.release, {"previewed.ipynb": master})
    for path in lab.source.rglob("*"):
        os.utime(path, (1, 1))  # before 1980, which a zip cannot store
    lines = release(configured(lab, 'c.KMeans.handout_files = ["notes.txt"]'))
    released = {p.relative_to(lab.release).as_posix() for p in lab.release.rglob("*.*")}
    assert set(handout_of(lab)) == released == before | {"notes.txt"}
    assert any("backup.zip, cut.ipynb, data/old.ipynb" in line for line in lines)


def test_a_master_that_was_run_gives_the_same_handout(lab):
    before, master = handout_of(lab)[PART1], json.loads((lab.source / PART1).read_bytes())
    master["metadata"]["widgets"] = {"state": "secret"}
    for cell in master["cells"]:
        cell["metadata"]["colab"] = {"history": "secret"}
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "secret"}]
            cell["execution_count"] = 7
        elif cell["id"] == "results_start":
            cell["source"].insert(1, "![the plot](attachment:plot.png)\n")
            cell["attachments"] = {"plot.png": {"image/png": "c2VjcmV0"}}
    (lab.source / PART1).write_text(json.dumps(master, indent=2), "utf-8-sig", newline="\r\n")
    release(lab)
    assert handout_of(lab)[PART1] == before


def test_pictures_are_in_the_text_since_colab_shows_no_attachments(pristine_lab):
    assert "](data:image/png;base64," in cells_of(pristine_lab)[PART1, "task_labelKMeans"]
    assert b"attachment" not in handout_of(pristine_lab)[PART1]


def save_master_as(name, zipped_up=False):
    def save(course):
        master = (course.source / PART1).read_bytes()
        write_files(course.source, {name: zipped({PART1: master}) if zipped_up else master})

    return save


def copy_the_solution(course):
    def change(cells):
        source = "".join(cells[place_of(cells, "labelKMeans")]["source"])
        cells.append(new_cell(re.sub(r".*SOLUTION.*\n?", "", source), id="copy"))

    edit_master(course, PART1, change)


BREAKAGES = [
    ("model answer earns 0", lambda c: add_test(c, f"assert {TIE} == 6")),
    ("blank handout earns 2", lambda c: add_test(c, "assert callable(labelKMeans)")),
    ("results needs BEGIN", lambda c: replace_in(c, "results", "END MARK SCHEME", "")),
    ("results needs BEGIN", lambda c: replace_in(c, "results", "BEGIN MARK SCHEME", "")),
    ("would show students", lambda c: replace_in(c, "results", "MARK SCHEME", "Mark Scheme")),
    ("would show students", lambda c: replace_in(c, "results", "MARK SCHEME", "MRAK SCHEME")),
    ("cell copy would show students", copy_the_solution),
    ("environment.yml would show students", save_master_as("environment.yml")),
    ("GUIDE.md is not plain text", save_master_as("GUIDE.md", zipped_up=True)),
    ("dataset1.mat is damaged", save_master_as("data/dataset1.mat")),
    ("two cells have the id", lambda c: add_test(c, "assert True", "test_labelKMeans")),
    ("cell title: write", lambda c: replace_in(c, "title", "{{ name }}", "{{name}}")),
    ("cut off", lambda c: write_files(c.source, {PART1: b"{"})),
    ("cell title: 'prat2'", lambda c: replace_in(c, "title", "if part2", "if prat2")),
]


def state_of(course):
    harmless = (".lock", "wordings.json")  # the second only ever gains texts
    files = (p for p in course.root.rglob("*") if p.is_file() and p.name not in harmless)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(("message", "breakage"), BREAKAGES)
def test_a_refused_release_changes_nothing(lab, message, breakage):
    breakage(lab)
    before = state_of(lab)
    with pytest.raises(CourseError, match=message):
        release(lab)
    assert state_of(lab) == before


def test_a_failure_at_the_last_step_changes_nothing_wherever_the_gradebook_is(
    lab, tmp_path, monkeypatch
):
    (lab.root / "gradebook.db").rename(tmp_path / "elsewhere.db")
    url = f"sqlite:///{(tmp_path / 'elsewhere.db').as_posix()}"
    lab = configured(lab, f"c.CourseDirectory.db_url = {url!r}")
    add_test(lab, f"assert {TIE} == 5")
    before, commit = state_of(lab), Session.commit

    def commit_until_the_swap(session):
        if (lab.root / "handout.zip").read_bytes() != before[lab.root / "handout.zip"]:
            raise OSError("No space left on device")
        commit(session)

    monkeypatch.setattr(Session, "commit", commit_until_the_swap)
    with pytest.raises(CourseError, match="No space left"):
        release(lab)
    assert state_of(lab) == before
    with lab.gradebook() as book:
        assert book.find_assignment("kmeans").max_score == 14


def test_init_never_overwrites(lab):
    with pytest.raises(CourseError, match="never overwrites"):
        init(lab.root)
    assert (lab.root / "handout.zip").exists()


@pytest.mark.parametrize("name", ["k%20means", "final?", "ENGR [Fall]", "ENGR [Fall]/kmeans"])
def test_init_refuses_a_path_in_which_nbgrader_goes_astray(tmp_path, name):
    with pytest.raises(CourseError, match="Name a folder without it"):
        init(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_failed_init_shows_its_own_cause_even_if_it_cannot_clean_up(tmp_path, monkeypatch):
    def in_use(path):
        raise PermissionError(f"{path} is being used by another process")

    monkeypatch.setattr("shutil.rmtree", in_use)
    monkeypatch.setattr("kmeansgrader.release.stage.release", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        init(tmp_path, parts=1)


def test_changed_points_need_a_release_which_reopens_the_typed_marks(tried):
    type_mark(tried, "test_labelKMeans", 2.75)
    type_mark(tried, "results", 3)
    edit_cell(tried, "test_labelKMeans", lambda c: c["metadata"]["nbgrader"].update(points=7))
    with pytest.raises(CourseError, match="release"):
        regrade(tried)
    assert "Points changed: test_labelKMeans was 3 and is now 7." in release(tried)
    assert "`labelKMeans` (7 points)" in words_of(tried)
    assert regrade(tried)["test_labelKMeans"].out_of == 7
    with tried.gradebook() as book:
        marks = [
            book.find_grade(c, NOTEBOOK, "kmeans", "ada") for c in ("test_labelKMeans", "results")
        ]
        assert [(m.manual_score, m.needs_manual_grade) for m in marks] == [(2.75, True), (3, False)]


def test_new_wording_grades_as_before(lab):
    replace_in(lab, "question_iterations", "would you recommend", r"is best, $\frac{{a}}{b}$")
    assert release(lab)[-1] == "Work done on the last handout grades as before."
    assert r"is best, $\frac{{a}}{b}$" in words_of(lab)


def test_tests_of_your_own_can_be_added_and_removed_after_grading(tried):
    replace_in(
        tried, "test_labelKMeans", "score(labelKMeans)", f"score(labelKMeans)\nassert {TIE} == 5"
    )
    own = {"false": f"{TIE} == 5", "nan": f"2 if {TIE} == 5 else np.nan"}
    own["part"] = f"np.float64(2 if {TIE} == 5 else 0.1 + 0.2)"
    for name, source in own.items():
        add_test(tried, source, name)
    assert "Rules changed: the hidden tests in test_labelKMeans, " in "".join(release(tried))
    tests = regrade(tried)
    assert [tests[name].points for name in ("test_labelKMeans", *own)] == [0, 0, 0, 0.3]
    type_mark(tried, "part", 1)
    delete_cells(tried, PART1, "added_part")
    with pytest.raises(CourseError, match="holds a mark or comment for ada"):
        release(tried)
    type_mark(tried, "part", None)
    release(tried)
    assert "part" not in regrade(tried)


def test_a_sixth_function_is_the_students_own(lab):
    body = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    add_cell(lab, "double", body, solution=True)
    add_test(lab, "assert double(4) == 8", "test_double")
    release(lab)
    for work, points in [("return x + x", 2), ("return x", 0)]:
        write_files(lab.submitted("ada"), answered(lab, double=f"def double(x):\n    {work}"))
        assert regrade(lab)["test_double"].points == points


@pytest.mark.parametrize(
    ("compute", "failing"), [("right_loops", []), ("wrong_always_maxiter", ["kMeansCompute"])]
)
def test_stock_validate_names_each_function_that_fails(pristine_lab, tmp_path, compute, failing):
    def only_what_validate_reads(cells):
        cells[:] = [c for c in cells if not {"demo", "explore"} & {*c["metadata"].get("tags", [])}]

    answers = {"labelKMeans": "right_loops", "kMeansCompute": compute}
    work = answered(pristine_lab, **{name: answer(name, file) for name, file in answers.items()})
    work[PART1] = edited(work[PART1], only_what_validate_reads)
    write_files(tmp_path, handout_of(pristine_lab) | work)
    shown = run("nbgrader", "validate", PART1, cwd=tmp_path).stdout
    assert re.findall(r"(\w+) does not pass", shown) == failing
    assert ("Success!" in shown) == (not failing)
    assert not list(tmp_path.glob("*.zip"))
