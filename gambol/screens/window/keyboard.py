"""Keys and the mouse, passed on to the player."""

from __future__ import annotations

import pygame

from gambol.screens.player import Player
from gambol.screens.window.layouts import ALT, latin_key

DEGREES_A_POINT = 0.3


class Keyboard:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._down: dict[int, str] = {}  # by scancode, as a key may come up under another name
        pygame.key.set_repeat(350, 70)

    def handle(self, event: pygame.Event) -> None:
        player = self._player
        match event.type:
            case pygame.KEYDOWN if name := self._name(event):
                player.press(name, repeat=event.scancode in self._down)
                self._down[event.scancode] = name
            case pygame.KEYUP if event.scancode in self._down:
                player.release(self._down.pop(event.scancode))
            case pygame.WINDOWFOCUSLOST:
                self._down.clear()
                player.release_all()
            case pygame.MOUSEMOTION if any(event.buttons):
                player.camera.orbit(event.rel[0] * DEGREES_A_POINT, event.rel[1] * DEGREES_A_POINT)
            case pygame.MOUSEWHEEL:
                player.camera.zoom(event.y)  # not `precise_y`: pygame drops a trackpad's events between whole notches

    def _name(self, event: pygame.Event) -> str | None:
        """What the key types comes first, as many layouts reach the digits or the brackets with a modifier."""
        typed = event.unicode.lower()
        if event.mod & pygame.KMOD_GUI or (event.mod & pygame.KMOD_CTRL and not event.mod & ALT):
            return None  # a shortcut; but Windows sends AltGr as Ctrl and Alt
        if event.mod & ALT:
            return typed if typed in ("[", "]") else None
        plain = pygame.key.name(latin_key(event))
        keypad = plain[1:-1] if plain.startswith("[") else ""
        return next((name for name in (typed, plain, keypad) if name in self._player.actions), None)
