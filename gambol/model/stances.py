"""When each foot landed and lifted. These are the motion's own times, whichever moments of it were drawn."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from gaits import STEP
from puppets.rotations import Array

KEPT_SECONDS = 40.0  # as far as a viewer can go back, and a diagram's length before that
HALVINGS = 7  # of a step, in the search for the moment of a change: to about a tenth of a millisecond

Contacts = Callable[[float], Sequence[bool]]  # which feet are down at a time
Spans = list[tuple[float, float]]  # each stance of one leg, from its landing to its lift-off


class Record(Protocol):
    def between(self, row: int, start: float, end: float) -> list[Spans]:
        """For each leg of animal number `row`, its stances from `start` to `end`, cut off at those times."""


@dataclass(frozen=True, eq=False)
class Stances:
    """One actor's stances, up to one moment."""

    record: Record
    now: float  # by the record's own clock
    row: int = 0

    @property
    def contacts(self) -> tuple[bool, ...]:
        """Which feet are down now."""
        return tuple(map(bool, self.recent(0.0)))

    def recent(self, seconds: float) -> list[Spans]:
        """For each leg, in seconds from now, so none is positive. A stance that still lasts ends at 0."""
        legs = self.record.between(self.row, self.now - seconds, self.now)
        return [[(down - self.now, up - self.now) for down, up in spans] for spans in legs]


class StanceLog:
    """A record that is written as the motion goes on, with a row for each animal. All feet start in the air."""

    def __init__(self, rows: int, legs: int) -> None:
        self._down = np.zeros((rows, legs), bool)
        self._times = [[array("d") for _ in range(legs)] for _ in range(rows)]  # a landing, a lift-off, and so on

    @property
    def is_aloft(self) -> bool:
        """No foot is down."""
        return not np.count_nonzero(self._down)

    def note(self, down: Array, times: Array) -> None:
        """Both are (row, leg): which feet are now down, and since when, for those that have changed."""
        if down.tobytes() == self._down.tobytes():
            return
        rows, legs = changed = np.nonzero(down != self._down)
        self._down[changed] = down[changed]
        for row, leg, time in zip(rows.tolist(), legs.tolist(), times[changed].tolist(), strict=True):
            own = self._times[row][leg]
            own.append(time)
            if len(own) > 2 and own[1] < time - KEPT_SECONDS:
                del own[:2]

    def between(self, row: int, start: float, end: float) -> list[Spans]:
        legs = []
        for own in self._times[row]:
            first, last = bisect_right(own, start), bisect_right(own, end)
            times = [start] * (first % 2) + own[first:last].tolist() + [end] * (last % 2)
            legs.append(list(zip(times[::2], times[1::2], strict=True)))
        return legs


def changes(contacts: Contacts, start: float) -> tuple[Array, Array]:
    """For each leg: whether it is down at the end of the step that begins at `start`, and since when in that step."""
    before, after = contacts(start), contacts(start + STEP)
    times = np.full(len(after), start)
    for leg in (leg for leg, down in enumerate(after) if down != before[leg]):
        early, late = start, start + STEP
        for _ in range(HALVINGS):
            middle = (early + late) / 2
            early, late = (early, middle) if contacts(middle)[leg] == after[leg] else (middle, late)
        times[leg] = late
    return np.array(after, bool), times


class Searched:
    """The record of one animal whose contacts are a function of time. It is searched only where it is asked about."""

    def __init__(self, contacts: Contacts, earliest: float = 0.0) -> None:
        self._contacts, self._earliest = lru_cache(maxsize=HALVINGS * 8)(contacts), earliest
        self._log, self._steps = StanceLog(0, 0), range(0)  # and the steps that it covers

    def between(self, row: int, start: float, end: float) -> list[Spans]:
        start = max(start, self._earliest)
        first = math.floor(start / STEP)
        if first not in self._steps or start < self._steps.stop * STEP - KEPT_SECONDS:
            self._log, self._steps = StanceLog(1, len(self._contacts(start))), range(first, first)
        for step in range(self._steps.stop, math.floor(end / STEP) + 1):
            down, times = changes(self._contacts, step * STEP)
            self._log.note(down[None], times[None])
            self._steps = range(self._steps.start, step + 1)
        return self._log.between(row, start, end)
