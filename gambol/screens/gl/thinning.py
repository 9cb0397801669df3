"""Fewer triangles for a skin that is small in the picture, as a CPU pays for each one however small it is."""

from __future__ import annotations

import numpy as np

from gambol.scene.panes import Pane
from puppets import Pose
from puppets.bounds import size
from puppets.rotations import Array, length
from puppets.skin.meshes import Mesh

GRAIN = 8  # pixels: vertices that are alike, and at most so far apart in the picture, become one
FINEST, COARSEST = 0.008, 0.05  # of a puppet's size: a finer cell would save too little, and a coarser lose its shape
FACE = 0.35  # times as fine on the head, which keeps the eyes
TONES = 8  # of each primary; paint of one tone is alike


def cell_for(pose: Pose, pane: Pane, resolution: float) -> float:
    """The metres that `GRAIN` pixels cover at its nearest joint, down to a power of √2; or 0 to keep every triangle."""
    metres, whole = GRAIN * 2 * pane.half[1] / (pane.box[3] * resolution), size(pose.puppet)
    if not pane.parallel:
        metres *= ((pane.eye - pose.positions) @ pane.axes[2]).min() / ((pane.eye - pane.middle) @ pane.axes[2])
    return float(2 ** (np.floor(2 * np.log2(min(metres, COARSEST * whole))) / 2)) if metres > FINEST * whole else 0.0


def thinned(mesh: Mesh, triangles: Array, is_head: Array, cell: float) -> Array:
    """Fewer triangles on the same vertices.

    In each `cell` of a grid, the vertices that have one joint, one paint and much the same normal give way to the one
    that is nearest to their middle.
    """
    cells, paint = cell * np.where(is_head, FACE, 1)[:, None], np.column_stack([mesh.colours, mesh.coat])
    alike = mesh.vertices / cells, mesh.normals, mesh.joints[:, 0], np.rint(TONES * paint)
    keys = np.floor(np.column_stack(alike)).astype("i4", order="C")
    rows = keys.view(f"V{keys[0].nbytes}").ravel()  # as bytes, they sort many times as fast
    _, groups, counts = np.unique(rows, return_inverse=True, return_counts=True)
    middles = np.column_stack([np.bincount(groups, axis) / counts for axis in mesh.vertices.T])
    nearest_first = np.lexsort([length(mesh.vertices - middles[groups]), groups])
    merged = nearest_first[np.cumsum(counts) - counts][groups][triangles]
    return merged[(merged != np.roll(merged, 1, axis=1)).all(axis=1)]
