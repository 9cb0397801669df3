"""Any ground as triangles, from its heights alone: fine near the middle, coarse far off, and crisp at its edges.

An edge is a jump in the height, such as a step or a kerb. It is found wherever it crosses the side of a triangle, so it
may run at any angle. A triangle that it crosses is cut in two there, and an upright face joins the parts.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground
from puppets.rotations import Array
from puppets.skin.meshes import edges_of, lattice, split_edges
from puppets.vectors import unit

Rings = tuple[tuple[float, float], ...]  # the spacing of grid lines, and how far from the middle it holds, in metres

LEAST_EDGE = 0.02  # metres; a lower jump is drawn as a slope
HALVINGS = 14  # of a triangle's side, in the search for an edge
SPLITS = 3  # times that a side is halved while it crosses more than one edge
SPLIT_REACH = 50.0  # metres from the middle within which that is done
PIECES = 16  # of a side, in counting its edges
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
        xs, zs = _bends(
            ground, *(each if len(each) == 2 else np.arange(each[0], each[-1], FINEST) for each in (xs, zs))
        )
    heights, east, north = np.broadcast_arrays(*tangent(ground, xs, zs[:, None]), xs, zs[:, None])[:3]
    grid = np.stack(np.broadcast_arrays(xs, heights, zs[:, None]), axis=-1)
    vertices, triangles = grid.reshape(-1, 3), lattice(len(zs), len(xs))
    if _is_smooth(ground, grid, north) and _is_smooth(ground, grid.swapaxes(0, 1), east.T):
        return Terrain(vertices, _normals(east.ravel(), north.ravel()), triangles, False)

    for splits_left in range(SPLITS, -1, -1):
        lines, sides = edges_of(triangles)
        ends = vertices[lines]
        found, brackets = _edges(ground, ends)
        crowded = np.zeros(len(lines), bool)
        suspects = np.unique(sides[found[sides].any(axis=1)])
        crowded[suspects] = _count_edges(ground, ends[suspects]) > 1
        middles = ends.mean(axis=1)[:, ::2]
        split = crowded & (np.abs(middles - [x, z]).max(axis=1) < SPLIT_REACH)
        if not (splits_left and split.any()):
            break
        vertices, triangles = split_edges(vertices, triangles, sides, split, _on(ground, *middles[split].T))

    found &= ~crowded  # edges that are still too close together are drawn as a slope
    crossed = found[sides].any(axis=1)
    points = _cut(vertices, triangles[crossed], found[sides[crossed]], brackets[sides[crossed]])
    treads, risers = (_with_area(points[:, parts].reshape(-1, 3, 3)) for parts in (TREADS, RISERS))
    extra = np.concatenate([treads, risers]).reshape(-1, 3)
    normals = _normals(*tangent(ground, *np.concatenate([vertices, treads.reshape(-1, 3)]).T[::2])[1:])
    return Terrain(
        np.concatenate([vertices, extra]),
        np.concatenate([normals, np.repeat(unit(_area_vectors(risers)), 3, axis=0)]),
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


def _on(ground: Ground, x: Array, z: Array) -> Array:
    return np.column_stack([x, ground.height(x, z), z])


def _normals(east: Array, north: Array) -> Array:
    return unit(np.column_stack([-east, np.ones_like(east), -north]))


def _is_smooth(ground: Ground, grid: Array, slopes: Array) -> bool:
    """Whether no edge lies between the rows of `grid`. It looks only where the slopes do not account for the rise."""
    rise, run = np.diff(grid[..., 1], axis=0), np.diff(grid[:, :1, ::2].sum(axis=-1), axis=0)
    odd = np.abs(rise - run * (slopes[:-1] + slopes[1:]) / 2) > LEAST_EDGE * np.maximum(run / 2, 0.5)
    return not _edges(ground, np.stack([grid[:-1][odd], grid[1:][odd]], axis=1))[0].any()


def _cut(vertices: Array, triangles: Array, found: Array, brackets: Array) -> Array:
    """(n, 9, 3): the points that `TREADS` and `RISERS` join. `found` and `brackets` are `_edges` of each side."""
    corners, backwards = vertices[triangles], triangles > triangles[:, [1, 2, 0]]
    brackets = np.where(backwards[..., None, None], brackets[:, :, ::-1], brackets)
    sides = np.where(found[..., None, None], brackets, corners[:, :, None])  # with no edge, both are at its start
    # Turn each triangle so that its lowest jump is on side 1, which gets no riser.
    lowest = np.abs(sides[:, :, 1, 1] - sides[:, :, 0, 1]).argmin(axis=1)
    order = np.arange(len(corners))[:, None], (lowest[:, None] + [-1, 0, 1]) % 3
    return np.concatenate([corners[order], sides[order].reshape(-1, 6, 3)], axis=1)


def _count_edges(ground: Ground, lines: Array) -> Array:
    """About how many edges each of some lines (n, 2, 3) crosses: the pieces of it that rise unlike most others."""
    points = np.linspace(lines[:, 0], lines[:, 1], PIECES + 1)
    rises = np.diff(ground.height(points[..., 0], points[..., 2]), axis=0)
    return (np.abs(rises - np.median(rises, axis=0)) > LEAST_EDGE).sum(axis=0)


def _edges(ground: Ground, lines: Array) -> tuple[Array, Array]:
    """Which lines (n, 2, 3) on the ground cross an edge, and for those the points just before and after it.

    A jump puts the ground half its height off the middle of any line across it, however short the line. On smooth
    ground that gap shrinks as the line is halved, and the line is dropped.
    """

    def halfway(start: Array, end: Array) -> tuple[Array, Array]:
        middle = (start + end) / 2
        gap = ground.height(middle[:, 0], middle[:, 2]) - middle[:, 1]
        middle[:, 1] += gap
        return middle, np.abs(gap)

    starts, ends = lines.swapaxes(0, 1)
    numbers, (middles, gaps) = np.arange(len(starts)), halfway(starts, ends)
    for _ in range(HALVINGS):
        numbers, starts, middles, ends = (each[gaps > LEAST_EDGE / 2] for each in (numbers, starts, middles, ends))
        if not len(numbers):
            break
        (early, early_gaps), (late, late_gaps) = halfway(starts, middles), halfway(middles, ends)
        first, gaps = (early_gaps > late_gaps)[:, None], np.maximum(early_gaps, late_gaps)
        starts, middles, ends = np.where(first, [starts, early, middles], [middles, late, ends])
    found, brackets = np.zeros(len(lines), bool), np.zeros(lines.shape)
    found[numbers], brackets[numbers] = True, np.stack([starts, ends], axis=1)
    return found, brackets


def _area_vectors(corners: Array) -> Array:
    """The cross product of two sides of each triangle: along its normal, and as long as twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _with_area(corners: Array) -> Array:
    return corners[_area_vectors(corners).any(axis=1)]
