from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.notebook.answers import answer_text, find_answers, is_answered, written_answers
from kmeanslab.notebook.cells import Cell, read_cells
from kmeanslab.notebook.outline import is_answer_cell
from kmeanslab.project import NOTEBOOKS

STUB = "YOUR ANSWER HERE"
RELEASED = [
    Cell("markdown", "# Report\nReplace each YOUR ANSWER HERE with your own words.", "", "title"),
    Cell("markdown", "How many iterations does data set 1 need, and why so few?", "", "ask-count"),
    Cell("markdown", STUB, "results_count", "count"),
    Cell("markdown", "What is a good tolerance for data set 2?\nGive evidence.", "", "ask-tol"),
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
    return {name: answer_text(found) for name, found in written_answers(cells, released).items()}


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


def question_and_cell_deleted(cells):
    cells[3:5] = [Cell("markdown", cells[4].source)]


ACCIDENTS = [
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
def test_accidents_are_repaired_and_noted(accident):
    cells = filled()
    accident(cells)
    assert texts(cells) == ANSWERS
    assert texts(stripped(cells)) == ANSWERS
    assert len(find_answers(cells, RELEASED).repairs) == 1


@pytest.mark.parametrize("lose", [list, stripped])
def test_an_answer_that_echoes_its_deleted_question_is_kept_whole(lose):
    cells = filled()
    question_and_cell_deleted(cells)
    assert texts(lose(cells)) == ANSWERS


def test_an_answer_whose_question_was_deleted_is_not_joined_to_the_one_before():
    cells = stripped(filled())
    del cells[8]
    assert texts(cells) == ANSWERS


@pytest.mark.parametrize("lose", [list, stripped])
def test_an_earlier_wording_is_not_taken_for_an_answer(lose):
    cells = filled()
    cells[1].source = "How many iterations does data set 1 take,\nand why so few?"
    cells[3].source = "What is a sensible tolerance for data set 2?\nGive evidence."
    assert texts(lose(cells)) == ANSWERS


def test_text_under_no_question_is_kept_apart():
    cells = filled()
    cells.insert(1, Cell("markdown", "Our laptop broke."))
    assert texts(cells) == ANSWERS


def test_code_under_a_question_stays_code_with_its_output():
    cells = filled()
    working = Cell("code", "print(2 + 1)", outputs=[{"text": "3"}])
    cells.insert(3, working)
    assert written_answers(cells, RELEASED)["results_count"] == [cells[2], working]


def test_a_deleted_answer_is_empty_and_takes_nobody_elses():
    cells = stripped(filled())
    del cells[2]
    assert texts(cells) == ANSWERS | {"results_count": ""}


def test_stubs_signatures_and_labels_are_no_answer():
    assert not any(map(is_answered, written_answers(RELEASED, RELEASED).values()))
    assert not is_answered([Cell("markdown", f"Written by: Ada\n\n**Inputs:**\n{STUB}")])
    assert is_answered([Cell("markdown", f"{STUB}\n3")])


def test_without_the_released_notebook():
    cells = filled()
    cells[2:3] = [RELEASED[2], Cell("markdown", cells[2].source, id="0a1b2c3d")]
    assert texts(cells, None) == ANSWERS
    cells = stripped(filled())
    cells[4].source = STUB
    reflections = {
        "reflection_8": ANSWERS["reflection_1"],
        "reflection_10": ANSWERS["reflection_2"],
    }
    assert texts(cells, None) == {"cell_5": STUB} | reflections


@given(st.permutations(filled()), st.booleans())
def test_named_cells_are_found_in_any_order(cells, only_ids):
    cells = [replace(cell, grade_id="") for cell in cells] if only_ids else cells
    assert texts(cells) == ANSWERS


@given(st.permutations([(1, 2), (3, 4), (6, 7), (8, 9), (0,), (5,), (10,)]))
def test_stripped_answers_move_with_their_questions(groups):
    cells = stripped(filled())
    assert texts([cells[n] for group in groups for n in group]) == ANSWERS


@given(st.lists(st.tuples(st.integers(0, 10), st.sampled_from("kano"), st.booleans()), max_size=25))
def test_no_text_is_given_twice(edits):
    cells, typed = [], []
    for n, (origin, edit, strip) in enumerate(edits):
        cell, mark = RELEASED[origin], f"zebra{n}x"
        if edit != "k" and cell.kind == "markdown":
            typed.append(mark)
            cell = {
                "a": replace(cell, source=f"{cell.source}\n{mark}"),
                "n": Cell("markdown", mark),
                "o": replace(cell, source=mark),
            }[edit]
        cells += stripped([cell]) if strip else [cell]
    found = find_answers(cells, RELEASED)
    everything = "".join(map(answer_text, found.answers.values()))
    assert all(everything.count(mark) <= 1 for mark in typed)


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
def test_the_real_notebooks_without_the_released_ones(notebook):
    released, cells, answers = answered_handout(notebook)
    assert texts(cells, None) == answers
    retyped = [
        Cell("markdown", c.source, id="0a1b2c3d") if c.grade_id in answers else c for c in cells
    ]
    assert texts(retyped, None) == answers
    deleted = [cell for cell in cells if cell.grade_id not in answers]
    assert texts(deleted, None) == dict.fromkeys(answers, "")
    stubs = [cell.source for cell in released if is_answer_cell(cell)]
    assert list(texts(stripped(released), None).values()) == stubs
    assert set(texts(stripped(cells), None).values()) <= set(answers.values())
