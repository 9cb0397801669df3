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
from gambol.rigs.tree import Line, Tree
from puppets import GambolError, Puppet
from puppets.rotations import Array, length
from puppets.vectors import unit

if TYPE_CHECKING:
    from gambol.formats.gltf import Skinned

WING = 1.5  # a wing is at least so many legs long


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
        arms, leg = self.body.arms, self.body.legs[-1][0]
        if arms is None or self.body.person:
            return False
        arm_length, leg_length = (self.tree.lengths[list(self.chain(limb)[1:])].sum() for limb in (arms[0], leg))
        return len(self.body.legs) > 1 or bool(arm_length > WING * leg_length)

    @property
    def ears(self) -> tuple[Line, ...]:
        """The left and the right, each to its tip, or none: the longest twin lines from the top or back of the head."""
        lines = [line for line in self._on_the_head() if len(line) > 1]
        lefts = [line for line in lines if self._way(line)[2] < 0.7 and self.places[line[0], 0] > 0.01 * self.tree.size]
        for left in sorted(lefts, key=lambda line: -self.tree.reach[line[1]]):
            gaps = [length(self.places[line[0]] - self.places[left[0]] * [-1, 1, 1]) for line in lines]
            if (
                min(gaps) < 0.5 * self.places[left[0], 0]
                and self.places[left[0], 1] > self.places[self.tree.parents[left[0]], 1]
            ):
                return left, lines[int(np.argmin(gaps))]
        return ()

    @property
    def jaw(self) -> int | None:
        """The lowest bone that points forward from the middle of the head, if it is under the head's own flesh."""
        skin, head = self.tree.skin, self.body.trunk and self.body.trunk.head
        if skin is None or head is None:
            return None
        jaws = [
            line[0]
            for line in self._on_the_head()
            if len(line) > 1 and abs(self.places[line[0], 0]) < 0.01 * self.tree.size and self._way(line)[2] > 0.3
            if np.cross(skin.middles[head] - self.places[head], self.places[line[0]] - self.places[head])[0] > 0
            and len(self.tree.children[head]) > 1 and unit(skin.middles[line[0]] - skin.middles[head])[1] < -0.5
        ]  # fmt: skip
        return min(jaws, key=lambda joint: skin.middles[joint, 1], default=None)

    def _on_the_head(self) -> list[Line]:
        """The longest line from each joint that hangs from the head."""
        head = self.body.trunk and self.body.trunk.head
        lines = [[child] for child in self.tree.children[head]] if head is not None else []
        for line in lines:
            while children := self.tree.children[line[-1]]:
                line.append(max(children, key=lambda child: self.tree.reach[child]))
        return [tuple(line) for line in lines]

    def _way(self, line: Line) -> Array:
        return unit(self.places[line[-1]] - self.places[line[0]])


def understand_model(skinned: Skinned, like: Puppet | None = None, height: float | None = None) -> ModelPlan:
    """`like` is a puppet whose build it has, and `height` is in metres. An error says what it lacks."""
    check_height(height)
    skin = BoneSkin.of(skinned.mesh, len(skinned.parents))
    if not skin.is_held.any():
        raise GambolError("none of its bones moves its mesh")
    found = body_tree(skinned.names, list(skinned.parents), skinned.rest[:, :3, 3], skin)
    build = (len(like.legs), is_a_person(like)) if like and like.legs else ()

    # A first reading finds its axes and its pelvis. The second is in our axes, so no turn of the file can sway it.
    body = _standing(understand(found.tree, None, *build), like)
    assert body.trunk is not None
    axes = _axes(found.tree, body)
    found = rerooted(found, body.trunk.pelvis)
    heights = skinned.mesh.vertices @ axes[1]
    hips = found.tree.frames[0, _twins(understand(found.tree, body.up, *build))].mean(axis=(0, 1))
    origin = np.array([hips @ axes[0], heights.min(), found.tree.frames[0, 0] @ axes[2]]) @ axes
    body = _standing(understand(_moved(found.tree, origin, axes), "y", *build), like)

    tall = float(np.ptp(heights))
    metres = height / tall if height else model_units(tall, body.person)
    to_file = np.eye(4)
    to_file[:3] = np.column_stack([axes.T / metres, origin])
    tree = _moved(found.tree, origin, axes * metres)
    return ModelPlan(tree, body, found.bones, found.carriers, to_file, metres, not height and metres != 1)


def _standing(body: BodyPlan, like: Puppet | None) -> BodyPlan:
    if not body.legs:
        raise GambolError(f"no legs were found in it: {body.doubt}")
    if like and like.legs and len(like.legs) != 2 * len(body.legs):
        raise GambolError(f"{2 * len(body.legs)} legs were found in it, and the {like.name} has {len(like.legs)}")
    return body


def _twins(body: BodyPlan) -> Array:
    """(girdle, side): the tops of its limbs."""
    return np.array([[limb.top for limb in girdle] for girdle in (*body.legs, *filter(None, [body.arms]))])


def _axes(tree: Tree, body: BodyPlan) -> Array:
    """(3, 3): its left, up and forward in the file. Left is square to the plane that mirrors its hips and shoulders."""
    up, (lefts, rights) = UPS[body.up], tree.frames[0, _twins(body).T]
    forward = unit(np.cross((lefts - rights).sum(axis=0), up))
    return np.array([np.cross(up, forward), up, forward])


def _moved(tree: Tree, origin: Array, axes: Array) -> Tree:
    assert tree.skin is not None
    areas = tree.skin.areas * (axes[0] @ axes[0])
    skin = replace(tree.skin, points=(tree.skin.points - origin) @ axes.T, areas=areas)
    return replace(tree, frames=(tree.frames - origin) @ axes.T, skin=skin)
