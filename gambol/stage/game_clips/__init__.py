"""The clips of `--clips game`: all that a character controller needs of one puppet."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import gaits
from gaits.pose import gait_pose
from gaits.state import State
from gaits.strides import can_walk
from gaits.table import FootParams, GaitTable
from gambol.model.game_clips import GameClip
from gambol.stage.game_clips import loops
from gambol.stage.game_clips.actions import action_clips
from gambol.stage.game_clips.changes import changes
from gambol.stage.game_clips.keys import FPS, keyed
from gambol.stage.game_clips.locomotion import Locomotion, table_for
from gambol.stage.game_clips.rider import Rider, rider_of
from gambol.stage.subject import Subject
from puppets.easing import smoothstep
from puppets.pose import Pose, stack
from puppets.rotations import Array

FEWEST_FRAMES = 2  # in a clip, however low its rate
MOMENTS = 500  # of a clip, at which its feet's contacts are read


def game_clips(subject: Subject, fps: float | None = None) -> list[GameClip]:
    """Every clip of a lone puppet. With no `fps`, each has as many keys as keep its feet planted between them."""
    return locomotion_clips(subject, fps) + action_clips(subject, fps)


def locomotion_clips(subject: Subject, fps: float | None = None) -> list[GameClip]:
    """The idle, each gait's loops, the turns on the spot, and the changes between gaits."""
    assert subject.puppet
    strides = {gait: _usual(subject, gait) for gait in gaits.ranges(subject.puppet)}
    stand, *moving = strides.values()
    if not can_walk(subject.puppet):
        times = np.arange(stand.frames(fps or FPS) + 1) / (fps or FPS)
        poses = tuple(stack([each.pose] * len(times)) for each in subject.going(stand).at(0).figures)
        facts = {"gait": stand.gait, "speed": 0.0}
        return [GameClip(f"{loops.IDLE}-loop", times, poses, np.zeros((len(times), 3)), True, facts)]
    table, rider = table_for(strides.values()), rider_of(subject)
    families = [loop for stride in moving for loop in loops.family(table, stride)]
    motions = [loops.straight(table, stand), *families, *loops.pivots(table, moving[0]), *changes(table, strides)]
    return [_clip(table, motion, rider, fps) for motion in motions]


def _usual(subject: Subject, gait: str) -> gaits.Stride:
    """That gait at the pace of any style, unless the style's pace is a halt."""
    stride = subject.stride(gait=gait, speed=None, froude=None)
    if stride.gait == gait:
        return stride
    return subject.stride(gait=gait, speed=gaits.stride(stride.puppet, gait=gait).speed, froude=None)


def _clip(table: GaitTable, motion: Locomotion, rider: Rider | None, fps: float | None) -> GameClip:
    """The motion, played a little faster or slower so that it lasts whole frames. At each end it has a loop's tempo."""

    def rounded(seconds: float) -> float:
        return max(round(seconds * (fps or FPS)), FEWEST_FRAMES) / (fps or FPS)

    first, last = (each.seconds / rounded(each.seconds) for each in (motion.first, motion.last))
    seconds = rounded(motion.seconds * 2 / (first + last))

    def state(times: Array) -> State:
        share = times / seconds
        leaning = share * (1 - share) * (first * (1 - share) - last * share)  # a cubic Hermite curve's slopes
        return motion.state(motion.seconds * smoothstep(share) + seconds * leaning)

    def posing(times: Array) -> tuple[Pose, Array]:
        return gait_pose(table, state(times))[:2]

    times, pose, _ = keyed(posing, round(seconds * (fps or FPS)), fps)
    course = state(times)
    path = np.column_stack([course.place.imag, course.place.real, np.degrees(course.heading)])
    poses = (pose, rider.during(motion, course, pose, seconds)) if rider else (pose,)
    facts = _facts(motion, times, path) | _contacts(table, state, seconds, motion.is_loop)
    return GameClip(motion.name, times, poses, path, motion.is_loop, facts)


def _facts(motion: Locomotion, times: Array, path: Array) -> dict[str, Any]:
    """What an engine needs to choose a clip and to match its speed. The velocity is in the root bone's own frame."""
    seconds, first, last = float(times[-1]), motion.first, motion.last
    metres = first.length * np.sign(path[-1, 1]) if motion.is_loop else path[-1, 1]
    figures = {"speed": abs(metres) / seconds, "velocity": [0, 0, metres / seconds], "turn_rate": path[-1, 2] / seconds}
    if motion.is_loop:
        names = {"gait": first.gait, "lead": first.lead}
        figures |= {"stride_length": first.length, "stride_seconds": seconds}
    else:
        names = {"from": f"{loops.clip_name(first)}-loop", "to": f"{loops.clip_name(last)}-loop"}
    return names | {name: (np.round(value, 6) + 0.0).tolist() for name, value in figures.items()}


def _contacts(table: GaitTable, state_at: Callable[[Array], State], seconds: float, is_loop: bool) -> dict[str, Any]:
    """For each leg, the spans of seconds for which its foot is down; in a loop, also when it lands and lifts."""
    state = state_at((np.arange(MOMENTS) + 0.5) / MOMENTS * seconds)
    down = state.cycles < table.mix(state.gaits, smoothstep(state.blend), state.speed).feet[..., FootParams.DUTY]
    facts: dict[str, Any] = {"contacts": {}} | ({"footfalls": {}, "liftoffs": {}} if is_loop else {})
    for leg, own in zip(table.anatomy.puppet.legs, down.T, strict=True):
        spans = (np.flatnonzero(np.diff(np.r_[False, own, False])) / MOMENTS * seconds).round(6).reshape(-1, 2)
        facts["contacts"][leg.name] = spans.tolist()
        if is_loop and not own.all():  # a stance that is cut by the loop's end began in the last span
            facts["footfalls"][leg.name], facts["liftoffs"][leg.name] = float(spans[-1, 0]), float(spans[0, 1])
    return facts
