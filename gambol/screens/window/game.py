"""The window's loop."""

from __future__ import annotations

import itertools
import time
from contextlib import closing
from pathlib import Path

import pygame
from PIL import Image

from gambol import atomic
from gambol.scene.keys import KeyAction
from gambol.scene.look import Look
from gambol.screens import picture
from gambol.screens.gl.context import is_software
from gambol.screens.gl.renderer import Renderer
from gambol.screens.player import LONGEST_FRAME, Player
from gambol.screens.rig import CameraRig, Head
from gambol.screens.window.display import Display
from gambol.screens.window.gamepad import Gamepads
from gambol.screens.window.keyboard import Keyboard
from gambol.screens.window.resolution import Resolution
from gambol.screens.window.speaker import Speaker
from gambol.screens.window.tracking import Tracker, Tracking
from puppets.errors import GambolError
from puppets.rotations import Array


class Game:
    def __init__(self, player: Player, rig: CameraRig, display: Display, tracker: Tracker | None = None) -> None:
        self.player, self.rig, self.display = player, rig, display
        self.renderer = Renderer(display.context, is_software(display.context), display.flush)
        self.resolution = Resolution()
        self.keyboard, self.gamepads, self.speaker = Keyboard(player), Gamepads(player), Speaker()
        self.tracking = Tracking(rig.room, tracker) if rig.room else None
        self.body = "skin"
        self._hidden = self._picture_wanted = False

    def frame(self, elapsed: float) -> None:
        """Draw the present moment. While it goes to the window, take the input and go on by `elapsed` seconds."""
        player, start = self.player, time.perf_counter()
        step, is_seen, is_paused = min(elapsed, LONGEST_FRAME), not self._hidden, player.paused
        head = self.tracking.advance(player, step) if self.tracking else None
        if is_seen:
            self._paint(head)
            self.renderer.show()
        for event in pygame.event.get():
            self._handle(event)
        for action in player.take_actions():
            self._act(action)
        self.gamepads.advance(step)
        player.advance(elapsed)
        self.speaker.play(player)
        if is_seen:
            self.display.context.finish()
            if not is_paused:
                self.resolution.record(time.perf_counter() - start, self.renderer.waited)
            self.display.window.flip()

    def _paint(self, head: Head | None) -> None:
        player, density = self.player, self.display.density
        scene = self.renderer, self.display.pixels, player, self.rig, Look(self.body)
        if self._picture_wanted:
            picture.paint(*scene, None, head, density)
            self._picture_wanted = False
            player.say(save(self.renderer.read(), Path()))
        resolution = 1.0 if player.paused else self.resolution.scale
        picture.paint(*scene, player.readout(), head, density, resolution=resolution)

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.player.running = False
        elif event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED):
            self._hidden = event.type == pygame.WINDOWMINIMIZED
        self.keyboard.handle(event)
        self.gamepads.handle(event)

    def _act(self, action: KeyAction) -> None:
        player = self.player
        match action.name:
            case "look":
                # Skin, blobs, skeleton and round again. The skeleton is the player's, as it has a key of its own.
                blobs = self.body == "skin" and not player.skeleton
                player.skeleton = self.body == "blobs" and not player.skeleton
                self.body = "blobs" if blobs else "skin"
            case "mute":
                self.speaker.muted = not self.speaker.muted
                state = "Sound off" if self.speaker.muted else "Sound on"
                player.say(state if self.speaker.works else "There is no sound device")
            case "full_screen":
                try:
                    self.display.toggle_full_screen()
                except pygame.error as error:
                    player.say(f"No full screen: {error}")
            case "picture":
                self._picture_wanted = True


def save(pixels: Array, folder: Path) -> str:
    """Save a PNG under the first free name, and return a line that says so, or why not."""
    try:
        for number in itertools.count(1):
            path = folder / f"gambol-{number:03}.png"
            try:
                path.touch(exist_ok=False)  # claims the name, against another window too
                break
            except FileExistsError:
                continue
    except OSError as error:
        return f"The picture cannot be saved: {error.strerror}"
    try:
        with atomic.writing(path) as temporary:
            Image.fromarray(pixels).save(temporary, "PNG", compress_level=2)
    except GambolError as error:
        return str(error)
    finally:
        if not path.stat().st_size:
            path.unlink()
    return f"Saved {path.resolve()}"


def run(player: Player, rig: CameraRig, size: tuple[int, int], tracker: Tracker | None = None) -> None:
    """Open the window, and return when the user quits."""
    with closing(Display(f"Gambol: {player.source.title}", size, spans=rig.installed)) as display:
        game = Game(player, rig, display, tracker)
        with closing(game.gamepads):
            for elapsed in display.ticks():
                game.frame(elapsed)
                if not player.running:
                    break
