"""Biovision hierarchy files, written so that every reader sees the same motion.

Readers disagree on whether position channels replace a joint's OFFSET or add to it, so the root's is zero
and no other joint has them unless it shifts. Blender fails on one or two rotation channels, so all have three.

The header names each joint's channels, which depend on the whole motion. So the frames go first to a
scratch file, and memory does not grow with their number.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from gambol.formats import bvh_root_offset
from gambol.formats.bvh_file import Channel, Recording
from gambol.formats.rows import rows
from gambol.model.takes import PIECE, Take
from puppets.euler_track import EulerTrack
from puppets.rotations import Array, from_euler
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
    joints = sorted(range(len(puppet.joints)), key=puppet.line_to)  # depth first, as a file lists them
    names = tuple(puppet.names[joint] for joint in joints)
    parents = (-1, *map(joints.index, puppet.parents[joints[1:]]))
    ends = tuple((n, scale * _tip(puppet, joint)) for n, joint in enumerate(joints) if n not in parents)
    # Beside the output, as the system's folder for scratch files may be held in memory.
    with tempfile.TemporaryFile(dir=path.parent) as scratch:
        placed, near_lock = _spool(take, scratch)
        orders = _best_orders(take, scratch, near_lock)
        channels, columns = layout(placed[joints].tolist(), [orders.get(joint, ORDER) for joint in joints])
        tracks = {joint: EulerTrack(order) for joint, order in orders.items()}

        def pieces() -> Iterator[Array]:
            for places, angles in _unspool(take, scratch):
                for joint, track in tracks.items():
                    angles[:, joint] = track.follow(from_euler(np.radians(angles[:, joint]), ORDER))
                yield np.concatenate([places * scale, angles], axis=-1)[:, joints][:, *columns]

        skeleton = names, parents, scale * puppet.offsets[joints], ends
        header = Recording(path, *skeleton, channels, np.empty(0), 1 / take.fps, metres=1 / scale)
        _write(path, header, take.frames, pieces())


def write_recording(file: Recording, path: Path) -> None:
    """Write a file's own skeleton and channels, which should be laid out by `layout`."""
    _write(path, file, len(file), (file.values[first : first + PIECE] for first in range(0, len(file), PIECE)))


def layout(placed: Sequence[bool], orders: Sequence[str]) -> tuple[tuple[Channel, ...], Array]:
    """Three positions for each joint that is `placed`, and three rotations for all, in their `orders`.

    Returns the channels, and their indices (2, channel) in a frame's table of places and angles (joint, 6).
    """
    columns = [(joint, n) for joint, moves in enumerate(placed) for n in range(0 if moves else 3, 6)]
    channels = (
        Channel(joint, "position", n) if n < 3 else Channel(joint, "rotation", "XYZ".index(orders[joint][n - 3]))
        for joint, n in columns
    )
    return tuple(channels), np.transpose(columns)


def decimals(file: Recording) -> list[int]:
    return [ANGLE_DECIMALS if channel.kind == "rotation" else PLACE_DECIMALS for channel in file.channels]


def _write(path: Path, header: Recording, frames: int, pieces: Iterable[Array]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(f"{line}\n" for line in _hierarchy(header))
        out.write(f"MOTION\nFrames: {frames}\nFrame Time: {header.frame_time:.15f}\n")
        out.writelines(rows(values, decimals(header), " ", "\n") for values in pieces)


def _hierarchy(file: Recording) -> Iterator[str]:
    def offset(vector: Array) -> str:
        return "OFFSET " + rows(vector[None], [PLACE_DECIMALS] * 3, " ", "")

    def indented(*lines: str) -> Iterator[str]:
        return ("\t" * len(opened) + line for line in lines)

    opened: list[int] = []
    yield "HIERARCHY"
    for joint, following in enumerate([*file.parents[1:], -1]):  # the parent of the joint that follows
        words = [file.channels[column].word for column in file.columns[joint]]
        place = bvh_root_offset(1 / file.metres) if joint == 0 and file.metres else offset(file.offsets[joint])
        yield from indented(f"{'JOINT' if joint else 'ROOT'} {file.names[joint]}", "{")
        opened.append(joint)
        yield from indented(place, f"CHANNELS {len(words)} {' '.join(words)}")
        while opened and opened[-1] != following:
            # Most readers need an End Site on every leaf.
            ends = [end for owner, end in file.ends if owner == opened[-1]] or [np.zeros(3)] * (opened[-1] == joint)
            for end in ends:
                yield from indented("End Site", "{", f"\t{offset(end)}", "}")
            opened.pop()
            yield from indented("}")


def _spool(take: Take, scratch: IO[bytes]) -> tuple[Array, Array]:
    """Save the frames. Return which joints need position channels, and which come near gimbal lock."""
    placed, near_lock = np.zeros((2, len(take.puppet.joints)), bool)
    placed[0] = True
    track = EulerTrack(ORDER)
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
    """A rotation order for each joint near gimbal lock, if it at least halves the largest step between frames."""
    suspects = np.flatnonzero(near_lock)
    if not len(suspects):
        return {}
    tracks = [EulerTrack(order) for order in (ORDER, *OTHER_ORDERS)]
    worst, last = np.zeros((len(tracks), len(suspects))), None
    for _, angles in _unspool(take, scratch):
        turns = from_euler(np.radians(angles[:, suspects]), ORDER)
        tried = np.stack([track.follow(turns) for track in tracks], axis=1)
        steps = np.diff(tried, axis=0, prepend=tried[:1] if last is None else last)
        worst, last = np.maximum(worst, np.abs(steps).max(axis=(0, 3))), tried[-1:]
    best = worst.round(6).argmin(axis=0)
    gains = worst[0] > 2 * worst.min(axis=0) + 1e-3
    return {int(joint): tracks[n].order for joint, n in zip(suspects[gains], best[gains], strict=True)}


def _tip(puppet: Puppet, joint: int) -> Array:
    """Where a leaf's bone ends. It needs some length, or Blender makes one up."""
    stub = 0.02 * (float(np.ptp(puppet.places, axis=0).max()) or 1.0)
    if abs(puppet.places[joint, 1]) < 1e-6:
        return np.array([0, stub / 2, 0])  # on a ground point it stands up, to stay out of the ground
    if np.linalg.norm(puppet.centres[joint]) > stub / 2:
        return 2 * puppet.centres[joint]  # through the flesh that it carries
    length = np.linalg.norm(puppet.offsets[joint])
    return puppet.offsets[joint] * stub / length if length else np.array([0, stub, 0])
