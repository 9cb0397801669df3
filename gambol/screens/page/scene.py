"""The whole VPython scene, and the message that brings a page up to date."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gambol.model.snapshot import Snapshot
from gambol.scene import framing, keys
from gambol.scene.camera import View
from gambol.screens.page import guides
from gambol.screens.page.actor import Actor
from gambol.screens.page.bridge import Canvas, Progress
from gambol.screens.page.callouts import callouts
from gambol.screens.page.herds import Herds
from gambol.screens.page.prints import Prints
from gambol.screens.page.room import Room
from gambol.screens.player import Player
from puppets.rotations import Array

SKY = (0.9, 0.93, 0.96)
SUN = (-0.36, 0.88, 0.31)
# A GPU's numbers are too coarse far from zero, so all is drawn from an origin that moves in steps of this many
# metres. The floor's pattern repeats within it.
ORIGIN_STEP = 20.0
KEYS = tuple(keys.actions(keys.PAGE))


def _cast(snapshot: Snapshot) -> tuple[object, ...]:
    herds = [(herd.puppet, len(herd), herd.looks.replaced) for herd in snapshot.herds]
    return (
        snapshot.ground,
        guides.count(snapshot),
        snapshot.setting,
        *herds,
        *(figure.pose.puppet for figure in snapshot.figures),
    )


class Scene:
    def __init__(self, canvas: Canvas, first: Snapshot) -> None:
        self.canvas = canvas
        self._build(first)

    def _build(self, first: Snapshot) -> None:
        canvas, self._made_for = self.canvas, _cast(first)
        canvas.clear()
        canvas.itself.set(background=SKY, ambient=(0.44, 0.45, 0.48))
        canvas.add("distant_light", 1, direction=SUN, color=(0.56, 0.53, 0.46))
        self._fill = canvas.add("distant_light", 1, direction=(0, 0, 1), color=(0.27, 0.28, 0.31))
        self._room = Room(canvas, first.ground)
        self._prints = Prints(canvas)
        self._guides = guides.Guides(canvas, first)
        self._herds = Herds(canvas, first)
        self._actors = [Actor(canvas, figure.pose.puppet) for figure in first.figures]

    def picture(self, player: Player, aspect: float, progress: Progress) -> dict[str, Any]:
        """Move the scene to where `player` is, and say what a page that has got as far as `progress` lacks."""
        snapshot, view = player.snapshot, player.view
        if _cast(snapshot) != self._made_for:  # its files were reloaded
            self._build(snapshot)
        centre = framing.underfoot(snapshot, player.figure)
        origin = np.round(centre / ORIGIN_STEP) * ORIGIN_STEP
        for actor, figure in zip(self._actors, snapshot.figures, strict=True):
            rider, headless = framing.rider_of(snapshot, figure), figure.name == view.inside
            actor.show(figure, rider, origin, skeleton=player.skeleton, by_side=player.sides, headless=headless)
        self._herds.show(snapshot, centre, origin, player.sides, view)
        self._guides.show(snapshot, origin)
        self._prints.show(snapshot, origin, visible=player.prints)
        walls = self._room.show(snapshot, centre, origin)
        distance = self._aim(view, origin)
        text = replace(player.readout(), notice=player.notice or self._herds.shortfall)
        look: dict[str, ArrayLike] = {"centre": centre - origin, "walls": walls, "sun": SUN, "sky": SKY}
        look["shade"] = np.array([*(view.target - origin), min(max(2.6 * distance, 6), 90)])
        named = player.skeleton and view.inside is None
        return self.canvas.news(progress) | {
            "look": {name: np.asarray(value).round(4).tolist() for name, value in look.items()},
            "readout": vars(text)
            | {"tracks": [asdict(track) for track in text.tracks], "help": [(r.caps, r.does) for r in text.help]},
            "callouts": callouts(player.figure, view, aspect) if named else [],
            "keys": KEYS,
        }

    def _aim(self, view: View, origin: Array) -> float:
        sight = view.target - view.eye
        distance = float(np.linalg.norm(sight))
        ahead = sight / distance
        # VPython draws from a hundredth of the way to its centre to ten times as far, so keep that well off.
        reach, half = max(distance, 12.0), np.radians(view.fov) / 2
        centre = view.eye - origin + ahead * reach
        self.canvas.itself.set(center=centre, axis=ahead, up=view.up, fov=2 * half, range=reach * np.tan(half))
        self._fill.set(direction=np.cross(ahead, view.up) * -0.5 - ahead)
        return distance
