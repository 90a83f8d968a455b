"""A line that ticks while slow code runs, so that a long wait never looks like a frozen one."""

import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from IPython.core.getipython import get_ipython


@contextmanager
def ticking(tick: Callable[[float], None], after: float, every: float = 1.0) -> Iterator[None]:
    """Once the body has taken `after` seconds, keep calling tick(seconds so far) from a thread."""
    start, finished = time.monotonic(), threading.Event()

    def keep_ticking() -> None:
        wait = after
        while not finished.wait(wait):
            tick(time.monotonic() - start)
            wait = every

    thread = threading.Thread(target=keep_ticking, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


@contextmanager
def showProgress(task: str, after: float = 2.0) -> Iterator[None]:
    """`with showProgress("Compressing"):` counts the seconds once the body has taken two."""
    start, line_id, shown = time.monotonic(), uuid.uuid4().hex, False
    # Taken now, because the body may swap both to silence a student's function.
    notebook, terminal = getattr(get_ipython(), "display_pub", None), sys.stdout

    def show(text: str) -> None:
        nonlocal shown
        line = f"{task}: {text}"
        if notebook:
            notebook.publish({"text/plain": line}, transient={"display_id": line_id}, update=shown)
        else:
            print(line, file=terminal, flush=True)
        shown = True

    ending = "stopped after"
    try:
        with ticking(lambda seconds: show(f"still working, {seconds:.0f} s so far ..."), after):
            yield
        ending = "done in"
    finally:
        if shown:
            show(f"{ending} {time.monotonic() - start:.0f} s.")
