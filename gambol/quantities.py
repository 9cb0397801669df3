"""Numbers and speeds as people type them: `3,5`, `12km/h`, `8 mph`. Nothing heavy is imported."""

from __future__ import annotations

import math
import re
import unicodedata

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


def speed(text: str) -> float:
    """Like `number`, in metres a second. One of `SPEED_UNITS` may follow the number."""
    digits, unit = split_unit(text)
    return number(digits) * SPEED_UNITS.get(unit, 1.0)


def split_unit(text: str) -> tuple[str, str]:
    """What comes before a unit of speed, and that unit; it is empty if there is none."""
    text = _plain(text).lower()
    unit = max((unit for unit in SPEED_UNITS if text.endswith(unit)), key=len, default="")
    return text.removesuffix(unit).strip(), unit


def _plain(text: str) -> str:
    """With ASCII for the wide characters of Asian keyboards, and for a typeset minus."""
    wide = re.sub("[\uff01-\uff5e]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return wide.replace("\N{MINUS SIGN}", "-").strip()
