"""A student's Markdown as harmless HTML, the same for the PDF and for every page of the marker's.

It differs from Jupyter's where that would lose what was typed: line breaks stay, `32*24` is a
product, and what only looks like a tag or a link's definition is text.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

import mistune
import nh3

from .cells import Cell, data_address, text_of

# From a picture's address as written to the one to show, or "" if it cannot be shown.
PictureFinder = Callable[[str], str]

MAX_CHARACTERS = 20_000  # longer Markdown is shown as plain text, and a longer output is cut
MAX_OUTPUTS = 100  # of one cell

TAGS = {"p", "div", "span", "br", "hr", "blockquote", "pre", "code", "a", "img", "details"}
TAGS |= {"summary", "b", "strong", "i", "em", "u", "s", "del", "mark", "sub", "sup", "kbd"}
TAGS |= {"ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td", "center", "font", "small"}
TAGS |= {f"h{level}" for level in range(1, 7)}
_CELL = {"colspan": "[1-9][0-9]?", "rowspan": "[1-9][0-9]?", "style": "text-align: ?[a-z]+;?"}
ATTRIBUTES = {  # with the values that each may have
    "a": {"href": "(https?://|mailto:).*"},
    "img": {"src": ".*", "alt": ".*"},
    "ol": {"start": "[0-9]{1,9}"},
    "code": {"class": "language-python"},
    "span": {"class": "math (inline|display)"},
    "td": _CELL,
    "th": _CELL,
}
EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,[A-Za-z0-9+/=]+")

_NO_TAG = re.compile(rf"<(?!/?({'|'.join(TAGS)})(( open)?\s*/?>|\s+[\w-]+=[^<>]*>))", re.I)
_PRODUCT = r"(?<=[0-9A-Za-z)\]])\*\*?(?=[0-9A-Za-z(\[]|[.-]\d)"
_PRODUCT += r"|(?<=[\d)] )\*(?=[\d(])|(?<=\d)\*(?= \d)"  # with a space on one side
_BREAK_IN_HTML = re.compile(r"<br />(?=\s*</?(t[rdh]|table|tbody|thead|li|[uo]l|details)\b)")
_DISPLAY = r"\$\$[^$]{1,5000}\$\$|\\begin\{[a-z*]+\}[\s\S]{1,5000}?\\end\{[a-z*]+\}(?!\s*\\end)"
_INLINE = r"\$(?!\d[^$\\^_=]*\s\$)[^$\n]{1,1000}\$(?!\d)"  # but not "from $5 to $10"
_FORMULA = re.compile(r'<span class="math (inline|display)">\\[(\[]([^<]*)\\[)\]]</span>')


def embedded(address: str) -> str:
    """The address if it holds the picture itself. Nothing is ever fetched."""
    return address if EMBEDDED.fullmatch(address) else ""


def cells_html(cells: list[Cell], picture: PictureFinder = embedded) -> str:
    """These cells, such as those of one answer, with their pasted pictures and their outputs."""
    return "".join(
        f'<pre><code class="language-python">{escape(cell.source)}</code></pre>'
        + outputs_html(cell, picture)
        if cell.kind == "code"
        else to_html(cell.source, cell.attachments, picture)
        for cell in cells
    )


def outputs_html(cell: Cell, picture: PictureFinder = embedded) -> str:
    """What a code cell showed when it was saved: its pictures, tables and text."""
    outputs = [output for output in cell.outputs if isinstance(output, dict)]
    return "".join(_output_html(output, picture) for output in outputs[:MAX_OUTPUTS])


def _output_html(output: dict[str, Any], picture: PictureFinder) -> str:
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    error = ": ".join(filter(None, [text_of(output.get("ename")), text_of(output.get("evalue"))]))
    plain = text_of(output.get("text")) or text_of(data.get("text/plain")) or error
    if address := picture(data_address(data)):
        return f'<p><img src="{escape(address)}" alt="{escape(plain[:500])}"></p>'
    if markdown := text_of(data.get("text/markdown")):
        return to_html(markdown, picture=picture)
    if plain.startswith("<IPython."):  # which says nothing; `%matplotlib notebook` draws this way
        html = text_of(data.get("text/html"))
        return clean(html, picture) if _is_short(html) else "<p>[too long to show]</p>"
    return f"<pre>{escape(plain[:MAX_CHARACTERS])}</pre>" if plain.strip() else ""


def to_html(
    text: str, attachments: dict[str, Any] | None = None, picture: PictureFinder = embedded
) -> str:
    """Markdown as harmless HTML. A pasted picture reaches `picture` as a data: address."""

    def find(address: str) -> str:
        pasted = (attachments or {}).get(unquote(address.removeprefix("attachment:")))
        return picture(data_address(pasted) or address)

    if _is_short(text):
        with suppress(RecursionError):
            return clean(_BREAK_IN_HTML.sub("", str(_markdown(text))), find)
    return f"<pre>{escape(text)}</pre>"


def clean(html: str, picture: PictureFinder = embedded) -> str:
    """HTML with only plain structure left. A picture that cannot be shown is named instead."""

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        return value if re.fullmatch(ATTRIBUTES.get(tag, {}).get(attribute, ""), value) else None

    def shown(tag: re.Match[str]) -> str:
        values = dict(re.findall(r'(\w+)="([^"]*)"', tag[0]))
        address, alt = unescape(values.get("src", "")), escape(unescape(values.get("alt", "")))
        if found := picture(address):
            return f'<img src="{escape(found)}" alt="{alt}">'
        return f"<em>[picture not shown: {alt} {escape(unquote(address)[:200])}]</em>"

    html = nh3.clean(
        html,
        tags=TAGS,
        attributes={tag: set(names) for tag, names in ATTRIBUTES.items()},
        attribute_filter=allowed,
        url_schemes={"http", "https", "mailto", "data", "attachment", "file", "c"},
    ).replace("<p></p>", "")
    # Every tag is matched, so that an "<img" inside another's attribute is passed over.
    tags = r'<(\w+)(?: \w+="[^"]*")*>'
    return re.sub(tags, lambda tag: shown(tag) if tag[1] == "img" else tag[0], html)


def replace_formulas(html: str, write: Callable[[str, bool], str]) -> str:
    """The HTML with `write(latex, is_display)` for each formula, where MathJax is not to hand."""
    return _FORMULA.sub(lambda found: write(unescape(found[2]), found[1] == "display"), html)


def _is_short(text: str) -> bool:
    return len(EMBEDDED.sub("", text)) <= MAX_CHARACTERS


class _Renderer(mistune.HTMLRenderer):
    def text(self, text: str) -> str:
        html = re.sub(r"&amp;(?=#?\w+;)", "&", escape(text, quote=False))
        return html.replace("$", "<span>$</span>")  # MathJax pairs no dollars across elements

    def formula(self, text: str) -> str:
        latex = escape(text.strip("$"))
        if text.startswith(("$$", "\\begin")):
            return f'<span class="math display">\\[{latex}\\]</span>'
        return f'<span class="math inline">\\({latex}\\)</span>'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if re.fullmatch(ATTRIBUTES["a"]["href"], url):
            return super().link(text, url)
        return f"{text} ({escape(unquote(url))})"

    def inline_html(self, html: str) -> str:
        return _NO_TAG.sub("&lt;", html)


def _as_typed(md: mistune.Markdown) -> None:
    """A mistune plugin."""

    def token(kind: str) -> Callable[..., int]:
        def parse(parser: Any, found: re.Match[str], state: Any) -> int:
            state.append_token({"type": kind, "raw": found[0]})
            return found.end()

        return parse

    def paragraph(parser: Any, found: re.Match[str], state: Any) -> int:
        state.add_paragraph(found[0])
        return found.end()

    md.inline.register("formula", f"{_DISPLAY}|{_INLINE}", token("formula"), before="escape")
    md.inline.register("product", _PRODUCT, token("inline_html"), before="emphasis")
    # Neither a line of a sum ("+ 768", "> 0.1") nor a line inside a formula starts a block.
    lines = rf"^ {{0,3}}(?:[+>] ?\d|{_DISPLAY}).*\n?"
    md.block.register("working", lines, paragraph, before="fenced_code")
    for rules in (
        md.block.rules,
        md.block.list_rules,
        md.block.block_quote_rules,
    ):
        rules[:] = [rule for rule in rules if rule not in ("ref_link", "raw_html")]


_markdown = mistune.create_markdown(
    renderer=_Renderer(escape=False, allow_harmful_protocols=True),  # `clean` checks addresses
    hard_wrap=True,
    plugins=["strikethrough", "table", "url"],
)
_markdown.use(_as_typed)
