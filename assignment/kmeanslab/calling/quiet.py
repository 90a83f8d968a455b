"""Hiding what a student's function plots or displays, which would else appear at every call."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


def in_ipython() -> bool:
    return "IPython" in sys.modules and sys.modules["IPython"].get_ipython() is not None


@contextmanager
def nothing_displayed() -> Iterator[None]:
    figures = _open_figures()
    try:
        with ExitStack() as stack:
            if in_ipython():
                from IPython.utils.capture import capture_output

                stack.enter_context(capture_output(stdout=False, stderr=False))
            yield
    finally:
        for number in _open_figures() - figures:
            sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
