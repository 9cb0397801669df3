"""One actor's tone, and the shoves that it is recovering from. MuJoCo runs only while either changes the pose."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from gaits import STEP
from gaits.terrain import Ground
from gambol.model.body_plan import MAN, bearing, chest
from gambol.model.tone import USUAL, toned
from puppets import Pose, Puppet
from puppets.easing import ease
from puppets.foot_lock import plant
from puppets.ground_clearance import above_ground, owners, point_heights
from puppets.posing import shifted
from puppets.rotations import Array

if TYPE_CHECKING:
    from gambol.physics.layer import Layer

# For a grown man. Times and speeds go with the square root of size.
FELLING = 1.7  # m/s that a shove of strength 1 would give the whole body
LASTS, RECOVERY, FADE = 0.16, 2.4, 0.5  # seconds of a shove, until it is over, and in which the layer is then let go
SWAY, SWAY_SECONDS = 0.16, 0.3  # how far the pelvis gives to a shove of strength 1, and when it is farthest
TONING = 0.3  # seconds from limp to braced


class Muscles:
    def __init__(self, puppet: Puppet, ground: Ground) -> None:
        self.puppet, self.ground = puppet, ground
        self.size = max(puppet.leg_length, 0.01) / MAN
        self.beat = math.sqrt(self.size)
        self.asked = self.tone = toned(puppet, USUAL)
        self._shoves: list[tuple[float, Array]] = []  # when, and the strength as a level vector in the world
        self._layer: Layer | None = None
        self._now = self._needed = 0.0
        self._is_afoot = True

    def shove(self, time: float, strength: Array) -> None:
        self._shoves.append((time, strength))

    @property
    def is_shaken(self) -> bool:
        return bool(self._shoves)

    def unsteadiness(self, time: float) -> Array:
        """The sum of the recent shoves, each fading with its age."""
        return sum((each * math.exp((when - time) / self.beat) for when, each in self._shoves), np.zeros(3))

    def forget(self) -> None:
        """Drop the shoves and the layer, as a fall has taken over."""
        self._shoves, self._layer = [], None

    def step(self, now: float, animation: Callable[[float], Pose] | None, is_afoot: bool) -> None:
        """Work out the step that begins `now`. `animation` is None while the body is a ragdoll."""
        if self.tone is self.asked and self._layer is None and not self._shoves and min(self.tone.tolist()) >= USUAL:
            return
        most = STEP / (TONING * self.beat)
        is_there = np.abs(self.asked - self.tone).max() <= most
        self.tone = self.asked if is_there else self.tone + np.clip(self.asked - self.tone, -most, most)
        self._shoves = [(when, each) for when, each in self._shoves if now - when < RECOVERY * self.beat]
        if animation is None:
            return self.forget()
        if self._layer is None or not self._shoves:
            self._is_afoot = is_afoot
        if self._shoves:
            self._needed = now
        elif self.tone[~bearing(self.puppet)].min(initial=USUAL) < USUAL:
            self._needed = now + self.beat
        elif self._layer is None or now > self._needed + FADE * self.beat:
            self._layer = None
            return
        first, last = (self._swayed(animation(time), time) for time in (now, now + STEP))
        if self._layer is None:
            from gambol.physics.layer import Layer

            self._layer = Layer(first)
        self._now, force, lasts = now, np.zeros(3), LASTS * self.beat
        for when, strength in self._shoves:
            share = min(max((now + STEP / 2 - when) / lasts, 0), 1)
            force += strength * 2 * math.sin(math.pi * share) ** 2 / lasts
        self._layer.step(first, last, self.tone, chest(self.puppet), force * FELLING * self.beat * self.puppet.mass)

    def over(self, pose: Pose, time: float) -> Pose:
        """The animation's `pose` at `time` in this step, changed by its tone and shoves."""
        if self._layer is None:
            return pose
        weight = 1 - float(ease((time - self._needed - STEP) / (FADE * self.beat)))
        layered = self._layer.over(self._swayed(pose, time), (time - self._now) / STEP, weight)
        # The layer does not feel the ground, so a part that hangs into it is bent out again.
        fixed, height = bearing(self.puppet), self.ground.height
        least = np.where(fixed[owners(self.puppet)], -np.inf, point_heights(pose, height).clip(max=0))
        return above_ground(layered, [(height, least)], [leg.toe for leg in self.puppet.legs], fixed)

    def _swayed(self, pose: Pose, time: float) -> Pose:
        """The pelvis gives way over the feet, on knees that bend, and comes back."""
        sway = np.zeros(3)
        for when, strength in self._shoves:
            age = max(time - when, 0) / (SWAY_SECONDS * self.beat)
            sway += strength * SWAY * self.size * age**3 * math.exp(3 - 3 * age)
        far = float(np.linalg.norm(sway))
        if far < 1e-7 or not self._is_afoot or not self.puppet.legs:
            return pose
        low = shifted(pose, sway - [0, 0.4 * far, 0])
        return plant(low, pose, range(len(self.puppet.legs)), float(ease(far / (0.002 * self.size))))
