"""The forces that the world can put on a body, as rows on its wrench.

A wrench is a force in body weights, and then its moment about the middle of the support in body weights times sizes.
Each limit is a few planes, so that all the rows are linear.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from puppets.dynamics.rows import Feature, RowBuilder
from puppets.rotations import Array

FORCE, MOMENT = 1e-2, 3e-3  # the gives of a rule: in body weights, and in those times sizes
INSIDE = 0.9  # the share of the support polygon in which the centre of pressure may lie
TWIST = 0.8  # the moment that friction gives about the vertical, as a share of the force at the polygon's radius
DOME = 0.45  # radians from the vertical to each side plane of the dome that bounds a push
PUSH, PULL = 0.96, 0.92  # the planes that bound a force stand at this share of its limit, so no corner passes it
WRIST = 0.015  # the greatest moment about a gripped bar, in body weights times sizes
OCTAGON = np.column_stack([f(np.arange(8) * np.pi / 4 + np.pi / 8) for f in (np.sin, np.cos)])
SQUARE = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
WRENCH = np.eye(6)


@dataclass(frozen=True, eq=False)
class SupportPolygon:
    """The convex hull of the points on which a body stands."""

    middle: Array  # (3,)
    edges: Array  # (edge, 3): a point (x, z) from the middle is inside where edges · (x, z, 1) ≤ 0 for all
    radius: float  # metres


def support_polygon(points: Array, margin: float) -> SupportPolygon:
    """Round `points` (point, 3), each of which reaches `margin` metres to all sides."""
    middle = points.mean(axis=0)
    corners = ((points - middle)[:, None, ::2] + margin * SQUARE).reshape(-1, 2)
    radius = float(np.linalg.norm(corners, axis=1).mean())
    return SupportPolygon(middle, ConvexHull(corners).equations * [1, 1, INSIDE], radius)


def fly(rows: RowBuilder, nodes: Array) -> None:
    """At these nodes the world gives no force and no moment."""
    rows.add(Feature.WRENCH, nodes[:, None], WRENCH[:3], 0, FORCE, "fall")
    rows.add(Feature.WRENCH, nodes[:, None], WRENCH[3:], 0, MOMENT, "spin")


@dataclass(frozen=True, eq=False)
class WrenchLimits:
    """Adds limits to the wrench at one node. With a `slack` above 1 they are that much softer, and only costs."""

    rows: RowBuilder
    node: int
    slack: float = 1

    def stand(self, polygon: SupportPolygon, size: float, friction: float, strength: float) -> None:
        """The ground pushes from inside `polygon`, within the friction cone, by at most `strength` body weights."""
        cone = np.zeros((8, 6))
        cone[:, [0, 2]], cone[:, 1] = -OCTAGON, friction * np.cos(np.pi / 8)
        self._at_least("friction", cone, FORCE)
        # A dome over the cone, so that the force's size is bounded and not only its height.
        dome = np.zeros((9, 6))
        dome[:, 1], dome[1:, 1], dome[1:, [0, 2]] = -1, -np.cos(DOME), -np.sin(DOME) * OCTAGON
        self._at_least("strength", dome, FORCE, -PUSH * strength)
        x, z, inside = polygon.edges.T
        self._at_least("balance", np.column_stack([0 * x, -inside / size, 0 * x, z, 0 * x, -x]), MOMENT)
        grip = TWIST * friction * polygon.radius / size
        self._at_least("twist", np.array([[0, grip, 0, 0, 1, 0], [0, grip, 0, 0, -1, 0]]), MOMENT)

    def glide(self, along: Array, friction: float) -> None:
        """There is only this `friction` in the direction `along`, as under a skate."""
        self._at_least("friction", np.outer([1, -1], along) @ WRENCH[:3] + friction * WRENCH[1], FORCE)

    def grip(self, strength: float) -> None:
        """The force points any way, and is at most `strength` body weights."""
        ways = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)])
        self._at_least("strength", ways / np.linalg.norm(ways, axis=1)[:, None] @ WRENCH[:3], FORCE, -PULL * strength)

    def swivel(self, axes: Array) -> None:
        """There is hardly any moment about `axes` (axis, 3), as about a bar that is gripped."""
        self._at_least("grip", np.vstack([axes, -axes]) @ WRENCH[3:], MOMENT, -WRIST)

    def _at_least(self, rule: str, factors: Array, give: float, least: float = 0.0) -> None:
        name = rule if self.slack == 1 else ""
        self.rows.add(Feature.WRENCH, self.node, factors, least, give * self.slack, name, at_least=True)
