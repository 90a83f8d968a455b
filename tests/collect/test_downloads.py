"""Each LMS's download, and whose each upload is."""

import subprocess
import sys

import pytest
from classroom import ADA, BEN, flagged, folder, offered, snapshot, under, write

from kmeansgrader.course import CourseError
from kmeansgrader.files import zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Project (3301)
    Points Possible,,,,,30.00
"Example, Ada",5012,900001,ada,A,
"Lee, Sam",5013,900002,lee1,A,
"Lee, Sam",5014,900003,lee2,A,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 52,Ada Example,ada@example.edu,Submitted,Default group,,30.00,-
Participant 53,Sam Lee,lee1@example.edu,Submitted,Team 7,,30.00,-
Participant 54,Sam Lee,lee2@example.edu,Submitted,Default group,,30.00,-
Participant 55,Ben Sample,ben@example.edu,Submitted,Team 7,,30.00,-
"""


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("wrapper", ["", "Project Download Oct 9/"])
@pytest.mark.parametrize(
    "prefix, lms",
    [
        ("41007-88210 - Ada Example - Oct 5, 2026 105 PM/", "brightspace"),
        ("41007-88210 - Ada Example - 5 October, 2026 105 PM - ", "brightspace"),
        ("41007-88210 - ada Ada Example - Oct 5, 2026 105 PM/", "brightspace"),
        ("41007-88210 - Group 1 - EXAMPLE, Ádá - Oct 5, 2026 105 PM/", "brightspace"),
        ("41007-88210 - 001 - Ada Example- 5 October, 2026 105 PM - ", "brightspace"),
        ("41007-88210 - N0111111 - Ada Example- 5 October, 2026 105 PM/", "brightspace"),
        ("Lab_3_12_ada_attempt_2026-10-05-13-05-00_", "blackboard"),
        ("exampleada_5012_770031_", "canvas"),
        ("Ada Example_6104_assignsubmission_file/", "moodle"),
        ("Ada Example_6104_assignsubmission_file_/", "moodle"),
        ("Ada Example_6104_assignsubmission_file_", "moodle"),
    ],
)
def test_every_layout_gives_the_same_files(room, prefix, lms, wrapper, as_zip):
    work = room.work(1)
    files = {wrapper + prefix + name: content for name, content in work.items()}
    students = room.collect(room.download(files | {f"{wrapper}index.html": b"<p>"}, as_zip))
    assert room.files("ada") == work
    assert (students["ada"].problems, students["ada"].notes) == ([], [])
    assert students["ada"].uploaded == ("2026-10-05T13:05:00" if lms.startswith("b") else "")
    assert (room.classlist.lms, room.classlist.notices) == (lms, [])
    assert [s.id for s in students.values() if s.has_work] == ["ada"]


@pytest.mark.parametrize("name", ["ada", "ADA", "Example_Ada", "1", "ada@example.edu"])
def test_a_folder_or_a_zip_for_each_student(room, name):
    ada, zoe = room.work(1), room.work(2)
    files = under(name, ada) | {"oneil muller zoe.zip": zipped(zoe), "notes.txt": b"mine"}
    room.collect(room.download(under("class", files), as_zip=False))
    assert (room.files("ada"), room.files("zoe")) == (ada, zoe)
    assert room.said == ["Left out as belonging to no upload: notes.txt"]


def test_a_folder_that_holds_only_the_lms_zip(room):
    files = under(folder("Ada Example"), room.work(1)) | under(folder("Cy Model"), room.work(2))
    room.collect(room.download({"Project.zip": zipped(files)}, as_zip=False))
    assert room.files("cy") == room.work(2)


def test_a_lone_student_is_not_taken_for_a_wrapper(room):
    assert list(room.collect(under("ada/project", room.work(1)), None)) == ["ada"]


def test_the_download_is_never_changed_and_nbgrader_gets_its_timestamp(room):
    download = room.download(under(folder("Ada Example") + "/x", room.work(1)), as_zip=False)
    before = snapshot(download)
    room.collect(download)
    assert snapshot(download) == before
    assert room.everything()["ada/kmeans/timestamp.txt"] == b"2026-10-05 13:05:00"


def test_what_is_no_download_is_refused_with_the_cause(room):
    cut = room.download(under("ada", room.work(1)))
    cut.write_bytes(cut.read_bytes()[:-40])
    for download, cause in [
        (room.home / "nowhere", "no file or folder"),
        (cut, "nor a whole zip"),
        (room.download(room.work(1) | {"data/a.mat": b""}), "holds no uploads"),
        (room.download({}), "holds no uploads"),
    ]:
        with pytest.raises(CourseError, match=cause):
            room.collect(download)
    assert not room.course.records.exists()


def test_canvas_ids_tell_namesakes_apart(room):
    files = {
        "leesam_5014_701_work.zip": zipped(room.work(1)),
        "leesam_5014_702_notes.pdf": b"%PDF",
        "exampleada_9999_703_work.zip": zipped(room.work(2)),
    }
    students = room.collect(files, CANVAS)
    assert room.files("lee2") == room.work(1) | {"notes.pdf": b"%PDF"}
    assert not (students["lee1"].has_work or students["lee1"].problems)
    assert room.classlist.addresses[students["lee2"].uploads[-1]].entries == list(files)[:2]
    assert not students["ada"].has_work  # her name, but another's id
    assert "owner 9999 = ada" in offered(students["exampleada (9999)"])


def test_a_moodle_group_number_is_not_taken_for_a_participants(room):
    files = under("Team 7_52_assignsubmission_file", room.work(1))
    files |= under("Sam Lee_54_assignsubmission_file", room.work(2))
    students = room.collect(files, MOODLE)
    assert room.files("lee1") == room.files("ben") == room.work(1)
    assert room.files("lee2") == room.work(2)
    assert not students["ada"].has_work
    assert room.classlist.addresses[students["ben"].uploads[0]].students == ["lee1", "ben"]


def test_a_namesake_is_graded_apart_until_the_offered_line_settles_it(room):
    work = room.work(1, "Sam Lee (lee2)", BEN)
    students = room.collect(under(folder("Sam Lee", user=41007), work))
    guest = students["Sam Lee (41007)"]
    assert room.files(guest.id) == work
    assert all(students[s].problems and not students[s].has_work for s in ("lee1", "lee2", "ben"))
    assert not students["cy"].problems
    assert offered(guest)[0] == "owner 41007 = lee2"
    assert guest.problems[0].text.endswith("its report lists lee2, ben")

    room.override(offered(guest)[0])
    write(room.course.submitted(guest.id), {"by hand.pdf": b"%PDF"})
    work["by hand.pdf"] = b"%PDF"
    students = room.collect(roster=None)  # the saved roster is used
    assert room.files("lee2") == room.files("ben") == work
    assert guest.id in students["lee2"].earlier_ids and guest.id not in students["ben"].earlier_ids
    assert guest.id not in students and not (room.root / "submitted" / guest.id).exists()
    assert not any(student.problems for student in students.values())


def test_two_accounts_of_one_name_are_not_one_student(room):
    files = under(folder("Ada Example", user=1), room.work(1))
    students = room.collect(files | under(folder("Ada Example", user=2), room.work(2)))
    assert students["ada"].problems and not students["ada"].has_work
    room.override("owner 1 = ada")
    students = room.collect()
    assert room.files("ada") == room.work(1) and students["Ada Example (2)"].problems
    room.override("owner 1 = ada", "owner 2 = nobody")
    assert [s.id for s in room.collect().values() if s.has_work or s.problems] == ["ada"]


@pytest.mark.parametrize("who", ["Ada Marie Example", "Ada Exampel", "Addy Example"])
def test_a_near_match_is_only_suggested(room, who):
    students = room.collect(under(folder(who, user=7), room.work(1)))
    assert not students["ada"].has_work
    assert offered(students["ada"]) == ["owner 7 = ada", "owner 7 = nobody"]


def test_a_students_file_names_cannot_pose_as_anothers_upload(room):
    theirs = folder("Ben Sample", "Oct 6, 2026 105 PM")
    files = under(folder("Ben Sample"), room.work(1))
    files[f"{folder('Ada Example')} - {theirs}.zip"] = zipped(under(theirs, room.work(2)))
    room.collect(files)
    assert (room.files("ben"), room.files("ada")) == (room.work(1), room.work(2))


def test_without_a_roster_ids_are_safe_distinct_and_lasting(room):
    names = ["Ada", "ada", "a[1]*?", "CON", "=cmd", "Zoë"]
    files = {f"{name}.zip": zipped(room.work(name)) for name in names}
    students = room.collect(files, None)
    assert set(students) == {"Ada", "ada (2)", "a_1___", "_CON", "_cmd", "Zoë"}
    assert not any(student.problems for student in students.values())
    room.collect({"ADA.zip": zipped(room.work(0))}, None)
    assert room.files("Ada") == room.work("Ada") and room.files("ADA (3)") == room.work(0)


def test_without_a_roster_namesakes_are_two_students(room):
    files = under(folder("Sam Lee", user=1), room.work(1))
    students = room.collect(files | under(folder("Sam Lee", user=2), room.work(2)), None)
    assert (room.files("Sam Lee"), room.files("Sam Lee (2)")) == (room.work(1), room.work(2))
    room.enrol(**dict.fromkeys(students, "Sam Lee"))
    assert room.students() == students and not flagged(students)
    (room.course.records / "classlist.json").unlink()
    assert room.students() == students


def test_accents_survive_a_download_zipped_again_on_a_mac(room):
    """It writes names in UTF-8, and leaves unset the flag that says so."""
    download = room.download(under(folder("Zo__ O'Neil-M__ller"), room.work(1)))
    content = download.read_bytes().replace(b"Zo__", "Zoë".encode())
    download.write_bytes(content.replace(b"M__ller", "Müller".encode()))
    assert not room.collect(download)["zoe"].problems and room.files("zoe") == room.work(1)


def test_a_roster_without_names_is_one_error_and_not_a_class_of_problems(room):
    with pytest.raises(CourseError, match="no names"):
        room.collect(under(folder("Ada Example"), room.work(1)), "OrgDefinedId,Username\n#1,#ada")
    assert not room.collect()["ada"].problems


@pytest.mark.parametrize(
    "roster, key",
    [("OrgDefinedId,Username\n#1,#ada", "ada"), ("OrgDefinedId,Name\n#1,Ada Example", "1")],
)
def test_a_username_in_front_matches_a_roster_that_has_only_one_half(room, roster, key):
    stranger = under(folder("Mary Ada Example"), room.work(2))
    students = room.collect(under(folder("ada Ada Example"), room.work(1)) | stranger, roster)
    assert room.files(key) == room.work(1) and not students[key].problems


def test_an_empty_folder_is_no_hand_in(room):
    download = room.download(under("ada", room.work(1, ADA, BEN)), as_zip=False)
    for name in ("ben", "cy"):
        (download / name).mkdir()
    students = room.collect(download, None)
    assert [(s.id, s.has_work) for s in students.values() if not s.problems] == [
        ("ada", True),
        ("ben", True),
        ("cy", False),
    ]


def test_intake_does_not_import_the_slow_libraries():
    code = "import sys, kmeansgrader.collect; print({'nbgrader', 'nbformat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
