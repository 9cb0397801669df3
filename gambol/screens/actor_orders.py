"""The orders that a player's keys and buttons give to its actors."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import gaits
from gambol.model.commands import FROUDE, MATCHES, SPEED, Command
from gambol.model.snapshot import Snapshot
from gambol.scene import framing, keys
from gambol.screens.choices import choices
from puppets import GambolError, move

if TYPE_CHECKING:
    from gambol.screens.player import Player

SAME_SPEED = 0.01  # m/s


def act(player: Player, name: str, value: object) -> bool:
    """Give the order that an action stands for. Returns whether it is one for an actor."""
    actor = player.figure.name
    match name, value:
        case "gait", str(gait):
            _ask_for_gait(player, gait)
        case "gait", int(number) | float(number):
            player.order(Command(actor, gait_number=int(number)))
        case "gait_on_request", int(number) | float(number):
            _ask_on_request(player, int(number))
        case "speed", int(speed) | float(speed):
            player.order(Command(actor, speed=speed))
        case "faster", int(notches) | float(notches):
            player.order(Command(actor, faster=notches))
        case "match", 0:
            player.order(Command(actor, match=FROUDE if player.snapshot.match == SPEED else SPEED))
        case "match", str(match) if match in MATCHES:
            player.order(Command(actor, match=match))
        case keys.OWN, str(key):
            for each in player.snapshot.keys:
                if each.key == key:
                    each.press()
            player.go_to(player.history.end)
        case "sync", _:
            player.order(Command(actor, sync=True))
        case "jump", _:
            if player.order(Command(actor, do="jump")):
                player.await_jump()
        case _ if name in ("mount", "fall", *move.names()):
            player.order(Command(actor, do=name))
        case "shove", int(strength) | float(strength):
            player.order(Command(actor, do="shove", strength=strength))
        case _, str() | int() | float() if name in player.settings:
            _set(player, name, value)
        case _:
            return False
    return True


def _set(player: Player, name: str, value: Any) -> None:
    """Give one of the selected actor's `settings` one of the values that are offered."""
    mover = framing.carrier(player.snapshot, player.figure)
    if value not in choices(name, mover.pose.puppet):
        return
    if name != "rider":
        player.order(Command(mover.name, **{name: value}))
    elif value != player.settings[name]:
        own = player.snapshot.lane_of(mover.name)
        ridden = [len(lane.figures) > 1 for lane in player.snapshot.split()]
        player.menu.recast([*ridden[:own], bool(value), *ridden[own + 1 :]])


def _ask_for_gait(player: Player, gait: str) -> None:
    """If the selected actor lacks it and one in another lane has it, that one is selected to lead."""
    able = [each.name for each in player.walkers if gait in gaits.ranges(each.pose.puppet)]
    if able and framing.carrier(player.snapshot, player.figure).name not in able:
        player.select(player.snapshot.names.index(able[0]))
    player.order(Command(player.figure.name, gait=gait))


def _ask_on_request(player: Player, number: int) -> None:
    """Ask for one of the gaits that the animal never picks by itself, counted from 0."""
    mover = framing.carrier(player.snapshot, player.figure)
    names = list(gaits.ranges(mover.pose.puppet))[len(gaits.natural(mover.pose.puppet)) :]
    if number in range(len(names)):
        player.order(Command(player.figure.name, gait=names[number]))
    else:
        player.say(f"{mover.name} has no {'more gaits' if names else 'gait that is done only'} on request")


def go_on_as(player: Player, before: Snapshot, lane: int) -> None:
    """A rider has come or gone in that lane. All take up the settings and the pace that they had `before`."""
    pairs = [(old.actor(0), new.actor(0)) for old, new in zip(before.split(), player.snapshot.split(), strict=True)]
    for old, new in pairs:
        for name, value in old.settings.items():
            if name in ("grade", *new.settings) and value != new.settings.get(name):
                with suppress(GambolError):
                    player.source.send(Command(new.name, **{name: value}, by_user=True))
    old, new = pairs[lane]
    player.selected = player.snapshot.names.index(new.name)
    if before.match != player.snapshot.match:
        player.order(Command(new.name, match=before.match))
    if old.gait in gaits.ranges(new.pose.puppet) and (old.gait != new.gait or abs(old.speed - new.speed) > SAME_SPEED):
        slowest, fastest = gaits.ranges(new.pose.puppet)[old.gait]
        player.order(Command(new.name, min(max(old.speed, slowest), fastest), old.gait))
