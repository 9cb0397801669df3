"""Triangle meshes that are bound to a puppet's joints, and ways to make, join and thin them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skeleton import Puppet
from puppets.skin.fillets import filleted
from puppets.vectors import unit


@dataclass(frozen=True, eq=False)
class Mesh:
    """Surfaces whose triangles run anticlockwise, seen from outside. The skin of a puppet with no blob has none."""

    vertices: Array  # (vertex, 3) in the whole figure at rest
    normals: Array  # (vertex, 3)
    colours: Array  # (vertex, 3) sRGB; the puppet's own coat where `coat` is 1
    coat: Array  # (vertex,): how much of an actor's coat colour replaces `colours`
    joints: Array  # (vertex, 4), the heaviest first
    weights: Array  # (vertex, 4), adding up to 1
    triangles: Array  # (triangle, 3)

    @property
    def areas(self) -> Array:
        """(triangle,) in square metres."""
        a, b, c = self.vertices[self.triangles].swapaxes(0, 1)
        return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2

    def share(self, joints: Sequence[int]) -> Array:
        """(V,): how much of each vertex belongs to `joints`."""
        return (self.weights * np.isin(self.joints, joints)).sum(axis=1)


def rigid(vertices: Array, normals: Array, triangles: Array, joint: int, colour: Colour, coat: bool = False) -> Mesh:
    """A mesh of one colour that moves with one joint."""
    count = len(vertices)
    colours, joints, weights = (np.tile(each, (count, 1)) for each in (colour, [joint, 0, 0, 0], [1.0, 0, 0, 0]))
    return Mesh(vertices, unit(normals), colours, np.full(count, float(coat)), joints, weights, triangles)


NOTHING = rigid(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros((0, 3), int), 0, (0, 0, 0))


def join(parts: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.vertices) for part in parts]).tolist()
    arrays = {field.name: np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Mesh)}
    arrays["triangles"] = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)])
    return Mesh(**arrays)


def lattice(rows: int, columns: int, closed: bool = False) -> Array:
    """(T, 3): triangles over a grid of vertices. If `closed`, the last column joins the first."""
    here = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        here = np.column_stack([here, here[:, 0]])
    a, b, c, d = here[:-1, :-1], here[1:, :-1], here[1:, 1:], here[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def globe(latitudes: Array, columns: int) -> tuple[Array, Array]:
    """Vertices and triangles of a unit sphere, with rings at `latitudes` (radians from +Z)."""
    down, around = np.meshgrid(latitudes, np.arange(columns) * 2 * np.pi / columns, indexing="ij")
    points = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1)
    return points.reshape(-1, 3), lattice(len(latitudes), columns, closed=True)


def edges_of(triangles: Array) -> tuple[Array, Array]:
    """The edges (edge, 2), and for each triangle the numbers of those that leave its three corners."""
    ends = np.sort(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1), axis=-1).astype(np.int64)
    codes, numbers = np.unique(ends[..., 0] << 32 | ends[..., 1], return_inverse=True)
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF]), numbers.reshape(-1, 3)


def split_edges(vertices: Array, triangles: Array, sides: Array, cut: Array, points: Array) -> tuple[Array, Array]:
    """Put `points` into the edges marked `cut`, halving the triangles on both sides of each."""
    middles = np.where(cut, len(vertices) + np.cumsum(cut) - 1, -1)[sides]
    vertices, done = np.concatenate([vertices, points]), []
    while len(triangles):
        whole = (middles < 0).all(axis=1)
        done.append(triangles[whole])
        triangles, middles = triangles[~whole], middles[~whole]
        lengths = np.linalg.norm(vertices[triangles] - vertices[np.roll(triangles, -1, axis=1)], axis=-1)
        longest_first = (np.where(middles < 0, -1, lengths).argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles, longest_first, axis=1).T
        ab, bc, ca = np.take_along_axis(middles, longest_first, axis=1).T
        none = np.full_like(a, -1)
        triangles = np.concatenate([np.column_stack([a, ab, c]), np.column_stack([ab, b, c])])
        middles = np.concatenate([np.column_stack([none, none, ca]), np.column_stack([none, bc, none])])
    return vertices, np.concatenate(done)


def smooth_normals(vertices: Array, triangles: Array) -> Array:
    a, b, c = vertices[triangles].swapaxes(0, 1)
    normals = np.zeros(vertices.shape)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return unit(normals)


@cache
def sphere(rounds: int) -> tuple[Array, Array]:
    """A unit sphere of 8 · 4^`rounds` triangles."""
    vertices = np.concatenate([np.eye(3), -np.eye(3)])
    triangles = np.array([[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]])
    for _ in range(rounds):
        edges, sides = edges_of(triangles)
        (a, b, c), (ab, bc, ca) = triangles.T, (sides + len(vertices)).T
        triangles = np.concatenate([np.column_stack(t) for t in ((a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca))])
        vertices = np.concatenate([vertices, vertices[edges].mean(axis=1)])
        vertices /= np.linalg.norm(vertices, axis=1, keepdims=True)
    return vertices, triangles


def ellipsoid(middle: Array, halves: Array, rounds: int, joint: int, colour: Colour, coat: bool = False) -> Mesh:
    """A `sphere`, stretched so that its half axes are the columns of `halves`."""
    ball, triangles = sphere(rounds)
    triangles = triangles if np.linalg.det(halves) > 0 else triangles[:, ::-1]
    return rigid(middle + ball @ halves.T, ball @ np.linalg.inv(halves), triangles, joint, colour, coat)


def blob_mesh(puppet: Puppet) -> Mesh:
    """Each blob as an ellipsoid on its own joint, and each fillet."""
    parts, largest = [], max(np.median(blob.radii) for blob in puppet.blobs)
    for blob in filleted(puppet):
        shape = puppet.places[blob.joint] + blob.centre, blob.rotation * blob.radii
        rounds = 3 if np.median(blob.radii) > largest / 4 else 2
        parts.append(ellipsoid(*shape, rounds, blob.joint, blob.colour or puppet.colour, blob.colour is None))
    return join(parts)


def head_joints(puppet: Puppet) -> list[int]:
    """The neck and all that it carries."""
    return np.flatnonzero(puppet.carries[np.isin(puppet.names, ("neck", "head"))].any(axis=0)).tolist()


def coarse(mesh: Mesh, triangles: Array, cell: float) -> Array:
    """Fewer triangles on the same vertices: those of one joint within one `cell` of a grid become one."""
    joint = np.take_along_axis(mesh.joints, mesh.weights.argmax(axis=1)[:, None], axis=1)
    keys = np.column_stack([np.floor(mesh.vertices / cell), joint, mesh.normals > 0])  # a thin part keeps its sides
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    merged = first[group.ravel()][triangles]
    return merged[(merged != np.roll(merged, 1, axis=1)).all(axis=1)]


def cache_order(mesh: Mesh) -> Array:
    """The triangles sorted along a Z-order curve, so that the GPU's vertex cache skins a shared vertex only once."""
    middles = mesh.vertices[mesh.triangles[:, 0]]
    cells = ((middles - middles.min(axis=0)) / (np.ptp(middles, axis=0).max() + 1e-9) * 1023).astype(np.int64)
    code = sum(((cells >> bit & 1) << 3 * bit) @ [1, 2, 4] for bit in range(10))
    return mesh.triangles[np.argsort(code, kind="stable")]
