"""A capture as an actor: its figure and footfalls at any time."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gambol.capture.looping import Loop, looped
from gambol.capture.opening import Capture, Motion
from gambol.model.snapshot import ActorState, Footfall
from gambol.rigs.vectors import at_frames, smoothed, velocities
from puppets import Clip
from puppets.colours import Colour
from puppets.pose import moved
from puppets.posing import facing, shifted, yaw
from puppets.rotations import Array
from puppets.stretches import stretches

GAIT = "captured"
FINE = 100  # frames a second; feet are pinned at least this often, so that they hold between frames too
FINE_FRAMES = 30_000  # unless that makes more frames than this
KEPT_FOOTFALLS = 64


@dataclass(frozen=True, eq=False)
class Pace:
    """For each frame, the figures that a screen or a chart shows."""

    headings: Array
    speeds: Array
    hz: Array  # 0 where it is not striding
    phases: Array


def pace_of(motion: Motion) -> Pace:
    poses, fps = motion.clip.poses, motion.clip.fps
    # The axis through the hips keeps its heading through a bow or a somersault.
    left = smoothed(poses.local[:, 0, :, 0], 0.4 * fps)
    headings = np.degrees(np.unwrap(np.arctan2(-left[:, 2], left[:, 0])))
    speeds = np.linalg.norm(velocities(poses.root, fps, 0.25)[:, ::2], axis=1)
    hz, phases, frames = np.zeros(len(speeds)), np.zeros(len(speeds)), np.arange(len(speeds))
    landings = max((_landings(down) for down in motion.contacts.T), key=len, default=[])
    if len(landings) > 1:
        stride = (np.searchsorted(landings, frames, "right") - 1).clip(0, len(landings) - 2)
        periods = np.diff(landings)[stride]
        shares = (frames - np.array(landings)[stride]) / periods
        striding = (periods < 3 * fps) & (np.abs(shares - 0.5) < 1.5) & (speeds > 0.1 * poses.puppet.hip_height)
        hz, phases = striding * fps / periods, striding * shares % 1
    return Pace(headings, speeds, hz, phases)


def _landings(down: Array) -> list[int]:
    return [stance.start for stance in stretches(down) if stance.start]


class Playback:
    """With no `at`, it plays where the file has it, and then from the top again.

    With one, it starts there, sets off along `heading`, and keeps going: through a seam if it has two like
    moments, and otherwise from where it ended.
    """

    def __init__(self, capture: Capture, name: str, at: tuple[float, float] | None = None, heading: float = 0) -> None:
        self.capture, self.name = capture, name
        source = capture.as_captured
        self.seconds, fps = source.clip.seconds, source.clip.fps
        seamless = None if at is None else looped(source, capture.body.leg_length)
        source, self._loop = seamless or (source, Loop(0.0, self.seconds))
        if capture.on is not None:
            fps *= max(min(math.ceil(FINE / fps), FINE_FRAMES // len(source.clip)), 1)
        motion = capture.motion(fps, source)
        ends = at_frames(motion.clip.poses, np.array([self._loop.start, self._loop.start + self._loop.seconds]) * fps)
        self._travel = (ends.root[1] - ends.root[0]) * [1, 0, 1] * (at is not None)
        if at is not None:
            goes = np.linalg.norm(self._travel) > motion.clip.puppet.hip_height
            turn = yaw(heading - (facing(self._travel) if goes else pace_of(motion).headings[0]))
            shift = [at[0], 0, at[1]] - turn @ motion.clip.poses.root[0] * [1, 0, 1]
            motion = replace(motion, clip=Clip(moved(motion.clip.poses, turn, shift), fps))
            self._travel = turn @ self._travel
        self._motion, self._pace = motion, pace_of(motion)
        self._footfalls = self._find_footfalls()
        self._round = lru_cache(maxsize=8)(self._footfalls_of_round)

    def figure(self, time: float, colour: Colour) -> ActorState:
        rounds, when = self._split(time)
        clip, pace = self._motion.clip, self._pace
        pose = shifted(at_frames(clip.poses, np.array([when * clip.fps])).pick(0), rounds * self._travel)
        frame = min(round(when * clip.fps), len(clip) - 1)
        heading = float(
            np.interp(
                when * clip.fps - frame, [-1, 0, 1], pace.headings.take([frame - 1, frame, frame + 1], mode="clip")
            )
        )
        contacts, speed, hz = (
            tuple(self._motion.contacts[frame].tolist()),
            float(pace.speeds[frame]),
            float(pace.hz[frame]),
        )
        return ActorState(
            self.name,
            pose,
            colour,
            GAIT,
            contacts,
            heading,
            speed,
            hz,
            speed / hz if hz else 0.0,
            float(pace.phases[frame]),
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
        clip, falls = self._motion.clip, []
        puppet, end = clip.puppet, self._loop.start + self._loop.seconds
        for leg, down in zip(puppet.legs, self._motion.contacts.T, strict=True):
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
