"""Writing down, at each step of a stage, which feet land and lift. It builds no pose."""

from __future__ import annotations

import numpy as np

from gambol.model.stances import StanceLog, Stances, changes
from gambol.stage.actor import Actor
from gambol.stage.cast import Cast
from puppets.rotations import Array


class StanceKeeper:
    """Has a log for each single actor and for each herd of `cast`."""

    def __init__(self, cast: Cast) -> None:
        self._cast, self._noted = cast, -1.0
        self._logs = {name: StanceLog(1, len(actor.puppet.legs)) for name, actor in cast.singles.items()}
        self._logs |= {name: StanceLog(len(h.looks.names), len(h.puppet.legs)) for name, h in cast.herds.items()}

    def note(self, now: float) -> None:
        """Log the step that begins at `now`, unless that has been done."""
        if now == self._noted:
            return
        self._noted = now
        for name, actor in self._cast.singles.items():
            if actor.seat and not actor.playing and self._logs[name].is_aloft:
                continue
            down, times = _of_actor(actor, now)
            self._logs[name].note(down[None], times[None])
        for name, herd in self._cast.herds.items():
            down, delays = herd.walker.contact_changes()
            times = now + delays
            for row, member in herd.actors.items():
                if not (member.is_on_row and member.is_walking):
                    down[row], times[row] = _of_actor(member, now)
            self._logs[name].note(down, times)

    def stances(self, name: str, time: float) -> Stances:
        """Of the single actor or the herd called `name`."""
        return Stances(self._logs[name], time)


def _of_actor(actor: Actor, now: float) -> tuple[Array, Array]:
    """As `changes`. The layers are those of `Actor.state`: an action, or else a seat, or else the gait."""
    if actor.playing is not None:
        return changes(actor.playing.contacts, now)
    if actor.seat is not None:
        return np.zeros(len(actor.puppet.legs), bool), np.full(len(actor.puppet.legs), now)
    down, delays = actor.legs.walker.contact_changes()
    return down[actor.legs.row], now + delays[actor.legs.row]
