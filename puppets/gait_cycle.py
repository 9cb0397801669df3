"""One stride of a steady gait, by which a clip can be carried on past its ends and at another rhythm."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from puppets.pose import Pose
from puppets.rotations import Array

CYCLE_FRAMES = 120


@dataclass(frozen=True, eq=False)
class GaitCycle:
    """A stride along Z, in `CYCLE_FRAMES` even steps of time. The last frame is the first again, a stride on."""

    poses: Pose
    down: Array  # (frame, leg)
    seconds: float

    @cached_property
    def velocity(self) -> Array:
        """(3,) the mean over the stride, in m/s."""
        return (self.poses.root[-1] - self.poses.root[0]) / self.seconds

    @cached_property
    def start(self) -> Array:
        """(3,) the point on the ground that the root sways about, at phase 0."""
        return (self.poses.root.mean(axis=0) - self.velocity * self.seconds / 2) * [1, 0, 1]

    @cached_property
    def duty(self) -> Array:
        """(leg,) the share of the stride for which each foot is down."""
        return (np.maximum(self.down[:-1].sum(axis=0) - 1, 1) / CYCLE_FRAMES).clip(max=0.95)

    @cached_property
    def touchdowns(self) -> Array:
        """(leg,) the phase at which each foot lands."""
        down = self.down[:-1]
        return (down & ~np.roll(down, 1, axis=0)).argmax(axis=0) / CYCLE_FRAMES


class GaitTime(NamedTuple):
    """Where a frame of a clip is in a gait."""

    cycle: Callable[[], GaitCycle]  # most clips are never joined, so it is made when it is first asked for
    seconds: float  # since a moment of phase 0

    @property
    def phase(self) -> float:
        """In strides."""
        return self.seconds / self.cycle().seconds
