"""A notebook as a PDF, with no LaTeX and no browser.

cells -> cleaned HTML (pages.py) -> pandoc's tree -> Typst source -> PDF

Students' text reaches Typst only inside quoted strings, and Typst sees only a temporary
folder of pictures.
"""

import json
import re
import tempfile
import unicodedata
from dataclasses import replace
from html import escape
from itertools import islice
from pathlib import Path
from textwrap import indent
from typing import Any

from ...notebook.cells import Cell
from ...notebook.markdown import replace_formulas
from .engines import Node, Refused, Typesetter, pandoc, quoted, raw
from .formulas import typeset_formulas
from .pages import Pages
from .pictures import Pictures

TEMPLATE = Path(__file__).with_name("template.typ")


def make_pdf(
    cells: list[Cell], released: list[Cell], folder: Path, authors: str, with_code: bool = True
) -> tuple[bytes, list[str]]:
    """The PDF, and a sentence on each thing in it that could not be shown properly.

    Pictures that the text links to are looked for in `folder`. Without `with_code`, only code that
    is part of a written answer is printed.
    """
    try:
        return _typeset(cells, released, folder, authors, with_code)
    except Refused:
        broken = _culprits(cells, folder)
    cells = [_as_typed(cell) if cell in broken else cell for cell in cells]
    pdf, flaws = _typeset(cells, released, folder, authors, with_code)
    starts = (" ".join(cell.source.split())[:40] for cell in broken)
    return pdf, [
        f"The cell “{s}” could not be laid out, and is printed as typed." for s in starts
    ] + flaws


def _culprits(cells: list[Cell], folder: Path) -> list[Cell]:
    """Of cells that fail together, those that fail alone (broken HTML can), found by halving."""
    if len(cells) < 2:
        return cells
    culprits = []
    for half in (cells[: len(cells) // 2], cells[len(cells) // 2 :]):
        try:
            _typeset(half, [], folder, "", with_code=True)
        except Refused:
            culprits += _culprits(half, folder)
    return culprits


def _as_typed(cell: Cell) -> Cell:
    return replace(cell, kind="markdown", source=indent(f"\n{cell.source}", "    "))


def _typeset(
    cells: list[Cell], released: list[Cell], folder: Path, authors: str, with_code: bool
) -> tuple[bytes, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        typesetter = Typesetter(Path(scratch))
        pictures = Pictures(folder, typesetter)
        page = replace_formulas(Pages(pictures, with_code).html(cells, released), _as_code)
        formulas: list[Node] = []
        tree = json.loads(
            pandoc(page, "html-auto_identifiers", "json"),
            object_hook=lambda node: _restyle(node, pictures, formulas),
        )
        flaws = pictures.flaws + typeset_formulas(formulas, tree, typesetter)
        body = pandoc(json.dumps(tree), "json", "typst-smart")
        source = TEMPLATE.read_text(encoding="utf-8") + body
        pdf = typesetter.pdf(source, authors=authors)
        return pdf, flaws + _missing_fonts(body + authors, typesetter)


def _as_code(latex: str, is_display: bool) -> str:
    return f'<code class="{"DisplayMath" if is_display else "InlineMath"}">{escape(latex)}</code>'


def _restyle(node: Node, pictures: Pictures, formulas: list[Node]) -> Node:
    """What to write for one node of pandoc's tree. Formulas are gathered, to be done together."""
    content: Any = node.get("c")
    match node.get("t"), content:
        case "Div", [[_, [box], _], _]:  # only pages.py can give one a class
            return raw("Block", "]" if box == "end" else f"#{box}[")
        case "Code", [[_, ["InlineMath" | "DisplayMath" as mode], _], tex]:
            formulas.append({"t": "Math", "c": [{"t": mode}, tex]})
            return formulas[-1]
        case "Str", text:  # pandoc's own escaping would let **a**.b read the field b
            return raw("Inline", f"#{quoted(text)};")
        case "Code", [_, text]:
            return raw("Inline", f"#raw({quoted(text)});")
        case "CodeBlock", [[_, classes, _], text]:
            language = '"python"' if any("python" in name for name in classes) else "none"
            return raw("Block", f"#raw({quoted(text)}, block: true, lang: {language})")
        case "Image", [_, _, [name, _]]:
            return raw("Inline", pictures.typst(name))
        case "Link", [_, text, [address, _]] if not re.match(
            r"(https?|mailto):\S{1,2000}$", address
        ):
            return {"t": "Span", "c": [["", [], []], text]}  # a missing anchor would stop Typst
        case "Para", [{"t": "Strong"}]:  # a bold line stays with what follows, like a heading
            node["c"] = [raw("Inline", "#block(sticky: true)["), *content, raw("Inline", "]")]
        case "HorizontalRule", _:
            return raw("Block", "#line(length: 100%, stroke: rule)")
    return node


def _missing_fonts(text: str, typesetter: Typesetter) -> list[str]:
    letters = sorted(c for c in set(text) if not re.match("M|Z|Cc|Cf", unicodedata.category(c)))
    if typesetter.can_show("".join(letters)):
        return []
    missing = list(islice((letter for letter in letters if not typesetter.can_show(letter)), 8))
    return [
        f"This computer has no font for {' '.join(missing)}, so the PDF shows boxes for such "
        "characters. Install one, such as a free Noto font, or add the text in Latin "
        "letters. The notebook itself is unharmed."
    ]
