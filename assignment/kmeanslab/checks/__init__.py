"""One table of rules, for the self-check and for the hidden tests.

table.py has the vocabulary, each *_rules.py one function's rules, verdict.py the judging, and
repair/ the search for the line at fault.
"""

from .selfcheck import broken_earlier, check, self_check
from .tasks import PUBLIC_FILE, describe_rules, public_cases

__all__ = ["PUBLIC_FILE", "broken_earlier", "check", "describe_rules", "public_cases", "self_check"]
