"""Everyone on a stage: the single actors, and the herds, whose members become actors when they are asked for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from gambol.model.show import ShowSpec
from gambol.stage.actions.mount import seat_on, will_ride
from gambol.stage.actions.move import Replaying
from gambol.stage.actor import Actor
from puppets.checks import choose

if TYPE_CHECKING:
    from gambol.stage.steering.herd import Herd


class Cast:
    """Iterating gives the single actors, and then those members of herds that are actors just now."""

    def __init__(self, show: ShowSpec) -> None:
        self.singles = {spec.name: Actor(spec, show.ground) for spec in show.roles if not spec.breed}
        self.herds: dict[str, Herd] = {}
        if len(self.singles) < len(show.roles):
            from gambol.stage.steering.herd import gather

            self.herds = gather(show)
        self.members = {name: (herd, row) for herd in self.herds.values() for row, name in enumerate(herd.looks.names)}
        for actor in self.singles.values():
            if will_ride(actor, show):
                actor.put_on_helmet()
            if actor.spec.plays:
                actor.start(Replaying(actor, actor.spec.plays))
            if actor.spec.rides is not None:
                actor.sit(seat_on(actor, self.find(actor.spec.rides)))

    def __iter__(self) -> Iterator[Actor]:
        if not self.herds:
            return iter(self.singles.values())
        return iter([*self.singles.values(), *(each for herd in self.herds.values() for each in herd.actors.values())])

    @property
    def held(self) -> set[Actor]:
        """Those who must stand still for another's action."""
        return {actor.action.held for actor in self if actor.action and actor.action.held}

    def find(self, name: str) -> Actor:
        if name not in self.singles and name not in self.members:
            name = choose("actor", name, [*self.singles, *self.members])
        if name in self.singles:
            return self.singles[name]
        herd, row = self.members[name]
        return herd.actor(row)

    def nearest_first(self, actor: Actor) -> list[Actor]:
        """The other actors who take orders. The nearest member of each herd is among them."""
        here = actor.state(actor.now).pose.root[::2]
        for herd in self.herds.values():
            herd.actor(int(np.linalg.norm(herd.walker.place - here, axis=1).argmin()))
        others = [other for other in self if other is not actor and not other.spec.plays]
        return sorted(others, key=lambda other: math.dist(other.state(other.now).pose.root[::2], here))
