import io
import zipfile

import nbformat
import pytest

from kmeansgrader.course import CourseError
from kmeansgrader.reports.export import export
from samples import table

PROJECT = "Project Points Grade <Numeric MaxPoints:30>"
PROGRAMS = "Programs Points Grade <Numeric MaxPoints:12 Weight:5>"
BRIGHTSPACE = f"""\
OrgDefinedId,Username,Last Name,First Name,{PROGRAMS},{PROJECT},End-of-Line Indicator
#1,#ada,Example,Ada,7,,#
#2,#ben,Sample,Ben,7,,#
#3,#cy,Model,Cy,7,,#
#4,#dee,Trial,Dee,7,,#
"""
CANVAS = """\
Student;ID;SIS User ID;SIS Login ID;Section;Quiz (1);Project (3301)
    Points Possible;;;;;10,00;30,00
Example, Ada;51;1;ada;A;9,50;
Sample, Ben;52;2;ben;A;9,50;
=Model, Cy;53;3;cy;A;9,50;
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 61,Ada Example,ada@example.edu,Submitted,,30.00,-
Participant 62,Ben Sample,ben@example.edu,No submission,,30.00,-
Participant 63,Cy Model,cy@example.edu,Submitted,,30.00,-
"""
ADAS = "41-88 - Ada Example - Apr 16, 2027 105 PM"
CYS = "43-88 - Cy Model - Apr 16, 2027 105 PM"


@pytest.fixture
def marked(desk):
    desk.mark_all("ada", "ben")
    desk.mark_all("cy")
    desk.mark("ada", reflection=1.25)
    desk.comment("ada", results="FOR THE TEAM", reflection="FOR ADA")
    return desk


@pytest.fixture
def brightspace(marked):
    marked.roster(BRIGHTSPACE)
    marked.upload("brightspace", ADAS, ["ada"], entries=[ADAS])
    marked.upload("brightspace", CYS, ["cy"], entries=[f"{CYS} - kmeans.zip"])
    return marked


def run(desk, programs_only=False, item=None):
    return "\n".join(export(desk.course, programs_only, item))


def grades(desk):
    return desk.read("lms-import.csv").splitlines()


def returned(desk):
    with zipfile.ZipFile(desk.course.results / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_brightspace_gets_its_own_ids_and_the_item_with_that_maximum(brightspace):
    run(brightspace)
    assert grades(brightspace) == [
        f"OrgDefinedId,Username,{PROJECT},End-of-Line Indicator",
        "#1,#ada,27.25,#",
        "#2,#ben,30,#",
        "#3,#cy,28.5,#",
    ]


def test_a_folder_that_a_team_may_read_holds_nothing_personal(brightspace):
    assert "cannot give ada, ben" in run(brightspace)
    files = returned(brightspace)
    assert set(files) == {f"{ADAS}/feedback.html", f"{CYS} - feedback.html"}
    page = files[f"{ADAS}/feedback.html"].decode().partition("<body>")[2]
    assert "FOR THE TEAM" in page
    assert not any(words in page for words in ("FOR ADA", "1.25", "27.25", "Reflection", "by cy"))
    assert b"28.5" in files[f"{CYS} - feedback.html"]


def test_unmarked_unsettled_and_missing_students_are_listed_and_left_out(brightspace):
    brightspace.mark("ben", discussion=None)
    brightspace.change("cy", problems=["Cy is in two teams. Say which."])
    brightspace.change("dee")
    brightspace.hand_in("stranger")
    brightspace.mark_all("stranger")
    said = run(brightspace)
    assert grades(brightspace)[1:] == ["#1,#ada,27.25,#"]
    assert list(returned(brightspace)) == [f"{ADAS}/feedback.html"]
    for line in [
        "ben: not marked yet: discussion",
        "cy: Cy is in two teams",
        "dee: nothing handed in",
        "stranger: not on the roster",
    ]:
        assert line in said


def test_programs_only_needs_no_manual_marks_and_shows_none(brightspace):
    brightspace.mark("cy", results=None)
    brightspace.change("cy", uploaded="2027-04-20T10:00")
    assert "Late penalties and adjustments are not in these" in run(brightspace, True)
    assert PROGRAMS in grades(brightspace)[0] and grades(brightspace)[3] == "#3,#cy,10.5,#"
    assert not any(
        b"FOR THE TEAM" in p or b"Report (a)" in p for p in returned(brightspace).values()
    )


def test_the_item_is_never_guessed(brightspace):
    run(brightspace)
    brightspace.roster(BRIGHTSPACE.replace("MaxPoints:12", "MaxPoints:30"))
    with pytest.raises(CourseError, match="2 grade items out of 30.*'Programs'.*'Project'.*--item"):
        run(brightspace)
    assert not (brightspace.course.results / "lms-import.csv").exists()
    with pytest.raises(CourseError, match="no grade items called 'Exam'"):
        run(brightspace, item="Exam")


def test_another_maximum_is_refused_unless_scaling_is_asked_for(brightspace):
    brightspace.roster(BRIGHTSPACE.replace("MaxPoints:30", "MaxPoints:100"))
    with pytest.raises(CourseError, match="out of 100 in the LMS.*out of 30.*--scale"):
        run(brightspace, item="Project")
    assert not (brightspace.course.results / "lms-import.csv").exists()
    export(brightspace.course, item="Project", scale=True)
    assert grades(brightspace)[2:] == ["#2,#ben,100,#", "#3,#cy,95,#"]


def test_it_says_what_changed_since_the_last_export(brightspace):
    assert "first export" in run(brightspace)
    assert "No change" in run(brightspace)
    assert "Nothing is left" in brightspace.read("summary.html")
    brightspace.mark("cy", results=3)
    brightspace.mark("ben", discussion=None)
    brightspace.change("dee")
    brightspace.override("settled dee = nothing handed in")
    said = run(brightspace)
    assert "cy: 28.5 -> 27.5" in said and "new: dee" in said and "ada:" not in said
    assert "ben: now held back, but 30 was exported earlier" in said
    assert grades(brightspace)[-1] == "#4,#dee,0,#"


def test_canvas_gets_files_of_the_names_and_kinds_that_were_handed_in(marked):
    marked.roster(CANVAS)
    marked.upload("canvas", "team1_51", ["ada", "ben"], entries=["team1_51_7_kmeans.zip"])
    marked.upload("canvas", "cy_53", ["cy"], entries=["cy_53_8_a.pdf", "cy_53_9_report.ipynb"])
    run(marked)
    assert grades(marked) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Project (3301)",
        "    Points Possible,,,,,30.00",
        '"Example, Ada",51,1,ada,A,27.25',
        '"Sample, Ben",52,2,ben,A,30',
        '"\'=Model, Cy",53,3,cy,A,28.5',
    ]
    files = returned(marked)
    page = zipfile.ZipFile(io.BytesIO(files.pop("team1_51_7_kmeans.zip"))).read("feedback.html")
    assert b"FOR THE TEAM" in page and b"FOR ADA" not in page
    notebook = nbformat.reads(files.pop("cy_53_9_report.ipynb").decode(), 4)
    assert "28.5" in notebook.cells[0].outputs[0].data["text/html"] and not files


def test_moodle_gets_its_worksheet_and_a_page_for_each_partner(marked):
    marked.roster(MOODLE)
    name = "Ada Example_61_assignsubmission_file"
    marked.upload("moodle", name, ["ada"], "61", [f"{name}_"])
    run(marked)
    assert grades(marked)[0] == MOODLE.splitlines()[0]
    assert grades(marked)[2] == "Participant 62,Ben Sample,ben@example.edu,No submission,30,30.00,-"
    files = returned(marked)
    assert b"FOR ADA" in files[f"{name}_/feedback.html"]
    assert b"FOR ADA" not in files["ben_62_assignsubmission_file_/feedback.html"]


def test_a_folder_read_by_two_teams_gets_no_page(marked):
    marked.roster(MOODLE)
    marked.upload("moodle", "Team 7_52_assignsubmission_file", ["ada", "ben", "cy"], "52")
    run(marked)
    assert returned(marked) == {}


def test_without_a_roster_plain_folders_get_a_plain_table_and_an_lms_an_error(marked):
    run(marked)
    assert grades(marked) == ["student,total", "ada,27.25", "ben,30", "cy,28.5"]
    assert b"FOR ADA" in returned(marked)["ada/feedback.html"]
    marked.upload("brightspace", ADAS, ["ada"])
    with pytest.raises(CourseError, match="--roster"):
        run(marked)


def test_those_who_get_no_page_of_their_own_are_in_the_mail_merge(brightspace):
    brightspace.comment("ben", reflection="FOR BEN")
    assert "ada, ben" in run(brightspace)
    rows = table(brightspace.course.results / "mail-merge.csv")
    assert list(rows) == ["ada", "ben"]
    assert "FOR BEN" in rows["ben"]["feedback"] and "FOR BEN" not in rows["ada"]["feedback"]
    assert "FOR THE TEAM" in rows["ben"]["feedback"] and "Total: 30" in rows["ben"]["feedback"]
