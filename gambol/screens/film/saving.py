"""What `gambol film` does: an MP4, a GIF, a still or a contact sheet, with no window."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PIL import Image

from gambol import atomic, terminal
from gambol.model.snapshot import Source
from gambol.quantities import MAX_SECONDS
from gambol.scene import framing
from gambol.scene.look import Look
from gambol.screens import defaults
from gambol.screens.film import gif, making, mp4
from gambol.screens.film.sheet import Sheet
from gambol.screens.film.steady import Steady
from gambol.screens.rig import rig_for
from gambol.stage.export import frame_count, loop_remark
from gambol.stage.sources import What, open_what
from puppets import GambolError

GIF_SIZE = (640, 360)
FPS = {".mp4": 30.0, ".gif": 25.0, ".png": 30.0}
LOOP_GIF_FPS = 50.0


@dataclass(frozen=True)
class FilmOptions:
    """The flags of `gambol film`."""

    seconds: float | None = None
    fps: float | None = None
    loop: bool = False
    start: float = 0.0
    sheet: int | None = None
    view: str | None = None
    actor: str | None = None
    look: str = "skin"
    sides: bool = False
    readout: bool = False
    screen: str | None = None
    size: tuple[int, int] | None = None
    walls: str | None = None
    stereo: str | None = None


def film(what: What, output: Path, options: FilmOptions, **settings: Any) -> str:
    """Render `what` as the suffix of `output` says. Returns a line that says what was written."""
    kind, subject = output.suffix.lower(), open_what(what, **settings)
    _refuse_clashes(options, kind)
    fps, remark = options.fps or (LOOP_GIF_FPS if kind == ".gif" and options.loop else FPS[kind]), ""
    if kind == ".gif":
        if abs(gif.rate(fps) - fps) > 1e-9:
            remark = f" A GIF cannot play {fps:g} frames a second; that is the nearest rate that it can."
        fps = gif.rate(fps)
    look = Look(options.look, options.sides, grain=float(kind != ".gif" or options.loop))
    rig = rig_for(options.screen, options.walls, options.stereo)
    size = options.size or rig.size(GIF_SIZE if kind == ".gif" else defaults.SIZE)
    with atomic.writing(output) as path:
        if options.loop:
            subject.refuse_loop()
        subject.announce()
        stride = subject.stride(fps if options.loop else None) if options.loop or subject.is_steady else None
        source: Source = Steady(stride) if stride else subject.source()
        if stride and options.loop:
            source.seconds = stride.seconds
            if stride.length:  # the marks on the ground repeat after a stride
                look = replace(look, period=stride.length / max(round(stride.length / look.period), 1))
            remark += f" {loop_remark(stride)}" * bool(stride.hz)
        view, actor = options.view or ("side" if options.sheet else "follow"), subject.actor(options.actor, source)
        with terminal.bars() as bar:
            shoot = making.Shoot(source, fps, view, actor, rig, look, options.readout, bar)
            if options.sheet:
                source.seconds = options.seconds or subject.length(source, MAX_SECONDS)
                title = _sheet(shoot, path, options.size, options.sheet, options.start, options.seconds)
                made = f"{terminal.plural(options.sheet, 'frame')} of {title}"
            elif kind == ".png":
                with making.studio() as renderer:
                    Image.fromarray(shoot.still(renderer, size, options.start)).save(path, "PNG")
                made = f"{size[0]}x{size[1]}, at {options.start:g} s"
            else:
                made = _movie(shoot, path, size, options.start, options.seconds or subject.length(source, MAX_SECONDS))
    return f"Wrote {output}: {made}.{remark}"


def _refuse_clashes(options: FilmOptions, kind: str) -> None:
    if options.sheet and kind != ".png":
        raise GambolError(f"--sheet makes one picture, so the output should end in .png, not {kind}")
    if kind == ".png" and (options.loop or (options.seconds and not options.sheet)):
        flag = "--loop" if options.loop else "--seconds"
        raise GambolError(f"{flag} does nothing for one PNG: --start S picks its moment, and --sheet N shows several")
    if options.sheet and (options.screen == "cave" or options.walls or options.stereo or options.readout):
        raise GambolError("--sheet is a plain drawing, and takes no --screen cave, --walls, --stereo or --readout")
    if options.view in ("orbit", "rider") and (options.sheet or options.loop):
        flag = "--sheet" if options.sheet else "--loop"
        raise GambolError(f"{flag} needs a camera that keeps pace: --view follow, side, front or top")


def _sheet(
    shoot: making.Shoot, path: Path, size: tuple[int, int] | None, count: int, start: float, seconds: float | None
) -> str:
    """`count` frames over `seconds`, or else over one stride. Returns the sheet's title."""
    source, actor = shoot.source, shoot.selected
    first = source.at(start)
    mover = framing.carrier(first, first.actor(actor))
    if seconds is None and mover.hz and not mover.gait.startswith("stand"):
        times = [start + number / count / mover.hz for number in range(count)]
        labels = [f"{100 * number / count:.0f} %" for number in range(count)]
        lead = f", {mover.lead} lead" if mover.lead else ""
        stride = f"{mover.speed:.2f} m/s, a stride of {mover.stride:.2f} m in {1 / mover.hz:.2f} s"
        title = f"{mover.name}: {mover.gait}{lead}, {stride}"
    else:
        span = seconds or (source.seconds if isinstance(source, Steady) else max(source.seconds - start, 1.0))
        times = [start + span * number / count for number in range(count)]
        labels = [f"{time:.2f} s" for time in times]
        title = mover.name if source.title == mover.name else f"{source.title}: {mover.name}"
    with making.studio() as renderer:
        Sheet([source.at(time) for time in times], actor, shoot.view, size).paint(renderer, shoot.look, title, labels)
        Image.fromarray(renderer.read()).save(path, "PNG")
    return title


def _movie(shoot: making.Shoot, path: Path, size: tuple[int, int], start: float, seconds: float) -> str:
    # Both ends are rounded, not the length, so that a piece begins on the frame after the one before it ends.
    first, last = (round(time * shoot.fps + 1e-6) for time in (start, start + seconds))
    frames = range(first, max(last, first + 1))
    frame_count(start + seconds, shoot.fps)
    if path.suffix.lower() == ".mp4":
        mp4.check(size)
    elif len(frames) > (most := gif.MAX_PIXELS // (size[0] * size[1])):
        limit = f"a GIF of {size[0]}x{size[1]} may have {most:,} frames, not {len(frames):,}"
        raise GambolError(f"{limit}; ask for fewer --seconds, a smaller --size or an MP4")
    with making.studio() as renderer:
        shots = shoot.frames(renderer, size, frames)
        if path.suffix.lower() == ".mp4":
            mp4.write(path, shots, size, shoot.fps)
        else:
            gif.write(path, (pixels for pixels, _ in shots), shoot.fps, shoot.bar("Packing", len(frames)))
    return f"{size[0]}x{size[1]}, {terminal.plural(len(frames), 'frame')} at {shoot.fps:.4g} a second"
