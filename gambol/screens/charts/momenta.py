"""Momentum over time: for any actor, and for a refined sketch against the sketch itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from gambol.model.takes import Take
from gambol.screens.charts import panels, paper
from puppets.dynamics.momentum import momenta
from puppets.pose import Pose, stack
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

if TYPE_CHECKING:
    from gambol.refine.refining import Refined

AXES = ("X, left", "Y, up", "Z, forward")
DASHED = {"linestyle": (0, (3, 2)), "linewidth": 1.1, "alpha": 0.75}


def of_poses(poses: Pose, step: float, start: float = 0.0) -> Array:
    """A row for each moment between two frames: its time, the linear momentum (3) and the angular (3)."""
    linear, angular, _ = momenta(poses, step)
    return np.column_stack([start + (np.arange(len(linear)) + 0.5) * step, linear, angular])


def of_take(take: Take) -> Array:
    parts, before = [], None
    for piece in take.pieces():
        if before is not None:
            parts.append(of_poses(stack([before, piece.pose.pick(0)]), 1 / take.fps, piece.times[0] - 1 / take.fps))
        parts.append(of_poses(piece.pose, 1 / take.fps, piece.times[0]))
        before = piece.pose.pick(-1)
    return np.concatenate(parts)


def plot(pair: Sequence[Axes], found: Array, sketch: Array | None = None) -> None:
    """Linear momentum on the first of `pair` and angular on the second."""
    titles = ("Linear momentum", "kg·m/s"), ("Angular momentum about the centre of mass", "kg·m²/s")
    for axes, first, (title, unit) in zip(pair, (1, 4), titles, strict=True):
        for column, (label, colour) in enumerate(zip(AXES, paper.SERIES, strict=False), first):
            axes.plot(found[:, 0], found[:, column], color=colour, linewidth=1.7, label=label)
            if sketch is not None:
                axes.plot(sketch[:, 0], sketch[:, column], color=colour, **DASHED)  # type: ignore[arg-type]
        axes.set(title=title, ylabel=unit)
        panels.at_least(axes, 0.01)
        panels.key(axes)


def draw(figure: Figure, refined: Refined, title: str) -> None:
    sketch, motion = refined.plan.sketch, refined.motion
    poses, drawn = motion.at(motion.times), sketch.body.pose(sketch.rows[1:-1])
    found = of_poses(poses, motion.step)
    paper.head(figure, title, "in flight, upward momentum falls in a straight line and all the rest is constant", 8.4)
    height, *pair, force = column = figure.subplots(4, sharex=True)

    height.plot(motion.times, poses.centre_of_mass[:, 1], color=paper.INK)
    height.plot(sketch.times[1:-1], sketch.rows[1:-1, 1], color=paper.INK, **DASHED)
    height.set(title="Centre of mass", ylabel="height, m")
    lines = [
        Line2D([], [], color=paper.INK, label="refined"),
        Line2D([], [], color=paper.INK, ls="--", lw=1, label="sketch"),
    ]
    panels.key(height, [*lines, Patch(color=panels.AIRBORNE, label="flight")])
    plot(pair, found, of_poses(drawn, sketch.step))
    weights = np.diff(found[:, 1:4], axis=0) / (motion.step * sketch.body.puppet.mass * GRAVITY) + [0, 1, 0]
    for label, colour, curve in zip(AXES, paper.SERIES, weights.T, strict=False):
        force.plot(motion.times[1:-1], curve, color=colour, linewidth=1.7, label=label)
    force.set(title="The force that holds it", ylabel="body weights", xlabel="seconds", xlim=(0, sketch.seconds))
    panels.key(force)
    for axes in column:
        for stage in refined.plan.stages:
            if stage.kind == "flight":
                axes.axvspan(stage.start, stage.end, color=panels.AIRBORNE, linewidth=0, zorder=0)
    figure.align_ylabels()
