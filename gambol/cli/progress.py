"""A progress bar for a long take, on a terminal only."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from gambol.model.takes import PIECE, Take

T = TypeVar("T")


def _tracked(steps: Iterable[T], total: int) -> Iterator[T]:
    if total <= 2 or sys.stderr is None or not sys.stderr.isatty():
        yield from steps
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(steps, "Playing", total=total, console=Console(stderr=True), transient=True)


def counted(steps: Sequence[T]) -> Iterator[T]:
    """The same steps, which show how many have been taken."""
    return _tracked(steps, len(steps))


def watched(take: Take) -> Take:
    """The same take, which shows how far it has been played."""
    return replace(take, pieces=lambda: _tracked(take.pieces(), -(-take.frames // PIECE)))
