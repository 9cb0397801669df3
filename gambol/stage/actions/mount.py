"""Getting on and off another actor: a rider walks up and climbs, and anything else is picked up and set down."""

from __future__ import annotations

import math

import numpy as np

import gaits
from gambol.model.body_plan import is_person
from gambol.model.show import ShowSpec, top_speed
from gambol.model.snapshot import ActorState
from gambol.stage.actions.action import PATIENCE, Action, Order
from gambol.stage.actions.move import HasRoom
from gambol.stage.actor import Actor
from gambol.stage.legs import HALT, Pace
from gambol.stage.riding.key_player import KeyPlayer, level_frame
from gambol.stage.riding.mounting import climbing, holding, mounting_spot
from gambol.stage.riding.saddle import saddle_for
from gambol.stage.seat import Carried, Saddled, above
from puppets.attach import into
from puppets.blend import inertialize, offset
from puppets.bounds import bounds
from puppets.posing import facing, wrapped
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

LOOK_EVERY = 6  # steps between a rider's looks at where he is going
FACING = 8.0  # degrees within which he faces the saddle well enough to climb
# In metres for a grown man. He stops within the first of the stirrup, and is near enough within the second.
ARRIVED, NEAR_ENOUGH = 0.16, 0.4
SETTLING = 0.4  # seconds in which what is let go settles, besides the time that it would take to drop


def can_ride(rider: Actor, mount: Actor) -> bool:
    return is_person(rider.puppet) and bool(mount.puppet.seats)


def will_ride(actor: Actor, show: ShowSpec) -> bool:
    """Whether a cue tells him to get into a saddle. He then wears his helmet from the start."""
    own = [cue.command for cue in show.cues if cue.command.actor == actor.name]
    mounts = {spec.name for spec in show.roles if spec.puppet.seats}
    told = (each.do == "mount" or (each.do == "attach" and each.to in mounts) for each in own)
    return is_person(actor.puppet) and bool(mounts) and any(told)


def seat_on(actor: Actor, mount: Actor) -> Saddled | Carried:
    """The saddle, if it can ride. Otherwise it is carried just as it is, in the frame of the other's seat or root."""
    if can_ride(actor, mount):
        return Saddled(mount, 0.0, saddle_for(actor.puppet, mount.puppet))
    own, under = actor.state(actor.now, physics=False), mount.state(actor.now)
    joint = mount.puppet.seats[0].joint if mount.puppet.seats else 0
    return Carried(mount, own.heading - under.heading, joint, into(under.pose.frames[joint], own.pose), actor.now)


class Climbing(Action):
    """Getting into the saddle or out of it. Both play one motion, which `begin` works out."""

    held: Actor
    _seat: Saddled
    _motion: KeyPlayer
    _headings: tuple[float, float]

    def _state_at(self, time: float, climbed: float) -> ActorState:
        """His state at `time`, when he is `climbed` seconds up the motion."""
        under = self.held.state(time)
        pose = self._motion.at(climbed, self._seat.pose(under, time))
        reins, grip = holding(self._seat.saddle, pose, under.pose, climbed / self.seconds)
        heading = self.turning(*self._headings, time)
        return self.actor.doing(self.name, pose, heading, climbs=under.name, reins=reins, grip=grip)


class Mounting(Climbing):
    """He walks to the mount's left side, round its head or its tail, faces it and climbs on."""

    name, cancelled_by = "mounting", "steering"

    def __init__(self, rider: Actor, order: Order, mount: Actor) -> None:
        super().__init__(rider, order)
        self.held, self.hindrance = mount, f"he cannot get to the left side of {mount.name}"
        self._speed: float | None = None  # m/s on his way, once he has looked
        self._nearest = math.inf  # metres: the least that he has had left to go
        rider.put_on_helmet()
        mount.saddle_up()

    @property
    def pace(self) -> Pace:
        return HALT if self._speed is None else Pace(self._speed)

    def can_begin(self) -> bool:
        """Steer him on his way, until he stands at the stirrup."""
        rider, mount = self.actor, self.held
        if round(rider.now / gaits.STEP) % LOOK_EVERY:
            return False
        saddle = saddle_for(rider.puppet, mount.puppet)
        size, own, other = saddle.body.size, rider.state(rider.now), mount.state(mount.now)
        frame = level_frame(other.pose.positions[saddle.seat.joint], other.heading)
        here = (own.pose.root - frame[:3, 3]) @ frame[:3, :3] * [1, 0, 1]
        spot, face = mounting_spot(saddle)
        box = bounds(mount.puppet) - mount.puppet.places[[saddle.seat.joint]] + mount.puppet.places[0]
        goal = _way_round(here, spot, box, size)
        distance = float(np.linalg.norm(goal - here) + np.linalg.norm(spot - goal))
        if distance < self._nearest - NEAR_ENOUGH:
            self._nearest, self.deadline = distance, rider.now + PATIENCE

        species = rider.spec.puppet
        if distance < size * (NEAR_ENOUGH if self._speed == 0 else ARRIVED + 0.3 * own.speed):
            speed, turn = 0.0, wrapped(other.heading + face - own.heading)
        else:
            # He runs from afar, slows as he arrives, and turns on the spot if he faces the wrong way.
            turn = wrapped(other.heading + facing(goal - here) - own.heading)
            brisk = gaits.speed_at_froude(species, 0.2 if distance < 12 * size else 1.0)
            speed = min(brisk, (0.3 * size + 0.6 * distance) / size**0.5, top_speed(species))
            speed = round(speed, 1) if abs(turn) < (25 if distance < 1.5 * size else 60) else 0.0
        if not top_speed(species):
            speed = turn = distance = 0.0  # one who cannot walk is lifted on from where he is
        self._speed = speed
        if abs(turn) > FACING or speed:
            rider.legs.turn(own.heading + turn - rider.legs.course)
            return False
        return distance < NEAR_ENOUGH * size and rider.is_still and mount.is_still and not rider.gesture

    def begin(self) -> None:
        rider, mount, saddle = self.actor, self.held, saddle_for(self.actor.puppet, self.held.puppet)
        own, under = rider.state(rider.now, physics=False), mount.state(mount.now)
        self._headings = own.heading, own.heading + wrapped(under.heading - own.heading)
        self._seat = Saddled(mount, self._headings[1] - under.heading, saddle)
        self._motion = climbing(saddle, under.pose, own.pose, self._seat.pose(under, rider.now), rider.ground)
        self.seconds = self._motion.seconds
        rider.sit(self._seat)

    def state(self, time: float) -> ActorState:
        return self._state_at(time, time - self.start)


def _way_round(here: Array, spot: Array, box: Array, size: float) -> Array:
    """Where to make for on the way to `spot`, which is on the +X side of a mount that fills `box` (2, 3)."""
    wide, behind, ahead = box[1, 0] + 0.45 * size, box[0, 2] - 0.6 * size, box[1, 2] + 0.45 * size
    x, _, z = here
    if x > box[1, 0] + 0.1 * size:
        return spot
    # By the head, where the horse can see him, unless he is well behind it already.
    end = behind if z < box[0, 2] else ahead
    is_past = z < behind + 0.3 * size or z > ahead - 0.3 * size
    return np.array([wide if is_past or x > 0 else -wide, 0, end])


class Dismounting(Climbing):
    """The mount halts, and he climbs down on its left, once there is room there. It is the way up, backwards."""

    name = "dismounting"

    def __init__(self, rider: Actor, order: Order, seat: Saddled, has_room: HasRoom) -> None:
        super().__init__(rider, order)
        self.held, self._seat, self._has_room = seat.mount, seat, has_room
        self.hindrance = f"there is no room to climb down on the left of {seat.mount.name}"

    def can_begin(self) -> bool:
        rider, saddle = self.actor, self._seat.saddle
        if not self.held.is_still or rider.gesture:
            return False
        under = self.held.state(rider.now)
        frame = level_frame(under.pose.positions[saddle.seat.joint], under.heading)
        self._place = (frame @ np.append(mounting_spot(saddle)[0], 1))[:3]
        return self._has_room(rider, self._place[None], None)

    def begin(self) -> None:
        rider, saddle = self.actor, self._seat.saddle
        own = rider.state(rider.now, physics=False)
        self._headings = own.heading, own.heading + mounting_spot(saddle)[1]
        rider.take(rider.legs_at(self._place[::2], self._headings[1]))
        self._motion = climbing(saddle, self.held.state(rider.now).pose, rider.legs.pose(), own.pose, rider.ground)
        self.seconds = self._motion.seconds
        rider.sit(None)

    def state(self, time: float) -> ActorState:
        return self._state_at(time, self.start + self.seconds - time)


class Dropping(Action):
    """What was carried settles on the ground where it is let go, once there is room there."""

    name, hindrance = "dismounting", "there is no room to be set down"

    def __init__(self, actor: Actor, order: Order, has_room: HasRoom) -> None:
        super().__init__(actor, order)
        self._has_room = has_room

    def can_begin(self) -> bool:
        actor = self.actor
        return not actor.gesture and self._has_room(actor, actor.animation(actor.now).root[None], None)

    def begin(self) -> None:
        actor = self.actor
        own = actor.state(actor.now, physics=False)
        # A standing root is not over its walker's own place, so the first try shows how far to move that.
        first_try = actor.legs_at(own.pose.root[::2], own.heading).pose()
        actor.take(actor.legs_at((2 * own.pose.root - first_try.root)[::2], own.heading))
        self._heading, self._seam = own.heading, offset(actor.legs.pose(), own.pose)
        self.seconds = SETTLING + math.sqrt(2 * abs(self._seam.root[1]) / GRAVITY)
        actor.sit(None)

    def state(self, time: float) -> ActorState:
        pose = inertialize(self.actor.legs.pose(), self._seam, time - self.start, self.seconds)
        return self.actor.doing(self.name, above(pose, self.actor.ground.height), self._heading)
