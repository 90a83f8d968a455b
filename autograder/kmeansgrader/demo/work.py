"""A team's hand-in, built from the released notebooks and given answers."""

import json
from collections.abc import Mapping
from pathlib import Path


def student_files(release: Path, answers: Mapping[str, str]) -> dict[str, bytes]:
    """The notebooks by file name, with each answer typed into the cell of that grade_id."""
    files, unused = {}, dict(answers)
    for path in sorted(release.glob("*.ipynb")):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = unused.pop(grade_id, cell["source"])
        files[path.name] = json.dumps(notebook, indent=1).encode()
    if unused:
        raise KeyError(f"The notebooks in {release} have no cell called {min(unused)}.")
    return files
