"""The curves that carry a value from key to key."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array, has_any


def ease(share: ArrayLike) -> Array:
    """Minimum jerk from 0 to 1: it starts and ends with no speed and no acceleration."""
    x = np.minimum(np.maximum(share, 0.0), 1.0)
    return x * x * x * (10 + x * (6 * x - 15))


def smoothstep(share: ArrayLike) -> Array:
    """From 0 to 1, starting and ending with no speed."""
    x = np.minimum(np.maximum(share, 0.0), 1.0)
    return x * x * (3.0 - (x + x))


def soft_excess(value: Array, width: Array | float) -> Array:
    """max(value, 0) with its corner rounded over ±`width`. It is never less than that, and exact outside."""
    excess, near = np.maximum(value, 0.0), np.maximum(width - np.abs(value), 0.0)
    if not has_any(near) and near.shape == excess.shape:
        return excess
    return excess + near * near * near / (6.0 * width * width + 1e-30)


class EasedCurve:
    """A smooth curve through `values` (key, ...) at rising `times`.

    It is a monotone cubic (Fritsch and Butland): it never overshoots a key and is flat between equal keys.
    It starts and ends at rest, or with a `period` closes on itself.
    """

    def __init__(self, times: ArrayLike, values: ArrayLike, period: float | None = None) -> None:
        knots, keys = np.asarray(times, float), np.asarray(values, float)
        self._start, self._period = knots[0], period
        if len(knots) == 1:
            knots, keys = np.append(knots, knots + 1), np.concatenate([keys, keys])
        elif period is not None:
            knots = np.concatenate([knots[-1:] - period, knots, knots[:2] + period])
            keys = np.concatenate([keys[-1:], keys, keys[:2]])
        self._wide = (..., *[None] * (keys.ndim - 1))
        spans = np.diff(knots)[self._wide]
        chords = np.diff(keys, axis=0) / spans
        before, after = chords[:-1], chords[1:]
        early, late = 2 * spans[1:] + spans[:-1], spans[1:] + 2 * spans[:-1]
        slopes = np.zeros_like(keys)
        same_way = before * after > 0
        np.divide((early + late) * before * after, early * after + late * before, out=slopes[1:-1], where=same_way)
        self._knots = knots
        # For each span: its first key, the change to its last, and the slope at each, in units of the span.
        self._spans = np.array([keys[:-1], np.diff(keys, axis=0), spans * slopes[:-1], spans * slopes[1:]])

    def at(self, time: ArrayLike) -> Array:
        """Its value at a time, or at each of many."""
        knots, when = self._knots, np.asarray(time, float)
        if self._period is not None:
            when = (when - self._start) % self._period + self._start
        span = knots[1:-1].searchsorted(when, side="right")
        x = np.minimum(np.maximum((when - knots[span]) / (knots[span + 1] - knots[span]), 0), 1)
        x = x[self._wide] if when.ndim else float(x)
        first, change, leaving, arriving = self._spans[:, span]
        return first + change * (x * x * (3 - 2 * x)) + x * (1 - x) * (leaving * (1 - x) - arriving * x)


def through_keys(times: ArrayLike, values: ArrayLike, at: ArrayLike, period: float | None = None) -> Array:
    """A `EasedCurve` that is read only once, at `at`."""
    return EasedCurve(times, values, period).at(at)
