"""How fast a game keeps pushing its walkers, as a wall does, so that their feet can be aimed for it."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array


class Pushes:
    """Arrays are (2, actor): a way on the ground, as z + ix, and a turn."""

    def __init__(self, count: int) -> None:
        self._pushed = np.zeros((2, count), complex)  # since the last frame
        self._rates = np.zeros_like(self._pushed)  # those that the frame before came to
        self._seconds = np.full(count, np.inf)  # that the last frame lasted

    def add(self, way: Array, turn: Array) -> None:
        self._pushed += [way, turn]

    def rates(self, seconds: Array) -> tuple[Array, Array]:
        """Begin a frame of `seconds`. Returns the velocity and the rate of turn with which the pushes may go on.

        Each is the lesser of the last two frames', so a single knock counts for nothing.
        """
        rates = self._pushed / self._seconds
        drift, spin = np.where(np.abs(rates) < np.abs(self._rates), rates, self._rates)
        self._pushed, self._rates, self._seconds = np.zeros_like(rates), rates, seconds
        return drift, spin.real
