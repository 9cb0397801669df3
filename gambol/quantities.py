"""Numbers and speeds as people type them (`3,5`, `12km/h`, `8 mph`), and their limits. Nothing heavy is imported."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from numbers import Integral, Real

MAX_SECONDS = 3600  # of an export or a film
MAX_CHART_SECONDS = 300
MAX_FPS = 1000
MAX_FRAMES = 1_000_000
SPEED_UNITS = {  # metres a second in one of each
    **dict.fromkeys(("m/s", "mps"), 1.0),
    **dict.fromkeys(("km/h", "km/hr", "kmh", "kph", "kmph"), 1 / 3.6),
    **dict.fromkeys(("mph", "mi/h"), 0.44704),
    "ft/s": 0.3048,
}


def number(text: str) -> float:
    """The number in `text`, with a decimal point or comma; NaN if it holds none. ValueError if it is ambiguous."""
    text = _plain(text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".").rstrip("0").rstrip(".")
        raise ValueError(f"{text} is unclear, as a comma may mark thousands or decimals: write {whole} or {fraction}")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def typed_speed(value: object) -> object:
    """Text such as "12 km/h", in m/s. Anything else is left for the check that knows the puppet, and so the range."""
    if not isinstance(value, str):
        return value
    digits, unit = split_unit(value)
    speed = number(digits) * SPEED_UNITS.get(unit, 1.0)
    return abs(speed) if 0 <= speed < math.inf else value  # abs turns -0 into 0


def between(low: float, high: float) -> Callable[[object], float]:
    """A parser of a number or its text."""

    def parse(value: object) -> float:
        found = number(value) if isinstance(value, str) else value
        if isinstance(found, bool) or not isinstance(found, Real | float) or not low <= found <= high:  # type: ignore[operator]
            raise ValueError(f"should be a number from {low:g} to {high:g}")
        return float(found)

    return parse


def whole(low: int, high: int) -> Callable[[object], int]:
    """A parser of a whole number or its digits. It takes no point, as 1.000 may be a thousand."""

    def parse(value: object) -> int:
        text = str(value) if isinstance(value, str | Integral) else ""
        if not (low <= (found := number(text)) <= high and text.strip().isdecimal()):
            raise ValueError(f"should be a whole number from {low} to {high}")
        return int(found)

    return parse


def reason(error: ValueError, value: object) -> str:
    """A parser's complaint, with the value that it was given."""
    return f"{error}, not {value!r:.60}" if str(error).startswith("should be") else str(error)


def split_unit(text: str) -> tuple[str, str]:
    """What comes before a unit of speed, and that unit; it is empty if there is none."""
    text = _plain(text).lower()
    unit = max((unit for unit in SPEED_UNITS if text.endswith(unit)), key=len, default="")
    return text.removesuffix(unit).strip(), unit


def _plain(text: str) -> str:
    """With ASCII for the wide characters of Asian keyboards, and for a typeset minus."""
    wide = re.sub("[\uff01-\uff5e]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return wide.replace("\N{MINUS SIGN}", "-").strip()
