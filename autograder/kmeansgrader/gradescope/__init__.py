"""Grading on Gradescope: package.py writes the autograder, and run.py is what runs there."""
