"""Looking a student up by whatever someone calls them. It finds exact matches or none."""

from collections import defaultdict

from .names import id_key, name_key, unused_name, words
from .roster import Person, Roster


class Directory:
    """The roster's students, plus guests: those known only from the download or a report."""

    def __init__(self, roster: Roster | None) -> None:
        self.roster = roster
        self.people: dict[str, Person] = {}
        self.groups: dict[str, list[str]] = defaultdict(list)  # by the words of its name
        self._ids: dict[str, str] = {}
        self._accounts: dict[str, list[str]] = defaultdict(list)
        self._lms_ids: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        for person in roster.people.values() if roster else []:
            self._add(person)
            self._index(person)

    def on_roster(self, student: str) -> bool:
        return self.roster is None or student in self.roster.people

    def new_id(self, wish: str) -> str:
        return unused_name(wish, self._ids)

    def add_guest(self, student: str, name: str, username: str = "") -> None:
        if student not in self.people:
            self._add(Person(student, [], name, username))
            if self.roster is None:  # beside a roster, a guest answers to their id alone
                self._index(self.people[student])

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

    def in_group(self, text: str) -> list[str]:
        return self.groups.get(" ".join(words(text)), [])

    def resembling(self, text: str) -> list[str]:
        """Those who share the most words with this name: for suggestions, never for a match."""
        wanted = set(words(text))
        shared = {
            person.id: len(wanted.intersection(words(f"{person.name} {person.username}")))
            for person in self.people.values()
            if self.on_roster(person.id)
        }
        most = max([1, *shared.values()])
        return [student for student, count in shared.items() if count == most]

    def _add(self, person: Person) -> None:
        self.people[person.id] = person
        self._ids[person.id.casefold()] = person.id

    def _index(self, person: Person) -> None:
        accounts = (person.id, person.username, person.number, person.email)
        for key in {id_key(account) for account in accounts if account}:
            self._accounts[key].append(person.id)
        for key in {name_key(person.name), *_run_together(person.name)} - {""}:
            self._names[key].append(person.id)
        if person.lms_id:
            self._lms_ids[id_key(person.lms_id)].append(person.id)
        if person.group:
            self.groups[" ".join(words(person.group))].append(person.id)


def _run_together(name: str) -> set[str]:
    """Canvas runs a name together, last name first, and a last name may have several words."""
    parts = words(name)
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}
