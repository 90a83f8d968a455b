"""Looking a student up by whatever someone calls them. It finds exact matches or none."""

from collections import Counter, defaultdict
from difflib import get_close_matches

from ..lms.roster import Person, Roster
from ..names import id_key, name_key, unused_name, words

MAX_RESEMBLING = 3  # more than this share a common name, which suggests nothing


class Directory:
    """The roster's students, plus guests: those known only from the download or a report."""

    def __init__(self, roster: Roster | None) -> None:
        self.roster = roster
        self.people: dict[str, Person] = {}
        self.groups: dict[str, list[str]] = defaultdict(list)  # by name, run together
        self._ids: dict[str, str] = {}
        self._accounts: dict[str, list[str]] = defaultdict(list)
        self._lms_ids: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        self._words: dict[str, list[str]] = defaultdict(list)
        for person in roster.people.values() if roster else []:
            self._add(person)
            self._index(person)

    def new_id(self, wish: str) -> str:
        return unused_name(wish, self._ids)

    def add_guest(self, student: str, name: str, username: str = "") -> None:
        if student not in self.people:
            self._add(Person(student, [], name, username))
            if self.roster is None:  # beside a roster, a guest answers to their id alone
                self._index(self.people[student])

    def add_alias(self, student: str, name: str, username: str) -> None:
        """Another name for a guest: how they sign their report, beside their folder's name."""
        self._index(Person(student, [], name, username))

    def find(self, text: str) -> list[str]:
        """Everyone with this id, else this username, number or address, else this name."""
        if student := self._ids.get(text.strip().casefold()):
            return [student]
        return self.with_account(text) or self.with_name(text)

    def with_account(self, text: str) -> list[str]:
        return self._accounts.get(id_key(text), []) if text.strip() else []

    def with_lms_id(self, number: str) -> list[str]:
        return self._lms_ids.get(id_key(number), [])

    def with_name(self, text: str) -> list[str]:
        joined = (student for key in _run_together(text) for student in self._names.get(key, []))
        return self._names.get(name_key(text)) or sorted(set(joined))

    def with_word(self, word: str) -> list[str]:
        return self._words.get(word, [])

    def in_group(self, text: str) -> list[str]:
        return self.groups.get("".join(words(text)), [])

    def resembling(self, text: str) -> list[str]:
        """The few whose name is most like this one: for suggestions, never for a match."""
        shared = Counter(s for word in set(words(text)) for s in self.with_word(word))
        most = max(shared.values(), default=0)
        best = [student for student in sorted(shared) if shared[student] == most]
        if most < 2:
            keys = get_close_matches(name_key(text), [*self._names, *self._accounts], 1, 0.85)
            best = next(map(self.find, keys), best)
        return best if len(best) <= MAX_RESEMBLING else []

    def _add(self, person: Person) -> None:
        self.people[person.id] = person
        self._ids[person.id.casefold()] = person.id

    def _index(self, person: Person) -> None:
        accounts = (person.id, person.username, person.number, person.email)
        for index, keys in (
            (self._accounts, map(id_key, filter(None, accounts))),
            (self._lms_ids, map(id_key, filter(None, [person.lms_id]))),
            (self._names, [name_key(person.name), *_run_together(person.name)]),
            (self._words, words(f"{person.name} {person.username}")),
            (self.groups, ["".join(words(person.group))]),
        ):
            for key in filter(None, keys):
                if person.id not in index[key]:
                    index[key].append(person.id)


def _run_together(name: str) -> set[str]:
    """Canvas runs a name together, last name first, and a last name may have several words."""
    parts = words(name)
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}
