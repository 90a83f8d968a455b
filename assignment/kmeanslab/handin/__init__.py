"""submit(): save the notebooks, run them afresh, make the PDFs, write the zip, show a checklist."""

import os
import time
from pathlib import Path

INSIDE_RUN = "KMEANSLAB_INSIDE_SUBMIT"  # set in the environment of the notebooks' fresh runs
INSIDE_NBGRADER = "NBGRADER_EXECUTION"  # set by nbgrader's Validate and Autograde


def submit(minutes: float | None = None) -> None:
    """Save the open notebooks, and make the one zip to hand in from the files in this folder.

    A notebook that takes very long is cut short, and keeps its saved outputs from there on.
    To allow each one more time, or less, use submit(minutes=20).
    """
    if minutes is not None and not (isinstance(minutes, int | float) and minutes > 0):
        raise ValueError("Call submit() with nothing in the brackets, or like submit(minutes=20).")
    if INSIDE_RUN in os.environ or INSIDE_NBGRADER in os.environ:
        return
    # Imported late: the grader reads worksheets through this package, and needs none of this.
    from IPython import get_ipython
    from IPython.display import Pretty, display

    from ..shape import this_handout
    from .steps import hand_in

    if get_ipython() is None:
        print("Running the notebooks ...", flush=True)
        print(hand_in(Path.cwd(), this_handout(), minutes))
        return
    start, shown = time.monotonic(), display(Pretty("Saving ..."), display_id=True)

    def say(steps: str) -> None:
        hurry = "In a hurry? Press ■ (interrupt) to get a zip with the outputs that you last saved."
        shown.update(Pretty(f"{steps}\n{time.monotonic() - start:.0f} s so far. {hurry}"))

    checklist = hand_in(Path.cwd(), this_handout(), minutes, say)
    shown.update({"text/html": checklist.html(), "text/plain": str(checklist)}, raw=True)
