"""The flags of the game window and the CAVE, which films share. Nothing heavy is imported until it is needed."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from gambol.cli import values

if TYPE_CHECKING:
    from gambol.screens.player import Player
    from gambol.screens.rig import Rig

SIZE = (1280, 720)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --size, --walls and --stereo."""
    parser.add_argument(
        "--size", type=values.size, metavar="WxH", help="of the window or picture in pixels, to 7680x4320"
    )
    parser.add_argument("--walls", type=values.path, metavar="FILE", help="a TOML file of the walls of a CAVE")
    parser.add_argument("--stereo", choices=["anaglyph", "side-by-side"], help="a picture for each eye")


def rig(options: argparse.Namespace) -> Rig:
    from gambol.screens import walls
    from gambol.screens.rig import Rig
    from puppets.errors import GambolError

    if options.walls is None:
        return Rig(walls.CUBE if options.screen == "cave" else None, options.stereo)
    if options.screen not in ("cave", None):
        raise GambolError("--walls describes a CAVE, so it goes with --screen cave")
    return Rig(walls.read(options.walls), options.stereo)


def size_for(rig: Rig, usual: tuple[int, int] = SIZE) -> tuple[int, int]:
    """Where none is asked for: the size of a walls file's viewports, if they can be pixels; else the usual one."""
    if rig.room and rig.installed:
        width, height = (round(side) for side in rig.room.extent * (len(rig.areas(usual)), 1))
        if min(width, height) >= 100 and values.size_allowed(width, height):
            return width, height
    return usual


def run(player: Player, options: argparse.Namespace) -> None:
    """Open the window, and return when it is shut."""
    from gambol.screens import window

    chosen = rig(options)
    window.run(player, chosen, options.size or size_for(chosen))
