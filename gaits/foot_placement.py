"""Where each foot should next come down, and how the trunk is carried over those footholds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits import root_motion
from gaits.root_motion import Course
from gaits.state import Carriage, Foothold, State, at_ends, homes, lean, places_of, rise, uphill_shift
from gaits.table import STAND, FootParams, GaitTable, Mix, remembered
from puppets.easing import smoothstep
from puppets.rotations import Array, has_any, phasor

NARROWEST = 0.75  # of the gait's own track: a foot never lands nearer its opposite's line
WIDE = 0.5  # hip heights: a wider track counts as this
SIDESTEP = 0.2  # of a sideways step's length: how much further apart the feet then keep
SPLAYED = 0.5  # of half a sole: and how much for each radian between them
LAST_STEP, LAST_TURN = 0.15, 0.5  # hip heights and radians from a halt, within which a foot goes to its place in it
SETTLING = 0.28  # of the animal's response: the time in which a girdle comes to a new height
LEAST_RESPONSE = 0.2  # seconds: an agile animal's girdles settle no sooner than for this
TRAILING = 0.7  # of what a trailing foot asks of its girdle; its heel rises for the rest
MOST_TRAILING = 0.08  # hip heights that it may ask
WARY, WARY_AT_SPEED = 0.007, 0.004  # hip heights of reach kept in hand off a steady, level course; more per √(g·h)
WARY_UNEVEN = 0.02  # and more on uneven ground, so that a leg steps down with its knee bent
UPRIGHT = 0.9  # of a hip's height: its leg's upright part near the ends of a stance
UNEVEN = 0.033  # the gradient, or the spread of the footholds in hip heights, at which ground is uneven
AWKWARD = 0.1  # hip heights: a foot that makes its girdle sink further is as awkward as on uneven ground
TURNING, SPEEDING = 0.25, 2.0  # radians a beat, and m/s², at which a course is unsteady
SETTLED = 1e-7  # in metres and seconds: a gap in the carriage and its rate that add up to less are closed
NEAR = 1.0  # beats before it lands, from which a foot's height counts in full


@dataclass(frozen=True, eq=False)
class Outlook:
    """An animal's stride as it is, and as it will be when its feet next bear weight. Arrays are (actor, leg, ...)."""

    hz: Array
    now: Mix
    later_hz: Array
    later: Mix
    down: Array  # the foot is on the ground now
    body: Array  # its place half way through each foot's next stance
    heading: Array  # and its heading then
    forward: Array


def look_ahead(
    table: GaitTable, state: State, plan: Course, now: tuple[Array, Mix], later: tuple[Array, Mix], landing: Array
) -> Outlook:
    """`now` and `later` are a stride rate and the table's rows; `landing` is the seconds until each foot lands."""
    body, heading = root_motion.foresee(table, state, plan, landing + later[1].duty * (0.5 / later[0]))
    return Outlook(*now, *later, state.cycles < now[1].duty, body, heading, phasor(heading))


def wish(table: GaitTable, state: State, plan: Course, view: Outlook, aims: Array) -> tuple[Array, Array, Array]:
    """(actor, leg) each: a foot's place under the body half way through its next stance, and its yaw there.

    The third is how much nearer to the other foot of its pair it could be put.
    """
    anatomy = table.anatomy
    home = homes(anatomy, view.later.feet)
    if has_any(state.carriage[:, Carriage.SLOPE]):
        home = home + uphill_shift(table, state)
    if plan.is_turning:
        home = home + _room_to_turn(table, state, plan, view)
    if plan.is_stopping:  # the last steps before a halt go to the places of the stand
        left = np.abs(plan.distance)[:, None] - np.abs(view.body - state.place[:, None])
        near = root_motion.slowed(table, state) * (np.abs(plan.turn) < LAST_TURN)[:, None]
        last = smoothstep(1.0 - left / (LAST_STEP * table.height)) * near
        home = home + (homes(anatomy, table.standing) - home) * last
    toe_out, closest = _track(table, view.later.feet)
    yaw = view.heading + toe_out

    # It leaves room for the other foot of its pair. On a curve, two prints are compared along their mean heading.
    stood = view.down | (state.cycles < state.cycles[:, anatomy.opposite_leg])
    opposite = np.where(stood[..., None], state.prints, aims)[:, anatomy.opposite_leg]
    place, opposite_yaw = view.body + view.forward * home, opposite[..., Foothold.YAW]
    outward = 1j * anatomy.sides * phasor(0.5 * (yaw + opposite_yaw))
    least = closest + SPLAYED * anatomy.soles.half_length * np.abs(view.heading - opposite_yaw - toe_out)
    spare = rise(place - places_of(opposite), outward) - least
    room = np.maximum(spare, 0.0)
    if has_any(lacking := room - spare):
        place = place + outward * lacking * ~view.down
    return place, yaw, room


@remembered
def _track(table: GaitTable, feet: Array) -> tuple[Array, Array]:
    """(actor, leg) each: a foot's yaw against its body, and how close to its opposite's line it may land."""
    track = 2.0 * np.abs(table.anatomy.soles.middles[:, 0]) * np.minimum(feet[..., FootParams.TRACK], 1.0)
    return feet[..., FootParams.TOE_OUT] * table.anatomy.sides, NARROWEST * np.minimum(track, WIDE * table.height)


def _room_to_turn(table: GaitTable, state: State, plan: Course, view: Outlook) -> Array:
    """(actor, leg): feet that step sideways keep further apart so as not to cross. Sprawled ones tuck in instead."""
    anatomy, left = table.anatomy, np.abs(plan.turn)[:, None]
    turning = np.maximum(np.abs(state.turn_rate)[:, None], np.minimum(left / (2 * table.beat), table.turn_rate / 2))
    across = turning * (np.abs(anatomy.soles.middles[:, 1]) + anatomy.soles.half_length)
    squared = across * across
    wider = squared / np.sqrt(squared + (state.speed**2 + 1e-18)[:, None]) * (SIDESTEP * np.tanh(4.0 * left) / view.hz)
    arrived = (view.heading == (state.heading + plan.turn)[:, None]) | (state.gaits[:, 1:] == STAND)
    shift = 1j * (anatomy.sides * wider * ~(arrived | anatomy.rig.sprawled))
    if anatomy.sprawl:
        turned = np.minimum(2 * turning * view.later.duty / view.hz, anatomy.widest_turn)
        shift += anatomy.tucks * np.minimum(turned, left)
    return shift


def carry(
    table: GaitTable, state: State, view: Outlook, aims: Array, gradient: Array, landing: Array
) -> tuple[Array, Array]:
    """(actor, Carriage) each: what the carriage makes for, and how fast that is changing.

    A girdle keeps to the level of its lowest foothold, and below it by as much as keeps its feet in reach. Sprawled
    legs reach down easily, and have a belly to keep off the ground, so their girdles stay above their footholds' mean.
    `gradient` (actor,) is the lie of the land, and `landing` the seconds until each foot lands.
    """
    anatomy, speed, gradient = table.anatomy, np.abs(state.speed), gradient[:, None]
    down, facing = view.down, phasor(state.heading)[:, None]
    holds = np.where(down[..., None], state.prints[..., :3], aims[..., :3])
    goal, rate = np.zeros(state.carriage.shape, order="F"), np.zeros(state.carriage.shape, order="F")
    foot, levels = places_of(holds), holds[..., Foothold.Y]
    in_hand: Array | float = 0.0
    unsteady = np.abs(state.turn_rate) * (table.beat / TURNING) + np.abs(state.acceleration) / SPEEDING
    if has_any(gradient) or has_any(levels) or has_any(state.prints[..., Foothold.Y]):  # if not, all this comes to 0
        spread = np.ptp(np.hstack([levels, state.prints[..., Foothold.Y]]), axis=1)
        goal[:, Carriage.UNEVEN] = np.tanh((np.abs(gradient[:, 0]) + spread / table.height) / UNEVEN)
        goal[:, Carriage.SLOPE] = rise(gradient, facing)[:, 0]
        goal[:, Carriage.BANK] = anatomy.sprawl * rise(gradient, 1j * facing)[:, 0]
        ends = anatomy.hind_z + np.array([0, anatomy.wheelbase])
        rate[:, :2] = rise(gradient, (state.speed[:, None] + 1j * state.turn_rate[:, None] * ends) * facing)
        # Follow the gradient from each foothold to under its girdle. A foot that is far from landing has little say.
        levels = levels + rise(gradient, state.place[:, None] + facing * anatomy.stations - foot)
        say = np.where(down, 1, np.maximum(smoothstep(2 - landing / (NEAR * table.beat)), 1e-3))
        pairs = (anatomy.girdle[:, None] == anatomy.girdle).astype(float)
        mean = (levels * say) @ pairs / (say @ pairs)
        levels = mean + say * (levels - mean)
        unsteady = unsteady + goal[:, Carriage.UNEVEN] * speed
        in_hand = WARY_UNEVEN * table.height * np.tanh(goal[:, Carriage.UNEVEN] * speed)
    if has_any(unsteady):
        in_hand = in_hand + (WARY * table.height + WARY_AT_SPEED * table.beat * speed) * np.tanh(unsteady)

    sags = _sags(table, state, view, foot, facing, gradient)
    if anatomy.sprawl:
        sags = sags * ~anatomy.rig.sprawled  # which gain little reach by sinking
    if has_any(sags > AWKWARD * table.height):
        awkward = smoothstep(sags.max(axis=1) / (AWKWARD * table.height) - 1)
        goal[:, Carriage.UNEVEN] = np.maximum(goal[:, Carriage.UNEVEN], awkward)
    levels = levels - sags
    lowest = levels.T.take(anatomy.pairs, axis=0).min(axis=0).T
    hind, fore = at_ends(anatomy, -lowest)
    goal[:, Carriage.HIND], goal[:, Carriage.FORE] = -(hind + in_hand), -(fore + in_hand)
    if anatomy.sprawl:
        raised = np.array(at_ends(anatomy, levels @ anatomy.members / anatomy.members.sum(axis=0))).T
        goal[:, :2] += anatomy.sprawl * (raised - goal[:, :2])
    return goal, rate


def _sags(table: GaitTable, state: State, view: Outlook, foot: Array, facing: Array, gradient: Array) -> Array:
    """(actor, leg): how far a girdle must sink for each `foot`, where it is further or lower than in the steady gait.

    Each is looked at as it lands, or now if it is down, and as it will lift.
    """
    anatomy, speed, duty, down = table.anatomy, state.speed[:, None], view.now.duty, view.down
    half_stance, home = duty * (0.5 / view.hz), homes(anatomy, view.now.feet)
    since = (state.cycles / view.hz - half_stance) * down  # mid-stance, at the moment of `offset`
    half_stance = np.where(down, half_stance, view.later.duty * (0.5 / view.later_hz))
    if view.later is not view.now:
        home = np.where(down, home, homes(anatomy, view.later.feet))
    forward = np.where(down, facing, view.forward)
    under = anatomy.soles.ankle.imag - anatomy.tops  # from the hip, and to the ankle
    offset, usual = (foot - np.where(down, state.place[:, None], view.body)) * forward.conj() + under, home + under
    velocity = speed + 1j * state.turn_rate[:, None] * anatomy.tops if has_any(state.turn_rate) else speed
    leaning = anatomy.tops.imag * lean(anatomy, state)[:, None] if anatomy.sprawl or has_any(state.bend) else 0.0
    twice_upright = 2 * UPRIGHT * anatomy.heights

    def sag(time: Array) -> Array:
        """How far the girdle must sink for each foot, `time` seconds after the middle of its stance."""
        to_foot = offset - velocity * (time - since)
        further = (np.abs(to_foot) ** 2 - np.abs(usual - speed * time) ** 2) / twice_upright + leaning
        if not has_any(gradient):
            return np.maximum(further, 0.0)
        higher = rise(gradient, (to_foot + 1j * anatomy.tops.imag) * forward)
        return np.maximum(further - higher, -np.maximum(higher, 0.0))

    trailing = np.minimum(TRAILING * sag(half_stance), MOST_TRAILING * table.height)
    return np.maximum(sag(np.where(down, since, -half_stance)), trailing)


def settle(state: State, goal: Array) -> None:
    """Close the last of each gap between the carriage and its `goal`, which would otherwise shrink for ever."""
    left = np.abs(goal - state.carriage) + np.abs(state.carriage_rate)
    if has_any(done := (left < SETTLED) & (left > 0.0)):
        state.carriage, state.carriage_rate = np.where(done, goal, state.carriage), state.carriage_rate * ~done


def spring(table: GaitTable, state: State, goal: Array, rate: Array) -> Array:
    """The carriage's acceleration: critically damped, towards a `goal` that moves at `rate`."""
    seconds = SETTLING * max(table.response, LEAST_RESPONSE)
    return (goal - state.carriage) / seconds**2 + (rate - state.carriage_rate) * (2 / seconds)
