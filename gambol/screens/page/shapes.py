"""Placing VPython's shapes from arrays. A shape's `axis` and `up` are its own x and y."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gambol.screens.page.bridge import Batch, Canvas
from puppets import Pose
from puppets.rotations import Array, apply
from puppets.skeleton import Blob

SHININESS = 0.15


class Blobs:
    """Ellipsoids that are fixed in a puppet's joints."""

    def __init__(self, canvas: Canvas, blobs: Sequence[Blob]) -> None:
        self.batch = canvas.add("ellipsoid", len(blobs), shininess=SHININESS)
        self.joints = np.array([blob.joint for blob in blobs], int)
        self._centres = np.reshape([blob.centre for blob in blobs], (-1, 3))
        self._turns = np.reshape([blob.rotation for blob in blobs], (-1, 3, 3))
        self.radii = np.reshape([blob.radii for blob in blobs], (-1, 3))
        self.batch.set(size=2 * self.radii)
        self._stretched = False

    def frames(self, pose: Pose) -> tuple[Array, Array]:
        """Each blob's centre and rotation in the world."""
        rotations = pose.rotations[self.joints]
        return pose.positions[self.joints] + apply(rotations, self._centres), rotations @ self._turns

    def show(self, pose: Pose, origin: Array, visible: ArrayLike) -> None:
        self.batch.set(visible=visible)
        if np.any(visible):
            centres, turns = self.frames(pose)
            if pose.shifts is not None or self._stretched:
                moved, sizes = self._stretch(pose)
                centres, self._stretched = centres + moved, pose.shifts is not None
                self.batch.set(size=2 * self.radii * sizes)
            self.batch.set(pos=centres - origin, axis=turns[..., 0], up=turns[..., 1])

    def _stretch(self, pose: Pose) -> tuple[Array, Array]:
        """How far each blob moves and how its radii grow, so that a lengthened leg stays in one piece."""
        bones, gains = np.zeros((len(pose.puppet.joints), 3)), np.zeros(len(pose.puppet.joints))
        for leg in pose.puppet.legs if pose.shifts is not None else ():
            upper, lower = list(leg.chain[:-1]), list(leg.chain[1:])
            lengths = np.linalg.norm(pose.puppet.offsets[lower], axis=-1) + 1e-9
            bones[upper] = pose.puppet.offsets[lower] / lengths[:, None]
            gains[upper] = np.linalg.norm(pose.positions[lower] - pose.positions[upper], axis=-1) / lengths - 1
        bone, gain = bones[self.joints], gains[self.joints, None]
        moved = apply(pose.rotations[self.joints], bone * gain * (bone * self._centres).sum(axis=-1, keepdims=True))
        return moved, 1 + gain * np.einsum("bi,bij->bj", bone, self._turns) ** 2


def exits(blobs: Blobs, pose: Pose, starts: Array, rays: Array, gap: float) -> Array:
    """How far each of `starts` (..., 3) must go along its unit ray to be `gap` clear of every blob; 0 if it is."""
    centres, turns = blobs.frames(pose)
    to_ball = (turns / (blobs.radii + gap)[:, None, :]).transpose(1, 0, 2)  # makes each blob a ball of radius 1
    start = np.tensordot(starts, to_ball, 1) - np.einsum("bi,ibj->bj", centres, to_ball)
    ray = np.tensordot(rays, to_ball, 1)
    a, b, c = (ray * ray).sum(-1), (start * ray).sum(-1), (start * start).sum(-1) - 1
    meets = b * b - a * c
    return np.where(meets > 0, (np.sqrt(np.abs(meets)) - b) / a, 0).max(axis=-1, initial=0)


def stretch(batch: Batch, starts: Array, ends: Array, thickness: ArrayLike, *, centred: bool) -> None:
    """Lay shapes from `starts` to `ends`. An ellipsoid's place is its centre, and a cylinder's is its end."""
    lengths = np.linalg.norm(ends - starts, axis=-1, keepdims=True)
    axes = np.where(lengths > 1e-6, (ends - starts) / np.maximum(lengths, 1e-6), [1, 0, 0])
    ups = np.cross(axes, np.eye(3)[np.abs(axes).argmin(axis=-1)])
    thick = np.broadcast_to(thickness, len(axes))
    size = np.column_stack([np.maximum(lengths, 1e-4), thick, thick])
    batch.set(pos=(starts + ends) / 2 if centred else starts, axis=axes, up=ups, size=size)
