"""Where each foot should next come down, and how the trunk is carried over those footholds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits import root_motion
from gaits.root_motion import Course
from gaits.state import Carriage, Foothold, State, at_ends, homes, lean, places_of, rise, uphill_shift
from gaits.table import STAND, FootParams, GaitTable
from puppets.easing import smoothstep
from puppets.rotations import Array, phasor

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
NEAR = 1.0  # beats before it lands, from which a foot's height counts in full


@dataclass(frozen=True, eq=False)
class Outlook:
    """An animal's stride as it is, and as it will be when its feet next bear weight. Arrays are (actor, leg, ...)."""

    hz: Array
    feet: Array  # (…, FootParams)
    later_hz: Array
    later: Array
    body: Array  # its place half way through each foot's next stance
    heading: Array  # and its heading then
    forward: Array


def look_ahead(
    table: GaitTable, state: State, plan: Course, now: tuple[Array, Array], later: tuple[Array, Array], landing: Array
) -> Outlook:
    """`now` and `later` are a stride rate and the feet's values; `landing` is the seconds until each foot lands."""
    body, heading = root_motion.foresee(table, state, plan, landing + later[1][..., FootParams.DUTY] / (2 * later[0]))
    return Outlook(*now, *later, body, heading, phasor(heading))


def wish(table: GaitTable, state: State, plan: Course, view: Outlook, aims: Array) -> tuple[Array, Array, Array]:
    """(actor, leg) each: a foot's place under the body half way through its next stance, and its yaw there.

    The third is how much nearer to the other foot of its pair it could be put.
    """
    anatomy, speed = table.anatomy, state.speed[:, None]
    home = homes(anatomy, view.later) + uphill_shift(table, state)

    # Feet that step sideways, as in a turn, keep further apart so as not to cross. Sprawled ones tuck in instead.
    turning = np.maximum(np.abs(state.turn_rate), np.minimum(np.abs(plan.turn) / table.beat, table.turn_rate) / 2)
    across = turning[:, None] * (np.abs(anatomy.soles.middles[:, 1]) + anatomy.soles.half_length)
    wider = across * across / (view.hz * np.sqrt(across * across + speed * speed + 1e-18))
    arrived = (view.heading == (state.heading + plan.turn)[:, None]) | (state.gaits[:, 1:] == STAND)
    home.imag += (
        anatomy.sides * wider * ~(arrived | anatomy.rig.sprawled) * SIDESTEP * np.tanh(4 * np.abs(plan.turn))[:, None]
    )
    if anatomy.sprawl:
        turned = np.minimum(2 * turning[:, None] * view.later[..., FootParams.DUTY] / view.hz, anatomy.widest_turn)
        home += anatomy.tucks * np.minimum(turned, np.abs(plan.turn)[:, None])

    # The last steps before a halt go to the places of the stand.
    left = np.abs(plan.distance)[:, None] - np.abs(view.body - state.place[:, None])
    last = (
        smoothstep(1 - left / (LAST_STEP * table.height))
        * root_motion.slowed(table, state)
        * (np.abs(plan.turn) < LAST_TURN)[:, None]
    )
    place = view.body + view.forward * (home + (homes(anatomy, table.standing) - home) * last)
    yaw = view.heading + view.later[..., FootParams.TOE_OUT] * anatomy.sides

    place, room = _clear_of_opposite(table, state, view, place, yaw, aims)
    return place, yaw, room


def _clear_of_opposite(
    table: GaitTable, state: State, view: Outlook, place: Array, yaw: Array, aims: Array
) -> tuple[Array, Array]:
    """The places nearest `place` that leave room for the other foot of each pair, and how much room is to spare."""
    anatomy, down = table.anatomy, state.cycles < view.feet[..., FootParams.DUTY]
    stood = down | (state.cycles < state.cycles[:, anatomy.opposite_leg])
    opposite = np.where(stood[..., None], state.prints, aims)[:, anatomy.opposite_leg]
    # On a curve, two prints are compared along the heading half way between theirs.
    outward = 1j * anatomy.sides * phasor((yaw + opposite[..., Foothold.YAW]) / 2)
    splay = np.abs(view.heading - opposite[..., Foothold.YAW] - view.later[..., FootParams.TOE_OUT] * anatomy.sides)
    track = 2 * np.abs(anatomy.soles.middles[:, 0]) * np.minimum(view.later[..., FootParams.TRACK], 1)
    least = NARROWEST * np.minimum(track, WIDE * table.height) + SPLAYED * anatomy.soles.half_length * splay
    spare = ((place - places_of(opposite)) * outward.conj()).real - least
    return place + outward * np.maximum(-spare, 0) * ~down, np.maximum(spare, 0)


def carry(
    table: GaitTable, state: State, view: Outlook, aims: Array, gradient: Array, landing: Array
) -> tuple[Array, Array]:
    """(actor, Carriage) each: what the carriage makes for, and how fast that is changing.

    A girdle keeps to the level of its lowest foothold, and below it by as much as keeps its feet in reach. Sprawled
    legs reach down easily, and have a belly to keep off the ground, so their girdles stay above their footholds' mean.
    `gradient` (actor,) is the lie of the land, and `landing` the seconds until each foot lands.
    """
    anatomy, speed, gradient = table.anatomy, np.abs(state.speed), gradient[:, None]
    down, facing = state.cycles < view.feet[..., FootParams.DUTY], phasor(state.heading)[:, None]
    holds = np.where(down[..., None], state.prints[..., :3], aims[..., :3])
    goal, rate = np.zeros_like(state.carriage), np.zeros_like(state.carriage)
    foot, levels = places_of(holds), holds[..., Foothold.Y]
    if gradient.any() or levels.any() or state.prints[..., Foothold.Y].any():  # if not, all of this comes to 0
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

    unsteady = np.abs(state.turn_rate) * table.beat / TURNING + np.abs(state.acceleration) / SPEEDING
    unsteady = np.tanh(unsteady + goal[:, Carriage.UNEVEN] * speed)
    in_hand = (WARY * table.height + WARY_AT_SPEED * table.beat * speed) * unsteady
    in_hand += WARY_UNEVEN * table.height * np.tanh(goal[:, Carriage.UNEVEN] * speed)
    sags = _sags(table, state, view, foot, gradient) * ~anatomy.rig.sprawled  # which gain little reach by sinking
    awkward = smoothstep(sags.max(axis=1) / (AWKWARD * table.height) - 1)
    levels, goal[:, Carriage.UNEVEN] = levels - sags, np.maximum(goal[:, Carriage.UNEVEN], awkward)
    lowest = np.column_stack([levels[:, legs].min(axis=1) for legs in anatomy.members.T])
    goal[:, :2] = -(np.array(at_ends(anatomy, -lowest)) + in_hand).T
    if anatomy.sprawl:
        raised = np.array(at_ends(anatomy, levels @ anatomy.members / anatomy.members.sum(axis=0))).T
        goal[:, :2] += anatomy.sprawl * (raised - goal[:, :2])
    return goal, rate


def _sags(table: GaitTable, state: State, view: Outlook, foot: Array, gradient: Array) -> Array:
    """(actor, leg): how far a girdle must sink for each `foot`, where it is further or lower than in the steady gait.

    Each is looked at as it lands, or now if it is down, and as it will lift.
    """
    anatomy, speed, duty = table.anatomy, state.speed[:, None], view.feet[..., FootParams.DUTY]
    down, facing = state.cycles < duty, phasor(state.heading)[:, None]
    stance = np.where(down, duty / view.hz, view.later[..., FootParams.DUTY] / view.later_hz)
    since = np.where(down, (state.cycles - duty / 2) / view.hz, 0)  # mid-stance, at the moment of `offset`
    forward = np.where(down, facing, view.forward)
    under = anatomy.soles.ankle.imag - anatomy.tops  # from the hip, and to the ankle
    offset = (foot - np.where(down, state.place[:, None], view.body)) * forward.conj() + under
    usual = np.where(down, homes(anatomy, view.feet), homes(anatomy, view.later)) + under
    velocity = speed + 1j * state.turn_rate[:, None] * anatomy.tops

    def sag(time: Array) -> Array:
        """How far the girdle must sink for each foot, `time` seconds after the middle of its stance."""
        to_foot = offset - velocity * (time - since)
        further = (np.abs(to_foot) ** 2 - np.abs(usual - speed * time) ** 2) / (2 * UPRIGHT * anatomy.heights)
        further = further + anatomy.tops.imag * lean(anatomy, state)[:, None]
        higher = rise(gradient, (to_foot + 1j * anatomy.tops.imag) * forward) if gradient.any() else 0
        return np.maximum(further - higher, -np.maximum(higher, 0))

    return np.maximum(
        sag(np.where(down, since, -stance / 2)), np.minimum(TRAILING * sag(stance / 2), MOST_TRAILING * table.height)
    )


def spring(table: GaitTable, state: State, goal: Array, rate: Array) -> Array:
    """The carriage's acceleration: critically damped, towards a `goal` that moves at `rate`."""
    seconds = SETTLING * max(table.response, LEAST_RESPONSE)
    return ((goal - state.carriage) / seconds + 2 * (rate - state.carriage_rate)) / seconds
