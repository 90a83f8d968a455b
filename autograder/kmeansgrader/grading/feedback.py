"""An assessment as it is told: to the student by public examples, to the instructor whole."""

from kmeanslab.checks.cards import GREEN, ORANGE, explanation, frame, paragraph
from kmeanslab.checks.wording import NO_CLUE, Finding, as_text

from .assessment import Assessment
from .result import TestResult


def tell(assessment: Assessment, result: TestResult) -> None:
    """Add the assessment's reason, card, plain text and evidence to the test cell's result."""
    verdict, credit, public = assessment.verdict, assessment.credit, assessment.public
    title = f"{verdict.name}: {round(credit.share * result.out_of, 2):g} of {result.out_of:g}"
    html, text = paragraph(credit.reason), [title, credit.reason]
    examples = {finding.name: finding for finding in reversed(public.findings if public else [])}
    for number, finding in enumerate(told := _findings(assessment)):
        is_behind = number and assessment.edits  # it shows only in the edited code
        heading = f"{'Once that is mended, it' if is_behind else verdict.name} {finding.summary}"
        html += paragraph(heading, "font-weight:600;margin-top:14px")
        if (example := examples.get(finding.name)) and not is_behind:
            clue = assessment.clue if public and example is public.findings[0] else NO_CLUE
            html += explanation(example, clue)
            text += ["", heading, as_text(example, clue)]
        else:
            words = f"{finding.rule.sentence if finding.is_about_a_rule else ''} {finding.seen}"
            html += paragraph(words.strip())
            text += ["", heading, words.strip()]
        result.evidence += f"{heading}\n{as_text(finding, whole=True)}\n\n"
    if assessment.left.works:
        kept = [rule.name for rule in verdict.rules if rule.name not in assessment.left.broken]
        label = "Kept once it is corrected:" if assessment.edits else "Kept:"
        html += paragraph(f"{label} {', '.join(kept)}.", "opacity:.8")
    result.failed += dict.fromkeys(finding.name for finding in told)
    result.reason = f"{result.reason} {credit.reason}".strip()
    result.card += frame(GREEN if verdict.passed else ORANGE, title, html)
    result.explanation += "\n".join(text) + "\n"


def _findings(assessment: Assessment) -> list[Finding]:
    """Those that cost points. Of code that is far from right, the first says enough."""
    findings = assessment.verdict.findings
    if assessment.edits:
        return findings[:1] + assessment.left.findings
    return findings if assessment.rank[0] else findings[:1]
