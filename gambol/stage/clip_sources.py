"""Playing what a program made: a clip, or a `Frame` with all that is attached to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from gambol.model.body_plan import is_person
from gambol.model.motion_source import MotionSource, Unsteered
from gambol.model.settings import CLIP
from gambol.model.snapshot import ActorState, Snapshot, Source
from gambol.stage.riding.saddle import Saddle, saddle_for
from gambol.stage.riding.seats import SITTING
from puppets import Clip, Frame
from puppets.posing import facing


@dataclass(frozen=True, eq=False)
class Attached:
    """One that a Frame carries, as it was when the Frame was opened."""

    name: str  # which no other in the scene has
    clip: Clip  # in the world
    parent: int  # 0 for that Frame, 1 for the first that is attached, and so on
    saddle: Saddle | None  # if he rides in the parent's first seat, which is the one that has tack


def attached_to(frame: Frame) -> tuple[Attached, ...]:
    frames, names, found = frame.with_attached(), [frame.pose.puppet.name], []
    for each in frames[1:]:
        assert each.parent
        puppet, mount = each.pose.puppet, each.parent.pose.puppet
        numbered = (f"{puppet.name}{number}" if number > 1 else puppet.name for number in count(1))
        names.append(next(name for name in numbered if name not in names))
        rides = each.seat in mount.seats[:1] and is_person(puppet)
        saddle = saddle_for(puppet, mount, each.seat) if rides else None
        found.append(Attached(names[-1], each.clip, frames.index(each.parent), saddle))
    return tuple(found)


def of_clip(clip: Clip, attached: Sequence[Attached] = ()) -> Source:
    heading = facing(clip.poses.local[:, 0, :, 2].mean(0))
    speeds = np.hypot(*np.diff(clip.poses.root, axis=0).T[::2]) * clip.fps if len(clip) > 1 else np.zeros(1)

    def readout(time: float) -> dict[str, Any]:
        return {"gait": CLIP, "heading": heading, "speed": float(speeds.take(int(time * clip.fps), mode="clip"))}

    source = MotionSource(clip.puppet.name, clip.seconds, clip, readout)
    return Carrying(source, attached) if attached else source


class Carrying(Unsteered):
    """A clip, and those that are carried through it."""

    def __init__(self, carrier: MotionSource, attached: Sequence[Attached]) -> None:
        self._carrier, self._attached = carrier, attached
        self.title, self.seconds = carrier.title, carrier.seconds

    def at(self, time: float) -> Snapshot:
        snapshot, (_, when) = self._carrier.at(time), self._carrier.split(time)
        figures = list(snapshot.figures)
        for each in self._attached:
            under, pose = figures[each.parent], each.clip.at(when)
            aloft = (False,) * len(pose.puppet.legs)
            figure = ActorState(each.name, pose, pose.puppet.colour, "riding", aloft, under.heading, under.speed)
            if each.saddle:
                figures[each.parent] = replace(under, saddled=True)
                idle = each.saddle.sitting(under.pose)
                figure = replace(figure, reins=each.saddle.reins(pose, under.pose, idle), helmeted=True, seat=SITTING)
            figures.append(replace(figure, rides=under.name))
        return replace(snapshot, figures=tuple(figures))
