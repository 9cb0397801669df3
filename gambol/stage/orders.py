"""What a `Command` asks of which actor. An order is checked whole first, so one that is refused changes nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol

import numpy as np

import gaits
from gambol.model.body_plan import is_person
from gambol.model.commands import Command
from gambol.model.settings import MAX_STRENGTH, MAX_TURN
from gambol.model.show import DEEDS, Show, gait_named, top_speed
from gambol.model.tone import toned
from gambol.stage.actions import fall, jump
from gambol.stage.actions import mount as errands
from gambol.stage.actor import Actor
from puppets import GambolError, Puppet
from puppets.checks import choose
from puppets.move import Move

NOTCH = 0.125  # a notch adds this share to the speed, counted from half the speed of Froude number 1 below zero
SHOVE = 0.6, 120.0  # the strength and direction of a shove that does not say

Deed = Callable[[], None]


class Paced(Protocol):
    """An actor, a herd or a member of one, with the speed and gait last asked of it."""

    name: str
    puppet: Puppet
    speed: float | None
    gait: str | None


def obey(command: Command, actors: Mapping[str, Actor], show: Show) -> None:
    """Change what actors intend; they act on it at their next step."""
    actor = _named(command.actor, actors)
    check_numbers(command)
    driven = actor
    while driven.mount is not None and not (driven.errand and not command.by_user):
        driven = driven.mount
    pace = pace_for(command, driven)
    doers, deed = ([], None) if command.do is None else _deed(command, command.do, actor, actors, show)

    if command.tone is not None:
        actor.muscles.asked = toned(actor.puppet, command.tone, actor.muscles.asked)
    if command.colour is not None:
        actor.colour = command.colour
    if pace is not None or command.turn or command.steer:
        doers.append(driven)
        if driven.mount is None and driven.errand == "mount":
            driven.assign(None)
    if pace is not None:
        driven.speed, driven.gait = pace
        if show.together and command.by_user:
            doers += _keep_up(driven, actors, show.by_froude)
    if command.turn is not None:
        driven.turn_owed += command.turn
    if command.steer is not None:
        driven.steering = min(max(command.steer, -1.0), 1.0)
    if deed is not None:
        deed()
    if command.by_user and doers:
        for each in (actor, *doers):
            each.on_cues = False


def check_numbers(command: Command) -> None:
    for name in ("faster", "turn", "steer", "direction"):
        value = getattr(command, name)
        if value is not None and not (math.isfinite(value) and abs(value) <= MAX_TURN):
            raise GambolError(f"{name} should be a number from {-MAX_TURN} to {MAX_TURN}, not {value!r}")


def _named(name: str, actors: Mapping[str, Actor]) -> Actor:
    return actors[choose("actor", name, actors)]


def pace_for(command: Command, actor: Paced) -> tuple[float | None, str | None] | None:
    """The speed and gait that `command` asks for, if it does."""
    puppet, speed, gait = actor.puppet, command.speed, gait_named(actor.puppet, command.gait)
    if command.gait_number is not None:
        natural = gaits.natural(puppet)
        if not 0 <= command.gait_number < len(natural):
            known = ", ".join(f"{number} {name}" for number, name in enumerate(natural))
            raise GambolError(f"{actor.name} has no gait {command.gait_number}, only {known}")
        gait = natural[command.gait_number]
    if command.faster is not None:
        speed, gait = (actor.speed, actor.gait) if speed is None and gait is None else (speed, gait)
        speed, gait = _notched(puppet, gaits.stride(puppet, speed, gait).speed, gait, command.faster)
    if speed is None and gait is None:
        return None
    gaits.stride(puppet, speed, gait)
    return speed, gait


def _notched(puppet: Puppet, speed: float, gait: str | None, notches: float) -> tuple[float, str | None]:
    """A natural gait gives way to the animal's own choice; one that is only done on request is kept."""
    base = 0.5 * gaits.speed_at_froude(puppet, 1.0)
    speed = (speed + base) * math.exp(NOTCH * notches) - base
    if gait is not None and gait not in gaits.natural(puppet):
        slowest, fastest = gaits.ranges(puppet)[gait]
        if speed > 0:
            return min(max(speed, slowest), fastest), gait
    return 0.0 if notches < 0 and speed < 0.04 * base else min(speed, top_speed(puppet)), None


def _keep_up(leader: Actor, actors: Mapping[str, Actor], by_froude: bool) -> list[Actor]:
    """Give the others the leader's speed or Froude number, as far as each can."""
    speed = gaits.stride(leader.puppet, leader.speed, leader.gait).speed
    others = [actor for actor in actors.values() if actor is not leader and actor.mount is None]
    for actor in others:
        size = actor.puppet.hip_height / leader.puppet.hip_height if by_froude else 1.0
        actor.speed, actor.gait = min(speed * math.sqrt(size), top_speed(actor.puppet)), None
    return others


def _deed(
    command: Command, do: str, actor: Actor, actors: Mapping[str, Actor], show: Show
) -> tuple[list[Actor], Deed | None]:
    """Those whom `do` concerns, and the call that sets it going."""
    if do not in DEEDS and do != "mount":
        doer, move = _mover(actor, do, show)
        return [doer], partial(setattr, doer, "next_move", move)
    if do == "jump":
        jumper = actor.mount or actor
        jump.check(jumper.name, jumper.puppet, jumper.ground)
        return [jumper], partial(jump.ask, jumper, command.by_user)
    if do == "fall":
        return [actor], partial(actor.assign, "fall")
    if do == "shove":
        strength = SHOVE[0] if command.strength is None else command.strength
        if not 0 <= strength <= MAX_STRENGTH:
            raise GambolError(f"strength should be a number from 0 to {MAX_STRENGTH}, not {strength!r}")
        return [], partial(fall.shove, actor, strength, SHOVE[1] if command.direction is None else command.direction)
    if do == "detach":
        return [actor], partial(actor.assign, "detach")
    if do == "attach" and command.to is None:
        raise GambolError("attach needs 'to': the actor to attach to")
    rider, mount = _pair(actor, command.to, actors)
    if do == "mount" and _is_with(rider, mount):
        going = rider.errand == "mount"
        return [rider, mount], partial(rider.assign, None if going else "dismount", mount)
    above: Actor | None = mount
    while above is not None:
        if above is rider:
            raise GambolError(f"cannot attach {rider.name} to {mount.name}: that would make a cycle")
        above = above.mount or (above.bound_for if above.errand == "mount" else None)
    if errands.can_ride(rider, mount):
        taken = [other.name for other in actors.values() if other is not rider and _sits_on(other, mount)]
        if taken:
            raise GambolError(f"{taken[0]} already rides {mount.name}")
    return [rider, mount], partial(rider.assign, "mount", mount)


def _mover(actor: Actor, name: str, show: Show) -> tuple[Actor, Move]:
    """Who plays a move: a rider makes gestures himself, and leaves the rest to his mount."""
    try:
        move = show.move(name, actor.puppet)
    except GambolError:
        if actor.mount is None:
            raise
        return _mover(actor.mount, name, show)
    if actor.mount is not None and not move.is_gesture:
        raise GambolError(f"{actor.name} cannot do {move.name} while on {actor.mount.name}")
    return actor, move


def _is_with(rider: Actor, mount: Actor) -> bool:
    """He is on it, or on his way, and not on his way off."""
    if rider.errand is not None and rider.bound_for is mount:
        return rider.errand == "mount"
    climbing = mount.guest is rider and rider.act is not None and rider.act.name == "mounting"
    return rider.mount is mount or climbing


def _sits_on(rider: Actor, mount: Actor) -> bool:
    return errands.can_ride(rider, mount) and _is_with(rider, mount) and rider.errand in (None, "mount")


def _pair(actor: Actor, to: str | None, actors: Mapping[str, Actor]) -> tuple[Actor, Actor]:
    """Rider and mount. With no `to`, `actor` is either of them, with its partner or else the nearest free one."""
    if to is not None:
        return actor, _named(to, actors)
    everyone = actors.values()
    pairs = [(a, b) for a in everyone for b in everyone if actor in (a, b) and a is not b and errands.can_ride(a, b)]
    for rider, mount in pairs:
        if rider.mount is mount or _is_with(rider, mount):
            return rider, mount
    free = [(a, b) for a, b in pairs if a.mount is None and not any(_sits_on(other, b) for other in everyone)]
    if not free:
        partner = "nothing here to ride" if is_person(actor.puppet) else "nobody here to ride it"
        raise GambolError(f"{actor.name} has {partner if is_person(actor.puppet) or actor.puppet.seats else 'no seat'}")
    return min(free, key=lambda pair: np.linalg.norm(np.subtract(*(a.moment(a.now).figure.pose.root for a in pair))))
