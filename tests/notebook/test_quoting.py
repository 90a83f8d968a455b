import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from kmeanslab import showAnswers
from kmeanslab.project import PART2


def test_answers_are_quoted_as_typed_under_their_titles(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("kmeanslab.notebook.quoting.display", lambda html: shown.append(html.data))
    text = "32*24 = 768\n128*128*5 ![](attachment:a.png) ![](plots/b.png)"
    cell = new_markdown_cell(text, id="results_bits", attachments={"a.png": {"image/png": "AA"}})
    nbformat.write(new_notebook(cells=[cell]), tmp_path / PART2)
    showAnswers(str(tmp_path / PART2))
    before, answer, _ = (BeautifulSoup(html, "html.parser") for html in shown)
    assert "Question 5" in before.text and "Not answered" in before.text
    assert "Question 6" in answer.text and "32*24 = 768\n128*128*5" in answer.text
    assert [img["src"] for img in answer("img")] == ["data:image/png;base64,AA", "plots/b.png"]
