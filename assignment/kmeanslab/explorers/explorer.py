"""What the explorers share: controls above one picture, messages, progress and a still copy.

There is no Output widget here: those flicker, double their figures and stall headless runs.
"""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from PIL import Image

from ..calling.calls import Function
from ..calling.quiet import nothing_displayed
from ..checks import self_check
from ..provided.images import encode
from ..provided.progress import showProgress, ticking
from .painter import SCREEN_WIDTH, Painter, Scene, still, still_metadata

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


class Explorer(widgets.VBox):
    """Draws scene() whenever a control changes. Its caches last until the cell is run again."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("kmeans-explorer")
        self.functions: dict[str, Function] = {}  # the student's, by name
        self.controls: dict[str, Any] = {}
        self.warning, self.progress, self.view, self.status = (widgets.HTML() for _ in range(4))
        self.picture: Image.Image | None = None
        self.caption = ""  # or, with no picture, why there is none
        self.poster: tuple[Image.Image | None, str] | None = None  # a better still, if any
        self._painter, self._busy = Painter(), False

    def scene(self) -> Scene:
        raise NotImplementedError

    def start(self, above: Sequence[Any], below: Sequence[Any]) -> None:
        """Lay the rows out around the picture, and draw it for the first time."""
        self.children = [
            widgets.HTML(STYLE),
            self.warning,
            *above,
            self.progress,
            self.view,
            *below,
        ]
        with showProgress("Preparing the explorer"):
            self.redraw()
            if self.picture:
                self._warn_of_mistakes()
        for control in self.controls.values():
            control.observe(lambda _: self.redraw(), "value")

    def _warn_of_mistakes(self) -> None:
        """A subtly wrong function draws believable pictures."""
        with nothing_displayed():
            failed = [name for name, f in self.functions.items() if not self_check(name, f).passed]
        if failed:
            self.warning.value = _message(
                f"{failed[0]} does not pass its self-check yet, so these pictures may mislead you. "
                f"check({failed[0]}) says what is wrong."
            )

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def redraw(self) -> None:
        if self._busy:  # a control was adjusted on the way to a picture that is yet to be drawn
            return
        try:
            with self._working("Running your code"):
                scene = self.scene()
                self.picture, self.caption = self._painter.paint(scene), scene.caption()
        except (ValueError, OSError) as problem:
            self.picture, self.caption = None, str(problem)
        self.view.value = _figure(self.picture, self.caption, "PNG", compress_level=1)

    def act(self, action: Callable[[], str]) -> None:
        """Do something that may set controls, then redraw once and show the line it returns."""
        if self._busy:
            return
        try:
            with self._working("Working"):
                line = action()
        except (ValueError, OSError) as problem:
            line = str(problem)
        self.redraw()
        self.say(line)

    def button(self, label: str, action: Callable[[], str]) -> widgets.Button:
        button = widgets.Button(description=label, layout={"width": "auto", "flex": "none"})
        button.on_click(lambda _: self.act(action))
        return button

    def say(self, text: str) -> None:
        self.status.value = f'<p role="status">{escape(text)}</p>' if text else ""

    @contextmanager
    def _working(self, task: str) -> Iterator[None]:
        def tick(seconds: float) -> None:
            self.progress.value = f'<p class="kmeans-progress">{task}: {seconds:.0f} s ...</p>'

        self._busy = True
        self.say("")
        try:
            with ticking(tick, after=1), nothing_displayed():
                yield
        except KeyboardInterrupt:
            self._painter = Painter()  # it may have been stopped halfway through a picture
            raise ValueError("Stopped. Move a control to go on.") from None
        finally:
            self._busy, self.progress.value = False, ""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"application/vnd.jupyter.widget-view+json": view} | still(*self._to_keep())

    def _ipython_display_(self, **_: Any) -> None:
        picture, caption = self._to_keep()
        display(self._repr_mimebundle_(), raw=True, metadata=still_metadata(caption))
        copy = HIDDEN_COPY % _figure(picture, caption, "JPEG", quality=85)
        display({"text/html": copy, "text/plain": ""}, raw=True)

    def _to_keep(self) -> tuple[Image.Image | None, str]:
        return self.poster or (self.picture, self.caption)


def row(*children: Any) -> widgets.HBox:
    """Controls side by side, wrapping in a narrow window."""
    layout = {"flex_flow": "row wrap", "align_items": "center"}
    return widgets.HBox(children, layout=layout)


def menu(label: str, options: Sequence[Any], value: Any, width: int) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, **labelled(label, width))


def slider(
    label: str, values: Sequence[float], value: float, live: bool = True, width: int = 270
) -> Any:
    """A slider over these values. Unless it is live, it waits until it is let go."""
    options = [(f"{number:g}", number) for number in values]
    return widgets.SelectionSlider(
        options=options, value=value, continuous_update=live, **labelled(label, width)
    )


def labelled(label: str, width: int) -> dict[str, Any]:
    layout = {"width": f"{width}px", "margin": "2px 14px 2px 2px"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def _figure(picture: Image.Image | None, caption: str, kind: str, **options: Any) -> str:
    if picture is None:
        return _message(caption)
    source = (
        f"data:image/{kind.lower()};base64,{b64encode(encode(picture, kind, **options)).decode()}"
    )
    headline, _, rest = escape(caption).partition("\n")
    # With its size given, the page does not jump while one picture replaces another.
    size = f'width="{picture.width}" height="{picture.height}" style="height: auto"'
    return (
        f'<img src="{source}" alt="{escape(caption)}" {size} decoding="sync">'
        f'<p class="kmeans-caption"><b>{headline}</b><br>{rest}</p>'
    )


def _message(text: str) -> str:
    return f'<p class="kmeans-message" role="alert">{escape(text)}</p>'
