"""A BVH file as text, however it was saved, and a cursor that can say on which line it stands."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from puppets.errors import GambolError
from puppets.paths import on_disk, read_bytes
from puppets.text import ENCODINGS, decode

MAX_BYTES = 200_000_000
MAX_VALUE = 1e9
ARCHIVES = {b"PK\x03\x04": "ZIP", b"\x1f\x8b": "gzip"}
ALSO_TRIED = ("cp932", "utf_16_le", "utf_16_be")  # Shift-JIS, as Japanese programs write BVH, and UTF-16 with no mark
COMMENT = r"(?:#|//)[^\n]*+"
WORD = re.compile(rf"(?:\s++|{COMMENT})*+([{{}}:]|[^\s{{}}:]*+)")
NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?", re.ASCII | re.IGNORECASE)
NOT_FINITE = re.compile(r"[-+]?(?:nan(?:\(\w*\))?|inf|infinity|1[.,]#\w+)", re.IGNORECASE)
MINUS = "\N{MINUS SIGN}"
COMMAS = "its numbers have decimal commas, which were read as points"


@dataclass
class Cursor:
    path: Path
    text: str
    start: int = 0  # of the last word
    end: int = 0
    warnings: list[str] = field(default_factory=list)

    def word(self) -> str:
        """The next word, brace or colon; nothing at the end of the file."""
        match = WORD.match(self.text, self.end)
        assert match is not None  # it can match nothing
        self.start, self.end = match.span(1)
        return match[1]

    def skip(self, word: str) -> bool:
        """Pass the next word if it is `word`, in any case."""
        before = self.start, self.end
        if self.word().lower() == word:
            return True
        self.start, self.end = before
        return False

    def number(self, what: str) -> float:
        before, word = self.start, self.word().replace(MINUS, "-")
        if not word or (flaw(word.replace(",", ".")) and "\n" in self.text[before : self.start]):
            self.start = before
            raise self.fault(f"{what} lacks a number")
        if cause := flaw(word.replace(",", ".")):
            raise self.fault(f"{what} should be a number, but {quoted(word)} {cause}")
        if "," in word:
            self.warn(COMMAS)
        return float(word.replace(",", "."))

    @property
    def line(self) -> int:
        """Of the last word; at the end of the file, the last line that holds anything."""
        return self.text.count("\n", 0, self.start if self.start < len(self.text) else len(self.text.rstrip())) + 1

    def fault(self, cause: str, line: int | None = None) -> GambolError:
        return GambolError(f"{self.path}, line {line or self.line}: {cause}")

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def flaw(word: str) -> str | None:
    """Why `word` will not do as a number."""
    if not NUMBER.fullmatch(word):
        return "is not a finite number" if NOT_FINITE.fullmatch(word) else "is not a number"
    return f"is beyond the limit of ±{MAX_VALUE:,.0f}" if abs(float(word)) > MAX_VALUE else None


def quoted(word: str) -> str:
    return repr(word[:40] + "..." * (len(word) > 40)) if word else "the end of the file"


def open_text(path: Path) -> Cursor:
    path = on_disk(path)
    if os.path.exists(path) and not path.is_file():  # opening a pipe would wait for ever
        raise GambolError(f"{path}: cannot be read: it is {'a folder' if path.is_dir() else 'not a plain file'}")
    raw = read_bytes(path, MAX_BYTES)
    if archive := next((kind for mark, kind in ARCHIVES.items() if raw.startswith(mark)), None):
        raise GambolError(
            f"{path}, line 1: does not start with HIERARCHY: this is a {archive} archive; unpack it first"
        )
    # Decoding comes before parsing, as a Shift-JIS character may end in a brace's byte.
    if (text := decode(raw, (*ENCODINGS, *ALSO_TRIED))) is None:
        raise GambolError(f"{path}, line 1: does not start with HIERARCHY: this is no text file")
    return Cursor(path, text.lstrip("\ufeff").rstrip("\0\x1a"))  # old programs pad, or end with Ctrl-Z
