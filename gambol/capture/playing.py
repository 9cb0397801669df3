"""A capture as an actor: its figure and footfalls at any time."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gambol.capture.looping import Loop, looped
from gambol.capture.opening import Capture
from gambol.model.snapshot import ActorState, Footfall
from puppets import Clip, Pose
from puppets.colours import Colour
from puppets.filters import smoothed
from puppets.pose import moved
from puppets.posing import facing, shifted, yaw
from puppets.rotations import Array
from puppets.stretches import stretches

GAIT = "captured"
FINE = 100  # frames a second; feet are pinned at least this often, so that they hold between frames too
FINE_FRAMES = 30_000  # unless that makes more frames than this
KEPT_FOOTFALLS = 64


@dataclass(frozen=True, eq=False)
class Readings:
    """For each frame, the figures that a screen or a chart shows."""

    times: Array
    headings: Array
    speeds: Array
    hz: Array  # 0 where it is not striding
    phases: Array


def pace_of(clip: Clip) -> Readings:
    poses, fps, speeds = clip.poses, clip.fps, clip.speeds
    # The axis through the hips keeps its heading through a bow or a somersault.
    left = smoothed(poses.local[:, 0, :, 0], 0.4 * fps)
    headings = np.degrees(np.unwrap(np.arctan2(-left[:, 2], left[:, 0])))
    hz, phases, frames = np.zeros(len(speeds)), np.zeros(len(speeds)), np.arange(len(speeds))
    landings = max((_landings(down) for down in np.asarray(clip.down).T), key=len, default=[])
    if len(landings) > 1:
        stride = (np.searchsorted(landings, frames, "right") - 1).clip(0, len(landings) - 2)
        periods = np.diff(landings)[stride]
        shares = (frames - np.array(landings)[stride]) / periods
        striding = (periods < 3 * fps) & (np.abs(shares - 0.5) < 1.5) & (speeds > 0.1 * poses.puppet.hip_height)
        hz, phases = striding * fps / periods, striding * shares % 1
    return Readings(frames / fps, headings, speeds, hz, phases)


def _landings(down: Array) -> list[int]:
    return [stance.start for stance in stretches(down) if stance.start]


class Playback:
    """A capture as a `Motion` that never ends. With no `at`, it plays where the file has it, over and over.

    With one, it starts there, sets off along `heading`, and keeps going: through a blended seam if two of its
    poses match, and otherwise by starting again from where it ended.
    """

    def __init__(self, capture: Capture, name: str, at: tuple[float, float] | None = None, heading: float = 0) -> None:
        self.capture, self.name = capture, name
        source = capture.as_captured
        self.seconds, fps = source.seconds, source.fps
        seamless = None if at is None else looped(source, capture.body.leg_length)
        source, self._loop = seamless or (source, Loop(0.0, self.seconds))
        if capture.on is not None:
            fps *= max(min(math.ceil(FINE / fps), FINE_FRAMES // len(source)), 1)
        clip = capture.motion(fps, source)
        start, end = clip.at([self._loop.start, self._loop.start + self._loop.seconds]).root
        self._travel = (end - start) * [1, 0, 1] * (at is not None)
        if at is not None:
            goes = np.linalg.norm(self._travel) > clip.puppet.hip_height
            turn = yaw(heading - (facing(self._travel) if goes else pace_of(clip).headings[0]))
            shift = [at[0], 0, at[1]] - turn @ clip.poses.root[0] * [1, 0, 1]
            clip, self._travel = replace(clip, poses=moved(clip.poses, turn, shift)), turn @ self._travel
        self._clip, self._pace = clip, pace_of(clip)
        self._footfalls = self._find_footfalls()
        self._round = lru_cache(maxsize=8)(self._footfalls_of_round)

    def at(self, time: float) -> Pose:
        rounds, when = self._split(time)
        return shifted(self._clip.at(when), rounds * self._travel)

    def contacts(self, time: float) -> tuple[bool, ...]:
        return self._clip.contacts(self._split(time)[1])

    def figure(self, time: float, colour: Colour) -> ActorState:
        when, clip, pace = self._split(time)[1], self._clip, self._pace
        frame = min(round(when * clip.fps), len(clip) - 1)
        heading = float(np.interp(when, pace.times, pace.headings))
        speed, hz, phase = float(pace.speeds[frame]), float(pace.hz[frame]), float(pace.phases[frame])
        stride = speed / hz if hz else 0.0
        return ActorState(
            self.name, self.at(time), colour, GAIT, self.contacts(time), heading, speed, hz, stride, phase
        )

    def footfalls(self, time: float) -> list[Footfall]:
        """The latest ones, oldest first."""
        rounds, _ = self._split(time)
        since = max(rounds - 4, 0) if self._travel.any() else rounds
        falls = [fall for number in range(since, rounds + 1) for fall in self._round(number)]
        return falls[: bisect_right(falls, time, key=lambda fall: fall.time)][-KEPT_FOOTFALLS:]

    def _split(self, time: float) -> tuple[int, float]:
        """How many rounds have been played, and the time in the clip."""
        rounds = max(math.floor((time - self._loop.start) / self._loop.seconds + 1e-9), 0)
        return rounds, max(time - rounds * self._loop.seconds, 0.0)

    def _find_footfalls(self) -> list[Footfall]:
        clip, falls = self._clip, []
        puppet, end = clip.puppet, self._loop.start + self._loop.seconds
        for leg, down in zip(puppet.legs, np.asarray(clip.down).T, strict=True):
            foot = [leg.toe, leg.heel or leg.chain[-1]]
            size = max(
                abs(np.diff(puppet.places[foot, 2])[0]) * (1.3 if foot[1] in leg.chain else 1), 0.04 * puppet.hip_height
            )
            for stance in stretches(down):
                if 0 < stance.start < end * clip.fps:
                    toe, heel = clip.poses.positions[(stance.start + stance.stop) // 2, foot] * [1, 0, 1]
                    facts = facing(toe - heel), float(size), float(self._pace.speeds[stance.start])
                    falls.append(Footfall(stance.start / clip.fps, self.name, leg.name, (toe + heel) / 2, *facts))
        return sorted(falls, key=lambda fall: fall.time)

    def _footfalls_of_round(self, number: int) -> list[Footfall]:
        later, further = number * self._loop.seconds, number * self._travel
        falls = [fall for fall in self._footfalls if not number or fall.time >= self._loop.start]
        return [replace(fall, time=fall.time + later, place=fall.place + further) for fall in falls]
