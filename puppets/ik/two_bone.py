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
        self._upper, lower = puppet.offsets[self.hinges], puppet.offsets[self.ends]
        self._axis = np.array([puppet.joints[joint].axes[0] for joint in self.hinges])
        self._along = self._axis * (self._axis * lower).sum(-1, keepdims=True)
        self._cos, self._sin = lower - self._along, cross(self._axis, lower)
        along, cos, sin = (2 * (self._upper * part).sum(-1) for part in (self._along, self._cos, self._sin))
        self._mean = (self._upper**2 + lower**2).sum(-1) + along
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
        band = SOFTNESS * self.longest
        span = asked - soft_excess(asked - self.longest, band) + soft_excess(self._shortest - asked, band)
        flexion = self._straight + np.arccos(np.clip((span**2 - self._mean) / self._swing, -1, 1))
        bent = self._upper + self._along + np.cos(flexion)[..., None] * self._cos
        bent = bent + np.sin(flexion)[..., None] * self._sin
        aim = np.where(asked[..., None] < 1e-9, bent, reach)
        side = cross(pole, aim)
        side = np.where((length(side) <= 1e-9 * length(aim))[..., None], cross(aim, np.array([0.36, 0.48, 0.8])), side)
        return _basis(aim, side) @ inverse(_basis(bent, self._axis)), np.degrees(flexion)


def _basis(first: Array, second: Array) -> Array:
    first, third = unit(first), unit(cross(first, second))
    return np.stack([first, cross(third, first), third], axis=-1)
