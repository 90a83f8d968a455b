import sys
import textwrap
from contextlib import suppress
from unittest.mock import Mock

import psutil
import pytest

from kmeansgrader.sandbox import launch, processes, session
from kmeansgrader.sandbox.proxy import Proxy
from kmeansgrader.sandbox.session import Code, Sandbox
from kmeanslab.calling.calls import CallFailed
from kmeanslab.notebook.cells import Cell
from kmeanslab.project import PART1
from samples import points, with_first

RUNAWAYS = {
    "loop": "while True: pass",
    "loop that swallows": "while 1:\n try:\n  while 1: pass\n except BaseException: pass",
    "loop in C": "sum(range(10**15))",
    "sleep": "import time; time.sleep(10**6)",
    "exit": "import os; os._exit(0)",
    "sys.exit": "raise SystemExit",
    "interrupt": "raise KeyboardInterrupt",
    "segfault": "import ctypes; ctypes.string_at(0)",
    "flood": "while True: print('x' * 10**5)",
    "allocation": "np.ones(10**11)",
    "growth": "hoard = []\nwhile True: hoard.append(np.ones(10**7))",
    "huge result": "return np.zeros(10**7)",
    "result in itself": "loop = []; loop.append(loop); return loop",
    "input": "input()",
    "noise on the pipe": "import os\nfor fd in range(3, 30):\n"
    " try: os.write(fd, b'\\1' * 99)\n except OSError: pass",
}


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(session, "CPU_SECONDS", 0.3)
    monkeypatch.setattr(session, "IDLE_SECONDS", 0.5)


def stops_and_recovers(launcher, lines):
    body = textwrap.indent(lines, "    ")
    source = f"import numpy as np\ndef labelKMeans(x):\n    if x: return x + 1\n{body}"
    with Sandbox(launcher, Code({PART1: [Cell("code", source)]})) as sandbox:
        function = Proxy(sandbox, "labelKMeans")
        with pytest.raises(CallFailed):
            function(0)
        return function(1) == 2


@pytest.mark.parametrize("lines", RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_fails_only_its_own_call(examiner, lines):
    assert stops_and_recovers(examiner.launcher, lines)


def test_also_without_fork(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "CAN_FORK", False)
    assert stops_and_recovers(launch.Launcher(tmp_path, confined=False), RUNAWAYS["loop"])


def test_also_where_the_system_does_not_say_who_sleeps(examiner, monkeypatch):
    monkeypatch.setattr(psutil, "LINUX", False)
    assert stops_and_recovers(examiner.launcher, RUNAWAYS["sleep"])


def test_a_worker_that_is_starved_of_cpu_is_not_idle(monkeypatch):
    monkeypatch.setattr(psutil, "LINUX", False)
    budget, process = session.Budget(4), Mock(**{"memory_info.return_value.rss": 0})
    for tick in range(1000):
        process.cpu_times.return_value = (tick // 8 / 64, 0)  # 4% of a core, as Windows counts
        assert not budget.passed(process)


def test_an_unconfined_workers_children_end_with_it(attempt, tmp_path):
    start = f"__import__('subprocess').Popen({[sys.executable, '-c', 'while 1: pass']}).pid"
    pid = attempt(launch.Launcher(tmp_path, confined=False), start)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(pid)
        psutil.wait_procs([child], timeout=5)
        assert child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "lines",
    [
        RUNAWAYS["exit"],
        "return type('Any', (), {'__eq__': lambda *a: True})()",
        "import time\nwhile 1: labelKMeans(data, data[:, 0], data, distFunc); time.sleep(1.1)",
    ],
    ids=["exit", "equal to anything", "sleeps between calls of a stand-in"],
)
def test_a_runaway_costs_only_its_own_points(graded, lines):
    earned = points(graded(kMeansCompute=with_first("kMeansCompute", lines)))
    assert earned.pop(1) < 5 and earned == [3, 2, 1, 1]
