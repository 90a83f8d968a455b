"""A verdict as HTML. Styles are inline and text takes the page's colour, so any theme suits."""

from html import escape
from typing import Any

from .distances import DISTANCES
from .pictures import pictures
from .verdict import Verdict
from .wording import Finding, written

GREEN, ORANGE, GREY = "#009E73", "#D55E00", "#888888"
_CODE = "margin:0;padding:0;background:none;white-space:pre-wrap;font-size:12px;line-height:1.35"
_CELL = "text-align:left;vertical-align:top;padding:3px 18px 3px 0;border:none;background:none"


def check_card(verdict: Verdict, first: str = "") -> str:
    """The self-check's card. It explains one failure; `first` is something to say before that."""
    if verdict.passed:
        return _frame(GREEN, f"✓ {verdict.headline}", _paragraph(progress(verdict)))
    finding = verdict.shown[0]
    body = _paragraph(first, "font-weight:600") + _explanation(finding)
    body += _paragraph(progress(verdict), "opacity:.8")
    if finding.kind == "unwritten":
        return _frame(GREY, f"○ {verdict.headline}", body)
    return _frame(ORANGE, f"✗ {verdict.headline}", body)


def progress(verdict: Verdict) -> str:
    """Which rules hold, and which others wait."""
    if verdict.passed:
        return "Checked: " + ", ".join(rule.name for rule in verdict.rules) + "."
    if not verdict.kept or verdict.untried:
        return ""
    others = f" Also failing: {', '.join(verdict.failed[1:])}." if verdict.failed[1:] else ""
    return f"No fault found so far in {len(verdict.kept)} of {len(verdict.rules)} rules.{others}"


def feedback_card(verdict: Verdict, points: float, public: Verdict | None) -> str:
    """Points per rule, with explanations. Every example is from `public`, none from `verdict`."""
    unit, rows = points / sum(rule.weight for rule in verdict.rules), []
    for rule in verdict.rules:
        kept = rule in verdict.kept
        mark = f'<b style="color:{GREEN if kept else ORANGE}">{"✓" if kept else "✗"}</b>'
        earned = f"{round(unit * rule.weight * kept, 2):g} / {round(unit * rule.weight, 2):g}"
        earned = f'<span style="white-space:nowrap">{earned}</span>'
        rows.append([f"{mark}&nbsp;{escape(rule.name)}", earned, escape(rule.sentence)])
    body = _table(rows)
    if not verdict.kept and not verdict.refusal:
        body += _paragraph("The rules earn points only once the function does its basic job.")
    elif verdict.untried:
        body += _paragraph("After several endless loops, the remaining rules were not tried.")
    examples = {} if public is None else dict(public.findings)
    if public and public.refusal:
        examples[public.refusal.rule.name] = public.refusal
    for finding in verdict.shown:
        body += _paragraph(f"{verdict.name} {finding.summary}", "font-weight:600;margin-top:14px")
        example = examples.get(finding.rule.name)
        body += _explanation(example) if example else _paragraph(finding.fault.cause)
    title = f"{verdict.name}: {round(verdict.fraction * points, 2):g} of {points:g}"
    return _frame(GREEN if verdict.passed else ORANGE, title, body)


def _explanation(finding: Finding) -> str:
    error = _code("\n".join(finding.error_lines())) if finding.failure else ""
    if not finding.has_example:
        return _paragraph(finding.fault.cause) + error * (finding.kind == "toolbox")
    html = _paragraph(finding.rule.sentence, label="The rule:") * (finding.kind != "nothing")
    html += _paragraph(finding.fault.cause, label="Likely cause:")
    if error:
        html += f'<div style="margin:6px 0;padding:6px 10px;background:#8882">{error}</div>'
    html += _paragraph(finding.fault.detail)
    columns = [_inputs(finding.inputs()), _comparison(finding)]
    boxes = "".join(f'<div style="margin-right:24px">{column}</div>' for column in columns)
    return f'{html}<div style="display:flex;flex-wrap:wrap;overflow-x:auto">{boxes}</div>'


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
    headings = ("Before", "After") if finding.changed else ("Expected", "Yours")
    rows = [["", *(f"<b>{heading}</b>" for heading in headings)]]
    for name, expected, got in compared:
        ours, theirs = written(expected), written(got)
        rows.append([_code(name), _code(ours), _code(theirs, differs=ours != theirs)])
    if not (drawn := pictures(finding)):
        return _table(rows)
    return _table([*rows, ["", *drawn[:2]]]) + _paragraph(drawn[2], "opacity:.8;font-size:12px")


def _frame(colour: str, title: str, body: str) -> str:
    # The two class names keep MathJax from reading a student's $ as the start of a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border:1px solid #8886;'
        f"border-left:5px solid {colour};border-radius:6px;padding:10px 14px;margin:6px 0;"
        f'max-width:900px;line-height:1.45"><div style="font-size:1.1em;font-weight:600">'
        f"{escape(title)}</div>{body}</div>"
    )


def _paragraph(text: str, style: str = "", label: str = "") -> str:
    label = f"<b>{label}</b> " if label else ""
    return f'<div style="margin:6px 0;{style}">{label}{escape(text)}</div>' if text else ""


def _code(text: str, differs: bool = False) -> str:
    return f'<pre style="{_CODE}{";background:#D55E0028" * differs}">{escape(text)}</pre>'


def _table(rows: list[list[str]]) -> str:
    cells = ("".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in cells)
    style = "border-collapse:collapse;table-layout:auto;width:auto;margin:6px 0;font-size:inherit"
    return f'<table style="{style}">{body}</table>'
