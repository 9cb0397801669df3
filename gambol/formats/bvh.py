"""Biovision hierarchy files, written so that every reader sees the same motion.

Readers disagree on whether position channels replace a joint's OFFSET or add to it, so the root's is zero
and no other joint has them unless it shifts. Blender fails on one or two rotation channels, so all have three.

The header names each joint's channels, which depend on the whole motion. So the frames go first to a
scratch file, and memory does not grow with their number.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from gambol.formats import bvh_root_offset, euler
from gambol.formats.rows import rows
from gambol.model.takes import PIECE, Take
from puppets.rotations import Array
from puppets.skeleton import Puppet

# Heading first and flexion last, so that neither can lock. Some readers take the root's order for every
# joint, so a joint gets another only when it bends so far sideways that this one would spin.
ORDER = "YZX"
OTHER_ORDERS = ("YXZ", "ZXY", "ZYX", "XZY", "XYZ")
NEAR_LOCK = 0.5  # the cosine of the middle angle; the other two turn faster than the joint by its inverse
STILL = 1e-9  # metres of shift
# Rounding then adds under 0.01 m/s² to the root's acceleration at 240 frames a second.
PLACE_DECIMALS, ANGLE_DECIMALS = 8, 6


def write(take: Take, path: Path, scale: float = 1.0) -> None:
    """Write `take` to `path`, with `scale` units to the metre."""
    puppet = take.puppet
    # Beside the output, as the system's folder for scratch files may be held in memory.
    with tempfile.TemporaryFile(dir=path.parent) as scratch, path.open("w", encoding="utf-8", newline="\n") as file:
        placed, near_lock = _spool(take, scratch)
        orders = _best_orders(take, scratch, near_lock)
        joints = _depth_first(puppet)
        file.writelines(f"{line}\n" for line in _hierarchy(puppet, joints, placed, orders, scale))
        file.write(f"MOTION\nFrames: {take.frames}\nFrame Time: {1 / take.fps:.15f}\n")

        columns = [(joint, n) for joint, _ in joints for n in range(0 if placed[joint] else 3, 6)]
        decimals = [PLACE_DECIMALS if n < 3 else ANGLE_DECIMALS for _, n in columns]
        tracks = {joint: euler.Track(order) for joint, order in orders.items()}
        for places, angles in _unspool(take, scratch):
            for joint, track in tracks.items():
                angles[:, joint] = track.follow(euler.to_rotations(angles[:, joint], ORDER))
            values = np.concatenate([places * scale, angles], axis=-1)
            file.write(rows(values[:, *np.transpose(columns)], decimals, " ", "\n"))


def _spool(take: Take, scratch: IO[bytes]) -> tuple[Array, Array]:
    """Save the frames. Return which joints need position channels, and which come near gimbal lock."""
    placed, near_lock = np.zeros((2, len(take.puppet.joints)), bool)
    placed[0] = True
    track = euler.Track(ORDER)
    for piece in take.pieces():
        angles = track.follow(piece.pose.local)
        shifts = np.zeros_like(angles) if piece.pose.shifts is None else piece.pose.shifts
        places = take.puppet.offsets + shifts
        places[:, 0] += piece.pose.root
        placed |= (np.abs(shifts) > STILL).any(axis=(0, 2))
        near_lock |= (np.abs(np.cos(np.radians(angles[..., 1]))) < NEAR_LOCK).any(axis=0)
        scratch.write(np.stack([places, angles], axis=1, dtype=float).tobytes())
    return placed, near_lock


def _unspool(take: Take, scratch: IO[bytes]) -> Iterator[tuple[Array, Array]]:
    """Each joint's place in its parent and its angles in `ORDER`, both (frame, joint, 3), a piece at a time."""
    frame = np.dtype((float, (2, len(take.puppet.joints), 3)))
    scratch.seek(0)
    while raw := scratch.read(PIECE * frame.itemsize):
        values = np.frombuffer(bytearray(raw), frame)
        yield values[:, 0], values[:, 1]


def _best_orders(take: Take, scratch: IO[bytes], near_lock: Array) -> dict[int, str]:
    """The joints whose largest step between frames is less than half as large in another order."""
    suspects = np.flatnonzero(near_lock)
    if not len(suspects):
        return {}
    tracks = [euler.Track(order) for order in (ORDER, *OTHER_ORDERS)]
    worst, last = np.zeros((len(tracks), len(suspects))), None
    for _, angles in _unspool(take, scratch):
        turns = euler.to_rotations(angles[:, suspects], ORDER)
        tried = np.stack([track.follow(turns) for track in tracks], axis=1)
        steps = np.diff(tried, axis=0, prepend=tried[:1] if last is None else last)
        worst, last = np.maximum(worst, np.abs(steps).max(axis=(0, 3))), tried[-1:]
    best = worst.round(6).argmin(axis=0)
    gains = worst[0] > 2 * worst.min(axis=0) + 1e-3
    return {int(joint): tracks[n].order for joint, n in zip(suspects[gains], best[gains], strict=True)}


def _depth_first(puppet: Puppet) -> list[tuple[int, int]]:
    """Each joint and its depth, in the order of the file."""
    joints, waiting = [], [(0, 0)]
    while waiting:
        joint, depth = waiting.pop()
        joints.append((joint, depth))
        waiting += [(int(child), depth + 1) for child in np.flatnonzero(puppet.parents == joint)[::-1]]
    return joints


def _hierarchy(
    puppet: Puppet, joints: list[tuple[int, int]], placed: Array, orders: dict[int, str], scale: float
) -> Iterator[str]:
    def offset(metres: Array) -> str:
        return "OFFSET " + rows(metres[None] * scale, [PLACE_DECIMALS] * 3, " ", "")

    yield "HIERARCHY"
    for (joint, depth), (_, following) in zip(joints, [*joints[1:], (0, 0)], strict=True):
        channels = [f"{axis}position" for axis in "XYZ" if placed[joint]]
        channels += [f"{axis}rotation" for axis in orders.get(joint, ORDER)]
        lines = [f"{'JOINT' if depth else 'ROOT'} {puppet.names[joint]}", "{"]
        lines += [f"\t{offset(puppet.offsets[joint]) if depth else bvh_root_offset(scale)}"]
        lines += [f"\tCHANNELS {len(channels)} {' '.join(channels)}"]
        if following <= depth:
            lines += ["\tEnd Site", "\t{", f"\t\t{offset(_tip(puppet, joint))}", "\t}"]
        yield from ("\t" * depth + line for line in lines)
        yield from ("\t" * closed + "}" for closed in range(depth, following - 1, -1))


def _tip(puppet: Puppet, joint: int) -> Array:
    """Where a leaf's bone ends. It needs some length, or Blender makes one up."""
    stub = 0.02 * (float(np.ptp(puppet.places, axis=0).max()) or 1.0)
    if abs(puppet.places[joint, 1]) < 1e-6:
        return np.array([0, stub / 2, 0])  # on a ground point it stands up, to stay out of the ground
    if np.linalg.norm(puppet.centres[joint]) > stub / 2:
        return 2 * puppet.centres[joint]  # through the flesh that it carries
    length = np.linalg.norm(puppet.offsets[joint])
    return puppet.offsets[joint] * stub / length if length else np.array([0, stub, 0])
