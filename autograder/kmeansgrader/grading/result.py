"""What one test cell found."""

from dataclasses import dataclass, field


@dataclass
class TestResult:
    """The points that count are the gradebook's, where a person may change them."""

    function: str  # which of the five it tests; empty if an instructor's own cell names none
    points: float | None  # None if the notebook could not be graded
    out_of: float
    failed: list[str] = field(default_factory=list)  # short names of the rules that failed
    card: str = ""  # HTML for the student, with no hidden input
    evidence: str = ""  # plain text for the instructor alone: the failing hidden inputs
    explanation: str = ""  # the card as plain text
    reason: str = (
        ""  # the sentence that defends the mark; the card and the explanation open with it
    )
