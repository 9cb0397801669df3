"""Dear ImGui, fed by pygame's events and drawn by moderngl."""

from __future__ import annotations

import ctypes
import string

import moderngl
import pygame
from slimgui import imgui

from gambol.screens.gl.context import UNITS, program, put
from gambol.screens.lab import theme
from gambol.screens.lab.treadmill import SHADERS
from gambol.screens.window.layouts import latin_key

KEYS = {
    **{ord(letter): imgui.Key[f"KEY_{letter.upper()}"] for letter in string.ascii_lowercase + string.digits},
    **{getattr(pygame, f"K_{name}"): imgui.Key[f"KEY_{name}_ARROW"] for name in ("LEFT", "RIGHT", "UP", "DOWN")},
    **{
        getattr(pygame, f"K_{name}"): imgui.Key[f"KEY_{name}"]
        for name in ("TAB", "HOME", "END", "DELETE", "BACKSPACE", "SPACE", "ESCAPE")
    },
    pygame.K_RETURN: imgui.Key.KEY_ENTER,
    pygame.K_KP_ENTER: imgui.Key.KEY_KEYPAD_ENTER,
}
MODIFIERS = {
    imgui.Key.MOD_CTRL: pygame.KMOD_CTRL,
    imgui.Key.MOD_SHIFT: pygame.KMOD_SHIFT,
    imgui.Key.MOD_ALT: pygame.KMOD_ALT,
    imgui.Key.MOD_SUPER: pygame.KMOD_GUI,
}
BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1, pygame.BUTTON_MIDDLE: 2}
SMALLEST = (900, 600)  # points; in a smaller window everything shrinks


class Gui:
    """`begin`, then ImGui's calls, then `draw` on top of the framebuffer in use."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context, self._own = context, imgui.create_context()
        self.io = imgui.get_io()
        self.io.ini_filename = None
        self.io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        theme.apply()
        self._vertices, self._indices = (
            context.buffer(reserve=20, dynamic=True),
            context.buffer(reserve=6, dynamic=True),
        )
        shader = program(context, str(SHADERS / "gui"))
        layout = [(self._vertices, "2f 2f 4f1", "place", "at", "colour")]
        self._array = context.vertex_array(shader, layout, self._indices, imgui.INDEX_SIZE)
        # The modifiers of each key's last press. In a slow frame Ctrl may be up again before ImGui tells of the key.
        self.held_with: dict[imgui.Key, int] = {}
        self._textures: dict[int, moderngl.Texture] = {}
        self.scale = self._shrink = 1.0  # pixels to the point, and the window's units to the point

    def handle(self, event: pygame.Event) -> None:
        io = self.io
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            io.add_mouse_pos_event(event.pos[0] / self._shrink, event.pos[1] / self._shrink)
            if event.type != pygame.MOUSEMOTION and event.button in BUTTONS:
                io.add_mouse_button_event(BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN)
        elif event.type == pygame.MOUSEWHEEL:
            # Not `precise_y`: pygame drops a trackpad's events between whole notches.
            io.add_mouse_wheel_event(-event.x, event.y)
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            for key, mask in MODIFIERS.items():
                io.add_key_event(key, bool(event.mod & mask))
            if (pressed := KEYS.get(latin_key(event))) is not None:
                if event.type == pygame.KEYDOWN:
                    self.held_with[pressed] = event.mod
                io.add_key_event(pressed, event.type == pygame.KEYDOWN)
        elif event.type == pygame.TEXTINPUT:
            io.add_input_characters_utf8(event.text)
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.WINDOWFOCUSLOST):
            io.add_focus_event(event.type == pygame.WINDOWFOCUSGAINED)

    def begin(self, pixels: tuple[int, int], density: float, elapsed: float) -> tuple[float, float]:
        """Returns the window's size in points."""
        self.scale = max(min(density, pixels[0] / SMALLEST[0], pixels[1] / SMALLEST[1]), 0.1)
        self._shrink, size = self.scale / density, (pixels[0] / self.scale, pixels[1] / self.scale)
        self.io.display_size, self.io.display_framebuffer_scale = size, (self.scale, self.scale)
        self.io.delta_time = min(max(elapsed, 1e-4), 0.1)  # a slow frame must not look like a key held down
        imgui.new_frame()
        return size

    def draw(self) -> None:
        imgui.render()
        data, target = imgui.get_draw_data(), self._context.fbo
        for texture in data.textures or ():
            self._update(texture)
        put(self._array.program, size=self.io.display_size)
        self._context.enable_only(moderngl.BLEND)
        for drawn in data.commands_lists:
            for buffer, address, size in (
                (self._vertices, drawn.vtx_buffer_data, drawn.vtx_buffer_size * imgui.VERTEX_SIZE),
                (self._indices, drawn.idx_buffer_data, drawn.idx_buffer_size * imgui.INDEX_SIZE),
            ):
                buffer.orphan(max(size, 4))
                buffer.write(ctypes.string_at(address, size))
            for command in drawn.commands:
                left, top, right, bottom = (round(edge * self.scale) for edge in command.clip_rect)
                if right > left and bottom > top and command.elem_count:
                    target.scissor = left, target.height - bottom, right - left, bottom - top
                    self._textures[command.tex_ref.get_tex_id()].use(UNITS["glyphs"])
                    self._array.render(vertices=command.elem_count, first=command.idx_offset)
        target.scissor = 0, 0, *target.size

    def close(self) -> None:
        imgui.destroy_context(self._own)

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
