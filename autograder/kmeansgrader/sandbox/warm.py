"""A clean process with NumPy loaded, which forks one worker for each request."""

import os
import shutil
import signal
import socket
import sys
from pathlib import Path

from . import worker


def main(control: socket.socket, scratch_root: Path, course: Path, confined: bool) -> None:
    confinement = None
    if confined:
        try:
            from .confine import Confinement

            confinement = Confinement(scratch_root, course)
        except (ImportError, OSError, RuntimeError) as lack:
            control.sendall(str(lack).encode())
            return
    control.sendall(b"ready")
    worker.silence()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished workers vanish by themselves
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)
    while True:
        scratch, pipes, _, _ = socket.recv_fds(control, 4096, 2)
        if not scratch:
            return
        if os.fork() == 0:
            try:
                control.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                if confinement:
                    confinement.enter(Path(os.fsdecode(scratch)))
                os.write(pipes[1], os.getpid().to_bytes(8))
                worker.work(pipes[0], pipes[1], os.fsdecode(scratch))
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    try:
        main(socket.socket(fileno=os.dup(0)), root, Path(sys.argv[2]), sys.argv[3] == "confined")
    finally:
        # The grader has gone, perhaps killed. Leave no worker and no scratch file behind.
        shutil.rmtree(root, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)
