"""The flags that several commands share, and their limits. Nothing heavy is imported until it is needed."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from gambol.cli import values
from gambol.cli.terminal import complain, say
from gambol.stage.steering import MAX_COUNT

if TYPE_CHECKING:
    from gambol.capture.opening import Capture
    from gambol.model.snapshot import Source
    from puppets import Puppet

DEFAULT_SHOW = "horsewalk"
MAX_SECONDS = 3600
MAX_FPS = 1000
MAX_FRAMES = 1_000_000
OF_GAITS = ("speed", "froude", "gait", "style", "count")
NAMES_OR_FILES = ("what", "on", "style", "learn", "base")
FILES = ("map", "walls")
OF_CAPTURES = ("map", "file_units", "file_up", "y_up")


def add_what(parser: argparse.ArgumentParser, default: str | None = DEFAULT_SHOW, speeds: bool = False) -> None:
    """Add WHAT, --speed, --gait, --on and --froude. With `speeds`, --speed gathers a list."""
    what = "a puppet (horse), a show (compare), a move (rear), a style (sneak), a .toml file of one, or a .bvh file"
    parser.add_argument(
        "what", nargs="?", default=default, metavar="WHAT", help=what + (f"; default: {default}" if default else "")
    )
    pace = parser.add_mutually_exclusive_group()
    if speeds:
        pace.add_argument("--speed", nargs="+", action="extend", metavar="SPEED", help="one speed, or several")
    else:
        pace.add_argument(
            "--speed", type=values.speed, metavar="SPEED", help="in m/s, or as 12km/h or 8mph; alone, it picks the gait"
        )
    pace.add_argument("--froude", type=values.number(0, 1000), metavar="N", help="the speed as a Froude number, v^2/gh")
    parser.add_argument("--gait", metavar="NAME", help="walk, trot, canter, ...; alone, at its usual speed")
    add_style(parser)
    parser.add_argument(
        "--count", type=values.whole(1, MAX_COUNT), metavar="N", help=f"how many in a herd, to {MAX_COUNT}"
    )
    parser.add_argument("--refine", action="store_true", help="a move or a BVH file as 'gambol refine' makes it")
    add_on(parser)


def add_on(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--on", metavar="PUPPET", help="the puppet that plays a move, a style or a BVH file")
    parser.add_argument("--map", metavar="FILE", help="a .toml file that matches a BVH file's joints to that puppet's")
    parser.add_argument(
        "--file-units",
        type=values.file_units,
        metavar="UNIT",
        help="a BVH file's: m, cm, mm, in, ft, cmu, or so many metres",
    )
    parser.add_argument("--file-up", metavar="AXIS", help="a BVH file's up axis: y, z or x; both default to a guess")


def add_style(parser: argparse.ArgumentParser) -> None:
    note = "a way of walking: sneak, strut, limp, ..., or a .toml file of one"
    parser.add_argument("--style", type=values.path, metavar="NAME_OR_FILE", help=note)


def add_timing(parser: argparse.ArgumentParser, fps: float | None = 60) -> None:
    """Add --seconds (None unless given), --fps and --loop."""
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--seconds", type=values.number(0.001, MAX_SECONDS), metavar="S", help=f"how long, to {MAX_SECONDS}"
    )
    length.add_argument("--loop", action="store_true", help="one stride, rounded to whole frames")
    note = f"frames a second, to {MAX_FPS}" + (f"; default: {fps:g}" if fps else "")
    parser.add_argument("--fps", type=values.number(1, MAX_FPS), default=fps, metavar="N", help=note)


def add_output(parser: argparse.ArgumentParser, suffixes: Collection[str], required: bool = True) -> None:
    """Add -o, a path that ends in one of `suffixes`, in either case."""
    note = f"the {values.listed(suffixes)} file to write"
    parser.add_argument("-o", "--output", type=values.output(suffixes), required=required, metavar="OUT", help=note)


def frame_count(seconds: float, fps: float) -> int:
    """How many frames last `seconds`: at least one, and within the limit."""
    from puppets.errors import GambolError

    count = max(1, round(seconds * fps))
    if count > MAX_FRAMES:
        raise GambolError(f"{seconds:g} s at {fps:g} a second is {count:,} frames; the limit is {MAX_FRAMES:,}")
    return count


def source(options: argparse.Namespace) -> Source:
    """What the flags of `add_what` ask to be played."""
    from gambol.stage.sources import CaptureSource, captures_in, cuts_in, open_source

    opened: Source
    if vars(options).get("refine"):
        from gambol.cli.refine import refined
        from gambol.refine.showing import Showing

        opened = Showing(refined(options))
    elif is_capture(options):
        opened = CaptureSource(capture(options))
    else:
        check_speed(options, options.speed)
        asked = {name: vars(options)[name] for name in OF_GAITS}
        opened = open_source(options.what, on=options.on, **asked)
    _refuse_input(options)
    warn(cuts_in(opened))
    for each in captures_in(opened):
        _warn_of_capture(each)
        say(each.remarks)
    if vars(options).get("actor") is not None:
        first = opened.at(0)
        _choose_actor(options, first.names + [herd.name for herd in first.herds])
    return opened


def _refuse_input(options: argparse.Namespace) -> None:
    """Once the inputs are read, and before a long render rather than after it."""
    from gambol import atomic

    if output := vars(options).get("output"):
        atomic.refuse_input(output)


def _choose_actor(options: argparse.Namespace, names: list[str]) -> None:
    """Make --actor one of `names`, however it was typed."""
    from puppets.checks import choose

    if vars(options).get("actor") is not None:
        options.actor = choose("actor", options.actor, names)


def is_capture(options: argparse.Namespace) -> bool:
    """Whether WHAT is a BVH file that is to play as it was captured."""
    return str(vars(options).get("what")).lower().endswith(".bvh") and not vars(options).get("refine")


def capture(options: argparse.Namespace, quiet: bool = False) -> Capture:
    """The BVH file that WHAT names. Its warnings are printed, and unless `quiet` what was guessed of it."""
    import puppets
    from gambol.capture.opening import Capture, Hints

    on = None if options.on is None else puppets.load(options.on)
    opened = Capture(options.what, on, Hints(options.file_units, options.file_up, options.map))
    _refuse_input(options)
    _choose_actor(options, [opened.puppet.name])
    _warn_of_capture(opened)
    if not quiet:
        say(opened.remarks)
    return opened


def _warn_of_capture(opened: Capture) -> None:
    for warning in opened.file.warnings:
        complain(f"{opened.file.path}: warning: {warning}")


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        complain(f"warning: {line}")


def lone(options: argparse.Namespace) -> Puppet | None:
    """The puppet, if WHAT is one; its steady gait then needs no stage."""
    from gambol.stage.sources import lone_puppet
    from puppets.errors import GambolError

    puppet = None if vars(options).get("refine") or vars(options).get("count") else lone_puppet(options.what)
    if puppet is not None and options.on is not None:
        raise GambolError(
            f"--on names the puppet that plays a move or a BVH file, and {options.what} is a puppet itself"
        )
    if puppet is not None:
        _choose_actor(options, [puppet.name])
    return puppet


def left_out(source: Source, options: argparse.Namespace) -> str:
    """A sentence on the actors that were passed over because --actor named none."""
    from gambol.model.takes import cast

    others = [] if options.actor is not None else cast(source)[1:]
    names = ", ".join(others[:8]) + ", ..." * (len(others) > 8)
    return f"That is the first of {len(others) + 1} actors; --actor picks another: {names}." if others else ""


def speed_of(puppet: Puppet, options: argparse.Namespace) -> float | None:
    """The speed that --speed or --froude asks of a lone puppet."""
    import gaits

    return options.speed if options.froude is None else gaits.speed_at_froude(puppet, options.froude)


def check(options: argparse.Namespace) -> None:
    """Before any command starts, settle its names, and refuse what none can do."""
    from puppets.errors import GambolError

    given = vars(options)
    if given.get("seconds") and given.get("fps"):
        frame_count(options.seconds, options.fps)
    _respell(options)
    if given.get("what") is not None or given.get("speed") is None:  # or chart has yet to tell them apart
        _check_sketch(options)
        refused = OF_GAITS if str(given.get("what")).lower().endswith(".bvh") else OF_CAPTURES
        if flag := next((name for name in refused if given.get(name) is not None), None):
            why = "does not go with a BVH file, which plays as captured" if refused is OF_GAITS else "is for a BVH file"
            raise GambolError(f"--{flag.replace('_', '-')} {why}")
    if given.get("what") is not None and {"on", "style"} <= given.keys() and not given.get("refine"):
        from gambol.stage.sources import take_style

        options.what, options.on, options.style = take_style(options.what, options.on, options.style)
    check_speed(options, given.get("speed"))


def _respell(options: argparse.Namespace) -> None:
    """Write each built-in name as Gambol does, and each file's as the file system does."""
    from gaits.styles.files import NATURAL
    from gambol.refine import SKETCHES
    from gambol.stage.sources import FOLDERS
    from puppets import files, text
    from puppets.paths import on_disk

    built_in = [NATURAL, *(name for folder in (*FOLDERS.values(), SKETCHES) for name in files.built_in(folder))]
    for flag in (*NAMES_OR_FILES, *FILES):
        if name := vars(options).get(flag):
            own = text.match(name, built_in) if flag in NAMES_OR_FILES else None
            vars(options)[flag] = own or (name if name.isascii() else str(on_disk(name)))


def _check_sketch(options: argparse.Namespace) -> None:
    """A shipped sketch is a move like any other, and --refine goes with nothing that has a gait."""
    from gambol.refine import SKETCHES
    from puppets.errors import GambolError
    from puppets.files import built_in

    given = vars(options)
    if "refine" in given and not options.refine and options.what in built_in(SKETCHES):
        options.what = str(SKETCHES / f"{options.what}.toml")
    if given.get("refine") and (flag := next((name for name in OF_GAITS if given.get(name) is not None), None)):
        raise GambolError(f"--{flag} does not go with --refine")


def check_speed(options: argparse.Namespace, value: object) -> None:
    """Refuse a `NoSpeed`, naming the range of each puppet that it was meant for."""
    if not isinstance(value, values.NoSpeed):
        return
    import gaits
    from gambol.model.show import gait_named
    from gambol.stage.sources import lone_puppet, open_source
    from puppets.errors import GambolError

    if lone := lone_puppet(options.what or DEFAULT_SHOW):
        cast = [lone]
    else:
        first = open_source(options.what or DEFAULT_SHOW, on=options.on).at(0)
        cast = [f.pose.puppet for f in first.figures if f.rides is None] + [herd.puppet for herd in first.herds]
    spans = {}
    for puppet in cast:
        ranges = gaits.ranges(puppet)
        if (gait := gait_named(puppet, options.gait)) in ranges:
            spans[f"the {puppet.name}'s {gait}"] = ranges[gait]
        else:
            spans[f"the {puppet.name}"] = 0.0, ranges[gaits.natural(puppet)[-1]][1]
    wanted = ", ".join(f"from {low:g} to {high:g} m/s for {who}" for who, (low, high) in spans.items())
    raise GambolError(f"--speed should be a number {wanted}, not {value.text[:60]!r}")
