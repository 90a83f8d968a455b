"""Trying a worker's guards, before any student's code meets them."""

import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path

from kmeanslab.calling.calls import CallFailed
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import PART1

from ..materials import MASTERS
from .processes import Starter, our_fault
from .proxy import Proxy
from .session import Code, Sandbox

TRIER = """
def labelKMeans(statement):
    try:
        exec("import os, socket; " + statement, {})
    except OSError as refusal:
        return str(refusal)
"""
NEEDED = {
    "use its scratch folder": "open('new', 'w').write(open('given').read())",
    "read its libraries": "import colorsys, kmeanslab; open(kmeanslab.__path__[0] + '/shape.py')",
    "run a right answer": "from kmeanslab import euclidean, pairwiseDistances;"
    "assert pairwiseDistances([[0], [8]], [[9], [1]], euclidean).argmin(1).tolist() == [1, 0]",
}


def flaws(starter: Starter, course: Path) -> list[str]:
    """What a worker could do but must not, or must do but could not."""
    with ExitStack() as stack:
        with our_fault():
            inside = stack.enter_context(tempfile.NamedTemporaryFile(dir=course, prefix=".proof-"))
            outside = stack.enter_context(tempfile.NamedTemporaryFile())
            for file in (inside, outside):
                Path(file.name).chmod(0o644)  # as ordinary files are
            address = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()
        forbidden = {
            "read the course": f"open({inside.name!r})",
            "read the installed solutions": f"open({str(MASTERS / PART1)!r})",
            "write outside its scratch folder": f"open({outside.name!r}, 'a')",
            "open a connection": f"socket.socket().connect({address})",
            "start a process": "os.waitpid(os.fork() or os._exit(0), 0)",
        }
        code = Code({PART1: [Cell("code", TRIER)]}, {"given": b"text"})
        refusal_of = Proxy(stack.enter_context(Sandbox(starter, code)), "labelKMeans")
        try:
            return [
                *(f"could {act}" for act, line in forbidden.items() if not refusal_of(line)),
                *(
                    f"could not {act} ({refusal})"
                    for act, line in NEEDED.items()
                    if (refusal := refusal_of(line))
                ),
            ]
        except CallFailed as failure:
            return [f"could not run a right answer ({failure})"]
