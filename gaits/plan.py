"""The stepped part of walking: which gait, how fast each foot's cycle runs, and where it will land."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gaits import foot_placement, haste, root_motion, transitions
from gaits.footholds import Surveyor
from gaits.life import Life
from gaits.root_motion import FREE_CHOICE, Course, Orders
from gaits.state import Carriage, Foothold, State, homes, places_of, rise, stepping
from gaits.table import STAND, FootParams, GaitParams, GaitTable, LegChannel, Mix, key_phase
from gaits.transitions import FIRST_LIFT, Chooser
from puppets.easing import smoothstep
from puppets.rotations import Array, fraction, phasor, vectors

# The stride rate is that of a greater speed: by so many beats of any acceleration, or at this radius in a turn.
QUICKEN_BEATS, PIVOT_HEIGHTS = 1.2, 1.7
OVERSPEED = 0.8  # past a gait's fastest row, the rate grows as this power of the speed

BLEND_STRIDES, STAND_BEATS = 1.0, 1.67  # how long a change of gait takes, and one to or from a stand
BLEND_LEAD = 0.55  # strides by which the body starts to change before a strike-off's first foot lands
LATEST = 0.35  # of a swing: the longest delay that no change of gait has planned
SLIGHT = 0.02  # strides: a smaller delay is spread evenly over its swing
QUICKEST = 1.5  # the greatest rate of a swing, against the gait's

LOOK_AHEAD, LATER_SHARE = 0.55, 0.3  # strides on at which a foot bears weight, and the share of its swing at that rate
COMMITTED, AIMED = 0.45, 0.08  # swings before it lands: its foothold is chosen for good, and the foot is on line
COMMITTED_LATE = 0.15  # swings: the first of those, for one that is agile or pushed
AIM_RATE = 3  # time constants, in which a target comes to its aim, in the rest of the swing

HALT_NEAR, HALT_FACING = 0.2, 0.2  # hip heights and radians from a halt, within which feet may park
PARK_NEAR, PARK_YAW = 0.012, 0.025  # hip heights and radians from its place in the halt, within which a foot parks
PARKED_SLACK = 2.5  # times those, within which it stays parked
PARK_FROM, PARK_UNTIL = 0.25, 0.6  # the shares of its stance between which it lies flat, and so can park
HIND_LATER = 0.04  # strides: of feet that set off together, each lifts so much later than that of the girdle in front

LONGEST_PUSH = 0.5  # hip heights: a move that is further, or that leaves a foot so many times out of its room, is a
MOST_STRETCH = 2.2  # teleport, and takes the feet along
DISPLACED = 0.25  # of its room: a standing animal steps when a push leaves a foot further from home
AWKWARD = 4.0  # the foot lock is fully ready at a haste of 1 + 1/this
CALM_SECONDS = 1.0  # after a push, for which the legs are ready to hurry
LEANING_ON = 0.25  # √(g·h): one that is pushed back faster than this slows down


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
    cycles = np.add(state.cycles, rates.cycles * seconds[:, None], order="F")  # the actors stay innermost in memory
    targets = np.add(state.targets, rates.targets * seconds[:, None, None], order="F")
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
    """Plans each step, of `seconds` (actor,), for a herd of one species. Its arrays are (actor, leg), in strides."""

    def __init__(
        self, table: GaitTable, surveyor: Surveyor, state: State, orders: Orders, life: Life, seconds: Array
    ) -> None:
        self.table, self.surveyor, self.state, self.orders, self.seconds = table, surveyor, state, orders, seconds
        self.life, self.chooser, mix = life, Chooser(table), table.mix(state.gaits, state.blend, state.speed)
        self.parked = np.broadcast_to(state.gaits[:, 1:] == STAND, state.cycles.shape).copy(order="F")
        self.wait = np.zeros_like(state.cycles)  # until a foot that was parked is due to land again
        self.delay = np.zeros_like(state.cycles)  # added to the swing under way, or to that about to begin
        self.planned = np.zeros_like(state.cycles)  # the delay that a change of gait has in store for the next swing
        self.down, self.duty = np.ones_like(self.parked), mix.feet[..., FootParams.DUTY]
        self.hold = np.zeros_like(state.blend)  # (actor,) until the body starts to follow a change of gait
        self.quickening = np.ones_like(state.blend)  # (actor,) of the stride rate, to get into step
        self.haste: Array | float = 1.0  # (actor,) of the whole stride, to keep up with the body
        self.drift, self.spin = np.zeros_like(state.place), np.zeros_like(state.blend)  # as in `Course`
        self._jostled = np.zeros_like(state.blend)  # (actor,) seconds for which a push still counts
        self._displaced = np.zeros(len(state.blend), bool)
        surveyor.set_down(state, mix)
        self.aims = state.targets.copy(order="F")
        for _ in range(2):  # the slope moves the feet's aims, and they the girdles
            self._plan()
            state.carriage, state.carriage_rate = self._carried
        self.rates = self._plan()

    def move(self, way: Array, turn: Array, seconds: Array) -> Array:
        """Move each body by `way` and `turn`, `seconds` into the step. Returns who went too far to leave its feet."""
        table, state, moved = self.table, self.state, (way != 0) | (turn != 0)
        before = advanced(state, self.rates, seconds)
        state.heading = state.heading + turn
        state.place = before.place + way - (before.place - state.place) * phasor(turn)
        stretch = haste.stretch(table, replace(before, place=before.place + way, heading=before.heading + turn))
        far = (np.abs(way) > LONGEST_PUSH * table.height) | (np.abs(turn) > haste.ROOM_TO_TWIST)
        far |= moved & (stretch > np.maximum(MOST_STRETCH, haste.stretch(table, before)))
        if far.any():
            self._take_feet_along(far, before.place, way, turn)
        pushed = moved & ~far
        state.carriage = state.carriage.copy(order="F")
        climb = rise(self.surveyor.gradient(state), way * pushed)[:, None]
        state.carriage[:, : Carriage.SLOPE] += climb
        # A foot in the air goes with the body, unless it is about to land or was aimed with this push in mind.
        left = (1 - before.cycles) / (1 - self.duty)
        share = smoothstep(left / COMMITTED_LATE - 1) * ((left < 1) & (before.cycles >= state.cycles))
        share *= (pushed & (self.drift == 0))[:, None]
        for holds in state.targets, self.aims:
            holds[..., :3] += share[..., None] * np.column_stack([way.imag, climb, way.real])[:, None]
        self._jostled[pushed] = CALM_SECONDS
        return far

    def _take_feet_along(self, who: Array, centre: Array, way: Array, turn: Array) -> None:
        """Turn the footholds of the actors `who` about `centre`, move them by `way`, and stand them on the ground."""
        table, state = self.table, self.state
        for holds in state.prints, state.targets:
            places = ((centre + way)[:, None] + (places_of(holds) - centre[:, None]) * phasor(turn)[:, None])[who]
            holds[who, :, Foothold.X], holds[who, :, Foothold.Z] = places.imag, places.real
            holds[who, :, Foothold.YAW] += turn[who, None]
        mix = table.mix(state.gaits, smoothstep(state.blend), state.speed)
        self.surveyor.lay_again(state, mix, who)
        self.aims[who], self.rates.targets[who], self.rates.carriage_acceleration[who] = state.targets[who], 0, 0
        stride = self._cadence(state.blend, state.speed)[1][:, None], mix.feet
        landing = (1 - state.cycles) / stride[0]
        view = foot_placement.look_ahead(table, state, self.rates.course, stride, stride, landing)
        carried = foot_placement.carry(table, state, view, self.aims, self.surveyor.gradient(state), landing)
        state.carriage = np.where(who[:, None], carried[0], state.carriage)
        state.carriage_rate = np.where(who[:, None], carried[1], state.carriage_rate)

    def step(self) -> None:
        before, self.state = self.state, advanced(self.state, self.rates, self.seconds)
        self.life.step(self.state, self.state.cycles < before.cycles - 0.5, self.rates.course.turn_acceleration)
        self.rates = self._plan()

    def after(self, seconds: Array) -> State:
        """The state to pose, `seconds` (actor,) into the step."""
        state = advanced(self.state, self.rates, seconds)
        state.sway, state.lifts = self.life.sway(seconds), self.life.lifts
        return state

    @property
    def still(self) -> Array:
        """Who stands, with its feet squared."""
        return (self.state.gaits[:, 1] == STAND) & self.parked.all(axis=1)

    def _plan(self) -> Rates:
        table, state = self.table, self.state
        # 1. The body's course.
        params, hz = self._cadence(state.blend, state.speed)
        orders = self.surveyor.heeded(state, self.orders)
        is_jostled = self._jostled.any()
        if is_jostled:
            orders = self._held_back(orders)
        poise = haste.poise(table, state) if table.agility > 1 else 1.0
        plan = root_motion.course(table, state, orders, params, self.wait.max(axis=1) > 0, self.surveyor.footing, poise)
        if is_jostled:
            plan = replace(plan, drift=self.drift, spin=self.spin)

        # 2. The gait.
        mix = table.mix(state.gaits, smoothstep(state.blend), state.speed)
        feet, duty = mix.feet, mix.feet[..., FootParams.DUTY]
        down = state.cycles < duty
        self.duty, self.duty_rate = duty, (duty - self.duty) / self.seconds[:, None]
        self.planned, self.down = self.planned * (down | ~self.down), down  # a lift-off uses it up
        if is_jostled or table.agility > 1:
            hz = self._hurry(plan, params, feet, hz)
        self._change_gait(orders, plan, duty)
        standing = state.gaits == STAND
        blending = np.where(standing.any(axis=1), self.haste / (STAND_BEATS * table.beat), hz / BLEND_STRIDES)
        self.hold = np.maximum(self.hold - hz * self.seconds, 0)

        # 3. When each foot lands.
        final = feet if state.blend.min() >= 1 else table.mix(state.gaits, np.ones_like(hz), state.speed).feet
        due = state.clocks[:, 1:] - final[..., FootParams.PHASE]
        cycles, airborne = self._time_swings(mix, hz[:, None], due)
        cycles = self._park(plan, hz[:, None], duty, due, cycles * self.surveyor.hurry(state, hz, duty))

        # 4. And where: it is aimed for the stride that the animal will have by the time it bears weight.
        seconds = LOOK_AHEAD / hz
        speed = state.speed + root_motion.gain(table, state, plan, seconds[:, None])[:, 0]
        blend = state.blend + blending * np.maximum(seconds - self.hold / hz, 0)
        later, later_hz = table.mix(state.gaits, smoothstep(blend), speed).feet, self._cadence(blend, speed)[1]
        targets = self._aim_feet(plan, (hz[:, None], feet), (later_hz[:, None], later), mix, airborne)

        clocks = np.where(standing, table.params[STAND, GaitParams.HZ], hz[:, None])
        carriage = foot_placement.spring(table, state, *self._carried)
        return Rates(plan, blending * (self.hold == 0), clocks, cycles, targets, carriage)

    def _held_back(self, orders: Orders) -> Orders:
        """The `orders`, slowed for one that runs against a wall. A gait that cannot go so slowly is given up."""
        state, table = self.state, self.table
        against, most = -rise(self.drift, phasor(state.heading) * np.sign(state.speed)), table.height / table.beat
        limit = np.where(against > 0, np.abs(state.speed) * LEANING_ON * most / np.maximum(against, 1e-9), np.inf)
        gait = np.where(limit < table.slowest[orders.gait], FREE_CHOICE, orders.gait)
        return replace(orders, speed=np.clip(orders.speed, -limit, limit), gait=gait)

    def _hurry(self, plan: Course, params: Array, feet: Array, hz: Array) -> Array:
        """Bring `haste` up to date, and return the stride rate `hz` with it."""
        table, state = self.table, self.state
        self._jostled = np.maximum(self._jostled - self.seconds, 0)
        pushed, before = self._jostled > 0, self.haste + 0 * hz
        goal = np.where(pushed | (table.agility > 1), haste.needed(table, state, plan, params, feet, hz / before), 1)
        self.haste = haste.eased(before, goal, self.seconds) if pushed.any() or table.agility > 1 else 1.0
        self._displaced = pushed & (state.gaits[:, 1] == STAND) & (haste.stretch(table, state) > DISPLACED)
        # It cannot set off again until it has come to stand, so that is hurried too.
        self.haste = np.where(self._displaced & (state.blend < 1), haste.MOST_HASTE, self.haste)
        return self._cadence(state.blend, state.speed)[1]

    def _cadence(self, blend: Array, speed: Array) -> tuple[Array, Array]:
        """The table's values and the stride rate. Steps quicken in any change of speed, and in a turn."""
        table, state, share, gaits = self.table, self.state, smoothstep(blend), stepping(self.state)
        pace = np.abs(speed) + QUICKEN_BEATS * table.beat * np.abs(state.acceleration) / table.agility
        turning, anatomy = np.abs(state.turn_rate) / table.agility, table.anatomy
        pivot = PIVOT_HEIGHTS * table.height * (1 - anatomy.sprawl)
        pace = np.maximum(pace, turning * pivot) + turning * anatomy.overhang
        params, hz = table.cadence(gaits, share, pace)
        beyond = np.maximum(pace[:, None] / table.fastest[gaits], 1)
        hz = hz * self.life.tempo * self.quickening
        hz = hz * (beyond[:, 0] * (1 - share) + beyond[:, 1] * share) ** OVERSPEED
        return params, np.maximum(hz * self.haste, turning * table.agility * self.duty[:, 0] / anatomy.widest_turn)

    def _change_gait(self, orders: Orders, plan: Course, duty: Array) -> None:
        """Start the next change, once the last is done and the feet are ready for it."""
        table, state, anatomy = self.table, self.state, self.table.anatomy
        now = state.gaits[:, 1]
        wanted = self.chooser.wanted(state, orders, plan, self.parked.min(axis=1), self._displaced)
        who = np.flatnonzero((wanted != now) & (state.blend >= 1))
        if not len(who):
            return
        gaits = vectors(now, wanted)
        new = table.mix(gaits, np.ones(len(gaits)), state.speed).feet
        old_lead, lead = self.chooser.lead[gaits[who]].T
        starts = (now[who] == STAND) | self.parked[who].any(axis=1)
        strikes = ~starts & (lead != FREE_CHOICE) & (lead != old_lead)

        def begin(who: Array, timing: transitions.Timing) -> None:
            who, ready = who[timing.ready], timing.ready
            state.gaits[who], state.blend[who] = gaits[who], 0
            state.clocks[who] = vectors(state.clocks[who, 1], fraction(timing.clock[ready]))
            self.planned[who], self.hold[who] = timing.delays[ready], np.maximum(timing.opens[ready] - BLEND_LEAD, 0)

        if len(some := who[starts]):
            has_lead = lead[starts] != FREE_CHOICE
            begin(some, transitions.setting_off(anatomy, duty[some], new[some], has_lead, plan.turn[some]))
        if len(some := who[strikes]):
            begin(some, transitions.strike_off(anatomy, state.cycles[some], duty[some], new[some]))
        if len(some := who[~starts & ~strikes]):
            begin(some, transitions.nearest(state.cycles[some], new[some]))

    def _time_swings(self, mix: Mix, hz: Array, due: Array) -> tuple[Array, Array]:
        """Each foot's rate of cycling, and the strides left of its swing. The gait would have its cycle at `due`.

        A foot that is out of step makes it up in the air, where nothing can slide. It spends its delay as it covers
        the ground, so that against the body it keeps to the gait's own path.
        """
        state, duty = self.state, mix.feet[..., FootParams.DUTY]
        early = self.planned + _wrap(state.cycles - due - self.planned)
        latest = np.maximum(self.planned, 0) + LATEST * (1 - duty)
        delay = np.minimum(np.maximum(early, -transitions.most_hurry(duty)), latest)
        self.delay = np.where(self.down, delay * (state.gaits[:, 1:] != STAND), self.delay)  # a stand keeps no time

        swing = np.maximum(state.cycles - duty, 0) / (1 - duty)
        gone, stretch = swing.copy(order="K"), self.delay / (1 - duty) * ~self.down
        if len(who := np.flatnonzero(np.abs(stretch).max(axis=1) > SLIGHT)):
            ahead = (hz * self.seconds[:, None] / (1 - duty + self.delay))[who]  # of the swing, in this step
            gone[who], soon = (
                Mix(self.table, mix.rows[who], mix.weights[who]).leg_curves(
                    self.table.legs, key_phase(np.ones_like(at), np.minimum(at, 1), duty[who])
                )[..., LegChannel.GONE]
                for at in (swing[who], swing[who] + ahead)
            )
            stretch[who] *= (soon - gone[who]) / ahead
        return hz / np.maximum(1 + stretch, 1 / QUICKEST), (1 - swing) * (1 - duty) + (1 - gone) * self.delay

    def _park(self, plan: Course, hz: Array, duty: Array, due: Array, rates: Array) -> Array:
        """Those `rates` of cycling, but a foot that stands where a halt needs it stays, and later waits its turn."""
        table, state, was_parked = self.table, self.state, self.parked
        halting = (np.abs(plan.distance) < HALT_NEAR * table.height) & (np.abs(plan.turn) < HALT_FACING)
        if not (halting.any() or was_parked.any() or self.wait.any()):
            return rates
        heading = (state.heading + np.where(halting, plan.turn, 0))[:, None]
        halt = (state.place + np.where(halting, plan.distance, 0) * phasor(state.heading))[:, None]
        place = halt + phasor(heading) * homes(table.anatomy, table.standing) + self.surveyor.shifts
        yaw = heading + table.standing[..., FootParams.TOE_OUT] * table.anatomy.sides
        slack = np.where(was_parked, PARKED_SLACK, 1)
        near = np.abs(place - places_of(state.prints)) < slack * PARK_NEAR * table.height
        square = near & (np.abs(yaw - state.prints[..., Foothold.YAW]) < slack * PARK_YAW)
        flat = (state.cycles > PARK_FROM * duty) & (state.cycles < PARK_UNTIL * duty)
        self.parked = (halting[:, None] & square & (flat | was_parked)) | self.still[:, None]

        # It lifts a swing before it is due to land. The swing grows as a faster gait takes over.
        step, swing = hz * self.seconds[:, None], 1 - duty
        soonest = FIRST_LIFT + HIND_LATER * table.anatomy.girdle
        self.wait = np.where(was_parked, swing + np.maximum(fraction(duty - due), soonest), self.wait - step)
        self.wait = np.where(self.down & (self.wait - swing > step), self.wait, 0)
        waiting = hz * (duty - state.cycles) / np.maximum(self.wait - swing, step)
        return np.where(self.parked, 0, np.where(self.wait > 0, waiting, rates))

    def _aim_feet(
        self, plan: Course, now: tuple[Array, Array], later: tuple[Array, Array], mix: Mix, airborne: Array
    ) -> Array:
        """Aim the feet and the trunk's carriage. Returns the targets' rates.

        `now` and `later` are a stride rate and the feet's values, and `airborne` the strides left of each swing.
        """
        table, state, hz, duty = self.table, self.state, now[0], now[1][..., FootParams.DUTY]
        swing, swing_hz = np.maximum(state.cycles - duty, 0) / (1 - duty), hz + LATER_SHARE * (later[0] - hz)
        landing = np.maximum(duty - state.cycles, 0) / hz + airborne / swing_hz
        view = foot_placement.look_ahead(table, state, plan, now, later, landing)
        lifting = state.cycles + 2 * hz * self.seconds[:, None] > duty
        committed = np.where((self._jostled > 0) | (table.agility > 1), COMMITTED_LATE, COMMITTED)
        due = lifting & (airborne > committed[:, None] * (1 - duty))
        place, yaw, room = foot_placement.wish(table, state, plan, view, self.aims)
        if self.life.placing is not None:  # but it halts square
            place = place + view.forward * self.life.placing * (plan.goal != 0)[:, None]
        self.aims = self.surveyor.aim(state, mix, self.aims, place, yaw, room, due, swing > 0)
        self._carried = foot_placement.carry(table, state, view, self.aims, self.surveyor.gradient(state), landing)
        if isinstance(self.haste, np.ndarray):  # hurried legs are as awkward as on uneven ground
            uneven = self._carried[0][:, Carriage.UNEVEN]
            np.maximum(uneven, np.maximum(smoothstep(AWKWARD * (self.haste - 1)), self._jostled > 0), out=uneven)
        state.targets = np.where((swing == 0)[..., None], self.aims, state.targets)
        # Most of a correction comes at once, and the whole of it well before the foot lands.
        seconds = np.maximum((airborne - AIMED * (1 - duty)) / (swing_hz * AIM_RATE), self.seconds[:, None])
        return (self.aims - state.targets) / seconds[..., None]
