"""A BVH file, opened: what it holds, what was guessed of it, and its motion on any puppet."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gambol.capture import retargeting
from gambol.capture.contacts import Footing, footing
from gambol.capture.motion import played
from gambol.formats import is_bap, read_recording
from gambol.formats.bvh_file import Recording
from gambol.formats.bvh_reading import MAX_JOINT_FRAMES
from gambol.rigs.figure import poses_of
from gambol.rigs.reading import Hints, read_rig
from gambol.rigs.recorded import jointed
from gambol.rigs.standing import opens_with_a_pose
from puppets import Clip, GambolError, Pose, Puppet, load
from puppets.blend import blend
from puppets.posing import shifted

__all__ = ["Capture", "Hints"]


class Capture:
    """A BVH file with its guessed rig. It is read and checked at once, and its motion is worked out when asked for."""

    def __init__(self, path: str | Path, on: Puppet | None = None, hints: Hints | None = None) -> None:
        hints = hints or Hints()
        if is_bap(path):  # it has no skeleton of its own, and its axes are fixed
            if hints != Hints(map=hints.map):
                raise GambolError(
                    f"{path}: a .bap file's build, size and axes are fixed,"
                    " so it takes no --like, --height, --file-units or --file-up"
                )
            on, hints = on or load("human"), replace(hints, up="y")
        file, self.on = read_recording(path), on
        found = read_rig(file, on, hints)
        self.anatomy, self.measures, self.body = found.anatomy, found.measures, found.rig
        self._jointed, self._knees = found.file, found.knees
        self.file = replace(file, metres=self.measures.metres)  # so that a conversion keeps the size as read
        self.posed_first = not self.body.own and opens_with_a_pose(file)
        if on is not None:
            retargeting.check(self.body, on, self.file.path)

    @property
    def puppet(self) -> Puppet:
        return self.on or self.body.puppet

    @cached_property
    def _found(self) -> tuple[Pose, Footing]:
        poses = poses_of(self._jointed, self.body, self.measures)
        if self.posed_first:
            first = blend(poses.pick(1), poses.pick(2), -1.0)
            poses.local[0], poses.root[0] = first.local, first.root
            if poses.shifts is not None:
                poses.shifts[0] = poses.shifts[1]
        found = footing(self.body, poses, self.file.fps)
        return shifted(poses, np.outer(found.floor, [0, -1, 0])), found

    @property
    def footing(self) -> Footing:
        return self._found[1]

    @property
    def as_captured(self) -> Clip:
        """On the figure grown from its own skeleton, at the file's rate. The floor is at y = 0."""
        return Clip(self._found[0], self.file.fps, down=self._found[1].contacts)

    def motion(self, fps: float | None = None, of: Clip | None = None) -> Clip:
        """On `puppet`, at `fps` or the file's rate. `of` is an edit of `as_captured`, to use in its place."""
        clip = of or self.as_captured
        return played(self, clip, fps or clip.fps)

    def with_frames(self, file: Recording) -> Capture:
        """The same skeleton, as it was understood, with the channels and frames of `file`."""
        other = copy(self)
        frames: dict[str, Any] = {"channels": file.channels, "values": file.values, "frame_time": file.frame_time}
        other.file = replace(self.file, **frames)
        other._jointed = other.file if self.body.own else jointed(other.file, self._knees)
        other.posed_first = False
        vars(other).pop("_found", None)
        return other

    def afford(self, frames: int, joints: int) -> None:
        """Refuse a result past the limit on joints × frames. End Sites may have doubled the file's joints."""
        if frames > (most := 2 * MAX_JOINT_FRAMES // joints):
            raise GambolError(
                f"{self.file.path}: that makes {frames:,} frames; the limit for {joints} joints is {most:,}"
            )

    @property
    def remarks(self) -> str:
        """What was guessed, in a line."""
        if is_bap(self.file.path):
            return f"{self.file.path}: MPEG-4 body parameters, played on the {self.puppet.name}."
        posed = "; its first frame is a calibration pose, and is not played" * self.posed_first
        return f"{self.file.path}: read in {self.measures}{posed}."
