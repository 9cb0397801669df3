"""How an actor is held on another: in its saddle, or carried just as it was."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import gaits
from gambol.model.snapshot import ActorState
from gambol.stage.riding.saddle import Position, Saddle
from gambol.stage.riding.seats import RISING, Bearing, RiddenGait, ridden
from puppets import Pose, Puppet
from puppets.attach import out_of
from puppets.easing import ease
from puppets.posing import shifted
from puppets.rotations import Array
from puppets.solids import Height, clearance

if TYPE_CHECKING:
    from gambol.stage.actor import Actor

LOOK_EVERY = 6  # steps between a rider's looks at his mount's gait and course
CHANGING = 0.8  # seconds that he takes over a change of seat
CHANGE_OF_REIN = 8.0  # degrees that the mount must turn the other way before he changes his diagonal
# In strides. He leaves the saddle this long after his foreleg lands, and so is highest in the middle of its swing.
LEAVES_AT, UP_FOR = 0.3, 0.88
LIFTING = 0.5  # seconds in which what is carried over steps is lifted clear of their edges
SURVEY_GRID = 2.0  # metres between the places round which the height of steps is measured
AROUND = np.linspace(-3, 3, 31)  # metres from each, along x and z, at which edges are looked for


class Rise(NamedTuple):
    """Once out of the saddle and back."""

    start: float
    stride: float  # the mount's, in seconds
    top: tuple[float, float]  # the metres and degrees that it adds there

    def at(self, time: float) -> Array:
        share = min(max((time - self.start) / (UP_FOR * self.stride), 0), 1)
        return np.array(self.top) * math.sin(math.pi * share) ** 2


class Saddled:
    """A rider in the saddle. He decides only at whole steps, and ahead of time, so no frame rate shows in his pose.

    Each rise is planned whole, from the beat of a foreleg. One under way is always finished, so none can pop.
    """

    def __init__(self, mount: Actor, heading: float, saddle: Saddle) -> None:
        self.mount, self.saddle = mount, saddle
        self.heading = heading  # degrees to the left of the mount's
        self._since = mount.now
        self._rein: str | None = None  # the way that the mount last turned
        self._furthest = mount.legs.course  # the heading to which it has turned that way
        self._rises: list[Rise] = []
        self.ask(None, None)

    def ask(self, seat: str | None, diagonal: str | None) -> None:
        """Ride in that `seat`, or with None as suits the gait; rise on that `diagonal`, or with None the outside."""
        self._asked, self._diagonal = seat, diagonal or "outside"
        if self.mount.now == self._since:
            self._settle()

    def step(self) -> None:
        """Follow the mount, which has just been stepped."""
        now = self.mount.now
        if round(now / gaits.STEP) % LOOK_EVERY:
            return
        turned = self.mount.legs.course - self._furthest
        way = "left" if turned > 0 else "right"
        if way == self._rein or abs(turned) > CHANGE_OF_REIN:
            self._rein, self._furthest = way, self.mount.legs.course

        under, gait = self._look()
        seat = gait.seat(self._asked)
        if (gait, seat) != self._seats[-1][1:]:
            self._seats.append((now, gait, seat))
        while len(self._seats) > 1 and self._seats[1][0] + CHANGING < now:
            del self._seats[0]

        self._rises = [rise for rise in self._rises if rise.start + rise.stride > now]
        if seat == RISING and under.hz and self.mount.is_walking:
            rise = self._next_rise(under, gait)
            # On a change of diagonal the next beat comes while he is up, so he sits until the one after.
            is_free = all(rise.start > last.start + 0.75 * last.stride for last in self._rises)
            if is_free and self._seats[-1][0] + CHANGING / 2 < rise.start < now + 2 * LOOK_EVERY * gaits.STEP:
                self._rises.append(rise)

    def named(self, time: float) -> tuple[str, str | None]:
        """The seat that he is in, and while he rises, with which foreleg."""
        if (seat := self._seats[-1][2]) != RISING:
            return seat, None
        return RISING, self._diagonal if self._rein else self._foreleg

    def pose(self, under: ActorState, time: float) -> Pose:
        if self._rises and self.mount.now == self._since:
            # Never stepped, as in a loop, he is in a steady stride, and the mount's phase tells the time.
            time = self._since + (under.phase - self._first_phase) % 1 * self._rises[0].stride
        speed = under.speed * self.mount.legs.tempo
        carriage, *later = (gait.carriage(seat, speed, under.phase) for _, gait, seat in self._seats)
        if later:
            changes = ease((time - np.array([start for start, *_ in self._seats[1:]])) / CHANGING)
            carriage = Bearing(*(carriage + changes @ np.diff([carriage, *later], axis=0)).tolist())
        up, nod = sum((each.at(time) for each in self._rises), np.zeros(2)).tolist()
        position = Position(carriage.rise, carriage.fold + nod, up, under.leap)
        usual = Position(carriage.usual_rise, carriage.usual_fold, carriage.usual_swing)
        return self.saddle.pose(under.pose, position, usual, np.array([0, carriage.bit_up, carriage.bit_ahead]))

    @property
    def _foreleg(self) -> str:
        """The one that he rises with. Until the mount has turned, he rides as on the left rein."""
        return "right" if (self._rein != "right") == (self._diagonal == "outside") else "left"

    def _look(self) -> tuple[ActorState, RiddenGait]:
        under = self.mount.walking(self.mount.now)
        return under, ridden(self.mount.spec.puppet, under.gait, under.lead, self.mount.spec.style)

    def _next_rise(self, under: ActorState, gait: RiddenGait) -> Rise:
        wait = (gait.beats[self._foreleg] + LEAVES_AT - under.phase) % 1
        return Rise(self.mount.now + wait / under.hz, 1 / under.hz, gait.top)

    def _settle(self) -> None:
        """Start as if he had been riding so for ever, which makes the first stride like every other."""
        under, gait = self._look()
        if turning := under.turn_rate or self.mount.legs.course - under.heading:
            self._rein = "left" if turning > 0 else "right"
        seat, self._first_phase = gait.seat(self._asked), under.phase
        self._seats = [(-math.inf, gait, seat)]  # each from the time at which he begins to take it up
        self._rises = []
        if seat == RISING and under.hz:
            rise = self._next_rise(under, gait)
            self._rises = [rise._replace(start=rise.start - rise.stride), rise]


@dataclass(frozen=True, eq=False)
class Carried:
    """It keeps the pose `held` in the frame of the mount's `joint`, and is lifted over any ground in its way."""

    mount: Actor
    heading: float  # degrees to the left of the mount's
    joint: int
    held: Pose
    since: float
    _edges: dict[tuple[float, float], float] = field(default_factory=dict, init=False, repr=False)

    def pose(self, under: ActorState, time: float) -> Pose:
        ground, share = self.mount.ground, ease((time - self.since) / LIFTING)
        (x, east), (z, north) = (divmod(float(metres) / SURVEY_GRID, 1) for metres in under.pose.root[::2])
        edges = [[self._edge(x + across, z + along) for along in (0, 1)] for across in (0, 1)]
        edge = np.array([1 - east, east]) @ edges @ [1 - north, north]

        def floor(x: Array, z: Array) -> Array:
            """On steps, a ramp above their edges, or each edge would jerk it up."""
            return (1 - share) * ground.height(x, z) + share * (ground.ramp(x, z) + edge)

        return above(out_of(under.pose.frames[self.joint], self.held), floor)

    def _edge(self, x: float, z: float) -> float:
        """The height of the steps round one node of the grid, and nothing on a plane. Each is measured once."""
        if (x, z) not in self._edges:
            ground, near = self.mount.ground, (SURVEY_GRID * x + AROUND[:, None], SURVEY_GRID * z + AROUND)
            self._edges[x, z] = float(np.ptp(ground.height(*near) - ground.ramp(*near)))
        return self._edges[x, z]


def above(pose: Pose, height: Height) -> Pose:
    """`pose`, raised until it reaches no deeper into the ground than its puppet does at rest."""
    return shifted(pose, (0, max(_least_clearance(pose.puppet) - float(clearance(pose, height)), 0), 0))


@lru_cache(maxsize=64)
def _least_clearance(puppet: Puppet) -> float:
    return min(float(clearance(puppet.rest, lambda x, z: 0 * x)), 0)
