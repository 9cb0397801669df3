"""X3D 4.0 in XML: each actor an `HAnimHumanoid` with a skin, played by interpolators, which every X3D viewer runs.

A joint's `center` is in the whole figure at rest, not in its parent, and its `translation` is a shift from there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from numpy.typing import ArrayLike

from gambol.formats import bodies, hanim
from gambol.formats.ensemble import Animation, CastMember, Ensemble, Keys
from gambol.formats.names import distinct
from gambol.formats.rows import rows
from puppets import GambolError
from puppets.rotations import Array

LIMIT = 2_000_000  # keys, which as text take some 40 bytes each
DEEPEST = 300  # joints within one another; XML's writers and readers recurse
CLOCK = "clock"
NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_all(ensemble: Ensemble, path: Path, scale: float = 1.0) -> None:
    (animation,) = ensemble.animations
    root = Element("X3D", profile="Immersive", version="4.0")
    head, scene = SubElement(root, "head"), SubElement(root, "Scene")
    _node(head, "component", name="HAnim", level="1")
    _node(head, "meta", name="generator", content="Gambol")
    _node(scene, "WorldInfo", title=ensemble.title)
    _node(scene, "Background", skyColor="0.9 0.93 0.96")
    _viewpoint(scene, ensemble)
    _node(scene, "TimeSensor", DEF=CLOCK, cycleInterval=f"{animation.frames / animation.fps:.9f}", loop="true")
    taken = {CLOCK}
    for member, keys in zip(ensemble.members, animation.keys, strict=True):
        figure = _Humanoid(member, taken, scale)
        scene.append(figure.element())
        figure.animate(scene, animation, keys)
    indent(root)
    with path.open("wb") as file:
        ElementTree(root).write(file, "UTF-8", xml_declaration=True)
        file.write(b"\n")


def _node(parent: Element, tag: str, **fields: str) -> Element:
    return SubElement(parent, tag, {name: NOT_XML.sub("\ufffd", text) for name, text in fields.items()})


def _label(name: str, taken: set[str]) -> str:
    """A new DEF like `name`, in the few characters that X3D allows there."""
    return distinct([re.sub(r"^(?=\d)|\W", "_", name, flags=re.ASCII)], taken)[0]


def _numbers(values: ArrayLike, decimals: int = 6) -> str:
    table = np.asarray(values, float).reshape(-1, 1)
    return re.sub(r"(\.\d*?[1-9])0+\b|\.0+\b", r"\1", rows(table, [decimals], "", " ")).strip()


def _viewpoint(scene: Element, ensemble: Ensemble) -> None:
    """From the right, far enough to see the whole way, up to a point."""
    path = np.concatenate([keys.places[0] for keys in ensemble.animations[0].keys])
    size = max(float(np.ptp(member.puppet.places, axis=0).max()) for member in ensemble.members) or 1.0
    low, high = np.clip([path.min(axis=0), path.max(axis=0)], path[0] - 4 * size, path[0] + 4 * size)
    middle, back = (low + high) / 2, 0.8 * float(np.linalg.norm(high - low)) + 1.8 * size
    place, pivot = _numbers(middle - [back, 0, 0], 3), _numbers(middle, 3)
    _node(scene, "Viewpoint", description="side", position=place, orientation="0 1 0 -1.570796", centerOfRotation=pivot)


def _axis_angles(turns: Array) -> Array:
    sine = np.linalg.norm(turns[:, :3].astype(float), axis=1, keepdims=True)
    axes = np.where(sine > 1e-9, turns[:, :3] / np.maximum(sine, 1e-9), [0, 0, 1])
    return np.column_stack([axes, 2 * np.arctan2(sine, turns[:, 3:])])


class _Humanoid:
    def __init__(self, member: CastMember, taken: set[str], scale: float) -> None:
        self._member, self._puppet, self._taken, self._scale = member, member.puppet, taken, scale
        if max(len(member.puppet.between(0, joint)) for joint in range(len(member.puppet.joints))) > DEEPEST:
            raise GambolError(f"{member.name}'s joints are nested deeper than an X3D file's limit of {DEEPEST}")
        self._standard, self._parts = hanim.is_standard(member.puppet), hanim.parts(member.puppet)
        self._patches = bodies.patches(member.puppet, member.saddled, member.helmeted)
        self._label = _label(member.name, taken)
        self._labels = [self._unique(part.name) for part in self._parts]

    def _unique(self, name: str) -> str:
        return _label(f"{self._label}_{name}", self._taken)

    def element(self) -> Element:
        # Each level of articulation is a fixed set of joints, and −1 says that ours is none of them.
        fields = {"loa": "-1"} if self._standard else {"skeletalConfiguration": "CUSTOM"}
        if self._scale != 1:  # not by a `unit` statement, which viewers do not apply to interpolators
            fields["scale"] = _numbers([1 / self._scale] * 3, 9)
        fields |= {"name": self._label, "description": self._member.name, "version": "2.0"}
        figure = _node(Element(""), "HAnimHumanoid", DEF=self._label, **fields)
        self._skeleton(figure)
        listed = [("HAnimJoint", "joints"), ("HAnimSegment", "segments"), ("HAnimSite", "sites")]
        uses = [(tag, field, node.attrib["DEF"]) for tag, field in listed for node in figure.iter(tag)]
        self._skin(figure)
        for tag, field, label in uses:
            _node(figure, tag, USE=label, containerField=field)
        return figure

    def _joint(self, parent: Element, label: str, name: str, segment: str, place: Array) -> Element:
        joint = _node(parent, "HAnimJoint", DEF=label, name=name, center=_numbers(place * self._scale))
        _node(joint, "HAnimSegment", DEF=self._unique(segment), name=segment)
        return joint

    def _skeleton(self, figure: Element) -> None:
        puppet, made, hips = self._puppet, dict[int, Element](), None
        for number, (part, label, held) in enumerate(zip(self._parts, self._labels, self._holds(), strict=True)):
            parent, place = made.get(puppet.joints[number].parent, figure), puppet.places[number]
            if part.segment is None:
                _node(parent[0], "HAnimSite", DEF=label, name=part.name, translation=_numbers(place * self._scale))
                continue
            if self._standard and part.name in ("l_hip", "r_hip") and parent is made[0]:
                if hips is None:
                    hips = self._joint(parent, self._unique(hanim.HIPS[0]), *hanim.HIPS, puppet.places[0])
                parent = hips
            made[number] = self._joint(parent, label, part.name, part.segment, place)
            made[number].attrib |= held
        made[0].set("containerField", "skeleton")

    def _holds(self) -> Iterator[dict[str, str]]:
        """Each joint's vertices, and its weight in each."""
        joints = np.concatenate([np.zeros((0, 4)), *(patch.joints for patch in self._patches)])
        weights = np.concatenate([np.zeros((0, 4)), *(patch.weights for patch in self._patches)])
        for number in range(len(self._parts)):
            own = (weights * (joints == number)).sum(axis=1)
            held = np.flatnonzero(own)
            yield {"skinCoordIndex": _numbers(held), "skinCoordWeight": _numbers(own[held])} if len(held) else {}

    def _skin(self, figure: Element) -> None:
        if not self._patches:
            return
        points, normals = self._unique("skin_points"), self._unique("skin_normals")
        places = np.concatenate([patch.vertices for patch in self._patches]) * self._scale
        _node(figure, "Coordinate", DEF=points, containerField="skinCoord", point=_numbers(places, 5))
        vectors = np.concatenate([patch.normals for patch in self._patches])
        _node(figure, "Normal", DEF=normals, containerField="skinNormal", vector=_numbers(vectors, 4))
        first = 0
        for patch in self._patches:
            shape = _node(figure, "Shape", containerField="skin")
            colour = _numbers(patch.colour or self._member.colour, 4)
            _node(_node(shape, "Appearance"), "Material", diffuseColor=colour)
            corners = np.pad(patch.triangles + first, ((0, 0), (0, 1)), constant_values=-1)
            faces = _node(shape, "IndexedFaceSet", coordIndex=_numbers(corners))
            _node(faces, "Coordinate", USE=points)
            _node(faces, "Normal", USE=normals)
            first += len(patch.vertices)

    def animate(self, scene: Element, animation: Animation, keys: Keys) -> None:
        fractions = _numbers(np.arange(animation.frames) / animation.frames, 9)
        homes = np.vstack([self._puppet.places[0], self._puppet.offsets[1:]])
        for number, (part, label) in enumerate(zip(self._parts, self._labels, strict=True)):
            tracks = []
            if part.segment is not None and np.abs(keys.turns[:, number, :3]).max() > 1e-7:
                tracks.append(("Orientation", "rotation", _axis_angles(keys.turns[:, number])))
            if part.segment is not None and number in keys.places:
                tracks.append(("Position", "translation", (keys.places[number] - homes[number]) * self._scale))
            for kind, field, values in tracks:
                mover = self._unique(f"{part.name}_{field}")
                _node(scene, f"{kind}Interpolator", DEF=mover, key=fractions, keyValue=_numbers(values))
                _node(
                    scene, "ROUTE", fromNode=CLOCK, fromField="fraction_changed", toNode=mover, toField="set_fraction"
                )
                _node(scene, "ROUTE", fromNode=mover, fromField="value_changed", toNode=label, toField=f"set_{field}")
