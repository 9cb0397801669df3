"""A stride's asymmetry, as a gait laboratory measures it.

In a gait whose sides take turns, the head, the withers and the pelvis each fall and rise twice a stride. A sound animal
falls as far on each leg of a pair, and rises as high. A lame one stays higher on the sore leg, and rises less from it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits.anatomy import anatomy
from gaits.strides import Stride
from puppets.rotations import Array, Y

POINTS = 400  # in a stride
LOADING = 0.25  # the share of its stance by which a leg has taken the weight


@dataclass(frozen=True, eq=False)
class Asymmetry:
    """One marker's height over a stride. Both differences are metres, and positive for a sore leg on the right."""

    phases: Array  # strides after the first leg lands
    heights: Array
    legs: tuple[str, str]  # the pair that it goes by, left first
    lows: tuple[int, int]  # where in `heights` it is lowest on each of them
    highs: tuple[int, int]  # and highest after that

    @property
    def min_diff(self) -> float:
        """MinDiff in metres: the low on the right leg, less the low on the left."""
        return float(self.heights[self.lows[1]] - self.heights[self.lows[0]])

    @property
    def max_diff(self) -> float:
        """MaxDiff in metres: the high that follows the left leg's push, less the high that follows the right's."""
        return float(self.heights[self.highs[0]] - self.heights[self.highs[1]])


def asymmetry(stride: Stride) -> dict[str, Asymmetry]:
    """Of the `head`, `withers` and `pelvis`, or those that the body has. A stand, or a gait with a lead, has none.

    The head and the withers go by the front pair of legs, and the pelvis by the last pair.
    """
    if not stride.speed or stride.lead is not None:
        return {}
    body, phases = anatomy(stride.puppet), np.arange(POINTS) / POINTS
    pairs = [list(pair) for pair in stride.puppet.girdles if len(pair) == 2]
    if not pairs:
        return {}
    hind, fore = pairs[-1], pairs[0]
    heights = stride.at(phases * stride.seconds).pose.positions[..., Y]
    markers = {}
    if body.neck is not None:
        markers["head"] = heights[:, body.head], fore
    if fore != hind:
        markers["withers"] = heights[:, body.rig.tops[fore]].mean(axis=1), fore
    markers["pelvis"] = heights[:, 0], hind
    return {name: _measured(stride, phases, *marker) for name, marker in markers.items()}


def _measured(stride: Stride, phases: Array, heights: Array, pair: list[int]) -> Asymmetry:
    left, right = (stride.puppet.legs[leg].name for leg in pair)
    # The twice-a-stride part of the motion says about when the lows are. The left's is the one nearer its loading.
    trough = -np.angle(-np.fft.rfft(heights)[2]) / (4 * np.pi)
    loading = stride.phases[left] + LOADING * stride.duty
    trough += 0.5 * round(2 * (loading - trough))

    def extreme(about: float, sign: int) -> int:
        """Where `sign` times the height is greatest, within an eighth of a stride of the phase `about`."""
        near = np.abs((phases - about + 0.5) % 1 - 0.5) <= 0.125
        return int(np.where(near, sign * heights, -np.inf).argmax())

    lows, highs = (
        (extreme(trough, -1), extreme(trough + 0.5, -1)),
        (extreme(trough + 0.25, 1), extreme(trough + 0.75, 1)),
    )
    return Asymmetry(phases, heights, (left, right), lows, highs)
