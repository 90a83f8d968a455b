import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.notebook.team import Member, read_team, signature, writers

ADA, BO = Member("Ada Example", "aexample"), Member("Bo Sample", "bsample2")


@pytest.mark.parametrize(
    "text",
    [
        "Ada Example (aexample)\nBo Sample (bsample2)",
        "- Ada Example (aexample)\r\n* Bo Sample (bsample2)\r\n",
        "1. **Ada Example** (`aexample`)  \n2) *Bo Sample* (_bsample2_)",
        "• Ada Example(aexample),<br>• Bo\xa0Sample ( bsample2 ).",
        "YOUR ANSWER HERE\n\nAda Example (@aexample)\n\nBo Sample （#bsample2）\n3.",
        "```\nAda Example (aexample)\nBo Sample (bsample2)\n```",
        "`- Ada Example (aexample)`\n**- Bo Sample (bsample2)**",
        "Ada Example (aexample)\nBo Sample (bsample2)\nAda Example (aexample)",
    ],
)
def test_bullets_and_emphasis_do_no_harm(text):
    assert read_team(text) == ([ADA, BO], [])


@pytest.mark.parametrize(
    "member",
    [
        Member("Hope Solo", "hsolo"),
        Member("García López, María", "m_gl"),
        Member("Anne-Marie O'Neil", "a.o-neil@example.edu"),
        Member("I Made Wirawan", "900001"),
        Member("प्रिया शर्मा", "psharma"),
        Member("李明", "lming"),
    ],
)
def test_any_name_fits(member):
    assert read_team(f"- {member.name} ({member.username})") == ([member], [])


@pytest.mark.parametrize(
    "line",
    [
        "Section B",
        "Hope Solo",
        "bsample2",
        "Section 3 (Tuesday)",
        "Instructor: Cy Other (cother)",
        "Bo Sample (she/her)",
        "Bo Sample (team lead)",
        "Bo Sample (bsample2) and Cy Other (cother)",
        "(bsample2)",
    ],
)
def test_any_other_line_is_handed_back_and_is_nobody(line):
    assert read_team(f"Ada Example (aexample)\n- {line}") == ([ADA], [line])


@pytest.mark.parametrize(
    ("text", "writer"),
    [
        ("Written by: Ada Example\n\nI learnt a lot from Bo Sample.", ADA),
        ("Written by: ada", ADA),
        ("**Written by:** Example, Ada (aexample)", ADA),
        ("### written by bsample2\ntext", BO),
        ("Written by:\n\nBo Sample\n\nI learnt a lot.", BO),
        ("Written by: Bo Sample. Ada taught me a lot.", BO),
        ("Written by:\n\nYOUR ANSWER HERE\n\nWritten by: Ada\ntext", ADA),
        ("I learnt a lot. " * 500 + "\nWritten by: Ada Example", ADA),
        ("Written by:\n\nBo Sample taught me a lot.", None),
        ("Written by: Ada and Bo", None),
        ("Written by: Ada Other", None),
        ("Written by:\n\nYOUR ANSWER HERE", None),
        ("Ada", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_reflection_is_its_signers_or_nobodys(text, writer):
    assert writers({"reflection_1": text}, [ADA, BO]).get("reflection_1") == writer


def test_two_forms_of_a_name_are_one_person():
    texts = {"reflection_1": "Written by: Ada Example", "reflection_2": "Written by: Ada"}
    assert writers(texts, [ADA, BO]) == {"reflection_1": ADA, "reflection_2": ADA}


def test_a_shared_name_settles_nothing_but_a_whole_one_does():
    team = [Member("Ann Lee", "al"), Member("Ann Lee Wong", "aw")]
    assert writers({"a": "Written by: Ann", "b": "Written by: Ann Lee"}, team) == {"b": team[0]}


def test_alone_one_need_not_sign_but_cannot_take_anothers():
    texts = {"a": "Written by:\n\nI learnt a lot.", "b": "Loops.", "c": "Written by: Bo"}
    assert writers(texts, [ADA]) == {"a": ADA, "b": ADA}


@given(st.lists(st.text(max_size=4) | st.sampled_from([*"()|,:\n@*_", "Ada", "Written by:"])))
def test_any_text_gives_whole_members(pieces):
    text = "".join(pieces)
    assert all(member.name and member.username for member in read_team(text).members)
    assert "\n" not in signature(text)
