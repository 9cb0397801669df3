"""Drawing a draw list with OpenGL, through any number of panes of one picture."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

import moderngl
import numpy as np

from gambol.scene.draw_list import DrawList
from gambol.scene.panes import Pane
from gambol.screens.gl import shadows
from gambol.screens.gl.canvas import RenderTarget
from gambol.screens.gl.figures import Figures
from gambol.screens.gl.herds import Herds
from gambol.screens.gl.overlay import Overlay
from gambol.screens.gl.scenery import REACH, Scenery
from puppets.rotations import Array

SURROUND = (0.07, 0.08, 0.1)  # where no pane is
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
    `flush` has the driver start on what it has been given so far, while Python goes on.
    """

    def __init__(self, context: moderngl.Context, fast: bool = False, flush: Callable[[], None] = lambda: None) -> None:
        context.gc_mode = "context_gc"
        self.context, self._fast, self._flush = context, fast, flush
        defines = ("FAST",) if fast else ()
        self._canvas = RenderTarget(context, fast)
        self._figures, self._scenery = Figures(context, defines), Scenery(context, defines)
        self._herds = Herds(context, defines)
        self._shadows = shadows.Shadows(context, 160 if fast else 768)
        self._scene = context.buffer(reserve=SCENE.itemsize, dynamic=True)
        self.overlay = Overlay(context)
        self.waited = 0.0  # seconds for which this picture has waited for its scenes' pixels and skins

    def begin(
        self,
        size: tuple[int, int],
        background: tuple[float, float, float] = SURROUND,
        scale: float = 1,
        resolution: float = 1,
    ) -> None:
        """`scale` is the overlay's pixels to the point. Scenes that are only to be shown may have less `resolution`."""
        self._canvas.clear(size, background, resolution)
        self.waited = 0.0
        self.overlay.begin(size, scale)
        self.context.gc()

    def draw(self, items: DrawList, panes: Sequence[Pane], floor: Callable[[], None] = lambda: None) -> None:
        """`floor` may draw something of its own under the figures, such as the lab's treadmill."""
        origin, scenic, distance = panes[0].eye, items.look.paper is None, items.distance
        reach = REACH * max(1.0, distance / 14)
        clear, hazy = 1.5 * distance, 0.8 * reach  # metres before the haze begins, and through it until all is hidden
        near = min(distance / 40, 0.12 * reach / REACH)
        tiles = shadows.tiles(items.figures, origin)
        scene = np.zeros(1, SCENE)
        scene["to_sun"][0, :3, :3], scene["tiles"] = shadows.TO_SUN.T, self._shadows.block(tiles)
        scene["weather"] = scenic / hazy, len(tiles), clear, 0
        self._scene.bind_to_uniform_block(0)
        if scenic:
            self._scenery.lay(items, origin, reach)

        # Ground and sky are sent off ahead of the figures: on a CPU, other cores fill them in while skins are bent.
        for pane in panes:
            scene["to_clip"] = pane.matrix(origin, near, 2 * reach).T
            scene["eye"] = *(pane.eye - origin), pane.glass == "red"
            self._scene.write(scene.tobytes())
            self._canvas.enter(pane)
            if scenic:
                self._scenery.draw_ground()
                self._flush()
            if pane is panes[0]:
                self._figures.pose(items, origin)
                self.context.enable_only(SOLID)
                self._shadows.cast(self._figures, tiles)
                self._canvas.scene.use()
                if self._fast:  # a CPU must have the shadows before it lights a vertex, so here the wait is timed
                    self._wait()
            if scenic:
                self._scenery.draw_sky(pane)
                self._flush()
            self.context.enable_only(SOLID)
            start = time.perf_counter()
            self._figures.draw(pane, self._canvas.resolution)
            self.waited += time.perf_counter() - start  # a CPU bends the skins here, and they too thin with the pixels
            self._herds.draw(items, origin, pane, clear + hazy if scenic else 2 * reach)
            if scenic:
                self._scenery.draw_marks(len(tiles))
                self._herds.draw_shadows()
            self._herds.draw_faded()
            floor()
            self._figures.draw_ghosts()
            if items.crowds or items.props.shapes or items.ghosts or (scenic and self._scenery.has_edges):
                self._canvas.soften(pane)
            elif items.figures and not self._canvas.samples:
                self._canvas.soften(pane, self._figures.boxes())
        self._flush()

    def soften(self, pane: Pane, points: Array) -> None:
        """Have the edges smoothed in the box round some points of the world. A CPU cannot afford the whole picture."""
        self._canvas.soften(pane, points[None])

    def finish(self) -> None:
        """Nothing more will be drawn."""
        self.overlay.end()

    def read(self) -> Array:
        """(height, width, 3) bytes, top row first."""
        self._canvas.resolve()
        self.overlay.draw()
        return self._canvas.read()

    def show(self) -> None:
        """Start to put the picture in the context's window. The overlay goes on at the window's own resolution."""
        self._wait()
        self._canvas.resolve()
        self._canvas.show()
        self.overlay.draw()
        self._flush()

    def _wait(self) -> None:
        start = time.perf_counter()
        self.context.finish()
        self.waited += time.perf_counter() - start
