"""Sharing the marking out evenly, so that each marker has whole questions or whole sections."""

import secrets
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ..course import Course
from ..records import read_record, write_record

SLACK = 1.1  # how far over an even share a marker may go, to keep a group whole


@dataclass
class Shares:
    """Who marks what."""

    course: str = field(default_factory=lambda: secrets.token_hex(8))  # browsers file work by it
    markers: list[str] = field(default_factory=list)
    by: str = ""  # "question" or "section"
    jobs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Course) -> "Shares":
        return read_record(course.records / "shares.json", cls) or cls()

    def save(self, course: Course) -> None:
        write_record(course.records / "shares.json", self)


@dataclass(frozen=True)
class Job:
    key: str
    group: str  # its question or section
    effort: int
    is_done: bool = False


def share(
    jobs: list[Job], markers: list[str], before: dict[str, str], afresh: bool
) -> dict[str, str]:
    """Each job's marker. Jobs keep the one they had, and new ones go with their group.

    With `afresh`, whoever has more than an even share gives up jobs that are not done.
    """
    even = sum(job.effort for job in jobs) / len(markers)
    load, shares = Counter(dict.fromkeys(markers, 0)), {}
    holders: dict[str, set[str]] = defaultdict(set)
    waiting = defaultdict(list)

    def give(job: Job, marker: str) -> None:
        shares[job.key] = marker
        load[marker] += job.effort

    for job in sorted(jobs, key=lambda job: not job.is_done):
        marker = before.get(job.key, "")
        if marker in markers and (job.is_done or not afresh or load[marker] < even):
            give(job, marker)
            holders[job.group].add(marker)
        elif not job.is_done:
            waiting[job.group].append(job)
    efforts = {group: sum(job.effort for job in some) for group, some in waiting.items()}
    for group in sorted(waiting, key=lambda group: -efforts[group]):
        able = markers if afresh else sorted(holders[group]) or markers
        marker = min(able, key=load.__getitem__)
        fits = load[marker] + efforts[group] <= even * SLACK
        for job in waiting[group]:
            if not fits and load[marker] >= even:
                marker = min(able, key=load.__getitem__)
            give(job, marker)
    return shares
