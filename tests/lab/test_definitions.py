import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeanslab import loadFunctions
from kmeanslab.calling.calls import CallFailed
from kmeanslab.notebook.cells import Cell, UnreadableNotebook, parse_cells
from kmeanslab.notebook.definitions import StudentCode
from kmeanslab.notebook.saved import NotReady
from kmeanslab.notebook.statements import split
from kmeanslab.project import PART1, PART2

DOUBLE = "def labelKMeans(x):\n    return 2 * x\n"
STUB = "def labelKMeans(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n"


def code_of(*sources):
    return StudentCode({PART1: [s if isinstance(s, Cell) else Cell("code", s) for s in sources]})


DOUBLING = {
    "plain": [DOUBLE],
    "stub below": [DOUBLE, STUB],
    "latest counts": [DOUBLE.replace("2", "3"), DOUBLE],
    "other spelling": [STUB, DOUBLE.replace("labelK", "labelsK")],
    "wrapper of other spelling": [
        DOUBLE.replace("labelK", "labelsK"),
        "def labelKMeans(x):\n    return labelsKMeans(x)",
    ],
    "lambda": ["labelKMeans = lambda x: 2 * x"],
    "alias": [STUB, "def mine(x):\n    return 2 * x\nlabelKMeans = mine"],
    "helper below": ["def labelKMeans(x):\n    return two(x)", "def two(x):\n    return 2 * x"],
    "helper's name reused below": [
        "def f(x): return 2 * x\ndef labelKMeans(x): return f(x)",
        "def f(): pass",
    ],
    "list made an array below": [
        "seen = []\ndef labelKMeans(x):\n    seen.append(x)\n    return 2 * x",
        "check(labelKMeans)",
        "seen = np.array(seen)",
    ],
    "list made an array above": ["T = [2]\nT = np.array(T)", "labelKMeans = lambda x: (T * x)[0]"],
    "stray space below": [DOUBLE + "    raise NotImplementedError()", " x = 3"],
    "alias of an import": [
        "import math\nmath = math.sqrt",
        "def labelKMeans(x):\n    return math(4) * x",
    ],
    "star import's name reused below": [
        "from math import *\ndef labelKMeans(x):\n    return sqrt(4) * x",
        "for sqrt in [1]:\n    pass",
    ],
    "alias of a second try": ["labelKMeans = lambda x: 0", "f = lambda x: 2 * x\nlabelKMeans = f"],
    "unused default that fails": ["p = 1 / 0", "def labelKMeans(x, y=p):\n    return 2 * x"],
    "import elsewhere": ["import os, math", "def labelKMeans(x):\n    return math.sqrt(4) * x"],
    "star import": ["from math import *", "def labelKMeans(x):\n    return sqrt(4) * x"],
    "guarded import": [
        "try:\n    from math import sqrt\nexcept ImportError:\n    pass",
        "def labelKMeans(x):\n    return sqrt(4) * x",
    ],
    "table filled by a loop": [
        "T = []\nfor i in range(9):\n    T.append(2 * i)",
        "def labelKMeans(x):\n    return T[x]",
    ],
    "constant reused later": ["N = 2\ndef labelKMeans(x):\n    return N * x", "N = 7"],
    "reordered": ["N = two()", "def two():\n    return 2", "labelKMeans = lambda x: N * x"],
    "magics": ["%matplotlib inline\n!pip install nothing\n" + DOUBLE + "%timeit labelKMeans(1)"],
    "a line that only looks magic": ["%ls\nN = 9\ndef labelKMeans(x):\n    return (2 * x\n%N)"],
    "cell magic": ["%%time\n" + DOUBLE],
    "error in the cell": ["1 / 0\n" + DOUBLE + "undefined()"],
    "syntax error in the cell": ["print('a'\n" + DOUBLE + "for i = 1:3\nend"],
    "input and a hang": ["name = input()\n" + DOUBLE + "while True:\n    pass"],
    "exit": [DOUBLE + "import os\nos._exit(1)"],
    "max rebound": ["max = 3\ndef labelKMeans(x):\n    return max(2 * x, 0)\nmax = max + 1"],
    "min rebound to inf": ["min = np.inf", "def labelKMeans(x):\n    return min(2 * x, 99)"],
    "builtin as a constant": ["max = 2\ndef labelKMeans(x):\n    return max * x"],
    "builtin aliased": ["sum = np.sum", "def labelKMeans(x):\n    return sum([x, x], axis=0)"],
    "helper rebound": [
        "def two(x):\n    return 2 * x",
        "labelKMeans = lambda x: two(x)",
        "two = 2",
    ],
    "itself rebound": [DOUBLE, "labelKMeans = labelKMeans(1)"],
    "np rebound": ["def labelKMeans(x):\n    return np.add(x, x)", "np = 100"],
    "split": ["def labelKMeans(x):\n    y = x", "    y += x", "    return y"],
    "retyped": [Cell("markdown", "N = 2\ndef labelKMeans(x):\n    return N * x")],
    "indented whole": ["  def labelKMeans(x):\n      return 2 * x"],
    "placeholder left": [DOUBLE + "    raise NotImplementedError()"],
    "decorated": ["from functools import cache\n@cache\n" + DOUBLE],
    "under a main guard": ["if __name__ == '__main__':\n    def labelKMeans(x): return 2 * x"],
    "attribute": ["def labelKMeans(x):\n    return labelKMeans.n * x\nlabelKMeans.n = 2"],
    "set up by a call": [
        "def prepare():\n    global N\n    N = 2\nprepare()",
        "def labelKMeans(x):\n    return N * x",
    ],
    "unknown annotation": ["def labelKMeans(x: ndarray):\n    return 2 * x"],
    "semicolons": ["é = 'é'; N = 2; input()", "def labelKMeans(x):\n    return N * x"],
    "broken copy below": [DOUBLE, "def labelKMeans(x)\n    return"],
}


@pytest.mark.parametrize("sources", DOUBLING.values(), ids=DOUBLING)
def test_the_function_is_recovered(sources):
    assert code_of(*sources).function("labelKMeans")(4) == 8


def test_a_broken_function_troubles_only_its_callers():
    code = code_of(
        "def labelKMeans(x)\n    return x",
        "def kMeansCompute(x):\n    return labelKMeans(x) if x else 'fine'",
    )
    assert code.function("kMeansCompute")(0) == "fine"
    with pytest.raises(CallFailed, match="SyntaxError"):
        code.function("kMeansCompute")(1)


def test_a_helper_mended_below_gives_a_second_version():
    code = code_of("def f(): return 1\ndef labelKMeans(): return f()", "def f(): return 2")
    assert [code.load(version)() for version in code.versions("labelKMeans")] == [1, 2]


def test_each_notebook_keeps_its_own_helpers():
    code = StudentCode(
        {
            PART1: [Cell("code", "def h(): return 1\ndef labelKMeans(): return h()")],
            PART2: [
                Cell("code", "def h(): return 2\ndef recolorImage(): return labelKMeans(), h()")
            ],
        }
    )
    assert code.function("recolorImage")() == (1, 2)


SCRAPS = [
    "def ",
    "x",
    " = ",
    "(",
    ")",
    "\n",
    "    ",
    "'''",
    "%time ",
    "!",
    "@",
    "import ",
    ":",
    "\0",
]


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3)).map("".join))
def test_no_scratch_cell_costs_the_function(scratch):
    assert all(statement.node or statement.error for statement in split(scratch, 0))
    assert code_of(scratch, DOUBLE, scratch).function("labelKMeans")(4) == 8


KEYS = st.sampled_from(["cells", "worksheets", "source", "metadata", "nbgrader", "cell_type"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
)


@given(st.binary() | JSON.map(lambda value: json.dumps({"cells": [value]}).encode()))
def test_any_file_gives_cells_or_a_message(content):
    try:
        assert all(isinstance(cell.source, str) for cell in parse_cells(content, "mine.ipynb"))
    except UnreadableNotebook as error:
        assert str(error).startswith("mine.ipynb")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "is missing"),
        (STUB, "not written yet.*unsaved"),
        ("x = 1", "No cell .* defines"),
        ("def labelKMeans(x)\n    return x", "broken.*SyntaxError"),
    ],
)
def test_part_two_says_why_it_cannot_load(source, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if source:
        cells = [{"cell_type": "code", "source": source}]
        (tmp_path / PART1).write_text(json.dumps({"cells": cells}))
    with pytest.raises(NotReady, match=message):
        loadFunctions("labelKMeans")
