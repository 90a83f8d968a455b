"""One table of rules, for the self-check and for the hidden tests.

table.py has the vocabulary, each *_rules.py one function's rules, and verdict.py the judging.
"""

from .cards import feedback_card
from .selfcheck import check, self_check
from .table import Case
from .tasks import PUBLIC_FILE, describe_rules, draw, public_cases, write_public
from .verdict import Verdict, judge

__all__ = [
    "PUBLIC_FILE",
    "Case",
    "Verdict",
    "check",
    "describe_rules",
    "draw",
    "feedback_card",
    "judge",
    "public_cases",
    "self_check",
    "write_public",
]
