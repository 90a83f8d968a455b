import base64
import io
import re
import socket

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from kmeanslab.handin.pdf import make_pdf
from kmeanslab.notebook.answers import PLACEHOLDER
from kmeanslab.notebook.cells import Cell
from kmeanslab.notebook.markdown import to_html


def prose(text, **fields):
    return Cell("markdown", text, **fields)


def shown(**data):
    return {"output_type": "display_data", "data": {k.replace("_", "/"): data[k] for k in data}}


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return file.getvalue()


def encoded(colour):
    return base64.b64encode(png(colour)).decode()


class Printed:
    def __init__(self, cells, folder, released=(), **options):
        pdf, self.flaws = make_pdf(cells, list(released), folder, "Ada Example", **options)
        self.pages = PdfReader(io.BytesIO(pdf)).pages
        self.text = " ".join(" ".join(page.extract_text() for page in self.pages).split())

    def colours(self):
        pictures = [found.image for page in self.pages for found in page.images]
        return {picture.convert("RGB").getpixel((0, 0)) for picture in pictures}


def test_text_stays_text(tmp_path):
    cells = [
        prose('#heading <my name> @ref // remark /* open a<b and c>d, `#read("x")` $5 to $10'),
        prose('**bold**.field <i>it</i>(call) [gone](#nowhere) x #read("/etc/hosts")'),
        prose('```{=typst}\n#panic("raw")\n```\n\n<div typst:text:fill="panic()">styled</div>'),
    ]
    text = Printed(cells, tmp_path).text.replace(" ", "")
    for typed in ["<myname>@ref//remark/*opena<bandc>d", "$5to$10", "bold.fieldit(call)gone"]:
        assert typed in text
    for typed in ['#read("x")', '#read("/etc/hosts")', '#panic("raw")', "styled"]:
        assert typed in text


def test_formulas_are_typeset_and_a_bad_one_costs_only_itself(tmp_path):
    good = r"$ A \cap B \otimes C \odot D $" "\n\n" r"\begin{align}a &= \lceil b \rceil\end{align}"
    printed = Printed([prose(good), prose(r"$\frac{a$ $\phantom{\text{#panic()}}$ end")], tmp_path)
    assert set("∩⊗⊙⌈") <= set(printed.text)
    assert "align" not in printed.text
    assert r"\frac{a" in printed.text and "end" in printed.text
    assert len(printed.flaws) == 2 and r"\frac{a" in printed.flaws[0]


def test_an_explorers_picture_keeps_its_figures(tmp_path):
    captions = ["PSNR 26.1 dB", "<Figure size 600x400 with 1 Axes>"]
    outputs = [shown(image_png=encoded("red"), text_plain=text) for text in captions]
    text = Printed([Cell("code", "", outputs=outputs)], tmp_path).text
    assert "PSNR 26.1 dB" in text and "Figure" not in text


def test_broken_html_costs_only_its_own_cell(tmp_path):
    printed = Printed([prose("**before**"), prose("mine <table><tr>"), prose("after")], tmp_path)
    assert "before mine <table><tr> after" in printed.text
    assert len(printed.flaws) == 1 and "printed as typed" in printed.flaws[0]


def test_pictures_of_one_name_do_not_collide(tmp_path):
    (tmp_path / "my plot.png").write_bytes(png("yellow"))
    pasted = [
        prose(text, attachments={"image.png": {"image/png": encoded(colour)}})
        for text, colour in [
            ("![](attachment:image.png)", "red"),
            ('<img src="attachment:image.png" width="50">', "blue"),
        ]
    ]
    figure = Cell("code", "plot()", outputs=[shown(image_png=encoded("lime"), text_plain="<Fig>")])
    printed = Printed([*pasted, figure, prose("![](my%20plot.png)")], tmp_path)
    assert printed.colours() == {(255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 0)}
    assert printed.flaws == []


def test_nothing_is_fetched_or_read_from_outside_the_folder(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (tmp_path / "private.png").write_bytes(png("red"))
    (folder / "cut.png").write_bytes(png("red")[:45])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        links = [url, "../private.png", tmp_path / "private.png", "cut.png", "attachment:gone.png"]
        cells = [prose(f"![]({link})") for link in links] + [prose(f'<iframe src="{url}">')]
        printed = Printed(cells, folder)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert printed.colours() == set()
    assert len(printed.flaws) == printed.text.count("picture left out") == len(links)


def test_outputs_read_as_on_screen(tmp_path):
    outputs = [
        {"output_type": "stream", "text": [f"\x1b[31mrow{n}\n" for n in range(500)]},
        shown(text_markdown="| k | bits |\n|-|-|\n| 2 | 77 |", text_plain="<Markdown object>"),
        shown(text_latex=r"$\sqrt{9}$", text_plain="<Math object>"),
        shown(text_html="<p>hidden copy</p>", text_plain=""),
        {"output_type": "error", "ename": "ValueError", "evalue": "too few"},
        None,
    ]
    text = Printed([Cell("code", "go()", outputs=outputs)], tmp_path).text
    for expected in ["go()", "row0 ", "row499", "lines left out", "77", "√", "ValueError: too few"]:
        assert expected in text
    for unexpected in ["object", "row250", "|", "[31m", "hidden copy"]:
        assert unexpected not in text


def asked(name, text):
    """A question with its answer: as handed out, and as answered."""
    question = prose(f"### Question {name}\n\nWhy is it so?\n\nSay more.", id=f"question_{name}")
    cells = (prose(source, id=name, grade_id=name) for source in (PLACEHOLDER, text))
    return [[question, cell] for cell in cells]


def test_hints_stay_folded_and_the_report_prints_only_an_answers_code(tmp_path):
    given = [
        prose("<details><summary><b>Hint 1:</b> plan</summary>\n\nspoiler\n\n</details>", id="h"),
        Cell("code", "provided()", id="demo", outputs=[shown(text_plain="result")]),
    ]
    blank, answered = asked("a", "<details><summary>Hint to markers</summary>mine</details>")
    cells = [*given, *answered, Cell("code", "working()", id="0a1b2c3d")]
    text = Printed(cells, tmp_path, given + blank, with_code=False).text
    assert all(word in text for word in ["Hint 1", "result", "mine", "working()"])
    assert "spoiler" not in text and "provided" not in text


def test_working_keeps_its_stars_and_lines(tmp_path):
    typed = "32*24 = 768\n128*128*5 = 81920"
    blank, answered = asked("bits", typed)
    quoted = Cell("code", "", outputs=[shown(text_html=to_html(typed), text_plain="<IPython.x>")])
    (page,) = Printed([quoted, *answered], tmp_path, blank).pages
    assert page.extract_text().count(typed) == 2


@pytest.mark.parametrize("paragraphs", [1, 25])
def test_a_page_break_never_parts_a_question_from_its_answer(tmp_path, paragraphs):
    cells, released = [], []
    for n in range(30):  # each question falls lower on its page than the last
        blank, answered = asked(f"q{n}x", f"Answer q{n}x" + "\n\nMore." * paragraphs)
        html = to_html(f"**Quoted r{n}x**\n\nReply r{n}x" + "\n\nMore." * paragraphs)
        filler = prose(f"Filler {n}" + "\nline" * n, id=f"filler{n}")
        quoted = Cell("code", "", id=f"c{n}", outputs=[shown(text_html=html, text_plain="<x>")])
        released += [filler, *blank, quoted]
        cells += [filler, *answered, quoted]
    for page in Printed(cells, tmp_path, released).pages:
        text = page.extract_text()
        for first, second in (("Question", "Answer"), ("Quoted", "Reply")):
            assert re.findall(rf"{first} (\w+)", text) == re.findall(rf"{second} (\w+)", text)


def test_a_letter_without_a_font_is_reported(tmp_path):
    printed = Printed([prose("Zoë Иван Ελένη \u0378")], tmp_path)  # U+0378 is unassigned
    assert "Zoë Иван Ελένη" in printed.text
    assert len(printed.flaws) == 1 and "no font for \u0378," in printed.flaws[0]


PIECES = [*"#$\\*_`[](){}<>@/\"'~=-+|.:;&\n\n  a1", "**", "$$", "```", "](", "http://a.b", "\x00"]
PIECES += ["#panic()", "<b>", "</div>", "<td>", "<table>", "<ol start=0>", "\n- ", "\n> ", "\n: "]
PIECES += [r"\text{", r"\boxed{", r"\big", "<a href='http://a\"#panic()'>", "\n|-|-|\n", "<sup>"]


@settings(max_examples=5, phases=[Phase.generate])  # shrinking would take minutes
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=30))
def test_any_text_makes_a_pdf(tmp_path_factory, texts):
    cells = [*map(prose, texts), *(Cell("code", text) for text in texts), prose("The end")]
    assert "The end" in Printed(cells, tmp_path_factory.getbasetemp()).text
