"""The stepped part of walking: which gait, how fast each foot's cycle runs, and where it will land."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gaits import foot_placement, haste, root_motion, transitions
from gaits.footholds import Surveyor
from gaits.life import Life
from gaits.root_motion import FREE_CHOICE, Course, Orders
from gaits.state import Carriage, Foothold, State, eased_mix, homes, places_of, rise, stepping
from gaits.table import STAND, FootParams, GaitParams, GaitTable, LegChannel, Mix, key_phase, remembered
from gaits.transitions import FIRST_LIFT, Chooser
from puppets.easing import smoothstep
from puppets.rotations import Array, fraction, has_any, phasor, vectors

# The stride rate is that of a greater speed: by so many beats of any acceleration, or at this radius in a turn.
QUICKEN_BEATS, PIVOT_HEIGHTS = 1.2, 1.7
OVERSPEED = 0.8  # past a gait's fastest row, the rate grows as this power of the speed

BLEND_STRIDES, STAND_BEATS = 1.0, 1.67  # how long a change of gait takes, and one to or from a stand
BLEND_LEAD = 0.55  # strides by which the body starts to change before a strike-off's first foot lands
LATEST = 0.35  # of a swing: the longest delay that no change of gait has planned
SLIGHT = 0.02  # strides: a smaller delay is spread evenly over its swing
IN_STEP = 1e-7  # strides: a smaller one is none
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
INSTANT = 1e-12  # seconds: less is a rounding error


@dataclass(eq=False)
class Rates:
    """How the state changes through the step under way, per second."""

    course: Course
    blend: Array
    clocks: Array
    cycles: Array
    targets: Array
    carriage_acceleration: Array
    is_landing: bool  # whether any foot comes down


def _wrap(phase: Array) -> Array:
    return phase - np.rint(phase)


def advanced(state: State, rates: Rates, seconds: Array) -> State:
    """The state `seconds` (actor,) into a step. A foot whose cycle ends on the way is then on its target.

    It shares with `state` the arrays that do not change.
    """
    new = State(**vars(state))
    if not has_any(np.abs(seconds) > INSTANT):
        return new
    plan, half, each = rates.course, 0.5 * seconds, seconds[:, None]
    speed, heading = state.speed, state.heading  # their means over that time
    if plan.is_speeding:
        gained = seconds * plan.jerk
        speed = speed + half * (state.acceleration + gained / 3.0)
        new.speed = state.speed + seconds * state.acceleration + half * gained
        new.acceleration = state.acceleration + gained
    if plan.is_turning:
        new.turn_rate = state.turn_rate + seconds * plan.turn_acceleration
        new.bend_rate = state.bend_rate + seconds * plan.bend_acceleration
        new.bend = state.bend + half * (state.bend_rate + new.bend_rate)
        turn = half * (state.turn_rate + new.turn_rate)
        heading, new.heading = heading + 0.5 * turn, heading + turn
    new.place = state.place + seconds * speed * phasor(heading)
    new.carriage_rate = state.carriage_rate + each * rates.carriage_acceleration
    new.carriage = state.carriage + half[:, None] * (state.carriage_rate + new.carriage_rate)
    if has_any(rates.blend):
        new.blend = np.minimum(state.blend + rates.blend * seconds, 1.0)
    new.clocks = fraction(state.clocks + rates.clocks * each)
    new.cycles = np.add(state.cycles, rates.cycles * each, order="F")  # the actors stay innermost in memory
    new.targets = np.add(state.targets, rates.targets * each[..., None], order="F")
    if has_any(landed := new.cycles >= 1.0):
        new.cycles, new.prints = new.cycles - landed, np.where(landed[..., None], new.targets, state.prints)
    return new


@remembered
def _stride_rate(
    table: GaitTable, gaits: Array, blend: Array, speed: Array, acceleration: Array, turn_rate: Array
) -> tuple[Array, Array]:
    """The table's values and its stride rate. Steps quicken in any change of speed, and in a turn."""
    anatomy, gaits, pace = table.anatomy, stepping(gaits), np.abs(speed)
    if has_any(acceleration):
        pace = pace + QUICKEN_BEATS * table.beat / table.agility * np.abs(acceleration)
    if has_any(turn_rate):
        turning, pivot = np.abs(turn_rate) / table.agility, PIVOT_HEIGHTS * table.height * (1 - anatomy.sprawl)
        pace = np.maximum(pace, turning * pivot) + turning * anatomy.overhang
    share = smoothstep(blend) if has_any(blend != 1.0) else blend
    params, hz = table.cadence(gaits, share, pace)
    beyond = pace[:, None] / table.fastest[gaits]
    if has_any(beyond > 1.0):
        beyond = np.maximum(beyond, 1.0)
        hz = hz * (beyond[:, 0] * (1.0 - share) + beyond[:, 1] * share) ** OVERSPEED
    return params, hz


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
        self._rest: tuple[object, ...] | None = None  # the table and orders under which all have come to rest
        surveyor.set_down(state, mix)
        self.aims = state.targets.copy(order="F")
        for _ in range(2):  # the slope moves the feet's aims, and they the girdles
            self._plan(surveyor.heeded(state, orders))
            state.carriage, state.carriage_rate = self._carried
        self.rates = self._plan(surveyor.heeded(state, orders))

    def move(self, way: Array, turn: Array, seconds: Array) -> Array:
        """Move each body by `way` and `turn`, `seconds` into the step. Returns who went too far to leave its feet."""
        table, state, moved = self.table, self.state, (way != 0) | (turn != 0)
        before, self._rest = advanced(state, self.rates, seconds), None
        state.heading = state.heading + turn
        state.prints, state.targets = state.prints.copy(order="F"), state.targets.copy(order="F")  # others share them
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
        mix = eased_mix(table, state.gaits, state.blend, state.speed)
        self.surveyor.lay_again(state, mix, who)
        self.aims[who], self.rates.targets[who], self.rates.carriage_acceleration[who] = state.targets[who], 0, 0
        stride = self._cadence(state.blend, state.speed)[1][:, None], mix
        landing = (1 - state.cycles) / stride[0]
        view = foot_placement.look_ahead(table, state, self.rates.course, stride, stride, landing)
        carried = foot_placement.carry(table, state, view, self.aims, self.surveyor.gradient(state), landing)
        state.carriage = np.where(who[:, None], carried[0], state.carriage)
        state.carriage_rate = np.where(who[:, None], carried[1], state.carriage_rate)

    def step(self) -> None:
        before, plan = self.state, self.rates.course
        state = self.state = advanced(before, self.rates, self.seconds)
        root_motion.settle(state, plan, self.orders.heading)
        foot_placement.settle(state, self._carried[0])
        self.life.step(state, state.cycles < before.cycles - 0.5, plan.turn_acceleration)
        orders = self.surveyor.heeded(state, self.orders)
        if self._rest is None or self._rest != self._terms():  # at rest, the same terms would give the same plan
            self.rates = self._plan(orders)
            self._rest = self._terms() if self._is_at_rest() else None

    def _terms(self) -> tuple[object, ...]:
        return self.table, *(each.tobytes() for each in (self.orders.speed, self.orders.heading, self.orders.steer))

    def _is_at_rest(self) -> bool:
        """Whether all stand, and nothing changes but their clocks."""
        state, rates = self.state, self.rates
        if has_any(rates.cycles) or isinstance(self.haste, np.ndarray) or not self.still.all():
            return False
        body = state.speed, state.acceleration, state.turn_rate, state.bend, state.bend_rate, state.carriage_rate
        return not any(map(has_any, (*body, state.blend < 1, rates.carriage_acceleration, self.duty_rate)))

    @property
    def still(self) -> Array:
        """Who stands, with its feet squared."""
        return (self.state.gaits[:, 1] == STAND) & self.parked.all(axis=1)

    def _plan(self, orders: Orders) -> Rates:
        """`orders` are as the ground allows."""
        table, state = self.table, self.state
        # 1. The body's course.
        params, hz = self._cadence(state.blend, state.speed)
        is_jostled = has_any(self._jostled)
        if is_jostled:
            orders = self._held_back(orders)
        poise = haste.poise(table, state) if table.agility > 1 else 1.0
        setting_off = self.wait.max(axis=1) > 0.0
        plan = root_motion.course(table, state, orders, params, setting_off, self.surveyor.footing, poise)
        if is_jostled:
            plan = replace(plan, drift=self.drift, spin=self.spin)

        # 2. The gait.
        mix = eased_mix(table, state.gaits, state.blend, state.speed)
        duty, down = mix.duty, state.cycles < mix.duty
        self.duty, self.duty_rate = duty, (duty - self.duty) / self.seconds[:, None]
        if has_any(self.planned):
            self.planned = self.planned * (down | ~self.down)  # a lift-off uses it up
        self.down = down
        if is_jostled or table.agility > 1:
            hz = self._hurry(plan, params, mix.feet, hz)
        self._change_gait(orders, plan, duty)
        standing, is_changing = state.gaits == STAND, has_any(state.blend < 1.0)
        final, blend, blending, ahead = mix, state.blend, np.zeros(len(hz)), LOOK_AHEAD / hz
        if is_changing:
            blending = np.where(standing.any(axis=1), self.haste / (STAND_BEATS * table.beat), hz / BLEND_STRIDES)
            self.hold = np.maximum(self.hold - hz * self.seconds, 0.0)
            final = table.mix(state.gaits, np.ones(len(hz)), state.speed)
            blend, blending = blend + blending * np.maximum(ahead - self.hold / hz, 0.0), blending * (self.hold == 0)

        # 3. When each foot lands.
        due, swing = state.clocks[:, 1:] - final.feet[..., FootParams.PHASE], mix.swing(state.cycles)
        cycles, airborne = self._time_swings(mix, hz[:, None], due, swing)
        cycles = self._park(plan, hz[:, None], duty, due, cycles * self.surveyor.hurry(state, hz, duty))

        # 4. And where: it is aimed for the stride that the animal will have by the time it bears weight.
        now = later = hz[:, None], mix
        if plan.is_speeding or is_changing or has_any(self.duty_rate):
            speed = state.speed + root_motion.gain(table, state, plan, ahead[:, None])[:, 0]
            later = self._cadence(blend, speed)[1][:, None], eased_mix(table, state.gaits, blend, speed)
        targets = self._aim_feet(plan, now, later, swing, airborne)

        clocks = np.where(standing, table.params[STAND, GaitParams.HZ], hz[:, None])
        carriage = foot_placement.spring(table, state, *self._carried)
        is_landing = has_any(state.cycles + cycles * self.seconds[:, None] > 1 - IN_STEP)
        return Rates(plan, blending, clocks, cycles, targets, carriage, is_landing)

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
        """The table's values, and the stride rate with each animal's own tempo, or as quick as its turn needs."""
        table, state = self.table, self.state
        params, hz = _stride_rate(table, state.gaits, blend, speed, state.acceleration, state.turn_rate)
        hz = hz * self.life.tempo * self.quickening * self.haste
        if has_any(state.turn_rate):
            hz = np.maximum(hz, np.abs(state.turn_rate) * self.duty[:, 0] / table.anatomy.widest_turn)
        return params, hz

    def _change_gait(self, orders: Orders, plan: Course, duty: Array) -> None:
        """Start the next change, once the last is done and the feet are ready for it."""
        table, state, anatomy = self.table, self.state, self.table.anatomy
        now = state.gaits[:, 1]
        wanted = self.chooser.wanted(state, orders, plan, self.parked.min(axis=1), self._displaced)
        if not has_any(changing := (wanted != now) & (state.blend >= 1.0)):
            return
        who, gaits = np.flatnonzero(changing), vectors(now, wanted)
        state.gaits, state.blend = state.gaits.copy(order="K"), state.blend.copy()  # earlier states share them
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

    def _time_swings(self, mix: Mix, hz: Array, due: Array, swing: Array) -> tuple[Array, Array]:
        """Each foot's rate of cycling, and the strides left of its swing. The gait would have its cycle at `due`.

        A foot that is out of step makes it up in the air, where nothing can slide. It spends its delay as it covers
        the ground, so that against the body it keeps to the gait's own path.
        """
        state, duty, airtime = self.state, mix.duty, mix.airtime
        early = self.planned + _wrap(state.cycles - due - self.planned)
        out_of_step = np.abs(early) > IN_STEP
        if not (has_any(out_of_step) or has_any(self.delay)):
            return hz * np.ones(duty.shape, order="F"), (1.0 - swing) * airtime
        latest = np.maximum(self.planned, 0.0) + LATEST * airtime
        delay = np.minimum(np.maximum(early, -transitions.most_hurry(duty)), latest)
        keeps_time = out_of_step & (state.gaits[:, 1:] != STAND)  # a stand does not
        self.delay = np.where(self.down, delay * keeps_time, self.delay)

        gone, stretch = swing, self.delay / airtime * ~self.down
        if has_any(marked := np.abs(stretch) > SLIGHT):
            who, gone = np.flatnonzero(marked.any(axis=1)), swing.copy(order="K")
            ahead = (hz * self.seconds[:, None] / (airtime + self.delay))[who]  # of the swing, in this step
            theirs = mix if len(who) == len(gone) else Mix(self.table, mix.rows[who], mix.weights[who])
            gone[who], soon = (
                theirs.leg_curves(self.table.legs, key_phase(1.0, np.minimum(at, 1.0), duty[who]))[..., LegChannel.GONE]
                for at in (swing[who], swing[who] + ahead)
            )
            stretch[who] *= (soon - gone[who]) / ahead
        return hz / np.maximum(1.0 + stretch, 1 / QUICKEST), (1.0 - swing) * airtime + (1.0 - gone) * self.delay

    def _park(self, plan: Course, hz: Array, duty: Array, due: Array, rates: Array) -> Array:
        """Those `rates` of cycling, but a foot that stands where a halt needs it stays, and later waits its turn."""
        table, state, was_parked = self.table, self.state, self.parked
        is_idle = not (has_any(was_parked) or has_any(self.wait))
        if is_idle and not plan.is_stopping:
            return rates
        halting = (np.abs(plan.distance) < HALT_NEAR * table.height) & (np.abs(plan.turn) < HALT_FACING)
        if is_idle and not has_any(halting):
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
        self, plan: Course, now: tuple[Array, Mix], later: tuple[Array, Mix], swing: Array, airborne: Array
    ) -> Array:
        """Aim the feet and the trunk's carriage. Returns the targets' rates.

        `now` and `later` are a stride rate and the table's rows, and `airborne` the strides left of each `swing`.
        """
        table, state, (hz, mix), seconds = self.table, self.state, now, self.seconds[:, None]
        swing_hz = hz if later is now else hz + LATER_SHARE * (later[0] - hz)
        stance, flying = mix.duty - state.cycles, swing > 0.0  # the strides left of it
        landing = np.maximum(stance, 0.0) / hz + airborne / swing_hz
        view = foot_placement.look_ahead(table, state, plan, now, later, landing)
        committed: Array | float = COMMITTED_LATE if table.agility > 1 else COMMITTED
        if has_any(self._jostled):
            committed = np.where(self._jostled > 0, COMMITTED_LATE, committed)[:, None]
        if has_any(due := (stance < 2.0 * hz * seconds) & (airborne > committed * mix.airtime)):
            place, yaw, room = foot_placement.wish(table, state, plan, view, self.aims)
            if (placing := self.life.placing) is not None:  # but it halts square
                place = place + view.forward * (placing * (plan.goal != 0)[:, None] if plan.is_stopping else placing)
            self.aims = self.surveyor.aim(state, mix, self.aims, place, yaw, room, due, flying)
        else:
            self.surveyor.aim_none()
        self._carried = foot_placement.carry(table, state, view, self.aims, self.surveyor.gradient(state), landing)
        if isinstance(self.haste, np.ndarray):  # hurried legs are as awkward as on uneven ground
            uneven = self._carried[0][:, Carriage.UNEVEN]
            np.maximum(uneven, np.maximum(smoothstep(AWKWARD * (self.haste - 1)), self._jostled > 0), out=uneven)
        state.targets = np.where(flying[..., None], state.targets, self.aims)
        if not has_any(correction := self.aims - state.targets):
            return correction
        # Most of a correction comes at once, and the whole of it well before the foot lands.
        return correction / np.maximum((airborne - AIMED * mix.airtime) / (swing_hz * AIM_RATE), seconds)[..., None]
