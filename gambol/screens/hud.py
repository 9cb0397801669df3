"""Laying the readout, the help and the names of joints out over a picture. Lengths are points, times a scale."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np

from gambol.scene.keys import Row
from gambol.scene.labels import Labels
from gambol.scene.panes import Box, Pane
from gambol.scene.readout import Readout, Track
from gambol.screens.gl.overlay import Overlay

PANEL = (0.07, 0.1, 0.14, 0.74)
WHITE, DIM, FAINT = (1.0, 1.0, 1.0), (0.76, 0.82, 0.88), (1.0, 1.0, 1.0, 0.13)
AMBER = (1.0, 0.83, 0.38)
MARGIN, PAD, WIDTH, ROUND = 16, 14, 300, 10


def scale_for(area: Box, density: float = 1.0) -> float:
    """Pixels to the point: type grows with the picture, but stays legible in a small one while it fits."""
    _, _, width, height = area
    return min(max(min(width / 1280, height / 720), 0.75 * density), width / 520, height / 400)


def subject_shift(area: Box, scale: float) -> int:
    """How many pixels to the right the subject should stand, to be clear of the panels in a small picture."""
    width = area[2]
    return round(min(max((WIDTH + MARGIN) * scale - 0.26 * width, 0), 0.11 * width)) * (width > area[3])


def draw(overlay: Overlay, readout: Readout, area: Box, scale: float, corner: bool = False) -> None:
    """With `corner`, the figures go at the bottom with the diagram, where an unfolded CAVE leaves room."""
    left, top, width, height = area
    x, bottom, middle = left + MARGIN * scale, top + height - MARGIN * scale, left + width / 2
    if readout.tracks:
        bottom -= _diagram(overlay, readout.tracks, x, bottom, scale) + 8 * scale
    _figures(overlay, readout, x, bottom - 108 * scale if corner else top + MARGIN * scale, scale)
    edge = left + width - MARGIN * scale
    if readout.hint:
        low = width > 620 * scale
        y = top + height - (MARGIN + 26) * scale if low else top + MARGIN * scale + 116 * scale
        _pill(overlay, readout.hint, edge if low else x, y, 13 * scale, DIM, align=float(low))
    if readout.status:
        _pill(overlay, readout.status, edge, top + MARGIN * scale, 16 * scale, AMBER, align=1, bold=True)
    lines = textwrap.wrap(readout.notice, max(int(width / (9.5 * scale)) - 4, 8))[:4]
    for number, line in enumerate(reversed(lines)):
        clear = overlay.width(max(lines, key=len), 15 * scale) < width - 2 * (WIDTH + 2 * MARGIN + 14) * scale
        y = (top + height - MARGIN * scale if clear else bottom - 116 * scale * corner) - (30 + 32 * number) * scale
        _pill(overlay, line, middle, y, 15 * scale, AMBER, align=0.5)
    if readout.help:
        _help(overlay, readout.help, area, scale)


def _pill(
    overlay: Overlay,
    text: str,
    x: float,
    top: float,
    size: float,
    colour: Sequence[float],
    align: float,
    bold: bool = False,
) -> None:
    width = overlay.width(text, size, bold) + 1.8 * size
    overlay.box((x - align * width, top, width, 2 * size), PANEL, size)
    overlay.text(x - align * width + 0.9 * size, top + 1.36 * size, text, size, colour, bold)


def _cut(overlay: Overlay, text: str, size: float, room: float, bold: bool = False) -> str:
    text = text[:80]
    while len(text) > 1 and overlay.width(text, size, bold) > room:
        text = text[:-2] + "…"
    return text


def _figures(overlay: Overlay, readout: Readout, left: float, top: float, scale: float) -> None:
    overlay.box((left, top, WIDTH * scale, 108 * scale), PANEL, ROUND * scale)
    x, room = left + PAD * scale, (WIDTH - 2 * PAD) * scale
    who = readout.actor if readout.title == readout.actor else f"{readout.title} · {readout.actor}"
    overlay.text(x, top + 23 * scale, _cut(overlay, who, 13 * scale, room), 13 * scale, DIM)
    gait = readout.gait[:1].upper() + readout.gait[1:]
    overlay.text(x, top + 51 * scale, _cut(overlay, gait, 23 * scale, room, True), 23 * scale, WHITE, bold=True)
    for (name, value), offset in zip(readout.figures, (0, 108, 196), strict=False):
        overlay.text(x + offset * scale, top + 74 * scale, name, 12 * scale, DIM)
        overlay.text(x + offset * scale, top + 94 * scale, value, 16 * scale, WHITE)


def _diagram(overlay: Overlay, tracks: Sequence[Track], left: float, bottom: float, scale: float) -> float:
    """Returns its height."""
    pitch, bar = round(18 * scale), max(round(11 * scale), 1)
    height = pitch * (len(tracks) - 1) + bar + 2 * PAD * scale
    overlay.box((left, bottom - height, WIDTH * scale, height), PANEL, ROUND * scale)
    start, length = left + 86 * scale, (WIDTH - 86 - PAD) * scale
    for number, track in enumerate(tracks):
        y = round(bottom - height + PAD * scale) + number * pitch
        label = _cut(overlay, track.label, 12 * scale, 68 * scale)
        overlay.text(left + PAD * scale, y + bar - scale, label, 12 * scale, DIM)
        overlay.box((start, y, length, bar), FAINT, 3 * scale)
        for down, up in track.stances:
            overlay.box((start + down * length, y, (up - down) * length, bar), track.colour, 3 * scale)
    return height


def _help(overlay: Overlay, rows: Sequence[Row], area: Box, scale: float) -> None:
    left, top, width, height = area
    wide, tall = 450, 24 * len(rows) + 2 * PAD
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


def labels(overlay: Overlay, names: Labels, pane: Pane, scale: float) -> None:
    """Write each beside its point, for as many as there is room."""
    size = max(11 * scale, 9)
    low, high = np.array(pane.box[:2]), np.add(pane.box[:2], pane.box[2:])
    taken = np.zeros((0, 4))
    for text, point in zip(names.texts, pane.pixels(names.places), strict=True):
        extent = np.array([overlay.width(text[:40], size) + 0.6 * size, 1.3 * size])
        for anchor in ((0, 0.5), (1, 0.5), (0.5, 1), (0.5, 0)):
            corner = point - extent * anchor + size * (0.5 - np.array(anchor))
            clashes = ((corner < taken[:, 2:]) & (corner + extent > taken[:, :2])).all(axis=1).any()
            if (corner >= low).all() and (corner + extent <= high).all() and not clashes:
                taken = np.vstack([taken, [*corner, *corner + extent]])
                overlay.box((*corner, *extent), (*PANEL[:3], 0.6), 0.3 * size)
                overlay.text(corner[0] + 0.3 * size, corner[1] + 0.98 * size, text[:40], size, WHITE)
                break
