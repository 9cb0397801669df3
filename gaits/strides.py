"""Steady gaits: a closed form of time, exact at any moment, negative ones too."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from gaits.ground import FLAT
from gaits.repertoire import can_walk, choose, fitted, table_of
from gaits.sample import Sample, at_rest, sample
from gaits.state import State, steady_state
from gaits.styles.files import StyleLike, load
from gaits.styles.manner import styled
from gaits.styles.style import Style
from gaits.table import Foot, Table
from puppets import checks, errors
from puppets.loading import PuppetLike, as_puppet
from puppets.puppet import Puppet
from puppets.rotations import Array


@dataclass(frozen=True)
class Stride:
    """One cycle of a steady gait. Standing has no rate and no length; its cycle is a breath."""

    puppet: Puppet = field(repr=False)
    gait: str
    lead: str | None
    speed: float  # m/s, not negative, backward too
    seconds: float
    duty: float  # the share of a stride that a foot is down, averaged over the feet
    phases: dict[str, float]  # each foot's touchdown, in strides after the first leg's
    tempo: float = field(default=1.0, repr=False)  # against the animal's own, to fit a loop to whole frames
    style: Style | None = field(default=None, repr=False)

    @property
    def hz(self) -> float:
        return 1 / self.seconds if self.speed else 0.0

    @property
    def length(self) -> float:
        return self.speed * self.seconds

    def frames(self, fps: float) -> int:
        """The image frames in one stride, to the nearest whole one."""
        return max(1, round(self.seconds * checks.frame_rate(fps)))

    def offset(self, fps: float) -> float:
        """Metres from one frame to the next."""
        return self.speed / checks.frame_rate(fps)

    def at(self, times: ArrayLike) -> Sample:
        """The motion along Z at `times`. At time 0 the body is over the origin and the first leg comes down."""
        time = np.atleast_1d(checks.numbers(times, "times", "seconds: one number, or a list")) * self.tempo
        if time.ndim > 1 or not len(time):
            raise checks.refusal("times", "seconds: one number, or a list", times)
        if not can_walk(self.puppet):
            return at_rest(self.puppet, FLAT, 0 * time, 0 * time)
        table, state = self.state(time)
        found = sample(table, FLAT, state)
        return replace(found, speed=found.speed * self.tempo, hz=found.hz * self.tempo)

    def state(self, time: Array) -> tuple[Table, State]:
        """What the poses at `time`, in the animal's own tempo, are made from."""
        table, origin = styled(fitted(self.puppet, self.gait), self.style), np.zeros(len(time))
        variant = table.number(self.gait, self.lead)
        speed = origin + self.speed / self.tempo * table.direction[variant]
        return table, steady_state(table, FLAT, np.full(len(time), variant), speed, time, origin, origin)


def stride(
    puppet: PuppetLike,
    speed: float | None = None,
    gait: str | None = None,
    lead: str = "left",
    style: StyleLike | None = None,
) -> Stride:
    """The stride at `speed` in m/s. A speed alone picks the gait, and a gait alone its usual speed."""
    puppet = as_puppet(puppet)
    speed, gait = choose(puppet, speed, gait)
    style = None if style is None else load(style)
    lead = errors.choose("lead", lead, ("left", "right"))
    legs = [leg.name for leg in puppet.legs]
    if not can_walk(puppet):
        return Stride(puppet, gait, None, 0.0, 1.0, 1.0, dict.fromkeys(legs, 0.0))
    table = styled(table_of(puppet), style)
    variant = table.number(gait, lead)
    where = np.full((1, 2), variant), np.ones(1), np.array([speed])
    feet, seconds = table.mix(*where).feet[0], 1 / float(table.cadence(*where)[1][0])
    phases = (feet[:, Foot.PHASE] - feet[0, Foot.PHASE]).round(9) % 1 * bool(speed)
    duty = float(feet[:, Foot.DUTY].mean()) if speed else 1.0
    by_leg = dict(zip(legs, phases.tolist(), strict=True))
    return Stride(puppet, gait, table.variants[variant].lead, speed, seconds, duty, by_leg, style=style)


def loop(
    puppet: PuppetLike,
    speed: float | None = None,
    gait: str | None = None,
    fps: float = 60,
    lead: str = "left",
    style: StyleLike | None = None,
) -> Stride:
    """That stride, played a little faster or slower so that it lasts a whole number of frames."""
    own = stride(puppet, speed, gait, lead, style)
    seconds = own.frames(fps) / fps
    return replace(own, speed=own.length / seconds, seconds=seconds, tempo=own.seconds / seconds)


def steady(
    puppet: PuppetLike,
    times: ArrayLike,
    speed: float | None = None,
    gait: str | None = None,
    lead: str = "left",
    style: StyleLike | None = None,
) -> Sample:
    """A steady gait at `times`, with its contacts and figures."""
    return stride(puppet, speed, gait, lead, style).at(times)
