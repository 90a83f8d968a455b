"""Criteria, shares, pictures and likeness, each on its own."""

import base64
import io
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from kmeansgrader.gradebook import Part
from kmeansgrader.marking import thumbnails
from kmeansgrader.marking.criteria import questions_in
from kmeansgrader.marking.shares import SLACK, Job, share
from kmeansgrader.reports.likeness import alike, phrases, pieces
from kmeanslab.notebook.cells import Cell


def asked(notes):
    task = f"## Work\nDo it.\n=== BEGIN MARK SCHEME ===\n{notes}\n=== END MARK SCHEME ==="
    cells = [Cell("markdown", task, "work", role="task")]
    for number in (1, 10):
        cells.append(Cell("markdown", f"### Question {number}: why\nSay why."))
        cells.append(Cell("markdown", "Because.", f"work_{number}", role="solution"))
    return questions_in(cells, [Part("work", "report.ipynb", 3, False, False)])


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("|Criterion|\n|-|\n|a|\n|b|", {"work_1": [0.75, 0.75], "work_10": [0.75, 0.75]}),
        (
            "| Answer | Points | **Criterion**\n|-|-|-\n"
            "| question 1 | 2,5 | a \\| b\n|Question 10|.5|c",
            {"work_1": [2.5], "work_10": [0.5]},
        ),
        ("| Points | For |\n|-|-|\n| 3 | as older masters have it |", {"work": []}),
    ],
)
def test_criteria_come_from_the_table_in_the_notes(notes, expected):
    assert {q.name: [c.points for c in q.criteria] for q in asked(notes)} == expected
    assert not any(question.flaw for question in asked(notes))


@pytest.mark.parametrize(
    ("row", "flaw"),
    [
        ("||1|a|", "add up to 2, not 3"),
        ("|Question 2|3|a|", "'Question 2'"),
        ("||x|a|", "no points"),
    ],
)
def test_a_table_that_does_not_fit_gives_one_box_and_the_reason(row, flaw):
    [question] = asked(f"|Answer|Points|Criterion|\n|-|-|-|\n{row}")
    assert flaw in question.flaw and not question.criteria and row in question.notes


@given(
    st.lists(st.sampled_from(["|", "|", "\n|", "\n", "Criterion", "Points", "Answer", "1.5", "-"]))
)
def test_any_notes_give_questions_worth_the_whole_item(parts):
    found = asked("|Criterion|" + "".join(parts))
    assert sum(question.out_of for question in found) == pytest.approx(3)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=12), st.integers(1, 20), st.integers(1, 5))
def test_shares_are_even_and_stay_when_work_or_a_marker_is_added(efforts, teams, count):
    def jobs(teams):
        return [Job(f"{q} {t}", str(q), e) for q, e in enumerate(efforts) for t in range(teams)]

    def heaviest(shares):
        loads = Counter()
        for job in jobs(teams):
            loads[shares[job.key]] += job.effort
        return max(loads.values())

    markers, total = list("abcde"[:count]), sum(efforts) * teams
    first = share(jobs(teams), markers, {}, afresh=True)
    assert heaviest(first) <= total / count * SLACK + max(efforts)
    assert share(jobs(teams + 1), markers, first, afresh=False).items() > first.items()
    more = share(jobs(teams), [*markers, "z"], first, afresh=True)
    assert heaviest(more) <= total / (count + 1) * SLACK + max(efforts)


def test_pictures_shrink_to_fit_and_one_that_is_none_is_refused():
    kept, keys = thumbnails.Pictures(), set()
    for seed in (0, 1, 2, 2):
        noise = random.Random(seed).randbytes(300 * 300)
        Image.frombytes("L", (300, 300), noise).save(png := io.BytesIO(), "PNG")
        keys.add(kept.add("data:image/png;base64," + base64.b64encode(png.getvalue()).decode()))
    assert len(keys) == 3 and 20_000 < sum(map(len, kept.addresses(keys, 40_000).values())) < 40_200
    assert kept.add("data:image/png;base64,AAAA") == kept.add("") == ""


@given(st.randoms(use_true_random=True))
def test_a_lightly_edited_copy_is_found_among_texts_of_the_same_words(rng):
    words = [a + b for a in "abcdef" for b in "uvwxyz"]
    texts = [rng.choices(words, k=60) for _ in range(30)]
    texts.append(["mine" if place % 12 == 5 else word for place, word in enumerate(texts[7])])
    assert alike([phrases(" ".join(text)) for text in texts]) == [[7, 30]]


def test_the_shared_phrases_are_cut_out_of_a_text():
    cut = pieces("So, the Means stop moving here.", phrases("the means stop moving there"))
    assert cut == ["So, ", "the Means stop moving", " here."]
