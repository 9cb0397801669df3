"""What a film's loop plays. On a straight line that is a steady gait; on a circle, the world turns under one."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

import gaits
from gambol.model.settings import PUPPET
from gambol.model.side_by_side import Entrant, SideBySide
from gambol.model.snapshot import PRINT_SECONDS, ActorState, Snapshot, Source
from gambol.stage.directing import directed
from gambol.stage.pacing import PACE
from gambol.stage.stage import Stage
from gambol.stage.steady import Steady
from gambol.stage.subject import STEADY, Subject, solo
from puppets.pose import moved
from puppets.posing import yaw
from puppets.rotations import Array

SETTLED = PRINT_SECONDS  # the time on a stage from which each print that is made has one that fades to match it


def loop_of(subject: Subject, fps: float) -> Source:
    """Its `seconds` are whole frames at that rate, and whole strides in every lane."""
    lanes = subject.lanes or (subject,)
    stages = [_circling(lane) for lane in lanes]
    lanes = tuple(_straightened(lane, stage) if stage else lane for lane, stage in zip(lanes, stages, strict=True))
    straight = replace(subject, lanes=lanes) if subject.lanes else lanes[0]
    straight.refuse_loop()
    seconds, strides = straight.loop(fps)
    each = [
        OnCircle(stride, stage) if stage and stride.hz else lane.going(stride)
        for lane, stride, stage in zip(lanes, strides, stages, strict=True)
    ]
    entrants = [Entrant(lane.label, own, lane.note) for lane, own in zip(lanes, each, strict=True)]
    source: Source = SideBySide(subject.name, entrants) if subject.lanes else each[0]
    source.seconds = seconds
    return source


def _circling(lane: Subject) -> Stage | None:
    """A stage for it, if it is a puppet that could loop but for its circle."""
    if lane.kind != PUPPET or not lane.show or lane.settings.keys() - STEADY - {"heading"} != {"circle"}:
        return None
    return Stage(directed(solo(lane.show.roles[0].puppet), {**lane.settings, "life": 0.0}))


def _straightened(lane: Subject, stage: Stage) -> Subject:
    """The same on a straight line, at the pace that it keeps on its circle."""
    mover = stage.at(SETTLED).figures[0]
    puppet = mover.pose.puppet
    settings = {key: value for key, value in lane.settings.items() if key in STEADY - {*PACE}}
    speed = float(np.clip(mover.speed, *gaits.ranges(puppet)[mover.gait]))
    return replace(lane, show=None, puppet=puppet, settings=settings | {"speed": speed, "gait": mover.gait})


class OnCircle(Steady):
    """The first actor of a `stage`, in the time of `stride`. It keeps its place, facing +Z; its prints curve away."""

    def __init__(self, stride: gaits.Stride, stage: Stage) -> None:
        super().__init__(stride)
        self.travel, self._stage, self._latest = np.zeros(3), stage, SETTLED
        settled = self._staged(SETTLED).figures[0]
        self._period = 1 / settled.hz
        # It begins in step with a straight lane. The stride before is measured, so that the stage need not go back.
        self._begin = SETTLED + (1 + -settled.phase % 1) * self._period
        before, first = (self._staged(self._begin - time).figures[0] for time in (self._period, 0))
        self._start, self._heading = first.pose.root * [1, 0, 1], first.heading
        self._turn = first.heading - before.heading
        self._chord = yaw(self._turn) @ ((first.pose.root - before.pose.root) * [1, 0, 1])

    def at(self, time: float) -> Snapshot:
        strides, tempo = time / self.stride.seconds, self._period / self.stride.seconds
        now = self._staged(self._begin + time * tempo)
        # Where a steady point of the circle has got to. A chord is its arc times the sinc of half the arc's angle.
        longer = strides * np.sinc(self._turn * strides / 360) / np.sinc(self._turn / 360)
        place = self._start + longer * yaw(self._turn * (strides - 1) / 2) @ self._chord
        heading = self._heading + self._turn * strides
        back = yaw(-heading)
        falls = (
            replace(
                fall,
                time=(fall.time - self._begin) / tempo,
                place=back @ (fall.place - place),
                heading=fall.heading - heading,
            )
            for fall in now.footfalls
        )
        figures = (_seen_from(figure, place, heading, tempo) for figure in now.figures)
        return replace(now, time=time, figures=tuple(figures), footfalls=tuple(falls))

    def _staged(self, time: float) -> Snapshot:
        if time < self._latest:
            self._stage.restart()
        self._latest = time
        return self._stage.at(time)


def _seen_from(figure: ActorState, place: Array, heading: float, tempo: float) -> ActorState:
    back = yaw(-heading)
    return replace(
        figure,
        pose=moved(figure.pose, back, -back @ place),
        heading=figure.heading - heading,
        speed=figure.speed * tempo,
        hz=figure.hz * tempo,
        reins=None if figure.reins is None else (figure.reins - place) @ back.T,
        find_forces=lambda: figure.forces @ back.T,
    )


def ground_period(lane: Steady, seconds: float, usual: float) -> float:
    """The length of the lawn's marks, stretched to repeat with a loop of `seconds`. Under a circle, none could."""
    if isinstance(lane, OnCircle):
        return math.inf
    metres = lane.stride.length * seconds / lane.stride.seconds
    return metres / max(round(metres / usual), 1) if metres else usual
