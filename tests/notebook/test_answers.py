from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.notebook.answers import answer_text, find_answers, is_answer_cell, is_answered
from kmeanslab.notebook.cells import Cell, read_cells
from kmeanslab.project import NOTEBOOKS
from mangling import mangled

STUB = "YOUR ANSWER HERE"
RELEASED = [
    Cell("markdown", "# Report\nReplace each YOUR ANSWER HERE with your own words.", "", "title"),
    Cell("markdown", "### Count\nHow many iterations, and why so few?", "", "ask-count"),
    Cell("markdown", STUB, "results_count", "count"),
    Cell("markdown", "### Tolerance\n\nWhat is a good one?\nGive evidence.", "", "ask-tol"),
    Cell("markdown", STUB, "results_tol", "tol"),
    Cell("markdown", "## Reflections\nEach member writes one, without help.", "reflection", "task"),
    Cell("markdown", "**Reflection of member 1.** Say what you learnt here.", "", "ask-first"),
    Cell("markdown", f"Written by:\n\n{STUB}", "reflection_1", "first"),
    Cell("markdown", "**Reflection of member 2.** Say what you learnt here.", "", "ask-second"),
    Cell("markdown", f"Written by:\n\n{STUB}", "reflection_2", "second"),
    Cell("code", "submit()", "", "submit"),
]
ANSWERS = {
    "results_count": "Three.\n\nThe clusters are far apart.",
    "results_tol": "A good tolerance for data set 2 is 0.01.",
    "reflection_1": "Written by: Ada\n\nLoops are slow.",
    "reflection_2": "Written by: Bo\n\nSeeds matter.",
}


def filled():
    return [replace(cell, source=ANSWERS.get(cell.grade_id, cell.source)) for cell in RELEASED]


def stripped(cells):
    return [replace(cell, grade_id="", id="") for cell in cells]


def texts(cells, released=RELEASED):
    return {
        name: answer_text(found) for name, found in find_answers(cells, released).answers.items()
    }


def duplicated(cells):
    cells.insert(3, replace(cells[2], id="0a1b2c3d"))


def duplicated_before_answering(cells):
    cells[2:3] = [RELEASED[2], replace(cells[2], id="0a1b2c3d")]


def split(cells):
    cells[2:3] = [replace(cells[2], source=half) for half in cells[2].source.split("\n\n")]


def deleted_and_retyped(cells):
    cells[2] = Cell("markdown", cells[2].source)


def added_below_the_stub(cells):
    cells[2:3] = [RELEASED[2], Cell("markdown", cells[2].source)]


def made_a_code_cell(cells):
    cells[2].kind = "code"


def made_a_raw_cell(cells):
    cells[2].kind = "raw"


def typed_as_comments(cells):
    cells[2] = Cell("code", "# Three.\n\n# The clusters are far apart.")


def typed_into_the_question(cells):
    cells[1:3] = [replace(cells[1], source=f"{cells[1].source}\n\n{cells[2].source}"), RELEASED[2]]


def typed_on_the_questions_line(cells):
    cells[1:3] = [replace(cells[1], source=f"{cells[1].source} {cells[2].source}")]


def copied_from_another_question(cells):
    cells[9] = replace(cells[7], source=cells[9].source, id="0a1b2c3d")


def copied_from_a_later_question(cells):
    cells[2] = replace(cells[4], source=cells[2].source, id="0a1b2c3d")


def typed_over_the_question(cells):
    cells[1:3] = [replace(cells[1], source=f"### Count\n{cells[2].source}"), RELEASED[2]]


ACCIDENTS = [
    typed_over_the_question,
    duplicated,
    duplicated_before_answering,
    split,
    deleted_and_retyped,
    added_below_the_stub,
    made_a_code_cell,
    made_a_raw_cell,
    typed_as_comments,
    typed_into_the_question,
    typed_on_the_questions_line,
    copied_from_another_question,
    copied_from_a_later_question,
]


def test_a_clean_notebook_needs_no_repair():
    found = find_answers(filled(), RELEASED)
    assert texts(filled()) == ANSWERS
    assert found.repairs == []


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_accidents_are_repaired(accident):
    cells = filled()
    accident(cells)
    assert texts(cells) == ANSWERS
    assert texts(stripped(cells)) == ANSWERS
    assert find_answers(cells, RELEASED).stray == []


def test_a_repair_is_noted():
    cells = filled()
    split(cells)
    del cells[5]
    gathered, missing = find_answers(cells, RELEASED).repairs
    assert "results_count" in gathered and "results_tol" in missing


@pytest.mark.parametrize("lose", [list, stripped])
def test_a_reworded_question_is_no_answer_but_is_not_lost(lose):
    cells = list(RELEASED)
    cells[1] = replace(cells[1], source="### Count\nHow many steps, and why so few?")
    found = find_answers(lose(cells), RELEASED)
    assert not is_answered(found.answers["results_count"])
    assert answer_text(found.stray) == "How many steps, and why so few?"


def test_a_question_split_in_two_is_no_answer():
    halves = [replace(RELEASED[3], source=half) for half in RELEASED[3].source.split("\n\n")]
    found = find_answers([*RELEASED[:3], *halves, *RELEASED[4:]], RELEASED)
    assert not is_answered(found.answers["results_tol"])


def test_text_under_no_question_is_kept_apart():
    cells = filled()
    cells.insert(1, Cell("markdown", "Our laptop broke."))
    assert texts(cells) == ANSWERS
    assert find_answers(cells, RELEASED).stray == [cells[1]]


def test_an_answer_may_have_the_heading_of_another_question():
    cells = filled()
    cells.insert(3, Cell("markdown", "### Tolerance\nIt was 0."))
    assert texts(cells)["results_tol"] == texts(stripped(cells))["results_tol"]
    assert texts(cells)["results_count"].endswith("It was 0.")


def test_code_under_a_question_stays_code_with_its_output():
    cells = filled()
    working = Cell("code", "print(2 + 1)", outputs=[{"text": "3"}])
    cells.insert(3, working)
    assert find_answers(cells, RELEASED).answers["results_count"] == [cells[2], working]


def test_a_deleted_answer_is_empty_and_takes_nobody_elses():
    cells = stripped(filled())
    del cells[2]
    assert texts(cells) == ANSWERS | {"results_count": ""}


def test_stubs_signatures_and_labels_are_no_answer():
    assert not any(map(is_answered, find_answers(RELEASED, RELEASED).answers.values()))
    assert not is_answered([Cell("markdown", f"Written by: Ada\n\n**Inputs:**\n{STUB}")])
    assert is_answered([Cell("markdown", f"{STUB}\n3")])


@given(st.permutations(filled()), st.booleans())
def test_named_cells_are_found_in_any_order(cells, only_ids):
    cells = [replace(cell, grade_id="") for cell in cells] if only_ids else cells
    assert texts(cells) == ANSWERS


@given(st.permutations([(1, 2), (3, 4), (6, 7), (8, 9), (0,), (5,), (10,)]))
def test_stripped_answers_move_with_their_questions(groups):
    cells = stripped(filled())
    assert texts([cells[n] for group in groups for n in group]) == ANSWERS


HANDOUT = Path(__file__).parents[2] / "assignment"


def answered_handout(notebook):
    """The real notebook's cells as released and as filled in, and the answers by grade_id."""
    released = read_cells(HANDOUT / notebook)
    answers = {
        cell.grade_id: cell.source.replace(STUB, f"Our answer number {n}.")
        for n, cell in enumerate(released)
        if is_answer_cell(cell)
    }
    cells = [replace(cell, source=answers.get(cell.grade_id, cell.source)) for cell in released]
    return released, cells, answers


@pytest.mark.parametrize("notebook", NOTEBOOKS)
@given(data=st.data())
def test_the_real_notebooks_survive_an_accident_at_every_answer(notebook, data):
    released, cells, answers = answered_handout(notebook)
    for n in reversed([n for n, cell in enumerate(released) if is_answer_cell(cell)]):
        question, answer, stub, new = *cells[n - 1 : n + 1], released[n], cells[n].source
        outcomes = [
            [question, answer, replace(answer, id="0a1b2c3d")],
            [question, Cell("markdown", new)],
            [question, stub, Cell("code", new)],
            [replace(question, source=f"{question.source}\n\n{new}"), stub],
        ]
        cells[n - 1 : n + 1] = data.draw(st.sampled_from(outcomes))
    found = texts(stripped(cells) if data.draw(st.booleans()) else cells, released)
    for name, text in answers.items():
        assert text in found[name] and found[name].count("Our answer") == 1


@pytest.mark.parametrize("notebook", NOTEBOOKS)
@given(cells=st.data())
def test_all_that_was_typed_is_found_once(notebook, cells):
    released = read_cells(HANDOUT / notebook)
    cells, typed = cells.draw(mangled(released))
    found = find_answers(cells, released)
    groups = [*found.answers.values(), *found.added.values(), found.code.values()]
    everything = "".join(cell.source for group in groups for cell in group)
    assert [everything.count(word) for word in typed] == [1] * len(typed)
