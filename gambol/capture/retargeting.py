"""Retargeting: the motion of the figure grown from a BVH file, moved to another puppet. `foot_lock` comes after.

Both stand in their rest poses with every frame along the world's, so a joint simply takes its match's rotation in
the world. Where a limb's bone points another way at rest, as between an A-pose and hanging arms, that is added.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from gambol.rigs.figure import Rig
from gambol.rigs.joint_map import Roles
from puppets import GambolError, Pose, Puppet
from puppets.filters import smoothed
from puppets.rotations import Array, apply, from_vector, inverse, slerp
from puppets.vectors import swing, unit

ALIKE = np.cos(np.radians(20))  # legs whose bones differ by more at rest are of another build, and keep their own
SURE = 0.25  # the sine of the least bend from which a limb's plane can be told; a straighter one keeps its usual twist


def matches(body: Rig, puppet: Puppet) -> Roles:
    """The figure's joint for each of the puppet's that has one."""
    found = {name: body.roles[name] for name in puppet.names if name in body.roles}
    theirs = {leg.name: leg for leg in body.puppet.legs}
    for leg in puppet.legs:
        # A horse's fetlock is a dog's paw: the joints of like legs go by their order.
        if leg.name in theirs and not found.keys().isdisjoint(puppet.names[joint] for joint in leg.chain):
            other = theirs[leg.name].chain
            by_order = [other[min(n, len(other) - 1)] for n in range(len(leg.chain) - 1)] + [other[-1]]
            found = {puppet.names[a]: b for a, b in zip(leg.chain, by_order, strict=True)} | found
    return {puppet.names[0]: body.roles.get("pelvis", 0)} | found


def check(body: Rig, puppet: Puppet, file: object) -> None:
    """Refuse a puppet whose legs the file cannot drive."""
    found, theirs = matches(body, puppet), {leg.name for leg in body.puppet.legs}
    missing = [puppet.names[joint] for leg in puppet.legs for joint in leg.chain if puppet.names[joint] not in found]
    missing += [puppet.names[leg.toe] for leg in puppet.legs if leg.name not in theirs]
    if missing or len(found) < min(2, len(puppet.joints)):
        names = list(dict.fromkeys(missing or puppet.names[1:]))
        listed = ", ".join(names[:4]) + ", ..." * (len(names) > 4)
        raise GambolError(f"{file}: no joint is known to match the {puppet.name}'s {listed}; name them in a map file")


def is_the_same(body: Rig, puppet: Puppet) -> bool:
    """Whether the figure has this puppet's skeleton, at any size."""
    if not body.own or not body.roles.keys() >= set(puppet.names):
        return False
    places = body.puppet.places[[body.roles[name] for name in puppet.names]]
    return bool(np.abs((places - places[0]) * ratio(body, puppet) - (puppet.places - puppet.places[0])).max() < 1e-4)


def ratio(body: Rig, puppet: Puppet) -> float:
    """The puppet's size against the figure's: by the hips' height, or without legs by the matched joints' spread."""
    if puppet.legs:
        return puppet.hip_height / body.leg_length
    found = matches(body, puppet)
    ours, theirs = puppet.places[[puppet.index(name) for name in found]], body.puppet.places[list(found.values())]
    spread = float(np.linalg.norm(theirs - theirs[0]))
    return float(np.linalg.norm(ours - ours[0])) / spread if spread else 1.0


def copied(body: Rig, poses: Pose, puppet: Puppet) -> Pose:
    """The poses copied joint for joint, for a puppet of which `is_the_same` holds."""
    joints, scale = [body.roles[name] for name in puppet.names], ratio(body, puppet)
    scale = 1.0 if abs(scale - 1) < 1e-6 else scale
    local = poses.local[:, joints]
    local[:, 0] = poses.rotations[:, joints[0]]
    return Pose(puppet, local, poses.root * scale, None if poses.shifts is None else poses.shifts[:, joints] * scale)


def retargeted(body: Rig, poses: Pose, puppet: Puppet, fps: float) -> Pose:
    found = {puppet.index(name): joint for name, joint in matches(body, puppet).items()}
    rests = _alignments(body, puppet, found)
    world = {
        joint: poses.rotations[:, match] @ rests.get(joint, np.eye(3))
        for joint, match in found.items()
        if joint == 0 or len(puppet.joints[joint].limits)
    }
    _fill_gaps(puppet, world)
    for chain in [leg.chain for leg in puppet.legs] + [arm.chain for arm in puppet.arms]:
        if len(chain) == 3 and world.keys() >= set(chain[:2]) and len(puppet.joints[chain[1]].limits) == 1:
            world[chain[0]] = _twisted(puppet, chain, world[chain[0]], world[chain[1]], fps)

    local = np.tile(np.eye(3), (len(poses.root), len(puppet.joints), 1, 1))
    local[:, 0] = world[0]
    for number, joint in enumerate(puppet.joints[1:], 1):
        if number in world:
            local[:, number] = inverse(world[joint.parent]) @ world[number]
            if len(joint.limits) == 1:
                local[:, number] = _hinged(puppet, number, local[:, number])
        world[number] = world[joint.parent] @ local[:, number]

    # The root is placed so that the hips match, as rigs put their roots anywhere near them.
    hips = [leg.chain[0] for leg in puppet.legs] or [0]
    wanted = poses.positions[:, [found[hip] for hip in hips]].mean(axis=1) * ratio(body, puppet)
    wanted[:, 1] += (
        puppet.places[hips, 1] - body.puppet.places[[found[hip] for hip in hips], 1] * ratio(body, puppet)
    ).mean()
    return Pose(puppet, local, wanted - Pose(puppet, local, 0 * wanted).positions[:, hips].mean(axis=1))


def _alignments(body: Rig, puppet: Puppet, found: dict[int, int]) -> dict[int, Array]:
    """For limb joints, the turn from the puppet's rest to the figure's."""
    turns = {}
    for chain, least in [(leg.chain, ALIKE) for leg in puppet.legs] + [(arm.chain, -1.0) for arm in puppet.arms]:
        if not set(chain) <= found.keys():
            continue
        ours = unit(np.diff(puppet.places[list(chain)], axis=0))
        theirs = unit(np.diff(body.puppet.places[[found[joint] for joint in chain]], axis=0))
        if (ours * theirs).sum(axis=1).min() >= least and not (body.own and least == ALIKE):
            turn = np.eye(3)
            for joint, own, their in zip(chain, ours, theirs, strict=False):
                turns[joint] = turn = swing(turn @ own, their) @ turn
            if least != ALIKE:  # a hand goes with its forearm; a foot is flat in both
                turns[chain[-1]] = turn
    return turns


def _fill_gaps(puppet: Puppet, world: dict[int, Array]) -> None:
    """Give unmatched joints of a spine rotations in `world`, interpolated between their matched neighbours."""
    for lower in sorted(world)[1:]:
        gap = [int(puppet.parents[lower])]
        while gap[0] not in world:
            gap.insert(0, int(puppet.parents[gap[0]]))
        if not puppet.names[lower].startswith(("left_", "right_")):
            for step, joint in enumerate(gap[1:], 1):
                if len(puppet.joints[joint].limits):
                    world[joint] = slerp(world[gap[0]], world[lower], step / len(gap))


def _twisted(puppet: Puppet, chain: tuple[int, ...], upper: Array, lower: Array, fps: float) -> Array:
    """The upper bone, turned about itself until its hinge lies square to the plane in which the limb bends."""
    hinge = puppet.joints[chain[1]].axes[0]
    along, beyond = (unit(puppet.offsets[b]) for _, b in pairwise(chain))
    bent = apply(inverse(upper) @ lower, beyond)
    if np.abs((bent - beyond) @ hinge).max() < 1e-5:
        return upper
    ahead = unit(np.cross(hinge, along))
    bend = bent @ ahead + 1j * (bent @ np.cross(along, ahead))
    usual = np.angle((bend * np.abs(bend) ** 2).sum() + SURE**3 * len(bend) / 10)
    twist = usual + np.angle(smoothed(bend, 0.01 * fps) * np.exp(-1j * usual) + 2 * SURE * (1 - np.abs(bend)) ** 2)
    return upper @ from_vector(twist[:, None] * along)


def _hinged(puppet: Puppet, number: int, local: Array) -> Array:
    """The flexion, within its limits, that points the joint's bone most nearly as `local` does."""
    joint, children = puppet.joints[number], np.flatnonzero(puppet.parents == number)
    axis = joint.axes[0]
    bone = puppet.offsets[children[0]] if len(children) else joint.axes[1]
    bone = unit(bone - axis * (bone @ axis))
    bone = bone if bone.any() else joint.axes[1]
    bent = local @ bone
    low, high = np.radians(joint.limits[0])
    middle = (low + high) / 2
    angle = (np.arctan2(bent @ np.cross(axis, bone), bent @ bone) - middle + np.pi) % (2 * np.pi) - np.pi + middle
    return from_vector(angle.clip(low, high)[:, None] * axis)
