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
    "child": "import subprocess; subprocess.run(['sleep', '1234'])",
    "noise on the pipe": "import os\nfor fd in range(3, 30):\n"
    " try: os.write(fd, b'\\1' * 99)\n except OSError: pass",
    "equal to anything": "return type('Any', (), {'__eq__': lambda *a: True})()",
}


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(session, "CPU_SECONDS", 0.5)
    monkeypatch.setattr(session, "IDLE_SECONDS", 0.5)


@pytest.mark.parametrize("lines", RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_costs_only_its_own_points(graded, lines):
    result = graded(kMeansCompute=with_first("kMeansCompute", lines))
    assert points(result) == [3, 0, 2, 1, 1]
    assert not [p for p in psutil.Process().children(recursive=True) if p.name() == "sleep"]


def test_a_hang_that_one_rule_provokes_costs_that_rule(graded):
    hang = with_first("kMeansCompute", "while tol == 0: pass")
    assert 0 < points(graded(kMeansCompute=hang))[1] < 5


def test_a_loop_that_sleeps_between_calls_of_a_stand_in_ends(graded):
    loop = "import time\nwhile 1: labelKMeans(data, data[:, 0], data, distFunc); time.sleep(1.1)"
    assert points(graded(kMeansCompute=with_first("kMeansCompute", loop))) == [3, 0, 2, 1, 1]


def test_workers_also_start_without_fork(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "CAN_FORK", False)
    source = "def labelKMeans(x):\n    print(x)\n    while x is None: pass\n    return x + 1"
    code = Code({PART1: [Cell("code", source)]})
    with Sandbox(launch.Launcher(tmp_path, confined=False), code) as sandbox:
        function = Proxy(sandbox, "labelKMeans")
        with pytest.raises(CallFailed, match="did not finish"):
            function(None)
        assert function(1) == 2


def test_a_sleeper_is_stopped_where_the_system_does_not_say_who_sleeps(
    attempt, tmp_path, monkeypatch
):
    monkeypatch.setattr(psutil, "LINUX", False)
    with pytest.raises(CallFailed, match="did not finish"):
        attempt(launch.Launcher(tmp_path, confined=False), "time.sleep(10**6)")
