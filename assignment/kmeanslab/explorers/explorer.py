"""What the explorers share: controls above one picture, which follows them and the student's code.

There is no Output widget here: those flicker, double their figures and stall headless runs.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from html import escape
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display
from PIL import Image
from traitlets import TraitError

from ..calling.calls import Function
from ..calling.quiet import nothing_displayed
from ..checks import self_check
from ..provided.progress import showProgress, ticking
from .own_code import OwnCode
from .page import HIDDEN_COPY, STYLE, figure_html, message_html, still
from .painter import SCREEN_WIDTH, Painter, Scene
from .settings import last_settings, save_settings

_NEWEST: dict[str, "Explorer"] = {}  # by name: a cell that is run again replaces its explorer


def _after_cell(_: Any) -> None:
    for explorer in _NEWEST.values():
        explorer.follow_code()


if shell := get_ipython():
    shell.events.register("post_run_cell", _after_cell)


class Explorer(widgets.VBox):
    """Draws scenes() whenever a control or the student's code changes."""

    def __init__(self, name: str, **functions: Function) -> None:
        super().__init__()
        self.add_class("kmeans-explorer")
        self.name, self.code, self.folder = name, OwnCode(**functions), Path.cwd()
        self.left_at = last_settings(self.folder, name)
        self.controls: dict[str, Any] = {}
        self.warning, self.progress, self.view, self.status = (widgets.HTML() for _ in range(4))
        self.picture: Image.Image | None = None
        self.caption = ""  # or, with no picture, why there is none
        self.poster: tuple[Image.Image | None, str] | None = None  # a better still, if any
        self._version: list[Any] | None = None  # of the code that the results so far came from
        self._painter, self._checked = Painter(), False
        self._lock, self._busy = RLock(), False  # a kernel may hear controls while a cell runs

    def use(self, **functions: Function) -> None:
        """Drop the results so far, and get any further ones from these functions."""
        raise NotImplementedError

    def scene(self) -> Scene:
        raise NotImplementedError

    def scenes(self) -> Iterator[Scene]:
        """The scene, after any quicker one that is worth showing meanwhile."""
        yield self.scene()

    def start(self, above: Sequence[Any], below: Sequence[Any]) -> None:
        """Lay the rows out around the picture, and draw it as it was last left."""
        top = (widgets.HTML(STYLE), self.warning, *above)
        self.children = [*top, self.progress, self.view, *below]
        for name, control in self.controls.items():
            with suppress(KeyError, TraitError):
                control.value = self.left_at[name]
        with showProgress("Preparing the explorer"):
            self.redraw()
        for control in self.controls.values():
            control.observe(lambda _: self.act(lambda: ""), "value")
        _NEWEST[self.name] = self

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def follow_code(self) -> None:
        if self.code.version() != self._version:
            self.redraw()

    def redraw(self) -> None:
        try:
            with self._working("Running your code"):
                for scene in self.scenes():
                    self._show(self._painter.paint(scene), scene.caption())
                self._warn_of_mistakes()
        except (ValueError, OSError) as problem:
            self._show(None, str(problem))

    def _show(self, picture: Image.Image | None, caption: str) -> None:
        self.picture, self.caption = picture, caption
        self.view.value = figure_html(picture, caption, "PNG", compress_level=1)

    def _warn_of_mistakes(self) -> None:
        """A subtly wrong function draws believable pictures."""
        for name, function in self.code.functions().items():
            if not self._checked and not self_check(name, function).passed:
                self.warning.value = message_html(
                    f"{name} does not pass its self-check yet, so these pictures may mislead you. "
                    f"check({name}) says what is wrong."
                )
                break
        self._checked = True

    def act(self, action: Callable[[], str]) -> None:
        """Do something that may set controls, then redraw once and show the line it returns."""
        with self._lock:
            if self._busy:  # a control was set on the way to a picture that is yet to be drawn
                return
            try:
                with self._working("Working"):
                    line = action()
            except (ValueError, OSError) as problem:
                line = str(problem)
            self.redraw()
            self.say(line)
            save_settings(self.folder, self.name, self.values())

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

        with self._lock:
            if self.code.version() != self._version:
                self.use(**self.code.functions())
                self.warning.value, self._checked = "", False
            self._busy = True
            self.say("")
            try:
                with ticking(tick, after=1), nothing_displayed():
                    yield
            except KeyboardInterrupt:
                self._painter = Painter()  # it may have been stopped halfway through a picture
                raise ValueError("Stopped. Move a control to go on.") from None
            finally:
                self._version = self.code.version()  # now, since the code may count its own calls
                self._busy, self.progress.value = False, ""

    def _ipython_display_(self, **_: Any) -> None:
        picture, caption = self.poster or (self.picture, self.caption)
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        bundle = {"application/vnd.jupyter.widget-view+json": view} | still(picture, caption)
        display(bundle, raw=True, metadata={"image/png": {"width": SCREEN_WIDTH, "alt": caption}})
        copy = HIDDEN_COPY % figure_html(picture, caption, "JPEG", quality=85)
        display({"text/html": copy, "text/plain": ""}, raw=True)
