import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.markdown import (
    ATTRIBUTES,
    MAX_CHARACTERS,
    TAGS,
    cells_html,
    replace_formulas,
    to_html,
)


def as_read(html):
    """The text that a browser shows, where only a tag breaks a line."""
    page = BeautifulSoup(html.replace("\n", "").replace("<br>", "\n"), "html.parser")
    return page.get_text()


@pytest.mark.parametrize(
    "text",
    [
        "32*24 = 768\n128*128*5",
        "2**5 = 32 and 2**7 = 128",
        "k*24 + h*w*ceil(log2(k))*1",
        "81920\n+ 768\n82688. So the error is\n> 0.1",
        "from $5 to $10",
        "a<b and c>d, <my name>, <!-- not sure -->",
        "[1]: https://example.org/a_b?x=1&copy=2",
        "bird_small_32.png and my_own_file",
    ],
)
def test_text_reaches_the_reader_as_typed(text):
    assert as_read(to_html(text)) == text


NUMBER = st.sampled_from(["32", "4.755", "(128)", "24"])
SIGN = st.sampled_from(["*", " * ", " *", "* ", "**", " + ", "/", " = "])


@given(st.lists(st.tuples(NUMBER, SIGN, NUMBER, SIGN, NUMBER).map("".join), min_size=1))
def test_any_working_reaches_the_reader_as_typed(lines):
    assert as_read(to_html("\n".join(lines))) == "\n".join(lines)


def test_markdown_still_works():
    html = to_html("**32*24** is *small*<sup>1</sup>\n\n7. x\n\n|a|\n|-|\n|1|")
    assert "<strong>32*24</strong> is <em>small</em><sup>1</sup>" in html
    assert '<ol start="7">' in html and "<td>1</td>" in html


def test_formulas_can_be_found_again():
    html = to_html("$a*b<c_1$ `$x$`\n$$\na\n- b\n$$\n\\begin{align}x\\\\y\\end{align}")
    found = []
    replace_formulas(html, lambda *formula: found.append(formula) or "")
    align = "\\begin{align}x\\\\y\\end{align}"
    assert found == [("a*b<c_1", False), ("\na\n- b\n", True), (align, True)]


def test_a_pasted_picture_is_shown_and_any_other_is_named():
    html = to_html(
        "![](attachment:a%20b.png) ![](http://x/c.png)", {"a b.png": {"image/png": "AA"}}
    )
    assert re.findall('src="(.*?)"', html) == ["data:image/png;base64,AA"]
    assert "http://x/c.png" in as_read(html)


def test_working_done_in_code_comes_with_its_result():
    html = cells_html([Cell("code", "print(1<2)", outputs=[{"text": ["<b>True"]}, None])])
    assert as_read(html) == "print(1<2)<b>True"


@pytest.mark.parametrize("piece", ["[", "*a ", "> ", "<b>", "$", "\\begin{a}"])
def test_a_huge_text_is_kept_as_plain_text(piece):
    text = piece * (MAX_CHARACTERS + 1)
    assert as_read(to_html(text)) == text


PIECES = [*'<>`$")\n', "script", "[a](", "![a](", "javascript:", "http://a", "</div>", "<img src="]
PIECES += ["<a href=", " onerror=x", "<svg>", "<td style=", '<span class="math inline">']


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_only_plain_structure(text):
    for tag in BeautifulSoup(to_html(text), "html.parser").find_all():
        assert tag.name in TAGS - {"img"} and set(tag.attrs) <= set(ATTRIBUTES.get(tag.name, ()))
        assert tag.get("href", "http").startswith("http")
