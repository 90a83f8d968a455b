"""Grading the one hand-in in Gradescope's folder, and writing results.json.

If the grader itself fails, no result is written. Gradescope then reports an autograder error, and
shows the instructor what was printed.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..collect import gather
from ..course import Course, CourseError, GraderFault
from ..files import write_whole
from ..grading.examine import Examiner
from ..grading.functions import grade_folder
from ..grading.graded import Graded
from ..grading.key import Key
from ..sandbox.launch import Launcher

INCOMPLETE = (
    "Some of your work could not be read, so the score shown is not your mark. "
    "Run submit() again, and upload the zip that it makes."
)


def main(root: Path, only_check: bool) -> None:
    """Grade root/submission; or, to check the image, the masters."""
    course = Course(root / "source" / "course")
    launcher = Launcher(root, confined=True)
    print(f"Students' code is confined by: {launcher.way}")
    examiner = Examiner(Key.of(course), launcher)
    if only_check:
        for name, test in grade_folder(examiner, course.source).tests.items():
            if test.points != test.out_of:
                raise GraderFault(f"The model answer fails {name} here.\n{test.evidence}")
        return
    with tempfile.TemporaryDirectory(dir=root) as folder:
        notes, problems = gather(course.release, root / "submission", Path(folder))
        graded = grade_folder(examiner, Path(folder))
    graded.notes[:0], graded.problems[:0] = notes, problems
    write_whole(root / "results" / "results.json", json.dumps(results(graded), indent=1))
    for name, test in graded.tests.items():
        if test.evidence:
            print(f"\n{name}, for the instructor alone:\n{test.evidence}")


def results(graded: Graded) -> dict[str, Any]:
    """What the student sees. A test that could not be run has a message and no score."""
    problems = list(dict.fromkeys(problem.text for problem in graded.problems))
    tests = []
    for name, test in graded.tests.items():
        entry: dict[str, Any] = {"name": test.function or name, "visibility": "visible"}
        if test.points is None:
            entry |= {"status": "failed", "output": "\n".join(["Not graded.", *problems])}
        else:
            entry |= {"score": test.points, "max_score": test.out_of, "output": test.explanation}
        tests.append(entry)
    warning = [] if all("score" in entry for entry in tests) else [INCOMPLETE]
    return {
        "score": round(sum(entry.get("score", 0) for entry in tests), 2),  # Gradescope needs one
        "output": "\n".join([*warning, *problems, *graded.notes]),
        "output_format": "text",  # the default is HTML, and file names are the student's
        "stdout_visibility": "hidden",
        "tests": tests,
    }


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), "--check" in sys.argv)
    except CourseError as error:
        sys.exit(str(error))
