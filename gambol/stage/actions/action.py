"""What all actions share. An action gets ready, begins, gives its actor's pose for a while, and ends."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gambol.model.commands import Command
from gambol.model.show import Cue
from gambol.model.snapshot import ActorState, Footfall
from gambol.stage.legs import HALT, Pace
from puppets import GambolError
from puppets.easing import ease
from puppets.rotations import Array

if TYPE_CHECKING:
    from gambol.stage.actor import Actor

PATIENCE = 30.0  # seconds after which an action that gets no nearer to beginning is given up


@dataclass(frozen=True, eq=False)
class Order:
    """A command in a queue. Orders take their turns by `number`."""

    number: int
    command: Command
    cue: Cue | None = None  # where it came from


class Action(ABC):
    """Something that an actor does in place of walking or riding. Times are the stage's."""

    name: str  # what a snapshot says that the actor is doing
    held: Actor | None = None  # who must stand still for it, from its turn to its end
    cancelled_by: Literal["halt", "steering"] | None = None  # which of the user's orders drops it before it begins
    hindrance = "there is no room for it"  # why it is given up, if it is
    keeps_gait = False  # the walker goes on under it, so that the animal breathes
    is_down = False  # physics has the whole body

    def __init__(self, actor: Actor, order: Order | None = None) -> None:
        self.actor, self.order = actor, order
        self.start = self.seconds = math.inf
        self.deadline = actor.now + PATIENCE

    @property
    def pace(self) -> Pace:
        """What the actor's legs do while it gets ready."""
        return HALT

    @property
    def has_begun(self) -> bool:
        return self.start < math.inf

    @property
    def is_over(self) -> bool:
        return self.actor.now >= self.start + self.seconds

    @property
    def place(self) -> Array:
        """Roughly the x and z of the actor's root now, once it has begun."""
        return self.state(self.actor.now).pose.root[::2]

    def proceed(self) -> list[Footfall]:
        """Called at every step. Returns the footfalls that have become known, and raises if it gives up."""
        if self.has_begun:
            return []
        if self.can_begin():
            footfalls = self.begin()
            self.start = self.actor.now
            return footfalls or []
        if self.actor.now > self.deadline:
            raise GambolError(f"{self.actor.name} gives up: {self.hindrance}")
        return []

    def can_begin(self) -> bool:
        return True

    def begin(self) -> list[Footfall] | None:
        """Work out the motion from how things stand now, and set `seconds`. May return its footfalls."""
        return None

    @abstractmethod
    def state(self, time: float) -> ActorState: ...

    def contacts(self, time: float) -> tuple[bool, ...]:
        """For each leg, whether its foot bears weight. It is asked at every step, so it must build no pose."""
        return (False,) * len(self.actor.puppet.legs)

    def end(self) -> Action | None:
        """Hand the actor back. May return an action that must follow at once."""
        return None

    def turning(self, first: float, last: float, time: float) -> float:
        """A heading that goes from `first` to `last` over the action."""
        return first + (last - first) * float(ease((time - self.start) / self.seconds))
