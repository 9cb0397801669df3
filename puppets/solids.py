"""A posed puppet's blobs as solids: how low they reach, and how far a point is from them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from puppets.pose import Pose
from puppets.rotations import Array, apply, inverse
from puppets.skeleton import Puppet

Height = Callable[[Array, Array], Array]  # of the ground, at x and z


@dataclass(frozen=True, eq=False)
class Solids:
    """Ellipsoids. `centres` and `axes` may have leading axes, one for each of the pose's."""

    joints: Array  # (blob,)
    radii: Array  # (..., blob, 3)
    centres: Array  # (..., blob, 3)
    axes: Array  # (..., blob, 3, 3)

    def only(self, which: Array) -> Solids:
        return Solids(
            self.joints[which], self.radii[..., which, :], self.centres[..., which, :], self.axes[..., which, :, :]
        )

    def distance(self, points: Array) -> Array:
        """(..., point) from `points` (..., point, 3) to the nearest blob: negative inside, and exact near its skin."""
        return self.distances(points).min(-2)

    def distances(self, points: Array) -> Array:
        """(..., blob, point): the same for each blob."""
        squeeze = self.axes / self.radii[..., None, :]
        unit = (points[..., None, :, :] - self.centres[..., None, :]) @ squeeze  # (..., blob, point, 3)
        return _from_skin(unit, 1 / (self.radii * self.radii))

    def clearance(self, height: Height) -> Array:
        """(..., blob): how far each is above the ground."""
        stretch = self.axes * self.radii[..., None, :]
        # The points farthest down, and farthest along eight slopes, so that hillsides and edges are felt.
        # Along d, that point is M·d / √(d·M·d) from the centre, where M is `stretch` times its transpose.
        shape = stretch @ np.ascontiguousarray(inverse(stretch))
        towards = (_DOWNWARD @ shape.reshape(-1, 3).T).reshape(len(_DOWNWARD), -1, 3)
        towards /= np.sqrt(towards @ _DOWNWARD[:, :, None])
        points = towards.reshape(len(_DOWNWARD), *shape.shape[:-1]) + self.centres
        return (points[..., 1] - height(points[..., 0], points[..., 2])).min(0)

    def lowest(self) -> Array:
        """(..., blob, 3): the lowest point of each."""
        stretch = self.axes * self.radii[..., None, :]
        return self.centres - apply(stretch, stretch[..., 1, :]) / np.linalg.norm(stretch[..., 1:2, :], axis=-1)

    def skin(self) -> Array:
        """(..., point, 3): points spread over every blob's surface."""
        points = self.centres[..., None, :] + (_SPHERE * self.radii[..., None, :]) @ inverse(self.axes)
        return points.reshape(*points.shape[:-3], -1, 3)


_SPHERE = np.array([point for point in product((-1.0, 0, 1), repeat=3) if any(point)])
_SPHERE /= np.linalg.norm(_SPHERE, axis=-1, keepdims=True)
_DOWNWARD = np.array(
    [[0, -1, 0]] + [[r * np.cos(a), -1, r * np.sin(a)] for r in (0.2, 0.45) for a in np.arange(4) * np.pi / 2]
)


@lru_cache(maxsize=64)
def at_rest(puppet: Puppet) -> Solids:
    """Its blobs, each in its joint's frame."""
    blobs = puppet.blobs
    return Solids(
        np.array([blob.joint for blob in blobs], int),
        np.array([blob.radii for blob in blobs]).reshape(-1, 3),
        np.array([blob.centre for blob in blobs]).reshape(-1, 3),
        np.array([blob.rotation for blob in blobs]).reshape(-1, 3, 3),
    )


def solids(pose: Pose) -> Solids:
    """The blobs of `pose`, in the world."""
    rest = at_rest(pose.puppet)
    turns = pose.rotations[..., rest.joints, :, :]
    size = pose.size[..., None, None]
    centres = pose.positions[..., rest.joints, :] + size * apply(turns, rest.centres)
    return Solids(rest.joints, size * rest.radii, centres, turns @ rest.axes)


class Rays:
    """`points` (point, 3) that may each slide along its one of `ways`, and how far they then are from one pose's blobs.

    A few points are cheaper to bring into the blobs' frames than the blobs are to pose, and that is done only once.
    """

    def __init__(self, pose: Pose, points: Array, ways: Array) -> None:
        joints, squeeze, middles, self._steepness = _squeezed(pose.puppet)
        self._size, count = float(pose.size), len(points)
        both = np.empty((len(pose.positions), 2 * count, 3))
        both[:, :count], both[:, count:] = points - pose.positions[:, None], ways
        both = (both @ pose.rotations).take(joints, axis=0) @ squeeze / self._size
        self._points, self._ways = both[:, :count] - middles, both[:, count:]
        self._gaps = self._size * _from_skin(self._points, self._steepness)  # (blob, point)
        self.gaps = self._gaps.min(0)  # (point,) before any has slid

    def forget_beyond(self, metres: float) -> None:
        """Heed only the blobs that some point begins within so many `metres` of."""
        near = self._gaps.min(1) < metres
        self._points, self._ways, self._steepness = self._points[near], self._ways[near], self._steepness[near]
        self._gaps = self._gaps[near]

    def gaps_after(self, slides: Array) -> Array:
        """(point,) as `Solids.distance`, once each has gone `slides` (point,) times its way."""
        return self._size * _from_skin(self._points + slides[:, None] * self._ways, self._steepness).min(0)


@lru_cache(maxsize=64)
def _squeezed(puppet: Puppet) -> tuple[Array, Array, Array, Array]:
    """For each blob: its joint, the matrix that makes it a unit sphere, that sphere's centre, and 1 / radii²."""
    blobs = at_rest(puppet)
    squeeze = blobs.axes / blobs.radii[:, None]
    return blobs.joints, squeeze, blobs.centres[:, None] @ squeeze, blobs.radii**-2


def _from_skin(unit: Array, steepness: Array) -> Array:
    """(..., blob, point) from points (..., blob, point, 3) in each blob's unit sphere. `steepness` is 1 / radii²."""
    squares = unit * unit
    size = np.sqrt(squares @ np.ones(3, squares.dtype)) + 1e-9
    slope = np.sqrt((squares @ steepness[..., None])[..., 0]) + 1e-9
    return size * (size - 1) / slope


def heights(pose: Pose, height: Height) -> Array:
    """(..., point): how far each joint, and then each blob, is above the ground."""
    places = pose.positions
    joints = places[..., 1] - height(places[..., 0], places[..., 2])
    return np.concatenate([joints, solids(pose).clearance(height)], axis=-1)


def clearance(pose: Pose, height: Height) -> Array:
    """(...): how far the lowest blob or joint of `pose` is above the ground."""
    return heights(pose, height).min(-1)
