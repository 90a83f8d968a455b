"""A student's function as the grader sees it: it looks local, and runs in a worker."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from kmeanslab.calling.calls import CallFailed, Kind
from kmeanslab.checks.outcomes import Outcome
from kmeanslab.checks.repair import Diagnosis
from kmeanslab.checks.table import Case
from kmeanslab.checks.verdict import Run
from kmeanslab.checks.wording import Clue

from . import session
from .processes import Started
from .session import Held, Remote, Sandbox

MOST_DEATHS = 3  # each takes seconds; after that many, the remaining cases fail as the last did


@dataclass(eq=False)
class Proxy(Remote):
    """One of the five functions. Whatever its worker replies is checked before it is used."""

    sandbox: Sandbox
    name: str
    version: int = 0  # which of its definitions
    stand_ins: Mapping[str, "Proxy"] = field(default_factory=dict)  # for earlier functions
    in_own_form: bool = False  # whether they give their results as the student's own do
    edited: str = ""  # a text to run in the place of the student's
    last_args: tuple[Any, ...] = field(default=(), init=False)
    _loaded: tuple[Held, Started | None] | CallFailed | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.__name__ = self.name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.last_args = args
        return self._held()(*args, **kwargs)

    def runner(self, cases: Sequence[Case]) -> Run:
        """Gives the outcome of any of these cases: in one request, and one more for the mixed."""
        known: dict[int, Outcome] = {}  # by the identity of the arguments
        batches = [[c.args for c in cases if c.mixed is mixed] for mixed in (False, True)]
        deaths: list[Outcome] = []

        def fetch(calls: list[Any]) -> None:
            try:
                request = "outcomes", self._held().number, pickle.dumps(calls)
                reply = _listed(self.sandbox.request(*request, seconds=session.CPU_SECONDS))
                known.update({id(a): _outcome(r, a) for a, r in zip(calls, reply, strict=False)})
            except CallFailed as failure:
                deaths.append(Outcome(failure=failure))

        def run(args: Sequence[Any]) -> Outcome:
            for batch in batches:
                if batch and batch[0] is args:
                    fetch(list({id(call): call for call in batch}.values()))
                    batch.clear()
            if id(args) not in known and len(deaths) < MOST_DEATHS:
                fetch([args])
            return known.get(id(args)) or deaths[-1]

        return run

    def diagnosis(self, cases: Sequence[Case]) -> Diagnosis:
        """What a search in the worker finds. Raises CallFailed if it takes the worker with it."""
        reply = self.sandbox.request(
            "diagnose", self._held().number, self.name, pickle.dumps(cases)
        )
        match reply:
            case ((str(cause), str(heading), [*lines]), [*repairs]):
                clue = Clue(cause[:1000], heading[:100], [str(line)[:300] for line in lines[:6]])
                return Diagnosis(clue, [r for r in repairs[:2] if _is_repair(r)])
        raise _interference()

    def _held(self) -> Held:
        """The function in the present worker, which may be a new one."""
        if isinstance(self._loaded, CallFailed):
            raise self._loaded
        if not self._loaded or self._loaded[1] is not self.sandbox.worker:
            how = self.version, dict(self.stand_ins), self.in_own_form, self.edited
            try:
                if not isinstance(held := self.sandbox.request("load", self.name, *how), Held):
                    raise _interference()
            except CallFailed as failure:
                self._loaded = failure
                raise
            self._loaded = held, self.sandbox.worker
        return self._loaded[0]


def _listed(reply: Any) -> list[Any]:
    if not (isinstance(reply, list) and reply):
        raise _interference()
    return reply


def _outcome(reply: Any, args: Sequence[Any]) -> Outcome:
    match reply:
        case (result, None, None):
            return Outcome(result)
        case (result, (int(position), after), None) if 0 <= position < len(args):
            return Outcome(result, (position, after))
        case (None, None, (kind, str(text), str(line), str(inside))) if kind in get_args(Kind):
            return Outcome(failure=CallFailed(kind, text[:1000], line[:300], inside[:100]))
    raise _interference()


def _is_repair(reply: Any) -> bool:
    match reply:
        case (str(), int(edits)):
            return 0 < edits < 10
    return False


def _interference() -> CallFailed:
    return CallFailed("crash", "The function interfered with the grader.")
