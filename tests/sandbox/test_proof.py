"""The proof passes only a confinement that works, and says what to do about one that does not."""

import sys

import pytest

from kmeansgrader.grading.examine import Examiner
from kmeansgrader.grading.functions import grade_folder
from kmeansgrader.grading.key import Key
from kmeansgrader.sandbox import launch, processes, proof
from kmeansgrader.sandbox.launch import Launcher, NoConfinement
from kmeansgrader.sandbox.processes import Starter
from samples import FULL, hand_in, points, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's guards")


def test_with_no_guard_every_attempt_succeeds_and_nothing_is_left(tmp_path):
    assert proof.flaws(Starter("", []), tmp_path) == [
        "could read the course",
        "could read the installed solutions",
        "could write outside its scratch folder",
        "could open a connection",
        "could start a process",
    ]
    assert not list(tmp_path.iterdir())


def test_a_guard_that_shuts_out_a_right_answer_is_refused(tmp_path, monkeypatch):
    """As on WSL's /mnt/c, where Landlock's rules let nothing through."""
    from kmeansgrader.materials import LAB

    monkeypatch.setattr(launch, "ways", lambda: ["landlock"])
    monkeypatch.setattr(launch, "installed_secrets", lambda: [LAB / "shape.py"])
    with pytest.raises(NoConfinement, match="could not read its libraries.*/mnt/c"):
        Launcher(tmp_path, confined=True)


@pytest.mark.parametrize("fork", [True, False])
def test_a_missing_library_is_named(fork, tmp_path, monkeypatch):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(processes, "CAN_FORK", fork)
    with pytest.raises(NoConfinement, match="(?s)Unable to find libseccomp.*--unconfined"):
        Launcher(tmp_path, confined=True)


def test_windows_is_sent_to_wsl(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(NoConfinement, match="(?s)WSL.*--unconfined"):
        Launcher(tmp_path, confined=True)


def test_the_way_for_macos_as_far_as_it_runs_on_linux(shared_course, tmp_path, monkeypatch):
    """Here nono uses Landlock and drops our Seatbelt rules, one of which forbids processes."""
    pytest.importorskip("nono_py")
    monkeypatch.setattr(processes, "CAN_FORK", False)
    starter = Starter("seatbelt", [shared_course.root, *launch.installed_secrets()])
    assert proof.flaws(starter, shared_course.root) == ["could start a process"]
    write_files(tmp_path, hand_in(shared_course))
    assert points(grade_folder(Examiner(Key.of(shared_course), starter), tmp_path)) == FULL
