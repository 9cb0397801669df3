"""The surface that a strap or a cloth would take around part of a body."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array
from puppets.skin.meshes import Mesh
from puppets.vectors import unit

AROUND = 65  # points on a section, from the underside over the top and down again


@dataclass(frozen=True, eq=False)
class Sleeve:
    """Sections through a body. `along` goes by `stations`; `around` is 0 on top and ±1 underneath, + to the left."""

    stations: Array  # (n,), rising evenly
    table: Array  # (n, AROUND, 6): places and outward normals

    def at(self, along: ArrayLike, around: ArrayLike, lift: ArrayLike = 0.0) -> Array:
        """(..., 3): points `lift` metres above the surface."""
        row = np.interp(np.asarray(along), self.stations, np.arange(len(self.stations)))
        row, column = np.broadcast_arrays(row, (np.asarray(around) + 1) % 2 / 2 * (AROUND - 1))
        i, j = np.minimum(row.astype(int), len(self.stations) - 2), np.minimum(column.astype(int), AROUND - 2)
        u, v = (row - i)[..., None], (column - j)[..., None]
        near = self.table[i, j] * (1 - v) + self.table[i, j + 1] * v
        far = self.table[i + 1, j] * (1 - v) + self.table[i + 1, j + 1] * v
        mixed = near * (1 - u) + far * u
        return mixed[..., :3] + np.asarray(lift)[..., None] * unit(mixed[..., 3:])


def fit(body: Mesh, part: Array, start: Array, axis: Array, stations: Array) -> Sleeve | None:
    """Wrap the vertices that `part` picks, in planes `stations` metres from `start` along `axis`.

    The axis lies in the figure's middle plane. The result is None if the planes miss the part.
    """
    triangles = body.triangles[part[body.triangles].all(axis=1)]
    ends = body.vertices[np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2)]
    depths = (ends - start) @ axis
    plane = np.array([np.cross(axis, [1.0, 0, 0]), [1.0, 0, 0]])  # up and left
    sections = {}
    for row, station in enumerate(stations):
        cut = (depths[:, 0] < station) & (depths[:, 1] >= station)
        if cut.sum() > 5:
            share = (station - depths[cut, :1]) / (depths[cut, 1:] - depths[cut, :1])
            outline = _taut((ends[cut, 0] * (1 - share) + ends[cut, 1] * share - start) @ plane.T)
            along = np.gradient(np.concatenate([outline[-2:-1], outline, outline[1:2]]), axis=0)[1:-1]
            sections[row] = np.hstack(
                [start + station * axis + outline @ plane, unit(along[:, ::-1] * [1, -1]) @ plane]
            )
    if len(sections) < 2:
        return None
    nearest = [min(sections, key=lambda found: abs(found - row)) for row in range(len(stations))]
    return Sleeve(stations, np.array([sections[row] for row in nearest]))


def _taut(points: Array) -> Array:
    """(AROUND, 2): evenly spaced points of a string drawn tight around `points` (n, 2)."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    angles = np.linspace(-np.pi, np.pi, AROUND)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    # The hull lies within a half plane for each direction; a ray from the middle ends at the first that it meets.
    reach = ((points - middle) @ rays.T).max(axis=0)
    outline = middle + rays * (reach / np.maximum(rays @ rays.T, 1e-6)).min(axis=1)[:, None]
    length = np.append(0, np.cumsum(np.linalg.norm(np.diff(outline, axis=0), axis=1)))
    even = np.interp([*np.linspace(0, 2, AROUND)], [0, 1, 2], length[[0, AROUND // 2, -1]])
    return np.column_stack([np.interp(even, length, outline[:, 0]), np.interp(even, length, outline[:, 1])])
