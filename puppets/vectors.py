"""Directions: the axes, and small functions of vectors (..., 3)."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array, from_vector, length

LEFT, UP, FORWARD = np.eye(3)


def cross(a: Array, b: Array) -> Array:
    """`np.cross`, at a fifth of its cost on small arrays."""
    return a.take([1, 2, 0], -1) * b.take([2, 0, 1], -1) - a.take([2, 0, 1], -1) * b.take([1, 2, 0], -1)


def unit(vector: Array) -> Array:
    """`vector` scaled to length one, or zero if it has almost no length."""
    size = length(vector)[..., None]
    return vector / np.where(size > 1e-12, size, np.inf)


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
