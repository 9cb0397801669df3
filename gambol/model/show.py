"""A show: actors and cues, checked and ready to play."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import gaits
from gaits.terrain import FLAT, Ground
from gambol.model.commands import Command
from gambol.model.herd_spec import Breed, Instincts, Place
from gambol.model.obstacles import BARE, Setting
from gambol.model.settings import AUTO, DIAGONALS, SOUND, USUAL_GRADE
from gambol.model.snapshot import ActorState, Footfall
from puppets import GambolError, Puppet
from puppets import move as moves
from puppets.clip import Motion
from puppets.colours import Colour
from puppets.errors import unknown
from puppets.text import match

DEEDS = ("attach", "detach", "fall", "shove", "jump")  # what `do` can be besides a move


class Played(Motion, Protocol):
    """What an actor plays in place of walking. The layer that reads BVH files makes it."""

    capture: Any

    def figure(self, time: float, colour: Colour) -> ActorState: ...

    def footfalls(self, time: float) -> list[Footfall]: ...


@dataclass(frozen=True)
class ActorSpec:
    """An actor as the show begins."""

    name: str
    puppet: Puppet
    colour: Colour
    speed: float | None = 0.0
    gait: str | None = None
    at: tuple[float, float] = (0.0, 0.0)
    heading: float = 0.0
    rides: str | None = None
    plays: Played | None = None  # a BVH file, in place of walking
    breed: Breed | None = None  # it is a herd
    instincts: Instincts = field(default_factory=Instincts)
    style: gaits.Style | None = None  # a herd's are its breed's
    life: float = 0.0
    agility: float = 1.0
    lead: str = AUTO
    circle: float = 0.0
    route: tuple[Place, ...] = ()
    lame: str = SOUND
    grade: int = USUAL_GRADE
    seat: str = AUTO
    diagonal: str = DIAGONALS[0]
    note: str = ""  # why its pace is not quite the one that was asked of all


@dataclass(frozen=True)
class Cue:
    at: float
    command: Command
    every: float | None = None  # seconds after which it comes again
    colours: tuple[Colour, ...] = ()  # taken in turn
    note: str | None = None  # of a pace that was asked of all: why this one differs, or else ""

    def in_round(self, number: int) -> Command:
        return replace(self.command, colour=self.colours[number % len(self.colours)]) if self.colours else self.command


@dataclass(frozen=True, eq=False)
class ShowSpec:
    title: str
    roles: tuple[ActorSpec, ...]
    cues: tuple[Cue, ...] = ()
    ground: Ground = FLAT
    together: bool = False  # a user's change of speed goes to every actor
    by_froude: bool = False  # and as a Froude number
    seconds: float = 4.0  # a fitting length for a film
    setting: Setting = BARE
    lanes: bool = False  # each actor on foot has a lane of its own
    script: Any = None  # the `Script` of a show in code that has functions or words of its own
    _moves: dict[tuple[str, Puppet], moves.Move] = field(default_factory=dict, repr=False)

    def move(self, name: str, puppet: Puppet) -> moves.Move:
        """A built-in move, or the one at the path `name`, from rest to rest. Each is read once."""
        if (name, puppet) not in self._moves:
            if not name.lower().endswith(".toml") and not match(name, moves.names()):
                raise GambolError(unknown("move", name, [*moves.names(), *DEEDS]))
            self._moves[name, puppet] = moves.load_move(name, puppet).from_rest()
        return self._moves[name, puppet]

    def note_at(self, time: float, first: str) -> str:
        """The note of the latest cue up to `time` that has one, or else `first`."""
        ago = [
            ((time - cue.at) % cue.every if cue.every else time - cue.at, cue.note)
            for cue in reversed(self.cues)
            if cue.note is not None and cue.at <= time
        ]
        return min(ago, key=lambda pair: pair[0])[1] if ago else first

    @property
    def cuts(self) -> list[str]:
        """A sentence for each angle that a limit has cut, in the moves read so far."""
        return list(dict.fromkeys(cut for move in self._moves.values() for cut in move.cuts))


def gait_named(puppet: Puppet, gait: str | None) -> str | None:
    """`gait` as the puppet's table spells it. An unknown one is left as it is, for `gaits` to refuse."""
    return gait and (match(gait, gaits.ranges(puppet)) or gait)


def top_speed(puppet: Puppet) -> float:
    return gaits.ranges(puppet)[gaits.natural(puppet)[-1]][1]
