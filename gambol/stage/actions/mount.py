"""A rider's errands, step by step: walk up and climb on, climb off, let go."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

import gaits
from gambol.model.body_plan import is_person
from gambol.model.show import top_speed
from gambol.stage.actor import Action, Actor
from gambol.stage.riding.key_player import level_frame
from gambol.stage.riding.mounting import climbing, mounting_spot
from gambol.stage.riding.saddle import Saddle, saddle_for
from puppets import Pose
from puppets.attach import into
from puppets.bounds import bounds
from puppets.easing import ease
from puppets.posing import facing, wrapped
from puppets.rotations import Array, slerp
from puppets.skeleton import GRAVITY

LOOK_EVERY = 6  # steps between a walker's looks at where he is going


def can_ride(rider: Actor, mount: Actor) -> bool:
    return is_person(rider.puppet) and bool(mount.puppet.seats)


def seat(rider: Actor, mount: Actor, heading_offset: float = 0.0) -> None:
    rider.mount, rider.saddle = mount, saddle_for(rider.puppet, mount.puppet)
    rider.heading_offset, mount.saddled = heading_offset, True
    rider.speed, rider.gait, rider.steering, rider.turn_owed = 0.0, None, 0.0, 0.0
    if mount.guest is rider:
        mount.guest = None


def advance(actor: Actor) -> None:
    """Do what is due at this step."""
    mount, errand = actor.mount, actor.errand
    if actor.act is not None:
        return
    if mount is not None:
        _in_saddle(actor, mount)
    elif errand == "mount" and actor.bound_for is not None:
        if not can_ride(actor, actor.bound_for):
            _hang_on(actor, actor.bound_for)
        elif round(actor.now / gaits.STEP) % LOOK_EVERY == 0:
            _approach(actor, actor.bound_for)
    elif errand is not None:
        actor.assign(None)


def _in_saddle(rider: Actor, mount: Actor) -> None:
    errand = rider.errand
    if errand == "mount" and rider.bound_for is mount:
        rider.assign(None)
    elif rider.saddle is None:
        if errand is not None:
            _drop(rider)
    elif errand is not None:
        mount.guest = rider
        if mount.still:
            _climb_off(rider, mount, rider.saddle)


def leave(rider: Actor) -> None:
    rider.mount = rider.saddle = rider.carried = None
    if rider.errand != "mount":
        rider.assign(None)


def _approach(rider: Actor, mount: Actor) -> None:
    """Walk to the mount's left side, going round its head or tail, face it, and climb on."""
    if mount.guest not in (None, rider):
        return
    mount.guest = rider
    saddle = saddle_for(rider.puppet, mount.puppet)
    size, own, other = saddle.body.size, rider.moment(rider.now).figure, mount.moment(mount.now).figure
    frame = level_frame(other.pose.positions[saddle.seat.joint], other.heading)
    here = (own.pose.root - frame[:3, 3]) @ frame[:3, :3] * [1, 0, 1]
    spot, face = mounting_spot(saddle)
    goal = _way_round(
        here, spot, bounds(mount.puppet) - mount.puppet.places[[saddle.seat.joint]] + mount.puppet.places[0], size
    )
    distance = float(np.linalg.norm(goal - here) + np.linalg.norm(spot - goal))
    was_going = rider.detour is None or rider.detour > 0

    if distance < size * (0.16 + 0.3 * own.speed if was_going else 0.4):
        speed, turn = 0.0, wrapped(other.heading + face - own.heading)
    else:
        turn = wrapped(other.heading + facing(goal - here) - own.heading)
        brisk = gaits.speed_at_froude(rider.puppet, 0.2 if distance < 12 * size else 1.0)
        speed = min(brisk, (0.3 * size + 0.6 * distance) / size**0.5, top_speed(rider.puppet))
        speed = round(speed, 1) if abs(turn) < (25 if distance < 1.5 * size else 60) else 0.0
    if not top_speed(rider.puppet):
        speed = turn = distance = 0.0  # one who cannot walk is lifted on from where he is
    if abs(turn) > 8 or speed:
        rider.walker.turn(turn - rider.walker.turning[0])
    elif distance < 0.4 * size and rider.still and mount.still:
        _climb_on(rider, mount, saddle)
        return
    rider.detour = speed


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


def _climb_on(rider: Actor, mount: Actor, saddle: Saddle) -> None:
    start, own, under = rider.now, rider.moment(rider.now).figure, mount.moment(mount.now).figure
    frame = under.pose.frames[saddle.seat.joint]
    transit = climbing(saddle, frame, own.pose, _seated(saddle, mount, start), rider.ground)
    heading = own.heading + wrapped(under.heading - own.heading)
    rider.errand = rider.bound_for = rider.detour = rider.gesturing = None
    mount.saddled = True
    rider.act = Action(
        "mounting",
        start,
        transit.seconds,
        lambda time: transit.at(time - start, _seated(saddle, mount, time)),
        (own.heading, heading),
        partial(seat, rider, mount, heading - under.heading),
        on=mount,
    )


def _climb_off(rider: Actor, mount: Actor, saddle: Saddle) -> None:
    if rider.gesturing:
        return
    start, own, under = rider.now, rider.moment(rider.now).figure, mount.moment(mount.now).figure
    frame = under.pose.frames[saddle.seat.joint]
    spot, face = mounting_spot(saddle)
    place = level_frame(frame[:3, 3], under.heading) @ np.append(spot, 1)
    transit = climbing(saddle, frame, rider.stand_at(place, own.heading + face), own.pose, rider.ground)

    def let_go() -> None:
        mount.guest = None

    leave(rider)
    rider.act = Action(
        "dismounting",
        start,
        transit.seconds,
        lambda time: transit.at(start + transit.seconds - time, _seated(saddle, mount, time)),
        (own.heading, own.heading + face),
        let_go,
        on=mount,
    )


def _seated(saddle: Saddle, mount: Actor, time: float) -> Pose:
    under = mount.moment(time)
    return saddle.pose(under.figure.pose, under.rise, under.fold)


def _hang_on(actor: Actor, mount: Actor) -> None:
    """What cannot ride is carried just as it is, in the frame of the other's seat or root."""
    own, under = actor.moment(actor.now).figure, mount.moment(mount.now).figure
    joint = mount.puppet.seats[0].joint if mount.puppet.seats else 0
    actor.assign(None)
    actor.mount, actor.carried = mount, (joint, into(under.pose.frames[joint], own.pose))
    actor.heading_offset, actor.gesturing = own.heading - under.heading, None


def _drop(actor: Actor) -> None:
    """What was carried settles on the ground where it is let go."""
    start, own = actor.now, actor.moment(actor.now).figure
    standing = actor.stand_at(own.pose.root, own.heading)
    standing = actor.stand_at(2 * own.pose.root - standing.root, own.heading)
    seconds = 0.4 + math.sqrt(2 * abs(own.pose.root[1] - standing.root[1]) / GRAVITY)

    def pose(time: float) -> Pose:
        share = ease((time - start) / seconds)
        root = own.pose.root + share * (standing.root - own.pose.root)
        return Pose(actor.puppet, slerp(own.pose.local, standing.local, share), root)

    leave(actor)
    actor.gesturing = None
    actor.act = Action("dismounting", start, seconds, pose, (own.heading, own.heading))
