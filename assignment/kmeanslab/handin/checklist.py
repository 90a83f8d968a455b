"""The checklist that submit() ends with, as text and as HTML."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Literal

from ..shape import Shape

_SIGNS = {"done": ("✓", "#009e73"), "todo": ("✗", "#d55e00"), "note": ("•", "#888")}
_WORDS = {"done": "ok", "todo": "TO DO", "note": "note"}


@dataclass(frozen=True)
class Item:
    mark: Literal["done", "todo", "note"]
    subject: str
    text: str


@dataclass
class Checklist:
    sections: dict[str, list[Item]]
    zip_path: Path
    shape: Shape

    def todo(self) -> list[Item]:
        return [item for items in self.sections.values() for item in items if item.mark == "todo"]

    def headline(self) -> str:
        if not (count := len(self.todo())):
            return "Your zip is made, and nothing on the checklist is missing."
        things = "1 thing needs" if count == 1 else f"{count} things need"
        return f"Your zip is made, but {things} a look. Mend what you can, and run this again."

    def last_step(self) -> str:
        place = self.shape.lms or "the course's website"
        due = f" It is due {self.shape.due}." if self.shape.due else ""
        team = " One upload counts for the whole team." if self.shape.in_teams else ""
        return f"Nothing is handed in yet. Upload {self.zip_path} to {place}.{due}{team}"

    def __str__(self) -> str:
        lines = [self.headline()]
        for title, items in self.sections.items():
            lines += ["", title, *(f"  {_WORDS[i.mark]:5} {i.subject}: {i.text}" for i in items)]
        return "\n".join([*lines, "", self.last_step()])

    def html(self) -> str:
        parts = [_banner(self.headline(), _SIGNS["todo" if self.todo() else "done"][1])]
        for title, items in self.sections.items():
            parts += [f'<p style="margin:.8em 0 .2em"><b>{title}</b></p>', *map(_row, items)]
        parts.append(_banner(self.last_step(), "#0072b2"))
        # The classes keep MathJax away from a $ in a student's text.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:58em;line-height:1.45;'
            f'overflow-wrap:anywhere">{"".join(parts)}</div>'
        )


def _row(item: Item) -> str:
    sign, colour = _SIGNS[item.mark]
    return (
        '<div style="display:flex;gap:.6em;margin:.15em 0">'
        f'<b role="img" aria-label="{_WORDS[item.mark]}" style="flex:0 0 1em;color:{colour}">'
        f'{sign}</b><span style="flex:0 0 min(17em,35%)">{escape(item.subject)}</span>'
        f"<span>{escape(item.text)}</span></div>"
    )


def _banner(text: str, colour: str) -> str:
    return (
        f'<p style="margin:.9em 0 0;padding:.6em .8em;border-left:4px solid {colour};'
        f'background:{colour}22"><b>{escape(text)}</b></p>'
    )
