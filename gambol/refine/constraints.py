"""A constraint: what stays put, and when.

A part's transform between two frames, T, leaves a point x where it is if (T − I) x = 0. Solved by least squares over
many frames, that gives one point for a pivot, a line for a hinge, and every point for a part at rest, which is called
a plane after its sole. A part that keeps to the ground with no fixed point is sliding.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gambol.refine.parts import BodyPart
from puppets.rotations import Array
from puppets.stretches import stretches

TURNED = 0.3  # the root mean square of radians past which a part is turning


@dataclass(frozen=True, eq=False)
class Constraint:
    """`part` is held from node `first` to node `last`, both included."""

    part: BodyPart
    first: int
    last: int
    kind: str = "plane"  # what stays put: "point", "line" or "plane"
    slides: str | None = None  # along a "line" or a "plane"
    level: float | None = 0.0  # the height of what it stands on; None for a grip, which can also pull

    @property
    def nodes(self) -> slice:
        return slice(self.first, self.last + 1)

    def padded(self, before: int, after: int, count: int) -> Constraint:
        """The same constraint after `Sketch.padded(before, after)`. `count` is the number of nodes before that."""
        first = self.first + before * (self.first > 1)
        return replace(self, first=first, last=self.last + before + after * (self.last >= count - 2))


def runs(flags: Array) -> list[tuple[int, int]]:
    """The first and last index of each stretch that is true."""
    return [(each.start, each.stop - 1) for each in stretches(flags)]


def stays_put(turns: Array, places: Array, near: Array) -> tuple[str, Array, float]:
    """Solve (T − I) x = 0 for a frame that has these `turns` (n, 3, 3) and `places` (n, 3).

    Returns the kind of the solution, its point nearest to `near` in that frame, and how far that point still strays.
    """
    turning, drift = (turns - turns.mean(axis=0)).reshape(-1, 3), (places - places.mean(axis=0)).reshape(-1)
    squares, axes = np.linalg.eigh(turning.T @ turning / len(turns))
    fixed = axes[:, squares > TURNED**2]
    point = near - fixed @ np.linalg.lstsq(turning @ fixed, turning @ near + drift, rcond=None)[0]
    strays = np.linalg.norm((turning @ point + drift).reshape(-1, 3), axis=1).max()
    return ("plane", "line", "line", "point")[fixed.shape[1]], point, float(strays)
