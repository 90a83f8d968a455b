"""Where a config of format 1 looks for these two, until its course is first opened."""

from ..plugins import FeedbackExporter, MarksExport

__all__ = ["FeedbackExporter", "MarksExport"]
