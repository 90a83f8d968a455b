import pytest

from kmeanslab import allowOtherSpellings

STUB = "def labelKMeans(): raise NotImplementedError()"
OTHER = "def labelsKMeans(): return 1"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([OTHER], 1),
        ([STUB, OTHER], 1),
        ([OTHER, "def labelsKMeans(): return 2"], 2),
        ([OTHER, "def labelKMeans(): return 2"], 2),
        (["def labelKMeans(): return 2", "def labelsKMeans(): return labelKMeans()"], 2),
    ],
)
def test_the_usual_name_stands_for_what_the_student_wrote_last(cells, expected):
    names = {}
    for cell in cells:
        exec(cell, names)
        allowOtherSpellings(names)
    assert names["labelKMeans"]() == expected
