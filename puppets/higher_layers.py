"""The few calls into layers that `puppets` may not import. pyproject.toml names each as an entry point."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def provided(name: str) -> Callable[..., Any]:
    """The function of that name in the group `puppets.provided`."""
    from importlib.metadata import entry_points  # slow to import, and most programs need none

    return entry_points(group="puppets.provided")[name].load()
