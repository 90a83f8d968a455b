"""The two programs that make a PDF: pandoc writes Typst source, and Typst sets it."""

import re
import subprocess
from pathlib import Path
from typing import Any

import pypandoc
import typst

PANDOC_SECONDS = 120

Node = dict[str, Any]  # of pandoc's tree: {"t": its type, "c": its content}


class Refused(Exception):
    """pandoc or Typst could not make sense of its input."""


def pandoc(text: str, source: str, target: str) -> str:
    """Convert text. In its sandbox pandoc opens no file and no address that the text names."""
    try:
        program = pypandoc.get_pandoc_path()
    except OSError:
        raise ModuleNotFoundError(name="pypandoc") from None
    command = [program, "--sandbox", "--wrap=none", "--eol=lf", "-f", source, "-t", target]
    done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=PANDOC_SECONDS)
    if done.returncode:
        raise Refused(done.stderr.decode(errors="replace"))
    return done.stdout.decode()


def raw(level: str, source: str) -> Node:
    """A "Block" or "Inline" node of Typst source. A student's text goes in only `quoted`."""
    return {"t": f"Raw{level}", "c": ["typst", source]}


def quoted(text: str) -> str:
    """A Typst string that holds exactly this text."""
    escaped = re.sub(r'[\\"\x00-\x1f\x85\u2028\u2029]', lambda c: f"\\u{{{ord(c[0]):x}}}", text)
    return f'"{escaped}"'


class Typesetter:
    """Typst, able to read the files under `root` and no others."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._fonts = typst.Fonts()

    def pdf(self, source: str, **inputs: str) -> bytes:
        return self._compile(source, sys_inputs=inputs)

    def accepts(self, source: str, **options: Any) -> bool:
        try:
            self._compile(source, **options)
        except Refused:
            return False
        return True

    def can_show(self, letters: str) -> bool:
        """Whether the fonts have these. Only for an archival PDF does Typst say so."""
        source = "#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.letters"
        return self.accepts(source, sys_inputs={"letters": letters}, pdf_standards=["a-2b"])

    def _compile(self, source: str, **options: Any) -> bytes:
        main = self.root / "main.typ"
        main.write_text(source, encoding="utf-8")
        try:
            return typst.compile(str(main), root=str(self.root), font_paths=self._fonts, **options)
        except typst.TypstError as error:
            raise Refused(str(error)) from None
