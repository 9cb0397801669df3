"""Click, with complaints of one line that suggest the nearest valid flag or value."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import click

from gambol import quantities
from gambol.terminal import UsageError

EXCLUSIVE = (("speed", "froude"), ("seconds", "loop"))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.0) -> str | None:
    found = difflib.get_close_matches(word[:60].lower(), list(known), n=1, cutoff=cutoff)
    return found[0] if found else None


class Parsed(click.ParamType):
    """The type of a flag whose text goes through `parse`, which raises ValueError with the reason."""

    name = "value"

    def __init__(self, parse: Callable[[Any], Any]) -> None:
        self.parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value)
        except ValueError as error:
            self.fail(quantities.reason(error, value), param, ctx)


def one_of(known: Collection[str]) -> Callable[[str], str]:
    """A parser that takes a choice however it is typed."""

    def parse(text: str) -> str:
        from puppets.checks import choose

        return choose("choice", text, known)

    return parse


def read(name: str, words: list[str], commands: Mapping[str, click.Command]) -> click.Context:
    """The parameters that `words` give to the command `name`."""
    command, program = commands[name], "gambol" if name == "view" else f"gambol {name}"
    flags = _flags(command)
    try:
        context = command.make_context(program, _mended(words, command), allow_extra_args=True)
    except click.NoSuchOption as error:
        flag = next((word for word in words if word.startswith(error.option_name)), error.option_name).split("=")[0]
        if owners := [f"'gambol {other}'" for other in commands if flag in _flags(commands[other])]:
            raise UsageError(f"{flag} is not a flag of 'gambol {name}', but of {' and '.join(owners)}") from None
        guess = next((known for known in flags if known.startswith(flag)), nearest("--" + flag.lstrip("-"), flags))
        fault = f"unknown flag {flag[:60]!r}; did you mean {guess}?"
    except click.BadParameter as error:
        assert error.param
        label = (
            "/".join(error.param.opts)
            if isinstance(error.param, click.Option)
            else "WHAT"
            if error.param.nargs < 0
            else error.param.metavar
        )
        fault = f"missing {label}" if isinstance(error, click.MissingParameter) else f"{label}: {error.message}"
    except click.BadOptionUsage as error:
        fault = f"{error.option_name}: " + ("expected one value" if "requires" in error.message else "takes no value")
    else:
        faults = [f"did not expect {word[:60]!r}" for word in context.args]
        faults += [f"--{other}: not allowed with --{one}" for one, other in clashes(context.params)]
        if not faults:
            return context
        fault = faults[0]
    raise UsageError(f"{fault} (see '{program} --help')")


def clashes(params: Mapping[str, object]) -> list[tuple[str, str]]:
    """The pairs of flags that were both given, and exclude each other."""
    given = {key for key, value in params.items() if value is not None and value is not False}
    given -= {key for key, value in params.items() if isinstance(value, tuple) and not value}
    return [(one, other) for one, other in EXCLUSIVE if {one, other} <= given]


def _flags(command: click.Command) -> list[str]:
    names = (name for param in command.params for name in (*param.opts, *param.secondary_opts))
    return ["--help", *(name for name in names if name.startswith("-"))]


def _mended(words: list[str], command: click.Command) -> list[str]:
    """Join `12 km/h`, which the shell has split, and give each of a chart's `--speed 1 2 3` its own flag."""
    several = any(param.multiple for param in command.params)
    mended: list[str] = []
    for word in words:
        if mended and mended[-1][-1:].isdecimal() and word.lower() in (*quantities.SPEED_UNITS, "m"):
            mended[-1] += word
        elif several and mended[-2:-1] == ["--speed"] and _is_speeds(word):
            mended += ["--speed", word]
        else:
            mended.append(re.sub("^-o=", "--output=", word))  # Click would take the = for part of the name
    return mended


def _is_speeds(word: str) -> bool:
    return all(re.fullmatch(r"[-+\d.e\s]*|nan|inf", quantities.split_unit(part)[0]) for part in word.split(","))
