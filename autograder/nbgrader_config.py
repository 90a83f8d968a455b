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

# ---- For nbgrader. Leave nbgrader_config.json as it is: it plugs the grader in. ----

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
