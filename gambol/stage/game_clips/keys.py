"""How many keys a motion needs, so that its planted feet stay put while an engine blends from each to the next."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from gaits import Stride
from puppets.blend import blend
from puppets.pose import Pose
from puppets.rotations import Array, length
from puppets.skeleton import Puppet

FPS = 60  # the least rate; any other is a multiple of it
DENSEST = 12  # the greatest multiple
STRAY, STRAY_SHARE = 0.004, 0.006  # the most that a planted foot may stray: in metres, and in hip heights
HALVING = 3.0  # twice the keys cut the straying to a quarter on a smooth path, and to a half at a corner

# For times in seconds: the poses, and (time, leg) which feet are down.
Posing = Callable[[Array], tuple[Pose, Array]]


def sole_joints(puppet: Puppet) -> Array:
    """(leg, 2): each toe, and its heel or else the toe again."""
    return np.array([(leg.toe, leg.heel or leg.toe) for leg in puppet.legs], int).reshape(-1, 2)


def keyed(posing: Posing, frames: int, fps: float | None = None) -> tuple[Array, Pose, Array]:
    """The times, poses and contacts of keys from 0 to the end of so many `frames`, both included.

    The frames are at `fps`, each with one key. With None they are at `FPS`, each with as many keys as it needs.
    """
    multiple = 1
    while True:
        times = np.arange(frames * multiple + 1) / (multiple * (fps or FPS))
        pose, down = posing(times)
        if fps or multiple == DENSEST or (excess := _straying(pose, down)) <= 1:
            return times, pose, down
        multiple = min(math.ceil(multiple * math.sqrt(excess)), DENSEST)


def dense_rate(stride: Stride) -> int:
    """The keys a second that a steady stride needs: a multiple of `FPS`."""

    def posing(times: Array) -> tuple[Pose, Array]:
        sample = stride.at(times)
        return sample.pose, sample.contacts

    return round(1 / keyed(posing, stride.frames(FPS))[0][1])


def _straying(pose: Pose, down: Array) -> float:
    """How far a planted foot strays between keys, as a share of the most that it may.

    It is judged from the keys alone, by how far each is from half way between its neighbours.
    """
    puppet, planted = pose.puppet, down[:-2] | down[1:-1] | down[2:]
    if not planted.any():
        return 0.0
    soles, between = sole_joints(puppet), blend(pose.pick(slice(-2)), pose.pick(slice(2, None)), 0.5)
    gaps = length(between.positions[:, soles] - pose.positions[1:-1, soles])
    return float(gaps[planted].max()) / HALVING / min(STRAY, STRAY_SHARE * puppet.leg_length)
