"""The clips of `--clips game`: all that a character controller needs of one puppet."""

from __future__ import annotations

import numpy as np

import gaits
from gambol.model.game_clips import GameClip
from gambol.stage.subject import Subject
from puppets.pose import stack


def game_clips(subject: Subject, fps: float | None = None) -> list[GameClip]:
    """Every clip of a lone puppet. With no `fps`, each has as many keys as keep its feet planted between them."""
    assert subject.puppet
    clips = []
    for gait in gaits.ranges(subject.puppet):
        stride = subject.stride(fps or 60, gait=gait)
        times, steady = np.linspace(0, stride.seconds, stride.frames(fps or 60) + 1), subject.going(stride)
        poses = [stride.at(times).pose]
        if subject.settings.get("rider"):
            poses.append(stack(steady.at(time).figures[1].pose for time in times.tolist()))
        path = np.outer(times / stride.seconds, [0, steady.travel[2], 0])
        name = "idle" if gait == "stand" else gait
        clips.append(GameClip(f"{name}-loop", times, tuple(poses), path, True, {"speed": stride.speed}))
    return clips
