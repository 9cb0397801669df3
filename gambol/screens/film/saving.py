"""What `gambol film` does: an MP4, a GIF, a still or a contact sheet, with no window."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from gambol import atomic, terminal
from gambol.model.snapshot import Snapshot, Source
from gambol.quantities import MAX_FPS, MAX_SECONDS
from gambol.scene import framing
from gambol.scene.camera import lane_of, suits_true_size
from gambol.scene.look import Look
from gambol.scene.readout import remarks
from gambol.screens import defaults
from gambol.screens.film import gif, looping, making, mp4
from gambol.screens.film.sheet import Sheet, first_beat, paint_rows
from gambol.screens.rig import rig_for
from gambol.stage.export import frame_count, loop_remark, open_input, own_rate
from gambol.stage.sources import Subject, What
from gambol.stage.steady import Steady, steady_lanes
from puppets import GambolError

GIF_SIZE = (640, 360)
FPS = {".mp4": 30.0, ".gif": 25.0, ".png": 30.0}
LOOP_GIF_FPS = 50.0
LANDED = 0.001  # seconds after its landing by which a foot is surely down


@dataclass(frozen=True)
class FilmOptions:
    """The flags of `gambol film`."""

    seconds: float | None = None
    fps: float | None = None
    loop: bool = False
    start: float = 0.0
    slow: float = 1.0
    sheet: int | None = None
    view: str | None = None
    actor: str | None = None
    look: str = "skin"
    sides: bool = False
    readout: bool = False
    equal_size: bool | None = None  # unasked, as suits the lanes
    screen: str | None = None
    size: tuple[int, int] | None = None
    walls: str | None = None
    stereo: str | None = None


def film(what: What, output: Path, options: FilmOptions, **settings: Any) -> str:
    """Render `what` as the suffix of `output` says. Returns a line that says what was written."""
    kind, subject = output.suffix.lower(), open_input(what, **settings)
    _refuse_clashes(options, kind)
    usual = LOOP_GIF_FPS if kind == ".gif" and options.loop else FPS[kind]
    fps, remark = options.fps or min(own_rate(subject) or usual, MAX_FPS), ""
    if kind == ".gif":
        if abs(gif.rate(fps) - fps) > 1e-9:
            remark = f" A GIF cannot play {fps:g} frames a second; that is the nearest rate that it can."
        fps = gif.rate(fps)
    look = Look(options.look, options.sides, grain=float(kind != ".gif" or options.loop))
    rig = rig_for(options.screen, options.walls, options.stereo)
    size = options.size or rig.size(GIF_SIZE if kind == ".gif" else defaults.SIZE)
    with atomic.writing(output) as path:
        subject.announce()
        if options.loop:
            source = looping.loop_of(subject, fps * options.slow)
            periods = [looping.ground_period(lane, source.seconds, look.period) for lane in steady_lanes(source)]
            remark += _loop_remark(source)
        else:
            source, periods = subject.steady() if subject.is_steady else subject.source(), []
        view, actor = options.view or ("side" if options.sheet else "follow"), subject.actor(options.actor, source)
        true_size = suits_true_size(source.at(0.0)) if options.equal_size is None else not options.equal_size
        seconds = options.seconds or _rest_of_clip(subject, options.start)
        with terminal.bars() as bar:
            shoot = making.Shoot(
                source, fps, view, actor, rig, look, options.readout, bar, true_size, tuple(periods), options.slow
            )
            if options.sheet:
                source.seconds = seconds or subject.length(source, MAX_SECONDS)
                title = _sheet(shoot, path, options.size, options.sheet, options.start, seconds)
                made = f"{terminal.plural(options.sheet, 'frame')} of {title}"
            elif kind == ".png":
                with making.studio() as renderer:
                    Image.fromarray(shoot.still(renderer, size, options.start)).save(path, "PNG")
                made = f"{size[0]}x{size[1]}, at {options.start:g} s"
            else:
                made = _movie(shoot, path, size, options.start, seconds or subject.length(source, MAX_SECONDS))
    return f"Wrote {output}: {made}.{remark}"


def _rest_of_clip(subject: Subject, start: float) -> float | None:
    """The seconds that are left of a clip after `start`. Anything else goes on for as long as it is filmed."""
    if not subject.clip or len(subject.clip) == 1:
        return None
    if start >= subject.clip.seconds:
        raise GambolError(f"--start {start:g} is past the end of the clip, which lasts {subject.clip.seconds:.4g} s")
    return min(subject.clip.seconds - start, MAX_SECONDS)


def _loop_remark(source: Source) -> str:
    if isinstance(source, Steady):
        return f" {loop_remark(source.stride)}" * bool(source.stride.hz)
    parts = []
    for lane, own in zip(source.at(0.0).lanes, steady_lanes(source), strict=True):
        strides = terminal.plural(round(source.seconds * own.stride.hz), "stride")
        parts.append(f"{strides} of {lane.name} at {own.stride.speed:.2f} m/s")
    return f" The loop is {', '.join(parts)}."


def _refuse_clashes(options: FilmOptions, kind: str) -> None:
    if options.sheet and kind != ".png":
        raise GambolError(f"--sheet makes one picture, so the output should end in .png, not {kind}")
    if kind == ".png" and (options.loop or (options.seconds and not options.sheet)):
        flag = "--loop" if options.loop else "--seconds"
        raise GambolError(f"{flag} does nothing for one PNG: --start S picks its moment, and --sheet N shows several")
    if kind == ".png" and options.slow != 1:
        raise GambolError("--slow is for a GIF or an MP4; in a PNG, --sheet N shows a stride as finely as you like")
    if options.sheet and (options.screen == "cave" or options.walls or options.stereo or options.readout):
        raise GambolError("--sheet is a plain drawing, and takes no --screen cave, --walls, --stereo or --readout")
    if options.view in ("orbit", "rider") and (options.sheet or options.loop):
        flag = "--sheet" if options.sheet else "--loop"
        raise GambolError(
            f"{flag} needs a camera that keeps pace: --view follow, side, left, right, front, rear or top"
        )


def _sheet(
    shoot: making.Shoot, path: Path, size: tuple[int, int] | None, count: int, start: float, seconds: float | None
) -> str:
    """`count` frames over `seconds`, or else over one stride; a row for each lane. Returns the sheet's title."""
    source, selected = shoot.source, shoot.selected
    first = source.at(start)
    lane, actor = lane_of(first, selected)
    actors = [actor if number == lane else 0 for number in range(len(first.split()))]
    span = seconds or (source.seconds if steady_lanes(source) else max(source.seconds - start, 1.0))
    plans = [_plan(source, n, part, actors[n], count, span, not seconds) for n, part in enumerate(first.split())]
    moments = {time: source.at(time) for time in sorted({time for plan in plans for time in plan.times})}
    sheets = [
        Sheet([moments[time].split()[number] for time in plan.times], own, shoot.view, size)
        for number, (plan, own) in enumerate(zip(plans, actors, strict=True))
    ]
    with making.studio() as renderer:
        if first.lanes:
            title = ", ".join(each.name for each in first.lanes)
            titles = [
                " · ".join(filter(None, [each.name + plan.pace, each.note]))
                for each, plan in zip(first.lanes, plans, strict=True)
            ]
            paint_rows(renderer, sheets, shoot.look, titles, [plan.labels for plan in plans], size, shoot.true_size)
        else:
            (plan,) = plans
            title = plan.name + plan.pace if plan.pace or source.title == plan.name else f"{source.title}: {plan.name}"
            sheets[0].paint(renderer, shoot.look, title, plan.labels)
        Image.fromarray(renderer.read()).save(path, "PNG")
    return title


class _Plan(NamedTuple):
    """The frames of one actor's sheet."""

    times: list[float]
    labels: list[str]
    name: str
    pace: str = ""  # to follow its name in a title


def _plan(source: Source, lane: int, first: Snapshot, actor: int, count: int, span: float, by_stride: bool) -> _Plan:
    """`first` is that lane at the start."""
    mover, shares = framing.carrier(first, first.actor(actor)), [number / count for number in range(count)]
    if not (by_stride and mover.hz and not mover.gait.startswith("stand")):
        times = [first.time + span * share for share in shares]
        return _Plan(times, [f"{time:.2f} s" for time in times], mover.name)
    lead, more = f", {mover.lead} lead" if mover.lead else "", remarks(first, mover)
    travel = f"{mover.speed:.2f} m/s, a stride of {mover.stride:.2f} m" if mover.stride else "on the spot, once"
    pace = f": {mover.gait}{lead}, {travel} in {1 / mover.hz:.2f} s"
    pace += f" · {more}" * bool(more)
    begin = first.time or _opening(source, lane, actor, 1 / mover.hz)
    times = [begin + share / mover.hz for share in shares]
    return _Plan(times, [f"{100 * share:.0f} %" for share in shares], mover.name, pace)


def _opening(source: Source, lane: int, actor: int, period: float) -> float:
    """The time of an actor's first beat. It is found by playing one stride, after which `source` starts again."""
    later = source.at(period + LANDED).split()[lane]
    source.restart()
    return (period + LANDED + first_beat(framing.carrier(later, later.actor(actor))) + LANDED) % period


def _movie(shoot: making.Shoot, path: Path, size: tuple[int, int], start: float, seconds: float) -> str:
    # Both ends are rounded, not the length, so that a piece begins on the frame after the one before it ends.
    first, last = (round(time * shoot.rate + 1e-6) for time in (start, start + seconds))
    frames = range(first, max(last, first + 1))
    frame_count(start + seconds, shoot.rate)
    if path.suffix.lower() == ".mp4":
        mp4.check(size)
    elif len(frames) > (most := gif.MAX_PIXELS // (size[0] * size[1])):
        limit = f"a GIF of {size[0]}x{size[1]} may have {most:,} frames, not {len(frames):,}"
        raise GambolError(
            f"{limit}; ask for fewer --seconds, {'less --slow, ' * (shoot.slow > 1)}a smaller --size or an MP4"
        )
    with making.studio() as renderer:
        shots = shoot.frames(renderer, size, frames)
        if path.suffix.lower() == ".mp4":
            mp4.write(path, shots, size, shoot.fps)
        else:
            gif.write(path, (pixels for pixels, _ in shots), shoot.fps, shoot.bar("Packing", len(frames)))
    slowed = f": {len(frames) / shoot.rate:.3g} s, slowed to {len(frames) / shoot.fps:.3g} s" * (shoot.slow > 1)
    return f"{size[0]}x{size[1]}, {terminal.plural(len(frames), 'frame')} at {shoot.fps:.4g} a second{slowed}"
