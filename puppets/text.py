"""Users' text: out of a file's bytes, matched to a known name, and safely on to a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932"]


def decode(raw: bytes) -> str | None:
    """The text in `raw`, with every line ending in a line feed; None if it is text in none of `ENCODINGS`."""
    from charset_normalizer import from_bytes

    best = from_bytes(raw, cp_isolation=ENCODINGS, threshold=1.0).best()
    return None if best is None else str(best).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def match(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` means: itself, or else the only one that differs just in case, accents or spacing."""
    names = list(known)
    if name in names:
        return name
    for simplify in (_composed, _folded):
        alike = {each for each in names if simplify(each) == simplify(name)}
        if len(alike) == 1:
            return alike.pop()
    return None


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    bare = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")  # Latin's accents
    return "_".join(bare.replace("-", " ").split())


def printable(line: str) -> str:
    """`line` with line breaks and a terminal's control codes spelt out, as in `\\x1b`."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
