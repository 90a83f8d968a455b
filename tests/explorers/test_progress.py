import threading
from types import SimpleNamespace

import pytest

from kmeanslab.provided import progress


@pytest.fixture
def shown(monkeypatch):
    """Every line that is displayed, with whether it replaces the one before."""

    class Lines(list):
        arrived = threading.Event()

    def publish(data, transient, update):
        lines.append((data["text/plain"], update))
        lines.arrived.set()

    lines, shell = Lines(), SimpleNamespace(display_pub=SimpleNamespace(publish=publish))
    monkeypatch.setattr(progress, "get_ipython", lambda: shell)
    return lines


def test_quick_work_shows_nothing(shown):
    with progress.showProgress("Compressing", after=600):
        pass
    assert shown == []


def test_slow_work_shows_one_line_and_replaces_it(shown):
    with progress.showProgress("Compressing", after=0):
        assert shown.arrived.wait(60)
    assert shown[0][0].startswith("Compressing: still working")
    assert shown[-1][0].startswith("Compressing: done in")
    assert [update for _, update in shown] == [False] + [True] * (len(shown) - 1)


def test_an_error_passes_through_and_ends_the_ticking(shown):
    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError), progress.showProgress("Compressing", after=0):
        assert shown.arrived.wait(60)
        raise ZeroDivisionError
    assert shown[-1][0].startswith("Compressing: stopped after")
    assert threading.active_count() == threads
