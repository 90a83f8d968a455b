"""Who is credited with an upload, and who wrote which reflection."""

import tempfile
from pathlib import Path

import pytest
from classroom import (
    ADA,
    BEN,
    CY,
    ROSTER,
    Classroom,
    flagged,
    folder,
    offered,
    stripped,
    under,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeansgrader.files import zipped
from kmeanslab.project import PART1, PART2, REPORT

FROM_ADA = folder("Ada Example")
FROM_BEN = folder("Ben Sample", "Oct 5, 2026 205 PM")
FROM_CY = folder("Cy Model", "Oct 5, 2026 305 PM")
GROUPS = """\
Username,Name,Project Teams
ada,Ada Example,Red
ben,Ben Sample,Red
cy,Cy Model,
"""


@pytest.mark.parametrize(
    "entry", [BEN, "SAMPLE, ben", "ben", "Benny Sample (BEN)", "Ben Sample (002)", "本 (ben)"]
)
def test_one_upload_credits_both(room, entry):
    work = room.work(1, "Ada", entry)
    students = room.collect(under(FROM_ADA, work))
    assert room.files("ada") == room.files("ben") == work
    assert (students["ben"].partners, students["ben"].uploads) == (["ada"], [FROM_ADA])
    assert room.classlist.addresses[FROM_ADA].students == ["ada"]
    assert not flagged(students)


@pytest.mark.parametrize(
    "names, ids",
    [
        ([FROM_ADA], ["Ada Example", "Ben Sample"]),
        (["ada"], ["ada", "ben"]),
        (["Ada Example", "ben"], ["Ada Example", "ben"]),
        (["Example", "Sample"], ["Example", "Sample"]),
    ],
)
def test_without_a_roster_partners_come_from_the_report(room, names, ids):
    files = {f"{name}/x.zip": zipped(room.work(1, ADA, BEN)) for name in names}
    students = room.collect(files, None)
    assert list(students) == ids and students[ids[0]].partners == ids[1:]
    assert not flagged(students)


def test_without_a_roster_a_list_that_omits_the_folders_name_adds_nobody(room):
    students = room.collect(under("s01", room.work(1, ADA, BEN)), None)
    assert list(students) == ["s01"] and not flagged(students)


def test_the_rosters_groups_decide(room):
    students = room.collect(under(FROM_ADA, room.work(1, ADA, CY)), GROUPS)
    assert students["ada"].partners == ["ben"]
    assert flagged(students) == {"cy"} and not students["cy"].has_work


def test_a_list_cannot_join_a_rosters_group(room):
    files = under(FROM_ADA, room.work(1)) | under(FROM_CY, room.work(2, CY, BEN))
    students = room.collect(files, GROUPS)
    assert (room.files("ben"), room.files("cy")) == (room.work(1), room.work(2, CY, BEN))
    assert flagged(students) == {"cy"}


def test_an_upload_under_a_groups_name(room):
    assert room.collect(under(folder("Red"), room.work(1)), GROUPS)["ben"].partners == ["ada"]


def test_an_upload_named_for_a_group_and_its_sender_is_the_whole_groups(room):
    name = folder("Red - Ada Example")
    students = room.collect(under(name, room.work(1)), GROUPS + "ada2,Ada Example,Blue\n")
    assert room.classlist.addresses[name].students == ["ada", "ben"]
    assert not flagged(students) and not students["ada2"].has_work


@pytest.mark.parametrize("roster", [ROSTER, None])
@pytest.mark.parametrize("line", ["Section B", "Hope Solo", "We split the work"])
def test_a_line_of_another_form_is_asked_about_and_is_never_a_student(room, line, roster):
    students = room.collect(under("ada", room.work(1, ADA, BEN, line)), roster)
    assert [s.id for s in students.values() if s.has_work] == ["ada", "ben"]
    assert line not in students and line in students["ada"].problems[0].text
    room.override(offered(students["ada"])[-1])
    assert not flagged(room.students()) and room.files("ben")


def test_a_bare_name_on_the_roster_is_a_partner(room):
    roster = ROSTER + "#7,#hope,Solo,Hope,,,#\n"
    students = room.collect(under("ada", room.work(1, "Ada Example, ada", "Hope Solo")), roster)
    assert students["ada"].partners == ["hope"] and not flagged(students)


def test_a_partner_who_uploads_only_a_note_shares_the_work(room):
    work, note = room.work(1, ADA, BEN), {"note.txt": b"Ada has handed it in."}
    students = room.collect(under(FROM_ADA, work) | under(FROM_BEN, note) | under(FROM_CY, note))
    assert (room.files("ben"), room.files("cy")) == (work, {}) and not flagged(students)
    assert students["cy"].has_work  # so that grading reports the missing notebooks


def test_a_group_that_the_roster_lacks_is_whom_its_report_lists(room):
    students = room.collect(under(folder("Group 3"), room.work(1, ADA, BEN)))
    assert students["ben"].partners == ["ada"] and not flagged(students)
    students = room.collect(under(folder("Group 4"), room.work(2, CY, BEN)))
    assert {"ada", "ben", "cy"} < flagged(students)


@pytest.mark.parametrize("own_list", [[], [ADA], [ADA, BEN]])
def test_naming_someone_neither_takes_nor_replaces_their_work(room, own_list):
    honest = room.work(1, *own_list)
    thief = {REPORT: room.work(2, CY, ADA)[REPORT]}
    students = room.collect(under(FROM_ADA, honest) | under(FROM_CY, thief))
    assert (room.files("ada"), room.files("cy")) == (honest, thief)
    assert room.files("ben") == (honest if BEN in own_list else {})
    assert {"ada", "cy"} <= flagged(students)
    room.override("partners cy = nobody")
    assert not flagged(room.collect())


def test_a_person_in_two_teams(room):
    files = under(FROM_ADA, room.work(1, ADA, BEN)) | under(FROM_CY, room.work(2, CY, BEN))
    students = room.collect(files)
    assert flagged(students) == {"ada", "ben", "cy"} and not students["ben"].has_work
    room.override(offered(students["ben"])[0], "partners cy = nobody")
    assert not flagged(room.collect())
    assert room.files("ben") == room.work(1, ADA, BEN)


def test_handing_in_another_teams_report(room):
    students = room.collect(under(FROM_CY, room.work(1, ADA, BEN)))
    assert flagged(students) == {"ada", "ben", "cy"} and not students["cy"].partners


@pytest.mark.parametrize(
    "entry, who", [("Sam Lee", "lee1"), ("Benny Sample", "ben"), ("Ben Sample (cy)", "cy")]
)
def test_a_partner_is_never_guessed(room, entry, who):
    students = room.collect(under(FROM_ADA, room.work(1, ADA, entry)))
    assert not students["ada"].partners and {"ada", who} <= flagged(students)
    assert f"partners ada = {who}" in offered(students["ada"])
    room.override(f"partners ada = {who}")
    assert not flagged(room.collect()) and room.files(who)


def test_a_team_of_four_needs_a_line(room):
    students = room.collect(under(FROM_ADA, room.work(1, ADA, BEN, CY, "zoe")))
    room.override(*offered(students["zoe"]))
    assert len(flagged(students)) == 4 and not flagged(room.collect())


@pytest.mark.parametrize("first, second", [(FROM_ADA, FROM_BEN), (FROM_BEN, FROM_ADA)])
def test_a_partners_fuller_copy_counts_whenever_it_came(room, first, second):
    whole = room.work(1, ADA, BEN) | {"report.pdf": b"1"}
    less = room.work(1, ADA, BEN, functions=["labelKMeans"]) | {"report.pdf": b"2"}
    students = room.collect(under(first, whole) | under(second, less))
    assert room.files("ada") == room.files("ben") == whole and not flagged(students)


def test_partners_who_each_hand_in_their_part_need_them_put_together(room):
    whole = room.work(1, ADA, BEN)
    first = room.work(1, ADA, BEN, functions=["labelKMeans", "kMeansCompute"])
    second = {name: whole[name] for name in (PART2, REPORT)}
    assert flagged(room.collect(under(FROM_ADA, first) | under(FROM_BEN, second))) == {"ada", "ben"}
    write(room.course.submitted("ada"), {PART2: second[PART2]})
    assert not flagged(room.collect()) and room.files("ben") == whole


def test_a_worksheet_that_only_the_partner_handed_in_is_not_passed_over(room):
    sheet = {REPORT: room.work(1, ADA, BEN)[REPORT], "TeamWorksheet.xlsx": b"filled"}
    students = room.collect(under(FROM_ADA, room.work(1, ADA, BEN)) | under(FROM_BEN, sheet))
    assert flagged(students) == {"ada", "ben"} and students["ben"].work == "ada"


def test_partners_with_different_code(room):
    work = room.work(1, ADA, BEN)
    other = work | {PART1: room.work(2)[PART1]}
    students = room.collect(under(FROM_ADA, work) | under(FROM_BEN, other))
    assert flagged(students) == {"ada", "ben"}
    newer, older, apart = *offered(students["ben"]), "partners ada = nobody"
    for line, ada, ben in [(newer, other, other), (older, work, work), (apart, work, other)]:
        room.override(line)
        assert not flagged(room.collect())
        assert (room.files("ada"), room.files("ben")) == (ada, ben)


def test_partners_who_each_hand_in_only_their_own_reflection(room):
    ada = room.work(1, ADA, BEN, reflection_1="Written by: Ada\n\nMuch.")
    ben = room.work(1, ADA, BEN, reflection_1="Written by: Ben\n\nMore.")
    assert flagged(room.collect(under(FROM_ADA, ada) | under(FROM_BEN, ben))) == {"ada", "ben"}


def test_a_broken_report_does_not_lose_the_partner_named_before(room):
    later = folder("Ada Example", "Oct 6, 2026 105 PM")
    room.collect(under(FROM_ADA, room.work(1, ADA, BEN)) | under(later, {REPORT: b"{"}))
    assert room.files("ben") == room.work(1, ADA, BEN) | {REPORT: b"{"}


def test_a_split_team_leaves_no_stale_files(room):
    room.collect(under(FROM_ADA, room.work(1, ADA, BEN)))
    room.override("partners ada = nobody")
    assert not room.collect()["ben"].has_work
    assert [path.name for path in (room.root / "submitted").iterdir()] == ["ada"]


@pytest.mark.parametrize("change", [bytes, stripped])
@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("Ben Sample", "Ada Example", ["reflection_2", "reflection_1"]),
        ("ada", "Ben", ["reflection_1", "reflection_2"]),
        ("", "Ada", ["reflection_2", ""]),
        ("Cy Model", "Ada", ["reflection_2", ""]),
        ("Ada", "Ada", ["reflection_1", ""]),
        ("", "", ["", ""]),
    ],
)
def test_each_reflection_is_tied_to_its_writer(room, first, second, expected, change):
    texts = {
        f"reflection_{n}": f"Written by: {name}\n\nI learnt thing {n}."
        for n, name in enumerate([first, second], 1)
    }
    students = room.collect(
        {f"{FROM_ADA}/{REPORT}": change(room.work(1, ADA, BEN, **texts)[REPORT])}
    )
    assert [students["ada"].reflection, students["ben"].reflection] == expected


IDS = ["ada", "ben", "cy", "zoe"]


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(IDS), st.sets(st.sampled_from(IDS)), min_size=1))
def test_whoever_lists_whom_work_is_shared_only_by_its_owners_word(lists):
    with tempfile.TemporaryDirectory() as home:
        room = Classroom(Path(home))
        work = {s: room.work(s, *sorted(listed)) for s, listed in lists.items()}
        students = room.collect({f"{s}.zip": zipped(files) for s, files in work.items()})
        for student in (student for student in students.values() if student.has_work):
            [author] = [s for s in work if work[s][PART1] == room.files(student.id)[PART1]]
            assert author == student.id or student.id in lists[author]
            assert author == student.id or author in lists.get(student.id, [author])
            assert all(student.id in students[other].partners for other in student.partners)
        for uploader, listed in lists.items():
            for student in (students[s] for s in listed - {uploader}):
                assert uploader in student.partners or student.problems
