"""The text that `gambol info` prints. It is ASCII but for users' names, so that any console shows it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import gaits
import puppets
from gambol.stage import facts as all_facts
from gambol.stage import models
from gambol.stage.directing import CHOSEN
from gambol.stage.facts import Facts
from gambol.stage.show_files import load_show
from gambol.stage.sources import What, open_what
from gambol.stage.subject import Subject
from gambol.terminal import UsageError, plural
from puppets import Puppet
from puppets.move import load_move, moves_of
from puppets.skeleton import GRAVITY

WIDTH = 100  # characters
FPS = 60
STRIDE_ROWS = (
    "",
    "mass",
    "hip height",
    "gait",
    "speed",
    "Froude number",
    "stride length",
    "stride rate",
    "duty factor",
)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _listing(words: Sequence[str]) -> list[str]:
    return textwrap.wrap(", ".join(words), WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def describe(what: What | None, fps: float | None = None, **settings: Any) -> tuple[Facts, Iterator[str]]:
    """The facts of `what`, or of all that is built in, and the same as text. `fps` counts a stride's frames."""
    if what is None:
        if fps is not None or any(value is not None for value in settings.values()):
            raise UsageError("say what to describe, as in 'gambol info horse --speed 3.5'")
        return (found := all_facts.built_in()), built_in(found)
    subject = open_what(what, **settings)
    subject.warn()
    return _described(subject, fps)


def _described(subject: Subject, fps: float | None) -> tuple[Facts, Iterator[str]]:
    found: Facts
    if subject.lanes and not subject.show:
        parts = [_described(lane, fps) for lane in subject.lanes]
        notes = [{"lane": lane.label, "note": lane.note} for lane in subject.lanes]
        found = {"name": subject.name, "lanes": [note | facts for note, (facts, _) in zip(notes, parts, strict=True)]}
        return found, lanes(found, [lines for _, lines in parts])
    if subject.sketch:  # refining changes none of its facts
        return _described(open_what(subject.name, on=subject.settings.get("on")), fps)
    if subject.capture:
        return (found := all_facts.of_capture(subject.capture)), capture(found)
    if subject.puppet:
        found = all_facts.of_puppet(subject.puppet)
        if fps is None and not subject.settings:
            return found, model(subject.puppet, found["model"]) if "model" in found else puppet(subject.puppet)
        steady = all_facts.of_stride(subject.stride(), fps or FPS)
        if subject.settings.get("rider"):
            rider = subject.steady().at(0.0).figures[1]
            steady |= {"seat": rider.seat} | ({"diagonal": rider.diagonal} if rider.diagonal else {})
        return found | {"stride": steady}, stride(subject.puppet.name, steady)
    if subject.own_clip:
        found = {"name": subject.own_clip.title, "seconds": subject.own_clip.seconds}
        found["clips"] = models.clip_names(subject.name)
        heading = f"{found['name']}, a clip of {found['seconds']:.3g} s. The model has these:"
        return found, iter([heading, *_listing(found["clips"])])
    if subject.move:
        return (found := all_facts.of_move(subject.move)), move(found)
    assert subject.show
    return (found := all_facts.of_show(subject.show)), show(found)


def built_in(facts: Facts) -> Iterator[str]:
    yield "Puppets"
    yield from _table([(name, ", ".join(gaits.ranges(puppets.load(name)))) for name in facts["puppets"]])
    yield ""
    yield "Shows"
    yield from _table([(name, ", ".join(role.name for role in load_show(name).roles)) for name in facts["shows"]])
    yield ""
    yield "Moves"
    yield from _table([(name, f"for the {load_move(name).puppet.name}") for name in facts["moves"]])
    yield "  With --on, each plays on other bodies too: 'gambol sit --on human'."
    yield ""
    yield "Sketches, for 'gambol refine'"
    yield from _listing(facts["sketches"])
    yield ""
    yield "Styles"
    yield from _table([(name, gaits.styles.load(name).about) for name in facts["styles"]])
    yield ""
    yield "Grounds"
    yield from _listing([*facts["grounds"], "a slope", "or a height map"])
    yield ""
    yield "'gambol NAME' plays a puppet, show or move, and 'gambol info NAME' describes it. Several go side by side."


def lanes(facts: Facts, texts: Sequence[Iterator[str]]) -> Iterator[str]:
    """A table of those that go steadily, a column each; then what there is to say of any others."""
    steady = [lane for lane in facts["lanes"] if "stride" in lane]
    yield f"Side by side: {facts['name']}"
    if steady:
        yield ""
        yield from _table(list(zip(STRIDE_ROWS, *map(_stride_column, steady), strict=True)))
    if noted := [lane for lane in facts["lanes"] if lane["note"]]:
        yield ""
        yield from (f"{lane['lane']}: {lane['note']}" for lane in noted)
    for lane, lines in zip(facts["lanes"], texts, strict=True):
        if "stride" not in lane:
            yield ""
            yield from lines


def _stride_column(lane: Facts) -> list[str]:
    """One lane's `STRIDE_ROWS`."""
    steady, height = lane["stride"], lane["hip_height"]
    froude = f"{steady['speed'] ** 2 / (GRAVITY * height):.2f}" if height else ""
    pace = [steady["gait"], f"{steady['speed']:.2f} m/s", froude, f"{steady['length']:.2f} m", f"{steady['hz']:.2f} Hz"]
    return [lane["lane"], f"{lane['mass']:.5g} kg", f"{height:.2f} m", *pace, f"{steady['duty']:.2f}"]


def puppet(body: Puppet) -> Iterator[str]:
    freedom = 6 + sum(len(joint.limits) for joint in body.joints[1:])
    yield f"{body.name}: a puppet of {body.mass:.5g} kg, with its hips {body.hip_height:.2f} m high"
    yield f"{plural(len(body.legs), 'leg')}, {plural(len(body.joints), 'joint')}, {freedom} degrees of freedom"
    yield ""
    yield from _gaits(body)
    yield ""
    rows: list[tuple[str, ...]] = [("joint", "parent", "flexion", "twist", "side bend", "kg")]
    for joint in body.joints:
        if not joint.name.startswith("right_"):
            limits = [f"{low:g} to {high:g}" for low, high in joint.limits] + [""] * (3 - len(joint.limits))
            parent = body.names[joint.parent] if joint.parent >= 0 else ""
            rows.append((joint.name, parent, *limits, f"{joint.mass:.3g}" if joint.mass else ""))
    yield from _table(rows)
    yield ""
    yield "Limits are in degrees from the rest pose. Each left joint has a right one to mirror it."


def model(body: Puppet, facts: Facts) -> Iterator[str]:
    yield f"{body.name}: a model with {facts['remarks']}"
    yield f"It weighs {body.mass:.3g} kg, and its hips are {body.hip_height:.2f} m high."
    yield (
        f"Its file has {plural(facts['bones'], 'bone')} and {plural(facts['triangles'], 'triangle')}, is read in "
        f"units of {facts['metres_per_unit']:.3g} m, has {_axis(facts['up'])} up, and faces most nearly "
        f"{_axis(facts['forward'])}."
    )
    yield ""
    yield from _gaits(body)
    yield ""
    parts = facts["parts"].items()
    rows = [(joint, first + f", and {len(more)} more" * bool(more)) for joint, (first, *more) in parts]
    yield from _table([("joint", "the bones that it moves"), *rows])
    yield ""
    if clips := [(name, f"{seconds:.3g} s") for name, seconds in facts["clips"].items()]:
        yield from _table([("its own clips, for --clip", ""), *clips])
    else:
        yield "It has no clips of its own."


def _axis(way: Sequence[float]) -> str:
    """The one that is nearest, such as `-Z`."""
    nearest = max(range(3), key=lambda axis: abs(way[axis]))
    return ("+" if way[nearest] > 0 else "-") + "XYZ"[nearest]


def _gaits(body: Puppet) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("gait", "m/s", "usual", "stride", "rate", "")]
    for gait, (slowest, fastest) in gaits.ranges(body).items():
        usual = gaits.stride(body, None, gait)
        figures = (
            f"{slowest:.2f} to {fastest:.2f}",
            f"{usual.speed:.2f}",
            f"{usual.length:.2f} m",
            f"{usual.hz:.2f} Hz",
        )
        note = "" if gait in gaits.natural(body) else "with --gait only"
        rows.append((gait, *(figures if fastest else ("0", "", "", "")), note))
    yield from _table(rows)
    if moves := moves_of(body):
        yield ""
        yield f"Moves: {', '.join(moves)}"


def style(facts: Facts) -> Iterator[str]:
    yield f"{facts['name']}: a style. {facts['about']}".rstrip()
    yield from _listing([f"{key}={value:g}" for key, value in facts["values"].items()] + ["stretch"] * facts["stretch"])
    yield ""


def stride(name: str, facts: Facts) -> Iterator[str]:
    if "style" in facts:
        yield from style(facts["style"])
    yield f"{name}: {facts['gait']} at {facts['speed']:.4g} m/s"
    if not facts["hz"]:
        return
    landings = sorted(facts["phases"].items(), key=lambda landing: landing[1])
    yield from _table(
        [
            ("stride length", f"{facts['length']:.3f} m"),
            ("stride rate", f"{facts['hz']:.3f} a second"),
            ("duty factor", f"{facts['duty']:.2f} of the stride on the ground"),
            ("footfalls", ", ".join(f"{leg.replace('_', ' ')} {phase:.2f}" for leg, phase in landings)),
            *((key, _words(facts[key]).replace("_", " ")) for key in CHOSEN if facts.get(key)),
            ("frames", f"{facts['frames']:.4g} a stride, at {facts['fps']:g} a second"),
            ("offset", f"{facts['offset']:.5f} m a frame"),
        ]
    )


def show(facts: Facts) -> Iterator[str]:
    ground = facts["ground"]
    ground = ground if isinstance(ground, str) else f"a slope of {ground['slope']:g} degrees"
    yield f"{facts['name']}: a show of {plural(len(facts['actors']), 'actor')} and {plural(len(facts['cues']), 'cue')}"
    if facts["lanes"]:
        yield "They go side by side, each in a lane of its own."
    yield f"Ground: {ground}. A film or export lasts {facts['seconds']:g} s unless told otherwise."
    yield ""
    rows = [("actor", "puppet", "at first")]
    for actor in facts["actors"]:
        doing = next((f"{key} {actor[key]}" for key in ("rides", "plays") if key in actor), None)
        start = doing or f"{actor['gait']} at {actor['speed']:.3g} m/s"
        start += "".join(f", {key} {_words(actor[key])}" for key in (*CHOSEN, "route") if key in actor)
        name = f"{actor['name']}_1 to _{actor['count']}" if "count" in actor else actor["name"]
        rows.append((name, actor["puppet"], start + f" ({actor['note']})" if "note" in actor else start))
    yield from _table(rows)
    if facts["cues"]:
        yield ""
        yield from _table([("at", "actor", "cue"), *(_cue(cue) for cue in facts["cues"])])


def _words(value: object) -> str:
    if isinstance(value, tuple):
        return f"by {plural(len(value), 'place')}" if value else "none"
    return " ".join(value) if isinstance(value, list) else f"{value:g}" if isinstance(value, float) else str(value)


def _cue(cue: Facts) -> tuple[str, str, str]:
    orders = [f"{key} {_words(value)}" for key, value in cue.items() if key not in ("at", "every", "actor")]
    again = f", then every {cue['every']:g} s" if "every" in cue else ""
    return f"{cue['at']:g} s{again}", cue["actor"], ", ".join(orders)


def move(facts: Facts) -> Iterator[str]:
    keys = plural(len(facts["keys"]), "key")
    yield f"{facts['name']}: a move for the {facts['puppet']}, with {keys} over {facts['seconds']:.3g} s"
    if facts["throw"] is not None:
        yield f"It throws a rider at {facts['throw']:.3g} s."
    yield ""
    yield "Keys, in seconds"
    yield from _listing([f"{time:.4g}" for time in facts["keys"]])
    if facts["joints"]:
        yield ""
        yield "Joints that it bends"
        yield from _listing(facts["joints"])


def _taken_for(body: Facts) -> str:
    if not body["legs"]:
        return (
            "It is taken for a hand."
            if body["kind"] == "hand"
            else f"No legs were found in it: {body['doubt'] or 'it names none'}."
        )
    limbs = plural(body["legs"], "leg") + f" and {plural(body['arms'], 'arm')}" * bool(body["arms"])
    kind = "a person" if body["kind"] == "person" else "an animal"
    if body["doubt"] or not body["forward"]:
        return f"It is taken for {kind} with {limbs}" + f", but {body['doubt']}" * bool(body["doubt"]) + "."
    return f"It is taken for {kind} with {limbs}, which at first faces most nearly {_axis(body['forward'])}."


def capture(facts: Facts) -> Iterator[str]:
    timing = f"{plural(facts['frames'], 'frame')} at {facts['fps']:.5g} a second, {facts['seconds']:.4g} s in all"
    if facts["format"] == "BAP":
        yield f"{facts['name']}: MPEG-4 body parameters, with {timing}"
        yield f"It holds a person's joint angles and no skeleton, and plays on the {facts['on']}; --on picks another."
        return
    yield f"{facts['name']}: a BVH file of {plural(len(facts['joints']), 'joint')}, with {timing}"
    yield _taken_for(facts["body"])
    hips = f", with its hips {facts['hip_height']:.2f} m high" * bool(facts["body"]["legs"])
    yield f"It is read in {facts['read_in']}, so it stands {facts['height']:.2f} m tall{hips}."
    if facts["guessed"]:
        yield "If that is wrong, give --like, --height, --file-units, --file-up, or a map file with --map."
    if facts["calibration_frame"]:
        yield "Its first frame is a calibration pose, which is not played."
    if parts := facts["body"]["parts"]:
        yield ""
        yield from _table([(part.replace("_", " "), ", ".join(joints)) for part, joints in parts.items()])
    yield ""
    rows: list[tuple[str, ...]] = [
        ("joint", "parent", "position", "rotation", f"drives the {facts['on']}'s" if facts["on"] else "taken for")
    ]
    for joint in facts["joints"]:
        axes = ("".join(word[0] for word in joint["channels"] if kind in word) for kind in ("position", "rotation"))
        rows.append((joint["name"], joint["parent"] or "", *axes, ", ".join(joint["matches"])))
    yield from _table(rows)
