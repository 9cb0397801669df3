"""A pose, or many at once, and where it puts each joint in the world."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from puppets import fk
from puppets.calls import public
from puppets.errors import GambolError
from puppets.notebook import ShownInNotebook
from puppets.rotations import Array, apply
from puppets.skeleton import Puppet


@dataclass(frozen=True, eq=False)
class Pose(ShownInNotebook):
    """Where the `root` is, in metres, and how each joint is turned in its parent's frame.

    Treat its arrays as read-only. They may share leading axes, to hold many poses at once: the frames of a clip or
    the members of a herd.
    """

    puppet: Puppet
    local: Array  # (..., joint, 3, 3); the root's is its turn in the world
    root: Array  # (..., 3) in the world
    shifts: Array | None = None  # (..., joint, 3), added to each joint's offset from its parent
    scale: Array | None = None  # (...) how much larger than its puppet, as a herd's members are

    def __repr__(self) -> str:
        if self.root.ndim > 1:
            return f"Pose({self.puppet.name!r}, {' by '.join(map(str, self.root.shape[:-1]))} rows)"
        x, y, z = self.root.round(3) + 0.0
        return f"Pose({self.puppet.name!r}, root at ({x:g}, {y:g}, {z:g}), heading {self.heading.round() + 0.0:g}°)"

    @property
    def _is_many(self) -> bool:
        return self.local.size >= fk.MANY * 9 * len(self.puppet.joints)

    @cached_property
    def _world(self) -> tuple[Array, Array]:
        return fk.many(self) if self._is_many else (self.frames[..., :3, :3], self.frames[..., :3, 3])

    @cached_property
    def frames(self) -> Array:
        """(..., joint, 4, 4): each joint's frame in the world, as a matrix whose last column is metres."""
        if not self._is_many:
            return fk.few(self)
        frames = np.empty((*self.local.shape[:-2], 4, 4))
        frames[..., :3, :3], frames[..., :3, 3], frames[..., 3, :] = *self._world, (0, 0, 0, 1)
        return frames

    @property
    def positions(self) -> Array:
        """(..., joint, 3) in the world, in metres."""
        return self._world[1]

    @property
    def rotations(self) -> Array:
        """(..., joint, 3, 3): each joint's rotation matrix in the world."""
        return self._world[0]

    @cached_property
    def angles(self) -> Array:
        """(..., joint, 3): flexion, twist and side bend in degrees."""
        return self.puppet.angles_from(self.local)

    @property
    def size(self) -> Array:
        """How many times as large as its puppet it is: `scale`, or 1 where there is none."""
        return np.asarray(1.0 if self.scale is None else self.scale)

    @property
    def heading(self) -> Array:
        """Degrees to the left of +Z that the root faces, however it is pitched."""
        left = self.local[..., 0, :, 0]
        return np.degrees(np.arctan2(-left[..., 2], left[..., 0]))

    @property
    def centre_of_mass(self) -> Array:
        """(..., 3) in the world, in metres."""
        centres = self.positions + self.size[..., None, None] * apply(self.rotations, self.puppet.centres)
        return self.puppet.masses @ centres / self.puppet.mass

    @public
    def position(self, joint: str) -> Array:
        """Where `joint` is in the world, in metres."""
        return self.positions[..., self.puppet.index(joint), :].copy()

    @public
    def rotation(self, joint: str) -> Array:
        """How `joint` is turned in the world, as a 3 by 3 matrix."""
        return self.rotations[..., self.puppet.index(joint), :, :].copy()

    @public
    def angle(self, joint: str) -> Any:
        """The flexion of `joint` in degrees: a float, or an array if this holds many poses."""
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
