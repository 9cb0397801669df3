"""The joints down the middle of a skeleton whose limbs are known: pelvis, spine, chest, neck, head and tail."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.rigs.bone_skin import BoneSkin
from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.names import Names
from gambol.rigs.tree import NO_LENGTH, Line, Tree
from puppets.rotations import Array, length
from puppets.vectors import unit

HEAD_ABOVE = 0.33, 0.25  # a person's head joint above his shoulders, in lengths of his trunk: the mean and the spread
MIDLINE = 0.045  # of the skeleton's size: a neck or tail starts no farther to one side
SHORTEST_TAIL = 0.1  # of the leg's length
# The weights of the signs of a head: ears, eyes or a jaw hang from it; its bone is long; it comes late, or last;
# the line bends there; its name.
BRANCHES, LONG_BONE, LATE, LAST, BEND, BY_NAME = 1.3, 0.6, 1.0, 0.5, 0.5, 3.0
FULL = 0.65  # of the widest above a person's shoulders: the least girth of his head's bone


@dataclass(frozen=True)
class FoundTrunk:
    pelvis: int
    spine: Line = ()  # between the pelvis and the chest
    chest: int | None = None
    neck: Line = ()
    head: int | None = None
    tail: Line = ()  # to its tip


def trunk_of(
    tree: Tree,
    hind: tuple[FoundLimb, FoundLimb],
    front: tuple[FoundLimb, FoundLimb] | None,
    in_limbs: set[int],
    forward: Array,
    up: Array,
    upright: bool,
    names: Names,
) -> FoundTrunk:
    """`front` is the arms or the forelegs, if it has any. Directions are in `tree.shape`."""
    pelvis = tree.fork(hind[0].top, hind[1].top)
    chest = pelvis if front is None else tree.fork(front[0].top, front[1].top)
    hips = tree.shape[[limb.top for limb in hind]].mean(axis=0)
    shoulders = None if front is None else tree.shape[[limb.top for limb in front]].mean(axis=0)
    ahead = up if upright else unit(forward + up / 2)
    across = np.cross(up, forward)
    line = _onwards(tree, chest, in_limbs | set(tree.line_to(pelvis)), ahead, across)
    line = line or _onwards(tree, max(tree.parents[chest], 0), in_limbs | {chest, *tree.line_to(pelvis)}, ahead, across)
    least = SHORTEST_TAIL * tree.reach[hind[0].top]
    tail = tail_of(tree, pelvis, line[0] if line else chest, in_limbs, -forward, across, least)
    tipped = front is None or front[0].end != front[0].tip  # a rig that stops at its wrists stops at its head
    if tree.skin and line:
        head = _skull(tree, tree.skin, line, upright)
    else:
        head = _head(tree, line, hips, shoulders if upright else None, tipped, names) if line else None
    neck = line[: line.index(head)] if head is not None else ()
    if shoulders is None or chest == pelvis:
        if not neck:
            return FoundTrunk(pelvis, head=head, tail=tail)
        # With no shoulders to go by, the neck is the last third.
        start = next((n for n, joint in enumerate(neck) if n and names.say(joint, "neck")), max(len(neck) * 2 // 3, 1))
        chest, neck = neck[start - 1], neck[start:]
    elif (
        not tree.skin
        and tree.parents[chest] > pelvis
        and (names.say(chest, "neck") or (not neck and not names.side and (tree.shape[chest] - shoulders) @ ahead > 0))
    ):
        chest, neck = tree.parents[chest], (chest, *neck)  # 3ds Max hangs the collar bones from the neck
    spine = tuple(joint for joint in tree.line_to(chest)[:-1] if joint not in tree.line_to(pelvis))
    return FoundTrunk(pelvis, spine, None if chest == pelvis else chest, neck, head, tail)


def tail_of(tree: Tree, pelvis: int, ahead: int, in_limbs: set[int], back: Array, across: Array, least: float) -> Line:
    """The longest line that goes `back` from the pelvis or the joint above it, off the way to the joint `ahead`."""
    taken = in_limbs | {pelvis} | ({*tree.line_to(ahead)} - {*tree.line_to(pelvis)})
    starts = [joint for joint in (pelvis, tree.parents[pelvis]) if joint in tree.body]
    lines = [_onwards(tree, start, taken, back, across) for start in starts]
    lines = [
        line
        for line in lines
        if len(line) > 1 and tree.lengths[list(line)].sum() > least and not tree.free[list(line)].any()
    ]
    return max(lines, key=lambda line: tree.shape[line[-1]] @ back, default=())


def _onwards(tree: Tree, start: int, taken: set[int], way: Array, across: Array) -> Line:
    """The line from `start` that goes `way`, by the branch that carries most at each fork."""

    def heading(child: int) -> float:
        joints = tree.below(child)
        if tree.skin:  # long hair hangs back down
            joints = [child, *(each for each in joints if tree.distance(child, each) < tree.size / 5)]
        return float(unit(tree.shape[joints].mean(axis=0) - tree.shape[start]) @ way)

    def aside(child: int) -> float:
        return abs(float((tree.shape[child] - tree.shape[start]) @ across)) / tree.size

    line: list[int] = []
    taken = taken | tree.twins.keys()
    midline = MIDLINE * (2 if tree.skin else 1)  # a model may have been saved in a pose
    branches = [c for c in tree.children[start] if c not in taken and heading(c) > -0.1 and aside(c) < midline]
    if branches:
        line.append(max(branches, key=lambda child: tree.load[child] * (0.3 + heading(child))))
        while branches := [child for child in tree.children[line[-1]] if child not in taken]:
            line.append(max(branches, key=lambda child: tree.load[child]))
    return tuple(line)


def _head(tree: Tree, line: Line, hips: Array, shoulders: Array | None, tipped: bool, names: Names) -> int:
    """The joint most like a head. `shoulders` are given for a person, and `tipped` if bones have tips."""
    bones = np.array([max(tree.lengths[tree.children[joint]], default=0.0) for joint in line])
    forks = [sum(tree.reach[child] > NO_LENGTH * tree.size for child in tree.children[joint]) for joint in line]
    score = BRANCHES * np.clip(np.array(forks) - 1, 0, 3) + LONG_BONE * bones / (bones.max() or 1)
    score += LATE * np.linspace(0, 1, len(line)) + BEND * np.minimum(np.median(tree.bends(line), axis=0) / 60, 1)
    score[-1] += -LATE if tipped else LAST + LONG_BONE
    score[-2:-1] += LAST * tipped
    named = [n for n, joint in enumerate(line) if names.say(joint, "head")]
    score[named[:1]] += BY_NAME
    if shoulders is not None:
        above = length(tree.shape[list(line)] - shoulders) / length(shoulders - hips)
        score -= np.minimum(((above - HEAD_ABOVE[0]) / HEAD_ABOVE[1]) ** 2, BY_NAME - 1)
    return line[int(score.argmax())]


def _skull(tree: Tree, skin: BoneSkin, line: Line, upright: bool) -> int | None:
    """The head of a model: where a person's neck widens, or the bone with the most and the finest skin."""
    middle = [joint for joint in tree.below(line[0]) if not {joint, tree.parents[joint]} & tree.twins.keys()]
    snout = max(middle, default=line[0], key=lambda joint: tree.distance(line[0], joint))  # the line may end in the jaw
    bones = [joint for joint in line if skin.is_held[joint] and (upright or joint in tree.line_to(snout))]
    if len(bones) < 2:
        return bones[0] if bones else None
    if upright:
        way = unit(skin.middles[bones[-1]] - tree.frames[0, bones[0]])
        girths = np.array([skin.girth(bone, way) for bone in bones[1:]])
        bulks = skin.bulk[bones[1:]]
        if bulks.max() > 0.2 * skin.bulk[bones[0]]:
            return bones[1 + int(np.argmax(girths >= FULL * girths[bulks.argmax()]))]
    eared = np.array([any(child in tree.twins for child in tree.children[bone]) for bone in bones])
    score = np.log(skin.weights[:, bones].sum(axis=0) * skin.bulk[bones])
    return bones[int((score + BRANCHES / 2 * eared + LATE * np.linspace(0, 1, len(bones))).argmax())]
