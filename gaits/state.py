"""All that a pose depends on, with the actors on the first axis, and its closed form for a steady gait."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gaits.anatomy import Anatomy
from gaits.table import STAND, FootParams, GaitTable, Mix, remembered
from puppets.easing import smoothstep
from puppets.rotations import Array, has_any, vectors
from puppets.skeleton import GRAVITY

LEAN = 0.8  # of the lean that would balance a curve; the legs brace for the rest
UPHILL = 0.35  # hip heights by which a moving foot lands further uphill, for each unit of slope
MOVING = 0.125  # hip heights a beat: about the speed from which it does


class Foothold(IntEnum):
    """Where the middle of a sole stands and how it lies; and how much of each of `arches` lifts the swing to it."""

    X, Y, Z, YAW, PITCH, ROLL, FIRST_ARCH, SECOND_ARCH, THIRD_ARCH, LAST_ARCH = range(10)


ARCH = slice(Foothold.FIRST_ARCH, None)


class Carriage(IntEnum):
    """How the trunk is carried over the footholds."""

    HIND, FORE = 0, 1  # the height of the level ground on which the last and the first girdle's baked path is laid
    SLOPE = 2  # the ground's rise per metre ahead
    UNEVEN = 3  # 0 on level ground, and towards 1 off it or with a foot far out of place
    BANK = 4  # the rise per metre to the left that a sprawled body lies along


@dataclass(eq=False)
class State:
    """Headings are radians to the left of +Z. Places on the ground are complex, z + ix, so e^(i·heading) is forward."""

    place: Array
    heading: Array
    speed: Array  # negative backward
    acceleration: Array
    turn_rate: Array
    bend: Array  # the rate of turn that the body bends and leans for: a smoother one
    bend_rate: Array
    carriage: Array  # (actor, Carriage)
    carriage_rate: Array
    gaits: Array  # (actor, 2) the variant being left and that being taken up
    blend: Array  # how far the change has gone
    clocks: Array  # (actor, 2) the phase of each one's stride
    cycles: Array  # (actor, leg) strides since each foot came down: stance until its duty factor, then swing
    prints: Array  # (actor, leg, Foothold) where each foot last came down
    targets: Array  # (actor, leg, Foothold) where it will next
    sway: Array | None = None  # (actor, column of LifeTable.columns) what habits and inertia add to the keys
    lifts: Array | None = None  # (actor, leg) how high each foot swings, against the table


@remembered
def eased_mix(table: GaitTable, gaits: Array, blend: Array, speed: Array) -> Mix:
    """The table's rows for those fields of a `State`. A change of gait starts and ends gently."""
    return table.mix(gaits, smoothstep(blend), speed)


def stepping(gaits: Array) -> Array:
    """`State.gaits`, with the slowest gait in place of a stand, whose first and last steps are that gait's."""
    return np.maximum(gaits, STAND + 1)


def lean(anatomy: Anatomy, state: State) -> Array:
    """The body's roll about the forward axis: into its curve on upright legs, and with the ground on sprawled ones."""
    into_curve = -LEAN * (1 - anatomy.sprawl) * np.arctan(state.speed * state.bend / GRAVITY)
    return into_curve + np.arctan(state.carriage[:, Carriage.BANK]) if anatomy.sprawl else into_curve


def at_ends(anatomy: Anatomy, asked: Array) -> tuple[Array, Array]:
    """How far the last and first girdles of a straight trunk move, so that each (actor, girdle) has all it `asked`."""
    if not anatomy.wheelbase:
        return (asked.max(axis=1),) * 2
    hind, fore = asked[:, -1], asked[:, 0]
    if asked.shape[1] == 2:
        return hind, fore
    between = (asked - hind[:, None] - (fore - hind)[:, None] * anatomy.along).max(axis=1)
    return hind + between, fore + between


def places_of(prints: Array) -> Array:
    """Where `prints` (..., Foothold) are on the ground."""
    return prints[..., Foothold.Z] + 1j * prints[..., Foothold.X]


@remembered
def homes(anatomy: Anatomy, feet: Array) -> Array:
    """(actor, leg): where each foot is at mid-stance, in the body's frame on the ground."""
    return (
        anatomy.soles.middles[:, 1]
        + feet[..., FootParams.AHEAD]
        + 1j * anatomy.soles.middles[:, 0] * feet[..., FootParams.TRACK]
    )


def rise(gradient: Array, way: Array) -> Array:
    """How much higher a plane is at the end of `way` than at its start. Both are complex, like places."""
    return (gradient * way.conj()).real


def uphill_shift(table: GaitTable, state: State) -> Array:
    """(actor, 1): how far ahead of its home a foot lands, so that the downhill end of its step stays in reach."""
    moving = np.tanh(np.abs(state.speed) * table.beat / (MOVING * table.height))
    return (UPHILL * table.anatomy.puppet.hip_height * state.carriage[:, Carriage.SLOPE] * moving)[:, None]


def swing_path(start: Array, end: Array, gone: Array) -> Array:
    """(..., 6): the place and lie of a sole that has `gone` that share of the way between two footholds, unlifted."""
    start = start[..., : ARCH.start]
    step = end[..., : ARCH.start] - start
    now, turn = start + step * gone[..., None], step[..., Foothold.YAW]
    if has_any(turn):  # on a curve the foot follows the arc; along the chord it would cut through its neighbour
        bulge = turn * gone * (0.5 - 0.5 * gone)
        now[..., Foothold.X] -= bulge * step[..., Foothold.Z]
        now[..., Foothold.Z] += bulge * step[..., Foothold.X]
    return now


def arches(swing: Array) -> Array:
    """(..., 4): humps from early to late in a swing: the Bernstein polynomials 3, 5, 7 and 9 of degree 12.

    They start and end with no speed and no acceleration, because the leg is straightest there, and jolts most easily.
    """
    done, left, both = swing * swing, (1 - swing) ** 2, swing * (1 - swing)
    humps = [220 * left * left * left, 792 * done * left * left, 792 * done * done * left, 220 * done * done * done]
    return np.stack(humps, axis=-1) * (both * both * both)[..., None]


def steady_state(table: GaitTable, variants: Array, speed: Array, time: Array, start: Array, heading: Array) -> State:
    """Animals going straight at `speed` on level ground, who passed `start` as their first leg landed at time 0."""
    gaits, blend = vectors(variants, variants), np.ones(len(variants))
    hz, feet = table.cadence(gaits, blend, speed)[1], table.mix(gaits, blend, speed).feet
    duty, phases = feet[..., FootParams.DUTY], feet[..., FootParams.PHASE]
    clock = time * hz + phases[:, 0]
    cycles = np.where(variants[:, None] == STAND, 0.4 * duty, (clock[:, None] - phases + 1e-12) % 1)
    forward = np.exp(1j * heading)
    place = start + forward * speed * time

    length, way = (speed / hz)[:, None], forward[:, None]
    yaw = heading[:, None] + feet[..., FootParams.TOE_OUT] * table.anatomy.sides

    def print_after(strides: Array) -> Array:
        foot = place[:, None] + way * length * strides + way * homes(table.anatomy, feet)
        holds = np.zeros((*foot.shape, len(Foothold)), order="F")
        holds[..., Foothold.X], holds[..., Foothold.Z], holds[..., Foothold.YAW] = foot.imag, foot.real, yaw
        return holds

    prints, targets = print_after(duty / 2 - cycles), print_after(duty / 2 - cycles + 1)
    clocks, none, level = (
        vectors(clock, clock) % 1,
        np.zeros(len(variants)),
        np.zeros((len(gaits), len(Carriage)), order="F"),
    )
    motion = place, heading.copy(), speed.copy(), none, none, none, none
    return State(*motion, level, level, gaits, blend, clocks, cycles, prints, targets)
