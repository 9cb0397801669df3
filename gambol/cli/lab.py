"""`gambol lab`: style a walk with sliders."""

from __future__ import annotations

import argparse

from gambol.cli import common, values
from gambol.cli.terminal import say

DESCRIPTION = "Put a puppet on a treadmill, and style its walk with sliders."
EXAMPLES = """\
examples:
  gambol lab
  gambol lab horse --style lame --gait trot
  gambol lab my-walk.toml
"""
SIZE = (1280, 800)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    who = "a built-in puppet, or a .toml file of one or of a style; default: the style's, or the human"
    parser.add_argument("what", nargs="?", type=values.path, metavar="PUPPET", help=who)
    common.add_style(parser)
    parser.add_argument("--speed", type=values.speed, dest="pace", metavar="SPEED", help="in m/s, or as 12km/h or 8mph")
    parser.add_argument("--gait", metavar="NAME", help="walk, trot, canter, ...; default: walk")
    parser.add_argument("--fps", type=values.number(1, 240), default=24, metavar="N", help="to 240; default: 24")
    parser.add_argument("--size", type=values.size, default=SIZE, metavar="WxH", help="of the window")


def run(options: argparse.Namespace) -> None:
    from gambol.screens.lab.bench import Bench
    from gambol.screens.lab.saving import Keeper
    from gambol.stage import sources, styling
    from puppets.errors import GambolError

    if options.what is None:
        name, style = styling.WALKER if options.style is None else styling.walker_for(options.style), options.style
    else:
        name, _, style = sources.take_style(options.what, None, options.style)
    if (puppet := sources.lone_puppet(name)) is None:
        raise GambolError(f"the lab takes a puppet or a style, and {name} is neither")
    options.what = name
    common.check_speed(options, options.pace)
    bench = Bench(puppet, options.pace, options.gait, options.fps)
    keeper = Keeper(bench, str(name))
    restored = keeper.begin(style)

    from gambol.screens.lab import app

    message = "Your unsaved changes from last time are back. Undo takes them off." if restored else None
    app.run(bench, keeper, options.size, message)
    if bench.unsaved:
        say("Your unsaved changes are kept for the next start.")
