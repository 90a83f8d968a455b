"""Where a worker begins: as a new Python, or forked from a server that has NumPy loaded.

Either one first prints `ready PID` or `unconfined CAUSE`. Any other output is an error's.
"""

import importlib
import os
import shutil
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from . import worker
from .confine import Enter, Prepare


def main(way: str, root: str, scratch: str, *secrets: str) -> None:
    """Work in `scratch`; if that is empty, be the fork server."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)
    enter = None
    if way:
        with _confining():
            prepare: Prepare = importlib.import_module(f".confine.{way}", __package__).prepare
            enter = prepare([*map(Path, secrets)], Path(root))
    if scratch:
        _work(enter, scratch, psutil.Process().parent())
    control = socket.socket(fileno=os.dup(0))
    try:
        _report_ready()
        _serve(control, enter)
    finally:
        # The grader has gone, perhaps killed. Leave no worker and no scratch file behind.
        shutil.rmtree(root, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


def _serve(control: socket.socket, enter: Enter | None) -> None:
    """For a scratch folder and two pipes, fork a worker; for a pid, answer with its exit code."""
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 4096, 2)
        if not message:
            return
        if not pipes:
            control.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(int(message), 0)[1]))
            continue
        try:
            if os.fork() == 0:
                control.close()
                for stream, pipe in enumerate([*pipes, pipes[1]]):
                    os.dup2(pipe, stream)
                for pipe in pipes:
                    os.close(pipe)
                _work(enter, os.fsdecode(message))
        except OSError as error:
            os.write(pipes[1], str(error).encode())
        for pipe in pipes:
            os.close(pipe)


def _work(enter: Enter | None, scratch: str, parent: psutil.Process | None = None) -> None:
    """Be a worker that talks on the standard streams, and never return."""
    leave = os._exit
    os._exit = lambda status: leave(0)  # on Windows, other codes tell of a kill from outside
    try:
        pipes = os.dup(0), os.dup(1)
        if enter:
            with _confining():
                enter(Path(scratch))
        if parent:
            threading.Thread(target=_end_with, args=[parent], daemon=True).start()
        _report_ready()
        worker.work(*pipes, scratch)
    except Exception:
        traceback.print_exc()
    finally:
        leave(0)


@contextmanager
def _confining() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print("unconfined", error, flush=True)
        os._exit(0)


def _report_ready() -> None:
    """From here on, whatever is printed, by any route, goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.write(1, b"\nready %d\n" % os.getpid())
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _end_with(parent: psutil.Process) -> None:
    while parent.is_running() if os.name == "nt" else os.getppid() == parent.pid:
        time.sleep(2)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
