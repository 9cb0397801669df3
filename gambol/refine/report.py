"""What `--report` writes. The residuals are measured on the finished motion, not taken from the solver."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from gambol.refine.footing import Anchor
from gambol.refine.motion import FINER
from gambol.refine.refining import Refined
from gambol.refine.stages import MotionStage
from puppets.dynamics.body import HEADING
from puppets.dynamics.momentum import momenta
from puppets.pose import Pose
from puppets.rotations import Array, inverse, to_vector
from puppets.skeleton import GRAVITY

LOADED = 0.2  # body weights below which a ratio of forces means nothing


def report(refined: Refined) -> dict[str, Any]:
    """In metres, seconds, kilograms, degrees and body weights, as JSON's types."""
    plan, motion = refined.plan, refined.motion
    sketch, poses = plan.sketch, motion.at(motion.times)
    centres, angular = poses.centre_of_mass, momenta(poses, motion.step)[1]
    forces = np.diff(centres, 2, axis=0) / (GRAVITY * motion.step**2) + [0, 1, 0]
    forces = np.pad(forces, ((1, 1), (0, 0)), "edge")
    stages = [_stage(stage, motion.times, centres, angular, forces) for stage in plan.stages]
    held = [_constraint(hold, sketch.step, poses) for hold in plan.holds]
    locks = [
        to_vector(inverse(sketch.body.pose(sketch.at([time])).local) @ motion.at([time]).local) for time in sketch.locks
    ]

    def worst(entries: list[dict[str, Any]], key: str) -> float:
        return float(max((entry[key] for entry in entries if key in entry), default=0))

    residuals = {
        "parabola": worst(stages, "parabola"),
        "angular_momentum": worst(stages, "angular_momentum_range"),
        "slide": worst(held, "slide"),
        "landing_distance": refined.shortfall,
        "landing_turn": np.degrees(abs(refined.solution.rows[-2, HEADING] - sketch.rows[-2, HEADING])),
        "locked_angle": np.degrees(np.linalg.norm(locks, axis=-1).max()) if locks else 0,
    }
    made = {
        "sketch": sketch.name,
        "puppet": sketch.body.puppet.name,
        "seconds": sketch.seconds,
        "lead_in": sketch.lead_in,
        "stages": stages,
        "constraints": held,
        "suggestions": [
            {"pose": each.moment, "at": sketch.times[each.node], "examples": list(each.sources)}
            for each in plan.suggestions
        ],
        "residuals": residuals,
        "iterations": refined.solution.iterations,
    }
    text = json.dumps(made, default=np.ndarray.tolist)
    return dict(json.loads(text, parse_float=lambda digits: round(float(digits), 6) + 0.0))


def _stage(stage: MotionStage, times: Array, centres: Array, angular: Array, forces: Array) -> dict[str, Any]:
    span = slice((stage.first - 1) * FINER, (stage.last - 1) * FINER + 1)
    entry: dict[str, Any] = {"kind": stage.kind, "start": stage.start, "end": stage.end}
    if stage.kind == "ground":
        x, y, z = forces[span].T
        return entry | {
            "greatest_force": np.linalg.norm(forces[span], axis=1).max(),
            "least_upward_force": y.min(),
            "friction": (np.hypot(x, z)[y > LOADED] / y[y > LOADED]).max(initial=0),
        }
    clock, spin = times[span] - stage.start, angular[span][: len(times[span]) - 1]
    line = centres[span] + np.outer(clock**2, [0, GRAVITY / 2, 0])
    velocity, start = np.polyfit(clock, line, 1)
    return entry | {
        "take_off_velocity": velocity,
        "rise": centres[span, 1].max() - centres[span, 1][0],
        "parabola": np.linalg.norm(line - start - np.outer(clock, velocity), axis=1).max(),
        "angular_momentum": spin.mean(axis=0),
        "angular_momentum_range": np.linalg.norm(np.ptp(spin, axis=0)),
    }


def _constraint(hold: Anchor, step: float, poses: Pose) -> dict[str, Any]:
    steps = (len(poses.root) - 1) // FINER
    first, last = max(hold.first - 1, 0), min(hold.last - 1, steps)
    entry = {
        "part": hold.part.name,
        "kind": hold.kind,
        "slides": hold.slides,
        "start": first * step,
        "end": last * step,
    }
    entry["place"] = hold.targets[0, :2].mean(axis=0)
    if hold.slides:
        return entry | {"to": hold.targets[-1, :2].mean(axis=0)}
    path = hold.part.points.on(poses.pick(slice(first * FINER, last * FINER + 1)))[:, :2].mean(axis=1)
    return entry | {"slide": np.linalg.norm(np.ptp(path, axis=0))}
