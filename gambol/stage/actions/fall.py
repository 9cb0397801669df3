"""Falling, lying and getting up: when physics takes an actor over, whom it then meets, and when it hands it back."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from gaits import STEP
from gambol import physics
from gambol.model.body_plan import is_person
from gambol.model.snapshot import ActorState
from gambol.physics import INSTANT
from gambol.physics.muscles import FELLING
from gambol.physics.reflexes import Push
from gambol.physics.shapes import reach
from gambol.stage.actions.action import Action
from gambol.stage.actions.get_up import Rising, rising
from gambol.stage.actions.move import HasRoom, Performing
from gambol.stage.actor import Actor
from gambol.stage.legs import Legs
from gambol.stage.seat import Saddled, above
from puppets import Pose, Puppet
from puppets.blend import inertialize, offset
from puppets.clip import Motion
from puppets.posing import shifted, wrapped, yaw
from puppets.rotations import Array

LIES_FOR = 1.0  # seconds
ELBOW_ROOM = 0.15  # of its hip height: how far its joints must keep from anything solid as it gets up
# The shifts in metres that it tries, the shortest first, to find that room. It crawls there at CRAWL m/s on average.
SHIFTS = [yaw(turn)[:, 2] * far for far in (0.15, 0.3, 0.5, 0.8, 1.2, 1.8, 2.6, 3.6) for turn in range(0, 360, 45)]
CRAWL = 0.8


class Falling(Action):
    """A ragdoll, from the pose `now` with the velocities that lead to `soon`, until it lies still."""

    name, is_down = "falling", True

    def __init__(
        self, actor: Actor, now: ActorState, soon: Pose, push: Push, actors: Iterable[Actor], has_room: HasRoom
    ) -> None:
        from gambol.physics.fall import Fall  # slow to import

        super().__init__(actor)
        self.start, self._heading, self._actors, self._has_room = actor.now, now.heading, actors, has_room
        self.fall = Fall(now.pose, soon, actor.ground, push, self._others(now.pose.root))

    @property
    def is_over(self) -> bool:
        return self.fall.is_still

    def simulate(self) -> None:
        """Work out the coming step."""
        self.fall.step(self.actor.muscles.tone, self._others(self.fall.doll.engine.place[:3]))

    def state(self, time: float) -> ActorState:
        speed = float(np.hypot(*self.fall.doll.velocity[::2]))
        return self.actor.doing(self.name, self.fall.at(time - self.start), self._heading, speed=speed)

    def end(self) -> Action:
        return Lying(self.actor, self.fall.at(self.actor.now - self.start), self._heading, self._has_room)

    def _others(self, place: Array) -> dict[str, Callable[[float], Pose]]:
        """Those near enough to be met. They are immovable, so it ignores any whose own fall is still to be stepped."""
        actor = self.actor
        near: dict[str, Callable[[float], Pose]] = {}
        for other in self._actors:
            base, action = other.carrier, other.carrier.action
            if other.spec.plays or actor in other.stack:
                continue
            if isinstance(action, Falling) and action.start + action.fall.doll.steps * STEP < actor.now + STEP / 2:
                continue
            where = base.playing.place if base.playing else base.legs.place
            if math.dist(where, place[::2]) < reach(actor.puppet) + reach(base.puppet):
                near[other.name] = partial(_pose_ahead, other)
        return near


class Lying(Action):
    """It lies still, while another thread works out the way up."""

    name, is_down = "lying", True

    def __init__(self, actor: Actor, pose: Pose, heading: float, has_room: HasRoom) -> None:
        super().__init__(actor)
        self.seconds, self.pose, self.heading, self._has_room = LIES_FOR, pose, heading, has_room
        self._spec = actor.spec  # as it is now; an order may change its manner while it lies
        self._planned = physics.worker().submit(self._plan)

    def state(self, time: float) -> ActorState:
        return self.actor.doing(self.name, self.pose, self.heading)

    def end(self) -> Action:
        """If the way up leads into something solid, it is planned again from the nearest place that has room."""
        actor, (way, joints, legs), ground = self.actor, self._planned.result(), self.actor.ground
        room = ELBOW_ROOM * actor.puppet.hip_height
        shift = next(
            (each for each in (np.zeros(3), *SHIFTS) if self._has_room(actor, joints + each, room)), np.zeros(3)
        )
        if shift.any():
            climb = ground.height(*(self.pose.root + shift)[::2]) - ground.height(*self.pose.root[::2])
            way = rising(
                above(shifted(self.pose, shift + np.array([0, climb, 0])), ground.height), ground, self._standing
            )
        actor.take(self._legs_at(way.place, way.heading) if shift.any() or actor.spec is not self._spec else legs)
        return GettingUp(self, way, float(np.linalg.norm(shift)))

    def _plan(self) -> tuple[Rising, Array, Legs]:
        """The way up, places (n, 3) that its joints pass through, and the legs on which it then stands."""
        way = rising(self.pose, self.actor.ground, self._standing)
        joints = np.concatenate([way.at(share * way.seconds).positions for share in np.linspace(0.3, 1, 6)])
        return way, joints, self._legs_at(way.place, way.heading)

    def _legs_at(self, place: Array, heading: float) -> Legs:
        """Legs to stand on, with the heading counted the short way round from the present one."""
        return self.actor.legs_at(place[::2], self.heading + wrapped(heading - self.heading))

    def _standing(self, place: Array, heading: float) -> Pose:
        return self._legs_at(place, heading).pose()


class GettingUp(Action):
    """`motion` starts `away` metres from where it lies, and it crawls that far as it begins."""

    name = "rising"

    def __init__(self, lying: Lying, motion: Motion, away: float) -> None:
        super().__init__(lying.actor)
        self._motion, self._heading, self.seconds = motion, lying.heading, motion.seconds
        self._seam = offset(motion.at(0.0), lying.pose)
        self._crawling = min(away / CRAWL + 0.5, motion.seconds) if away else 0.0

    def state(self, time: float) -> ActorState:
        pose = self._motion.at(time - self.start)
        if time - self.start < self._crawling:
            pose = above(inertialize(pose, self._seam, time - self.start, self._crawling), self.actor.ground.height)
        return self.actor.doing(self.name, pose, self.turning(self._heading, self.actor.legs.heading, time))


def shove(actor: Actor, strength: float, direction: float) -> None:
    """Towards `direction`, in degrees to the left of its heading. It reels, or if that is too much for it, falls."""
    if not actor.is_down:
        actor.muscles.shove(actor.now + STEP, strength * yaw(actor.state(actor.now).heading + direction)[:, 2])


def step(actors: Iterable[Actor], has_room: HasRoom) -> None:
    """Fell those who are due to fall, and work out the coming step for all that physics moves."""
    for actor in actors:
        if not actor.is_down:
            _fell_if_due(actor, actors, has_room)
    for actor in sorted(actors, key=lambda each: each.seat is not None):
        is_low = actor.is_down or isinstance(actor.action, GettingUp)
        actor.muscles.step(actor.now, None if is_low else actor.animation, actor.is_walking)
    falls = [actor.action for actor in actors if isinstance(actor.action, Falling)]
    for falling in sorted(falls, key=lambda each: -each.actor.puppet.mass):
        falling.simulate()


def _fell_if_due(actor: Actor, actors: Iterable[Actor], has_room: HasRoom) -> None:
    """It falls when it is told to, when shoves are too much for it, or when its mount's move throws it."""
    felled, is_thrown = None, False
    if actor.muscles.is_shaken and np.linalg.norm(unsteady := actor.muscles.unsteadiness(actor.now)) >= 1 - 1e-9:
        felled = unsteady
    move = actor.seat.mount.action if isinstance(actor.seat, Saddled) else None
    if isinstance(move, Performing) and move.move.throw is not None:
        physics.warm(actor.puppet, move.actor.puppet)
        is_thrown = actor.now >= move.start + move.move.throw - 1e-9
    if not actor.is_tripped and felled is None and not is_thrown:
        return
    # Whoever is on it goes too, as he was before it gave way.
    seen = [(each, each.state(each.now), each.state(each.now + INSTANT)) for each in _load(actor, actors)]
    for each, now, soon in seen:
        push = _push(each, now, soon, felled if each is actor else None, is_thrown)
        each.collapse(Falling(each, now, soon.pose, push, actors, has_room))
    for other in actors:
        if other.action and other.action.held and other.action.held.is_down:
            other.postpone()


def _push(actor: Actor, now: ActorState, soon: ActorState, felled: Array | None, is_thrown: bool) -> Push:
    """What tips it over. The velocities here are to its left, up and ahead, in m/s for a grown man."""
    host, beat = _host(actor), actor.muscles.beat
    ahead, turns_right = yaw(now.heading) * beat, soon.heading - now.heading < -INSTANT
    # It goes over on the outside of a turn, and else on the right, which leaves the left free for mounting.
    side = (1 if turns_right else -1) if felled is None else (1 if felled @ ahead[:, 0] > 0 else -1)
    if host is not None and isinstance(host.action, Falling):
        side = -host.action.fall.push.side  # out from under it
        return Push(ahead @ [2.2 * side, 0, 0.5], side, mount=host.name, grip=0.1, bounce=0)
    if host is not None and isinstance(actor.seat, Saddled) and not actor.playing:
        if not is_thrown:
            return Push(ahead @ [2.4 * side, 0, -0.3], side, mount=host.name)
        # A mount that stands up sheds him behind, and one that kicks up its heels over its shoulder.
        if host.state(host.now).pose.rotations[actor.seat.saddle.seat.joint, 1, 2] > 0:
            return Push(ahead @ [1.7 * side, 0, -1.3], side, seconds=0.15, mount=host.name)
        return Push(ahead @ [2.0 * side, 0, 1.2], side, seconds=0.15, mount=host.name, bounce=1.7)
    if felled is not None:
        return Push(felled * FELLING * beat, side, bool(felled @ ahead[:, 2] > 0.3 * beat))
    return toppling(actor.puppet, ahead, side)


def toppling(puppet: Puppet, ahead: Array, side: int) -> Push:
    """What fells one who is simply told to fall. `ahead` (3, 3) is its heading, times its beat against a man's."""
    return Push(ahead @ ([0.4 * side, 0, -0.4] if is_person(puppet) else [side, 0, 0]), side, seconds=0.4)


def _host(actor: Actor) -> Actor | None:
    """Whom it is on, or is climbing off."""
    return actor.mount or (actor.playing.held if actor.playing else None)


def _load(actor: Actor, actors: Iterable[Actor]) -> list[Actor]:
    """It, and then all that it carries."""
    return [actor, *(each for other in actors if _host(other) is actor for each in _load(other, actors))]


def _pose_ahead(actor: Actor, seconds: float) -> Pose:
    return actor.state(actor.now + seconds).pose
