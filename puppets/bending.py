"""`bendjoint`: turn several joints at once, and move the root, over so many image frames or over a clip."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks, easing
from puppets.calls import public
from puppets.clip import FPS, Clip
from puppets.errors import GambolError
from puppets.loading.build import PuppetLike
from puppets.pose import Pose
from puppets.posing import as_pose, joint_angles
from puppets.rotations import Array
from puppets.skeleton import Puppet

MAX_FRAMES = 100_000

Angle = float | Sequence[float]


@public
def bendjoint(
    pose: Pose | Clip | PuppetLike,
    joints: str | Sequence[str],
    angles: Angle | Sequence[Angle],
    frames: int | None = None,
    move: ArrayLike = (0, 0, 0),
    *,
    ease: bool = False,
    fps: float | None = None,
) -> Clip:
    """A clip that adds `angles` to `joints`, and `move` (metres, in the world) to the root, over so many `frames`.

    An angle is flexion, or (flexion, twist, side bend), in degrees. A joint named without its side means both.
    Frame i has gone (i + 1) / frames of the way, or with `ease` starts and ends gently.

    From a pose, or a puppet at rest, the clip has `frames` poses (1 unless given) at `fps` (60). It leaves out
    `pose` itself and ends on the full bend, so the next clip can start from its last frame.

    Over a clip, the length and rate are that clip's. The bend is full at its end, or after `frames` and then held.
    """
    under = pose if isinstance(pose, Clip) else None
    if under is not None and not len(under):
        raise GambolError("the clip has no frames to bend")
    most = MAX_FRAMES if under is None else len(under)
    frames = (1 if under is None else most) if frames is None else frames
    if not isinstance(frames, Integral) or not 1 <= frames <= most:
        whose = "" if under is None else ", the clip's length"
        raise GambolError(f"frames should be a whole number from 1 to {most:,}{whose}, not {frames!r:.40}")
    if under is not None and fps is not None and checks.frame_rate(fps) != under.fps:
        raise GambolError(f"the clip keeps its own rate, {under.fps:g} frames a second; leave out fps")
    start = pose.poses if isinstance(pose, Clip) else as_pose(pose)
    turns = _turns(start.puppet, joints, angles)
    shift = _numbers(move, "move", "three numbers", 3)

    share = np.minimum(np.arange(1, (frames if under is None else most) + 1) / frames, 1)
    if ease:
        share = easing.ease(share)
    bent = bend(start, share[:, None, None] * turns, share[:, None] * shift)
    if under is not None:
        return replace(under, poses=bent)
    return Clip(bent, checks.frame_rate(FPS if fps is None else fps), before=start)


def bend(pose: Pose, turns: Array, shift: Array) -> Pose:
    """`pose` with `turns` (..., joint, 3) added to its joints' angles and `shift` (..., 3) to its root."""
    puppet = pose.puppet
    angles = joint_angles(pose)
    angles[..., 0, :] = 0  # the root may face any way, so its turn is about its own axes
    local = puppet.rotations_from(angles + turns)
    local[..., 0, :, :] = pose.local[..., 0, :, :] @ local[..., 0, :, :]
    shifts = None if pose.shifts is None else np.broadcast_to(pose.shifts, local.shape[:-1])
    scale = None if pose.scale is None else np.broadcast_to(pose.scale, local.shape[:-3])
    return Pose(puppet, local, pose.root + shift, shifts, scale)


def read_angle(puppet: Puppet, name: str, angle: Angle) -> tuple[list[int], Array]:
    """The joints that `name` means, and `angle` as flexion, twist and side bend, if they can turn that way."""
    joints = puppet.sides(name)
    given = _numbers(angle, f"the angle of {name}", "one number or three", 1, 3)
    turn = np.pad(given, (0, 3 - len(given)))
    axes = len(puppet.joints[joints[0]].limits) if joints[0] else 3
    if turn[axes:].any():
        raise GambolError(f"{name} is a hinge, which only flexes" if axes else f"{name} is a fixed point, not a joint")
    return joints, turn


def _turns(puppet: Puppet, joints: str | Sequence[str], angles: Angle | Sequence[Angle]) -> Array:
    if not isinstance(joints, Iterable):
        raise checks.refusal("joints", "a joint's name, or a list of names", joints)
    values: Any
    names, values = ([joints], [angles]) if isinstance(joints, str) else (list(joints), angles)
    if not hasattr(values, "__len__") or len(values) != len(names):
        raise GambolError(f"give one angle for each of the {len(names)} joints, not {angles!r:.60}")
    turns = np.zeros((len(puppet.joints), 3))
    for name, angle in zip(names, values, strict=True):
        chosen, turn = read_angle(puppet, name, angle)
        turns[chosen] += turn
    return turns


def _numbers(value: object, what: str, should: str, *counts: int) -> Array:
    numbers = np.atleast_1d(checks.numbers(value, what, should))
    if numbers.ndim != 1 or len(numbers) not in counts:
        raise checks.refusal(what, should, value)
    return numbers
