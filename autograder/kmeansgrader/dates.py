"""Dates as an LMS writes them in a folder's name, and as an instructor types them."""

import re
from datetime import datetime
from functools import cache, lru_cache

from dateutil import parser

from .names import words

# "105 PM" is 1:05 PM. Unzipping tools put other signs in the place of a colon.
CLOCK = re.compile(
    r"(?:\s+at\s+|[\s,]+|(?<=\d)T)(\d{1,2})(?:[:_.h]?(\d\d)(?::(\d\d))?|(?=\s*[ap]))"
    r"\s*(?:([ap])\.?m\.?)?$",
    re.IGNORECASE,
)
ANY_CLOCK = re.compile(r"(?<!\d)(\d\d?) ?[:_.h]? ?(\d\d)(?:[:.]\d\d)?(?!\d)(\D*)$")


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


@lru_cache(1024)  # asked once for each file of an upload
def lms_time(text: str) -> str:
    """A day and a clock time in any language, as timestamp.txt has them; empty unless certain."""
    text = " ".join(text[:100].split())
    clock = ANY_CLOCK.search(text)
    if not clock or not re.search(r"\d{4}", text[: clock.start()]):
        return ""
    return str(parse_time(text) or _translated(text[: clock.start()], clock) or "")


def _translated(day: str, clock: re.Match[str]) -> datetime | None:
    """The one time that these words give in all the languages that have them."""
    known, found = f" {' '.join(words(f'{day} {clock[3]}'))} ", set()
    for months, weekdays, halves in _calendars():
        half = next((half for name, half in halves if f" {name} " in known), "")
        dates = ["-".join(re.findall(r"\d+", day))]  # as numbers, with the year first
        for name, month in (pair for pair in months if f" {pair[0]} " in known):
            rest = sorted(re.findall(r"\d+", known.replace(f" {name} ", " ", 1)), key=len)
            dates += [f"{rest[1]}-{month}-{rest[0]}"] if len(rest) == 2 else []
        for time in filter(None, (parse_time(f"{d} {clock[1]}:{clock[2]}{half}") for d in dates)):
            found.add(((f" {weekdays[time.weekday()]} " in known, bool(half)), time))
    best = {time for fit, time in found if fit == max(found)[0]}
    return best.pop() if len(best) == 1 else None


@cache
def _calendars() -> list[tuple[list[tuple[str, int]], dict[int, str], list[tuple[str, str]]]]:
    """Each language's months, its days of the week, and its words for am and pm."""
    from babel import Locale, localedata  # takes a second, and English needs none of it

    def plain(name: str) -> str:
        return " ".join(words(name))

    codes = [code for code in localedata.locale_identifiers() if code.isalpha() and len(code) == 2]
    calendars = []
    for locale in map(Locale.parse, [*codes, "zh_Hant"]):
        forms = [
            names[width] for names in locale.months.values() for width in ("wide", "abbreviated")
        ]
        months = [(plain(name), n) for form in forms for n, name in form.items()]
        weekdays = {n: plain(name) for n, name in locale.days["format"]["wide"].items()}
        periods = [locale.day_periods["format"][width] for width in ("wide", "abbreviated")]
        halves = [
            (name, half)
            for half in ("am", "pm")
            for name in (*(plain(names.get(half, half)) for names in periods), half)
        ]
        calendars.append(([m for m in months if not m[0].isdigit()], weekdays, halves))
    return calendars
