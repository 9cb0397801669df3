"""A table for a spreadsheet: one line of names, then one line of numbers for each frame."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from gambol.formats import bvh
from gambol.formats.bvh_file import Recording
from gambol.formats.rows import rows
from gambol.model.takes import PIECE, Piece, Take
from puppets.euler_track import EulerTrack
from puppets.rotations import Array

AXES = ("flexion", "twist", "side_bend")
DECIMALS, TIME_DECIMALS = 6, 9


def write(take: Take, path: Path, scale: float = 1.0) -> None:
    """Write `take` to `path`, with `scale` units to the metre."""
    puppet = take.puppet
    angles = [(n, axis) for n, joint in enumerate(puppet.joints) for axis in range(len(joint.limits)) if n]
    names = ["time", *(f"{leg.name}_contact" for leg in puppet.legs), "x", "y", "z", "turn", "tilt", "roll"]
    names += [f"{puppet.names[joint]}_{AXES[axis]}" for joint, axis in angles]
    pieces = take.pieces()
    first = next(pieces)
    if first.forces is not None:
        names += [f"{leg.name}_force_{axis}" for leg in puppet.legs for axis in "xyz"]
    decimals = [TIME_DECIMALS, *[0] * len(puppet.legs), *[DECIMALS] * (len(names) - 1 - len(puppet.legs))]
    joints, axes = np.array(angles, int).reshape(-1, 2).T
    root = EulerTrack("YXZ")

    def table(piece: Piece) -> Array:
        columns = [piece.times, piece.contacts, piece.pose.root * scale, root.follow(piece.pose.local[:, 0])]
        forces = [] if piece.forces is None else [piece.forces.reshape(len(piece.times), -1)]
        return np.column_stack([*columns, piece.angles[:, joints, axes], *forces])

    _write(path, names, decimals, map(table, chain([first], pieces)))


def write_recording(file: Recording, path: Path) -> None:
    """The time, and then a column for each of a BVH file's channels."""
    names = ["time", *(f"{file.names[channel.joint]}_{channel.word}" for channel in file.channels)]
    spans = np.array_split(np.arange(len(file)), len(file) // PIECE + 1)
    tables = (np.column_stack([frames * file.frame_time, file.values[frames]]) for frames in spans)
    _write(path, names, [TIME_DECIMALS, *bvh.decimals(file)], tables)


def _write(path: Path, names: list[str], decimals: list[int], tables: Iterable[Array]) -> None:
    # Excel reads UTF-8 only after a byte-order mark, which other programs take for part of the first name.
    with path.open("w", encoding="utf-8" if "".join(names).isascii() else "utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(map(as_text, names))
        file.writelines(rows(table, decimals, ",", "\n") for table in tables)


def as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
