"""A model's bones as the tree that a body has, whatever tree its rigger made.

A rig is built for its animator. Feet hang from IK targets, limbs from a root on the ground, and between the bones
that move the skin are controls, poles and twist bones. The skin says which bones matter and where each ends.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gambol.rigs.bone_skin import BoneSkin
from gambol.rigs.tree import Tree
from gambol.rigs.twins import twins_of
from puppets.rotations import Array, length
from puppets.vectors import unit

ALONG = 0.12  # of a bone's length: a twist bone lies no farther from its line
CONTROL = 0.05  # of the skin: a top bone with less, whose joint is outside the mesh, only carries the rest about
LOOSE = 0.04  # of the mesh's size: a bone is rehung if its parent is so much more than twice as far as another bone
MIDDLE = 0.06  # of the mesh's size: a bone with no twin that is so near the mirror plane is of the trunk
DETOUR = 1.8  # a bone with no skin is a joint if the way through it is at most so many times the straight one
STUB, BACK = 0.015, -0.5  # a tip's flesh ends within this share of the mesh's size, or lies back along this cosine


@dataclass(frozen=True, eq=False)
class BodyTree:
    tree: Tree
    bones: Array  # (joint,): the file's bone, or -1 for a tip that was made
    carriers: Array  # (bone,): the joint that it moves with, or -1 for a control that is no part of the body


def body_tree(names: Sequence[str], parents: Sequence[int], places: Array, skin: BoneSkin) -> BodyTree:
    """`parents` come first, and are -1 for the file's tops."""
    above: list[list[int]] = []  # each bone's ancestors, the nearest first
    for parent in parents:
        above.append([parent, *above[parent]] if parent >= 0 else [])

    # The bones that shape the skin, numbered among themselves, and how they are hung.
    folded = skin.merged(_twist_hosts(above, places, skin), len(above))
    held = _without_controls(above, places, folded)
    numbers = {bone: n for n, bone in enumerate(held)}
    hung = [next((numbers[each] for each in above[bone] if each in numbers), -1) for bone in held]
    starts, ends = places[held] / skin.size, np.array([folded.tip(bone, places[bone]) for bone in held]) / skin.size
    twins, aside = twins_of(hung, starts, folded.middles[held] / skin.size, folded.bulk[held])
    gaps = np.array([folded.gaps(places[held], bone) for bone in held]).T / skin.size
    hung = _rehung(hung, starts, ends, gaps, twins, aside)
    tips = {held[n]: tip * skin.size for n, tip in _tips(hung, starts, ends, twins).items()}
    links = {bone: held[parent] if parent >= 0 else -1 for bone, parent in zip(held, hung, strict=True)}
    links = _with_bare_joints(links, above, places)

    order = [bone for bone, parent in links.items() if parent < 0]
    for bone in order:
        order += [child for child, parent in links.items() if parent == bone]
    joints = {bone: joint for joint, bone in enumerate(order)}
    carriers = np.array([next((joints[b] for b in (n, *line) if b in joints), -1) for n, line in enumerate(above)])
    for bone in np.flatnonzero((carriers < 0) & (skin.bulk > 0)).tolist():  # a control with a little skin
        distances = length(starts - skin.middles[bone] / skin.size) + (twins != np.arange(len(held)))
        carriers[bone] = joints[held[distances.argmin()]]  # goes with the nearest bone of the trunk
    tree = Tree(
        [names[bone] for bone in order] + [f"{names[bone]}_tip" for bone in tips],
        [joints.get(links[bone], -1) for bone in order] + [joints[bone] for bone in tips],
        np.array([[*places[order], *tips.values()]]),
        skin.merged(carriers, len(order) + len(tips)),
        {joints[bone]: joints[held[twin]] for bone, twin in zip(held, twins, strict=True) if held[twin] != bone},
    )
    return BodyTree(tree, np.array(order + [-1] * len(tips)), carriers)


def _without_controls(above: list[list[int]], places: Array, skin: BoneSkin) -> list[int]:
    """The bones with skin, less any at the top that are outside the mesh and only carry the rest about."""
    shares = skin.bulk / skin.bulk.sum()
    carried = np.zeros(len(above))
    for bone, line in enumerate(above):
        carried[line] += shares[bone]
    held: list[int] = []
    for bone in np.flatnonzero(skin.is_held).tolist():
        is_top = carried[bone] > 0.5 and not set(held) & set(above[bone])
        if not is_top or shares[bone] > CONTROL or skin.holds(places[bone]):
            held.append(bone)
    return held or [int(shares.argmax())]


def _tips(parents: list[int], starts: Array, ends: Array, twins: Array) -> dict[int, Array]:
    """The tip of each last bone that is not itself one. Lengths are shares of the mesh's size."""
    tips, reaches = {}, length(ends - starts)
    for bone in sorted(set(range(len(parents))) - set(parents)):
        way, before = unit(ends[bone] - starts[bone]), starts[bone] - starts[parents[bone]]
        reach = min(reaches[bone], reaches[twins[bone]])  # one hand may hold a sword
        turns_back = parents.count(parents[bone]) == 1 and way @ unit(before) < BACK
        if reach > min(STUB, length(before) / 4) and not turns_back:
            tips[bone] = starts[bone] + reach * way
    return tips


def _twist_hosts(above: list[list[int]], places: Array, skin: BoneSkin) -> Array:
    """(bone,): itself; or its parent, if it and all that it carries lie along the bone from there to a sibling."""
    carried: dict[int, list[int]] = {}  # the bones with skin at or below each
    for bone in np.flatnonzero(skin.is_held).tolist():
        for each in (bone, *above[bone]):
            carried.setdefault(each, []).append(bone)
    hosts = np.arange(len(above))
    for parent in sorted(carried):
        children = [bone for bone in carried if above[bone][:1] == [parent]]
        if len(children) < 2 or not skin.is_held[[parent, *above[parent]]].any():
            continue
        last = max(children, key=lambda child: length(places[child] - places[parent]))
        line, twists = places[last] - places[parent], []
        for bone in children:
            offsets = places[carried[bone]] - places[parent]
            along = offsets @ line / (line @ line or 1)
            if (length(offsets - np.outer(along, line)) < ALONG * length(line)).all() and (
                abs(along - 0.4) < 0.5
            ).all():
                twists += carried[bone]
            elif bone != last and len(carried[bone]) > 1:
                break  # it is a fork of the trunk, and what lies along the way to a loose foot is a leg
        else:
            hosts[twists] = hosts[parent]
    return hosts


def _rehung(parents: list[int], joints: Array, ends: Array, gaps: Array, twins: Array, aside: Array) -> list[int]:
    """Each bone's parent: the file's if that is near, and else the bone that it starts on. Twins are hung alike.

    `ends` are where the bones' flesh ends, and `gaps` are (bone, bone): from the one's joint to the other's flesh.
    Lengths are shares of the mesh's size.
    """
    count, paired = len(parents), twins != np.arange(len(parents))
    carries = np.eye(count, dtype=bool)  # (bone, bone): the second is the first or hangs from it
    ends = ends.copy()
    for bone in reversed(range(count)):
        if children := [child for child, parent in enumerate(parents) if parent == bone]:
            carries[bone] |= carries[children].any(axis=0)
            ends[bone] = joints[children][length(joints[children] - ends[bone]).argmin()]

    # A bone may start anywhere along a bone of the trunk, but on a limb only at its end.
    offsets, spans = joints[:, None] - joints, ends - joints
    along = ((offsets * spans).sum(axis=-1) / np.maximum(length(spans), 1e-9) ** 2).clip(0, 1)
    far = length(offsets - np.where(paired, 1, along)[..., None] * spans)
    is_last = carries.sum(axis=1) == 1
    far = np.where(paired & is_last & (along > 0.7), np.minimum(far, gaps), far)
    far[:, paired & ~is_last] = 3 * far[:, paired & ~is_last] + LOOSE
    # The trunk hangs from no limb, nor left from right, nor a whole leg from a hand that is beside it.
    far[np.ix_(~paired & (np.abs(aside) < MIDDLE), paired)] += 1
    far[np.outer(paired * aside, paired * aside) < 0] += 1
    reaches = length(ends - joints[:, None]) * carries  # (bone, bone): from the one's joint to the other's end
    far[np.outer(~is_last, paired) & (reaches.max(axis=1)[:, None] > 1.1 * (reaches.T * paired).max(axis=1))] += 1
    far, gaps = (np.where(paired[:, None], (each + each[twins][:, twins]) / 2, each) for each in (far, gaps))

    given, nearest = np.array(parents), np.where(carries, np.inf, far).argmin(axis=1)
    own = np.arange(count)
    usual = np.minimum(gaps, length(offsets))[own, given]
    slack = LOOSE * np.where(paired[nearest], np.where(paired[given], 1, 0.25), 3)  # least for a foot on the trunk
    is_loose = (usual > 2 * far[own, nearest] + slack) & ~carries[nearest, own]
    for top in np.flatnonzero(given < 0):
        if (paired & ~is_loose & (given == top)).sum() == 4:  # fore and hind limbs hang from one control
            is_loose |= given == top
    parents = np.where(is_loose, -1, given).tolist()

    # Join the pieces by Prim's method, starting with the trunk's largest.
    tops = np.arange(count)
    for bone, parent in enumerate(parents):
        tops[bone] = bone if parent < 0 else tops[parent]
    joined = tops == np.bincount(tops, ~paired * length(spans) + 1e-9).argmax()
    while not joined.all():
        loose = np.unique(tops[~joined])
        row, parent = divmod(int(np.where(joined, far[loose], np.inf).argmin()), count)
        parents[loose[row]] = parent
        joined |= tops == loose[row]
    return parents


def _with_bare_joints(links: dict[int, int], above: list[list[int]], places: Array) -> dict[int, int]:
    """With the bones that have no skin put back between each bone and its parent, where they are on the way."""
    between = {bone: above[bone][: above[bone].index(up)] for bone, up in links.items() if up in above[bone]}
    bare = {
        each
        for bone, line in between.items()
        for each in line
        if length(places[[bone, links[bone]]] - places[each]).sum()
        <= DETOUR * length(places[bone] - places[links[bone]])
    }
    found = dict(links)
    for bone, line in between.items():
        found |= pairwise([bone, *(each for each in line if each in bare - links.keys()), links[bone]])
    return found


def rerooted(body: BodyTree, root: int) -> BodyTree:
    """Hung from another joint. The bones that were above it now turn about their other ends."""
    tree, skin = body.tree, body.tree.skin
    assert skin is not None
    parents, places = list(tree.parents), tree.frames[0].copy()
    line = tree.line_to(root)[::-1]
    parents[root] = -1
    for nearer, joint in pairwise(line):
        parents[joint] = nearer
        old, end = tree.frames[0, [joint, nearer]]
        if nearer != root and (skin.middles[joint] - old) @ (end - old) > 0:
            places[joint] = end
    order = [root]
    for joint in order:
        order += [child for child, parent in enumerate(parents) if parent == joint]
    numbers = np.append(np.argsort(order), -1)  # the last is for -1
    names, parents = [tree.names[joint] for joint in order], numbers[np.array(parents)[order]].tolist()
    twins = {int(numbers[one]): int(numbers[other]) for one, other in tree.twins.items()}
    turned = Tree(names, parents, places[None, order], skin.merged(numbers[:-1], len(order)), twins)
    return BodyTree(turned, body.bones[order], numbers[body.carriers])
