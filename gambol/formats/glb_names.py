"""Names for the parts of a GLB file, no two of which three.js takes for the same.

three.js finds the node that a track moves by its name. It first drops some characters from each name, and numbers
a repeat, so that a second `neck` becomes `neck_1` even if another joint is called so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gambol.formats.ensemble import CastMember
from gambol.formats.names import distinct

ROOT_NAMES = ("root", "root_motion")  # the second is for a skeleton in which the first is something else
SADDLE = "saddle"


@dataclass(frozen=True)
class ActorNames:
    node: str
    joints: list[str]
    skin: str  # the node that holds the mesh
    mesh: str
    root: str | None = None  # the bone on the ground, if it is to have one
    saddle: str | None = None


def name_parts(title: str, members: Sequence[CastMember], has_root: bool = False) -> tuple[str, list[ActorNames]]:
    """The scene's name and each member's. Joints have their actor's name before theirs, unless it is alone.

    If the first `has_root`, it is named as if alone, and has a root bone and any saddle bone.
    """
    taken: set[str] = set()
    claim, first = partial(distinct, taken=taken, as_read=_in_three_js), members[0].puppet
    joints = [claim(first.names)] if has_root or len(members) == 1 else []
    root = claim([ROOT_NAMES[ROOT_NAMES[0] in taken]])[0] if has_root else None
    saddle = claim([SADDLE])[0] if has_root and first.seats else None
    names = _actor_names(members, joints, taken)
    (scene,) = claim([f"{title}_scene" if _in_three_js(title) in taken else title])
    meshes = {name: _mesh_name(name, taken) for name in {member.puppet.name for member in members}}
    names = [replace(own, mesh=meshes[member.puppet.name]) for own, member in zip(names, members, strict=True)]
    return scene, [replace(names[0], root=root, saddle=saddle), *names[1:]]


def rider_names(nodes: Sequence[dict[str, Any]], rider: CastMember) -> ActorNames:
    """The names of an actor who joins a file that has `nodes`."""
    taken = _names_of(nodes)
    return replace(_actor_names([rider], [], taken)[0], mesh=_mesh_name(rider.puppet.name, taken))


def claim_in(nodes: Sequence[dict[str, Any]], name: str) -> str:
    """`name`, with a number if one of `nodes` has it."""
    return distinct([name], _names_of(nodes), _in_three_js)[0]


def _names_of(nodes: Sequence[dict[str, Any]]) -> set[str]:
    return {_in_three_js(str(node.get("name", ""))) for node in nodes}


def _actor_names(members: Sequence[CastMember], joints: list[list[str]], taken: set[str]) -> list[ActorNames]:
    """All but the meshes' names. `joints` has those of the first members, where they are already named."""
    claim = partial(distinct, taken=taken, as_read=_in_three_js)
    nodes = claim([member.name for member in members])
    for node, member in list(zip(nodes, members, strict=True))[len(joints) :]:
        joints.append(claim([f"{node}_{joint}" for joint in member.puppet.names]))
    skins = claim([f"{node}_skin" for node in nodes])
    return [ActorNames(*each, mesh="") for each in zip(nodes, joints, skins, strict=True)]


def _in_three_js(name: str) -> str:
    """As its `PropertyBinding.sanitizeNodeName` leaves a name."""
    return re.sub(r"[\[\].:/]", "", re.sub(r"[\s\ufeff]", "_", name))


def _mesh_name(puppet: str, taken: set[str]) -> str:
    """three.js numbers a mesh's patches after it, so no other name may even start with the mesh's."""
    name = f"{puppet}_mesh"
    while (start := _in_three_js(name)) and any(other.startswith(start) for other in taken):
        name += "_"
    return name
