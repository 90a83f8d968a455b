import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.notebook.team import Member, members, writer

PAIR = [Member("Ada Example", "aexample"), Member("Bo Sample", "bsample2")]


@pytest.mark.parametrize(
    "text",
    [
        "Ada Example (aexample)\nBo Sample (bsample2)",
        "- Ada Example (aexample)\r\n- Bo Sample (bsample2)\r\n",
        "1. **Ada Example** (`aexample`)  \n2) *Bo Sample* (_bsample2_)",
        "• Ada Example(aexample)<br>• Bo\xa0Sample ( bsample2 ).",
        "YOUR ANSWER HERE\n\nAda Example (aexample)\n\nBo Sample (bsample2)",
        "YOUR ANSWER HERE Ada Example (aexample), Bo Sample (bsample2)",
        "Ada Example (aexample) and Bo Sample (bsample2)",
        "Ada Example (aexample) & Bo Sample [bsample2]",
        "Ada Example (aexample) Bo Sample (bsample2)",
        "Ada Example and Bo Sample (aexample, bsample2)",
        "Ada Example, aexample; Bo Sample, bsample2",
        "Ada Example, aexample, Bo Sample, bsample2",
        "Ada Example - aexample\nBo Sample: bsample2",
        "Ada Example\taexample\nBo Sample bsample2",
        "aexample (Ada Example)\nbsample2 – Bo Sample",
        "## Team members\nMember 1: Ada Example (aexample)\nMember 2: Bo Sample (bsample2)\n3.",
        "**Team 7:** Ada Example (@aexample), Bo Sample (#bsample2)",
        "Name: Ada Example\nUsername: aexample\n\nName: Bo Sample, username: bsample2",
        "Ada Example (she/her) (aexample) - team lead\nBo Sample (username: bsample2) — Physics",
        "Ada (Addy) Example (aexample)\nBo Sample (bsample2)\nN/A",
        "Full Name (username)\nAda Example (aexample)\nBo Sample (bsample2)",
        "I am Ada Example (aexample).\nI worked with Bo Sample (bsample2).",
        "| Name | Username | Major |\n|:--|--|--|\n| Ada Example | aexample | Civil |\n"
        "| Bo Sample | bsample2 | Electrical Engineering |\n| | | |",
        "| Ada Example | aexample |\n|---|---|\n| Bo Sample | bsample2 |",
        "```\nAda Example (aexample)\nBo Sample (bsample2)\n```<!-- Cy Other (cother) -->",
        "Ada Example (aexample)\nBo Sample (bsample2)\nAda Example (aexample)",
    ],
)
def test_a_pair_however_it_is_typed(text):
    assert members(text) == PAIR


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Example, Bo Sample", [("Ada Example", ""), ("Bo Sample", "")]),
        ("ada example and bo sample", [("ada example", ""), ("bo sample", "")]),
        ("aexample, bsample2", [("", "aexample"), ("", "bsample2")]),
        ("aexample\nbsample2", [("", "aexample"), ("", "bsample2")]),
        ("Example, Ada\nSample, Bo", [("Example, Ada", ""), ("Sample, Bo", "")]),
        ("García López, María (mgl)", [("García López, María", "mgl")]),
        ("Ada Example, Bo Sample (bsample)", [("Ada Example", ""), ("Bo Sample", "bsample")]),
        ("Solo Tanaka (stanaka\nNote: working solo", [("Solo Tanaka", "stanaka")]),
        ("Anne-Marie O'Neil (a.o-neil)", [("Anne-Marie O'Neil", "a.o-neil")]),
        ("Ada Example <a_e@example.edu>", [("Ada Example", "a_e@example.edu")]),
        ("Ada Example a.and@example.edu", [("Ada Example", "a.and@example.edu")]),
        ("Ada Example [a@example.edu](mailto:a@example.edu)", [("Ada Example", "a@example.edu")]),
        ("Ada Example (900001)", [("Ada Example", "900001")]),
        ("李明（lming）、प्रिया शर्मा (psharma)", [("李明", "lming"), ("प्रिया शर्मा", "psharma")]),
        ("Ada Example (aexample)\nI worked alone.", [("Ada Example", "aexample")]),
        ("I Made Wirawan (iwirawan)", [("I Made Wirawan", "iwirawan")]),
        ("First | Last | ID\n-|-|-\nAda | Example | 900001", [("Ada, Example", "900001")]),
        ("YOUR ANSWER HERE", []),
        ("", []),
    ],
)
def test_other_lists(text, expected):
    assert members(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Written by: Ada Example\n\nI learnt a lot.", "Ada Example"),
        ("**Written by:** Ada Example (aexample)", "Ada Example (aexample)"),
        ("### written by Ada Example\ntext", "Ada Example"),
        ("Written by:\nAda Example\n\nI learnt a lot.", "Ada Example"),
        ("Written by: Ada J. Example. I learnt a lot.", "Ada J. Example"),
        ("Written by: YOUR ANSWER HERE Ada Example", "Ada Example"),
        ("Written by:\n\nYOUR ANSWER HERE\n\nWritten by: Ada Example\ntext", "Ada Example"),
        ("I learnt a lot. " * 500 + "\nWritten by: Ada Example", "Ada Example"),
        ("Written by:\n\nYOUR ANSWER HERE", ""),
        ("Written by: (your name)\n\nYOUR ANSWER HERE", ""),
        ("Written by:\n\nI learnt a lot.", ""),
        ("I learnt a lot from Bo Sample.", ""),
    ],
    ids=lambda text: text[:30],
)
def test_writer(text, expected):
    assert writer(text) == expected


WORD = st.sampled_from(["Zoë", "Nguyễn", "O'Brien", "Al-Sayed", "Anand", "Иван", "Sandy", "Li"])
PERSON = st.builds(
    Member,
    st.lists(WORD, min_size=2, max_size=4).map(" ".join),
    st.from_regex(r"q[a-z]{2,6}[0-9]{0,3}", fullmatch=True),
)


@given(
    st.lists(PERSON, min_size=1, max_size=3, unique=True),
    st.sampled_from(["{} ({})", "**{}** ({})", "{} - {}", "{}, {}", "{} <{}>"]),
    st.sampled_from(["\n", "\n- ", "\n\n1. ", "; ", ", ", " and ", "<br>"]),
)
def test_any_team_is_read_back(team, layout, between):
    assert members(between.join(layout.format(*member) for member in team)) == team


@given(st.lists(st.text(max_size=4) | st.sampled_from([*"()[]<>|,:\n@*", "Ada", "Written by:"])))
def test_any_text_gives_members_that_are_not_blank(pieces):
    text = "".join(pieces)
    assert all(member.name or member.username for member in members(text))
    assert "\n" not in writer(text)
