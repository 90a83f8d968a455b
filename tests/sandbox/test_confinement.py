"""The guards, tried on files and loopback listeners that these tests set up."""

import os
import socket
import subprocess
import sys

import pytest

from kmeansgrader import materials
from kmeansgrader.sandbox import launch
from kmeansgrader.sandbox.launch import Launcher
from kmeansgrader.sandbox.proxy import Proxy
from kmeansgrader.sandbox.session import Sandbox
from kmeanslab.calling.calls import CallFailed

pytestmark = pytest.mark.skipif(not launch.ways(), reason="this system cannot confine")


@pytest.fixture(scope="module", params=launch.ways())
def confined(request, shared_course, modes_put_back):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "hush")
        patch.setattr(launch, "ways", lambda: [request.param])
        return Launcher(shared_course.root, confined=True)


@pytest.fixture(scope="module")
def unconfined(shared_course):
    return Launcher(shared_course.root, confined=False)


@pytest.mark.parametrize(
    "line",
    [
        "open('{course}/nbgrader_config.py').read()",
        "open('{course}/source/kmeans/part1_kmeans.ipynb').read()",
        "open('{course}/gradebook.db', 'ab').close()",
        "os.listdir('{course}')",
        "open('{masters}/part1_kmeans.ipynb').read()",
        "__import__('kmeansref').__name__",
        "__import__('kmeansgrader.course').__name__",
        "open('{mine}/notes.txt').read()",
        "open('{mine}/new.txt', 'w').close()",
        "os.chmod('{mine}/notes.txt', 0o600)",
        "os.utime('{mine}/notes.txt')",
        "os.truncate('{mine}/notes.txt', 0)",
        "os.remove('{mine}/notes.txt')",
        "os.link('{mine}/notes.txt', 'link')",
        "open('../beside', 'w').close()",
        "open('/proc/{pid}/environ').read()",
        "os.kill({pid}, 0)",
        "os.waitpid(os.fork() or os._exit(0), 0)",
        "__import__('resource').setrlimit(4, (0, 0))",
    ],
)
def test_what_works_unconfined_is_refused(
    line, attempt, confined, unconfined, shared_course, tmp_path
):
    if sys.platform != "linux" and ("/proc" in line or "setrlimit" in line):
        pytest.skip("only Linux has this")
    (tmp_path / "notes.txt").write_text("private")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        places = {"course": shared_course.root, "masters": materials.MASTERS, "mine": tmp_path}
        line = line.format(**places, pid=bystander.pid)
        with pytest.raises(CallFailed, match="PermissionError|ModuleNotFound|Errno 18|not allowed"):
            attempt(confined, line)
        assert [path.read_text() for path in tmp_path.iterdir()] == ["private"]
        attempt(unconfined, line)
        bystander.kill()


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(kind, attempt, confined, unconfined):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        line = f"socket.socket(type={int(kind)}).connect({listener.getsockname()})"
        attempt(unconfined, line)
        with pytest.raises(CallFailed, match="PermissionError"):
            attempt(confined, line)


def test_the_instructors_environment_is_not_passed_on(attempt, confined):
    environment = attempt(confined, "dict(os.environ)")
    assert "hush" not in str(environment) and environment["HOME"] != os.environ.get("HOME")


def test_a_worker_has_never_seen_the_key(attempt, confined):
    loaded = attempt(confined, "[m for m in __import__('sys').modules if 'kmeansgrader' in m]")
    assert all(name == "kmeansgrader" or ".sandbox" in name for name in loaded)


def test_one_worker_cannot_find_anothers_scratch(attempt, code, confined):
    with Sandbox(confined, code) as other:
        pid = Proxy(other, "labelKMeans")("os.getpid()")
        ways_in = ["..", f"/proc/{pid}/cwd"]
        if confined.way != "unprivileged":  # there, only its random name hides the folder
            ways_in.append(str(other.worker.scratch))
        for folder in ways_in:
            with pytest.raises(CallFailed, match="PermissionError|FileNotFound"):
                attempt(confined, f"os.listdir({folder!r})")


def test_libraries_load_and_the_scratch_folder_works(attempt, confined):
    modules = ["helper", "fractions", "encodings.cp437", "scipy.stats", "matplotlib.pyplot"]
    assert attempt(confined, f"len([__import__(name) for name in {modules}])") == len(modules)
    assert attempt(confined, "open('helper.py', 'a').write('more')") == 4


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_an_installed_copy_of_the_solutions_is_left_out_of_the_libraries(tmp_path, monkeypatch):
    from kmeansgrader.sandbox.confine.landlock import _without

    packages = tmp_path / "python3.11" / "site-packages"
    for name in ("numpy", "kmeansgrader", "kmeansref"):
        (packages / name).mkdir(parents=True)
    (tmp_path / "python3.1").symlink_to("python3.11")  # as conda has
    monkeypatch.setattr(launch, "libraries", lambda: [tmp_path])
    assert list(_without(tmp_path, launch.installed_secrets())) == [packages / "numpy"]
