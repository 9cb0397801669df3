"""What the bones of a rigged model are, which way it faces and how big it is. `understand_model` tells the steps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from gambol.rigs.anatomy import BodyPlan, understand
from gambol.rigs.bearings import UPS
from gambol.rigs.bone_skin import BoneSkin
from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.measures import check_height, model_units
from gambol.rigs.reading import is_a_person
from gambol.rigs.rehanging import body_tree, rerooted
from gambol.rigs.tree import NO_LENGTH, Line, Tree
from gambol.rigs.twins import mirror_normal
from puppets import GambolError, Puppet
from puppets.rotations import Array, length
from puppets.vectors import FORWARD, unit

if TYPE_CHECKING:
    from gambol.formats.gltf import Skinned

EAR_AHEAD = 0.8  # the cosine from straight ahead beyond which twins on a head are eyes or fangs
JAW_UNDER = 0.7  # the least cosine from straight down of a jaw's flesh, seen from the head's


@dataclass(frozen=True, eq=False)
class ModelPlan:
    """A model's body in our world: in metres, on the floor, facing +Z, with its pelvis over the origin."""

    tree: Tree  # of one frame. The pelvis is first, and each leaf is a tip.
    body: BodyPlan  # in the joints of `tree`
    bones: Array  # (joint,): the file's bone, or -1 for a tip that was made
    carriers: Array  # (bone,): the joint that it moves with, or -1 for a control that is no part of the body
    to_file: Array  # (4, 4): from our world to the file's
    metres: float  # to the file's unit
    units_guessed: bool

    @property
    def places(self) -> Array:
        return self.tree.frames[0]

    def chain(self, limb: FoundLimb) -> Line:
        """All its joints, from its top to its tip."""
        line = self.tree.line_to(limb.tip)
        return tuple(line[line.index(limb.top) :])

    @property
    def has_wings(self) -> bool:
        return self.body.winged

    @property
    def ears(self) -> tuple[Line, ...]:
        """The left and the right, each to its tip, or none: the longest twins that stand on the head."""
        ears = [
            line
            for line in self._on_the_head()
            if line[0] in self.tree.twins and self.places[line[-1], 0] > 0 and self._way(line)[2] < EAR_AHEAD
            if self.places[line[0], 1] > self.places[self.tree.parents[line[0]], 1]
        ]
        left = max(ears, key=lambda line: self.tree.reach[line[1]], default=None)
        return () if left is None or len(self.body.legs) > 2 else (left, self._longest(self.tree.twins[left[0]]))

    @property
    def jaw(self) -> int | None:
        """The bone that points forward from the head and has its flesh under the head's."""
        assert self.tree.skin is not None
        middles = self.tree.skin.middles
        drops = {
            line[0]: unit(middles[self.tree.parents[line[0]]] - middles[line[0]])[1]
            for line in self._on_the_head()
            if line[0] not in self.tree.twins and self._way(line)[2] > 0
        }
        return max((joint for joint in drops if drops[joint] > JAW_UNDER), key=drops.__getitem__, default=None)

    def _on_the_head(self) -> list[Line]:
        """The longest line from each bone that hangs from the head."""
        head = self.body.trunk.head if self.body.trunk else None
        children = [] if head is None else self.tree.children[head]
        return [self._longest(child) for child in children if self.tree.children[child]]

    def _longest(self, joint: int) -> Line:
        line = [joint]
        while children := self.tree.children[line[-1]]:
            line.append(max(children, key=lambda child: self.tree.reach[child]))
        return tuple(line)

    def _way(self, line: Line) -> Array:
        return unit(self.places[line[-1]] - self.places[line[0]])


def understand_model(skinned: Skinned, like: Puppet | None = None, height: float | None = None) -> ModelPlan:
    """`like` is a puppet whose build it has, and `height` is in metres. An error says what it lacks."""
    check_height(height)
    skin = BoneSkin.of(skinned.mesh, len(skinned.parents))
    if not skin.is_held.any():
        raise GambolError("none of its bones moves its mesh")
    found = body_tree(skinned.names, list(skinned.parents), skinned.rest[:, :3, 3], skin)
    legs, person = (len(like.legs), is_a_person(like)) if like and like.legs else (None, None)

    # A first reading finds its pelvis, from which our puppets hang, and a second finds the spine and tail from there.
    first = _standing(understand(found.tree, None, legs, person), like)
    assert first.trunk is not None
    found = rerooted(found, first.trunk.pelvis)
    body = _standing(understand(found.tree, first.up, legs, person, first.forward), like)

    axes, places = _axes(found.tree, body), found.tree.frames[0]
    if not skin.holds(places[0]):  # as when one bone on the ground carries a spider's body
        places[0] = places[[limb.top for limb in body.legs[-1]]].mean(axis=0)
    heights = skinned.mesh.vertices @ axes[1]
    origin = np.array([_tops(found.tree, body).mean(axis=(0, 1)) @ axes[0], heights.min(), places[0] @ axes[2]]) @ axes
    tall = float(np.ptp(heights))
    metres = height / tall if height else model_units(tall, body.person)
    to_file = np.eye(4)
    to_file[:3] = np.column_stack([axes.T / metres, origin])
    tree = _moved(found.tree, origin, axes * metres)
    tree.frames[0, 0, 0] = 0  # the pelvis turns about the middle, wherever its bone starts
    body = replace(body, up="y", forward=FORWARD, doubt=first.doubt)
    return ModelPlan(tree, body, found.bones, found.carriers, to_file, metres, not height and metres != 1)


def _standing(body: BodyPlan, like: Puppet | None) -> BodyPlan:
    if not body.legs:
        raise GambolError(f"no legs were found in it: {body.doubt}")
    if like and like.legs and len(like.legs) != 2 * len(body.legs):
        raise GambolError(f"{2 * len(body.legs)} legs were found in it, and the {like.name} has {len(like.legs)}")
    return body


def _tops(tree: Tree, body: BodyPlan) -> Array:
    """(side, girdle, 3): the tops of its limbs; or their middles, where left and right start at one place."""
    girdles = *body.legs, *filter(None, [body.arms])
    tops, middles = tree.frames[0, np.transpose([[(limb.top, limb.middle) for limb in girdle] for girdle in girdles])]
    return np.where((length(tops[0] - tops[1]) > NO_LENGTH * tree.size)[:, None], tops, middles)


def _axes(tree: Tree, body: BodyPlan) -> Array:
    """(3, 3): its left, up and forward in the file, from the upright plane that best mirrors its hips and shoulders."""
    up, tops = UPS[body.up], _tops(tree, body)
    lefts, rights = tops - (tops @ up)[..., None] * up
    if length((lefts - rights).sum(axis=0)) <= NO_LENGTH * tree.size:
        raise GambolError("its left and right bones are not side by side, so which way it faces cannot be told")
    left = mirror_normal(lefts, rights)
    left *= np.sign(left @ (lefts - rights).sum(axis=0))
    return np.array([left, up, np.cross(left, up)])


def _moved(tree: Tree, origin: Array, axes: Array) -> Tree:
    assert tree.skin is not None
    areas = tree.skin.areas * (axes[0] @ axes[0])
    skin = replace(tree.skin, points=(tree.skin.points - origin) @ axes.T, areas=areas)
    return replace(tree, frames=(tree.frames - origin) @ axes.T, skin=skin)
