"""When physics takes an actor over, whom it then meets, and when it hands the actor back."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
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
from gambol.stage.actions import mount as errands
from gambol.stage.actions.get_up import rising
from gambol.stage.actor import Action, Actor, Moment
from puppets import Pose
from puppets.move import Move
from puppets.posing import wrapped, yaw
from puppets.rotations import Array

LIES_FOR = 1.0  # seconds


def prepare(actor: Actor) -> None:
    """It may soon fall or be shoved."""
    physics.warm(actor.puppet)


def is_down(actor: Actor) -> bool:
    return actor.act is not None and actor.act.name in ("falling", "lying")


def shove(actor: Actor, strength: float, direction: float) -> None:
    """Towards `direction`, in degrees to the left of its heading. It reels, or if that is too much for it, falls."""
    if not is_down(actor):
        when = actor.now + STEP
        heading = actor.moment(actor.now).figure.heading
        actor.muscles.shove(when, strength * yaw(heading + direction)[:, 2])


def advance(actor: Actor, actors: Collection[Actor]) -> None:
    """Hand `actor` over if that is due."""
    mount, felled = actor.mount, None
    if is_down(actor):
        if actor.errand == "fall":
            actor.assign(None)
        return
    if actor.muscles.is_shaken and np.linalg.norm(unsteady := actor.muscles.unsteadiness(actor.now)) >= 1 - 1e-9:
        felled = unsteady
    thrown = actor.saddle is not None and mount is not None and _throws(mount)
    bails = actor.errand == "detach" and actor.saddle is not None and mount is not None and not mount.still
    if actor.errand == "fall" or felled is not None or thrown or bails:
        # Whoever is on it goes too, as he was before it gave way.
        seen = [(each, [each.moment(each.now + dt).figure for dt in (0, INSTANT)]) for each in _load(actor, actors)]
        for each, (now, soon) in seen:
            _fall(each, actors, now, soon, felled if each is actor else None, thrown)
    elif mount is not None and any(move and move.throw is not None for move in (mount.next_move, _playing(mount))):
        prepare(actor)


def step(actors: Collection[Actor]) -> None:
    """Work out the coming step for all that physics moves, the heaviest first."""
    for actor in sorted(actors, key=lambda each: each.mount is not None):
        is_low = is_down(actor) or (actor.act is not None and actor.act.name == "rising")
        actor.muscles.step(actor.now, None if is_low else actor.animation, actor.walking)
    for actor in sorted((each for each in actors if each.fall), key=lambda each: -each.puppet.mass):
        fall, act = actor.fall, actor.act
        assert fall is not None and act is not None
        if fall.is_still:
            _lie(actor, fall.at(actor.now - act.start), act.headings[1])
        else:
            fall.step(actor.muscles.tone, _others(actor, actors, fall.doll.engine.place[:3]))


def _playing(actor: Actor) -> Move | None:
    return actor.act.performance.move if actor.act and actor.act.performance else None


def _throws(mount: Actor) -> bool:
    act, move = mount.act, _playing(mount)
    return bool(act and move and move.throw is not None and mount.now >= act.start + move.throw - 1e-9)


def _whereabouts(actor: Actor) -> Array:
    """Its x and z, without working out a gait's pose."""
    return actor.walker.place[0] if actor.act is None else actor.act.pose(actor.now).root[::2]


def _others(actor: Actor, actors: Collection[Actor], place: Array) -> dict[str, Callable[[float], Pose]]:
    """Those near enough to be met. They are immovable, so a falling body ignores any lighter one that is falling."""
    near: dict[str, Callable[[float], Pose]] = {}
    for other in actors:
        base = other
        while base.mount is not None and base is not actor:
            base = base.mount
        if base is actor or (base.fall is not None and not _goes_first(base, actor)):
            continue
        if math.dist(_whereabouts(base), place[::2]) < reach(actor.puppet) + reach(base.puppet):
            near[other.name] = partial(_pose_ahead, other)
    return near


def _pose_ahead(actor: Actor, seconds: float) -> Pose:
    return actor.moment(actor.now + seconds).figure.pose


def _goes_first(other: Actor, actor: Actor) -> bool:
    """Its fall has been worked out a step further."""
    assert other.fall is not None and other.act is not None
    return other.act.start + other.fall.doll.steps * STEP > actor.now + STEP / 2


def _push(actor: Actor, heading: float, turns_right: bool, felled: Array | None, thrown: bool) -> Push:
    """Velocities here are to its left, up and ahead, for a grown man."""
    host, beat = actor.host, actor.muscles.beat
    ahead = yaw(heading) * beat
    # It goes over on the outside of a turn, and else on the right, which leaves the left free for mounting.
    side = (1 if turns_right else -1) if felled is None else (1 if felled @ ahead[:, 0] > 0 else -1)
    if host is not None and host.fall is not None:
        side = -host.fall.push.side  # out from under it
        return Push(ahead @ [2.2 * side, 0, 0.5], side, mount=host.name, grip=0.1, bounce=0)
    if host is not None and actor.saddle is not None:
        if not thrown:
            return Push(ahead @ [2.4 * side, 0, -0.3], side, mount=host.name)
        # A mount that stands up sheds him behind, and one that kicks up its heels over its shoulder.
        if host.moment(host.now).figure.pose.rotations[actor.saddle.seat.joint, 1, 2] > 0:
            return Push(ahead @ [1.7 * side, 0, -1.3], side, seconds=0.15, mount=host.name)
        return Push(ahead @ [2.0 * side, 0, 1.2], side, seconds=0.15, mount=host.name, bounce=1.7)
    if felled is not None:
        return Push(felled * FELLING * beat, side, bool(felled @ ahead[:, 2] > 0.3 * beat))
    return Push(ahead @ ([0.4 * side, 0, -0.4] if is_person(actor.puppet) else [side, 0, 0]), side, seconds=0.4)


def _load(actor: Actor, actors: Collection[Actor]) -> list[Actor]:
    """It, and then all that it carries."""
    return [actor, *(each for other in actors if other.host is actor for each in _load(other, actors))]


def _fall(
    actor: Actor, actors: Collection[Actor], figure: ActorState, soon: ActorState, felled: Array | None, thrown: bool
) -> None:
    from gambol.physics.fall import Fall

    start, host = actor.now, actor.host
    push = _push(actor, figure.heading, soon.heading - figure.heading < -INSTANT, felled, thrown)
    if host is not None and host.guest is actor:
        host.guest = None
    errands.leave(actor)
    actor.muscles.forget()
    actor.gesturing = actor.next_move = actor.jump = None
    actor.speed, actor.gait, actor.steering, actor.turn_owed = 0.0, None, 0.0, 0.0
    actor.fall = fall = Fall(figure.pose, soon.pose, actor.ground, push, _others(actor, actors, figure.pose.root))

    def moment(time: float) -> Moment:
        aloft, speed = (False,) * len(actor.puppet.legs), float(np.hypot(*fall.doll.velocity[::2]))
        where = fall.at(time - start), actor.colour, "falling", aloft, figure.heading, speed
        return Moment(ActorState(actor.name, *where, saddled=actor.saddled))

    headings = figure.heading, figure.heading
    actor.act = Action("falling", start, math.inf, lambda time: fall.at(time - start), headings, moment=moment)


def _lie(actor: Actor, pose: Pose, before: float) -> None:
    """Lie still. The way up is worked out meanwhile."""

    def near(heading: float) -> float:
        return before + wrapped(heading - before)

    def stand(place: Array, heading: float) -> Pose:
        return actor.standing(place, near(heading)).sample().pose.pick(0)

    def get_up() -> None:
        start, way = actor.now, planned.result()
        actor.stand_at(way.place, near(way.heading))
        actor.act = Action("rising", start, way.seconds, lambda time: way.at(time - start), (before, near(way.heading)))

    planned = physics.worker().submit(rising, pose, actor.ground, stand)
    actor.fall, actor.act = None, Action("lying", actor.now, LIES_FOR, lambda _: pose, (before, before), get_up)
