"""Tables, text and pictures that read well in a notebook, in a PDF and as plain text."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

from IPython.display import display


def show_table(header: Sequence[str], rows: Sequence[Sequence[object]], **options: Any) -> None:
    """Text goes to the left of its column and numbers to the right, going by the first row."""
    cells = [[str(value) for value in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    sides = [">" if value[:1].isdigit() else "<" for value in cells[min(1, len(rows))]]
    rule = [f"{':':-{side}{width}}" for width, side in zip(widths, sides, strict=True)]
    lines = (
        " | ".join(f"{text:{s}{w}}" for text, w, s in zip(row, widths, sides, strict=True))
        for row in (cells[0], rule, *cells[1:])
    )
    show_markdown("\n".join(f"| {line} |" for line in lines), **options)


def show_markdown(text: str, **options: Any) -> None:
    display({"text/markdown": text, "text/plain": text}, raw=True, **options)


def show_picture(png: bytes, caption: str, **size: int) -> None:
    """The caption is also written out, since JupyterLab gives screen readers no alt text."""
    picture = {"image/png": b64encode(png).decode()}
    display(picture, raw=True, metadata={"image/png": {"alt": caption, **size}})
    display({"text/html": f"<p><i>{escape(caption)}</i></p>", "text/plain": caption}, raw=True)


def counted(number: int, thing: str) -> str:
    """Such as "1 point" or "2,000 points"."""
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def in_words(percent: float, iterations: int) -> str:
    return f"{percent:.1f}% after {counted(iterations, 'iteration')}"
