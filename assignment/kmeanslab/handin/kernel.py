"""A fresh Python to run cells in, one at a time, that can be given up on.

Not nbclient: that keeps all of a flood of output, and cannot be told to stop from another thread.
"""

import os
import queue
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat.v4 import output_from_msg

from . import INSIDE_RUN

START_SECONDS = 120
MAX_PRINTED = 100_000  # characters kept of one cell's prints
MAX_SHOWN = 10_000_000  # characters kept of its other outputs

Output = dict[str, Any]  # as in a notebook file


class Stopped(Exception):
    """A cell did not finish. The message completes the sentence "The cell ..."."""


class Kernel:
    def __init__(self, manager: KernelManager, client: BlockingKernelClient, stop: Event) -> None:
        self._manager, self._client, self._stop = manager, client, stop
        self._displays: dict[str, list[Output]] = {}  # outputs that later messages may update

    def run(self, source: str, seconds: Callable[[], float]) -> list[Output]:
        """The cell's outputs. An error is one of them; input() is an error.

        `seconds()` is its time limit, which may change while it runs.
        """
        outputs: list[Output] = []
        room = {"stream": MAX_PRINTED, "display_data": MAX_SHOWN}
        clear = False
        for message in self._messages(source, seconds):
            kind, content = message["msg_type"], message["content"]
            display_id = (content.get("transient") or {}).get("display_id")
            if kind == "clear_output":
                clear = True
            elif kind == "update_display_data":
                for output in self._displays.get(display_id or "", []):
                    output.update(data=content["data"], metadata=content["metadata"])
            elif kind in ("stream", "display_data", "execute_result", "error"):
                if clear:
                    outputs, clear = [], False
                    room = {"stream": MAX_PRINTED, "display_data": MAX_SHOWN}
                if (left := room.get(kind, 1)) <= 0:
                    continue
                if kind in room:
                    room[kind] -= len(content.get("text") or str(content)) + 100
                if kind == "stream" and room[kind] <= 0:
                    content["text"] = content["text"][:left] + "\n... the rest is left out ...\n"
                outputs.append(output_from_msg(message))
                if display_id:
                    self._displays.setdefault(display_id, []).append(outputs[-1])
        return [] if clear else outputs

    def _messages(self, source: str, seconds: Callable[[], float]) -> Iterator[dict[str, Any]]:
        request = self._client.execute(source, allow_stdin=False, stop_on_error=False)
        start = time.monotonic()
        while time.monotonic() - start < seconds():
            if self._stop.is_set():
                raise Stopped("was stopped by you")
            try:
                message = self._client.get_iopub_msg(timeout=0.5)
            except queue.Empty:
                if not self._manager.is_alive():
                    raise Stopped("made Python quit or crash") from None
                continue
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return
                yield message
        raise Stopped(f"reached the time limit after {max(seconds(), 0):.0f} s")


@contextmanager
def fresh_kernel(folder: Path, stop: Event) -> Iterator[Kernel]:
    """A new Python in this folder. Its cells are given up on once `stop` is set."""
    # With no folders to look in, "python3" is this very Python, whatever a notebook's file names.
    specs = KernelSpecManager(kernel_dirs=[])
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=specs)
    manager.start_kernel(
        cwd=str(folder),
        env=os.environ
        | {INSIDE_RUN: "1", "MPLBACKEND": "module://matplotlib_inline.backend_inline"},
        extra_arguments=["--HistoryManager.enabled=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client = manager.blocking_client()
    try:
        client.start_channels(hb=False)
        client.wait_for_ready(START_SECONDS)
        yield Kernel(manager, client, stop)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
