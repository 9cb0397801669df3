"""`gambol info`: a puppet, a stride, a show, a move or a BVH file described, or what is built in."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from typing import Any

from gambol.cli import common, values
from gambol.cli.terminal import say
from gambol.cli.usage import UsageError

EXAMPLES = """\
examples:
  gambol info                              what is built in
  gambol info horse --json                 its gaits, joints and masses
  gambol info horse --speed 3.5 --fps 24   the stride, in frames and offset a frame
  gambol info walk.bvh --on human          its joints and units, and what they match
"""
FPS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_what(parser, default=None)
    fps = values.number(1, common.MAX_FPS)
    parser.add_argument("--fps", type=fps, metavar="N", help=f"count a stride's frames at this rate; default: {FPS}")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of text")


def run(options: argparse.Namespace) -> None:
    found, lines = _describe(options)
    say(*(json.dumps(found, indent=2, allow_nan=False).splitlines() if options.json else lines))


def _describe(options: argparse.Namespace) -> tuple[dict[str, Any], Iterator[str]]:
    import gaits
    import puppets
    from gambol.cli import descriptions
    from gambol.model.show import paced
    from gambol.refine import SKETCHES
    from gambol.stage import facts
    from gambol.stage.show_files import load_show
    from gambol.stage.sources import MoveSource, open_source
    from gambol.stage.stage import Stage
    from gambol.stage.styling import restyled
    from puppets import files
    from puppets.move import load_move

    pace = (options.speed, options.gait, options.froude)
    asks_pace = any(value is not None for value in (*pace, options.fps, options.style, options.count))
    if options.what is None:
        if asks_pace or options.on is not None:
            raise UsageError("say what to describe, as in 'gambol info horse --speed 3.5'")
        found = facts.built_in() | {"sketches": files.built_in(SKETCHES)}
        return found, descriptions.built_in(found)
    if common.is_capture(options):
        found = facts.of_capture(common.capture(options, quiet=True))
        return found, descriptions.capture(found)
    if puppet := common.lone(options):
        found = facts.of_puppet(puppet)
        if not asks_pace:
            return found, descriptions.puppet(puppet)
        steady = gaits.stride(puppet, common.speed_of(puppet, options), options.gait, style=options.style)
        stride = facts.of_stride(steady, options.fps or FPS)
        return found | {"stride": stride}, descriptions.stride(puppet.name, stride)
    if isinstance(open_source(options.what, on=options.on), MoveSource):
        common.source(options)  # a pace changes nothing in a move, but a wrong one is still refused
        found = facts.of_move(load_move(options.what, None if options.on is None else puppets.load(options.on)))
        return found, descriptions.move(found)
    opened = common.source(options) if options.count else None
    show = opened.show if isinstance(opened, Stage) else restyled(paced(load_show(options.what), *pace), options.style)
    if opened is None:
        common.warn(show.cuts)
    found = facts.of_show(show)
    return found, descriptions.show(found)
