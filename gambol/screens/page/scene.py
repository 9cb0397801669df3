"""A picture: all that a page needs to show one moment. It knows no screen, so any number of pages can share a show.

    stock      what stands still and this page lacks (stock.py)
    view       the camera's name, and "true" or "equal" size
    lanes      for each: its `origin` in the world, and all that moves, measured from there
    readout, controls, keys

So a steady gait repeats in all but `origin`, and the arrays of two moments may be mixed (`assets/picture.js`).
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene.camera import lane_of
from gambol.scene.labels import joint_labels
from gambol.scene.look import Look
from gambol.scene.readout import Readout
from gambol.scene.rods import NONE
from gambol.scene.tracker import Framing
from gambol.screens.controls import controls
from gambol.screens.page import bodies, room, shapes
from gambol.screens.page.bridge import Canvas
from gambol.screens.page.stock import Progress, StockPart
from gambol.screens.page.wire import floats
from gambol.screens.player import Player
from puppets.rotations import Array, Y, about

__all__ = ["PageScene", "Progress"]

SKY = (0.9, 0.93, 0.96)
SUN = (-0.36, 0.88, 0.31)
LOOK = Look("blobs", own_skins=True, bones=(0.36, 0.39, 0.46), outline=(0.0, 0.45, 0.4))  # dark, for a pale room


class PageScene:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        canvas.light(background=SKY, ambient=(0.44, 0.45, 0.48))
        canvas.add("distant_light", direction=SUN, color=(0.56, 0.53, 0.46))
        canvas.add("distant_light", direction=(0, 0, 1), color=(0.27, 0.28, 0.31))  # each page turns it with its camera
        self._members: dict[str, Array] = {}  # those of each herd that are drawn
        self._middles: dict[int, Array] = defaultdict(lambda: np.zeros(2))  # of each lane's room

    def picture(self, player: Player, progress: Progress) -> dict[str, Any]:
        """Where `player` is now, for a page that has got as far as `progress`. `wire.dumps` makes text of it."""
        text = player.readout()
        shortfalls = (bodies.shortfall(lane.herds) for lane in player.snapshot.split())
        busy = text.busy or next(filter(None, shortfalls), "")
        return self.moment(player, progress, range(len(player.snapshot.split()))) | {
            "view": {"camera": player.camera.mode, "size": "true" if player.camera.true_size else "equal"},
            "readout": _plain(text) | {"busy": busy},
            "controls": controls(player),
            "keys": tuple(player.actions),
        }

    def moment(self, player: Player, progress: Progress, numbers: Iterable[int]) -> dict[str, Any]:
        """Only the picture's `stock`, and its `lanes` of those numbers."""
        parts: list[StockPart] = []
        lanes = [self._lane(player, number, parts) for number in numbers]
        return {"stock": progress.catch_up(self.canvas.commands, parts), "lanes": lanes}

    def _lane(self, player: Player, number: int, parts: list[StockPart]) -> dict[str, Any]:
        """One lane of the picture. The parts that it names are added to `parts`."""
        snapshot, framing = player.snapshot.split()[number], player.camera.framings[number]
        items, origin = player.draw_list(LOOK, number), framing.anchor
        flesh = [*map(bodies.of_figure, items.bodies), *bodies.of_crowds(items, origin, self._members)]
        rods, prints = np.concatenate(items.rods), shapes.of_prints(items.marks, origin)
        carried = np.concatenate([NONE, *(each for each in items.rods if each is not items.support)])
        floor, floor_at = room.floor(snapshot.ground, origin)
        props = shapes.of_props(items.props, snapshot.setting, snapshot.ground)
        self._middles[number], walls = room.wall_bounds(snapshot, origin, self._middles[number])

        parts += [floor, props, *(part for body in flesh for part in (body.blobs, body.tack) if part)]
        wanted = Counter(ellipsoid=sum(body.ellipsoids for body in flesh), cylinder=len(prints))
        for kind, count in (wanted + shapes.kinds_of_rods(rods) + Counter(props.data["kinds"])).items():
            self.canvas.provide(kind, count)
        named = items.labels and snapshot.actor(lane_of(player.snapshot, player.selected)[1])
        return {
            "name": _name(player.snapshot, number),
            "time": snapshot.time,
            "origin": origin.round(5).tolist(),
            "bodies": [body.entry(origin) for body in flesh],
            "sides": items.look.sides,
            "rods": floats(shapes.of_rods(carried, origin)),
            "support": _fixed(shapes.of_rods(NONE if items.support is None else items.support, origin), origin),
            "prints": _fixed(prints, origin),
            "floor": {"part": floor.id, "at": floor_at},
            "props": props.id,
            "walls": floats(walls - origin[::2]),
            "track": _track(framing),
            "labels": named and _labels(named, origin),
        }


def _plain(text: Readout) -> dict[str, Any]:
    """As JSON's types. `dataclasses.asdict` would copy every number, which is a fifth of a picture's time."""
    lanes = [vars(lane) | {"tracks": [vars(track) for track in lane.tracks]} for lane in text.lanes]
    return vars(text) | {"lanes": lanes, "help": [{"caps": row.caps, "does": row.does} for row in text.help]}


def _name(snapshot: Snapshot, number: int) -> str:
    return snapshot.lanes[number].name if snapshot.lanes else ""


def _fixed(rows: Array, origin: Array) -> dict[str, Any] | None:
    """What lies still on the ground, with the point of the world that it is measured from."""
    return {"at": origin.round(5).tolist(), "rows": floats(rows)} if len(rows) else None


def _track(framing: Framing) -> dict[str, Any]:
    """What `assets/camera.js` needs to frame the subject in any shot."""
    return {
        "heading": round(framing.heading, 3),
        "corners": floats(framing.corners),
        "size": floats(framing.size),
        "centred": framing.centred,
        "seat": floats(framing.seat),
        "seer": framing.seer,
        "shots": {mode: vars(shot) for mode, shot in framing.shots.items()},
    }


def _labels(figure: ActorState, origin: Array) -> dict[str, Any]:
    """Its joints' names as seen from its left and from its right, as each page has its own camera."""
    root, leftward = figure.pose.root, about(Y, np.radians(figure.heading))[:, 0]
    found: dict[str, Any] = {"root": floats(root - origin), "leftward": floats(leftward)}
    for side, eye in (("left", root + leftward), ("right", root - leftward)):
        labels = joint_labels(figure, eye, origin + np.array([0, figure.pose.puppet.hip_height, 0]))
        places, anchors = floats(labels.places - origin), floats(labels.anchors - origin)
        found[side] = {"texts": labels.texts, "places": places, "anchors": anchors}
    return found
