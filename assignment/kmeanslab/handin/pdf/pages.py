"""A notebook's cells as one page of cleaned HTML."""

import re
from html import escape
from typing import Any

from ...notebook.answers import find_answers, is_answered
from ...notebook.cells import Cell, data_address, text_of
from ...notebook.markdown import clean, to_html
from ..stills import WIDGET
from .pictures import Pictures

MAX_OUTPUT_LINES = 60
COLUMNS = 102  # of code and output that fit across the page

_HINT = re.compile(
    r"<details>\s*(?:<br>)?\s*<summary>((?:<\w+>)?\s*Hint.*?)</summary>.*?</details>", re.S
)


class Pages:
    def __init__(self, pictures: Pictures, with_code: bool) -> None:
        self.pictures, self.with_code = pictures, with_code

    def html(self, cells: list[Cell], released: list[Cell]) -> str:
        found = find_answers(cells, released)
        # Left out: starting and handing in, and the places for further members if unused.
        spare = [name for name in ("reflection_2", "reflection_3") if name in found.answers]
        spare = [name for name in spare if not is_answered(found.answers[name])]
        left_out = {"colab", "hand_in", *spare, *(f"question_{name}" for name in spare)}
        boxes = {cell.source: "question" for cell in found.questions.values()}
        boxes |= {cell.source: "answer" for parts in found.answers.values() for cell in parts}
        printed = (cell for cell in cells if cell.id not in left_out)
        return "\n".join(self._cell(cell, boxes.get(cell.source, "")) for cell in printed)

    def _cell(self, cell: Cell, box: str) -> str:
        if cell.kind == "code":
            # A test cell's visible part is one comment, which would mean nothing on paper.
            is_test = cell.grade_id.startswith("test_") or not cell.source.strip()
            shown = (self.with_code or box) and not is_test
            code = _box("code", _pre(cell.source, "language-python")) if shown else ""
            return code + "".join(map(self._output, _joined_streams(cell.outputs)))
        page = to_html(cell.source, cell.attachments, self.pictures.add)
        if box != "answer":
            page = _HINT.sub(_box("note", r"▸ \1"), page)  # hints stay folded
        return _box(box, page) if box else page

    def _output(self, output: dict[str, Any]) -> str:
        if output.get("output_type") == "error":
            told = f"{text_of(output.get('ename'))}: {text_of(output.get('evalue'))}"
            return _box("failure", _pre(_shortened(told)))
        data = output.get("data")
        data = data if isinstance(data, dict) else {"text/plain": output.get("text")}
        plain, rich = text_of(data.get("text/plain")), text_of(data.get("text/html"))
        if picture := data_address(data):
            # An explorer's still picture comes with its figures, in words.
            caption = "" if plain.startswith("<") or not plain else _box("note", escape(plain))
            return _box("picture", f'<img src="{self.pictures.add(picture)}">') + caption
        if text := text_of(data.get("text/markdown", data.get("text/latex"))):
            return _box("together", to_html(text, {}, self.pictures.add))
        if WIDGET in data:
            return _box("note", "An interactive widget: see the notebook.")
        if plain.startswith("<") and rich or 'class="dataframe"' in rich:
            return _box("together", clean(rich, self.pictures.add))
        if rich and plain:  # a plot's caption
            return _box("note", escape(plain).replace("\n", "<br>"))
        return _box("output", _pre(_shortened(plain))) if plain.strip() else ""


def _box(kind: str, page: str) -> str:
    """Two marks around the page, which become a call of the template's function of this name."""
    return f'<div class="{kind}"></div>{page}<div class="end"></div>'


def _pre(text: str, language: str = "") -> str:
    """Fixed-width text. Typst folds long lines at spaces; those without any are folded here."""
    folded = re.sub(rf"(\S{{{COLUMNS}}})(?=\S)", "\\1\n", text.expandtabs(4).strip("\n"))
    return f'<pre><code class="{language}">{escape(folded)}</code></pre>'


def _shortened(text: str) -> str:
    """Output as a terminal would leave it, less the middle if it is long."""
    uncoloured = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
    shown = (line.rstrip("\r").rpartition("\r")[2] for line in uncoloured.split("\n"))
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
