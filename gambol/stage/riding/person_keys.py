"""A key file of postures, fitted to one person, one place and one ground. `keys/mount.toml` explains the format."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gaits.terrain import Ground
from gambol.stage.riding.body import SIDES, Posture, body_of, turned
from gambol.stage.riding.key_player import KeyPlayer, read_keys
from puppets import Pose
from puppets.attach import into, out_of
from puppets.posing import yaw
from puppets.rotations import Array, apply

DOWN = 0.09  # metres, for a grown man: a wrist or the ball of a foot that is lower than this is on the ground
Anchors = Mapping[str, Array]  # the places and angles from which a file's values may count


def person_keys(
    name: str,
    frame: Array,
    ground: Ground,
    anchors: Anchors,
    first: Pose | None,
    last: Pose,
    mended: Callable[[Posture], Posture] = lambda posture: posture,
) -> KeyPlayer:
    """From `first`, or else from the first key, to `last`. Keys and `anchors` are in `frame` (4, 4).

    Every posture, at a key or between keys, goes through `mended`.
    """
    body, (rows, times) = body_of(last.puppet), read_keys(name)

    def heights(places: Array) -> Array:
        x, y, z = np.moveaxis(places @ frame[:3, :3].T + frame[:3, 3], -1, 0)
        return y - ground.height(x, z)

    def value(written: list[Any], size: float = 1.0) -> Array:
        *anchor, x, y, z = written
        return size * np.array([x, y, z]) + (anchors[anchor[0]] if anchor else 0)

    def place(written: list[Any]) -> Array:
        spot = value(written, body.size)
        return spot if len(written) > 3 else spot - heights(spot * [1, 0, 1]) * np.array([0, 1, 0])

    def posture(row: dict[str, Any]) -> Posture:
        pelvis, ends = value(row["pelvis"]), np.array([place(each) for each in row["ankles"] + row["wrists"]])
        poles = np.concatenate([row["knees"], (row["elbows"] * SIDES) @ yaw(pelvis[0]).T])
        feet, tips = np.array([value(each) for each in row["feet"]]), np.array([*row["toes"], *[row["hands"]] * 2])
        return Posture(place(row["hips"]), pelvis, value(row["back"]), ends, poles, feet, tips)

    # A foot turns about its ball, so it is the ball's place that is carried from key to key, and not the ankle's.
    def insteps(key: Posture) -> Array:
        return np.concatenate([apply(np.array([turned(foot) for foot in key.feet]), body.insteps), np.zeros((2, 3))])

    def solve(key: Posture) -> Pose:
        return out_of(frame, body.pose(mended(key._replace(ends=key.ends - insteps(key)))))

    keys = [posture(row) for row in rows]
    keys.append(body.posture(into(frame, last), keys[-1].pelvis[0]))
    if first is not None:
        keys, times = [body.posture(into(frame, first), keys[0].pelvis[0]), *keys], [0, *times]
    keys = [key._replace(ends=key.ends + insteps(key)) for key in keys]
    return KeyPlayer(times, keys, solve, heights(np.array([key.ends for key in keys])) < DOWN * body.size, first, last)


def standing_anchors(stand: Posture) -> dict[str, Array]:
    """Where the hips and ankles are in the posture `stand`, and how the feet are turned."""
    names = "hips", "left_ankle", "right_ankle", "left_foot", "right_foot"
    return dict(zip(names, (stand.hips, *stand.ends[:2], *stand.feet), strict=True))
