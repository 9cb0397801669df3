"""Which joints of a limb play which parts.

Every limb has two long bones: thigh and shin, or upper arm and forearm. A rig may put a pelvis or collar bone before
them, cut each in pieces, and add any number of joints after. So each choice of the three joints at their ends is
given a cost, in squared standard deviations from a usual limb, and the cheapest is taken.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from gambol.rigs.names import Names
from gambol.rigs.pairs import Pair
from gambol.rigs.tree import NO_LENGTH, Tree
from puppets.rotations import Array
from puppets.vectors import unit

CROOKED, WOBBLY = 25.0, 10.0  # degrees: the spread of the bend, and of its range, at a joint within a long bone
WORST = 8.0  # the most that one such joint costs
FAN, ONLY_A_CUT, POINTING = 1.2, 1.5, 2.0  # the costs of the other signs in `limbs_of`
STILL, MOVING = 2.0, 8.0  # degrees of range: a joint that never bends, and one that plainly does
CUT = 12.0  # degrees: as CROOKED, for a model at rest, whose bones are cut straight
DEAD_STRAIGHT = 0.5  # degrees
SKINNED_CUT = 1.0  # what any cut costs a model, as few of them have twist bones in line
FLAT, DROOP = 0.04, 0.07  # of a leg's height: the most of a toe, and the spread of a top that is under its `drop`
LOW_KNEE = 0.75  # of a leg's height: how far down its middle joint may be
SIDEWAYS, SPLAYED = 0.92, 8.0  # the cosine of a bone that points straight out, and the cost of that in a thigh
SOLE = 0.35  # the ball is at least this share of the way from the ankle to the toe


@dataclass(frozen=True)
class LimbKind:
    """A kind of limb. Each length is a mean and a spread, as a share of the two long bones together."""

    ratio: tuple[float, float]  # the logarithm of the upper bone's length over the lower's
    before: tuple[float, float]  # from its first joint to the top of the upper bone
    after: tuple[float, float]  # from the end of the lower bone to the tip
    points: int  # 1 if its middle joint points forward, -1 if backward, 0 if it may point any way
    by_name: float  # what a joint's name is worth
    drop: float = 0.12  # how far its top may be under its first joint, as a share of a standing leg's height


PERSONS_LEG = LimbKind((0.0, 0.25), (0.0, 0.3), (0.22, 0.22), 0, 1.5)
ARM = LimbKind((0.15, 0.22), (0.28, 0.3), (0.26, 0.2), 0, 1.5)
HIND_LEG = LimbKind((-0.1, 0.5), (0.0, 0.45), (0.55, 0.4), 1, 0.3)
FORELEG = LimbKind((-0.2, 0.45), (0.3, 0.4), (0.45, 0.4), -1, 0.3, 0.27)
WING = LimbKind((-0.1, 0.5), (0.0, 0.2), (0.7, 0.6), 0, 0.3)
SPRAWLED_LEG = LimbKind((0.0, 0.5), (0.0, 0.3), (0.4, 0.4), 0, 0.3)


@dataclass(frozen=True)
class FoundLimb:
    """One limb's joints. Where the rig has too few, the last parts share its tip."""

    girdle: int | None  # the collar bone, shoulder blade or half of the pelvis
    top: int  # hip or shoulder
    middle: int  # knee, stifle or elbow
    end: int  # ankle, hock, wrist or carpus
    ball: int  # the ball of the foot, a paw or a fetlock
    last: int  # the next joint: a horse's coffin joint
    tip: int

    @property
    def joints(self) -> tuple[int, ...]:
        return self.top, self.middle, self.end, self.ball, self.last, self.tip


def limbs_of(
    tree: Tree, pair: Pair, build: LimbKind, names: Names, forward: Array | None = None, up: Array | None = None
) -> tuple[FoundLimb, FoundLimb]:
    """The parts of both limbs. `forward` and `up` are given for legs, in `tree.shape`."""
    kept = [pair.lines[0].index(joint) for joint in tree.apart(pair.lines[0])]
    lines = pair.joints[:, kept]
    along = np.concatenate([[0], tree.lengths[list(pair.lines[0][1:])].cumsum()])[kept]
    bends = np.array([tree.bends(line) for line in lines])
    usual, ranges = np.median(bends, axis=1).mean(axis=0), np.ptp(bends, axis=1).max(axis=0)
    as_piece = np.minimum((usual / (CUT if tree.skin else CROOKED)) ** 2 + (ranges / WOBBLY) ** 2, WORST)
    as_piece += SKINNED_CUT * bool(tree.skin)
    places = tree.shape[lines].mean(axis=0)
    # A model stands at rest. So its hip is high, and an animal's toes, which lie on the floor, are not measured.
    drops, foot, outward = np.zeros(len(kept)), along[-1], np.zeros(len(kept), bool)
    if tree.skin and up is not None:
        drops = (places[0] - places) @ up / np.ptp(places @ up)
        foot = along[np.argmax(drops >= drops[-1] - FLAT)]
        across = unit(np.subtract(*tree.shape[lines[:, 1]]))
        outward[:-1] = (np.abs(unit(np.diff(tree.shape[lines[0]], axis=0)) @ across) > SIDEWAYS) & bool(build.points)
        widths = np.abs(np.subtract(*tree.shape[lines]) @ across)
        outward[:-1] &= widths[:-1] < 0.45 * widths[1:]  # a lizard's thigh starts at its side

    # Fingers or toes fan out from the end of a limb, and never from above it.
    fans = [
        sum(
            bool(tree.children[child])
            for joint in pair.lines[0][start + 1 : stop + 1]
            for child in tree.children[joint]
        )
        >= stop - start + 2
        and stop > kept[1]
        for start, stop in pairwise([-1, *kept])
    ]

    def named(n: int, part: str) -> bool:
        return any(names.say(joint, part) for joint in pair.lines[0][kept[n - 1] + 1 if n else 0 : kept[n] + 1])

    def cost(choice: tuple[int, int, int]) -> float:
        top, middle, end = choice
        upper, lower = along[middle] - along[top], along[end] - along[middle]
        shares = np.log(upper / lower), along[top] / (upper + lower), (foot - along[end]) / (upper + lower)
        shares = (*shares[:2], build.after[0]) if fans[end] else shares  # fingers may be of any length
        if tree.skin and build is ARM:  # and a hand may hold a sword
            shares = *shares[:2], min(shares[2], build.after[0] + 2 * build.after[1])
        usuals = build.ratio, build.before, build.after
        total = sum(((share - mean) / spread) ** 2 for share, (mean, spread) in zip(shares, usuals, strict=True))
        total += as_piece[top + 1 : end].sum() - as_piece[middle]
        total += (max(drops[top] - build.drop, 0) / DROOP) ** 2
        total += (max(drops[middle] - LOW_KNEE, 0) / DROOP) ** 2 * (build is not SPRAWLED_LEG) + SPLAYED * outward[top]
        total += FAN * (any(fans[top:end]) - fans[end])
        for n in (top, middle):  # a straight joint that stays so while others bend is only a cut in a bone
            if 0 < n < len(kept) - 1 and usual[n] < CROOKED and ranges[n] < STILL and ranges.max() > MOVING:
                total += ONLY_A_CUT
        if tree.skin and forward is not None:  # and so is one that is dead straight in a standing leg
            total += 2 * ONLY_A_CUT * sum(0 < n < len(kept) - 1 and usual[n] < DEAD_STRAIGHT for n in choice)
        if forward is not None:
            point = unit(places[middle] - places[top]) - unit(places[end] - places[middle])
            total -= POINTING * build.points * np.clip(3 * point @ forward, -1, 1)
        return float(total - build.by_name * (named(middle, "middle") + named(end, "end")))

    top, middle, end = min(combinations(range(len(kept)), 3), key=cost)
    tip = len(kept) - 1
    beyond = range(end + 1, tip)
    balls = [n for n in beyond if build is PERSONS_LEG and named(n, "ball")]
    balls += [n for n in beyond if along[n] - along[end] >= SOLE * (foot - along[end])]
    ball = balls[0] if balls else max(beyond, default=tip)
    numbers = [kept[n] for n in (top, middle, end, ball, min(ball + 1, tip), tip)]
    while build is ARM and tree.lengths[pair.lines[0][numbers[2]]] <= NO_LENGTH * tree.size:
        numbers[2] -= 1  # the joints that share a wrist's place are the fingers' roots
    # A collar bone may be in pieces too, but a shoulder blade is the bone just above the shoulder.
    girdle = None if not top else kept[0] if build is ARM else kept[top - 1]
    first, second = (
        FoundLimb(None if girdle is None else line[girdle], *(line[n] for n in numbers)) for line in pair.lines
    )
    return first, second
