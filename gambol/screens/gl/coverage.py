"""Which pixels the puppets may cover, so that a CPU need smooth the edges of only those."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene.panes import Box, Pane
from puppets.bounds import size, solids

STRIP = 32  # pixels


def covered(figures: Sequence[ActorState], pane: Pane) -> list[Box]:
    """Upright strips of pixels within `pane` that hold all that it shows of the figures, and little else."""
    found = [np.zeros((2, 0, 3))]
    for figure in figures:
        middles, reach = solids(figure.pose, pane.eye, pane.axes)
        reach += 0.035 * size(figure.pose.puppet)  # the skin and the tack stand off from the blobs
        found.append(np.stack([middles - reach, middles + reach]))
        if figure.reins is not None:
            reins = (figure.reins.reshape(-1, 3) - pane.eye) @ pane.axes.T
            found.append(np.stack([reins.min(axis=0), reins.max(axis=0)])[:, None])
    ends = np.concatenate(found, axis=1)
    ends = ends[:, ends[0, :, 2] < 0]
    foot = pane.axes @ (pane.eye - pane.middle)
    shrink = np.ones((1, 1, 1, 1)) if pane.parallel else foot[2] / np.maximum(-ends[:, None, :, 2:], 1e-3)
    pixels = ((ends[..., :2] * shrink + foot[:2]) / pane.half * [0.5, -0.5] + 0.5) * pane.box[2:]
    low, high = pixels.min(axis=(0, 1)), pixels.max(axis=(0, 1))

    left, top, width, height = pane.box
    starts = np.arange(0, width, STRIP)
    within = (low[:, :1] < starts + STRIP) & (high[:, :1] > starts)
    tops = np.where(within, low[:, 1:], height).min(axis=0, initial=height).clip(0).astype(int)
    bottoms = np.where(within, high[:, 1:] + 1, 0).max(axis=0, initial=0).clip(0, height).astype(int)
    strips = zip(starts.tolist(), tops.tolist(), bottoms.tolist(), strict=True)
    return [(left + x, top + y, min(STRIP, width - x), end - y) for x, y, end in strips if end > y]
