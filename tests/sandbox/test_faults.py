"""A failure of the grader or its machine, at any step, is never the student's."""

import errno
import gc
import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest

from kmeansgrader.course import GraderFault
from kmeansgrader.sandbox import processes, session
from kmeansgrader.sandbox.launch import Launcher
from kmeansgrader.sandbox.proxy import Proxy
from kmeansgrader.sandbox.session import Sandbox
from kmeanslab.calling.calls import CallFailed
from samples import answer, points

forking = pytest.mark.skipif(not processes.CAN_FORK, reason="there is no fork server")


@pytest.fixture(scope="module", params=sorted({processes.CAN_FORK, False}), ids="fork={}".format)
def launcher(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "CAN_FORK", request.param)
        yield Launcher(tmp_path_factory.mktemp("course"), confined=False)


def failing(error):
    def fail(*args, **kwargs):
        raise error

    return fail


@pytest.mark.parametrize("step", ["tempfile.mkdtemp", "pathlib.Path.write_bytes", "os.pipe"])
def test_a_step_of_starting_fails(step, launcher, attempt, monkeypatch):
    if step == "os.pipe" and os.name == "nt":
        step = "psutil.Popen"
    with monkeypatch.context() as patch:
        patch.setattr(step, failing(OSError(errno.ENOSPC, "No space left on device")))
        with pytest.raises(GraderFault, match="No space left"):
            attempt(launcher, "1")
    assert attempt(launcher, "open('helper.py').read()") == "x = 1"


def test_the_limits_cannot_be_watched(launcher, attempt, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", failing(RuntimeError("can't start new thread")))
    with pytest.raises(GraderFault, match="new thread"):
        attempt(launcher, "1")


def test_a_worker_dies_before_it_has_run_anything(launcher, attempt, monkeypatch):
    monkeypatch.setattr(Sandbox, "_pickle", lambda sandbox, message: b"not a request")
    with pytest.raises(GraderFault, match="before it ran anything"):
        attempt(launcher, "1")


def test_the_disk_fills_while_a_function_runs(launcher, code, monkeypatch):
    with pytest.raises(GraderFault, match="folder .* is full"), Sandbox(launcher, code) as sandbox:
        function = Proxy(sandbox, "labelKMeans")
        assert function("1") == 1
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
        with suppress(Exception):  # as an instructor's test cell might
            function("open('no/such/file', 'w')")


def test_a_worker_that_cannot_import_says_why(launcher, attempt, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise ImportError('numpy is half installed')")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    with pytest.raises(GraderFault, match="numpy is half installed"):
        attempt(Launcher(tmp_path, confined=False), "1")


@pytest.mark.parametrize("how", ["kill", "terminate"])
@pytest.mark.parametrize("during_a_call", [True, False])
def test_a_worker_is_killed_from_outside(how, during_a_call, launcher, code):
    with (
        pytest.raises(GraderFault, match="killed from outside"),
        Sandbox(launcher, code) as sandbox,
    ):
        function = Proxy(sandbox, "labelKMeans")
        assert function("1") == 1
        killer = threading.Timer(0.1 if during_a_call else 0, getattr(sandbox.worker.process, how))
        killer.start()
        if not during_a_call:
            killer.join()
        function("time.sleep(60)")


def test_a_stand_in_is_killed_from_outside(launcher, code):
    theirs, models = Sandbox(launcher, code), Sandbox(launcher, code)
    with pytest.raises(GraderFault, match="killed from outside"), theirs:
        model = Proxy(models, "labelKMeans")
        model("1")
        models.worker.kill()
        held = Proxy(theirs, "labelKMeans")("lambda standIn: standIn('1')")
        held(model)


@pytest.mark.parametrize(
    "line", ["os._exit(1)", "os._exit(15)", "os.abort()", "os.closerange(3, 99) or time.sleep(60)"]
)
def test_a_death_of_its_own_is_the_students(line, launcher, attempt, monkeypatch):
    monkeypatch.setattr(session, "IDLE_SECONDS", 0.3)
    with pytest.raises(CallFailed):
        attempt(launcher, line)


@forking
def test_a_dead_fork_server_is_replaced(code, attempt, tmp_path):
    launcher = Launcher(tmp_path, confined=False)
    with pytest.raises(GraderFault, match="killed"), Sandbox(launcher, code) as sandbox:
        function = Proxy(sandbox, "labelKMeans")
        server = function("os.getppid()")
        os.kill(server, signal.SIGKILL)
        os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)
        assert function("1") == 1
        sandbox.worker.kill()
        function("1")
    assert attempt(launcher, "os.getppid()") != server


@forking
def test_a_forked_grader_leaves_its_parents_launcher_alone(attempt, tmp_path):
    launcher = Launcher(tmp_path, confined=False)
    server = attempt(launcher, "os.getppid()")
    if not (child := os.fork()):
        signal.alarm(30)
        del launcher
        gc.collect()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    assert attempt(launcher, "os.getppid()") == server


def test_a_kill_at_any_message_of_a_grading_gives_no_mark(graded, monkeypatch):
    wrong = answer("kMeansCompute", "wrong_ties_last")
    converse, sent = Sandbox._converse, []

    def killing(sandbox, worker, *rest):
        sent.append(worker)
        if len(sent) == victim:
            worker.kill()
        return converse(sandbox, worker, *rest)

    monkeypatch.setattr(Sandbox, "_converse", killing)
    victim = 0
    usual = points(graded(kMeansCompute=wrong))
    total = len(sent)
    for victim in sorted({1, 2, 3, *range(total, 0, -(total // 4 + 1))}):  # noqa: B007
        sent.clear()
        with pytest.raises(GraderFault, match="killed from outside"):
            graded(kMeansCompute=wrong)
    victim = 0
    assert points(graded(kMeansCompute=wrong)) == usual
