"""What is written over the scene: names, messages and the help. Lengths are points, times a scale."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np

from gambol.scene.keys import Row
from gambol.scene.panes import Box, Pane
from gambol.scene.readout import Readout
from gambol.screens.gl.overlay import Overlay
from puppets.rotations import Array

PANEL = (0.07, 0.1, 0.14, 0.74)
WHITE, DIM, FAINT = (1.0, 1.0, 1.0), (0.76, 0.82, 0.88), (1.0, 1.0, 1.0, 0.13)
AMBER = (1.0, 0.83, 0.38)
SEAM = (*PANEL[:3], 0.3)  # between lanes
MARGIN, PAD, ROUND = 16, 14, 10
NAME_HEIGHT = 29  # what a lane's name takes of its top


def scale_for(area: Box, density: float = 1.0) -> float:
    """Pixels to the point: type grows with the picture, but stays legible in a small one while it fits."""
    _, _, width, height = area
    return min(max(min(width / 1280, height / 720), 0.75 * density), width / 520, height / 400)


def lane(overlay: Overlay, name: str, note: str, selected: bool, box: Box, scale: float) -> None:
    """A thin frame round a lane, and its name at the top, with its note if that fits. The selected one's is amber."""
    left, top, width, height = box
    overlay.box((left + width - 1, top, 1, height), SEAM)
    overlay.box((left, top + height - 1, width, 1), SEAM)
    size, room = 13 * scale, width - 2 * 13 * scale
    if note and overlay.width(f"{name} · {note}", size, True) <= room:
        name = f"{name} · {note}"
    size *= min(max(room / max(overlay.width(name, size, True), 1), 0.7), 1)
    ink, ground = (PANEL[:3], AMBER) if selected else (WHITE, PANEL)
    _pill(
        overlay, cut(overlay, name, size, room, True), left + width / 2, top + 3 * scale, size, ink, ground, 0.5, True
    )


def caption(overlay: Overlay, text: str, box: Box, scale: float) -> None:
    """At the bottom of `box`, with a line for each of its parts if it is too long for one."""
    left, top, width, height = box
    size, room = 13 * scale, width - 2 * 13 * scale
    lines = [text] if overlay.width(text, size) <= room else text.split(" · ")
    for number, line in enumerate(reversed(lines) if text else (), 1):
        y = top + height - number * NAME_HEIGHT * scale
        _pill(overlay, cut(overlay, line, size, room), left + width / 2, y, size, WHITE, PANEL, 0.5)


def footnote(overlay: Overlay, text: str, area: Box, scale: float) -> None:
    """Small, in the bottom right corner of `area`."""
    left, top, width, height = area
    _pill(overlay, text, left + width - 3 * scale, top + height - 23 * scale, 10 * scale, WHITE, PANEL, 1)


def messages(overlay: Overlay, readout: Readout, area: Box, scale: float, below: float = 0.0) -> None:
    """What shows only for a while, at the top of `area` and `below` pixels down: the status, then notices."""
    left, top, width, _ = area
    y = top + below + 8 * scale
    if readout.status:
        _pill(overlay, readout.status, left + width - 8 * scale, y, 15 * scale, AMBER, PANEL, 1, bold=True)
        y += 34 * scale
    for text, colour in ((readout.caption, WHITE), (readout.notice, AMBER), (readout.busy, DIM)):
        for line in textwrap.wrap(text, max(int(width / (9.5 * scale)) - 4, 8))[:4]:
            _pill(overlay, line, left + width / 2, y, 15 * scale, colour, PANEL, 0.5)
            y += 32 * scale


def _pill(
    overlay: Overlay,
    text: str,
    x: float,
    top: float,
    size: float,
    colour: Sequence[float],
    ground: Sequence[float],
    align: float,
    bold: bool = False,
) -> None:
    width = overlay.width(text, size, bold) + 1.8 * size
    overlay.box((x - align * width, top, width, 2 * size), ground, size)
    overlay.text(x - align * width + 0.9 * size, top + 1.36 * size, text, size, colour, bold)


def cut(overlay: Overlay, text: str, size: float, room: float, bold: bool = False) -> str:
    """As much of `text` as fits in `room` pixels."""
    text = text[:80]
    while len(text) > 1 and overlay.width(text, size, bold) > room:
        text = text[:-2] + "…"
    return text


def help_card(overlay: Overlay, rows: Sequence[Row], area: Box, scale: float) -> None:
    if not rows:
        return
    left, top, width, height = area
    wide = 132 + max(overlay.width(row.does, 14) for row in rows) + 2 * PAD
    tall = 24 * len(rows) + 2 * PAD
    scale = min(scale, width / (wide + 8), height / (tall + 8))
    x = left + max(width - (wide + MARGIN) * scale, (width - wide * scale) / 2)
    y = top + (height - tall * scale) / 2
    overlay.box((x, y, wide * scale, tall * scale), (*PANEL[:3], 0.92), ROUND * scale)
    for number, row in enumerate(rows):
        pen, line = x + PAD * scale, round(y + (PAD + 2 + 24 * number) * scale)
        for cap in row.caps:
            key = max(overlay.width(cap, 13 * scale, True) + 12 * scale, 22 * scale)
            overlay.box((pen, line, key, round(20 * scale)), (1, 1, 1, 0.2), 4 * scale)
            overlay.text(pen + key / 2, line + 15 * scale, cap, 13 * scale, WHITE, bold=True, align=0.5)
            pen += key + 4 * scale
        overlay.text(x + 132 * scale, line + 15 * scale, row.does, 14 * scale, WHITE)


def labels(overlay: Overlay, texts: Sequence[str], places: Array, pane: Pane, scale: float) -> None:
    """Write each beside its point, for as many as there is room."""
    size = max(11 * scale, 9)
    low, high = np.array(pane.box[:2]), np.add(pane.box[:2], pane.box[2:])
    taken = np.zeros((0, 4))
    for text, point in zip(texts, pane.pixels(places), strict=True):
        extent = np.array([overlay.width(text[:40], size) + 0.6 * size, 1.3 * size])
        for anchor in ((0, 0.5), (1, 0.5), (0.5, 1), (0.5, 0)):
            corner = point - extent * anchor + size * (0.5 - np.array(anchor))
            clashes = ((corner < taken[:, 2:]) & (corner + extent > taken[:, :2])).all(axis=1).any()
            if (corner >= low).all() and (corner + extent <= high).all() and not clashes:
                taken = np.vstack([taken, [*corner, *corner + extent]])
                overlay.box((*corner, *extent), (*PANEL[:3], 0.6), 0.3 * size)
                overlay.text(corner[0] + 0.3 * size, corner[1] + 0.98 * size, text[:40], size, WHITE)
                break
