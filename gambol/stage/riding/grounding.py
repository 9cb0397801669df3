"""Correcting a rough motion, smoothly and as little as possible, so that it neither sinks nor floats."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from gaits.terrain import Ground
from gambol.physics.shapes import reach
from puppets import Pose
from puppets.easing import EasedCurve, soft_excess
from puppets.ground_clearance import Pins, corrected, correction, point_heights, ramped
from puppets.pose import stack
from puppets.posing import shifted
from puppets.rotations import Array

ROUNDS, EXACT_ROUNDS = 12, 3  # of least squares; the last few are not smoothed, if there are pins to meet
RELAXING = 0.15  # the share of the correction that is dropped before each round, so that only what is needed stays
SETTLING = 0.6  # the same for the root's rise in a roll, or a thin limb would prop the body up
PLAY = 0.007  # metres that the lowest point may sink or float before the whole body is moved; less for a small one


class Grounded:
    """`rough` gives the pose at a time. What to add to it is found by `fit` at evenly spaced knots."""

    def __init__(self, rough: Callable[[float], Pose], seconds: float, ground: Ground, knots: int) -> None:
        self.seconds, self.times, self._rough = seconds, np.linspace(0, seconds, knots), rough
        self.sketch = sketch = stack(rough(time) for time in self.times)
        self._height, self._ramped = ground.height, ramped(ground.height, sketch.root, reach(sketch.puppet))
        self.heights = point_heights(sketch, self._ramped)  # (knot, point), of the sketch
        self._bends, self._rises = np.zeros(sketch.angles.shape), np.zeros(knots)

    def fit(self, least: Array, pins: Pins | None = None, rises: Array | float = 0) -> None:
        """Bring the points to the `least` heights (knot, point). The last knot stays; so does the first, unpinned."""
        self._rises += rises
        free = slice(0 if pins else 1, -1)
        for number in range(ROUNDS):
            if number < ROUNDS - EXACT_ROUNDS:
                self._bends[free] *= 1 - RELAXING
                self._rises[free] += (RELAXING if pins else SETTLING) * (rises - self._rises)[free]
            pose = corrected(self.sketch, self._bends, self._rises)
            steps = correction(pose, least - point_heights(pose, self._ramped), pins)
            for keys, step in zip((self._bends, self._rises), steps, strict=True):
                keys[free] += step[free]
                if not pins or number < ROUNDS - EXACT_ROUNDS:
                    keys[1:-1] = 0.6 * keys[1:-1] + 0.2 * (keys[:-2] + keys[2:])
        ends = corrected(self.sketch, self._bends, self._rises).pick([-1 if pins else 0, -1])  # of knots that stay
        self._at_ends = point_heights(ends, self._height).min(-1)
        self._curves = EasedCurve(self.times, self._bends), EasedCurve(self.times, self._rises)

    def at(self, time: float) -> Pose:
        """The corrected pose, then raised or lowered so that it sinks or floats no more than at the motion's ends."""
        time = min(max(time, 0.0), self.seconds)
        pose = corrected(self._rough(time), *(np.asarray(curve.at(time)) for curve in self._curves))
        play = PLAY * min(pose.puppet.hip_height, 1)
        now, usual = point_heights(pose, self._height).min(), np.interp(time, (0, self.seconds), self._at_ends)
        sunk, afloat = min(usual, 0) - now, now - max(usual, 0)
        return shifted(pose, (0, float(soft_excess(sunk - play, play) - soft_excess(afloat - play, play)), 0))
