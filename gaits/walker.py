"""Animals that change speed, gait and heading. Only this is stepped; the pose is a function of its state."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gaits import precision
from gaits.bake_cache import partly_baked, partly_baked_limp, table_of
from gaits.fading import Fade, weighted
from gaits.footholds import Surveyor
from gaits.lameness import GRADES, MILDEST, USUAL_GRADE, WORST, checked
from gaits.life import Life, keys_from
from gaits.moment import Moment, Standstill
from gaits.plan import LONGEST_PUSH, StepPlanner, advanced
from gaits.pushes import Pushes
from gaits.root_motion import FREE_CHOICE, Orders
from gaits.sample import Sample
from gaits.state import Foothold, State, steady_state
from gaits.strides import can_walk, choose, natural, ranges
from gaits.styles.bound_style import bind
from gaits.styles.files import StyleLike, load
from gaits.styles.pacing import paced
from gaits.styles.style import Style
from gaits.subsets import style_of
from gaits.table import ALL, GaitTable
from gaits.terrain import FLAT, GroundLike, named
from gaits.transitions import LEADS
from puppets import checks
from puppets.calls import public
from puppets.errors import GambolError
from puppets.loading.build import PuppetLike, as_puppet
from puppets.rotations import Array, has_any

STEP = 1 / 60
SMALLEST, LARGEST = 0.05, 20.0  # an actor's size, against its puppet's
PLACES = "x and z in metres, or a list of such pairs"
MOST_SEED = 2**53 - 1  # floats hold every whole number up to here
LIFE, SEEDS = "from 0 to 1", f"a whole number from 0 to {MOST_SEED}"
MOST_AGILITY = 8.0
LEAST_RESPONSE = 6  # steps
LONGEST_STEP = 3600.0  # seconds
MILLISECONDS = 4  # a time step that is an int, and at least this, is taken for a mistake
FRAME_RATES = (24, 30, 60, 120, 144)  # so is one that is a frame at any of these, in milliseconds, such as 16.7
ROUNDING = 1e-9  # seconds: a moment so near the end of a step is at it
COAST = 0.7  # of its response: for how long a turn carries on when the steering is let go
DELIBERATE = 0.25  # seconds of response, from which an animal plans only at every second step


@dataclass(frozen=True, eq=False)
class Landing:
    """A footfall: which `actor` and `leg`, at what `time` in seconds, and at what `place` in the world, in metres.

    `heading` is in degrees to the left of +Z, and `speed` is the actor's, in m/s.
    """

    actor: int
    leg: int
    time: float
    place: Array  # (3,) the middle of the sole
    heading: float  # degrees
    speed: float  # the actor's


def _loaded(styles: Sequence[StyleLike | None]) -> list[Style]:
    """Each style, with each name or file read once."""
    read = cache(load)
    return [Style() if style is None else (read if isinstance(style, StyleLike) else load)(style) for style in styles]


def _time_step(seconds: object) -> float:
    if isinstance(seconds, int | np.integer) and seconds >= MILLISECONDS:
        raise GambolError(
            f"a time step is in seconds, and {seconds} looks like milliseconds, as pygame's clock.tick gives:"
            f" divide it by 1000 (or write {seconds}.0 for that many seconds)"
        )
    step = checks.number(seconds, "a time step", f"from 0 to {LONGEST_STEP:g} seconds", 0, LONGEST_STEP)
    if step >= MILLISECONDS and any(abs(step - 1000 / rate) < 0.07 for rate in FRAME_RATES):
        raise GambolError(
            f"a time step is in seconds, and {step:g} looks like a frame's milliseconds: divide it by 1000"
        )
    return step


class Walker:
    """Puppets of one kind that go where they are told, with their feet planted. Its arrays have one row an actor.

    There is an actor for each place in `at`. `speed`, `heading`, `style`, `size`, `phase`, `life`, `seed`, `lame` and
    `grade` are one for all or one each. `lead` is as for `hold_lead`, and `lame` and `grade` as for `make_lame`.
    Each starts in its steady gait, `phase` strides after its first leg came down. An actor `size`
    times its puppet moves by dynamic similarity; speeds given here are those of an animal of the puppet's own size.
    With `life`, up to 1, strides differ, the head wanders and a standing animal fidgets. The same `seed` gives the same
    run; actors that are given one seed for all still differ from each other.
    `agility` makes all of them speed up, stop and turn so many times as hard: 1 is true to life, and 5 suits a game.
    Orders take effect at the next `step`; `who` picks the actors that they are for.
    """

    @public
    def __init__(
        self,
        puppet: PuppetLike,
        speed: float | Sequence[float] | Array | None = None,
        gait: str | None = None,
        at: ArrayLike = (0.0, 0.0),
        heading: float | Array = 0.0,
        ground: GroundLike = FLAT,
        style: StyleLike | Sequence[StyleLike] | None = None,
        size: float | Array = 1.0,
        phase: float | Array = 0.0,
        life: float | Sequence[float] | Array = 0.0,
        seed: int | Sequence[int] | Array = 0,
        lead: str | None = None,
        lame: str | Sequence[str | None] | None = None,
        grade: float | Sequence[float] | Array = USUAL_GRADE,
        agility: float = 1.0,
    ) -> None:
        puppet, ground = as_puppet(puppet), named(ground)
        self.puppet, self.ground, self.steps = puppet, ground, 0
        self._agility = checks.number(agility, "agility", f"from 1, as in life, to {MOST_AGILITY:g}", 1, MOST_AGILITY)
        self._ahead: float | None = None  # seconds past the last whole step, once `step` has been given any
        self._told = 0.0  # the time until which landings have been reported
        places = checks.numbers(at, "at", PLACES)
        if places.shape[-1:] != (2,) or not places.size:
            raise checks.refusal("at", PLACES, at)
        start = places.reshape(-1, 2) @ np.array([1j, 1])
        count, none = len(start), np.zeros(len(start))
        facing = np.radians(checks.each(heading, count, "heading", "a number of degrees"))
        self.size = checks.each(size, count, "size", f"from {SMALLEST:g} to {LARGEST:g}", SMALLEST, LARGEST)
        phase = checks.each(phase, count, "phase", "a number of strides")
        life = checks.each(life, count, "life", LIFE, 0, 1)
        seeds = checks.each(seed, count, "seed", SEEDS, 0, MOST_SEED)
        if (seeds % 1).any():
            raise checks.refusal("seed", SEEDS, seed)
        if isinstance(style, list | tuple) and len(style) not in (1, count):
            raise checks.refusal("style", f"one style, or one for each of the {count} places in 'at'", style)
        sore: Sequence[Any] = lame if isinstance(lame, list | tuple) else [lame] * count
        if len(sore) != count:
            raise checks.refusal("lame", f"one leg, or one for each of the {count} places in 'at'", lame)
        grades = checks.each(grade, count, "the grade of a lameness", GRADES, MILDEST, WORST)
        self._lameness = Fade([checked(puppet, *each) for each in zip(sore, grades, strict=True)], count)
        styles: Sequence[Any] = style if isinstance(style, list | tuple) else [style]
        self._styles = Fade(_loaded(styles), count)
        self._tempo = 1 / np.sqrt(self.size)  # each is worked out at its puppet's size, in a time of its own
        free = np.full(count, FREE_CHOICE)
        self._orders = Orders(speed=none.copy(), gait=free, lead=free.copy(), heading=facing.copy(), steer=none.copy())
        self.hold_lead(lead)
        self._start, self._planner = (start, facing), None
        self._pushes = Pushes(count)
        self._stint, self._lag = 1, 0  # steps that one plan lasts, and how many of the first have gone at the start
        many = isinstance(speed, np.ndarray | list | tuple)
        asked: list[Any] = checks.each(speed, count, "speed", "m/s").tolist() if many else [speed]
        if many:
            paces: list[tuple[Any, str | None]] = [(each, gait) for each in asked]
        else:
            by_style = [paced(puppet, asked[0], gait, each) for each in self._styles.options]
            paces = by_style if len(by_style) == 1 else [by_style[number] for number in self._styles.chosen]
        chosen = [choose(puppet, *each) for each in paces]
        if not can_walk(puppet):
            return
        variants = np.broadcast_to(
            [table_of(puppet).number(name, lead and LEADS[self._orders.lead[0]]) for _, name in chosen], none.shape
        )
        self._bound = bind(table_of(puppet), self._styles.options)
        self._is_baked = np.zeros(len(table_of(puppet).variants), bool)
        table = self._table_for(variants)
        speeds = np.array([pace for pace, _ in chosen]) * table.direction[variants]
        self._orders.speed[:], self._orders.gait[:] = (
            speeds,
            np.where(speeds * [bool(name) for _, name in paces], variants, FREE_CHOICE),
        )
        self._stint, self._lag = self._schedule(table)
        time = phase / table.cadence(np.column_stack([variants, variants]), none, speeds)[1]
        start = start / self.size - np.exp(1j * facing) * speeds * (time + self._late)
        state = steady_state(table, variants, speeds, time, start, facing)
        seconds, members = self._stint * STEP * self._tempo, np.arange(count) * (np.size(seed) == 1)
        alive = Life(table, life, keys_from(seeds, members), seconds)
        self._planner = StepPlanner(table, Surveyor(table, ground, self.size), state, self._orders, alive, seconds)
        self._bake_new_gaits(self._planner)

    def _schedule(self, table: GaitTable) -> tuple[int, int]:
        """`_stint` and `_lag`."""
        return 2 if table.response / self._tempo.max() > DELIBERATE else 1, 0

    def _table_for(self, variants: Array) -> GaitTable:
        """The table with those `variants` baked, as well as all that have been used so far."""
        self._is_baked[variants] = True
        table = self._table_at(self._time)
        self._single = precision.single(table) if len(self.size) >= precision.LARGE and not self._fading else None
        self._is_settled = not self._fading
        return table

    def _table_at(self, time: float) -> GaitTable:
        """The table with as much of each style and lameness as each actor has at `time`."""
        variants = frozenset(np.flatnonzero(self._is_baked).tolist())
        limps = tuple(
            replace(partly_baked_limp(self.puppet, variants, lameness), share=share)
            for lameness, share in zip(self._lameness.options, self._lameness.shares(time).T, strict=True)
            if lameness is not None
        )
        fades = [fade for fade in (self._lameness, self._styles) if fade.is_under_way(time)]
        fading = sum(2 * (1 - (fade.shares(time) ** 2).sum(axis=1)) for fade in fades)
        if self._styles in fades:
            style = weighted(self._bound, self._styles.shares(time))
        else:
            style = style_of(self._bound, self._styles.chosen)
        table = replace(partly_baked(self.puppet, variants), bound_style=style, limps=limps, fading=fading)
        if self._agility == 1:
            return table
        return replace(table, agility=self._agility, least_response=LEAST_RESPONSE * STEP * self._tempo.max())

    def _follow_fades(self, work: StepPlanner) -> None:
        if not self._fading:
            self._lameness.settle()
            self._styles.settle()
            self._bound = bind(work.table, self._styles.options)
        work.table = work.surveyor.table = self._table_for(work.state.gaits)

    def _bake_new_gaits(self, work: StepPlanner) -> None:
        """A gait is baked when an actor first takes it up, so that a new body is seen soon."""
        if not self._is_baked[work.state.gaits].all():
            work.table = work.surveyor.table = self._table_for(work.state.gaits)

    @public
    def ask(self, speed: float | None = None, gait: str | None = None, who: Any = ALL) -> None:
        """Make for a speed in m/s, a gait or both: straight to a gait, but to a speed alone through those between."""
        choose(self.puppet, speed, gait)
        actors = np.atleast_1d(np.arange(len(self.size))[self._actors(who)])
        if not can_walk(self.puppet):
            return
        table, styles = table_of(self.puppet), self._styles.chosen[actors]
        for number in np.unique(styles):  # a style may have a pace of its own
            own_speed, own_gait = paced(self.puppet, speed, gait, self._styles.options[number])
            (pace, name), some = choose(self.puppet, own_speed, own_gait), actors[styles == number]
            self._orders.speed[some] = pace * table.direction[table.number(name)]
            self._orders.gait[some] = table.number(name) if own_gait else FREE_CHOICE

    @public
    def hold_lead(self, lead: str | None, who: Any = ALL) -> None:
        """Canter and gallop on the `left` or `right` lead, whichever way it turns; with None, on the inside one."""
        side = FREE_CHOICE if lead is None else LEADS.index(checks.choose("lead", lead, LEADS))
        self._orders.lead[self._actors(who)] = side

    @public
    def make_lame(self, leg: str | None, grade: float = USUAL_GRADE, who: Any = ALL) -> None:
        """Go lame on `leg` over the next second, from grade 1, barely visible, to 4, plain. With None, go sound."""
        self._lameness.choose(checked(self.puppet, leg, grade), self._actors(who), self._time + STEP)

    @public
    def restyle(self, style: StyleLike | None, who: Any = ALL) -> None:
        """Take up `style` over the next second. With None, move naturally."""
        self._styles.choose(_loaded([style])[0], self._actors(who), self._time + STEP)
        if self._planner is not None:
            self._bound = bind(self._planner.table, self._styles.options)

    @public
    def quicken(self, factor: float, who: Any = ALL) -> None:
        """Take `factor` times as many strides at the same speed, as in getting into step with another, until told 1."""
        factor, who = checks.number(factor, "quickening", "from 0.5 to 1.5", 0.5, 1.5), self._actors(who)
        if self._planner is not None:
            self._planner.quickening[who] = factor

    @public
    def turn(self, degrees: float, who: Any = ALL) -> None:
        """Turn so many degrees to the left, on top of any turn under way: on a curve, or on the spot from a stand."""
        degrees = checks.number(degrees, "a turn", "a number of degrees")
        self._orders.heading[self._actors(who)] += math.radians(degrees) * can_walk(self.puppet)

    @public
    def steer(self, amount: float, who: Any = ALL) -> None:
        """Keep turning, from -1 (as hard right as it can) to 1, until told 0."""
        self._orders.steer[self._actors(who)] = checks.number(amount, "steering", "from -1 to 1", -1, 1)

    @public
    def drive(self, speed: ArrayLike, heading: ArrayLike, who: Any = ALL) -> None:
        """Make for real speeds in m/s, as far as each animal can, and for headings in degrees by the shorter way."""
        who = self._actors(who)
        count = self.size[who].size
        speed = checks.each(speed, count, "speed", "m/s").reshape(self.size[who].shape)
        heading = checks.each(heading, count, "heading", "a number of degrees").reshape(speed.shape)
        if self._planner is None:
            return
        orders, now = self._orders, self._planner.state.heading[who]
        fastest = ranges(self.puppet)[natural(self.puppet)[-1]][1]
        orders.speed[who], orders.gait[who] = np.clip(speed * self._tempo[who], 0, fastest), FREE_CHOICE
        orders.heading[who], orders.steer[who] = now + (np.radians(heading) - now + np.pi) % (2 * np.pi) - np.pi, 0

    @public
    def move_to(self, x: ArrayLike, z: ArrayLike, heading: ArrayLike | None = None, who: Any = ALL) -> None:
        """Put it at `x` and `z` metres now, as after a collision, and facing `heading` degrees if that is given.

        A small push leaves planted feet where they are, and the legs step to catch up. One of more than half a leg's
        length is a teleport: the feet go too, onto the ground there. It keeps its orders, and slows against a wall.
        """
        actors = np.atleast_1d(np.arange(len(self.size))[self._actors(who)])
        count, work = len(actors), self._planner
        place = checks.each(z, count, "z", "a number of metres") + 1j * checks.each(x, count, "x", "a number of metres")
        facing = None if heading is None else np.radians(checks.each(heading, count, "heading", "a number of degrees"))
        self.ground.height(place.imag, place.real)  # a user's ground may end there: fail before anything has changed
        if work is None:
            self._start[0][actors] = place
            if facing is not None:
                self._start[1][actors] = self._orders.heading[actors] = facing
            return
        self._ahead = self._ahead or 0.0
        now, way, turn = self._moment(work)[0], np.zeros(len(self.size), complex), np.zeros(len(self.size))
        way[actors] = place / self.size[actors] - now.place[actors]
        if facing is not None:
            turn[actors] = (facing - now.heading[actors] + np.pi) % (2 * np.pi) - np.pi
        way, turn = way * (np.abs(way) > ROUNDING), turn * (np.abs(turn) > ROUNDING)
        if not (way.any() or turn.any()):
            return
        far = work.move(way, turn, self._late)
        self._pushes.add(way * (np.abs(way) < LONGEST_PUSH * work.table.height), turn * ~far)
        self._orders.heading = np.where(far & (turn != 0), now.heading, self._orders.heading) + turn

    @public
    def step(self, seconds: float | None = None, *, who: Any = ALL) -> list[Landing]:
        """All go on by `seconds`, which may be 0 or many. Returns the footfalls in that time, of the actors `who`.

        The motion is the same however time is cut up. With no `seconds` they go on by `STEP`, and the footfalls are
        those of the step that now begins.
        """
        who, passing = self._actors(who), STEP if seconds is None else _time_step(seconds)
        if self._planner is not None and passing and self._ahead is not None:
            self._planner.drift, self._planner.spin = self._pushes.rates(passing * self._tempo)
        if seconds is None and self._ahead is None:
            self._whole_step()
            self._told = self._time + STEP
            return self._landings(who)
        found, ahead = [], (self._ahead or 0.0) + passing
        while ahead > STEP - ROUNDING:
            found += self._new_landings(who, self._time + STEP)
            self._whole_step()
            ahead -= STEP
        self._ahead = max(ahead, 0.0)
        return found + self._new_landings(who, self._time + (STEP if seconds is None else self._ahead))

    def _new_landings(self, who: Any, until: float) -> list[Landing]:
        """Those of the step under way, up to the time `until`, that have not been reported. The earliest is first."""
        since, self._told = self._told, max(self._told, until)
        found = [each for each in self._landings(who) if since + ROUNDING < each.time <= until + ROUNDING]
        return sorted(found, key=lambda each: each.time)

    def _whole_step(self) -> None:
        self.steps += 1
        if self._planner is None:
            return
        work, orders, into = self._planner, self._orders, self._into
        if has_any(orders.steer):  # let go, and it straightens where its swing carries it
            coast = work.state.turn_rate * work.table.response * COAST
            orders.heading = np.where(orders.steer == 0, orders.heading, work.state.heading + coast)
        if self._fading or not self._is_settled:
            self._follow_fades(work)
        if not into:
            work.step()
            self._bake_new_gaits(work)

    def _landings(self, who: Any) -> list[Landing]:
        """The footfalls of the step under way."""
        if self._planner is None or not self._planner.rates.is_landing:
            return []
        told = np.zeros((len(self.size), 1), bool)
        told[who] = True
        if not has_any(told):
            return []
        work, into = self._planner, self._into
        state, rates = work.state, work.rates
        # A foot lands in this step if the rest of its cycle runs out in it; the plan was made `into` steps ago.
        left, step = 1 - state.cycles, rates.cycles * (STEP * self._tempo)[:, None]
        actors, _ = landing = np.nonzero(told & (into * step < left) & (left <= (into + 1) * step))
        if not len(actors):
            return []
        times = (self.steps - into + left[landing] / step[landing]) * STEP
        prints = work.aims[landing]
        places, headings = prints[:, :3] * self.size[actors, None], np.degrees(prints[:, Foothold.YAW])
        speeds = (np.abs(state.speed + state.acceleration * (into * STEP * self._tempo)) / self._tempo)[actors]
        numbers = (each.tolist() for each in (*landing, times))
        return list(map(Landing, *numbers, places, headings.tolist(), speeds.tolist()))

    def contact_changes(self) -> tuple[Array, Array]:
        """(actor, leg): which feet are down at the end of the step under way, and from how many seconds into it."""
        if self._planner is None:
            shape = len(self.size), len(self.puppet.legs)
            return np.ones(shape, bool), np.zeros(shape)
        work, step = self._planner, STEP * self._tempo[:, None]
        late = self._into * step
        # A foot lands as its cycle passes 1, and lifts as the cycle passes its duty factor.
        cycle, cycling = work.state.cycles + work.rates.cycles * late, work.rates.cycles * step
        stance, lifting = work.duty + work.duty_rate * late - cycle, cycling - work.duty_rate * step
        lands = cycle + cycling >= 1
        left, rate = np.where(lands, 1 - cycle, stance), np.where(lands, cycling, lifting)
        within = (left > 0) & (left <= rate)
        return lands | (stance > lifting), STEP * np.divide(left, rate, out=np.zeros(left.shape), where=within)

    @public
    def sample(self, ahead: float = 0.0) -> Sample:
        """The motion now, or `ahead` seconds from now, at most `STEP`."""
        ahead = checks.number(ahead, "ahead", f"from 0 to a step, {STEP:.4f} s", -1e-6, STEP + 1e-6)
        return self._at(ahead).sample()

    def _at(self, ahead: float) -> Moment | Standstill:
        """The moment `ahead` seconds from now, to be read before the next step or order."""
        if self._planner is None:
            return Standstill(self.puppet, self.ground, *self._start)
        work, life, seconds = self._planner, self._planner.life, self._late + ahead * self._tempo
        table = work.table if self._is_settled else self._table_at(self._time + (self._ahead or 0) + ahead)
        table = table if self._single is None else self._single
        return Moment(table, work.state, work.rates, seconds, life.springs, life.lifts, self._orders, self.size)

    def _keep(self, ahead: float) -> Moment | Standstill:
        """`_at`, with copies of what later steps and orders would change."""
        now = self._at(ahead)
        if isinstance(now, Standstill):
            return now
        orders = Orders(**{name: each.copy() for name, each in vars(now.orders).items()})
        state = replace(now.state, gaits=now.state.gaits.copy(order="K"), blend=now.state.blend.copy())
        return replace(now, state=state, springs=list(map(copy, now.springs)), orders=orders)

    def _actors(self, who: Any) -> Any:
        """`who`, if it is an index that picks among the actors."""
        try:
            if self.size[who].ndim <= 1:
                return who
        except (IndexError, TypeError, ValueError):
            pass
        raise checks.refusal("who", f"an actor's number from 0 to {len(self.size) - 1}, or a list of them", who)

    @property
    def _time(self) -> float:
        return self.steps * STEP

    @property
    def _into(self) -> int:
        """Whole steps since the last plan."""
        return (self.steps + self._lag) % self._stint

    @property
    def _fading(self) -> bool:
        return self._styles.is_under_way(self._time) or self._lameness.is_under_way(self._time)

    @property
    def _late(self) -> Array:
        """How far each one's own time has gone past its last plan."""
        return (self._into * STEP + (self._ahead or 0)) * self._tempo

    def _moment(self, work: StepPlanner) -> tuple[State, Array | float]:
        """A state, and the seconds until now. In whole steps it is the last plan's, which costs a herd far less."""
        if self._ahead is None:
            return work.state, self._late
        return advanced(work.state, work.rates, self._late), 0.0

    @property
    def asked_speed(self) -> Array:
        """(actor,): the speed that each is making for, in m/s."""
        return np.abs(self._orders.speed) / self._tempo

    @property
    def still(self) -> Array:
        """Standing, with its feet squared."""
        return self.size > 0 if self._planner is None else self._planner.still

    @property
    def speed(self) -> Array:
        """(actor,): how fast each goes now, in m/s; not negative."""
        if self._planner is None:
            return 0 * self.size
        state, late = self._moment(self._planner)
        return np.abs(state.speed + state.acceleration * late) / self._tempo

    @property
    def heading(self) -> Array:
        """Degrees to the left of +Z."""
        if self._planner is None:
            return np.degrees(self._start[1])
        state, late = self._moment(self._planner)
        return np.degrees(state.heading + state.turn_rate * late)

    @property
    def turn_rate(self) -> Array:
        """Degrees a second to the left."""
        if self._planner is None:
            return 0 * self.size
        return np.degrees(self._moment(self._planner)[0].turn_rate) * self._tempo

    @property
    def sharpest(self) -> Array:
        """Degrees a second: the turn that `steer(1)` would give at the present pace."""
        if self._planner is None:
            return 0 * self.size
        return np.degrees(self._planner.rates.course.tightest) * self._tempo

    @property
    def turning(self) -> Array:
        """Degrees left to turn."""
        return np.degrees(self._orders.heading) - self.heading

    @property
    def place(self) -> Array:
        """(actor, 2): x and z in metres."""
        place = self._start[0]
        if self._planner is not None:
            state, late = self._moment(self._planner)
            place = (state.place + np.exp(1j * state.heading) * state.speed * late) * self.size
        return np.column_stack([place.imag, place.real])
