"""Where the viewer's head is in a CAVE: where a tracker says, plus what the keys have added."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from gambol.screens.player import Player
from gambol.screens.rig import Head
from gambol.screens.walls import Room
from puppets.errors import GambolError

Tracker = Callable[[], Sequence[float] | None]
PACE = 1.0  # metres a second, on the keys


class Tracking:
    def __init__(self, room: Room, tracker: Tracker | None = None) -> None:
        self._room, self._tracker = room, tracker
        self._tracked, self._keyed = Head(room.eye), np.zeros(3)
        # Where a wall is missing, the eye may stray as far as the room is large.
        self._range = max(float(np.linalg.norm(wall.middle - room.eye)) + max(wall.half) for wall in room.walls)

    def advance(self, player: Player, elapsed: float) -> Head:
        if self._tracker and (reading := self._tracker()) is not None:
            self._read(reading)
        push = np.array([player.holding(name) for name in ("eye_left", "eye_up", "eye_forward")])
        keyed = np.clip(self._keyed + push * PACE * elapsed, -self._range, self._range)
        eye = self._room.inside(self._tracked.eye + keyed)
        if push.any():
            self._keyed = eye - self._tracked.eye
            player.say(f"Eye at [{eye[0]:.2f}, {eye[1]:.2f}, {eye[2]:.2f}]")
        return Head(eye, self._tracked.heading)

    def _read(self, reading: Sequence[float]) -> None:
        try:
            numbers = np.array(reading, float)
        except (TypeError, ValueError):
            numbers = np.zeros(0)
        if numbers.shape not in ((3,), (4,)):
            raise GambolError(f"the eye should be (x, y, z), (x, y, z, heading) or None, not {reading!r:.60}")
        if np.isfinite(numbers).all():  # trackers report NaN while they have lost sight of the head
            self._tracked = Head(numbers[:3], float(numbers[3:].sum()))
