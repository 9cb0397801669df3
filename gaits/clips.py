"""Clips of steady gaits, one at a time or by the thousand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from gaits import posing
from gaits.ground import FLAT
from gaits.repertoire import can_walk, choose, fitted
from gaits.state import steady_state
from gaits.strides import stride
from gaits.styles.files import StyleLike
from gaits.styles.manner import styled
from gaits.styles.style import Style
from puppets import checks, errors
from puppets.errors import GambolError
from puppets.loading import PuppetLike, as_puppet
from puppets.pose import Clip, Pose
from puppets.puppet import Puppet
from puppets.rotations import Array

MAX_FRAMES = 1_000_000  # in one call
CHUNK = 1024  # frames posed at once, which bounds the working memory


@overload
def walk(
    puppet: PuppetLike,
    speed: float | None = ...,
    seconds: float = ...,
    fps: float = ...,
    gait: str | None = ...,
    lead: str = ...,
    style: StyleLike | None = ...,
) -> Clip: ...
@overload
def walk(
    puppet: PuppetLike,
    speed: Sequence[float] | Array,
    seconds: float = ...,
    fps: float = ...,
    gait: str | None = ...,
    lead: str = ...,
    style: StyleLike | None = ...,
) -> list[Clip]: ...
def walk(
    puppet: PuppetLike,
    speed: float | Sequence[float] | Array | None = None,
    seconds: float = 4,
    fps: float = 60,
    gait: str | None = None,
    lead: str = "left",
    style: StyleLike | None = None,
) -> Clip | list[Clip]:
    """A clip of the puppet going straight along Z, in its steady gait from the first frame.

    Given an array of speeds, it makes them together and returns a list with a clip for each.
    """
    puppet, seconds = as_puppet(puppet), checks.number(seconds, "seconds", "a number above 0")
    given = speed.tolist() if isinstance(speed, np.ndarray) else speed
    speeds: Sequence[Any] = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    if not 0 < seconds * checks.frame_rate(fps) * max(len(speeds), 1) <= MAX_FRAMES:
        whole = f"{len(speeds):,} of {seconds:g} s" if speeds is given else f"{seconds:g} s"
        raise GambolError(f"clips should last more than 0 s and have at most {MAX_FRAMES:,} frames in all, not {whole}")
    if not speeds:
        return []
    first, count = stride(puppet, speeds[0], gait, lead, style), max(1, round(seconds * fps))
    times = np.arange(-1, count) / fps  # with the frame before the first, which tells `+` where the clip sets off
    chosen = [choose(puppet, each, gait) for each in speeds]
    if can_walk(puppet):
        poses = _poses(puppet, chosen, times, errors.choose("lead", lead, ("left", "right")), first.style)
    else:
        poses = first.at(np.tile(times, len(chosen))).pose
    together = Clip(poses, fps, course=np.zeros(len(poses.root)))
    clips = [together[at + 1 : at + len(times)] for at in range(0, len(together), len(times))]
    return clips if speeds is given else clips[0]


def _poses(puppet: Puppet, chosen: list[tuple[float, str]], times: Array, lead: str, style: Style | None) -> Pose:
    """All `times` at the first of the `chosen` speeds and gaits, then at the next, and so on."""
    for name in {name for _, name in chosen}:
        table = styled(fitted(puppet, name), style)
    variants = np.array([table.number(name, lead) for _, name in chosen])
    speeds = np.array([speed for speed, _ in chosen]) * table.direction[variants]
    count = len(chosen) * len(times)
    local, root, shifts = np.empty((count, len(puppet.joints), 3, 3)), np.empty((count, 3)), None
    for start in range(0, count, CHUNK):
        part = slice(start, min(start + CHUNK, count))
        clip, frame = np.divmod(np.arange(part.start, part.stop), len(times))
        origin = np.zeros(len(clip))
        state = steady_state(table, FLAT, variants[clip], speeds[clip], times[frame], origin, origin)
        pose, _ = posing.finish(table, FLAT, state, posing.frame(table, FLAT, state))
        local[part], root[part] = pose.local, pose.root
        if pose.shifts is not None:
            shifts = np.zeros(local.shape[:-1]) if shifts is None else shifts
            shifts[part] = pose.shifts
    return Pose(puppet, local, root, shifts)
