"""How an animal's speed and heading answer what is asked of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.state import State
from gaits.table import STAND, GaitParams, GaitTable
from puppets.easing import smoothstep
from puppets.rotations import Array, phasor

FREE_CHOICE = -1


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


def course(table: GaitTable, state: State, orders: Orders, params: Array, setting_off: Array, footing: Array) -> Course:
    """Speed and heading both close their gaps critically damped, within the animal's limits."""
    slow = table.response
    quick = slow / 4
    gait = state.gaits[:, 1]
    way = table.direction[gait]
    goal = way * np.minimum(np.maximum(orders.speed * way, 0), 1.15 * table.fastest[gait])
    brake = params[:, GaitParams.BRAKE]
    hardest = params[:, GaitParams.ACCELERATE] * np.where(setting_off, 0.6, 1)  # until every foot has moved
    push = way * np.minimum(np.maximum((goal - state.speed) * way / slow, -brake), hardest)
    pace = np.abs(state.speed)
    coasting = slow * (state.speed + quick * state.acceleration)
    distance = np.where(goal == 0, coasting + way * np.maximum(pace - brake * slow, 0) ** 2 / (2 * brake), np.inf)

    tightest = np.minimum(
        table.turn_rate, footing * table.grip * (1 - 0.5 * params[:, GaitParams.VAULTS]) / (pace + 1e-9)
    )
    limit = tightest * (gait != STAND) * np.where(setting_off, 0.7, 1)
    turn = np.where(orders.steer == 0, orders.heading - state.heading, np.copysign(np.inf, orders.steer))
    limit = np.where(orders.steer == 0, limit, limit * np.abs(orders.steer))
    rate = np.minimum(np.maximum(turn / slow, -limit), limit)
    most = 1.2 * tightest / slow
    swerve = np.minimum(np.maximum((rate - state.turn_rate) / quick, -most), most)
    # The body leans with its bend, so a jump in that one's rate would jerk it sideways.
    settling = 0.35 * slow + 0.04
    bending = (rate - state.bend) / settling**2 - 2 * state.bend_rate / settling
    return Course(goal, (push - state.acceleration) / quick, rate, swerve, bending, distance, turn)


def _toward(gap: Array, rate: Array, seconds: Array) -> Array:
    """How much of `gap` is closed in `seconds` by something that starts at `rate` and slows as it arrives."""
    most = np.minimum(np.abs(gap[:, None]), 1e6) + 1e-9
    return most * np.tanh(rate * seconds / most)


def _arriving(gone: Array, left: Array, near: Array | float) -> Array:
    """`gone`, or all that is `left` to go if it would come within about `near` of that, or pass it."""
    rest = np.where(np.isfinite(left), left, 1e9)[:, None] - gone
    return gone + rest * np.minimum(np.maximum(2 - rest * np.sign(left)[:, None] / near, 0), 1) * (np.abs(rest) < 1e8)


def slowed(table: GaitTable, state: State) -> Array:
    """(actor, 1): 1 at a halt, and 0 at a speed from which a foot cannot reach the place of one in a single step."""
    return smoothstep(1.6 - 4 * np.abs(state.speed) * table.beat / table.height)[:, None]


def gain(table: GaitTable, state: State, plan: Course, seconds: Array) -> Array:
    """(actor, leg): the speed gained `seconds` on."""
    return _toward(plan.goal - state.speed, (state.acceleration + table.response / 6 * plan.jerk)[:, None], seconds)


def foresee(table: GaitTable, state: State, plan: Course, seconds: Array) -> tuple[Array, Array]:
    """(actor, leg): the body's place and heading `seconds` on. Near a halt, it is the place of the halt."""
    travel = (state.speed[:, None] + gain(table, state, plan, 0.47 * seconds)) * seconds
    travel = _arriving(travel, plan.distance, 0.08 * table.height * slowed(table, state) + 1e-9)
    rate = state.turn_rate[:, None] + _toward(
        plan.turn_rate - state.turn_rate, plan.turn_acceleration[:, None], seconds / 2
    )
    turn, heading = _arriving(_toward(plan.turn, rate, seconds), plan.turn, 0.08), state.heading[:, None]
    chord = travel / (1 + turn * turn / 24) * phasor(heading + turn / 2)
    return state.place[:, None] + chord, heading + turn
