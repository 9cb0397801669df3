"""Checks of the names and numbers that users give. Each returns the value meant, or raises `GambolError`."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from puppets import text
from puppets.errors import GambolError, unknown
from puppets.rotations import Array

LARGEST = 1e9


def refusal(what: str, should: str, value: object) -> GambolError:
    return GambolError(" ".join(f"{what} should be {should}, not {value!r:.60}".split()))


def choose(kind: str, name: object, known: Iterable[str]) -> str:
    """The known name that `name` means, however it was typed (see `text.match`). Any other is refused."""
    if not isinstance(name, str):
        raise refusal(f"the {kind}", "given by its name", name)
    names = list(known)
    found = name if name in names else text.match(name, names)
    if found is None:
        raise GambolError(unknown(kind, name, names))
    return found


def numbers(value: object, what: str, should: str, low: float = -LARGEST, high: float = LARGEST) -> Array:
    """`value` as an array of any shape, all from `low` to `high`. `should` says that in words."""
    try:
        given = np.asarray(value)
    except ValueError:  # rows of different lengths
        raise refusal(what, should, value) from None
    if given.dtype.kind not in "iuf" or not ((low <= given) & (given <= high)).all():
        raise refusal(what, should, value)
    return given.astype(float)


def number(value: object, what: str, should: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    """One number from `low` to `high`."""
    if type(value) is float and low <= value <= high:  # a game calls this at every frame
        return value
    given = numbers(value, what, should, low, high)
    if given.size != 1:
        raise refusal(what, should, value)
    return float(given.item())


def each(value: object, count: int, what: str, should: str, low: float = -LARGEST, high: float = LARGEST) -> Array:
    """(count,): from one number for all of `count` actors, or one for each."""
    given = numbers(value, what, should, low, high)
    if given.shape not in ((), (1,), (count,)):
        raise refusal(what, f"one number, or one for each of the {count} places in 'at'", value)
    return np.broadcast_to(given, count).copy()


def frame_rate(fps: object) -> float:
    return number(fps, "frames a second", "a number above 0", low=1e-9)
