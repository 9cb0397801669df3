"""An ordinary puppet grown from a file's skeleton, and the file's motion on it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gambol.formats.bvh_file import Recording
from gambol.rigs.flesh import COAT, flesh
from gambol.rigs.joint_map import ARM, LEG, SIDES, Roles
from gambol.rigs.measures import Measures
from gambol.rigs.standing import stand
from puppets import Pose, Puppet
from puppets.loading.masses import weigh
from puppets.rotations import Array, apply, inverse
from puppets.skeleton import Arm, Joint, Leg, other_side
from puppets.vectors import FORWARD, LEFT, UP, unit

FLEXING_FORWARD = ("hip", "scapula", "shoulder", "elbow", "hock", "ankle", "ball")
LOW, ASIDE = 0.15, 0.015  # of the figure's height: a foot is within this of the floor, and this far off the midline
UNDER_TOE, UNDER_ANKLE = 0.02, 0.07  # how far the sole is below each, as a share of its distance below the hip
FREE = np.tile([-180.0, 180.0], (3, 1))


@dataclass(frozen=True, eq=False)
class Rig:
    """A file's skeleton as a puppet, which has the file's joints in the file's order, and then its End Sites."""

    puppet: Puppet
    roles: Roles
    own: bool  # it is named and built as our puppets are, with joints on its soles
    bind: Array  # (joint, 3, 3): the file's frames in the puppet's rest pose

    @property
    def leg_length(self) -> float:
        """From hip to ground, or without legs half of its size."""
        return max(self.puppet.hip_height if self.puppet.legs else float(np.ptp(self.puppet.places)) / 2, 1e-3)


def grow(file: Recording, roles: Roles, own: bool, measures: Measures) -> Rig:
    standing = stand(file, roles, own, measures.turn[1])
    places = standing.places * measures.metres
    hub = roles.get("pelvis", 0)
    places[file.skeleton.line_to(hub)] = places[hub]
    places -= places[hub]
    if not any(role.endswith("_toe") for role in roles):
        roles = roles | _feet_by_shape(file, places)
    legs = _legs(file, roles, places, own)
    places[:, 1] -= _floor(places, legs, own)
    joints = tuple(map(Joint, file.names, file.parents, places, _axes(places, roles), [FREE] * len(places)))
    joints = tuple(joint if file.columns[n] else replace(joint, limits=FREE[:0]) for n, joint in enumerate(joints))
    arms = [
        Arm(side, tuple(roles[f"{side}_{part}"] for part in ARM))
        for side in SIDES
        if all(f"{side}_{part}" in roles for part in ARM)
    ]
    puppet = Puppet(file.path.stem, joints, legs=legs, arms=tuple(arms), colour=COAT)
    blobs = flesh(puppet, roles)
    joints = weigh(joints, [None] * len(joints), blobs, [1.0] * len(blobs), None)
    return Rig(replace(puppet, joints=joints, blobs=blobs), roles, own, standing.turns)


def poses_of(file: Recording, body: Rig, measures: Measures) -> Pose:
    """Every frame, in metres with Y up. Joints above the pelvis go along with it, so that a camera can follow."""
    puppet, parents = body.puppet, body.puppet.parents[1:]
    above = np.array(file.skeleton.line_to(body.roles.get("pelvis", 0)))
    local, places = file.local(), file.places() * measures.metres
    if len(above) > 1:
        world = file.poses()
        positions, rotations = world.positions, world.rotations
        for joint in np.flatnonzero(np.isin(puppet.parents, above)):
            local[:, joint] = inverse(rotations[:, above[-1]]) @ rotations[:, joint]
            arm = (positions[:, joint] - positions[:, above[-1]]) * measures.metres
            places[:, joint] = apply(inverse(rotations[:, above[-1]]), arm)
        local[:, above], places[:, above] = np.eye(3), 0
        local[:, 0], places[:, 0] = rotations[:, above[-1]], positions[:, above[-1]] * measures.metres
    bind = body.bind.copy()
    bind[above] = bind[above[-1]]
    outer = np.concatenate([measures.turn[None], bind[parents]])
    # Each joint's frame is turned to lie along the world's at rest, as in any puppet.
    local, places = outer @ local @ inverse(bind), np.einsum("jab,fjb->fja", outer, places)
    root, shifts = places[:, 0].copy(), places - puppet.offsets
    shifts[:, 0] = 0
    return Pose(puppet, local, root, shifts if np.abs(shifts).max() > 1e-7 else None)


def _feet_by_shape(file: Recording, places: Array) -> Roles:
    """For a skeleton with unknown names: its feet are its lowest tips, if there are one or two on each side."""
    height = np.ptp(places[:, 1])
    low = places[:, 1] < places[:, 1].min() + LOW * height
    feet: Roles = {}
    for side, sign in zip(SIDES, (1, -1), strict=True):
        own = low & (sign * places[:, 0] > ASIDE * height)
        entries = [
            joint
            for joint in np.flatnonzero(own).tolist()
            if joint and not own[file.skeleton.line_to(joint)[:-1]].any()
        ]
        tips = sorted(
            (min(file.skeleton.below(joint), key=lambda tip: places[tip, 1]) for joint in entries),
            key=lambda tip: places[tip, 2],
        )
        names = {1: [side], 2: [f"{side}_hind", f"{side}_fore"]}.get(len(tips), [])
        feet |= {f"{name}_toe": tip for name, tip in zip(names, tips, strict=False)}
    return feet


def _legs(file: Recording, roles: Roles, places: Array, own: bool) -> tuple[Leg, ...]:
    legs = []
    for role, toe in roles.items():
        name, twin = role.removesuffix("_toe"), roles.get(other_side(role))
        if name == role or other_side(role) == role or twin is None:
            continue
        heel = roles.get(f"{name}_heel")
        if all(f"{name}_{part}" in roles for part in LEG):
            chain = [roles[f"{name}_{part}"] for part in LEG]
            heel = heel if own or heel is not None else chain[-1]  # so that it leaves a person's prints
        else:
            line = [joint for joint in file.skeleton.line_to(toe)[:-1] if joint > file.skeleton.fork(toe, twin)]
            chain = [joint for joint in line if np.abs(places[joint] - places[file.parents[joint]]).max() > 1e-9]
        if len(chain) >= 2 and places[chain[0], 1] > places[toe, 1]:
            legs.append(Leg(name, tuple(chain), chain[1], toe, roles.get(f"{name}_ball"), heel))
    return tuple(sorted(legs, key=lambda leg: (leg.name.startswith("right"), places[leg.toe, 2])))


def _floor(places: Array, legs: tuple[Leg, ...], own: bool) -> float:
    """The height of the soles. In other programs' rigs the joints lie inside the foot, so it is lower than any."""
    if own or not legs:
        return float(places[:, 1].min())
    floors = []
    for leg in legs:
        hip, ankle, toe = places[[leg.chain[0], leg.chain[-1], leg.toe], 1]
        floors += [toe - UNDER_TOE * (hip - toe), ankle - UNDER_ANKLE * (hip - ankle) * (leg.chain[-1] != leg.toe)]
    return float(min(floors))


def _axes(places: Array, roles: Roles) -> list[Array]:
    """Flexion, twist and side bend, signed as in our puppets so that charts agree."""
    axes = [np.eye(3)] * len(places)
    for role, joint in roles.items():
        side, _, part = role.partition("_")
        mirror = -1 if side == "right" else 1
        flexion, twist = LEFT * (-1 if part in FLEXING_FORWARD else 1), UP
        if part == "shoulder" and f"{side}_scapula" in roles:
            flexion = LEFT
        if part in ("elbow", "wrist") and {f"{side}_elbow", f"{side}_wrist"} <= roles.keys():
            along = unit(places[roles[f"{side}_wrist"]] - places[roles[f"{side}_elbow"]])
            if along.any() and abs(along[2]) < 0.7:
                flexion, twist = unit(np.cross(along, FORWARD)), -unit(along * [1, 1, 0])
        axes[joint] = np.array([flexion, mirror * twist, mirror * FORWARD])
    return axes
