"""Canvas: `exampleada_LATE_5012_770031_kmeans.zip`, with a user's id and then the file's own."""

import re
from dataclasses import replace
from itertools import takewhile

from ..files import zipped
from ..names import heading_key, words
from ..tables import Rows, number
from .base import PAGE, Columns, Lms
from .directory import Directory
from .records import Address, GradeItem, Person, Roster

IDS = re.compile(r"(?<![^_])(LATE_)?(\d{1,30}|anon_[^_]+)_(?:(\d{1,30})_(?=.)|(?=text|link))")
ITEM = re.compile(r"(.*?)\s*\(\d+\)")
IDENTIFYING = {"student", "lastname", "firstname", "id", "section"}  # its importer wants them all
IDENTIFYING |= {"sisuserid", "sisloginid", "integrationid", "rootaccount"}


class Canvas(Lms):
    name = "canvas"

    def read_name(self, name: str, is_file: bool, people: Directory) -> tuple[Address, str] | None:
        if not is_file or not (ids := IDS.search(name)):
            return None
        # In `team_7_5012_770031_` the ids are the last two numbers, in `ada_5012_770031_1_` not.
        while not ids[1] and ids[3] and (later := IDS.match(name, ids.start(3))):
            if people.with_lms_id(ids[2]) and not people.with_lms_id(ids[3]):
                break
            if later[3] and not people.with_lms_id(ids[3]) and int(later[3]) < int(ids[3]):
                break
            ids = later
        who = name[: ids.start()].rstrip("_") or ids[2]
        address = Address(self.name, name[: ids.end(2)], who, ids[2], late=bool(ids[1]))
        return replace(address, attempt=int(ids[3] or 0)), name[ids.end() :]

    def match(self, address: Address, people: Directory) -> tuple[list[str], bool]:
        if people.lms == self.name:
            return people.with_lms_id(address.user_id), False
        return super().match(address, people)

    def exported(self, header: list[str], rows: Rows) -> bool:
        headings = set(map(heading_key, header))
        is_split = {"lastname", "firstname", "id", "section"} <= headings
        has_items = any(ITEM.fullmatch(heading.strip()) for heading in header)
        return {"student", "id"} <= headings or (
            is_split and (has_items or "sisuserid" in headings)
        )

    def subheader(self, columns: Columns, rows: Rows) -> Rows:
        return list(takewhile(lambda row: not row[columns["lms_id"]].strip(), rows))

    def items(self, header: list[str], rows: Rows) -> list[GradeItem]:
        possible = [[""] * len(header), *self.subheader(self.columns(header, rows), rows)][-1]
        found = enumerate(ITEM.fullmatch(heading.strip()) for heading in header)
        return [GradeItem(n, item[1], number(possible[n])) for n, item in found if item]

    def identifying(self, header: list[str], columns: Columns, rows: Rows) -> list[int]:
        return [n for n, heading in enumerate(header) if heading_key(heading) in IDENTIFYING]

    def student(self, person: Person) -> Person | None:
        return None if person.name == "Test Student" else person

    def grade_file(self, rows: Rows, roster: Roster) -> Rows:
        for row in rows[1 : 1 + len(roster.subheader)]:
            row[-1] = row[-1].replace(",", ".")  # it takes the decimal mark from the file
        return rows

    def readers(self, address: Address, owners: list[Person], team: list[str]) -> list[str]:
        """It files a group's upload under the group's name and one member's id."""
        name, who = words(owners[0].name), "".join(words(address.who))
        is_own = all(word in who for word in name[:1] + name[-1:])
        return [person.id for person in owners] if is_own else team

    def feedback_files(self, address: Address, page: str) -> dict[str, bytes]:
        """It gives the file the name and ending of the one handed in."""
        for ending, wrap in ((".zip", _zip_of), (".ipynb", _notebook_of), (".html", str.encode)):
            for name in address.entries:
                if name.lower().endswith(ending):
                    return {name: wrap(page)}
        return {}


def _zip_of(page: str) -> bytes:
    return zipped({PAGE: page.encode()})


def _notebook_of(page: str) -> bytes:
    import nbformat.v4 as notebook  # slow to import

    body = page[page.index("<body>") :]  # the page's own style would restyle all of Jupyter
    output = notebook.new_output("display_data", {"text/html": body})
    cell = notebook.new_code_cell("# Your feedback", outputs=[output])
    return notebook.writes(notebook.new_notebook(cells=[cell])).encode()
