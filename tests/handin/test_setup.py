"""The ways to start: the list of packages, and the first cell with a stand-in for Colab."""

import ast
import os
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

import kmeanslab
from kmeanslab.handin import colab
from kmeanslab.notebook.cells import read_cells
from kmeanslab.project import NOTEBOOKS

LAB = Path(kmeanslab.__file__).parent
LINES = (LAB.parent / "requirements.txt").read_text(encoding="utf-8").splitlines()
REQUIRED = [Requirement(line) for line in LINES if not line.startswith("#")]
WITH_JUPYTER = {"IPython", "jupyter_client", "matplotlib_inline", "nbformat", "traitlets"}
ON_COLAB = WITH_JUPYTER | {"numpy", "scipy", "matplotlib", "mpl_toolkits", "PIL", "ipywidgets"}


def first_code(notebook):
    return next(c.source for c in read_cells(LAB.parent / notebook) if c.kind == "code")


def test_every_library_that_kmeanslab_imports_gets_installed():
    trees = (ast.parse(path.read_bytes()) for path in LAB.rglob("*.py"))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
    modules = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    modules -= {"pillow_heif"}  # optional: readImage says how to get it
    listed, homes = {required.name for required in REQUIRED}, packages_distributions()
    assert {
        m for m in modules - WITH_JUPYTER if not listed.intersection(map(str.lower, homes[m]))
    } == set()
    assert modules - ON_COLAB - set(colab.PACKAGES) == {"ipylab"}


def test_windows_on_arm_goes_without_only_the_pdf_makers():
    def left_out(machine):
        system = {"sys_platform": "win32", "platform_machine": machine}
        return {r.name for r in REQUIRED if r.marker and not r.marker.evaluate(system)}

    assert left_out("ARM64") == {"pypandoc_binary", "typst"} and not left_out("AMD64")


def test_the_first_cell_does_nothing_outside_colab(tmp_path, monkeypatch, capsys):
    (source,) = {first_code(notebook) for notebook in NOTEBOOKS}
    monkeypatch.chdir(tmp_path)
    exec(source, {})
    assert Path.cwd() == tmp_path and not os.listdir() and capsys.readouterr().out == ""


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """My Drive, which appears where the stand-in for google.colab is told to mount it."""
    (tmp_path / "unmounted" / "MyDrive").mkdir(parents=True)
    mounter = SimpleNamespace(mount=lambda at: Path(at).exists() or os.rename("unmounted", at))
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(drive=mounter))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "unmounted" / "MyDrive"


@pytest.mark.parametrize("place", ["kmeans", "Année [1]/ENGR 133/our project"])
def test_on_colab_it_finds_the_folder_and_installs_what_is_lacking(drive, place, monkeypatch):
    (drive / place / "kmeanslab").mkdir(parents=True)
    commands = []
    monkeypatch.setattr(colab, "find_spec", lambda module: module != "pypandoc")
    monkeypatch.setattr(subprocess, "run", lambda command, check: commands.append(command))
    for _ in range(2):  # again from the folder, as in submit()'s fresh run
        exec(first_code(NOTEBOOKS[0]), {})
        assert Path.cwd().as_posix().endswith(f"MyDrive/{place}")
    assert [command[3:] for command in commands] == [["install", "--quiet", "pypandoc_binary"]]


def test_on_colab_it_asks_which_of_two_folders_is_meant(drive):
    for name in ("ours", "fresh"):
        (drive / name / "kmeanslab").mkdir(parents=True)
    with pytest.raises(OSError, match="ours"):
        exec(first_code(NOTEBOOKS[0]), {})
    exec(first_code(NOTEBOOKS[0]).replace('name = "*"', 'name = "ours"'), {})
    assert Path.cwd().name == "ours"
