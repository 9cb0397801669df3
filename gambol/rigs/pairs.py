"""Limbs come in pairs: two lines of bones of like lengths, on either side of the body's mirror plane."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from gambol.rigs.tree import NO_LENGTH, Line, Tree
from puppets.rotations import Array, length
from puppets.vectors import unit

UNEVEN, SLACK = 0.22, 0.012  # twin bones may differ by this share of their length, plus this of the skeleton's size
SHORTEST = 0.07  # of the skeleton's size: a limb's least length
MOST_BRANCHES, MOST_JOINTS = 16, 24  # the longest branches of a joint that are tried, and the joints of a limb
MOST_STARTS, MOST_PLANES = 300, 64  # the longest pairs of branches that are followed, and tried as the mirror
BUSHY = 80  # joints: where more hang from one, only its longest branch is followed
SHARP = 60.0  # degrees
FINGERS, BUNCHED = 4, 0.83  # a hand has so many branches or more, and the mean of their directions is at least so long


@dataclass(frozen=True)
class Pair:
    """Two limbs, joint for joint. Once the front is known, the first is the left."""

    lines: tuple[Line, Line]
    fork: int  # the joint of the trunk that both hang from
    length: float  # from the first joint to the tip

    @property
    def tips(self) -> list[int]:
        return [line[-1] for line in self.lines]

    @property
    def joints(self) -> Array:
        """(side, joint of the line)."""
        return np.array(self.lines)

    def swapped(self) -> Pair:
        return Pair(self.lines[::-1], self.fork, self.length)


def limb_pairs(tree: Tree) -> tuple[list[Pair], Array]:
    """The pairs, longest first, and the direction in `tree.shape` from each one's second limb to its first."""
    found = _look_alikes(tree)
    if not found:
        return [], np.zeros(3)
    longest = max(pair.length for pair in found)
    long = [pair for pair in found if pair.length > longest / 2][:MOST_PLANES]
    across, middle = _plane(tree, max(long, key=lambda pair: _symmetry(tree, pair)))
    mirrored = _reflected(tree.shape, across, middle)

    def unlikeness(pair: Pair) -> float:
        return float(length(mirrored[pair.joints[0]] - tree.shape[pair.joints[1]]).mean())

    pairs: list[Pair] = []
    for pair in sorted(found, key=lambda pair: unlikeness(pair) / pair.length - 2 * pair.length / longest):
        way, centre = _plane(tree, pair)
        astride = abs(way @ across) > 0.6 and abs((centre - middle) @ across) < 0.15 * tree.size
        if astride and not any(_overlap(tree, pair, other) for other in pairs):
            pairs.append(_without_stray_tips(tree, pair if way @ across > 0 else pair.swapped(), mirrored))
    return sorted(pairs, key=lambda pair: -pair.length), across


def lone_hand(tree: Tree) -> int | None:
    """A wrist, if the skeleton is little more than a hand or two: fingers that all leave one joint the same way."""
    wrists: list[int] = []
    for joint in tree.body:
        fingers = [child for child in tree.children[joint] if tree.children[child]]
        if sorted(len(tree.children[finger]) > 1 for finger in fingers) == [
            False,
            True,
        ]:  # a thumb, and a palm that carries the rest
            fingers = [each for top in fingers for each in (tree.children[top][1:] and tree.children[top]) or [top]]
        if len(fingers) >= FINGERS and tree.load[fingers].max() < 2.5 * np.median(tree.reach[fingers]):
            ways = unit(tree.shape[[tree.below(finger)[-1] for finger in fingers]] - tree.shape[joint])
            if length(ways.mean(axis=0)) > BUNCHED and not set(wrists) & set(tree.line_to(joint)):
                wrists.append(joint)
    if any(tree.distance(wrists[0], other) < 0.1 * tree.size for other in wrists[1:]):
        return None  # a spider's two fans of legs
    in_hands = sum(tree.load[tree.children[wrist]].sum() for wrist in wrists)
    return (
        wrists[0]
        if in_hands > 0.55 * tree.load[tree.body[0]] and tree.reach[tree.children[wrists[0]]].max() > 0.2 * tree.size
        else None
    )


def _look_alikes(tree: Tree) -> list[Pair]:
    """Every two lines from one joint whose bones have like lengths. No pose can change that."""
    size = tree.size

    def branches(joint: int) -> list[int]:
        return sorted(tree.children[joint], key=lambda child: -tree.reach[child])[:MOST_BRANCHES]

    @cache
    def ways_on(joint: int) -> list[int]:
        return branches(joint)[: 1 if len(tree.below(joint)) > BUSHY else None]

    def alike(one: int, other: int) -> bool:
        if one in tree.twins or other in tree.twins:
            return tree.twins.get(one) == other
        first, second = tree.lengths[[one, other]]
        return bool(abs(first - second) <= UNEVEN * max(first, second) + SLACK * size)

    @cache
    def follow(one: int, other: int) -> tuple[float, Line, Line]:
        """The longest lines that match from these two joints down, less their mismatch."""
        ways = [
            (min(tree.lengths[[a, b]]) - abs(tree.lengths[a] - tree.lengths[b]) / 2 + rest[0], *rest[1:])
            for a, b in product(ways_on(one), ways_on(other))
            if alike(a, b)
            for rest in [follow(a, b)]
        ]
        far, first, second = max(ways, default=(0.0, (), ()))
        return far, (one, *first), (other, *second)

    def grown(fork: int, above: tuple[Line, Line], one: int, other: int) -> list[Pair]:
        """The pair that goes on through these joints; or several, where a hub near the trunk carries many legs."""
        far, first, second = follow(one, other)
        long = [[child for child in ways_on(top) if tree.reach[child] > 0.6 * far] for top in (one, other)]
        lines = above[0] + first, above[1] + second
        if len(above[0]) < 2 and min(map(len, long)) > 1 and far > 0.25 * size:
            hubs = (*above[0], one), (*above[1], other)
            return [pair for a, b in product(*long) if alike(a, b) for pair in grown(fork, hubs, a, b)]
        whole = float(tree.lengths[list(lines[0][1:])].sum())
        shorter, longer = sorted(tree.reach[[one, other]] - tree.lengths[[one, other]])
        matches = far > 0.6 * shorter and far > 0.4 * longer
        jointed = (
            len(tree.apart(lines[0])) >= 3 and len(lines[0]) <= MOST_JOINTS and not tree.free[list(lines[0][1:])].all()
        )
        return [Pair(lines, fork, whole)] if matches and jointed and whole > SHORTEST * size else []

    starts = [
        (fork, one, other)
        for fork in range(len(tree.parents))
        for one, other in combinations([c for c in branches(fork) if tree.reach[c] > SHORTEST * size > 0], 2)
        if alike(one, other)
    ]
    starts.sort(key=lambda start: -tree.reach[start[2]])
    found = [pair for fork, one, other in starts[:MOST_STARTS] for pair in grown(fork, ((), ()), one, other)]
    return found[:MOST_STARTS]


def _without_stray_tips(tree: Tree, pair: Pair, mirrored: Array) -> Pair:
    """Some exporters end each limb with a bone of their own making, which turns sharply off and points anywhere."""
    first, second = pair.lines
    joints, bend = len(tree.apart(first)), float(np.median(tree.bends(first)[:, -2]))
    before, last = tree.lengths[list(first[-2:])]
    ways = unit(mirrored[first[-1]] - mirrored[first[-2]]), unit(tree.shape[second[-1]] - tree.shape[second[-2]])
    copied = joints >= 5 and abs(last - before) < 0.01 * before  # Blender repeats the last bone's length
    unlikely = joints >= 6 and (last > 3 * before > 0 or (len(tree.frames) > 10 and ways[0] @ ways[1] < 0.2))
    if tree.skin or bend < SHARP or not (copied or unlikely):
        return pair
    return Pair((first[:-1], second[:-1]), pair.fork, pair.length - float(last))


def _plane(tree: Tree, pair: Pair) -> tuple[Array, Array]:
    """The normal and a point of the plane between the limbs, at their first two joints that are apart."""
    first, second = tree.shape[pair.joints]
    parted = np.flatnonzero(length(first - second) > NO_LENGTH * tree.size)[:2]
    if not len(parted):
        return np.zeros(3), first[0]
    weights = np.array([1.0, 0.3])[: len(parted)]  # the second may have swung
    return unit(weights @ unit((first - second)[parted])), (first + second)[parted[0]] / 2


def _reflected(places: Array, normal: Array, point: Array) -> Array:
    return places - 2 * np.outer((places - point) @ normal, normal)


def _symmetry(tree: Tree, pair: Pair) -> float:
    """How much of the skeleton falls on itself when mirrored between a pair. In a tie, the narrower pair wins."""
    normal, point = _plane(tree, pair)
    narrow = 1 - 0.05 * tree.distance(*pair.joints[:, 0]) / tree.size
    joints = sorted(tree.body, key=lambda joint: -tree.lengths[joint])[:150]
    places = tree.shape[joints]
    gaps = length(_reflected(places, normal, point)[:, None] - places).min(axis=1)
    return narrow * float(tree.lengths[joints] @ np.exp(-gaps / (0.1 * tree.size))) if normal.any() else 0.0


def _overlap(tree: Tree, pair: Pair, other: Pair) -> bool:
    """Whether they share a tip, or one hangs from the other's limb, as fingers do."""
    ours, theirs = set(pair.joints.flat), set(other.joints.flat)
    return bool(set(pair.tips) & theirs) or any(
        joints & set(tree.line_to(fork)) for joints, fork in ((theirs, pair.fork), (ours, other.fork))
    )
