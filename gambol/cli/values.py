"""From the text of a flag, or a Python keyword, to its value. Each parser raises ValueError with the reason.

Nothing heavy is imported.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from numbers import Real
from pathlib import Path

from gambol import quantities
from gambol.screens.defaults import MAX_SIDE, MIN_SIDE, size_allowed
from gambol.terminal import listed

MAX_SLOWNESS = 100


def speeds(word: object) -> list[object]:
    """One speed, or each in a text with spaces or commas between them."""
    if isinstance(word, Real):
        return [word]
    if not isinstance(word, str):
        raise ValueError("should be a speed in m/s, or a list of them")
    if re.fullmatch(r"\d+,\d+", digits := quantities.split_unit(word)[0]):
        raise ValueError(
            f"{digits} is unclear, as it may be one speed or two: "
            f"write {digits.replace(',', '.')} or {digits.replace(',', ' ')}"
        )
    parts = re.findall(r"[^,\s]+(?:\s+[a-zA-Z/]+)?", word) or [word]
    if len({bool(quantities.split_unit(part)[1]) for part in parts}) > 1:
        raise ValueError(f"{word[:60]} is unclear: give each speed its unit")
    return parts


def slowness(text: object) -> float:
    """How many times slower, as 4 or 4x."""
    return quantities.between(1, MAX_SLOWNESS)(str(text).strip().strip("xX×"))


def is_number(word: str) -> bool:
    """Digits, perhaps with a unit of speed."""
    return bool(re.fullmatch(r"[-+]?[\d.,]*\d", quantities.split_unit(word)[0]))


def path(text: object) -> str:
    """A built-in name or a file. Windows' shells leave ~ alone."""
    if not isinstance(text, str | os.PathLike):
        raise ValueError("should be a name in quotes")
    return os.path.expanduser(os.fsdecode(text))


def expanded(value: object) -> object:
    """`value`, with the home folder for any ~ at the start of a file's name."""
    if isinstance(value, os.PathLike):
        return Path(path(value))
    return path(value) if isinstance(value, str) else value


def actor(name: object) -> str:
    if not isinstance(name, str):
        raise ValueError("should be a name in quotes")
    return name


def output(suffixes: Collection[str]) -> Callable[[str], Path]:
    """A file to write, which ends in one of `suffixes`, in either case."""

    def parse(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes or text.endswith(("/", os.sep)):
            raise ValueError(f"{text[-100:]!r} should end in {listed(suffixes)}")
        return Path(path(text))

    return parse


def new_puppet(text: str) -> Path:
    """The file for a new puppet, from its name with or without `.toml`."""
    stem = text[:-5] if text.lower().endswith(".toml") else text
    if not text.isprintable() or not os.path.basename(stem).strip(". "):
        raise ValueError(f"{text[:60]!r} is not a name; try one like 'giraffe'")
    return Path(path(f"{stem}.toml" if stem == text else text))


def size(value: object) -> tuple[int, int]:
    """A width and height in pixels, from WxH or a pair."""
    text = "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(r"\s*(\d{1,12})(?:\.0)?\s*[xX×]\s*(\d{1,12})(?:\.0)?\s*", text)
    if not match:
        raise ValueError("should be a width and height like 1280x720")
    width, height = int(match[1]), int(match[2])
    if not size_allowed(width, height):
        limits = f"each side from {MIN_SIDE} to {MAX_SIDE}, and no more pixels than 7680x4320"
        raise ValueError(f"{width}x{height} is past the limits: {limits}")
    return width, height
