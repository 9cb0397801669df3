"""A species' gaits as arrays, sized for one puppet, and how to read them at any speed and phase.

Each gait, on each lead, is sampled at even steps of speed, and at `SAMPLES` of phase. An animal is always
between two speeds of each of two gaits, so every value is a weighted sum of four rows.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from gaits.anatomy import Anatomy
from puppets.rotations import FEW, Array, Turner, fraction
from puppets.skeleton import GRAVITY

if TYPE_CHECKING:
    from gaits.styles.bound_style import BoundStyle, Wave

SAMPLES = 256
HUMPS = 5  # terms of the sine series of a force
ALL = slice(None)
STAND = 0  # the first variant
KEPT = 256  # results that are `remembered`; then all are dropped, so that no table that is out of use stays in memory

Function = TypeVar("Function", bound=Callable[..., Any])
_results: dict[tuple[Any, ...], Any] = {}


def remembered(function: Function) -> Function:
    """`functools.cache` for a pure `function(owner, array, ...)`, with arrays compared by value.

    What is read from a table depends on an animal's pace, which is mostly the same from one step to the next.
    Callers share the results, and must not change them. From `FEW` actors some row is always new, so none is kept.
    """

    @wraps(function)
    def call(owner: Any, first: Any, *rest: Any) -> Any:
        if len(first) >= FEW:
            return function(owner, first, *rest)
        key = call, owner, first.shape, *[x.tobytes() if type(x) is np.ndarray else x for x in (first, *rest)]
        found = _results.get(key)
        if found is None:
            if len(_results) >= KEPT:
                _results.clear()
            found = _results[key] = function(owner, first, *rest)
        return found

    return cast(Function, call)


class GaitParams(IntEnum):
    """Columns of `GaitTable.params`."""

    HZ, ACCELERATE, BRAKE, VAULTS, SINK, ROUNDING = range(6)


class FootParams(IntEnum):
    """Columns of `GaitTable.feet`."""

    DUTY, PHASE, AHEAD, TRACK, TOE_OUT = range(5)


class LegChannel(IntEnum):
    """Columns of `GaitTable.legs`; every hinge has one, from `HINGES` on."""

    GONE = 0  # the share of its step that the foot has travelled
    LIFT = 1  # the height of its path
    DRAW = 2  # how far it is drawn from that path towards its hip, so that the leg has its keyed shape
    ROLL = 3  # the sole's pitch against the ground
    FOOT = 4  # and its angle to the leg, in the air
    HINGES = 5


class RootChannel(IntEnum):
    """The first columns of `GaitTable.body`; the joints' angles follow."""

    X, Y, Z, RISE, FOLD, TILT = range(6)


def key_phase(stance: Array | float, swing: Array, duty: Array) -> Array:
    """Stance as 0 to ½ and swing as ½ to 1, warped so that the two meet at one rate and no joint jolts there.

    A foot is in one or the other: its `swing` is 0 or its `stance` is 1.
    """
    x = stance - swing  # a swing's warp is that of a stance, run backward
    rest = 1.0 - x
    return np.minimum(0.5 * (stance + swing) + (duty - 0.5) * x * rest * (rest - x), 1 - 1e-6)


def cycles_at(keyed: Array, duty: Array) -> Array:
    """(..., n): the inverse of `key_phase`, for `duty` (..., 1) and `keyed` (n,), which may run just past 0 and 1."""
    grid = np.linspace(0, 1, SAMPLES + 1)
    stance, swing = np.r_[grid[:-1], np.ones_like(grid)], np.r_[np.zeros(SAMPLES), grid]
    phases, cycles = key_phase(stance, swing, duty), stance * duty + swing * (1 - duty)
    pairs = zip(phases.reshape(-1, len(stance)), cycles.reshape(-1, len(stance)), strict=True)
    return keyed // 1 + np.reshape([np.interp(keyed % 1, *pair) for pair in pairs], (*duty.shape[:-1], -1))


@dataclass(frozen=True)
class Variant:
    """A gait on one lead. Speeds are m/s and not negative."""

    name: str
    lead: str | None
    slowest: float
    fastest: float
    usual: float
    enter: float | None
    leave: float
    direction: float  # -1 backward


@dataclass(frozen=True, eq=False)
class Mix:
    """Four rows (actor, 4) and their weights: two speeds of the gait being left, two of that being taken up."""

    table: GaitTable
    rows: Array
    weights: Array

    @cached_property
    def params(self) -> Array:
        """(actor, GaitParams)."""
        return _weighted(self.table.params, self.rows, self.weights)

    @cached_property
    def feet(self) -> Array:
        """(actor, leg, FootParams), with any style."""
        table = self.table
        natural = self._both(
            lambda who, which: _weighted(table.feet_by_row, self.rows[who, which], self.weights[who, which])
        )
        natural = natural.reshape(len(natural), *table.feet.shape[1:], order="F")
        natural = table.limping(natural, lambda limp: np.einsum("ar,ar...->a...", self.weights, limp.feet[self.rows]))
        if table.bound_style is None:
            return natural
        return table.bound_style.feet(self, natural)

    @cached_property
    def duty(self) -> Array:
        """(actor, leg): the share of a stride for which each foot is down."""
        return self.feet[..., FootParams.DUTY]

    @cached_property
    def airtime(self) -> Array:
        """(actor, leg): and the share for which it swings."""
        return 1.0 - self.duty

    def swing(self, cycles: Array) -> Array:
        """(actor, leg): how far through its swing each foot is at those `cycles`; 0 in stance."""
        return np.maximum(cycles - self.duty, 0.0) / self.airtime

    def curves(self, samples: Array, index: Array, phase: Array) -> Array:
        """Read `samples` (curve, SAMPLES + 1, channel) at curves `index` (actor, ..., 4) and a like `phase`."""
        weights = self.weights[:, *[None] * (index.ndim - 2)]
        return self._read(samples, index * (SAMPLES + 1), weights, phase)

    def leg_curves(self, samples: Array, phase: Array) -> Array:
        """(actor, leg, channel): read `samples` (row, leg, SAMPLES + 1, channel), each leg at its own `phase`."""
        return self._read(samples, self._leg_starts, self.weights[:, None], phase[..., None])

    @cached_property
    def _leg_starts(self) -> Array:
        legs = self.table.legs.shape[1]
        return (self.rows[:, None, :] * legs + np.arange(legs)[:, None]) * (SAMPLES + 1)

    def _read(self, samples: Array, starts: Array, weights: Array, phase: Array) -> Array:
        """Interpolate at `phase` the curves that begin at `starts`, among all of the `samples`, and weight them."""
        flat = samples.reshape(-1, samples.shape[-1])

        def read(who: Any, which: slice) -> Array:
            along = fraction(phase[who][..., which if phase.shape[-1] > 1 else ALL]) * float(SAMPLES)
            before, weight = np.minimum(np.floor(along), SAMPLES - 1.0), weights[who, ..., which]
            later = weight * (along - before)
            first = starts[who, ..., which] + before.astype(int)
            return _weighted(flat, np.concatenate([first, first + 1], -1), np.concatenate([weight - later, later], -1))

        return self._both(read)

    def _both(self, read: Callable[[Any, slice], Array]) -> Array:
        """What `read` gives for all actors and all four rows. Few of a herd are leaving a gait at any time."""
        if len(self.rows) < FEW:
            return np.asfortranarray(read(ALL, ALL))
        total = read(ALL, slice(2, 4))
        if len(self._leaving):
            total[self._leaving] += read(self._leaving, slice(2))
        return np.asfortranarray(total)

    @cached_property
    def _leaving(self) -> Array:
        return np.flatnonzero(self.weights[:, 0] + self.weights[:, 1])


def _weighted(values: Array, rows: Array, weights: Array) -> Array:
    """(..., column): the sums of `rows` (..., n) of `values`, weighted."""
    if len(rows) < FEW:
        return (weights[..., None, :] @ values.take(rows, axis=0))[..., 0, :]
    if len(values) < len(rows):  # a short table is soon turned round, and then the actors are innermost throughout
        return np.einsum("cn...,n...->c...", values.T.take(rows.T, axis=1), weights.T).T
    return np.moveaxis(np.einsum("n...c,n...->...c", values.take(rows.T, axis=0), weights.T), -1, 0).T


@dataclass(frozen=True, eq=False)
class SpringTable:
    """Damped springs that turn joints."""

    frequency: Array  # (spring,) radians a second
    damping: Array  # 1 is critical
    # (column of `LifeTable.columns`, 2 × spring): what a value of 1 adds, then what a rate of 1 adds.
    turns: Array  # the rates make the end of a tail follow its root


@dataclass(frozen=True, eq=False)
class LifeTable:
    """A table's `[life]`, in metres, radians and seconds."""

    timing: float
    lift: float
    placing: float
    bouncing: float
    columns: Array  # those that it moves, among `RootChannel` and all of the pose's angles
    limits: Array  # (2, column)
    habits: SpringTable
    every: Array  # (habit,) the usual time between its goals
    holds: Array  # the longest that a goal pulls: briefly for a flick
    moving: Array
    loose: SpringTable  # each loose part's spring for forward accelerations, then each one's for sideways
    loose_ahead: Array  # (part,) how far it is in front of the point that the body turns about


@dataclass(frozen=True, eq=False)
class Limp:
    """What one lameness adds to the arrays of a sound `GaitTable`."""

    feet: Array
    body: Array
    legs: Array
    forces: Array
    share: Array  # (1 or actor,) how much of it each animal has


@dataclass(frozen=True, eq=False)
class GaitTable:
    """Row `v * speeds + i` is variant `v` at its `i`th speed. Angles are radians, but for the rider's fold."""

    anatomy: Anatomy
    variants: tuple[Variant, ...]
    params: Array  # (row, GaitParams)
    feet: Array  # (row, leg, FootParams)
    body: Array  # (row, SAMPLES + 1, RootChannel and angles) over the stride
    legs: Array  # (row, leg, SAMPLES + 1, LegChannel) over stance, then swing
    forces: Array  # (row, leg, SAMPLES + 1, 3) likewise: the ground's on each foot, in body weights
    give: Array  # (row, leg, hinge) how far each hinge flexes under a body weight
    loads: Array  # (row, leg, HUMPS) the shape of each foot's load over its stance, as a sine series
    channels: Array  # which of the pose's (joint × 3) angles the body's columns are
    reflexes: Array  # (turning, climbing or speeding; channel)
    turn_rate: float
    grip: float
    life: LifeTable
    bound_style: BoundStyle | None = None
    limps: tuple[Limp, ...] = ()
    fading: Array | float = 0.0  # (actor,) 1 half way from one style or lameness to another, and 0 at either end
    agility: float = 1.0  # how many times as hard as in life it speeds up, brakes and turns
    least_response: float = 0.0  # seconds: agility makes it no quicker to answer, as the plan's steps could not follow

    @cached_property
    def speeds(self) -> int:
        """How many rows each variant has."""
        return len(self.params) // len(self.variants)

    @cached_property
    def height(self) -> float:
        """The animal's own unit of length, h. Tuning numbers call it a hip height, which it is on upright legs."""
        return self.anatomy.puppet.leg_length

    @cached_property
    def beat(self) -> float:
        """The animal's own unit of time, √(h/g)."""
        return float(np.sqrt(self.height / GRAVITY))

    @cached_property
    def response(self) -> float:
        """The time in which a gap in speed or heading would close at the first rate: a beat, if steps can follow."""
        in_life = max(self.beat, 0.2)
        return max(in_life / self.agility, min(in_life, self.least_response))

    @cached_property
    def slowest(self) -> Array:
        return np.array([variant.slowest for variant in self.variants], self.params.dtype)

    @cached_property
    def fastest(self) -> Array:
        return np.array([variant.fastest for variant in self.variants], self.params.dtype)

    @cached_property
    def labels(self) -> Array:
        """(2, variant): the names and the leads."""
        return np.array([(variant.name, variant.lead) for variant in self.variants], object).T

    @cached_property
    def direction(self) -> Array:
        return np.array([variant.direction for variant in self.variants])

    @cached_property
    def vaults(self) -> Array:
        return self.params[:: self.speeds, GaitParams.VAULTS] > 0

    @cached_property
    def feet_by_row(self) -> Array:
        return np.ascontiguousarray(self.feet.reshape(len(self.feet), -1, order="F"))

    @cached_property
    def columns(self) -> Array:
        """Where the body's columns go among `RootChannel` and all of the pose's angles."""
        return np.r_[: len(RootChannel), len(RootChannel) + self.channels]

    @cached_property
    def limits(self) -> Array:
        """(2, channel) in radians; the root has none."""
        limits = np.radians(self.anatomy.puppet.limits).reshape(-1, 2)[self.channels]
        return np.where(self.channels[:, None] < 3, [-np.inf, np.inf], limits).T.astype(self.params.dtype)

    @cached_property
    def turner(self) -> Turner:
        styled = [wave.columns for wave in self.bound_style.waves] if self.bound_style else []
        used = np.concatenate([self.columns, self.life.columns, *styled]) - len(RootChannel)
        return Turner(self.anatomy.puppet.bases, np.maximum(used, 0), self.params.dtype)

    @cached_property
    def wave_peaks(self) -> dict[Wave, Array]:
        """A style's waves keep time with the baked motion."""
        waves = self.bound_style.waves if self.bound_style else ()
        return {wave: wave.peaks(self).astype(self.params.dtype) for wave in waves}

    @cached_property
    def style_drops(self) -> Array:
        """(1 or actor, row): how far a style's body is lowered, which `headroom` fills in as gaits are taken up."""
        count = 1 if self.bound_style is None else len(self.bound_style.rate)
        return np.full((count, len(self.params)), np.nan, self.params.dtype)

    @cached_property
    def standing(self) -> Array:
        """(1 or actor, leg, FootParams) at a halt."""
        count = 1 if self.bound_style is None else len(self.bound_style.rate)
        return self.mix(np.full((count, 2), STAND), np.ones(count), np.zeros(count)).feet

    def limping(self, sound: Array, read: Callable[[Limp], Array]) -> Array:
        """Values (actor, ...) that were read from the table, with what `read` finds for them in each limp."""
        for limp in self.limps:
            sound = sound + read(limp) * limp.share.reshape(-1, *[1] * (sound.ndim - 1))
        return sound

    def part(self, numbers: Sequence[int]) -> GaitTable:
        """A table of only those variants."""
        rows = (np.array(numbers)[:, None] * self.speeds + np.arange(self.speeds)).ravel()
        return replace(self.with_rows(rows), variants=tuple(self.variants[number] for number in numbers))

    def with_rows(self, rows: Array) -> GaitTable:
        names = "params", "feet", "body", "legs", "forces", "give", "loads"
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def number(self, gait: str, lead: str | None = None) -> int:
        """The variant of `gait` on `lead`, or its only one."""
        return next(n for n, v in enumerate(self.variants) if v.name == gait and v.lead in (None, lead or "left"))

    def mix(self, gaits: Array, blend: Array, speed: Array) -> Mix:
        """The rows for animals `blend` of the way from variant `gaits[:, 0]` to `gaits[:, 1]`.

        A walk that a style has lengthened or shortened takes the rows of the speed at which that stride is natural.
        """
        pace = np.abs(speed)[:, None]
        if self.bound_style is not None:
            pace = np.where(self.vaults[gaits], pace / self.bound_style.rates(gaits) ** 2, pace)
        return self._mix(gaits, blend, pace)

    def cadence(self, gaits: Array, blend: Array, speed: Array) -> tuple[Array, Array]:
        """(actor, GaitParams) as nature has it, and strides a second with any style."""
        mix, style = self._mix(gaits, blend, np.abs(speed)[:, None]), self.bound_style
        rate = 1 if style is None else np.where(gaits.any(axis=1), style.mixed(style.rate, mix), 1)
        return mix.params, mix.params[:, GaitParams.HZ] * rate

    @cached_property
    def _spacing(self) -> Array:
        return (self.fastest - self.slowest + 1e-12) / (self.speeds - 1)

    @remembered
    def _mix(self, gaits: Array, blend: Array, pace: Array) -> Mix:
        along = np.minimum(np.maximum((pace - self.slowest[gaits]) / self._spacing[gaits], 0.0), self.speeds - 1.0)
        below = np.minimum(np.floor(along), self.speeds - 2.0)
        rows, weights = np.empty((len(gaits), 4), int, "F"), np.empty((len(gaits), 4), pace.dtype, "F")
        slower, shares = gaits * self.speeds + below.astype(int), np.array([1.0 - blend, blend]).T
        faster = shares * (along - below)
        rows[:, ::2], rows[:, 1::2], weights[:, ::2], weights[:, 1::2] = slower, slower + 1, shares - faster, faster
        return Mix(self, rows, weights)
