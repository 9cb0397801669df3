"""The shape of a foot, read from its blobs. It decides the foot's print, its share of the support and its sound."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from puppets import Puppet
from puppets.rotations import Array
from puppets.solids import solids

OVALS = 6  # the most that a print is made of
# In leg lengths:
DEPTH = 0.025  # to which a foot is pressed into the ground for its print
SMALLEST = 0.05  # print, or a spider's would not show
# Against the foot's length:
ROUND = 0.8  # the least width of a hoof or a pad
TINY = 0.15  # a blob that leaves less than this is left out
SHOWING = 1.2  # an oval shows if it reaches this many of a larger one's radii from that one's middle
HARD = 0.5  # a foot whose blobs melt into its skin no more than this is of horn
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Foot(IntEnum):
    HOOF = 1  # round and hard
    SOLE = 2  # with a heel
    PAW = 3  # one oval that is longer than wide, and soft
    TOES = 4  # several blobs that spread apart
    PAD = 5  # a plain oval: round and soft, as an elephant's, or on a sprawled leg
    TIP = 6  # the point of an insect's leg


def _oval(x: float, z: float, long: float, short: float, degrees: float = 0) -> list[float]:
    return [x, z, long * np.sin(np.radians(degrees)), long * np.cos(np.radians(degrees)), short / long]


def _mirrored(*ovals: list[float]) -> list[list[float]]:
    return [each for x, z, dx, dz, ratio in ovals for each in ([x, z, dx, dz, ratio], [-x, z, -dx, dz, ratio])]


# Blobs give a hoof or a paw only its outline. Within that, from -1 to 1, its wall or its pads are drawn.
WITHIN = {
    Foot.HOOF: np.array(
        [_oval(0, 0.68, 0.62, 0.32, 90), *_mirrored(_oval(0.58, 0.38, 0.6, 0.3, -33), _oval(0.7, -0.3, 0.66, 0.26, 12))]
    ),
    Foot.PAW: np.array(
        [_oval(0, -0.5, 0.62, 0.48, 90), *_mirrored(_oval(0.3, 0.7, 0.3, 0.26), _oval(0.75, 0.18, 0.3, 0.25, 15))]
    ),
}


@dataclass(frozen=True, eq=False)
class Sole:
    kind: Foot
    length: float  # metres: the greater of its extents along and across the way that the puppet faces
    width: float  # across, against its extent along
    # (oval, 5), in lengths from the sole's middle: x and z of the oval's middle and of its long half axis, and its
    # short one against that.
    ovals: Array


@lru_cache(maxsize=256)
def sole(puppet: Puppet, leg: int) -> Sole:
    """Of the leg with that number, as the puppet stands."""
    blobs, middles, halves = _sections(puppet, leg)
    reach = np.linalg.norm(halves, axis=-1)
    low, high = (middles - reach).min(axis=0), (middles + reach).max(axis=0)
    length, width = float((high - low).max()), float((high - low)[0] / (high - low)[1])
    middles, halves = (middles - (low + high) / 2) / length, halves / length
    ovals = _outermost(middles, halves)
    if length < SMALLEST * puppet.leg_length:
        kind = Foot.TIP
    elif puppet.legs[leg].heel is not None:
        kind = Foot.SOLE
    elif len(ovals) > 2:
        kind = Foot.TOES
    elif puppet.legs[leg].fan:
        kind = Foot.PAD
    elif width < ROUND:
        kind = Foot.PAW
    else:
        kind = Foot.HOOF if blobs and all(puppet.blobs[blob].melt <= HARD for blob in blobs) else Foot.PAD
    if kind in WITHIN:
        ovals = WITHIN[kind] * [*np.tile((high - low) / length / 2, 2), 1]
    return Sole(kind, max(length, SMALLEST * puppet.leg_length), width, ovals)


def _sections(puppet: Puppet, number: int) -> tuple[list[int], Array, Array]:
    """The leg's blobs that press into the ground, and the ellipse that each leaves: middle (2,) and half axes (2, 2).

    A leg with no flesh leaves one from its last joint, or its heel, to its toe.
    """
    leg, flesh = puppet.legs[number], solids(puppet.rest)
    if puppet.model and leg.fan:  # a blob is far blunter than the tip of such a leg
        mesh = puppet.model.mesh
        points = mesh.vertices[puppet.carries[leg.chain[0], mesh.joints[:, 0]]]
        if len(points):
            prints = points[points[:, 1] < points[:, 1].min() + DEPTH * puppet.leg_length, ::2]
            return [], prints.mean(axis=0)[None], np.diag(np.maximum(np.ptp(prints, axis=0) / 2, 1e-4))[None]
    own = np.flatnonzero(puppet.carries[leg.chain[0], flesh.joints])
    if not len(own):
        toe, heel = puppet.places[[leg.toe, leg.chain[-1] if leg.heel is None else leg.heel], ::2]
        half = max(float(np.linalg.norm(toe - heel)), SMALLEST * puppet.leg_length / 2) / 2
        return [], (toe + heel)[None] / 2, np.diag([0.45 * half, half])[None]
    flesh = flesh.only(own)
    level = flesh.lowest()[:, 1].min() + DEPTH * puppet.leg_length
    stretch = flesh.axes * flesh.radii[:, None]
    spread = stretch @ stretch.swapaxes(1, 2)  # a blob is the points p with pᵀ·spread⁻¹·p ≤ 1
    # Each is cut at that level, or through its middle if that is lower.
    above, tall, lean = np.maximum(flesh.centres[:, 1] - level, 0), spread[:, 1, 1], spread[:, ::2, 1]
    left = 1 - above**2 / tall
    cuts = (spread[:, ::2, ::2] - lean[:, :, None] * lean[:, None] / tall[:, None, None]) * left[:, None, None]
    pressed = left > 1e-9
    squares, axes = np.linalg.eigh(cuts[pressed])
    middles = flesh.centres[:, ::2] - lean * (above / tall)[:, None]
    return own[pressed].tolist(), middles[pressed], axes * np.sqrt(squares)[:, None]


def _outermost(middles: Array, halves: Array) -> Array:
    """`Sole.ovals`: the largest ellipses, without those that are tiny or hardly show beyond a larger one."""
    kept: list[int] = []
    radii = np.linalg.norm(halves, axis=1)
    for each in np.argsort(-radii.prod(axis=1), kind="stable"):
        rim = middles[each] + _CIRCLE @ halves[each].T
        beyond = (np.linalg.norm(np.linalg.solve(halves[k], (rim - middles[k]).T), axis=0).max() for k in kept)
        if not kept or (2 * radii[each].max() > TINY and min(beyond) > SHOWING):
            kept.append(each)
    kept = kept[:OVALS]
    return np.column_stack([middles[kept], halves[kept, :, 1], radii[kept, 0] / radii[kept, 1]])
