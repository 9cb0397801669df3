"""A file's skeleton and mesh as plain arrays, in the file's own world and units."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.animations import OwnClip
from gambol.formats.gltf.materials import painted
from gambol.formats.gltf.nodes import below, distinct, local_matrix, parents_of, world_matrices
from gambol.formats.gltf.schema import Contents, PrimitiveEntry, SkinEntry
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.skin.meshes import Mesh, smooth_normals
from puppets.skin.textures import TexturedMesh
from puppets.vectors import unit

MAX_BONES = 1_000
MAX_VERTICES = 500_000
MAX_TRIANGLES = 1_000_000
MAX_PARTS = 2_000  # primitives, each counted as often as it is shown
TRIANGLES, STRIP, FAN = 4, 5, 6  # the modes of a primitive that have a surface


@dataclass(frozen=True, eq=False)
class Skinned:
    """The bones are the joints of the scene's skins, and every node above them. Parents come first."""

    names: tuple[str, ...]  # all different: a nameless node is `node_7`, and a repeated name is numbered
    parents: Array  # (bone,), -1 at the top
    nodes: Array  # (bone,): the number of its node in the file
    is_joint: Array  # (bone,): whether a skin lists it
    rest: Array  # (bone, 4, 4) in the world; these may scale, shear and mirror
    mesh: TexturedMesh  # as it stands at rest, with any rigid meshes that hang on bones; its `joints` are bones
    clips: dict[str, OwnClip]
    scene: int | None  # the one that holds the model, if the file has any


def skinned(accessors: Accessors, pictures: dict[int, bytes]) -> Skinned:
    contents = accessors.contents
    parents = parents_of(contents)
    scene, shown = _scene(contents)
    joints = {joint for node in shown if (skin := _skin(contents, node)) for joint in skin.joints}
    needed = set(joints)
    for node in reversed(parents):
        if node in needed:
            needed.add(parents[node])
    bones = {node: bone for bone, node in enumerate(node for node in parents if node in needed)}
    if len(bones) > MAX_BONES:
        raise GambolError(f"it has {len(bones):,} bones; the limit is {MAX_BONES:,}")
    nodes, bone_parents = np.array(list(bones)), np.array([bones.get(parents[node], -1) for node in bones])
    with np.errstate(all="ignore"):  # what overflows is refused below
        rest = world_matrices(np.array([local_matrix(contents.nodes[node]) for node in bones]), bone_parents)
        for node, is_sound in zip(bones, np.abs(rest).max(axis=(1, 2)) < 1e15, strict=True):
            if not is_sound:
                raise GambolError(f"nodes[{node}] is too large or too far away")
        hanging = set(below(contents, joints))
        carriers = [node for node in shown if _skin(contents, node) or node in hanging]
        mesh = _mesh(accessors, pictures, carriers, parents, bones, rest)
    clip_names = distinct(clip.name or f"clip_{number}" for number, clip in enumerate(contents.animations))
    return Skinned(
        names=tuple(distinct(contents.nodes[node].name or f"node_{node}" for node in bones)),
        parents=bone_parents,
        nodes=nodes,
        is_joint=np.isin(nodes, list(joints)),
        rest=rest,
        mesh=mesh,
        clips={name: OwnClip(accessors, number, nodes, bone_parents) for number, name in enumerate(clip_names)},
        scene=scene,
    )


def _skin(contents: Contents, node: int) -> SkinEntry | None:
    skin = contents.nodes[node].skin
    return None if skin is None else contents.skins[skin]


def _scene(contents: Contents) -> tuple[int | None, list[int]]:
    """The scene that opens first, or else the first that has a skinned mesh; and its nodes that have meshes."""
    numbers = sorted(range(len(contents.scenes)), key=lambda number: number != contents.scene)
    for scene in (*numbers, None):
        nodes = range(len(contents.nodes)) if scene is None else below(contents, contents.scenes[scene].nodes)
        shown = sorted(node for node in nodes if contents.nodes[node].mesh is not None)
        if any(_skin(contents, node) for node in shown):
            return scene, shown
    if contents.skins or not contents.meshes:
        raise GambolError("it has no mesh that is bound to a skeleton; export the mesh and its armature together")
    raise GambolError("it has no skeleton; rig the mesh, and export it with its skin")


def _mesh(
    accessors: Accessors,
    pictures: dict[int, bytes],
    carriers: list[int],
    parents: dict[int, int],
    bones: dict[int, int],
    rest: Array,
) -> TexturedMesh:
    """The meshes of the nodes `carriers` as one. `bones` gives the bone of each node that is one."""
    contents = accessors.contents
    pieces = [
        (
            node,
            f"meshes[{mesh}].primitives[{number}]",
            primitive,
            contents.nodes[node].weights or contents.meshes[mesh].weights,
        )
        for node in carriers
        if (mesh := contents.nodes[node].mesh) is not None
        for number, primitive in enumerate(contents.meshes[mesh].primitives)
        if primitive.mode in (TRIANGLES, STRIP, FAN) and "POSITION" in primitive.attributes
    ]
    _check_size(contents, [primitive for _, _, primitive, _ in pieces])
    parts = []
    for node, place, primitive, morphs in pieces:
        skin = _skin(contents, node)
        if skin and "JOINTS_0" in primitive.attributes:
            own = np.array([bones[joint] for joint in skin.joints])
            with blaming(f"skins[{contents.nodes[node].skin}]"):
                matrices = rest[own] @ _inverse_binds(accessors, skin)
        else:
            skin, offset = None, np.eye(4)
            while node >= 0 and node not in bones:
                node, offset = parents[node], local_matrix(contents.nodes[node]) @ offset
            own = np.array([bones.get(node, 0)])
            matrices = (rest[own] if node >= 0 else np.eye(4)[None]) @ offset
        with blaming(place):
            part = _part(accessors, primitive, morphs, matrices, skin is not None)
            parts.append(replace(part, joints=own[part.joints]))
    if not any(len(part.triangles) for part in parts):
        raise GambolError("its skinned mesh has no triangles")
    mesh = painted(accessors, pictures, [(place, primitive) for _, place, primitive, _ in pieces], parts)
    if np.ptp(mesh.vertices, axis=0).max() < 1e-9:
        raise GambolError("its mesh has no size at rest; a bone or an inverse bind matrix may have a scale of 0")
    return mesh


def _check_size(contents: Contents, primitives: list[PrimitiveEntry]) -> None:
    """Refuse too large a mesh by what its accessors say, before any is read."""
    vertices = triangles = 0
    for primitive in primitives:
        points = primitive.attributes["POSITION"]
        vertices += contents.accessors[points].count
        corners = contents.accessors[points if primitive.indices is None else primitive.indices].count
        triangles += corners // 3 if primitive.mode == TRIANGLES else corners - 2
    counts = ("vertices", vertices, MAX_VERTICES), ("triangles", triangles, MAX_TRIANGLES)
    for what, count, limit in (*counts, ("parts", len(primitives), MAX_PARTS)):
        if count > limit:
            raise GambolError(f"its mesh has {count:,} {what}; the limit is {limit:,}")


def _inverse_binds(accessors: Accessors, skin: SkinEntry) -> Array:
    if skin.inverse_bind_matrices is None:
        return np.eye(4)
    matrices = accessors.read(skin.inverse_bind_matrices, "MAT4").reshape(-1, 4, 4).swapaxes(1, 2)
    if len(matrices) < len(skin.joints):
        raise GambolError(f"it has {len(skin.joints)} joints, but only {len(matrices)} inverse bind matrices")
    return matrices[: len(skin.joints)]


def _part(
    accessors: Accessors, primitive: PrimitiveEntry, morphs: tuple[float, ...], matrices: Array, has_skin: bool
) -> Mesh:
    """One primitive, unpainted, where `matrices` put it. Its joints are numbers of those matrices."""
    points = accessors.read(primitive.attributes["POSITION"], "VEC3")
    count = len(points)
    for weight, target in zip(morphs, primitive.targets, strict=False):
        if weight and "POSITION" in target:
            points += weight * accessors.read(target["POSITION"], "VEC3", count=count)
    if has_skin:
        joints, weights = _influences(accessors, primitive, count, len(matrices))
    else:
        joints, weights = np.zeros((count, 4), int), np.tile([1.0, 0, 0, 0], (count, 1))
    blended = sum(weights[:, slot, None, None] * matrices[joints[:, slot], :3] for slot in range(joints.shape[1]))
    linear = blended[..., :3]
    vertices = np.einsum("vij,vj->vi", linear, points) + blended[..., 3]
    if not np.abs(vertices).max() < 1e15:
        raise GambolError("a vertex is too far away")
    # Normals go by the inverse transpose. The cofactors are that times the determinant, and always exist.
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    handedness = np.sign((cofactors[:, 0] * linear[:, 0]).sum(axis=1))
    triangles = _triangles(accessors, primitive, count)
    triangles = np.where(handedness[triangles[:, :1]] < 0, triangles[:, ::-1], triangles)  # a mirror turns them over
    if "NORMAL" in primitive.attributes:
        normals = accessors.read(primitive.attributes["NORMAL"], "VEC3", count=count)
        normals = np.einsum("vij,vj->vi", cofactors / np.abs(cofactors).max().clip(1e-300), normals)
        normals = unit(normals * handedness[:, None])
    else:
        normals = smooth_normals(vertices / np.ptp(vertices).clip(1e-300), triangles)
    joints, weights = joints[:, :4], weights[:, :4] / weights[:, :4].sum(axis=1, keepdims=True)
    return Mesh(vertices, normals, np.ones((count, 3)), np.zeros(count), joints, weights, triangles)


def _influences(accessors: Accessors, primitive: PrimitiveEntry, count: int, joint_count: int) -> tuple[Array, Array]:
    """Each vertex's joints and weights, from all sets of four, with the heaviest first."""
    attributes, joint_sets, weight_sets = primitive.attributes, [], []
    while f"JOINTS_{(number := len(joint_sets))}" in attributes:
        if f"WEIGHTS_{number}" not in attributes:
            raise GambolError(f"it has JOINTS_{number} but no WEIGHTS_{number}")
        joint_sets.append(accessors.read(attributes[f"JOINTS_{number}"], "VEC4", count=count, whole=True))
        weight_sets.append(accessors.read(attributes[f"WEIGHTS_{number}"], "VEC4", count=count))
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
