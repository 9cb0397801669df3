"""How an animal's speed and heading answer what is asked of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.state import State
from gaits.table import STAND, GaitParams, GaitTable, remembered
from puppets.easing import smoothstep
from puppets.rotations import Array, has_any, phasor

FREE_CHOICE = -1

QUICK = 0.25  # of the response: the time in which a rate closes its own gap, which makes the pair critically damped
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
SETTLED = 1e-5  # in metres, radians and seconds: a gap and its rates that add up to less are closed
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
    # Whether anyone's speed changes, anyone makes for a halt, and anyone turns. If not, that work is skipped.
    is_speeding: bool
    is_stopping: bool
    is_turning: bool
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
    gait, speed, is_steered = state.gaits[:, 1], state.speed, has_any(orders.steer)
    goal, jerk, distance = _speeding(table, gait, speed, state.acceleration, orders.speed, params, setting_off)
    tightest, full = _tightest(table, gait, speed, params, setting_off, footing, poise)
    turn, limit = orders.heading - state.heading, full
    if is_steered:
        turn = np.where(orders.steer == 0, turn, np.copysign(np.inf, orders.steer))
        limit = np.where(orders.steer == 0, full, full * np.abs(orders.steer))
    is_turning = has_any(turn) or has_any(state.turn_rate) or has_any(state.bend) or has_any(state.bend_rate)
    turning = _turning(table, state, turn, limit, tightest) if is_turning else (turn, turn, turn)
    is_speeding = has_any(jerk) or has_any(state.acceleration)
    return Course(goal, jerk, *turning, distance, turn, full, is_speeding, has_any(goal == 0.0), is_turning)


@remembered
def _speeding(
    table: GaitTable, gait: Array, speed: Array, acceleration: Array, asked: Array, params: Array, setting_off: Array
) -> tuple[Array, Array, Array]:
    """A `Course`'s goal, jerk and distance."""
    slow, quick, way = table.response, QUICK * table.response, table.direction[gait]
    goal = way * np.minimum(np.maximum(asked * way, 0.0), OVERRUN * table.fastest[gait])
    vigour = table.agility**MORE_PUSH
    brake, hardest = vigour * params[:, GaitParams.BRAKE], vigour * params[:, GaitParams.ACCELERATE]
    if has_any(setting_off):
        hardest = hardest * np.where(setting_off, FIRST_PUSH ** (1 / table.agility), 1)
    push = way * np.minimum(np.maximum((goal - speed) * way / slow, -brake), hardest)
    coasting, braking = slow * (speed + quick * acceleration), np.maximum(np.abs(speed) - brake * slow, 0.0)
    distance = np.where(goal == 0.0, coasting + way * braking**2 / (2.0 * brake), np.inf)
    return goal, (push - acceleration) / quick, distance


@remembered
def _tightest(
    table: GaitTable, gait: Array, speed: Array, params: Array, setting_off: Array, footing: Array, poise: Array | float
) -> tuple[Array, Array]:
    """The fastest rate of turn that the ground and the pace allow, and as much of it as the feet are ready for."""
    tightest = table.agility * np.minimum(
        np.sqrt(footing) * min(table.turn_rate, max(FASTEST_TURN, table.turn_rate) / table.agility),
        footing * table.grip * (1.0 - VAULTING_GRIP * params[:, GaitParams.VAULTS]) / (np.abs(speed) + 1e-9),
    )
    first_turn = FIRST_TURN ** (1 / table.agility) - UNTUCKED * table.anatomy.sprawl
    return tightest, poise * tightest * (gait != STAND) * np.where(setting_off, first_turn, 1.0)


def _turning(table: GaitTable, state: State, turn: Array, limit: Array, tightest: Array) -> tuple[Array, Array, Array]:
    """A `Course`'s rate of turn, and the accelerations of its turn and its bend."""
    slow = table.response
    rate = np.minimum(np.maximum(turn / slow, -limit), limit)
    most = max(SWERVE / table.agility, AGILE_SWERVE) / slow * tightest
    swerve = np.minimum(np.maximum((rate - state.turn_rate) / (QUICK * slow), -most), most)
    # The body leans with its bend, so a jump in that one's rate would jerk it sideways.
    # An agile body leans no more than in life, or its ankles could not keep its soles flat.
    settling = BEND_SHARE * slow + BEND_SECONDS
    return rate, swerve, (rate / table.agility - state.bend) / settling**2 - 2 / settling * state.bend_rate


def settle(state: State, plan: Course, heading: Array) -> None:
    """Close the last of each gap in speed, or to the `heading` asked for, which would otherwise shrink for ever."""
    if plan.is_speeding:
        done = np.abs(plan.goal - state.speed) + np.abs(state.acceleration) < SETTLED
        if has_any(done):
            state.speed, state.acceleration = np.where(done, plan.goal, state.speed), state.acceleration * ~done
    if plan.is_turning and has_any(done := np.abs(plan.turn_rate) + np.abs(state.bend) < SETTLED):
        done &= np.abs(state.turn_rate) + np.abs(state.bend_rate) < SETTLED
        state.heading = np.where(done & (np.abs(heading - state.heading) < SETTLED), heading, state.heading)
        state.turn_rate, state.bend, state.bend_rate = np.where(done, 0, [state.turn_rate, state.bend, state.bend_rate])


def _toward(gap: Array, rate: Array, seconds: Array) -> Array:
    """How much of `gap` is closed in `seconds` by something that starts at `rate` and slows as it arrives."""
    most = np.minimum(np.abs(gap[:, None]), FAR) + 1e-9
    return most * np.tanh(rate * seconds / most)


def _arriving(gone: Array, left: Array, near: Array | float) -> Array:
    """`gone`, or all that is `left` to go if it would come within about `near` of that, or pass it."""
    rest = np.minimum(np.maximum(left, -FAR), FAR)[:, None] - gone
    return gone + rest * np.minimum(np.maximum(2.0 - rest * (np.sign(left)[:, None] / near), 0.0), 1.0)


def slowed(table: GaitTable, state: State) -> Array:
    """(actor, 1): 1 at a halt, and 0 at a speed from which a foot cannot reach the place of one in a single step."""
    return smoothstep((STEPPING_SPEED - np.abs(state.speed) * (table.beat / table.height)) / FADE_SPEED)[:, None]


def gain(table: GaitTable, state: State, plan: Course, seconds: Array) -> Array:
    """(actor, leg): the speed gained `seconds` on."""
    acceleration = state.acceleration + JERK_SHARE * table.response * plan.jerk
    return _toward(plan.goal - state.speed, acceleration[:, None], seconds)


def foresee(table: GaitTable, state: State, plan: Course, seconds: Array) -> tuple[Array, Array]:
    """(actor, leg): the body's place and heading `seconds` on. Near a halt, it is the place of the halt."""
    speed, heading = state.speed[:, None], state.heading[:, None]
    travel = (speed + gain(table, state, plan, MEAN_SPEED_AT * seconds) if plan.is_speeding else speed) * seconds
    if plan.is_stopping:
        travel = _arriving(travel, plan.distance, ARRIVED_HEIGHTS * table.height * slowed(table, state) + 1e-9)
    if plan.is_turning:
        more = _toward(plan.turn_rate - state.turn_rate, plan.turn_acceleration[:, None], 0.5 * seconds)
        turn = _arriving(_toward(plan.turn, state.turn_rate[:, None] + more, seconds), plan.turn, ARRIVED_RADIANS)
        chord = travel / (1.0 + turn * turn / 24.0) * phasor(heading + 0.5 * turn)  # of the arc, to second order
    else:
        turn, chord = 0.0 * travel, travel * phasor(heading)
    if isinstance(plan.drift, np.ndarray):
        chord, turn = chord + plan.drift[:, None] * seconds, turn + np.reshape(plan.spin, (-1, 1)) * seconds
    return state.place[:, None] + chord, heading + turn
