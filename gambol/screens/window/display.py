"""A window with an OpenGL context, measured in the display's own pixels."""

from __future__ import annotations

import ctypes
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache

import moderngl
import pygame

from gambol.screens.gl.context import VERSION, no_opengl
from gambol.screens.window.hush import hushed
from puppets.errors import GambolError

HINTS = {
    # Without these Windows stretches a small picture over a dense display, and blurs it.
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1",  # in a CAVE, the focus is often on another display
}
SMALLEST = (160, 120)


@cache
def sdl() -> ctypes.CDLL | None:
    """The SDL that pygame has loaded, for the calls that pygame does not wrap."""
    try:
        library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
        library.SDL_GL_GetCurrentWindow.restype = library.SDL_GL_GetProcAddress.restype = ctypes.c_void_p
    except (OSError, AttributeError):
        return None
    return library


class Display:
    """With `spans`, the size is that of an installation, which may cover several displays."""

    def __init__(self, title: str, size: tuple[int, int], spans: bool = False) -> None:
        for name, value in HINTS.items():
            os.environ.setdefault(name, value)
        try:
            with hushed():
                pygame.display.init()
            unseen = pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER")
        except pygame.error:
            unseen = True
        if unseen:
            raise GambolError("there is no display for a window; 'gambol film' and the VPython screen need none")
        desktop = pygame.display.get_desktop_sizes()[0]
        self._span = size if spans and (size[0] > desktop[0] or size[1] > desktop[1]) else None
        shrink = min(desktop[0] / size[0], desktop[1] / size[1], 1)
        self._usual = max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)
        self.full = False

        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
        pygame.display.gl_set_attribute(pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, 1)  # macOS has no other
        pygame.display.gl_set_attribute(pygame.GL_DEPTH_SIZE, 0)
        try:
            self.window = pygame.Window(title, self._usual, opengl=True, resizable=True, allow_high_dpi=True)
            self.context = moderngl.create_context(VERSION)
        except Exception as error:  # moderngl raises a bare Exception
            pygame.quit()
            raise no_opengl(error) from None
        self.window.minimum_size = min(SMALLEST[0], self._usual[0]), min(SMALLEST[1], self._usual[1])
        self.window.set_icon(_icon())
        self.flush: Callable[[], None] = lambda: None  # OpenGL's glFlush, which moderngl does not wrap
        if library := sdl():
            library.SDL_GL_SetSwapInterval(1)
            self.flush = ctypes.CFUNCTYPE(None)(library.SDL_GL_GetProcAddress(b"glFlush"))

    @property
    def pixels(self) -> tuple[int, int]:
        """On a dense display, more than the window's size."""
        width, height = (ctypes.c_int(side) for side in self.window.size)
        if library := sdl():
            window = ctypes.c_void_p(library.SDL_GL_GetCurrentWindow())
            library.SDL_GL_GetDrawableSize(window, ctypes.byref(width), ctypes.byref(height))
        return max(width.value, 2), max(height.value, 2)

    @property
    def density(self) -> float:
        return self.pixels[0] / max(self.window.size[0], 1)

    def toggle_full_screen(self) -> None:
        self.full = not self.full
        if self._span:  # true full screen would cover only one of the displays
            self.window.borderless = self.full
            self.window.size = self._span if self.full else self._usual
            self.window.position = (0, 0) if self.full else pygame.WINDOWPOS_CENTERED
        elif self.full:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def ticks(self) -> Iterator[float]:
        """For ever, about once for each refresh of the display: the seconds since the last time, and first 0."""
        # A little under the display's own period: where the driver waits for the display, that sets the pace.
        shortest = 0.95 / max([60, *pygame.display.get_desktop_refresh_rates()])
        yield 0.0
        now = time.perf_counter()
        while True:
            time.sleep(max(now + shortest - time.perf_counter(), 0))
            last, now = now, time.perf_counter()
            yield now - last

    def close(self) -> None:
        self.context.release()
        self.window.destroy()
        pygame.quit()


def _icon() -> pygame.Surface:
    """A horseshoe on the lawn."""
    lawn, iron = (112, 152, 76), (245, 240, 225)
    icon = pygame.Surface((256, 256), pygame.SRCALPHA)
    pygame.draw.rect(icon, lawn, icon.get_rect(), border_radius=56)
    pygame.draw.ellipse(icon, iron, (42, 34, 172, 196), 42)
    pygame.draw.polygon(icon, lawn, [(128, 120), (70, 244), (186, 244)])
    return pygame.transform.smoothscale(icon, (64, 64))
