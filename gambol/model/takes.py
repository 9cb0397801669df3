"""One actor's motion at a frame rate, handed over a piece at a time, so that any length fits in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from puppets.checks import choose
from puppets.pose import Pose, stack
from puppets.rotations import Array
from puppets.skeleton import Puppet

if TYPE_CHECKING:
    from gaits import Stride
    from gambol.capture.opening import Motion
    from gambol.model.snapshot import Source

PIECE = 256  # frames


@dataclass(frozen=True, eq=False)
class Piece:
    """Consecutive frames, on the first axis of each array."""

    times: Array
    pose: Pose
    contacts: Array  # (frame, leg) bool
    gaits: list[str]
    speeds: Array  # m/s
    floor: Array  # the height of the ground under the root, with any edges smoothed away

    @property
    def angles(self) -> Array:
        """(frame, joint, 3): flexion, twist and side bend in degrees.

        Two triples give any one rotation. This is the one nearer the joint's limits, so that an arm
        raised sideways past the level reads as that, and not as two half turns.
        """
        limits = self.pose.puppet.limits
        both = np.stack([self.pose.angles, (self.pose.angles * [1, 1, -1]) % 360 - 180])
        excess = np.abs(both - both.clip(limits[..., 0], limits[..., 1])).sum(axis=-1, keepdims=True)
        return np.where(excess[1] < excess[0], both[1], both[0])


@dataclass(frozen=True, eq=False)
class Take:
    """Frame i is at time i / fps. Each call of `pieces` plays it from the start."""

    actor: str
    puppet: Puppet
    fps: float
    frames: int
    pieces: Callable[[], Iterator[Piece]]


def _times(frames: int, fps: float) -> Iterator[Array]:
    for first in range(0, frames, PIECE):
        yield np.arange(first, min(first + PIECE, frames)) / fps


def of_stride(puppet: Puppet, stride: Stride, frames: int, fps: float, in_place: bool = False) -> Take:
    """A steady gait. In place, only the mean travel is taken away: the trunk still surges and sways."""
    velocity = np.zeros(3)
    if in_place and stride.hz:
        start, end = stride.at(np.array([0, 1 / stride.hz])).pose.root
        velocity = (end - start) * stride.hz * [1, 0, 1]

    def pieces() -> Iterator[Piece]:
        for times in _times(frames, fps):
            sample = stride.at(times)
            pose = replace(sample.pose, root=sample.pose.root - times[:, None] * velocity)
            count = len(times)
            yield Piece(times, pose, sample.contacts, [stride.gait] * count, np.full(count, stride.speed), 0 * times)

    return Take(puppet.name, puppet, fps, frames, pieces)


def of_motion(actor: str, motion: Motion, frames: int, in_place: float | None = None) -> Take:
    """The first `frames` of a capture. `in_place` takes away its path, blurred over that many seconds."""
    from gambol.capture.playing import GAIT, pace_of
    from gambol.rigs.vectors import smoothed

    poses, fps, speeds = motion.clip.poses, motion.clip.fps, pace_of(motion).speeds
    if in_place is not None:
        poses = replace(poses, root=poses.root - smoothed(poses.root, in_place * fps) * [1, 0, 1])

    def pieces() -> Iterator[Piece]:
        for times in _times(frames, fps):
            span = (times * fps).round().astype(int)
            yield Piece(times, poses.pick(span), motion.contacts[span], [GAIT] * len(span), speeds[span], 0 * times)

    return Take(actor, poses.puppet, fps, frames, pieces)


def cast(source: Source) -> list[str]:
    """The names of the actors."""
    source.restart()
    return source.at(0).names


def of_source(source: Source, actor: str | None, frames: int, fps: float, in_place: bool = False) -> Take:
    """One actor of a show, by default the first. In place, its root stays over the origin, on level ground."""
    names = cast(source)
    number = 0 if actor is None else names.index(choose("actor", actor, names))

    def pieces() -> Iterator[Piece]:
        source.restart()
        ground = source.at(0).ground
        for times in _times(frames, fps):
            figures = [source.at(time).actor(number) for time in times.tolist()]
            pose = stack(figure.pose for figure in figures)
            floor = ground.ramp(pose.root[:, 0], pose.root[:, 2])
            if in_place:
                pose, floor = replace(pose, root=np.outer(pose.root[:, 1] - floor, [0, 1, 0])), 0 * floor
            contacts = np.array([figure.contacts for figure in figures], bool)
            speeds = np.array([figure.speed for figure in figures])
            yield Piece(times, pose, contacts, [figure.gait for figure in figures], speeds, floor)

    return Take(names[number], source.at(0).actor(number).pose.puppet, fps, frames, pieces)
