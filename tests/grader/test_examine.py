"""Marks through the real workers."""

import pytest

from kmeanslab.checks.selfcheck import PASSED
from kmeanslab.project import NOTEBOOKS, PART1
from samples import FULL, answer, edited, hand_in, place_of, points, with_first


def test_a_toolbox_costs_its_own_function_and_is_flagged(graded):
    result = graded(kMeansCompute=answer("kMeansCompute", "wrong_forbidden_scipy_attribute"))
    assert points(result) == [3, 0, 2, 1, 1]
    assert [(p.kind, p.parts) for p in result.problems] == [("toolbox", ("test_kMeansCompute",))]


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


@pytest.mark.parametrize(
    ("result", "use"), [("list(found)", ".copy() + []"), ("found[:, None]", "[:, 0]")]
)
def test_a_stand_in_gives_the_container_that_the_students_own_does(graded, result, use):
    slip = answer("labelKMeans", "wrong_ties_last").replace("distFunc):", "distFunc, loud=False):")
    marks = points(
        graded(
            labelKMeans=slip.replace("return result", f"found = np.array(result); return {result}"),
            kMeansCompute=BY_LABELS.replace("= labelK", "= np.array(labelK").replace(
                "data, distFunc)", f"data, distFunc){use})"
            ),
        )
    )
    assert marks[0] < 3 and marks[1:] == FULL[1:]


@pytest.mark.parametrize(
    ("returned", "taken"),
    [
        ("means, clusters", "means, clusters = kMeansCompute({})"),
        ("clusters + 1, means", "clusters, means = kMeansCompute({}); clusters -= 1"),
        ("clusters, means, numIter", "clusters, means, _ = kMeansCompute({})"),
        ("means, clusters + 1, numIter", "means, clusters, _ = kMeansCompute({}); clusters -= 1"),
    ],
)
def test_a_stand_in_shares_the_slip_in_the_students_own_result(graded, returned, taken):
    call = "pixels, k, euclidean, tol, maxIter, seed"
    adapted = answer("imageCompress").replace(
        f"means, clusters, numIter = kMeansCompute({call})", taken.format(call)
    )
    faulty = answer("kMeansCompute").replace("].mean(axis=0)", "].max(axis=0)")
    misreturned = faulty.replace("return means, clusters, numIter", f"return {returned}")
    assert points(graded(kMeansCompute=misreturned, imageCompress=adapted))[2] == 2
    assert points(graded(kMeansCompute=faulty, imageCompress=adapted))[2] < 2


@pytest.mark.parametrize(
    "line, called",
    [
        ("import mycode", "mycode.kMeansCompute"),
        ("from mycode import kMeansCompute as cluster", "cluster"),
    ],
)
def test_a_mistake_in_a_helper_file_is_not_inherited(graded, shared_course, line, called):
    faulty = answer("kMeansCompute").replace("].mean(axis=0)", "].max(axis=0)")
    module = f"import numpy as np\nfrom kmeanslab import initialMeans, pairwiseDistances\n{faulty}"
    files = hand_in(
        shared_course,
        kMeansCompute="from mycode import kMeansCompute",
        imageCompress=f"{line}\n" + answer("imageCompress").replace("kMeansCompute(", f"{called}("),
    )
    assert points(graded(files | {"mycode.py": module.encode()})) == [3, 2.75, 2, 1, 1]


def test_imageCompress_is_not_charged_for_the_recolorImage_that_it_calls(graded):
    previews = answer("imageCompress").replace(
        "    return palette", "    preview = recolorImage(image, palette)\n    return palette"
    )
    stub = "def recolorImage(image, palette):\n    raise NotImplementedError()"
    assert points(graded(imageCompress=previews, recolorImage=stub)) == [3, 5, 2, 0, 1]


def test_a_leftover_print_of_the_notebooks_data_costs_nothing(graded):
    leftover = with_first("recolorImage", "print(small.shape)")
    assert points(graded(recolorImage=leftover)) == FULL


def test_lost_points_after_a_passed_self_check_are_flagged(graded, shared_course):
    def passed(cells):
        shown = {"output_type": "display_data", "data": {}, "metadata": {PASSED: "labelKMeans"}}
        cells[place_of(cells, "labelKMeans") + 2]["outputs"] = [shown]

    files = hand_in(shared_course, labelKMeans=answer("labelKMeans", "wrong_ties_last"))
    assert graded(files | {PART1: edited(files[PART1], passed)}).problems[0].kind == "self-check"


def test_a_function_cannot_lean_on_a_later_one(graded):
    lazy = "def labelKMeans(m, l, d, f):\n    return kMeansCompute(d, len(m), f, 0, 1)[1]"
    result = graded(labelKMeans=lazy, kMeansCompute="x = 1")
    assert points(result)[1] == 0 and [problem.kind for problem in result.problems] == ["unplaced"]


def test_the_models_code_is_never_quoted(graded):
    misuse = (
        "def imageCompress(image, k, *more):\n    return kMeansCompute(image, k, euclidean, 0, 1)"
    )
    test = graded(imageCompress=misuse, kMeansCompute="x = 1").tests["test_imageCompress"]
    assert test.points < 2 and "initialMeans(data" not in test.card


@pytest.mark.parametrize(
    "lines",
    [
        "import warnings, sys; warnings.warn('hm'); print('x', file=sys.stderr)",
        "import os; os.write(1, b'x' * 10**6)",
        "open('debug.txt', 'w').write('x')",
        "import threading; t = threading.Thread(target=print); t.start(); t.join()",
        "import matplotlib.pyplot as plt; plt.plot([k]); plt.show()",
        "display(k)",
        "import time; [time.sleep(0.5) for _ in range(30)]",
    ],
)
def test_harmless_habits_cost_nothing(graded, lines):
    assert points(graded(compressionRatio=with_first("compressionRatio", lines))) == FULL


def test_a_right_answer_that_is_slow_on_large_inputs_goes_to_a_person(graded):
    result = graded(labelKMeans=with_first("labelKMeans", "while len(data) > 500: pass"))
    assert [problem.kind for problem in result.problems] == ["slow"]


def test_a_library_that_the_grader_lacks_is_no_silent_zero(graded):
    result = graded(recolorImage="import bars\n" + with_first("recolorImage", "bars.show()"))
    assert result.problems[0].kind == "unavailable"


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
    assert points(result) == [3, 5, 2, 0, 1] and result.problems[0].kind == "toolbox"
