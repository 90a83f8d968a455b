"""How far a function is from right, and in which line: a search through small, generic edits.

It holds no solution. An edit counts because the cases pass after it, and is never shown.
"""

from .diagnosis import Diagnosis, diagnose
from .program import Program

__all__ = ["Diagnosis", "Program", "diagnose"]
