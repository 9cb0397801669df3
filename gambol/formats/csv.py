"""A table for a spreadsheet: one line of names, then one line of numbers for each frame."""

from __future__ import annotations

import csv
from pathlib import Path

import numpy as np

from gambol.formats import euler
from gambol.formats.rows import rows
from gambol.model.takes import Take

AXES = ("flexion", "twist", "side_bend")
DECIMALS = 6


def write(take: Take, path: Path, scale: float = 1.0) -> None:
    """Write `take` to `path`, with `scale` units to the metre."""
    puppet = take.puppet
    angles = [(n, axis) for n, joint in enumerate(puppet.joints) for axis in range(len(joint.limits)) if n]
    names = ["time", *(f"{leg.name}_contact" for leg in puppet.legs), "x", "y", "z", "turn", "tilt", "roll"]
    names += [f"{puppet.names[joint]}_{AXES[axis]}" for joint, axis in angles]
    decimals = [9, *[0] * len(puppet.legs), *[DECIMALS] * (6 + len(angles))]
    joints, axes = np.array(angles, int).reshape(-1, 2).T
    root = euler.Track("YXZ")
    # Excel reads UTF-8 only after a byte-order mark, which other programs take for part of the first name.
    encoding = "utf-8" if "".join(names).isascii() else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(map(as_text, names))
        for piece in take.pieces():
            pose = piece.pose
            columns = [piece.times, piece.contacts, pose.root * scale, root.follow(pose.local[:, 0])]
            file.write(rows(np.column_stack([*columns, piece.angles[:, joints, axes]]), decimals, ",", "\n"))


def as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
