"""The project's fixed names, and where its data files are."""

from pathlib import Path

PART1 = "part1_kmeans.ipynb"
PART2 = "part2_image_compression.ipynb"
REPORT = "report.ipynb"
NOTEBOOKS = (PART1, PART2, REPORT)
WORKSHEET = "TeamWorksheet.xlsx"
KEPT_RUNS = "kept_runs.json"
EXPLORER_SETTINGS = "explorer_settings.json"
STUDENT_FILES = (KEPT_RUNS, EXPLORER_SETTINGS)  # what the explorers write beside the notebooks

# The five functions in the order they are written, each with its notebook.
FUNCTIONS = {
    "labelKMeans": PART1,
    "kMeansCompute": PART1,
    "imageCompress": PART2,
    "recolorImage": PART2,
    "compressionRatio": PART2,
}
OTHER_SPELLINGS = {"labelsKMeans": "labelKMeans"}


def may_call(function: str) -> list[str]:
    """The functions that this one may build on, without paying again for their mistakes."""
    order = list(FUNCTIONS)
    earlier = order[: order.index(function)] if function in order else []
    return [*earlier, "recolorImage"] if function == "imageCompress" else earlier


def find_data(name_or_path: str | Path, suffix: str = "") -> Path:
    """The file at this path, or of this name in the data folder; `suffix` may be left off."""
    package = Path(__file__).resolve().parent
    # In a handout the data is beside this package; in the repository it is one level further up.
    folders = [Path(), Path("data"), package.parent / "data", package.parent.parent / "data"]
    given = Path(name_or_path).expanduser()
    for folder in folders:
        for path in (folder / given, folder / f"{given}{suffix}"):
            if path.is_file():
                return path
    raise FileNotFoundError(
        f"There is no file called '{name_or_path}' in {Path.cwd()} or in its data folder. "
        "Check the spelling and the ending, or copy the file there."
    )
