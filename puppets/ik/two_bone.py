"""Closed-form IK for limbs of two bones: a ball joint, a hinge, and an end."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from puppets.easing import soft_excess
from puppets.rotations import Array, inverse, length
from puppets.skeleton import Puppet
from puppets.vectors import cross, unit

SOFTNESS = 0.03  # of a limb's length: the band in which it slows before it is straight or folded


class Limbs:
    """Several limbs of one puppet, solved at once. Each chain is like hip, knee, ankle.

    With the upper bone a, and the lower bone b turned by θ about the hinge h, the reach is
    |a + R(θ)·b|² = mean + swing · cos(θ − straight), which gives θ. The ball joint then points that reach at
    the target, with the hinge square to the pole.
    """

    def __init__(self, puppet: Puppet, chains: Sequence[Sequence[int]]) -> None:
        self.tops, self.hinges, self.ends = np.array(chains).T
        upper, lower = puppet.offsets[self.hinges], puppet.offsets[self.ends]
        axis = np.array([puppet.joints[joint].axes[0] for joint in self.hinges])
        along = axis * (axis * lower).sum(-1, keepdims=True)
        # The bent limb is the first of these, plus cos θ times the second, plus sin θ times the third.
        # Beside each is its part of the way that the knee points.
        terms = np.array([upper + along, lower - along, cross(axis, lower)])
        self._terms = np.stack([terms, cross(terms, axis)], axis=-2)  # (term, limb, 2, 3)
        level, cos, sin = (2 * (upper * part).sum(-1) for part in (along, *terms[1:]))
        self._mean = (upper**2 + lower**2).sum(-1) + level
        self._swing, self._straight = np.hypot(cos, sin), np.arctan2(sin, cos)
        least, most = np.radians(puppet.limits[self.hinges, 0]).T
        self.longest = np.sqrt(self._mean + self._swing * np.cos(np.maximum(least - self._straight, 0)))
        self._shortest = np.sqrt(np.abs(self._mean + self._swing * np.cos(np.minimum(most - self._straight, 3))))

    def solve(self, reach: Array, pole: Array) -> tuple[Array, Array]:
        """The upper bones' rotations (..., limb, 3, 3) and the hinges' flexion (..., limb) in degrees.

        `reach` runs from each ball joint to its target, and the knee points towards `pole`; both are
        (..., limb, 3), in the space that the rotations come in. A target out of reach is pointed at.
        """
        asked = length(reach)
        too_long, too_short = soft_excess(
            np.array([asked - self.longest, self._shortest - asked]), SOFTNESS * self.longest
        )
        cosine = ((asked - too_long + too_short) ** 2 - self._mean) / self._swing
        flexion = self._straight + np.arccos(np.minimum(np.maximum(cosine, -1), 1))

        # Two frames, of the bent limb and of the target. The rows of each: along the limb, to the knee, and the hinge.
        frames, turn = np.empty((2, *flexion.shape, 3, 3)), flexion[..., None, None]
        frames[0, ..., :2, :] = self._terms[0] + np.cos(turn) * self._terms[1] + np.sin(turn) * self._terms[2]
        aim = reach if asked.min() >= 1e-9 else np.where(asked[..., None] < 1e-9, frames[0, ..., 0, :], reach)
        side = cross(pole, aim)
        if (in_line := length(side) <= 1e-9 * length(aim)).any():
            side = np.where(in_line[..., None], cross(aim, np.array([0.36, 0.48, 0.8])), side)
        frames[1, ..., 0, :], frames[1, ..., 1, :] = aim, cross(aim, side)
        frames[..., :2, :] = unit(frames[..., :2, :])
        frames[..., 2, :] = cross(frames[..., 1, :], frames[..., 0, :])
        return inverse(frames[1]) @ frames[0], np.degrees(flexion)
