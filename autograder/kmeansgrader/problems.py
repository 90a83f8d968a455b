"""Why a student needs the instructor's attention."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """Code decides by `kind`, `parts` and `notebook`. The words are for people alone."""

    kind: str  # such as "namesakes" or "toolbox"
    text: str  # what is wrong, in one sentence
    remedy: str = ""  # what to do, beyond `lines` and `parts`
    lines: tuple[str, ...] = ()  # lines for overrides.txt, of which the instructor picks one
    parts: tuple[str, ...] = ()  # cells for which a person's marks settle it
    notebook: str = ""  # the notebook that it is about, if any
    can_accept: bool = True  # whether a `settled` line can let it stand
