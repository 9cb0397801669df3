"""A jump out of a stride and back into it, ready to play. `leaping` solves it, and is imported only then."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from dataclasses import dataclass

from numpy.typing import ArrayLike

from gaits import Stride
from puppets.clip import Clip
from puppets.pose import Pose
from puppets.rotations import Array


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


def solved(before: Stride, after: Stride, apart: bool = False) -> Leap:
    """Solve the jump. `apart` uses another process, as a thread would hold the GIL and make the picture stutter."""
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
