"""The self-checks on the saved functions, in a fresh Python that they cannot take us with."""

from pathlib import Path
from threading import Event
from typing import NamedTuple

from IPython.display import display

from ..checks import broken_earlier, self_check
from ..notebook.saved import NotReady, saved_function
from ..project import FUNCTIONS, PART1
from .checklist import Item
from .kernel import Stopped, fresh_kernel

SECONDS = 60  # for one function; a self-check stops an endless loop by itself much sooner


class Result(NamedTuple):
    kind: str  # "passed", "failed" or "endless"
    text: str  # for the checklist


class SelfChecks:
    def __init__(self, functions: list[str]) -> None:
        self.results = dict.fromkeys(functions, Result("failed", "Its self-check was not run."))

    def run(self, folder: Path, stop: Event) -> None:
        waiting = list(self.results)
        while waiting and not stop.is_set():
            with fresh_kernel(folder, stop) as kernel:
                while waiting:
                    name = waiting.pop(0)
                    source = f"from {__name__} import show_result; show_result({name!r})"
                    try:
                        outputs = kernel.run(source, lambda: SECONDS)
                    except Stopped as cause:
                        self.results[name] = Result("endless", f"Its self-check {cause}.")
                        break  # the others need a new Python
                    sent = outputs[-1].get("metadata", {}) if outputs else {}
                    self.results[name] = Result(
                        *sent.get("result", ("failed", "It does not pass."))
                    )

    def endless(self, notebook: str) -> bool:
        """Whether this notebook uses a function that met an endless loop."""
        endless = (name for name, result in self.results.items() if result.kind == "endless")
        return any(FUNCTIONS[name] in (PART1, notebook) for name in endless)

    def items(self) -> list[Item]:
        return [
            Item("done" if kind == "passed" else "todo", name, text)
            for name, (kind, text) in self.results.items()
        ]


def show_result(name: str) -> None:
    """Runs in the fresh Python, and sends the result back as an output."""
    display({"text/plain": name}, metadata={"result": list(_result(name))}, raw=True)


def _result(name: str) -> Result:
    try:
        function = saved_function(name, Path())
    except NotReady as problem:
        return Result("failed", str(problem).replace("run this cell", "run submit()"))
    verdict = self_check(name, function)
    if verdict.passed:
        return Result("passed", "It passes its self-check.")
    text = f"{verdict.headline.rstrip('.')}. Run check({name}) in {FUNCTIONS[name]} to see why."
    if not verdict.toolbox and (earlier := broken_earlier(name, function)):
        text = f"It fails, but so does your {earlier.name}, which it calls. Start there."
    return Result("endless" if verdict.is_endless else "failed", text)
