"""A member of a herd while the user has it. It stays a row of its herd's arrays, so nothing jumps."""

from __future__ import annotations

import math
from dataclasses import replace

import gaits
from gaits.terrain import Ground
from gambol.model.commands import Command
from gambol.model.show import DEEDS, Show, top_speed
from gambol.stage import orders
from puppets import GambolError, Pose
from puppets.move import Move
from puppets.performing import Performance, gesture
from puppets.rotations import Array


class Member:
    """Like its walker, it works at its puppet's size, and in a time that is slower for a larger animal."""

    def __init__(self, name: str, number: int, walker: gaits.Walker, ground: Ground) -> None:
        self.name, self.number, self.puppet = name, number, walker.puppet
        self._walker, self._ground, self._size = walker, ground, float(walker.size[number])
        self.speed: float | None = min(walker.asked_speed[number] / math.sqrt(self._size), top_speed(self.puppet))
        self.gait: str | None = None
        self._steering, self._turn, self._asked = 0.0, 0.0, False
        self._move: Move | None = None
        self._since: float | None = None  # when the move began
        self._playing: Performance | None = None

    @property
    def busy(self) -> bool:
        return self._since is not None

    def obey(self, command: Command, show: Show) -> None:
        if command.do in (*DEEDS, "mount") or command.tone is not None or command.colour is not None:
            raise GambolError(f"{self.name} is one of a herd: it takes speeds, turns and moves, and nothing else")
        if command.speed is not None:
            command = replace(command, speed=command.speed / math.sqrt(self._size))
        pace = orders.pace_for(command, self)
        if command.do is not None:
            move = show.move(command.do, self.puppet)
            if move.path[-1, :4].any():
                raise GambolError(f"{self.name} is one of a herd, and can only do a move that ends where it began")
            self._move = self._move or move
        if pace is not None:
            self.speed, self.gait = pace
        if command.steer is not None:
            self._steering = min(max(command.steer, -1.0), 1.0)
        self._turn, self._asked = self._turn + (command.turn or 0), False

    def step(self, now: float) -> None:
        move, walker, who = self._move, self._walker, self.number
        if move is not None and self._since is None and (move.is_gesture or (walker.still[who] and self._asked)):
            self._since = now
            if not move.is_gesture:
                sample = walker.sample()
                self._playing = Performance(move, self._own(sample), float(sample.heading[who]), None, self._height)
        elif move is not None and self._since is not None and self._clock(now) >= move.seconds:
            self._move, self._since, self._playing, self._asked = None, None, None, False
        if self._asked:
            return
        halting, self._asked = self._move is not None and not self._move.is_gesture, True
        walker.ask(*((0.0, None) if halting else (self.speed, self.gait)), who)
        walker.steer(0 if halting else self._steering, who)
        if not halting:
            walker.turn(self._turn, who)
            self._turn = 0.0

    def perform(self, sample: gaits.Sample, time: float) -> None:
        """Write the move that it is doing, if any, into its row of a fresh `sample`."""
        if self._move is None or self._since is None:
            return
        who, when = self.number, self._clock(time)
        if self._playing is None:
            pose = gesture(self._move, when, self._own(sample))
        else:
            pose = self._playing.at(when, self._own(sample))
            sample.gait[who], sample.contacts[who] = self._move.name, self._playing.contacts(when)
        sample.pose.local[who], sample.pose.root[who] = pose.local, pose.root * self._size

    def _clock(self, time: float) -> float:
        return (time - (self._since or 0)) / math.sqrt(self._size)

    def _own(self, sample: gaits.Sample) -> Pose:
        return Pose(
            self.puppet, sample.pose.local[self.number].astype(float), sample.pose.root[self.number] / self._size
        )

    def _height(self, x: Array, z: Array) -> Array:
        return self._ground.height(x * self._size, z * self._size) / self._size
