"""A puppet in a steady gait, and any rider, as a source. It has always been walking, so a loop has no first frame."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

import gaits
from gaits.sample import Manoeuvre
from gaits.terrain import FLAT
from gambol.model.motion_source import Unsteered
from gambol.model.side_by_side import SideBySide
from gambol.model.snapshot import PRINT_SECONDS, ActorState, Footfall, Snapshot, Source
from gambol.model.stances import Searched, Stances
from gambol.stage.actor import Actor
from puppets.rotations import Array

SECONDS = 4.0


class Steady(Unsteered):
    """Its times may be negative too. The `rider` is never stepped, so his pose follows from his mount's alone."""

    def __init__(self, stride: gaits.Stride, rider: Actor | None = None) -> None:
        self._rider = rider
        self.stride, self.title, self.seconds = stride, stride.puppet.name, SECONDS
        roots = stride.at([0, stride.seconds]).pose.root
        self.travel: Array = np.array([0, 0, math.copysign(stride.length, roots[1, 2] - roots[0, 2])])  # in a stride
        self._prints = [self._print(number) for number in range(len(stride.puppet.legs) if stride.hz else 0)]
        self._record = Searched(lambda time: stride.at(time).contacts[0].tolist(), earliest=-math.inf)

    def at(self, time: float) -> Snapshot:
        stride, puppet = self.stride, self.stride.puppet
        sample = stride.at(time)
        figure = ActorState(
            name=puppet.name,
            pose=sample.pose.pick(0),
            colour=puppet.colour,
            gait=stride.gait,
            contacts=tuple(sample.contacts[0].tolist()),
            speed=stride.speed,
            hz=stride.hz,
            stride=stride.length,
            phase=float(sample.phase[0]),
            lead=stride.lead,
            manoeuvre=Manoeuvre.BACKING if self.travel[2] < 0 else Manoeuvre.NONE,
            stances=Stances(self._record, time),
            settings={"lame": stride.lame, "grade": stride.grade} if stride.lame else {},
            saddled=self._rider is not None,
            find_forces=lambda: sample.forces[0],
        )
        riders = [replace(self._rider.state(0.0, figure), takes_orders=False)] if self._rider else []
        falls = []
        for leg, (place, size) in zip(puppet.legs, self._prints, strict=False):
            phase = stride.phases[leg.name]
            last = math.floor(time * stride.hz - phase + 1e-9)
            for count in range(last - math.ceil(PRINT_SECONDS * stride.hz), last + 1):
                when = min((count + phase) * stride.seconds, time)
                falls.append(
                    Footfall(when, puppet.name, leg.name, place + count * self.travel, 0.0, size, stride.speed)
                )
        return Snapshot(time, (figure, *riders), FLAT, tuple(sorted(falls, key=lambda fall: fall.time)))

    def _print(self, number: int) -> tuple[Array, float]:
        """Where the foot stands in the first stride, and its length."""
        stride, puppet = self.stride, self.stride.puppet
        leg = puppet.legs[number]
        toe = stride.at((stride.phases[leg.name] + stride.duty / 2) * stride.seconds).pose.positions[0, leg.toe]
        back = leg.chain[-1] if leg.heel is None else leg.heel
        size = abs(float(puppet.places[leg.toe, 2] - puppet.places[back, 2])) * (1.4 if leg.heel is None else 1)
        return np.array([toe[0], 0, toe[2] - size / 2]), size


def steady_lanes(source: Source) -> list[Steady]:
    """Each lane's own source, if all are steady; else none."""
    lanes = [each.source for each in source.entrants] if isinstance(source, SideBySide) else [source]
    steady = [lane for lane in lanes if isinstance(lane, Steady)]
    return steady if len(steady) == len(lanes) else []
