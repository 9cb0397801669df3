"""Which files something was made from, and whether any has been saved since."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Stamps = dict[Path, tuple[int, ...] | None]  # None for a file that is not there

_noted: ContextVar[tuple[Stamps, ...]] = ContextVar("noted", default=())  # of each open `noting`, outermost first


def stamps(paths: Iterable[Path]) -> Stamps:
    """How the files stand now. An editor that saves by renaming changes the inode, if nothing else."""
    found: Stamps = {}
    for path in paths:
        try:
            status = os.stat(path)
            found[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        except (OSError, ValueError):
            found[path] = None
    return found


def note(path: str | Path) -> None:
    """Every reader calls this before it opens a file, so that a save during the reading is not missed."""
    whole = Path(path).absolute()
    for noted in _noted.get():
        if whole not in noted:
            noted |= stamps([whole])


def read_so_far() -> list[Path]:
    """The files noted since the outermost `noting` began."""
    return [path for noted in _noted.get()[:1] for path in noted]


@contextmanager
def noting() -> Iterator[Stamps]:
    """Gather the files that this thread reads inside the block, or tries to."""
    noted: Stamps = {}
    token = _noted.set((*_noted.get(), noted))
    try:
        yield noted
    finally:
        _noted.reset(token)
