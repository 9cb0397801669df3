"""Gamepads, as SDL's virtual ones, and sound."""

import ctypes

import numpy as np
import pygame
import pytest

from gambol.scene import keys
from gambol.screens import hoofbeats
from gambol.screens.player import Player
from gambol.screens.window.display import sdl
from gambol.screens.window.gamepad import Gamepads
from gambol.screens.window.speaker import Speaker
from gambol.stage.sources import open_source

UNKNOWN_KIND, GAME_CONTROLLER = 0, 1


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.display.init()
    yield Player(open_source("horse"), keys.WINDOW)
    pygame.quit()


@pytest.mark.parametrize("kind", [GAME_CONTROLLER, UNKNOWN_KIND])
def test_a_gamepad_is_plugged_in_steers_is_pulled_out_and_comes_back(player, kind):
    pads, library = Gamepads(player), sdl()
    library.SDL_JoystickOpen.restype = ctypes.c_void_p

    def play(seconds=0.1):
        """Returns how far the horse turned."""
        before = player.figure.heading
        for _ in range(round(seconds * 10)):
            for event in pygame.event.get():
                pads.handle(event)
            pads.advance(0.1)
            player.advance(0.1)
        return player.figure.heading - before

    for _ in range(2):
        play()
        index = library.SDL_JoystickAttachVirtual(kind, 6, 15, 0)
        play()
        assert player.notice.startswith("Gamepad connected")
        stick = ctypes.c_void_p(library.SDL_JoystickOpen(index))
        library.SDL_JoystickSetVirtualAxis(stick, 0, -4000)  # within the dead zone
        assert abs(play(0.5)) < 1

        camera = player.camera.mode
        library.SDL_JoystickSetVirtualAxis(stick, 0, -32767)
        library.SDL_JoystickSetVirtualButton(stick, pygame.CONTROLLER_BUTTON_Y, 1)
        assert play(1.5) > 15
        assert player.camera.mode == {"follow": "side", "side": "front"}[camera]  # once, though SDL says it twice

        library.SDL_JoystickDetachVirtual(index)
        play()
        library.SDL_JoystickClose(stick)
        assert player.notice == "Gamepad disconnected"
        play(2)
        assert abs(play(0.5)) < 1
    pads.close()


def test_with_no_sound_device_the_show_goes_on_in_silence(player, monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    speaker = Speaker()
    for _ in range(10):
        player.advance(0.1)
        speaker.play(player)
    assert player.snapshot.footfalls and not speaker.works
    assert capfd.readouterr().err == ""


def test_each_footfall_sounds_once_unless_muted(player, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    speaker, played = Speaker(), []

    class Sound(pygame.mixer.Sound):
        def play(self):
            played.append(np.abs(pygame.sndarray.array(self)).max())

    monkeypatch.setattr(pygame.mixer, "Sound", Sound)
    for frame in range(20):
        speaker.muted = frame >= 10
        player.advance(0.1)
        speaker.play(player)
    times = np.array([fall.time for fall in player.snapshot.footfalls])
    assert len(played) == ((times > 0) & (times <= 1)).sum() >= 3
    assert (times > 1).any() and min(played) > 2000


@pytest.mark.parametrize(("gait", "beats"), [("walk", 4), ("trot", 2), ("canter", 3)])
def test_a_gait_is_known_by_its_beat(gait, beats):
    now = open_source("horse", gait=gait).at(3.0)
    stride = 1 / now.figures[0].hz
    times = np.sort([beat.time for beat in hoofbeats.heard(now, 3.0 - stride, np.zeros(3))])
    assert (np.diff(times, append=times[0] + stride) > 0.05).sum() == beats  # the ear joins closer ones
