"""Regenerate the files in assignment/ that come from the masters: `make assignment`."""

import shutil
import tempfile
from pathlib import Path

from kmeansgrader.materials import HANDOUT
from kmeansgrader.release.stage import init

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        release = init(Path(folder)).release
        for path in [
            release / "GUIDE.md",
            *release.glob("*.ipynb"),
            *release.glob("kmeanslab/**/*.json"),
        ]:
            shutil.copyfile(path, HANDOUT / path.relative_to(release))
