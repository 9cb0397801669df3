"""A herd on a stage: all walk as one array. A member is an actor only while something particular happens to it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

import gaits
from gaits.cohorts import Cohorts
from gaits.strides import choose
from gaits.terrain import Ground
from gambol.model.feet import sole
from gambol.model.herd_spec import Breed, free_choice
from gambol.model.herd_state import HerdState, individual
from gambol.model.herd_strides import Grazing, HerdStrides
from gambol.model.show import ActorSpec, ShowSpec, top_speed
from gambol.model.snapshot import ActorState, Footfall
from gambol.model.tone import USUAL
from gambol.stage.actor import Actor
from gambol.stage.legs import Legs, Pace
from gambol.stage.manner import for_gaits
from gambol.stage.steering import variety
from gambol.stage.steering.traffic import build_of
from puppets.colours import Colour
from puppets.rotations import Array

STOOPING, STARTLED = 2.0, 0.6  # seconds in which a head goes down to graze, and comes up


class Herd:
    """Its members start at `places`, as z + ix."""

    def __init__(self, role: ActorSpec, breed: Breed, ground: Ground, places: Array) -> None:
        self.spec, self.name, self.puppet, self.breed, self.ground = role, role.name, role.puppet, breed, ground
        self.pace, self.turned = Pace(role.speed, free_choice(role.puppet, role.gait)), 0.0
        self.looks = variety.looks(role.name, breed, role.colour)
        self.styles, bases = variety.styles(breed, role.puppet)
        self.strides = HerdStrides(
            role.puppet, Grazing(role.puppet, breed.graze), breed.styles or (gaits.Style(),), bases
        )
        self.actors: dict[int, Member] = {}  # by row
        self._heard = np.zeros(0, int)  # the members whose footfalls are told of

        chance, pace = np.random.default_rng([breed.seed, 5]), choose(role.puppet, role.speed, role.gait)[0]
        in_step = role.instincts.flocks
        heading = role.heading + chance.uniform(-1, 1, breed.count) * (180 if not in_step else 2 if pace else 55)
        shared = for_gaits(vars(role) | {"style": self.styles}) | {"speed": pace, "gait": role.gait, "life": role.life}
        each = {"at": np.column_stack([places.imag, places.real]), "heading": heading, "style": shared.pop("style")}
        each |= {"size": self.looks.sizes, "phase": variety.phases(breed)}
        seed = int(chance.spawn(1)[0].integers(2**32))
        self.walker = Cohorts(role.puppet, each, seed, role.agility, ground=ground, **shared)
        self._appetite = chance.uniform(0, 2 * np.pi, breed.count), chance.uniform(0.25, 0.6, breed.count)
        self._idle = np.full(breed.count, not pace)  # who has nothing better to do than graze
        self._stoop, self._stooping = self._hungry(0.0).astype(float), np.zeros(breed.count)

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
        if self.breed.graze:
            self._stoop += self._stooping * gaits.STEP
            goal = self._stoop + np.where(self._hungry(now), 1 / STOOPING, -1 / STARTLED) * gaits.STEP
            self._stooping = (np.clip(goal, 0, 1) - self._stoop) / gaits.STEP
        absent = [row for row, member in self.actors.items() if not (member.is_on_row and member.is_walking)]
        return [self._footfall(each) for each in self.walker.step(self._heard) if each.actor not in absent]

    def state(self, time: float, states: Mapping[Actor, ActorState]) -> HerdState:
        """At `time`, up to a step after the last. `states` has those of the members that are actors."""
        ahead = min(max(time - self.walker.steps * gaits.STEP, 0.0), gaits.STEP)
        actors = {row: states[member] for row, member in self.actors.items()}
        return HerdState(self.name, self.looks, self.walker.moment(ahead), self.strides, self.stoop(ahead), actors)

    def stoop(self, ahead: float, who: slice = slice(None)) -> Array:
        """How far the rows `who` have their heads down, from 0 to 1."""
        return np.clip(self._stoop[who] + self._stooping[who] * ahead, 0, 1) * bool(self.breed.graze)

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
        self._cohort, own_row = herd.walker.find(row)
        self.legs, self._as_bred = Legs(self._cohort, self.puppet, None, own_row), spec
        self.legs.hold_lead(for_gaits(vars(spec)).get("lead"))
        self.rejoin()
        self._keep_herds_pace()

    @property
    def is_on_row(self) -> bool:
        return self.legs.walker is self._cohort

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
        ahead = min(max(time - self.now, 0.0), gaits.STEP)
        if self.is_on_row:  # its row is posed without the rest
            sample = self.herd.walker.moment(ahead).sample(np.array([self.row]))
            pose = self.legs.sized(sample.pose.pick(0), sample.pose.root[0])
            state = ActorState.of_row(self.name, pose, self.colour, sample, 0)
            state = replace(state, saddled=self.saddled, helmeted=self.helmeted)
        else:
            state = super().walking(time)
        self.herd.strides.grazing.lower(state.pose.local[None], self.herd.stoop(ahead, slice(self.row, self.row + 1)))
        return state

    def _keep_herds_pace(self) -> None:
        """So that it goes on as it was, if it is taken over."""
        asked = float(self.legs.walker.asked_speed[self.legs.row]) * self.legs.tempo
        self.pace = Pace(min(asked, top_speed(self.spec.puppet)))

    def _step_legs(self) -> list[gaits.Landing]:
        return [] if self.is_on_row else super()._step_legs()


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
