"""Work that nbgrader collected, which the class list serves as it lies."""

import sys
import time

import pytest
from classroom import ADA, BEN, flagged, folder, offered, snapshot, under

from kmeansgrader.course import Course, CourseError
from kmeanslab.project import NOTEBOOKS, PART1, REPORT

DUE = {"due": "2026-10-05 23:59", "timezone": "America/New_York"}


def test_teams_lateness_and_misnamed_notebooks_with_nothing_changed(room):
    room.configure(**DUE)
    room.enrol(ada="Ada Example", ben="Ben Sample", cy="Cy Model")
    work = room.work(1, ADA, BEN, reflection_1="Written by: Ben\n\nMuch.")
    renamed = {f"Copy of {name}": content for name, content in work.items()}
    room.submit("ADA", room.handout() | renamed, "2026-10-08 12:00:00.1 UTC")
    before = room.everything()
    students = room.students()
    ben = students["ben"]
    assert (ben.name, ben.work, ben.partners, ben.days_late) == ("Ben Sample", "ADA", ["ada"], 3)
    assert (ben.uploaded, ben.reflection) == ("2026-10-08T08:00:00", "reflection_1")
    assert {name: ben.notebook(room.course, name).read_bytes() for name in NOTEBOOKS} == work
    assert sorted(students) == ["ada", "ben", "cy"] and not flagged(students)
    assert room.collect(room.root, None) == students and room.everything() == before


def test_a_changed_file_is_noticed_and_a_damaged_cache_is_not(room):
    room.submit("ada", room.work(1, ADA, BEN))
    first = room.students()
    (room.course.records / "classlist.json").write_text("{")
    assert room.students() == first
    room.submit("ada", room.work(2, ADA))
    assert list(room.students()) == ["ada"] and room.students()["ada"].files != first["ada"].files


def test_a_partner_named_by_mistake_leaves_the_class_again(room):
    room.submit("ada", room.work(1, ADA, "Ben Sample (bem)"))
    room.enrol(**{key: student.name for key, student in room.students().items()})
    room.submit("ada", room.work(1, ADA, BEN))
    assert list(room.students()) == ["ada", "ben"]


def test_two_copies_with_different_answers_need_a_line(room):
    room.submit("ada", room.work(1) | {"b.ipynb": room.work(2)[PART1]})
    room.override(offered(room.students()["ada"])[1])
    ada = room.students()["ada"]
    assert (ada.notebooks[PART1], ada.problems) == ("b.ipynb", [])


def test_a_download_does_not_silently_replace_it(room):
    room.submit("ada", room.work(1))
    assert flagged(room.collect(under(folder("Ada Example"), room.work(2)))) == {"ada"}
    assert snapshot(room.course.records / "displaced")[f"ada/{REPORT}"] == room.work(1)[REPORT]


@pytest.mark.parametrize("machine", ["Asia/Tokyo", "America/New_York"])
@pytest.mark.parametrize(
    "stamp, late",
    [
        ("2026-10-06 04:14:00.000001 UTC", 0),
        ("2026-10-06 04:15:00.000001 UTC", 1),
        ("2026-10-06T13:14:00+09:00", 0),
        ("2026-10-06 00:14:00.5 EDT", 0),
        ("2026-10-06 00:15:00", 1),
        ("2026-11-03 05:14:00 UTC", 28),  # the clocks have gone back
    ],
)
def test_lateness_is_by_the_courses_clock(room, monkeypatch, machine, stamp, late):
    room.configure(**DUE)
    room.submit("ada", room.work(1), stamp)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", machine)
        getattr(time, "tzset", int)()
        ada = room.students()["ada"]
    getattr(time, "tzset", int)()
    assert (ada.days_late, ada.problems) == (late, [])


@pytest.mark.parametrize("zone", ["", "Eastern", "../x"])
def test_a_deadline_needs_the_zone_only_for_a_stamp_that_has_one(room, zone):
    room.configure(due="2026-10-05", timezone=zone)
    room.collect(under(folder("Cy Model"), room.work(1)))
    room.submit("ada", room.work(1))
    with pytest.raises(CourseError, match="c.KMeans.timezone"):
        room.students()


@pytest.mark.parametrize("stamp", ["", "soon", "2026-13-45 10:00:00", "2026-10-05 13:00:00 JST"])
def test_a_bad_timestamp_is_that_students_problem(room, stamp):
    room.configure(**DUE)
    room.submit("ada", room.work(1), stamp)
    room.submit("cy", room.work(2))
    students = room.students()
    assert flagged(students) == {"ada"} and "timestamp.txt" in students["ada"].problems[0].text
    room.override("date ada = 2026-10-06 12:00")
    assert not flagged(room.students()) and room.students()["ada"].days_late == 1


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")
def test_a_late_resubmission_points_to_the_one_on_time(room):
    room.configure(**DUE)
    with open(room.root / "nbgrader_config.py", "a") as config:
        config.write(f"c.Exchange.root = {str(room.home)!r}\nc.CourseDirectory.course_id = 'c'\n")
    room.course = Course(room.root)
    on_time = room.home / "c" / "inbound" / "ada+kmeans+2026-10-05 13:05:00.5 UTC+x"
    on_time.mkdir(parents=True)
    for student in ("ada", "cy"):
        room.submit(student, room.work(student), "2026-10-08 12:00:00.1 UTC")
    students = room.students()
    assert flagged(students) == {"ada"} and str(on_time) in students["ada"].problems[0].remedy
