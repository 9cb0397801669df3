"""Putting a WHAT on a screen: `gambol [WHAT]`, `viewer.show` and `gambol.cave.show`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from gambol import screens
from gambol.model.snapshot import Source
from gambol.scene import keys
from gambol.screens import notebook
from gambol.screens.opening import Opening
from gambol.screens.player import Player
from gambol.screens.rig import rig_for
from gambol.stage.reloading import Reloading
from gambol.stage.script import own_errors
from gambol.stage.sources import What
from gambol.stage.stage import live
from puppets import GambolError
from puppets.calls import public
from puppets.checks import choose
from puppets.skin import skin

if TYPE_CHECKING:
    from gambol.screens.window.tracking import Tracker


@own_errors
@public
def show(
    what: What = "horsewalk",
    *,
    screen: str = keys.PAGE,
    port: int | None = None,
    browser: bool = True,
    size: tuple[int, int] | None = None,
    walls: str | os.PathLike[str] | None = None,
    stereo: str | None = None,
    eye: Tracker | None = None,
    equal_size: bool | None = None,
    beside_sketch: bool = False,
    **settings: Any,
) -> None:
    """Show a clip over and over, a pose, or anything that the command line takes as WHAT. Returns on Esc.

    The keywords are the command line's flags; `settings` are an actor's, such as `speed`, `style` or `colour`. With
    `refine=True`, `beside_sketch` shows the sketch too. Whenever a file that was read is saved, it is opened again.
    In a notebook it plays in the cell and returns at once; `seconds` says how much to record.
    """
    screen = choose("screen", screen, keys.EVERYWHERE)
    on_page = screen == keys.PAGE
    for flag, value in {"size": size, "stereo": stereo, "walls": walls}.items():
        if on_page and value is not None:
            raise GambolError(f"--{flag} goes with --screen {'cave' if flag == 'walls' else 'window or cave'}")
    if not on_page and port is not None:
        raise GambolError(f"--port goes with the VPython screen, not with --screen {screen}")

    if on_page and port is None and notebook.is_running():
        return notebook.show(what, equal_size=equal_size, beside_sketch=beside_sketch, **settings)

    opening = Opening(what, settings)

    def make() -> Source:
        subject = opening.subject()
        subject.announce()
        if not beside_sketch:
            return live(subject.source())
        from gambol.refine.showing import Showing

        return Showing(subject.refined(), compare=True)

    player = Player(Reloading(make, None if on_page else skin), screen, opening)
    if equal_size is not None:
        player.camera.true_size = not equal_size
    rig = None if on_page else rig_for(screen, None if walls is None else os.fspath(walls), stereo)
    screens.play(player, port=port, browser=browser, rig=rig, size=size, eye=eye)
