"""Putting HTML into a notebook for formgrader, which escapes nothing and runs MathJax on it all."""

import re
from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..files import digest_of
from .answers import pictures_in

Json = dict[str, Any]

FIGURES = "figures"  # the folder beside the notebooks
# MathJax would turn these into links, styles or scripts.
ACTIVE_MATHS = re.compile(r"\\(?=href|require|style|class|cssId|unicode|mmlToken|bbox|begingroup)")


class Figures:
    """A hand-in's pictures as files, so that each is stored once for all notebooks and partners."""

    def __init__(self, hand_in: Path) -> None:
        self.files: dict[str, bytes] = {}  # by their path from the notebooks
        self._embed = pictures_in(hand_in)

    def __call__(self, address: str) -> str:
        address = self._embed(address)
        kind, _, encoded = address.removeprefix("data:image/").partition(";base64,")
        if kind.isalpha():  # not svg+xml: as a file of its own, it could run a script
            with suppress(ValueError):
                content = b64decode(encoded)
                address = f"{FIGURES}/{digest_of(content)[:16]}.{kind}"
                self.files[address] = content
        return address


def markdown_source(html: str) -> str:
    """Harmless HTML as one line, which formgrader's own pass of Markdown leaves alone."""
    return "<div>" + _inert(html).strip().replace("\n", "&#10;") + "</div>"


def text_cell(html: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": markdown_source(html)}


def outputs(html: str) -> list[Json]:
    """A code cell's outputs, to show this harmless HTML."""
    data = {"text/html": _inert(html)}
    return [{"output_type": "display_data", "metadata": {}, "data": data}] if html else []


def _inert(html: str) -> str:
    return ACTIVE_MATHS.sub("\\\\\u200b", html)  # a zero-width space ends the command's name
