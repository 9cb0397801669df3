"""The screens: each passes its input to a `Player` and draws what that holds. None is imported until it is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gambol.scene import keys

if TYPE_CHECKING:
    from gambol.screens.player import Player
    from gambol.screens.rig import CameraRig
    from gambol.screens.window.tracking import Tracker


def play(
    player: Player,
    *,
    port: int | None = None,
    browser: bool = True,
    rig: CameraRig | None = None,
    size: tuple[int, int] | None = None,
    eye: Tracker | None = None,
) -> None:
    """Run `player` on its screen until the user quits. `port` and `browser` are the page's; the rest, a window's."""
    if player.screen == keys.PAGE:
        from gambol.screens import page

        page.run(player, port=port, browser=browser)
    else:
        from gambol.screens import window
        from gambol.screens.rig import rig_for

        rig = rig or rig_for(player.screen)
        window.run(player, rig, size or rig.size(), eye)
