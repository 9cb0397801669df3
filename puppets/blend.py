"""Mixing poses. Every cross-fade, interpolation between frames and hidden seam is one of these calls."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from puppets.easing import ease
from puppets.pose import Pose
from puppets.rotations import Array, from_vector, inverse, to_vector


@dataclass(frozen=True, eq=False)
class Offset:
    """What one pose has more than another."""

    turns: Array  # (..., joint, 3) rotation vectors, each in its joint's own frame
    root: Array  # (..., 3) metres in the world
    shifts: Array | None = None  # (..., joint, 3), as `Pose.shifts`


def offset(base: Pose, target: Pose) -> Offset:
    """What must be added to `base` to get `target`. Each joint turns the shortest way."""
    turns = to_vector(inverse(base.local) @ target.local)
    stretched = base.shifts is not None or target.shifts is not None
    return Offset(turns, target.root - base.root, _shifts(target) - _shifts(base) if stretched else None)


def additive(pose: Pose, extra: Offset, weight: ArrayLike = 1.0) -> Pose:
    """`pose` with `weight` times `extra` added. For many poses, `weight` is one number or one for each."""
    share = np.asarray(weight)[..., None]
    if not share.any():
        return pose
    local = pose.local @ from_vector(share[..., None] * extra.turns)
    shifts = pose.shifts if extra.shifts is None else _shifts(pose) + share[..., None] * extra.shifts
    return replace(pose, local=local, root=pose.root + share * extra.root, shifts=shifts)


def blend(first: Pose, second: Pose, share: ArrayLike) -> Pose:
    """The pose `share` of the way from `first` to `second`. A share above 1 carries the motion on."""
    return additive(first, offset(first, second), share) if np.any(share) else first


def between(poses: Pose, frames: Array) -> Pose:
    """Many `poses` read at `frames`, which need not be whole numbers. It stops at the ends."""
    frames = np.clip(frames, 0, len(poses.root) - 1)
    before = np.floor(frames + 1e-6).astype(int)
    after = np.minimum(before + 1, len(poses.root) - 1)
    return blend(poses.pick(before), poses.pick(after), np.maximum(frames - before, 0))


def inertialize(pose: Pose, seam: Offset, elapsed: ArrayLike, seconds: float) -> Pose:
    """Hide a switch from one motion to another, with no need to keep playing the old one.

    `seam` is the old pose's offset from the new at the switch. It is added to the new motion's `pose`, and dies away
    over `seconds`. `elapsed` is the time from the switch; it is negative for a motion that leads up to one.
    """
    return additive(pose, seam, 1 - ease(np.abs(elapsed) / seconds))


def _shifts(pose: Pose) -> Array:
    return np.zeros(pose.local.shape[:-1]) if pose.shifts is None else pose.shifts
