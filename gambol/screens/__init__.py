"""The screens: each passes its input to a `Player` and draws what that holds. None is imported until it is used."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from gambol.scene import keys

if TYPE_CHECKING:
    from gambol.screens.player import Player


def play(player: Player, *, port: int | None = None, browser: bool = True) -> None:
    """Run `player` on its screen until the user quits. A window gets the defaults of its flags."""
    if player.screen == keys.PAGE:
        from gambol.screens.page import run

        run(player, port=port, browser=browser)
    else:
        from gambol.cli import window_flags

        parser = argparse.ArgumentParser()
        window_flags.add_arguments(parser)
        window_flags.run(player, parser.parse_args([], argparse.Namespace(screen=player.screen)))
