"""A rough motion, bent as little as will keep every blob out of the ground and chosen points in their places."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gaits.terrain import Ground, Steps
from puppets import Pose
from puppets.easing import through_keys
from puppets.pose import stack
from puppets.posing import joint_angles, limited, posed, shifted
from puppets.rotations import Array, apply, inverse
from puppets.solids import below, clearance, solids
from puppets.vectors import cross

YIELD = 0.12  # how readily the root rises, against a joint's turning


class Pins(NamedTuple):
    joints: Array  # (pin,)
    places: Array  # (knot, pin, 3), or (pin, 3) for all knots
    held: Array  # (knot, pin) bool


class Grounded:
    """`rough` gives the pose at a time. What to add to it is found by `fit` at evenly spaced knots."""

    def __init__(self, rough: Callable[[float], Pose], seconds: float, ground: Ground, knots: int) -> None:
        self.seconds, self.knots = seconds, np.linspace(0, 1, knots)
        self._rough, self._ground = rough, ground
        self.sketch = stack(rough(share * seconds) for share in self.knots)
        self._puppet = puppet = self.sketch.puppet
        self._size = max(puppet.hip_height, 0.01)
        self._hangs = np.array([below(puppet, joint) for joint in range(len(puppet.joints))])
        self._owners = np.array([*range(len(puppet.joints)), *(blob.joint for blob in puppet.blobs)])
        self._bends, self._rises = np.zeros((knots, len(puppet.joints), 3)), np.zeros(knots)
        self.gaps = self._gaps(self.sketch)[1]  # (knot, point): the heights of the sketch's joints, and then its blobs
        self._sunk = np.zeros(2)

    def under(self, joints: list[int]) -> Array:
        """(point,) bool: those that hang on any of `joints`."""
        return np.asarray(self._hangs[joints][:, self._owners].any(axis=0))

    def over(self, joint: int) -> Array:
        """(point,) bool: those of the segments from the root to `joint`."""
        return self._hangs[:, joint][self._owners]

    def fit(
        self, wanted: Array, rounds: int, first: int = 1, pins: Pins | None = None, rises: Array | float = 0
    ) -> None:
        """Bring the points to at least the heights `wanted`. The knots before `first`, and the last, stay."""
        self._rises += rises
        for number in range(rounds):
            if pins is None or number < 0.7 * rounds:
                self._smooth()
            self._improve(wanted, slice(first, -1), pins)
        if pins is None:
            self._smooth()
        self._sunk = np.minimum(clearance(self._bent(), self._height)[[0, -1]], 0)

    def pose(self, time: float) -> Pose:
        share = min(max(time / self.seconds, 0.0), 1.0)
        added = (through_keys(self.knots, keys, share) for keys in (self._bends, self._rises))
        pose, soft = _added(self._rough(share * self.seconds), *added), 0.004 * min(self._size, 1)
        depth = max(np.interp(share, (0, 1), self._sunk) - soft - float(clearance(pose, self._height)), 0)
        return shifted(pose, (0, depth * depth / (depth + soft), 0))

    def _bent(self) -> Pose:
        return _added(self.sketch, self._bends, self._rises)

    def _improve(self, wanted: Array, free: slice, pins: Pins | None = None) -> None:
        """A step of damped least squares towards these heights (knot, point), at the `free` knots."""
        pose = self._bent()
        points, gaps = self._gaps(pose)
        low = np.flatnonzero((gaps < wanted).any(0))
        short = np.maximum(wanted - gaps, 0)[:, low]
        errors, slopes = short, self._slopes(pose, points[:, low], self._owners[low])[:, :, 1] * (short > 0)[..., None]
        if pins is not None:
            weights = 10 * pins.held[..., None]
            astray = weights * (pins.places - pose.positions[:, pins.joints])
            moves = weights[..., None] * self._slopes(pose, pose.positions[:, pins.joints], pins.joints)
            errors = np.concatenate([errors, astray.reshape(len(self.knots), -1)], axis=1)
            slopes = np.concatenate([slopes, moves.reshape(len(self.knots), -1, moves.shape[-1])], axis=1)
        # A joint that is pulled against its limit is left out.
        pull, angles = apply(inverse(slopes), errors)[:, :-1].reshape(self._bends.shape), joint_angles(pose)
        can_turn = np.abs(limited(self._puppet, angles + np.sign(pull)) - angles) > 0.5
        slopes[..., :-1] *= (can_turn | (pull == 0)).reshape(len(self.knots), 1, -1)
        normal = slopes @ inverse(slopes) + 0.01 * np.eye(slopes.shape[1])
        change = (inverse(slopes) @ np.linalg.solve(normal, errors[..., None] / self._size))[free, :, 0]
        change /= np.maximum(np.abs(change).max(-1, keepdims=True) / 0.25, 1)
        self._bends[free] += np.degrees(change[:, :-1]).reshape(-1, *self._bends.shape[1:])
        self._rises[free] += YIELD * self._size * change[:, -1]

    def _slopes(self, pose: Pose, points: Array, owners: Array) -> Array:
        """(knot, point, 3, unknown): how `points` move with each angle, and last with the root's height."""
        puppet = self._puppet
        own = np.array([joint.axes for joint in puppet.joints])
        parents = pose.rotations[:, np.maximum(puppet.parents, 0)]
        flexed = parents @ puppet.rotations_from(joint_angles(pose) * [1, 0, 0])
        axes = np.stack([apply(parents, own[:, 0]), apply(pose.rotations, own[:, 1]), apply(flexed, own[:, 2])], -2)
        axes *= (np.diff(puppet.limits) > 0) * (np.arange(len(own)) > 0)[:, None, None]
        arms = (points[:, :, None] - pose.positions[:, None]) * self._hangs.T[owners][..., None] / self._size
        turning = cross(axes[:, None], arms[..., None, :]).reshape(len(self.knots), len(owners), 3 * len(own), 3)
        rising = np.broadcast_to([0, YIELD, 0], (len(self.knots), len(owners), 1, 3))
        return inverse(np.concatenate([turning, rising], axis=2))

    def _height(self, x: Array, z: Array) -> Array:
        """The ground's, with a short ramp up to each edge, which would jerk a limb that crossed it."""
        ground, height = self._ground, self._ground.height(x, z)
        if not isinstance(ground, Steps):
            return height
        off = z - np.round(z / ground.tread) * ground.tread
        return np.maximum(
            height, ground.height(x, z + np.sign(off) * ground.tread) - 0.6 * (ground.tread / 2 - abs(off))
        )

    def _smooth(self) -> None:
        for keys in (self._bends, self._rises):
            keys[1:-1] = 0.6 * keys[1:-1] + 0.2 * (keys[:-2] + keys[2:])

    def _gaps(self, pose: Pose) -> tuple[Array, Array]:
        """Each joint and the lowest point of each blob, and how far above the ground they are."""
        blobs = solids(pose)
        stretch = blobs.axes * blobs.radii[:, None, :]
        lowest = blobs.centres - apply(stretch, stretch[..., 1, :]) / np.linalg.norm(stretch[..., 1:2, :], axis=-1)
        points = np.concatenate([pose.positions, lowest], axis=-2)
        return points, points[..., 1] - self._height(points[..., 0], points[..., 2])


def _added(pose: Pose, bends: Array, rise: Array) -> Pose:
    puppet, angles = pose.puppet, joint_angles(pose)
    # A ragdoll may lie a little past a limit, and is let back gently.
    angles = angles + limited(puppet, angles + bends) - limited(puppet, angles)
    return posed(puppet, angles, pose.local[..., 0, :, :], pose.root + rise[..., None] * [0, 1, 0])
