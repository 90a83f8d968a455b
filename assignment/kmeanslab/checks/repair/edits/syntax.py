"""Edits to a text that Python cannot read, near the line at which it gives up."""

import re
import warnings
from collections.abc import Iterator
from itertools import accumulate

from . import causes as why
from .source import Edit

_TOKEN = re.compile(r"\w+(?:\.\d+)?|[^\w\s]+?")
# Habits from MATLAB, C and paper. One habit is one mistake, however often it shows.
_HABITS = {
    r"^([ \t]*(?:if|elif|else|for|while|def)\b[^#\n:]*?)[ \t]*(#.*)?$": r"\1:",
    r"^[ \t]*end\b.*": "",
    r"%.*": "",
    r"\belse ?if\b": "elif",
    r"&&": " and ",
    r"\|\|": " or ",
    r"~=|<>": "!=",
    r"=([<>])": r"\1=",
    r"[!~](?!=)": " not ",
    r"\+\+": " += 1",
    r"\.?\^": "**",
    r"(?<!\d)\.([*/])": r"\1",
    r"\bfor (\w+) ?= ?([^:\n]+):([^:\n]+):?": r"for \1 in range(\2 - 1, \3):",
    r"\b(\w+)\(([^()\n]*)\)(?= *[-+]?=[^=])": r"\1[\2]",
    r"\b(\w+)\(([^()\n]*:[^()\n]*)\)": r"\1[\2]",
    r"\b(\d+)(?![eE]-?\d)(?=[A-Za-z(])": r"\1 * ",
    r"\t": "    ",
    r"\xa0": " ",
}


def error_line(text: str) -> int | None:
    """The number of the line at which Python gives up, or None if it reads the text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return None


def edits(text: str, number: int) -> Iterator[Edit]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    number = min(number, len(lines))
    for pattern, new in _HABITS.items():
        found = list(re.finditer(pattern, text, re.MULTILINE))
        if any(starts[number - 1] <= match.start() < starts[number] for match in found):
            splices = tuple((*match.span(), match.expand(new)) for match in found)
            yield Edit(1, why.SYNTAX, (number,), splices)
    indents = sorted({line[: len(line) - len(line.lstrip())] for line in lines if line.strip()})
    above = [n for n in range(number - 1, 0, -1) if lines[n - 1].split("#")[0].strip()]
    for oddness, n in enumerate([number, *above[:1]], 2):
        line, start = lines[n - 1].split("#")[0].rstrip(), starts[n - 1]
        first = start + len(line) - len(line.lstrip())
        for indent in dict.fromkeys([*indents, *(indent + "    " for indent in indents)]):
            yield Edit(oddness, why.PLACE, (n,), ((start, first, indent),))
        for token in reversed(list(_TOKEN.finditer(line))):
            left, right = start + token.start(), start + token.end()
            options = [(right, right, sign) for sign in (":", ")", "]", ",", "*", "(", "[", "=")]
            options += [(left, right, new) for new in ("", *")]:,", "in")]
            yield from (Edit(oddness, why.SYNTAX, (n,), (option,)) for option in options)
