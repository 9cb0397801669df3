"""Drawing a draw list with OpenGL, through any number of panes of one picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import moderngl
import numpy as np

from gambol.scene.draw_list import DrawList
from gambol.scene.framing import CORNERS
from gambol.scene.panes import Pane
from gambol.screens.gl import shadows
from gambol.screens.gl.canvas import RenderTarget
from gambol.screens.gl.figures import Figures
from gambol.screens.gl.herds import Herds
from gambol.screens.gl.overlay import Overlay
from gambol.screens.gl.scenery import REACH, Scenery
from puppets.bounds import extent, size
from puppets.rotations import Array

SURROUND = (0.07, 0.08, 0.1)  # where no pane is
STANDOFF = 0.035  # of a puppet's size: how far its skin and tack may stand off from its blobs
SOLID = moderngl.DEPTH_TEST | moderngl.CULL_FACE

# The uniform block of shaders/scene.glsl. Its matrices go by columns.
SCENE = np.dtype(
    [
        ("to_clip", "f4", (4, 4)),
        ("to_sun", "f4", (4, 4)),
        ("eye", "f4", 4),
        ("weather", "f4", 4),
        ("tiles", "f4", (2, shadows.TILES, 4)),
    ]
)


class Renderer:
    """`begin`, then `draw` scenes and paint on `overlay`, then `finish`; then `read` the picture or `show` it.

    `fast` is for a CPU that must keep up with a show: it lights vertices, and takes fewer samples of everything.
    """

    def __init__(self, context: moderngl.Context, fast: bool = False) -> None:
        context.gc_mode = "context_gc"
        self.context = context
        defines = ("FAST",) if fast else ()
        self._canvas = RenderTarget(context, fast)
        self._figures, self._scenery = Figures(context, defines), Scenery(context, defines)
        self._herds = Herds(context, defines)
        self._shadows = shadows.Shadows(context, 256 if fast else 768)
        self._scene = context.buffer(reserve=SCENE.itemsize, dynamic=True)
        self.overlay = Overlay(context)

    def begin(self, size: tuple[int, int], background: tuple[float, float, float] = SURROUND, scale: float = 1) -> None:
        """`scale` is the overlay's pixels to the point."""
        self._canvas.clear(size, background)
        self.overlay.begin(size, scale)
        self.context.gc()

    def draw(self, items: DrawList, panes: Sequence[Pane], floor: Callable[[], None] = lambda: None) -> None:
        """`floor` may draw something of its own under the figures, such as the lab's treadmill."""
        origin, scenic, distance = panes[0].eye, items.look.paper is None, items.distance
        reach = REACH * max(1.0, distance / 14)
        near = min(distance / 40, 0.12 * reach / REACH)
        tiles = shadows.tiles(items.figures, origin)
        scene = np.zeros(1, SCENE)
        scene["to_sun"][0, :3, :3], scene["tiles"] = shadows.TO_SUN.T, self._shadows.block(tiles)
        scene["weather"] = scenic / (0.8 * reach), len(tiles), 1.5 * distance, 0
        self._scene.bind_to_uniform_block(0)
        self._scene.write(scene.tobytes())

        self._figures.pose(items, origin)
        if scenic:
            self._scenery.lay(items, origin, reach)
        self.context.enable_only(SOLID)
        self._shadows.cast(self._figures, tiles)

        for pane in panes:
            scene["to_clip"] = pane.matrix(origin, near, 2 * reach).T
            scene["eye"] = *(pane.eye - origin), pane.glass == "red"
            self._scene.write(scene.tobytes())
            self._canvas.enter(pane)
            self.context.enable_only(SOLID)
            self._figures.draw()
            self._herds.draw(items, origin, pane)
            if scenic:
                self._scenery.draw(pane, len(tiles))
                self._herds.draw_shadows()
            self._herds.draw_faded()
            floor()
            self._figures.draw_ghosts()
            if items.crowds or items.props.shapes or items.ghosts or (scenic and self._scenery.has_edges):
                self._canvas.jagged.append(pane.box)
            else:
                for pose in (figure.pose for figure in items.figures if not self._canvas.samples):
                    low, high = extent(pose, pane.eye, pane.axes)
                    corners = low + CORNERS * (high - low) + (2 * CORNERS - 1) * STANDOFF * size(pose.puppet)
                    self.soften(pane, pane.eye + corners @ pane.axes)

    def soften(self, pane: Pane, points: Array) -> None:
        """Have the edges smoothed in the box round some points of the world. A CPU cannot afford the whole picture."""
        whole, pixels = np.cumsum(np.reshape(pane.box, (2, 2)), axis=0), pane.pixels(points)
        pixels = whole if np.isnan(pixels).any() else pixels.clip(*whole)
        self._canvas.jagged.append((*pixels.min(axis=0), *np.ptp(pixels, axis=0)))

    def finish(self) -> None:
        """Smooth the edges, and lay the overlay on top."""
        self._canvas.resolve()
        self.overlay.draw()

    def read(self) -> Array:
        """(height, width, 3) bytes, top row first."""
        return self._canvas.read()

    def show(self) -> None:
        """Copy the picture to the context's window."""
        self.context.copy_framebuffer(self.context.screen, self._canvas.picture)
