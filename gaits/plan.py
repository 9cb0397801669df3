"""The stepped part of walking: which gait, how fast each foot's cycle runs, and where it will land."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits import foot_placement, root_motion
from gaits.footholds import Surveyor
from gaits.root_motion import Chooser, Course, Orders
from gaits.state import Foothold, State, homes, places_of, stepping
from gaits.table import STAND, FootParams, GaitParams, GaitTable, Mix
from puppets.easing import smoothstep
from puppets.rotations import Array, fraction, phasor, vectors

FIRST_LIFT = 0.15  # strides from setting off until the first foot leaves the ground
COMMITTED, AIMED = 0.55, 0.92  # shares of a swing: its target is chosen for good, and the foot is on line for it


@dataclass(eq=False)
class Rates:
    """How the state changes through the step under way, per second."""

    course: Course
    blend: Array
    clocks: Array
    cycles: Array
    targets: Array
    carriage_acceleration: Array


def _wrap(phase: Array) -> Array:
    return phase - np.rint(phase)


def advanced(state: State, rates: Rates, seconds: Array) -> State:
    """The state `seconds` (actor,) into a step. A foot whose cycle ends on the way is then on its target."""
    push, swerve = state.acceleration, rates.course.turn_acceleration
    jerk, bending = rates.course.jerk, rates.course.bend_acceleration
    travel = seconds * (state.speed + seconds * (push / 2 + seconds * jerk / 6))
    turn = seconds * (state.turn_rate + seconds * swerve / 2)
    cycles, targets = (
        state.cycles + rates.cycles * seconds[:, None],
        state.targets + rates.targets * seconds[:, None, None],
    )
    landed = cycles >= 1
    return State(
        place=state.place + travel * phasor(state.heading + turn / 2),
        heading=state.heading + turn,
        speed=state.speed + seconds * (push + seconds * jerk / 2),
        acceleration=push + seconds * jerk,
        turn_rate=state.turn_rate + seconds * swerve,
        bend=state.bend + seconds * (state.bend_rate + seconds * bending / 2),
        bend_rate=state.bend_rate + seconds * bending,
        carriage=state.carriage
        + seconds[:, None] * (state.carriage_rate + seconds[:, None] * rates.carriage_acceleration / 2),
        carriage_rate=state.carriage_rate + seconds[:, None] * rates.carriage_acceleration,
        gaits=state.gaits,
        blend=np.minimum(state.blend + rates.blend * seconds, 1),
        clocks=fraction(state.clocks + rates.clocks * seconds[:, None]),
        cycles=cycles - landed,
        prints=np.where(landed[..., None], targets, state.prints),
        targets=targets,
    )


class StepPlanner:
    """Plans each step, of `seconds` (actor,), for a herd of one species."""

    def __init__(self, table: GaitTable, surveyor: Surveyor, state: State, orders: Orders, seconds: Array) -> None:
        self.table, self.surveyor, self.state, self.orders, self.seconds = table, surveyor, state, orders, seconds
        self.chooser = Chooser(table)
        self.parked = np.broadcast_to(state.gaits[:, 1:] == STAND, state.cycles.shape).copy(order="F")
        self.wait = np.zeros_like(state.cycles)  # strides until a foot that has stood still is due to lift
        self.swing_rate = np.ones_like(state.cycles)  # the rate of a swing, against the gait's
        surveyor.set_down(state, table.mix(state.gaits, state.blend, state.speed))
        self.aims = state.targets.copy(order="F")
        for _ in range(2):  # the slope moves the feet's aims, and they the girdles
            self._plan()
            state.carriage, state.carriage_rate = self._carried
        self.rates = self._plan()

    def step(self) -> None:
        self.state = advanced(self.state, self.rates, self.seconds)
        self.rates = self._plan()

    def _plan(self) -> Rates:
        table, state = self.table, self.state
        gaits = stepping(state)
        params, hz = self._cadence(gaits, state.blend, state.speed)
        orders = self.surveyor.heeded(state, self.orders)
        plan = root_motion.course(table, state, orders, params, self.wait.max(axis=1) > 0, self.surveyor.footing)
        self._change_gait(orders, plan)
        standing = state.gaits == STAND
        blending = np.where(standing.any(axis=1), 0.6 / table.beat, 0.8 * hz)

        feet = table.mix(state.gaits, smoothstep(state.blend), state.speed).feet
        final = feet if state.blend.min() >= 1 else table.mix(state.gaits, np.ones_like(hz), state.speed).feet
        cycles = self._time_feet(plan, hz[:, None], feet, state.clocks[:, 1:] - final[..., FootParams.PHASE])

        # A foot in the air is aimed for the stride that the animal will have by the time it bears weight.
        seconds = 0.55 / hz
        speed = state.speed + root_motion.gain(table, state, plan, seconds[:, None])[:, 0]
        blend = state.blend + blending * seconds
        later = table.mix(state.gaits, smoothstep(blend), speed)
        later_hz = self._cadence(gaits, blend, speed)[1]
        targets = self._aim_feet(plan, (hz[:, None], feet), (later_hz[:, None], later.feet), later)
        clocks = np.where(standing, table.params[STAND, GaitParams.HZ], hz[:, None])
        return Rates(plan, blending, clocks, cycles, targets, foot_placement.spring(table, state, *self._carried))

    def _cadence(self, gaits: Array, blend: Array, speed: Array) -> tuple[Array, Array]:
        """The table's values and the stride rate. Steps quicken in any change of speed, and in a turn on the spot."""
        table, state, share = self.table, self.state, smoothstep(blend)
        pace = np.abs(speed) + 1.2 * table.beat * np.abs(state.acceleration)
        pace = np.maximum(pace, np.abs(state.turn_rate) * 1.7 * table.height)
        params, hz = table.cadence(gaits, share, pace)
        beyond = np.maximum(pace[:, None] / np.where(gaits == STAND, np.inf, table.fastest[gaits]), 1)
        return params, hz * (beyond[:, 0] * (1 - share) + beyond[:, 1] * share) ** 0.8

    def _change_gait(self, orders: Orders, plan: Course) -> None:
        """Start the next change once the last is done."""
        table, state = self.table, self.state
        wanted = self.chooser.wanted(state, orders, plan, self.parked.min(axis=1))
        fresh = (wanted != state.gaits[:, 1]) & (state.blend >= 1)
        if not fresh.any():
            return
        gaits = np.where(fresh[:, None], vectors(state.gaits[:, 1], wanted), state.gaits)

        # The new stride is timed to lie nearest the feet as they are; from a stand, so that a forefoot lifts first.
        feet = table.mix(gaits, np.ones(len(gaits)), state.speed).feet
        nearest = np.angle(phasor(2 * np.pi * (state.cycles + feet[..., FootParams.PHASE])).sum(axis=1)) / (2 * np.pi)
        anatomy, actors = table.anatomy, np.arange(len(gaits))
        first = (anatomy.fore + 0.1 * anatomy.sides * np.where(plan.turn < -0.03, -1, 1)[:, None]).argmax(axis=1)
        setting_off = feet[actors, first, FootParams.PHASE] + feet[actors, first, FootParams.DUTY] - FIRST_LIFT
        clock = fraction(np.where(gaits[:, 0] == STAND, setting_off, nearest))
        state.clocks = np.where(fresh[:, None], vectors(state.clocks[:, 1], clock), state.clocks)
        state.gaits, state.blend = gaits, np.where(fresh, 0.0, state.blend)

    def _time_feet(self, plan: Course, hz: Array, feet: Array, due: Array) -> Array:
        """Each foot's rate of cycling; `due` is where the gait would have it in its cycle."""
        table, state, duty = self.table, self.state, feet[..., FootParams.DUTY]
        down = state.cycles < duty
        # A foot that is out of step makes it up in the air, where nothing can slide.
        briefest = 0.94 - 0.3 * duty  # a galloping leg is already swung about as fast as it can be
        swing = np.minimum(np.maximum(1 - _wrap(due - state.cycles) / (1 - duty), briefest), 1.35)
        self.swing_rate = np.where(down, 1 / swing, self.swing_rate)
        rates = hz * np.where(down, 1, self.swing_rate)

        halting = (np.abs(plan.distance) < 0.2 * table.height) & (np.abs(plan.turn) < 0.2)
        if not (halting.any() or self.parked.any() or self.wait.any()):
            return rates
        # A foot that stands where the halt will need it stays there, and afterwards waits its turn to lift.
        heading = (state.heading + np.where(halting, plan.turn, 0))[:, None]
        halt = (state.place + np.where(halting, plan.distance, 0) * phasor(state.heading))[:, None]
        standing = table.standing
        place = halt + phasor(heading) * homes(table.anatomy, standing)
        yaw = heading + standing[..., FootParams.TOE_OUT] * table.anatomy.sides
        near = np.abs(place + self.surveyor.shifts - places_of(state.prints)) < table.height * np.where(
            self.parked, 0.03, 0.012
        )
        square = near & (np.abs(yaw - state.prints[..., Foothold.YAW]) < np.where(self.parked, 0.06, 0.025))
        settled = (state.cycles > 0.25 * duty) & (state.cycles < 0.6 * duty)
        was_parked = self.parked
        self.parked = (halting[:, None] & square & (settled | was_parked)) | (state.gaits[:, 1:] == STAND)
        step = hz * self.seconds[:, None]
        self.wait = np.where(was_parked, np.maximum(fraction(duty - due), FIRST_LIFT / 2), self.wait - step)
        self.wait = np.where(down & (self.wait > step), self.wait, 0)
        waiting = hz * (duty - state.cycles) / np.maximum(self.wait, 1e-9)
        return np.where(self.parked, 0, np.where(self.wait > 0, waiting, rates))

    def _aim_feet(self, plan: Course, now: tuple[Array, Array], later: tuple[Array, Array], mix: Mix) -> Array:
        """Aim the feet and the trunk's carriage. Returns the targets' rates."""
        table, state, hz, duty = self.table, self.state, now[0], now[1][..., FootParams.DUTY]
        swing = np.maximum(state.cycles - duty, 0) / (1 - duty)
        flight = (1 - duty) / ((0.7 * hz + 0.3 * later[0]) * self.swing_rate)
        landing = np.maximum(duty - state.cycles, 0) / hz + (1 - swing) * flight
        view = foot_placement.look_ahead(table, state, plan, now, later, landing)
        due = (swing < COMMITTED) & (state.cycles + 2 * hz * self.seconds[:, None] > duty)  # about to lift, or just up
        wish = foot_placement.wish(table, state, plan, view, self.aims)
        self.aims = self.surveyor.aim(state, mix, self.aims, *wish, due, swing > 0)
        self._carried = foot_placement.carry(table, state, view, self.aims, self.surveyor.gradient(state), landing)
        state.targets = np.where((swing == 0)[..., None], self.aims, state.targets)
        # Most of a correction comes at once, and the whole of it well before the foot lands.
        seconds = np.maximum((AIMED - swing) * flight / 3, self.seconds[:, None])
        return (self.aims - state.targets) / seconds[..., None]
