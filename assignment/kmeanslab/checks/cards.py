"""A verdict as HTML. Styles are inline and text takes the page's colour, so any theme suits."""

from html import escape
from typing import Any

from .distances import DISTANCES
from .sketches import sketches
from .verdict import Verdict
from .wording import Clue, Finding, paragraphs, written

GREEN, ORANGE, GREY = "#009E73", "#D55E00", "#888888"
_CODE = "margin:0;padding:0;background:none;white-space:pre-wrap;font-size:12px;line-height:1.35"
_CELL = "text-align:left;vertical-align:top;padding:3px 10px 3px 0;border:none;background:none"


def check_card(verdict: Verdict, clue: Clue, remark: str = "") -> str:
    """The self-check's card. It explains one failure; `remark` is something to say before that."""
    if verdict.passed:
        return frame(GREEN, f"✓ {verdict.headline}", paragraph(progress(verdict)))
    finding = verdict.findings[0]
    body = paragraph(remark, "font-weight:600") + explanation(finding, clue)
    body += paragraph(progress(verdict), "opacity:.8")
    if finding.kind == "unwritten":
        return frame(GREY, f"○ {verdict.headline}", body)
    return frame(ORANGE, f"✗ {verdict.headline}", body)


def progress(verdict: Verdict) -> str:
    """Which rules were checked, or which others fail."""
    if verdict.passed:
        return "Checked: " + ", ".join(rule.name for rule in verdict.rules) + "."
    if not verdict.works:
        return ""  # the other rules cannot be judged yet
    others = ", ".join(finding.name for finding in verdict.findings[1:])
    return "It is right on ordinary data." + (f" Also failing: {others}." if others else "")


def explanation(finding: Finding, clue: Clue) -> str:
    """One failure: the words, the student's lines, and the call with both results."""
    html = ""
    for label, words, code in paragraphs(finding, clue):
        html += paragraph(words, label=label)
        if code:
            html += (
                f'<div style="margin:6px 0;padding:6px 10px;background:#8882">{_code(code)}</div>'
            )
    if not finding.has_example:
        return html
    columns = [_inputs(finding.inputs()), _comparison(finding)]
    boxes = "".join(f'<div style="max-width:100%">{column}</div>' for column in columns)
    return f'{html}<div style="display:flex;flex-wrap:wrap;gap:0 24px">{boxes}</div>'


def _inputs(given: dict[str, Any]) -> str:
    rows = [["<b>Called with</b>", ""]]
    for name, value in given.items():
        about = value.__doc__ if callable(value) and value is not DISTANCES["euclidean"] else ""
        about = f'<div style="max-width:15em;opacity:.8">{escape(about)}</div>' if about else ""
        rows.append([_code(name), _code(written(value)) + about])
    return _table(rows)


def _comparison(finding: Finding) -> str:
    if not (compared := finding.comparison()):
        return ""
    headings = ("Before", "After") if finding.kind == "changed" else ("Expected", "Yours")
    rows = [["", *(f"<b>{heading}</b>" for heading in headings)]]
    for name, expected, got in compared:
        ours, theirs = written(expected), written(got)
        rows.append([_code(name), _code(ours), _code(theirs, differs=ours != theirs)])
    if not (drawn := sketches(finding)):
        return _table(rows)
    return _table([*rows, ["", *drawn[:2]]]) + paragraph(drawn[2], "opacity:.8;font-size:12px")


def frame(colour: str, title: str, body: str) -> str:
    # The two class names keep MathJax from reading a student's $ as the start of a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border:1px solid #8886;'
        f"border-left:5px solid {colour};border-radius:6px;padding:10px 14px;margin:6px 0;"
        f"max-width:900px;overflow-wrap:break-word;overflow-x:auto;"
        f'line-height:1.45"><div style="font-size:1.1em;font-weight:600">'
        f"{escape(title)}</div>{body}</div>"
    )


def paragraph(text: str, style: str = "", label: str = "") -> str:
    label = f"<b>{label}</b> " if label else ""
    return f'<div style="margin:6px 0;{style}">{label}{escape(text)}</div>' if text or label else ""


def _code(text: str, differs: bool = False) -> str:
    shade = ";background:#D55E0028" if differs else ""
    return f'<pre style="{_CODE}{shade}">{escape(text)}</pre>'


def _table(rows: list[list[str]]) -> str:
    cells = ("".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in cells)
    style = "border-collapse:collapse;table-layout:auto;width:auto;margin:6px 0;font-size:inherit"
    return f'<table style="{style}">{body}</table>'
