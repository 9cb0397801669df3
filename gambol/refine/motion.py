"""From the solver's nodes to motion at any time.

A curve through the nodes could break the limits between them. So the nodes are taken as the control points of a
B-spline, whose accelerations and angles stay within the range of theirs. On a finer grid, inverse
kinematics then holds each planted point exactly, and in flight the body's turn is integrated from its momentum.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import BSpline, CubicSpline, PchipInterpolator, make_interp_spline

from gambol.refine.footing import Anchor
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage
from gambol.refine.terms import Markers
from puppets.clip import Clip
from puppets.dynamics.body import Body, Configuration
from puppets.dynamics.momentum import momenta
from puppets.easing import smoothstep
from puppets.ik.least_squares import reach
from puppets.pose import Pose, moved
from puppets.rotations import Array, apply, cross_matrix, from_vector, to_vector

FINER = 6  # samples to a step


class RefinedMotion:
    """A solved sketch as a `Motion`."""

    def __init__(self, sketch: Sketch, nodes: Array, holds: list[Anchor], stages: list[MotionStage]) -> None:
        self.body, self.seconds, self.step = sketch.body, sketch.seconds, sketch.step / FINER
        self.times = np.arange((len(nodes) - 3) * FINER + 1) * self.step
        self._anchors = holds
        knots = (np.arange(len(nodes) + 4) - 3) * sketch.step
        rows = BSpline(knots, nodes, 3)(self.times).clip(*self.body.limits.T)
        rows = self._planted(sketch, nodes, rows, holds)
        turns = np.zeros((len(rows), 3))
        for stage in stages:
            if stage.kind == "flight":
                flight = slice((stage.first - 1) * FINER, (stage.last - 1) * FINER + 1)
                turns[flight] = _steadied(self.body.pose(rows[flight]), self.step)
        self._spline = CubicSpline(self.times, np.hstack([turns, rows]))

    def at(self, time: ArrayLike) -> Pose:
        """The pose at `time`, or one for each of many times."""
        values = self._spline(np.clip(time, 0, self.seconds))
        turns, rows = from_vector(values[..., :3]), values[..., 3:].clip(*self.body.limits.T)
        return moved(self.body.pose(rows), turns, rows[..., :3] - apply(turns, rows[..., :3]))

    def contacts(self, time: float) -> tuple[bool, ...]:
        node = time / (self.step * FINER) + 1
        down = {each.part.leg for each in self._anchors if each.first - 1e-6 < node < each.last + 1e-6}
        return tuple(leg in down for leg in range(len(self.body.puppet.legs)))

    def clip(self, fps: float) -> Clip:
        """Its frames from time 0 to the end."""
        times = np.arange(int(self.seconds * fps + 1e-6) + 1) / fps
        return Clip(self.at(times), fps, down=np.array([self.contacts(time) for time in times], bool))

    def _planted(self, sketch: Sketch, nodes: Array, rows: Array, holds: list[Anchor]) -> Array:
        body, markers = self.body, Markers(sketch, holds)
        points = markers.of_parts
        if not holds:
            return rows
        places = Configuration(body, nodes).places(points)
        away = np.full((len(rows), len(points.joints)), np.inf)  # steps from the nearest time that a point is pinned
        at = self.times / sketch.step + 1
        for hold in holds:
            slots = markers.slots[hold.part.name]
            places[hold.nodes, slots] = np.where(hold.pinned[..., None], hold.targets, places[hold.nodes, slots])
            for slot, pinned in zip(slots, hold.pinned.T, strict=True):
                if pinned.any():
                    where = hold.first + np.flatnonzero(pinned)
                    gaps = np.abs(at[:, None] - where).min(axis=1)
                    inside = np.isin(np.floor(at + 1e-9), where[:-1][np.diff(where) == 1])
                    away[:, slot] = np.minimum(away[:, slot], np.where(inside, 0, gaps))
        # A monotone curve leaves a planted point at rest, and does not dip under the ground.
        own = Configuration(body, rows).places(points)
        targets = own + smoothstep(1.5 - away / 2)[..., None] * (
            PchipInterpolator(sketch.times, places)(self.times) - own
        )
        weights = (0.003 + np.exp(-np.square(away / 0.6)))[..., None]
        stiffness = make_interp_spline(sketch.times, _stiffness(body, nodes), 1)(self.times)
        room = np.minimum(rows - body.limits[:, 0], body.limits[:, 1] - rows)[:, body.free]
        np.einsum("nii->ni", stiffness)[:] += 2e-6 / (0.03 + smoothstep(room / 0.15))
        return reach(body, rows, points, targets, weights, stiffness, rounds=3)


def _stiffness(body: Body, nodes: Array) -> Array:
    """(node, free, free): a correction should move little mass, and leave both momenta as they are."""
    shape = Configuration(body, nodes)
    moves = shape.jacobian(body.masses, relative=True) / body.size
    turning = (cross_matrix(shape.masses * body.shares[:, None] / body.size) @ moves).sum(axis=1)
    moves = (moves * np.sqrt(body.shares)[:, None, None]).reshape(len(nodes), -1, len(body.free))
    stiffness = 1e-3 * moves.swapaxes(1, 2) @ moves + 10 * turning.swapaxes(1, 2) @ turning
    stiffness[:, :3, :3] = 1e6 * np.eye(3) / body.size**2
    return stiffness


def _steadied(poses: Pose, step: float) -> Array:
    """(frame, 3): turns of the whole body, none at either end, that make its angular momentum L constant.

    A small turn e changes L by I ė + e × L. That is integrated for an unknown L, chosen so that e ends at zero.
    """
    turns = np.zeros((len(poses.root), 3))
    for _ in range(2):
        _, angular, inertia = momenta(moved(poses, from_vector(turns), np.zeros(3)), step)
        inertia = inertia + 1e-9 * np.trace(inertia[0]) * np.eye(3) + 1e-30 * np.eye(3)
        crossed = cross_matrix(angular) / 2
        ahead = np.linalg.inv(inertia / step - crossed)
        carried = ahead @ (inertia / step + crossed)
        driven = np.concatenate([ahead, -apply(ahead, angular)[..., None]], axis=-1)
        small = np.zeros((len(turns), 3, 4))  # e, as an affine function of the constant
        for frame in range(len(angular)):
            small[frame + 1] = carried[frame] @ small[frame] + driven[frame]
        mean = angular.mean(axis=0)
        constant = mean - np.linalg.lstsq(small[-1, :, :3], small[-1] @ np.append(mean, 1), rcond=1e-4)[0]
        change = small @ np.append(constant, 1)
        change -= np.linspace(0, 1, len(change))[:, None] * change[-1]
        turns = to_vector(from_vector(change) @ from_vector(turns))
    return turns
