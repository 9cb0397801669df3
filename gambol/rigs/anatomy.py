"""What a stranger's skeleton is, from its shape and motion. `understand` tells the steps in order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gambol.rigs import bearings, limb_parts
from gambol.rigs.limb_parts import FoundLimb, limbs_of
from gambol.rigs.names import Names, read_names
from gambol.rigs.pairs import Pair, limb_pairs, lone_hand
from gambol.rigs.tree import Tree
from gambol.rigs.trunk import FoundTrunk, tail_of, trunk_of
from puppets.rotations import Array, length
from puppets.vectors import FORWARD, unit

MOST_GIRDLES = 4
# A person's build, in lengths of the trunk from hips to shoulders: the least thigh and shin, and breadth of shoulders.
LONG_LEGS, BROAD = 1.2, 0.35
NAMED_SIDES, SURE = 0.9, 0.3  # what left and right in the names add to the vote for the front; and the least majority
ON_TIPTOE = 0.21  # an ankle that stays this share of the leg's length above the toe is a bird's or a dog's hock
HIGH_HOCK = 0.3  # the same for a model, in the leg's height: a cartoon's foot may be as long as its shin
ARMS_OF_TWO, ARMS_OF_MORE = 0.2, 0.55  # an arm's least length in legs, with two legs or more; shorter ones are ears
FINS_APART = 0.45  # the cosine between two fins is less than this
WING = 1.2  # a wing's least length in legs

Girdle = tuple[FoundLimb, FoundLimb]  # left, right


@dataclass(frozen=True, eq=False)
class BodyPlan:
    up: str  # a key of `bearings.UPS`
    forward: Array = field(default_factory=lambda: np.zeros(3))  # in the first frame; zero if it has no legs
    legs: tuple[Girdle, ...] = ()  # from front to back
    arms: Girdle | None = None
    trunk: FoundTrunk | None = None
    winged: bool = False  # its arms are wings; this is told only of a model
    person: bool = False  # it has two legs, flat feet and an upright trunk, whatever it is doing
    hand: int | None = None  # the wrist, if it is only a hand
    doubt: str = ""  # what could not be told, if anything


def understand(
    tree: Tree, up: str | None = None, legs: int | None = None, person: bool | None = None, front: Array | None = None
) -> BodyPlan:
    """`up`, the number of `legs`, whether it is a `person` and its `front` are found unless they are given."""
    hand = None if legs or tree.skin else lone_hand(tree)
    pairs, across = ([], np.zeros(3)) if hand is not None else limb_pairs(tree)
    names = read_names(tree.names, pairs)
    side, names = names.side, Names((), 0) if tree.skin else names  # a mesh says more than names do
    # Legs are the limbs that reach the floor. But a person's are known by his build, as he may crawl or lie down.
    built = None if person is False or (legs or 2) != 2 else _persons_legs(tree, pairs, names)
    up = up or (bearings.standing_up(tree, tree.skin, pairs) if tree.skin else bearings.guess_up(tree, pairs, built))
    if built and tree.skin and not person and _legs(tree, pairs, bearings.UPS[up], legs) != [built]:
        built = None  # a model stands at rest
    if hand is not None:
        return BodyPlan(up, hand=hand, doubt="it is only a hand")
    if not pairs:
        return BodyPlan(up, doubt="it has no left and right limbs of like lengths, with two bones or more")
    axis = bearings.UPS[up]
    standing = [built] if built else _legs(tree, pairs, axis, legs)
    if not 0 < len(standing) <= MOST_GIRDLES:
        many = f"{2 * len(standing)} limbs reach the floor, and the most is {2 * MOST_GIRDLES}"
        return BodyPlan(up, doubt=many if standing else f"none of its limbs holds it up, with {up.upper()} up")

    # From here on, directions are in `tree.shape`.
    upward = unit((tree.turns @ axis).mean(axis=0))
    if built or np.median(bearings.rise(tree, standing[0], axis)) < bearings.LEAST_RISE:  # it may be lying down
        upward = unit(np.sum([tree.shape[leg.joints[:, 0]] - tree.shape[leg.tips] for leg in standing], axis=(0, 1)))
    forward = unit(np.cross(across, upward))
    in_limbs = {joint for pair in pairs for line in pair.lines for joint in tree.below(line[0])}
    middle = [joint for joint in tree.body if joint not in in_limbs] or [standing[0].fork]
    vote = bearings.frontness(tree, standing, forward, upward, middle, bool(built))
    if tree.skin:  # names, or else glTF's rule that the front is +Z, only settle a doubt
        side = (side or round(float(forward @ FORWARD))) * (abs(vote) < SURE)
    vote += NAMED_SIDES * side
    if (vote if front is None else forward @ front) < 0:
        forward, pairs, standing = -forward, [p.swapped() for p in pairs], [p.swapped() for p in standing]
    standing.sort(key=lambda pair: -(tree.shape[pair.joints] @ forward).mean())

    arms = _arms(tree, pairs, standing, in_limbs, upward)
    upright = bool(built) or (len(standing) == 1 and _is_upright(tree, standing[0], arms, middle, upward))
    if upright and not built:  # a flamingo is upright too
        upright = not _on_tiptoe(tree, limbs_of(tree, standing[0], limb_parts.HIND_LEG, names, forward, upward), upward)
    upright = upright if person is None else person and len(standing) == 1
    builds = [limb_parts.PERSONS_LEG if upright else limb_parts.HIND_LEG]
    if len(standing) > 1:
        builds = [limb_parts.FORELEG, *builds] if len(standing) == 2 else [limb_parts.SPRAWLED_LEG] * len(standing)
    girdles = tuple(
        limbs_of(tree, pair, build, names, forward, upward) for pair, build in zip(standing, builds, strict=True)
    )
    winged = bool(arms and tree.skin and not upright and arms.length > WING * standing[-1].length)
    shoulders = limbs_of(tree, arms, limb_parts.WING if winged else limb_parts.ARM, names) if arms else None
    fore = girdles[0] if len(girdles) > 1 and (winged or not shoulders) else shoulders
    trunk = trunk_of(tree, girdles[-1], fore, in_limbs, forward, upward, upright, names)
    found = BodyPlan(up, unit(np.cross(np.cross(axis, forward), axis)), girdles, shoulders, trunk, winged)
    flat_footed = person or not _on_tiptoe(tree, girdles[-1], upward)
    doubt = "its front cannot be told from its back" * bool(abs(vote) < SURE)
    return replace(found, person=upright and flat_footed, doubt=doubt)


def _persons_legs(tree: Tree, pairs: Sequence[Pair], names: Names) -> Pair | None:
    """The legs, if it has a person's build: long legs, shorter arms on broad shoulders, and no tail."""
    for legs in pairs[:2]:
        others = [pair for pair in pairs if pair.fork != legs.fork and pair.length > 0.4 * legs.length]
        if not others or len([pair for pair in pairs if pair.length > 0.7 * pairs[0].length]) > 3:
            continue
        hips, shoulders = (
            limbs_of(tree, legs, limb_parts.PERSONS_LEG, names),
            limbs_of(tree, others[0], limb_parts.ARM, names),
        )
        leg, arm = (tree.distance(a.top, a.middle) + tree.distance(a.middle, a.end) for a, _ in (hips, shoulders))
        low, high = (tree.frames[:, [limb.top for limb in girdle]].mean(axis=1) for girdle in (hips, shoulders))
        trunk = float(np.median(length(high - low)))
        broad = tree.distance(shoulders[0].top, shoulders[1].top) > max(
            BROAD * trunk, tree.distance(hips[0].top, hips[1].top)
        )
        if broad and arm < 0.9 * leg and leg > LONG_LEGS * trunk and legs.fork <= others[0].fork:
            in_limbs = {joint for pair in pairs for line in pair.lines for joint in tree.below(line[0])}
            behind = unit(tree.shape[hips[0].top] + tree.shape[hips[1].top] - 2 * tree.shape[others[0].fork])
            if not tail_of(tree, legs.fork, others[0].fork, in_limbs, behind, np.zeros(3), 0.5 * trunk):
                return legs
    return None


def _legs(tree: Tree, pairs: Sequence[Pair], up: Array, count: int | None) -> list[Pair]:
    """The pairs that it stands on; or so many as make `count` legs, if it has them."""
    legs: list[Pair] = []
    for pair in bearings.on_the_floor(tree, pairs, up):
        least = (
            0.3 if tree.skin and len(legs) == 1 else 0.45
        )  # a frog's forelegs are short; a spider's palps are no legs
        if not any(_side_by_side(tree, pair, leg) or pair.length < least * leg.length for leg in legs):
            legs.append(pair)
    if count:
        spare = [pair for pair in pairs if pair not in legs and pair.length > 0.25 * pairs[0].length]
        return (sorted(legs, key=lambda pair: pair.fork) + spare)[: count // 2]
    if len(legs) == 1 and (_hangs_from_a_spine(tree, legs[0], up) or _are_fins(tree, legs[0], up)):
        return []
    return legs


def _side_by_side(tree: Tree, pair: Pair, leg: Pair) -> bool:
    """Whether a pair runs down a leg from top to tip, as do the bones of a skirt, or a second leg for IK."""
    top, tip = (length(tree.shape[pair.joints[:, n]] - tree.shape[leg.joints[:, n]]).max() for n in (0, -1))
    return bool(top < 0.2 * leg.length and tip < 0.2 * leg.length)


def _hangs_from_a_spine(tree: Tree, pair: Pair, up: Array) -> bool:
    """Whether a spine rises to the pair from below, as to the arms of a figure with no legs."""
    spine = tree.apart(tree.line_to(pair.fork))
    top, tips = (np.median(tree.frames[:, pair.joints[:, n]] @ up) for n in (0, -1))
    heights = np.median(tree.frames[:, spine] @ up, axis=0)
    return bool(np.sum((heights < top - 0.2 * pair.length) & (heights > tips - 0.2 * pair.length)) >= 3)


def _are_fins(tree: Tree, pair: Pair, up: Array) -> bool:
    """Whether a pair slopes down and out from the sides of a long, low model."""
    left, right = tree.frames[0, pair.tips] - tree.frames[0, pair.joints[:, 0]]
    is_low = tree.skin is not None and np.ptp(tree.skin.points @ up) < tree.size / 2
    has_knees = (np.diff(tree.frames[0, pair.joints[0, :-1]] @ up) > 0).any()  # a sprawled leg rises to its knee
    return bool(is_low and not has_knees and unit(left) @ unit(right) < FINS_APART)


def _arms(tree: Tree, pairs: Sequence[Pair], legs: Sequence[Pair], in_limbs: set[int], up: Array) -> Pair | None:
    """The longest other pair, arms or wings, that hangs from the trunk short of its end."""
    least = legs[-1].length * (ARMS_OF_TWO if len(legs) == 1 else ARMS_OF_MORE)
    for pair in sorted(pairs, key=lambda pair: _on_a_head(tree, pair, in_limbs)):  # plaits may be longer than arms
        start, tip = tree.shape[pair.joints[:, [0, -1]]].mean(axis=0)
        are_ears = _on_a_head(tree, pair, in_limbs) and (len(legs) > 1 or (tip - start) @ up > 0.3 * pair.length)
        if pair in legs or pair.length < least or are_ears:
            continue
        hips = tree.shape[legs[-1].joints[:, 0]].mean(axis=0)
        necks = [child for child in tree.children[pair.fork] if child not in in_limbs and tree.children[child]]
        if length(start - hips) > 0.05 * legs[-1].length and (necks or pair.length > 0.5 * legs[-1].length):
            return pair
    return None


def _on_a_head(tree: Tree, pair: Pair, in_limbs: set[int]) -> bool:
    """Whether a model's pair hangs from a bone that has little flesh beyond it, as ears, horns and hair do."""
    beyond = [joint for joint in tree.below(pair.fork)[1:] if joint not in in_limbs and joint not in tree.twins]
    return bool(tree.skin and tree.skin.bulk[beyond].sum() < 0.6 * tree.skin.bulk[pair.fork])


def _is_upright(tree: Tree, legs: Pair, arms: Pair | None, middle: Sequence[int], up: Array) -> bool:
    """Whether its shoulders, or else the rest of it, are above its hips and not ahead of them."""
    hips = tree.shape[legs.joints[:, 0]].mean(axis=0)
    trunk = tree.shape[arms.joints[:, 0] if arms else list(middle)] - hips
    farthest = trunk.mean(axis=0) if arms else trunk[length(trunk).argmax()]
    return bool(length(farthest) < 0.2 * legs.length or unit(farthest) @ up > 0.8)


def _on_tiptoe(tree: Tree, legs: Girdle, up: Array) -> bool:
    """Whether a third long bone goes on down from the ankle."""
    leg = legs[0]
    if tree.skin:
        hip, ankle = (tree.shape[[leg.top, leg.end]] - tree.shape[leg.tip]) @ up
        return bool(ankle > HIGH_HOCK * hip)
    shin, foot = tree.distance(leg.middle, leg.end), tree.distance(leg.end, leg.ball)
    whole = tree.distance(leg.top, leg.middle) + shin + foot
    down = unit(tree.shape[leg.ball] - tree.shape[leg.top])
    return bool(foot > 0.5 * shin and (tree.shape[leg.ball] - tree.shape[leg.end]) @ down > ON_TIPTOE * whole)
