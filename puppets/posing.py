"""Small operations on whole poses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks
from puppets.errors import GambolError
from puppets.loading.build import PuppetLike, as_puppet
from puppets.pose import Pose
from puppets.rotations import Array, Y, about, from_vector
from puppets.skeleton import Puppet


def as_pose(pose: Pose | PuppetLike) -> Pose:
    """The one pose that a caller means: a puppet's is its rest pose, and a lone `Walker`'s is its only row."""
    if isinstance(pose, Puppet | str | Path | Mapping):
        return as_puppet(pose).rest
    if not isinstance(pose, Pose):
        raise checks.refusal("the pose", "a Pose, such as puppet.rest, frame.pose or clip[-1]", pose)
    if pose.root.size != 3:
        raise GambolError(f"this Pose holds {pose.root.size // 3} poses; choose one, as in pose.pick(0)")
    return pose.pick((0,) * (pose.root.ndim - 1)) if pose.root.ndim > 1 else pose


def yaw(degrees: ArrayLike) -> Array:
    """The turn that faces a puppet `degrees` to the left of +Z."""
    return about(Y, np.radians(degrees))


def facing(direction: Array) -> float:
    """The heading of a `direction` (3,), in degrees to the left of +Z."""
    return float(np.degrees(np.arctan2(direction[0], direction[2])))


def wrapped(degrees: float) -> float:
    """The same direction, within a half turn of zero."""
    return (degrees + 180) % 360 - 180


def shifted(pose: Pose, shift: ArrayLike) -> Pose:
    return replace(pose, root=pose.root + np.asarray(shift))


def posed(puppet: Puppet, angles: Array, rotation: Array, root: Array) -> Pose:
    """The pose with these joint `angles` (..., joint, 3), whose root has this `rotation` and place."""
    local = puppet.rotations_from(angles)
    local[..., 0, :, :] = rotation
    return Pose(puppet, local, root)


def limited(puppet: Puppet, angles: Array) -> Array:
    """`angles` (..., joint, 3) stopped at the joints' limits."""
    return np.minimum(np.maximum(angles, puppet.limits[..., 0]), puppet.limits[..., 1])


def joint_angles(pose: Pose, within: float = 1.0) -> Array:
    """`pose.angles`, but of the two triples that give each rotation, the one that is less outside the limits.

    They differ where a side bend passes a quarter turn, as in an arm raised sideways over the head. The
    second triple is taken only if it is `within` so many degrees of the limits.
    """
    first = pose.angles
    if (np.abs(first[..., 2, None]) + np.abs(pose.puppet.limits[:, 2])).max(initial=0) <= 180 - within:
        return first.copy()  # every second triple's side bend is too far out
    second = (first * [1, 1, -1] + 360) % 360 - 180
    outside = [np.abs(angles - limited(pose.puppet, angles)).sum(-1, keepdims=True) for angles in (first, second)]
    return np.where(outside[1] < np.minimum(outside[0], within), second, first)


def named_angles(puppet: Puppet, angles: dict[str, float | tuple[float, float, float]]) -> Array:
    """(joint, 3) from angles by name, leaving out the joints that the puppet lacks."""
    result = np.zeros((len(puppet.joints), 3))
    for name, angle in angles.items():
        if has_joint(puppet, name):
            result[puppet.sides(name)] = angle if np.ndim(angle) else (angle, 0, 0)
    return result


def has_joint(puppet: Puppet, name: str) -> bool:
    return name in puppet.names or f"left_{name}" in puppet.names


def folded(puppet: Puppet, share: float) -> Array:
    """Angles (joint, 3) with each leg `share` of the way to folded up, and its foot still in line with its top."""
    angles = np.zeros((len(puppet.joints), 3))
    for leg in puppet.legs:
        top, *hinges, foot = leg.chain
        angles[hinges, 0] = share * puppet.limits[hinges, 0, 1]
        local = puppet.rotations_from(angles)
        bent, axis = Pose(puppet, local, puppet.rest.root).positions, puppet.joints[hinges[0]].axes[0]
        now, rest = (np.cross(axis, places[foot] - places[top]) for places in (bent, puppet.places))
        local[top] = from_vector(axis * np.arctan2(np.cross(now, rest) @ axis, now @ rest))
        angles[top] = puppet.angles_from(local)[top]
    return limited(puppet, angles)
