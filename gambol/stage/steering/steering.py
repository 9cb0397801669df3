"""Steering all the herds of a stage, and any actor with instincts. It only ever asks for speeds and headings."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

import gaits
from gaits.strides import choose
from gambol.model.commands import Command
from gambol.model.herd_spec import Instincts, free_choice
from gambol.model.herd_state import HerdState
from gambol.model.show import ActorSpec, Show
from gambol.model.snapshot import Footfall
from gambol.stage import orders
from gambol.stage.actor import Actor
from gambol.stage.steering import variety
from gambol.stage.steering.avoiding import avoid
from gambol.stage.steering.detours import Detours
from gambol.stage.steering.herd import Herd
from gambol.stage.steering.member import Member
from gambol.stage.steering.mind import Mind
from gambol.stage.steering.neighbours import Neighbours
from gambol.stage.steering.purposes import Party
from gambol.stage.steering.traffic import Traffic, build_of
from puppets import GambolError
from puppets.rotations import Array

EVERY, TURNS = 4, 3  # every so many steps one in so many animals thinks again, against the plans of the rest
HEARD = 4  # members of a herd that leave prints and hoofbeats: those nearest to the actor in view
WARY = 14.0  # hip heights at which an animal takes fright, unless the show says


class Steering:
    def __init__(self, show: Show, actors: Mapping[str, Actor]) -> None:
        self._show, self._actors, self._steps = show, actors, 0
        rounds = [each for each in show.setting.obstacles if each.to is None]
        obstacles = [*rounds, *(each for each in show.setting.obstacles if each.to is not None)]
        discs = np.concatenate([np.zeros(0, complex), *(each.discs for each in obstacles)])
        radii = np.repeat([each.radius for each in obstacles], [len(each.discs) for each in obstacles] or 0)
        self.herds = _gather(show, discs, radii)

        roles = sorted((role for role in show.roles if not role.plays), key=lambda role: role.breed is None)
        sizes = {name: herd.looks.sizes for name, herd in self.herds.items()}
        kinds = [(build_of(role.puppet), sizes.get(role.name, np.ones(1))) for role in roles]
        traffic = self._traffic = Traffic(kinds, discs, radii)
        self._parties = {role.name: _party(role, traffic, rows) for role, rows in zip(roles, traffic.rows, strict=True)}
        self._observe(0.0)
        self._neighbours = Neighbours(traffic, sum(map(len, sizes.values())), len(discs) - len(rounds))
        detours = Detours(obstacles)
        self._minds = {
            role.name: Mind(role.name, role.instincts, self._parties, detours, role.breed.seed if role.breed else 0)
            for role in roles
            if role.breed is not None or role.instincts != Instincts()
        }
        self._piloted: set[str] = set()  # the single actors whose walkers have our orders, and not their own
        self._members = {name: (herd, n) for herd in self.herds.values() for n, name in enumerate(herd.looks.names)}
        self._in_view = self._parties[next(iter(actors or self.herds))].rows.start

    def obey(self, command: Command) -> bool:
        """Carry out an order to a herd or a member. Returns whether it was one."""
        name = command.actor
        if name in self._members or name in self.herds:
            orders.check_numbers(command)
        if name in self._members:
            herd, number = self._members[name]
            if command != Command(name, steer=0, by_user=command.by_user) or (herd.taken and herd.taken.name == name):
                self._take_over(herd, number, command)
        elif name in self.herds:
            self._order_all(self.herds[name], command)
        if command.by_user and (name in self._members or name in self._actors):
            self._attend(name)
        return name in self._members or name in self.herds

    def step(self, now: float) -> list[Footfall]:
        """Go on to `now`, one step later, before the actors do."""
        for name in [name for name in self._piloted if not _is_free(self._actors[name])]:
            self._piloted.remove(name)
            actor = self._actors[name]
            actor.walker.ask(actor.speed, actor.gait)
        if self._steps % EVERY == 0:
            self._think(now, self._steps // EVERY % TURNS)
        self._steps += 1
        return [footfall for herd in self.herds.values() for footfall in herd.step(now)]

    def moment(self, time: float) -> tuple[HerdState, ...]:
        return tuple(herd.moment(time) for herd in self.herds.values())

    def _take_over(self, herd: Herd, number: int, command: Command) -> None:
        member = herd.taken
        if member is None or member.number != number:
            if member is not None and member.busy:
                raise GambolError(f"wait for {member.name} to finish its move")
            member = Member(command.actor, number, herd.walker, herd.ground)
        member.obey(command, self._show)
        herd.taken = member

    def _attend(self, name: str) -> None:
        """The user has turned to `name`. Any other member goes back to its herd, once its move is over."""
        herd, number = self._members.get(name, (None, 0))
        self._in_view = self._parties[herd.name if herd else name].rows.start + number

    def _order_all(self, herd: Herd, command: Command) -> None:
        if command.do is not None or command.tone is not None or command.steer:
            raise GambolError(f"{herd.name} is a herd: it takes a speed, a gait, a turn or a colour")
        free_choice(herd.puppet, command.gait)
        herd.speed, herd.gait = orders.pace_for(command, herd) or (herd.speed, herd.gait)
        self._parties[herd.name].course += math.radians(command.turn or 0)
        if command.colour is not None:
            herd.recolour(command.colour)

    def _observe(self, elapsed: float) -> None:
        traffic = self._traffic
        for name, herd in self.herds.items():
            traffic.observe(self._parties[name].rows, herd.walker)
        for name, actor in self._actors.items():
            rows, carrier = self._parties[name].rows, actor
            while carrier.mount is not None:
                carrier = carrier.mount
            traffic.observe(rows, carrier.walker)
            if not carrier.walking:
                x, _, z = carrier.moment(carrier.now).figure.pose.root
                traffic.place[rows], traffic.speed[rows], traffic.asked_speed[rows] = z + 1j * x, 0, 0
            traffic.solid[rows] = carrier is actor
        traffic.settle(elapsed)

    def _think(self, now: float, turn: int) -> None:
        traffic = self._traffic
        self._observe(EVERY * gaits.STEP * (self._steps > 0))
        minds = {name: mind for name, mind in self._minds.items() if name in self.herds or _is_free(self._actors[name])}
        due = {}
        for name, mind in minds.items():
            rows = mind.party.rows
            if len(turns := np.arange(rows.start + (turn - rows.start) % TURNS, rows.stop, TURNS)):
                due[name] = turns
        if not due:
            return
        who, paths = np.concatenate(list(due.values())), traffic.paths(slice(None), *traffic.asked)
        near, others = self._neighbours.find(who, paths)
        ends = np.cumsum([0, *map(len, due.values())]).tolist()
        parts, wishes = dict(zip(due, map(slice, ends[:-1], ends[1:]), strict=True)), np.empty((2, len(who)))
        for name, part in parts.items():
            asker = self.herds.get(name) or self._actors[name]
            minds[name].party.pace = choose(asker.puppet, asker.speed, asker.gait)[0]
            wishes[:, part] = minds[name].wish(who[part], near[:, part], now)
        speed, heading = avoid(traffic, paths, who, others, *wishes)
        for name, part in parts.items():
            if name in self.herds:
                self._drive(self.herds[name], minds[name], who[part], speed[part], heading[part])
            else:
                self._piloted.add(name)
                self._actors[name].walker.drive(speed[part], np.degrees(heading[part]))

    def _drive(self, herd: Herd, mind: Mind, rows: Array, speed: Array, heading: Array) -> None:
        traffic, first = self._traffic, mind.party.rows.start
        if herd.taken and first + herd.taken.number != self._in_view and not herd.taken.busy:
            herd.taken = None
        slow = np.maximum(speed, traffic.speed[rows]) < 0.45 * traffic.amble[rows]
        herd.idle[rows - first] = slow & (mind.alarm[rows - first] < 0.02)
        herd.drive(rows - first, speed, heading)
        away = np.abs(mind.party.places - traffic.place[self._in_view])
        herd.heard = away.argpartition(min(HEARD, len(away)) - 1)[:HEARD]


def _is_free(actor: Actor) -> bool:
    """Its instincts rule until the user takes it over, and not while it is busy with a move or a rider."""
    busy = actor.next_move or actor.guest or actor.errand or actor.detour is not None
    return actor.on_cues and actor.walking and not busy


def _party(role: ActorSpec, traffic: Traffic, rows: slice) -> Party:
    radius, wary = role.breed.radius if role.breed else 0.0, role.instincts.wary or WARY * role.puppet.hip_height
    return Party(traffic, rows, radius, 0.0, math.radians(role.heading), wary)


def _gather(show: Show, discs: Array, radii: Array) -> dict[str, Herd]:
    """The herds, each clear of the obstacles, the single actors and the herds before it."""
    herds, singles = {}, [role for role in show.roles if role.breed is None and role.rides is None]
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
