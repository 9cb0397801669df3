"""Who walks in a style that a command line or a show asks for."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import gaits
import puppets
from gaits.styles.files import NATURAL, StyleLike, find, meant_for
from gambol.model.show import ActorSpec, Show
from puppets import GambolError
from puppets.text import match

WALKER = "human"  # unless the style's file names another


def walker_for(style: str | Path, on: str | Path | None = None) -> str | Path:
    """The puppet that shows a style which is opened by itself."""
    if on is not None:
        return on
    named = meant_for(style) or WALKER
    try:
        puppets.load(named)
    except GambolError as error:
        raise GambolError(f"{style}, puppet: {error}") from None
    return named


def restyled(show: Show, style: StyleLike | None) -> Show:
    """`show` with every actor in `style`. A rider shows it once he is on foot."""
    if style is None:
        return show
    loaded = gaits.styles.load(style)

    def dressed(role: ActorSpec) -> ActorSpec:
        return replace(role, style=loaded, breed=role.breed and replace(role.breed, styles=(loaded,)))

    return replace(show, roles=tuple(map(dressed, show.roles)))


def style_of(entry: object, show_file: Path) -> gaits.Style | None:
    """What `style` on a show's actor names."""
    if entry is None or match(str(entry), [NATURAL]):
        return None
    if not isinstance(entry, str):
        raise GambolError(f"should be a style's name or file, not {entry!r:.40}")
    return gaits.styles.load(find(entry, show_file))
