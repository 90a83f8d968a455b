import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """The explorers save their files in the current folder."""
    folder = tmp_path / "Zoë's project"
    folder.mkdir()
    monkeypatch.chdir(folder)
