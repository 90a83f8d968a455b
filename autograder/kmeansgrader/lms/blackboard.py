"""Blackboard: `Project_aexample_attempt_2026-10-09-13-05-00_kmeans.zip`, and a receipt for each."""

import re

from ..names import heading_key
from ..tables import Rows, number
from .base import Columns, Lms
from .directory import Directory
from .records import Address, GradeItem, Roster

UPLOAD = re.compile(
    r"((.+?_.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d))(?:_(.+)|\.txt)", re.DOTALL
)
ITEM = re.compile(
    r"(.*?)\s*\[[^\[\]]*:\s*([^\[\]]*?)\s*\]\s*\|\d+"
)  # the number is the column's id
NOT_POINTS = re.compile(r"up to|percentage|letter|text|complete", re.IGNORECASE)


class Blackboard(Lms):
    name = "blackboard"

    def read_name(self, name: str, is_file: bool, people: Directory) -> tuple[Address, str] | None:
        if not is_file or not (upload := UPLOAD.fullmatch(name)):
            return None
        # The assignment's name and the username may both hold underscores.
        fields = upload[2].split("_")
        endings = ["_".join(fields[start:]) for start in range(1, len(fields))]
        who = next((e for e in endings if people.with_account(e) or people.in_group(e)), fields[-1])
        time = "{} {}:{}:{}".format(*upload.group(3, 4, 5, 6))
        return Address(self.name, upload[1], who, upload[2], time=time), upload[7] or ""

    def dates_uploads(self, roster: Roster | None) -> bool:
        return True

    def exported(self, header: list[str], rows: Rows) -> bool:
        has_items = len(header) > 3 and any(ITEM.fullmatch(cell.strip()[:300]) for cell in header)
        return has_items or {"username", "lastaccess"} <= set(map(heading_key, header))

    def columns(self, header: list[str], rows: Rows) -> Columns:
        known = super().columns(header, rows)
        return known if "username" in known else {"last": 0, "first": 1, "username": 2}

    def items(self, header: list[str], rows: Rows) -> list[GradeItem]:
        found = enumerate(ITEM.fullmatch(heading.strip()[:300]) for heading in header)
        return [
            GradeItem(n, item[1], number(item[2].partition(" ")[0]))
            for n, item in found
            if item and not NOT_POINTS.search(item[2])
        ]

    def identifying(self, header: list[str], columns: Columns, rows: Rows) -> list[int]:
        return sorted(columns[field] for field in ("last", "first", "username") if field in columns)

    def feedback_files(self, address: Address, page: str) -> dict[str, bytes]:
        return {}  # it takes no zip of feedback
