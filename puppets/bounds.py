"""How much room a puppet takes, at rest and in a pose."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from puppets.pose import Pose
from puppets.rotations import Array, apply
from puppets.skeleton import Puppet


@lru_cache(maxsize=64)
def bounds(puppet: Puppet) -> Array:
    """(2, 3): the low and high corner of the puppet at rest, from the point of the ground under its root."""
    points = [puppet.places]
    for blob in puppet.blobs:
        reach = np.linalg.norm(blob.rotation * blob.radii, axis=1)
        points.append(puppet.places[blob.joint] + blob.centre + [reach, -reach])
    cloud = np.concatenate(points) - puppet.places[0] * [1, 0, 1]
    stride = max(0.45 * puppet.hip_height, 0.05)  # room for swinging legs
    return np.array([np.minimum(cloud.min(0), [-0.05, 0, -stride]), np.maximum(cloud.max(0), [0.05, 0.1, stride])])


@lru_cache(maxsize=64)
def size(puppet: Puppet) -> float:
    """Its longest measure at rest, in metres."""
    return max(float(np.ptp(puppet.places, axis=0).max()), 0.1)


@lru_cache(maxsize=64)
def _solids(puppet: Puppet) -> tuple[Array, Array, Array]:
    """The joints, centres and half axes of its blobs, and of a small ball at each joint."""
    count, blobs = len(puppet.joints), puppet.blobs
    joints = np.array([*range(count), *(blob.joint for blob in blobs)])
    centres = np.array([*np.zeros((count, 3)), *(blob.centre for blob in blobs)])
    return joints, centres, np.array([0.01 * size(puppet) * np.eye(3)] * count + [b.rotation * b.radii for b in blobs])


def extent(pose: Pose, origin: Array, axes: Array) -> tuple[Array, Array]:
    """The low and high corner of the box around it, from `origin` along `axes` (k, 3)."""
    joints, centres, halves = _solids(pose.puppet)
    turns = (axes @ pose.rotations)[joints]
    middles = (pose.positions[joints] - origin) @ axes.T + apply(turns, centres)
    reach = np.linalg.norm(turns @ halves, axis=-1)
    return (middles - reach).min(axis=0), (middles + reach).max(axis=0)
