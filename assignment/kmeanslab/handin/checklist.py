"""The checklist that submit() ends with, as text and as HTML."""

from dataclasses import dataclass, field
from html import escape
from typing import Literal

Mark = Literal["done", "todo", "note"]

_SIGNS = {"done": ("✓", "#009e73"), "todo": ("✗", "#d55e00"), "note": ("•", "#888")}
_WORDS = {"done": "ok   ", "todo": "TO DO", "note": "note "}


@dataclass(frozen=True)
class Item:
    mark: Mark
    subject: str
    text: str


@dataclass
class Checklist:
    sections: dict[str, list[Item]] = field(default_factory=dict)
    alarms: list[str] = field(default_factory=list)  # the zip may not hold what they think it does
    zip_path: str = ""

    def todo(self) -> list[Item]:
        return [item for items in self.sections.values() for item in items if item.mark == "todo"]

    def headline(self) -> str:
        count = len(self.todo())
        if not count:
            return "Your zip is made, and nothing on the checklist is missing."
        things = "1 thing needs" if count == 1 else f"{count} things need"
        return (
            f"Your zip is made, but {things} a look. Mend what you can, save, and run this again."
        )

    def last_step(self) -> str:
        return (
            f"Nothing is handed in yet. Upload {self.zip_path} to the assignment's page on your "
            "course website. One upload counts for the whole team."
        )

    def __str__(self) -> str:
        lines = [self.headline(), *(f"WARNING: {alarm}" for alarm in self.alarms)]
        for title, items in self.sections.items():
            lines += ["", title, *(f"  {_WORDS[i.mark]} {i.subject}: {i.text}" for i in items)]
        return "\n".join([*lines, "", self.last_step()])

    def html(self) -> str:
        parts = [f'<p style="font-size:1.15em;margin:0"><b>{self.headline()}</b></p>']
        parts += [_banner(alarm, "#d55e00") for alarm in self.alarms]
        for title, items in self.sections.items():
            parts += [f'<p style="margin:.8em 0 .2em"><b>{title}</b></p>', *map(_row, items)]
        parts.append(_banner(self.last_step(), "#0072b2"))
        # The classes keep MathJax away from a $ in a student's text.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:58em;line-height:1.45;'
            f'padding:1em;border:1px solid #8886;border-radius:6px">{"".join(parts)}</div>'
        )


def _row(item: Item) -> str:
    sign, colour = _SIGNS[item.mark]
    return (
        '<div style="display:flex;gap:.6em;margin:.15em 0;overflow-wrap:anywhere">'
        f'<b role="img" aria-label="{_WORDS[item.mark].strip()}" '
        f'style="flex:0 0 1em;color:{colour}">{sign}</b>'
        f'<span style="flex:0 0 17em">{escape(item.subject)}</span>'
        f"<span>{escape(item.text)}</span></div>"
    )


def _banner(text: str, colour: str) -> str:
    return (
        f'<p style="margin:.9em 0 0;padding:.6em .8em;border-left:4px solid {colour};'
        f'background:{colour}22;overflow-wrap:anywhere"><b>{escape(text)}</b></p>'
    )
