"""Smoothing values that change from frame to frame, along their first axis.

SciPy is slow to import and many commands smooth nothing, so it is imported where it is used.
"""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array


def smoothed(values: Array, frames: float) -> Array:
    """A Gaussian blur with a standard deviation of `frames`. A steady drift is kept up to both ends."""
    if frames < 0.3 or len(values) < 3:
        return values
    from scipy.ndimage import gaussian_filter1d, uniform_filter1d

    reach = int(4 * frames + 1)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    if frames < 20:
        return gaussian_filter1d(padded, frames, axis=0)[reach:-reach]
    for _ in range(3):  # three boxes make a fair bell, at a cost that does not grow with its width
        padded = uniform_filter1d(padded, 2 * int(frames) + 1, axis=0)
    return padded[reach:-reach]


def velocities(places: Array, fps: float, blur: float) -> Array:
    """The change of `places` in a second, blurred over `blur` seconds."""
    return np.gradient(smoothed(places, blur * fps), axis=0) * fps if len(places) > 1 else np.zeros_like(places)


def stiff_curve(values: Array, weights: Array) -> Array:
    """The curve x that minimises Σ weight · (x − value)² + Σ (second difference of x)²: Whittaker's smoother.

    It bends as a stiff rod would, tied to each of `values` (frame, n) by a spring. Its ends keep their velocity.
    """
    if len(values) < 3:
        return values
    from scipy.linalg import solveh_banded

    bends, bands = np.ones(len(values) - 2), np.zeros((3, len(values)))
    bands[0] = np.convolve(bends, [1, 4, 1]) + weights
    bands[1, :-1], bands[2, :-2] = np.convolve(bends, [-2, -2]), bends
    return solveh_banded(bands, weights[:, None] * values, lower=True)
