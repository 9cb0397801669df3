"""What `gambol lab` does: it puts a puppet on the bench, and opens the window or writes a handout."""

from __future__ import annotations

from typing import Any

from gambol.screens.lab.bench import Bench
from gambol.screens.lab.saving import Keeper
from gambol.stage.directing import pace
from gambol.stage.sources import WALKER, open_what, walker_for
from gambol.terminal import say
from puppets import GambolError


def lab(
    what: str | None,
    fps: float,
    size: tuple[int, int],
    frames: int | None = None,
    handout: bool = False,
    style: str | None = None,
    **settings: Any,
) -> None:
    """`what` is a puppet or a style; without one, the puppet is the one that `style` is meant for."""
    subject = open_what(what or (walker_for(style) if style else WALKER), style=style, **settings)
    if subject.puppet is None:
        raise GambolError(f"the lab takes a puppet or a style, and {what} is neither")
    subject.announce()
    asked = pace(subject.puppet, subject.settings)
    bench = Bench(subject.puppet, asked.get("speed"), asked.get("gait"), fps, frames)
    if handout:  # of the style as it is stored, whatever changes to it are waiting
        from gambol.screens.lab.handout import Handout

        if (stored := subject.settings.get("style")) is not None:
            bench.open(stored, as_asked=True)
        say(Handout.of(bench).write())
        return
    keeper = Keeper(bench, subject.name)
    restored = keeper.begin(subject.settings.get("style"))

    from gambol.screens.lab import app  # only now, so that a fault needs no display

    message = "Your unsaved changes from last time are back. Undo takes them off." if restored else None
    app.run(bench, keeper, size, message)
    if bench.unsaved:
        say("Your unsaved changes are kept for the next start.")
