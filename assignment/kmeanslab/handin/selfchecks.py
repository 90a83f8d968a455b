"""The five self-checks on the saved functions, in a fresh Python that they cannot take us with."""

from collections.abc import Callable
from pathlib import Path

from ..project import FUNCTIONS, PART1, PART2
from .checklist import Item
from .kernel import Stopped, fresh_kernel

SECONDS = 60  # for one function; a self-check stops an endless loop by itself much sooner


class SelfChecks:
    def __init__(self) -> None:
        self.verdicts: dict[str, tuple[str, str]] = {}  # by function: as `_verdict` gives them

    def run(self, folder: Path, say: Callable[[str], None]) -> None:
        home = str(Path(__file__).parents[2])
        while waiting := [name for name in FUNCTIONS if name not in self.verdicts]:
            say("Starting the self-checks")
            with fresh_kernel(folder) as kernel:
                kernel.run(f"import sys; sys.path.insert(0, {home!r})", SECONDS)
                for name in waiting:
                    say(f"Checking {name}")
                    source = f"from {__name__} import show_verdict; show_verdict({name!r})"
                    try:
                        outputs = kernel.run(source, SECONDS)
                    except Stopped as cause:
                        self.verdicts[name] = ("endless", f"Its self-check {cause}.")
                        break  # the others need a new Python
                    shown = outputs[-1].get("metadata", {}) if outputs else {}
                    self.verdicts[name] = shown.get("verdict", ("failed", "It does not pass."))

    def endless(self, notebook: str) -> bool:
        """Whether this notebook uses a function that met an endless loop."""
        homes = {FUNCTIONS[name] for name, (kind, _) in self.verdicts.items() if kind == "endless"}
        return PART1 in homes or (notebook == PART2 and PART2 in homes)

    def items(self) -> list[Item]:
        verdicts = (
            dict.fromkeys(FUNCTIONS, ("failed", "Its self-check was not run.")) | self.verdicts
        )
        return [
            Item("done" if kind == "passed" else "todo", name, text)
            for name, (kind, text) in verdicts.items()
        ]


def show_verdict(name: str) -> None:
    """Runs in the fresh Python, and sends the verdict back as an output."""
    from IPython.display import display

    display({"text/plain": name}, metadata={"verdict": _verdict(name)}, raw=True)


def _verdict(name: str) -> tuple[str, str]:
    """("passed", "failed" or "endless", a sentence for the checklist)."""
    from ..checks import self_check
    from ..saved import NotReady, saved_function

    try:
        verdict = self_check(name, saved_function(name, Path()))
    except NotReady as problem:
        return "failed", str(problem).replace("run this cell", "run submit()")
    if verdict.passed:
        return "passed", "It passes its self-check."
    endless = any(finding.kind == "endless" for finding in verdict.findings.values())
    text = f"{verdict.headline.rstrip('.')}. Run check({name}) in {FUNCTIONS[name]} to see why."
    return "endless" if endless else "failed", text
