"""A refined sketch as something to play: alone, or beside its sketch."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from gambol.model.motion_source import MotionSource
from gambol.model.snapshot import Snapshot
from gambol.refine.refining import Refined
from puppets.colours import Colour
from puppets.dynamics.body import HEADING
from puppets.posing import shifted
from puppets.rotations import Array

PAUSE = 0.8  # seconds before it plays again
CLAY = (0.66, 0.68, 0.72)
ON_GROUND, IN_FLIGHT, HELD, TIMBER = (0.16, 0.2, 0.3), (0.88, 0.16, 0.2), (1.0, 0.8, 0.1), (0.95, 0.93, 0.88)
IDLE = (0.3, 0.33, 0.4)
PATH_PIECES = 90


def _lines(starts: Array, ends: Array, radius: float, colour: Colour | Array) -> Array:
    count = len(starts)
    return np.column_stack([starts, ends, np.full(count, radius), np.broadcast_to(colour, (count, 3))])


class Showing(MotionSource):
    """Repeats the refined motion. With `compare`, the sketch plays beside it, and both show paths and constraints."""

    def __init__(self, refined: Refined, compare: bool = False) -> None:
        self._refined, self._compare = refined, compare
        sketch = self._sketch = refined.plan.sketch
        title = sketch.file.stem if sketch.file else sketch.name
        super().__init__(title, sketch.seconds, refined.motion, self._readout, PAUSE)
        self._speeds = np.hypot(*np.gradient(refined.solution.rows[:, [0, 2]], sketch.step, axis=0).T)
        travel = sketch.rows[-1, :3] - sketch.rows[0, :3]
        far = np.hypot(travel[0], travel[2]) > 0.3 * sketch.body.size
        # The camera keeps to one heading, or it would turn with a figure that spins.
        self._heading = float(np.arctan2(travel[0], travel[2]) if far else sketch.rows[0, HEADING])
        self._aside = 1.7 * sketch.body.size * np.array([np.cos(self._heading), 0, -np.sin(self._heading)])
        self._fixed = np.concatenate([self._props(np.zeros(3)), *self._beside()])

    def at(self, time: float) -> Snapshot:
        snapshot = replace(super().at(time), guides=self._fixed)
        if not self._compare:
            return snapshot
        (figure,), when = snapshot.figures, min(self.split(time)[1], self.seconds)
        drawn = shifted(self._sketch.body.pose(self._sketch.at(np.array([when]))).pick(0), self._aside)
        figures = replace(figure, name="refined"), replace(figure, name="sketch", pose=drawn, colour=CLAY, speed=0.0)
        guides = [self._fixed, *(self._constraints(when, shift) for shift in (np.zeros(3), self._aside))]
        return replace(snapshot, figures=figures, guides=np.concatenate(guides))

    def _readout(self, time: float) -> dict[str, Any]:
        doing = self._refined.stage_at(min(time, self.seconds)).kind
        speed = float(np.interp(min(time, self.seconds), self._sketch.times, self._speeds))
        return {"gait": doing, "heading": float(np.degrees(self._heading)), "speed": speed}

    def _beside(self) -> list[Array]:
        if not self._compare:
            return []
        refined, sketch = self._refined, self._sketch
        times = np.linspace(0, self.seconds, PATH_PIECES + 1)
        flying = [[refined.stage_at(time).kind == "flight"] for time in (times[1:] + times[:-1]) / 2]
        paths = refined.motion.at(times).centre_of_mass, sketch.at(times)[:, :3] + self._aside
        colours, radius = np.where(flying, IN_FLIGHT, ON_GROUND), 0.009 * sketch.body.size
        return [self._props(self._aside), *(_lines(path[:-1], path[1:], radius, colours) for path in paths)]

    def _props(self, shift: Array) -> Array:
        """Fences, bars, and the edges of ledges."""
        sketch, size = self._sketch, self._sketch.body.size
        wide, lines = np.array([0.7 * size, 0, 0]), [np.zeros((0, 10))]

        def gate(middle: Array, half: Array, rails: Array, colour: Colour, radius: float) -> None:
            tops = middle + shift + np.array([half, -half])
            lines.append(_lines(tops * [1, 0, 1], tops + np.array([0, 0.1 * size, 0]), 0.025 * size, TIMBER))
            lines.append(_lines(tops[0] * rails, tops[1] * rails, radius, colour))

        for fence in sketch.fences:
            top, rails = np.array([0, fence.height - 0.04 * size, fence.at]), np.array([[1, 1, 1], [1, 0.5, 1]])
            gate(top, wide, rails, IN_FLIGHT, 0.04 * size)
        for hold in self._refined.plan.holds:
            place = hold.targets[0].mean(axis=0)
            if hold.level is None and hold.along is not None and not hold.slides and hold.along @ [1, 1e-3, 1e-3] > 0:
                gate(
                    place - hold.along * (place @ hold.along),
                    hold.along * wide[0],
                    np.ones((1, 3)),
                    ON_GROUND,
                    0.017 * size,
                )
            elif hold.level:
                corners = place + shift + 0.25 * size * np.array([[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1]])
                lines.append(_lines(corners, np.roll(corners, 1, axis=0), 0.015 * size, TIMBER))
                lines.append(_lines(corners, corners * [1, 0, 1], 0.015 * size, TIMBER))
        return np.concatenate(lines)

    def _constraints(self, time: float, shift: Array) -> Array:
        """Each sole's outline, each slide's track and a bead at each grip; yellow while in force."""
        size, node, lines = self._sketch.body.size, time / self._sketch.step + 1, [np.zeros((0, 10))]
        for hold in self._refined.plan.holds:
            colour = HELD if hold.first - 1e-6 <= node <= hold.last + 1e-6 else IDLE
            points = hold.target(round(node)) + shift
            if hold.part.is_sole:
                outline = points[[0, 1, -1, -2]]
                outline = outline + (outline - outline.mean(axis=0)) * 0.3
                lines.append(_lines(outline, np.roll(outline, 1, axis=0), 0.012 * size, colour))
            else:
                lines.append(
                    _lines(points - [0.04 * size, 0, 0], points + np.array([0.04 * size, 0, 0]), 0.03 * size, colour)
                )
            if hold.slides:
                track = hold.targets[np.linspace(0, len(hold.targets) - 1, 9).astype(int)].mean(axis=1) + shift
                lines.append(_lines(track[:-1], track[1:], 0.009 * size, colour))
        return np.concatenate(lines)
