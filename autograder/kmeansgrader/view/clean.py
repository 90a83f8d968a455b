"""Making what a student wrote or saved safe to show in formgrader, which escapes nothing."""

import re
from typing import Any
from urllib.parse import unquote

import mistune
import nh3

from kmeanslab.notebook.cells import Cell, data_address, text_of

MOST_CHARACTERS = 20_000  # of one output
MOST_OUTPUTS = 30  # of one cell
PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
# MathJax would turn these into links, styles or scripts.
ACTIVE_MATHS = re.compile(r"\\(?=href|require|style|class|cssId|unicode|mmlToken|bbox|begingroup)")

_markdown = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=True, allow_harmful_protocols=["attachment:"]),
    plugins=["table", "strikethrough", "math", "url"],
)


def prose(text: str, attachments: dict[str, Any] | None = None) -> str:
    """Markdown as one line of harmless HTML, which a second Markdown pass leaves alone."""
    return _harmless(str(_markdown(text)), attachments or {})


def inert_maths(text: str) -> str:
    return ACTIVE_MATHS.sub("\\\\\u200b", text)  # a zero-width space ends the command's name


def text_cell(cell: Cell) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": prose(cell.source, cell.attachments)}


def code_cell(cell: Cell) -> dict[str, Any]:
    outputs = [kept for saved in cell.outputs[:MOST_OUTPUTS] if (kept := _output(saved))]
    return {
        "cell_type": "code",
        "metadata": {},
        "source": cell.source,
        "execution_count": None,
        "outputs": outputs,
    }


def shown(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "display_data", "metadata": {}, "data": data}


def _output(saved: Any) -> dict[str, Any] | None:
    """A saved output as a picture, as harmless HTML or as plain text."""
    if not isinstance(saved, dict):
        return None
    data = saved["data"] if isinstance(saved.get("data"), dict) else {}
    for kind in ("image/png", "image/jpeg"):
        picture = "".join(text_of(data.get(kind)).split())
        if PICTURE.fullmatch(f"data:{kind};base64,{picture}"):
            return shown({kind: picture})
    if markdown := text_of(data.get("text/markdown")):
        return shown({"text/html": prose(markdown[:MOST_CHARACTERS])})
    error = ": ".join(filter(None, [text_of(saved.get("ename")), text_of(saved.get("evalue"))]))
    text = text_of(saved.get("text")) or text_of(data.get("text/plain")) or error
    if text.startswith("<IPython.") and (html := text_of(data.get("text/html"))):
        text = html
    text = inert_maths(text[:MOST_CHARACTERS])
    return {"output_type": "stream", "name": "stdout", "text": text} if text else None


def _harmless(html: str, attachments: dict[str, Any]) -> str:
    def keep(tag: str, attribute: str, value: str) -> str | None:
        if (tag, attribute) == ("img", "src"):  # nothing is fetched: it would report the marker
            attached = attachments.get(unquote(value.removeprefix("attachment:")))
            value = data_address(attached) or value
            return value if PICTURE.fullmatch(value) else None
        return value if attribute != "href" or re.match("https?://|mailto:", value) else None

    html = nh3.clean(
        html,
        attributes={"a": {"href"}, "img": {"src", "alt"}},
        attribute_filter=keep,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
    )
    return "<div>" + inert_maths(html).strip().replace("\n", "&#10;") + "</div>"
