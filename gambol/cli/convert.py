"""`gambol export FILE.bvh`: a capture in another form."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np

from gambol import atomic, formats
from gambol.capture import converting
from gambol.capture.opening import Capture
from gambol.cli import common
from gambol.cli.progress import watched
from gambol.cli.terminal import say
from gambol.model import takes
from puppets.errors import GambolError
from puppets.filters import smoothed


def run(options: argparse.Namespace) -> None:
    if options.loop:
        raise GambolError(f"--loop is one stride of a puppet alone, and {options.what} is no puppet; use --seconds")
    with atomic.writing(options.output) as temporary:
        capture = common.capture(options)
        file = capture.file
        fps, seconds = options.fps or file.fps, len(file) / file.fps
        frames = common.frame_count(min(options.seconds or seconds, seconds), fps)
        keeps_its_own = capture.on is None and temporary.suffix.lower() not in formats.WITH_BODIES
        remark = (_as_it_is if keeps_its_own else _as_a_puppet)(capture, frames, fps, temporary, options)
    if (options.seconds or 0) > seconds + 1 / fps:
        remark += f" That is all of it: it lasts {seconds:.4g} s."
    count = f"{frames:,} frame{'s' * (frames != 1)} at {fps:g} a second"
    say(f"Wrote {options.output}: {capture.puppet.name}, {count}. {remark}")


def _as_it_is(capture: Capture, count: int, fps: float, path: Path, options: argparse.Namespace) -> str:
    file, measures = capture.file, capture.measures
    capture.afford(count, len(file.names))
    frames, travel = np.arange(count) * (file.fps / fps), np.zeros((count, 3))
    if options.in_place:
        hub = smoothed(file.poses().positions[:, capture.body.roles.get("pelvis", 0)], takes.PATH_BLUR * file.fps)
        travel = np.column_stack([np.interp(frames, np.arange(len(file)), track) for track in hub.T])
        travel *= measures.turn[1] == 0
    scale = 1.0 if options.units is None else measures.metres * formats.UNITS[options.units]
    turn = measures.turn if options.y_up else np.eye(3)
    result = converting.converted(
        file, frames, 1 / options.fps if options.fps else file.frame_time, scale, turn, travel
    )
    formats.module(path.suffix).write_recording(result, path)
    units = "its own units" if options.units is None else options.units
    return f"It is in {units}, with {'Y up' if options.y_up else 'its own axes'}."


def _as_a_puppet(capture: Capture, count: int, fps: float, path: Path, options: argparse.Namespace) -> str:
    take = takes.of_clip(capture.motion(fps), count, options.in_place)
    formats.writer(path.suffix)(watched(take), path, formats.UNITS[options.units or "m"])
    return f"It is in {options.units or 'm'}, with Y up."
