"""`gambol [WHAT]`: play it on a screen."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from gambol.cli import common, values, window_flags
from gambol.scene import keys

if TYPE_CHECKING:
    from gambol.model.snapshot import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_what(parser)
    add_screen(parser)


def add_screen(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--screen",
        choices=keys.EVERYWHERE,
        default=keys.PAGE,
        help="a page in the browser (the default), a window, or the walls of a CAVE",
    )
    parser.add_argument("--no-browser", action="store_true", help="print the page's address and do not open it")
    parser.add_argument(
        "--port", type=values.whole(0, 65535), metavar="N", help="the page's port on 127.0.0.1; default: any free one"
    )
    window_flags.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    play(lambda: common.source(options), options)


def play(make: Callable[[], Source], options: argparse.Namespace) -> None:
    """Show what `make` returns, and call it again whenever a file that it read is saved."""
    from gambol import screens
    from gambol.screens.player import Player
    from gambol.stage.reloading import Reloading
    from gambol.stage.stage import live
    from puppets.skin import skin

    _refuse_idle_flags(options)
    source = Reloading(lambda: live(make()), None if options.screen == keys.PAGE else skin)
    player = Player(source, options.screen)
    if options.screen == keys.PAGE:
        screens.play(player, port=options.port, browser=not options.no_browser)
    else:
        from gambol.screens.rig import rig_for

        screens.play(player, rig=rig_for(options.screen, options.walls, options.stereo), size=options.size)


def _refuse_idle_flags(options: argparse.Namespace) -> None:
    from puppets.errors import GambolError

    if options.screen == keys.PAGE:
        for flag, screens in (("size", "window or cave"), ("stereo", "window or cave"), ("walls", "cave")):
            if getattr(options, flag) is not None:
                raise GambolError(f"--{flag} goes with --screen {screens}")
    elif options.port is not None:
        raise GambolError(f"--port goes with the VPython screen, not with --screen {options.screen}")
