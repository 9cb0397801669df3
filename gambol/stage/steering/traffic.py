"""Everything on the ground as steering sees it: an oval, how it moves and what it can do.

Places and velocities are complex, z + ix, so that e^(i · heading) is forward. Angles are radians.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import gaits
from gaits.bake_cache import table_of
from gaits.cohorts import Cohorts
from gaits.strides import can_walk
from gaits.table import GaitParams
from puppets import Puppet
from puppets.bounds import bounds
from puppets.rotations import Array

TIMES = np.array([0.0, 0.3, 0.65, 1.05, 1.55, 2.2, 3.0], np.float32)  # seconds ahead at which a path is foreseen
SPANS = np.diff(TIMES)
MIDDLES = TIMES[:-1] + SPANS / 2
FLESH = 0.17  # of its hip height: how far a body reaches beyond its joints
LAG = 0.3  # of its response time: how long an animal carries on as it was


@dataclass(frozen=True, eq=False)
class Build:
    """A puppet's measures and limits, at its own size."""

    length: float  # half of it, from nose to tail
    width: float
    ahead: float  # from its place to its middle
    height: float
    amble: float  # its usual walk, m/s
    fastest: float
    response: float  # seconds
    turn_rate: float
    speeds: Array  # the columns of `limits`
    limits: Array  # (3, speed) m/s²: forward, braking and sideways


@lru_cache(maxsize=64)
def build_of(puppet: Puppet) -> Build:
    low, high = bounds(puppet)
    ahead = puppet.places[0, 2] + (high[2] + low[2]) / 2
    measures = (high[2] - low[2]) / 2, (high[0] - low[0]) / 2, ahead, puppet.leg_length
    if not can_walk(puppet):
        return Build(*measures, 0.0, 0.0, 1.0, 1.0, np.zeros(1), np.ones((3, 1)))
    table, ladder = table_of(puppet), gaits.natural(puppet)[1:]
    numbers = [table.number(name) for name in ladder]
    rows = table.params[np.multiply(numbers, table.speeds)]
    limits = np.array(
        [rows[:, GaitParams.ACCELERATE], rows[:, GaitParams.BRAKE], table.grip * (1 - rows[:, GaitParams.VAULTS] / 2)]
    )
    usual, fastest = np.array([table.variants[number].usual for number in numbers]), gaits.ranges(puppet)[ladder[-1]][1]
    return Build(*measures, usual[0], fastest, table.response, table.turn_rate, usual, limits)


def wrapped(angle: Array) -> Array:
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))


def unit(vector: Array) -> Array:
    return vector / (np.abs(vector) + 1e-9)


def facing(heading: Array) -> Array:
    """e^(i · heading), in single precision."""
    angle, way = heading.astype(np.float32), np.empty(heading.shape, np.complex64)
    way.real, way.imag = np.cos(angle), np.sin(angle)
    return way


@dataclass(frozen=True, eq=False)
class Paths:
    """Where bodies will be, with time on the first axis."""

    places: Array  # (TIMES, ...) of their middles, from where they stand now
    ways: Array  # (MIDDLES, ...) forward


class Traffic:
    """One row for each animal, and after those one for each disc of an obstacle."""

    def __init__(self, kinds: Sequence[tuple[Build, Array]], discs: Array, radii: Array) -> None:
        """`kinds` has the build and the members' sizes of each herd or actor; `rows` will say where each one is."""
        ends = np.cumsum([0] + [len(sizes) for _, sizes in kinds]).tolist()
        self.rows = list(map(slice, ends[:-1], ends[1:]))
        self.animals, self._kinds = ends[-1], kinds

        def each(name: str, power: float, rest: Array | float) -> Array:
            values = [getattr(build, name) * sizes**power for build, sizes in kinds]
            return np.concatenate([*values, rest + 0 * radii]).astype(np.float32)

        self.length, self.width, self.ahead = each("length", 1, radii), each("width", 1, radii), each("ahead", 1, 0)
        self._standing = np.array([self.length, self.width, self.ahead])
        self.height, self.amble, self.fastest = each("height", 1, 0), each("amble", 0.5, 0), each("fastest", 0.5, 0)
        self.response, self._turn_rate = each("response", 0.5, 1), each("turn_rate", -0.5, 1)
        self.place = np.concatenate([np.zeros(self.animals, complex), discs])
        self.heading, self.speed, self.asked_heading, self.asked_speed = np.zeros((4, len(self.place)))
        self.velocity, self._before = 0 * self.place, np.zeros((2, len(self.place)))
        self.push, self.swing = np.zeros((2, len(self.place)))  # the rates of speed and heading
        self.accelerate, self.brake, self.turn = np.ones((3, len(self.place)), np.float32)
        self.balked = np.zeros(len(self.place), np.float32)  # from 0 to 1: how long each has been kept standing
        self.restless = np.ones(len(self.place), bool)  # when it last thought, it was crowded or changed its mind
        self.solid = np.ones(len(self.place), bool)  # a rider is not, as his mount stands for him

    @property
    def asked(self) -> tuple[Array, Array]:
        return self.asked_speed, self.asked_heading

    def observe(self, rows: slice | int, walker: gaits.Walker | Cohorts, who: slice | int = slice(None)) -> None:
        """Take `rows` from the rows `who` of `walker`."""
        (x, z), heading, turning = walker.place[who].T, walker.heading[who], walker.turning[who]
        self.place[rows], self.speed[rows], self.heading[rows] = z + 1j * x, walker.speed[who], np.radians(heading)
        self.asked_speed[rows], self.asked_heading[rows] = walker.asked_speed[who], np.radians(heading + turning)
        self.length[rows], self.width[rows], self.ahead[rows] = self._standing[:, rows]
        self.solid[rows] = True

    def outline(self, row: int, joints: Array, heading: float | None, speed: float) -> None:
        """Fit the oval of one who is not walking round its `joints` (n, 3). With no `heading`, find its long axis."""
        points = joints[:, 2] + 1j * joints[:, 0]
        if heading is None:
            heading = np.angle(np.sum((points - points.mean()) ** 2)) / 2
        seen, flesh = points * np.exp(-1j * heading), FLESH * self.height[row]
        middle = (seen.real.max() + seen.real.min() + 1j * (seen.imag.max() + seen.imag.min())) / 2
        self.place[row], self.ahead[row], self.solid[row] = middle * np.exp(1j * heading), 0, True
        self.length[row], self.width[row] = np.ptp(seen.real) / 2 + flesh, np.ptp(seen.imag) / 2 + flesh
        self.speed[row] = self.asked_speed[row] = self._before[0, row] = speed
        self.heading[row] = self.asked_heading[row] = self._before[1, row] = heading

    def settle(self, elapsed: float) -> None:
        """Once all have been observed, `elapsed` seconds after the last time, work out what follows from it."""
        if elapsed:
            self.push = np.clip((self.speed - self._before[0]) / elapsed, -6, 6)
            self.swing = np.clip(wrapped(self.heading - self._before[1]) / elapsed, -self._turn_rate, self._turn_rate)
        self._before[:] = self.speed, self.heading
        self.velocity = self.speed * facing(self.heading)
        for rows, (build, sizes) in zip(self.rows, self._kinds, strict=True):
            pace = self.speed[rows] / np.sqrt(sizes)
            self.accelerate[rows], self.brake[rows], grip = (np.interp(pace, build.speeds, row) for row in build.limits)
            self.turn[rows] = np.minimum(self._turn_rate[rows], grip / (np.abs(self.speed[rows]) + 1e-6))

    def paths(self, who: Array | slice, speeds: Array, headings: Array) -> Paths:
        """If `who` were asked for `speeds` and `headings`, which broadcast together and have `who` on the last axis.

        Each gap closes as the gaits close it: after a lag, at the animal's limit, and gently at the end.
        """
        response, lag = self.response[who], LAG * self.response[who]
        later = np.maximum(MIDDLES.reshape(-1, *[1] * speeds.ndim) - lag, 0)

        def closing(start: Array, gap: Array, limit: Array) -> Array:
            gap = gap.astype(np.float32)
            rate = np.minimum(1.15 * limit / (np.abs(gap) + 1e-6), 1 / response)
            return start.astype(np.float32) + gap * np.tanh(later * rate)

        speed, heading = self.speed[who] + lag * self.push[who], self.heading[who] + lag * self.swing[who]
        pace = closing(speed, speeds - speed, np.where(speeds > speed, self.accelerate[who], self.brake[who]))
        ways = facing(closing(wrapped(heading), wrapped(headings - heading), self.turn[who]))
        steps = ways * (pace * SPANS.reshape(-1, *[1] * speeds.ndim))
        places = np.zeros((len(TIMES), *steps.shape[1:]), np.complex64)
        for number, step in enumerate(steps):
            np.add(places[number], step, out=places[number + 1])
        places[0] += self.ahead[who] * facing(self.heading[who])
        places[1:] += self.ahead[who] * ways
        return Paths(places, ways)
