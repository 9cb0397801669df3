"""The sun's depth map. It has a few tiles, so that actors far apart each keep a sharp share of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import moderngl
import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene.panes import looking
from gambol.screens.gl.context import UNITS
from gambol.screens.gl.figures import Figures
from puppets.bounds import extent, size
from puppets.rotations import Array

TILES = 4
TO_SUN = looking([-0.42, 0.8, 0.43], [0, 0, 0], [0, 0, 1], 1, (0, 0, 1, 1)).axes * [[1], [1], [-1]]
PENUMBRA = 0.013  # of a figure's size


@dataclass(frozen=True, eq=False)
class Tile:
    """A box in the sun's space around some of the figures."""

    names: list[str]
    low: Array
    high: Array
    penumbra: float

    def __or__(self, other: Tile) -> Tile:
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return Tile(self.names + other.names, low, high, min(self.penumbra, other.penumbra))

    @property
    def width(self) -> float:
        return float((self.high - self.low)[:2].max())


def tiles(figures: Sequence[ActorState], origin: Array) -> list[Tile]:
    """One for each actor on its own feet, with its rider; the nearest are merged until they are few enough."""
    groups: dict[str, Tile] = {}
    for figure in figures:
        puppet = figure.pose.puppet
        penumbra = PENUMBRA * size(puppet)
        low, high = extent(figure.pose, origin, TO_SUN)
        margin = 3 * penumbra + 0.05 * size(puppet) * figure.saddled
        tile = Tile([figure.name], low - margin, high + margin, penumbra)
        name = figure.rides or figure.name
        groups[name] = groups[name] | tile if name in groups else tile
    found = sorted(groups.values(), key=lambda tile: float(np.abs(tile.low + tile.high).max()))[: 6 * TILES]
    while len(found) > TILES:
        first, second = min(combinations(found, 2), key=lambda pair: (pair[0] | pair[1]).width)
        found = [tile for tile in found if tile not in (first, second)] + [first | second]
    return found


class Shadows:
    def __init__(self, context: moderngl.Context, side: int) -> None:
        self._side = side
        self._depth = context.depth_texture((TILES * side, side))
        self._depth.compare_func, self._depth.filter = "<=", (moderngl.LINEAR, moderngl.LINEAR)
        self._depth.repeat_x = self._depth.repeat_y = False
        self._target = context.framebuffer(depth_attachment=self._depth)

    def block(self, found: list[Tile]) -> Array:
        """(2, TILES, 4): `tile_low` and `tile_scale` of the shaders' Scene."""
        block = np.ones((2, TILES, 4))
        for number, tile in enumerate(found):
            block[0, number] = (
                *tile.low,
                min(max(tile.penumbra, tile.width / self._side), 0.2 * (tile.high - tile.low)[:2].min()),
            )
            block[1, number, :3] = 1 / (tile.high - tile.low)
        return block

    def cast(self, figures: Figures, found: list[Tile]) -> None:
        self._target.use()
        self._target.clear(depth=1.0)
        for number, tile in enumerate(found):
            self._target.viewport = number * self._side, 0, self._side, self._side
            figures.cast(number, tile.names)
        self._depth.use(UNITS["shadows"])
