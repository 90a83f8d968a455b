"""A student's function as a test cell sees it: it looks local, and runs in a worker."""

from collections.abc import Mapping
from typing import Any

from kmeanslab.calling.calls import CallFailed

from .launch import Started
from .session import Held, Remote, Sandbox


class Proxy(Remote):
    """One of the five functions, as the test cells see it."""

    def __init__(
        self,
        sandbox: Sandbox,
        name: str,
        version: int = 0,
        stand_ins: Mapping[str, "Proxy"] = {},
        form: str = "",
    ) -> None:
        self.__name__ = name
        self._sandbox, self._loading = sandbox, (name, version, dict(stand_ins), form)
        self._loaded_in: Started | None = None
        self._unloadable: CallFailed | None = None
        self.last_args: tuple[Any, ...] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.last_args = args
        if self._unloadable:
            raise self._unloadable
        if not self._loaded_in or self._loaded_in is not self._sandbox.worker:
            try:
                held = self._sandbox.request("load", *self._loading)
                if not isinstance(held, Held):
                    raise CallFailed("crash", "The function interfered with the grader.")
            except CallFailed as failure:
                self._unloadable = failure
                raise
            self._held, self._loaded_in = held, self._sandbox.worker
        return self._held(*args, **kwargs)
