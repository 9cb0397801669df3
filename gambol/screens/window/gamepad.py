"""Gamepads, which may be plugged in or pulled out at any time."""

from __future__ import annotations

from contextlib import suppress

import pygame
from pygame._sdl2 import controller

from gambol.scene.keys import KeyAction
from gambol.screens.player import Player

DEAD_ZONE = 0.2
ORBIT_RATE = 120.0  # degrees a second
BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: KeyAction("rear"),
    pygame.CONTROLLER_BUTTON_B: KeyAction("buck"),
    pygame.CONTROLLER_BUTTON_X: KeyAction("mount"),
    pygame.CONTROLLER_BUTTON_Y: KeyAction("camera"),
    pygame.CONTROLLER_BUTTON_BACK: KeyAction("actor"),
    pygame.CONTROLLER_BUTTON_START: KeyAction("pause"),
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: KeyAction("gait", 0),
    pygame.CONTROLLER_BUTTON_DPAD_UP: KeyAction("faster", 1),
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: KeyAction("faster", -1),
}


def pushed(value: float) -> float:
    """An axis with its dead zone taken out."""
    return max(min(abs(value), 1) - DEAD_ZONE, 0) / (1 - DEAD_ZONE) * (1 if value > 0 else -1)


class Gamepads:
    """SDL knows the layout of most pads. Of any other device, the first two axes and four buttons are used."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._devices: dict[int, pygame.joystick.JoystickType] = {}
        self._mapped: dict[int, controller.Controller] = {}
        self._axes: dict[tuple[int, int], float] = {}
        with suppress(pygame.error):  # a machine may have no input devices to look among
            pygame.joystick.init()
            controller.init()

    def handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.JOYDEVICEADDED:
                self._plug(event.device_index)
            case pygame.JOYDEVICEREMOVED if event.instance_id in self._devices:
                self._unplug(event.instance_id)
            case pygame.CONTROLLERAXISMOTION if event.axis < 4:
                self._push(event.instance_id, event.axis, event.value / 32767)
            case pygame.JOYAXISMOTION if event.instance_id not in self._mapped and event.axis < 2:
                self._push(event.instance_id, event.axis, event.value)
            case pygame.CONTROLLERBUTTONDOWN if event.button in BUTTONS:
                self._player.act(BUTTONS[event.button])
            case pygame.JOYBUTTONDOWN if event.instance_id not in self._mapped and event.button < 4:
                self._player.act(BUTTONS[event.button])

    def advance(self, elapsed: float) -> None:
        """The right stick swings the camera."""
        if self._axis(2) or self._axis(3):
            self._player.camera.orbit(self._axis(2) * ORBIT_RATE * elapsed, self._axis(3) * ORBIT_RATE * elapsed)

    def close(self) -> None:
        for device in list(self._devices):
            self._unplug(device)
        controller.quit()

    def _plug(self, index: int) -> None:
        with suppress(pygame.error, ValueError):  # it may have gone again already
            device = pygame.joystick.Joystick(index)
            self._devices[device.get_instance_id()] = device
            if controller.is_controller(index):
                self._mapped[device.get_instance_id()] = controller.Controller(index)
            self._player.say(f"Gamepad connected: {device.get_name()}")

    def _unplug(self, device: int) -> None:
        if device in self._mapped:
            self._mapped.pop(device).quit()
        self._devices.pop(device).quit()
        for axis in range(4):
            self._push(device, axis, 0.0)
        self._player.say("Gamepad disconnected")

    def _push(self, device: int, axis: int, value: float) -> None:
        if pushed(value) != self._axes.get((device, axis), 0.0):
            self._axes[device, axis] = pushed(value)
            self._player.stick(-self._axis(0), -self._axis(1))

    def _axis(self, number: int) -> float:
        """Of all pads, the one that is pushed furthest."""
        return max((value for (_, axis), value in self._axes.items() if axis == number), key=abs, default=0.0)
