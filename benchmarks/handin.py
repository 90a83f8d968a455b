"""submit() here against an older checkout: python benchmarks/handin.py OLD_CHECKOUT [--vectorised]

Each checkout makes its own handout with the Python in its own .venv. Both get the same
model-written answers, which use loops unless --vectorised is given.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from kmeansgrader.demo.answers import LOOPS, report_answers
from kmeansgrader.demo.work import student_files
from kmeanslab.project import FUNCTIONS

ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
RECOLOR_BY_LOOPS = """\
def recolorImage(image, palette):
    result = np.zeros_like(image)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            distances = [euclidean(image[row, column], colour) for colour in palette]
            result[row, column] = palette[np.argmin(distances)]
    return result
"""


def finished_project(python: Path, root: Path, loops: bool) -> Path:
    """The folder of a team that has answered everything, from this Python's handout."""
    subprocess.run([python, "-m", "kmeansgrader", "init", root], check=True, capture_output=True)
    folder = root / "release" / "kmeans"
    answers = {name: (ANSWERS / name / "right_plain.py").read_text("utf-8") for name in FUNCTIONS}
    answers |= report_answers({"aexample": "Ada Example", "bsample": "Bo Sample"})
    if loops:
        answers |= LOOPS | {"recolorImage": RECOLOR_BY_LOOPS}
    for name, content in student_files(folder, answers).items():
        (folder / name).write_bytes(content)
    return folder


def measure(python: Path, folder: Path) -> tuple[float, float, float]:
    """The seconds that submit() takes, its CPU seconds, and the zip's megabytes."""
    start, before = time.perf_counter(), os.times()
    command = [python, "-c", "import kmeanslab; kmeanslab.submit()"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    with zipfile.ZipFile(folder / "kmeans_handin.zip") as archive:
        assert "report.pdf" in archive.namelist()
        for name in (name for name in archive.namelist() if name.endswith(".ipynb")):
            cells = json.loads(archive.read(name))["cells"]
            kinds = {output["output_type"] for c in cells for output in c.get("outputs", [])}
            assert "display_data" in kinds and "error" not in kinds, f"{name} did not run cleanly"
    return seconds, cpu, (folder / "kmeans_handin.zip").stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("--vectorised", action="store_true")
    options = parser.parse_args()
    pythons = {"old": options.old.resolve() / ".venv/bin/python", "new": Path(sys.executable)}
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, python in pythons.items():
            folder = finished_project(python, Path(scratch) / name, not options.vectorised)
            rows[name] = measure(python, folder)
    rows["old / new"] = [old / new for old, new in zip(*rows.values(), strict=True)]
    print(f"{'':10}{'seconds':>10}{'CPU':>10}{'zip, MB':>10}")
    for name, row in rows.items():
        print(f"{name:10}" + "".join(f"{value:10.2f}" for value in row))


if __name__ == "__main__":
    main()
