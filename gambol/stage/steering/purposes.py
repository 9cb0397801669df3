"""Where a herd or an actor is going while nothing frightens it. Each purpose gives velocities, as z + ix."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from gambol.model.herd_spec import Instincts
from gambol.stage.steering.neighbours import Index
from gambol.stage.steering.traffic import Traffic, unit
from puppets.rotations import Array

CATCHING_UP = 3.0  # seconds in which a follower means to close a gap


@dataclass(eq=False)
class Party:
    """A herd or a single actor in the traffic."""

    traffic: Traffic
    rows: slice
    radius: float  # of the disc that holds it at ease; 0 for a single actor
    pace: float  # m/s, as the show asks
    course: float  # radians, likewise
    wary: float

    @property
    def places(self) -> Array:
        return self.traffic.place[self.rows]

    @property
    def middle(self) -> Array:
        return self.places.mean()

    @property
    def velocity(self) -> Array:
        return self.traffic.velocity[self.rows].mean()

    @property
    def reach(self) -> float:
        """From its middle to the nose of the foremost."""
        return self.radius + float(self.traffic.length[self.rows.start])

    def nearest(self, to: Array) -> Array:
        """The row of the member that is nearest to each of `to`."""
        if len(to) == 1:  # a tree would take longer to build
            return self.rows.start + np.abs(self.places - to).argmin(keepdims=True)
        return self.rows.start + Index(self.places).nearest(to, 1)[0]


Purpose = Callable[[Array, float], Array]  # from members' numbers and the time


def purpose_of(
    party: Party, instincts: Instincts, parties: Mapping[str, Party], chance: np.random.Generator
) -> Purpose:
    goals = np.array([z + 1j * x for x, z in instincts.goals])
    if instincts.follows is not None:
        return _following(party, parties[instincts.follows])
    if instincts.chases is not None:
        return _chasing(party, parties[instincts.chases])
    if instincts.drives is not None:
        return _driving(party, parties[instincts.drives], _Route(goals, again=False))
    if not instincts.flocks:
        return _Errands(party, goals, chance)
    if len(goals):
        return _travelling(party, _Route(goals, again=True))
    return lambda who, time: np.full(len(who), party.pace * np.exp(1j * party.course))


class _Route:
    """Goals in turn."""

    def __init__(self, goals: Array, again: bool) -> None:
        self.goals, self._again, self._number = goals, again and len(goals) > 1, 0

    @property
    def ends_here(self) -> bool:
        return not self._again and self._number == len(self.goals) - 1

    def left(self, place: Array, near: float) -> Array:
        """From `place` to the goal, which gives way to the next once it is `near`."""
        if abs(self.goals[self._number] - place) < near and not self.ends_here:
            self._number = (self._number + 1) % len(self.goals)
        return self.goals[self._number] - place


def _travelling(party: Party, route: _Route) -> Purpose:
    def velocities(who: Array, time: float) -> Array:
        row, traffic = party.rows.start, party.traffic
        # Any nearer, and the goal might lie inside its tightest circle.
        near = 0.3 * party.radius + traffic.length[row] + 1.2 * traffic.speed[row] / traffic.turn[row]
        left = route.left(party.middle, near)
        if not route.ends_here:
            return np.full(len(who), party.pace * unit(left))
        room = max(abs(left) - 0.3 * party.radius - traffic.length[row], 0)
        return np.full(len(who), min(party.pace, room / 1.5, np.sqrt(traffic.brake[row] * room)) * unit(left))

    return velocities


def _following(party: Party, leader: Party) -> Purpose:
    """The herd trails its leader like a cart. All close the gap alike, or those behind would press on those ahead."""

    def velocities(who: Array, time: float) -> Array:
        lead, pace = leader.middle, leader.velocity
        way = unit(lead - party.middle)
        gap = abs(lead - party.middle) - 1.25 * party.reach - 1.6 * leader.reach
        speed = max((pace * way.conjugate()).real + min(gap / CATCHING_UP, 0.3 * abs(pace) + 4), 0)
        ahead = lead + way * party.reach + pace
        return speed * unit(way + unit(ahead - party.places[who]))

    return velocities


def _chasing(party: Party, quarry: Party) -> Purpose:
    def velocities(who: Array, time: float) -> Array:
        places = party.places[who]
        return party.pace * unit((party.traffic.place[quarry.nearest(places)] + quarry.middle) / 2 - places)

    return velocities


def _driving(party: Party, flock: Party, route: _Route) -> Purpose:
    """As a sheepdog does: wide round the flock to the side away from the goal, and then in, from side to side."""

    def velocities(who: Array, time: float) -> Array:
        middle, spread = flock.middle, flock.places - flock.middle
        left = route.left(middle, 0.4 * flock.radius + 1)
        behind, furthest = -unit(left), spread[np.abs(spread).argmax()]
        if abs(furthest) > 1.5 * flock.radius + 0.5 * flock.wary and time % 40 < 25:  # he does not persist for ever
            behind = unit(furthest)
        out = party.places[who] - middle
        edge = flock.traffic.place[flock.nearest(party.places[who])] - middle
        wrong = np.angle(behind * np.exp(0.45j * np.sin(0.6 * time + who)) / out)
        arrived = route.ends_here and abs(left) < 0.7 * flock.radius + 1
        wide = 1.0 if arrived else np.clip(np.abs(wrong) - 0.35, 0, 1)
        wanted = np.maximum((edge * unit(out).conj()).real, 0) + flock.wary * (0.5 + 0.6 * wide)
        around = party.pace * np.tanh(1.3 * wrong) * (not arrived)
        velocity = unit(out) * ((wanted - np.abs(out)) / 1.2 + 1j * around) + flock.velocity
        return unit(velocity) * np.minimum(np.abs(velocity), party.pace)

    return velocities


class _Errands:
    """Each member crosses to a place of its own, may linger there, and picks another.

    The places lie about the goals or, with none, on the rim of the ground that the crowd started on.
    """

    def __init__(self, party: Party, goals: Array, chance: np.random.Generator) -> None:
        self._party, self._goals, self._chance, self._home = party, goals, chance, party.middle
        count = len(party.places)
        self._paces = np.exp(0.13 * np.clip(chance.normal(size=count), -2, 2))
        self._paces[chance.random(count) < 0.06] *= 2.1  # a few are late
        self._resting = np.zeros(count)  # until when
        self._bound = self._pick(party.places, np.exp(1j * party.traffic.heading[party.rows]))

    def _pick(self, places: Array, ways: Array) -> Array:
        count, chance, party = len(places), self._chance, self._party
        if not len(self._goals):
            rim, out = 1.15 * party.reach + 2, places - self._home
            outward = (out * ways.conj()).real
            return places + ways * (np.sqrt(np.maximum(outward**2 + rim**2 - np.abs(out) ** 2, 0)) - outward)
        odds = np.abs(self._goals[:, None] - places) * chance.random((len(self._goals), count))
        scatter = np.sqrt(chance.random(count)) * np.exp(2j * np.pi * chance.random(count))
        return self._goals[odds.argmax(axis=0)] + scatter * party.radius / len(self._goals)

    def __call__(self, who: Array, time: float) -> Array:
        party, chance = self._party, self._chance
        places = party.places[who]
        there = who[np.abs(self._bound[who] - places) < 4 * party.traffic.length[party.rows.start]]
        if len(there) and len(self._goals) == 1:
            self._resting[there] = np.inf
        elif len(there):
            inward = unit(self._home - party.places[there]) * np.exp(1j * chance.uniform(-0.9, 0.9, len(there)))
            self._bound[there] = self._pick(party.places[there], inward)
            self._resting[there] = time + np.maximum(chance.uniform(-6, 8, len(there)), 0)
        return party.pace * self._paces[who] * (time >= self._resting[who]) * unit(self._bound[who] - places)
