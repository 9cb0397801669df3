"""Changes of gait: which gait an animal takes up next, and how its feet get into the new rhythm.

A planted foot cannot be moved, so a foot changes its phase by a `delay`: its next swing lasts so many strides longer
than usual, or a little less. Every rule here comes from the table's phases, duties and leads.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.anatomy import Anatomy
from gaits.root_motion import FREE_CHOICE, Course, Orders
from gaits.state import State
from gaits.table import STAND, FootParams, GaitTable, remembered
from puppets.rotations import Array, fraction, has_any

LEADS = ("left", "right")
FORESIGHT = 0.8  # beats: a change takes time, so it starts this long before the speed at which it is due
SAME_SPEED = 0.02  # m/s
HALTED, AT_REST = 0.02, 0.01  # hip heights a beat: slow enough to go the other way, and to stand
LAST_STEPS = 0.4  # hip heights before a halt, where a bouncing gait that goes straight to it stops bouncing
FACING = 0.03  # radians left to turn, under which an animal has arrived at its heading
CURVING, TURN_AHEAD = 0.03, 0.25  # radians a beat, and radians left to turn, from which it takes the inside lead
FIRST_LIFT = 0.15  # strides from setting off until the first foot leaves the ground
TOGETHER = 0.1  # strides: feet that lift closer than this make one beat, which a strike-off does not split
TIE = 1e-6  # strides


class Chooser:
    """Picks each animal's next gait. Its arrays are by variant, or by rung of the ladder of natural gaits."""

    def __init__(self, table: GaitTable) -> None:
        self.table = table
        variants = table.variants
        self.by_lead = np.array([[table.number(v.name, lead) for lead in LEADS] for v in variants])
        self.lead = np.array([FREE_CHOICE if v.lead is None else LEADS.index(v.lead) for v in variants])
        self.ladder = np.unique([self.by_lead[n, 0] for n, v in enumerate(variants) if n and v.enter is not None])
        self.enter = np.array([variants[number].enter for number in self.ladder[1:]])
        self.leave = np.array([variants[number].leave for number in self.ladder[1:]])
        rungs = {variants[number].name: rung for rung, number in enumerate(self.ladder)}
        self.rung = np.array([rungs.get(v.name, 0) for v in variants])

    def wanted(self, state: State, orders: Orders, plan: Course, squared: Array, displaced: Array) -> Array:
        """The variant for each animal; `squared` says whose feet are all down and in their places.

        One that stands, and has been `displaced` from over its feet, steps as for a turn on the spot.
        """
        table, now = self.table, state.gaits[:, 1]
        facing = (np.abs(plan.turn) < FACING) & ~displaced
        wanted, direct = self._for_speed(now, state.speed, state.acceleration, orders.speed, orders.gait, facing)
        if has_any(self.lead[wanted] != FREE_CHOICE):
            lead = np.where(np.abs(state.turn_rate) * table.beat > CURVING, state.turn_rate < 0, self.lead[now] > 0)
            lead = np.where(np.abs(plan.turn) > TURN_AHEAD, plan.turn < 0, lead)
            wanted = self.by_lead[wanted, np.where(orders.lead == FREE_CHOICE, lead, orders.lead)]
        if not plan.is_stopping:
            return wanted
        at_rest = squared & (np.abs(state.speed) < AT_REST * table.height / table.beat)
        idle = (orders.speed == 0) & facing & (at_rest | (now == STAND))
        pulls_up = direct & ~table.vaults[now] & (np.abs(plan.distance) < LAST_STEPS * table.height)
        return np.where(idle | pulls_up, STAND, wanted)

    @remembered
    def _for_speed(
        self, now: Array, speed: Array, acceleration: Array, asked: Array, gait: Array, facing: Array
    ) -> tuple[Array, Array]:
        """The gait, on either lead, for the speed and `gait` that are asked for; and who goes to that one directly."""
        table, pace, asked = self.table, np.abs(speed), np.abs(asked)
        soon = np.abs(speed + acceleration * (FORESIGHT * table.beat))
        soon = np.minimum(np.maximum(soon, np.minimum(pace, asked)), np.maximum(pace, asked))
        soon = np.where(np.abs(soon - asked) < SAME_SPEED, asked, soon)

        # Asked for a speed, it climbs the ladder.
        least, most = ((soon[:, None] >= limits).sum(axis=1) for limits in (self.enter, self.leave))
        wanted = self.ladder[np.minimum(np.maximum(self.rung[now], least), most)]
        # Asked for a gait, it goes there directly, once it has braked enough. Only a turn on the spot needs the ladder.
        direct = (gait > STAND) | ((gait == STAND) & facing)
        if has_any(direct):
            slow_enough = (soon <= table.fastest[gait] + SAME_SPEED) & (gait > STAND)
            wanted = np.where(direct, np.where(slow_enough, gait, now), wanted)
        # It comes to a halt before it goes the other way.
        way = table.direction[wanted]
        reverses = (way != table.direction[now]) & (now != STAND)
        waits = (reverses & (asked == 0.0)) | (way * speed < -HALTED * table.height / table.beat)
        return np.where(waits, now, wanted), direct


@dataclass(frozen=True, eq=False)
class Timing:
    """How a new gait's stride lies against the feet as they are. All is in strides."""

    clock: Array  # (actor,) the phase of the new stride now
    delays: Array  # (actor, leg) of each foot's next swing
    opens: Array  # (actor,) the time until its first foot lands, if that is planned; otherwise 0
    ready: Array  # (actor,) False if a better moment is coming


def most_hurry(duty: Array) -> Array:
    """The strides that a swing can be cut by: least at a gallop, whose legs already swing about as fast as they can."""
    return (0.06 + 0.3 * duty) * (1 - duty)


def trailing_hind(anatomy: Anatomy, phases: Array) -> Array:
    """(actor,): the leg that opens the stride of a gait with a lead. It is the hind whose opposite lands soon after."""
    return (fraction(phases[:, anatomy.opposite_leg] - phases - TIE) - anatomy.girdle).argmin(axis=1)


def setting_off(anatomy: Anatomy, duty: Array, feet: Array, has_lead: Array, turn: Array) -> Timing:
    """From a stand with that `duty` into a gait with these `feet`.

    A gait with a lead opens with its trailing hind, and any other with the forefoot on the inside of its `turn`.
    """
    actors, phases = np.arange(len(feet)), feet[..., FootParams.PHASE]
    inside = anatomy.sides * np.where(turn < -FACING, -1, 1)[:, None] > 0
    first = np.where(has_lead, trailing_hind(anatomy, phases), (inside - 2 * anatomy.girdle).argmax(axis=1))
    clock = (phases + duty)[actors, first] - FIRST_LIFT
    return Timing(clock, 0 * duty, 0 * clock, np.ones(len(feet), bool))


def nearest(cycles: Array, feet: Array) -> Timing:
    """Into a gait with these `feet`, at the phase that keeps the longest delay shortest."""
    clocks = cycles + feet[..., FootParams.PHASE]  # at which each foot would be in step
    ahead = fraction(clocks[:, None] - clocks[..., None] + TIE) - TIE  # (actor, a foot taken as the last, leg)
    actors, last = np.arange(len(feet)), ahead.max(axis=2).argmin(axis=1)
    hurry = _shared_hurry(ahead[actors, last], feet)
    return Timing(
        clocks[actors, last] + hurry, ahead[actors, last] - hurry[:, None], 0 * hurry, np.ones(len(feet), bool)
    )


def strike_off(anatomy: Anatomy, cycles: Array, duty: Array, feet: Array) -> Timing:
    """Onto a new lead, from any gait: the feet's next swings end in one whole new stride, trailing hind first.

    It is ready at that beat of the old stride from which the delays add up to least. From the other lead this is as
    the hind legs push off, so fore and hind change in the flight that follows, and the old leading hind lands first.
    """
    actors, phases = np.arange(len(feet)), feet[..., FootParams.PHASE]
    opening = phases[actors, trailing_hind(anatomy, phases)]
    order, lifts = fraction(phases - opening[:, None]), fraction(duty - cycles)

    def delays(lifts: Array) -> Array:
        """(actor, any, leg), if the new stride opened at once and the feet next lifted in so many strides."""
        return order[:, None] - (lifts + 1 - duty[:, None])

    beats = fraction(lifts[:, None] - lifts[..., None] + TIE)  # (actor, a foot taken as the next to lift, leg)
    costs = (delays(beats) - delays(beats).min(axis=2, keepdims=True)).sum(axis=2)
    costs = costs + len(anatomy.sides) * (beats.max(axis=2) > 1 - TOGETHER)
    ready = costs[actors, lifts.argmin(axis=1)] < costs.min(axis=1) + TOGETHER
    now = delays(lifts[:, None])[:, 0]
    opens = -now.min(axis=1) - _shared_hurry(now, feet)
    return Timing(opening - opens, now + opens[:, None], opens, ready)


def _shared_hurry(delays: Array, feet: Array) -> Array:
    """(actor,): how much the foot that is furthest behind hurries, so that the others wait less for it."""
    return np.minimum(np.ptp(delays, axis=1) / 2, most_hurry(feet[..., FootParams.DUTY]).min(axis=1))
