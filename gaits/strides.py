"""Steady gaits: which ones a puppet has, which a speed calls for, and their motion, a closed form of time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from gaits.bake_cache import baked, table_of
from gaits.lameness import GRADES, MILDEST, USUAL_GRADE, WORST, Lameness, checked, hurried
from gaits.pose import gait_pose, sample
from gaits.sample import Sample, at_rest
from gaits.state import State, steady_state
from gaits.styles.bound_style import bind
from gaits.styles.files import StyleLike, load
from gaits.styles.pacing import paced
from gaits.styles.style import Style
from gaits.table import FootParams, GaitTable, Variant
from gaits.terrain import FLAT
from puppets import checks
from puppets.calls import public
from puppets.clip import Clip
from puppets.errors import GambolError
from puppets.gait_cycle import CYCLE_FRAMES, GaitCycle, GaitTime
from puppets.loading.build import PuppetLike, as_puppet
from puppets.notebook import ShownInNotebook
from puppets.pose import Pose
from puppets.rotations import Array
from puppets.skeleton import GRAVITY, Puppet

MAX_FRAMES = 1_000_000  # in one call
CHUNK = 1024  # frames posed at once, which bounds the working memory


@dataclass(frozen=True)
class Stride(ShownInNotebook):
    """One cycle of a steady `gait`, which lasts `seconds` at `speed` in m/s.

    `duty` is the share of it that a foot is down, and `phases` gives each foot's touchdown, in strides after the
    first leg's. Standing has no rate and no length; its cycle is a breath.
    """

    puppet: Puppet
    gait: str
    lead: str | None
    speed: float  # m/s, not negative, backward too
    seconds: float
    duty: float  # the share of a stride that a foot is down, averaged over the feet
    phases: dict[str, float]  # each foot's touchdown, in strides after the first leg's
    tempo: float = 1.0  # against the animal's own, to fit a loop to whole frames
    style: Style | None = None
    lame: str | None = None  # the sore leg
    grade: float = USUAL_GRADE

    def __repr__(self) -> str:
        gait = self.gait + f", {self.lead} lead" * bool(self.lead) + f", lame in the {self.lame}" * bool(self.lame)
        figures = f"{self.speed:.3g} m/s, {self.length:.3g} m in {self.seconds:.3g} s, duty {self.duty:.2f}"
        return f"Stride({self.puppet.name!r}, {gait}, {figures})"

    @property
    def hz(self) -> float:
        """Strides a second; 0 when standing."""
        return 1 / self.seconds if self.speed else 0.0

    @property
    def length(self) -> float:
        """The metres covered in one stride."""
        return self.speed * self.seconds

    def frames(self, fps: float) -> int:
        """The image frames in one stride at `fps` frames a second, to the nearest whole one."""
        return max(1, round(self.seconds * checks.frame_rate(fps)))

    def offset(self, fps: float) -> float:
        """Metres from one frame to the next, at `fps` frames a second."""
        return self.speed / checks.frame_rate(fps)

    def at(self, times: ArrayLike) -> Sample:
        """The motion along Z at `times` in seconds. At 0 the body is over the origin and the first leg comes down."""
        time = np.atleast_1d(checks.numbers(times, "times", "seconds: one number, or a list")) * self.tempo
        if time.ndim > 1 or not len(time):
            raise checks.refusal("times", "seconds: one number, or a list", times)
        if not can_walk(self.puppet):
            return at_rest(self.puppet, FLAT, 0 * time, 0 * time)
        table, state = self.state(time)
        found = sample(table, state)
        return replace(found, speed=found.speed * self.tempo, hz=found.hz * self.tempo)

    @cached_property
    def _table(self) -> GaitTable:
        return _styled(
            baked(self.puppet, frozenset([self.gait]), _lameness(self.puppet, self.lame, self.grade)), self.style
        )

    def state(self, time: Array) -> tuple[GaitTable, State]:
        """What the poses at `time`, in seconds of the animal's own tempo, are made from."""
        table, origin = self._table, np.zeros(len(time))
        variant = table.number(self.gait, self.lead)
        speed = origin + self.speed / self.tempo * table.direction[variant]
        return table, steady_state(table, np.full(len(time), variant), speed, time, origin, origin)


@public
def stride(
    puppet: PuppetLike,
    speed: float | None = None,
    gait: str | None = None,
    lead: str | None = "left",
    style: StyleLike | None = None,
    lame: str | None = None,
    grade: float = USUAL_GRADE,
) -> Stride:
    """The stride at `speed` in m/s. A speed alone picks the gait, and a gait alone its usual speed.

    `lame` names a sore leg, and `grade` says how sore: from 1, barely visible, to 4, plain.
    """
    puppet = _puppet(puppet)
    style = None if style is None else load(style)
    speed, gait = choose(puppet, speed, gait, style)
    lead, lameness = _lead(lead), _lameness(puppet, lame, grade)
    legs = [leg.name for leg in puppet.legs]
    if not can_walk(puppet):
        return Stride(puppet, gait, None, 0.0, 1.0, 1.0, dict.fromkeys(legs, 0.0))
    table = _styled(table_of(puppet) if lameness is None else hurried(table_of(puppet), lameness), style)
    variant = table.number(gait, lead)
    where = np.full((1, 2), variant), np.ones(1), np.array([speed])
    feet, seconds = table.mix(*where).feet[0], 1 / float(table.cadence(*where)[1][0])
    phases = (feet[:, FootParams.PHASE] - feet[0, FootParams.PHASE]).round(9) % 1 * bool(speed)
    duty = float(feet[:, FootParams.DUTY].mean()) if speed else 1.0
    by_leg = dict(zip(legs, phases.tolist(), strict=True))
    found = Stride(puppet, gait, table.variants[variant].lead, speed, seconds, duty, by_leg, style=style)
    return found if lameness is None else replace(found, lame=legs[lameness.leg], grade=lameness.grade)


@public
def loop(
    puppet: PuppetLike,
    speed: float | None = None,
    gait: str | None = None,
    fps: float = 60,
    lead: str | None = "left",
    style: StyleLike | None = None,
    lame: str | None = None,
    grade: float = USUAL_GRADE,
) -> Stride:
    """The stride at `speed` in m/s, a little faster or slower so that it lasts whole frames at `fps` a second."""
    own = stride(puppet, speed, gait, lead, style, lame, grade)
    seconds = own.frames(fps) / fps
    return replace(own, speed=own.length / seconds, seconds=seconds, tempo=own.seconds / seconds)


@public
def steady(
    puppet: PuppetLike,
    times: ArrayLike,
    speed: float | None = None,
    gait: str | None = None,
    lead: str | None = "left",
    style: StyleLike | None = None,
    lame: str | None = None,
    grade: float = USUAL_GRADE,
) -> Sample:
    """A steady gait at `speed` in m/s, sampled at `times` in seconds, with its contacts and figures."""
    return stride(puppet, speed, gait, lead, style, lame, grade).at(times)


@overload
def walk(
    puppet: PuppetLike,
    speed: float | None = ...,
    seconds: float = ...,
    fps: float = ...,
    gait: str | None = ...,
    lead: str | None = ...,
    style: StyleLike | None = ...,
    lame: str | None = ...,
    grade: float = ...,
) -> Clip: ...
@overload
def walk(
    puppet: PuppetLike,
    speed: Sequence[float] | Array,
    seconds: float = ...,
    fps: float = ...,
    gait: str | None = ...,
    lead: str | None = ...,
    style: StyleLike | None = ...,
    lame: str | None = ...,
    grade: float = ...,
) -> list[Clip]: ...
def walk(
    puppet: PuppetLike,
    speed: float | Sequence[float] | Array | None = None,
    seconds: float = 4,
    fps: float = 60,
    gait: str | None = None,
    lead: str | None = "left",
    style: StyleLike | None = None,
    lame: str | None = None,
    grade: float = USUAL_GRADE,
) -> Clip | list[Clip]:
    """A clip of so many `seconds`, at `fps` frames a second, of the puppet going straight along Z at `speed` in m/s.

    It is in its steady gait from the first frame; the other arguments are those of `stride`. Given an array of speeds,
    it makes them together and returns a list with a clip for each.
    """
    puppet, seconds = _puppet(puppet), checks.number(seconds, "seconds", "a number above 0")
    given = speed.tolist() if isinstance(speed, np.ndarray) else speed
    speeds: Sequence[Any] = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    if not 0 < seconds * checks.frame_rate(fps) * max(len(speeds), 1) <= MAX_FRAMES:
        whole = f"{len(speeds):,} of {seconds:g} s" if speeds is given else f"{seconds:g} s"
        raise GambolError(f"clips should last more than 0 s and have at most {MAX_FRAMES:,} frames in all, not {whole}")
    if not speeds:
        return []
    style, count = None if style is None else load(style), max(1, round(seconds * fps))
    times = np.arange(-1, count) / fps  # with the frame before the first, which tells `+` where the clip sets off
    chosen = [choose(puppet, each, gait, style) for each in speeds]
    lead, lameness = _lead(lead), _lameness(puppet, lame, grade)
    if can_walk(puppet):
        poses, down = _poses(puppet, chosen, times, lead, style, lameness)
    else:
        still = stride(puppet).at(np.tile(times, len(chosen)))
        poses, down = still.pose, still.contacts
    clips, straight = [], np.zeros(count)
    for at, (pace, name) in zip(range(0, len(down), len(times)), chosen, strict=True):
        frames, cycle = slice(at + 1, at + 1 + count), _Cycle((puppet, pace, name, lead, style, lame, grade))
        in_gait = tuple(GaitTime(cycle, time) for time in times[1:].tolist()) if pace else ()
        clips.append(Clip(poses.pick(frames), fps, poses.pick(at), straight, down[frames], in_gait))
    return clips if speeds is given else clips[0]


@dataclass(eq=False)
class _Cycle:
    """Gives the `GaitCycle` of the `stride` with these `arguments`, which it makes only once."""

    arguments: tuple[Any, ...]

    def __call__(self) -> GaitCycle:
        return self._made

    @cached_property
    def _made(self) -> GaitCycle:
        one = stride(*self.arguments)
        found = one.at(np.linspace(0, one.seconds, CYCLE_FRAMES + 1))
        return GaitCycle(found.pose, found.contacts, one.seconds)


def _poses(
    puppet: Puppet,
    chosen: list[tuple[float, str]],
    times: Array,
    lead: str,
    style: Style | None,
    lameness: Lameness | None,
) -> tuple[Pose, Array]:
    """All `times` at the first of the `chosen` speeds and gaits, then at the next, and so on; and the feet down."""
    table = _styled(baked(puppet, frozenset(name for _, name in chosen), lameness), style)
    variants = np.array([table.number(name, lead) for _, name in chosen])
    speeds = np.array([speed for speed, _ in chosen]) * table.direction[variants]
    count = len(chosen) * len(times)
    local, root, shifts = np.empty((count, len(puppet.joints), 3, 3)), np.empty((count, 3)), None
    down = np.empty((count, len(puppet.legs)), bool)
    for start in range(0, count, CHUNK):
        part = slice(start, min(start + CHUNK, count))
        clip, frame = np.divmod(np.arange(part.start, part.stop), len(times))
        origin = np.zeros(len(clip))
        state = steady_state(table, variants[clip], speeds[clip], times[frame], origin, origin)
        pose, down[part], _ = gait_pose(table, state)
        local[part], root[part] = pose.local, pose.root
        if pose.shifts is not None:
            shifts = np.zeros(local.shape[:-1]) if shifts is None else shifts
            shifts[part] = pose.shifts
    return Pose(puppet, local, root, shifts), down


def can_walk(puppet: Puppet) -> bool:
    return puppet.has_gaits


def _gaits(puppet: Puppet) -> dict[str, Variant]:
    variants = table_of(puppet).variants if can_walk(puppet) else (Variant("stand", None, 0, 0, 0, 0, 0, 1),)
    return {variant.name: variant for variant in sorted(variants, key=lambda variant: variant.enter is None)}


@public
def ranges(puppet: PuppetLike) -> dict[str, tuple[float, float]]:
    """Each gait's slowest and fastest speed in m/s: the natural gaits in order, then those done on request."""
    return _ranges(_puppet(puppet))


def _ranges(puppet: Puppet) -> dict[str, tuple[float, float]]:
    return {name: (round(gait.slowest, 3), round(gait.fastest, 3)) for name, gait in _gaits(puppet).items()}


@public
def natural(puppet: PuppetLike) -> list[str]:
    """The gaits that the animal picks by itself, slowest first, from `stand`."""
    return _natural(_puppet(puppet))


def _natural(puppet: Puppet) -> list[str]:
    return [name for name, gait in _gaits(puppet).items() if gait.enter is not None]


@public
def speed_at_froude(puppet: PuppetLike, froude: float) -> float:
    """The speed v in m/s at which v²/gh is `froude`, with h the height of the hip, or the span of a sprawled leg."""
    froude = checks.number(froude, "a Froude number", "0 or more", low=0)
    return math.sqrt(froude * GRAVITY * _puppet(puppet).leg_length)


def choose(puppet: Puppet, speed: float | None, gait: str | None, style: Style | None = None) -> tuple[float, str]:
    """Check a speed and a gait, and fill in whichever is missing; with neither, the style's pace or the usual walk."""
    if style is not None:
        speed, gait = paced(puppet, speed, gait, style)
    gaits, ladder = _gaits(puppet), _natural(puppet)
    try:
        gait = None if gait is None else checks.choose("gait", gait, gaits)
    except GambolError as error:
        raise GambolError(f"{puppet.name}: {error}") from None
    if speed is None:
        gait = gait or ladder[:2][-1]
        return gaits[gait].usual, gait
    slowest, fastest = _ranges(puppet)[gait] if gait else (0.0, _ranges(puppet)[ladder[-1]][1])
    is_number = isinstance(speed, Real) and not isinstance(speed, bool)
    if not is_number or not slowest - 1e-3 * bool(slowest) <= speed <= fastest + 1e-3 * bool(fastest):
        whose = f"{puppet.name}'s {gait}" if gait else puppet.name
        got = f"{speed:g}" if is_number else repr(speed)
        raise GambolError(f"the speed of {whose} should be from {slowest:g} to {fastest:g} m/s, not {got}")
    if speed == 0:
        return 0.0, "stand"
    return float(speed), gait or [name for name in ladder if speed >= (gaits[name].enter or 0)][-1]


def _lead(lead: str | None) -> str:
    return "left" if lead is None else checks.choose("lead", lead, ("left", "right"))


def _lameness(puppet: Puppet, lame: str | None, grade: float) -> Lameness | None:
    checks.number(grade, "the grade of a lameness", GRADES, MILDEST, WORST)
    return None if lame is None else checked(puppet, lame, grade)


def _puppet(puppet: PuppetLike) -> Puppet:
    return puppet if isinstance(puppet, Puppet) else as_puppet(puppet)


def _styled(table: GaitTable, style: Style | None) -> GaitTable:
    return replace(table, bound_style=bind(table, style)) if style else table
