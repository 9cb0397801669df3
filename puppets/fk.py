"""Forward kinematics, by one method for a few poses and another for many."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from puppets.rotations import Array

if TYPE_CHECKING:
    from puppets.pose import Pose
    from puppets.skeleton import Puppet

MANY = 32  # poses, from which the second method is the faster
CHUNK = 1024  # poses worked on at once, so that a joint's frames are still in the cache when its children need them


@lru_cache(maxsize=32)
def _at_rest(puppet: Puppet) -> Array:
    """(joint + 1, 4, 4): each joint's frame in its parent's, and then the world's."""
    frames = np.tile(np.eye(4), (len(puppet.joints) + 1, 1, 1))
    frames[:-1, :3, 3] = puppet.offsets
    return frames


def few(pose: Pose) -> Array:
    """(..., joint, 4, 4) in the world, in as few calls as can be.

    Each pass joins every frame to the ancestor where its product so far ends, so depth d takes log₂ d passes.
    """
    puppet, local, count = pose.puppet, pose.local, len(pose.puppet.joints)
    frames = np.empty((*local.shape[:-3], count + 1, 4, 4))
    frames[...] = _at_rest(puppet)
    frames[..., :count, :3, :3] = local
    if pose.shifts is not None:
        frames[..., :count, :3, 3] += pose.shifts
    if pose.scale is not None:
        frames[..., :3, 3] *= np.asarray(pose.scale)[..., None, None]
    frames[..., 0, :3, 3] += pose.root
    for ancestors in puppet.jumps:
        frames = frames.take(ancestors, axis=-3) @ frames
    return frames[..., :count, :, :]


def many(pose: Pose) -> tuple[Array, Array]:
    """Each joint's rotation and position in the world, in as little arithmetic as can be.

    In memory the poses are the last axis, so that every product is between long runs of numbers.
    """
    puppet, local, shifts = pose.puppet, pose.local, pose.shifts
    leading, count = local.shape[:-3], len(puppet.joints)
    turns = np.moveaxis(local.reshape(-1, count, 3, 3), (0, 3), (3, 1))  # (joint, column, row, pose)
    moves = None if shifts is None else np.broadcast_to(shifts, (*leading, count, 3)).reshape(-1, count, 3)
    world = np.empty((count, 4, 3, turns.shape[-1]), np.result_type(local, np.float32))
    offsets = np.column_stack([puppet.offsets, np.ones(count)]).astype(world.dtype)
    for first in range(0, turns.shape[-1], CHUNK):
        part = slice(first, first + CHUNK)
        turn, frame = turns[..., part], world[..., part]
        if turn.strides[-1] != turn.itemsize:
            turn = np.ascontiguousarray(turn)
        frame[0, :3] = turn[0]
        frame[0, 3] = 0 if moves is None else moves[part, 0].T
        for joint, parent in enumerate(puppet.parents[1:].tolist(), 1):
            axes, place = frame[parent, :3], frame[joint, 3]
            np.einsum("kin,jkn->jin", axes, turn[joint], out=frame[joint, :3])
            place[:] = offsets[joint].dot(frame[parent].reshape(4, -1)).reshape(3, -1)
            if moves is not None:
                place += np.einsum("kin,kn->in", axes, moves[part, joint].T)
    places = world[:, 3]
    if pose.scale is not None:
        places *= np.broadcast_to(pose.scale, leading).ravel().astype(world.dtype)
    places = places + np.ascontiguousarray(np.broadcast_to(pose.root, (*leading, 3)).reshape(-1, 3).T)
    rotations = world[:, :3].transpose(3, 0, 2, 1).reshape(*leading, count, 3, 3)
    return rotations, places.transpose(2, 0, 1).reshape(*leading, count, 3)
