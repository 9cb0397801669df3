"""Small sums on directions, and on things that change from frame to frame."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from puppets import Pose
from puppets.rotations import Array, from_vector, slerp

LEFT, UP, FORWARD = np.eye(3)


def unit(vector: Array) -> Array:
    """Of length one; or zero, if there was next to none."""
    length = np.linalg.norm(vector, axis=-1, keepdims=True)
    return np.where(length > 1e-12, vector / np.maximum(length, 1e-12), 0.0)


def swing(start: Array, end: Array) -> Array:
    """The least rotation that takes one direction (3,) to another; none if either is zero."""
    axis = np.cross(start, end)
    sine, cosine = np.linalg.norm(axis), start @ end
    if cosine < 0 and sine < 1e-9:
        axis = np.cross(start, FORWARD if abs(start[2]) < 0.9 else UP)
    return from_vector(unit(axis) * np.arctan2(sine, cosine))


def mean_rotation(rotations: Array) -> Array:
    """The rotation nearest to the mean over the first axis."""
    left, _, right = np.linalg.svd(rotations.mean(axis=0))
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return left @ right


def smoothed(values: Array, frames: float) -> Array:
    """Blurred over the first axis by a bell `frames` wide; a steady drift is kept up to both ends."""
    if frames < 0.3 or len(values) < 3:
        return values
    from scipy.ndimage import gaussian_filter1d, uniform_filter1d  # slow to import, and many commands never get here

    reach = int(4 * frames + 1)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    if frames < 20:
        return gaussian_filter1d(padded, frames, axis=0)[reach:-reach]
    for _ in range(3):  # three boxes make a fair bell, at a cost that does not grow with its width
        padded = uniform_filter1d(padded, 2 * int(frames) + 1, axis=0)
    return padded[reach:-reach]


def velocities(places: Array, fps: float, blur: float) -> Array:
    """A second, along the first axis, blurred over `blur` seconds."""
    return np.gradient(smoothed(places, blur * fps), axis=0) * fps if len(places) > 1 else np.zeros_like(places)


def neighbours(frames: Array, count: int, coast: bool = False) -> tuple[Array, Array, Array]:
    """The frames before and after fractional ones, and the share of the way between.

    Past the last frame the motion stops, or with `coast` carries on as it was going.
    """
    frames = frames if coast else np.minimum(frames, count - 1)
    before = np.floor(frames + 1e-6).astype(int).clip(0, max(count - 1 - coast, 0))
    return before, np.minimum(before + 1, count - 1), np.maximum(frames - before, 0)


def mixed(first: Pose, second: Pose, share: Array) -> Pose:
    """`share` (frame,) of the way from one pose to another."""
    if not share.any():
        return first
    local = slerp(first.local, second.local, share[:, None])
    pose = replace(first, local=local, root=first.root + share[:, None] * (second.root - first.root))
    if first.shifts is None or second.shifts is None:
        return pose
    return replace(pose, shifts=first.shifts + share[:, None, None] * (second.shifts - first.shifts))


def at_frames(poses: Pose, frames: Array, coast: bool = False) -> Pose:
    """A clip's poses at fractional `frames`."""
    before, after, share = neighbours(frames, len(poses.root), coast)
    return mixed(poses.pick(before), poses.pick(after), share)
