"""What lies on the ground: footprints, and the soft shade that shows how near a foot is to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gambol.model.feet import OVALS, sole
from gambol.model.snapshot import PRINT_SECONDS, Snapshot
from gambol.scene import terrain
from gambol.scene.colours import leg_colour
from puppets import Puppet
from puppets.rotations import Array

SHADE_COLOUR, SHADE_OPACITY = (0.1, 0.16, 0.17), 0.3
SHADE_RADIUS = 0.11  # hip heights, under a planted foot; the shade is gone when the foot is two radii up
PRINT_OPACITY = 0.9  # for the first half of its life
PRINT_SQUARE = 0.62  # half the side of the square that a print is drawn in, in lengths of the print


@dataclass(frozen=True, eq=False)
class Marks:
    """Squares that lie flat on the ground, a row for each, with a shape painted in them."""

    middles: Array  # (n, 3) in the world
    across: Array  # (n, 3) from the middle to the left side
    along: Array  # (n, 3) and to the front
    colours: Array  # (n, 4) with the opacity
    ovals: Array  # (n, OVALS, 5) of a print, as `Sole.ovals` but in halves of the square; zeros for none, as in shade


def marks(snapshot: Snapshot, prints: bool) -> Marks:
    """The shade under each figure's feet; then, with `prints`, the footprints, oldest first."""
    # A row is x, z, heading in radians, half the square's side, the opacity, the colour and the ovals.
    rows = np.concatenate([np.zeros((0, 8 + 5 * OVALS)), *_shade(snapshot), *(_prints(snapshot) if prints else ())])
    rows = rows[rows[:, 4] > 0.004]
    x, z, heading, half = rows[:, :4].T
    height, east, north = terrain.tangent(snapshot.ground, x, z)
    sin, cos = half * np.sin(heading), half * np.cos(heading)
    across = np.column_stack([cos, cos * east - sin * north, -sin])
    along = np.column_stack([sin, sin * east + cos * north, cos])
    colours, ovals = rows[:, [5, 6, 7, 4]], rows[:, 8:].reshape(-1, OVALS, 5)
    return Marks(np.column_stack([x, height, z]), across, along, colours, ovals)


def _shade(snapshot: Snapshot) -> Iterator[Array]:
    for figure in snapshot.figures:
        puppet = figure.pose.puppet
        x, y, z = figure.pose.positions[[joint for leg in puppet.legs for joint in (leg.toe, leg.chain[-1])]].T
        radius = SHADE_RADIUS * puppet.hip_height
        above = np.clip((y - snapshot.ground.height(x, z)) / radius, 0, 2)
        rows = np.zeros((len(x), 8 + 5 * OVALS))
        rows[:, 0], rows[:, 1], rows[:, 3] = x, z, radius * (1 + 0.3 * above)
        rows[:, 4], rows[:, 5:8] = SHADE_OPACITY * (1 - above / 2) ** 2, SHADE_COLOUR
        yield rows


def _prints(snapshot: Snapshot) -> Iterator[Array]:
    """In the shapes of the feet that made them, and the colours of their legs."""
    falls = [fall for fall in snapshot.footfalls if snapshot.time - fall.time < PRINT_SECONDS]
    if falls:
        makers = {name: snapshot.puppet_of(name) for name in {fall.actor for fall in falls}}
        stamps = np.array([_stamp(makers[fall.actor], fall.leg) for fall in falls])
        x, _, z = np.array([fall.place for fall in falls]).T
        time, heading, size = np.array([(fall.time, fall.heading, fall.size) for fall in falls]).T
        opacity = PRINT_OPACITY * np.clip(2 * (1 - (snapshot.time - time) / PRINT_SECONDS), 0, 1)
        yield np.column_stack([x, z, np.radians(heading), PRINT_SQUARE * size, opacity, stamps])


@lru_cache(maxsize=256)
def _stamp(puppet: Puppet, leg: str) -> Array:
    """The leg's colour, and then its row of `Marks.ovals`."""
    ovals = sole(puppet, [each.name for each in puppet.legs].index(leg)).ovals / [*[PRINT_SQUARE] * 4, 1]
    return np.append(leg_colour(puppet, leg), np.pad(ovals, ((0, OVALS - len(ovals)), (0, 0))))
