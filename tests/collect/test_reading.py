"""Names, dates, rosters and the overrides file, as people write and save them."""

import csv
import io
import re
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from classroom import ADA, BEN, ROSTER, folder, under
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kmeansgrader.course import CourseError
from kmeansgrader.dates import lms_time, parse_time
from kmeansgrader.grading.classlist import class_list
from kmeansgrader.lms.directory import Directory
from kmeansgrader.lms.records import GradeItem
from kmeansgrader.lms.roster import read_roster, saved_roster
from kmeansgrader.names import name_key, safe_name
from kmeansgrader.overrides import (
    TEMPLATE,
    Adjustment,
    interpret,
    override_line,
    read_lines,
    write_template,
)


def roster_of(content):
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "roster.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)


def test_names_match_across_accents_order_and_case():
    assert name_key("Zoë O’Neil-Łukasz") == name_key("ONEIL LUKASZ, zoe")
    assert name_key("Søren Weiß") == name_key("weiss soren")
    assert name_key("राम") != name_key("रमा")


@settings(max_examples=200)
@given(st.text(st.characters(), max_size=150))
def test_any_text_gives_a_safe_name(text):
    name = safe_name(text)
    assert 0 < len(name.encode()) <= 101 and name == name.strip(". ") and name.isprintable()
    assert not re.search(r'[<>:"/\\|?*\[\]]', name)


@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)))
def test_times_read_back(time):
    time = time.replace(second=0, microsecond=0)
    hour = int(f"{time:%I}")
    for text in (
        f"{time:%b} {time.day}, {time:%Y} {hour}{time:%M %p}",
        f"{time.day} {time:%B, %Y} {hour}:{time:%M}\u202f{time:%p}",
        f"{time:%b %d, %Y %H%M}",
        f"{time:%Y-%m-%d %H:%M}",
        time.isoformat(),
    ):
        assert parse_time(text) == time, text


@pytest.mark.parametrize(
    "text", ["05/10/2026", "5 10 2026", "Oct 2026", "Oct 5", "3", "2026-02-30", "2026-10-05 13 PM"]
)
def test_an_unclear_time_is_not_guessed(text):
    assert parse_time(text) is None


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"0159 :-/,.T²٣", "2026", "Oct", "PM", "9" * 30])).map("".join))
def test_any_text_is_a_time_or_none(text):
    assert parse_time(text) is None or re.search(r"\d{4}", text)


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 9 October 2026, 2:05 PM",
        "Freitag, 9. Oktober 2026, 14:05",
        "viernes, 9 de octubre de 2026, 2:05 PM",
        "9 de oct de 2026 205 p. m.",
        "9 oct. 2026 14 h 05",
        "пятница, 9 октября 2026, 14:05",
        "petak, 9. listopada 2026., 14:05",  # that word is November in Polish
        "perjantai, 9. lokakuuta 2026, 14.05",
        "Thứ Sáu, 9 tháng 10 2026, 2:05 PM",
        "2026年 10月 9日(週五) 14:05",
        "2026년 10월 9일, 금요일, 오후 2:05",
    ],
)
def test_an_lms_time_in_any_language(text):
    assert lms_time(text) == "2026-10-09 14:05:00"


@pytest.mark.parametrize("text", ["9 listopada 2026 14:05", "09/10/2026 14:05", "Oct 5, 2026", "-"])
def test_an_unclear_lms_time_is_not_guessed(text):
    assert lms_time(text) == ""


def test_a_brightspace_export():
    roster = roster_of(ROSTER)
    assert (roster.lms, roster.identifying) == ("brightspace", [0, 1])
    assert roster.items == [GradeItem(5, "Project", 30)]
    assert roster.people["ada"].row == [
        "#001",
        "#ada",
        "Example",
        "Ada",
        "ada@example.edu",
        "",
        "#",
    ]


def test_a_canvas_export_with_decimal_commas():
    roster = roster_of(
        "Student;ID;SIS User ID;SIS Login ID;Section;Project (3301);Quiz (12);Current Score\n"
        ";;;;;Manual Posting;;\n    Points Possible;;;;;30,00;2,5;(read only)\n"
        "Example, Ada;5012;900001;ada;A;27,50;;\nStudent, Test;1;;abc;A;;;\n"
    )
    assert roster.lms == "canvas"
    assert roster.items == [GradeItem(5, "Project", 30), GradeItem(6, "Quiz", 2.5)]
    assert (len(roster.subheader), roster.identifying) == (2, [0, 1, 2, 3, 4])
    assert [(p.id, p.name, p.lms_id) for p in roster.people.values()] == [
        ("ada", "Ada Example", "5012")
    ]


def test_a_translated_moodle_worksheet():
    roster = roster_of(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Zuletzt\n"
        'Teilnehmer/in61,Ada Example,ada@example.edu,Abgegeben,Rot,,"30,00",-\n'
        'Teilnehmer/in62,Ben Sample,ben@example.edu,Abgegeben,Rot,,"30,00",-\n'
    )
    assert roster.lms == "moodle"
    assert roster.items == [GradeItem(5, "Bewertung", 30)]
    assert (roster.people["ben"].lms_id, roster.people["ben"].group) == ("62", "Rot")


def workbook(rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes to self"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ROSTER.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROSTER.replace("\n", "\r"),
        "Students,,\nName:,ENGR 101\n\n" + ROSTER.replace("\n", ",,\n,,,\n"),
        ROSTER.replace("Username", " USER NAME ").replace("#00", "").replace("#ada", "ada"),
        ROSTER + ROSTER + "Total,,,,,0,\n",
        workbook(csv.reader(io.StringIO(ROSTER.replace("#00", "")))),
    ],
    ids=["bom", "utf16", "cp1252", "cr", "title", "retyped", "twice", "xlsx"],
)
def test_rosters_as_people_save_them(content):
    def facts(roster):
        return roster.items, [(p.id, p.name, int(p.number)) for p in roster.people.values()]

    assert facts(roster_of(content)) == facts(roster_of(ROSTER))


@settings(max_examples=150)
@given(
    st.lists(st.text("abcdeéèñüößøÅÉçãí", min_size=2, max_size=9), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_accented_names_survive_each_encoding(names, encoding):
    text = "Username,Name\n" + "".join(f"s{n},A{name}a\n" for n, name in enumerate(names))
    people = roster_of(text.encode(encoding)).people.values()
    assert [person.name for person in people] == [f"A{name}a" for name in names]


def test_lab_sections_and_grades_are_not_teams():
    rows = [f"s{n},Lab group {n // 10},{n},Team {n // 2}" for n in range(20)]
    header = "Username,Lab Groups,Team Quiz (7),Project"
    roster = roster_of("\n".join([header, *rows]))
    assert (roster.people["s3"].group, roster.people["s3"].section) == ("Team 1", "Lab group 0")


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "no header row"),
        ("a,b\n1,2\n", "no header row"),
        ("Username\n", "no students"),
        ("Username,Name\nada,Ada\nADA,Other\n", "two different rows for ADA"),
        ("Username,Name\nada,Example, Ada\n", "row 2"),
        ('Username,Name\nada,"Ada\nben,Ben\n', "quote"),
        ("Username,Team,Group\nada,1,2\n", "Team, Group"),
        (b"PK\x03\x04 cut", "Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "old or locked"),
        ("Username\n" + "a\n" * 50_001, "over the limit"),
    ],
    ids=range(10),
)
def test_a_bad_roster_is_refused_with_the_cause(content, cause):
    with pytest.raises(CourseError, match=cause):
        roster_of(content)


CELLS = ["Username", "Student", "ID", "Identifier", "Participant 1", "Team", "a", "30", "P (1)"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*CELLS, *',,,,\n\n;"# \0é'])).map("".join))
def test_any_text_is_a_roster_or_a_clear_error(text):
    with suppress(CourseError):
        roster = roster_of(text)
        assert all(len(person.row) == len(roster.header) for person in roster.people.values())


def test_the_roster_is_kept(room):
    assert saved_roster(room.course) is None
    room.collect(under("ada", room.work(1)))
    assert saved_roster(room.course) == roster_of(ROSTER)


def test_the_templates_examples_are_all_valid(room):
    roster = "Username,Name\naexample,Ada Example\nbsample,B\ncmodel,C\ndtrial,D\n"
    upload = folder("Ada Example", user=41007)
    write_template(room.course)
    room.collect({f"{upload}/project.zip/part1_kmeans (1).ipynb": b"{"}, roster)
    assert not class_list(room.course).overrides.adjustments
    room.override(TEMPLATE.replace("#   ", ""))
    write_template(room.course)
    assert room.collect(roster=roster)["cmodel"].uploaded == "2026-10-06T09:30:00"
    overrides = class_list(room.course).overrides
    assert overrides.extensions == {"aexample": datetime(2026, 10, 8, 23, 59)}
    assert overrides.adjustments == {"aexample": Adjustment(-2, "The worksheet came a week late.")}
    assert [line.value for line in overrides.settled["bsample"]] == ["nothing handed in"]
    assert re.fullmatch(r".*line \d+: no upload is called 41099.", *room.classlist.notices)


@pytest.mark.parametrize("who", ["zoe", "#ZOE", '"Zoë O\'Neil-Müller"', "4"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_overrides_as_people_type_them(room, who, encoding):
    room.collect(under("ada", room.work(1)))
    (room.root / "overrides.txt").write_text(f"  Adjustment\t{who}=–1,5 café\r\n", encoding)
    assert class_list(room.course).overrides.adjustments == {"zoe": Adjustment(-1.5, "café")}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("extention ada = 2026-10-08", "starts with 'extention'"),
        ("extension ada 2026-10-08", "should read"),
        ("extension adda = 2026-10-08", "not in the class"),
        ("extension Sam Lee = 2026-10-08", "lee1 or lee2"),
        ("extension ada = 08/10/2026", "not a clear date"),
        ("adjustment ada = -10 %", "should be points"),
        ("adjustment ada = nan", "should be points"),
        ("partners cy = ben", "says otherwise"),
        ("count ada = Monday", "uploads: ada"),
        ("owner ada = someone", "not in the class"),
    ],
)
def test_a_mistaken_line_is_named(room, line, cause):
    room.override("partners ada = ben", line)
    with pytest.raises(CourseError, match=f"overrides.txt, line 2: .*{cause}"):
        room.collect(under("ada", room.work(2)))


def test_a_file_line_that_finds_nothing_needs_attention(room):
    room.override("file ada = x.ipynb")
    [problem] = room.collect(under("ada", room.work(2)))["ada"].problems
    assert "line 1" in problem.text


def adjustment(room, value):
    room.override(f"adjustment ada = {value}")
    return interpret(read_lines(room.course), Directory(roster_of(ROSTER))).adjustments["ada"]


@pytest.mark.parametrize(
    "value, points, reason",
    [
        ("-2 # she argued", -2, ""),
        ("-2 Late worksheet #private", -2, "Late worksheet"),
        ("+1.5 points for question #3  # ask Bo", 1.5, "for question #3"),
        ("-2: 3 days late", -2, "3 days late"),
        ("-3 Personal reflection missing", -3, "Personal reflection missing"),
        ('"-1 see # 4" # note', -1, "see # 4"),
        (".5pts", 0.5, ""),
    ],
)
def test_an_adjustment_and_what_the_student_reads(room, value, points, reason):
    assert adjustment(room, value) == Adjustment(points, reason)


def test_an_amount_is_never_half_read(room):
    amounts = "-10 percent|-10 per cent|-10 pct late|-10%|-10 (%)|-1 1/2|-1 ½|-1½|-1/2|-1, 5|-1 000"
    amounts += "|-1 and a half|-2 per day|-2 points per day|-1 x 3|-1 * 3|-1 - 2|-5 out of 30|1e3"
    amounts += "|-10 Prozent|-1 letter grade|-1,500"
    for amount in amounts.split("|"):
        with pytest.raises(CourseError, match="should be points"):
            adjustment(room, amount)


def test_every_kind_of_line_takes_a_note(room):
    room.override("extension #ada = 2026-10-08 # ill", "partners ada = #ben, #cy #agreed")
    overrides = interpret(read_lines(room.course), Directory(roster_of(ROSTER)))
    assert overrides.extensions["ada"].day == 8 and overrides.partners["ada"] == {
        "ada",
        "ben",
        "cy",
    }


@given(st.text(st.sampled_from('ab #"=,1'), min_size=1).map(lambda text: " ".join(text.split())))
def test_an_offered_line_reads_back(value):
    assume(value)
    with tempfile.TemporaryDirectory() as home:
        Path(home, "overrides.txt").write_text(override_line("count", "ada", value) + " # why")
        assert read_lines(SimpleNamespace(root=Path(home)))[0].value == value or '"' in value


def test_without_a_roster_a_line_may_wait_for_its_student(room):
    room.override("extension dee = 2026-10-08", "adjustment ben = 1")
    room.collect(under("ada", room.work(1, ADA, BEN)), None)
    assert room.classlist.notices == ["overrides.txt, line 1: no work from dee so far."]
    assert class_list(room.course).overrides.adjustments == {"ben": Adjustment(1)}
