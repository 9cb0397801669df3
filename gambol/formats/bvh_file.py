"""What a BVH file holds, in its own names, units and axes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from puppets.rotations import Array

EVERY = slice(None)


class Channel(NamedTuple):
    joint: int
    kind: str  # "position", "rotation" or "scale"
    axis: int

    @property
    def word(self) -> str:
        return "XYZ"[self.axis] + self.kind


@dataclass(frozen=True, eq=False)
class Recording:
    """Rotations compose in the order of their channels, and a position channel replaces that part of OFFSET."""

    path: Path
    names: tuple[str, ...]  # in the file's order, so parents come first; no two are the same
    parents: tuple[int, ...]  # -1 for the root
    offsets: Array  # (joint, 3)
    ends: tuple[tuple[int, Array], ...]  # each End Site's joint and offset
    channels: tuple[Channel, ...]
    values: Array  # (frame, channel); angles are degrees
    frame_time: float
    warnings: tuple[str, ...] = ()
    metres: float | None = None  # to the unit, if known

    def __len__(self) -> int:
        return len(self.values)

    @property
    def fps(self) -> float:
        """Files round their frame time, so 0.0083333 s means 120 a second."""
        exact = 1 / self.frame_time
        return float(round(exact)) if abs(exact - round(exact)) < 1e-4 * exact else exact

    @cached_property
    def columns(self) -> list[list[int]]:
        """The numbers of each joint's channels."""
        columns: list[list[int]] = [[] for _ in self.names]
        for column, channel in enumerate(self.channels):
            columns[channel.joint].append(column)
        return columns

    @cached_property
    def bones(self) -> Array:
        """(joint, 3): `offsets`, but where position channels keep a joint at another place, that one."""
        places = self.places(self.sample())
        usual = np.median(places, axis=0)
        stays = np.ptp(places, axis=0).max(axis=1) <= 0.2 * np.linalg.norm(usual, axis=1)
        stays[0] = False
        return np.where(stays[:, None], usual, self.offsets)

    def line_to(self, joint: int) -> list[int]:
        """The joints from the root down to `joint`."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def fork(self, one: int, other: int) -> int:
        """The last joint that two joints both hang from."""
        return max(set(self.line_to(one)) & set(self.line_to(other)))

    def below(self, joint: int) -> list[int]:
        """`joint` and all that hangs from it."""
        found = {joint}
        for number in range(joint + 1, len(self.parents)):
            if self.parents[number] in found:
                found.add(number)
        return sorted(found)

    def sample(self, most: int = 600) -> Array:
        """The numbers of at most `most` frames, spread over the whole."""
        return np.unique(np.linspace(0, len(self) - 1, most).round().astype(int))

    def places(self, frames: Any = EVERY) -> Array:
        """(frame, joint, 3): where each joint is in its parent's frame."""
        values = self.values[frames]
        places = np.tile(self.offsets, (len(values), 1, 1))
        for column, (joint, kind, axis) in enumerate(self.channels):
            if kind == "position":
                places[:, joint, axis] = values[:, column]
        return places

    def local(self, frames: Any = EVERY) -> Array:
        """(frame, joint, 3, 3): how each joint is turned in its parent's frame."""
        return self._compose((-1,) * len(self.names), frames)[1]

    def world(self, frames: Any = EVERY) -> tuple[Array, Array]:
        """Positions (frame, joint, 3) and rotations (frame, joint, 3, 3) in the world."""
        return self._compose(self.parents, frames)

    def _compose(self, parents: tuple[int, ...], frames: Any) -> tuple[Array, Array]:
        """A turn about one axis only mixes the other two, so no matrices are multiplied.

        Frames run along the last axis, where numpy is quickest.
        """
        tracks = np.ascontiguousarray(self.values[frames].T)
        count = tracks.shape[1]
        positions, axes = np.empty((len(parents), 3, count)), np.empty((len(parents), 3, 3, count))
        from_a, from_b = np.empty((2, 3, count))
        for joint, parent in enumerate(parents):
            own, moved = axes[joint], {}
            own[:] = above = axes[parent] if parent >= 0 else np.eye(3)[..., None]
            for column in self.columns[joint]:
                _, kind, axis = self.channels[column]
                if kind == "position":
                    moved[axis] = tracks[column]
                elif kind == "rotation" and tracks[column].any():
                    # One tangent costs less than a sine and a cosine.
                    half = np.tan(tracks[column] * (np.pi / 360))
                    twice = 2 / (1 + half * half)
                    cos, sin, a, b = twice - 1, twice * half, own[(axis + 1) % 3], own[(axis + 2) % 3]
                    np.multiply(a, sin, out=from_a)
                    np.multiply(b, sin, out=from_b)
                    a *= cos
                    a += from_b
                    b *= cos
                    b -= from_a
            positions[joint] = (self.offsets[joint] @ above.reshape(3, -1)).reshape(3, -1)
            for axis, track in moved.items():
                positions[joint] += above[axis] * (track - self.offsets[joint, axis])
            if parent >= 0:
                positions[joint] += positions[parent]
        return positions.transpose(2, 0, 1), axes.transpose(3, 0, 2, 1)
