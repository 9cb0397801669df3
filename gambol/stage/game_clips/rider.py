"""A rider through a game clip. His seat follows the mount's gait and phase alone, so his clips join where its do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import puppets
from gaits import Stride
from gaits.state import State
from gambol.stage.game_clips.locomotion import Locomotion
from gambol.stage.riding.saddle import Position, Saddle, saddle_for
from gambol.stage.riding.seats import RISING, Bearing, ridden
from gambol.stage.seat import LEAVES_AT, Rise
from gambol.stage.subject import Subject
from puppets.attach import into
from puppets.blend import blend
from puppets.easing import smoothstep
from puppets.pose import Pose, moved, stack
from puppets.rotations import Array

RATE = 30  # about how many times a second he is posed; between those he is blended, in the saddle's frame


@dataclass(frozen=True, eq=False)
class Rider:
    saddle: Saddle
    seat: str | None  # as asked
    foreleg: str  # the one that he rises with, in every clip, so that they blend

    def during(self, motion: Locomotion, state: State, mount: Pose, seconds: float) -> Pose:
        """His pose at each of the `mount`'s, which were made from `state` at even times over so many `seconds`."""
        phases = (state.clocks - [state.clocks[0, 0], state.clocks[-1, 1]] + motion.phase) % 1

        def carriage(key: int) -> Array:
            speed, share = abs(float(state.speed[key])), float(smoothstep(state.blend[key]))
            last = self._carriage(motion.last, speed, phases[key, 1])
            if share == 1:
                return last
            return share * last + (1 - share) * self._carriage(motion.first, speed, phases[key, 0])

        return self._seated(mount, seconds, carriage)

    def carried(self, stride: Stride, mount: Pose, seconds: float, leap: Array | float = 0.0) -> Pose:
        """Likewise through any motion, seated as in that stride's first frame. With a `leap` of 1, as over a fence."""
        carriage = self._carriage(stride, stride.speed, 0)
        return self._seated(mount, seconds, lambda _: carriage, leap)

    def _seated(
        self, mount: Pose, seconds: float, carriage_at: Callable[[int], Array], leap: Array | float = 0
    ) -> Pose:
        count, frames = len(mount.root), mount.frames[:, self.saddle.seat.joint]
        keys = np.unique(np.linspace(0, count - 1, max(round(seconds * RATE), 2) + 1).round().astype(int))
        poses, leaps = [], np.broadcast_to(leap, count)
        for key in keys.tolist():
            carriage = carriage_at(key)
            bearing, (up, nod) = Bearing(*carriage[:-2]), carriage[-2:]
            position = Position(bearing.rise, bearing.fold + nod, up, float(leaps[key]))
            usual = Position(bearing.usual_rise, bearing.usual_fold, bearing.usual_swing)
            bit = np.array([0, bearing.bit_up, bearing.bit_ahead])
            poses.append(into(frames[key], self.saddle.pose(mount.pick(key), position, usual, bit)))
        along, seated = np.interp(np.arange(count), keys, np.arange(len(keys))), stack(poses)
        before = np.minimum(along.astype(int), len(keys) - 2)
        between = blend(seated.pick(before), seated.pick(before + 1), along - before)
        return moved(between, frames[:, :3, :3], frames[:, :3, 3])

    def _carriage(self, stride: Stride, speed: float, phase: float) -> Array:
        """A `Bearing`, and then the metres and degrees that a rising trot adds."""
        gait = ridden(stride.puppet, stride.gait, stride.lead, stride.style)
        seat, rise = gait.seat(self.seat), np.zeros(2)
        if seat == RISING:
            rise = Rise(0, 1, gait.top).at((phase - gait.beats[self.foreleg] - LEAVES_AT) % 1)
        return np.r_[gait.carriage(seat, speed, phase), rise]


def rider_of(subject: Subject) -> Rider | None:
    """The rider that was asked for, if any. He rides as on the left rein."""
    assert subject.puppet
    if not subject.settings.get("rider"):
        return None
    foreleg = "left" if subject.settings.get("diagonal") == "inside" else "right"
    return Rider(saddle_for(puppets.load("human"), subject.puppet), subject.settings.get("seat"), foreleg)
