"""Closed-form inverse kinematics for legs.

A leg is a ball joint, a few hinges and a foot. Its hinges are first set as a gait or a move wants them. Then one
segment, the strut, turns against all the others until the leg is as long as it must be: a shank against its thigh,
a horse's humerus against scapula and forearm, its tibia against femur and cannon, so that stifle and hock flex
together. With s the sum of the other segments, b the strut and φ the opening between them,

    length² = |s|² + |b|² + 2 |s| |b| cos φ

gives φ. Last, the ball joint aims the whole chain at the foot.

Each leg is solved in a frame of its own, whose X is its hinges' axis. For an upright leg that is the body's frame. For
a sprawled one it is turned about the vertical, so that +Z points out along the leg (see `puppets/sprawl.py`). Such a
leg is an arch and no zigzag, so all of it below the knee is its strut.

Vectors in the leg's plane are complex numbers y + iz, so that a turn about +X is a product with e^(iθ).
All legs are solved at once: arrays are (..., leg) or (..., leg, joint).
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from puppets.easing import smoothstep, soft_excess
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, Z, about, apply, compose, has_any, inverse, length, phasor, turned
from puppets.skeleton import Leg, Puppet

STRAIGHT = math.radians(2)  # the least opening: at zero a knee's speed is unbounded
SOFT = math.radians(4)  # the last of the opening, over which the leg eases into its full reach
HIGH = math.radians(55)  # from straight down
CROUCH = 0.3  # of a hip's height: a sprawled body comes down no further for its feet, or its belly would drag
PIVOT = 0.15  # of a hip's height: the least distance inside it of the line that a sprawled leg's plane swings about


@dataclass(frozen=True, eq=False)
class LegChains:
    """A puppet's legs as arrays. A leg with fewer hinges than another is padded with ones that cannot turn."""

    tops: Array  # (leg,) the ball joints
    feet: Array  # (leg,) the joints that carry the feet
    hinges: Array  # (leg, hinge) joint numbers
    real: Array  # (leg, hinge) False for padding
    signs: Array  # (leg, hinge) +1 where flexion is about +X
    limits: Array  # (leg, hinge, 2) radians about +X
    segments: Array  # (leg, hinge + 1) complex, from each joint to the next
    width: Array  # (leg,) from the top joint to the foot along X
    strut: Array  # (leg, hinge + 1) 1 for the strut
    give: Array  # (leg, hinge) each hinge's turn as the opening grows
    way: Array  # (leg,) +1 if the strut turns about +X to open
    sprawled: Array  # (leg,) bool
    tips: Array  # (leg,) True where a sprawled leg's foot is a point on a hinge, and so turns with the leg's plane
    frames: Array | None  # (leg, 3, 3) each leg's own frame at rest; None if all are upright
    pivots: Array  # (leg,) how far inside its hip that line is, so that a foot never passes through it
    lowest: Array  # (leg,) the least height over its ankle to which a sprawled leg's hip may be brought down

    @cached_property
    def room(self) -> Array:
        """(2, leg, hinge): the limits as changes of the opening; a hinge that does not give sets none."""
        limits = np.sort(self.limits * self.give[..., None], axis=-1)
        return np.moveaxis(np.where(self.give[..., None] == 0, [-np.inf, np.inf], limits), -1, 0).astype(limits.dtype)

    @cached_property
    def real_hinges(self) -> Array:
        """The joint numbers of the hinges that are no padding."""
        return self.hinges[self.real]


@lru_cache(maxsize=32)
def rig(puppet: Puppet) -> LegChains:
    count, most = len(puppet.legs), max(len(leg.chain) for leg in puppet.legs) - 2
    hinges, signs, give = np.zeros((count, most), int), np.zeros((count, most)), np.zeros((count, most))
    segments, strut, way = np.zeros((count, most + 1), complex), np.zeros((count, most + 1)), np.ones(count)
    fans, spans = np.array([leg.fan for leg in puppet.legs]), np.zeros((count, 3))
    frames = about(Y, fans)
    for row, leg in enumerate(puppet.legs):
        offsets = puppet.offsets[list(leg.chain[1:])] @ frames[row]
        spans[row] = offsets.sum(axis=0)
        inner, at = leg.chain[1:-1], leg.chain.index(leg.strut)
        hinges[row, : len(inner)] = inner
        signs[row, : len(inner)] = [flexion_sign(puppet, leg, joint) for joint in inner]
        segments[row, : len(inner) + 1] = offsets[:, 1:] @ [1, 1j]
        strut[row, at : len(inner) + 1 if leg.fan else at + 1] = 1
        opening = np.angle(segments[row] @ strut[row] / (segments[row] @ (1 - strut[row])))
        way[row] = np.sign(opening) if abs(opening) > 0.2 else signs[row, at - 1]
        give[row, : len(inner)] = np.diff(strut[row])[: len(inner)] * way[row]
    tops, feet = (np.array([leg.chain[end] for leg in puppet.legs]) for end in (0, -1))
    limits = np.sort(np.radians(puppet.limits[hinges, 0]) * signs[..., None], axis=-1)
    heights = puppet.places[tops, Y]
    hinged = [leg.heel is leg.ball is None and len(puppet.joints[leg.chain[-1]].limits) == 1 for leg in puppet.legs]
    tips = (fans != 0) & hinged & (spans[:, Z] > PIVOT * heights)
    pivots = np.maximum(heights - spans[:, Z], PIVOT * heights) * ~tips
    planes = fans != 0, tips, frames if fans.any() else None, pivots
    lowest = -spans[:, Y] - CROUCH * heights
    return LegChains(
        tops, feet, hinges, signs != 0, signs, limits, segments, spans[:, X], strut, give, way, *planes, lowest
    )


def flexion_sign(puppet: Puppet, leg: Leg, joint: int) -> float:
    """+1 if that joint of the leg flexes about the leg's own +X, and −1 if about −X."""
    return float(np.rint(puppet.joints[joint].axes[0] @ about(Y, leg.fan)[:, X]))


@dataclass(frozen=True, eq=False)
class LegShape:
    """Legs with their hinges set, before the strut has turned."""

    rig: LegChains
    turns: Array  # (..., leg, hinge) radians about +X
    others: Array  # s
    strut: Array  # b
    opening: Array  # φ as set
    least: Array  # the range of φ that the joints' limits allow
    most: Array

    @cached_property
    def _terms(self) -> tuple[Array, Array]:
        s, b = np.abs(self.others), np.abs(self.strut)
        return s * s + b * b + self.rig.width**2, (s + s) * b

    def length(self, opening: Array) -> Array:
        """From the top joint to the foot, at an `opening`."""
        return np.sqrt(self._terms[0] + self._terms[1] * np.cos(opening))

    def opening_for(self, length: Array) -> Array:
        """The inverse of `length`, as far as the limits allow."""
        cosine = (length * length - self._terms[0]) / self._terms[1]
        return np.minimum(np.arccos(np.minimum(np.maximum(cosine, -1.0), 1.0)), self.most)

    @cached_property
    def full(self) -> Array:
        return self.length(self.least)

    @cached_property
    def reach(self) -> Array:
        """The greatest length that is met exactly."""
        return self.length(self.least + SOFT)

    @cached_property
    def shortest(self) -> Array:
        return self.length(self.most)

    def opening_toward(self, distance: Array, softness: Array | float) -> Array:
        """For a foot at `distance`. It eases into its full length over the last `SOFT`, and `softness` metres more."""
        return self.opening_for(distance - soft_excess(distance - self.full, self.full - self.reach + softness))


def shape(legs: LegChains, flexion: Array) -> LegShape:
    """Set the hinges to `flexion` (..., leg, hinge), in radians."""
    turns = np.minimum(np.maximum(flexion * legs.signs, legs.limits[..., 0]), legs.limits[..., 1])
    lower = legs.segments[:, 1:] * phasor(turns.cumsum(axis=-1, out=np.empty_like(turns)))
    strut = (lower * legs.strut[:, 1:]).sum(axis=-1)
    others = legs.segments[:, 0] + lower.sum(axis=-1) - strut
    opening = np.angle(strut / others) * legs.way
    given = turns * legs.give
    least = np.maximum(opening + (legs.room[0] - given).max(axis=-1), STRAIGHT)
    most = np.minimum(opening + (legs.room[1] - given).min(axis=-1), np.pi - STRAIGHT)
    return LegShape(legs, turns, others, strut, opening, least, np.maximum(most, least))


def shape_in(pose: Pose) -> LegShape:
    """The legs with their hinges set as they are in `pose`."""
    legs = rig(pose.puppet)
    hinges = pose.local[..., legs.hinges, :, :]
    if legs.frames is not None:
        hinges = inverse(legs.frames)[:, None] @ hinges @ legs.frames[:, None]
    return shape(legs, np.arctan2(hinges[..., 2, 1], hinges[..., 1, 1]) * legs.signs)


def swung(legs: LegChains, facing: Array, foot_world: Array) -> Array:
    """Each leg's frame, where `facing` would be an upright leg's. A sprawled one swings about Y to follow its foot."""
    if legs.frames is None:
        return facing
    frame = facing @ legs.frames
    foot_local = apply(inverse(frame), foot_world)
    return turned(frame, Y, sweep(foot_local[..., X], foot_local[..., Z] + legs.pivots, legs.width) * legs.sprawled)


def sweep(x: Array, z: Array, aside: Array) -> Array:
    """The turn about Y after which the point at `x` and `z` lies ahead, and `aside` along X."""
    return np.arctan2(x, z) - np.arcsin(np.clip(aside / (np.hypot(x, z) + 1e-12), -1, 1))


def following(frame: Array, foot_world: Array) -> tuple[Array, Array]:
    """A `frame` for `solve` that tips up with a high foot, whose leg would otherwise be wrung; and the foot in it."""
    foot_local = apply(inverse(frame), foot_world)
    if not has_any(foot_local[..., 1] > -math.cos(HIGH) * length(foot_world)):
        return frame, foot_local
    raised = np.arctan2(-foot_local[..., 2], -foot_local[..., 1])
    frame = turned(frame, X, raised * smoothstep((np.abs(raised) - HIGH) / 0.5))
    return frame, apply(inverse(frame), foot_world)


def solve(
    legs: LegShape, foot_local: Array, softness: Array | float | None = 0.0, frame: Array | None = None
) -> tuple[Array, Array]:
    """Reach for `foot_local` (..., leg, 3), the foot as seen from the top joint in a `frame` whose X is the hinges'.

    Returns the top joint's rotation, in the world if that frame is given and in the frame if not, and the hinges'
    turns about +X. Out of reach, the leg points at the foot. `softness` is None if no foot is near to that.
    """
    x, y, z = foot_local[..., 0], foot_local[..., 1], foot_local[..., 2]
    distance = length(foot_local) + 1e-12
    opening = legs.opening_for(distance) if softness is None else legs.opening_toward(distance, softness)
    change, width = opening - legs.opening, legs.rig.width
    chain = legs.others + legs.strut * phasor(change * legs.rig.way)

    across = width * width
    scale = np.sqrt(np.abs(chain) ** 2 + across) / distance
    down = np.sqrt(np.maximum((x * x + y * y) * scale**2 - across, 1e-12))
    outward = np.arctan2(x * down + y * width, x * width - y * down)  # the angle of (ix − y)(down − i·width)
    ahead, up, forward = z * scale, chain.real, chain.imag
    swing = np.arctan2(ahead * up + down * forward, ahead * forward - down * up)  # and of (i·ahead − down) / chain
    turns = np.multiply(change[..., None], legs.rig.give, order="F") + legs.turns
    return turned(turned(frame, Z, outward), X, swing), turns


def bend(local: Array, legs: LegChains, parent: Array, top: Array, turns: Array, foot: Array) -> None:
    """Write solved legs into `local`, given the world rotations of their parents and feet, and `top` from `solve`."""
    hinges, last = turned(None, X, turns[..., legs.real]), turned(top, X, turns.sum(axis=-1))
    if legs.frames is not None:  # from the legs' frames to the joints', which at rest are parallel to the world
        frames = legs.frames[np.nonzero(legs.real)[0]]
        top, last, hinges = top @ inverse(legs.frames), last @ inverse(legs.frames), frames @ hinges @ inverse(frames)
    local[..., legs.tops, :, :] = compose(inverse(parent), top)
    local[..., legs.real_hinges, :, :] = hinges
    local[..., legs.feet, :, :] = compose(inverse(last), foot)
