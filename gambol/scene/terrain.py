"""Any ground as triangles, from its heights alone: fine near the middle, coarse far off, and crisp at its edges.

An edge is a jump in the height, such as a step or a kerb. It is found wherever it crosses the side of a triangle, so it
may run at any angle. A triangle that it crosses is cut in two there, and an upright face joins the parts.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground
from puppets.rotations import Array
from puppets.skin.meshes import lattice
from puppets.vectors import unit

Rings = tuple[tuple[float, float], ...]  # the spacing of grid lines, and how far from the middle it holds, in metres

LEAST_EDGE = 0.02  # metres; a lower jump is drawn as a slope
HALVINGS = 14  # of a triangle's side, in the search for an edge
PROBE = 0.01  # metres over which a slope is measured
FINEST = 0.4  # metres between grid lines, on ground that varies only along x or only along z
# The parts of a cut triangle. Points 0 to 2 are its corners; then two on each side, just before and after the edge.
TREADS = np.array([[0, 3, 8], [4, 1, 5], [4, 5, 7], [7, 6, 2], [5, 6, 7]])
RISERS = np.array([[3, 4, 7], [3, 7, 8]])


@dataclass(frozen=True, eq=False)
class Terrain:
    vertices: Array  # (vertex, 3) in the world
    normals: Array  # (vertex, 3)
    triangles: Array  # (triangle, 3)
    has_edges: bool


def tangent(ground: Ground, x: Array, z: Array) -> tuple[Array, Array, Array]:
    """The height, and the rise per metre along x and along z. Beside an edge, that of the side that the point is on."""
    here = ground.height(x, z)

    def slope(east: float, north: float) -> Array:
        ahead, behind = ground.height(x + east, z + north) - here, here - ground.height(x - east, z - north)
        return np.where(np.abs(ahead) < np.abs(behind), ahead, behind) / PROBE

    return here, slope(PROBE, 0), slope(0, PROBE)


def mesh(ground: Ground, x: float, z: float, rings: Rings) -> Terrain:
    """The ground round (x, z). A plane takes two triangles."""
    xs, zs = _bends(ground, _lines(x, rings), _lines(z, rings))
    if (len(xs) == 2) != (len(zs) == 2):  # strips are so cheap that they can be narrow out to the horizon
        xs, zs = _bends(ground, *(each if len(each) == 2 else np.arange(*each[[0, -1]], FINEST) for each in (xs, zs)))
    vertices, normals = _surface(ground, *(grid.ravel() for grid in np.meshgrid(xs, zs)))
    triangles = lattice(len(zs), len(xs))
    crossed, points = _cut(ground, vertices[triangles])

    treads, risers = (_with_area(points[:, parts].reshape(-1, 3, 3)) for parts in (TREADS, RISERS))
    extra = np.concatenate([treads, risers]).reshape(-1, 3)
    tread_normals = _surface(ground, treads[..., 0].ravel(), treads[..., 2].ravel())[1]
    return Terrain(
        np.concatenate([vertices, extra]),
        np.concatenate([normals, tread_normals, np.repeat(unit(_area_vectors(risers)), 3, axis=0)]),
        np.concatenate([triangles[~crossed], len(vertices) + np.arange(len(extra)).reshape(-1, 3)]),
        bool(crossed.any()),
    )


def _lines(middle: float, rings: Rings) -> Array:
    """Grid lines at multiples of their spacing, which stay put in the world as the middle moves."""
    spans = [np.arange(np.ceil((middle - reach) / gap), (middle + reach) / gap + 1e-9) * gap for gap, reach in rings]
    return np.unique(np.concatenate(spans))


def _bends(ground: Ground, xs: Array, zs: Array) -> tuple[Array, Array]:
    """The outer grid lines, and those of the rest along which the ground bends."""

    def bent(lines: Array, heights: Array) -> Array:
        slopes = np.diff(heights, axis=0) / np.diff(lines)[:, None]
        return lines[np.r_[True, np.abs(np.diff(slopes, axis=0)).max(axis=1) > 1e-7, True]]

    heights = np.broadcast_to(ground.height(xs[:, None], zs), (len(xs), len(zs)))
    return bent(xs, heights), bent(zs, heights.T)


def _surface(ground: Ground, x: Array, z: Array) -> tuple[Array, Array]:
    """Points of the ground, and its normals there."""
    height, east, north = tangent(ground, x, z)
    return np.column_stack([x, height, z]), unit(np.column_stack([-east, np.ones_like(x), -north]))


def _cut(ground: Ground, corners: Array) -> tuple[Array, Array]:
    """Which triangles (n, 3, 3) an edge crosses, and for each of those the nine points that `TREADS` joins."""
    found, brackets = _edges(ground, corners.reshape(-1, 3), corners[:, [1, 2, 0]].reshape(-1, 3))
    jumps = np.zeros((len(corners), 3))
    jumps.flat[found] = np.abs(brackets[:, 1, 1] - brackets[:, 0, 1])
    crossed = jumps.any(axis=1)
    corners, jumps = corners[crossed], jumps[crossed]
    # A side with no edge has both of its points at its start. Turn each triangle so that the lowest jump is on side 1.
    sides = np.repeat(corners[:, :, None], 2, axis=2)
    sides[jumps > 0] = brackets
    order = np.arange(len(corners))[:, None], (jumps.argmin(axis=1)[:, None] + [-1, 0, 1]) % 3
    return crossed, np.concatenate([corners[order], sides[order].reshape(-1, 6, 3)], axis=1)


def _edges(ground: Ground, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The numbers of the lines on the ground that cross an edge, and (n, 2, 3) the points just before and after it.

    A jump puts the ground half its height off the middle of any line across it, however short the line. On smooth
    ground that gap shrinks as the line is halved, and the line is dropped.
    """

    def halfway(start: Array, end: Array) -> tuple[Array, Array]:
        middle = (start + end) / 2
        gap = ground.height(middle[:, 0], middle[:, 2]) - middle[:, 1]
        middle[:, 1] += gap
        return middle, np.abs(gap)

    numbers, (middles, gaps) = np.arange(len(starts)), halfway(starts, ends)
    for _ in range(HALVINGS):
        numbers, starts, middles, ends = (each[gaps > LEAST_EDGE / 2] for each in (numbers, starts, middles, ends))
        if not len(numbers):
            break
        (early, early_gaps), (late, late_gaps) = halfway(starts, middles), halfway(middles, ends)
        first, gaps = (early_gaps > late_gaps)[:, None], np.maximum(early_gaps, late_gaps)
        starts, middles, ends = np.where(first, [starts, early, middles], [middles, late, ends])
    return numbers, np.stack([starts, ends], axis=1)


def _area_vectors(corners: Array) -> Array:
    """The cross product of two sides of each triangle: along its normal, and as long as twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _with_area(corners: Array) -> Array:
    return corners[_area_vectors(corners).any(axis=1)]
