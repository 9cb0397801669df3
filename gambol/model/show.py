"""A show: actors and cues, checked and ready to play."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import gaits
from gaits.terrain import FLAT, Ground
from gambol.model.commands import Command
from gambol.model.herd_spec import Breed, Instincts
from gambol.model.obstacles import BARE, Setting
from puppets import GambolError, Puppet
from puppets import move as moves
from puppets.checks import choose
from puppets.colours import Colour
from puppets.errors import unknown
from puppets.text import match

if TYPE_CHECKING:
    from gambol.capture.playing import Playback

DEEDS = ("attach", "detach", "fall", "shove", "jump")  # what `do` can be besides a move
MAX_TURN = 3600  # degrees in one order
MAX_STRENGTH = 5  # of a shove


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
    plays: Playback | None = None  # a BVH file, in place of walking
    breed: Breed | None = None  # it is a herd
    instincts: Instincts = field(default_factory=Instincts)
    style: gaits.Style | None = None  # a herd's are its breed's


@dataclass(frozen=True)
class Cue:
    at: float
    command: Command
    every: float | None = None  # seconds after which it comes again
    colours: tuple[Colour, ...] = ()  # taken in turn

    def in_round(self, number: int) -> Command:
        return replace(self.command, colour=self.colours[number % len(self.colours)]) if self.colours else self.command


@dataclass(frozen=True, eq=False)
class Show:
    title: str
    roles: tuple[ActorSpec, ...]
    cues: tuple[Cue, ...] = ()
    ground: Ground = FLAT
    together: bool = False  # a user's change of speed goes to every actor
    by_froude: bool = False  # and as a Froude number
    seconds: float = 4.0  # a fitting length for a film
    setting: Setting = BARE
    _moves: dict[tuple[str, Puppet], moves.Move] = field(default_factory=dict, repr=False)

    def move(self, name: str, puppet: Puppet) -> moves.Move:
        """A built-in move, or the one at the path `name`, from rest to rest. Each is read once."""
        if (name, puppet) not in self._moves:
            if not name.lower().endswith(".toml") and not match(name, moves.names()):
                raise GambolError(unknown("move", name, [*moves.names(), *DEEDS]))
            self._moves[name, puppet] = moves.load_move(name, puppet).from_rest()
        return self._moves[name, puppet]

    @property
    def cuts(self) -> list[str]:
        """A sentence for each angle that a limit has cut, in the moves read so far."""
        return list(dict.fromkeys(cut for move in self._moves.values() for cut in move.cuts))


def gait_named(puppet: Puppet, gait: str | None) -> str | None:
    """`gait` as the puppet's table spells it. An unknown one is left as it is, for `gaits` to refuse."""
    return gait and (match(gait, gaits.ranges(puppet)) or gait)


def top_speed(puppet: Puppet) -> float:
    return gaits.ranges(puppet)[gaits.natural(puppet)[-1]][1]


def _range(puppet: Puppet, gait: str) -> tuple[float, float]:
    ranges = gaits.ranges(puppet)
    return ranges[choose("gait", gait, ranges)]


def paced(show: Show, speed: float | None, gait: str | None, froude: float | None) -> Show:
    """`show` with another first speed or gait for those who start out moving, or if none does, for all on foot."""
    if speed is None and gait is None and froude is None:
        return show
    on_foot = [role for role in show.roles if role.rides is None and role.plays is None]
    if not on_foot:
        raise GambolError(f"every actor of {show.title} plays a file, so none takes a speed or a gait")
    chosen = [role for role in on_foot if gaits.stride(role.puppet, role.speed, role.gait).speed] or on_foot
    changed = {}
    for role in chosen:
        own = speed if froude is None else gaits.speed_at_froude(role.puppet, froude)
        try:
            gaits.stride(role.puppet, own, gait)
        except GambolError as error:
            named = role.name in str(error) or len(show.roles) == 1
            raise GambolError(str(error) if named else f"{role.name}: {error}") from None
        changed[role.name] = replace(role, speed=own, gait=gait_named(role.puppet, gait))
    if show.together and gait is not None and speed is None and froude is None:
        # A gait alone would give each its own usual speed; they keep together if one speed suits them all.
        slowest, fastest = zip(*(_range(role.puppet, gait) for role in chosen), strict=True)
        usual = sum(gaits.stride(role.puppet, None, gait).speed for role in chosen) / len(chosen)
        if max(slowest) <= min(fastest):
            common = min(max(usual, *slowest), *fastest)
            changed = {name: replace(role, speed=common) for name, role in changed.items()}
    roles = tuple(changed.get(role.name, role) for role in show.roles)
    return replace(show, roles=roles, by_froude=froude is not None)
