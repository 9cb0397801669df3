"""A puppet's skin and tack as patches of one colour each.

Game engines ignore a mesh's vertex colours until someone writes a shader, but all show a material's. And an actor's
coat is then one material, so that actors of any colour share a mesh.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from puppets import Puppet
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skin import skin
from puppets.skin.meshes import Mesh
from puppets.skin.outfit import worn
from puppets.skin.textures import Material, TexturedMesh

WEIGHT_STEP = 2.0**-14  # weights in such steps add up to exactly 1 in single precision, in any order
TONES = 12  # steps of red, green and blue, where a model's pictures become plain colours


@dataclass(frozen=True, eq=False)
class OwnPaint:
    """What a patch of a model has in place of one colour."""

    material: Material
    colours: Array  # (vertex, 3) sRGB, by which its picture is multiplied
    uv: Array


@dataclass(frozen=True, eq=False)
class Patch:
    """The triangles of one colour. The arrays are as in `Mesh`."""

    colour: Colour | None  # None wears the actor's coat
    vertices: Array
    normals: Array
    joints: Array
    weights: Array
    triangles: Array
    paint: OwnPaint | None = None


def patches(puppet: Puppet, saddled: bool = False, helmeted: bool = False, textured: bool = False) -> list[Patch]:
    """The skin's patches, the coat's first, and then any saddle's or helmet's. A puppet with no blob has none.

    A model has a patch for each material if the format is `textured`, and else one for each of its main colours.
    """
    if not puppet.blobs:
        return []
    body = skin(puppet)
    found = _by_material(body) if textured and isinstance(body, TexturedMesh) else _by_colour(body)
    if harness := worn(puppet, body, saddled, helmeted):
        found += _by_colour(harness)
    return found


def _by_material(mesh: TexturedMesh) -> list[Patch]:
    return [
        replace(patch, paint=OwnPaint(mesh.materials[number], mesh.colours[used], mesh.uv[used]))
        for number, used, patch in _split(mesh, mesh.material[mesh.triangles[:, 0]])
    ]


def _by_colour(mesh: Mesh) -> list[Patch]:
    if isinstance(mesh, TexturedMesh):
        palette, paint_of = np.unique(np.rint(mesh.face_colours[:, :3] * TONES) / TONES, axis=0, return_inverse=True)
    else:
        palette, paints = np.unique(np.where(mesh.coat[:, None] > 0.5, -1, mesh.colours), axis=0, return_inverse=True)
        paint_of = np.median(paints.ravel()[mesh.triangles], axis=1)  # of three corners, the two that agree win
    colours = [None if red < 0 else (red, green, blue) for red, green, blue in palette.tolist()]
    return [replace(patch, colour=colours[number]) for number, _, patch in _split(mesh, paint_of.ravel())]


def _split(mesh: Mesh, group_of: Array) -> Iterator[tuple[int, Array, Patch]]:
    """Each group of triangles: its number, the numbers of its vertices, and a patch with no colour yet."""
    weights = np.round(mesh.weights / WEIGHT_STEP) * WEIGHT_STEP
    weights[np.arange(len(weights)), weights.argmax(axis=1)] += 1 - weights.sum(axis=1)
    for earlier, later in combinations(range(4), 2):  # two of a model's bones may be one joint
        repeat = weights[:, later] * (mesh.joints[:, later] == mesh.joints[:, earlier])
        weights[:, earlier] += repeat
        weights[:, later] -= repeat
    joints = np.where(weights > 0, mesh.joints, 0)
    lengths = np.linalg.norm(mesh.normals, axis=1, keepdims=True)
    normals = np.where(lengths > 0.1, mesh.normals / np.maximum(lengths, 0.1), [0, 1, 0])
    for group in np.unique(group_of).astype(int).tolist():
        used, corners = np.unique(mesh.triangles[group_of == group], return_inverse=True)
        yield (
            group,
            used,
            Patch(None, mesh.vertices[used], normals[used], joints[used], weights[used], corners.reshape(-1, 3)),
        )
