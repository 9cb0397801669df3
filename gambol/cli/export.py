"""`gambol export`: motion as a file."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from gambol import formats
from gambol.cli import common
from gambol.cli.terminal import say

if TYPE_CHECKING:
    from gaits import Stride
    from gambol.model.snapshot import Source
    from puppets import Puppet

EXAMPLES = """\
examples:
  gambol export horse --gait trot --loop --in-place -o trot.glb
  gambol export horse --gait all --in-place -o horse.glb
  gambol export human --speed 1.3 -o walk.x3d
  gambol export horse --speed 1.5 --seconds 6 --fps 240 -o walk.bvh
  gambol export dog --gait gallop --loop --in-place --units cm -o gallop.bvh
  gambol export horsewalk --actor rider -o rider.csv
  gambol export walk.bvh --on human -o walk.glb
"""
SECONDS = 4.0  # of a puppet alone
FPS = 60
ALL = "all"  # for --gait


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_what(parser)
    common.add_output(parser, formats.WRITTEN)
    common.add_timing(parser, fps=FPS)
    parser.add_argument("--in-place", action="store_true", help="take the travel away, as on a treadmill")
    parser.add_argument("--actor", metavar="NAME", help="whom of a show; default: all, or in BVH and CSV the first")
    parser.add_argument("--units", choices=list(formats.UNITS), help="of length; default: m")
    parser.add_argument("--y-up", action="store_const", const=True, help="turn a BVH file's own axes so that Y is up")
    parser.set_defaults(fps=None, units=None)  # a BVH file keeps its own


def run(options: argparse.Namespace) -> None:
    from gambol import atomic

    if common.is_capture(options):
        from gambol.cli import convert

        return convert.run(options)
    if options.gait and options.gait.lower() == ALL:
        options.gait = ALL
    options.fps, options.units = options.fps or FPS, options.units or "m"
    with atomic.writing(options.output) as temporary:
        write = _write_bodies if options.output.suffix.lower() in formats.WITH_BODIES else _write_take
        who, frames, remark = write(options, temporary)
    if options.units != "m" and options.output.suffix.lower() == ".glb":
        remark += f" Its lengths are in {options.units}, which a glTF reader will take for metres."
    count = f"{frames:,} frame{'s' * (frames != 1)} at {options.fps:g} a second"
    say(f"Wrote {options.output}: {who}, {count}. {remark.strip()}".strip())


def _write_take(options: argparse.Namespace, path: Path) -> tuple[str, int, str]:
    """Write one actor. Returns who, how many frames, and what else the user should know."""
    from gambol.cli.progress import watched
    from gambol.model import takes

    if (puppet := _lone(options)) is None:
        source, frames = _show(options)
        take = takes.of_source(source, options.actor, frames, options.fps, options.in_place)
        remark = common.left_out(source, options)
    else:
        stride = _stride(puppet, options.gait, options)
        frames = common.frame_count(stride.seconds if options.loop else options.seconds or SECONDS, options.fps)
        take, remark = takes.of_stride(puppet, stride, frames, options.fps, options.in_place), _remark(stride, options)
    formats.writer(path.suffix)(watched(take), path, formats.UNITS[options.units])
    return take.actor, frames, remark


def _write_bodies(options: argparse.Namespace, path: Path) -> tuple[str, int, str]:
    """The same for a format that holds any number of actors, with their skins."""
    import gaits
    from gambol.cli.progress import counted
    from gambol.formats import ensemble

    form, fps, remark = formats.module(path.suffix), options.fps, ""
    if (puppet := _lone(options)) is None:
        source, frames = _show(options)
        shared = path.suffix.lower() == ".glb"
        made = ensemble.of_source(source, options.actor, frames, fps, options.in_place, form.LIMIT, counted, shared)
    elif options.gait == ALL:
        strides = [_stride(puppet, gait, options) for gait in gaits.ranges(puppet)]
        made = ensemble.of_strides(strides, fps, None, options.in_place, form.LIMIT)
        clips = (f"{clip.name} ({clip.facts['speed']:.4f} m/s)" for clip in made.animations)
        remark = f"Its clips are {', '.join(clips)}."
    else:
        stride = _stride(puppet, options.gait, options)
        length = None if options.loop else common.frame_count(options.seconds or SECONDS, fps)
        made = ensemble.of_strides([stride], fps, length, options.in_place, form.LIMIT)
        remark = _remark(stride, options)
    form.write_all(made, path, formats.UNITS[options.units])
    names = [member.name for member in made.members]
    who = " and ".join(names) if len(names) < 3 else f"{len(names):,} actors"
    return who, sum(clip.frames for clip in made.animations), remark


def _lone(options: argparse.Namespace) -> Puppet | None:
    from puppets.errors import GambolError

    puppet = common.lone(options)
    if options.gait == ALL:
        if puppet is None:
            raise GambolError(f"--gait all is every gait of a puppet alone, and {options.what} is no puppet")
        if options.output.suffix.lower() != ".glb":
            raise GambolError("--gait all needs a .glb file, as no other format holds several clips")
        for flag in ("speed", "froude", "seconds"):
            if vars(options)[flag] is not None:
                raise GambolError(f"--gait all is one stride of each gait at its usual speed, so it takes no --{flag}")
    return puppet


def _stride(puppet: Puppet, gait: str | None, options: argparse.Namespace) -> Stride:
    import gaits

    speed, loop = common.speed_of(puppet, options), options.loop or options.gait == ALL
    if loop:
        return gaits.loop(puppet, speed, gait, options.fps, style=options.style)
    return gaits.stride(puppet, speed, gait, style=options.style)


def _remark(stride: Stride, options: argparse.Namespace) -> str:
    if not stride.hz:
        return "It stands, for one breath." if options.loop else "It stands."
    if options.loop:
        return f"The loop is one {stride.gait} stride of {stride.length:.3f} m, at {stride.speed:.4f} m/s."
    return f"Its gait is the {stride.gait}, at {stride.speed:.4g} m/s."


def _show(options: argparse.Namespace) -> tuple[Source, int]:
    """What is to be played, and for how many frames."""
    from puppets.errors import GambolError

    source = common.source(options)
    if options.loop:
        raise GambolError(f"--loop is one stride of a puppet alone, and {options.what} is no puppet; use --seconds")
    return source, common.frame_count(options.seconds or min(source.seconds, common.MAX_SECONDS), options.fps)
