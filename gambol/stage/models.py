"""Rigged models, wherever a puppet may be named."""

from __future__ import annotations

from pathlib import Path

import puppets
from puppets import Puppet
from puppets.files import MODELS
from puppets.paths import on_disk


def is_model(name: str | Path) -> bool:
    return str(name).lower().endswith(MODELS)


def load_puppet(name: str | Path, like: str | Path | None = None, height: float | None = None) -> Puppet:
    """Any puppet. A model may be told whose gaits to take, and its height in metres."""
    if not is_model(name):
        return puppets.load(name)
    from gambol.rigs import model_files

    return model_files.load(on_disk(name), like=like, height=height)
