"""Which way is up, and which end is the front. No one sign is sure, so several vote."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from gambol.rigs.bone_skin import BoneSkin
from gambol.rigs.pairs import Pair
from gambol.rigs.tree import Tree
from puppets.rotations import Array, length
from puppets.vectors import FORWARD, LEFT, UP, unit

UPS = {"y": UP, "z": FORWARD, "x": LEFT, "-y": -UP, "-z": -FORWARD, "-x": -LEFT}
HABIT = {"y": 0.6, "z": 0.2}  # added to an axis's score, as files mostly use these
MODELS_HABIT = {"y": 1.0, "z": 0.2, "-y": -1.0}  # the same for glTF, whose rule is Y up; raised wings are no legs
# The score's weights: legs along it, the share of the limbs that are legs, feet near zero, and the body's range.
UPRIGHT, FOOTED, ON_FLOOR, BOBBING = 1.2, 0.8, 0.8, 0.15
NEAR_FLOOR, OFTEN = 0.2, 0.3  # a leg comes within this share of its length of the floor, in this share of the frames
SOLE, RAISED_SOLE = 0.03, 0.12  # of a model's height: how near the floor its soles are, and if it leans without them
LEANING = 0.25  # of a leg's length: how far from over its hips the weight is, in a body that leans
LEAST_RISE = 0.15  # of its length: a leg's highest joint above its tip
# The weights of the signs of the front.
TOES, KNEES, ROOT_BEHIND, HEAD_HIGH, TRAVEL = 1.5, 2.0, 1.0, 0.8, 1.0
BRANCHING, FINE, ABDOMEN = 0.7, 0.6, 0.8  # and of those that a mesh gives
BENT = 0.15  # the sine of the least bend that says which way a joint points


def guess_up(tree: Tree, pairs: Sequence[Pair], persons_legs: Pair | None) -> str:
    """The axis along which the legs stand, the lowest joint stays near zero and the body keeps level."""
    size = tree.size or 1.0

    def heights_of(joints: Array | list[int], up: str) -> Array:
        return (tree.frames[:, joints] @ UPS[up]).mean(axis=1)

    def likelihood(up: str) -> float:
        heights = tree.frames[:, tree.body] @ UPS[up] / size
        floor = np.percentile(heights.min(axis=1), 25)
        tall = min(3 * np.median(np.ptp(heights, axis=1)), 1)  # a flat skeleton lies near zero for no reason
        score = HABIT.get(up, 0) + ON_FLOOR * tall * np.exp(-((floor / 0.1) ** 2))
        if persons_legs:  # his hands may be the lowest, but his hips are seldom above the middle of all his joints
            hips = heights_of(persons_legs.joints[:, 0], up)
            lifts = (
                hips - heights_of(persons_legs.tips, up),
                np.median(tree.frames[:, tree.body] @ UPS[up], axis=1) - hips,
            )
            score += (
                UPRIGHT
                * np.mean(lifts[0] + 0.5 * lifts[1].clip(-persons_legs.length, persons_legs.length))
                / persons_legs.length
            )
        elif legs := on_the_floor(tree, pairs, UPS[up]):
            share = sum(leg.length for leg in legs) / sum(pair.length for pair in pairs)
            score += UPRIGHT * np.mean([np.mean(rise(tree, leg, UPS[up])) for leg in legs]) + FOOTED * share
        return float(score - BOBBING * min(np.ptp(heights[:, 0]), 2))

    return max(UPS, key=likelihood)


def standing_up(tree: Tree, skin: BoneSkin, pairs: Sequence[Pair]) -> str:
    """The axis along which a model stands: on many of its limbs, with nothing under them and its weight over them."""

    def likelihood(up: str) -> float:
        axis, legs = UPS[up], on_the_floor(tree, pairs, UPS[up])
        if not legs:
            return MODELS_HABIT.get(up, 0)
        heights, feet = skin.points @ axis, tree.frames[0, [tip for leg in legs for tip in leg.tips]]
        gap = (np.median(feet @ axis) - heights.min()) / (NEAR_FLOOR * np.ptp(heights))
        weight = skin.centre - feet.mean(axis=0)
        lean = length(np.cross(weight, axis)) / (abs(weight @ axis) + length(feet - feet.mean(axis=0)).max())
        share = sum(leg.length for leg in legs) / sum(pair.length for pair in pairs)
        return float(MODELS_HABIT.get(up, 0) + (1 + 2 * share) * np.exp(-(gap**2) - lean**2))

    return max(UPS, key=likelihood)


def rise(tree: Tree, pair: Pair, up: Array) -> Array:
    """(frame,): how far the limbs' highest joints are above their tips, in limb lengths, on the side that is less."""
    heights = tree.frames[:, pair.joints] @ up
    return (heights.max(axis=-1) - heights[..., -1]).min(axis=1) / pair.length


def on_the_floor(tree: Tree, pairs: Sequence[Pair], up: Array) -> list[Pair]:
    """The pairs whose tips are often about as low as any limb's, and which rise from there."""
    if tree.skin is not None:
        return _on_its_soles(tree, tree.skin, pairs, up)
    long = [pair for pair in pairs if pair.length > 0.25 * pairs[0].length]
    lowest = [(tree.frames[:, pair.tips] @ up).min(axis=1) for pair in long]
    floor = np.min(lowest, axis=0) if long else 0
    return [
        pair
        for pair, tips in zip(long, lowest, strict=True)
        if np.mean(tips - floor < NEAR_FLOOR * pair.length) >= OFTEN and rise(tree, pair, up).max() > LEAST_RISE
    ]


def _on_its_soles(tree: Tree, skin: BoneSkin, pairs: Sequence[Pair], up: Array) -> list[Pair]:
    """The pairs whose skin is about as low as any limb's. Less is asked if it would topple without them."""
    pairs = [pair for pair in pairs if rise(tree, pair, up).max() > LEAST_RISE / 2]
    if not pairs:
        return []
    soles = np.array([skin.lowest(tree.below(pair.lines[0][1]) + tree.below(pair.lines[1][1]), up) for pair in pairs])
    lowest = pairs[int(soles.argmin())]
    lean = length(np.cross(skin.centre - tree.frames[0, lowest.joints[:, 0]].mean(axis=0), up)) / lowest.length
    highest = soles.min() + (SOLE if lean < LEANING else RAISED_SOLE) * np.ptp(skin.points @ up)
    return [pair for pair, sole in zip(pairs, soles, strict=True) if sole <= highest]


def frontness(tree: Tree, legs: Sequence[Pair], way: Array, up: Array, spine: Sequence[int], person: bool) -> float:
    """Above zero if `way` is forward, and below if backward; by 1 or more if it is plain.

    `way` and `up` are in `tree.shape`, and `spine` is the joints that are in no limb.
    """
    shape = tree.shape
    score = TOES * np.mean([_toes(tree, leg, way) for leg in legs])
    hips = np.array([shape[leg.joints[:, 0]].mean(axis=0) for leg in legs])
    if len(legs) == 1:
        # A person's knees are the surest sign, but what looks like a bird's knee is its ankle.
        score += KNEES * _knees(tree, legs[0]) * (1 if person else 0.4)
    elif np.ptp(hips @ way) > 0:
        # Riggers start from the pelvis.
        root = shape[reduce(tree.fork, [leg.fork for leg in legs])]
        score += ROOT_BEHIND * np.clip(2 * ((hips - root) @ way).mean() / np.ptp(hips @ way), -1, 1)
    along = (shape[spine] - hips.mean(axis=0)) @ way
    if np.ptp(along) > 0.35 * legs[0].length and len(legs) + (np.ptp(along) > np.ptp(shape[spine] @ up) / 2) > 1:
        # With a level back, the head is carried higher than the tail.
        ahead, behind = shape[spine][[along.argmax(), along.argmin()]] @ up
        score += HEAD_HIGH * np.clip(4 * (ahead - behind) / np.ptp(along), -1, 1)
    if tree.skin is not None and not person:
        score += _faces(tree, tree.skin, legs, way, spine)
    # The body's travel over its lowest foot, so that a walk on the spot counts too.
    feet = tree.frames[:, [tip for leg in legs for tip in leg.tips]] - tree.frames[:, [legs[0].fork]]
    feet = np.einsum("fab,fjb->fja", tree.turns, feet)
    steps = np.diff(feet, axis=0)[np.arange(len(feet) - 1), (feet[:-1] @ up).argmin(axis=1)] @ way
    return float(score - TRAVEL * steps.sum() / (np.abs(steps).sum() + legs[0].length))


def _faces(tree: Tree, skin: BoneSkin, legs: Sequence[Pair], way: Array, spine: Sequence[int]) -> float:
    """How much more like a head a model's end along `way` is than its other end."""
    hips = tree.frames[0, [line[0] for leg in legs for line in leg.lines]] @ way

    def ends(places: Array) -> Array:
        """(2, place) bool: it is ahead of all the hips, or behind them."""
        return np.array([places @ way > hips.max(), places @ way < hips.min()])

    # Ears, a jaw or fangs branch from a head, and its mesh is finer. A spider's abdomen is bigger than its head.
    tips = np.maximum(ends(tree.frames[0, spine]) @ [int(not tree.children[joint]) for joint in spine], 1)
    shares = ends(skin.points) * skin.weights[:, spine].sum(axis=1)
    corners, areas = shares.sum(axis=1), shares @ skin.areas
    fineness = np.log(corners[0] * areas[1] / (corners[1] * areas[0])) if areas.all() else 0.0
    score = BRANCHING * np.sign(tips[0] - tips[1]) + FINE * np.clip(fineness, -1, 1)
    return float(score + ABDOMEN * (len(legs) > 2) * (areas[1] - areas[0]) / (areas.sum() or 1))


def _toes(tree: Tree, leg: Pair, way: Array) -> float:
    """From -1 to 1: how far the last fifth of the leg points along `way`."""
    line = list(leg.lines[0])
    left = tree.lengths[line[:0:-1]].cumsum()[::-1]  # from each joint to the tip
    start = max(int(np.sum(left > 0.25 * leg.length)), 0) if left[-1] <= 0.25 * leg.length else len(line) - 2
    foot = (tree.shape[leg.tips] - tree.shape[leg.joints[:, start]]).mean(axis=0)
    if tree.skin:  # its line may end in a heel or a spur
        below = [joint for top in leg.joints[:, max(start - 1, 0)] for joint in tree.below(top)[1:]]
        foot = tree.skin.bulk[below] @ (tree.skin.middles[below] - tree.frames[0, leg.joints[:, start]].mean(axis=0))
        foot /= tree.skin.bulk.sum() * tree.size
    return float(np.clip(1.5 * unit(foot) @ way, -1, 1))


def _knees(tree: Tree, leg: Pair) -> float:
    """From -1 to 1: how far the leg's bends point forward, if its first limb is the left."""
    line = list(leg.lines[0])
    kept = [line.index(joint) for joint in tree.apart(line)]
    down = np.concatenate([[0], tree.lengths[line[1:]].cumsum()])[kept[1:-1]] / leg.length
    places = tree.frames[:, leg.joints[:, kept]]
    across = unit(
        (places[:, 0, :2] - places[:, 1, :2])[:, int(tree.distance(*leg.joints[:, kept[0]]) < 0.05 * leg.length)]
    )
    ways = unit(np.diff(places, axis=2))
    flexion = np.einsum("fsja,fa->j", np.cross(ways[:, :, :-1], ways[:, :, 1:]), across) / (2 * len(places))
    flexion = flexion[(down > 0.1) & (down < 0.68)]
    if flexion.max(initial=0) > BENT and flexion.min(initial=0) < -BENT:
        return 0.25 * float(np.sign(flexion[np.abs(flexion) > BENT][0]))  # a bird's zigzag starts with its knee
    return float(np.clip(4 * flexion.sum(), -1, 1))
