"""Marks through the real workers."""

import pytest

from kmeanslab.project import FUNCTIONS, NOTEBOOKS
from samples import ANSWERS, FULL, answer, points, with_first

# The grader must pass on what the rules decide; tests/checks tries every answer on the rules.
SAMPLES = sorted(ANSWERS.glob("*/*.py"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_sample_answer_costs_at_most_its_own_function(graded, path):
    function = path.parent.name
    result = graded(**{function: answer(function, path.stem)})
    lost = [n for n, got, full in zip(FUNCTIONS, points(result), FULL, strict=True) if got < full]
    assert lost == ([function] if path.stem.startswith("wrong") else [])
    if "forbidden" in path.stem:
        assert result.tests[f"test_{function}"].points == 0
        assert result.problems == [f"{function} hands its job to a toolbox, so it scores 0"]
    else:
        assert result.problems == []


def test_an_untouched_handout_earns_nothing(graded, shared_course):
    result = graded({name: (shared_course.release / name).read_bytes() for name in NOTEBOOKS})
    assert points(result) == [0] * 5
    assert result.notes == result.problems == []


STUB = "def labelKMeans(means, meansLabels, data, distFunc):\n    raise NotImplementedError()"
BY_LABELS = answer("kMeansCompute").replace(
    "np.argmin(pairwiseDistances(data, means, distFunc), axis=1)",
    "labelKMeans(means, np.arange(k), data, distFunc)",
)


def test_an_unwritten_earlier_function_costs_once(graded):
    assert points(graded(labelKMeans=STUB, kMeansCompute=BY_LABELS)) == [0, 5, 2, 1, 1]


def test_a_stand_in_takes_the_students_own_names_and_distance(graded):
    result = graded(
        labelKMeans="def labelKMeans(c, names, X, f):\n    return None",
        kMeansCompute=BY_LABELS.replace(
            "data, distFunc)", "f=lambda a, b: distFunc(a, b), X=data)"
        ),
    )
    assert points(result) == [0, 5, 2, 1, 1]


def test_two_mistakes_that_cancel_cost_only_the_first(graded):
    result = graded(
        kMeansCompute=answer("kMeansCompute", "wrong_one_based"),
        imageCompress=answer("imageCompress").replace("reshape(clusters,", "reshape(clusters - 1,"),
    )
    assert points(result)[1] < 5 and points(result)[2] == 2


def test_a_function_cannot_lean_on_a_later_one(graded):
    lazy = "def labelKMeans(m, l, d, f):\n    return kMeansCompute(d, len(m), f, 0, 1)[1]"
    assert points(graded(labelKMeans=lazy, kMeansCompute="x = 1"))[:2] == [0, 0]


def test_the_models_code_is_never_quoted(graded):
    misuse = (
        "def imageCompress(image, k, *more):\n    return kMeansCompute(image, k, euclidean, 0, 1)"
    )
    test = graded(imageCompress=misuse, kMeansCompute="x = 1").tests["test_imageCompress"]
    assert test.points == 0 and "initialMeans(data" not in test.card


@pytest.mark.parametrize(
    "lines",
    [
        "import warnings, sys; warnings.warn('hm'); print('x', file=sys.stderr)",
        "import os; os.write(1, b'x' * 10**6)",
        "open('debug.txt', 'w').write('x')",
        "import threading; t = threading.Thread(target=print); t.start(); t.join()",
        "import matplotlib.pyplot as plt; plt.plot([k]); plt.show()",
        "display(k)",
    ],
)
def test_harmless_habits_cost_nothing(graded, lines):
    assert points(graded(compressionRatio=with_first("compressionRatio", lines))) == FULL


def test_a_toolbox_in_scratch_code_costs_nothing(graded):
    scratch = "from scipy.cluster.vq import kmeans2\nimport faiss, cv2\nkmeans2(np.eye(3), 2)\n"
    result = graded(kMeansCompute=scratch + answer("kMeansCompute"))
    assert points(result) == FULL and result.problems == []


@pytest.mark.parametrize(
    "top",
    [
        "import cv2; use = lambda: cv2.kmeans()",
        "from sklearn import svm; m = svm.SVC()\nuse = lambda: m.fit()",
    ],
)
def test_a_toolbox_is_flagged_whether_installed_or_not(graded, top):
    result = graded(recolorImage=f"{top}\n{with_first('recolorImage', 'use()')}")
    assert points(result) == [3, 5, 2, 0, 1] and "toolbox" in result.problems[0]
