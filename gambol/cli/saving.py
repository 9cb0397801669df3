"""`viewer.save`: the commands `export`, `film` and `chart`, called from Python with their own flags and checks."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import click
import numpy as np

from gambol import quantities, terminal
from gambol.cli import usage, values
from gambol.cli.commands import COMMANDS, WRITES
from gambol.model.settings import TABLE
from gambol.stage.script import own_errors
from gambol.stage.show import Performer, belongs_to
from gambol.stage.sources import OF_PUPPETS, What
from puppets import GambolError, Puppet, watching
from puppets.calls import public
from puppets.errors import unknown

SUFFIXES = list(dict.fromkeys(suffix for own in WRITES.values() for suffix in own))
KINDS = {"export": "a motion file", "film": "a picture", "chart": "a chart"}
_yes_or_no = TABLE["rider"].parse
_one_at_a_time = threading.RLock()  # matplotlib's style and VPython's canvas belong to the whole process


@public
@own_errors
def save(what: What, path: str | os.PathLike[str], *, chart: bool = False, **flags: Any) -> Path:
    """Write `what` to the file `path`, and return that path. `what` is anything that `show` takes.

    The suffix picks the kind of file, and the keywords are the flags of the command that writes it:

    - `gambol export`: .glb, .bvh, .x3d, .bap, .csv, or .html for a page that plays it;
    - `gambol film`: .mp4, .gif, or .png for a still or a `sheet`;
    - `gambol chart`: .svg, or .png with `chart=True`.

    A value may be given as its flag's text: `size=(640, 360)` or `"640x360"`, in pixels. `seconds` and `start` are in
    seconds, `fps` in frames a second, and `speed` in m/s; a chart takes a list of speeds. Unless they say otherwise, a
    clip is written once, frame for frame, and a pose as one frame. A file that `what` was made from is never replaced,
    and nor is any other if the call fails. Only warnings are printed.
    """
    output = _output(path)
    name = _command(output.suffix.lower(), chart is not None and _parsed("chart", _yes_or_no, chart))
    whats = [values.expanded(each) for each in (what if isinstance(what, list | tuple) else [what])]
    if isinstance(actor := flags.get("actor"), Performer):
        if not any(belongs_to(actor, each) for each in whats):
            raise GambolError(f"actor: {actor.name} is an actor of another show")
        flags["actor"] = actor.name
    given = _checked(name, output.suffix.lower(), flags)
    run = COMMANDS[name].callback
    assert run
    with _one_at_a_time, terminal.quietly(), watching.noting():
        try:
            run(what=whats, output=output, **given)
        except terminal.UsageError as error:
            raise GambolError(str(error)) from None
    return output


def _output(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        wrong = type(path).__name__
        raise GambolError(
            f"save takes what to write and then the file's name, as in save(clip, 'a.bvh'); not a {wrong}"
        )
    return _parsed("path", values.output(SUFFIXES), os.fsdecode(path))


def _command(suffix: str, is_chart: bool) -> str:
    """The name of the command that writes such a file."""
    if is_chart and suffix not in WRITES["chart"]:
        raise GambolError(f"a chart is a {terminal.listed(WRITES['chart'])} file, not {suffix}")
    return "chart" if is_chart else next(name for name in WRITES if suffix in WRITES[name])


def _flags(name: str) -> dict[str, click.Option]:
    """A command's flags, by their keywords."""
    options = (each for each in COMMANDS[name].params if isinstance(each, click.Option))
    return {each.name: each for each in options if each.name and each.expose_value and each.name != "output"}


def _checked(name: str, suffix: str, keywords: Mapping[str, object]) -> dict[str, object]:
    """The values that the command `name` would get from these flags. Those that are None were not given."""
    flags, given = _flags(name), {}
    for key, value in keywords.items():
        if key not in flags:
            raise GambolError(_why_not(key, name, suffix))
        if value is not None:
            given[key] = _value(key, flags[key], value)
    for one, other in usage.clashes(given):
        raise GambolError(f"{other}: not allowed with {one}")
    return given


def _why_not(key: str, name: str, suffix: str) -> str:
    if owners := [f"{KINDS[each]} ({terminal.listed(WRITES[each])})" for each in WRITES if key in _flags(each)]:
        return f"{key} is for {' or '.join(owners)}, and this {suffix} file is {KINDS[name]}"
    return unknown("keyword", key, [*_flags(name), "chart"])


def _value(key: str, flag: click.Option, value: Any) -> object:
    if key in OF_PUPPETS and isinstance(value, Puppet | Mapping):  # which no command line can hold
        return value
    parse = flag.type.parse if isinstance(flag.type, usage.Parsed) else _yes_or_no
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if not flag.multiple:
        return _parsed(key, parse, value)
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(_parsed(key, parse, each) for each in (value if several else [value]))


def _parsed(key: str, parse: Callable[[Any], Any], value: object) -> Any:
    try:
        return parse(value)
    except ValueError as error:
        raise GambolError(" ".join(f"{key}: {quantities.reason(error, value)}".split())) from None
