"""The five steps, in order."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gambol.refine import examples, failures, finding, footing, stages, suggesting, terms
from gambol.refine.examples import Example
from gambol.refine.footing import Anchor
from gambol.refine.motion import RefinedMotion
from gambol.refine.path import planned_path
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage
from puppets.dynamics import solver
from puppets.rotations import Array

WIND_UP = 1.7  # beats on the ground that a figure at rest needs before a flight, and after one
SLACK = 0.45  # beats less that will do, so that a sketch is seldom retimed


@dataclass(frozen=True, eq=False)
class Plan:
    """All that is known before the solver runs."""

    sketch: Sketch
    stages: list[MotionStage]
    holds: list[Anchor]
    resting: tuple[bool, bool]  # at the start and at the end
    guide: Array  # the sketch's rows with the suggested poses and the planned path
    suggestions: list[suggesting.Suggestion]


@dataclass(frozen=True, eq=False)
class Refined:
    plan: Plan
    motion: RefinedMotion
    solution: solver.Solution

    @cached_property
    def shortfall(self) -> float:
        """Metres over the ground from where it ends to where the sketch does."""
        sketch = self.plan.sketch
        gap = self.motion.at(self.motion.times[-1:]).root - sketch.body.pose(sketch.rows[-2:-1]).root
        return float(np.hypot(*gap[0, ::2]))

    def stage_at(self, time: float) -> MotionStage:
        return stages.stage_at(self.plan.stages, time / self.plan.sketch.step + 1)

    def examples(self, name: str) -> list[Example]:
        """Its flights, as examples for others."""
        solved = replace(self.plan.sketch, rows=self.solution.rows)
        return examples.found_in(solved, self.plan.stages, self.plan.holds, name)


def plan(sketch: Sketch) -> Plan:
    found = finding.find(sketch)
    split = stages.split(sketch, found)
    holds = footing.holds(sketch, found)
    resting = footing.at_rest(sketch, holds)
    if any(stage.kind == "flight" for stage in split):
        ends = split[0], split[-1]
        spare = [sketch.steps(WIND_UP) - (stage.last - stage.first) * (stage.kind == "ground") for stage in ends]
        before, after = (
            (steps > sketch.steps(SLACK)) * steps * rests for steps, rests in zip(spare, resting, strict=True)
        )
        if before or after:
            found = [each.padded(before, after, len(sketch.rows)) for each in found]
            sketch = sketch.padded(before, after)
            split, holds = stages.split(sketch, found), footing.holds(sketch, found)
    failures.foresee(sketch, split, holds, resting)
    suggestions = suggesting.suggest(sketch, split, holds)
    guide = suggesting.guided(sketch, split, suggestions)
    guide[:, :3] = planned_path(sketch, guide[:, :3], split, found, resting)
    return Plan(sketch, split, footing.holds(sketch, found, guide[:, :3]), resting, guide, suggestions)


def refine(sketch: Sketch, progress: solver.Progress | None = None) -> Refined:
    """Physical motion near to `sketch`. Raises `stages.Impossible` where there is none."""
    planned = plan(sketch)
    sketch = planned.sketch
    problem = terms.problem(sketch, planned.guide, planned.holds, planned.stages, planned.resting)
    solution = solver.solve(problem, progress)
    failures.judge(sketch, planned.stages, problem.rows, solution)
    motion = RefinedMotion(sketch, solution.rows, planned.holds, planned.stages)
    return Refined(planned, motion, solution)
