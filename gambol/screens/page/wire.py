"""Pictures as text: JSON, with each array of numbers as `{"f32": base64}`. `assets/picture.js` reads it."""

from __future__ import annotations

import base64
import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array

DECIMALS = 5  # of a metre; rounding lets a picture that has settled repeat exactly


def floats(values: ArrayLike) -> Array:
    """As a picture holds numbers: one flat array of 32-bit floats."""
    return (np.asarray(values, float).round(DECIMALS) + 0.0).astype("<f4").ravel()  # the sum turns -0 into 0


def dumps(data: Any) -> str:
    return json.dumps(data, default=_packed, separators=(",", ":"))


def _packed(array: Array) -> dict[str, str]:
    return {"f32": base64.b64encode(array.astype("<f4").tobytes()).decode()}


class Sender:
    """Writes pictures for one page, leaving out each entry that is as it was. So a pause costs almost nothing.

    Each of the `controls` is an entry of its own, as the timeline is always changing and the buttons seldom are.
    """

    def __init__(self) -> None:
        self._sent: dict[str, str] = {}
        self._controls: dict[str, Any] = {}

    def changes(self, picture: dict[str, Any]) -> str:
        texts = {name: dumps(entry) for name, entry in picture.items() if name != "controls"}
        changed = {name: text for name, text in texts.items() if text != self._sent.get(name)}
        if controls := dict(each for each in picture["controls"].items() if each not in self._controls.items()):
            changed["controls"] = dumps(controls)
        self._sent, self._controls = texts, picture["controls"]
        return "{" + ",".join(f'"{name}":{text}' for name, text in changed.items()) + "}"
