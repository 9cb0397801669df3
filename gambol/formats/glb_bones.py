"""The bones `root` and `saddle` in a user's skeleton. Adding them moves nothing, at rest or in any clip.

A node is a bone to Blender and Godot only if it is a joint of a skin, so each joins the skins, with no vertex on it.
"""

from __future__ import annotations

import numpy as np

from gambol.formats.ensemble import RiggedModel
from gambol.formats.glb_clips import UNMOVED
from gambol.formats.glb_names import ROOT_NAMES, SADDLE, claim_in
from gambol.formats.gltf import Builder, Json
from puppets import Puppet
from puppets.rotations import Array, to_quaternion

ON_GROUND = 0.1  # of the model's height: a bone that is nearer to its soles than this is on the ground


def transform(matrix: Array) -> Json:
    """A node's translation, rotation and scale, from its matrix against its parent."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * [np.copysign(1, np.linalg.det(matrix[:3, :3])), 1, 1]
    rotation = to_quaternion(matrix[:3, :3] / np.where(scale, scale, 1))
    return {"translation": matrix[:3, 3].tolist(), "rotation": rotation.tolist(), "scale": scale.tolist()}


def shift(place: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = place
    return matrix


class ModelSkeleton:
    """The nodes of `file`, which is a copy of the model's own. It gets a root bone at once."""

    def __init__(self, file: Builder, model: RiggedModel) -> None:
        self._file, self._model, self._nodes = file, model, file.json["nodes"]
        skinned = model.file.skinned
        self.bones: list[int] = np.asarray(skinned.nodes).tolist()  # each bone's node
        self._rest = dict(zip(self.bones, skinned.rest, strict=True))  # by node, in the file's world
        self._parents = {child: at for at, node in enumerate(self._nodes) for child in node.get("children", ())}
        self._skins = [skin for skin in file.json["skins"] if self._rest.keys() >= set(skin["joints"])]
        self._binds = [self._binds_of(skin) for skin in self._skins]
        self._had = [len(skin["joints"]) for skin in self._skins]
        self.root = self._root()

    def rest(self, node: int | None) -> Array:
        """(4, 4) in the file's world."""
        return np.eye(4) if node is None else self._rest[node]

    def parent(self, node: int) -> int | None:
        return self._parents.get(node)

    def keyable(self, node: int) -> Json:
        """That node. A `matrix` cannot be keyed, so one is first spelled as a translation, rotation and scale."""
        entry = self._nodes[node]
        if "matrix" in entry:
            entry |= transform(np.reshape(entry.pop("matrix"), (4, 4)).T)
        return UNMOVED | entry

    def add_saddle(self, puppet: Puppet) -> None:
        """Add a bone at the puppet's seat, with Y up and Z forward, unless there is one."""
        if not puppet.seats or any(self._nodes[bone].get("name") == SADDLE for bone in self.bones):
            return
        seat, model = puppet.seats[0], self._model
        joint = next(joint for joint in puppet.line_to(seat.joint)[::-1] if joint in model.carriers)
        bone = int((model.carriers == joint).argmax())
        place = model.to_file @ shift(puppet.places[seat.joint] + seat.place)
        local, parent = np.linalg.inv(model.bones(puppet.rest)[bone]) @ place, self.bones[bone]
        local[:3, :3] /= np.linalg.norm(local[:3, :3], axis=0)  # it has the skeleton's scale, not our metres
        saddle = self._add(SADDLE, parent, transform(local))
        self._rest[saddle] = self.rest(parent) @ local
        self._join(saddle, next(node for node in self._line_to(parent)[::-1] if self._is_joint(node)))

    def finish(self) -> None:
        """Store the bind matrices of the skins that have gained joints."""
        for skin, binds, had in zip(self._skins, self._binds, self._had, strict=True):
            if len(binds) > had:
                skin["inverseBindMatrices"] = self._stored(np.array(binds).swapaxes(1, 2), skin)

    def _root(self) -> int:
        """The model's own root bone, if it has the name, is on the ground and carries every joint; else a new one."""
        joints = sorted({joint for skin in self._skins for joint in skin["joints"]})
        lines = [self._line_to(joint) for joint in joints]
        shared = [node for node in lines[0] if all(node in line for line in lines)]
        fixed = {bone for bone, carrier in zip(self.bones, self._model.carriers, strict=True) if carrier < 0}
        own = (node for node in shared if self._nodes[node].get("name") in ROOT_NAMES and node in fixed)
        root = next((node for node in own if self._is_on_ground(node)), None)
        if root is None:
            holder = next((node for node in shared[::-1] if not set(self._line_to(node)) & set(joints)), None)
            depth = 0 if holder is None else len(self._line_to(holder))
            root = self._insert_root(holder, list(dict.fromkeys(line[depth] for line in lines)))
        # A skeleton has no gaps: what lies between the root and the joints becomes a bone too.
        for line in lines:
            line = self._line_to(line[-1])
            for node in line[line.index(root) : -1]:
                if node not in joints:
                    self._join(node, line[-1])
        for skin in self._skins:
            if "skeleton" in skin and skin["skeleton"] not in self._line_to(root):
                skin["skeleton"] = root
        return root

    def _insert_root(self, holder: int | None, tops: list[int]) -> int:
        """Put a bone between `holder`, or the scene, and `tops`. It has no transform if it is then under the body."""
        names = {node.get("name") for node in self._nodes}
        name = next((name for name in ROOT_NAMES if name not in names), ROOT_NAMES[-1])
        lists = [scene.get("nodes", []) for scene in self._file.json.get("scenes", [])]
        lists = (
            [each for each in lists if set(each) & set(tops)] if holder is None else [self._nodes[holder]["children"]]
        )
        root = lowest = self._add(name, holder, {})
        self._rest[root] = self.rest(holder)
        if not self._is_on_ground(holder) or not self._is_under_body(holder):
            # The old clips key `tops` against their parent, so a second bone goes back to where that was.
            place = np.linalg.solve(self.rest(holder), self._model.to_file[:, 3])[:3]
            self._nodes[root]["translation"] = place.tolist()
            self._rest[root] = self.rest(holder) @ shift(place)
            lowest = self._add(f"{name}_offset", root, {"translation": (-place).tolist()})
            self._rest[lowest] = self.rest(holder)
        for each in lists:
            each[:] = [node for node in each if node not in tops] + [root] * (holder is None)
        self._nodes[lowest]["children"] = tops
        self._parents |= dict.fromkeys(tops, lowest)
        return root

    def _add(self, name: str, parent: int | None, entry: Json) -> int:
        node = self._file.add("nodes", {"name": claim_in(self._nodes, name)} | entry)
        if parent is not None:
            self._nodes[parent].setdefault("children", []).append(node)
            self._parents[node] = parent
        return node

    def _line_to(self, node: int) -> list[int]:
        line = [node]
        while line[-1] in self._parents:
            line.append(self._parents[line[-1]])
        return line[::-1]

    def place(self, node: int | None) -> Array:
        """Where a node is at rest, in our world."""
        return np.linalg.solve(self._model.to_file, self.rest(node)[:, 3])[:3]

    def _is_on_ground(self, node: int | None) -> bool:
        return bool(abs(self.place(node)[1]) < ON_GROUND * self._model.mesh.vertices[:, 1].max())

    def _is_under_body(self, node: int | None) -> bool:
        return bool(np.hypot(*self.place(node)[::2]) < np.hypot(*self._model.mesh.vertices.T[::2]).max())

    def _is_joint(self, node: int) -> bool:
        return any(node in skin["joints"] for skin in self._skins)

    def _join(self, node: int, beside: int) -> None:
        """Make `node` a joint of each skin that has the joint `beside`, bound in the same space as that."""
        for skin, binds in zip(self._skins, self._binds, strict=True):
            joints = skin["joints"]
            if node not in joints and beside in joints:
                binds.append(np.linalg.inv(self.rest(node)) @ self.rest(beside) @ binds[joints.index(beside)])
                binds[-1][3] = 0, 0, 0, 1
                joints.append(node)

    def _binds_of(self, skin: Json) -> list[Array]:
        count = len(skin["joints"])
        if "inverseBindMatrices" not in skin:
            return [np.eye(4)] * count
        return list(
            self._model.file.accessors.read(skin["inverseBindMatrices"], "MAT4")
            .reshape(-1, 4, 4)
            .swapaxes(1, 2)[:count]
        )

    def _stored(self, binds: Array, skin: Json) -> int:
        """An accessor for `binds`. It takes the place of the skin's old one, so that none is left unused."""
        json, old = self._file.json, skin.get("inverseBindMatrices")
        entry = {"componentType": 5126, "count": len(binds), "type": "MAT4"}
        view = self._file.view(binds.astype("<f4").tobytes())
        if old is None or sum(each.get("inverseBindMatrices") == old for each in json["skins"]) > 1:
            return self._file.add("accessors", entry | {"bufferView": view})
        old_view = json["accessors"][old].get("bufferView")
        if old_view is not None and sum(each.get("bufferView") == old_view for each in json["accessors"]) == 1:
            json["bufferViews"][old_view], view = json["bufferViews"].pop(), old_view
        json["accessors"][old] = entry | {"bufferView": view}
        return int(old)
