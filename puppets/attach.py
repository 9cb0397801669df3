"""Attaching one puppet's frame to a joint of another, and detaching it, with no change of place in the world."""

from __future__ import annotations

import numpy as np

from puppets import checks
from puppets.errors import GambolError
from puppets.loading.build import PuppetLike
from puppets.notebook import ShownInNotebook
from puppets.pose import Pose, moved
from puppets.posing import as_pose
from puppets.rotations import Array


class Frame(ShownInNotebook):
    """A posed puppet that can hang on a joint of another. `pose` is always in the world, to read or to set.

    What is kept is the pose in the parent joint's frame, P⁻¹·W, so that the pose in the world, P·(P⁻¹·W),
    follows the parent. Attaching and detaching only change which P it is kept in.
    """

    def __init__(self, pose: Pose | PuppetLike) -> None:
        self._kept = as_pose(pose)
        self._parent: Frame | None = None
        self._joint = 0

    @property
    def parent(self) -> Frame | None:
        """The Frame that this one is attached to, or None."""
        return self._parent

    @property
    def pose(self) -> Pose:
        """Its pose in the world. Setting it moves all that is attached to it too."""
        return self._kept if self._parent is None else out_of(self._anchor(), self._kept)

    @pose.setter
    def pose(self, pose: Pose) -> None:
        self._kept = as_pose(pose) if self._parent is None else into(self._anchor(), as_pose(pose))

    def attach(self, parent: Frame, joint: str | None = None) -> None:
        """Follow `joint` of `parent`, or its root, from now on."""
        if not isinstance(parent, Frame):
            raise checks.refusal("the parent", "a Frame", parent)
        above: Frame | None = parent
        while above is not None:
            if above is self:
                child, other = self._kept.puppet.name, parent._kept.puppet.name
                raise GambolError(f"cannot attach {child} to {other}: that would make a cycle")
            above = above._parent
        number = 0 if joint is None else parent._kept.puppet.index(joint)
        world = self.pose
        self._parent, self._joint = parent, number
        self.pose = world

    def detach(self) -> None:
        """Stay here, whatever the parent does next."""
        self._kept, self._parent = self.pose, None

    def _anchor(self) -> Array:
        return np.eye(4) if self._parent is None else self._parent.pose.frames[self._joint]


def into(frame: Array, pose: Pose) -> Pose:
    """A pose in the world, as seen from `frame` (4, 4)."""
    back = frame[:3, :3].T
    return moved(pose, back, -back @ frame[:3, 3])


def out_of(frame: Array, pose: Pose) -> Pose:
    """The inverse of `into`."""
    return moved(pose, frame[:3, :3], frame[:3, 3])
