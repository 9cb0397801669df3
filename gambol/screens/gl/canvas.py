"""The pixels that are drawn into, the smoothing of their edges, and their way to the screen."""

from __future__ import annotations

import moderngl
import numpy as np

from gambol.scene.panes import Box, Pane
from gambol.screens.gl.context import CORNERS, UNITS, bind, program, put, refill
from puppets.errors import GambolError
from puppets.rotations import Array

GLASSES = {None: (True, True, True, True), "red": (True, False, False, True), "cyan": (False, True, True, True)}
CELL = 12  # pixels a side of the squares in which edges are filtered


class RenderTarget:
    """Scenes go into `scene`, which `resolve` turns into `picture`.

    Edges are multisampled; or if `fast`, filtered afterwards, and only within the boxes given to `soften`.
    Boxes are in the pixels of the whole picture, even when fewer are drawn.
    """

    def __init__(self, context: moderngl.Context, fast: bool) -> None:
        self._context, self.size = context, (0, 0)
        self.samples = 0 if fast else min(4, context.max_samples)
        self._cells = context.buffer(reserve=8, dynamic=True)
        self._filter = bind(program(context, "smooth"), (self._cells, "2f", "middle"))
        self._unfiltered = context.sampler(repeat_x=False, repeat_y=False, filter=(moderngl.NEAREST, moderngl.NEAREST))
        self._stretch = bind(program(context, "stretch"), (context.buffer(CORNERS[:3]), "2f", "corner"))

    def clear(self, whole: tuple[int, int], colour: tuple[float, float, float], resolution: float) -> None:
        """Start a picture of the size `whole`, which is drawn at `resolution` times its width and height."""
        size = max(round(whole[0] * resolution), 1), max(round(whole[1] * resolution), 1)
        if size != self.size:
            self._resize(size)
        self._whole, self._shrink = whole, np.tile(np.divide(size, whole), 2)
        self.resolution = resolution
        self.scene.use()
        self.scene.clear(*colour, 1.0)
        self._jagged: list[Array] = []

    def enter(self, pane: Pane) -> None:
        """Draw through `pane` from now on."""
        if pane.glass == "cyan":  # the other eye has left its depths here
            self.scene.color_mask = False, False, False, False
            self.scene.clear(viewport=self._from_below(pane.box))
        self.scene.color_mask = GLASSES[pane.glass]
        self.scene.viewport = self._from_below(pane.box)
        self.scene.use()  # last, as only this passes the mask on to OpenGL

    def soften(self, pane: Pane, shapes: Array | None = None) -> None:
        """Have the edges filtered in the box round each of `shapes` (n, point, 3), or else in all of `pane`."""
        whole = np.cumsum(np.reshape(pane.box, (2, 2)), axis=0)
        boxes = whole[None]
        if shapes is not None:
            pixels = pane.pixels(shapes.swapaxes(0, 1))
            behind = np.isnan(pixels[..., 0])
            boxes = np.stack([pixels.min(axis=0) - 2, pixels.max(axis=0) + 2], axis=1).clip(*whole)
            boxes[behind.any(axis=0)] = whole
            boxes = boxes[~behind.all(axis=0)]
        self._jagged.append(boxes.reshape(-1, 4))

    def resolve(self) -> None:
        """Make `picture`, and draw on that from now on."""
        self.scene.color_mask = GLASSES[None]
        self._context.copy_framebuffer(self.picture, self.scene)
        self.picture.use()
        if self._jagged and isinstance(self._colour, moderngl.Texture):
            middles = _cells(np.concatenate(self._jagged) * self._shrink, self.size)
            refill(self._cells, middles)
            self._colour.use(UNITS["canvas"])
            self._colour.use(UNITS["texels"])
            self._unfiltered.use(UNITS["texels"])
            self._context.enable_only(moderngl.PROGRAM_POINT_SIZE)
            self._filter.render(moderngl.POINTS, vertices=len(middles))

    def show(self) -> None:
        """Stretch `picture` over the context's window, and draw on that from now on."""
        screen = self._context.screen
        screen.viewport = screen.scissor = 0, 0, *self._whole
        screen.use()
        self._smoothed.filter = (moderngl.NEAREST if self.size == self._whole else moderngl.LINEAR,) * 2
        self._smoothed.use(UNITS["canvas"])
        self._context.enable_only(moderngl.NOTHING)
        self._stretch.render()

    def read(self) -> Array:
        pixels = np.frombuffer(self.picture.read(components=4), np.uint8).reshape(self.size[1], self.size[0], 4)
        return np.ascontiguousarray(pixels[::-1, :, :3])

    def _from_below(self, box: Box) -> Box:
        """Edges are rounded, not sizes, so that neighbours leave no gap."""
        edges = self._shrink * (box[0], box[1], box[0] + box[2], box[1] + box[3])
        left, top, right, bottom = map(round, edges.tolist())
        return left, self.size[1] - bottom, right - left, bottom - top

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
                self._colour = _texture(context, size)
            self.scene = context.framebuffer(self._colour, context.depth_renderbuffer(size, samples=self.samples))
            self._smoothed = _texture(context, size)
            self.picture = context.framebuffer(self._smoothed)
        except moderngl.Error:
            raise GambolError(f"the graphics driver has no room for {words}") from None
        put(self._filter.program, texel=(1 / size[0], 1 / size[1]), cell=CELL)
        self.size = size


def _texture(context: moderngl.Context, size: tuple[int, int]) -> moderngl.Texture:
    texture = context.texture(size, 4)
    texture.repeat_x = texture.repeat_y = False
    return texture


def _cells(boxes: Array, size: tuple[int, int]) -> Array:
    """(n, 2): the middles of the cells that `boxes` (box, 4) touch, each as its left, top, right and bottom."""
    touched = np.zeros((size[1] // CELL + 1, size[0] // CELL + 1), bool)
    for left, top, right, bottom in (boxes // CELL).astype(int).tolist():
        touched[top : bottom + 1, left : right + 1] = True
    middles = np.argwhere(touched)[:, ::-1] * CELL + CELL // 2
    return np.minimum(middles, np.subtract(size, 1)).astype("f4", order="C")  # a point outside would be left out
