"""`gambol refine`: from a rough sketch to motion that obeys physics."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gambol import formats
from gambol.cli import common, values, view
from gambol.cli.terminal import say
from gambol.cli.usage import UsageError

if TYPE_CHECKING:
    from gambol.refine.refining import Refined
    from gambol.refine.sketch import Sketch

DESCRIPTION = "Turn a few rough keys into motion with weight. With nothing to write, it shows sketch and result."
EXAMPLES = """\
examples:
  gambol refine broad_jump                          both side by side, solved again on every save
  gambol refine jump.toml -o jump.bvh --fps 120 --report jump.json
  gambol refine jump.toml --suggest better.toml     the sketch with the recommended keys
  gambol refine --learn captured.bvh                add its jumps to your own examples
"""
FAR = 0.1  # metres from the sketch's end, past which the user is told
LONG = 5.0  # seconds of sketch past which a log, too, is told of progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a move as .toml or a .bvh file, to 20 s long; or a shipped sketch, as 'gambol info' lists them"
    parser.add_argument("what", nargs="?", metavar="SKETCH", help=what)
    common.add_output(parser, (*formats.WRITTEN, ".toml"), required=False)
    fps = values.number(1, common.MAX_FPS)
    parser.add_argument("--fps", type=fps, default=60, metavar="N", help="frames a second; default: 60")
    parser.add_argument("--units", choices=list(formats.UNITS), default="m", help="of length; default: m")
    parser.add_argument(
        "--report",
        type=values.output([".json"]),
        metavar="OUT.json",
        help="write the stages, constraints and residuals",
    )
    suggest = "write the sketch with the recommended keys: there, to -o, or over itself with a .bak beside it"
    parser.add_argument("--suggest", nargs="?", const="", metavar="OUT.toml", help=suggest)
    parser.add_argument("--learn", metavar="FILE", help="add the jumps of a .bvh file or a move to your examples")
    common.add_on(parser)
    view.add_screen(parser)


def run(options: argparse.Namespace) -> None:
    if options.what is None and options.suggest:  # as in `--suggest jump.toml`
        options.what, options.suggest = options.suggest, ""
        common.check(options)
    if options.output is not None and options.output.suffix.lower() == ".toml":
        if options.suggest != "":
            raise UsageError("only --suggest writes a .toml file; the motion goes in " + ", ".join(formats.WRITTEN))
        options.suggest, options.output = str(options.output), None
    writes = options.output or options.report or options.suggest is not None
    if options.what is None and (writes or options.learn is None):
        raise UsageError("missing SKETCH (see 'gambol refine --help')")
    if options.learn is not None:
        _learn(options)
    if options.what is None:
        return
    if writes:
        _write(options)
    else:
        from gambol.refine.showing import Showing

        view.play(lambda: Showing(refined(options), compare=True), options)


def _sketch(what: str, options: argparse.Namespace) -> Sketch:
    import puppets
    from gambol.refine import sketch

    hints = None
    if options.map or options.file_units or options.file_up:
        from gambol.capture.opening import Hints

        hints = Hints(options.file_units, options.file_up, options.map)
    found = sketch.read(what, None if options.on is None else puppets.load(options.on), hints)
    common.warn(found.cuts)
    return found


def refined(options: argparse.Namespace) -> Refined:
    """WHAT, solved."""
    from gambol.refine.refining import refine

    sketch = _sketch(options.what, options)
    with _progress(sketch) as progress:
        return refine(sketch, progress)


def _write(options: argparse.Namespace) -> None:
    """Every file is written, or none."""
    import gaits
    from gambol import atomic
    from gambol.model import takes
    from gambol.refine import refining, report
    from puppets.errors import GambolError

    sketch = _sketch(options.what, options)
    named = _suggestion_files(sketch, options) | {"motion": options.output, "report": options.report}
    targets = {name: path for name, path in named.items() if path}
    with suppress(GambolError):  # refining needs no gait table, but the puppet's is an input too
        gaits.ranges(sketch.body.puppet)
    rewrites = [targets["sketch"]] if "backup" in targets else []
    with atomic.writing_all(list(targets.values()), rewrites) as temporaries:
        paths = dict(zip(targets, temporaries, strict=True))
        plan = refining.plan(sketch)
        with _progress(sketch) as progress:
            result = refining.carry_out(plan, progress)
        told = {}
        if "motion" in paths:
            take = takes.of_clip(result.motion.clip(options.fps))
            formats.writer(options.output.suffix)(take, paths["motion"], formats.UNITS[options.units])
            told["motion"] = f"{take.actor}, {take.frames:,} frames at {options.fps:g} a second. {_summary(result)}"
        if "report" in paths:
            paths["report"].write_text(json.dumps(report.report(result), indent=2) + "\n", encoding="utf-8")
            told["report"] = "its stages, constraints and residuals."
        if "sketch" in paths:
            from gambol.refine.rewriting import suggested

            paths["sketch"].write_text(suggested(plan, _puppet_named(sketch, targets["sketch"], options)), "utf-8")
            told["sketch"] = f"the sketch with {len(plan.suggestions)} suggested poses."
        if "backup" in paths and sketch.file:
            paths["backup"].write_bytes(sketch.file.read_bytes())
            told["backup"] = "the sketch as it was."
    for name, line in told.items():
        say(f"Wrote {targets[name]}: {line}")


def _suggestion_files(sketch: Sketch, options: argparse.Namespace) -> dict[str, Path]:
    from gambol.refine import SKETCHES
    from puppets.paths import on_disk

    if options.suggest is None:
        return {}
    target, own = on_disk(values.path(options.suggest)), sketch.file
    assert own is not None
    if options.suggest and target.suffix.lower() != ".toml":
        raise UsageError(f"--suggest: {options.suggest[-100:]!r} should end in .toml")
    if options.suggest and not (target.exists() and target.samefile(own)):
        return {"sketch": target}
    if not sketch.keys or own.parent == SKETCHES or options.on is not None:
        raise UsageError(f"--suggest cannot write over {options.what}; name a file, as in --suggest mine.toml")
    names = (own.with_name(f"{own.name}.bak{number or ''}") for number in range(10**6))
    return {"backup": next(name for name in names if not os.path.lexists(name)), "sketch": own}


def _puppet_named(sketch: Sketch, target: Path, options: argparse.Namespace) -> str | None:
    """How a sketch at `target` must name its puppet, if not as the old one does."""
    from puppets import files

    name, beside = options.on, Path()
    if name is None and sketch.keys and sketch.file:
        name, beside = files.read(sketch.file).data["puppet"], sketch.file.parent
    if name is None or not name.lower().endswith(".toml"):
        return options.on
    whole = (beside / name.replace("\\", "/")).resolve()
    return whole.name if whole.parent == target.resolve().parent else whole.as_posix()


def _summary(result: Refined) -> str:
    flights = [f"{stage.start:.2f} to {stage.end:.2f} s" for stage in result.plan.stages if stage.kind == "flight"]
    off = f" It ends {result.shortfall:.2f} m from where the sketch does." * (result.shortfall > FAR)
    if not flights:
        return "It has no flight, so it was only cleaned up." + off
    lead_in = result.plan.sketch.lead_in
    late = f" It had no time to crouch, so it starts {lead_in:.2f} s later." * bool(lead_in)
    flown = f"It flies from {' and '.join(flights)}." if len(flights) < 4 else f"It has {len(flights)} flights."
    return flown + late + off


def _learn(options: argparse.Namespace) -> None:
    from gambol.refine import examples, finding, footing, learning, refining, stages
    from puppets.errors import GambolError

    sketch = _sketch(options.learn, options)
    name = Path(options.learn).name
    if sketch.keys:  # keys are no motion until they are refined
        with _progress(sketch) as progress:
            found = refining.refine(sketch, progress).examples(name)
    else:
        held = finding.find(sketch)
        found = examples.found_in(sketch, stages.split(sketch, held), footing.holds(sketch, held), name)
    if not found:
        raise GambolError(f"{options.learn}: it has no flight from feet to feet, so there is nothing to learn")
    assert sketch.file is not None
    path = learning.learn(found, sketch.file)
    say(f"Wrote {path}: {len(found)} example{'s' * (len(found) != 1)} from {options.learn}.")


@contextmanager
def _progress(sketch: Sketch) -> Iterator[Callable[[float], None] | None]:
    """A bar on a terminal; in a log, a few lines if the sketch is long."""
    if sys.stderr is not None and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Solving", total=1)
            yield lambda done: bar.update(task, completed=done)
        return
    shown = -1

    def log(done: float) -> None:
        nonlocal shown
        if int(done * 5) > shown:
            shown = int(done * 5)
            print(f"Solving: {done:.0%}", file=sys.stderr, flush=True)

    yield log if sketch.seconds > LONG and sys.stderr is not None else None
