"""A file's own skeleton and motion, with only the changes of rate, units and axes that are asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gambol.formats import bvh
from gambol.formats.bvh_file import Recording
from puppets import Clip
from puppets.euler_track import EulerTrack
from puppets.rotations import Array

PIECE = 2048  # frames
ORDER = "ZXY"  # for a joint that does not turn about three different axes


def converted(file: Recording, frames: Array, frame_time: float, scale: float, turn: Array, shift: Array) -> Recording:
    """The fractional `frames` of `file`, less `shift` (frame, 3), times `scale`, and seen from axes turned by `turn`.

    Its channels are laid out as every reader expects: a zero OFFSET and three positions for the root, positions
    for no other joint unless it shifts, and three rotations for all, in their own order and with no flips.
    """
    placed, orders = _layout(file)
    channels, columns = bvh.layout(placed, orders)
    tracks = [(EulerTrack(order), np.flatnonzero(np.array(orders) == order)) for order in set(orders)]
    values = np.empty((len(frames), len(channels)))
    for first in range(0, len(frames), PIECE):
        piece = slice(first, first + PIECE)
        wanted = np.minimum(frames[piece], len(file) - 1)
        near = np.union1d(np.floor(wanted), np.ceil(wanted)).astype(int)
        poses = Clip(file.poses(near), fps=1).at(np.interp(wanted, near, np.arange(len(near))))
        local, places = poses.local, np.array(poses.shifts)
        places[:, 0] -= shift[piece]
        local, angles = turn @ local @ turn.T, np.empty_like(places)
        for track, joints in tracks:
            angles[:, joints] = track.follow(local[:, joints])
        values[piece] = np.concatenate([scale * places @ turn.T, angles], axis=-1)[:, *columns]
    offsets = scale * file.offsets @ turn.T
    offsets[0] = 0
    ends = tuple((joint, scale * turn @ offset) for joint, offset in file.ends)
    file = replace(file, offsets=offsets, ends=ends, metres=file.metres and file.metres / scale)
    return replace(file, channels=channels, values=values, frame_time=frame_time)


def _layout(file: Recording) -> tuple[list[bool], list[str]]:
    placed, orders = [joint == 0 for joint in range(len(file.names))], [""] * len(file.names)
    for column, (joint, kind, axis) in enumerate(file.channels):
        if kind == "rotation":
            orders[joint] += "XYZ"[axis]
        elif kind == "position" and (file.values[:, column] != file.offsets[joint, axis]).any():
            placed[joint] = True
    return placed, ["".join(dict.fromkeys(order + ORDER)) for order in orders]
