"""Looking a student up by whatever someone calls them. It finds exact matches or none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from ..names import heading_key, id_key, name_key, unused_name, words
from .records import Person, Roster

MAX_RESEMBLING = 3  # more than this share a common name, which suggests nothing


class Directory(dict[str, Person]):
    """People by id: the roster's, plus guests, who are known only from a download or a report."""

    def __init__(self, roster: Roster | None, people: Iterable[Person] = ()) -> None:
        self.roster, self.lms = roster, roster.lms if roster else ""
        self.groups: dict[str, list[str]] = defaultdict(list)
        self._ids: dict[str, str] = {}
        self._accounts: dict[str, list[str]] = defaultdict(list)
        self._lms_ids: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        self._words: dict[str, list[str]] = defaultdict(list)
        for person in roster.people.values() if roster else people:
            self[person.id], self._ids[person.id.casefold()] = person, person.id
            self.index(person)

    def add_guest(self, wish: str, name: str, username: str = "") -> str:
        """Their id: the one wished for, if that is safe and free."""
        return self.add(Person(unused_name(wish, self._ids), [], name, username))

    def add(self, guest: Person) -> str:
        self[guest.id], self._ids[guest.id.casefold()] = guest, guest.id
        if self.roster is None:  # beside a roster, a guest answers to their id alone
            self.index(guest)
        return guest.id

    def index(self, person: Person) -> None:
        """Let this id be found by these names."""
        accounts = (person.id, person.username, person.number, person.email)
        signed = f"{person.name} {person.username or person.id}"
        for index, keys in (
            (self._accounts, map(id_key, filter(None, accounts))),
            (self._lms_ids, map(id_key, filter(None, [person.lms_id]))),
            (self._names, [name_key(person.name), name_key(signed), *_run_together(person.name)]),
            (self._words, words(signed)),
            (self.groups, [heading_key(person.group)]),
        ):
            for key in filter(None, keys):
                if person.id not in index[key]:
                    index[key].append(person.id)

    def find(self, text: str) -> list[str]:
        """Everyone with this id, else this username, number or address, else this name."""
        return self.with_id(text) or self.with_account(text) or self.with_name(text)

    def with_id(self, text: str) -> list[str]:
        student = text if text in self else self._ids.get(text.strip().casefold())
        return [student] if student else []

    def with_account(self, text: str) -> list[str]:
        return self._accounts.get(id_key(text), []) if text.strip() else []

    def with_lms_id(self, number: str) -> list[str]:
        return self._lms_ids.get(id_key(number), [])

    def with_name(self, text: str) -> list[str]:
        joined = (student for key in _run_together(text) for student in self._names.get(key, []))
        return self._names.get(name_key(text)) or sorted(set(joined))

    def in_group(self, text: str) -> list[str]:
        return self.groups.get(heading_key(text), [])

    def in_any_column(self, text: str) -> list[str]:
        """Those who have this in their row: a group, where its column's heading is unknown."""
        cell = text.replace("_", " ")
        return [p.id for p in self.values() if any(cell == c.replace("_", " ") for c in p.row[2:])]

    def resembling(self, text: str) -> list[str]:
        """The few whose name is most like this one: for suggestions, never for a match."""
        shared = Counter(s for word in set(words(text)) for s in self._words.get(word, []))
        most = max(shared.values(), default=0)
        best = [student for student in sorted(shared) if shared[student] == most]
        if most < 2:
            keys = get_close_matches(name_key(text), [*self._names, *self._accounts], 1, 0.85)
            best = next(map(self.find, keys), best)
        return best if len(best) <= MAX_RESEMBLING else []


def _run_together(name: str) -> set[str]:
    """Canvas runs a name together, last name first, and a last name may have several words."""
    parts = words(name)
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}
