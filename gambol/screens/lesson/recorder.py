"""Recording what the live page would be sent, a frame at a time, with a reel for each lane."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from gambol.model.snapshot import Snapshot, Source
from gambol.scene import rods
from gambol.scene.readout import DIAGRAM_SECONDS, LaneReadout
from gambol.scene.tracker import Framing
from gambol.screens.controls import controls
from gambol.screens.lesson import tape
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import Player
from gambol.terminal import tracked

ROD = 11  # numbers in one of a picture's rods, of which the last three are its colour
SAME_STANCE = 0.005  # seconds; two spans on the ground that are this close are one


@dataclass
class Reel:
    """One lane's frames by their times; and for each leg, by its label, from when to when it is on the ground."""

    frames: dict[float, tape.Frame] = field(default_factory=dict)
    stances: dict[str, list[list[float]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, time: float, lane: dict[str, Any], card: LaneReadout) -> None:
        """The page draws the diagram from `stances`, and not from `card`, as it may come here by another way."""
        for track in card.tracks:
            spans = self.stances[track.label]
            for span in track.stances[-2:]:
                down, up = (round(time - (1 - share) * DIAGRAM_SECONDS, 4) for share in span)
                if not spans or down > spans[-1][1] + SAME_STANCE:
                    spans.append([down, up])
                spans[-1][1] = max(spans[-1][1], up)
        legs = [{"label": track.label, "short": track.short, "colour": track.colour} for track in card.tracks]
        self.frames[round(time, 6)] = tape.split(
            _plumb_apart(lane) | {"card": vars(card) | {"tracks": []}, "legs": legs}
        )

    def packed(self, store: bytearray) -> dict[str, Any]:
        frames = tape.pack(list(self.frames.values()), store)
        return {"tape": frames, "times": list(self.frames), "stances": self.stances}


def _plumb_apart(lane: dict[str, Any]) -> dict[str, Any]:
    """The polygon of support lies still between frames, but the line from the centre of mass goes with the body.

    So that line is put in the lane's `track`, whose numbers are interpolated.
    """
    rows = lane["support"]["rows"].reshape(-1, ROD) if lane["support"] else np.zeros((0, ROD))
    is_plumb = np.abs(rows[:, -3:] - rods.WEIGHT).max(axis=1) < 1e-3
    support = {"at": lane["origin"], "rows": rows[~is_plumb]}
    return lane | {"support": support, "track": lane["track"] | {"plumb": rows[is_plumb]}}


class Stock:
    """All that stands still in a lesson's pictures, such as bodies at rest. Its recordings share it."""

    def __init__(self, scene: PageScene) -> None:
        self._scene, self._progress = scene, Progress()
        self.whole: dict[str, Any] = {"cmds": [], "parts": {}}

    def picture(self, player: Player) -> dict[str, Any]:
        """What a lesson needs of the picture of `player` now, whose stock is taken out and kept."""
        return self._kept(self._scene.moment(player, self._progress, range(len(player.snapshot.split())))) | {
            "view": {"camera": player.camera.mode, "size": "true" if player.camera.true_size else "equal"},
            "readout": asdict(player.readout()),
            "controls": controls(player, with_menu=False),
        }

    def lane(self, player: Player, number: int) -> dict[str, Any]:
        """Only one of its lanes."""
        return self._kept(self._scene.moment(player, self._progress, [number]))["lanes"][0]

    def _kept(self, picture: dict[str, Any]) -> dict[str, Any]:
        new = picture.pop("stock")
        self.whole["cmds"] += new["cmds"]
        self.whole["parts"] |= new["parts"]
        return picture


class Recorder:
    """Plays `source` as the live page does. `first` is the picture that a viewer would be shown first."""

    def __init__(self, source: Source, stock: Stock, selected: int = 0) -> None:
        self.player, self._stock = Player(source), stock
        self.player.selected = selected
        self.player.camera.cut()
        self.player.advance(0.0)
        self.first = stock.picture(self.player)
        self.player.support = True  # a lesson can switch off only what was recorded
        self.reels = [Reel() for _ in self.first["lanes"]]
        self.notices: list[tuple[float, str, str]] = [(0.0, "", "")]  # from when, the notice, and the show's caption
        self._rehearsed: list[tuple[Snapshot, list[Framing], Sequence[LaneReadout]]] = []

    @property
    def time(self) -> float:
        return self.player.snapshot.time

    def record(self, time: float) -> None:
        """Go on to `time`, which is at most `LONGEST_FRAME` away, and add a frame to each reel."""
        self.player.advance(time - self.time)
        self._draw(range(len(self.reels)), self.player.readout().lanes)
        if (words := (self.player.notice, self.player.snapshot.caption)) != self.notices[-1][1:]:
            self.notices.append((round(self.time, 6), *words))

    def rehearse(self, time: float) -> None:
        """Go on likewise, but draw nothing until `keep` says which frames are wanted."""
        self.player.advance(time - self.time)
        cards = self.player.readout().lanes  # now, as the stage forgets old stances
        self._rehearsed.append((self.player.snapshot, self.player.camera.framings, cards))

    def keep(self, spans: Sequence[Sequence[tuple[float, float]]]) -> None:
        """Add to each reel the frames in its spans of time, and the two on each side that a spline needs."""
        times = [snapshot.time for snapshot, *_ in self._rehearsed]
        wanted = [
            {at for start, end in own for at in range(bisect_left(times, start) - 2, bisect_left(times, end) + 2)}
            for own in spans
        ]
        for at in tracked(sorted(set().union(*wanted) & set(range(len(times))))):
            self.player.snapshot, self.player.camera.framings, cards = self._rehearsed[at]
            self._draw([number for number, own in enumerate(wanted) if at in own], cards)

    def _draw(self, lanes: Sequence[int], cards: Sequence[LaneReadout]) -> None:
        for number in lanes:
            self.reels[number].add(self.time, self._stock.lane(self.player, number), cards[number])
