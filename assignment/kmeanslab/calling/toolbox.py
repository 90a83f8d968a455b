"""The toolbox rule, judged by what really runs: importing or naming a library costs nothing."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import FrameType
from typing import Any, NoReturn

TOOLBOXES = {
    "sklearn": "scikit-learn",
    "scipy.cluster": "scipy.cluster",
    "cv2": "OpenCV",
    "faiss": "faiss",
}
QUANTIZER = "Pillow's quantizer"  # the rest of Pillow is allowed
_PILLOW = "PIL.Image"


class ToolboxUsed(BaseException):
    """Its argument is the toolbox's name. It is no Exception, so that few handlers catch it."""


@cache
def toolbox_of(module_name: str | None) -> str | None:
    """The name of the toolbox that this module is part of, if any."""
    for package, name in TOOLBOXES.items():
        if f"{module_name}.".startswith(f"{package}."):
            return name
    return None


@contextmanager
def no_toolboxes() -> Iterator[None]:
    """Raise ToolboxUsed if the body runs a toolbox, even if it catches the error and carries on."""
    watch = _Watch()
    with ExitStack() as undo:
        undo.callback(watch.report)
        sys.meta_path.insert(0, watch)
        undo.callback(sys.meta_path.remove, watch)
        if image := getattr(sys.modules.get(_PILLOW), "Image", None):
            undo.callback(setattr, image, "load", image.load)
            image.load = watch.starting_with(image.load)
        undo.callback(watch.stop)
        if any(package in sys.modules for package in TOOLBOXES):
            watch.start()
        try:
            yield
        except ModuleNotFoundError as error:
            watch.used = watch.used or toolbox_of(error.name)
            raise


class _Watch:
    """Looks at every function call. That is slow, so it starts only once a toolbox is in reach."""

    def __init__(self) -> None:
        self.used: str | None = None
        self.importing: FrameType | None = None
        self.outer = sys.getprofile()
        self.is_on = False

    def start(self) -> None:
        if not self.is_on:
            _guard_the_profiler()
            sys.setprofile(self.see)
            self.is_on = True

    def stop(self) -> None:
        self.is_on = False
        if sys.getprofile() is not self.outer:
            sys.setprofile(self.outer)

    def starting_with(self, load: Any) -> Any:
        """Pillow is in every notebook, but it loads a picture before it quantizes one."""

        def watched_load(*args: Any, **options: Any) -> Any:
            self.start()
            return load(*args, **options)

        return watched_load

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Python asks this about each new import. What a library runs while it loads is no use."""
        if self.importing is None and (toolbox_of(name) or name == _PILLOW):
            frame: FrameType | None = sys._getframe()
            while frame:
                if frame.f_code.co_name == "_find_and_load":
                    self.importing = frame
                frame = frame.f_back
            self.start()

    def see(self, frame: FrameType, event: str, function: Any) -> None:
        if self.importing:
            if event == "return" and frame is self.importing:
                self.importing = None
        elif event == "call":
            # Garbage from scratch code is freed, and a lazy module is looked up, at any time.
            name = toolbox_of(frame.f_globals.get("__name__"))
            if name and frame.f_code.co_name not in ("__del__", "__getattr__"):
                self.refuse(name)
        elif event == "c_call":
            # OpenCV's functions do not say which module they are from.
            if getattr(sys.modules.get("cv2"), function.__name__, None) is function:
                self.refuse(TOOLBOXES["cv2"])
            pillow = frame.f_globals.get("__name__") == _PILLOW
            if pillow and "quantize" in (frame.f_code.co_name, function.__name__):
                self.refuse(QUANTIZER)

    def refuse(self, name: str) -> NoReturn:
        self.used = name
        raise ToolboxUsed(name)

    def report(self) -> None:
        if self.used:
            raise ToolboxUsed(self.used)


@cache
def _guard_the_profiler() -> None:
    """Code that switches the watch off, with a toolbox in reach, counts as using one."""

    def audit(event: str, args: Any) -> None:
        if event == "sys.setprofile" and sys._getframe(1).f_globals is not globals():
            for watch in sys.meta_path:
                if isinstance(watch, _Watch) and watch.is_on:
                    watch.used = watch.used or "a toolbox that it hides with sys.setprofile"

    sys.addaudithook(audit)


class _StandIn:
    """Any part of a toolbox that is not installed, and anything that such a part returns."""

    def __init__(self, toolbox: str) -> None:
        self._toolbox = toolbox

    def __getattr__(self, name: str) -> "_StandIn":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **options: Any) -> "_StandIn":
        for finder in sys.meta_path:
            if isinstance(finder, _Watch):
                finder.refuse(self._toolbox)
        return self


def stand_in(module_name: str) -> Any:
    """What to bind in place of a toolbox that failed to import; None for any other module."""
    toolbox = toolbox_of(module_name)
    return _StandIn(toolbox) if toolbox else None
