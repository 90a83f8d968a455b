"""The HTML of an explorer, and the still copy that outlives it."""

from base64 import b64encode
from html import escape
from typing import Any

from PIL import Image

from ..provided.images import encode
from .painter import SCREEN_WIDTH

STYLE = f"""<style>
.kmeans-explorer {{max-width: {SCREEN_WIDTH}px}}
.kmeans-explorer .widget-html-content {{line-height: 1.45; min-width: 0}}
.kmeans-explorer .widget-html {{color: var(--jp-content-font-color1, inherit); margin: 0 2px}}
.kmeans-explorer img {{width: 100%; height: auto; display: block; background: white;
  border: 1px solid #8884; border-radius: 6px; box-sizing: border-box}}
.kmeans-explorer p {{margin: 6px 0; white-space: pre-line}}
.kmeans-explorer .kmeans-caption {{min-height: 2.9em}}
.kmeans-explorer .kmeans-message {{border-left: 4px solid #E69F00; background: #E69F0022;
  padding: 8px 12px}}
.kmeans-explorer .kmeans-progress {{position: absolute; z-index: 1; left: 38%; top: 8px;
  white-space: nowrap; padding: 8px 18px; border-radius: 18px; background: #0072B2; color: white}}
.kmeans-explorer :is(td, th) {{padding: 1px 10px; text-align: right}}
.kmeans-explorer .widget-readout {{min-width: 3.6em; text-align: left}}
</style>"""
# On reopening a notebook JupyterLab prefers a dead widget to its PNG, and shows an error.
# Only there does this swap the two; everywhere else the copy stays hidden.
HIDDEN_COPY = """<style>
.jp-OutputArea-child:not(:has(.kmeans-explorer, img)):has(+ * .kmeans-still) {display: none}
.jp-OutputArea-child:not(:has(.kmeans-explorer, img)) + * .kmeans-still {display: block !important}
</style><div class="kmeans-still" style="display: none">%s<i>A still copy. Run this cell to
explore.</i></div>"""


def figure_html(picture: Image.Image | None, caption: str, kind: str, **options: Any) -> str:
    """The picture above its caption or, with no picture, the caption as a message."""
    if picture is None:
        return message_html(caption)
    data = b64encode(encode(picture, kind, **options)).decode()
    headline, _, rest = escape(caption).partition("\n")
    # With its size given, the page does not jump while one picture replaces another.
    size = f'width="{picture.width}" height="{picture.height}" style="height: auto"'
    return (
        f'<img src="data:image/{kind.lower()};base64,{data}" alt="{escape(caption)}" {size} '
        f'decoding="sync"><p class="kmeans-caption"><b>{headline}</b><br>{rest}</p>'
    )


def message_html(text: str) -> str:
    return f'<p class="kmeans-message" role="alert">{escape(text)}</p>'


def still(picture: Image.Image | None, caption: str) -> dict[str, Any]:
    """An output that a saved notebook, a PDF and formgrader can all show."""
    png = {"image/png": b64encode(encode(picture)).decode()} if picture else {}
    return png | {"text/plain": caption}
