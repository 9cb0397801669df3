"""Hoofprints, in the colours of the legs that made them."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import Snapshot
from gambol.scene.colours import leg_colour
from gambol.screens.page.bridge import Canvas
from puppets.rotations import Array

SHOWN = 160
THICKNESS = 0.004  # metres over the floor; a later print lies a little higher, so that both show where they overlap


class Prints:
    def __init__(self, canvas: Canvas) -> None:
        self._discs = canvas.add("cylinder", SHOWN, shininess=0.01, visible=False)
        self._shown: tuple[float, ...] = ()

    def show(self, snapshot: Snapshot, origin: Array, *, visible: bool) -> None:
        footfalls = snapshot.footfalls[-SHOWN:] if visible else ()
        self._discs.set(visible=np.arange(SHOWN) < len(footfalls))
        if not footfalls or (shown := (len(footfalls), footfalls[-1].time, *origin)) == self._shown:
            return
        self._shown = shown
        rows = np.arange(SHOWN) % len(footfalls)
        places = np.array([footfall.place for footfall in footfalls])
        headings = np.radians([footfall.heading for footfall in footfalls])
        east, north = snapshot.ground.gradient(places[:, 0], places[:, 2])
        normal = np.column_stack([-east, np.ones_like(east), -north])
        ahead = np.column_stack(
            [np.sin(headings), east * np.sin(headings) + north * np.cos(headings), np.cos(headings)]
        )
        lengths = np.array([footfall.size for footfall in footfalls])
        thickness = THICKNESS * (1 + np.arange(len(footfalls)) / len(footfalls))
        widths = np.minimum(0.9 * lengths, 0.07 + 0.3 * lengths)  # a hoof is round, and a longer foot is slimmer
        self._discs.set(
            pos=(places - origin)[rows],
            axis=normal[rows],
            up=ahead[rows],
            size=np.column_stack([thickness, lengths, widths])[rows],
            color=np.array([leg_colour(footfall.leg) for footfall in footfalls])[rows],
        )
