"""All that a command prints passes here, as names may hold line breaks and a terminal's control codes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Bar = Callable[[str, int], Callable[..., None]]  # from a task's name and length to what counts one step of it

_quiet = ContextVar("quiet", default=False)


class UsageError(ValueError):
    """Options that make no sense, whatever the files hold. It is no GambolError, so that parsing loads no numpy."""


@contextmanager
def quietly() -> Iterator[None]:
    """Inside the block, this thread prints only warnings: no reports and no progress. It is for Python's callers."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def say(*lines: str) -> None:
    from puppets.text import printable

    if not _quiet.get():
        print("\n".join(map(printable, lines)), flush=True)


def caveat(sentence: str) -> str:
    """A sentence for a command's report that the user must not miss. Where there is no report, it is a warning."""
    if _quiet.get():
        complain(f"warning: {sentence}")
    return sentence


def complain(line: str) -> None:
    """An error or a warning, on stderr."""
    from puppets.text import printable

    print(f"gambol: {printable(line)}", file=sys.stderr)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def is_watched() -> bool:
    """Whether stderr is a terminal, which is shown progress as bars."""
    return not _quiet.get() and sys.stderr is not None and sys.stderr.isatty()


def is_logged() -> bool:
    """Whether stderr is a log, which is told of progress in lines."""
    return not _quiet.get() and sys.stderr is not None and not sys.stderr.isatty()


@contextmanager
def bars() -> Iterator[Bar]:
    """Progress bars, on a terminal only. Each is a function: call it after a step, or with the steps `done` so far."""
    if not is_watched():
        yield lambda name, total: lambda done=None: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:

        def bar(name: str, total: int) -> Callable[..., None]:
            task = progress.add_task(name, total=total, visible=False)
            return lambda done=None: progress.update(task, advance=1, completed=done, visible=True)

        yield bar


def tracked(steps: Iterable[T], total: int | None = None) -> Iterator[T]:
    """The same steps, with a progress bar. A sequence needs no `total`."""
    with bars() as bar:
        count = bar("Playing", len(steps) if isinstance(steps, Sequence) else total or 1)
        for step in steps:
            yield step
            count()
