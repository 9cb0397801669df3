"""Step 2: split the motion into stages on the ground and stages in flight."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.refine.constraints import Constraint, runs
from gambol.refine.sketch import Sketch
from puppets.errors import GambolError
from puppets.rotations import Array


@dataclass(frozen=True)
class MotionStage:
    """From node `first` to node `last`. Neighbours share a node: the moment of take-off or of landing."""

    number: int  # from 1
    kind: str  # "ground", where anything holds the body, or "flight"
    first: int
    last: int
    start: float  # seconds
    end: float

    def __str__(self) -> str:
        return f"stage {self.number} ({self.kind}, {self.start:.2f} to {self.end:.2f} s)"


class Impossible(GambolError):
    """Physics cannot meet the sketch."""

    def __init__(self, sketch: Sketch, stage: MotionStage, why: str) -> None:
        super().__init__(f"{sketch.name}: {stage} fails: {why}")


def split(sketch: Sketch, constraints: list[Constraint]) -> list[MotionStage]:
    held = np.zeros(len(sketch.rows) - 1, bool)  # for each step from a node to the next
    for each in constraints:
        held[each.first : each.last] = True
    held = held[1:-1]
    spans = sorted([(*run, "ground") for run in runs(held)] + [(*run, "flight") for run in runs(~held)])
    return [
        MotionStage(number, kind, first + 1, last + 2, first * sketch.step, (last + 1) * sketch.step)
        for number, (first, last, kind) in enumerate(spans, 1)
    ]


def airborne(sketch: Sketch, stages: list[MotionStage]) -> Array:
    """(node,) bool: where no force but gravity acts. The ground's force has fallen to nothing by take-off."""
    flags = np.zeros(len(sketch.rows), bool)
    for stage in stages:
        flags[stage.first : stage.last + 1] |= stage.kind == "flight"
    return flags


def stage_at(stages: list[MotionStage], node: float) -> MotionStage:
    """The stage that holds `node`. At a take-off or a landing it is the one on the ground."""
    return min(stages, key=lambda each: (max(each.first - node, node - each.last, 0), each.kind == "flight"))
