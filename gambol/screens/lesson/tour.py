"""Which gaits a lesson records, and where its recording can be cut and joined.

The recording is one tour of the live stage, which is told to take up each gait in turn. A *stop* is a gait that was
asked for. At each stop every lane has a *loop*, one steady stride; and between neighbouring stops it has a *change*,
each way. A change meets a loop at the same phase of the stride, so the feet are in the same places in both.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

import gaits
from gambol.model.commands import Command
from gambol.model.snapshot import ActorState
from gambol.screens.lesson.recorder import Recorder
from gambol.stage.sources import Subject
from gambol.terminal import tracked
from puppets import Puppet
from puppets.posing import yaw
from puppets.rotations import Array

FADE = 0.15  # seconds in which one part of the recording gives way to the next
FRAMES_A_STRIDE = 30  # of the quickest animal; a spline fills in between
SLOWEST_STEPPING, STANDING = 1 / 25, 1 / 10  # seconds between frames, at most
REACTION = 0.2  # seconds after an order, before which an animal may not have begun to obey
STILL = 0.4  # seconds over which one that stands is compared with itself
PATIENCE = 15.0  # seconds after which a gait counts as steady, whatever it does
SQUARE = 0.005  # hip heights from its place in the stand, within which a halt must leave each foot
RETRIES, RETRY_FRAMES = 3, 4  # of a halt that is not square, each ordered so many frames later in the stride
TIMELINE = 30.0  # seconds that can be scrubbed back, where gaits are switched
START = ""  # the name of the first stop, if no gait's button leads to it


@dataclass(frozen=True)
class Steadiness:
    """How far all may be from where it was a stride ago."""

    speed: float  # as a share of the speed, or of 1 m/s if that is more
    joints: float  # from the root, as a root mean square in hip heights
    camera: float  # in hip heights


TO_JOIN = Steadiness(0.01, 0.004, math.inf)  # at the end of a change, where a fade hides the rest once
TO_LOOP = Steadiness(0.0003, 0.004, 0.002)  # in a loop, where the rest would come back at every stride


@dataclass(frozen=True)
class StrideLoop:
    start: float  # seconds into the recording
    seconds: float
    steps: bool  # or it stands, and the loop is a breath


@dataclass(frozen=True)
class Change:
    to: str
    leave: float  # the time in the old stop's loop that matches `start`
    start: float
    end: float
    join: float  # the time in the new stop's loop that matches `end`


def neighbours(puppets: Sequence[Puppet]) -> dict[str, list[str]]:
    """Every gait that any of `puppets` has, with those that it changes to directly.

    The natural gaits of whoever has most make a ladder, and each of the others hangs from the rung nearest in speed.
    """
    puppets = sorted(puppets, key=lambda puppet: -len(gaits.ranges(puppet)))
    speeds = {name: gaits.stride(each, gait=name).speed for each in puppets[::-1] for name in gaits.ranges(each)}
    ladder = max((gaits.natural(puppet) for puppet in puppets), key=len)
    pairs = list(pairwise(ladder))
    pairs += [(min(ladder, key=lambda rung: abs(speeds[rung] - speeds[name])), name) for name in speeds.keys() - ladder]
    return {name: sorted(b if a == name else a for a, b in pairs if name in (a, b)) for name in sorted(speeds)}


def itinerary(ways: dict[str, list[str]], here: str, seen: set[frozenset[str]]) -> Iterator[str]:
    """The stops of a round trip from `here` that takes each way once in each direction."""
    for there in ways[here]:
        if (way := frozenset((here, there))) not in seen:
            seen.add(way)
            yield there
            yield from itinerary(ways, there, seen)
            yield here


class LaneTour:
    """The loops and changes of one lane, found as the tour goes."""

    def __init__(self, subject: Subject) -> None:
        assert subject.puppet
        stand = gaits.stride(subject.puppet, 0.0, style=subject.settings.get("style"))
        self._breath, self._toes = stand.seconds, [leg.toe for leg in subject.puppet.legs]
        self._square = stand.at([0.0]).pose.positions[0, self._toes]
        self._times: list[float] = []  # these three have an entry for each frame
        self._states: list[ActorState] = []
        self._shapes: list[Array] = []  # the places of the joints, and last of the camera's anchor, from the root
        self.loops: dict[str, StrideLoop] = {}
        self.changes: dict[tuple[str, str], Change] = {}

    def see(self, time: float, state: ActorState, anchor: Array) -> None:
        self._times.append(time)
        self._states.append(state)
        self._shapes.append(np.vstack([state.pose.positions, anchor]) - state.pose.root)

    def steady_since(self, order: float, within: Steadiness) -> float | None:
        """The time a stride ago, if all has come round to where it was then, and that was after the time `order`."""
        if self._times[-1] < order + 2 * REACTION:
            return None
        now, new = self._times[-3], self._states[-3]
        back = 1 / new.hz if new.hz else STILL
        frame = bisect_left(self._times, now - back) - 1
        if frame < 0 or (then := self._times[frame]) < order + REACTION:
            return None
        if now > order + PATIENCE:
            return then
        old = self._states[frame]
        if old.gait != new.gait or abs(old.speed - new.speed) > within.speed * max(new.speed, 1.0):
            return None
        weights = np.linalg.inv(np.vander(np.array(self._times[-6:]) - then - back))[-1]  # of a polynomial through six
        later = np.tensordot(weights, self._shapes[-6:], 1)
        *joints, camera = np.linalg.norm(later - self._shapes[frame], axis=1) / new.pose.puppet.hip_height
        return then if np.sqrt(np.square(joints).mean()) < within.joints and camera < within.camera else None

    def is_square(self) -> bool:
        """Whether its feet are placed as in the stand. A walker that halts leaves a foot that is nearly there."""
        state = self._states[-1]
        off = (state.pose.positions[self._toes] @ yaw(state.heading) - self._square)[:, ::2]
        return bool((np.abs(off[:, None] - off) < SQUARE * state.pose.puppet.hip_height).all())

    def add_loop(self, stop: str, time: float) -> None:
        hz = self._states[-1].hz
        self.loops[stop] = StrideLoop(time, 1 / hz if hz else self._breath, hz > 0)

    def add_change(self, old: str, new: str, start: float, end: float) -> None:
        self.changes[old, new] = Change(new, self._match(old, start), start, end, self._match(new, end))

    def _match(self, stop: str, time: float) -> float:
        """The time in the loop of `stop` at which the stride has the phase that it has at `time`."""
        loop = self.loops[stop]
        first, found = (self._states[bisect_left(self._times, each)].phase for each in (loop.start, time))
        return loop.start + loop.steps * ((found - first) % 1) * loop.seconds

    def spans(self) -> list[tuple[float, float]]:
        """The times that can ever be played. A part plays on while it fades, and a loop may be left a fade late."""
        loops = [(loop.start, loop.start + loop.seconds + 3 * FADE) for loop in self.loops.values()]
        return loops + [(change.start, change.end + FADE) for change in self.changes.values()]

    def plain(self, first: str) -> dict[str, Any]:
        """As JSON's types. `routes[here][there]` is the number of the change that begins the way there."""
        routes: dict[str, dict[str, int]] = {stop: {} for stop in self.loops}
        for there in self.loops:
            reached = [there]  # grows as the loop goes back from `there`; the ways make a tree, so each has one route
            for stop in reached:
                for number, (old, new) in enumerate(self.changes):
                    if new == stop and old not in reached:
                        routes[old][there] = number
                        reached.append(old)
        loops = {stop: asdict(loop) for stop, loop in self.loops.items()}
        changes = [asdict(change) for change in self.changes.values()]
        return {"first": first, "fade": FADE, "loops": loops, "changes": changes, "routes": routes}


def tour(recorder: Recorder, subjects: Sequence[Subject], switches_gait: bool = True) -> list[dict[str, Any]]:
    """Record every gait of the puppets `subjects`, one for each lane, or only the one that they begin in.

    Returns each lane's map of its recording.
    """
    lanes = [LaneTour(subject) for subject in subjects]
    player, figures = recorder.player, recorder.player.snapshot.figures
    home = max(figures, key=lambda figure: len(gaits.ranges(figure.pose.puppet))).gait
    stops = [home, *itinerary(neighbours([each.pose.puppet for each in figures]), home, set())] if switches_gait else []

    def record(time: float) -> None:
        recorder.rehearse(time)
        for lane, figure, framing in zip(lanes, player.snapshot.figures, player.camera.framings, strict=True):
            lane.see(recorder.time, figure, framing.anchor)

    def step() -> None:
        record(recorder.time + min(map(_frame_seconds, player.snapshot.figures)))

    def settle(order: float, within: Steadiness) -> list[float]:
        """Record until every lane is steady. Returns the time at which each became so."""
        found = [0.0] * len(lanes)
        while not all(found):
            step()
            found = [time or lane.steady_since(order, within) or 0 for time, lane in zip(found, lanes, strict=True)]
        return found

    def add_loops(stop: str, order: float) -> None:
        for lane, time in zip(lanes, settle(order, TO_LOOP), strict=True):
            lane.add_loop(stop, time)
        last = max(end for lane in lanes for _, end in lane.spans())
        while recorder.time < last:
            step()

    def take_up(stop: str) -> tuple[float, list[float]]:
        """The time of the order, and that at which each lane had obeyed."""
        order = recorder.time
        leader = next(figure for figure in player.snapshot.figures if stop in gaits.ranges(figure.pose.puppet))
        player.source.send(Command(leader.name, gait=stop, by_user=True))
        return order, settle(order, TO_JOIN)

    record(0.0)
    add_loops(START, 0.0)
    first = here = START
    for stop in tracked(stops):
        before = player.snapshot.figures
        order, ends = take_up(stop)
        # Every halt joins the one loop of the stand, so they must all leave the feet in the same places.
        for retry in range(RETRIES if stop == "stand" and here != START else 0):
            if all(lane.is_square() for lane in lanes):
                break
            take_up(here)
            for _ in range(retry * RETRY_FRAMES):
                step()
            order, ends = take_up(stop)
        if here == START and all(map(_is_same_pace, before, player.snapshot.figures)):
            first = stop  # it began in this gait, at its usual speed
            for lane in lanes:
                lane.loops[stop] = lane.loops.pop(START)
        else:
            if stop not in lanes[0].loops:
                add_loops(stop, order)
            for lane, end in zip(lanes, ends, strict=True):
                lane.add_change(here, stop, order, end)
        here = stop
    recorder.keep([lane.spans() for lane in lanes])
    return [lane.plain(first) for lane in lanes]


def _frame_seconds(figure: ActorState) -> float:
    """How soon `figure` needs another frame."""
    if figure.hz:
        return min(1 / (FRAMES_A_STRIDE * figure.hz), SLOWEST_STEPPING)
    return STANDING if all(figure.contacts) and figure.speed < TO_JOIN.speed else SLOWEST_STEPPING


def _is_same_pace(one: ActorState, other: ActorState) -> bool:
    return one.gait == other.gait and math.isclose(one.speed, other.speed, abs_tol=1e-3)
