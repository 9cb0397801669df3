"""The whole motion as one function of all its nodes' coordinates, with its first and second derivatives.

With r the point masses' arms from the centre of mass c, and h the step, the world must give node i

    force  = (c₊ − 2c + c₋) / h² + g
    torque = Σ m r × (r₊ + r₋) / h²

The torque is the change of the angular momentum Σ m r × r₊ / h from one step to the next. No term reaches farther
than three nodes, so the Hessian is banded and a solve takes time in step with the sketch's length.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from puppets.dynamics.body import Body, Configuration
from puppets.dynamics.momentum import Points
from puppets.dynamics.rows import Rows
from puppets.rotations import Array, cross_matrix
from puppets.skeleton import GRAVITY

SPAN = 4  # nodes that one term can touch


@dataclass(frozen=True, eq=False)
class Problem:
    body: Body
    step: float
    guide: Array  # (node, coordinate): where the solver starts, and from which it displaces the least mass
    markers: Points
    rows: Rows
    closeness: Array  # (node,) the weight of that displacement
    pivots: Array  # (node, 3) about which the moment of a wrench is taken; NaN for the centre of mass
    smoothness: tuple[Array, Array]  # weights (step or node, free) of first and of second differences
    kept: Array  # (node,) the share of the guide's own differences that costs nothing


class Linearised:
    """The problem at one trajectory."""

    def __init__(self, problem: Problem, rows: Array, aims: Array) -> None:
        """`aims` are the point masses' arms in the guide."""
        self.problem, body = problem, problem.body
        self.shape = shape = Configuration(body, rows)
        self.free = rows[:, body.free]
        self.nodes, self.width = self.free.shape
        self._rate = 1 / (GRAVITY * problem.step**2)
        self._arms = arms = shape.masses
        self._misses = (arms - aims) * (problem.closeness[:, None] * body.shares / body.size**2)[..., None]
        self._levered = ~np.isnan(problem.pivots[:, :1])
        self._levers = np.where(self._levered, rows[:, :3] - problem.pivots, 0) / body.size

        self._around = np.zeros_like(arms)
        self._around[1:-1] = arms[2:] + arms[:-2]
        self._force = force = np.zeros((self.nodes, 3))
        force[1:-1] = np.diff(rows[:, :3], 2, axis=0) * self._rate + [0, 1, 0]
        torque = body.shares @ np.cross(arms, self._around) * self._rate / body.size
        self.wrench = np.hstack([force, torque + np.cross(self._levers, force)])
        change = np.diff(np.hstack([force, torque]), axis=0, append=0)
        features = self.free, shape.places(problem.markers), self.wrench, change
        self.values = problem.rows.matrix @ np.concatenate([each.ravel() for each in features]) - problem.rows.offsets

    def differentiate(self) -> None:
        body, nodes, width, arms = self.problem.body, self.nodes, self.width, self._arms
        self._of_masses = self.shape.jacobian(body.masses, relative=True).reshape(nodes, -1, width)
        self._of_markers = self.shape.jacobian(self.problem.markers).reshape(nodes, -1, width)
        # Columns are those of the node before, the node, and the two after it.
        own = np.zeros((nodes, 6, SPAN, width))
        weighted = (body.shares * self._rate / body.size)[:, None]
        for column, (partner, sign) in enumerate([(arms, 1), (self._around, -1), (arms, 1)]):
            crossed = cross_matrix(sign * weighted * partner[1:-1]).swapaxes(1, 2).reshape(nodes - 2, 3, -1)
            own[1:-1, 3:, column] = crossed @ self._of_masses[column : nodes - 2 + column]
            own[1:-1, :3, column, :3] = np.eye(3) * self._rate * (1 if sign > 0 else -2)
        both = np.concatenate([own, -own], axis=1)
        both[:-1, 6:, 1:] += own[1:, :, :-1]
        both[:, 3:6, :, :3] += np.einsum("nab,nbcd->nacd", cross_matrix(self._levers), own[:, :3, :, :3])
        both[:, 3:6, 1, :3] -= cross_matrix(self._force * self._levered / body.size)
        self._of_wrenches = both.reshape(nodes, 12, -1)

    def _split(self, flat: Array, power: int = 1) -> list[Array]:
        markers = len(self.problem.markers.joints)
        sizes = np.array([self.width, markers * 3**power, 6**power]) * self.nodes
        return [each.reshape(self.nodes, -1) for each in np.split(flat, sizes.cumsum())]

    def moved(self, step: Array) -> Array:
        """How the rows' values change with `step` (node, free)."""
        padded = np.pad(step, ((1, SPAN - 2), (0, 0)))
        windows = np.hstack([padded[column : column + self.nodes] for column in range(SPAN)])
        wrenches = (self._of_wrenches @ windows[..., None])[..., 0]
        features = step, self._of_markers @ step[..., None], wrenches[:, :6], wrenches[:, 6:]
        return self.problem.rows.matrix @ np.concatenate([each.ravel() for each in features])

    def pulled(self, weights: Array) -> Array:
        """(node, free): the gradient of Σ weight × row."""
        coordinates, markers, *wrenches = self._split(weights @ self.problem.rows.matrix)
        windows = (np.hstack(wrenches)[:, None] @ self._of_wrenches).reshape(self.nodes, SPAN, -1)
        padded = np.zeros((self.nodes + SPAN - 1, self.width))
        for column in range(SPAN):
            padded[column : column + self.nodes] += windows[:, column]
        return coordinates + (markers[:, None] @ self._of_markers)[:, 0] + padded[1 : self.nodes + 1]

    def _roughness(self) -> list[tuple[Array, Array]]:
        """First and second differences that cost something, each with its weights."""
        problem, guide = self.problem, self.problem.guide[:, self.problem.body.free]
        return [
            (np.diff(self.free, order, axis=0) - kept[:, None] * np.diff(guide, order, axis=0), weights)
            for order, kept, weights in zip(
                (1, 2), (problem.kept[1:], problem.kept[1:-1]), problem.smoothness, strict=True
            )
        ]

    def gradient(self) -> Array:
        """(node, free) of the displacement of mass and the roughness."""
        total = (self._misses.reshape(self.nodes, 1, -1) @ self._of_masses)[:, 0]
        for order, (rough, weights) in enumerate(self._roughness(), 1):
            total += (-1) ** order * np.diff(np.pad(rough * weights, ((order, order), (0, 0))), order, axis=0)
        return total

    def hessian(self, weights: Array) -> Array:
        """The Gauss-Newton Hessian, with `weights` on the rows: (node, free, offset to a later node, free)."""
        problem, body, nodes, width = self.problem, self.problem.body, self.nodes, self.width
        coordinates, markers, wrench, change = self._split(weights @ problem.rows.squares, 2)
        of_wrenches = self._of_wrenches.reshape(nodes, 2, 6, -1)
        weighted = (np.stack([wrench, change], 1).reshape(nodes, 2, 6, 6) @ of_wrenches).reshape(nodes, 12, -1)
        # Gather the rows of the four windows that hold a node, each shifted so that this node's columns come first.
        left, right = np.zeros((nodes, SPAN, 12, width)), np.zeros((nodes, SPAN, 12, SPAN * width))
        for column in range(SPAN):
            held = slice(max(column - 1, 0), nodes + min(column - 1, 0))
            windows = slice(max(1 - column, 0), nodes + min(1 - column, 0))
            left[held, column] = self._of_wrenches[windows, :, column * width : (column + 1) * width]
            right[held, column, :, : (SPAN - column) * width] = weighted[windows, :, column * width :]
        blocks = left.reshape(nodes, -1, width).swapaxes(1, 2) @ right.reshape(nodes, -1, SPAN * width)
        blocks = blocks.reshape(nodes, width, SPAN, width)

        pulls = markers.reshape(nodes, -1, 3, 3) @ self._of_markers.reshape(nodes, -1, 3, width)
        blocks[:, :, 0] += self._of_markers.swapaxes(1, 2) @ pulls.reshape(nodes, -1, width)
        rooted = self._of_masses * np.sqrt(body.shares.repeat(3))[:, None]
        blocks[:, :, 0] += rooted.swapaxes(1, 2) @ rooted * (problem.closeness / body.size**2)[:, None, None]
        diagonals = np.einsum("nioi->noi", blocks)
        diagonals[:, 0] += coordinates
        for stencil, smooth in zip(([-1, 1], [1, -2, 1]), problem.smoothness, strict=True):
            for a, first in enumerate(stencil):
                for b, second in enumerate(stencil[a:]):
                    diagonals[a : a + len(smooth), b] += first * second * smooth
        return blocks

    def curvature(self, weights: Array) -> tuple[Array, Array]:
        """What the exact Hessian of Σ weight × row and the displacement adds: for each node, and to the next."""
        body, nodes, width, arms = self.problem.body, self.nodes, self.width, self._arms
        _, markers, wrench, change = self._split(weights @ self.problem.rows.matrix)
        turning = (wrench[:, 3:] - np.diff(change[:, 3:], axis=0, prepend=0)) * self._rate / body.size
        turning[[0, -1]] = 0
        # The torques' terms regroup as Σ w · (r × r₊), one for each step.
        between = (turning[:-1] - turning[1:])[:, None] * body.shares[:, None]
        on_masses = self._misses.copy()
        on_masses[:-1] += np.cross(arms[1:], between)
        on_masses[1:] += np.cross(between, arms[:-1])
        own, onward = np.zeros((2, nodes, width, width))
        own[:, 3:, 3:] = self.shape.curvature(self.problem.markers, markers.reshape(nodes, -1, 3), on_masses)
        crossed = cross_matrix(-between) @ self._of_masses[1:].reshape(nodes - 1, -1, 3, width)
        onward[:-1] = self._of_masses[:-1].swapaxes(1, 2) @ crossed.reshape(nodes - 1, -1, width)
        levering = wrench[:, 3:] * self._levered * self._rate / body.size
        onward[:-1, :3, :3] += cross_matrix(np.diff(levering, axis=0))
        return own, onward


def banded(blocks: Array) -> Array:
    """LAPACK's lower band, from blocks as `Linearised.hessian` gives them."""
    nodes, width = blocks.shape[:2]
    rows = np.zeros((nodes, width, (SPAN + 1) * width))
    rows[..., : SPAN * width] = blocks.reshape(nodes, width, -1)
    node, row, column = rows.strides
    return as_strided(rows, (nodes, width, SPAN * width), (node, row + column, column)).reshape(nodes * width, -1).T
