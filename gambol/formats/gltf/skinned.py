"""A file's skeleton and mesh as plain arrays, in the file's own world and units."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.animations import OwnClip, own_clips
from gambol.formats.gltf.materials import painted
from gambol.formats.gltf.nodes import below, distinct, local_matrix, parents_of, world_matrices
from gambol.formats.gltf.primitives import FARTHEST, SkinBinding, at_rest, check_size, has_surface, transformed
from gambol.formats.gltf.schema import Contents, SkinEntry
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.skin.textures import TexturedMesh

MAX_BONES = 1_000
MAX_PARTS = 1_000  # primitives, each counted as often as it is shown


@dataclass(frozen=True, eq=False)
class Skinned:
    """The bones are the joints of the scene's skins, and every node above them. Parents come first."""

    names: tuple[str, ...]  # all different: a nameless node is `node_7`, and a repeated name is numbered
    parents: Array  # (bone,), -1 at the top
    nodes: Array  # (bone,): the number of its node in the file
    rest: Array  # (bone, 4, 4) in the world; these may scale, shear and mirror, but each has an inverse
    mesh: TexturedMesh  # as it stands at rest, with any rigid meshes that hang on bones; its `joints` are bones
    in_bones: Array  # (vertex, 4, 3): each vertex in the space of each of its bones
    clips: dict[str, OwnClip]
    scene: int | None  # the one that holds the model, if the file has any

    def vertices(self, bones: Array, chosen: Array | slice = slice(None)) -> Array:
        """(..., vertex, 3): where an engine draws the `chosen` vertices, with the `bones` (..., bone, 4, 4).

        Skinning `mesh` again comes to the same only if the file's bones rest as they stood when the mesh was bound.
        """
        by_bone = transformed(bones[..., self.mesh.joints[chosen], :, :], self.in_bones[chosen])
        return (by_bone * self.mesh.weights[chosen][..., None]).sum(axis=-2)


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
        for node, world in zip(bones, rest, strict=True):
            if not np.abs(world).max() < FARTHEST:
                raise GambolError(f"nodes[{node}] is too large or too far away")
            if not abs(np.linalg.det(world)) > 1e-200:
                raise GambolError(f"nodes[{node}] has no size: its matrix flattens it")
        hanging = set(below(contents, joints))
        carriers = [node for node in shown if _skin(contents, node) or node in hanging]
        mesh, in_bones = _mesh(accessors, pictures, carriers, parents, bones, rest)
    return Skinned(
        names=tuple(distinct(contents.nodes[node].name or f"node_{node}" for node in bones)),
        parents=bone_parents,
        nodes=nodes,
        rest=rest,
        mesh=mesh,
        in_bones=in_bones,
        clips=own_clips(accessors, bones, bone_parents),
        scene=scene,
    )


def _skin(contents: Contents, node: int) -> SkinEntry | None:
    skin = contents.nodes[node].skin
    return None if skin is None else contents.skins[skin]


def _is_bound(contents: Contents, node: int) -> bool:
    mesh = contents.nodes[node].mesh
    primitives = contents.meshes[mesh].primitives if mesh is not None and _skin(contents, node) else []
    return any("JOINTS_0" in primitive.attributes for primitive in primitives)


def _scene(contents: Contents) -> tuple[int | None, list[int]]:
    """The scene that opens first, or else the first that has a skinned mesh; and its nodes that have meshes."""
    numbers = sorted(range(len(contents.scenes)), key=lambda number: number != contents.scene)
    for scene in (*numbers, None):
        nodes = range(len(contents.nodes)) if scene is None else below(contents, contents.scenes[scene].nodes)
        shown = sorted(node for node in nodes if contents.nodes[node].mesh is not None)
        if any(_is_bound(contents, node) for node in shown):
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
) -> tuple[TexturedMesh, Array]:
    """The meshes of the nodes `carriers` as one, and its `in_bones`. `bones` maps nodes to bones."""
    contents = accessors.contents
    every = (
        (node, mesh, f"meshes[{mesh}].primitives[{number}]", primitive)
        for node in carriers
        if (mesh := contents.nodes[node].mesh) is not None
        for number, primitive in enumerate(contents.meshes[mesh].primitives)
        if has_surface(primitive)
    )
    pieces = list(islice(every, MAX_PARTS + 1))
    if len(pieces) > MAX_PARTS:
        raise GambolError(f"its mesh has more parts than the limit of {MAX_PARTS:,}")
    check_size(contents, [primitive for *_, primitive in pieces])
    parts, in_bones = [], []
    for node, mesh, place, primitive in pieces:
        if (skin := _skin(contents, node)) and "JOINTS_0" in primitive.attributes:
            with blaming(f"skins[{contents.nodes[node].skin}]"):
                joints = np.array([bones[joint] for joint in skin.joints])
                binding = SkinBinding(joints, _inverse_binds(accessors, skin), is_skin=True)
        else:
            binding = _hung(contents, node, parents, bones, rest)
        with blaming(place):
            morphs = contents.nodes[node].weights or contents.meshes[mesh].weights
            part, points = at_rest(accessors, primitive, morphs, binding, rest)
        parts.append(part)
        in_bones.append(points)
    if not any(len(part.triangles) for part in parts):
        raise GambolError("its skinned mesh has no triangles")
    whole = painted(accessors, pictures, [piece[2:] for piece in pieces], parts)
    if np.ptp(whole.vertices, axis=0).max() < 1e-9:
        raise GambolError("its mesh has no size at rest; a bone or an inverse bind matrix may have a scale of 0")
    return whole, np.concatenate(in_bones)


def _hung(contents: Contents, node: int, parents: dict[int, int], bones: dict[int, int], rest: Array) -> SkinBinding:
    """A rigid mesh goes with the nearest bone above it, or else with the first bone."""
    offset = np.eye(4)
    while node >= 0 and node not in bones:
        node, offset = parents[node], local_matrix(contents.nodes[node]) @ offset
    offset = offset if node >= 0 else np.linalg.inv(rest[0]) @ offset
    return SkinBinding(np.array([bones.get(node, 0)]), offset[None], is_skin=False)


def _inverse_binds(accessors: Accessors, skin: SkinEntry) -> Array:
    if skin.inverse_bind_matrices is None:
        return np.tile(np.eye(4), (len(skin.joints), 1, 1))
    matrices = accessors.read(skin.inverse_bind_matrices, "MAT4").reshape(-1, 4, 4).swapaxes(1, 2)
    if len(matrices) < len(skin.joints):
        raise GambolError(f"it has {len(skin.joints)} joints, but only {len(matrices)} inverse bind matrices")
    return matrices[: len(skin.joints)]
