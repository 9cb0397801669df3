"""Users' text: out of a file's bytes, matched to a known name, and safely on to a terminal."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Latin-1 reads any bytes, so a comment in some other code page does not shut a file.
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "latin_1")
WIDE_ENCODINGS = ("utf_16_le", "utf_16_be", "utf_32")  # whose text can start with a zero byte
# Kana, or a word of kanji. Western text read as Shift-JIS has only stray kanji among its letters.
JAPANESE = re.compile("[ぁ-ヺ]|[一-龯](?<![A-Za-z一-龯].)[一-龯]*+(?![A-Za-z])")
HARMLESS = "\u200c\u200d\xa0\u202f\u3000"  # the joiners of emoji and Persian, and the spaces of French and Japanese


def decode(raw: bytes, encodings: Iterable[str] = ENCODINGS) -> str | None:
    """The text in `raw`, with every line ending in a line feed; None if it is no text."""
    from charset_normalizer import from_bytes

    tried = list(WIDE_ENCODINGS if 0 in raw[:2] else encodings)
    readings = from_bytes(raw, cp_isolation=tried, threshold=math.inf, preemptive_behaviour=False)
    best = max(readings, key=_likelihood, default=None)
    return None if best is None else str(best).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _likelihood(reading: CharsetMatch) -> tuple[bool, bool, bool]:
    """The library ranks readings as prose, and a name or two among numbers is too little for that."""
    fits = reading.could_be_from_charset
    return "utf_8" in fits, "cp932" in fits and JAPANESE.search(str(reading)) is not None, "cp1252" in fits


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
