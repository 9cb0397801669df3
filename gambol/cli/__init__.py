"""The command line: words become settings, which go to a function in the layers below, and faults become one line."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from gambol.cli import signals, usage
from gambol.cli.commands import COMMANDS
from gambol.terminal import UsageError, complain

__all__ = ["main"]

DEFAULT = "view"


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command line. Bad input ends in one line on stderr and `SystemExit`: 2 for usage, otherwise 1."""
    _forgive_encodings()
    _use_one_blas_thread()
    try:
        try:
            _run(_parse(list(sys.argv[1:] if argv is None else argv)))
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()  # a closed pipe must show here, not when Python exits
    except click.exceptions.Exit:  # after --help or --version
        return
    except UsageError as error:
        _fail(error, 2)
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except OSError as error:
        with suppress(OSError):  # or Python tries again to write what is left, and complains
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
        if isinstance(error, BrokenPipeError) or closed_on_windows:
            raise SystemExit(141) from None
        _fail(error, 1)


def _run(context: click.Context) -> None:
    from puppets import watching
    from puppets.errors import GambolError

    try:
        # The screens answer SIGTERM in their own way. The writer refuses any file that is noted as read.
        with signals.unwinding(leave=["SIGTERM"] if context.command.name == DEFAULT else []), watching.noting():
            context.command.invoke(context)
    except GambolError as error:
        _fail(error, 1)


def _fail(error: Exception, status: int) -> NoReturn:
    complain(str(error))
    raise SystemExit(status)


def _parse(words: list[str]) -> click.Context:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if words and words[0].lower() in COMMANDS:
        return usage.read(words[0].lower(), words[1:], COMMANDS)
    # No built-in name is this near a command, and a file's name has a suffix.
    if words and words[0].isalpha() and (guess := usage.nearest(words[0], COMMANDS, 0.75)):
        raise UsageError(f"unknown command {words[0][:60]!r}; did you mean {guess!r}?")
    if late := [word for word in words if word in COMMANDS]:
        raise UsageError(f"the command comes first, as in 'gambol {late[0]} WHAT'")
    return usage.read(DEFAULT, words, COMMANDS)


def _use_one_blas_thread() -> None:
    """Our matrices are small. More threads only wait on each other, and when a core is busy they take far longer."""
    if "numpy" not in sys.modules:  # it reads this once, as it loads
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def _forgive_encodings() -> None:
    """A Windows pipe or an old console cannot hold every name; show an escape there and go on."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
