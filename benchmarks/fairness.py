"""Are all sample answers marked rightly on every course seed, and how long does judging take?

Run: python benchmarks/fairness.py [SEEDS]
"""

import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from kmeanslab import checks
from kmeanslab.project import FUNCTIONS
from marked import all_samples, cached_model


def report_times() -> None:
    """The CPU time of the plain loop answers, as the best of five."""
    loops = {s.function: s.load() for s in all_samples() if s.name == "right_loops"}
    for name, function in loops.items():
        cases, calls = checks.draw(name, 0, cached_model()), list[float]()

        def timed(*args: object, function=function, calls=calls) -> object:  # type: ignore
            start = time.process_time()
            result = function(*args)
            calls.append(time.process_time() - start)
            return result

        totals = []
        for _ in range(5):
            calls.clear()
            start = time.process_time()
            checks.judge(name, timed, cases)
            totals.append((time.process_time() - start, max(calls)))
        total, slowest = (1000 * seconds for seconds in min(totals))
        print(f"{name:17}{len(cases):4} cases {total:5.0f} ms, slowest call {slowest:.0f} ms")


def count_complaints(seeds: int) -> int:
    # Toolboxes last: once one is loaded, every call is watched, which is slower.
    samples = sorted(all_samples(), key=lambda sample: "scipy" in sample.source)
    draws = {n: [checks.draw(n, seed, cached_model()) for seed in range(seeds)] for n in FUNCTIONS}
    complaints = varying = 0
    for sample in samples:
        marks = set()
        for seed, cases in [("public", checks.public_cases(sample.function))] + list(
            enumerate(draws[sample.function])
        ):
            verdict = checks.judge(sample.function, sample.load(), cases)
            marks.add(verdict.fraction)
            if complaint := sample.complaint(verdict):
                complaints += 1
                print(f"{sample.function}, {sample.name}, seed {seed}: {complaint}")
        if len(marks) > 1:
            varying += 1
            print(f"{sample.function}, {sample.name}: earns {sorted(marks)}, by the seed")
    kinds = Counter({"": "right", "guess": "guesses"}.get(s.rules, "wrong") for s in samples)
    print(f"{dict(kinds)} on {seeds} seeds and the public draw: {complaints} complaints;")
    print(f"the mark of {varying} depends on the seed")
    return complaints


if __name__ == "__main__":
    report_times()
    sys.exit(bool(count_complaints(int(sys.argv[1]) if sys.argv[1:] else 50)))
