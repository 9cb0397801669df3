"""Motion over time: what anything that moves a puppet offers, and the clip, which stores it frame by frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, overload

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks
from puppets.blend import blend
from puppets.errors import GambolError
from puppets.filters import velocities
from puppets.pose import Pose, join, moved
from puppets.rotations import Array, Y, about, apply
from puppets.skeleton import Puppet

FPS = 60  # frames a second, unless another rate is asked for
TOUCHING = 0.002  # metres above the ground, below which a heel or toe counts as down
SPEED_BLUR = 0.25  # seconds


class Motion(Protocol):
    """A clip, a move being played, a capture, a refined sketch or a fall. Times are seconds from its start."""

    @property
    def seconds(self) -> float: ...

    def at(self, time: float) -> Pose: ...

    def contacts(self, time: float) -> tuple[bool, ...]:
        """For each leg, whether its foot bears weight."""


@dataclass(frozen=True, eq=False)
class Clip(Sequence[Pose]):
    """A sequence of poses at a frame rate. In `a + b`, `b` goes on from the place and heading where `a` ends."""

    poses: Pose  # all of them, with the frames on the first axis
    fps: float
    before: Pose | None = None  # the pose one frame before the first, where that is known
    course: Array | None = None  # (frame,) the heading of travel in degrees, where the root twists about it
    down: Array | None = None  # (frame, leg) which feet bear weight, where that is known

    @property
    def puppet(self) -> Puppet:
        return self.poses.puppet

    @property
    def seconds(self) -> float:
        return len(self) / self.fps

    @property
    def speeds(self) -> Array:
        """(frame,) the root's speed over the ground in m/s, with the surge of each step smoothed away."""
        return np.linalg.norm(velocities(self.poses.root, self.fps, SPEED_BLUR)[:, ::2], axis=1)

    def __len__(self) -> int:
        return len(self.poses.root)

    @overload
    def __getitem__(self, index: int) -> Pose: ...
    @overload
    def __getitem__(self, index: slice) -> Clip: ...
    def __getitem__(self, index: int | slice) -> Pose | Clip:
        picked = self.poses.pick(index)
        if not isinstance(index, slice):
            return picked
        first, _, step = index.indices(len(self))
        before = None if step != 1 else self[first - 1] if first else self.before
        course, down = (None if values is None else values[index] for values in (self.course, self.down))
        return Clip(picked, self.fps, before, course, down)

    def at(self, time: ArrayLike) -> Pose:
        """The pose `time` seconds in, or one for each of many times. It blends frames, and stops at the ends."""
        frames = np.clip(checks.numbers(time, "time", "in seconds") * self.fps, 0, len(self) - 1)
        before = np.floor(frames + 1e-6).astype(int)
        after = np.minimum(before + 1, len(self) - 1)
        return blend(self.poses.pick(before), self.poses.pick(after), np.maximum(frames - before, 0))

    def contacts(self, time: float) -> tuple[bool, ...]:
        """For each leg, whether its foot is down at `time`. Unless the clip knows, a foot is while it touches y = 0."""
        if self.down is not None:
            return tuple(self.down[min(max(round(time * self.fps), 0), len(self) - 1)].tolist())
        heights = self.at(time).positions[:, 1]
        return tuple(bool(min(heights[leg.toe], heights[leg.heel or leg.toe]) < TOUCHING) for leg in self.puppet.legs)

    def __add__(self, other: Clip) -> Clip:
        if not isinstance(other, Clip):
            return NotImplemented
        same = self.puppet.names == other.puppet.names and np.allclose(self.puppet.places, other.puppet.places)
        if not same:
            raise GambolError(f"cannot join clips of different puppets: {self.puppet.name} and {other.puppet.name}")
        if self.fps != other.fps:
            raise GambolError(f"cannot join clips at {self.fps:g} and {other.fps:g} frames a second")
        if not len(self) or not len(other):
            return self if len(self) else other
        turn, shift = other._following(self)
        following = moved(other.poses, about(Y, np.radians(turn)), shift)
        course = np.concatenate([self._headings, other._headings + turn])
        return Clip(join([self.poses, following]), self.fps, self.before, course)

    @property
    def _headings(self) -> Array:
        return self.poses.heading if self.course is None else self.course

    def _following(self, earlier: Clip) -> tuple[float, Array]:
        """The turn in degrees, and then the shift along the ground, that make this clip go on from `earlier`."""
        last, before = earlier[-1], self.before
        if before is None:  # as if its first step had been taken once before
            before = replace(self[0], root=2 * self[0].root - self[min(1, len(self) - 1)].root)
        if np.allclose(before.frames[0], last.frames[0], rtol=0, atol=1e-9):
            return 0.0, np.zeros(3)
        turn = float(earlier._headings[-1] - (before.heading if self.course is None else self.course[0]))
        return turn, (last.root - apply(about(Y, np.radians(turn)), before.root)) * [1, 0, 1]

    def __repr__(self) -> str:
        return f"Clip({self.puppet.name!r}, {len(self)} frames at {self.fps:g} a second)"
