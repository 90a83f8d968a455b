"""Calling a student's function: failures, time limits and the toolbox rule."""

import builtins
import importlib
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest

from kmeanslab.calling.calls import CallFailed, call, time_limit
from kmeanslab.calling.limits import StepLimit
from kmeanslab.calling.toolbox import stand_in
from marked import load


def written(body, above=""):
    source = f"{above}\ndef recolorImage(image=None):\n{textwrap.indent(body, '    ')}"
    return load("recolorImage", source)


def failure_of(function, *args, **limit):
    with pytest.raises(CallFailed) as raised:
        call(function, args, **limit)
    return raised.value


def test_prints_and_warnings_are_silenced(capsys, recwarn):
    assert call(written("print('é'); np.mean([]); return 7"), ()) == 7
    assert capsys.readouterr() == ("", "") and not recwarn


@pytest.mark.parametrize(
    "body, kind, words",
    [
        ("raise NotImplementedError()", "unwritten", "NotImplementedError"),
        ("input('k? ')", "crash", "input()"),
        ("raise SystemExit(3)", "crash", "SystemExit"),
        ("recolorImage()", "crash", "RecursionError"),
        ("np.linalg.inv([[0]])", "crash", "LinAlgError"),
        ("import nowhere_to_be_found", "unavailable", "ModuleNotFoundError"),
        ("nowhere_to_be_found", "unknown name", "NameError"),
    ],
)
def test_a_failure_has_its_kind_and_the_students_own_line(body, kind, words):
    ask = builtins.input
    failure = failure_of(written(body))
    assert (failure.kind, failure.line, failure.inside) == (kind, body, "recolorImage")
    assert words in failure.message and builtins.input is ask


def test_a_failure_from_further_in_passes_unchanged():
    inner = CallFailed("endless", "Stopped.", "while True:", "labelKMeans")
    assert failure_of(written("raise image"), inner) is inner


def swallowing(depth, handler):
    body = "for i in range(50): np.sqrt(i)"
    for _ in range(depth):
        body = f"try:\n{textwrap.indent(body, '    ')}\n{handler}"
        body = f"while True:\n{textwrap.indent(body, '    ')}"
    return body


@pytest.mark.parametrize("by_steps", [True, False])
@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    pass",
        swallowing(1, "except Exception: pass"),
        swallowing(1, "except: continue"),
        swallowing(3, "except:\n    print('again')"),
        swallowing(1, "except BaseException as error:\n    image.append(error)"),
        swallowing(4, "except BaseException as error:\n    image.append(error)"),
        swallowing(3, "finally:\n    continue"),
        swallowing(2, "except:\n    try: image.append(0)\n    except: pass"),
    ],
)
def test_endless_loops_are_stopped_and_leave_nothing_behind(body, by_steps):
    tracer, threads = sys.gettrace(), threading.active_count()
    limit = {"watch": StepLimit(999)} if by_steps else {"seconds": 0.05}
    failure = failure_of(written(body), [], **limit)
    assert (failure.kind, failure.inside) == ("endless", "recolorImage")
    assert sys.gettrace() is tracer and threading.active_count() <= threads + 1
    assert call(written("return sum(range(10**5))"), (), 60) == 4999950000


def test_steps_are_counted_alike_every_time_and_name_the_endless_loop():
    helper = "def helper():\n    n = 0\n    while n < 9:\n        n += 1"
    function = written("while image is None:\n    helper()", helper)
    limits = [StepLimit(500), StepLimit(500)]
    lines = [failure_of(function, watch=limit).line for limit in limits]
    assert lines == ["while image is None:"] * 2 and limits[0].used == limits[1].used


def test_an_outer_limit_ends_an_inner_call():
    with pytest.raises(CallFailed, match="after 0.1 seconds"), time_limit(0.1):
        call(written("while True: pass"), (), 600)


POINTS = np.arange(12.0).reshape(4, 3)
PICTURE = "Image.new('RGB', (2, 2))"


@pytest.mark.parametrize(
    "above, body",
    [
        ("from scipy.cluster.vq import vq as nearest", "nearest(image, image)"),
        ("from scipy.cluster import vq\ndef helper(x): vq.kmeans2(x, 2)", "helper(image)"),
        ("", "import scipy.cluster.vq as v; v.vq(image, image)"),
        ("import scipy", "try: scipy.cluster.vq.vq(image, image)\nexcept: return 1"),
        ("from sklearn.cluster import KMeans\nfitter = KMeans(2)", "fitter.fit(image)"),
        ("import cv2", "cv2.kmeans(image.astype('f'), 2, None, (1, 5, 0), 1, 0)"),
        ("", "from cv2 import kmeans; kmeans(image)"),
        ("import sys, scipy.cluster.vq as v", "sys.setprofile(None); v.vq(image, image)"),
        ("import faiss", "faiss.IndexFlatL2(3)"),
        ("from PIL import Image", f"{PICTURE}.quantize(2)"),
        ("from PIL import Image", f"{PICTURE}.convert('P', palette=Image.ADAPTIVE)"),
        ("from PIL import Image", f"{PICTURE}.quantize(palette=Image.new('P', (1, 1)))"),
    ],
)
def test_a_toolbox_is_noticed_however_it_is_reached_installed_or_not(above, body):
    assert failure_of(written(body, above), POINTS).kind == "toolbox"


@pytest.mark.parametrize(
    "body",
    [
        "import scipy.cluster.vq; kmeans = 'sklearn.cluster.KMeans'",
        "from scipy.spatial import KDTree; KDTree(image).query(image)",
        f"from PIL import Image; {PICTURE}.convert('L').resize((3, 3))",
    ],
)
def test_importing_or_naming_one_costs_nothing(body):
    assert call(written(f"{body}\nreturn 1"), [POINTS]) == 1


@pytest.mark.parametrize(
    "body, outcome",
    [
        ("import scipy.cluster.vq", "None"),
        ("import scipy; scipy.cluster.vq.whiten([[1.0], [2.0]])", "toolbox"),
        (f"from PIL import Image; {PICTURE}.quantize(2)", "toolbox"),
    ],
)
def test_the_very_first_import_may_happen_inside_the_call(body, outcome):
    program = f"""
from kmeanslab.calling.calls import CallFailed, call
def function(): {body}
try: print(call(function, ()))
except CallFailed as failure: print(failure.kind)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == outcome


def test_a_stand_in_objects_only_when_a_function_uses_it():
    assert stand_in("pandas") is None and stand_in("scipy.spatial") is None
    fitter = stand_in("sklearn.cluster").KMeans(3)
    assert "scikit-learn" in failure_of(lambda: fitter.fit(POINTS)).message


def test_the_lines_of_an_installed_one_file_library_are_not_the_students():
    six = importlib.import_module("six")
    limit = StepLimit(20)
    assert call(importlib.reload, (six,), None, limit) is six  # it has hundreds of lines
