"""The rising, sitting and light seats: which of them suits a gait, and what each asks of the rider."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

import gaits
from gaits.bake_cache import table_of
from gaits.strides import can_walk
from gaits.table import FootParams, RootChannel
from puppets import Puppet
from puppets.rotations import Array

RISING, SITTING, LIGHT = "rising", "sitting", "light"
# For a seat that the gait's table does not describe. Metres off the saddle for a grown man, and degrees forward.
RISE, RISE_FOLD, RISE_NOD = 0.07, 8.0, 4.0  # the top of a rise, his lean throughout, and what the rise adds to that
LIGHT_RISE, LIGHT_FOLD = 0.05, 30.0
ROCK = 1.5  # degrees that his trunk rocks either way at each beat of a sitting trot
FURTHEST_BACK = 0.1  # strides after each of those beats at which it is furthest back
CLEAR = 0.02  # of the mount's hip height: a rider who is keyed higher than this is out of the saddle
TOGETHER = 0.1  # strides within which feet land as one beat
MOMENTS = 16  # of a stride, over which the bit's usual place is found


class Bearing(NamedTuple):
    """How he carries himself at one moment, but for the rises of a rising trot. Any two mix, number by number."""

    rise: float  # metres off the saddle
    fold: float  # degrees forward
    # The means over a stride, to which he suits the length of his reins.
    usual_rise: float
    usual_fold: float
    usual_swing: float
    bit_up: float  # in the frame of the seat's joint
    bit_ahead: float


@dataclass(frozen=True, eq=False)
class RiddenGait:
    """One gait of one mount, as its rider feels it."""

    stride: gaits.Stride  # at its usual speed
    rises: Array  # the table's `rider.rise` over that stride
    folds: Array
    natural: str  # the seat that those keys describe
    beats: dict[str, float]  # in a two-beat gait, the phase at which the "left" and the "right" foreleg land
    bit: tuple[float, float]

    def seat(self, asked: str | None) -> str:
        """With no two beats to rise to, one who is asked to rise rides as suits the gait."""
        return self.natural if asked is None or (asked == RISING and not self.beats) else asked

    def carriage(self, seat: str, speed: float, phase: float) -> Bearing:
        if seat == RISING:
            fold, (up, nod) = self.folds.min() if self.natural == RISING else RISE_FOLD, self.top
            return Bearing(0, fold, 0, fold + nod / 2, up / 2, *self.bit)
        if seat == self.natural:
            rise, fold = self._keys(speed, phase).tolist()
            return Bearing(rise, fold, *self._means, 0, *self.bit)
        if seat == LIGHT:
            return Bearing(LIGHT_RISE, LIGHT_FOLD, LIGHT_RISE, LIGHT_FOLD, 0, *self.bit)
        rock = -ROCK * math.cos(4 * math.pi * (phase - FURTHEST_BACK)) if self.beats else 0
        return Bearing(0, rock, 0, 0, 0, *self.bit)

    @cached_property
    def _means(self) -> tuple[float, float]:
        return float(self.rises.mean()), float(self.folds.mean())

    @cached_property
    def top(self) -> tuple[float, float]:
        """The metres and degrees that the top of a rise adds to his carriage."""
        return (float(self.rises.max()), float(np.ptp(self.folds))) if self.natural == RISING else (RISE, RISE_NOD)

    def _keys(self, speed: float, phase: float) -> Array:
        """The table's rise and fold in this gait alone, whatever gait the mount is changing to."""
        if not can_walk(self.stride.puppet):
            return np.zeros(2)
        (slowest, fastest), delays, keys = self._table
        row, faster = _between((abs(speed) - slowest) / (fastest - slowest + 1e-12), len(keys))
        clock = phase + delays[row] + faster * (delays[row + 1] - delays[row])
        column, later = _between(clock % 1, keys.shape[1])
        weights = [(1 - faster) * (1 - later), (1 - faster) * later, faster * (1 - later), faster * later]
        return weights @ keys[row : row + 2, column : column + 2].reshape(4, 2)

    @cached_property
    def _table(self) -> tuple[tuple[float, float], list[float], Array]:
        """This gait's range of speeds, its first leg's phase at each, and the rise and fold (speed, sample, 2)."""
        table = table_of(self.stride.puppet)
        variant = table.number(self.stride.gait, self.stride.lead)
        rows = slice(variant * table.speeds, (variant + 1) * table.speeds)
        speeds = float(table.slowest[variant]), float(table.fastest[variant])
        keys = table.body[rows][..., [RootChannel.RISE, RootChannel.FOLD]]
        return speeds, table.feet[rows, 0, FootParams.PHASE].tolist(), keys


def _between(share: float, count: int) -> tuple[int, float]:
    """Of `count` samples, the one before the place `share` of the way through them, and how far on that place is."""
    along = min(max(share, 0.0), 1.0) * (count - 1)
    before = min(int(along), count - 2)
    return before, along - before


@lru_cache(maxsize=256)
def ridden(mount: Puppet, gait: str, lead: str | None, style: gaits.Style | None) -> RiddenGait:
    stride, seat = gaits.stride(mount, gait=gait, lead=lead or "left", style=style), mount.seats[0]
    sample = stride.at(np.arange(MOMENTS) / MOMENTS * stride.seconds)
    frames = sample.pose.frames
    bits = np.linalg.solve(frames[:, seat.joint], frames[:, seat.bit_joint]) @ np.append(seat.bit, 1)
    _, up, ahead, _ = bits.mean(axis=0).tolist()

    rises, clear, beats = sample.rise, CLEAR * mount.hip_height, _two_beats(stride)
    once_a_stride = np.abs(rises - np.roll(rises, MOMENTS // 2)).max() > clear
    natural = LIGHT if rises.min() > clear else RISING if beats and once_a_stride else SITTING
    return RiddenGait(stride, rises, sample.fold, natural, beats, (up, ahead))


def _two_beats(stride: gaits.Stride) -> dict[str, float]:
    """When each foreleg lands, if the gait bounces forward from one set of feet to the other, as a trot does."""
    mount = stride.puppet
    if not stride.speed or stride.lead:
        return {}
    table = table_of(mount)
    variant, phases = table.number(stride.gait), np.array(list(stride.phases.values()))
    if table.vaults[variant] or table.direction[variant] < 0 or np.abs((phases + 0.25) % 0.5 - 0.25).max() > TOGETHER:
        return {}
    across, _, ahead = mount.places[[leg.toe for leg in mount.legs]].T
    left, right = (float(phases[np.where(side * across > 0, ahead, -np.inf).argmax()]) for side in (1, -1))
    return {"left": left, "right": right} if abs((left - right) % 1 - 0.5) < 2 * TOGETHER else {}
