"""submit(): run the saved notebooks afresh, make the PDFs, write the zip, show a checklist."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

INSIDE_RUN = "KMEANSLAB_INSIDE_SUBMIT"  # set in the environment of the notebooks' fresh runs
INSIDE_NBGRADER = "NBGRADER_EXECUTION"  # set by nbgrader's Validate and Autograde


def submit(minutes: float | None = None) -> None:
    """Make the one zip to hand in, from the files as last saved in this folder.

    A notebook that takes very long is cut short, and keeps its saved outputs from there on.
    To allow each one more time, or less, use submit(minutes=20).
    """
    if minutes is not None and not (isinstance(minutes, int | float) and minutes > 0):
        raise ValueError("Call submit() with nothing in the brackets, or like submit(minutes=20).")
    if INSIDE_RUN in os.environ or INSIDE_NBGRADER in os.environ:
        return
    # Imported late: the grader reads worksheets through this package, and needs none of this.
    from IPython import get_ipython
    from IPython.display import display

    from .steps import hand_in

    if get_ipython() is None:
        print(hand_in(Path.cwd(), minutes, print))
        return
    with _progress_line() as say:
        checklist = hand_in(Path.cwd(), minutes, say)
    display({"text/html": checklist.html(), "text/plain": str(checklist)}, raw=True)


@contextmanager
def _progress_line() -> Iterator[Callable[[str], None]]:
    """One line that says what is being done, and for how long it all has run."""
    from IPython.display import Pretty, display

    from ..provided.progress import ticking

    line_id, steps = uuid.uuid4().hex, ["Starting"]

    def tick(seconds: float) -> None:
        text = (
            f"{steps[-1]} ... {seconds // 60:.0f}:{int(seconds % 60):02} so far\n"
            "In a hurry? Press ■ (interrupt) to get a zip with the outputs that you last saved."
        )
        display(Pretty(text), display_id=line_id, update=True)

    display(Pretty("Starting ..."), display_id=line_id)
    try:
        with ticking(tick, after=0.5, every=0.5):
            yield steps.append
    finally:
        display(Pretty(""), display_id=line_id, update=True)
