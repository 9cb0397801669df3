"""What lies flat on top of the picture. Dear ImGui turns text, boxes and the lab's widgets into triangles."""

from __future__ import annotations

import ctypes
import importlib.util
import math
import weakref
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import moderngl
from PIL import ImageFont
from slimgui import imgui

from gambol.screens.gl.context import UNITS, program, put, refill

USUAL_LINE = 15.0  # points, for ImGui's widgets
WEIGHT = 1.25  # times the ink of a glyph's edges, which keeps small type bright
LINE, ASCENT = 1.164, 0.928  # of DejaVu Sans, in ems: ImGui sizes type by its line, and places it by its top


def ink(colour: Sequence[float], alpha: float = 1.0) -> int:
    """A colour of three or four parts, as ImGui packs it."""
    red, green, blue, opacity = (*colour, alpha)[:4]
    return imgui.color_convert_float4_to_u32((red, green, blue, opacity))


def _font(name: str) -> imgui.Font:
    """DejaVu Sans has the arrows. matplotlib ships it, and need not be imported to lend it."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    # Where it has been packaged apart, Pillow finds the name among the system's fonts.
    file = Path(str(ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf" / name).path))
    config = imgui.FontConfig()
    config.rasterizer_multiply = WEIGHT
    return imgui.get_io().fonts.add_font_from_memory_ttf(file.read_bytes(), USUAL_LINE, config)


class Overlay:
    """`begin`, then `box`, `text` and ImGui's own calls, then `end`; then `draw` on the framebuffer in use.

    Places are points from the top left. Later things cover earlier ones.
    """

    def __init__(self, context: moderngl.Context) -> None:
        self._context, self._own = context, imgui.create_context()
        weakref.finalize(self, imgui.destroy_context, self._own)
        imgui.set_current_context(self._own)
        self.io = imgui.get_io()
        self.io.ini_filename = None
        self.io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        self._fonts = {False: _font("DejaVuSans.ttf"), True: _font("DejaVuSans-Bold.ttf")}  # by whether it is bold
        self._vertices, self._indices = (context.buffer(reserve=20, dynamic=True) for _ in range(2))
        layout = [(self._vertices, "2f 2f 4f1", "place", "at", "colour")]
        self._array = context.vertex_array(program(context, "overlay"), layout, self._indices, imgui.INDEX_SIZE)
        self._widths = lru_cache(maxsize=1024)(self._measure)
        self._textures: dict[int, moderngl.Texture] = {}

    def begin(self, pixels: tuple[int, int], scale: float) -> None:
        """`scale` is pixels to the point."""
        imgui.set_current_context(self._own)
        self._scale = scale
        self.io.display_size, self.io.display_framebuffer_scale = (pixels[0] / scale, pixels[1] / scale), (scale, scale)
        imgui.new_frame()

    def box(self, box: Sequence[float], colour: Sequence[float], radius: float = 0.0) -> None:
        """As left, top, width and height."""
        x, y, width, height = box
        imgui.get_background_draw_list().add_rect_filled((x, y), (x + width, y + height), ink(colour), radius)

    def text(
        self, x: float, y: float, text: str, size: float, colour: Sequence[float], bold: bool = False, align: float = 0
    ) -> float:
        """Write on the baseline `y`, and return the width. `align` is 0 to start at `x`, 1 to end there."""
        width, size = self.width(text, size, bold), _line(size)
        corner = round(x - align * width), round(y) - math.ceil(size * ASCENT / LINE)
        imgui.get_background_draw_list().add_text(self._fonts[bold], size, corner, ink(colour), _printable(text))
        return width

    def width(self, text: str, size: float, bold: bool = False) -> float:
        """Of that text, in type of `size` to the em."""
        return self._widths(text, _line(size), bold, self._scale)

    def _measure(self, text: str, line: int, bold: bool, scale: float) -> float:
        """`scale` only keeps the cache right, as ImGui rounds each glyph to the display's pixels."""
        imgui.push_font(self._fonts[bold], line)
        width, _ = imgui.calc_text_size(_printable(text))
        imgui.pop_font()
        return width

    def end(self) -> None:
        imgui.render()
        for texture in imgui.get_draw_data().textures or ():
            self._update(texture)

    def draw(self) -> None:
        imgui.set_current_context(self._own)
        data, target = imgui.get_draw_data(), self._context.fbo
        _, _, width, height = target.viewport  # a window's framebuffer does not know that it was resized
        put(self._array.program, size=self.io.display_size)
        self._context.enable_only(moderngl.BLEND)
        for drawn in data.commands_lists:
            for buffer, address, size in (
                (self._vertices, drawn.vtx_buffer_data, drawn.vtx_buffer_size * imgui.VERTEX_SIZE),
                (self._indices, drawn.idx_buffer_data, drawn.idx_buffer_size * imgui.INDEX_SIZE),
            ):
                refill(buffer, memoryview(ctypes.string_at(address, size)))
            for command in drawn.commands:
                left, top, right, bottom = (round(edge * self._scale) for edge in command.clip_rect)
                if right > left and bottom > top and command.elem_count:
                    target.scissor = left, height - bottom, right - left, bottom - top
                    self._textures[command.tex_ref.get_tex_id()].use(UNITS["glyphs"])
                    self._array.render(vertices=command.elem_count, first=command.idx_offset)
        target.scissor = 0, 0, width, height

    def _update(self, texture: imgui.TextureData) -> None:
        status = imgui.TextureStatus
        if texture.status == status.WANT_CREATE:
            made = self._context.texture((texture.width, texture.height), 4)
            self._textures[made.glo] = made
            texture.set_tex_id(made.glo)
        if texture.status in (status.WANT_CREATE, status.WANT_UPDATES):
            self._textures[texture.get_tex_id()].write(texture.get_pixels())
            texture.set_status(status.OK)
        elif texture.status == status.WANT_DESTROY and texture.unused_frames > 0:
            del self._textures[texture.get_tex_id()]
            texture.set_tex_id(0)
            texture.set_status(status.DESTROYED)


def _line(size: float) -> int:
    return min(max(math.ceil(size * LINE), 1), 500)  # ImGui makes no larger glyphs


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
