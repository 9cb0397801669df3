"""All that a pose depends on, with the actors on the first axis, and its closed form for a steady gait."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gaits.anatomy import Anatomy
from gaits.table import STAND, FootParams, GaitTable
from gaits.terrain import Ground
from puppets.rotations import Array, phasor, vectors
from puppets.skeleton import GRAVITY

LEAN = 0.8  # of the lean that would balance a curve; the legs brace for the rest


class Foothold(IntEnum):
    """Where the middle of a sole stands, and how it lies."""

    X, Y, Z, YAW, PITCH, ROLL = range(6)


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
    hip_drop: Array  # (actor, 2) how far the hind and fore girdles are lowered to keep the feet in reach
    hip_drop_rate: Array
    gaits: Array  # (actor, 2) the variant being left and that being taken up
    blend: Array  # how far the change has gone
    clocks: Array  # (actor, 2) the phase of each one's stride
    cycles: Array  # (actor, leg) strides since each foot came down: stance until its duty factor, then swing
    prints: Array  # (actor, leg, Foothold) where each foot last came down
    targets: Array  # (actor, leg, Foothold) where it will next


def stepping(state: State) -> Array:
    """`state.gaits`, with the other gait in place of a stand that is being left or taken up."""
    return np.where(state.gaits == STAND, state.gaits[:, ::-1], state.gaits)


def lean(state: State) -> Array:
    """The body's roll into its curve, about the forward axis."""
    return -LEAN * np.arctan(state.speed * state.bend / GRAVITY)


def places_of(prints: Array) -> Array:
    """Where `prints` (..., Foothold) are on the ground."""
    return prints[..., Foothold.Z] + 1j * prints[..., Foothold.X]


def homes(anatomy: Anatomy, feet: Array) -> Array:
    """(actor, leg): where each foot is at mid-stance, in the body's frame on the ground."""
    return (
        anatomy.soles.middles[:, 1]
        + feet[..., FootParams.AHEAD]
        + 1j * anatomy.soles.middles[:, 0] * feet[..., FootParams.TRACK]
    )


def footprints(
    table: GaitTable,
    ground: Ground,
    place: Array,
    yaw: Array,
    before: Array | None = None,
    hysteresis: Array | float = 0.9,
) -> Array:
    """(..., leg, Foothold) for feet put down at `place`, or as near as there is room.

    A foot keeps to the side of an edge where `before`, the z last chosen, was, until it is `hysteresis` margins past.
    """
    x, prints = place.imag, np.zeros((*place.shape, len(Foothold)), order="F")
    prints[..., Foothold.X], prints[..., Foothold.Z], prints[..., Foothold.YAW] = x, place.real, yaw
    if ground.is_flat:
        return prints
    forward, half = phasor(yaw), table.anatomy.soles.half_length
    margin = 1.1 * half * np.abs(forward.real) + max(0.04 * table.height, 0.35 * ground.riser)
    pull = 0 if before is None else np.clip(before - place.real, -hysteresis * margin, hysteresis * margin)
    z = ground.foothold(place.real, margin, place.real + pull)
    # A sole rests on its two ends, so that a long one bridges a hollow.
    middle = z + 1j * x
    points = middle + forward * half, middle - forward * half, middle + forward * 0.01j
    toe, heel, side = (ground.height(point.imag, point.real) for point in points)
    under, pitch = ground.height(x, z), np.arctan((heel - toe) / (2 * half))
    prints[..., Foothold.Y], prints[..., Foothold.Z], prints[..., Foothold.PITCH] = (toe + heel) / 2, z, pitch
    prints[..., Foothold.ROLL] = np.arctan((side - under) / 0.01 * np.cos(pitch))
    return prints


def uphill(table: GaitTable, ground: Ground, place: Array, forward: Array) -> Array:
    """The rise per metre under a body at `place`, taken over its length."""
    if ground.is_flat:
        return np.zeros_like(place.real)
    half = max(table.anatomy.wheelbase, table.height) / 2
    front, back = place + half * forward, place - half * forward
    return (ground.ramp(front.imag, front.real) - ground.ramp(back.imag, back.real)) / (2 * half)


def slope_shift(table: GaitTable, ground: Ground, place: Array, forward: Array, speed: Array) -> Array:
    """How far uphill a moving animal puts its feet, so that the downhill end of each step stays in reach."""
    return 0.35 * table.height * uphill(table, ground, place, forward) * np.tanh(np.abs(speed) * table.beat * 8)


def steady_state(
    table: GaitTable, ground: Ground, variants: Array, speed: Array, time: Array, start: Array, heading: Array
) -> State:
    """Animals that have always gone straight at `speed`, and passed `start` as their first leg came down at time 0."""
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
        body = place[:, None] + way * length * strides
        shift = slope_shift(table, ground, body, way, speed[:, None])
        return footprints(table, ground, body + way * (homes(table.anatomy, feet) + shift), yaw)

    prints, targets = print_after(duty / 2 - cycles), print_after(duty / 2 - cycles + 1)
    clocks, none, level = vectors(clock, clock) % 1, np.zeros(len(variants)), np.zeros_like(gaits, float)
    motion = place, heading.copy(), speed.copy(), none, none, none, none
    return State(*motion, level, level, gaits, blend, clocks, cycles, prints, targets)
