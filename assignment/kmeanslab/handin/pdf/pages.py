"""A notebook's cells as one page of cleaned HTML, read the way that Jupyter reads them."""

import re
from html import escape
from typing import Any

import nh3
from mistune import HTMLRenderer
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import MarkdownWithMath, import_plugin

from ...notebook.answers import is_answered, written_answers
from ...notebook.cells import Cell, data_address, text_of
from .pictures import Pictures

MAX_OUTPUT_LINES = 60
COLUMNS = 102  # of code and output that fit across the page

TAGS = {"p", "div", "br", "hr", "blockquote", "pre", "code", "a", "img"}
TAGS |= {"b", "strong", "i", "em", "u", "s", "del", "mark", "sub", "sup"}
TAGS |= {"ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}
TAGS |= {f"h{level}" for level in range(1, 7)}
ATTRIBUTES = {"a": {"href"}, "img": {"src"}, "ol": {"start"}, "code": {"class"}, "div": {"class"}}
ATTRIBUTES |= {cell: {"colspan", "rowspan", "style"} for cell in ("td", "th")}
CLASSES = {"code": {"InlineMath", "DisplayMath", "language-python"}, "div": {"note"}}
_HARMLESS = TAGS | {"details", "summary", "span", "font", "center", "small", "kbd", "figure"}
_NO_TAG = re.compile(
    rf"<(?!!--|/?(?:{'|'.join(sorted(_HARMLESS))})(?:(?: open)?\s*/?>|\s[^<>]*=))", re.IGNORECASE
)
_HINT = re.compile(
    r"<details[^<>]*>\s*<summary>((?:<\w+>)?\s*Hint.*?)</summary>.*?</details>", re.S
)


class Pages:
    def __init__(self, pictures: Pictures, with_code: bool) -> None:
        self.pictures, self.with_code = pictures, with_code

    def html(self, cells: list[Cell]) -> str:
        answers = written_answers(cells)
        # Left out: how to hand in, and the places for a second and third member if unused.
        spare = [name for name in ("reflection_2", "reflection_3") if name in answers]
        spare = [name for name in spare if not is_answered(answers[name])]
        left_out = {"hand_in", *spare, *(f"question_{name}" for name in spare)}
        cells = [cell for cell in cells if cell.id not in left_out]
        answer_of = {cell.source: name for name, parts in answers.items() for cell in parts}
        return "\n".join(self._cell(cell, answer_of.get(cell.source, "")) for cell in cells)

    def _cell(self, cell: Cell, answer: str) -> str:
        if cell.kind == "code":
            # A test cell's visible part is one comment, which would mean nothing on paper.
            is_test = cell.grade_id.startswith("test_") or not cell.source.strip()
            shown = (self.with_code or answer) and not is_test
            code = _box("code", _pre(cell.source, "language-python")) if shown else ""
            return code + "".join(map(self._output, _joined_streams(cell.outputs)))
        text = cell.source
        if answer == "team":
            text = text.replace("\n", "  \n")  # one member a line
        if not answer:
            text = _HINT.sub(r'<div class="note">▸ \1</div>\n', text)  # hints stay folded
        page = self._clean(_markdown(text), cell.attachments)
        if answer:
            return _box("answer", page)
        return _box("question", page) if cell.id.startswith("question_") else page

    def _output(self, output: dict[str, Any]) -> str:
        if output.get("output_type") == "error":
            told = f"{text_of(output.get('ename'))}: {text_of(output.get('evalue'))}"
            return _box("failure", _pre(_shortened(told)))
        data = output.get("data")
        data = data if isinstance(data, dict) else {"text/plain": output.get("text")}
        plain, rich = text_of(data.get("text/plain")), text_of(data.get("text/html"))
        if picture := data_address(data):
            # An explorer's still picture comes with its figures, in words.
            caption = "" if plain.startswith("<") else _box("note", escape(plain))
            return f'<p><img src="{self.pictures.add(picture, {})}"></p>{caption}'
        if text := text_of(data.get("text/markdown", data.get("text/latex"))):
            return self._clean(_markdown(text), {})
        if "application/vnd.jupyter.widget-view+json" in data:
            return _box("note", "An interactive widget: see the notebook.")
        if plain.startswith("<") and rich or 'class="dataframe"' in rich:
            return self._clean(rich, {})
        return _box("output", _pre(_shortened(plain))) if plain.strip() else ""

    def _clean(self, page: str, attachments: dict[str, Any]) -> str:
        """Only plain structure is left: pandoc would pass some attributes on as Typst code."""

        def checked(tag: str, attribute: str, value: str) -> str | None:
            if attribute in ("start", "colspan", "rowspan"):
                return value if re.fullmatch("[1-9][0-9]?", value) else None
            if attribute == "class":
                return value if value in CLASSES[tag] else None
            if attribute == "style":
                return value if re.fullmatch("text-align: ?(left|right|center);?", value) else None
            return self.pictures.add(value, attachments) if attribute == "src" else value

        return nh3.clean(
            page,
            tags=TAGS,
            attributes=ATTRIBUTES,
            attribute_filter=checked,
            url_schemes={"http", "https", "mailto", "data", "attachment", "file", "c"},
        )


class _Renderer(HTMLRenderer):
    """Markdown to HTML, with formulas as <code> for formulas.py to find."""

    def inline_math(self, body: str) -> str:
        if re.fullmatch(r"\d[^\\^_=]*\s", body):
            return escape(f"${body}$")  # "from $5 to $10"
        return f'<code class="InlineMath">{escape(body)}</code>'

    def block_math(self, body: str) -> str:
        return f'<code class="DisplayMath">{escape(body)}</code>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def block_code(self, code: str, info: str | None = None) -> str:
        return _pre(code, "language-python" if info == "python" else "")

    def inline_html(self, html: str) -> str:
        """What merely looks like a tag, as in <my name> or a<b and c>d, is text."""
        return _NO_TAG.sub("&lt;", html)

    block_html = inline_html


def _markdown(text: str) -> str:
    renderer = _Renderer(escape=False, allow_harmful_protocols=True)  # nh3 checks the addresses
    plugins = map(import_plugin, ("strikethrough", "table", "url"))
    return MarkdownWithMath(renderer, plugins=plugins).render(text)


def _box(kind: str, page: str) -> str:
    return f'<div class="{kind}">{page}</div>'


def _pre(text: str, language: str = "") -> str:
    """Fixed-width text. Typst folds long lines at spaces; those without any are folded here."""
    folded = re.sub(rf"(\S{{{COLUMNS}}})(?=\S)", "\\1\n", text.expandtabs(4).strip("\n"))
    return f'<pre><code class="{language}">{escape(folded)}</code></pre>'


def _shortened(text: str) -> str:
    """Output as a terminal would leave it, less the middle if it is long."""
    shown = (line.rstrip("\r").rpartition("\r")[2] for line in strip_ansi(text).split("\n"))
    lines = [line if len(line) < 1000 else f"{line[:1000]} ..." for line in shown]
    if (extra := len(lines) - MAX_OUTPUT_LINES) > 1:
        lines[MAX_OUTPUT_LINES - 15 : -15] = [f"... {extra} lines left out ..."]
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", "\n".join(lines))


def _joined_streams(outputs: list[Any]) -> list[dict[str, Any]]:
    """A run of prints as one output."""
    joined: list[dict[str, Any]] = []
    for output in (output for output in outputs if isinstance(output, dict)):
        if "text" in output and joined and "text" in joined[-1]:
            joined[-1] = {"text": text_of(joined[-1]["text"]) + text_of(output["text"])}
        else:
            joined.append(output)
    return joined
