import json
from dataclasses import asdict, replace
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from kmeanslab import showKeptRuns, showRecordedRuns
from kmeanslab.explorers import kept

FILE = Path("kept_runs.json")
RUN = kept.KeptRun(2, 3, 17, 5, 0.01, 5, "limit", 58.0, True)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@pytest.fixture
def outputs():
    """What a function displays in a notebook."""

    def run(function):
        with capture_output() as captured:
            function()
        return [output.data for output in captured.outputs] or captured.stdout

    shell = InteractiveShell.instance()
    shell.display_formatter.active_types = shell.display_formatter.format_types
    yield run
    InteractiveShell.clear_instance()


def test_the_report_shows_a_table_and_a_figure(outputs):
    assert "No runs are kept yet" in outputs(showKeptRuns)[0]["text/plain"]
    kept.write(Path(), [RUN, replace(RUN, dataset=1, accuracy=100, checked=False)])
    table, figure, caption = outputs(showKeptRuns)
    rows = [[c.strip() for c in line.split("|")[1:-1]] for line in table["text/plain"].split("\n")]
    assert rows[2] == ["1", "2", "3", "17", "5", "0.01", "5", "maxIter", "58.0%"]
    assert rows[3][-1] == "100.0% (self-check failed)"
    assert figure["image/png"] and "at best 58.0% after 5 iterations" in caption["text/plain"]


def test_without_their_file_the_runs_come_back_from_the_saved_report(outputs):
    kept.write(Path(), [RUN])
    with capture_output() as captured:
        showKeptRuns()
    v4, table = nbformat.v4, captured.outputs[0]
    saved = v4.new_output("display_data", table.data, metadata=table.metadata)
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(outputs=[saved])]), "report.ipynb")
    FILE.unlink()
    assert outputs(showKeptRuns)[0] == table.data
    assert kept.read(Path()) == [RUN]  # so the next run to be kept joins it
    kept.write(Path(), [])
    assert "No runs are kept yet" in outputs(showKeptRuns)[0]["text/plain"]


def test_recorded_runs_are_labelled_as_recorded(outputs):
    shown = outputs(showRecordedRuns)
    assert ["image/png" in output for output in shown] == [False, False, True, False, True, False]
    assert all("recorded" in output.get("text/plain", "recorded").lower() for output in shown)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(encoding):
    kept.write(Path(), [RUN])
    FILE.write_text(FILE.read_text("utf-8"), encoding, newline="\r\n")
    assert kept.read(Path()) == [RUN]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Expecting value"),
        (b"[" * 100_000, "recursion"),
        (b" " * 600_000, "over the limit"),
        (b'{"format": 2, "runs": []}', "format 1"),
        (b'{"format": 1, "runs": [{}]}', "run 1 has no valid 'dataset'"),
    ],
    ids=["empty", "nested", "large", "newer", "incomplete"],
)
def test_a_damaged_file_is_reported_with_its_cause(content, cause):
    FILE.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        kept.read(Path())


@given(field=st.sampled_from(list(asdict(RUN))), value=anything)
def test_any_value_is_either_shown_or_refused(tmp_path_factory, field, value):
    path = tmp_path_factory.getbasetemp() / FILE
    path.write_text(json.dumps({"format": 1, "runs": [asdict(RUN) | {field: value}]}), "utf-8")
    try:
        runs = kept.read(path.parent)
    except ValueError as error:
        assert f"run 1 has no valid '{field}'" in str(error)
    else:
        header, (row,) = kept.table(runs)
        assert len(row) == len(header) and getattr(runs[0], field) == value
