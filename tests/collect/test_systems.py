"""What is particular to each LMS, from its download and roster to its import file."""

import pytest
from classroom import ADA, BEN, flagged, offered, under

from kmeansgrader.files import zipped
from kmeansgrader.lms.gradefile import choose_item, grade_rows
from kmeansgrader.lms.roster import saved_roster

BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Total [Total Pts: up to 30 Score] |1","Project_1 [Total Pts: 30 Score] |664617"
"Example","Ada","a_da","900001","2026-10-09 10:00:00","Yes","",""
"Sample","Ben","da","900002","2026-10-09 10:00:00","Yes","","Needs Grading"
"""
CANVAS = """\
LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Project (3301),Current Score
    Points Possible,,,,,,30.00,(read only)
Example,Ada,5012,900001,ada,A,,
Sample,Ben,7,900002,ben,B,,
Model,Cy,5014,900003,cy,B,,
"""
ENGLISH = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
CHINESE = "識別碼,全名,電子郵件,狀態,群組,成績,最高分,可變更,最後修改(繳交),最後修改(評分),評語"
ON_TIME, LATE = "Monday, 5 October 2026, 2:05 PM", "Friday, 9 October 2026, 2:05 AM"
FROM_ADA = "Ada Example_61_assignsubmission_file"


def worksheet(time, header=ENGLISH, participant="Participant ", group="Default group"):
    return (
        f"{header}\n"
        f'{participant}61,Ada Example,ada@example.edu,Sent,{group},,30.00,Yes,"{time}",-,Good\n'
        f"{participant}62,Ben Sample,ben@example.edu,None,{group},,30.00,Yes,-,-,\n"
    )


def import_file(room, points):
    roster = saved_roster(room.course)
    return grade_rows(roster, choose_item(roster, 30, None), points)


@pytest.mark.parametrize("encoding, separator", [("utf-16", "\t"), ("utf-8-sig", ",")])
def test_blackboard(room, encoding, separator):
    room.configure(due="2026-10-05")
    files = {}
    for who, day in [("a_da", 4), ("a_da", 5), ("da", 7)]:
        prefix = f"Project_1_{who}_attempt_2026-10-0{day}-13-05-00"
        files |= {f"{prefix}.txt": b"Name: ...", f"{prefix}_x_1_2_y.zip": zipped(room.work(day))}
    roster = BLACKBOARD.replace('","', f'"{separator}"').encode(encoding)
    students = room.collect(files, roster)
    assert (room.files("a_da"), room.files("da")) == (room.work(5), room.work(7))
    assert [(s.days_late, s.notes, s.problems) for s in students.values()] == [
        (0, [], []),
        (2, [], []),
    ]
    assert import_file(room, {"a_da": 27.5}) == [
        ["Last Name", "First Name", "Username", "Project_1 [Total Pts: 30 Score] |664617"],
        ["Example", "Ada", "a_da", "27.5"],
    ]


def test_blackboard_usernames_that_end_alike_stay_apart_without_a_roster(room):
    names = [f"Project_{who}_attempt_2026-10-05-13-05-00_x.zip" for who in ("a_lee", "b_lee")]
    assert len(room.collect({name: zipped(room.work(name)) for name in names}, None)) == 2


def test_canvas_with_split_names_is_exported(room):
    students = room.collect({"exampleada_5012_770031_x.zip": zipped(room.work(1))}, CANVAS)
    assert (students["ada"].has_work, students["ada"].section) == (True, "A")
    assert import_file(room, {"ada": 27.5}) == [
        ["LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section", "Project (3301)"],
        ["    Points Possible", "", "", "", "", "", "30.00"],
        ["Example", "Ada", "5012", "900001", "ada", "A", "27.5"],
    ]


@pytest.mark.parametrize("roster", [CANVAS, None])
@pytest.mark.parametrize("group", ["8", "team_7", "Team_7_LATE", "lab_2_team_7", "exampleada"])
@pytest.mark.parametrize("file", ["x.zip", "1_x.zip", "2026_10_05_x.zip", "5014_999_x.zip"])
def test_canvas_ids_among_other_numbers(room, group, file, roster):
    students = room.collect({f"{group}_5012_770031_{file}": zipped(room.work(1))}, roster)
    [address] = room.classlist.addresses.values()
    assert (address.user_id, address.attempt) == ("5012", 770031)
    assert address.who == group.removesuffix("_LATE") and not flagged(students)


def test_a_canvas_file_name_cannot_pose_as_anothers(room):
    names = [
        "exampleada_5012_771_5014_99999_x.zip",
        "sampleben_7_772_cy_a_2026-01-01-01-01-01_x.zip",
    ]
    students = room.collect({name: zipped(room.work(name)) for name in names}, CANVAS)
    assert [s.id for s in students.values() if s.has_work] == ["ada", "ben"]


def test_canvas_lateness_needs_one_line_and_only_from_the_late(room):
    room.configure(due="2026-10-05")
    names = ["exampleada_LATE_5012_771_x.zip", "modelcy_5014_772_x.zip"]
    students = room.collect({name: zipped(room.work(name)) for name in names}, CANVAS)
    assert flagged(students) == {"ada"} and room.classlist.notices == []
    room.override("extension ada = 2026-10-08")
    assert not flagged(room.students()) and room.classlist.notices == []


@pytest.mark.parametrize(
    "roster",
    [worksheet(LATE), worksheet("2026年 10月 9日(週五) 02:05", CHINESE, "參與者", "預設群組")],
    ids=["English", "Chinese"],
)
def test_moodle_dates_uploads_and_leaves_comments_alone(room, roster):
    room.configure(due="2026-10-05 23:59")
    students = room.collect(under(FROM_ADA, room.work(1)), roster)
    assert (students["ada"].days_late, students["ada"].partners, flagged(students)) == (
        4,
        [],
        set(),
    )
    header, row = import_file(room, {"ada": 27.5})
    assert header == roster.partition("\n")[0].split(",")[:-1]
    assert (row[5], row[-1]) == ("27.5", "-")


def test_a_moodle_resubmission_needs_a_fresh_worksheet_and_then_a_choice(room):
    room.configure(due="2026-10-05 23:59")
    room.collect(under(FROM_ADA, room.work(1)), worksheet(ON_TIME))
    [stale] = room.collect(under(FROM_ADA, room.work(2)), None)["ada"].problems
    assert stale.kind == "date"
    ada = room.collect(roster=worksheet(LATE))["ada"]
    for line, value, days in zip(offered(ada), [1, 2], [0, 4], strict=True):
        room.override(line)
        ada = room.collect(roster=None)["ada"]
        assert (room.files("ada"), ada.days_late, ada.problems) == (room.work(value), days, [])


def test_a_moodle_group_in_a_worksheet_of_another_language(room):
    roster = worksheet("2026年 10月 9日(週五) 02:05", CHINESE, "參與者", "第七組")
    ben = room.collect(under("第七組_61_assignsubmission_file", room.work(1)), roster)["ben"]
    assert (ben.partners, ben.uploaded, ben.problems) == (["ada"], "2026-10-09T02:05:00", [])


@pytest.mark.parametrize("layout", ["/", "_"])
def test_moodles_default_group_is_whom_its_report_lists(room, layout):
    room.configure(due="2026-10-05 23:59")
    files = {f"Default group_assignsubmission_file{layout}x.zip": zipped(room.work(1, ADA, BEN))}
    students = room.collect(files, worksheet(LATE))
    assert (list(students), students["ben"].partners) == (["ada", "ben"], ["ada"])
    assert (students["ben"].days_late, flagged(students)) == (4, set())
