"""The player of the key files in `keys/`, which hold mounting and getting up."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from operator import or_
from pathlib import Path
from typing import Any

import numpy as np

from gambol.model.body_plan import MAN
from puppets import Pose
from puppets.blend import additive, offset
from puppets.easing import EasedCurve, ease
from puppets.posing import joint_angles, limited, posed, yaw
from puppets.rotations import Array

STRAIGHT_UP = 0.4  # the share of a step, at each end, in which a hand or foot mostly rises or sinks


@cache
def read_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("keys").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def read_keys(name: str) -> tuple[list[dict[str, Any]], list[float]]:
    """A file's keys, each with what it leaves out carried over from the one before; their times, and then its end."""
    file = read_file(name)
    return list(accumulate(file["key"], or_)), [*(key["at"] for key in file["key"]), file["seconds"]]


class KeyPlayer:
    """A smooth motion through `keys`, from rest to rest. `solve` makes a pose of a key, or of a mix of keys.

    A key is a named tuple of arrays. Its `ends` (limb, 3) are the places of feet and hands, and `down` (key, limb)
    says which are on the ground. The first and last keys only approximate the poses `first` and `last`, so the
    difference is blended in near each end.
    """

    def __init__(
        self,
        times: Sequence[float],
        keys: Sequence[Any],
        solve: Callable[[Any], Pose],
        down: Array,
        first: Pose | None,
        last: Pose,
    ) -> None:
        self._times = np.array(times) * (last.puppet.leg_length / MAN) ** 0.5
        self.seconds = float(self._times[-1])
        self._keys = keys[0]._make(np.array(part) for part in zip(*keys, strict=True))
        self._curve = EasedCurve(self._times, np.hstack([part.reshape(len(keys), -1) for part in self._keys]))
        self._columns = list(pairwise(accumulate((part[0].size for part in self._keys), initial=0)))  # of each part
        self._solve, self._down, self._first, self._last = solve, down, first, last
        self._solved = solve(keys[0]), solve(keys[-1])

    def at(self, time: float, last: Pose | None = None) -> Pose:
        """`last` stands in for the last pose, where that has since moved a little, as a saddle does."""
        number, share = self._interval(time)
        row, parts = self._curve.at(time), zip(self._keys, self._columns, strict=True)
        key = self._keys._make(row[start:end].reshape(part.shape[1:]) for part, (start, end) in parts)
        for near, away in ((number, share), (number + 1, 1 - share)):
            if away < STRAIGHT_UP:
                held = self._down[near] * (1 - ease(away / STRAIGHT_UP))
                key.ends[:] += held[:, None] * (self._keys.ends[near] - key.ends) * [1, 0, 1]
        pose = self._solve(key)
        angles = joint_angles(pose)
        nearness = ease(1 - number - share), ease(number + share + 2 - len(self._times))
        for weight, solved, real in zip(nearness, self._solved, (self._first, last or self._last), strict=True):
            if weight and real is not None:
                pose = additive(pose, offset(solved, real), weight)
                angles = angles + weight * (joint_angles(real) - joint_angles(solved))
        return posed(pose.puppet, limited(pose.puppet, angles), pose.local[0], pose.root)

    def contacts(self, time: float) -> tuple[bool, ...]:
        return tuple(self.resting(time)[: len(self._last.puppet.legs)].tolist())

    def resting(self, time: float) -> Array:
        """(limb,) bool: those that the keys keep in one place on the ground at `time`."""
        number, ends = self._interval(time)[0], self._keys.ends
        return self._down[number] & (np.abs(ends[number + 1] - ends[number]).max(-1) < 1e-6)

    def _interval(self, time: float) -> tuple[int, float]:
        """The key before `time`, and the share of the way from it to the next."""
        along = float(np.interp(time, self._times, range(len(self._times))))
        number = min(int(along), len(self._times) - 2)
        return number, along - number


def level_frame(place: Array, heading: float) -> Array:
    """(4, 4): upright at `place`, and facing `heading`."""
    frame = np.eye(4)
    frame[:3, :3], frame[:3, 3] = yaw(heading), place
    return frame
