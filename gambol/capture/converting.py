"""A file's own skeleton and motion, written again as BVH or CSV with only the changes that are asked for."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gambol.formats import bvh_root_offset, euler
from gambol.formats.bvh_file import Channel, Recording
from gambol.formats.csv import as_text
from gambol.formats.rows import rows
from gambol.rigs.vectors import neighbours
from puppets.rotations import Array, slerp

PIECE = 2048  # frames
ORDER = "ZXY"  # for a joint that does not turn about three different axes
DECIMALS = 8, 6  # of lengths and of angles


def converted(file: Recording, frames: Array, frame_time: float, scale: float, turn: Array, shift: Array) -> Recording:
    """The fractional `frames` of `file`, less `shift` (frame, 3), times `scale`, and seen from axes turned by `turn`.

    Its channels are laid out as every reader expects: a zero OFFSET and three positions for the root, positions
    for no other joint unless it shifts, and three rotations for all, in their own order and with no flips.
    """
    placed, orders = _layout(file)
    channels = []
    for joint, order in enumerate(orders):
        channels += [Channel(joint, "position", axis) for axis in range(3) if placed[joint]]
        channels += [Channel(joint, "rotation", "XYZ".index(axis)) for axis in order]
    columns = np.array([(joint, n) for joint in range(len(orders)) for n in range(0 if placed[joint] else 3, 6)]).T
    tracks = [(euler.Track(order), np.flatnonzero(np.array(orders) == order)) for order in set(orders)]
    values = np.empty((len(frames), len(channels)))
    for first in range(0, len(frames), PIECE):
        piece = slice(first, first + PIECE)
        before, after, share = neighbours(frames[piece], len(file))
        local, places = file.local(before), file.places(before)
        if share.any():
            local = slerp(local, file.local(after), share[:, None])
            places += share[:, None, None] * (file.places(after) - places)
        places[:, 0] -= shift[piece]
        local, angles = turn @ local @ turn.T, np.empty_like(places)
        for track, joints in tracks:
            angles[:, joints] = track.follow(local[:, joints])
        values[piece] = np.concatenate([scale * places @ turn.T, angles], axis=-1)[:, *columns]
    offsets = scale * file.offsets @ turn.T
    offsets[0] = 0
    ends = tuple((joint, scale * turn @ offset) for joint, offset in file.ends)
    file = replace(file, offsets=offsets, ends=ends, metres=file.metres and file.metres / scale)
    return replace(file, channels=tuple(channels), values=values, frame_time=frame_time)


def _layout(file: Recording) -> tuple[list[bool], list[str]]:
    placed, orders = [joint == 0 for joint in range(len(file.names))], [""] * len(file.names)
    for column, (joint, kind, axis) in enumerate(file.channels):
        if kind == "rotation":
            orders[joint] += "XYZ"[axis]
        elif kind == "position" and (file.values[:, column] != file.offsets[joint, axis]).any():
            placed[joint] = True
    return placed, ["".join(dict.fromkeys(order + ORDER)) for order in orders]


def write_bvh(file: Recording, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(f"{line}\n" for line in _hierarchy(file))
        frame_time = f"{file.frame_time:.15f}".rstrip("0")
        out.write(f"MOTION\nFrames: {len(file)}\nFrame Time: {frame_time}{'0' * frame_time.endswith('.')}\n")
        for first in range(0, len(file), PIECE):
            out.write(rows(file.values[first : first + PIECE], _decimals(file), " ", "\n"))


def write_csv(file: Recording, path: Path) -> None:
    """The time, and then a column for each channel."""
    names = ["time", *(f"{file.names[channel.joint]}_{channel.word}" for channel in file.channels)]
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8" if "".join(names).isascii() else "utf-8-sig", newline="") as out:
        csv.writer(out, lineterminator="\n").writerow(map(as_text, names))
        for first in range(0, len(file), PIECE):
            values = file.values[first : first + PIECE]
            times = (first + np.arange(len(values))) * file.frame_time
            out.write(rows(np.column_stack([times, values]), [9, *_decimals(file)], ",", "\n"))


def _decimals(file: Recording) -> list[int]:
    return [DECIMALS[channel.kind == "rotation"] for channel in file.channels]


def _hierarchy(file: Recording) -> Iterator[str]:
    def offset(vector: Array) -> str:
        return "OFFSET " + rows(vector[None], [DECIMALS[0]] * 3, " ", "")

    def block(joint: int) -> Iterator[str]:
        words = [file.channels[column].word for column in file.columns[joint]]
        place = bvh_root_offset(1 / file.metres) if joint == 0 and file.metres else offset(file.offsets[joint])
        inside = [place, f"CHANNELS {len(words)} {' '.join(words)}"]
        children = [child for child, parent in enumerate(file.parents) if parent == joint]
        inside += [line for child in children for line in block(child)]
        # Most readers need an End Site on every leaf.
        for end in [end for owner, end in file.ends if owner == joint] or [np.zeros(3)] * (not children):
            inside += ["End Site", "{", f"\t{offset(end)}", "}"]
        yield from (f"{'JOINT' if joint else 'ROOT'} {file.names[joint]}", "{", *(f"\t{line}" for line in inside), "}")

    yield "HIERARCHY"
    yield from block(0)
