"""A file's tree of nodes, and their matrices."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from gambol.formats.gltf.schema import Contents, NodeEntry
from puppets.errors import GambolError
from puppets.rotations import Array, cross_matrix
from puppets.vectors import unit

HIDDEN = 1e-6  # in place of a scale of 0, by which a part is hidden, so that its matrix still has an inverse


def parents_of(contents: Contents) -> dict[int, int]:
    """Each node's parent, or -1. Parents come before their children, and each branch is together."""
    parents: dict[int, int] = {}
    for number, entry in enumerate(contents.nodes):
        for child in entry.children:
            if parents.setdefault(child, number) != number:
                raise GambolError(f"nodes[{child}] has two parents, nodes[{parents[child]}] and nodes[{number}]")
    everyone = range(len(contents.nodes))
    order = {node: parents.get(node, -1) for node in below(contents, (top for top in everyone if top not in parents))}
    if len(order) < len(everyone):
        node = min(set(everyone) - set(order))
        for _ in everyone:  # it may only hang from the loop
            node = parents[node]
        raise GambolError(f"nodes[{node}] is its own ancestor")
    return order


def below(contents: Contents, tops: Iterable[int]) -> list[int]:
    """`tops` and all that they carry, depth first."""
    found: dict[int, None] = {}
    waiting = list(tops)[::-1]
    while waiting:
        if (node := waiting.pop()) not in found:
            found[node] = None
            waiting += reversed(contents.nodes[node].children)
    return list(found)


def matrix(translation: Array, rotation: Array, scale: Array) -> Array:
    """(..., 4, 4): scale, then turn by the quaternion (x, y, z, w), then shift."""
    quaternion, scale = unit(rotation), np.where(scale == 0, HIDDEN, scale)
    cross = cross_matrix(quaternion[..., :3])
    result = np.zeros((*quaternion.shape[:-1], 4, 4))
    result[..., :3, :3] = (np.eye(3) + 2 * quaternion[..., 3, None, None] * cross + 2 * cross @ cross) * scale[
        ..., None, :
    ]
    result[..., :3, 3], result[..., 3, 3] = translation, 1
    return result


def local_matrix(node: NodeEntry) -> Array:
    """A node at rest, against its parent."""
    if node.matrix:
        return np.vstack([np.reshape(node.matrix, (4, 4)).T[:3], [0, 0, 0, 1]])
    return matrix(*(np.array(part, float) for part in (node.translation, node.rotation, node.scale)))


def world_matrices(local: Array, parents: Sequence[int] | Array) -> Array:
    """(..., bone, 4, 4), from each bone's matrix against its parent."""
    world = local.copy()
    for bone, parent in enumerate(parents):
        if parent >= 0:
            world[..., bone, :, :] = world[..., parent, :, :] @ local[..., bone, :, :]
    return world


def distinct(names: Iterable[str]) -> list[str]:
    """`names`, with a repeated one numbered as `name_2`."""
    names = list(names)
    taken, last, result = set(names), dict[str, int](), []
    for name in names:
        new = name
        while name in last and new in taken:
            last[name] += 1
            new = f"{name}_{last[name]}"
        last.setdefault(name, 1)
        taken.add(new)
        result.append(new)
    return result
