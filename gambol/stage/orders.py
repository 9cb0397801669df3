"""From a `Command` to what an actor does.

A colour, a tone, a manner, a shove, a fall and the user's steering take effect at once. All else joins the actor's
queue, and is looked at when its turn comes, as only then is it known who rides whom. A refused order changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import gaits
from gaits.styles.pacing import paced
from gambol.model.body_plan import is_person
from gambol.model.commands import Command
from gambol.model.herd_spec import free_choice
from gambol.model.settings import MAX_STRENGTH, MAX_TURN, OF_RIDERS, from_keywords
from gambol.model.show import DEEDS, Cue, ShowSpec, gait_named, top_speed
from gambol.model.tone import toned
from gambol.stage import manner
from gambol.stage.actions import fall
from gambol.stage.actions.action import Action, Order
from gambol.stage.actions.fence import jumping
from gambol.stage.actions.jump import Jumping
from gambol.stage.actions.mount import Dismounting, Dropping, Mounting, can_ride, seat_on
from gambol.stage.actions.move import HasRoom, Performing
from gambol.stage.actor import Actor
from gambol.stage.cast import Cast
from gambol.stage.legs import Pace
from gambol.stage.seat import Saddled
from puppets import GambolError, Puppet
from puppets.move import load_move

NOTCH = 0.125  # a notch adds this share to the speed, counted from half the speed of Froude number 1 below zero
SHOVE = 0.6, 120.0  # the strength and direction of a shove that does not say
SPEED = ("speed", "gait", "gait_number", "faster")  # the fields of a command that set a speed
# Roughly how many seconds these keep an actor from its next cue, with the time to get ready.
LASTS = {"attach": 12.0, "detach": 5.0, "fall": 9.0, "jump": 6.0}
HALTING = 3.0  # seconds before a move

CANCELLED_BY = {"attach": Mounting.cancelled_by, "jump": Jumping.cancelled_by}

# Who must be free before an order is carried out, and the call that does so. With no call, it must wait in any case.
Plan = tuple[set[Actor], Callable[[], None] | None]
WAIT: Plan = set(), None
DONE_ALREADY: Plan = set(), lambda: None


class Dispatcher:
    """`refuse` is told of an order that turns out, at its turn, to be one that cannot be obeyed."""

    def __init__(
        self, show: ShowSpec, cast: Cast, has_room: HasRoom, refuse: Callable[[str, Cue | None], None]
    ) -> None:
        self._show, self._cast, self._has_room, self._refuse, self._numbers = show, cast, has_room, refuse, count()

    def give(self, command: Command, cue: Cue | None = None) -> None:
        """Raises `GambolError` if it is plain already that `command` cannot be obeyed."""
        check_numbers(command)
        if command.actor in self._cast.herds:
            return self._give_to_herd(command)
        actor = self._cast.find(command.actor)
        pace, deed = _split(replace(command, **from_keywords({"circle": command.circle})))
        asked = manner.asked_by(command)
        is_steered = pace is not None and not _is_letting_go(pace)
        if actor.spec.plays and (command.do or command.tone is not None or is_steered or asked):
            raise GambolError(f"{actor.name} only plays its file, and can change nothing but its colour")
        adjustments = self._adjustments(actor, asked)
        if deed is not None and deed.do == "mount":
            deed = self._mount_or_dismount(actor, deed)
        # A pace that comes with a deed is for afterwards, unless it is for the run-up or for the mount that he is on.
        pace_is_later = command.do == "attach" or (command.do != "jump" and not actor.seat)
        parts = [deed, pace] if pace_is_later else [pace, deed]
        orders = [Order(next(self._numbers), part, cue) for part in parts if part]
        if command.by_user or not self._seats_may_change():
            for order in orders[:1] if command.do == "attach" else orders:
                self._plan(order)

        for each, changes in adjustments:
            _adjust(each, changes)
        if command.tone is not None:
            actor.muscles.asked = toned(actor.puppet, command.tone, actor.muscles.asked)
        if command.colour is not None:
            actor.recolour(command.colour)
        if command.do == "fall":
            actor.trip()
        if command.do == "shove":
            strength = SHOVE[0] if command.strength is None else command.strength
            fall.shove(actor, strength, SHOVE[1] if command.direction is None else command.direction)
        if command.by_user and (is_steered or command.do not in (None, "shove")):
            partners = [self._cast.find(name) for name in (deed.actor, deed.to) if name] if deed else []
            for each in (*actor.stack, *partners):
                each.leave_cues()
        for order in orders:
            if command.by_user and order.command is pace:
                self._steer(actor.carrier, order.command)
            else:
                self._enqueue(order)

    def _adjustments(self, actor: Actor, asked: dict[str, Any]) -> list[tuple[Actor, dict[str, Any]]]:
        """Who changes what, of the manner that is `asked` of `actor`."""
        carrier, found = actor.carrier, []
        if of_legs := dict(manner.for_legs(carrier.name, carrier.spec.puppet, asked, carrier.spec.lame)):
            if "style" in of_legs:
                of_legs["style"] = manner.style_of(of_legs["style"])
                pace = _restyled(carrier, of_legs["style"])
                manner.check_circle(replace(carrier.spec, **of_legs), *pace[:2], carrier.size)
            found.append((carrier, of_legs))
        if of_rider := {name: asked[name] for name in OF_RIDERS if name in asked}:
            can = manner.may_ride(actor.spec, self._show.roles)
            if (rider := actor if can else self._sitter(actor)) is None:
                raise GambolError(f"a {min(of_rider)} is a rider's, and {actor.name} neither rides nor is ridden")
            found.append((rider, of_rider))
        return found

    def dispatch(self) -> None:
        """Carry out each order whose turn has come, the oldest first. One that must wait holds up all it concerns."""
        blocked: set[Actor] = set()
        while any(each.queue for each in self._cast):
            busy = {each for each in self._cast if each.action or each.is_tripped} | self._cast.held | blocked
            waiting = [each for each in self._cast if each.queue and each not in busy]
            if not waiting:
                return
            actor = min(waiting, key=lambda each: each.queue[0].number)
            try:
                concerned, carry_out = self._plan(actor.queue[0])
            except GambolError as error:
                concerned, carry_out = set(), partial(self._refuse, str(error), actor.queue[0].cue)
            if carry_out is None or concerned & busy:
                blocked |= concerned | {actor}
            else:
                actor.dequeue()
                carry_out()

    def _seats_may_change(self) -> bool:
        """Whether something is under way that could put someone on or off a mount before a new order's turn."""
        changing = Mounting | Dismounting | Dropping | Performing
        return any(each.queue or each.is_tripped or isinstance(each.action, changing) for each in self._cast)

    def _enqueue(self, order: Order) -> None:
        """A key that is pressed again, or a cue that comes round again, does not pile up behind itself."""
        actor = self._cast.find(order.command.actor)
        if order.command.by_script:
            if order.command.do and _is_in_hand(actor, order.command):
                return
            last_deed = max((each.number for each in actor.queue if each.command.do), default=-1)
            actor.drop(lambda each: each.number > last_deed and _is_like(each.command, order.command))
        is_repeat = order.cue.every if order.cue else order.command.by_user
        if is_repeat:
            actor.drop(lambda each: each.cue is order.cue and each.command == order.command)
        actor.enqueue(order)

    def _plan(self, order: Order) -> Plan:
        """How `order` would be carried out as things stand. This changes nothing."""
        command, actor = order.command, self._cast.find(order.command.actor)
        if command.do is None:
            driven = actor.carrier
            return {driven}, partial(_go, driven, command, _pace_for(command, driven))
        if command.do == "attach":
            return self._plan_attach(actor, order)
        if command.do in ("detach", "dismount"):
            return self._plan_detach(actor, order)
        if command.do == "jump":
            return (
                self._pass_down(actor.mount, order)
                if actor.mount
                else _starting(jumping(actor, order, self._show.setting))
            )
        try:
            move = self._show.move(command.do, actor.puppet)
        except GambolError:
            if actor.mount is None:
                raise
            return self._pass_down(actor.mount, order)
        if move.is_gesture:
            return WAIT if actor.gesture else (set(), partial(actor.start_gesture, move))
        if actor.mount is not None:
            raise GambolError(f"{actor.name} cannot do {move.name} while on {actor.mount.name}")
        return _starting(Performing(actor, order, move, self._has_room))

    def _pass_down(self, mount: Actor, order: Order) -> Plan:
        """A rider leaves jumps, and moves that are not his own, to his mount."""
        order = replace(order, command=replace(order.command, actor=mount.name))
        self._plan(order)
        return set(), partial(self._enqueue, order)

    def _plan_attach(self, actor: Actor, order: Order) -> Plan:
        if order.command.to is None:
            raise GambolError("attach needs 'to': the actor to attach to")
        mount = self._cast.find(order.command.to)
        if actor in mount.stack:
            raise GambolError(f"cannot attach {actor.name} to {mount.name}: that would make a cycle")
        if mount.spec.plays:
            raise GambolError(f"{mount.name} only plays its file, and carries nobody")
        if actor.mount is mount:
            return DONE_ALREADY
        sitter = self._sitter(mount)
        if can_ride(actor, mount) and sitter and not sitter.action and not sitter.queue:
            raise GambolError(f"{sitter.name} already rides {mount.name}")
        if actor.seat is not None:
            return set(), partial(self._get_off_first, actor, order)
        if not can_ride(actor, mount):
            return set(), lambda: actor.sit(seat_on(actor, mount))
        if mount.mount is not None:
            raise GambolError(f"{mount.name} cannot be mounted while it is on {mount.mount.name}")
        return WAIT if sitter else _starting(Mounting(actor, order, mount))

    def _get_off_first(self, actor: Actor, order: Order) -> None:
        actor.enqueue(replace(order, command=replace(order.command, do="dismount")))
        actor.enqueue(order)

    def _plan_detach(self, actor: Actor, order: Order) -> Plan:
        """With "dismount" a moving mount halts for him; with "detach" he falls off it."""
        seat = actor.seat
        if seat is None:
            return DONE_ALREADY
        if not isinstance(seat, Saddled):
            return _starting(Dropping(actor, order, self._has_room))
        if order.command.do == "detach" and not seat.mount.carrier.legs.is_still:
            return set(), actor.trip
        return _starting(Dismounting(actor, order, seat, self._has_room))

    def _sitter(self, mount: Actor) -> Actor | None:
        return next((each for each in self._cast if isinstance(each.seat, Saddled) and each.mount is mount), None)

    def _mount_or_dismount(self, actor: Actor, command: Command) -> Command | None:
        """What the one key means now. If he is about to get on or off, it only calls that off."""
        rider, mount = self._pair(actor)
        if isinstance(rider.action, Mounting | Dismounting):
            rider.postpone()
        if any(order.command.do in ("attach", "dismount") for order in rider.queue):
            rider.drop(lambda order: order.command.do in ("attach", "dismount"))
            return None
        return replace(command, actor=rider.name, do="dismount" if rider.mount is mount else "attach", to=mount.name)

    def _pair(self, actor: Actor) -> tuple[Actor, Actor]:
        """Rider and mount. `actor` is one of them, and the other is its partner, or else the nearest who is free."""
        others = self._cast.nearest_first(actor)
        pairs = [pair for other in others for pair in ((actor, other), (other, actor)) if can_ride(*pair)]
        for rider, mount in pairs:
            bound_for = [order.command.to for order in rider.queue]
            if mount in (rider.mount, rider.action.held if rider.action else None) or mount.name in bound_for:
                return rider, mount
        for rider, mount in pairs:
            if rider.seat is None and self._sitter(mount) is None:
                return rider, mount
        lacks = "nothing here to ride" if is_person(actor.puppet) else "nobody here to ride it"
        raise GambolError(f"{actor.name} has {lacks if is_person(actor.puppet) or actor.puppet.seats else 'no seat'}")

    def _steer(self, driven: Actor, command: Command) -> None:
        """The user's pace does not wait. It drops what has not begun, of the actions that say that it cancels them."""
        if _is_letting_go(command) and not driven.pace.steering:
            return
        _go(driven, command, _pace_for(command, driven))
        sets_speed = any(getattr(command, name) is not None for name in SPEED)
        reasons = {"steering"} if not _is_letting_go(command) else set()
        if sets_speed and not gaits.stride(driven.spec.puppet, *driven.wish[:2]).speed:
            reasons.add("halt")
        for each in [each for each in self._cast if each.carrier is driven]:
            if each.action and each.action.cancelled_by in reasons:
                each.postpone()
            each.drop(lambda order: CANCELLED_BY.get(order.command.do or "") in reasons)
        if sets_speed and self._show.together:
            self._keep_up_with(driven)

    def _keep_up_with(self, leader: Actor) -> None:
        """Give the others the leader's speed or Froude number, as far as each can."""
        speed = gaits.stride(leader.spec.puppet, *leader.wish[:2]).speed
        for actor in self._cast.singles.values():
            if actor is not leader and actor.seat is None and not actor.spec.plays:
                size = actor.puppet.leg_length / leader.spec.puppet.leg_length if self._show.by_froude else 1.0
                actor.go(Pace(min(speed * math.sqrt(size), top_speed(actor.puppet)), None, actor.pace.steering))
                actor.leave_cues()

    def _give_to_herd(self, command: Command) -> None:
        herd = self._cast.herds[command.actor]
        is_steered = command.steer or command.circle or command.route
        if command.do is not None or command.tone is not None or is_steered or manner.asked_by(command):
            raise GambolError(f"{herd.name} is a herd: it takes a speed, a gait, a turn or a colour")
        free_choice(herd.puppet, command.gait)
        herd.go(pace_asked(command, herd.name, herd.puppet, herd.pace), command.turn or 0.0)
        if command.colour is not None:
            herd.recolour(command.colour)


def last_turn(show: ShowSpec) -> float:
    """About when the last of a show's cues gets its turn, once it has waited for those before it."""
    free: dict[str, float] = {}  # when each actor is done with its cues so far
    carriers = {spec.name: spec.rides for spec in show.roles}
    people = {spec.name for spec in show.roles if is_person(spec.puppet)}
    moves = {
        do: load_move(do).seconds + HALTING for do in {cue.command.do for cue in show.cues} if do and do not in DEEDS
    }
    latest = 0.0
    for cue in sorted(show.cues, key=lambda cue: cue.at):
        do, name = cue.command.do or "", cue.command.actor
        carriers[name] = cue.command.to or carriers.get(name)
        concerned = [each for each in (name, carriers[name]) if each]
        start = max(cue.at, *(free.get(each, 0.0) for each in concerned))
        lasts = 0.0 if do == "attach" and name not in people else moves.get(do) or LASTS.get(do, 0.0)
        free |= dict.fromkeys(concerned, start + lasts)
        latest = max(latest, start)
    return latest


def _is_in_hand(actor: Actor, command: Command) -> bool:
    """Whether that deed is under way or waiting already."""
    doing = actor.action.order if actor.action else None
    is_gesturing = actor.gesture is not None and actor.gesture[0].name == Path(command.do or "").stem
    return is_gesturing or any(each and each.command == command for each in (doing, *actor.queue))


def _is_like(old: Command, new: Command) -> bool:
    """Whether both are a script's, and set the same fields."""
    return old.by_script and all((value is None) == (getattr(new, name) is None) for name, value in vars(old).items())


def _starting(action: Action) -> Plan:
    return {action.held} if action.held else set(), partial(action.actor.start, action)


def check_numbers(command: Command) -> None:
    for name in ("faster", "turn", "steer", "direction"):
        value = getattr(command, name)
        if value is not None and not (math.isfinite(value) and abs(value) <= MAX_TURN):
            raise GambolError(f"{name} should be a number from {-MAX_TURN} to {MAX_TURN}, not {value!r}")
    if command.strength is not None and not 0 <= command.strength <= MAX_STRENGTH:
        raise GambolError(f"strength should be a number from 0 to {MAX_STRENGTH}, not {command.strength!r}")


def _split(command: Command) -> tuple[Command | None, Command | None]:
    """The parts of `command` that may have to wait: what it asks of the legs, and the action that it asks for."""
    blank = Command(command.actor, by_user=command.by_user, by_script=command.by_script)
    pace = replace(blank, **{name: getattr(command, name) for name in (*SPEED, "turn", "steer", "circle", "route")})
    deed = None if command.do in (None, "fall", "shove") else replace(blank, do=command.do, to=command.to)
    return None if pace == blank else pace, deed


def _is_letting_go(pace: Command) -> bool:
    """A steering key that comes up asks for nothing new."""
    return pace == Command(pace.actor, steer=0, by_user=pace.by_user)


def _pace_for(command: Command, actor: Actor) -> Pace:
    """A command's speed is a real one, and a pace's is that of an animal of its species' own size."""
    speed = command.speed and command.speed / math.sqrt(actor.size)
    before = actor.pace if command.faster is None else actor.wish
    pace = pace_asked(replace(command, speed=speed), actor.name, actor.spec.puppet, before)
    manner.for_legs(actor.name, actor.spec.puppet, {"circle": command.circle, "route": command.route})
    if actor.follows_instincts and not command.by_user and (command.circle or command.route):
        manner.refuse_unsteerable(actor.spec, "circle" if command.circle else "route")
    circle = command.circle if _changes_line(command) else actor.spec.circle
    manner.check_circle(replace(actor.spec, circle=circle or 0.0), *pace[:2], actor.size)
    return pace


def _changes_line(command: Command) -> bool:
    """Any turn takes an actor off its circle or its route."""
    return command.circle is not None or command.route is not None or bool(command.turn or command.steer)


def _go(actor: Actor, command: Command, pace: Pace) -> None:
    turn = command.turn or 0.0
    if command.by_script and command.turn is not None and not actor.follows_instincts:
        turn -= actor.turning  # it counts from the present heading, so one at every step steers and does not add up
    actor.go(pace._replace(steering=0.0) if command.circle or command.route else pace, turn)
    if _changes_line(command):
        actor.follow(command.circle or 0.0, command.route or ())


def _restyled(actor: Actor, style: gaits.Style | None) -> Pace:
    """The pace of `actor` in a new style. If that or the old one has a speed of its own, the speed is left to it."""
    puppet = actor.spec.puppet
    now = gaits.stride(puppet, *actor.wish[:2])
    gait = None if style and (style.gait or style.speed) else now.gait
    has_say = paced(puppet, None, gait, style) != (None, gait) or paced(puppet, None, gait, actor.spec.style)[0]
    return Pace(None, gait, actor.pace.steering) if now.speed and has_say else actor.pace


def _adjust(actor: Actor, changes: dict[str, Any]) -> None:
    if "style" in changes and not actor.follows_instincts:
        actor.go(_restyled(actor, changes["style"]))
    actor.adjust(**changes)


def pace_asked(command: Command, name: str, puppet: Puppet, before: Pace) -> Pace:
    """The pace that `command` makes of `before`, for the actor or herd called `name`."""
    speed, gait = command.speed, gait_named(puppet, command.gait)
    if command.gait_number is not None:
        natural = gaits.natural(puppet)
        if not 0 <= command.gait_number < len(natural):
            known = ", ".join(f"{number} {name}" for number, name in enumerate(natural))
            raise GambolError(f"{name} has no gait {command.gait_number}, only {known}")
        gait = natural[command.gait_number]
    if speed is None and gait is None:
        speed, gait = before.speed, before.gait
    else:
        gaits.stride(puppet, speed, gait)  # raises if there is no such stride
    if command.faster is not None:
        speed, gait = _notched(puppet, gaits.stride(puppet, speed, gait).speed, gait, command.faster)
    return Pace(speed, gait, before.steering if command.steer is None else min(max(command.steer, -1.0), 1.0))


def _notched(puppet: Puppet, speed: float, gait: str | None, notches: float) -> tuple[float, str | None]:
    """A natural gait gives way to the animal's own choice; one that is only done on request is kept."""
    base = 0.5 * gaits.speed_at_froude(puppet, 1.0)
    speed = (speed + base) * math.exp(NOTCH * notches) - base
    if gait is not None and gait not in gaits.natural(puppet):
        slowest, fastest = gaits.ranges(puppet)[gait]
        if speed > 0:
            return min(max(speed, slowest), fastest), gait
    return 0.0 if notches < 0 and speed < 0.04 * base else min(speed, top_speed(puppet)), None
