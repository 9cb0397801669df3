"""One primitive of a mesh: its triangles, and its vertices where its bones put them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.formats.gltf.accessors import Accessors
from gambol.formats.gltf.schema import Contents, PrimitiveEntry
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.skin.meshes import Mesh, smooth_normals
from puppets.vectors import unit

MAX_VERTICES = 500_000
MAX_TRIANGLES = 1_000_000
FARTHEST = 1e15  # in the file's units; the square of a length must still fit in a 32-bit float
TRIANGLES, STRIP, FAN = 4, 5, 6  # the modes of a primitive that have a surface


@dataclass(frozen=True, eq=False)
class SkinBinding:
    """What moves a mesh: the joints of its skin, or the one bone that it hangs on."""

    bones: Array  # (joint,)
    inverse_binds: Array  # (joint, 4, 4): from the mesh's own space to each bone's
    is_skin: bool


def has_surface(primitive: PrimitiveEntry) -> bool:
    return primitive.mode in (TRIANGLES, STRIP, FAN) and "POSITION" in primitive.attributes


def check_size(contents: Contents, primitives: list[PrimitiveEntry]) -> None:
    """Refuse too large a mesh by what its accessors say, before any is read."""
    vertices = triangles = 0
    for primitive in primitives:
        points = primitive.attributes["POSITION"]
        vertices += contents.accessors[points].count
        corners = contents.accessors[points if primitive.indices is None else primitive.indices].count
        triangles += corners // 3 if primitive.mode == TRIANGLES else corners - 2
    for what, count, limit in ("vertices", vertices, MAX_VERTICES), ("triangles", triangles, MAX_TRIANGLES):
        if count > limit:
            raise GambolError(f"its mesh has {count:,} {what}; the limit is {limit:,}")


def at_rest(
    accessors: Accessors, primitive: PrimitiveEntry, morphs: tuple[float, ...], binding: SkinBinding, rest: Array
) -> tuple[Mesh, Array]:
    """The unpainted mesh, with its bones at `rest`; and (vertex, 4, 3), each vertex in the spaces of its bones."""
    points = accessors.attribute(primitive, "POSITION", "VEC3")
    count = len(points)
    for weight, target in zip(morphs, primitive.targets, strict=False):
        if weight and "POSITION" in target:
            points += weight * accessors.read(target["POSITION"], "VEC3", count=count)
    if binding.is_skin:
        joints, weights = _influences(accessors, primitive, len(binding.bones))
    else:
        joints, weights = np.zeros((count, 4), int), np.tile([1.0, 0, 0, 0], (count, 1))
    matrices = (rest[binding.bones] @ binding.inverse_binds)[:, :3]
    blended = np.einsum("vs,vsij->vij", weights, matrices[joints])
    vertices = transformed(blended, points)
    if not np.abs(vertices).max() < FARTHEST:
        raise GambolError(f"a vertex is more than {FARTHEST:g} from the origin")
    # Normals go by the inverse transpose. The cofactors are that times the determinant, and always exist.
    linear = blended[..., :3] / np.abs(blended[..., :3]).max().clip(1e-300)
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    handedness = np.sign((cofactors[:, 0] * linear[:, 0]).sum(axis=1))
    triangles = _triangles(accessors, primitive, count)
    triangles = np.where(handedness[triangles[:, :1]] < 0, triangles[:, ::-1], triangles)  # a mirror turns them over
    if "NORMAL" in primitive.attributes:
        normals = np.einsum("vij,vj->vi", cofactors, accessors.attribute(primitive, "NORMAL", "VEC3"))
        normals = unit(normals * handedness[:, None])
    else:
        normals = smooth_normals(vertices / np.ptp(vertices, axis=0).max().clip(1e-300), triangles)
    joints, weights = joints[:, :4], weights[:, :4] / weights[:, :4].sum(axis=1, keepdims=True)
    mesh = Mesh(vertices, normals, np.ones((count, 3)), np.zeros(count), binding.bones[joints], weights, triangles)
    return mesh, np.stack([transformed(binding.inverse_binds[slot], points) for slot in joints.T], axis=1)


def transformed(matrices: Array, points: Array) -> Array:
    """`points` (..., 3), each by its own matrix."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def _influences(accessors: Accessors, primitive: PrimitiveEntry, joint_count: int) -> tuple[Array, Array]:
    """Each vertex's joints and weights, from all sets of four, with the heaviest first."""
    attributes, joint_sets, weight_sets = primitive.attributes, list[Array](), list[Array]()
    while f"JOINTS_{(number := len(joint_sets))}" in attributes:
        if f"WEIGHTS_{number}" not in attributes:
            raise GambolError(f"it has JOINTS_{number} but no WEIGHTS_{number}")
        joint_sets.append(accessors.attribute(primitive, f"JOINTS_{number}", "VEC4", whole=True))
        weight_sets.append(accessors.attribute(primitive, f"WEIGHTS_{number}", "VEC4"))
    joints, weights = np.hstack(joint_sets), np.hstack(weight_sets).clip(0)
    weights[weights.sum(axis=1) == 0, 0] = 1  # a vertex with no weight follows its first joint
    order = np.argsort(-weights, axis=1, kind="stable")
    joints, weights = np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
    joints = np.where(weights > 0, joints, joints[:, :1])  # a slot with no weight may hold any number
    if joints.max() >= joint_count:
        vertex = joints.max(axis=1).argmax()
        raise GambolError(f"vertex {vertex:,} is bound to joint {joints.max()}, but its skin has {joint_count}")
    return joints, weights / weights.sum(axis=1, keepdims=True)


def _triangles(accessors: Accessors, primitive: PrimitiveEntry, count: int) -> Array:
    corners = np.arange(count)
    if primitive.indices is not None:
        corners = accessors.read(primitive.indices, "SCALAR", whole=True)[:, 0]
        if corners.max() >= count:
            raise GambolError(f"a triangle uses vertex {corners.max():,}, but there are {count:,}")
    if primitive.mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if primitive.mode == FAN:
        return corners[np.column_stack([first + 1, first + 2, 0 * first])]
    return corners[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
