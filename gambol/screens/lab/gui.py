"""Feeding pygame's events to Dear ImGui."""

from __future__ import annotations

import string

import pygame
from slimgui import imgui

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
    def __init__(self, io: imgui.IO) -> None:
        self.io = io
        # The modifiers of each key's last press. In a slow frame Ctrl may be up again before ImGui tells of the key.
        self.held_with: dict[imgui.Key, int] = {}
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

    def fit(self, pixels: tuple[int, int], density: float, elapsed: float) -> None:
        """Set the scale and the clock for a new frame."""
        self.scale = max(min(density, pixels[0] / SMALLEST[0], pixels[1] / SMALLEST[1]), 0.1)
        self._shrink = self.scale / density
        self.io.delta_time = min(max(elapsed, 1e-4), 0.1)  # a slow frame must not look like a key held down
