"""LaTeX formulas as Typst, each tried alone so that a bad one costs only itself."""

import json
import re

from .engines import Node, Typesetter, pandoc, quoted, raw

BETWEEN = "\n// next formula\n"

# pandoc writes some names that Typst 0.15 has dropped. Every version knows the symbols themselves.
SYMBOLS = {
    "sect": "∩",
    "sect.big": "⋂",
    "sect.sq": "⊓",
    "sect.double": "⋒",
    "times.circle": "⊗",
    "times.circle.big": "⨂",
    "dot.circle": "⊙",
    "dot.circle.big": "⨀",
    "minus.circle": "⊖",
    "bracket.l.double": "⟦",
    "bracket.r.double": "⟧",
    "parallel": 'class("normal", ‖)',  # \| is a norm's bar here, and wants no space around it
}
_STRING_OR_NAME = re.compile(r'\\.|"(?:\\.|[^"\\])*"|[a-z]+(?:\.[a-z]+)*')


def typeset_formulas(formulas: list[Node], tree: Node, typesetter: Typesetter) -> list[str]:
    """Turn these Math nodes of the tree into Typst. Returns a sentence on each that stays LaTeX."""
    blocks = [
        block for math in formulas for block in ({"t": "Plain", "c": [math]}, raw("Block", BETWEEN))
    ]
    converted = pandoc(json.dumps(tree | {"blocks": blocks}), "json", "typst").split(BETWEEN)
    sources = [_modernised(source.strip()) for source in converted[: len(formulas)]]
    all_good = typesetter.accepts("\n\n".join(filter(_is_maths, sources)))
    flaws = []
    for math, source in zip(formulas, sources, strict=True):
        tex = " ".join(math["c"][1].split())
        if _is_maths(source) and (all_good or typesetter.accepts(source)):
            math.update(raw("Inline", source))
        else:
            math.update(raw("Inline", f"#raw({quoted(tex)});"))
            flaws.append(f"The formula {tex[:60]} could not be typeset, and is printed as typed.")
    return flaws


def _is_maths(source: str) -> bool:
    # pandoc escapes what it cannot read, but not what it puts inside #hide[...].
    return source.startswith("$") and "#hide[" not in source


def _modernised(source: str) -> str:
    source = re.sub(r"(?<=\d) \\, (?=\d{3}\b)", r' class("normal", \\,)', source)  # 393{,}216
    return _STRING_OR_NAME.sub(lambda found: SYMBOLS.get(found[0], found[0]), source)
