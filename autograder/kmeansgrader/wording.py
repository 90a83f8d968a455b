"""How points and parts are written, the same on every page and in every table."""

from collections.abc import Iterable

TITLES = {
    "results": "Report (a): results",
    "applications": "Report (b): applications",
    "reflection": "Reflection",
    "teamwork": "Teamwork and worksheet",
    "discussion": "Discussion board",
}


def number(points: float | None) -> str:
    """27.5, not 27.50; empty for points that nobody knows yet."""
    return "" if points is None else f"{round(points, 2) + 0.0:g}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def title(cell: str) -> str:
    """What a student would call the cell with this grade_id."""
    return TITLES.get(cell, cell.removeprefix("test_").replace("_", " "))


def some(names: Iterable[str], most: int = 8) -> str:
    """A list short enough for one line of the terminal."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
