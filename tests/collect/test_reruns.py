"""Several uploads, lateness, later downloads, and runs that are killed."""

import os
import shutil
from pathlib import Path

import pytest
from classroom import ADA, BEN, Classroom, flagged, folder, offered, snapshot, under, write

from kmeansgrader.collect.archives import Entry
from kmeansgrader.course import CourseError
from kmeansgrader.files import zipped
from kmeanslab.project import PART1, PART2, REPORT

EARLY = folder("Ada Example", "Oct 5, 2026 905 AM")
NOON = folder("Ada Example", "Oct 5, 2026 1205 PM")
LATE = folder("Ada Example", "Oct 7, 2026 105 AM")
MOODLE = "Ada Example_6104_assignsubmission_file"


def test_the_latest_of_each_file_counts(room):
    second = {PART1: room.work(2)[PART1], PART2: room.handout()[PART2]}
    ada = room.collect(under(NOON, second) | under(EARLY, room.work(1)))["ada"]
    assert room.files("ada") == room.work(1) | {PART1: second[PART1]}
    assert (ada.uploads, ada.uploaded, ada.problems) == ([EARLY, NOON], "2026-10-05T12:05:00", [])
    assert f"{REPORT} is from the earlier upload {EARLY}" in ada.notes


def test_a_broken_resubmission_leaves_no_stale_notebook(room):
    ada = room.collect(under(EARLY, room.work(1)) | under(NOON, {PART1: b"{"}))["ada"]
    assert room.files("ada")[PART1] == b"{"
    room.override(offered(ada)[0])
    assert not room.collect()["ada"].problems and room.files("ada") == room.work(1)


def test_a_resubmission_with_fewer_answers_needs_a_choice(room):
    less = room.work(2, functions=["labelKMeans"])
    ada = room.collect(under(EARLY, room.work(1)) | under(NOON, less))["ada"]
    assert ["lacks kMeansCompute" in problem.text for problem in ada.problems] == [True]
    room.override(offered(ada)[1])
    assert not flagged(room.collect()) and room.files("ada")[PART1] == less[PART1]


def test_unpacking_one_rar_does_not_settle_the_next(room):
    room.collect({f"{EARLY}/x.rar": b"Rar!"})
    write(room.course.submitted("ada"), room.work(1))
    assert not flagged(room.collect()) and flagged(room.collect({f"{NOON}/x.rar": b"Rar!"}))
    write(room.course.submitted("ada"), room.work(2))
    assert not flagged(room.collect())


def test_a_broken_zip_matters_until_a_later_upload_makes_up_for_it(room):
    assert room.collect(under(EARLY, room.work(1)) | {f"{NOON}/x.zip": b"PK"})["ada"].problems
    assert not room.collect(under(LATE, room.work(2)))["ada"].problems


@pytest.mark.parametrize("order", [(0, 1, 0), (1, 0, 1), (1, 0)])
@pytest.mark.parametrize("names", [(EARLY + "/", NOON + "/"), ("ada_5_99_", "ada_5_100_")])
def test_downloads_may_come_in_any_order(room, names, order):
    downloads = [{f"{name}x.zip": zipped(room.work(n))} for n, name in enumerate(names)]
    downloads[0] |= under("cy", room.work("cy"))
    for n in order:
        students = room.collect(downloads[n])
    assert (room.files("ada"), room.files("cy")) == (room.work(1), room.work("cy"))
    assert not students["ada"].problems


def test_an_undated_resubmission_is_not_undone_by_the_first_download(room):
    first = room.download(under(MOODLE, room.work(1)))
    for download in (first, under(MOODLE, room.work(2)), first):
        assert not room.collect(download)["ada"].problems
    assert room.files("ada") == room.work(2)


def test_an_undated_upload_with_older_files_needs_a_line(room):
    room.collect(room.download(under(MOODLE, room.work(2)), year=2026))
    ada = room.collect(room.download(under(MOODLE, room.work(1)), year=2025))["ada"]
    for line, value in zip(offered(ada), [1, 2], strict=True):
        room.override(line)
        assert not room.collect()["ada"].problems and room.files("ada") == room.work(value)


def test_a_folder_edited_in_place_is_taken_as_it_stands(room):
    download = room.download({}, as_zip=False)
    for value in (1, 2, 1):
        room.collect(write(download, under("ada", room.work(value))))
        assert room.files("ada") == room.work(value)
    (download / "ada" / PART2).unlink()
    room.collect()
    assert set(room.files("ada")) == {PART1, REPORT}


def test_a_repair_made_in_submitted_lasts_until_a_newer_upload_and_is_kept_then(room):
    room.collect(under(EARLY, room.work(1, ADA, BEN) | {PART1: b"{"}))
    write(room.course.submitted("ada"), {PART1: room.work(1)[PART1]})
    for download in (room.root / "submitted", room.last):
        ben = room.collect(download)["ben"]
        assert room.files("ben") == room.work(1, ADA, BEN)
        assert (ben.uploaded, ben.problems) == ("2026-10-05T09:05:00", [])
    assert flagged(room.collect(under(NOON, room.work(2, ADA, BEN)))) == {"ada", "ben"}
    assert room.files("ben") == room.work(2, ADA, BEN)
    assert snapshot(room.course.records / "displaced") == {f"ada/{PART1}": room.work(1)[PART1]}
    shutil.rmtree(room.course.records / "displaced")
    assert not flagged(room.students())


def test_a_deleted_file_never_lets_an_older_one_count_unnoticed(room):
    room.collect(download := room.download(under(EARLY, room.work(1)) | under(NOON, room.work(2))))
    (room.course.submitted("ada") / PART1).unlink()
    for _ in range(2):
        assert flagged(room.collect(room.root)) == {"ada"}
    assert not flagged(room.collect(download)) and room.files("ada") == room.work(2)


def test_each_file_is_stored_once(room):
    first, second = room.work(1, ADA, BEN), room.work(2, ADA, BEN)
    room.collect(under(EARLY, first) | under(NOON, second))
    for line in ("", f"count ben = {EARLY}", ""):
        room.override(line)
        room.collect(room.root)
        assert room.files("ben") == (first if line else second)
        kept = [*snapshot(room.course.records).values(), *room.everything().values()]
        assert {kept.count(content) for content in (*first.values(), *second.values())} == {1}


def test_nothing_unchanged_is_read_again(room, monkeypatch):
    room.submit("cy", room.work(3))
    students = room.collect(under(EARLY, room.work(1, ADA, BEN)))
    monkeypatch.setattr(Entry, "read", None)
    assert room.collect() == students


def test_a_second_run_rewrites_nothing(room):
    room.collect(under(EARLY, room.work(1, ADA, BEN)))
    paths = list((room.root / "submitted").rglob("*"))
    for path in paths:
        os.utime(path, (1, 1))
    room.collect()
    assert {path.stat().st_mtime for path in paths} == {1}


@pytest.mark.parametrize(
    "when, late",
    [
        ("Oct 5, 2026 1159 PM", 0),
        ("Oct 6, 2026 1214 AM", 0),
        ("Oct 6, 2026 1215 AM", 1),
        ("Oct 7, 2026 1214 AM", 1),
        ("Oct 7, 2026 1215 AM", 2),
    ],
)
def test_days_late_start_after_the_grace_period(room, when, late):
    room.configure(due="2026-10-05 23:59", grace_minutes=15)
    ada = room.collect(under(folder("Ada Example", when), room.work(1)))["ada"]
    assert (ada.days_late, ada.problems) == (late, [])


def test_a_late_upload_never_silently_displaces_one_on_time(room):
    room.configure(due="2026-10-05")
    ada = room.collect(under(EARLY, room.work(1)) | under(LATE, room.work(2)))["ada"]
    keep, take = offered(ada)
    for line, value, late in [(keep, 1, 0), (take, 2, 2), ("extension ada = 7 Oct 2026", 2, 0)]:
        room.override(line)
        ada = room.collect()["ada"]
        assert (room.files("ada"), ada.days_late, ada.problems) == (room.work(value), late, [])


def test_a_count_line_settles_nothing_until_its_upload_is_in_place(room):
    room.configure(due="2026-10-05")
    ada = room.collect(under(EARLY, room.work(1)) | under(LATE, room.work(2)))["ada"]
    room.override(offered(ada)[0])
    assert flagged(room.students()) == {"ada"} and not flagged(room.collect(room.root))


def test_a_partners_late_and_fuller_copy_needs_a_choice(room):
    room.configure(due="2026-10-05")
    less, late = (
        room.work(1, ADA, BEN, functions=["labelKMeans"]),
        folder("Ben Sample", "7 Oct 2026 900"),
    )
    ada = room.collect(under(EARLY, less) | under(late, room.work(1, ADA, BEN)))["ada"]
    for line, work, days in zip(offered(ada), ["ada", "ben"], [0, 2], strict=True):
        room.override(line)
        ada = room.students()["ada"]
        assert (ada.work, ada.days_late, ada.problems) == (work, days, [])


def test_the_same_files_again_are_not_late(room):
    room.configure(due="2026-10-05")
    work = room.work(1, ADA, BEN)
    late = folder("Ben Sample", "Oct 9, 2026 105 AM")
    ben = room.collect(under(EARLY, work) | under(late, work))["ben"]
    assert (ben.days_late, ben.problems) == (0, [])


def test_an_extension_serves_the_team_and_needs_no_new_run(room):
    room.configure(due="2026-10-05")
    ada = room.collect(under(LATE, room.work(1, ADA, BEN)))["ada"]
    room.override("extension ben = 2026-10-06 12:00")
    ada = room.students()["ada"]
    assert (ada.due, ada.days_late) == ("2026-10-06T12:00:00", 1)


@pytest.mark.parametrize(
    "name", ["ada_LATE_5_9_", folder("Ada Example", "10/05/2026 1305".replace("/", ".")) + "/"]
)
def test_lateness_that_cannot_be_told_needs_a_date(room, name):
    room.configure(due="2026-10-05")
    [line] = offered(room.collect({f"{name}x.zip": zipped(room.work(1))})["ada"])
    room.override(line.replace("YYYY-MM-DD HH:MM", "2026-10-08 10:00"))
    ada = room.collect()["ada"]
    assert (ada.days_late, ada.problems) == (3, [])


@pytest.mark.parametrize("due", ["05/10/2026", "2026-10-05 23:59 EST", "October 5"])
def test_an_unclear_due_date_is_refused(room, due):
    room.configure(due=due)
    with pytest.raises(CourseError, match="not a clear date"):
        room.collect(under(EARLY, room.work(1)))


class Killed(BaseException):
    pass


def test_killed_at_any_step_a_rerun_gives_the_same(tmp_path, monkeypatch):
    steps_left = [-1]

    def mortal(action):
        def step(*args, **kwargs):
            steps_left[0] -= 1
            if steps_left[0] == 0:
                raise Killed
            return action(*args, **kwargs)

        return step

    for name in ("replace", "unlink", "rmdir"):
        monkeypatch.setattr(Path, name, mortal(getattr(Path, name)))

    def run(steps):
        """A resubmission, a split team, a settled namesake and a repair by hand, all at once."""
        room = Classroom(tmp_path / str(steps))
        first = under(EARLY, room.work(1, ADA, BEN)) | under("cy", room.work(3))
        room.collect(first | under(folder("Sam Lee", user=7), room.work(4)))
        room.override("owner 7 = lee1", "partners ada = nobody")
        write(room.course.submitted("cy"), {PART1: room.work(5)[PART1]})
        write(room.course.submitted("Zoe ONeil Muller"), room.work(6))
        steps_left[0] = steps
        try:
            room.collect(under(NOON, room.work(2, ADA, BEN)))
        except Killed:
            room.collect()
        was_killed, steps_left[0] = steps_left[0] <= 0, -1
        folders = sorted(path.name for path in (room.root / "submitted").iterdir())
        return was_killed, (room.classlist, room.everything(), folders)

    _, whole = run(1000)
    assert whole[2] == ["Zoe ONeil Muller", "ada", "cy", "lee1"]
    steps = 1
    while (outcome := run(steps))[0]:
        assert outcome[1] == whole, steps
        steps += 1
    assert steps > 20
