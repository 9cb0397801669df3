"""Poses, clips of poses, and forward kinematics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from puppets import kinematics
from puppets.errors import GambolError
from puppets.puppet import Puppet
from puppets.rotations import Array, Y, about, apply


@dataclass(frozen=True, eq=False)
class Pose:
    """Where the root is, and how each joint is turned in its parent's frame. Treat its arrays as read-only.

    The arrays may share leading axes, to hold many poses at once: the frames of a clip or the members of a herd.
    """

    puppet: Puppet
    local: Array  # (..., joint, 3, 3); the root's is its turn in the world
    root: Array  # (..., 3) in the world
    shifts: Array | None = None  # (..., joint, 3), added to each joint's offset from its parent
    scale: Array | None = None  # (...) how much larger than its puppet, as a herd's members are

    @property
    def _is_many(self) -> bool:
        return self.local.size >= kinematics.MANY * 9 * len(self.puppet.joints)

    @cached_property
    def _world(self) -> tuple[Array, Array]:
        return kinematics.many(self) if self._is_many else (self.frames[..., :3, :3], self.frames[..., :3, 3])

    @cached_property
    def frames(self) -> Array:
        """(..., joint, 4, 4): each joint's frame in the world."""
        if not self._is_many:
            return kinematics.few(self)
        frames = np.empty((*self.local.shape[:-2], 4, 4))
        frames[..., :3, :3], frames[..., :3, 3], frames[..., 3, :] = *self._world, (0, 0, 0, 1)
        return frames

    @property
    def positions(self) -> Array:
        """(..., joint, 3) in the world."""
        return self._world[1]

    @property
    def rotations(self) -> Array:
        """(..., joint, 3, 3) in the world."""
        return self._world[0]

    @cached_property
    def angles(self) -> Array:
        """(..., joint, 3): flexion, twist and side bend in degrees."""
        return self.puppet.angles_from(self.local)

    @property
    def size(self) -> Array:
        """`scale`, or 1 where there is none."""
        return np.asarray(1.0 if self.scale is None else self.scale)

    @property
    def heading(self) -> Array:
        """Degrees to the left of +Z that the root faces, however it is pitched."""
        left = self.local[..., 0, :, 0]
        return np.degrees(np.arctan2(-left[..., 2], left[..., 0]))

    @property
    def centre_of_mass(self) -> Array:
        centres = self.positions + self.size[..., None, None] * apply(self.rotations, self.puppet.centres)
        return self.puppet.masses @ centres / self.puppet.mass

    def position(self, joint: str) -> Array:
        """Where `joint` is in the world."""
        return self.positions[..., self.puppet.index(joint), :].copy()

    def rotation(self, joint: str) -> Array:
        """How `joint` is turned in the world."""
        return self.rotations[..., self.puppet.index(joint), :, :].copy()

    def angle(self, joint: str) -> Array:
        """The flexion of `joint` in degrees."""
        return self.angles[..., self.puppet.index(joint), 0].copy()[()]

    def pick(self, which: Any) -> Pose:
        """Index the leading axis of many poses."""
        shifts, scale = (None if values is None else np.asarray(values)[which] for values in (self.shifts, self.scale))
        return Pose(self.puppet, self.local[which], self.root[which], shifts, scale)


def moved(pose: Pose, rotation: Array, shift: Array) -> Pose:
    """`pose` turned about the world's origin and then shifted, as one rigid thing."""
    local = pose.local.copy()
    local[..., 0, :, :] = rotation @ local[..., 0, :, :]
    return replace(pose, local=local, root=apply(rotation, pose.root) + shift)


def stack(poses: Iterable[Pose]) -> Pose:
    """Many poses of one puppet as one, along a new first axis."""
    return join([pose.pick(None) for pose in poses])


def join(parts: Sequence[Pose]) -> Pose:
    """Many poses and many more, end to end along their first axis."""
    if not parts:
        raise GambolError("a clip needs at least one pose")
    shifts = scale = None
    if any(part.scale is not None for part in parts):
        scale = np.concatenate([np.ones(len(p.root)) if p.scale is None else p.scale for p in parts])
    if any(part.shifts is not None for part in parts):
        shifts = np.concatenate([np.zeros(p.local.shape[:-1]) if p.shifts is None else p.shifts for p in parts])
    local, root = np.concatenate([p.local for p in parts]), np.concatenate([p.root for p in parts])
    return Pose(parts[0].puppet, local, root, shifts, scale)


@dataclass(frozen=True, eq=False)
class Clip(Sequence[Pose]):
    """A sequence of poses at a frame rate. In `a + b`, `b` goes on from the place and heading where `a` ends."""

    poses: Pose  # all of them, with the frames on the first axis
    fps: float
    before: Pose | None = None  # the pose one frame before the first, where that is known
    course: Array | None = None  # (frame,) the heading of travel in degrees, where the root twists about it

    @property
    def puppet(self) -> Puppet:
        return self.poses.puppet

    @property
    def seconds(self) -> float:
        return len(self) / self.fps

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
        return Clip(picked, self.fps, before, None if self.course is None else self.course[index])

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
