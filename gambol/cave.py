"""A CAVE from Python, where a head tracker can move the eye."""

from __future__ import annotations

import os

from gambol.scene import keys
from gambol.screens import viewing
from gambol.screens.window.tracking import Tracker
from puppets import Clip, GambolError

__all__ = ["show"]


def show(
    what: Clip | str | os.PathLike[str] = "horsewalk",
    *,
    eye: Tracker | None = None,
    walls: str | os.PathLike[str] | None = None,
    stereo: str | None = None,
) -> None:
    """Play a clip, or anything that the command line takes as WHAT, as `--screen cave` does. Returns on Esc.

    `eye` is called before each frame. It returns the viewer's place in the room, (x, y, z) in metres; or that and his
    heading, in degrees to the left of the front wall; or None to leave the eye where it is.
    """
    if eye is not None and not callable(eye):
        raise GambolError(f"eye should be a function that returns (x, y, z), not {eye!r:.60}")
    viewing.show(what, screen=keys.CAVE, walls=walls, stereo=stereo, eye=eye)
