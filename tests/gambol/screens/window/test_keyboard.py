"""Keyboards of other lands, and a trackpad."""

import shutil
import subprocess
import time
from unittest.mock import Mock

import pygame
import pytest
import xvfb

from gambol.scene import keys
from gambol.screens.window.keyboard import Keyboard

# X11's numbers for the places of a US keyboard.
PLACES = {"2": 11, "8": 17, "0": 19, "q": 24, "w": 25, "r": 27, "o": 32, "[": 34, "z": 52, "m": 58, ".": 60}
PLACES |= {"ctrl": 37, "space": 65, "altgr": 108}


@pytest.fixture(scope="module")
def display():
    if not shutil.which("setxkbmap"):
        pytest.skip("setxkbmap is not on the PATH")
    with xvfb.server("64x64") as name:
        yield name


@pytest.fixture
def player():
    yield Mock(actions=keys.actions(keys.CAVE))
    pygame.quit()


def pressed(player):
    return [call.args[0] for call in player.press.call_args_list if not call.kwargs["repeat"]]


@pytest.mark.parametrize(
    ("layout", "struck", "meant"),
    [
        ("us", "r [ 2 ctrl+r", "r [ 2"),
        ("ru", "r z [ . 2 ctrl+r", "r z [ . 2"),
        ("gr", "r q w", "r q w"),
        ("il", "r q w .", "r q w ."),
        ("fr", "q w m 2", "a z , 2"),
        ("cz", "2", "2"),
        ("us(dvorak)", "o r q z", "r p"),
        ("de", "[ altgr+8 altgr+0 altgr+q", "["),
    ],
)
def test_real_layouts(display, player, monkeypatch, layout, struck, meant):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")  # GLX would end a process that holds an EGL context
    subprocess.run(
        ["xdotool", "mousemove", "32", "32", "key", "space"], check=True
    )  # its keyboard becomes the one in use
    subprocess.run(["setxkbmap", layout], check=True)
    pygame.display.init()
    pygame.display.set_mode((64, 64))
    keyboard, deadline = Keyboard(player), time.monotonic() + 60
    for chord in [*struck.split(), "space"]:
        codes = [str(PLACES[place]) for place in chord.split("+")]
        subprocess.run(["xdotool", "keydown", *codes, "keyup", *reversed(codes)], check=True)
        released = 0
        while released < len(codes):
            assert time.monotonic() < deadline
            keyboard.handle(event := pygame.event.wait(50))
            released += event.type == pygame.KEYUP
    assert pressed(player) == [*meant.split(), "space"]


@pytest.fixture
def keyboard(player, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    return Keyboard(player)


@pytest.mark.parametrize(
    ("key", "typed", "mod", "meant"),
    [
        ("5", "[", pygame.KMOD_LALT, ["["]),  # a German Mac
        ("6", "]", pygame.KMOD_RALT, ["]"]),
        ("(", "[", pygame.KMOD_LALT | pygame.KMOD_LSHIFT, ["["]),  # a French one
        ("8", "[", pygame.KMOD_LCTRL | pygame.KMOD_RALT, ["["]),  # AltGr on Windows
        ("8", "[", pygame.KMOD_LCTRL | pygame.KMOD_LALT, ["["]),
        ("r", "r", pygame.KMOD_LALT, []),
        ("[", "[", pygame.KMOD_LGUI, []),
    ],
)
def test_option_and_altgr_type_brackets_and_shortcuts_are_left_alone(keyboard, player, key, typed, mod, meant):
    keyboard.handle(pygame.Event(pygame.KEYDOWN, key=ord(key), unicode=typed, mod=mod, scancode=pygame.KSCAN_5))
    assert pressed(player) == meant


def test_a_trackpad_zooms_as_far_as_a_wheel(keyboard, player):
    keyboard.handle(pygame.Event(pygame.MOUSEWHEEL, y=1, precise_y=0.1))  # pygame gives only the last of ten tenths
    player.camera.zoom.assert_called_once_with(1)
