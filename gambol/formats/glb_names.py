"""Names for the parts of a GLB file, no two of which three.js takes for the same.

three.js finds the node that a track moves by its name. It first drops some characters from each name, and numbers
a repeat, so that a second `neck` becomes `neck_1` even if another joint is called so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from gambol.formats.ensemble import Performer
from gambol.formats.names import distinct


@dataclass(frozen=True)
class ActorNames:
    node: str
    joints: list[str]
    skin: str  # the node that holds the mesh
    mesh: str


def name_parts(title: str, members: Sequence[Performer]) -> tuple[str, list[ActorNames]]:
    """The scene's name and each member's. Joints have their actor's name before theirs, unless it is alone."""
    taken: set[str] = set()
    claim = partial(distinct, taken=taken, as_read=_in_three_js)
    if len(members) == 1:
        joints = [claim(members[0].puppet.names)]
        nodes = claim([members[0].name])
    else:
        nodes = claim([member.name for member in members])
        joints = [
            claim([f"{node}_{joint}" for joint in member.puppet.names])
            for node, member in zip(nodes, members, strict=True)
        ]
    skins = claim([f"{node}_skin" for node in nodes])
    (scene,) = claim([f"{title}_scene" if _in_three_js(title) in taken else title])
    meshes = {name: _mesh_name(name, taken) for name in {member.puppet.name for member in members}}
    return scene, list(map(ActorNames, nodes, joints, skins, [meshes[member.puppet.name] for member in members]))


def _in_three_js(name: str) -> str:
    """As its `PropertyBinding.sanitizeNodeName` leaves a name."""
    return re.sub(r"[\[\].:/]", "", re.sub(r"[\s\ufeff]", "_", name))


def _mesh_name(puppet: str, taken: set[str]) -> str:
    """three.js numbers a mesh's patches after it, so no other name may even start with the mesh's."""
    name = f"{puppet}_mesh"
    while (start := _in_three_js(name)) and any(other.startswith(start) for other in taken):
        name += "_"
    return name
