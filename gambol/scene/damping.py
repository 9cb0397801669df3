"""Smoothing that gives the same path at any frame rate."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array


class Damper:
    """Three equal first-order lags in a row, each of `seconds`. It starts gently and never overshoots a step."""

    def __init__(self, value: ArrayLike, seconds: float) -> None:
        self.seconds = seconds
        self.goal = np.array(value, float, ndmin=1)
        self._stages = np.tile(self.goal, (3, 1))

    @property
    def value(self) -> Array:
        return self._stages[2]

    @property
    def caught_up(self) -> Array:
        """`value` with the delay taken out: it does not trail a goal that moves steadily."""
        return 3 * self._stages[1] - 2 * self._stages[2]

    def follow(self, goal: ArrayLike, elapsed: float) -> Array:
        """The exact solution for a goal that has moved evenly to `goal` since the last call."""
        goal = np.array(goal, float, ndmin=1)
        if elapsed > 1e-7:
            x = elapsed / self.seconds
            trail = np.array([[1], [2], [3]]) * (goal - self.goal) / x
            decay = math.exp(-x) * np.array([[1, 0, 0], [x, 1, 0], [x * x / 2, x, 1]])
            self._stages = goal - trail + decay @ (self._stages - self.goal + trail)
        self.goal = goal
        return self.value

    def shift(self, by: ArrayLike) -> None:
        """Move goal and value together."""
        self.goal, self._stages = self.goal + by, self._stages + by
