"""Simpler meshes for what is far away, and the choice of one for each member of a herd."""

from __future__ import annotations

import numpy as np

from gambol.scene.panes import Pane
from puppets.rotations import Array
from puppets.skin.meshes import Mesh, smooth_normals
from puppets.skin.textures import ALIKE, TONES, TexturedMesh

TRIANGLES = (12_000, 3000, 1000, 460, 250)  # about, at each level; the first is the skin itself
PIXELS = np.array([330, 120, 55, 22])  # the least that a member measures in the picture, at each level but the last


def simplified(mesh: Mesh, count: int) -> Mesh:
    """About `count` triangles. A new vertex has the joints of the nearest old one, and the paint most seen round it."""
    import fast_simplification  # type: ignore[import-untyped]  # these are slow to import, and only herds need them
    from scipy.spatial import KDTree

    if len(mesh.triangles) <= count:
        return mesh
    mesh = _untextured(mesh) if isinstance(mesh, TexturedMesh) else mesh
    triangles = _without_specks(mesh, 0.45 / np.sqrt(count))
    used, triangles = np.unique(triangles, return_inverse=True)
    vertices, triangles = mesh.vertices[used].astype(float), triangles.reshape(-1, 3)
    for aggression in (4, 7, 9):
        if len(triangles) > count:
            vertices, triangles = fast_simplification.simplify(vertices, triangles, target_count=count, agg=aggression)
    if not len(triangles):
        return mesh
    nearest = used[KDTree(mesh.vertices[used]).query(vertices)[1]]
    normals = mesh.normals[nearest] + 1.5 * smooth_normals(vertices, triangles)
    palette, paints = np.unique(np.column_stack([mesh.colours, mesh.coat]), axis=0, return_inverse=True)
    middles, votes = mesh.vertices[mesh.triangles].mean(axis=1), np.zeros((len(vertices), len(palette)))
    votes[np.arange(len(vertices)), paints.ravel()[nearest]] = 1e-12
    np.add.at(votes, (KDTree(vertices).query(middles)[1], paints.ravel()[mesh.triangles[:, 0]]), mesh.areas)
    paint = palette[votes.argmax(axis=1)]
    return Mesh(vertices, normals, paint[:, :3], paint[:, 3], mesh.joints[nearest], mesh.weights[nearest], triangles)


def _untextured(mesh: TexturedMesh) -> Mesh:
    """In a few plain colours, and welded where it was cut for its picture, as a seam would open when it is thinned."""
    shown = mesh.face_colours[:, 3] > 0.5
    shown |= not shown.any()
    _, first, welded = np.unique(mesh.vertices.round(5), axis=0, return_index=True, return_inverse=True)
    vertices, triangles = mesh.vertices[first], welded.ravel()[mesh.triangles[shown]]
    colours = np.zeros((len(first), 3))
    by_area = np.argsort(mesh.areas[shown], kind="stable")  # the largest triangle at a vertex paints it last
    colours[triangles[by_area]] = mesh.face_colours[shown][by_area, None, :3]
    coat = np.linalg.norm(colours - mesh.main_colour, axis=1) < ALIKE
    colours = np.rint(colours * TONES) / TONES
    normals = smooth_normals(vertices, triangles)
    return Mesh(vertices, normals, colours, 1.0 * coat, mesh.joints[first], mesh.weights[first], triangles)


def _without_specks(mesh: Mesh, share: float) -> Array:
    """The triangles, but for loose pieces such as eyes that measure less than `share` of the whole."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count, corners = len(mesh.vertices), mesh.triangles.astype(int)
    edges = coo_array((np.ones(corners.size), (corners.ravel(), np.roll(corners, 1, axis=1).ravel())), (count, count))
    pieces, piece = connected_components(edges, directed=False)
    sizes = np.array([np.ptp(mesh.vertices[piece == number], axis=0).max() for number in range(pieces)])
    return corners[sizes[piece[corners[:, 0]]] >= share * sizes.max()]


def in_view(pane: Pane, middles: Array, radii: Array, sight: float = np.inf) -> tuple[Array, Array]:
    """Which of some balls `pane` may show within `sight` metres, largest first, and how many pixels across."""
    planes = pane.matrix(pane.eye, 1, 2)
    sides = np.concatenate([planes[3] + planes[:2], planes[3] - planes[:2]])
    seen, sides = (middles - pane.eye).T, sides / np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
    inside = (sides[:, :3] @ seen + sides[:, 3:]).min(axis=0) > -1.5 * radii
    depth = np.maximum(planes[3, :3] @ seen + planes[3, 3], 1e-3)
    pixels = radii * np.linalg.norm(planes[1, :3]) * pane.box[3] / depth
    rows = np.flatnonzero(inside & (depth - radii < sight))
    rows = rows[np.argsort(-pixels[rows])]
    return rows, pixels[rows]


def levels(pixels: Array, budget: float, finest: int = TRIANGLES[0]) -> Array:
    """The level of detail for members of so many `pixels`, made coarser until all fit in `budget` triangles.

    The largest member is first. The skin itself has `finest` triangles.
    """
    triangles = np.minimum([finest, *TRIANGLES[1:]], finest)
    rising = pixels[::-1].copy()
    for coarseness in 1.25 ** np.arange(12):
        ends = len(pixels) - np.searchsorted(rising, coarseness * PIXELS)
        counts = np.diff([0, *ends, len(pixels)])
        if counts @ (triangles - triangles[-1]) <= budget:
            break
    return np.repeat(np.arange(len(counts)), counts)
