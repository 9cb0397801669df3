"""The lines that a source asks to have drawn: paths, constraints, a fence."""

from __future__ import annotations

from gambol.model.snapshot import Snapshot
from gambol.screens.page.bridge import Canvas
from gambol.screens.page.shapes import stretch
from puppets.rotations import Array


def count(snapshot: Snapshot) -> int:
    return 0 if snapshot.guides is None else len(snapshot.guides)


class Guides:
    def __init__(self, canvas: Canvas, first: Snapshot) -> None:
        self._rods = canvas.add("cylinder", count(first), shininess=0.01)

    def show(self, snapshot: Snapshot, origin: Array) -> None:
        if (lines := snapshot.guides) is not None and len(lines):
            stretch(self._rods, lines[:, :3] - origin, lines[:, 3:6] - origin, 2 * lines[:, 6], centred=False)
            self._rods.set(color=lines[:, 7:])
