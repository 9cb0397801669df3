"""How legs keep up with a body that outdoes life: one that is agile, or that a game pushes about.

The whole stride runs `haste` times as fast, so each step is no longer and no more twisted than in life.
Lengths among the tuning numbers are in hip heights.
"""

from __future__ import annotations

import numpy as np

from gaits.root_motion import Course
from gaits.state import Foothold, State, homes, places_of
from gaits.table import FootParams, GaitParams, GaitTable
from puppets.easing import smoothstep
from puppets.rotations import Array, phasor

MOST_HASTE = 4.0
RISING, FALLING = 0.03, 0.15  # seconds in which haste comes, and goes
EASY_PUSH, EASY_TURN = 2.0, 2.2  # times the table's acceleration and rate of turn, that need no haste
ROOM_AHEAD, ROOM_OUT, ROOM_IN = 0.27, 0.25, 0.12  # how far from its home a planted foot may be left
LONGER = 1.15  # or, along the way, so many times as far as in the steady gait
ROOM_TO_TWIST = 0.5  # radians
LEAST_POISE, OVERSTRETCH = 0.1, 0.5  # the turning that is left with a foot so much of its room too far out
LONG_BODY = 1.8  # times their room: a long body's feet step so far sideways in any turn on the spot


def _planted(table: GaitTable, state: State, feet: Array) -> tuple[Array, Array, Array]:
    """(actor, leg) each: a foot's last foothold in the body's frame, how far that is from its home, and its twist."""
    place = (places_of(state.prints) - state.place[:, None]) * phasor(-state.heading)[:, None]
    yaw = state.heading[:, None] + feet[..., FootParams.TOE_OUT] * table.anatomy.sides
    return place, place - homes(table.anatomy, feet), state.prints[..., Foothold.YAW] - yaw


def _room_ahead(table: GaitTable, state: State, feet: Array) -> Array:
    """(actor, leg): how far ahead of its home, or behind, a planted foot may be."""
    hz = table.cadence(np.maximum(state.gaits, 1), state.blend, state.speed)[1]
    sweep = feet[..., FootParams.DUTY] * (np.abs(state.speed) / hz)[:, None]
    return np.maximum(LONGER * sweep / 2, ROOM_AHEAD * table.height)


def stretch(table: GaitTable, state: State) -> Array:
    """(actor,): how far its worst planted foot is from home, as a share of the room that it has."""
    feet = table.mix(state.gaits, state.blend, state.speed).feet
    _, off, twist = _planted(table, state, feet)
    aside = off.imag * table.anatomy.sides / table.height
    along = np.hypot(off.real / _room_ahead(table, state, feet), np.maximum(aside / ROOM_OUT, -aside / ROOM_IN))
    return (np.maximum(along, np.abs(twist) / ROOM_TO_TWIST) * (state.cycles < feet[..., FootParams.DUTY])).max(axis=1)


def poise(table: GaitTable, state: State) -> Array:
    """(actor,): the share of its turning left to it. A foot that is far out of its room must lift first."""
    easy = LONG_BODY if table.anatomy.wheelbase else 1
    return 1 - (1 - LEAST_POISE) * smoothstep((stretch(table, state) - easy) / OVERSTRETCH)


def needed(table: GaitTable, state: State, plan: Course, params: Array, feet: Array, hz: Array) -> Array:
    """(actor,): the haste for this course, if the stride rate would be `hz` with none."""
    # By dynamic similarity, steps that are k times as quick suit k² times the acceleration and k times the turning.
    push = np.abs(state.acceleration + plan.jerk * table.response / 4) / (EASY_PUSH * params[:, GaitParams.BRAKE])
    turn = np.maximum(np.abs(plan.turn_rate), np.abs(state.turn_rate)) + np.abs(plan.spin)
    swerve = np.abs(state.speed) * turn / table.grip
    haste = np.maximum(np.sqrt(np.maximum(push, swerve)), turn / (EASY_TURN * table.turn_rate))

    # And each planted foot must lift before it runs out of room.
    place, off, twist = _planted(table, state, feet)
    turning, sides = (state.turn_rate + plan.spin)[:, None], table.anatomy.sides
    velocity = -(state.speed + plan.drift * phasor(-state.heading))[:, None] - 1j * turning * place
    room_aside = table.height * np.where(velocity.imag * sides > 0, ROOM_OUT, ROOM_IN)
    left = np.maximum(feet[..., FootParams.DUTY] - state.cycles, 0) / hz[:, None]
    for now, rate, room in (
        (off.real, velocity.real, _room_ahead(table, state, feet)),
        (off.imag, velocity.imag, room_aside),
        (twist, -turning, ROOM_TO_TWIST),
    ):
        spare = np.maximum(room - now * np.sign(rate), 0.1 * room)
        haste = np.maximum(haste, (left * np.abs(rate) / spare).max(axis=1))
    return np.clip(haste, 1, MOST_HASTE)


def eased(haste: Array, goal: Array, seconds: Array) -> Array:
    """`haste`, `seconds` further on its way to `goal`."""
    return goal + (haste - goal) * np.exp(-seconds / np.where(goal > haste, RISING, FALLING))
