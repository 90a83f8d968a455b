"""Running students' code where it can do no harm and cannot reach the verdict.

proxy.py is the grader's side, worker.py the student's; wire.py is what passes between them.
"""
