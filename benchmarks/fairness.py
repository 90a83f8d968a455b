"""How near are the partial marks to the markers', and how often is the faulty line shown?

Run: python benchmarks/fairness.py [FOLDER…], where each folder has a marks.csv.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil

from kmeansgrader.grading.examine import Examiner
from kmeansgrader.grading.key import Key
from kmeansgrader.materials import MASTERS
from kmeansgrader.sandbox.launch import Launcher
from marked import MARKED, grade_answer, marked_answers, quoted_lines


def cpu_seconds() -> float:
    """Of this process and its workers, living or ended."""
    this = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [this, *this.children()])


def report(examiner: Examiner, folder: Path) -> None:
    gaps, seconds, shown, innocent, to_person, silent_zeros = [], [], 0, 0, 0, 0
    for marked in marked_answers(folder):
        start = cpu_seconds()
        result, problems = grade_answer(examiner, marked.function, marked.source)
        seconds.append(cpu_seconds() - start)
        share, lines = (
            result.points / result.out_of,
            quoted_lines(result.explanation, marked.source),
        )
        gaps.append(abs(share - marked.share))
        shown += bool(lines & marked.lines)
        innocent += bool(lines and not lines & marked.lines)
        to_person += bool(problems)
        silent_zeros += not share and not problems
        print(
            f"{marked.function:17}{marked.name:36}{share:.2f} for {marked.share:.2f}, "
            f"{seconds[-1]:.1f} s, lines {sorted(lines)} for {sorted(marked.lines)}, "
            f"{', '.join(result.failed)}{', TO A PERSON' if problems else ''}"
        )
    print(
        f"{folder.name}: {len(gaps)} wrong answers; gap {mean(gaps):.3f} on average and "
        f"{max(gaps):.2f} at most; {to_person} to a person, {silent_zeros} silent zeros; a marked "
        f"line shown for {shown}, only others for {innocent}; {mean(seconds):.2f} CPU s each"
    )
    for path in sorted(folder.glob("*/right*.py")):
        result, _ = grade_answer(examiner, path.parent.name, path.read_text(encoding="utf-8"))
        if result.points < result.out_of:
            print(f"A RIGHT ANSWER LOSES POINTS: {path}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as course:
        examiner = Examiner(Key(MASTERS, 2027), Launcher(Path(course), confined=False))
        for folder in [Path(name) for name in sys.argv[1:]] or sorted(MARKED.iterdir()):
            report(examiner, folder)
