"""A model's skeleton and mesh in any pose, and the steps that take it from its bind pose to a natural stance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gambol.formats.gltf import Skinned
from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.model_plan import ModelPlan
from puppets.rotations import Array, X, Y, Z, about, apply, from_vector, length
from puppets.vectors import FORWARD, LEFT, UP, swing, unit

SIDES = np.array([[1, 1, 1], [-1, 1, 1]])  # what makes a direction on the left into that of each side
ARM_SPREAD = math.radians(8), math.radians(60)  # the least and most that a hanging arm slopes out from the body
ARM_ROOM = 0.06  # of its length: from the body to an arm's bones
LOWEST_HAND = 0.8  # of the way from the shoulder to the ground
WIDEST_STANCE = 1.3  # a person's ankles are at most this many times as far apart as his hips
BELLY_ROOM = 0.15  # of the legs' length: the least gap under the trunk
SQUATTING = 0.6  # of its bones' lengths: a leg that is folded shorter has no room to step
FARTHEST_OUT = 0.76  # of its bones' lengths: a sprawled foot that stands further out is drawn in, for room to turn
STRETCHED = 0.95  # of its bones' lengths: a bent leg is straightened no further to stand
STRIDING = 0.08  # of their length: legs that differ by more from mirror images are not standing
HELD_OUT = 0.6  # the share of its length by which an arm must point sideways to be in a T-pose or an A-pose
SHORT_ARM = np.array([0.3, -0.9, -0.1]), np.array([0.0, -0.45, 0.9])  # a dinosaur's left upper arm and forearm
TAIL_SWING = math.radians(14)  # how far a tail can swing down before it meets the ground
GALLOPING_SWING = math.radians(48)  # and one that four legs carry high, as their hips tuck under at a gallop
LEVEL_TAIL = math.radians(25)  # a tail that is this near to level from root to tip was only modelled so
LONGEST_HANGING = 0.95  # of the height of its root: a longer tail would drag
HANGING = np.radians([25, 65, 85, 90])  # below the level: a hanging tail, from its root to its tip
FOLDED = np.array([0.12, 0.16, -1.0])  # the way that a folded left wing points
RAISED_NECK = math.radians(40)  # above the level, as a walking bird holds it
OFF_MIDLINE = 0.04  # of a wing's span from the midline: how far out its root is, at least
DRAPED = math.radians(35)  # how far a folded wing's leading edge is turned down the flank


class PosedModel:
    """Joints are those of `plan.tree`, and places are in our world."""

    def __init__(self, plan: ModelPlan, skinned: Skinned) -> None:
        self.plan, self.tree, self.mesh = plan, plan.tree, skinned.mesh
        self.moves = np.tile(np.eye(4), (len(self.tree.parents), 1, 1))  # each joint's, from the bind pose
        self.to_file = plan.to_file.copy()
        self.bones = np.linalg.inv(plan.to_file) @ skinned.rest  # (bone, 4, 4) before any move
        # (vertex, 4) and (vertex, 4, 3): the joints that `mesh.weights` are for, and where each holds the vertex.
        self.owners, frames = np.maximum(plan.carriers[self.mesh.joints], 0), self.bones[self.mesh.joints, :3]
        self._held = apply(frames[..., :3], skinned.in_bones) + frames[..., 3]

    @property
    def places(self) -> Array:
        return apply(self.moves[:, :3, :3], self.tree.frames[0]) + self.moves[:, :3, 3]

    def held(self, which: Array | slice) -> Array:
        """(vertex, 4, 3): where each of its owners would put those vertices."""
        moves = self.moves[self.owners[which], :3]
        return apply(moves[..., :3], self._held[which]) + moves[..., 3]

    def vertices(self, which: Array | slice = slice(None)) -> Array:
        return (self.held(which) * self.mesh.weights[which][..., None]).sum(axis=1)

    def normals(self) -> Array:
        turns = self.moves[:, :3, :3] @ self.plan.to_file[:3, :3].T
        return unit(np.einsum("vk,vkab,vb->va", self.mesh.weights, turns[self.owners], self.mesh.normals))

    def belly(self) -> float:
        """The height of the lowest skin that is on no limb, and not on the tail."""
        body = self.plan.body
        tops = [limb.top for pair in (*body.legs, body.arms or ()) for limb in pair]
        tops += body.trunk.tail[:1] if body.trunk else ()
        return float(self.vertices(np.sum([self.share(top) for top in tops], axis=0) < 0.1)[:, Y].min(initial=np.inf))

    def share(self, top: int) -> Array:
        """(vertex,): how much of each belongs to the joint `top` and those below it."""
        is_below = np.zeros(len(self.moves), bool)
        is_below[self.tree.below(top)] = True
        return (self.mesh.weights * is_below[self.owners]).sum(axis=1)

    def flesh(self, top: int) -> Array:
        """(point, 3): the vertices that mostly belong to `top` and the joints below it; with none, those joints."""
        own = self.share(top) > 0.5
        return self.vertices(own) if own.any() else self.places[self.tree.below(top)]

    def way(self, upper: int, lower: int) -> Array:
        places = self.places
        return unit(places[lower] - places[upper])

    def turn(self, joint: int, rotation: Array) -> None:
        """Turn a joint and all that it carries about its own place."""
        move, place = np.eye(4), self.places[joint]
        move[:3, :3], move[:3, 3] = rotation, place - rotation @ place
        below = self.tree.below(joint)
        self.moves[below] = move @ self.moves[below]

    def aim(self, upper: int, lower: int, way: Array) -> None:
        self.turn(upper, swing(self.way(upper, lower), unit(way)))

    def reach(self, top: int, middle: int, foot: int, target: Array, bends: Array) -> None:
        """Bend a leg at `middle` to put its `foot` at `target`, unturned. If straight, it folds about `bends`."""
        hip, knee, ankle = self.places[[top, middle, foot]]
        before = self.moves[foot, :3, :3].copy()
        upper, lower, span = (float(length(each)) for each in (knee - hip, ankle - knee, target - hip))
        across = np.cross(unit(knee - hip), unit(ankle - knee))
        axis = unit(across) if length(across) > 0.1 else bends
        bent = math.atan2(across @ axis, unit(knee - hip) @ unit(ankle - knee))
        wanted = math.acos(np.clip((span**2 - upper**2 - lower**2) / (2 * upper * lower), -1, 1))
        self.turn(middle, from_vector(axis * (wanted - bent)))
        self.aim(top, foot, target - hip)
        self.turn(foot, before @ self.moves[foot, :3, :3].T)


def lower_arms(posture: PosedModel, arms: Sequence[FoundLimb], is_person: bool) -> None:
    """Bring arms down from a T-pose: a person's to his sides, and an animal's bent before its chest."""
    body = posture.vertices(posture.share(arms[0].top) + posture.share(arms[1].top) < 0.1)
    for arm, mirror in zip(arms, SIDES, strict=True):
        if is_person:
            way = about(Z, _spread(posture, arm, body)) @ -UP * mirror
            posture.aim(arm.top, arm.middle, way)
            posture.aim(arm.middle, arm.end, way)
        elif abs(posture.way(arm.top, arm.end)[X]) > HELD_OUT:
            posture.aim(arm.top, arm.middle, SHORT_ARM[0] * mirror)
            posture.aim(arm.middle, arm.end, SHORT_ARM[1] * mirror)


def _spread(posture: PosedModel, arm: FoundLimb, body: Array) -> float:
    """Radians out from the vertical at which an arm hangs clear of the `body`'s points, and of the ground."""
    shoulder, elbow, wrist, tip = posture.places[[arm.top, arm.middle, arm.end, arm.tip]]
    upper, whole = length(elbow - shoulder), length(elbow - shoulder) + length(wrist - elbow) + length(tip - wrist)
    out, down = np.abs(body[:, X]) - abs(shoulder[X]), shoulder[Y] - body[:, Y]
    beside = (down > upper) & (np.hypot(out, down) < whole)
    clear = np.arctan2(out[beside] + ARM_ROOM * whole, down[beside]).max(initial=0)
    return float(np.clip(max(clear, math.acos(min(LOWEST_HAND * shoulder[Y] / whole, 1))), *ARM_SPREAD))


def wing_root(posture: PosedModel, wing: FoundLimb) -> int:
    """The first of a wing's joints that is off the midline."""
    line = posture.tree.line_to(wing.tip)
    out = np.abs(posture.tree.frames[0, line, X])
    return line[int(np.argmax(out > OFF_MIDLINE * out.max()))]


def fold_wings(posture: PosedModel, wings: Sequence[FoundLimb]) -> None:
    """Lay spread wings back along the flanks. Each turns as one piece, as a wing's skin tears if it is pleated."""
    for wing, mirror in zip(wings, SIDES, strict=True):
        root = wing_root(posture, wing)
        if abs(posture.way(root, wing.tip)[X]) > HELD_OUT:
            posture.aim(root, wing.tip, FOLDED * mirror)
            posture.turn(root, about(Z, -DRAPED * mirror[X]))


def raise_neck(posture: PosedModel, neck: int, head: int) -> None:
    """Lift a neck that is stretched out for flight, and keep the head level."""
    lift = max(RAISED_NECK - math.asin(posture.way(neck, head)[Y]), 0)
    posture.turn(neck, about(X, -lift))
    posture.turn(head, about(X, lift))


def stand_on_soles(posture: PosedModel, legs: Sequence[FoundLimb], feet: Sequence[int], is_person: bool) -> None:
    """Put every sole on the ground, and each pair of feet side by side. `legs` are in pairs, left first."""
    middles = posture.places[list(feet)].reshape(-1, 2, 3)
    for left, right in zip(legs[::2], legs[1::2], strict=True):
        _mirror_a_stride(posture, left, right)
    places = posture.places
    targets = places[list(feet)] - np.outer([posture.flesh(leg.middle)[:, Y].min() for leg in legs], UP)
    tops = places[[leg.top for leg in legs]]
    level = (middles * SIDES).mean(axis=1)[:, ::2]
    if is_person:
        level[:, 0] = np.minimum(level[:, 0], WIDEST_STANCE * np.abs(tops[:, X]).mean())
    targets[:, ::2] = (level[:, None] * SIDES[:, ::2]).reshape(-1, 2)

    # The trunk goes up until its belly is clear of the ground and no leg squats, as far as every leg can reach.
    knees, ankles = places[[leg.middle for leg in legs]], places[list(feet)]
    whole, out = length(knees - tops) + length(ankles - knees), (targets - tops) * [1, 0, 1]
    apart = np.minimum(length(out), FARTHEST_OUT * whole)
    targets += unit(out) * apart[:, None] - out
    spans = np.array([SQUATTING * whole, np.maximum(length(ankles - tops), STRETCHED * whole)])
    least, most = targets[:, Y] - tops[:, Y] + np.sqrt(np.maximum(spans**2 - apart**2, 0))
    wanted = max(BELLY_ROOM * whole.mean() - posture.belly(), least[spans[0] > apart].max(initial=0))
    posture.moves[:, Y, 3] += min(wanted, most.min())
    for number, (leg, foot, target) in enumerate(zip(legs, feet, targets, strict=True)):
        is_fore = len(legs) == 4 and number < 2
        if foot != leg.middle:
            posture.reach(leg.top, leg.middle, foot, target, -LEFT if is_fore else LEFT)


def centre(posture: PosedModel, legs: Sequence[FoundLimb], root: Array) -> None:
    """Move our origin, about which the body turns, to the rig's `root` if that is among its feet, or amid them."""
    feet = np.concatenate([posture.flesh(leg.middle) for leg in legs])
    soles = posture.places[[leg.tip for leg in legs], Z]
    middle = root[Z] if feet[:, Z].min() <= root[Z] <= feet[:, Z].max() else soles.mean()
    posture.moves[:, Z, 3] -= middle
    posture.to_file[:, 3] += middle * posture.to_file[:, Z]


def _mirror_a_stride(posture: PosedModel, *pair: FoundLimb) -> None:
    """If a model was saved in mid-stride, pose the leg that is lifted as the mirror image of the one that is down."""
    down, up = (posture.plan.chain(leg) for leg in sorted(pair, key=lambda leg: posture.flesh(leg.middle)[:, Y].min()))
    places = posture.places
    if len(down) == len(up):
        one, other = (places[list(line[:-1])] - places[line[0]] for line in (down, up))
        if length(one * SIDES[1] - other).max() > STRIDING * length(one).max():
            for model, bone in zip(pairwise(down), pairwise(up), strict=True):
                posture.aim(*bone, posture.way(*model) * SIDES[1])


def sticks_out(posture: PosedModel, tail: Sequence[int]) -> bool:
    """Whether a tail is held level, and is short enough to hang."""
    root = posture.places[tail[0]]
    is_short = length(posture.flesh(tail[0]) - root).max() < LONGEST_HANGING * root[Y]
    return bool(is_short and abs(math.asin(posture.way(tail[0], tail[-1])[Y])) < LEVEL_TAIL)


def hang_tail(posture: PosedModel, tail: Sequence[int]) -> None:
    """Let a tail hang as a horse's does."""
    slopes = np.interp(np.linspace(0, 1, len(tail) - 1), np.linspace(0, 1, len(HANGING)), HANGING)
    for (upper, lower), slope in zip(pairwise(tail), slopes, strict=True):
        posture.aim(upper, lower, about(X, -slope) @ -FORWARD)


def lift_tail(posture: PosedModel, tail: Sequence[int]) -> None:
    """Raise a tail that lies on the ground or near it, so that it has room to swing."""
    root = posture.places[tail[0]]
    points = posture.flesh(tail[0]) - root
    reach = np.hypot(points[:, Y], points[:, Z])
    far = (reach > root[Y]) & (points[:, Z] < 0)
    if far.any():
        room = np.arcsin(root[Y] / reach[far]) - np.arctan2(-points[far, Y], -points[far, Z])
        is_carried = len(posture.plan.body.legs) == 2 and room.min() > LEVEL_TAIL
        posture.turn(tail[0], about(X, max((GALLOPING_SWING if is_carried else TAIL_SWING) - room.min(), 0)))
