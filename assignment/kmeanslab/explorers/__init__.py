"""The three explorers, which draw what the student's own functions compute.

run:       the means after 0, 1, 2, ... iterations from one start (runs.py, recorded.py).
scene:     one picture and its caption, in a slow backdrop and a quick overlay (painter.py).
explorer:  controls above a scene (explorer.py; steps.py, sweep.py, compression.py).
"""
