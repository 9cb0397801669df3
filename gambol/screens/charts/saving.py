"""What `gambol chart` does: it picks the diagram that suits a WHAT, and saves it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gaits
from gambol import atomic
from gambol.model import takes
from gambol.model.show import gait_named
from gambol.model.snapshot import Source
from gambol.quantities import MAX_CHART_SECONDS, typed_speed
from gambol.screens.charts import comparison, lameness, momenta, paper, similarity, timeline
from gambol.screens.charts import speeds as speeds_chart
from gambol.screens.charts import stride as stride_chart
from gambol.stage.export import left_out, open_input
from gambol.stage.sources import Subject, What, open_what
from gambol.terminal import UsageError
from puppets import GambolError

Chart = tuple[Callable[..., None], str]  # what draws it on a figure, and what it shows

MAX_SPEEDS = 200
STANDING_SECONDS = 4
COMPARED_RATE = 1000  # frames a second, at most: a steady gait is cheap, and its bars should be even
COMPARED_STRIDES = 2  # of the slowest, on the time axis of steady gaits side by side


def chart(
    what: What,
    output: Path,
    *,
    speeds: Sequence[object] = (),
    actor: str | None = None,
    seconds: float | None = None,
    **settings: Any,
) -> str:
    """Draw `what` as a PNG or an SVG. Returns a line that says what was written."""
    if len(speeds) > MAX_SPEEDS:
        raise UsageError(f"--speed: {len(speeds):,} speeds are more than the limit of {MAX_SPEEDS}")
    speeds = list(dict.fromkeys(map(typed_speed, speeds)))
    if speeds:
        settings["speed"] = speeds[0]
    subject = open_input(what, **settings)
    own = subject.capture.puppet if subject.capture else subject.puppet
    alone = own is not None and subject.actor(actor) in (None, own.name)  # and not its rider
    with atomic.writing(output) as temporary:
        subject.announce()
        if len(speeds) > 1 and seconds:
            raise UsageError("--seconds goes with one speed, not with several")
        if len(speeds) > 1 and subject.lanes:
            if actor is not None:
                raise UsageError("--actor goes with one speed, not with several")
            paces: list[dict[str, Any]] = [settings | {"speed": speed} for speed in speeds]
            draw, remark = _of_lanes_at_speeds([open_what(what, **pace) for pace in paces])
        elif len(speeds) > 1:
            draw, remark = _of_speeds(subject, speeds)
        elif subject.lanes and actor is None:
            draw, remark = _of_lanes(subject, seconds)
        elif subject.sketch:
            name = Path(subject.name).stem
            draw = partial(momenta.draw, refined=subject.refined(), title=f"{paper.heading(name)}: momentum")
            remark = f"the momenta of {name}, as sketched and as refined."
        elif subject.clip:
            draw, remark = _of_clip(subject, actor, seconds)
        elif alone:
            draw, remark = (_of_capture if subject.capture else _of_puppet)(subject, seconds)
        else:
            draw, remark = _of_show(subject, actor, seconds)
        with paper.page(temporary) as figure:
            draw(figure)
    return f"Wrote {output}: {remark}".rstrip()


def _of_lanes(subject: Subject, seconds: float | None) -> Chart:
    """A lane that is not a puppet alone is played, and its first actor is charted."""
    strides = {lane: lane.stride() for lane in subject.lanes if lane.puppet}
    if not seconds and len(strides) == len(subject.lanes) <= lameness.MOST and _shows_lameness(list(strides.values())):
        columns = [(stride.puppet.name, stride) for stride in strides.values()]
        return partial(lameness.draw, columns=columns), f"the asymmetry of {subject.name}."
    sources = {lane: lane.source() for lane in subject.lanes if not lane.puppet}
    lengths = [COMPARED_STRIDES / stride.hz for stride in strides.values() if stride.hz]
    if not seconds:
        lengths += [_length(lane, source) for lane, source in sources.items()]
        seconds = max(lengths, default=STANDING_SECONDS)
    lanes = []
    for lane in subject.lanes:
        if lane in strides:
            take = takes.of_stride(strides[lane].puppet, strides[lane], *_sampling(seconds, COMPARED_RATE))
        else:
            take = takes.of_source(sources[lane], None, *_sampling(seconds))
        lanes.append(comparison.Compared(lane.label, take, lane.note))
    return partial(comparison.draw, lanes=lanes), f"{subject.name}, side by side over {seconds:.3g} s."


def _shows_lameness(strides: Sequence[gaits.Stride]) -> bool:
    """Whether one is lame, and all are in gaits whose two sides can be compared."""
    return any(stride.lame for stride in strides) and all(map(gaits.asymmetry, strides))


def _of_lanes_at_speeds(subjects: Sequence[Subject]) -> Chart:
    """`subjects` are the same lanes at each speed."""
    for lane in subjects[0].lanes:
        if lane.puppet is None:
            raise UsageError(f"several speeds are charted for puppets alone, and {lane.label} is no puppet")
    ordered = sorted(subjects, key=lambda subject: sum(lane.stride().speed for lane in subject.lanes))
    lanes = [
        similarity.Series(same[0].label, [lane.stride() for lane in same], [lane.note for lane in same])
        for same in zip(*(subject.lanes for subject in ordered), strict=True)
    ]
    return partial(similarity.draw, lanes=lanes), f"{subjects[0].name}, at {len(subjects)} speeds."


def _of_speeds(subject: Subject, speeds: Sequence[object]) -> Chart:
    if (puppet := subject.puppet) is None:
        raise UsageError(f"several speeds are charted for a puppet alone, and {subject.name} is no puppet")
    strides = sorted((subject.stride(speed=speed) for speed in speeds), key=lambda stride: stride.speed)
    gait = gait_named(puppet, subject.settings.get("gait"))
    return partial(
        speeds_chart.draw, puppet=puppet, strides=strides, gait=gait
    ), f"{puppet.name}, at {len(speeds)} speeds."


def _of_puppet(subject: Subject, seconds: float | None) -> Chart:
    stride = subject.stride()
    puppet = stride.puppet
    if stride.hz and not seconds:
        remark = f"{puppet.name}, one {stride.gait} stride at {stride.speed:.4g} m/s."
        if _shows_lameness([stride]):
            sound = gaits.stride(puppet, stride.speed, stride.gait, style=subject.settings.get("style"))
            columns = [(puppet.name, each) for each in ([stride] if sound.lame else [stride, sound])]
            return partial(lameness.draw, columns=columns), f"the asymmetry of {remark}"
        if stride.lame:
            remark += " Its two sides differ even when it is sound, so asymmetry is not charted; try a trot or a walk."
        return partial(stride_chart.draw, puppet=puppet, stride=stride), remark
    seconds = seconds or STANDING_SECONDS
    take = takes.of_stride(puppet, stride, *_sampling(seconds))
    title = f"{paper.heading(puppet.name)}: {paper.label(stride.gait)} at {stride.speed:.3g} m/s"
    return partial(timeline.draw, take=take, title=title), f"{puppet.name}, over {seconds:g} s."


def _of_show(subject: Subject, actor: str | None, seconds: float | None) -> Chart:
    source = subject.source()
    seconds = seconds or _length(subject, source)
    take = takes.of_source(source, subject.actor(actor, source), *_sampling(seconds))
    title = f"{paper.heading(source.title)}: {paper.label(take.actor)}"
    remark = f"{take.actor}, over {seconds:.4g} s. {left_out(source, actor)}"
    return partial(timeline.draw, take=take, title=title, with_momenta=not (subject.show or subject.lanes)), remark


def _length(subject: Subject, source: Source) -> float:
    """The seconds to chart when none are asked for. A clip's end at its last frame, before it starts again."""
    last_frame = 1 / subject.clip.fps if subject.clip else 0.0
    return max(subject.length(source, MAX_CHART_SECONDS) - last_frame, 0.1)


def _of_clip(subject: Subject, actor: str | None, seconds: float | None) -> Chart:
    assert subject.clip
    source, fps = subject.source(), subject.clip.fps
    frames = min(len(subject.clip), round((seconds or MAX_CHART_SECONDS) * fps) + 1)
    if frames < 2:
        raise GambolError("a chart is of motion, and needs two frames or more")
    take = takes.of_source(source, subject.actor(actor, source), frames, fps)
    draw = partial(timeline.draw, take=take, title=paper.heading(take.actor), with_momenta=True)
    return draw, f"{take.actor}, over {(frames - 1) / fps:.4g} s."


def _of_capture(subject: Subject, seconds: float | None) -> Chart:
    assert subject.capture
    capture, file, name = subject.capture, subject.capture.file, subject.capture.puppet.name
    frames = min(len(file), round((seconds or MAX_CHART_SECONDS) * file.fps) + 1)
    if frames < 2:
        raise GambolError(f"{file.path}: a chart needs two frames or more")
    title = paper.label(file.path.name) + f" on the {paper.label(name)}" * (capture.on is not None)
    draw = partial(timeline.draw, take=takes.of_clip(capture.motion(), frames), title=title, with_momenta=True)
    return draw, f"{name}, over {(frames - 1) / file.fps:.4g} s."


def _sampling(seconds: float, most: float = 120) -> tuple[int, float]:
    """Frames and their rate: about one to a pixel, from 30 a second, which catches a galloping foot, to `most`."""
    steps = round(min(max(1500, 30 * seconds), most * seconds))
    return steps + 1, steps / seconds
