"""A herd as several walkers that plan in turn, so that a large one costs less, and the same at every step."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from gaits.bake_cache import table_of
from gaits.moment import Moment, Outline, Standstill
from gaits.sample import Sample
from gaits.strides import can_walk
from gaits.table import GaitTable
from gaits.walker import STEP, Landing, Walker
from puppets.pose import join
from puppets.rotations import Array
from puppets.skeleton import Puppet

LARGE_HERD = 1000  # members; up to so many are one walker
LONGEST_PLAN = 0.25  # beats: an animal's rates and its girdles' heights settle in so long, and a longer plan overshoots
MOST_COHORTS = 5


class Cohort(Walker):
    """Its plans last `stint` steps, and it starts `lag` steps into the first."""

    def __init__(self, stint: int, lag: int, *args: Any, **keywords: Any) -> None:
        self._turns = stint, lag
        super().__init__(*args, **keywords)

    def _schedule(self, table: GaitTable) -> tuple[int, int]:
        return self._turns


def _split(who: Array, starts: list[int]) -> list[tuple[int, slice]]:
    """For ascending rows `who`: the number of each cohort that has any of them, and which of them it has."""
    ends = np.searchsorted(who, starts).tolist()
    return [(number, slice(first, last)) for number, (first, last) in enumerate(pairwise(ends)) if last > first]


class Cohorts:
    """It is made and read as a `Walker` is. `each` has its arguments with a value for each member."""

    def __init__(self, puppet: Puppet, each: dict[str, Any], seed: int, agility: float, **shared: Any) -> None:
        count, stint = len(each["size"]), 1
        if count > LARGE_HERD and can_walk(puppet):
            beat = table_of(puppet).beat / agility * math.sqrt(each["size"].min())
            stint = min(max(int(LONGEST_PLAN * beat / STEP), 1), MOST_COHORTS)
        self._starts = [count * number // stint for number in range(stint + 1)]
        self.puppet, self.walkers = puppet, list[Walker]()
        for lag, (first, last) in enumerate(pairwise(self._starts)):
            own = {name: values[first:last] for name, values in each.items()}
            make = partial(Cohort, stint, lag) if stint > 1 else Walker
            self.walkers.append(make(puppet, seed=seed + lag, agility=agility, **own, **shared))

    def find(self, row: int) -> tuple[Walker, int]:
        """The walker of a member, and its row there."""
        number = int(np.searchsorted(self._starts, row, "right")) - 1
        return self.walkers[number], row - self._starts[number]

    @property
    def steps(self) -> int:
        return self.walkers[0].steps

    def _joined(self, name: str) -> Array:
        return np.concatenate([getattr(walker, name) for walker in self.walkers])

    place = property(lambda self: self._joined("place"))
    heading = property(lambda self: self._joined("heading"))
    turning = property(lambda self: self._joined("turning"))
    speed = property(lambda self: self._joined("speed"))
    asked_speed = property(lambda self: self._joined("asked_speed"))

    def drive(self, speed: Array, heading: Array, who: Array) -> None:
        """`who` is in ascending order."""
        for number, part in _split(who, self._starts):
            self.walkers[number].drive(speed[part], heading[part], who[part] - self._starts[number])

    def step(self, who: Array) -> list[Landing]:
        found = []
        for walker, (first, last) in zip(self.walkers, pairwise(self._starts), strict=True):
            landings = walker.step(who=who[(who >= first) & (who < last)] - first)
            found += [replace(each, actor=each.actor + first) for each in landings]
        return found

    def contact_changes(self) -> tuple[Array, Array]:
        down, delays = zip(*(walker.contact_changes() for walker in self.walkers), strict=True)
        return np.concatenate(down), np.concatenate(delays)

    def moment(self, ahead: float) -> Moments:
        return Moments([walker._keep(ahead) for walker in self.walkers], self._starts)


@dataclass(frozen=True, eq=False)
class Moments:
    """Each cohort's `Moment`, read as one."""

    parts: list[Moment | Standstill]
    starts: list[int]

    def sample(self, who: Array | None = None) -> Sample:
        """`who` is in ascending order, and not empty."""
        if who is None:
            return _joined([part.sample() for part in self.parts])
        return _joined([self.parts[n].sample(who[some] - self.starts[n]) for n, some in _split(who, self.starts)])

    def places(self) -> Array:
        return np.concatenate([part.places() for part in self.parts])

    def outline(self) -> Outline | None:
        """None for puppets that have no strides."""
        parts = [part.outline() for part in self.parts if isinstance(part, Moment)]
        arrays = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Outline))
        return Outline(*arrays) if parts else None


def _joined(samples: list[Sample]) -> Sample:
    if len(samples) == 1:
        return samples[0]
    columns: dict[str, Any] = {field.name: [getattr(each, field.name) for each in samples] for field in fields(Sample)}
    pose, forces = join(columns.pop("pose")), columns.pop("find_forces")
    names: dict[str, Any] = {name: list(chain(*columns.pop(name))) for name in ("gait", "lead")}
    arrays: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
    return Sample(pose, **names, **arrays, find_forces=lambda: np.concatenate([find() for find in forces]))
