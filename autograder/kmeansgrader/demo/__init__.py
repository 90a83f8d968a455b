"""A made-up class, taken from its uploads to the LMS's grade file."""

from pathlib import Path


def demo(root: Path) -> list[str]:
    """Make a course and a class in this folder, grade it, and say where to look."""
    from .tour import tour  # loads the whole grader, which users of demo.work do not need

    return tour(root)
