"""Keeping feet where they were put. Gaits, moves, captures and shoves all plant their feet with these steps.

1. `roll`: a foot tips over its heel or its toe, which stays in place. That says where its ankle must be.
2. `heel_rise`: a trailing foot that is slipping out of reach lifts its heel.
3. `hip_drop`: if that is not enough, the hip comes down.
4. The leg is bent to reach, by `ik.leg`. `plant` does that for a finished pose.
5. `limit_excess`, `take_off` and `confine`: the ball joints at the leg's ends are kept inside their limits.

Here the ankle is the joint that carries the foot, whatever the animal calls it. Arrays are (..., leg).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from puppets.easing import smoothstep, soft_excess
from puppets.ik import leg as leg_ik
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, about, apply, from_euler, has_any, inverse, phasor, slerp, turned, vectors
from puppets.skeleton import Puppet

TOES_FLAT = math.radians(40)  # jointed toes stay down until the heel has risen about this far
TIPTOE = math.radians(30)  # the most that a flat heel rises for want of reach
SHORTEST_LEVER = 0.15  # of the hip's height: a hoof is taken to be this long, or it would spin to gain any reach
FLATTEST = 0.5  # the sine of the least slope that a sprawled leg is taken to have
NEAR_LIMIT = math.radians(10)  # from this near to a limit, a joint eases away from it
SPARE = math.radians(2)  # and it stops this short of it


@dataclass(frozen=True, eq=False)
class BallJoints:
    """One ball joint of each leg."""

    numbers: Array
    frames: Array | None  # (leg, 3, 3): X, Y and Z lie along its flexion, twist and side bend; None for the body's own
    limits: Array  # (leg, 3, 2) radians about X, Z and Y, the order in which those turn

    @cached_property
    def ranges(self) -> tuple[Array, Array]:
        """(leg, 3) each: the middle of each range, and how far from it a joint may go."""
        return self.limits.mean(axis=-1), (self.limits[..., 1] - self.limits[..., 0]) / 2 - SPARE


@dataclass(frozen=True, eq=False)
class Soles:
    """The shape of each foot. Its points are complex, y + iz, from the middle of the sole, with z towards its toe."""

    middles: Array  # (leg, 2) x and z of the middle of each sole at rest
    half_length: Array
    ball: Array  # where the toes bend; the toe itself if they do not
    ankle: Array
    inset: Array  # from the sole to the ankle along X
    lever: Array  # metres of reach that the leg gains as the heel rises by a radian
    jointed: Array  # True where the toes bend
    balls: Array  # the numbers of the joints at which they do
    pointing: Array  # complex, z + ix: the way that the toes point at rest
    frames: Array | None  # (leg, 3, 3) the same as turns about Y; None if all point ahead
    ankles: BallJoints
    hips: BallJoints

    @cached_property
    def toe(self) -> Array:
        return 1j * self.half_length


@lru_cache(maxsize=32)
def soles(puppet: Puppet) -> Soles:
    rig, fans = leg_ik.rig(puppet), np.array([leg.foot_fan for leg in puppet.legs])
    frames = about(Y, fans)

    def places(joints: ArrayLike) -> Array:
        """(leg, 3): one joint of each foot, in that foot's frame."""
        return apply(inverse(frames), puppet.places[np.asarray(joints)])

    toes, ankles = places([leg.toe for leg in puppet.legs]), places(rig.feet)
    # A hoof or a paw has no heel joint; its heel lies a little behind its ankle.
    behind = ankles[:, 2] - 0.5 * np.abs(toes[:, 2] - ankles[:, 2])
    heels = places([leg.heel or leg.toe for leg in puppet.legs])[:, 2]
    middles = (toes[:, 2] + np.where([leg.heel is None for leg in puppet.legs], behind, heels)) / 2
    balls = places([leg.ball or leg.toe for leg in puppet.legs])
    ball, ankle = (points[:, 1] + 1j * (points[:, 2] - middles) for points in (balls, ankles))
    return Soles(
        middles=apply(frames, vectors(toes[:, 0], 0 * middles, middles))[:, ::2],
        half_length=toes[:, 2] - middles,
        ball=ball,
        ankle=ankle,
        inset=ankles[:, 0] - toes[:, 0],
        lever=np.maximum(0.8 * np.abs(ankle - ball), SHORTEST_LEVER * puppet.leg_length),
        jointed=np.array([leg.ball is not None for leg in puppet.legs]),
        balls=np.array([leg.ball for leg in puppet.legs if leg.ball is not None], int),
        pointing=phasor(fans),
        frames=frames if fans.any() else None,
        ankles=_ball_joints(puppet, rig.feet),
        hips=_ball_joints(puppet, rig.tops),
    )


def _ball_joints(puppet: Puppet, numbers: Array) -> BallJoints:
    """One that is written as a hinge is given no limits, as a planted leg may have to turn there every way."""
    axes = np.array([puppet.joints[joint].axes for joint in numbers])
    # Each axis is reversed if need be to agree with the leg's own, and the last to make the frame right-handed.
    signs = np.where(np.einsum("lij,lji->li", axes, about(Y, [leg.fan for leg in puppet.legs])) < -0.5, -1, 1)
    signs[:, 2] = np.sign(np.linalg.det(axes)) * signs[:, 0] * signs[:, 1]
    frames = inverse(axes * signs[..., None])
    limits = np.sort(np.radians(puppet.limits[numbers]) * signs[..., None], axis=-1)[:, [0, 2, 1]]
    limits[[len(puppet.joints[joint].limits) < 3 for joint in numbers]] = -9, 9
    return BallJoints(numbers, None if (frames == np.eye(3)).all() else frames, limits)


def roll(feet: Soles, pitch: Array, airborne: Array) -> tuple[Array, Array]:
    """Tip each foot by `pitch` radians: back over its heel, or forward over its ball and toe.

    Returns the ankle's place (..., leg, 3) in the frame of the flat sole, and how far the toes bend. `airborne` runs
    from 0 on the ground to 1 in mid-swing, where the pivot passes from toe to heel with no corner.
    """
    heel_up = soft_excess(pitch, 0.5 * airborne)
    toe, rolled = feet.toe, phasor(heel_up)
    over_toe, bent = toe + rolled * (feet.ankle - toe), 0.0 * pitch
    if feet.balls.size:
        bent = (heel_up - soft_excess(heel_up - TOES_FLAT, 0.5 * TOES_FLAT)) * (1 - airborne) * feet.jointed
        over_toe = over_toe + rolled * (phasor(-bent) - 1) * (feet.ball - toe)
    ankle = phasor(pitch - heel_up) * (over_toe + toe) - toe
    place = vectors(feet.inset, ankle.real, ankle.imag)
    return place if feet.frames is None else (feet.frames @ place[..., None])[..., 0], bent


def pitched(feet: Soles, lie: Array | None, pitch: Array) -> Array:
    """The rotation `lie`, or none, followed by a turn of `pitch` radians that tips each foot towards its toe."""
    if feet.frames is None:
        return turned(lie, X, pitch)
    return turned(feet.frames if lie is None else lie @ feet.frames, X, pitch) @ inverse(feet.frames)


def heel_rise(feet: Soles, shortfall: Array, pitch: Array) -> Array:
    """Radians to add to a foot's `pitch` to make up `shortfall` metres of reach. A steep foot gains little."""
    room = TIPTOE - 0.8 * TIPTOE * smoothstep(pitch / 1.5)
    return room * np.tanh(shortfall / feet.lever / room)


def hip_drop(to_hip: Array, length: Array, legs: leg_ik.LegChains | None = None) -> Array:
    """How far a hip must come down for a leg of `length` to span `to_hip` (..., leg, 3); negative if it could rise.

    A sprawled one of `legs` may lie so flat that no drop would do. It asks by what it lacks, up to a limit.
    """
    level, up = to_hip[..., 0] ** 2 + to_hip[..., 2] ** 2, to_hip[..., 1]
    squared = length * length
    drop = up - np.sqrt(np.maximum(squared - level, 0.2 * squared))
    if legs is None or legs.frames is None:
        return drop
    span = np.sqrt(level + up * up)
    asked = (span - length) * span / np.maximum(up, FLATTEST * span)
    return np.where(legs.sprawled, np.minimum(asked, up - legs.lowest), drop)


def bend_legs(local: Array, pose: Pose, spans: Array, feet: Array) -> None:
    """Write into `local` the legs of `pose`, bent to reach.

    `spans` (..., leg, 3) run from each leg's top joint to its ankle, and `feet` are the feet's rotations, in the world.
    """
    legs = leg_ik.rig(pose.puppet)
    frame, parent = (pose.rotations[..., joints, :, :] for joints in (legs.tops, pose.puppet.parents[legs.tops]))
    if legs.frames is not None:
        frame = leg_ik.following(leg_ik.swung(legs, frame, spans), spans)[0]
    top, turns = leg_ik.solve(leg_ik.shape_in(pose), apply(inverse(frame), spans), frame=frame)
    leg_ik.bend(local, legs, parent, top, turns, feet)


def plant(pose: Pose, like: Pose, numbers: Sequence[int], weight: ArrayLike = 1.0) -> Pose:
    """Bend the legs with these `numbers` so that their feet stand as in `like`; `weight` eases each leg in."""
    if not len(numbers):
        return pose
    puppet = pose.puppet
    parts = leg_ik.rig(puppet)
    spans = like.positions[..., parts.feet, :] - pose.positions[..., parts.tops, :]
    solved = pose.local.copy()
    bend_legs(solved, pose, spans / pose.size[..., None, None], like.rotations[..., parts.feet, :, :])

    local = pose.local.copy()
    weights = np.broadcast_to(weight, (*local.shape[:-3], len(numbers)))
    for column, number in enumerate(numbers):
        leg = puppet.legs[number]
        joints = list(leg.chain)
        if leg.ball is not None:
            joints.append(leg.ball)
            solved[..., leg.ball, :, :] = like.local[..., leg.ball, :, :]
        share, wanted = weights[..., column, None], solved[..., joints, :, :]
        whole = (share == 1).all()
        local[..., joints, :, :] = wanted if whole else slerp(local[..., joints, :, :], wanted, share)
    return replace(pose, local=local)


def limit_excess(local: Array, joints: BallJoints) -> tuple[Array, Array]:
    """(actor, leg, 3) each: the turns of `joints` about X, Z and Y, and how far they press into their limits."""
    angles, (middle, half) = _angles(local, joints), joints.ranges
    off = angles - middle
    return angles, np.copysign(soft_excess(np.abs(off) - half, NEAR_LIMIT), off)


def take_off(local: Array, joints: BallJoints, angles: Array, excess: Array) -> None:
    """Take `excess` off those joints' `angles` in `local`."""
    if has_any(excess):
        actors, numbers = strained = np.nonzero(excess.any(axis=-1))
        turn = from_euler(angles[strained] - excess[strained], "XZY")
        if joints.frames is not None:
            turn = joints.frames[numbers] @ turn @ inverse(joints.frames[numbers])
        local[actors, joints.numbers[numbers]] = turn


def confine(local: Array, joints: BallJoints, share: Array) -> None:
    """Stop the joints at their limits, by `share` (actor, leg), and leave alone any that are not close to one."""
    angles, limits = _angles(local, joints), joints.limits
    excess = soft_excess(angles - limits[..., 1], SPARE) - soft_excess(limits[..., 0] - angles, SPARE)
    take_off(local, joints, angles, excess * share[..., None])


def _angles(local: Array, joints: BallJoints) -> Array:
    """(actor, leg, 3): the turns about X, Z and Y that make each one's rotation."""
    turn = local[:, joints.numbers]
    if joints.frames is not None:
        turn = inverse(joints.frames) @ turn @ joints.frames
    x, y = np.arctan2(turn[..., 2, 1], turn[..., 1, 1]), np.arctan2(turn[..., 0, 2], turn[..., 0, 0])
    return vectors(x, np.arcsin(np.minimum(np.maximum(-turn[..., 0, 1], -1.0), 1.0)), y)
