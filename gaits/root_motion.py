"""How an animal's speed and heading answer what is asked of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.state import State
from gaits.table import STAND, GaitParams, GaitTable
from puppets.easing import smoothstep
from puppets.rotations import Array, phasor

FREE_CHOICE = -1

OVERRUN = 1.15  # times its fastest row: the most that a gait is pushed to while the next is awaited
FIRST_PUSH, FIRST_TURN = 0.6, 0.7  # the shares of its acceleration and turning left to it until every foot has moved
UNTUCKED = 0.45  # and the share of its turning that sprawled legs lose meanwhile, as their feet still stand far out
VAULTING_GRIP = 0.5  # the share of its grip that an animal gives up on stiff legs
SWERVE = 1.2  # times the tightest turn: the most that the rate of turn changes in one response time
AGILE_SWERVE = 0.5  # an agile body's response is so short that feet aimed for one turn would be crossed in the next
BEND_SHARE, BEND_SECONDS = 0.35, 0.04  # the body bends into a curve in that share of its response, and so much more
MORE_PUSH = 1.15  # an agile body speeds up and brakes harder by this power of its agility
FASTEST_TURN = 5.0  # radians a second: agility turns no body faster, as its steps would be a blur

STEPPING_SPEED, FADE_SPEED = (
    0.4,
    0.25,
)  # √(g·h): a halt is beyond one step from this speed, and within it so much slower
ARRIVED_HEIGHTS, ARRIVED_RADIANS = 0.08, 0.08  # a foot that is aimed this near to a halt or a heading is aimed at it
MEAN_SPEED_AT = 0.47  # the share of a stretch of time at which the speed is taken as its mean
JERK_SHARE = 1 / 6  # of the response: how far on the acceleration is taken, to foresee the speed
FAR = 1e6  # stands for no end, where infinity would make nan


@dataclass(eq=False)
class Orders:
    """One value an actor."""

    speed: Array  # negative backward
    gait: Array  # a variant, or FREE_CHOICE
    lead: Array  # 0 for the left, 1 for the right, or FREE_CHOICE
    heading: Array
    steer: Array  # -1 to 1; while it is not 0 it rules instead of `heading`


@dataclass(frozen=True, eq=False)
class Course:
    """What the body will do if the orders stand."""

    goal: Array  # the speed that it makes for
    jerk: Array
    turn_rate: Array  # that it makes for
    turn_acceleration: Array
    bend_acceleration: Array
    distance: Array  # left to go before it stops; infinite if it is not stopping
    turn: Array  # left to go; infinite under steering
    tightest: Array  # the rate of turn that full steering would give
    drift: Array | float = 0.0  # the velocity that a game's pushes add, as z + ix
    spin: Array | float = 0.0  # and the rate of turn


def course(
    table: GaitTable,
    state: State,
    orders: Orders,
    params: Array,
    setting_off: Array,
    footing: Array,
    poise: Array | float,
) -> Course:
    """Speed and heading both close their gaps critically damped, within the animal's limits.

    `footing` and `poise` are the shares of its grip and its turning that the ground and its own feet leave it.
    """
    slow = table.response
    quick = slow / 4  # in which a rate closes its own gap; a quarter makes the pair critically damped
    gait = state.gaits[:, 1]
    way = table.direction[gait]
    goal = way * np.minimum(np.maximum(orders.speed * way, 0), OVERRUN * table.fastest[gait])
    vigour = table.agility**MORE_PUSH
    brake = vigour * params[:, GaitParams.BRAKE]
    hardest = vigour * params[:, GaitParams.ACCELERATE] * np.where(setting_off, FIRST_PUSH ** (1 / table.agility), 1)
    push = way * np.minimum(np.maximum((goal - state.speed) * way / slow, -brake), hardest)
    pace = np.abs(state.speed)
    coasting = slow * (state.speed + quick * state.acceleration)
    distance = np.where(goal == 0, coasting + way * np.maximum(pace - brake * slow, 0) ** 2 / (2 * brake), np.inf)

    tightest = table.agility * np.minimum(
        np.sqrt(footing) * min(table.turn_rate, max(FASTEST_TURN, table.turn_rate) / table.agility),
        footing * table.grip * (1 - VAULTING_GRIP * params[:, GaitParams.VAULTS]) / (pace + 1e-9),
    )
    first_turn = FIRST_TURN ** (1 / table.agility) - UNTUCKED * table.anatomy.sprawl
    full = poise * tightest * (gait != STAND) * np.where(setting_off, first_turn, 1)
    turn = np.where(orders.steer == 0, orders.heading - state.heading, np.copysign(np.inf, orders.steer))
    limit = np.where(orders.steer == 0, full, full * np.abs(orders.steer))
    rate = np.minimum(np.maximum(turn / slow, -limit), limit)
    most = max(SWERVE / table.agility, AGILE_SWERVE) * tightest / slow
    swerve = np.minimum(np.maximum((rate - state.turn_rate) / quick, -most), most)
    # The body leans with its bend, so a jump in that one's rate would jerk it sideways.
    # An agile body leans no more than in life, or its ankles could not keep its soles flat.
    settling = BEND_SHARE * slow + BEND_SECONDS
    bending = (rate / table.agility - state.bend) / settling**2 - 2 * state.bend_rate / settling
    return Course(goal, (push - state.acceleration) / quick, rate, swerve, bending, distance, turn, full)


def _toward(gap: Array, rate: Array, seconds: Array) -> Array:
    """How much of `gap` is closed in `seconds` by something that starts at `rate` and slows as it arrives."""
    most = np.minimum(np.abs(gap[:, None]), FAR) + 1e-9
    return most * np.tanh(rate * seconds / most)


def _arriving(gone: Array, left: Array, near: Array | float) -> Array:
    """`gone`, or all that is `left` to go if it would come within about `near` of that, or pass it."""
    rest = np.minimum(np.maximum(left, -FAR), FAR)[:, None] - gone
    return gone + rest * np.minimum(np.maximum(2 - rest * np.sign(left)[:, None] / near, 0), 1)


def slowed(table: GaitTable, state: State) -> Array:
    """(actor, 1): 1 at a halt, and 0 at a speed from which a foot cannot reach the place of one in a single step."""
    return smoothstep((STEPPING_SPEED - np.abs(state.speed) * table.beat / table.height) / FADE_SPEED)[:, None]


def gain(table: GaitTable, state: State, plan: Course, seconds: Array) -> Array:
    """(actor, leg): the speed gained `seconds` on."""
    acceleration = state.acceleration + JERK_SHARE * table.response * plan.jerk
    return _toward(plan.goal - state.speed, acceleration[:, None], seconds)


def foresee(table: GaitTable, state: State, plan: Course, seconds: Array) -> tuple[Array, Array]:
    """(actor, leg): the body's place and heading `seconds` on. Near a halt, it is the place of the halt."""
    travel = (state.speed[:, None] + gain(table, state, plan, MEAN_SPEED_AT * seconds)) * seconds
    travel = _arriving(travel, plan.distance, ARRIVED_HEIGHTS * table.height * slowed(table, state) + 1e-9)
    rate = state.turn_rate[:, None] + _toward(
        plan.turn_rate - state.turn_rate, plan.turn_acceleration[:, None], seconds / 2
    )
    turn, heading = _arriving(_toward(plan.turn, rate, seconds), plan.turn, ARRIVED_RADIANS), state.heading[:, None]
    chord = travel / (1 + turn * turn / 24) * phasor(heading + turn / 2)  # of the arc, to second order
    if isinstance(plan.drift, np.ndarray):
        chord, turn = chord + plan.drift[:, None] * seconds, turn + np.reshape(plan.spin, (-1, 1)) * seconds
    return state.place[:, None] + chord, heading + turn
