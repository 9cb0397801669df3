"""Where a model's mesh meets the ground: which bone is its foot, and the points that the foot rolls over."""

from __future__ import annotations

import math

import numpy as np

from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.posture import Posture
from puppets.rotations import Array, Y, length
from puppets.vectors import unit

SOLE = 0.04  # of the leg's length: the depth of flesh that counts as its sole
WHOLLY, MOSTLY = 0.85, 0.5  # shares of the sole that a bone must carry to be the foot: a toe's bone, and any other
TOE_OFF, HEEL_STRIKE = math.radians(70), math.radians(25)  # how far a foot on the ground may tip each way
GIVES = 0.003  # of the leg's length: how far a foot that is tipped so may press into the ground
POINTED = 0.1  # of the leg's length: a sprawled foot with a smaller sole is a point


def _size(posture: Posture, leg: FoundLimb) -> float:
    places = posture.places
    return float(length(places[leg.tip] - places[leg.top]))


def foot_of(posture: Posture, leg: FoundLimb, is_person: bool) -> int:
    """The lowest joint that carries the whole sole. It is the leg's tip if the sole is on the shin."""
    if is_person:
        return leg.end
    shin = np.flatnonzero(posture.share(leg.middle) > 0.5)
    if not len(shin):
        return leg.ball
    heights = posture.vertices(shin)[:, Y]
    sole = shin[heights < heights.min() + SOLE * _size(posture, leg)]
    line = posture.plan.chain(leg)
    below = line[line.index(leg.middle) + 1 : -1]
    needs = [MOSTLY if joint in (leg.end, leg.ball) else WHOLLY for joint in below]
    feet = [joint for joint, need in zip(below, needs, strict=True) if posture.share(joint)[sole].mean() >= need]
    return feet[-1] if feet else leg.end


def pivot(posture: Posture, leg: FoundLimb, way: Array, tip: float) -> Array:
    """The place on the ground about which the foot can tip by `tip` radians towards `way`, and stay out of it."""
    points, size = posture.flesh(leg.middle), _size(posture, leg)
    heights = points[:, Y] - points[:, Y].min()
    sole = points[heights < SOLE * size]
    middle = (sole.min(axis=0) + sole.max(axis=0)) / 2 * [1, 0, 1]
    foot = heights < 4 * SOLE * size
    ahead = (points[foot] - middle) @ way - (heights[foot] * math.cos(tip) + GIVES * size) / math.sin(tip)
    return middle + way * ahead.max()


def sprawled_toe(posture: Posture, leg: FoundLimb) -> tuple[Array, bool]:
    """The toe of a foot that does not roll, and whether that foot is only a point."""
    points, size = posture.flesh(leg.middle), _size(posture, leg)
    heights = points[:, Y] - points[:, Y].min()
    if np.ptp(points[heights < SOLE * size / 2], axis=0).max() < POINTED * size:
        return points[heights < GIVES * size].mean(axis=0) * [1, 0, 1], True
    return pivot(posture, leg, unit(posture.way(leg.end, leg.tip) * [1, 0, 1]), HEEL_STRIKE), False
