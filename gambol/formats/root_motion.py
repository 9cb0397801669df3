"""Root motion: travel and turning on a bone on the ground, and the body's own motion against that bone.

A path is (key, 3): that bone's x and z in metres, and its heading in degrees to the left.
"""

from __future__ import annotations

import numpy as np

from gambol.formats.ensemble import Animation, Keys, same_side
from gambol.formats.glb_clips import Tracks
from gambol.model.takes import PATH_BLUR
from puppets import Puppet
from puppets.filters import smoothed
from puppets.posing import yaw
from puppets.rotations import Array, apply, from_quaternion, to_quaternion


def path_frames(path: Array) -> Array:
    """(key, 4, 4): the bone's frame in the world."""
    frames = np.tile(np.eye(4), (len(path), 1, 1))
    frames[:, :3, :3], frames[:, [0, 2], 3] = yaw(path[:, 2]), path[:, :2]
    return frames


def root_tracks(node: int, path: Array, scale: float) -> Tracks:
    """The keys of a root bone that is at the origin at rest, and not turned."""
    frames = path_frames(path)
    turns = same_side(to_quaternion(frames[:, :3, :3]))
    return {(node, "rotation"): turns, (node, "translation"): frames[:, :3, 3] * scale}


def under_root(keys: Keys, path: Array) -> Keys:
    """`keys`, whose first joint moves in the world, with that joint's motion against the root bone instead."""
    back, turns = yaw(-path[:, 2]), keys.turns.copy()
    turns[:, 0] = same_side(to_quaternion(back @ from_quaternion(keys.turns[:, 0].astype(float))))
    return Keys(turns, keys.places | {0: apply(back, keys.places[0] - path_frames(path)[:, :3, 3])})


def path_of(clip: Animation, puppet: Puppet) -> Array:
    """The path of a clip's first actor: its own, a steady gait's straight line, or its body's way without sway."""
    if clip.path is not None:
        return clip.path
    if clip.facts.get("in_place"):
        return np.zeros((clip.frames, 3))
    if "velocity" in clip.facts:
        x, _, z = clip.facts["velocity"]
        return np.outer(clip.key_times, [x, z, 0])
    left = from_quaternion(clip.keys[0].turns[:, 0].astype(float))[:, :, 0]
    heading = np.degrees(np.unwrap(np.arctan2(-left[:, 2], left[:, 0])))
    origins = clip.keys[0].places[0] - yaw(heading) @ puppet.places[0]
    return smoothed(np.column_stack([origins[:, ::2], heading]), PATH_BLUR * clip.fps)
