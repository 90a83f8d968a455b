"""nbgrader knows no teams: each member has a submission. This says what on them is whose."""

from collections import defaultdict
from dataclasses import dataclass

from ..gradebook import Entry, Part, Submission, item_of
from ..grading.classlist import Student


@dataclass
class Team:
    members: list[Student]
    submissions: dict[str, Submission]  # the class's, by student
    personal_items: list[str]

    def entries(self, student: Student, part: Part) -> dict[str, Entry]:
        """The entries that count for this student, by whose submission they are on."""
        return {
            page.id: self.submissions[page.id].entries.get(part.name, Entry())
            for page in self.members
            if not part.personal or self._whose(part.name, page) is student
        }

    def comments(self, student: Student, personal: bool) -> dict[str, str]:
        """The comments for this student alone, or those for the whole team, by cell."""
        texts = defaultdict(list)
        for page in self.members:
            for cell, text in self.submissions[page.id].comments.items():
                whose = self._whose(cell, page) if item_of(cell, self.personal_items) else self
                if whose is (student if personal else self) and text.strip():
                    texts[cell].append(text.strip())
        return {cell: "\n\n".join(dict.fromkeys(typed)) for cell, typed in texts.items()}

    def flagged(self) -> set[str]:
        return {name for page in self.members for name in self.submissions[page.id].flagged}

    def _whose(self, cell: str, page: Student) -> Student | None:
        """Whom a personal cell on this student's page is about: its writer, else that student."""
        if writers := [member for member in self.members if member.reflection == cell]:
            return page if page in writers else writers[0]
        if page.reflection and cell.startswith("reflection_") and len(self.members) > 1:
            unsigned = [member for member in self.members if not member.reflection]
            return unsigned[0] if len(unsigned) == 1 else None  # the page's student signed another
        return page
