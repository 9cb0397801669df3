"""The pixels that are drawn into, and the smoothing of their edges."""

from __future__ import annotations

import moderngl
import numpy as np

from gambol.scene.panes import Box, Pane
from gambol.screens.gl.context import CORNERS, UNITS, bind, program, put, refill
from puppets.errors import GambolError
from puppets.rotations import Array

GLASSES = {None: (True, True, True, True), "red": (True, False, False, True), "cyan": (False, True, True, True)}


class RenderTarget:
    """Scenes go into `scene`, which `resolve` turns into `picture`.

    Edges are multisampled; or if `fast`, filtered afterwards, and only within the boxes listed in `jagged`.
    """

    def __init__(self, context: moderngl.Context, fast: bool) -> None:
        self._context, self.size = context, (0, 0)
        self.samples = 0 if fast else min(4, context.max_samples)
        self.jagged: list[Box] = []
        self._boxes = context.buffer(reserve=16, dynamic=True)
        corners = context.buffer(CORNERS), "2f", "corner"
        self._filter = bind(program(context, "smooth"), corners, (self._boxes, "4f/i", "box"))

    def clear(self, size: tuple[int, int], colour: tuple[float, float, float]) -> None:
        if size != self.size:
            self._resize(size)
        self.scene.use()
        self.scene.clear(*colour, 1.0)
        self.jagged = []

    def enter(self, pane: Pane) -> None:
        """Draw through `pane` from now on."""
        if pane.glass == "cyan":  # the other eye has left its depths here
            self.scene.color_mask = False, False, False, False
            self.scene.clear(viewport=self._from_below(pane.box))
        self.scene.color_mask = GLASSES[pane.glass]
        self.scene.viewport = self._from_below(pane.box)
        self.scene.use()  # last, as only this passes the mask on to OpenGL

    def resolve(self) -> None:
        """Make `picture`, and draw on that from now on."""
        self.scene.color_mask = GLASSES[None]
        self._context.copy_framebuffer(self.picture, self.scene)
        self.picture.use()
        if self.jagged and isinstance(self._colour, moderngl.Texture):
            self._colour.use(UNITS["canvas"])
            self._context.enable_only(moderngl.NOTHING)
            refill(self._boxes, np.array(self.jagged, "f4"))
            self._filter.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(self.jagged))

    def read(self) -> Array:
        pixels = np.frombuffer(self.picture.read(components=4), np.uint8).reshape(self.size[1], self.size[0], 4)
        return np.ascontiguousarray(pixels[::-1, :, :3])

    def _from_below(self, box: Box) -> Box:
        return box[0], self.size[1] - box[1] - box[3], box[2], box[3]

    def _resize(self, size: tuple[int, int]) -> None:
        context, words = self._context, f"a picture of {size[0]}x{size[1]}"
        limit = min(context.info["GL_MAX_RENDERBUFFER_SIZE"], *context.info["GL_MAX_VIEWPORT_DIMS"])
        if max(size) > limit:
            raise GambolError(f"{words} is past this graphics driver's limit of {limit} pixels a side")
        try:
            self._colour: moderngl.Texture | moderngl.Renderbuffer
            if self.samples:
                self._colour = context.renderbuffer(size, samples=self.samples)
            else:
                self._colour = context.texture(size, 4)
                self._colour.repeat_x = self._colour.repeat_y = False
            self.scene = context.framebuffer(self._colour, context.depth_renderbuffer(size, samples=self.samples))
            self.picture = context.framebuffer(context.renderbuffer(size))
        except moderngl.Error:
            raise GambolError(f"the graphics driver has no room for {words}") from None
        put(self._filter.program, texel=(1 / size[0], 1 / size[1]))
        self.size = size
