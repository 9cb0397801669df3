"""The ground as triangles: fine near the camera, coarse far off, and with true edges on steps."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground, Steps
from puppets.rotations import Array, unit
from puppets.skin.meshes import lattice

REACH = 160.0  # metres from the middle, at a scale of one
SNAP = 4.0  # the middle moves by this much at a time
RINGS = ((0.5, 7), (1, 14), (2, 30), (4, 72), (8, REACH + 8))  # spacing, out to a distance


def terrain(ground: Ground, middle: Array, scale: float) -> tuple[Array, Array]:
    """Vertices (V, 6), as places counted from `middle` and normals, and their triangles."""
    xs, zs = _lines(middle[0], scale), _lines(middle[2], scale)
    if isinstance(ground, Steps):
        return _steps(ground, xs[[0, -1]], zs[0], zs[-1], middle)
    heights = ground.height(xs[:, None], zs)
    xs, zs = xs[_bent(xs, heights)], zs[_bent(zs, heights.T)]
    x, z = np.meshgrid(xs, zs)
    east, north = ground.gradient(x, z)
    places = np.stack([x, ground.height(x, z), z], axis=-1) - middle
    normals = unit(np.stack([-east, np.ones_like(x), -north], axis=-1))
    return np.concatenate([places, normals], axis=-1).reshape(-1, 6), lattice(*x.shape)


def _lines(middle: float, scale: float) -> Array:
    """Grid lines at multiples of their spacing, which stay put in the world as the middle moves."""
    rings = [
        np.arange(np.ceil((middle / scale - reach) / gap), (middle / scale + reach) / gap) * gap for gap, reach in RINGS
    ]
    return np.unique(np.concatenate(rings)) * scale


def _bent(lines: Array, heights: Array) -> Array:
    """Which lines the ground needs: a plane needs only the outer two."""
    slopes = np.diff(heights, axis=0) / np.diff(lines)[:, None]
    return np.concatenate([[True], np.abs(np.diff(slopes, axis=0)).max(axis=1) > 1e-7, [True]])


def _steps(ground: Steps, xs: Array, first: float, last: float, middle: Array) -> tuple[Array, Array]:
    treads = np.arange(np.floor(first / ground.tread), np.ceil(last / ground.tread))
    before, after = ground.height(0.0, treads * ground.tread), ground.height(0.0, (treads + 1) * ground.tread)
    # Four rows an edge, so that a tread and its riser share no normal.
    rows = np.zeros((len(treads), 4, 2, 6))
    rows[..., 0] = xs
    rows[..., 1] = np.column_stack([before, before, after, after])[..., None]
    rows[..., 2] = ((treads + 0.5) * ground.tread)[:, None, None]
    rows[:, [0, 3], :, 4] = 1
    rows[:, 1:3, :, 5] = np.sign(before - after)[:, None, None]
    rows[..., :3] -= middle
    return rows.reshape(-1, 6), lattice(4 * len(treads), 2)
