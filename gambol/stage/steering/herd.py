"""A herd on a stage: one walker for all its members, and the one that the user may have taken over."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

import gaits
from gaits.strides import choose
from gaits.terrain import Ground
from gambol.model.herd_spec import Breed, free_choice
from gambol.model.herd_state import HerdState
from gambol.model.show import ActorSpec
from gambol.model.snapshot import Footfall
from gambol.stage.actor import print_length
from gambol.stage.steering import variety
from gambol.stage.steering.member import Member
from puppets import Pose
from puppets.colours import Colour
from puppets.easing import smoothstep
from puppets.rotations import Array, compose, from_vector

STOOPING, STARTLED = 2.0, 0.6  # seconds in which a head goes down to graze, and comes up
LEVELS = 240  # depths of that stoop whose rotations are worked out beforehand


class Herd:
    """Its members start at `places`, as z + ix."""

    def __init__(self, role: ActorSpec, breed: Breed, ground: Ground, places: Array) -> None:
        self.name, self.puppet, self.breed, self.ground = role.name, role.puppet, breed, ground
        self.speed, self.gait = role.speed, free_choice(role.puppet, role.gait)
        self.looks = variety.looks(role.name, breed, role.colour)
        self.taken: Member | None = None
        self.heard = np.zeros(0, int)  # the members whose footfalls are told of

        chance, pace = np.random.default_rng([breed.seed, 5]), choose(role.puppet, role.speed, role.gait)[0]
        in_step = role.instincts.flocks
        heading = role.heading + chance.uniform(-1, 1, breed.count) * (180 if not in_step else 2 if pace else 55)
        self.walker = gaits.Walker(
            role.puppet,
            pace,
            role.gait,
            at=np.column_stack([places.imag, places.real]),
            heading=heading,
            ground=ground,
            style=variety.styles(breed, role.puppet),
            size=self.looks.sizes,
            phase=variety.phases(breed),
        )
        self._appetite = chance.uniform(0, 2 * np.pi, breed.count), chance.uniform(0.25, 0.6, breed.count)
        self.idle = np.full(breed.count, not pace)  # who has nothing better to do than graze
        self._stoop, self._stooping = self._hungry(0.0).astype(float), np.zeros(breed.count)
        depths = smoothstep(np.linspace(0, 1, LEVELS + 1))[:, None]
        self._stoops = [
            (joint, from_vector(depths * math.radians(degrees) * role.puppet.joints[joint].axes[0]))
            for joint, degrees in breed.graze
        ]

    def recolour(self, colour: Colour) -> None:
        self.looks = variety.looks(self.name, replace(self.breed, coats=()), colour)

    def drive(self, who: Array, speed: Array, heading: Array) -> None:
        """Ask members for speeds and headings in radians, but for the one that is the user's."""
        if self.taken is not None:
            free = who != self.taken.number
            who, speed, heading = who[free], speed[free], heading[free]
            self.idle[self.taken.number] = False
        self.walker.drive(speed, np.degrees(heading), who)

    def step(self, now: float) -> list[Footfall]:
        if self.taken is not None:
            self.taken.step(now)
        if self._stoops:
            self._stoop += self._stooping * gaits.STEP
            goal = self._stoop + np.where(self._hungry(now), 1 / STOOPING, -1 / STARTLED) * gaits.STEP
            self._stooping = (np.clip(goal, 0, 1) - self._stoop) / gaits.STEP
        return [self._footfall(each) for each in self.walker.step(self.heard)]

    def moment(self, time: float) -> HerdState:
        """At `time`, up to a step after the last."""
        ahead = min(max(time - self.walker.steps * gaits.STEP, 0.0), gaits.STEP)
        sample = self.walker.sample(ahead)
        if self._stoops and (self._stoop.any() or self._stooping.any()):
            self._graze(sample.pose, self._stoop + self._stooping * ahead)
        if self.taken is not None:
            self.taken.perform(sample, time)
        return HerdState(self.name, self.looks, sample)

    def _hungry(self, now: float) -> Array:
        """Each looks up for a while now and then."""
        return self.idle & (np.sin(self._appetite[0] + self._appetite[1] * now) > -0.6)

    def _graze(self, pose: Pose, stoop: Array) -> None:
        levels = np.rint(np.clip(stoop, 0, 1) * LEVELS).astype(int)
        for joint, turns in self._stoops:
            pose.local[:, joint] = compose(pose.local[:, joint], np.asfortranarray(turns[levels]))

    def _footfall(self, landing: gaits.Landing) -> Footfall:
        name, leg = self.looks.names[landing.actor], self.puppet.legs[landing.leg].name
        size = print_length(self.puppet, landing.leg) * float(self.looks.sizes[landing.actor])
        return Footfall(landing.time, name, leg, landing.place, landing.heading, size, landing.speed)
