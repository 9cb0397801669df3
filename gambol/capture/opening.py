"""A BVH file, opened: what it holds, what was guessed of it, and its motion on any puppet."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gambol.capture import retargeting
from gambol.capture.contacts import Footing, footing
from gambol.formats.bvh_file import Recording
from gambol.formats.bvh_hierarchy import distinct
from gambol.formats.bvh_reading import MAX_JOINT_FRAMES, read
from gambol.rigs import joint_map
from gambol.rigs.figure import grow, poses_of
from gambol.rigs.measures import measure
from gambol.rigs.standing import opens_with_a_pose
from gambol.rigs.vectors import at_frames
from puppets import Clip, GambolError, Pose, Puppet
from puppets.posing import shifted
from puppets.rotations import Array, slerp


@dataclass(frozen=True)
class Hints:
    """What a user can say of a file that it does not say itself."""

    units: str | float | None = None  # a name, or metres to the unit
    up: str | None = None
    map: str | Path | None = None


@dataclass(frozen=True, eq=False)
class Motion:
    """In metres with Y up, on a floor at y = 0."""

    clip: Clip
    contacts: Array  # (frame, leg) bool


class Capture:
    """The file is read and checked at once; its motion is worked out when asked for."""

    def __init__(self, path: str | Path, on: Puppet | None = None, hints: Hints | None = None) -> None:
        hints = hints or Hints()
        if hints.map is not None and on is None:
            raise GambolError("a map file matches joints to a puppet's, so name that puppet too")
        self.file, self.on = read(path), on
        found = None if hints.map is not None else joint_map.own_roles(self.file, on)
        own = found is not None
        self._jointed = self.file if own else _with_tips(self.file)
        if found is None:
            found = joint_map.own_roles(self.file, on) or joint_map.human_roles(self._jointed)
            if hints.map is not None and on is not None:
                found = joint_map.mapped_roles(self._jointed, hints.map, on, found)
            found = joint_map.completed(self._jointed, found)
        self.measures = measure(self._jointed, found, own, hints.units, hints.up)
        self.file = replace(self.file, metres=self.measures.metres)  # so that a conversion keeps the size as read
        self.body = grow(self._jointed, found, own, self.measures)
        self.posed_first = not own and opens_with_a_pose(self.file)
        if on is not None:
            retargeting.check(self.body, on, self.file.path)

    @property
    def puppet(self) -> Puppet:
        return self.on or self.body.puppet

    @cached_property
    def _found(self) -> tuple[Pose, Footing]:
        poses = poses_of(self._jointed, self.body, self.measures)
        if self.posed_first:
            poses.local[0] = slerp(poses.local[1], poses.local[2], -1.0)
            poses.root[0] = 2 * poses.root[1] - poses.root[2]
            if poses.shifts is not None:
                poses.shifts[0] = poses.shifts[1]
        found = footing(self.body, poses, self.file.fps)
        return shifted(poses, [0, -found.floor, 0]), found

    @property
    def as_captured(self) -> Motion:
        """On the figure grown from its own skeleton, at the file's rate."""
        return Motion(Clip(self._found[0], self.file.fps), self._found[1].contacts)

    def motion(self, fps: float | None = None, of: Motion | None = None) -> Motion:
        """On `puppet`, at `fps` or the file's rate. `of` is an edit of `as_captured`, to use in its place."""
        source = of or self.as_captured
        poses, contacts = source.clip.poses, source.contacts
        pins = self.on is not None and not retargeting.is_the_same(self.body, self.on)
        if fps is None or fps == source.clip.fps:
            fps = source.clip.fps
        else:
            count = max(round(source.clip.seconds * fps), 1)
            self.afford(count, len(self.body.puppet.joints))
            frames = np.arange(count) * source.clip.fps / fps
            poses, contacts = at_frames(poses, frames, pins), contacts.take(frames.round().astype(int), 0, mode="clip")
        if self.on is None:
            return Motion(Clip(poses, fps), contacts)
        self.afford(len(contacts), len(self.on.joints))
        theirs = [leg.name for leg in self.body.puppet.legs]
        contacts = contacts[:, [theirs.index(leg.name) for leg in self.on.legs]]
        if not pins:
            return Motion(Clip(retargeting.copied(self.body, poses, self.on), fps), contacts)

        from gambol.capture.foot_lock import pinned  # it brings in SciPy

        belt = np.outer(np.arange(len(contacts)) / fps, self._found[1].belt) * retargeting.ratio(self.body, self.on)
        moved = shifted(retargeting.retargeted(self.body, poses, self.on, fps), -belt)
        return Motion(Clip(shifted(pinned(moved, contacts, fps), belt), fps), contacts)

    def afford(self, frames: int, joints: int) -> None:
        """Refuse to make more than memory is meant to hold. End Sites may have doubled the file's joints."""
        if frames > (most := 2 * MAX_JOINT_FRAMES // joints):
            raise GambolError(
                f"{self.file.path}: that makes {frames:,} frames; the limit for {joints} joints is {most:,}"
            )

    @property
    def remarks(self) -> str:
        """What was guessed, in a line."""
        posed = "; its first frame is a calibration pose, and is not played" * self.posed_first
        return f"{self.file.path}: read in {self.measures}{posed}."


def _with_tips(file: Recording) -> Recording:
    """With each End Site as a joint that never turns."""
    tips = [(joint, offset) for joint, offset in file.ends if offset.any()]
    names = distinct([*file.names, *(f"{file.names[joint]}_end" for joint, _ in tips)])
    parents = (*file.parents, *(joint for joint, _ in tips))
    offsets = np.array([*file.offsets, *(offset for _, offset in tips)])
    return replace(file, names=tuple(names), parents=parents, offsets=offsets, ends=())
