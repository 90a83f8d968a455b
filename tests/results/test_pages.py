import csv
import io
import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from kmeansgrader.problems import Problem
from kmeansgrader.reports import write_results
from kmeansgrader.reports.scores import csv_text
from kmeansgrader.reports.summary import spread

NASTY = "</pre><script>alert(1)</script><img src=x onerror=alert(1)>`<blink>`\"'"


def page(desk, key):
    write_results(desk.course)
    return desk.read(f"feedback/{key}.html")


def text(html):
    return " ".join(re.sub("<[^>]+>", " ", html.partition("<body>")[2]).split())


def tags(html):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update([tag, *dict(attributes)])
    parser.feed(html)
    return found


def test_feedback_explains_the_whole_total(desk):
    desk.mark_all("cy")
    desk.change("cy", uploaded="2027-04-17T09:00", notes=["renamed part1 (1).ipynb"])
    desk.comment("cy", kMeansCompute="See the *ties*.", results_bits="Show the working.")
    desk.override("adjustment cy = -1 No worksheet")
    shown = text(page(desk, "cy"))
    for words in [
        "kMeansCompute 3.5 / 5",
        "Reflection 4 / 4",
        "1 day late: 10% off −2.85",
        "Adjustment: No worksheet −1",
        "Total 24.65 / 30",
        "renamed part1 (1).ipynb",
        "card of kMeansCompute Your marker: See the ties",
        "def kMeansCompute(): pass # by cy",
        "results bits Your marker: Show the working.",
    ]:
        assert words in shown


def test_feedback_holds_nothing_hidden_and_nothing_of_other_teams(desk):
    desk.change("cy", problems=["The report also lists Ada."])
    html = page(desk, "cy")
    assert not re.search(r"HIDDEN INPUT|MARKING NOTE|\bada\b|\bben\b", html, re.IGNORECASE)
    assert not tags(html) & {"script", "link", "src", "href"}
    assert "not final" in html and "HIDDEN INPUT" in desk.read("summary.html")


def test_comments_reach_only_those_they_are_about(desk):
    desk.mark("ada", reflection=1.25)
    desk.comment("ada", results="TEAM", reflection="ADA1", reflection_2="BEN1", discussion="ADA2")
    desk.comment("ben", results="TEAM", reflection_1="ADA3", reflection_3="NOBODY")
    found = {
        key: re.findall(r"TEAM|ADA\d|BEN\d|NOBODY|1\.25", text(page(desk, key)))
        for key in ("ada", "ben")
    }
    assert sorted(found["ada"]) == ["1.25", "1.25", "ADA1", "ADA2", "ADA3", "TEAM"]
    assert sorted(found["ben"]) == ["BEN1", "TEAM"]


def test_a_comment_on_an_unsigned_reflection_skips_the_partner_who_signed_another(desk):
    desk.change("ben", reflection="")
    desk.comment("ada", reflection_2="UNSIGNED")
    assert "UNSIGNED" in page(desk, "ben") and "UNSIGNED" not in page(desk, "ada")


def test_students_text_stays_text_on_every_page(desk):
    desk.change("ada", name=NASTY, notes=[NASTY])
    desk.change_record(
        "ada",
        code={"labelKMeans": NASTY},
        notes=[NASTY],
        problems=[Problem("", NASTY, NASTY, (NASTY,))],
    )
    desk.comment("ada", results=NASTY + "[link](javascript:alert(1))")
    for html in (page(desk, "ada"), page(desk, "ben"), desk.read("summary.html")):
        assert not tags(html) & {"script", "img", "onerror", "blink"}
        assert "&lt;script&gt;" in html and 'href="javascript' not in html


def test_pages_of_students_who_have_gone_are_removed(desk):
    write_results(desk.course)
    (desk.course.results / "feedback" / "gone.html").write_text("old", encoding="utf-8")
    write_results(desk.course)
    pages = sorted(path.name for path in (desk.course.results / "feedback").iterdir())
    assert pages == ["ada.html", "ben.html", "cy.html"]


def test_the_summary_says_what_to_do_next(desk):
    desk.change("dee #2")
    lines = ("team cy", "team cy = ada")
    desk.change_record("cy", problems=[Problem("", "Cy is in two teams", "Say which.", lines)])
    desk.mark("ben", results=4, reflection=4)
    lines = write_results(desk.course)
    assert lines[0] == "4 students: 2 graded, 1 for your attention, 1 missing."
    html = desk.read("summary.html")
    for words in [
        f"Give 10 marks: on a page from kmeans-course marks &#39;{desk.course.root}&#39; --markers",
        f"kmeans-course grade &#39;{desk.course.root}&#39;",
        "Say which. Copy one of these lines: team cy team cy = ada",
        "settled cy = Cy is in two teams",
        "settled dee #2 = nothing handed in",
        "Report (a): results 1 team cy",
        "Reflection 2 students ada , cy",
        "3 students, median 12, mean 11.5",
        "kMeansCompute ties 1 cy",
    ]:
        assert words in text(html)
    assert 'href="feedback/dee%20%232.html"' in html


def test_a_problem_that_many_teams_have_is_settled_with_one_paste(desk):
    for key in ("ada", "ben", "cy"):
        desk.change_record(key, problems=[Problem("", "no report", notebook="report.ipynb")])
    write_results(desk.course)
    [lines] = re.findall(r"<pre>(settled .*?)</pre>", desk.read("summary.html"), re.DOTALL)
    desk.override(lines)
    assert {row["status"] for row in desk.scores().values()} == {"graded"}


@given(st.lists(st.floats(0, 40), min_size=1), st.integers(0, 100))
def test_every_mark_is_in_one_bar(points, out_of):
    assert sum(spread([None, *points], out_of).bars.values()) == len(points)


@given(st.text("=+-@;\t\r\n \"',a1(") | st.text())
def test_no_cell_of_a_csv_is_a_formula_whichever_separator_is_assumed(cell):
    written = csv_text([["x", cell.replace("\0", "")]])
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator):
            assert not any(re.match(r"\s*([=+@]|-.*[a(=])", value) for value in row)


def test_plain_text_and_numbers_are_written_as_they_are():
    assert csv_text([["#12", "-", "-2.5", "a; b - c", "=1"]]) == "#12,-,-2.5,a; b - c,'=1\r\n"
