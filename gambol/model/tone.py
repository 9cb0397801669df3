"""Muscle tone: a number for each joint, from limp to braced."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from puppets import GambolError, Puppet
from puppets.rotations import Array

LIMP, USUAL, BRACED = 0.0, 0.5, 1.0

Tone = float | Mapping[str, float]  # for the whole body, or for named joints and all that hangs on each


def toned(puppet: Puppet, tone: Tone, before: Array | None = None) -> Array:
    """(joint,): the tones `before`, or the usual ones, with `tone` set. An outer joint wins over an inner one."""
    tones = np.full(len(puppet.joints), USUAL) if before is None else before.copy()
    named = tone if isinstance(tone, Mapping) else {puppet.names[0]: tone}
    for name, value in named.items():
        if isinstance(value, bool) or not isinstance(value, int | float) or not LIMP <= value <= BRACED:
            raise GambolError(f"a tone should be a number from 0 (limp) to 1 (braced), not {value!r:.40}")
        puppet.sides(name)
    for joint, _, value in sorted((j, name in puppet.names, named[name]) for name in named for j in puppet.sides(name)):
        tones[puppet.carries[joint]] = value
    return tones
