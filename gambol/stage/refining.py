"""What `gambol refine` writes: the motion, a report, a better sketch, and examples to learn from."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import gaits
from gambol import atomic, formats
from gambol.model import takes
from gambol.refine import SKETCHES, examples, finding, footing, learning, stages
from gambol.refine.refining import Refined
from gambol.refine.report import report as report_of
from gambol.refine.rewriting import suggested
from gambol.refine.sketch import Sketch
from gambol.stage.sources import open_what
from gambol.stage.subject import Subject
from gambol.terminal import UsageError, plural
from puppets import GambolError, files
from puppets.paths import on_disk

FAR = 0.1  # metres from the sketch's end, past which the user is told


def save(
    what: str,
    output: Path | None = None,
    *,
    report: Path | None = None,
    suggest: str | None = None,
    fps: float | None = None,
    units: str = "m",
    **settings: Any,
) -> list[str]:
    """Write every file that is asked for, or none, and return their lines. An empty `suggest` rewrites the sketch."""
    (subject, sketch), fps = _open(what, settings), formats.rate(output, fps, 60)
    named = _suggestion_files(subject, sketch, suggest) | {"motion": output, "report": report}
    targets = {name: path for name, path in named.items() if path}
    with suppress(GambolError):  # refining needs no gait table, but the puppet's is an input too
        gaits.ranges(sketch.body.puppet)
    rewrites = [targets["sketch"]] if "backup" in targets else []
    with atomic.writing_all(list(targets.values()), rewrites) as temporaries:
        paths, result, told = dict(zip(targets, temporaries, strict=True)), subject.refined(), {}
        if output:
            take = takes.of_clip(result.motion.clip(fps))
            formats.writer(output.suffix)(take, paths["motion"], formats.UNITS[units])
            told["motion"] = f"{take.actor}, {take.frames:,} frames at {fps:g} a second. {_summary(result)}"
        if report:
            paths["report"].write_text(json.dumps(report_of(result), indent=2) + "\n", encoding="utf-8")
            told["report"] = "its stages, constraints and residuals."
        if "sketch" in paths:
            puppet = _puppet_named(sketch, targets["sketch"], subject.settings.get("on"))
            paths["sketch"].write_text(suggested(result.plan, puppet), "utf-8")
            told["sketch"] = f"the sketch with {len(result.plan.suggestions)} suggested poses."
        if "backup" in paths and sketch.file:
            paths["backup"].write_bytes(sketch.file.read_bytes())
            told["backup"] = "the sketch as it was."
    return [f"Wrote {targets[name]}: {line}" for name, line in told.items()]


def _open(what: str, settings: dict[str, Any]) -> tuple[Subject, Sketch]:
    subject = open_what(what, refine=True, **settings)
    subject.warn()
    assert subject.sketch
    return subject, subject.sketch


def _suggestion_files(subject: Subject, sketch: Sketch, suggest: str | None) -> dict[str, Path]:
    if suggest is None:
        return {}
    target, own = on_disk(suggest), sketch.file
    assert own is not None
    if suggest and target.suffix.lower() != ".toml":
        raise UsageError(f"--suggest: {suggest[-100:]!r} should end in .toml")
    if suggest and not (target.exists() and target.samefile(own)):
        return {"sketch": target}
    if not sketch.keys or own.parent == SKETCHES or "on" in subject.settings:
        raise UsageError(f"--suggest cannot write over {subject.name}; name a file, as in --suggest mine.toml")
    names = (own.with_name(f"{own.name}.bak{number or ''}") for number in range(10**6))
    return {"backup": next(name for name in names if not os.path.lexists(name)), "sketch": own}


def _puppet_named(sketch: Sketch, target: Path, on: str | None) -> str | None:
    """How a sketch at `target` must name its puppet, if not as the old one does."""
    name, beside = on, Path()
    if name is None and sketch.keys and sketch.file:
        name, beside = files.read(sketch.file).data["puppet"], sketch.file.parent
    if name is None or not name.lower().endswith(".toml"):
        return on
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


def learn(what: str, **settings: Any) -> str:
    """Add the jumps of a move or a BVH file to the user's examples, and return a line that says so."""
    (subject, sketch), name = _open(what, settings), Path(what).name
    if sketch.keys:  # keys are no motion until they are refined
        found = subject.refined().examples(name)
    else:
        held = finding.find(sketch)
        found = examples.found_in(sketch, stages.split(sketch, held), footing.holds(sketch, held), name)
    if not found:
        raise GambolError(f"{what}: it has no flight from feet to feet, so there is nothing to learn")
    assert sketch.file is not None
    return f"Wrote {learning.learn(found, sketch.file)}: {plural(len(found), 'example')} from {what}."
