"""A model's bones as the tree that a body has, whatever tree its rigger made.

A rig is built for its animator. Feet hang from IK targets, limbs from a root on the ground, and between the bones
that move the skin are controls, poles and twist bones. The skin says which bones matter and which are neighbours.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gambol.rigs.bone_skin import BoneSkin
from gambol.rigs.tree import Tree
from puppets.rotations import Array, length
from puppets.vectors import unit

ALONG = 0.12  # of a bone's length: a twist bone lies no farther from its line
ASTRAY = 0.15  # of the mesh's size: a control that has a little skin is at least so far from it
TOUCHING = 1e-5  # the least `BoneSkin.contact` of neighbours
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
    hosts = _twist_hosts(above, places, skin)
    folded = skin.merged(hosts, len(hosts))
    held = [
        bone
        for bone in np.flatnonzero(folded.is_held).tolist()
        if folded.gaps(places[[bone]], bone) < ASTRAY * skin.size
    ]
    links = _links(held, above, places, folded)

    order = [bone for bone, parent in links.items() if parent < 0]
    for bone in order:
        order += [child for child, parent in links.items() if parent == bone]
    joints = {bone: joint for joint, bone in enumerate(order)}
    carriers = np.array([next((joints[b] for b in (n, *line) if b in joints), -1) for n, line in enumerate(above)])
    for bone in np.flatnonzero((carriers < 0) & (skin.bulk > 0)):
        carriers[bone] = length(places[order] - skin.middles[bone]).argmin()

    tips = {bone: folded.tip(bone, places[bone]) for bone in sorted(set(order) - set(links.values()))}
    for bone, tip in list(tips.items()):
        is_last = list(links.values()).count(links[bone]) == 1
        turns_back = is_last and unit(tip - places[bone]) @ unit(places[bone] - places[links[bone]]) < BACK
        if turns_back or length(tip - places[bone]) < STUB * skin.size:
            del tips[bone]  # it is itself a tip
    tree = Tree(
        [names[bone] for bone in order] + [f"{names[bone]}_tip" for bone in tips],
        [joints.get(links[bone], -1) for bone in order] + [joints[bone] for bone in tips],
        np.array([[*places[order], *tips.values()]]),
        skin.merged(carriers, len(order) + len(tips)),
    )
    return BodyTree(tree, np.array(order + [-1] * len(tips)), carriers)


def _twist_hosts(above: list[list[int]], places: Array, skin: BoneSkin) -> Array:
    """(bone,): itself; or its parent, if it and all that it carries lie along the bone from there to a sibling."""
    carried: dict[int, list[int]] = {}  # the bones with skin at or below each
    for bone in np.flatnonzero(skin.is_held).tolist():
        for each in (bone, *above[bone]):
            carried.setdefault(each, []).append(bone)
    hosts = np.arange(len(above))
    for bone in sorted(carried):
        if not skin.is_held[above[bone]].any():
            continue
        parent = above[bone][0]
        offsets = places[carried[bone]] - places[parent]
        for sibling in (each for each in carried if each != bone and above[each][:1] == [parent]):
            line = places[sibling] - places[parent]
            along = offsets @ line / (line @ line or 1)
            aside = length(offsets - np.outer(along, line))
            if (aside < ALONG * length(line)).all() and (np.abs(along - 0.4) < 0.5).all():
                hosts[carried[bone]] = hosts[parent]
    return hosts


def _links(held: list[int], above: list[list[int]], places: Array, skin: BoneSkin) -> dict[int, int]:
    """The parent of each bone of the body: the file's if that is its neighbour, and else the bone that it touches."""
    gaps = np.full((len(above), len(above)), skin.size)  # from each bone's joint to each bone's flesh
    for bone in held:
        gaps[held, bone] = skin.gaps(places[held], bone)
    nearness = np.where(skin.contact > TOUCHING, skin.contact, -gaps / skin.size)

    links: dict[int, int] = {}
    for bone in held:
        parent = next((each for each in above[bone] if each in held), -1)
        if parent >= 0 and nearness[bone, parent] < 0:
            others = [each for each in held if each != bone and bone not in above[each]]
            nearest = others[nearness[bone, others].argmax()]
            if nearest not in above[bone] and gaps[bone, parent] > max(3 * gaps[bone, nearest], ASTRAY * skin.size / 2):
                parent = -1
        links[bone] = parent

    # Join the pieces by Prim's method, starting with the one at the middle of the body.
    tops = {}
    for bone in held:
        tops[bone] = bone if links[bone] < 0 else tops[links[bone]]
    loose = [bone for bone in held if links[bone] < 0]
    top = tops[held[length(skin.middles[held] - skin.centre).argmin()]]
    joined: list[int] = []
    while loose.remove(top) or loose:
        joined += [bone for bone in held if tops[bone] == top]
        row, column = divmod(int(nearness[np.ix_(loose, joined)].argmax()), len(joined))
        top = loose[row]
        links[top] = joined[column]

    for bone in held:  # put back the joints that have no skin, where they are on the way
        parent, child = links[bone], bone
        for between in above[bone][: above[bone].index(parent)] if parent in above[bone] else ():
            way = length(places[[bone, parent]] - places[between]).sum()
            if between not in held and way <= DETOUR * length(places[bone] - places[parent]):
                links[child], child = between, between
                links.setdefault(between, parent)
    return links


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
    turned = Tree(names, parents, places[None, order], skin.merged(numbers[:-1], len(order)))
    return BodyTree(turned, body.bones[order], numbers[body.carriers])
