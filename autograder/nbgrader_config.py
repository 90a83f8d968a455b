# Settings of a k-means course. `kmeans-course` and `nbgrader` both read this file.
from pathlib import Path

c = get_config()  # noqa: F821

# ---- Yours to change ----

# The hidden tests draw their inputs from this number. Keep it from students.
c.KMeans.seed = 0

# The course's name, and where students hand in, as the handout says them.
c.KMeans.name = ""
c.KMeans.lms = ""

# False gives nothing for a function that does not run, however near to right it is.
c.KMeans.credit_for_broken_code = True

# The zone of the deadline and of the LMS's times, such as "America/New_York".
c.KMeans.timezone = ""

# The deadline, as your LMS shows times, such as "2027-04-16 23:59". Empty: nobody is late.
c.KMeans.due = ""
c.KMeans.grace_minutes = 15
c.KMeans.late_percent_per_day = 10

# The manual items that are marked for each person. The others are marked once for each team.
c.KMeans.personal_items = ["reflection", "discussion"]

# Files of your own in source/kmeans that students get too, such as ["notes.pdf", "data/iris.csv"].
c.KMeans.handout_files = []

# True runs students' code with your own rights: it could read solutions and change marks.
c.KMeans.unconfined = False

# ---- How the grader plugs into nbgrader ----

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", "data"]
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.LockCells",
    "nbgrader.preprocessors.ClearSolutions",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "kmeansgrader.plugins.FollowCells",
    "nbgrader.preprocessors.SaveCells",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
]
c.GenerateAssignment.exporter_class = "kmeansgrader.plugins.Releaser"
c.Autograde.exporter_class = "kmeansgrader.plugins.Grader"
c.Autograde.force = True  # the grader itself knows what has changed, dated or not
c.Autograde.permissions = 644
c.GenerateFeedback.exporter_class = "kmeansgrader.results.plugins.FeedbackExporter"
c.GenerateFeedback.preprocessors = []
c.GenerateFeedback.force = True
c.ExportApp.plugin_class = "kmeansgrader.results.plugins.MarksExport"
