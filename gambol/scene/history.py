"""The latest snapshots, kept for stepping back and for the footfall diagram, as a source only goes forwards."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from dataclasses import replace
from itertools import islice

from gambol.model.snapshot import ActorState, Snapshot
from puppets.blend import blend

KEPT = 600  # snapshots: ten seconds at 60 frames a second
HERD_BYTES = 250_000_000  # fewer are kept of herds that would take more than this
CLOSEST = 1 / 90  # seconds between those kept, so that slow motion or a fast display does not shorten the memory


class History:
    """A bounded ring of snapshots, oldest first."""

    def __init__(self, first: Snapshot) -> None:
        herds = sum(herd.bytes for herd in first.herds)
        self._ring = deque([_packed(first)], maxlen=min(KEPT, max(HERD_BYTES // (herds + 1), 3)))

    @property
    def start(self) -> float:
        return self._ring[0].time

    @property
    def end(self) -> float:
        return self._ring[-1].time

    def add(self, snapshot: Snapshot) -> None:
        if len(self._ring) > 1 and self.end - self._ring[-2].time < CLOSEST:
            self._ring.pop()
        self._ring.append(_packed(snapshot))

    def between(self, start: float, end: float) -> list[Snapshot]:
        """Those kept from the last one at or before `start`, up to `end`."""
        return list(islice(self._ring, self._index(start), self._index(end) + 1))

    def at(self, time: float) -> Snapshot:
        """The moment at `time`, blended from its neighbours, so that a replay is smooth at any rate."""
        index = self._index(time)
        before, after = self._ring[index], self._ring[min(index + 1, len(self._ring) - 1)]
        if time - before.time < 1e-9 or before is after:
            return before
        if after.time - time < 1e-9:
            return after
        share = (time - before.time) / (after.time - before.time)
        figures = tuple(_blend(a, b, share) for a, b in zip(before.figures, after.figures, strict=True))
        footfalls = tuple(footfall for footfall in after.footfalls if footfall.time <= time)
        herds = tuple(a.towards(b, share) for a, b in zip(before.herds, after.herds, strict=True))
        return replace(before, time=time, figures=figures, footfalls=footfalls, herds=herds)

    def _index(self, time: float) -> int:
        return max(bisect_right(self._ring, time, key=lambda snapshot: snapshot.time) - 1, 0)


def _packed(snapshot: Snapshot) -> Snapshot:
    return replace(snapshot, herds=tuple(herd.packed() for herd in snapshot.herds)) if snapshot.herds else snapshot


def _blend(before: ActorState, after: ActorState, share: float) -> ActorState:
    nearest = before if share < 0.5 else after
    reins = nearest.reins
    if before.reins is not None and after.reins is not None:
        reins = before.reins + share * (after.reins - before.reins)
    heading = before.heading + share * (after.heading - before.heading)
    return replace(nearest, pose=blend(before.pose, after.pose, share), reins=reins, heading=heading)
