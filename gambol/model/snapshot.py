"""One moment of a show: all that a screen or a file needs to know."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from gaits.sample import Manoeuvre, Sample
from gaits.terrain import Ground
from gambol.model.commands import SPEED, Command
from gambol.model.obstacles import BARE, Setting
from gambol.model.settings import Settings
from gambol.model.stances import Stances
from puppets import Pose, Puppet
from puppets.colours import Colour
from puppets.rotations import Array

if TYPE_CHECKING:
    from gambol.model.herd_state import HerdState

PRINT_SECONDS = 6.0  # until a footfall's print has faded away


@dataclass(frozen=True, eq=False)
class Footfall:
    """A foot's landing: a hoofbeat and a hoofprint."""

    time: float
    actor: str
    leg: str
    place: Array  # (3,) the middle of the print
    heading: float  # degrees to the left of +Z
    size: float  # the print's length in metres
    speed: float  # the actor's, m/s


class Grip(NamedTuple):
    """How far a rider has taken each thing up, from 0 to 1. It is less than 1 only as he climbs on or off."""

    reins: float = 1.0
    left_stirrup: float = 1.0
    right_stirrup: float = 1.0


@dataclass(frozen=True, eq=False)
class ActorState:
    """One actor at one moment."""

    name: str
    pose: Pose  # in the world; `pose.puppet` is its puppet
    colour: Colour  # of its coat
    gait: str  # a gait's name, or what it does instead: a move's name, "riding", "falling", "lying"
    contacts: tuple[bool, ...]  # for each of `pose.puppet.legs`
    heading: float = 0.0  # degrees to the left of +Z, free of the gait's sway, and not wrapped
    speed: float = 0.0  # m/s
    hz: float = 0.0  # strides a second; 0 when not stepping
    stride: float = 0.0  # its length in metres
    phase: float = 0.0  # of the stride, 0 to 1
    lead: str | None = None  # "left" or "right" in a gait that has one
    takes_orders: bool = False  # or else it only plays: a clip, a move or a BVH file
    rides: str | None = None  # the actor that it sits on
    saddled: bool = False  # it wears the tack of its first seat
    reins: Array | None = None  # (2, 2, 3) in the world: left and right, from this rider's hand to the bit
    helmeted: bool = False  # he rides, has ridden, or is about to
    climbs: str | None = None  # the actor that he is climbing on or off
    grip: Grip = Grip()  # noqa: RUF009 (a named tuple cannot change)
    find_forces: Callable[[], Array] | None = None  # None unless its gait gives its pose; few ask, so it is put off
    turn_rate: float = 0.0  # degrees a second to the left, in a gait
    manoeuvre: Manoeuvre = Manoeuvre.NONE
    stances: Stances | None = None  # when its feet landed and lifted, if its source knows
    leap: float = 0.0  # how far a jump asks a rider into his jumping position, from 0 to 1
    seat: str | None = None  # a rider's: "rising", "sitting" or "light"
    diagonal: str | None = None  # the foreleg that he rises with: "outside" or "inside"; before any turn, its side
    settings: Settings = field(default_factory=dict)  # as a `Command` would give them: those that it can be told now

    @property
    def forces(self) -> Array:
        """(leg, 3): the ground's force on each foot, in the world and in body weights; NaN where it is not known."""
        return self.find_forces() if self.find_forces else np.where(self.contacts, np.nan, 0)[:, None].repeat(3, 1)

    def but(self, **changes: Any) -> ActorState:
        """A copy with those fields changed. A frame makes several, and `dataclasses.replace` is ten times as slow."""
        changed = object.__new__(ActorState)
        vars(changed).update(vars(self), **changes)
        return changed

    @classmethod
    def of_row(cls, name: str, pose: Pose, colour: Colour, sample: Sample, row: int) -> ActorState:
        """The actor that is `row` of a walker's `sample`."""
        numbers = (float(each[row]) for each in (sample.heading, sample.speed, sample.hz, sample.length, sample.phase))
        heading, speed, hz, stride, phase = numbers
        stepping = sample.gait[row], tuple(sample.contacts[row].tolist()), heading, abs(speed), hz, stride, phase
        more: dict[str, Any] = {"find_forces": lambda: sample.forces[row]}
        if sample.turn_rate is not None and sample.manoeuvre is not None:
            more |= {"turn_rate": float(sample.turn_rate[row]), "manoeuvre": Manoeuvre(sample.manoeuvre[row])}
        return cls(name, pose, colour, *stepping, sample.lead[row], True, **more)


@dataclass(frozen=True, eq=False)
class Lane:
    """One of several things side by side. It has a world of its own, in which it never meets the others."""

    name: str
    actors: tuple[str, ...]  # the names of its figures and herds
    note: str  # why it is not doing quite as asked, such as "its top speed is 7.0 m/s"
    ground: Ground
    setting: Setting = BARE
    guides: Array | None = None

    def holds(self, actor: str) -> bool:
        """Whether that figure, herd or member of a herd is in this lane."""
        return actor in self.actors or actor.rpartition("_")[0] in self.actors


class OwnKey(NamedTuple):
    """A key that the show's program has bound."""

    key: str
    does: str
    repeats: bool
    press: Callable[[], None]  # has its function called before the next step


@dataclass(frozen=True, eq=False)
class Snapshot:
    time: float
    figures: tuple[ActorState, ...]  # the same actors in the same order all through a show
    ground: Ground
    footfalls: tuple[Footfall, ...] = ()  # the most recent ones up to `time`, oldest first, bounded in number
    herds: tuple[HerdState, ...] = ()  # their members are not among `figures`
    setting: Setting = BARE
    guides: Array | None = None  # (line, 10) to draw: its two ends, radius and colour. Their number never changes
    notice: str = ""  # why an order was not obeyed, if one has just been given up
    lanes: tuple[Lane, ...] = ()  # of things side by side; `ground` and `setting` are then the first one's
    match: str = SPEED  # what the lanes have in common: one of `commands.MATCHES`
    caption: str = ""  # what the show's program has written on the screen
    keys: tuple[OwnKey, ...] = ()
    is_over: bool = False  # the show's program has ended it

    def split(self) -> tuple[Snapshot, ...]:
        """An ordinary snapshot for each lane, of its own actors and ground; with no lanes, just this one."""
        return self._parts if self.lanes else (self,)

    def lane_of(self, actor: str) -> int:
        """The number among `split()` of the part that has `actor`."""
        exact = (number for number, lane in enumerate(self.lanes) if actor in lane.actors)
        return next(exact, next((number for number, lane in enumerate(self.lanes) if lane.holds(actor)), 0))

    @cached_property
    def _parts(self) -> tuple[Snapshot, ...]:
        numbers = {actor: self.lane_of(actor) for actor in {footfall.actor for footfall in self.footfalls}}
        return tuple(
            Snapshot(
                self.time,
                tuple(figure for figure in self.figures if figure.name in lane.actors),
                lane.ground,
                tuple(footfall for footfall in self.footfalls if numbers[footfall.actor] == number),
                tuple(herd for herd in self.herds if herd.name in lane.actors),
                lane.setting,
                lane.guides,
            )
            for number, lane in enumerate(self.lanes)
        )

    @property
    def names(self) -> list[str]:
        """Of every actor: the figures, then the members of each herd."""
        return [figure.name for figure in self.figures] + [name for herd in self.herds for name in herd.looks.names]

    def actor(self, number: int) -> ActorState:
        """The one that is `number` among `names`."""
        if number < len(self.figures):
            return self.figures[number]
        number -= len(self.figures)
        for herd in self.herds:
            if number < len(herd):
                return herd.figure(number)
            number -= len(herd)
        raise IndexError("no such actor")

    def named(self, name: str) -> ActorState:
        return next((each for each in self.figures if each.name == name), None) or self.actor(self.names.index(name))

    def puppet_of(self, name: str) -> Puppet:
        """For a member of a herd, that of the whole herd."""
        own = [figure.pose.puppet for figure in self.figures if figure.name == name]
        herds = [herd.puppet for herd in self.herds if herd.name == name.rpartition("_")[0]]
        return (own or herds or [self.actor(0).pose.puppet])[0]


class Source(Protocol):
    """What a screen plays: a stage, or a clip."""

    title: str
    seconds: float  # a fitting length for an export or a film

    def at(self, time: float) -> Snapshot:
        """The moment `time` seconds in. Times must not go back, except after `restart`."""

    def send(self, command: Command) -> None:
        """Obey from the next fixed step on. Raises `GambolError` with a line to show if it cannot."""

    def restart(self) -> None: ...
