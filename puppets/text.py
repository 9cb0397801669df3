"""Users' text: out of a file's bytes, matched to a known name, and safely on to a terminal."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable

ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "latin_1")  # the last takes any bytes, so no comment shuts a file
HARMLESS = "\u200c\u200d\xa0\u202f\u3000"  # the joiners of emoji and Persian, and the spaces of French and Japanese


def decode(raw: bytes, encodings: Iterable[str] = ENCODINGS) -> str | None:
    """The text in `raw`, with every line ending in a line feed; None if it is no text."""
    from charset_normalizer import from_bytes

    readings = from_bytes(raw, cp_isolation=list(encodings), threshold=math.inf, preemptive_behaviour=False)
    # They come best first, but the library may rank "côté" in UTF-8 below its reading as kanji.
    best = max(readings, key=lambda each: "utf_8" in each.could_be_from_charset and each.chaos < 1, default=None)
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
    return re.sub(r"(?<=\w)[\s-]+", "_", bare.strip())


def printable(line: str) -> str:
    """`line` with line breaks and a terminal's control codes spelt out, as in `\\x1b`."""
    return "".join(letter if letter.isprintable() or letter in HARMLESS else ascii(letter)[1:-1] for letter in line)
