"""Ragdolls and muscle tone. MuJoCo is imported with `model`, and so only once a body is handed over or warmed."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

from puppets import Puppet

INSTANT = 1e-4  # seconds between the two poses that give a hand-over its velocities


@lru_cache(maxsize=64)
def warm(puppet: Puppet, *others: Puppet) -> None:
    """Start to load the engine and build the puppet's model in the background, so that no frame waits for them.

    `others` are puppets that it will fall against.
    """
    worker().submit(_build, puppet, others)


@cache
def worker() -> ThreadPoolExecutor:
    """For work that takes several frames, and is not needed until later."""
    return ThreadPoolExecutor(1, "physics")


def _build(puppet: Puppet, others: tuple[Puppet, ...]) -> None:
    from gambol.physics import crowd, fall, layer, model, shapes  # noqa: F401

    model.blueprint(puppet)
    for other in others:
        crowd.bulk(other)
        shapes.reach(other)
