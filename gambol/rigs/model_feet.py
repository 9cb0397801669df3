"""Where a model's mesh meets the ground: which bone is its foot, and the points that the foot rolls over."""

from __future__ import annotations

import math

import numpy as np

from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.posture import PosedModel
from puppets.rotations import Array, Y, length
from puppets.vectors import FORWARD, UP, unit

SOLE = 0.04  # of the leg's length: the depth of flesh that counts as its sole
HIGH_ANKLE = 0.25  # of the leg's length: a joint that stands higher is a hock, and the foot is best found below it
MOSTLY, WHOLLY = 0.5, 0.88  # shares of the sole that a bone must carry to be the foot: under a hock, and under an ankle
TOE_OFF, HEEL_STRIKE = math.radians(70), math.radians(25)  # how far a foot on the ground may tip each way
GIVES = 0.003  # of the leg's length: how far a foot that is tipped so may press into the ground
PEG = 0.01  # of the leg's length: the size of the foot that a leg with none is given
POINTED = 0.1  # of the leg's length: a sprawled foot with a smaller sole is a point


def _size(posture: PosedModel, leg: FoundLimb) -> float:
    places = posture.places
    return float(length(places[leg.tip] - places[leg.top]))


def foot_of(posture: PosedModel, leg: FoundLimb, is_person: bool) -> int:
    """The lowest joint that carries the whole sole. It is the leg's tip if the sole is on the shin, as a peg's is."""
    shin, size = np.flatnonzero(posture.share(leg.middle) > 0.5), _size(posture, leg)
    if not len(shin):
        return leg.ball
    heights = posture.vertices(shin)[:, Y]
    sole = shin[heights < heights.min() + SOLE * size]
    line = posture.plan.chain(leg)
    foot = leg.tip
    for joint in line[line.index(leg.end) : -1]:
        is_above_a_foot = foot == leg.tip or posture.places[foot, Y] - heights.min() > HIGH_ANKLE * size
        if posture.share(joint)[sole].mean() >= (MOSTLY if is_above_a_foot else WHOLLY):
            foot = joint
        if is_person:
            break
    return foot


def pivot(posture: PosedModel, leg: FoundLimb, way: Array, tip: float) -> Array:
    """The place on the ground about which the foot can tip by `tip` radians towards `way`, and stay out of it."""
    points, size = posture.flesh(leg.middle), _size(posture, leg)
    heights = points[:, Y] - points[:, Y].min()
    sole = points[heights < SOLE * size]
    middle = (sole.min(axis=0) + sole.max(axis=0)) / 2 * [1, 0, 1]
    foot = heights < 4 * SOLE * size
    ahead = (points[foot] - middle) @ way - (heights[foot] * math.cos(tip) + GIVES * size) / math.sin(tip)
    return middle + way * ahead.max()


def peg(posture: PosedModel, leg: FoundLimb) -> tuple[Array, Array]:
    """An ankle and a toe for a leg that has neither. They are tiny, so that the shin rocks on the middle of its end."""
    middle = (pivot(posture, leg, FORWARD, HEEL_STRIKE) + pivot(posture, leg, -FORWARD, HEEL_STRIKE)) / 2
    return middle + PEG * _size(posture, leg) * UP, middle + PEG * _size(posture, leg) * FORWARD


def sprawled_toe(posture: PosedModel, leg: FoundLimb) -> tuple[Array, bool]:
    """The toe of a foot that does not roll, and whether that foot is only a point."""
    points, size = posture.flesh(leg.middle), _size(posture, leg)
    heights = points[:, Y] - points[:, Y].min()
    if np.ptp(points[heights < SOLE * size / 2], axis=0).max() < POINTED * size:
        return points[heights < GIVES * size].mean(axis=0) * [1, 0, 1], True
    return pivot(posture, leg, unit(posture.way(leg.end, leg.tip) * [1, 0, 1]), HEEL_STRIKE), False
