"""The flags of the game window and the CAVE, which films share. Nothing heavy is imported until it is needed."""

from __future__ import annotations

import argparse

from gambol.cli import values


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --size, --walls and --stereo."""
    parser.add_argument(
        "--size", type=values.size, metavar="WxH", help="of the window or picture in pixels, to 7680x4320"
    )
    parser.add_argument("--walls", type=values.path, metavar="FILE", help="a TOML file of the walls of a CAVE")
    parser.add_argument("--stereo", choices=["anaglyph", "side-by-side"], help="a picture for each eye")
