"""A stretch of walking or running that is written out in advance, so that it can be posed at any time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from gaits import Stride
from gaits.bake_cache import partly_baked, partly_baked_limp, table_of
from gaits.lameness import checked
from gaits.pose import carry_trunk, place_feet, shape_legs
from gaits.state import Foothold, State, at_ends
from gaits.styles.bound_style import bind
from gaits.table import GaitTable
from puppets.easing import smoothstep
from puppets.rotations import Array

HEEL_GIVES = 0.02  # hip heights of reach that a foot finds by the end of its stance, by lifting its heel


@dataclass(frozen=True, eq=False)
class Locomotion:
    """It sets off from the origin along +Z in one stride, and ends in another."""

    name: str
    seconds: float
    state: Callable[[Array], State]  # with a row for each time
    first: Stride
    last: Stride  # the same, in a loop
    phase: float = 0.0  # strides since the first leg came down, at either end

    @property
    def is_loop(self) -> bool:
        return self.first is self.last


def table_for(strides: Iterable[Stride]) -> GaitTable:
    """The table that poses all those strides, which share a puppet, a style and any lameness."""
    one, *_ = strides = list(strides)
    variants = frozenset(table_of(one.puppet).number(each.gait, each.lead) for each in strides)
    table = partly_baked(one.puppet, variants)
    if one.lame and (lameness := checked(one.puppet, one.lame, one.grade)):
        table = replace(table, limps=(partly_baked_limp(one.puppet, variants, lameness),))
    return replace(table, bound_style=bind(table, one.style)) if one.style else table


def gait_and_speed(table: GaitTable, stride: Stride) -> tuple[int, float]:
    """Its variant in the table, and its speed, which is negative backward."""
    variant = table.number(stride.gait, stride.lead)
    return variant, stride.speed * float(table.direction[variant])


def footholds(place: Array, yaw: Array | float) -> Array:
    """(..., Foothold): on level ground, at complex places."""
    holds = np.zeros((*place.shape, len(Foothold)))
    holds[..., Foothold.X], holds[..., Foothold.Z], holds[..., Foothold.YAW] = place.imag, place.real, yaw
    return holds


def out_of_reach(table: GaitTable, state: State) -> Array:
    """(row, 2): how far the last and the first girdle must come down for every planted foot to be in reach."""
    mix = table.mix(state.gaits, smoothstep(state.blend), state.speed)
    feet = place_feet(table, state, mix)
    draft = shape_legs(table, mix, carry_trunk(table, state, mix), feet)
    short = draft.too_high(draft.shape.reach) - HEEL_GIVES * table.height * smoothstep(2 * feet.stance - 1)
    short = np.maximum(short, 0) * (feet.down & ~table.anatomy.rig.sprawled)  # which gain little reach by sinking
    by_girdle = (short[..., None] * table.anatomy.members).max(axis=1)
    return np.column_stack(at_ends(table.anatomy, by_girdle))
