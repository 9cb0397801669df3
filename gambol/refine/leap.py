"""A jump out of a stride and back into it, ready to play. `leaping` solves it, or `bounding` makes it."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gaits import Stride
from gambol.model.body_plan import leg_joints
from puppets import Puppet
from puppets.clip import Clip
from puppets.pose import Pose
from puppets.rotations import Array
from puppets.stretches import stretches

SAMPLES = 400  # in a stride, to find its footfalls
# The sketch that is solved needs these legs and joints, and clears this share of the hips' height.
LEGS = ["left_fore", "left_hind", "right_fore", "right_hind"]
LEG_JOINTS = {"shoulder", "elbow", "carpus", "hip", "stifle", "hock"}
SKETCH_CLEARS = 0.7


@dataclass(frozen=True, eq=False)
class Solved:
    """A solved jump, along +Z from the origin. It holds only numbers, so that it can come from another process."""

    phase: float  # of the stride before it, at its time 0
    resume: float  # what to add to its time for that of the stride after it
    step: float
    local: Array  # a pose's, at each step
    root: Array
    stances: list[tuple[int, float, float, Array]]  # leg, start, end, and the middle of the print
    flight: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Leap(Solved):
    """The jump as a `Motion`, with the strides that it leaves and joins."""

    before: Stride
    after: Stride

    @property
    def seconds(self) -> float:
        return (len(self.root) - 1) * self.step

    def at(self, time: ArrayLike) -> Pose:
        return Clip(Pose(self.before.puppet, self.local, self.root), 1 / self.step).at(time)

    def contacts(self, time: float) -> tuple[bool, ...]:
        down = {leg for leg, start, end, _ in self.stances if start <= time <= end}
        return tuple(leg in down for leg in range(len(self.before.puppet.legs)))


def stances_of(stride: Stride) -> dict[int, list[tuple[float, float]]]:
    """For each leg, when its stances begin and end, over a few strides about time 0."""
    times = np.arange(-3 * SAMPLES, 5 * SAMPLES) * stride.seconds / SAMPLES
    down = np.tile(stride.at(times[:SAMPLES]).contacts, (8, 1))
    spans = [list(stretches(flags))[1:-1] for flags in down.T]
    return {leg: [(times[each.start], times[each.stop - 1]) for each in own] for leg, own in enumerate(spans)}


def _suits_sketch(puppet: Puppet, fence: float) -> bool:
    """It is jointed like a horse, and tall enough for the fence. A model's proportions may be far from the sketch's."""
    is_alike = sorted(leg.name for leg in puppet.legs) == LEGS and leg_joints(puppet) >= LEG_JOINTS
    return is_alike and puppet.model is None and fence <= SKETCH_CLEARS * puppet.hip_height


def solved(before: Stride, after: Stride, apart: bool = False, fence: float = 0.0) -> Leap:
    """The jump, over any `fence` so many metres high.

    `apart` solves in another process, as a thread would hold the GIL and make the picture stutter.
    """
    if not (after.lead and _suits_sketch(before.puppet, fence)):
        from gambol.refine.bounding import bound

        return Leap(**vars(bound(before, after, fence)), before=before, after=after)
    made = _in_another_process(before, after) if apart else None
    if made is None:
        from gambol.refine.leaping import build

        made = build(before, after)
    return Leap(**vars(made), before=before, after=after)


def _in_another_process(before: Stride, after: Stride) -> Solved | None:
    """None if the process fails. The caller then solves it itself, which raises any real error."""
    command = [sys.executable, "-P", "-m", "gambol.refine.leaping"]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OMP_NUM_THREADS": "1"}
    try:
        done = subprocess.run(command, input=pickle.dumps((before, after)), capture_output=True, env=settings)
    except (OSError, TypeError, pickle.PicklingError):
        return None
    return None if done.returncode else pickle.loads(done.stdout)
