"""Where each foot should next come down, and how far the body must hip_drop to reach it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits import root_motion
from gaits.root_motion import Course
from gaits.state import Foothold, State, footprints, homes, lean, places_of, slope_shift
from gaits.table import STAND, FootParams, GaitTable
from gaits.terrain import Ground
from puppets.easing import smoothstep
from puppets.rotations import Array, phasor

NARROWEST = 0.75  # of the gait's own track: a foot never lands nearer its opposite's line
WARY = 0.007  # of the hip's height
TRAILING = 0.7  # of what a trailing foot asks of the body; its heel rises for the rest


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


def aim(table: GaitTable, ground: Ground, state: State, plan: Course, view: Outlook, before: Array) -> Array:
    """(actor, leg, Foothold): each foot's place under the body half way through its next stance; `before` was the last."""
    anatomy, speed = table.anatomy, state.speed[:, None]
    home = homes(anatomy, view.later) + slope_shift(table, ground, view.body, view.forward, speed)

    # Feet that step sideways, as in a turn on the spot, keep further apart so as not to cross.
    turning = np.maximum(np.abs(state.turn_rate), np.minimum(np.abs(plan.turn) / table.beat, table.turn_rate) / 2)
    across = turning[:, None] * (np.abs(anatomy.soles.middles[:, 1]) + anatomy.soles.half_length)
    wider = across * across / (view.hz * np.sqrt(across * across + speed * speed + 1e-18))
    arrived = (view.heading == (state.heading + plan.turn)[:, None]) | (state.gaits[:, 1:] == STAND)
    home.imag += anatomy.sides * wider * ~arrived * 0.2 * np.tanh(4 * np.abs(plan.turn))[:, None]

    # The last steps before a halt go to the places of the stand.
    left = np.abs(plan.distance)[:, None] - np.abs(view.body - state.place[:, None])
    last = (
        smoothstep(1 - left / (0.15 * table.height))
        * root_motion.slowed(table, state)
        * (np.abs(plan.turn) < 0.5)[:, None]
    )
    place = view.body + view.forward * (home + (homes(anatomy, table.standing) - home) * last)
    yaw = view.heading + view.later[..., FootParams.TOE_OUT] * anatomy.sides

    return _clear_of_opposite(table, ground, state, view, place, yaw, before)


def _clear_of_opposite(
    table: GaitTable, ground: Ground, state: State, view: Outlook, place: Array, yaw: Array, before: Array
) -> Array:
    """The prints nearest `place` that leave room for the other foot of each pair."""
    anatomy, down = table.anatomy, state.cycles < view.feet[..., FootParams.DUTY]
    stood = down | (state.cycles < state.cycles[:, anatomy.opposite_leg])
    opposite = np.where(stood[..., None], state.prints, before)[:, anatomy.opposite_leg]
    # On a curve, two prints are compared along the heading half way between theirs.
    outward = 1j * anatomy.sides * phasor((yaw + opposite[..., Foothold.YAW]) / 2)
    splay = np.abs(view.heading - opposite[..., Foothold.YAW] - view.later[..., FootParams.TOE_OUT] * anatomy.sides)
    track = 2 * np.abs(anatomy.soles.middles[:, 0]) * np.minimum(view.later[..., FootParams.TRACK], 1)
    least = NARROWEST * track + 0.5 * anatomy.soles.half_length * splay

    def crowding(place: Array) -> Array:
        return np.maximum(least - ((place - places_of(opposite)) * outward.conj()).real, 0) * ~down

    hysteresis = np.where(down, 0.3, 1.5)  # a foot in the air does not lightly change its tread
    prints = footprints(table, ground, place + outward * crowding(place), yaw, before[..., Foothold.Z], hysteresis)
    if not ground.riser:
        return prints
    pushed_in = crowding(places_of(prints))  # by an edge, so it goes beyond that
    beyond = footprints(
        table, ground, places_of(prints) + outward * (pushed_in + 0.08 * table.height + anatomy.soles.half_length), yaw
    )
    return np.where((pushed_in > 0.2 * least)[..., None], beyond, prints)


def hip_drop(table: GaitTable, ground: Ground, state: State, view: Outlook, aims: Array) -> Array:
    """(actor, 2): how far the hind and the fore girdle must sink below the heights that the steady gait gives them.

    Each foot is looked at as it lands, or now if it is down, and as it will lift. It asks for as much as it then
    stands lower, or further from under its hip, than it would in that gait on level ground.
    """
    anatomy, speed, duty = table.anatomy, state.speed[:, None], view.feet[..., FootParams.DUTY]
    down = state.cycles < duty
    stance = np.where(down, duty / view.hz, view.later[..., FootParams.DUTY] / view.later_hz)
    since = np.where(down, (state.cycles - duty / 2) / view.hz, 0)  # mid-stance, at the moment of `offset`
    prints = np.where(down[..., None], state.prints, aims)
    foot = places_of(prints)
    forward = np.where(down, phasor(state.heading)[:, None], view.forward)
    under = anatomy.soles.ankle.imag - anatomy.tops  # from the hip, and to the ankle
    offset = (foot - np.where(down, state.place[:, None], view.body)) * forward.conj() + under
    usual = np.where(down, homes(anatomy, view.feet), homes(anatomy, view.later)) + under
    velocity = speed + 1j * state.turn_rate[:, None] * anatomy.tops

    def need(time: Array) -> Array:
        then = offset - velocity * (time - since)
        further = (np.abs(then) ** 2 - np.abs(usual - speed * time) ** 2) / (1.8 * anatomy.heights)
        further = further + anatomy.tops.imag * lean(state)[:, None]
        if ground.is_flat:
            return np.maximum(further, 0)
        middle = foot - (then - anatomy.soles.ankle.imag + 1j * anatomy.tops.imag) * forward  # under its girdle
        higher = (
            prints[..., Foothold.Y]
            - prints[..., Foothold.PITCH] * anatomy.soles.ankle.imag
            - ground.ramp(middle.imag, middle.real)
        )
        return np.maximum(further - higher, -np.maximum(higher, 0))

    needs = np.maximum(
        need(np.where(down, since, -stance / 2)), np.minimum(TRAILING * need(stance / 2), 0.08 * table.height)
    )
    # Off its steady course an animal keeps a little reach in hand.
    unsteady = np.abs(state.turn_rate) * table.beat * 4 + np.abs(state.acceleration) / 2
    wary = WARY * (table.height + 0.6 * table.beat * np.abs(speed))
    needs = needs + wary * np.tanh(unsteady + (not ground.is_flat) * np.abs(state.speed))[:, None]
    hind = needs[:, ~anatomy.fore].max(axis=1)
    return np.array([hind, needs[:, anatomy.fore].max(axis=1) if anatomy.wheelbase else hind]).T
