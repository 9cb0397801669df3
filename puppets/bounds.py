"""How much room a puppet takes, at rest and in a pose."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from puppets.pose import Pose
from puppets.rotations import Array, apply
from puppets.skeleton import Puppet

DIRECTIONS = np.array([way for way in product((-1, 0, 1), repeat=3) if np.abs(way).sum() in (1, 3)])


@lru_cache(maxsize=64)
def bounds(puppet: Puppet) -> Array:
    """(2, 3): the low and high corner of the puppet at rest, from the point of the ground under its root."""
    points = [puppet.places]
    for blob in puppet.blobs:
        reach = np.linalg.norm(blob.rotation * blob.radii, axis=1)
        points.append(puppet.places[blob.joint] + blob.centre + [reach, -reach])
    cloud = np.concatenate([*points, _outermost(puppet)[1]]) - puppet.places[0] * [1, 0, 1]
    stride = max(0.45 * puppet.hip_height, 0.05)  # room for swinging legs
    return np.array([np.minimum(cloud.min(0), [-0.05, 0, -stride]), np.maximum(cloud.max(0), [0.05, 0.1, stride])])


@lru_cache(maxsize=64)
def size(puppet: Puppet) -> float:
    """Its longest measure at rest, in metres."""
    return max(float(np.ptp(puppet.places, axis=0).max()), 0.1)


@lru_cache(maxsize=64)
def _solids(puppet: Puppet) -> tuple[Array, Array, Array]:
    """The joints, centres and half axes of its blobs, and of small balls at its joints and on a model's mesh."""
    (carriers, points), blobs = _outermost(puppet), puppet.blobs
    joints = np.array([*range(len(puppet.joints)), *carriers, *(blob.joint for blob in blobs)])
    centres = np.array([*0 * puppet.places, *points - puppet.places[carriers], *(blob.centre for blob in blobs)])
    balls = [0.01 * size(puppet) * np.eye(3)] * (len(joints) - len(blobs))
    return joints, centres, np.array(balls + [blob.rotation * blob.radii for blob in blobs])


def _outermost(puppet: Puppet) -> tuple[Array, Array]:
    """The joints and places of the vertices of a model that stand out furthest on each joint, as horns and ears do."""
    if puppet.model is None:
        return np.zeros(0, int), np.zeros((0, 3))
    mesh = puppet.model.mesh
    groups = [np.flatnonzero(mesh.joints[:, 0] == joint) for joint in np.unique(mesh.joints[:, 0])]
    rows = np.unique([group[(mesh.vertices[group] @ DIRECTIONS.T).argmax(axis=0)] for group in groups])
    return mesh.joints[rows, 0], mesh.vertices[rows]


def extent(pose: Pose, origin: Array, axes: Array) -> tuple[Array, Array]:
    """The low and high corner of the box around it, from `origin` along `axes` (k, 3)."""
    joints, centres, halves = _solids(pose.puppet)
    turns = (axes @ pose.rotations)[joints]
    middles = (pose.positions[joints] - origin) @ axes.T + apply(turns, centres)
    reach = np.linalg.norm(turns @ halves, axis=-1)
    return (middles - reach).min(axis=0), (middles + reach).max(axis=0)
