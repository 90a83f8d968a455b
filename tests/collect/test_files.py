"""Which files of one upload count, and what is refused."""

import io
import json
import operator
import tempfile
import zipfile
from pathlib import Path

import pytest
from classroom import (
    ADA,
    BEN,
    CY,
    Classroom,
    flagged,
    offered,
    released,
    snapshot,
    stripped,
    under,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeansgrader.collect import archives, gather
from kmeansgrader.collect.archives import Entry, Unpacking
from kmeansgrader.files import zipped
from kmeansgrader.materials import HANDOUT
from kmeanslab.project import NOTEBOOKS, PART1, PART2, REPORT


def hand_in(room, files):
    return room.collect(under("ada", files) | under("ben", room.work("ben")))["ada"]


@pytest.mark.parametrize("change", [bytes, stripped, lambda content: b"\xef\xbb\xbf" + content])
@pytest.mark.parametrize(
    "names",
    [
        ["part1_kmeans (1).ipynb", "Copy of part2.ipynb", "REPORT.IPYNB"],
        ["Untitled.ipynb", "a.ipynb.txt", "final"],
        [PART2, REPORT, PART1],
        [f"project/inner/{name}" for name in NOTEBOOKS],
    ],
)
def test_notebooks_are_known_by_their_content(room, names, change):
    work = {name: change(content) for name, content in room.work(1).items()}
    ada = hand_in(room, dict(zip(names, work.values(), strict=True)))
    assert room.files("ada") == work
    assert ada.notes == [f"{a} was taken from {b}" for a, b in zip(NOTEBOOKS, names, strict=True)]
    assert not ada.problems


@pytest.mark.parametrize("change", [bytes, stripped])
def test_the_real_handout_is_told_from_work_done_on_it(room, change):
    write(room.release, {name: (HANDOUT / name).read_bytes() for name in NOTEBOOKS})
    work = room.work(1, ADA, BEN, reflection_2="Written by: Ben\n\nI learnt a lot.")
    work = {name: change(content) for name, content in work.items()}
    files = {name: change(content) for name, content in room.handout().items()}
    files |= {f"Untitled{n}.ipynb": content for n, content in enumerate(work.values())}
    ben = room.collect(under("ada", files))["ben"]
    assert (room.files("ben"), ben.reflection, ben.problems) == (work, "reflection_2", [])


def test_a_notebook_written_from_scratch_can_stand_for_both_parts(room):
    source = "def labelsKMeans(x): return 1\\ndef recolorImage(x): return 2"
    notebook = f'{{"cells": [{{"cell_type": "code", "source": "{source}"}}]}}'.encode()
    hand_in(room, room.handout() | {"mine.ipynb": notebook})
    assert room.files("ada") == room.handout() | {PART1: notebook, PART2: notebook}


def test_a_zipped_project_folder_from_a_mac(room):
    work = room.work(1)
    extras = {"report.pdf": b"%PDF", "helpers.py": b"x = 1", "Report.docx": b"PK"}
    project = (
        work
        | extras
        | under("original", room.handout() | {"TeamWorksheet.xlsx": b"blank"})
        | under(".ipynb_checkpoints", room.work("older"))
        | {"plan/TeamWorksheet (2).xlsx": b"filled", "kmeanslab/plots.py": b"", "a.png": b""}
        | {"venv/lib/x.py": b"", "nbgrader_config.py": b"", "._report.pdf": b""}
    )
    inner = zipped(under("project", project) | under("__MACOSX/project", room.work("junk")))
    ada = hand_in(room, {"outer.zip": zipped({"inner.zip": inner})})
    assert room.files("ada") == work | extras | {"TeamWorksheet.xlsx": b"filled"}
    assert not ada.problems
    for repair in ("checkpoints/part1", "original/part1", "Worksheet (2)"):
        assert any(repair in note for note in ada.notes)


@pytest.mark.parametrize("other", ["part1_kmeans (1).ipynb", ".ipynb_checkpoints/a.ipynb"])
def test_work_outranks_an_untouched_notebook_of_the_right_name(room, other):
    ada = hand_in(room, room.handout() | {other: room.work(1)[PART1]})
    assert room.files("ada")[PART1] == room.work(1)[PART1] and not ada.problems


def test_a_fuller_checkpoint_does_not_displace_the_notebook(room):
    work = room.work(1, functions=["labelKMeans"])
    ada = hand_in(room, work | under(".ipynb_checkpoints", room.work(2)))
    assert room.files("ada")[PART1] == work[PART1] and not ada.problems


def test_of_two_copies_the_one_that_extends_the_other_counts(room):
    ada = hand_in(room, room.work(1, functions=["labelKMeans"]) | {"b.ipynb": room.work(1)[PART1]})
    assert room.files("ada")[PART1] == room.work(1)[PART1] and not ada.problems


def test_a_copy_called_old_gives_way(room):
    ada = hand_in(room, room.work(1) | under("old", room.work(2)))
    assert room.files("ada") == room.work(1) and not ada.problems


def test_two_copies_with_different_answers_need_a_line(room):
    ada = hand_in(room, room.work(1) | {"part1 FINAL.ipynb": room.work(2)[PART1]})
    assert room.files("ada") == room.work(1)
    for line, value in zip(offered(ada), [1, 2], strict=True):
        room.override(line)
        assert not room.collect()["ada"].problems
        assert room.files("ada")[PART1] == room.work(value)[PART1]


def test_an_unreadable_notebook_is_left_for_the_grader_to_report(room):
    work = room.work(1)
    ada = hand_in(room, {"Part 1 (2).ipynb": work[PART1][:-9], PART2: work[PART2]})
    assert room.files("ada") == {PART1: work[PART1][:-9], PART2: work[PART2]}
    assert not ada.problems


def test_a_checkpoint_stands_in_for_a_broken_notebook_but_not_silently(room):
    ada = hand_in(room, room.work(1) | {PART1: b"{"} | under(".ipynb_checkpoints", room.work(2)))
    assert room.files("ada")[PART1] == room.work(2)[PART1]
    assert "cut off" in ada.problems[0].text


def test_pictures_that_answers_show_come_along(room):
    shown = '![](figs/My%20plot.png) <img src="C:\\Users\\ada\\b.JPG"> ![](../c.png)'
    work = room.work(1, reflection_1=shown)
    pictures = {"p/figs/My plot.png": b"a", "p/b.jpg": b"b", "c.png": b"c", "p/other.png": b"d"}
    ada = hand_in(room, {"x.zip": zipped(under("p", work) | pictures | {"kept_runs.json": b"[]"})})
    kept = {"figs/My plot.png": b"a", "b.jpg": b"b", "c.png": b"c"}
    assert snapshot(room.course.submitted("ada")) == work | kept
    assert ada.notes[-1] == "left out: x.zip/p/other.png"


def test_unpacking_a_rar_into_the_folder_settles_it(room):
    [problem] = hand_in(room, {"x.rar": b"Rar!"}).problems
    assert "submitted/ada/kmeans" in problem.remedy
    write(room.course.submitted("ada"), under("x", room.work(1, ADA, CY)))
    ada = room.students()["ada"]
    assert (ada.problems, ada.partners) == ([], ["cy"])
    assert ada.notebook(room.course, PART1).read_bytes() == room.work(1)[PART1]


def test_one_messy_folder_is_gathered_without_a_course(room):
    work = room.work(1) | {"helpers.py": b"x = 1"}
    renamed = {f"my {name}": work[name] for name in NOTEBOOKS} | {"helpers.py": b"x = 1"}
    messy = write(room.home / "messy", room.handout() | {"a.zip": zipped(renamed), "b.7z": b""})
    _, problems = gather(room.release, messy, room.home / "tidy")
    assert snapshot(room.home / "tidy") == work
    assert ["b.7z" in problem.text for problem in problems] == [True]


def test_a_one_notebook_lab_asks_for_nothing_else(room):
    work = room.work(1, ADA, BEN)
    for name in (PART2, REPORT):
        (room.release / name).unlink()
    files = under("ada", work | {"part2.ipynb": b"{"}) | {"cy.zip": zipped({PART1: work[PART1]})}
    students = room.collect(files, "Username,Name,Team\nada,Ada,1\nben,Ben,1\ncy,Cy,2\n")
    assert room.files("ada") == room.files("cy") == {PART1: work[PART1]}
    assert not flagged(students) and not students["ben"].has_work


def test_files_of_one_name_are_all_kept(room):
    hand_in(room, {"a/notes.pdf": b"1", "b/Notes.PDF": b"2", "c/notes.pdf": b"1", "x?.pdf": b"3"})
    assert room.files("ada") == {"notes.pdf": b"1", "Notes (2).pdf": b"2", "x_.pdf": b"3"}


def test_no_archive_writes_or_reads_outside_its_folder(room):
    secret = room.home / "secret.pdf"
    secret.write_bytes(b"secret")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("../../../../a.pdf", f"{room.home}/b.pdf", "..\\..\\ben\\kmeans\\c.pdf"):
            archive.writestr(name, "mine")
        link = zipfile.ZipInfo("link.pdf")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(secret))
    download = room.download({"ada/x.zip": buffer.getvalue()}, as_zip=False)
    (download / "ada" / "d.pdf").symlink_to(secret)
    room.collect(download)
    written = [path for path in snapshot(room.home) if path.endswith(".pdf")]
    assert sorted(written) == [
        "download 1/ada/d.pdf",
        *(f"my course é/submitted/ada/kmeans/{name}.pdf" for name in "abc"),
        "secret.pdf",
    ]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"a.pdf": b"deep"})


def locked():
    content = bytearray(zipped({"a.pdf": b"1"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("x.zip", lambda: zipped({"a.pdf": b"1"})[:-30], "x.zip cannot be read"),
        ("x.zip", locked, "password"),
        ("x.rar", lambda: b"Rar!", "not a zip"),
        ("mine.ipynb", lambda: b"<html>", "mine.ipynb cannot be read"),
        ("x.zip", lambda: nested(5), "4 zips inside one another"),
        ("x.zip", lambda: zipped({f"{n}.py": b"" for n in range(201)}), "200 files"),
        ("x.zip", lambda: zipped({f"{n}.png": b"" for n in range(1001)}), "1000 zipped files"),
        ("x.zip", lambda: zipped({"a.pdf": bytes(3 << 20)}), "2 MB a file"),
        ("x.zip", lambda: zipped({f"{n}.pdf": bytes(2 << 20) for n in range(3)}), "5 MB unpacked"),
    ],
)
def test_a_bad_upload_is_its_own_problem(room, monkeypatch, name, content, cause):
    monkeypatch.setattr(archives, "MAX_FILE_MEGABYTES", 2)
    monkeypatch.setattr(archives, "MAX_UPLOAD_MEGABYTES", 5)
    monkeypatch.setattr(archives, "MAX_ENTRIES", 1000)
    ada = hand_in(room, {name: content()})
    assert ada.has_work and [cause in problem.text for problem in ada.problems] == [True]
    assert room.files("ben") == room.work("ben")
    assert room.collect()["ada"] == ada


def test_the_deepest_nesting_allowed_is_read(room):
    assert not hand_in(room, {"x.zip": nested(4)}).problems
    assert room.files("ada") == {"a.pdf": b"deep"}


SOUND = zipped({"a.pdf": b"abc" * 50, "in.zip": zipped({"é.py": b"x = 1"})})


@settings(max_examples=500)
@given(st.dictionaries(st.integers(0, len(SOUND) - 1), st.integers(0, 255), max_size=6))
def test_a_damaged_zip_yields_only_sound_files(damage):
    content = bytes(damage.get(place, byte) for place, byte in enumerate(SOUND))
    entry = Entry(("x.zip",), lambda: io.BytesIO(content), len(content))
    assert {data for _, data in Unpacking().files([entry])} <= {b"abc" * 50, b"x = 1", b""}


GIVEN = [cell for name in NOTEBOOKS for cell in json.loads(released(name))["cells"]]
CHANGES = st.dictionaries(
    st.sampled_from(["cell_type", "id", "source", "metadata"]),
    st.sampled_from(["code", "markdown", "team", "", None, 7, ["def f("], "Written by: \ud800\0"]),
)


@settings(max_examples=30)
@given(st.lists(st.builds(operator.or_, st.sampled_from(GIVEN), CHANGES), max_size=25))
def test_any_jumble_of_cells_is_placed_unchanged(cells):
    content = json.dumps({"cells": cells}).encode()
    with tempfile.TemporaryDirectory() as home:
        room = Classroom(Path(home))
        hand_in(room, {REPORT: content, "b.ipynb": content + b" "})
        assert {content.strip() for content in room.files("ada").values()} == {content}


PIECES = [
    "1-2 - ",
    " - ",
    "Oct 5, 2026 105 PM",
    "_1_2_",
    "_3_assignsubmission_file",
    "/",
    "..",
    "\\",
]
PIECES += [
    "Ada Example",
    "ada",
    "LATE",
    "_attempt_2026-10-05-13-05-99_",
    ".zip",
    ".pdf",
    ".ipynb",
    " ",
    "\n",
    "é",
    "=",
    "*",
    "x" * 200,
]


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), max_size=5))
def test_any_names_in_a_download_leave_other_students_alone(names):
    with tempfile.TemporaryDirectory() as home:
        room = Classroom(Path(home))
        files = {f"{name}x.pdf": b"%PDF" for name in names} | under("cy", room.work(1))
        students = room.collect(files)
        assert room.files("cy") == room.work(1)
        assert all(path.count("/") == 2 for path in room.everything())
        assert room.collect() == students
