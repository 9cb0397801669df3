"""When each foot landed and lifted. These are the motion's own times, whichever moments of it were drawn."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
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
        self._before = self._down.copy()  # as it was before the oldest step that is kept
        # For each step in which some feet changed: their numbers (row × legs + leg, ascending), and when they did.
        self._steps: deque[tuple[Array, Array]] = deque()
        self._dropped = 0  # of those steps
        # A herd has too many changes to sort them all into rows, so that is done only for a row that is asked about.
        self._rows: dict[int, tuple[int, list[array[float]]]] = {}  # the steps sorted so far, and the `_times`

    @property
    def is_aloft(self) -> bool:
        """No foot is down."""
        return not np.count_nonzero(self._down)

    def note(self, down: Array, times: Array) -> None:
        """Both are (row, leg): which feet are now down, and since when, for those that have changed."""
        if down.tobytes() == self._down.tobytes():
            return
        feet = np.flatnonzero(down != self._down)
        self._down[:] = down
        self._steps.append((feet.astype(np.int32), times.take(feet)))
        while self._steps[0][1].max() < self._steps[-1][1][0] - KEPT_SECONDS:
            self._before.flat[self._steps.popleft()[0]] ^= True
            self._dropped += 1

    def _times(self, row: int) -> list[array[float]]:
        """For each leg: a landing, a lift-off, and so on."""
        read, legs = self._rows.get(row, (-1, []))
        if read < self._dropped:
            read, legs = self._dropped, [array("d", [-math.inf] * down) for down in self._before[row].tolist()]
        first = row * len(legs)
        for feet, times in islice(self._steps, read - self._dropped, None):
            part = slice(*feet.searchsorted([first, first + len(legs)]))
            for foot, time in zip(feet[part].tolist(), times[part].tolist(), strict=True):
                own = legs[foot - first]
                own.append(time)
                if len(own) > 2 and own[1] < time - KEPT_SECONDS:
                    del own[:2]
        self._rows[row] = self._dropped + len(self._steps), legs
        return legs

    def between(self, row: int, start: float, end: float) -> list[Spans]:
        legs = []
        for own in self._times(row):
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
