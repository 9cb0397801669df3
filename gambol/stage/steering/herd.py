"""A herd on a stage: one walker for all. A member is an actor only while something particular happens to it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import replace

import numpy as np

import gaits
from gaits.strides import choose
from gaits.terrain import Ground
from gambol.model.feet import sole
from gambol.model.herd_spec import Breed, free_choice
from gambol.model.herd_state import HerdState, individual
from gambol.model.show import ActorSpec, ShowSpec, top_speed
from gambol.model.snapshot import ActorState, Footfall
from gambol.model.tone import USUAL
from gambol.stage.actor import Actor
from gambol.stage.legs import Legs, Pace, sample_of
from gambol.stage.manner import for_gaits
from gambol.stage.steering import variety
from gambol.stage.steering.traffic import build_of
from puppets.colours import Colour
from puppets.easing import smoothstep
from puppets.rotations import Array, compose, from_vector

STOOPING, STARTLED = 2.0, 0.6  # seconds in which a head goes down to graze, and comes up
LEVELS = 240  # depths of that stoop whose rotations are worked out beforehand


class Herd:
    """Its members start at `places`, as z + ix."""

    def __init__(self, role: ActorSpec, breed: Breed, ground: Ground, places: Array) -> None:
        self.spec, self.name, self.puppet, self.breed, self.ground = role, role.name, role.puppet, breed, ground
        self.pace, self.turned = Pace(role.speed, free_choice(role.puppet, role.gait)), 0.0
        self.looks = variety.looks(role.name, breed, role.colour)
        self.styles = variety.styles(breed, role.puppet)
        self.actors: dict[int, Member] = {}  # by row
        self._heard = np.zeros(0, int)  # the members whose footfalls are told of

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
            size=self.looks.sizes,
            phase=variety.phases(breed),
            life=role.life,
            agility=role.agility,
            seed=int(chance.spawn(1)[0].integers(2**32)),
            **for_gaits(vars(role) | {"style": self.styles}),
        )
        self._appetite = chance.uniform(0, 2 * np.pi, breed.count), chance.uniform(0.25, 0.6, breed.count)
        self._idle = np.full(breed.count, not pace)  # who has nothing better to do than graze
        self._stoop, self._stooping = self._hungry(0.0).astype(float), np.zeros(breed.count)
        depths = smoothstep(np.linspace(0, 1, LEVELS + 1))[:, None]
        self._stoops = [
            (joint, from_vector(depths * math.radians(degrees) * role.puppet.joints[joint].axes[0]))
            for joint, degrees in breed.graze
        ]

    def actor(self, row: int) -> Member:
        if row not in self.actors:
            self.actors[row] = Member(self, row)
        return self.actors[row]

    def release(self, needed: set[Actor]) -> None:
        """Members to whom nothing is happening any more, and who are not `needed`, become mere rows again."""
        self.actors = {row: each for row, each in self.actors.items() if each in needed or not each.is_ordinary}

    def go(self, pace: Pace, turn: float) -> None:
        self.pace, self.turned = pace, self.turned + turn

    def recolour(self, colour: Colour) -> None:
        self.looks = variety.looks(self.name, replace(self.breed, coats=()), colour)

    def dye(self, row: int, colour: Colour) -> None:
        colours = self.looks.colours.copy()
        colours[row, 0] = colour
        self.looks = replace(self.looks, colours=colours)

    def drive(self, who: Array, speed: Array, heading: Array, idle: Array, heard: Array) -> None:
        """Ask members for speeds and for headings in degrees, unless they have orders of their own.

        Those that are `idle` may graze. From now on, only the footfalls of the rows `heard` are told of.
        """
        self._idle[who], self._heard, free = idle, heard, np.ones(len(who), bool)
        for row, member in self.actors.items():
            free &= who != row
            if member.is_led_by_instincts and row in who:
                member.legs.drive(speed[who == row][0], heading[who == row][0])
        self.walker.drive(speed[free], heading[free], who[free])

    def step(self, now: float) -> list[Footfall]:
        for row, member in self.actors.items():
            self._idle[row] &= member.is_led_by_instincts and not member.saddled
        if self._stoops:
            self._stoop += self._stooping * gaits.STEP
            goal = self._stoop + np.where(self._hungry(now), 1 / STOOPING, -1 / STARTLED) * gaits.STEP
            self._stooping = (np.clip(goal, 0, 1) - self._stoop) / gaits.STEP
        absent = [row for row, member in self.actors.items() if not (member.is_on_row and member.is_walking)]
        return [self._footfall(each) for each in self.walker.step(who=self._heard) if each.actor not in absent]

    def state(self, time: float, states: Mapping[Actor, ActorState]) -> HerdState:
        """At `time`, up to a step after the last. `states` has those of the members that are actors."""
        ahead = min(max(time - self.walker.steps * gaits.STEP, 0.0), gaits.STEP)
        sample = sample_of(self.walker, self.walker.steps, ahead)
        sample_of.cache_clear()  # it is written to below, so nobody else may have it
        self.graze(sample.pose.local, slice(None), ahead)
        for row, member in self.actors.items():
            sample = _written(sample, row, states[member])
        return HerdState(self.name, self.looks, sample)

    def graze(self, local: Array, who: slice, ahead: float) -> None:
        """Lower the heads of the rows `who`, whose joints' turns are `local` (who, joint, 3, 3)."""
        if self._stoops and (self._stoop[who].any() or self._stooping[who].any()):
            levels = np.rint(np.clip(self._stoop[who] + self._stooping[who] * ahead, 0, 1) * LEVELS).astype(int)
            for joint, turns in self._stoops:
                local[:, joint] = compose(local[:, joint], np.asfortranarray(turns[levels]))

    def _hungry(self, now: float) -> Array:
        """Each looks up for a while now and then."""
        return self._idle & (np.sin(self._appetite[0] + self._appetite[1] * now) > -0.6)

    def _footfall(self, landing: gaits.Landing) -> Footfall:
        name, leg = self.looks.names[landing.actor], self.puppet.legs[landing.leg].name
        size = sole(self.puppet, landing.leg).length * float(self.looks.sizes[landing.actor])
        return Footfall(landing.time, name, leg, landing.place, landing.heading, size, landing.speed)


class Member(Actor):
    """A member of a herd as an actor. Its legs are its row of the herd's walker, so nothing jumps.

    An action that ends somewhere else, such as a fall, gives it a walker of its own, and then it stays an actor.
    """

    def __init__(self, herd: Herd, row: int) -> None:
        spec = replace(herd.spec, name=herd.looks.names[row], style=herd.styles[row], breed=None)
        super().__init__(spec, herd.ground, individual(herd.puppet, herd.looks, row), float(herd.looks.sizes[row]))
        self.herd, self.row, self.now = herd, row, herd.walker.steps * gaits.STEP
        self.legs, self._as_bred = Legs(herd.walker, self.puppet, None, row), spec
        self.legs.hold_lead(for_gaits(vars(spec)).get("lead"))
        self.rejoin()
        self._keep_herds_pace()

    @property
    def is_on_row(self) -> bool:
        return self.legs.walker is self.herd.walker

    @property
    def is_ordinary(self) -> bool:
        """Its row of the herd's walker tells all about it."""
        muscles, rest = self.muscles, self.puppet.rest
        is_firm = not muscles.is_shaken and (muscles.asked == USUAL).all() and muscles.over(rest, self.now) is rest
        return (
            is_firm
            and self.is_on_row
            and self.spec == self._as_bred
            and self.is_led_by_instincts
            and not (self.queue or self.gesture or self.is_tripped)
        )

    def rejoin(self) -> None:
        self.on_cues = self.follows_instincts = True
        self.follow()

    def go(self, pace: Pace, turn: float = 0.0) -> None:
        """With a pace of its own it leaves the herd."""
        super().go(pace, turn)
        self.follows_instincts = False

    def recolour(self, colour: Colour) -> None:
        self.herd.dye(self.row, colour)

    def drive(self, is_held: bool) -> None:
        super().drive(is_held)
        if self.is_led_by_instincts:
            self._keep_herds_pace()

    def walking(self, time: float) -> ActorState:
        state = super().walking(time)
        self.herd.graze(state.pose.local[None], slice(self.row, self.row + 1), max(time - self.now, 0.0))
        return state

    def _keep_herds_pace(self) -> None:
        """So that it goes on as it was, if it is taken over."""
        asked = float(self.legs.walker.asked_speed[self.legs.row]) * self.legs.tempo
        self.pace = Pace(min(asked, top_speed(self.spec.puppet)))

    def _step_legs(self) -> list[gaits.Landing]:
        return [] if self.is_on_row else super()._step_legs()


def _written(sample: gaits.Sample, row: int, state: ActorState) -> gaits.Sample:
    """`sample` with `state` as its `row`."""
    pose = sample.pose
    pose.local[row], pose.root[row] = state.pose.local, state.pose.root
    if pose.shifts is not None:
        pose.shifts[row] = 0 if state.pose.shifts is None else state.pose.shifts / pose.size[row]
    values = {name: getattr(state, name) for name in ("gait", "contacts", "lead", "speed", "hz", "phase", "heading")}
    values |= {"turn_rate": state.turn_rate, "manoeuvre": state.manoeuvre} if sample.manoeuvre is not None else {}
    columns = {name: copy(getattr(sample, name)) for name in (*values, "length")}
    for name, value in (values | {"length": state.stride}).items():
        columns[name][row] = value
    forces = sample.forces.copy()
    forces[row] = state.forces
    return replace(sample, **columns, find_forces=forces.copy)


def gather(show: ShowSpec) -> dict[str, Herd]:
    """The herds, each clear of the obstacles, the single actors and the herds before it."""
    herds, singles = {}, [role for role in show.roles if role.breed is None and role.rides is None]
    discs, radii = show.setting.discs
    discs = np.append(discs, [complex(*role.at[::-1]) for role in singles])
    radii = np.append(radii, [_room(role) for role in singles])
    for role in show.roles:
        if role.breed is not None:
            middle, heading = complex(*role.at[::-1]), math.radians(role.heading)
            places = variety.places(role.breed, middle, heading, discs, radii + _room(role))
            herds[role.name] = Herd(role, role.breed, show.ground, places)
            discs, radii = np.append(discs, places), np.append(radii, np.full(len(places), _room(role)))
    return herds


def _room(role: ActorSpec) -> float:
    """What it needs clear round its place at the start, if it is to stop in time."""
    build, speed = build_of(role.puppet), choose(role.puppet, role.speed, role.gait)[0]
    size = role.breed.sizes[1] if role.breed else 1
    return size * (build.length + abs(build.ahead) + 0.2 * build.height) + 0.6 * speed
