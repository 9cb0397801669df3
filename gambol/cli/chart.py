"""`gambol chart`: diagrams for teaching."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gambol import quantities
from gambol.cli import common, values
from gambol.cli.terminal import say
from gambol.cli.usage import UsageError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from puppets import Puppet

    Drawing = Callable[[Figure], None]

EXAMPLES = """\
examples:
  gambol chart horse --gait canter -o canter.png        one stride
  gambol chart horse --speed 1.5 3.5 6 12 -o speeds.svg the stride against speed
  gambol chart horsewalk --actor rider -o rider.png     an actor over time
  gambol chart somersault --refine -o spin.png          momentum, as sketched and as refined
  gambol chart walk.bvh --on human -o walk.png          a capture over time
"""
MAX_SECONDS = 300
STANDING_SECONDS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_what(parser, speeds=True)
    parser.set_defaults(what=None)  # until it is known that --speed has not swallowed it
    common.add_output(parser, (".png", ".svg"))
    parser.add_argument("--actor", metavar="NAME", help="whom of a show to chart; default: the first")
    seconds = values.number(0.1, MAX_SECONDS)
    parser.add_argument("--seconds", type=seconds, metavar="S", help=f"chart so long a time, to {MAX_SECONDS}")


def run(options: argparse.Namespace) -> None:
    from gambol import atomic

    speeds = _speeds(options)
    options.speed = speeds[0] if speeds else None
    common.check(options)
    for speed in speeds:
        common.check_speed(options, speed)
    with atomic.writing(options.output) as temporary:
        puppet = common.lone(options)
        if options.refine:
            draw, remark = _of_refined(options)
        elif common.is_capture(options):
            draw, remark = _of_capture(options)
        elif len(speeds) > 1:
            draw, remark = _of_speeds(puppet, speeds, options)
        else:
            draw, remark = _of_show(options) if puppet is None else _of_puppet(puppet, options)

        from gambol.screens.charts.paper import page

        with page(temporary) as figure:
            draw(figure)
    say(f"Wrote {options.output}: {remark}".rstrip())


def _speeds(options: argparse.Namespace) -> list[float]:
    """The distinct speeds asked for, slowest first. Settles WHAT too, as in `--speed 1 2 horse`."""
    words = list(options.speed or [])
    if options.what is None:
        last = next((word for word in words[:0:-1] if not _is_speeds(word)), None)
        options.what = last or common.DEFAULT_SHOW
        words = [word for word in words if word != last]
    try:
        return values.speeds(words)
    except ValueError as error:
        raise UsageError(f"--speed: {error}") from None


def _is_speeds(word: str) -> bool:
    return all(re.fullmatch(r"[-+\d.e\s]*|nan|inf", quantities.split_unit(part)[0]) for part in word.split(","))


def _of_speeds(puppet: Puppet | None, speeds: list[float], options: argparse.Namespace) -> tuple[Drawing, str]:
    import gaits
    from gambol.model.show import gait_named

    if puppet is None:
        raise UsageError(f"several speeds are charted for a puppet alone, and {options.what} is no puppet")
    if options.seconds:
        raise UsageError("--seconds goes with one speed, not with several")
    gait = gait_named(puppet, options.gait)
    strides = [gaits.stride(puppet, speed, gait, style=options.style) for speed in speeds]

    from gambol.screens.charts.speeds import draw

    return partial(draw, puppet=puppet, strides=strides, gait=gait), f"{puppet.name}, at {len(speeds)} speeds."


def _of_puppet(puppet: Puppet, options: argparse.Namespace) -> tuple[Drawing, str]:
    import gaits

    stride = gaits.stride(puppet, common.speed_of(puppet, options), options.gait, style=options.style)

    from gambol.model import takes
    from gambol.screens.charts import paper, timeline
    from gambol.screens.charts.stride import draw

    if stride.hz and not options.seconds:
        remark = f"{puppet.name}, one {stride.gait} stride at {stride.speed:.4g} m/s."
        return partial(draw, puppet=puppet, stride=stride), remark
    seconds = options.seconds or STANDING_SECONDS
    take = takes.of_stride(puppet, stride, *_sampling(seconds))
    title = f"{paper.heading(puppet.name)}: {paper.label(stride.gait)} at {stride.speed:.3g} m/s"
    return partial(timeline.draw, take=take, title=title), f"{puppet.name}, over {seconds:g} s."


def _of_show(options: argparse.Namespace) -> tuple[Drawing, str]:
    from gambol.model import takes
    from gambol.stage.sources import MoveSource

    source = common.source(options)
    seconds = options.seconds or min(max(source.seconds, 0.1), MAX_SECONDS)
    take = takes.of_source(source, options.actor, *_sampling(seconds))

    from gambol.screens.charts import paper, timeline

    title = f"{paper.heading(source.title)}: {paper.label(take.actor)}"
    remark = f"{take.actor}, over {seconds:.4g} s. {common.left_out(source, options)}"
    return partial(timeline.draw, take=take, title=title, with_momenta=isinstance(source, MoveSource)), remark


def _of_refined(options: argparse.Namespace) -> tuple[Drawing, str]:
    from gambol.cli.refine import refined
    from gambol.screens.charts import momenta, paper

    result, name = refined(options), Path(options.what).stem
    remark = f"the momenta of {name}, as sketched and as refined."
    return partial(momenta.draw, refined=result, title=f"{paper.heading(name)}: momentum"), remark


def _of_capture(options: argparse.Namespace) -> tuple[Drawing, str]:
    from gambol.model import takes
    from puppets.errors import GambolError

    capture = common.capture(options)
    file, name = capture.file, capture.puppet.name
    frames = min(len(file), round((options.seconds or MAX_SECONDS) * file.fps) + 1)
    if frames < 2:
        raise GambolError(f"{file.path}: a chart needs two frames or more")

    from gambol.screens.charts import paper, timeline

    title = paper.label(file.path.name) + f" on the {paper.label(name)}" * (capture.on is not None)
    draw = partial(timeline.draw, take=takes.of_clip(capture.motion(), frames), title=title, with_momenta=True)
    return draw, f"{name}, over {(frames - 1) / file.fps:.4g} s."


def _sampling(seconds: float) -> tuple[int, float]:
    """Frames and their rate: about one to a pixel, from 30 a second, which catches a galloping foot, to 120."""
    steps = round(min(max(1500, 30 * seconds), 120 * seconds))
    return steps + 1, steps / seconds
