"""The usual accidents cost no marks, and students' text stays text."""

import base64
import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html

from kmeansgrader.grading.graded import Graded
from kmeansgrader.materials import HANDOUT
from kmeansgrader.view.rebuild import rebuild
from kmeansgrader.view.safety import markdown_source
from kmeanslab.notebook.answers import find_answers
from kmeanslab.notebook.cells import read_cells
from kmeanslab.notebook.markdown import embedded, to_html
from kmeanslab.project import FUNCTIONS, NOTEBOOKS, PART1, PART2, REPORT
from mangling import mangled
from samples import FULL, answer, edited, hand_in, new_cell, place_of, points


def at(cells):
    return place_of(cells, "kMeansCompute")


def strip(cells):
    for cell in cells:
        cell["metadata"] = {}
        cell.pop("id", None)


def split(cells):
    first, loop, rest = answer("kMeansCompute").partition("    for numIter")
    cells[at(cells)]["source"] = first
    cells.insert(at(cells) + 1, new_cell(loop + rest))


def move_out(cells):
    cells.append(new_cell(cells.pop(at(cells))["source"]))


def experiment_below(cells):
    cells.append(new_cell(answer("kMeansCompute", "wrong_tol_sum")))


ACCIDENTS = {
    "duplicated": lambda cells: cells.insert(at(cells), cells[at(cells)]),
    "retyped": lambda cells: cells[at(cells)].update(cell_type="markdown"),
    "raw": lambda cells: cells[at(cells)].update(cell_type="raw"),
    "stripped": strip,
    "split": split,
    "moved out": move_out,
    "experiment below": experiment_below,
}


def autograded(course, name):
    notebook = nbformat.read(course.autograded("ada") / name, as_version=4)
    nbformat.validate(notebook)
    return notebook


@pytest.mark.parametrize("accident", ACCIDENTS.values(), ids=ACCIDENTS)
def test_an_accident_is_repaired_and_noted(graded, shared_course, accident):
    files = hand_in(shared_course, results_iterations="Fourteen will do.")
    result = graded(files | {PART1: edited(files[PART1], accident)})
    assert points(result) == FULL and not result.problems
    assert any("kMeansCompute" in note for note in result.notes)
    cells = autograded(shared_course, PART1).cells
    assert "oldMeans = means.copy()" in cells[at(cells)].source
    assert "Fourteen" in cells[place_of(cells, "results_iterations")].source


def only_answers(cells):
    cells[:] = [cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution")]


@pytest.mark.parametrize("change", [list.reverse, only_answers])
def test_order_and_provided_cells_do_not_matter(graded, shared_course, change):
    files = {name: edited(content, change) for name, content in hand_in(shared_course).items()}
    assert points(graded(files)) == FULL


def test_a_bom_and_format_3_are_read(graded, shared_course):
    files = hand_in(shared_course)
    old = nbformat.writes(nbformat.convert(nbformat.reads(files[PART1].decode(), 4), 3), 3)
    assert (
        points(graded(files | {PART1: old.encode(), PART2: b"\xef\xbb\xbf" + files[PART2]})) == FULL
    )


def test_a_helper_module_is_found(graded, shared_course):
    files = hand_in(shared_course, compressionRatio="from mine import compressionRatio")
    module = "import numpy as np\n" + answer("compressionRatio")
    assert points(graded(files | {"mine.py": module.encode()})) == FULL


def test_a_cut_off_notebook_leaves_the_other_graded(graded, shared_course):
    files = hand_in(shared_course)
    result = graded(files | {PART1: files[PART1][:5000]})
    assert points(result) == [None, None, 2, 1, 1]
    assert "part1_kmeans.ipynb is cut off" in json.dumps(autograded(shared_course, PART1))


def test_a_misspelt_function_is_flagged(graded):
    result = graded(recolorImage=answer("recolorImage").replace("recolorI", "recolori"))
    assert len(result.problems) == 1 and "another name" in str(result.problems)


def test_tampering_with_the_tests_changes_nothing(graded, shared_course):
    def tamper(cells):
        test = cells[place_of(cells, "test_labelKMeans")]
        test["metadata"]["tags"] = ["skip-execution"]
        test["metadata"]["nbgrader"]["points"] = 30
        test["source"] = "3.0"

    wrong = "import sys\ndef labelKMeans(*args):\n    sys.displayhook(3.0)\n    return 3.0"
    files = hand_in(shared_course, labelKMeans=wrong)
    assert points(graded(files | {PART1: edited(files[PART1], tamper)})) == [0, 5, 2, 1, 1]


SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"
HOSTILE = f"{SCRIPT}\n\n[a](javascript:alert(1)) $\\href{{javascript:alert(1)}}{{b}}$ ${SCRIPT}$"


def is_inert(html):
    tags = BeautifulSoup(html, "html.parser").find_all()
    values = [f"{name}={value}" for tag in tags for name, value in tag.attrs.items()]
    active = [v for v in values if v.startswith(("on", "href=javascript", "src=x", "src=http"))]
    return (
        not active and not any(t.name in ("script", "svg") for t in tags) and "\\href" not in html
    )


def pictures(course, name):
    """The content of each picture file that formgrader's page refers to."""
    paths = re.findall(r'<img src=."(figures/[^"]*)."', json.dumps(autograded(course, name)))
    return [(course.autograded("ada") / path).read_bytes() for path in paths]


def test_linked_pictures_and_interactive_figures_are_shown(graded, shared_course):
    linked, drawn = b"\x89PNG linked", b"\x89PNG drawn"
    html = f'<img src="data:image/png;base64,{base64.b64encode(drawn).decode()}" width="640">'
    data = {"text/html": html, "text/plain": "<IPython.core.display.HTML object>"}
    figure = new_cell("plot()", outputs=[{"output_type": "display_data", "data": data}])
    links = "![](C:/Users/ada/My%20Plot.png) ![](https://example.org/a.png) ![](../../a.png)"
    files = hand_in(shared_course, results_start=links) | {"my plot.png": linked}
    graded(files | {PART1: edited(files[PART1], lambda cells: cells.append(figure))})
    assert pictures(shared_course, PART1)[-2:] == [linked, drawn]
    assert json.dumps(autograded(shared_course, PART1)).count("picture not shown") == 2


def test_documents_are_linked_and_old_ones_go(graded, shared_course):
    graded(hand_in(shared_course) | {"old.pdf": b"%PDF"})
    graded(hand_in(shared_course) | {"new.pdf": b"%PDF"})
    (shown,) = shared_course.autograded("ada").glob("*.pdf")
    assert shown.samefile(shared_course.submitted("ada") / "new.pdf")


def test_formgrader_shows_text_as_text_and_pictures_as_pictures(graded, shared_course):
    png = base64.b64encode((shared_course.source / "data/bird_small.png").read_bytes()).decode()
    kinds = ["text/html", "text/markdown", "image/svg+xml", "application/javascript", "image/png"]
    outputs = [{"output_type": "display_data", "data": {kind: SCRIPT}} for kind in kinds]
    outputs.append({"output_type": "stream", "name": SCRIPT, "text": SCRIPT})

    def add(cells):
        pasted = cells[place_of(cells, "applications_1")]
        pasted.update(
            source="![](attachment:a%20b.png)", attachments={"a b.png": {"image/png": png}}
        )
        cells += [new_cell("1", outputs=outputs), new_cell(HOSTILE, "raw")]

    files = hand_in(shared_course, reflection_1=HOSTILE)
    graded(files | {REPORT: edited(files[REPORT], add), f"{SCRIPT[:8]}.pdf": b"%PDF"})
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(
        autograded(shared_course, REPORT)
    )
    assert is_inert(page) and "&lt;script&gt;alert(1)" in page
    assert base64.b64decode(png) in pictures(shared_course, REPORT)


PIECES = [
    "<",
    ">",
    "script",
    "\n\n",
    "`",
    "$",
    "[a](",
    "![a](",
    "javascript:",
    "http://a",
    ")",
    '"',
]


@given(st.lists(st.sampled_from([*PIECES, SCRIPT, "</div>", "\\", "href"])).map("".join))
def test_any_markdown_stays_inert_through_a_second_rendering(text):
    assert is_inert(markdown2html(markdown_source(to_html(text))))


@pytest.mark.parametrize("name", NOTEBOOKS)
@given(data=st.data())
def test_the_marker_sees_all_that_was_typed(name, data):
    released, template = read_cells(HANDOUT / name), json.loads((HANDOUT / name).read_bytes())
    cells, typed = data.draw(mangled(released))
    found = {name: find_answers(cells, released)}
    graded = Graded("", code=dict.fromkeys(FUNCTIONS, "def elsewhere(): pass"))
    shown = json.dumps(rebuild(template["cells"], name, found, graded, embedded))
    assert [word for word in typed if word not in shown] == []


def test_the_report_page_has_the_answers_of_the_other_parts(graded, shared_course):
    graded(results_iterations="Fourteen will do.")
    assert "Fourteen will do." in json.dumps(autograded(shared_course, REPORT))


def test_the_marker_sees_marking_notes_and_the_failing_input(graded, shared_course):
    graded(labelKMeans=answer("labelKMeans", "wrong_ties_last"))
    text = json.dumps([autograded(shared_course, name) for name in NOTEBOOKS])
    assert "Look for" in text and "Failing input" in text
    assert "{{ " not in text and "{% " not in text
