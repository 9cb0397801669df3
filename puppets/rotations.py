"""Rotations as 3×3 matrices that act on columns. Angles are radians; any leading axes broadcast.

A herd has its actors on the first axis of each array. numpy is quick only over long runs of numbers, so from `FEW`
actors these functions keep that axis innermost in memory (Fortran's order). For fewer, they make the fewest calls.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
X, Y, Z = 0, 1, 2
FEW = 16  # actors
SHORT = 8 * FEW  # numbers: on a shorter array, a call costs more than its arithmetic


def has_any(values: Array) -> bool:
    """`values.any()`, at a quarter of its cost on a short array."""
    return bool(np.count_nonzero(values) if values.size < SHORT else values.any())


def about(axis: int, angle: ArrayLike) -> Array:
    """A turn about the axis `X`, `Y` or `Z`."""
    cos, sin = np.cos(angle), np.sin(angle)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*cos.shape, 3, 3))
    matrix[..., axis, axis] = 1.0
    matrix[..., a, a] = matrix[..., b, b] = cos
    matrix[..., b, a], matrix[..., a, b] = sin, -sin
    return matrix


def apply(rotation: Array, vector: Array) -> Array:
    """Turn vectors (..., 3)."""
    if len(rotation) < FEW or rotation.shape[-1] != 3:
        return (rotation @ vector[..., None])[..., 0]
    return np.einsum("...ij,...j->...i", rotation, vector, order="F")


def inverse(rotation: Array) -> Array:
    return rotation.swapaxes(-1, -2)


def from_euler(angles: Array, order: str = "XYZ") -> Array:
    """Rotations from Euler angles (..., 3). An `order` such as "YZX" means Ry · Rz · Rx."""
    a, b, c = map("XYZ".index, order)
    return about(a, angles[..., 0]) @ about(b, angles[..., 1]) @ about(c, angles[..., 2])


def to_euler(rotation: Array, order: str = "XYZ") -> Array:
    """The inverse of `from_euler`, with the middle angle within a quarter turn."""
    a, b, c = map("XYZ".index, order)
    sign = handedness(order)
    angles, along, across = np.empty(rotation.shape[:-1]), rotation[..., a, a], rotation[..., a, b]
    angles[..., 1] = np.arctan2(sign * rotation[..., a, c], np.hypot(along, across))
    angles[..., 2] = last = np.arctan2(-sign * across, along)
    # The first angle comes from what the other two leave, so that the three agree even at gimbal lock.
    rest = rotation[..., b] * np.cos(last)[..., None] + rotation[..., a] * np.sin(sign * last)[..., None]
    angles[..., 0] = np.arctan2(sign * rest[..., c], rest[..., b])
    return angles


def handedness(order: str) -> int:
    """+1 if the axes follow one another as X, Y and Z do, and −1 if they run the other way."""
    return 1 if order in "XYZXY" else -1


def cross_matrix(vectors: Array) -> Array:
    """(..., 3, 3), which times u is `vectors` × u."""
    matrix = np.zeros((*vectors.shape, 3))
    matrix[..., [2, 0, 1], [1, 2, 0]] = vectors
    matrix[..., [1, 2, 0], [2, 0, 1]] = -vectors
    return matrix


def from_vector(vector: Array) -> Array:
    """The turn about `vector` (..., 3) by its length."""
    angle = np.linalg.norm(vector, axis=-1)[..., None, None]
    cross = cross_matrix(vector)
    return np.eye(3) + np.sinc(angle / np.pi) * cross + 0.5 * np.sinc(angle / (2 * np.pi)) ** 2 * (cross @ cross)


def to_quaternion(rotation: Array) -> Array:
    """Unit quaternions (..., 4) as x, y, z, w, with w not negative."""
    trace = np.trace(rotation, axis1=-2, axis2=-1)
    outer = np.empty((*trace.shape, 4, 4))  # 4 q qᵀ; its largest row is the best conditioned
    outer[..., :3, :3] = rotation + inverse(rotation) + (1 - trace)[..., None, None] * np.eye(3)
    outer[..., 3, :3] = outer[..., :3, 3] = (rotation - inverse(rotation))[..., [2, 0, 1], [1, 2, 0]]
    outer[..., 3, 3] = 1 + trace
    best = np.diagonal(outer, axis1=-2, axis2=-1).argmax(axis=-1)
    row = np.take_along_axis(outer, best[..., None, None], axis=-2)[..., 0, :]
    return row / np.linalg.norm(row, axis=-1, keepdims=True) * np.where(row[..., 3:] < 0, -1, 1)


def from_quaternion(quaternion: Array) -> Array:
    """The inverse of `to_quaternion`."""
    cross = cross_matrix(quaternion[..., :3])
    return np.eye(3) + 2 * quaternion[..., 3, None, None] * cross + 2 * cross @ cross


def to_vector(rotation: Array) -> Array:
    """The inverse of `from_vector`, at most a half turn long."""
    quaternion = to_quaternion(rotation)
    half = np.arctan2(np.linalg.norm(quaternion[..., :3], axis=-1, keepdims=True), quaternion[..., 3:])
    return 2 * quaternion[..., :3] / np.sinc(half / np.pi)


def slerp(start: Array, end: Array, share: ArrayLike) -> Array:
    """The rotation `share` of the shortest way from `start` to `end`."""
    return start @ from_vector(to_vector(inverse(start) @ end) * np.asarray(share)[..., None])


def phasor(angle: Array) -> Array:
    """e^(i · angle)."""
    if angle.size < SHORT:
        return np.exp(1j * angle)
    cos, sin = _cos_sin(angle)
    turn = np.empty_like(angle, np.result_type(angle, np.complex64))
    turn.real, turn.imag = cos, sin
    return turn


def _cos_sin(angle: Array) -> tuple[Array, Array]:
    """In double precision, where each is slow, both come from one tangent: that of half the angle."""
    if angle.size < SHORT or angle.dtype == np.float32:
        return np.cos(angle), np.sin(angle)
    half = np.tan(angle / 2)
    twice = 2 / (1 + half * half)
    return twice - 1, twice * half


def fraction(value: Array) -> Array:
    """`value` % 1."""
    return value - np.floor(value)


def turned(rotation: Array | None, axis: int, angle: Array) -> Array:
    """`rotation`, or none, followed in its own frame by a turn about `axis`."""
    if angle.ndim == 0 or len(angle) < FEW:
        turn = about(axis, angle)
        return turn if rotation is None else rotation @ turn
    cos, sin = _cos_sin(angle)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    if rotation is None:
        result = np.zeros((*angle.shape, 3, 3), angle.dtype, "F")
        result[..., axis, axis] = 1
        result[..., a, a] = result[..., b, b] = cos
        result[..., b, a], result[..., a, b] = sin, -sin
        return result
    result = np.empty((*angle.shape, 3, 3), angle.dtype, "F")
    cos, sin = cos[..., None], sin[..., None]
    result[..., axis] = rotation[..., axis]
    np.add(rotation[..., a] * cos, rotation[..., b] * sin, out=result[..., a])
    np.subtract(rotation[..., b] * cos, rotation[..., a] * sin, out=result[..., b])
    return result


def compose(first: Array, second: Array) -> Array:
    """The matrix product."""
    if max(len(first), len(second)) < FEW:
        return first @ second
    return np.einsum("...ij,...jk->...ik", first, second, order="F")


def vectors(*parts: Array) -> Array:
    """`parts`, which broadcast to the shape of the last, along a new last axis."""
    joined = np.empty((*parts[-1].shape, len(parts)), parts[-1].dtype, "F")
    for axis, part in enumerate(parts):
        joined[..., axis] = part
    return joined


def length(vector: Array) -> Array:
    return np.sqrt(np.vecdot(vector, vector) if vector.size < SHORT else (vector * vector).sum(axis=-1))


class Turner:
    """`Puppet.rotations_from` for a herd in which only some of the (joint × 3) angles, `used`, are ever set."""

    def __init__(self, joint_bases: tuple[Array, Array], used: Array, kind: np.dtype) -> None:
        self._count, self._joints = len(joint_bases[0]), np.unique(used // 3)
        self._identity = np.eye(3, dtype=kind).reshape(9, 1)
        self._idle = np.setdiff1d(np.arange(self._count), self._joints)
        bases, hand = (array[self._joints] for array in joint_bases)
        self._columns, self._hand = 3 * self._joints + np.array([[0], [2], [1]]), hand.astype(kind)
        # B · R · Bᵀ is linear in the nine numbers of R.
        self._change = np.einsum("jab,jcd->jcabd", bases, bases).reshape(-1, 9, 9).astype(kind)

    def rotations(self, angles: Array) -> Array:
        """(actor, joint, 3, 3) from `angles` (actor, joint × 3) in radians."""
        (cx, cy, cz), (sx, sy, sz) = _cos_sin(angles.T.take(self._columns, axis=0) * self._hand)
        a, b = sx * sy, cx * sy
        rows = cy * cz, -cy * sz, sy, cx * sz + a * cz, cx * cz - a * sz, -sx * cy, sx * sz - b * cz, sx * cz + b * sz
        local = np.empty((self._count, 9, len(angles)), angles.dtype)
        local[self._idle] = self._identity
        local[self._joints] = self._change @ np.array([*rows, cx * cy]).swapaxes(0, 1)
        return local.reshape(self._count, 3, 3, -1).transpose(3, 0, 2, 1)
