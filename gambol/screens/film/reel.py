"""Winding a source on frame by frame, with the camera and the sound that go with it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from gambol.model.snapshot import Source
from gambol.scene import keys
from gambol.scene.camera import Camera
from gambol.scene.history import History
from gambol.scene.readout import DIAGRAM_SECONDS
from gambol.screens import hoofbeats
from gambol.screens.film.steady import Steady
from gambol.screens.player import Player
from puppets.checks import choose

DIAGRAM_RATE = 85  # moments a second from which a footfall diagram is drawn


class Reel:
    """Frame `i` is at `i / fps`. It is the same whichever frames before it were drawn, so pieces of a film join."""

    def __init__(
        self, source: Source, fps: float, view: str, aspect: float, actor: str | None = None, diagram: bool = False
    ) -> None:
        self.fps, self.frame = fps, 0
        self.beats: list[hoofbeats.Beat] = []  # those that may still be ringing
        self._source, self._aspect = source, aspect
        self._between = math.ceil(DIAGRAM_RATE / fps) if diagram else 1

        player = self.player = Player(source, keys.WINDOW)
        names = player.snapshot.names
        player.selected = 0 if actor is None else names.index(choose("actor", actor, names))
        player.camera = Camera(view)
        player.view = self._first = player.camera.update(player.snapshot, 0.0, selected=player.selected, aspect=aspect)
        self.beats = hoofbeats.heard(player.snapshot, -hoofbeats.SECONDS, player.view.target)
        # A steady gait needs no damping: the camera keeps pace with it exactly, so that a stride loops.
        self._carried = source if isinstance(source, Steady) and view not in ("orbit", "rider") else None
        if isinstance(source, Steady) and diagram:
            rate = fps * self._between
            times = [step / rate for step in range(-math.ceil(DIAGRAM_SECONDS * rate) - 1, 1)]
            player.history = History(source.at(times[0]))
            for time in times[1:]:
                player.history.add(source.at(time))

    def wind(self, frame: int, tick: Callable[[], None] = lambda: None) -> None:
        """Go on to `frame`."""
        while self.frame < frame:
            self.frame += 1
            self.move(self.frame / self.fps)
            tick()

    def move(self, time: float) -> None:
        """Go on to a time at most a frame ahead."""
        player = self.player
        before = player.snapshot.time
        for step in reversed(range(self._between)):
            player.snapshot = self._source.at(time - (time - before) * step / self._between)
            player.history.add(player.snapshot)
        if self._carried:
            shift = self._carried.travel * time / self._carried.stride.seconds
            player.view = replace(self._first, eye=self._first.eye + shift, target=self._first.target + shift)
        else:
            snapshot, selected = player.snapshot, player.selected
            player.view = player.camera.update(snapshot, time - before, selected=selected, aspect=self._aspect)
        ringing = [beat for beat in self.beats if beat.time > before - hoofbeats.SECONDS]
        self.beats = ringing + hoofbeats.heard(player.snapshot, before + 1e-9, player.view.target)
