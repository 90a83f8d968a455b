"""Running students' code where it can do no harm and cannot reach the verdict.

launch.py picks a way from confine/ that passes proof.py. processes.py starts each worker, which
begins in child.py. session.py and proxy.py are the grader's side, worker.py is the student's, and
wire.py is what passes between them.
"""
