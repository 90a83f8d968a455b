"""Calling a student's function: the time limit, silence and the toolbox rule."""
