"""From the text of a flag to its value. Each parser raises ValueError with the reason. Nothing heavy is imported."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from gambol import quantities
from gambol.screens.defaults import MAX_SIDE, MIN_SIDE, size_allowed

MAX_SPEEDS = 200


class NoSpeed(float):
    """What was typed for a speed and is none. It is refused once the puppet, and so the range, is known."""

    text: str

    def __new__(cls, text: str) -> NoSpeed:
        self = super().__new__(cls, "nan")
        self.text = text
        return self


def speed(text: str) -> float:
    value = quantities.speed(text)
    return abs(value) if 0 <= value < math.inf else NoSpeed(text)  # abs turns -0 into 0


def speeds(words: Sequence[str]) -> list[float]:
    """The distinct speeds in a list with spaces or commas between them, slowest first."""
    found = []
    for word in words:
        if re.fullmatch(r"\d+,\d+", digits := quantities.split_unit(word)[0]):
            raise ValueError(
                f"{digits} is unclear, as it may be one speed or two: "
                f"write {digits.replace(',', '.')} or {digits.replace(',', ' ')}"
            )
        parts = re.findall(r"[^,\s]+(?:\s+[a-zA-Z/]+)?", word) or [word]
        if len({bool(quantities.split_unit(part)[1]) for part in parts}) > 1:
            raise ValueError(f"{word[:60]} is unclear: give each speed its unit")
        found += parts
    if len(found) > MAX_SPEEDS:
        raise ValueError(f"{len(found):,} speeds are more than the limit of {MAX_SPEEDS}")
    return sorted(set(map(speed, found)))


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not low <= (value := quantities.number(text)) <= high:
            raise ValueError(f"should be a number from {low:g} to {high:g}, not {text[:60]!r}")
        return value

    return parse


def whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        value = quantities.number(text)
        if not (text.strip().isdecimal() and low <= value <= high):  # digits alone, as 1.000 may be a thousand
            raise ValueError(f"should be a whole number from {low} to {high}, not {text[:60]!r}")
        return int(value)

    return parse


def file_units(text: str) -> str:
    """A unit's name as it is, or a number of metres with a decimal point."""
    metres = quantities.number(text)
    return text if math.isnan(metres) else f"{metres:.15g}"


def path(text: str) -> str:
    """A built-in name or a file. Windows' shells leave ~ alone."""
    return os.path.expanduser(text)


def output(suffixes: Collection[str]) -> Callable[[str], Path]:
    """A file to write, which ends in one of `suffixes`, in either case."""

    def parse(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes or text.endswith(("/", os.sep)):
            raise ValueError(f"{text[-100:]!r} should end in {listed(suffixes)}")
        return Path(path(text))

    return parse


def listed(words: Collection[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def new_puppet(text: str) -> Path:
    """The file for a new puppet, from its name with or without `.toml`."""
    stem = text[:-5] if text.lower().endswith(".toml") else text
    if not text.isprintable() or not os.path.basename(stem).strip(". "):
        raise ValueError(f"{text[:60]!r} is not a name; try one like 'giraffe'")
    return Path(path(f"{stem}.toml" if stem == text else text))


def size(text: str) -> tuple[int, int]:
    """A width and height in pixels, from WxH."""
    match = re.fullmatch(r"\s*(\d{1,12})\s*[xX×]\s*(\d{1,12})\s*", text)
    if not match:
        raise ValueError(f"should be a width and height like 1280x720, not {text[:60]!r}")
    width, height = int(match[1]), int(match[2])
    if not size_allowed(width, height):
        limits = f"each side from {MIN_SIDE} to {MAX_SIDE}, and no more pixels than 7680x4320"
        raise ValueError(f"{width}x{height} is past the limits: {limits}")
    return width, height
