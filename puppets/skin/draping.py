"""Laying a cord over a posed body, so that it rests on the blobs and does not pass through them."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from puppets.rotations import Array
from puppets.solids import Solids

FINE = 4  # points that are tried on each piece of a cord


def way_out(blobs: Solids, points: Array, directions: Array, gap: float = 0.0) -> Array:
    """(point,): how far `points` (point, 3) must go along unit `directions` to be `gap` beyond the last of the blobs.

    It is negative for a point that is beyond them already. Where a line just misses a blob, that blob's distance falls
    away steeply and does not stop, so the result has no jumps as the body moves.
    """
    # To the frame in which each blob is a unit ball.
    squeeze = (blobs.axes / (blobs.radii[:, None] + gap)).transpose(2, 0, 1)
    centres = (squeeze * blobs.centres).sum(axis=-1, keepdims=True)
    start, along = squeeze @ points.T - centres, squeeze @ directions.T  # (3, blob, point)
    a, b, c = (along * along).sum(axis=0), (start * along).sum(axis=0), (start * start).sum(axis=0)
    inside = 1 - c + b * b / a  # 1 for a line through the centre, and 0 for one that touches
    half_chord = np.where(inside > 0, np.sqrt(np.abs(inside)), 3 * inside) / np.sqrt(a)
    return np.asarray((half_chord - b / a).max(axis=0, initial=-np.inf))


def draped(blobs: Solids, cord: Array, directions: Array, gap: float) -> Array:
    """The points of `cord` (n, 3), each moved along its direction (n, 3) until the cord is taut round the blobs.

    Its two ends stay. Between the places where it touches, it takes the shortest way.
    """
    count = len(cord)
    mix = _subdivision(count)
    needed = np.maximum(way_out(blobs, mix @ cord, mix @ directions, gap), 0)
    needed[[0, -1]] = 0
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(mix @ cord, axis=0), axis=1) + 1e-9))
    moves = _upper_hull(along, needed)[::FINE]
    # A straight piece cuts the corner between its ends, so both go out by as much as it cuts.
    cut = np.maximum(needed - mix @ moves, 0)[:-1].reshape(-1, FINE).max(axis=1)
    moves[1:-1] += np.maximum(cut[:-1], cut[1:])
    return np.asarray(cord + moves[:, None] * directions)


@lru_cache(maxsize=8)
def _subdivision(count: int) -> Array:
    """The matrix that turns `count` points into `FINE` for each piece between them, and the last."""
    places = np.linspace(0, count - 1, FINE * (count - 1) + 1)
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(count)), 0))


def _upper_hull(x: Array, y: Array) -> Array:
    """At each rising `x`, the height of a string drawn tight over the points (`x`, `y`)."""
    corners = [0]
    while (last := corners[-1]) < len(x) - 1:
        slopes = (y[last + 1 :] - y[last]) / (x[last + 1 :] - x[last])
        corners.append(len(x) - 1 - int(slopes[::-1].argmax()))
    return np.asarray(np.interp(x, x[corners], y[corners]))
