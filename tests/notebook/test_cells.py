import json

import pytest

from kmeanslab.notebook.cells import UnreadableNotebook, parse_cells

TEXT = json.dumps({"cells": [{"cell_type": "markdown", "source": "Zoë"}]}, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read(encoding):
    assert parse_cells(TEXT.encode(encoding), "a.ipynb")[0].source == "Zoë"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(TEXT.encode("cp1252"), "not saved as UTF-8"), (TEXT.encode()[:-5], "cut off")],
)
def test_the_true_cause_is_named(content, cause):
    with pytest.raises(UnreadableNotebook, match=cause):
        parse_cells(content, "a.ipynb")
