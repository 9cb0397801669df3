"""Euler angles that change smoothly from frame to frame. The orders are those of `rotations.from_euler`."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array, handedness, to_euler

LOCKED = 1e-7  # the cosine of the middle angle below which only the sum of the other two matters


class EulerTrack:
    """Turns one piece of a motion after another into angles, each frame's as near as can be to the last's.

    A rotation has two triples, (a, b, c) and (a + 180, 180 − b, c + 180), each with any number of
    whole turns added. So the angles are not wrapped: two somersaults end at 720.
    """

    def __init__(self, order: str, start: Array | None = None) -> None:
        """The first frame's angles are those nearest to `start` (1, ..., 3), or else to zero."""
        self.order, self._last = order, start

    def follow(self, turns: Array) -> Array:
        """Degrees (frame, ..., 3) for the next rotations (frame, ..., 3, 3)."""
        fresh = np.degrees(to_euler(turns, self.order))
        first = np.zeros_like(fresh[:1]) if self._last is None else self._last
        angles = _unlocked(np.concatenate([first, fresh]), handedness(self.order))

        other = angles * [1, -1, 1] + 180
        crosses = _distance(other[1:], angles[:-1]) < _distance(angles[1:], angles[:-1])
        angles[1:] = np.where(np.logical_xor.accumulate(crosses)[..., None], other[1:], angles[1:])
        angles[1:] -= 360 * np.round(np.diff(angles, axis=0) / 360).cumsum(axis=0)
        self._last = angles[-1:]
        return angles[1:].copy()


def _distance(one: Array, other: Array) -> Array:
    return np.abs((one - other + 180) % 360 - 180).sum(axis=-1)


def _unlocked(angles: Array, sign: int) -> Array:
    """At gimbal lock the last angle is rounding noise. Hold it where it was, and let the first do the turning."""
    middle = np.radians(angles[..., 1])
    locked = np.abs(np.cos(middle)) < LOCKED
    if locked.any():
        frames = np.indices(locked.shape)[0]
        held = np.take_along_axis(angles[..., 2], np.maximum.accumulate(np.where(locked, 0, frames)), axis=0)
        angles[..., 0] -= sign * np.sign(np.sin(middle)) * (held - angles[..., 2])
        angles[..., 2] = held
    return angles
