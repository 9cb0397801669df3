"""What keeps a gait from looking wound up: strides that differ, habits, and loose parts that swing by their inertia.

Habits and loose parts are both damped springs, x'' = ω²(goal − x) − 2ζωx', whose values turn joints on top of the keys.
A habit's goal is drawn by chance, and a loose part's is the body's acceleration.
"""

from __future__ import annotations

import numpy as np

from gaits.precision import single
from gaits.state import State, lean
from gaits.table import STAND, GaitTable, SpringTable
from puppets.rotations import Array, has_any
from puppets.skeleton import GRAVITY

AT_REST = 1e-5  # springs that are all within this of nothing are not stepped
WHIM_STEPS = 4  # the habits' goals are looked at once in so many steps
SOONEST, LATEST = 0.4, 1.6  # of a habit's usual interval
UNIT_SPREAD = np.sqrt(3)  # gives even chances from -1 to 1 a standard deviation of 1
TIMING, LIFT, AHEAD, ASIDE, GOAL, INTERVAL = range(6)  # what a random number is for


def _scrambled(bits: Array) -> Array:
    """The SplitMix64 hash of unsigned 64-bit numbers."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


def keys_from(seeds: Array, members: Array) -> Array:
    """(actor,): the key to each one's random numbers. Those that share a seed differ by their number in `members`."""
    return _scrambled(_scrambled(seeds.astype(np.uint64) + np.uint64(1)) + members.astype(np.uint64))


class Springs:
    """Arrays are (spring, actor). The acceleration holds through a step, of `seconds` (actor,).

    They are in single precision, which halves their cost in a herd.
    """

    def __init__(self, table: SpringTable, seconds: Array) -> None:
        table, seconds = single(table), single(seconds)
        self.table, self.seconds, self.moving = table, seconds, False
        self.value, self.rate, self.acceleration = np.zeros((3, len(table.frequency), len(seconds)), np.float32)
        # The trapezoid rule, which is stable for the stiffest spring, solved for the acceleration.
        omega, damping = table.frequency[:, None], table.damping[:, None]
        implicit = 1 + damping * omega * seconds + (omega * seconds / 2) ** 2
        self._stiffness, self._drag = omega**2 / implicit, (2 * damping * omega + omega**2 * seconds / 2) / implicit

    def after(self, seconds: Array) -> tuple[Array, Array]:
        """The values and their rates, `seconds` into the step."""
        rate = self.rate + seconds * self.acceleration
        return self.value + 0.5 * seconds * (self.rate + rate), rate

    def step(self, goal: Array) -> None:
        """End one step and begin the next."""
        self.value, self.rate = self.after(self.seconds)
        self.acceleration = (
            self._stiffness * (goal.astype(np.float32, copy=False) - self.value) - self._drag * self.rate
        )
        self.moving = any(has_any(np.abs(each) > AT_REST) for each in (self.value, goal, self.rate))

    def sway(self, seconds: Array) -> Array:
        """(actor, column of `LifeTable.columns`): what the springs add to the pose."""
        now = self.after(seconds.astype(np.float32)) if has_any(seconds) else (self.value, self.rate)
        return (self.table.turns @ np.concatenate(now)).T


class Life:
    """The life of a herd of one species, in steps of `seconds`. `level` (actor,) is from 0 to 1."""

    def __init__(self, gaits: GaitTable, level: Array, keys: Array, seconds: Array) -> None:
        table, legs = gaits.life, len(gaits.anatomy.sides)
        self._by_gait = np.where(gaits.vaults, 1, table.bouncing)
        self.table, self.level, self._keys, self._seconds = table, level, keys, seconds
        self._anatomy, self._agility, self._steps = gaits.anatomy, gaits.agility, 0
        self._loose, self._habits = (Springs(each, seconds) for each in (table.loose, table.habits))
        self._goals = np.zeros_like(self._habits.value)  # (habit, actor)
        self._pulls = np.zeros_like(self._goals)  # as much of them as counts now
        self._since = np.zeros_like(self._goals)  # seconds since each goal was drawn
        self._lasts = np.zeros_like(self._goals)  # and how long it holds
        self._noise = np.zeros((len(level), legs, ASIDE + 1), order="F")  # of each foot's coming step
        self.tempo: Array | float = 1.0  # (actor,) of striding, against the table's
        self.lifts: Array | None = None  # (actor, leg) how high each foot swings, against the table
        self.placing: Array | None = None  # (actor, leg) metres from each foot's usual place, as ahead + i·left

    def step(self, state: State, landed: Array, turn_acceleration: Array) -> None:
        """Go on to `state`. `landed` (actor, leg) are the feet that have just come down."""
        self._steps += 1
        unsteady = state.acceleration, state.turn_rate, turn_acceleration
        if self._loose.moving or (any(map(has_any, unsteady)) and np.abs(unsteady).sum(axis=0).max() > AT_REST):
            self._loose.step(self._felt(state, turn_acceleration))
        if has_any(self.level):
            gait = state.gaits[:, 1]
            if self._steps % WHIM_STEPS == 1:
                self._pulls = self.level * self._by_gait[gait] * self._whims(gait == STAND)
            self._habits.step(self._pulls)
            if has_any(landed):
                self._vary_steps(self.level * self._by_gait[gait], *landed.nonzero())

    @property
    def springs(self) -> list[Springs]:
        """Those that are moving."""
        return [springs for springs in (self._loose, self._habits) if springs.moving]

    def _felt(self, state: State, turn_acceleration: Array) -> Array:
        """(spring, actor): each loose part's acceleration in g, forward and then to the left of the leaning body."""
        ahead, turn_rate = self.table.loose_ahead[:, None], state.turn_rate
        forward = state.acceleration - turn_rate**2 * ahead
        left = state.speed * turn_rate + GRAVITY * np.tan(lean(self._anatomy, state)) + turn_acceleration * ahead
        return np.concatenate([forward, left]) / (GRAVITY * self._agility)

    def _whims(self, standing: Array) -> Array:
        """(habit, actor): the habits' goals, of which those that have had their time are drawn anew."""
        table = self.table
        self._since += WHIM_STEPS * self._seconds
        habits, actors = due = np.divmod(np.flatnonzero(self._since > self._lasts), len(standing))
        if len(actors):
            goal, interval = self._chance(actors, habits, np.array([GOAL, INTERVAL])).T
            # The first goal of all lasts any share of its time, and is no flick, so a herd does not start as one.
            begun = self._lasts[due] > 0
            self._goals[due], self._since[due] = goal * (begun | np.isinf(table.holds[habits])), 0
            self._lasts[due] = table.every[habits] * np.interp(interval, (-1, 1), (SOONEST, LATEST))
        return self._goals * np.maximum(standing, table.moving[:, None]) * (self._since < table.holds[:, None])

    def _vary_steps(self, level: Array, actors: Array, legs: Array) -> None:
        """Draw the next step of those feet, while they stand and nothing can jump."""
        table, noise = self.table, self._noise
        noise[actors, legs] = UNIT_SPREAD * level[actors, None] * self._chance(actors, legs, np.arange(ASIDE + 1))
        if not noise.any():
            self.tempo, self.lifts, self.placing = 1.0, None, None
            return
        self.tempo = 1 + table.timing * noise[..., TIMING].sum(axis=1) / np.sqrt(noise.shape[1])
        self.lifts = 1 + table.lift * noise[..., LIFT]
        self.placing = table.placing * (noise[..., AHEAD] + 1j * noise[..., ASIDE])

    def _chance(self, actors: Array, parts: Array, uses: Array) -> Array:
        """(len(actors), use) from -1 to 1. Each depends on its actor's key and the step alone, not on the others."""
        stream = (self._steps << 24) + (parts[:, None] << 8) + uses
        return _scrambled(self._keys[actors, None] + _scrambled(stream.astype(np.uint64))) / 2.0**63 - 1
