"""Choosing a side of an obstacle in good time. Avoidance alone would walk up to it and stop."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gambol.model.obstacles import Obstacle
from gambol.stage.steering.traffic import facing, unit
from puppets.rotations import Array

FORESIGHT = 4.0  # seconds ahead at which an animal starts to bear off
JOINED = 1.0  # metres within which the end of a fence meets another, and is no way through


class Detours:
    """Places and velocities are z + ix. In the arrays here, obstacles come before animals."""

    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        rounds, fences = [o for o in obstacles if o.to is None], [o for o in obstacles if o.to is not None]
        self._middles = np.array([each.discs[0] for each in rounds], complex)[:, None]
        self._radii = np.array([each.radius for each in rounds])[:, None]
        self._ends = np.array([each.discs[[0, -1]] for each in fences], complex).reshape(-1, 2).T[..., None]
        met = np.zeros(self._ends.shape)
        for fence in fences:
            met += np.abs(self._ends - fence.discs).min(axis=-1, keepdims=True) < JOINED
        self._open = met == 1

    def bent(self, velocity: Array, places: Array, going: Array, clear: Array, bound: Array) -> Array:
        """`velocity`, turned to pass obstacles by `clear` metres, and a fence by the end that is best for `bound`.

        `going` is the velocity that each has now. Where that end is a corner, it only keeps along the fence.
        """
        if len(self._middles):
            velocity = self._round(velocity, places, clear)
        return self._along(velocity, places, going, clear, bound) if self._ends.size else velocity

    def _round(self, velocity: Array, places: Array, clear: Array) -> Array:
        seen, wide = (self._middles - places) * unit(velocity).conj(), self._radii + clear
        near = (seen.real > 0) & (seen.real < FORESIGHT * np.abs(velocity) + 2 * wide) & (abs(seen.imag) < 3 * wide)
        obstacle, who = np.nonzero(near)
        seen, wide = seen[obstacle, who], wide[obstacle, who]
        half = np.arcsin(np.minimum(wide / np.abs(seen), 1))
        # Those beside the line of it bear off a little too, to leave the others room.
        bearing = np.maximum(
            half - np.abs(np.angle(seen)), 0.8 * np.minimum(half, 0.5) * (1 - abs(seen.imag) / wide / 3)
        )
        return velocity * facing(np.bincount(who, np.copysign(bearing, -seen.imag), len(places)))

    def _along(self, velocity: Array, places: Array, going: Array, clear: Array, bound: Array) -> Array:
        ends = self._ends + unit(self._ends - self._ends[::-1]) * 1.5 * clear
        first, last = (ends - places) * unit(velocity).conj()
        across = first.imag * last.imag < 0
        ahead = first.real + (last.real - first.real) * first.imag / np.where(across, first.imag - last.imag, 1)
        ahead = np.where(across & (ahead > 0), ahead, np.inf)
        fence, who = ahead.argmin(axis=0), np.arange(len(places))
        ends, way = ends[:, fence, who], unit(self._ends[1] - self._ends[0])[fence, 0]
        # Having set off for one end, it keeps to that.
        lengths = np.abs(ends - places) + np.abs(bound - ends) - 2 * (unit(ends - places) * going.conj()).real
        best = lengths.argmin(axis=0)
        seen = (ends[best, who] - places) * way.conj()
        aim = seen - 1j * np.sign(seen.imag) * np.minimum(clear, 0.5 * np.abs(seen.real))
        rounding, sliding = np.abs(velocity) * unit(aim), (velocity * way.conj()).real
        is_open, ahead = self._open[best, fence, 0], ahead[fence, who]
        blocked = ahead < np.where(is_open, FORESIGHT, 1.2) * np.abs(velocity) + 2 * clear
        return np.where(blocked, way * np.where(is_open, rounding, sliding), velocity)
