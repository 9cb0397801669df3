"""Playing a move from a stand, and playing a captured file."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from gaits import STEP
from gambol.model.show import Played
from gambol.model.snapshot import ActorState, Footfall
from gambol.stage.actions.action import Action, Order
from gambol.stage.actor import Actor
from puppets import Pose
from puppets.move import Move
from puppets.performing import Performance
from puppets.posing import yaw
from puppets.rotations import Array

# Whether there is room for an actor at each of some places, (n, 3): so many metres round each, or else its own width.
HasRoom = Callable[[Actor, Array, float | None], bool]


class Performing(Action):
    """The actor halts and plays a move. One that travels waits until its way is clear."""

    keeps_gait = True

    def __init__(self, actor: Actor, order: Order, move: Move, has_room: HasRoom) -> None:
        super().__init__(actor, order)
        self.move, self.name, self.seconds, self._has_room = move, move.name, move.seconds, has_room
        self.hindrance = f"there is no room for {move.name}"

    def can_begin(self) -> bool:
        actor, shifts = self.actor, self.move.path[:, :3]
        if not actor.is_still or actor.gesture:
            return False
        way = np.linspace(shifts[:-1], shifts[1:], 5).reshape(-1, 3) @ yaw(actor.legs.heading).T
        return not shifts[-1].any() or self._has_room(actor, np.insert(actor.legs.place, 1, 0) + way, None)

    def begin(self) -> list[Footfall]:
        actor, shift, turn = self.actor, self.move.path[-1, :3], float(self.move.path[-1, 3])
        now = actor.walking(actor.now)
        self._headings, self._legs, end = (now.heading, now.heading + turn), actor.legs, None
        if shift.any() or turn:
            # The keys turn it about its root, which need not be over the walker's own place.
            aside = np.insert(actor.legs.place, 1, 0) - now.pose.root
            place = now.pose.root + yaw(now.heading) @ shift + yaw(turn) @ aside
            self._legs = actor.legs_at(place[::2], now.heading + turn)
            end = self._legs.pose()
        self._motion = Performance(self.move, now.pose, now.heading, end, actor.ground.height)
        self._poses: dict[float, Pose] = {}  # by the moment, in steps; only those of the step under way
        footfalls = []
        for hold in self._motion.holds:
            if hold.start > 0:
                leg = actor.puppet.legs[hold.leg]
                toe, heel = hold.like.positions[[leg.toe, leg.heel or leg.chain[-1]]]
                place = np.array([(toe[0] + heel[0]) / 2, toe[1], (toe[2] + heel[2]) / 2])
                footfalls.append(actor.footfall(actor.now + hold.start, hold.leg, place, now.heading + turn, 0.0))
        return footfalls

    @property
    def place(self) -> Array:
        shift = self.move.values(self.actor.now - self.start)[0][:3]
        return (self._motion.start.root + yaw(self._motion.heading) @ shift)[::2]

    def state(self, time: float) -> ActorState:
        heading = self.turning(*self._headings, time)
        return self.actor.doing(self.name, self._pose(time), heading, self.contacts(time))

    def _pose(self, time: float) -> Pose:
        """Each is worked out once, though a screen, a rider, a ragdoll and steering may all ask for it."""
        actor, moment = self.actor, round(time / STEP, 7)
        if moment not in self._poses:
            self._poses = {when: pose for when, pose in self._poses.items() if when >= round(actor.now / STEP)}
            self._poses[moment] = self._motion.at(moment * STEP - self.start, actor.walking(moment * STEP).pose)
        return self._poses[moment]

    def contacts(self, time: float) -> tuple[bool, ...]:
        return self._motion.contacts(time - self.start)

    def end(self) -> None:
        self.actor.take(self._legs)


class Replaying(Action):
    """The actor plays a capture for the whole show."""

    name = "captured"

    def __init__(self, actor: Actor, playback: Played) -> None:
        super().__init__(actor)
        self.start, self._playback, self._told = 0.0, playback, 0.0

    def proceed(self) -> list[Footfall]:
        since, self._told = self._told, self.actor.now + STEP
        return [footfall for footfall in self._playback.footfalls(self._told) if footfall.time > since]

    def state(self, time: float) -> ActorState:
        return self._playback.figure(time, self.actor.colour)

    def contacts(self, time: float) -> tuple[bool, ...]:
        return self._playback.contacts(time)
