"""Rows of small pictures of one figure, for the sheets of falls and jumps."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from gambol.model.snapshot import Snapshot
from gambol.scene.draw_list import draw_list
from gambol.scene.look import Look
from gambol.scene.panes import looking
from gambol.screens.film import making
from gambol.screens.film.sheet import INK, PAPER
from puppets.posing import yaw

WIDTH, DISTANCE = 1200, 9.0


@dataclass(frozen=True)
class Strip:
    """The camera keeps to the last figure, from `around` degrees to the left of +Z, and sees `span` metres."""

    moments: list[Snapshot]
    around: float
    span: float
    height: float
    title: str = ""


def sheet(path: Path, strips: list[Strip], columns: int = 6) -> None:
    cells = [(strip, moment) for strip in strips for moment in strip.moments]
    side = WIDTH // columns
    with making.studio() as renderer:
        renderer.begin((columns * side, -(-len(cells) // columns) * side), PAPER)
        for number, (strip, moment) in enumerate(cells):
            row, column = divmod(number, columns)
            target = moment.figures[-1].pose.centre_of_mass * [1, 0, 1] + np.array([0, strip.height, 0])
            eye, fov = target + DISTANCE * yaw(strip.around) @ [0, 0.14, 1], np.degrees(strip.span / DISTANCE)
            pane = looking(eye, target, [0, 1, 0], fov, (column * side, row * side, side - 2, side - 2))
            renderer.draw(draw_list(moment, Look(grain=0, prints=False), eye, target), [pane])
            label = strip.title if strip.title and moment is strip.moments[0] else f"{moment.time:.2f} s"
            renderer.overlay.text(column * side + 6, row * side + 16, label, 12, INK, bold=True)
        renderer.finish()
        Image.fromarray(renderer.read()).save(path, "PNG")
