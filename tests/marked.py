"""Every sample answer, with what the rules should make of it."""

from dataclasses import dataclass
from functools import cache

from kmeansgrader.materials import model_functions
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.definitions import StudentCode
from kmeanslab.project import FUNCTIONS
from samples import ANSWERS
from slips import DIAGNOSES, GUESSES, SLIPS, with_slip

cached_model = cache(model_functions)


def load(function, source):
    """The function in this answer cell, on top of right versions of the others."""
    code = StudentCode({FUNCTIONS[function]: [Cell("code", source)]})
    return code.function(function, given=cached_model())


@dataclass(frozen=True)
class Sample:
    function: str
    name: str
    source: str
    rules: str = ""  # that it fails, as in slips.py; none if it is right
    words: str = ""  # of the first explanation

    def load(self):
        return load(self.function, self.source)

    def complaint(self, verdict):
        """What is wrong with this verdict on the sample, if anything."""
        failed = ", ".join(verdict.failed)
        if not self.rules:
            return "" if verdict.fraction == 1 else f"a right answer fails {failed}"
        if self.rules == "guess":
            return f"a guess earns {verdict.fraction}" if verdict.fraction else ""
        if verdict.fraction == 1:
            return "a wrong answer earns full marks"
        is_single = not self.rules.endswith("...")
        if not (failed == self.rules if is_single else failed.startswith(self.rules[:-3])):
            return f"it fails {failed}, not {self.rules}"
        if is_single and failed != "toolbox" and verdict.fraction < 0.5:
            return f"a single slip keeps only {verdict.fraction}"
        cause = verdict.shown[0].fault.cause
        return "" if self.words in cause else f"it is told: {cause}"


def all_samples():
    for path in sorted(ANSWERS.glob("*/*.py")):
        function, source = path.parent.name, path.read_text(encoding="utf-8")
        expected = DIAGNOSES[function][path.stem[6:]] if path.stem.startswith("wrong") else ()
        yield Sample(function, path.stem, source, *expected)
    for function, slips in SLIPS.items():
        for number, slip in enumerate(slips):
            yield Sample(function, f"slip {number}", with_slip(function, slip), *slip[:2])
    for function, (heading, *results) in GUESSES.items():
        for result in results:
            yield Sample(
                function, result, f"def {function}{heading}:\n    return {result}", "guess"
            )
