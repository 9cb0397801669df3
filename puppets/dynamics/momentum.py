"""A puppet as point masses, and their momentum.

Four equal masses at the corners of a tetrahedron have the inertia of any rigid part. So momentum, torque and inertia
are all sums over points.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from puppets.pose import Pose
from puppets.rotations import Array, apply, inverse
from puppets.skeleton import Puppet

TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1.0]])


@dataclass(frozen=True, eq=False)
class Points:
    """Points fixed in joints' frames."""

    joints: Array  # (point,)
    places: Array  # (point, 3), or (frame, point, 3) where they differ from frame to frame

    @classmethod
    def at(cls, pose: Pose, joints: Array, places: Array) -> Points:
        """The points of these `joints` that `pose` puts at `places` (..., point, 3) in the world."""
        arms = places - pose.positions[..., joints, :]
        return cls(joints, apply(inverse(pose.rotations[..., joints, :, :]), arms))

    def on(self, pose: Pose) -> Array:
        """(..., point, 3) in the world."""
        return pose.positions[..., self.joints, :] + apply(pose.rotations[..., self.joints, :, :], self.places)

    def __add__(self, other: Points) -> Points:
        return Points(np.concatenate([self.joints, other.joints]), np.concatenate([self.places, other.places]))


@lru_cache(maxsize=32)
def point_masses(puppet: Puppet, least: float = 0.0) -> tuple[Points, Array]:
    """Points with the puppet's inertia, and their shares of its mass. A part of `least` inertia is one point."""
    joints, places, shares = [], [], []
    for number, joint in enumerate(puppet.joints):
        if not joint.mass:
            continue
        arms = np.zeros((1, 3))
        if np.trace(joint.inertia) > least:
            spreads, axes = np.linalg.eigh((np.trace(joint.inertia) / 2 * np.eye(3) - joint.inertia) / joint.mass)
            arms = TETRAHEDRON * np.sqrt(np.maximum(spreads, 0)) @ axes.T
        joints += [number] * len(arms)
        places += list(joint.centre + arms)
        shares += [joint.mass / puppet.mass / len(arms)] * len(arms)
    return Points(np.array(joints), np.array(places)), np.array(shares)


def momenta(poses: Pose, step: float) -> tuple[Array, Array, Array]:
    """Between each frame and the next: linear momentum, and angular momentum and inertia about the centre of mass."""
    points, shares = point_masses(poses.puppet)
    masses, places = shares * poses.puppet.mass, np.ascontiguousarray(points.on(poses))
    centre = shares @ places
    arms = places - centre[:, None]
    moments = (arms * masses[:, None]).swapaxes(1, 2)
    spread, swept = moments @ arms, moments[:-1] @ arms[1:]
    inertia = np.trace(spread, axis1=1, axis2=2)[:, None, None] * np.eye(3) - spread
    angular = (swept - swept.swapaxes(1, 2))[:, [1, 2, 0], [2, 0, 1]] / step  # Σ m · arm × next arm
    return np.diff(centre, axis=0) * masses.sum() / step, angular, (inertia[:-1] + inertia[1:]) / 2
