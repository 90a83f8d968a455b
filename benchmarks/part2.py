"""Part II with loop answers, against an earlier version: python benchmarks/part2.py [OLD] [--cpu]

OLD is a git revision (505c8c7 unless given) or a folder that holds a copy of the repository. Each
version's own handout is filled with the same answers, and run whole in a fresh kernel. The saved
pictures must be the same. --cpu gives the kernel's CPU time, for a busy machine.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient

from kmeanslab import readImage
from kmeanslab.project import PART1, PART2

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ("bird_32.png", "bird_kmeans.tiff")
ANSWERS = {
    name: (ROOT / "tests" / "answers" / name / f"right_{kind}.py").read_text(encoding="utf-8")
    for name, kind in {
        "labelKMeans": "loops",
        "kMeansCompute": "loops",
        "imageCompress": "plain",
        "recolorImage": "loops",
        "compressionRatio": "plain",
    }.items()
}
OWN_SUM = "np.sum((pixel - colours[j]) ** 2)"
RECOLOURING = {"euclidean": "euclidean(pixel, colours[j])", "its own np.sum": OWN_SUM}


def checked_out(old, folder):
    """The folder that holds this version."""
    if Path(old).is_dir():
        return Path(old)
    subprocess.run(["git", "archive", "-o", folder / "old.zip", old], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "old.zip", folder)
    return folder


def run_part2(version, answers):
    """Seconds, and the pictures that were saved."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(version / "assignment", Path(scratch, "handout")))
        shutil.copytree(version / "data", folder / "data")
        for name in (PART1, PART2):
            notebook = nbformat.read(folder / name, 4)
            for cell in notebook.cells:
                cell.source = answers.get(cell.id, cell.source)
            nbformat.write(notebook, folder / name)
        notebook.cells.append(nbformat.v4.new_code_cell("import time; print(time.process_time())"))
        start = time.perf_counter()
        NotebookClient(notebook, store_widget_state=False).execute(cwd=folder)
        wall, cpu = time.perf_counter() - start, float(notebook.cells[-1].outputs[0].text)
        return cpu if "--cpu" in sys.argv else wall, [readImage(folder / p) for p in PICTURES]


def main(old):
    assert OWN_SUM in ANSWERS["recolorImage"]
    print("| recolorImage measures with | Before (s) | Now (s) | Ratio | Same pictures |")
    print("|---|--:|--:|--:|---|")
    for label, distance in RECOLOURING.items():
        answers = ANSWERS | {"recolorImage": ANSWERS["recolorImage"].replace(OWN_SUM, distance)}
        (before, theirs), (now, ours) = run_part2(old, answers), run_part2(ROOT, answers)
        same = "yes" if all(map(np.array_equal, ours, theirs)) else "NO"
        print(f"| {label} | {before:.1f} | {now:.1f} | {before / now:.2f} | {same} |", flush=True)


if __name__ == "__main__":
    named = [word for word in sys.argv[1:] if word != "--cpu"]
    with tempfile.TemporaryDirectory() as scratch:
        main(checked_out(named[0] if named else "505c8c7", Path(scratch)))
