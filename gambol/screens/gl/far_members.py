"""The strides from which shaders/herd.glsl reads the joints of far members, who are never posed."""

from __future__ import annotations

import moderngl
import numpy as np

from gaits.bake_cache import table_of
from gaits.moment import Outline
from gambol.model.herd_strides import HerdStrides
from gambol.screens.gl.context import UNITS
from puppets import Pose
from puppets.rotations import Array

SIDE = 8  # a stride is a block of so many poses each way
PHASES = SIDE * SIDE
STOOPS = 12  # steps in which a head goes down to graze


def joint_frames(pose: Pose, origin: Array) -> Array:
    """(pose, joint, 3, 4): from the puppet at rest to each pose, about `origin`."""
    turns = pose.rotations * pose.size.astype(pose.rotations.dtype)[..., None, None, None]
    frames = np.empty((*turns.shape[:-1], 4), "f4")
    frames[..., :3] = turns
    frames[..., 3] = pose.positions - origin - np.einsum("njik,jk->nji", turns, pose.puppet.places.astype(turns.dtype))
    return frames


class StrideAtlas:
    """The texture `strides`, of one herd. A stride is added when a member is first seen in it."""

    def __init__(self, context: moderngl.Context, strides: HerdStrides) -> None:
        self._context, self._strides, self._joints = context, strides, len(strides.puppet.joints)
        self._table, self._used = table_of(strides.puppet), 0
        self._blocks = np.full((len(strides.styles), len(self._table.params), STOOPS + 1), -1)  # where each stride is
        self._frames = np.zeros((0, PHASES, self._joints, 3, 4), "f4")
        self._most = context.info["GL_MAX_TEXTURE_SIZE"] // SIDE  # strides
        self._grow()

    def find(self, outline: Outline, members: Array, stoop: Array) -> Array:
        """(2, member): the numbers of the poses in the gait that each is leaving, and in that which it takes up."""
        rows, clocks = outline.rows.T.take(members, axis=1), outline.clocks.T.take(members, axis=1)
        rows[0] = np.where(outline.blend[members] < 1, rows[0], rows[1])
        stoops = np.rint(STOOPS * stoop[members]).astype(int)
        keys = np.ravel_multi_index((self._strides.style[members], rows, stoops), self._blocks.shape)
        if (self._blocks.take(keys) < 0).any():
            self._add(np.unique(keys))
        return self._blocks.take(keys) * PHASES + np.rint(clocks * PHASES).astype(int) % PHASES

    def texels(self, poses: Array) -> Array:
        """(member, 4): the column and row at which each of `poses` (2, member) begins."""
        return np.stack([poses % SIDE * 3 * self._joints, poses // SIDE], axis=1).reshape(4, -1).T

    def frames(self, poses: Array, blend: Array) -> Array:
        """(member, joint, 3, 4): what the shader reads for `poses` (2, member)."""
        left, taken = self._frames.reshape(-1, *self._frames.shape[2:])[poses]
        return left + (taken - left) * blend[:, None, None, None]

    def use(self) -> None:
        self._texture.use(UNITS["strides"])

    def _add(self, keys: Array) -> None:
        if self._used + (self._blocks.take(keys) < 0).sum() > self._most:  # it is full, and starts again
            self._blocks[:], self._used = -1, 0
        for key in keys[self._blocks.take(keys) < 0][: self._most - self._used]:
            style, row, stoop = index = tuple(map(int, np.unravel_index(key, self._blocks.shape)))
            if self._used == len(self._frames):
                self._grow()
            pose = self._strides.poses(style, row // self._table.speeds, row, stoop / STOOPS, PHASES)
            self._frames[self._used], self._blocks[index] = joint_frames(pose, np.zeros(3)), self._used
            self._texture.write(self._frames[self._used], (0, self._used * SIDE, self._texture.width, SIDE))
            self._used += 1

    def _grow(self) -> None:
        more = min(max(self._used, 16), self._most - self._used)
        self._frames = np.concatenate([self._frames, np.zeros((more, *self._frames.shape[1:]), "f4")])
        size = SIDE * 3 * self._joints, SIDE * len(self._frames)
        self._texture = self._context.texture(size, 4, self._frames, dtype="f4")
        self._texture.filter = moderngl.NEAREST, moderngl.NEAREST
