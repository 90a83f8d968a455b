"""Starting and ending workers' processes. Whatever goes wrong here is a GraderFault."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import IO

import psutil

from kmeanslab.calling.calls import CallFailed

from ..course import GraderFault

# Apple's libraries are not safe in a forked process, and Windows has no fork.
CAN_FORK = sys.platform == "linux" and not os.environ.get("KMEANS_NO_FORK")


class NoConfinement(GraderFault):
    """Workers cannot be confined here."""


@dataclass
class Started:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path
    wait: Callable[[], int | None]  # its exit code, or None if that was lost with the fork server
    stopped_for: CallFailed | None = None  # the limit that it passed

    def kill(self) -> None:
        with suppress(psutil.Error):
            for process in [*self.process.children(recursive=True), self.process]:
                with suppress(psutil.Error):
                    process.kill()

    def close(self) -> None:
        self.kill()
        self.wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
        with suppress(RecursionError):
            shutil.rmtree(self.scratch, ignore_errors=True)


class Starter:
    """Starts workers confined in this way: a module of `confine`, or empty for none."""

    def __init__(self, way: str, secrets: list[Path]) -> None:
        self.way, self._secrets = way, secrets
        self._server: psutil.Popen | None = None
        with our_fault():
            self._root = Path(tempfile.mkdtemp(prefix="kmeans-")).resolve()
        self._at_end(partial(shutil.rmtree, self._root, ignore_errors=True))

    def start(self, files: dict[str, bytes]) -> Started:
        """A new worker, in a scratch folder of its own that holds these files."""
        with our_fault():
            scratch = Path(tempfile.mkdtemp(dir=self._root))
            for name, content in files.items():
                (scratch / name).parent.mkdir(exist_ok=True)
                (scratch / name).write_bytes(content)
            if CAN_FORK:
                return self._forked(scratch)
            child = self._python(str(scratch), subprocess.PIPE)
            # In a virtual environment on Windows, the worker is a child of `child`.
            return Started(_ready(child.stdout), child.stdin, child.stdout, scratch, child.wait)

    def _at_end(self, tidy: Callable[[], None]) -> None:
        """Tidy up when this is dropped, but not when a forked grader drops its copy."""
        owner = os.getpid()
        weakref.finalize(self, lambda: tidy() if os.getpid() == owner else None)

    def _forked(self, scratch: Path) -> Started:
        if not self._server or self._server.poll() is not None:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._server = self._python("", theirs.fileno())
            self._at_end(partial(_stop, self._control, self._server))
            with self._server.stdout as output:
                _ready(output)
        with ExitStack() as their_ends:
            their_input, requests = _pipe()
            their_ends.enter_context(their_input)
            replies, their_output = _pipe()
            their_ends.enter_context(their_output)
            pipes = [their_input.fileno(), their_output.fileno()]
            socket.send_fds(self._control, [bytes(scratch)], pipes)
        process = _ready(replies)
        wait = cache(partial(_exit_code, self._control, process.pid))
        return Started(process, requests, replies, scratch, wait)

    def _python(self, scratch: str, stdin: int) -> psutil.Popen:
        """Run child.py with none of the instructor's environment variables."""
        needed = ("SYSTEMROOT", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH",)
        environment = {name: os.environ[name] for name in needed if name in os.environ} | {
            "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
            "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
            "PYTHONUTF8": "1",
            **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1"),
            "VECLIB_MAXIMUM_THREADS": "1",
        }
        arguments = [self.way, self._root, scratch, *self._secrets]
        return psutil.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,
        )


@contextmanager
def our_fault() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, psutil.Error) as error:
        raise GraderFault(f"A worker for students' code could not be started: {error}") from error


def _ready(output: IO[bytes]) -> psutil.Process:
    """The process that writes to this pipe, once it says that it is ready."""
    cause = "it was killed"
    for line in output:
        match line.decode(errors="replace").strip().partition(" "):
            case "ready", _, pid:
                return psutil.Process(int(pid))
            case "unconfined", _, why:
                raise NoConfinement(why)
            case words if any(words):
                cause = "".join(words)
    raise OSError(cause)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")


def _exit_code(control: socket.socket, pid: int) -> int | None:
    with suppress(OSError, ValueError):
        control.sendall(b"%d" % pid)
        return int(control.recv(16))
    return None


def _stop(control: socket.socket, server: psutil.Popen) -> None:
    with control:
        control.shutdown(socket.SHUT_RDWR)  # a forked grader may hold a copy of it open
    server.wait()
