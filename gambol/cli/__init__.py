"""The command line. Each command is a module here with `add_arguments(parser)` and `run(options)`.

Only the chosen one is imported, and it imports what is heavy inside `run`, so that `--help` loads no numpy.
"""

from __future__ import annotations

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NoReturn

from gambol.cli import common, signals
from gambol.cli.terminal import complain
from gambol.cli.usage import Parser, UsageError, nearest

__all__ = ["main"]

DEFAULT = "view"
COMMANDS = {
    "view": "play a puppet, show or move on screen (the default)",
    "export": "write its motion as glTF, BVH, H-Anim or CSV",
    "film": "render it as a film, a GIF or a still",
    "chart": "draw footfalls, joint angles and strides",
    "refine": "turn a rough sketch of a jump into motion with weight",
    "info": "describe it, or list what is built in",
    "lab": "style a walk with sliders",
    "new": "start a puppet file of your own",
}
EXAMPLES = """\
examples:
  gambol
  gambol horse --gait canter --screen window
  gambol export horse --speed 3.5 --loop -o trot.bvh
  gambol chart dog --gait gallop -o gallop.png
"""


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command line. Bad input ends in one line on stderr and `SystemExit`: 2 for usage, otherwise 1."""
    _forgive_encodings()
    try:
        try:
            _run(*_parse(list(sys.argv[1:] if argv is None else argv)))
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()  # a closed pipe must show here, not when Python exits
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


def _run(command: str, options: argparse.Namespace) -> None:
    from puppets import watching
    from puppets.errors import GambolError

    try:
        # The screens answer SIGTERM in their own way. The writer refuses any file that is noted as read.
        with signals.unwinding(leave=["SIGTERM"] if command == DEFAULT else []), watching.noting():
            common.check(options)
            _module(command).run(options)
    except GambolError as error:
        _fail(error, 1)


def _fail(error: Exception, status: int) -> NoReturn:
    complain(str(error))
    raise SystemExit(status)


def _module(command: str) -> ModuleType:
    return importlib.import_module(f"gambol.cli.{command}")


def _parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if words and words[0].lower() in COMMANDS:
        command, words = words[0].lower(), words[1:]
    else:
        command = DEFAULT
        # No built-in name is this near a command, and a file's name has a suffix.
        if words and words[0].isalpha() and (guess := nearest(words[0], COMMANDS, 0.75)):
            raise UsageError(f"unknown command {words[0][:60]!r}; did you mean {guess!r}?")
    parser = _parser(command)
    try:
        options = parser.read(words)
        if command == DEFAULT and options.what in COMMANDS:
            parser.error(f"did not expect {options.what!r}")
        return command, options
    except UsageError:
        if late := [word for word in words if word in COMMANDS and command == DEFAULT]:
            raise UsageError(f"the command comes first, as in 'gambol {late[0]} WHAT'") from None
        flag = parser.unknown_flag(words)
        if owners := [f"'gambol {other}'" for other in COMMANDS if flag and flag in _parser(other).flags]:
            raise UsageError(f"{flag} is not a flag of 'gambol {command}', but of {' and '.join(owners)}") from None
        raise


def _parser(command: str) -> Parser:
    module = _module(command)
    if command == DEFAULT:
        table = "\n".join(f"  {name:<8}{summary}" for name, summary in COMMANDS.items())
        parser = Parser(
            prog="gambol",
            usage="gambol [COMMAND] [WHAT] [flags]",
            description="An animator for blobby puppets whose gaits follow from their speed.\n\n"
            f"commands ('gambol COMMAND --help' gives their flags; those below are the viewer's):\n{table}",
            epilog=EXAMPLES,
        )
    else:
        description = getattr(module, "DESCRIPTION", f"Take a puppet, show or move, and {COMMANDS[command]}.")
        parser = Parser(prog=f"gambol {command}", description=description)
        parser.epilog = getattr(module, "EXAMPLES", None)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    module.add_arguments(parser)
    return parser


class _Version(argparse.Action):
    """Like argparse's own, but it looks the version up only when asked, as that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib import metadata

        try:
            print(f"gambol {metadata.version('gambol')}")
        except metadata.PackageNotFoundError:
            print("gambol (not installed, so of no known version)")
        parser.exit()


def _forgive_encodings() -> None:
    """A Windows pipe or an old console cannot hold every name; show an escape there and go on."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
