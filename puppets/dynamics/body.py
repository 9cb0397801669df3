"""A puppet as the solver sees it: coordinates, and points that move with them.

A row of coordinates is the centre of mass in metres, then three angles in radians for each joint, in the order in
which they turn. With the centre of mass for a coordinate, in place of the root, linear momentum is linear.

Every term of a problem is a function of points, and a point's derivative by an angle is that angle's axis crossed
with the point's arm. That is the one Jacobian, which the solver and least-squares IK share.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from puppets.dynamics.momentum import Points, point_masses
from puppets.euler_track import EulerTrack
from puppets.pose import Pose
from puppets.posing import joint_angles, limited
from puppets.rotations import Array, apply, cross_matrix, from_euler, to_euler
from puppets.skeleton import GRAVITY, Arm, Leg, Puppet

TURN_ORDER = [0, 2, 1]  # flexion, side bend, twist; and its own inverse
# The root turns about Y, Z and X: heading, roll and tilt. A somersault then never meets gimbal lock.
ROOT_ORDER = "YZX"
ROOT_AXES = np.eye(3)[[1, 2, 0]]
HEADING, ROLL, TILT = 3, 4, 5
LIGHT = 0.012  # of the whole mass: a joint that carries less just follows the sketch
NARROW = np.radians(46)  # so does a twist or side bend of less range
SMALL = 2e-4  # of mass × size²: a part of less inertia is one point


class Body:
    """`free` lists the coordinates that the solver may change; a Jacobian has a column for each.

    A `kinematic` body serves IK that takes no account of mass. Its first three coordinates are the root's place, so
    that a bent limb leaves the trunk where it is, and all its joints are free, however light.
    """

    def __init__(self, puppet: Puppet, kinematic: bool = False) -> None:
        self.puppet, self.kinematic = puppet, kinematic
        self.size = max(float(puppet.rest.centre_of_mass[1]), 0.25 * float(np.ptp(puppet.places, axis=0).max()), 1e-3)
        self.beat = (self.size / GRAVITY) ** 0.5  # seconds; the body's own unit of time, as `size` is of length
        self.masses, self.shares = point_masses(puppet, SMALL * puppet.mass * self.size**2)
        self.axes = np.array([ROOT_AXES, *(joint.axes[TURN_ORDER] for joint in puppet.joints[1:])])

        limits = np.radians(puppet.limits[:, TURN_ORDER])
        limits[0] = -np.inf, np.inf
        self.limits = np.concatenate([np.tile([-np.inf, np.inf], (3, 1)), limits.reshape(-1, 2)])
        ranges = limits[..., 1] - limits[..., 0]
        heavy = puppet.carries @ puppet.masses > LIGHT * puppet.mass
        moves = ranges > 0 if kinematic else heavy[:, None] & (ranges > [0, NARROW, NARROW])
        for leg in puppet.legs:
            moves[list(leg.chain)] = ranges[list(leg.chain)] > 0
            if leg.ball is not None:
                moves[leg.ball, 0] = ranges[leg.ball, 0] > 0
        self.turn_joints, self.turn_slots = np.nonzero(moves)
        self.free = np.concatenate([np.arange(3), 3 + np.flatnonzero(moves)])
        self.units = np.concatenate([np.full(3, self.size), np.ones(len(self.turn_joints))])

    def within(self, limbs: Sequence[Leg | Arm]) -> Array:
        """(joint,) bool: the joints of these limbs."""
        return np.asarray(self.puppet.carries[[limb.chain[0] for limb in limbs]].any(axis=0))

    @cached_property
    def inertias(self) -> Array:
        """(free,): the mass that each coordinate displaces at rest, as a share of mass × size²."""
        shape = Configuration(self, self.coordinates(self.puppet.rest.pick(None)))
        turning = np.einsum("p,pxd->d", self.shares, shape.jacobian(self.masses, relative=True)[0] ** 2)
        return np.concatenate([np.ones(3), turning[3:] / self.size**2])

    def coordinates(self, poses: Pose) -> Array:
        """(frame, coordinate) of consecutive poses, within the joints' limits. The root's angles run on past 360°."""
        angles = np.radians(limited(self.puppet, joint_angles(poses)))[..., TURN_ORDER]
        track = EulerTrack(ROOT_ORDER, np.degrees(to_euler(poses.local[:1, 0], ROOT_ORDER)))
        angles[:, 0] = np.radians(track.follow(poses.local[:, 0]))
        rows = np.hstack([np.zeros((len(angles), 3)), angles.reshape(len(angles), -1)])
        rows[:, :3] = poses.root if self.kinematic else poses.root - self.pose(rows).root
        return rows

    def pose(self, rows: Array) -> Pose:
        """The inverse of `coordinates`."""
        about_root = self.about_root(rows)
        return Pose(self.puppet, about_root.local, rows[..., :3] - (0 if self.kinematic else about_root.centre_of_mass))

    def about_root(self, rows: Array) -> Pose:
        """The poses with their roots at the origin."""
        angles = rows[..., 3:].reshape(*rows.shape[:-1], -1, 3)
        local = self.puppet.rotations_from(np.degrees(angles[..., TURN_ORDER]))
        local[..., 0, :, :] = from_euler(angles[..., 0, :], ROOT_ORDER)
        return Pose(self.puppet, local, np.zeros_like(rows[..., :3]))


class Configuration:
    """A body at many rows of coordinates. Arms count from its centre of mass, or from its root if it is kinematic."""

    def __init__(self, body: Body, rows: Array) -> None:
        self.body, self.rows = body, rows
        self._pose = body.about_root(rows)
        masses = body.masses.on(self._pose)
        self._centre = (body.shares @ masses)[:, None] * (not body.kinematic)
        self.masses = masses - self._centre  # (frame, point, 3)

    def arms(self, points: Points) -> Array:
        """(frame, point, 3) from the centre of mass."""
        return points.on(self._pose) - self._centre

    def places(self, points: Points) -> Array:
        """(frame, point, 3) in the world."""
        return self.arms(points) + self.rows[:, None, :3]

    @cached_property
    def _hinges(self) -> tuple[Array, Array]:
        """The axis of each free angle and a point on it, both (frame, angle, 3)."""
        body, turns = self.body, self._pose.rotations
        parents = turns[:, body.puppet.parents]
        parents[:, 0] = np.eye(3)
        first, second, third = body.axes.swapaxes(0, 1)
        angle = self.rows[:, 3::3, None]
        carried = np.cos(angle) * second + np.sin(angle) * np.cross(first, second)
        axes = np.stack([apply(parents, first), apply(parents, carried), apply(turns, third)], axis=2)
        return axes[:, body.turn_joints, body.turn_slots], self._pose.positions[:, body.turn_joints] - self._centre

    @cached_property
    def _recoil(self) -> Array:
        """(frame, 3, free): how the centre of mass would move if the root were held."""
        body, (axes, pivots) = self.body, self._hinges
        carried = body.puppet.carries[body.turn_joints][:, body.masses.joints] * body.shares
        moved = np.cross(axes, carried @ self.masses - carried.sum(axis=1)[:, None] * pivots)
        return np.pad(moved.swapaxes(1, 2), ((0, 0), (0, 0), (3, 0)))

    def jacobian(self, points: Points, relative: bool = False) -> Array:
        """(frame, point, 3, free) of `places`, or of `arms` if `relative`."""
        body, (axes, pivots) = self.body, self._hinges
        frames, count = len(axes), len(points.joints)
        twists = np.zeros((frames, 6, len(body.free)))
        twists[:, :3, 3:], twists[:, 3:, 3:] = axes.swapaxes(1, 2), np.cross(pivots, axes).swapaxes(1, 2)
        levers = np.concatenate([cross_matrix(-self.arms(points)), np.tile(np.eye(3), (frames, count, 1, 1))], axis=-1)
        jacobian = (levers.reshape(frames, -1, 6) @ twists).reshape(frames, count, 3, -1)
        carried = body.puppet.carries[body.turn_joints][:, points.joints].T
        jacobian *= np.pad(carried, ((0, 0), (3, 0)))[:, None].astype(float)
        if not body.kinematic:
            jacobian -= self._recoil[:, None]
        if not relative:
            jacobian[..., :3] = np.eye(3)
        return jacobian

    def curvature(self, points: Points, forces: Array, on_masses: Array) -> Array:
        """(frame, angle, angle): the second derivative of Σ force · arm, over `points` and the point masses.

        For an angle a that turns before an angle b, it is ωa · Σ (ωb × r) × force over all that b carries.
        """
        body, (axes, pivots) = self.body, self._hinges
        total = forces.sum(axis=1, keepdims=True) + on_masses.sum(axis=1, keepdims=True)
        forces = np.concatenate([forces, on_masses - body.shares[:, None] * total], axis=1)
        arms = np.concatenate([self.arms(points), self.masses], axis=1)
        carried = body.puppet.carries[body.turn_joints][:, (points + body.masses).joints].astype(float)
        moments = carried @ (arms[..., :, None] * forces[..., None, :]).reshape(*arms.shape[:2], 9)
        moments = moments.reshape(*axes.shape, 3) - pivots[..., :, None] * (carried @ forces)[..., None, :]
        turned = apply(moments, axes) - np.trace(moments, axis1=-2, axis2=-1)[..., None] * axes
        before = np.triu(body.puppet.carries[np.ix_(body.turn_joints, body.turn_joints)]).astype(float)
        upper = axes @ turned.swapaxes(1, 2) * (before - np.eye(len(before)) / 2)
        return upper + upper.swapaxes(1, 2)
