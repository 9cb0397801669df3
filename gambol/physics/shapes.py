"""A puppet's collision shapes: its own blobs against the ground, and a capsule for each segment against all else."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from puppets import Puppet
from puppets.rotations import Array
from puppets.skeleton import Blob

SPARE = 0.004  # of a puppet's reach: a blob that stands out from its neighbours by less than this is left out
MOST_CAPSULES = 32
SLIGHT = 0.001  # of the whole mass: a lighter segment, such as an ear or a lock of mane, meets only the ground


@dataclass(frozen=True, eq=False)
class Capsule:
    joint: int
    ends: Array  # (2, 3) in the joint's frame
    radius: float


@lru_cache(maxsize=64)
def reach(puppet: Puppet) -> float:
    """A length that the puppet keeps within, from its root, in any pose."""
    far = np.zeros(len(puppet.joints))
    for joint in range(1, len(far)):
        far[joint] = far[puppet.parents[joint]] + np.linalg.norm(puppet.offsets[joint])
    blobs = (far[blob.joint] + np.linalg.norm(blob.centre) + blob.radii.max() for blob in puppet.blobs)
    return float(max(0.01, far.max(), *blobs))


def segment_of(puppet: Puppet, joint: int) -> int:
    """The joint that turns `joint`: itself, or for a fixed point the nearest one above."""
    while joint and not len(puppet.joints[joint].limits):
        joint = int(puppet.parents[joint])
    return joint


def parts(puppet: Puppet) -> dict[int, list[Blob]]:
    """Each segment's blobs in its own frame, with a bead on each joint so that a bare skeleton has a shape too."""
    bead = np.full(3, 0.001 * reach(puppet))
    beads = [Blob(joint, np.zeros(3), bead, np.eye(3)) for joint in range(len(puppet.joints))]
    found: dict[int, list[Blob]] = {}
    for blob in (*puppet.blobs, *beads):
        joint = segment_of(puppet, blob.joint)
        centre = blob.centre + puppet.places[blob.joint] - puppet.places[joint]
        found.setdefault(joint, []).append(Blob(joint, centre, blob.radii, blob.rotation))
    return found


def soles(puppet: Puppet) -> list[Blob]:
    """The few blobs of each segment that a plane can touch first, from whichever side it comes."""
    spare, chosen = min(SPARE * reach(puppet), 0.005), []
    for blobs in parts(puppet).values():
        extents = _extents(blobs, _DIRECTIONS)
        hull, covered = extents.max(0), np.full(len(_DIRECTIONS), -np.inf)
        while (short := hull - covered > spare).any():
            best = (hull - extents <= spare)[:, short].sum(1).argmax()
            covered = np.maximum(covered, extents[best])
            chosen.append(blobs[best])
    return chosen


def capsules(puppet: Puppet) -> list[Capsule]:
    """One for each segment that has some weight: along its greatest length, and a little inside its skin."""
    found = []
    for joint, blobs in sorted(parts(puppet).items(), key=lambda item: -puppet.masses[item[0]])[:MOST_CAPSULES]:
        if puppet.masses[joint] >= SLIGHT * puppet.mass:
            axes = np.linalg.eigh(puppet.joints[joint].inertia)[1].T  # the least inertia is about the longest
            high, low = _extents(blobs, axes).max(0), -_extents(blobs, -axes).max(0)
            half = (high - low) / 2
            radius = 0.85 * float(min(np.sqrt(half[1] * half[2]), half[0]))
            length = max(0.9 * half[0] - radius, 0.01 * radius)
            found.append(Capsule(joint, (high + low) / 2 @ axes + np.outer([-length, length], axes[0]), radius))
    return found


def can_touch(puppet: Puppet, shapes: list[Capsule]) -> list[tuple[int, int]]:
    """The pairs of `shapes` that must keep apart: all but neighbours, and those that overlap at rest."""
    lines = [np.linspace(shape.ends[0], shape.ends[1], 8) + puppet.places[shape.joint] for shape in shapes]
    above = [segment_of(puppet, max(int(puppet.parents[shape.joint]), 0)) for shape in shapes]
    return [
        (i, k)
        for (i, a), (k, b) in combinations(enumerate(shapes), 2)
        if a.joint != above[k]
        and b.joint != above[i]
        and np.linalg.norm(lines[i][:, None] - lines[k], axis=-1).min() > a.radius + b.radius
    ]


def _extents(blobs: list[Blob], directions: Array) -> Array:
    """(blob, direction): how far each reaches that way."""
    return np.array([directions @ b.centre + np.linalg.norm(directions @ b.rotation * b.radii, axis=-1) for b in blobs])


def _spiral(count: int) -> Array:
    """Directions spread evenly over the sphere."""
    y, turn = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - y * y) * np.cos(turn), y, np.sqrt(1 - y * y) * np.sin(turn)])


_DIRECTIONS = _spiral(300)
