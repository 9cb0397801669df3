"""Rigged models, wherever a puppet may be named. What reads them is imported only once one is."""

from __future__ import annotations

from pathlib import Path

import puppets
from puppets import GambolError, Puppet
from puppets.files import MODELS
from puppets.paths import on_disk


def is_model(name: str | Path) -> bool:
    return str(name).lower().endswith(MODELS)


def clip_names(name: str) -> list[str]:
    """Those of the clips in a model's file. Anything else has none."""
    if not is_model(name):
        return []
    from gambol.formats import gltf

    return list(gltf.read(on_disk(name)).skinned.clips)


def load_puppet(name: str | Path, like: str | Path | None = None, height: float | None = None) -> Puppet:
    """Any puppet. A model may be told whose gaits to take, and its height in metres."""
    if not is_model(name):
        return puppets.load(name)
    from gambol.rigs import model_files

    return model_files.load(on_disk(name), like=like, height=height)


def load_walker(name: str, like: str | None = None, height: float | None = None) -> Puppet:
    """The same for a WHAT. If a model's body is not understood, the fault says what it can still do."""
    try:
        return load_puppet(name, like, height)
    except GambolError as error:
        if like or not (clips := clip_names(name)):
            raise
        raise GambolError(f"{error}; it can still play its own clips, as with --clip {clips[0][:60]!r}") from None
