"""The main path on any system: demo, init, a student's self-checks and submit(), and grade.

Usage: python smoke.py NEW_FOLDER
"""

import shutil
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from kmeansgrader.course import Course  # noqa: E402
from kmeansgrader.sandbox.launch import ways  # noqa: E402
from kmeanslab.project import FUNCTIONS  # noqa: E402
from samples import FULL, answer, hand_in, table, write_files  # noqa: E402


def python(*arguments, cwd=None):
    print("python", *arguments, flush=True)
    subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, check=True)


def main(folder):
    # First, because Wine is slow once a Jupyter kernel has run in it.
    python("-m", "kmeansgrader", "demo", folder / "demo")

    root, student, uploads = folder / "the course", folder / "Zoë's project", folder / "uploads"
    python("-m", "kmeansgrader", "init", root)

    shutil.unpack_archive(root / "handout.zip", student)
    project = next(student.rglob("kmeanslab")).parent
    write_files(project, hand_in(Course(root)))
    lines = ["import numpy as np", "from kmeanslab import *", *map(answer, FUNCTIONS)]
    lines += [*(f"check({name})" for name in FUNCTIONS), "submit(minutes=20)"]
    write_files(project, {"steps.py": "\n".join(lines).encode()})
    python("-X", "utf8", "steps.py", cwd=project)
    (handed_in,) = project.glob("*.zip")
    shutil.unpack_archive(handed_in, uploads / "zoe")
    assert len(list(uploads.rglob("*.pdf"))) == 2

    python("-m", "kmeansgrader", "grade", root, uploads, *([] if ways() else ["--unconfined"]))
    row = table(root / "results" / "scores.csv")["zoe"]
    assert [float(row[name]) for name in FUNCTIONS] == FULL, row

    print("All passed.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
