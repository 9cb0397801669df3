"""`gambol film`: pictures with no window."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gambol.cli import common, values, window_flags
from gambol.cli.terminal import say
from gambol.screens import defaults

if TYPE_CHECKING:
    from gambol.screens.film.making import Bar, Shoot

EXAMPLES = """\
examples:
  gambol film horse --gait canter --loop -o canter.gif
  gambol film horsewalk --seconds 10 -o show.mp4
  gambol film dog --gait gallop --sheet 12 -o gallop.png
  gambol film horsewalk --start 16 --view front -o rear.png
"""
MAX_SHEET = 64
GIF_SIZE = (640, 360)
FPS = {".mp4": 30.0, ".gif": 25.0, ".png": 30.0}
LOOP_GIF_FPS = 50.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_what(parser)
    common.add_output(parser, FPS)
    common.add_timing(parser, fps=None)
    start = values.number(0, common.MAX_SECONDS)
    parser.add_argument("--start", type=start, default=0.0, metavar="S", help="the time of the first frame; default: 0")
    parser.add_argument(
        "--sheet",
        type=values.whole(1, MAX_SHEET),
        metavar="N",
        help=f"a PNG of N frames over one stride, to {MAX_SHEET}",
    )
    views = ["follow", "side", "front", "top", "orbit", "rider"]
    parser.add_argument("--view", choices=views, help="the camera; default: follow, and side for a sheet")
    parser.add_argument("--actor", metavar="NAME", help="whom of a show to follow; default: the first")
    parser.add_argument("--look", choices=["skin", "blobs", "skeleton"], default="skin", help="default: skin")
    parser.add_argument("--sides", action="store_true", help="colour the legs by side")
    parser.add_argument("--readout", action="store_true", help="show the gait's figures and the footfall diagram")
    parser.add_argument("--screen", choices=["window", "cave"], help="whose picture to film; default: window")
    window_flags.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from gambol import atomic
    from gambol.screens.film import making

    kind = options.output.suffix.lower()
    _refuse_clashes(options, kind)
    with atomic.writing(options.output) as temporary, _progress() as bar:
        shoot, remark = _shoot(options, kind, bar)
        size = options.size or shoot.rig.size(GIF_SIZE if kind == ".gif" else defaults.SIZE)
        if options.sheet:
            title = making.sheet(shoot, temporary, options.size, options.sheet, options.start, options.seconds)
            made = f"{options.sheet} frame{'s' * (options.sheet != 1)} of {title}"
        elif kind == ".png":
            making.still(shoot, temporary, size, options.start)
            made = f"{size[0]}x{size[1]}, at {options.start:g} s"
        else:
            made = _movie(shoot, temporary, size, options)
    say(f"Wrote {options.output}: {made}.{remark}")


def _refuse_clashes(options: argparse.Namespace, kind: str) -> None:
    from puppets.errors import GambolError

    if options.sheet and kind != ".png":
        raise GambolError(f"--sheet makes one picture, so the output should end in .png, not {kind}")
    if kind == ".png" and (options.loop or (options.seconds and not options.sheet)):
        flag = "--loop" if options.loop else "--seconds"
        raise GambolError(f"{flag} does nothing for one PNG: --start S picks its moment, and --sheet N shows several")
    if options.sheet and (options.screen == "cave" or options.walls or options.stereo or options.readout):
        raise GambolError("--sheet is a plain drawing, and takes no --screen cave, --walls, --stereo or --readout")
    if options.view in ("orbit", "rider") and (options.sheet or options.loop):
        flag = "--sheet" if options.sheet else "--loop"
        raise GambolError(f"{flag} needs a camera that keeps pace: --view follow, side, front or top")


def _shoot(options: argparse.Namespace, kind: str, bar: Bar) -> tuple[Shoot, str]:
    """What to film, and sentences on what had to be rounded."""
    import gaits
    from gambol.model.snapshot import Source
    from gambol.scene.look import Look
    from gambol.screens.film import gif, making
    from gambol.screens.film.steady import Steady
    from gambol.screens.rig import rig_for
    from puppets.errors import GambolError

    fps, remark = options.fps or (LOOP_GIF_FPS if kind == ".gif" and options.loop else FPS[kind]), ""
    if kind == ".gif" and abs(gif.rate(fps) - fps) > 1e-9:
        remark = f" A GIF cannot play {fps:g} frames a second; that is the nearest rate that it can."
    fps = gif.rate(fps) if kind == ".gif" else fps
    look = Look(options.look, options.sides, grain=float(kind != ".gif" or options.loop))

    source: Source
    if (puppet := common.lone(options)) is None:
        source = common.source(options)
        if options.loop:
            raise GambolError(f"--loop is one stride of a puppet alone, and {options.what} is no puppet; use --seconds")
    elif options.loop:
        stride = gaits.loop(puppet, common.speed_of(puppet, options), options.gait, fps, style=options.style)
        source, look = Steady(stride), making.looping(look, stride.length)
        if stride.hz:
            remark += f" The loop is one {stride.gait} stride of {stride.length:.3f} m, at {stride.speed:.4f} m/s."
        source.seconds = stride.seconds
    else:
        source = Steady(gaits.stride(puppet, common.speed_of(puppet, options), options.gait, style=options.style))
    view = options.view or ("side" if options.sheet else "follow")
    return making.Shoot(
        source,
        fps,
        view,
        options.actor,
        rig_for(options.screen, options.walls, options.stereo),
        look,
        options.readout,
        bar,
    ), remark


def _movie(shoot: Shoot, path: Path, size: tuple[int, int], options: argparse.Namespace) -> str:
    from gambol.screens.film import gif, making, mp4
    from puppets.errors import GambolError

    seconds = options.seconds or min(shoot.source.seconds, common.MAX_SECONDS)
    # Both ends are rounded, not the length, so that a piece begins on the frame after the one before it ends.
    first, last = (round(time * shoot.fps + 1e-6) for time in (options.start, options.start + seconds))
    frames = range(first, max(last, first + 1))
    common.frame_count(options.start + seconds, shoot.fps)
    if path.suffix.lower() == ".mp4":
        mp4.check(size)
    elif len(frames) > (most := gif.MAX_PIXELS // (size[0] * size[1])):
        limit = f"a GIF of {size[0]}x{size[1]} may have {most:,} frames, not {len(frames):,}"
        raise GambolError(f"{limit}; ask for fewer --seconds, a smaller --size or an MP4")
    making.movie(shoot, path, size, frames)
    return f"{size[0]}x{size[1]}, {len(frames):,} frame{'s' * (len(frames) != 1)} at {shoot.fps:.4g} a second"


@contextmanager
def _progress() -> Iterator[Bar]:
    """Bars on a terminal; in a log, none."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    quiet = sys.stderr is None or not sys.stderr.isatty()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True, quiet=quiet), transient=True, disable=quiet) as progress:

        def bar(name: str, total: int) -> Callable[[], None]:
            task = progress.add_task(name, total=total, visible=False)
            return lambda: progress.update(task, advance=1, visible=True)

        yield bar
