"""The notebooks that formgrader shows: a student's work, made safe and put in order."""
