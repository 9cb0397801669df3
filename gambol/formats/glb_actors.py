"""Puppets as a glTF file's nodes, skins and meshes.

Every joint's frame is parallel to the world's at rest, so a bone's bind matrix is only a shift.
"""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import cache

import numpy as np

from gambol.formats import bodies
from gambol.formats.ensemble import CastMember, Keys
from gambol.formats.glb_clips import Tracks
from gambol.formats.glb_names import ActorNames
from gambol.formats.gltf import CORNERS, VERTICES, Builder, Json
from puppets import Puppet
from puppets.colours import Colour, to_hex
from puppets.rotations import Array
from puppets.skin.textures import Material

ROUGHNESS = 0.7


@dataclass(frozen=True)
class ActorNodes:
    top: int  # over its bones
    bones: list[int]  # one for each joint
    skin: list[int]  # the node with its mesh, if it has one. It belongs at the top of the scene, and takes no transform
    root: int | None  # the bone on the ground, if it has one
    scale: float

    def tracks(self, keys: Keys) -> Tracks:
        turns = {(bone, "rotation"): keys.turns[:, joint] for joint, bone in enumerate(self.bones)}
        return turns | {
            (self.bones[joint], "translation"): at * self.scale for joint, at in sorted(keys.places.items())
        }


class ActorWriter:
    """Adds actors to `file`, with `scale` units to the metre. Meshes and materials that are alike are shared."""

    def __init__(self, file: Builder, scale: float = 1.0) -> None:
        self._file, self._scale = file, scale
        self._shapes, self._image = cache(self._shapes_of), cache(self._image_of)

    def add(self, member: CastMember, names: ActorNames) -> ActorNodes:
        """Add an actor at rest, with any bone on the ground and any saddle bone that `names` has."""
        file, puppet = self._file, member.puppet
        top = file.add("nodes", {"name": names.node} | ({"scale": [member.size] * 3} if member.size != 1 else {}))
        root = self._bone(names.root, top, np.zeros(3)) if names.root else None
        bones = [self._bone(names.joints[0], top if root is None else root, puppet.places[0])]
        for joint, name, offset in zip(puppet.joints[1:], names.joints[1:], puppet.offsets[1:], strict=True):
            bones.append(self._bone(name, bones[joint.parent], offset))
        places = dict(zip(bones, puppet.places, strict=True))
        if root is not None:
            places[root] = np.zeros(3)
        if names.saddle:
            seat = puppet.seats[0]
            places[self._bone(names.saddle, bones[seat.joint], seat.place)] = puppet.places[seat.joint] + seat.place
        unbind = np.tile(np.eye(4), (len(places), 1, 1))
        unbind[:, 3, :3] = -np.array(list(places.values())) * self._scale  # by columns
        rig = {"name": member.name, "joints": list(places), "skeleton": bones[0] if root is None else root}
        skin = file.add("skins", rig | {"inverseBindMatrices": file.array(unbind)})
        primitives = [
            shape | {"material": self._material(member, patch)}
            for patch, shape in self._shapes(puppet, member.saddled, member.helmeted)
        ]
        if not primitives:
            return ActorNodes(top, bones, [], root, self._scale)
        mesh = self._file.shared("meshes", {"name": names.mesh, "primitives": primitives})
        holder = file.add("nodes", {"name": names.skin, "mesh": mesh, "skin": skin})
        return ActorNodes(top, bones, [holder], root, self._scale)

    def _bone(self, name: str, parent: int, offset: Array) -> int:
        place = ((offset * self._scale).round(9) + 0.0).tolist()
        bone = self._file.add("nodes", {"name": name, "translation": place})
        self._file.json["nodes"][parent].setdefault("children", []).append(bone)
        return bone

    def _shapes_of(self, puppet: Puppet, saddled: bool, helmeted: bool) -> list[tuple[bodies.Patch, Json]]:
        shapes, array = [], self._file.array
        for patch in bodies.patches(puppet, saddled, helmeted, textured=True):
            attributes = {
                "POSITION": array(patch.vertices * self._scale, target=VERTICES, bounded=True),
                "NORMAL": array(patch.normals, target=VERTICES),
                "JOINTS_0": array(patch.joints, "<u2", VERTICES),
                "WEIGHTS_0": array(patch.weights, target=VERTICES),
            }
            if patch.paint:
                attributes["COLOR_0"] = array(_linear(patch.paint.colours), target=VERTICES)
            if patch.paint and patch.paint.material.picture:
                attributes["TEXCOORD_0"] = array(patch.paint.uv, target=VERTICES)
            corners = array(patch.triangles.ravel(), "<u2" if len(patch.vertices) < 65535 else "<u4", CORNERS)
            shapes.append((patch, {"attributes": attributes, "indices": corners}))
        return shapes

    def _material(self, member: CastMember, patch: bodies.Patch) -> int:
        if patch.paint:
            return self._painted(patch.paint.material)
        colour = member.wears(patch.colour)
        name = f"{'coat' if patch.colour is None else 'paint'}_{to_hex(colour)[1:]}"
        surface = {"baseColorFactor": [*_linear(colour).tolist(), 1], "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
        return self._file.shared("materials", {"name": name, "pbrMetallicRoughness": surface})

    def _painted(self, material: Material) -> int:
        """A model's own material, as far as we read it."""
        surface: Json = {"metallicFactor": 0, "roughnessFactor": ROUGHNESS}
        if material.picture:
            sampler = self._file.shared("samplers", dict(zip(("wrapS", "wrapT"), material.wrap, strict=True)))
            texture = self._file.shared("textures", {"source": self._image(material.picture), "sampler": sampler})
            surface["baseColorTexture"] = {"index": texture}
        holes = {"alphaMode": "MASK", "alphaCutoff": material.cutoff} if material.cutoff else {}
        entry = {"pbrMetallicRoughness": surface, "doubleSided": material.is_double_sided}
        return self._file.shared("materials", entry | holes)

    def _image_of(self, picture: bytes) -> int:
        from PIL import Image

        with Image.open(io.BytesIO(picture)) as opened:
            kind = opened.get_format_mimetype()
            if kind not in ("image/png", "image/jpeg"):  # any other needs an extension
                opened.save(png := io.BytesIO(), "PNG")
                picture, kind = png.getvalue(), "image/png"
        return self._file.add("images", {"bufferView": self._file.view(picture), "mimeType": kind})


def _linear(colour: Colour | Array) -> Array:
    srgb = np.array(colour)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).round(6)
