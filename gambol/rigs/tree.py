"""A stranger's skeleton as plain arrays, whatever file it came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gambol.rigs.bone_skin import BoneSkin
from puppets.rotations import Array, length
from puppets.vectors import unit

Line = tuple[int, ...]  # joints, each the child of the one before
STRETCHY = 0.25  # a bone whose length varies by more than this share is no bone: it ties a free joint to its parent
NO_LENGTH = 0.004  # of the skeleton's size: joints nearer than this are at one place


@dataclass(frozen=True, eq=False)
class Tree:
    """Joints and their places, in any units and axes. Parents come before their children, and the root is first."""

    names: Sequence[str]
    parents: Sequence[int]  # -1 for the root
    frames: Array  # (frame, joint, 3): places in the world, in order of time. A rest pose alone is one frame.
    skin: BoneSkin | None = None  # a model's mesh, in the first frame
    twins: Mapping[int, int] = field(default_factory=dict)  # the joints that its skin shows to mirror each other

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for joint, parent in enumerate(self.parents[1:], 1):
            children[parent].append(joint)
        return children

    @cached_property
    def _spans(self) -> Array:
        return length(self.frames - self.frames[:, np.maximum(self.parents, 0)])

    @cached_property
    def free(self) -> Array:
        """(joint,) bool: it does not keep its distance from its parent, as hips do not from a root left behind."""
        return np.ptp(self._spans, axis=0) > STRETCHY * np.median(self._spans, axis=0) + 1e-6 * self._spans.max()

    @cached_property
    def lengths(self) -> Array:
        """(joint,): of the bone from its parent."""
        return np.median(self._spans, axis=0)

    @cached_property
    def reach(self) -> Array:
        """(joint,): the length of its bone and of the longest line below it."""
        reach = self.lengths.copy()
        for joint in range(len(reach) - 1, 0, -1):
            parent = self.parents[joint]
            reach[parent] = max(reach[parent], self.lengths[parent] + reach[joint])
        return reach

    @cached_property
    def load(self) -> Array:
        """(joint,): the length of its bone and of all the bones below it."""
        load = self.lengths * ~self.free
        for joint in range(len(load) - 1, 0, -1):
            load[self.parents[joint]] += load[joint]
        return load

    @cached_property
    def body(self) -> list[int]:
        """Its joints, less any root bones that only carry the rest about."""
        top = 0
        while heavy := [child for child in self.children[top] if self.load[child] > 0.8 * self.load[top]]:
            if not (
                self.free[heavy[0]]
                or self.lengths[heavy[0]] > self.reach[heavy[0]] / 2
                or self.load[top] == self.load[heavy[0]]
            ):
                break
            top = heavy[0]
        return self.below(top)

    @cached_property
    def size(self) -> float:
        """Its usual extent along its longest axis; or a model's in any direction, as it may face any way."""
        if self.skin:
            return float(length(self.frames[0, :, None] - self.frames[0]).max())
        return float(np.median(np.ptp(self.frames[:, self.body], axis=1).max(axis=1)))

    @cached_property
    def turns(self) -> Array:
        """(frame, 3, 3): the rotations that lay each frame's trunk over the first's, by Kabsch's method."""
        carried = self.load[np.maximum(self.parents, 0)[self.body]]
        weights = np.minimum(carried / (self.load[self.body[0]] or 1), 1) ** 3 + 1e-6  # swinging limbs count little
        places = self.frames[:, self.body]
        centred = places - np.average(places, axis=1, weights=weights)[:, None]
        left, _, right = np.linalg.svd((weights * centred[0].T) @ centred)
        left[..., 2] *= np.sign(np.linalg.det(left @ right))[:, None]
        return left @ right

    @cached_property
    def shape(self) -> Array:
        """(joint, 3): its mean pose, with its travel and turning taken out by `turns`."""
        centred = self.frames - self.frames[:, self.body].mean(axis=1, keepdims=True)
        return np.einsum("fab,fjb->ja", self.turns, centred) / len(centred)

    def line_to(self, joint: int) -> list[int]:
        """The joints from the root down to `joint`."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def below(self, top: int) -> list[int]:
        """`top` and all that it carries."""
        joints = [top]
        for joint in joints:
            joints.extend(self.children[joint])
        return joints

    def fork(self, one: int, other: int) -> int:
        """The last joint that two joints both hang from."""
        return max(set(self.line_to(one)) & set(self.line_to(other)))

    def distance(self, one: int, other: int) -> float:
        return float(np.median(length(self.frames[:, one] - self.frames[:, other])))

    def apart(self, line: Sequence[int]) -> list[int]:
        """`line` with only the last of any joints that are at one place, as that one turns the bone."""
        nexts = [*self.lengths[list(line[1:])], np.inf]
        return [joint for joint, bone in zip(line, nexts, strict=True) if bone > NO_LENGTH * self.size]

    def bends(self, line: Sequence[int]) -> Array:
        """(frame, joint of the line) degrees by which it bends at each joint; 0 at its ends."""
        ways = unit(np.diff(self.frames[:, list(line)], axis=1))
        cosines = (ways[:, 1:] * ways[:, :-1]).sum(axis=-1)
        return np.pad(np.degrees(np.arccos(cosines.clip(-1, 1))), ((0, 0), (1, 1)))[:, : len(line)]
