"""Where a course's nbgrader_config.py finds the plugins for export and feedback."""
