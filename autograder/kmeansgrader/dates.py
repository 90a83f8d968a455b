"""Dates as an LMS writes them in a folder's name, and as an instructor types them."""

import re
from datetime import datetime
from functools import lru_cache

from dateutil import parser

# "105 PM" is 1:05 PM. Unzipping tools put other signs in the place of a colon.
CLOCK = re.compile(
    r"(?:\s+at\s+|[\s,]+|(?<=\d)T)(\d{1,2})(?:[:_.h]?(\d\d)(?::(\d\d))?|(?=\s*[ap]))"
    r"\s*(?:([ap])\.?m\.?)?$",
    re.IGNORECASE,
)


@lru_cache(1024)  # asked once for each file of an upload
def parse_time(text: str) -> datetime | None:
    """The time meant, or None unless it is certain. A day alone means the end of that day."""
    text = " ".join(text[:100].split())
    if day := _day(text):
        return day.replace(hour=23, minute=59, second=59)
    if not (clock := CLOCK.search(text)) or not (day := _day(text[: clock.start()])):
        return None
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4] in "pP") if 1 <= hour <= 12 else 24
    valid = hour < 24 and minute < 60 and second < 60
    return day.replace(hour=hour, minute=minute, second=second) if valid else None


def _day(text: str) -> datetime | None:
    """Year first, or with the month as a word: 05/10/2026 is May to some and October to others."""
    numbers = re.findall(r"\d+", text)
    year_first = re.fullmatch(r"\d{4}[-/.]\d\d?[-/.]\d\d?", text)
    in_words = len(numbers) == 2 and sorted(map(len, numbers)) in ([1, 4], [2, 4])
    if not (year_first or in_words):
        return None
    try:
        # Whatever the text leaves out comes from the default, and so differs between the two.
        days = {parser.parse(text, default=datetime(n, n, n), ignoretz=True) for n in (1, 3)}
    except (ValueError, OverflowError):
        return None
    day = days.pop()
    return None if days or day.hour or day.minute else day
