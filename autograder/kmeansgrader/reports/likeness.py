"""Finding nearly identical texts, in a time that grows only with their total length."""

import re
from collections import Counter, defaultdict
from itertools import chain

Phrase = tuple[str, str, str]  # three words in a row

ALIKE = 0.6  # the share of the shorter text's phrases that the other must have
MOST_LEADS = 8  # texts remembered for each phrase: one that many use tells nothing
WORD = re.compile(r"[^\W\d_]{2,}")  # no numbers, which right answers share


def phrases(text: str) -> set[Phrase]:
    words = WORD.findall(text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


def alike(texts: list[set[Phrase]], whole: bool = False) -> list[list[int]]:
    """Groups of two or more places in `texts`, each like the first of its group.

    A text is like one that it is part of, unless they must be alike as a `whole`.
    """
    groups: dict[int, list[int]] = {}
    leads: dict[Phrase, list[int]] = defaultdict(list)
    size = max if whole else min
    for place, text in enumerate(texts):
        shared = Counter(chain.from_iterable(leads.get(phrase, ()) for phrase in text))
        for first in sorted(shared, key=lambda first: (-shared[first], first))[:3]:
            if len(text & texts[first]) >= ALIKE * size(len(text), len(texts[first])):
                groups[first].append(place)
                break
        else:
            groups[place] = [place]
            for phrase in text:
                if len(leads[phrase]) < MOST_LEADS:
                    leads[phrase].append(place)
    return [group for group in groups.values() if len(group) > 1]


def pieces(text: str, shared: set[Phrase]) -> list[str]:
    """The text cut up so that every second piece is made of these phrases."""
    words = list(WORD.finditer(text))
    cuts = [0]
    for three in zip(words, words[1:], words[2:], strict=False):
        if tuple(word[0].casefold() for word in three) in shared:
            if len(cuts) > 1 and three[0].start() <= cuts[-1]:
                cuts[-1] = three[2].end()
            else:
                cuts += [three[0].start(), three[2].end()]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
