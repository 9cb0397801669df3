"""Which of a model's bones are left and right of each other, however they are hung."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from puppets.rotations import Array, length
from puppets.vectors import unit

TRIED = 40  # the pairs of bones that are tried as the mirror
NEAR = 0.04  # of the size: how far a mirrored bone falls from its twin, in a pose that is not quite even
STRAY = 4.0  # how much more it counts that a midpoint is off the plane than that twins are askew
UNLIKE = 0.03  # of the size: what it counts for that one bone has e times the other's skin, or another number of bones


def twins_of(parents: Sequence[int], joints: Array, middles: Array, bulks: Array) -> tuple[Array, Array]:
    """Each bone's twin, or itself; and how far it is to one side of the mirror plane.

    `middles` and `bulks` are of the bones' skin. Lengths are shares of the mesh's size.
    """
    points, own, weights = (joints + middles) / 2, np.arange(len(joints)), np.sqrt(bulks)
    carried, depths = np.ones((2, len(own) + 1))  # the last is for the parent -1
    for bone in range(len(own)):
        depths[bone] += depths[parents[bone]]
    for bone in reversed(range(len(own))):
        carried[parents[bone]] += carried[bone]
    unlike = UNLIKE * sum(np.minimum(np.abs(np.log(each[:, None] / each)), 1) for each in (bulks, carried[:-1]))

    def mirrored(normal: Array, point: Array) -> tuple[float, Array, Array]:
        """How well a plane mirrors the bones, their twins, and their distances from it."""
        aside = (points - point) @ normal
        gaps = length((points - 2 * np.outer(aside, normal))[:, None] - points) + unlike
        twins = gaps.argmin(axis=1)
        twins = np.where((twins[twins] == own) & (gaps[own, twins] < 3 * NEAR), twins, own)
        fits = np.exp(-gaps[own, twins] / NEAR) * np.where(twins == own, 0.5, 1)
        return float(weights @ fits) * bool((twins != own).any()), twins, aside

    promise = np.triu(np.minimum(weights[:, None], weights) * np.exp(-4 * unlike / UNLIKE), 1)
    pairs = [points[list(divmod(n, len(own)))] for n in np.argsort(-promise, axis=None)[:TRIED]]
    found = max((mirrored(unit(one - other), (one + other) / 2) for one, other in pairs), key=itemgetter(0))
    # In mid-stride no two twins are square to the plane, so fit it to them all.
    normal = mirror_normal(points, points[found[1]])
    _, twins, aside = max(found, mirrored(normal, points.mean(axis=0)), key=itemgetter(0))

    # Twins have twins above them, up to the bone that they share, and below them where neither branches.
    for bone in reversed(range(len(own))):
        above = [parents[bone], parents[twins[bone]]]
        if min(above) >= 0 and (twins[above] == above).all() and depths[above[0]] == depths[above[1]]:
            twins[above] = above[::-1]
    for bone in range(len(own)):
        below = [child for child, parent in enumerate(parents) if parent in (bone, twins[bone])]
        if len(below) == 2 and parents[below[0]] != parents[below[1]] and (twins[below] == below).all():
            twins[below] = below[::-1]
    return twins, aside


def mirror_normal(lefts: Array, rights: Array) -> Array:
    """The direction along which twin points are most apart and their midpoints least, of either sign."""
    spans, middles = lefts - rights, (lefts + rights) / 2
    strays = STRAY * (middles - middles.mean(axis=0))
    return np.linalg.eigh(spans.T @ spans - strays.T @ strays)[1][:, -1]
