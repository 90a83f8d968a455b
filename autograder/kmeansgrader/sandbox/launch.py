"""Starting workers: forked from a warm process on Linux, and afresh on other systems."""

import os
import socket
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from ..course import CourseError

CAN_FORK = sys.platform == "linux"


class NoConfinement(CourseError):
    """Its one argument is the cause."""

    def __str__(self) -> str:
        return (
            f"This computer cannot confine students' code: {self.args[0]}.\n"
            "Unconfined, that code could read the solutions and your files, or change marks. "
            "Grade on Linux 5.13 or later: in WSL 2 on Windows, or on a Linux server or virtual "
            "machine. To accept the risk instead, use `grade --unconfined`, or set "
            "c.KMeans.unconfined = True in nbgrader_config.py."
        )


@dataclass
class Started:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: tempfile.TemporaryDirectory[str]

    def kill(self) -> None:
        with suppress(psutil.Error):
            for process in [*self.process.children(recursive=True), self.process]:
                with suppress(psutil.Error):
                    process.kill()

    def close(self) -> None:
        self.kill()
        for leftover in (self.requests.close, self.replies.close, self.scratch.cleanup):
            with suppress(OSError, RecursionError):
                leftover()


class Launcher:
    """Raises NoConfinement at once if `confined` is asked for and cannot be had."""

    def __init__(self, course: Path, confined: bool) -> None:
        if confined and not CAN_FORK:
            raise NoConfinement("it does not run Linux")
        self._root = None
        if CAN_FORK:
            self._root = tempfile.mkdtemp(prefix="kmeans-")
            self._control, theirs = socket.socketpair()
            mode = "confined" if confined else "unconfined"
            with theirs:
                warm = _python("warm", self._root, str(course), mode, stdin=theirs.fileno())
            weakref.finalize(self, _stop, self._control, warm)
            if (answer := self._control.recv(4096)) != b"ready":
                raise NoConfinement(answer.decode() or "the worker did not start")
            self.start().close()

    def start(self) -> Started:
        scratch = tempfile.TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True)
        if not self._root:
            child = _python("worker", scratch.name, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert child.stdin and child.stdout
            return Started(child, child.stdin, child.stdout, scratch)
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        socket.send_fds(self._control, [os.fsencode(scratch.name)], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        if not (pid := int.from_bytes(os.read(replies, 8))):
            raise NoConfinement("the system refused Landlock or seccomp")
        return Started(psutil.Process(pid), open(requests, "wb"), open(replies, "rb"), scratch)


def _python(module: str, *args: str, stdin: int, stdout: int | None = None) -> psutil.Popen:
    """Run one of this package's modules with none of the instructor's environment variables."""
    needed = ("SYSTEMROOT", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH",)
    environment = {name: os.environ[name] for name in needed if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
        "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}", *args]
    return psutil.Popen(
        command, stdin=stdin, stdout=stdout, env=environment, start_new_session=True
    )


def _stop(control: socket.socket, warm: psutil.Popen) -> None:
    control.close()
    warm.wait()
