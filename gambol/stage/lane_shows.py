"""A show with `lanes = true`, cut into a show for each lane: an actor or a herd on foot, and whoever rides it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from gambol.model.commands import FROUDE, SPEED, Command
from gambol.model.show import ActorSpec, Cue, ShowSpec
from gambol.stage.pacing import shared


def lane_of(name: str, roles: Iterable[ActorSpec]) -> str:
    """The lane of an actor or of a herd's member. It is named after the one on foot."""
    rides = {role.name: role.rides for role in roles}
    name = name if name in rides else name.rpartition("_")[0]
    while (mount := rides[name]) is not None:
        name = mount if mount in rides else mount.rpartition("_")[0]
    return name


def on_foot(roles: Iterable[ActorSpec]) -> list[ActorSpec]:
    """Those who take an order of pace."""
    return [role for role in roles if role.rides is None and role.plays is None]


def split(show: ShowSpec) -> list[ShowSpec]:
    """Each has the whole show's ground and obstacles, and its share of every cue that sets a pace."""
    cues = [each for cue in show.cues for each in _shared_out(cue, show)]
    return [
        replace(
            show,
            title=first.name,
            roles=(first, *(r for r in show.roles if r.rides and lane_of(r.name, show.roles) == first.name)),
            cues=tuple(cue for cue in cues if lane_of(cue.command.actor, show.roles) == first.name),
            lanes=False,
            together=False,
        )
        for first in show.roles
        if first.rides is None
    ]


def _shared_out(cue: Cue, show: ShowSpec) -> list[Cue]:
    command, roles = cue.command, on_foot(show.roles)
    names = [role.name for role in roles]
    if command.actor not in names or (command.speed is None and command.gait is None):
        return [cue]
    asked, match = (
        {"speed": command.speed, "gait": command.gait},
        command.match or (FROUDE if show.by_froude else SPEED),
    )
    paces, found = shared([role.puppet for role in roles], asked, match, names.index(command.actor)), []
    for role, (speed, gait, note) in zip(roles, paces, strict=True):
        own = cue if role.name == command.actor else Cue(cue.at, Command(role.name), cue.every)
        paced = replace(own.command, speed=speed, gait=None if role.breed else gait, match=None)
        found.append(replace(own, command=paced, note=note))
    return found
