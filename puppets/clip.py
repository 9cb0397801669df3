"""Motion over time: what anything that moves a puppet offers, and the clip, which stores it frame by frame."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Protocol, overload

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks
from puppets.blend import between, blend
from puppets.calls import public
from puppets.errors import GambolError
from puppets.filters import velocities
from puppets.gait_cycle import GaitTime
from puppets.notebook import ShownInNotebook
from puppets.pose import Pose, join, moved, stack
from puppets.posing import as_pose
from puppets.rotations import Array, Y, about
from puppets.skeleton import Puppet
from puppets.stepping import LEVEL, resampled
from puppets.transition import transition

FPS = 60  # frames a second, unless another rate is asked for
TOUCHING = 0.002  # metres above the ground, below which a heel or toe counts as down
MAX_REPEATS = 1000
SPEED_BLUR = 0.25  # seconds


class Motion(Protocol):
    """A clip, a move being played, a capture, a refined sketch or a fall. Times are seconds from its start."""

    @property
    def seconds(self) -> float: ...

    def at(self, time: float) -> Pose: ...

    def contacts(self, time: float) -> tuple[bool, ...]:
        """For each leg, whether its foot bears weight."""


@dataclass(frozen=True, eq=False, init=False)
class Clip(Sequence[Pose], ShownInNotebook):
    """A sequence of poses at `fps` frames a second. `clip[n]` is a pose, and a slice is a clip.

    In `a + b`, `b` goes on from the place and heading where `a` ends.
    """

    poses: Pose  # all of them, with the frames on the first axis
    fps: float
    before: Pose | None = None  # the pose one frame before the first, where that is known
    course: Array | None = None  # (frame,) the heading of travel in degrees, where the root twists about it
    down: Array | None = None  # (frame, leg) which feet bear weight, where that is known
    in_gait: tuple[GaitTime | None, ...] = ()  # `gait_times`, where they are known

    def __init__(
        self,
        poses: Pose | Iterable[Pose],
        fps: float = FPS,
        before: Pose | None = None,
        course: Array | None = None,
        down: Array | None = None,
        in_gait: tuple[GaitTime | None, ...] = (),
    ) -> None:
        """A clip of `poses`, such as a list that a loop has gathered, at `fps` frames a second."""
        checks.frame_rate(fps)
        frames = poses if isinstance(poses, Pose) else _stacked(poses)
        frames = frames.pick(None) if frames.root.ndim == 1 else frames
        vars(self).update(poses=frames, fps=fps, before=before, course=course, down=down, in_gait=in_gait)

    @property
    def puppet(self) -> Puppet:
        """The puppet whose poses these are."""
        return self.poses.puppet

    @property
    def seconds(self) -> float:
        """How long it lasts, in seconds."""
        return len(self) / self.fps

    @property
    def speeds(self) -> Array:
        """(frame,) the root's speed over the ground in m/s, with the surge of each step smoothed away."""
        return np.linalg.norm(velocities(self.poses.root, self.fps, SPEED_BLUR)[:, ::2], axis=1)

    def __len__(self) -> int:
        return len(self.poses.root)

    @overload
    def __getitem__(self, index: int) -> Pose: ...
    @overload
    def __getitem__(self, index: slice) -> Clip: ...
    def __getitem__(self, index: int | slice) -> Pose | Clip:
        parts = (index.start, index.stop, index.step) if isinstance(index, slice) else (index,)
        if any(isinstance(part, float | str) for part in parts):
            raise GambolError(f"a clip's frames are whole numbers, not {index!r:.40}; clip.at(0.5) takes seconds")
        if isinstance(index, int) and not -len(self) <= index < len(self):
            raise IndexError(f"there is no frame {index} in a clip of {len(self)}")
        picked = self.poses.pick(index)
        if not isinstance(index, slice):
            return picked
        first, _, step = index.indices(len(self))
        before = None if step != 1 else self[first - 1] if first else self.before
        course, down = (None if values is None else values[index] for values in (self.course, self.down))
        return Clip(picked, self.fps, before, course, down, self.in_gait[index] if step == 1 else ())

    @public
    def at(self, time: ArrayLike) -> Pose:
        """The pose `time` seconds in, or one for each of many times. It blends frames, and stops at the ends."""
        return between(self.poses, checks.numbers(time, "time", "in seconds") * self.fps)

    def contacts(self, time: float) -> tuple[bool, ...]:
        """For each leg, whether its foot is down `time` seconds in. Unless the clip knows, one at y = 0 is."""
        if self.down is not None:
            return tuple(self.down[min(max(round(time * self.fps), 0), len(self) - 1)].tolist())
        return tuple(_touching(self.at(time)).tolist())

    def __add__(self, other: Clip) -> Clip:
        if not isinstance(other, Clip):
            raise checks.refusal("what is added to a clip", "another clip", other)
        _check_alike(self.puppet, other.puppet, "clips")
        if not len(self) or not len(other):
            return self if len(self) else other
        first, second = self, other._at_rate(self.fps)._following(self)
        course, down = np.concatenate([first._headings, second._headings]), np.concatenate([first._down, second._down])
        poses, in_gait = join([first.poses, second.poses]), first.gait_times + second.gait_times
        return Clip(poses, self.fps, self.before, course, down, in_gait)

    def __radd__(self, other: int) -> Clip:
        """So that `sum(clips)` works: it starts from 0."""
        if not isinstance(other, int) or other:
            raise checks.refusal("what a clip is added to", "another clip", other)
        return self

    def __mul__(self, times: int) -> Clip:
        """So many of it, joined end to end."""
        if not isinstance(times, Integral) or not 0 <= times <= MAX_REPEATS:
            raise checks.refusal("what a clip is multiplied by", f"a whole number from 0 to {MAX_REPEATS:,}", times)
        return sum([self] * times, self[:0])

    __rmul__ = __mul__

    @property
    def gait_times(self) -> tuple[GaitTime | None, ...]:
        """For each frame, where it is in a steady gait, if it is in one."""
        return self.in_gait or (None,) * len(self)

    @property
    def _headings(self) -> Array:
        return self.poses.heading if self.course is None else self.course

    @property
    def _down(self) -> Array:
        return _touching(self.poses) if self.down is None else self.down

    @property
    def _before(self) -> Pose:
        """If it is not known, the first step is taken to have been made once before."""
        return self.before or blend(self[0], self[min(1, len(self) - 1)], -1.0)

    def _at_rate(self, fps: float) -> Clip:
        """The same motion at another rate, ending on the same pose."""
        if fps == self.fps:
            return self
        count = max(round(self.seconds * fps), 1)
        frames = np.arange(1, count + 1) * len(self) / count - 1
        near, poses = np.rint(frames).astype(int).clip(0), join([self._before.pick(None), self.poses])
        in_gait = tuple(
            time and time._replace(seconds=time.seconds + late)
            for time, late in zip((self.gait_times[frame] for frame in near), (frames - near) / self.fps, strict=True)
        )
        course, down = None if self.course is None else self.course[near], self._down[near]
        return Clip(resampled(poses, frames + 1), fps, self._before, course, down, in_gait)

    def _moved(self, turn: float, shift: Array) -> Clip:
        """Turned by so many degrees about the origin, and then shifted."""
        poses, before = (moved(each, about(Y, np.radians(turn)), shift) for each in (self.poses, self._before))
        return replace(self, poses=poses, before=before, course=self._headings + turn, down=self._down)

    def _following(self, earlier: Clip) -> Clip:
        """This clip, as it goes on from the end of `earlier`."""
        last, before = earlier[-1], self._before
        if _is_same(before, last):
            return self
        heading = float(earlier._headings[-1])
        facing = float(before.heading if self.course is None else self.course[0])
        ending = earlier[-2:] if len(earlier) > 1 else earlier[-1:]
        if len(ending) == 1:
            both = join([earlier._before.pick(None), earlier.poses])
            ending = Clip(both, self.fps, in_gait=earlier.gait_times * 2)
        place = last.root * LEVEL
        a = ending._moved(0, -place)._moved(-heading, 0 * place)
        b = self._moved(0, -before.root * LEVEL)._moved(-facing, 0 * place)
        return (b if _is_same(b._before, a[-1]) else transition(a, b))._moved(heading, place)

    def __repr__(self) -> str:
        return f"Clip({self.puppet.name!r}, {len(self)} frames at {self.fps:g} a second)"


def _touching(poses: Pose) -> Array:
    """(..., leg): whether each heel or toe is at y = 0."""
    heights, legs = poses.positions[..., 1], poses.puppet.legs
    toes, heels = [leg.toe for leg in legs], [leg.heel or leg.toe for leg in legs]
    return np.minimum(heights[..., toes], heights[..., heels]) < TOUCHING


def _is_same(pose: Pose, other: Pose) -> bool:
    return np.allclose(pose.frames, other.frames, rtol=0, atol=1e-7)


def _stacked(given: Iterable[Pose]) -> Pose:
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise checks.refusal("a clip's poses", "a list of poses", given)
    poses = [as_pose(pose) for pose in given]
    for pose in poses[1:]:
        _check_alike(poses[0].puppet, pose.puppet, "poses")
    return stack(poses)


def _check_alike(one: Puppet, other: Puppet, what: str) -> None:
    if one is not other and not (one.names == other.names and np.allclose(one.places, other.places)):
        raise GambolError(f"cannot join {what} of different puppets: {one.name} and {other.name}")
