"""What `gambol export WHAT -o lesson.html` does. A lesson is a list of named recordings, and plays the first."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import gaits
from gambol import atomic
from gambol.model.snapshot import Snapshot, Source
from gambol.screens.lesson import inlining
from gambol.screens.lesson.offer import offer
from gambol.screens.lesson.recorder import Recorder, Stock
from gambol.screens.lesson.tour import TIMELINE, tour
from gambol.screens.page import bodies, bridge, wire
from gambol.screens.page.scene import PageScene
from gambol.screens.player import FRAME
from gambol.stage.export import ALL, ExportOptions
from gambol.stage.sources import Subject, What, open_what
from gambol.terminal import plural, tracked
from puppets import GambolError

MOST_SECONDS, MOST_ACTORS = 300, 300
MOST_ACTOR_SECONDS = 1200  # the actors drawn times the seconds, with which the file and the browser's memory grow
QUICK_HZ = 1.5  # strides a second, from which a sparse recording has every frame, or the feet would slip


@dataclass(frozen=True, eq=False)
class RecordingPlan:
    """What to record: `seconds` of `source`; or a tour of its gaits, whose timeline then holds so many seconds."""

    source: Source
    seconds: float
    walkers: Sequence[Subject] = ()  # for a tour, each lane's puppet
    selected: int = 0  # the actor that the camera follows
    switches_gait: bool = True  # or the tour is only the stride that it begins in
    equal_size: bool | None = None  # of lanes; None leaves it to the camera
    sparse: bool = False  # every other frame is left to the spline, unless someone's stride is quick
    paused: bool = False  # when a cell first shows it


def save(what: What, output: Path, options: ExportOptions, **settings: Any) -> str:
    """Write `what` as a lesson. Returns a line that says what was written."""
    for flag in fields(options):
        if flag.name not in ("seconds", "actor") and getattr(options, flag.name) != flag.default:
            name = flag.name.replace("_", "-")
            raise GambolError(f"--{name} does not go with a .html file, which plays as the live page does")
    with atomic.writing(output) as temporary:
        made = plan(what, options.seconds, options.actor, **settings)
        size = temporary.write_bytes(lesson({made.source.title: made}).encode(errors="replace"))
    holds = "every gait" if made.walkers else f"{made.seconds:.4g} s"
    return f"Wrote {output}: {made.source.title}, {holds}, in {size / 1e6:.1f} MB. Open it in a browser."


def plan(what: What, seconds: float | None = None, actor: str | None = None, **settings: Any) -> RecordingPlan:
    """Open `what`, and refuse it if it is too much to record."""
    if every_gait := str(settings.get("gait")).lower() == ALL:
        del settings["gait"]
    subject = open_what(what, **settings)
    puppets = [each.puppet for each in subject.lanes or [subject]]
    walks = all(puppets) and any(gaits.natural(each)[1:] for each in puppets if each)
    if every_gait and not walks:
        raise GambolError(f"--gait all is every gait of puppets, and {subject.name} has none to switch between")
    if walks:
        settings["life"] = settings.get("life") or 0  # a show's own is taken out
        subject = open_what(what, **settings)
        if not subject.is_steady:
            raise GambolError("--life does not go with a lesson of puppets, whose strides loop exactly")
    subject.announce()
    source = subject.source()
    first, name = source.at(0.0), subject.actor(actor, source)
    name = next((herd.looks.names[0] for herd in first.herds if herd.name == name), name)
    selected = first.names.index(name) if name in first.names else 0
    if walks:
        return RecordingPlan(source, seconds or TIMELINE, subject.lanes or [subject], selected)
    refuse_too_much(first, seconds or source.seconds)
    return RecordingPlan(source, seconds or source.seconds, selected=selected)


def most_seconds(first: Snapshot) -> int:
    """That a lesson can hold of a show that begins so."""
    return min(MOST_ACTOR_SECONDS // _drawn(first), MOST_SECONDS)


def _drawn(first: Snapshot) -> int:
    return sum(len(lane.figures) + sum(bodies.capacity(lane.herds)) for lane in first.split())


def refuse_too_much(first: Snapshot, seconds: float) -> None:
    if len(first.names) > MOST_ACTORS:
        raise GambolError(
            f"a lesson holds at most {MOST_ACTORS} actors, not {len(first.names):,}; give a lower --count"
        )
    if seconds > (most := most_seconds(first)):
        drawn = plural(_drawn(first), "actor")
        raise GambolError(f"a lesson that draws {drawn} holds at most {most} s, not {seconds:g}; lower --seconds")


def lesson(plans: Mapping[str, RecordingPlan], kind: str = "lesson") -> str:
    """The page of that `kind`, with a recording of each plan under its name."""
    store = bytearray()
    stock = Stock(PageScene(bridge.Canvas()))
    recordings = [_record(name, each, stock, store) for name, each in plans.items()]
    index = wire.dumps({"stock": stock.whole, "recordings": recordings})
    return inlining.page(recordings[0]["offer"]["title"], index, bytes(store), kind)


def _record(name: str, plan: RecordingPlan, stock: Stock, store: bytearray) -> dict[str, Any]:
    recorder, maps = Recorder(plan.source, stock, plan.selected), None
    if plan.equal_size is not None:
        recorder.first["view"]["size"] = "equal" if plan.equal_size else "true"
    if plan.walkers:
        maps = tour(recorder, plan.walkers, plan.switches_gait)
    else:
        last = max(math.ceil(plan.seconds / FRAME - 1e-6) - 1, 0)
        for frame in tracked(range(last + 1)):
            is_slow = all(figure.hz < QUICK_HZ for figure in recorder.player.snapshot.figures)
            if not (plan.sparse and is_slow and frame % 2 and frame < last):
                recorder.record(frame * FRAME)
    return {
        "name": name,
        "offer": offer(recorder.first, switches_gait=bool(maps) and plan.switches_gait),
        "paused": plan.paused,
        "seconds": plan.seconds if maps else recorder.time + FRAME,
        "reels": [reel.packed(store) for reel in recorder.reels],
        "maps": maps,
        "notices": recorder.notices,
    }
