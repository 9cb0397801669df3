"""From a source and a few settings to a file."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from PIL import Image

from gambol.model.snapshot import Source
from gambol.scene import framing
from gambol.scene.look import Look
from gambol.screens import hoofbeats, picture
from gambol.screens.film import gif, mp4
from gambol.screens.film.reel import Reel
from gambol.screens.film.sheet import Sheet
from gambol.screens.film.steady import Steady
from gambol.screens.gl import context
from gambol.screens.gl.renderer import Renderer
from gambol.screens.rig import CameraRig
from puppets.rotations import Array

Bar = Callable[[str, int], Callable[[], None]]  # from a task's name and length to what counts one step of it


def no_bar(name: str, total: int) -> Callable[[], None]:
    return lambda: None


@dataclass(frozen=True, eq=False)
class Shoot:
    source: Source
    fps: float
    view: str = "follow"
    actor: str | None = None
    rig: CameraRig = field(default_factory=CameraRig)
    look: Look = field(default_factory=Look)
    readout: bool = False
    bar: Bar = no_bar

    def reel(self, size: tuple[int, int], frame: int) -> Reel:
        """Wound on to `frame`."""
        reel = Reel(self.source, self.fps, self.view, self.rig.aspect(size), self.actor, self.readout)
        reel.player.sides, reel.player.skeleton = self.look.sides, self.look.body == "skeleton"
        if frame:
            reel.wind(frame, self.bar("Winding on", frame))
        return reel

    def picture(self, renderer: Renderer, reel: Reel, size: tuple[int, int]) -> Array:
        words = replace(reel.player.readout(), hint="") if self.readout else None
        picture.paint(renderer, size, reel.player, self.rig, self.look, words)
        return renderer.read()

    def frames(self, renderer: Renderer, size: tuple[int, int], frames: range) -> Iterator[tuple[Array, Array]]:
        """Each picture, with the samples that sound until the next."""
        reel = self.reel(size, frames.start)
        tick = self.bar("Filming", len(frames))
        for frame in frames:
            pixels = self.picture(renderer, reel, size)
            reel.wind(frame + 1)
            first, last = (round(each / self.fps * hoofbeats.RATE) for each in (frame, frame + 1))
            yield pixels, hoofbeats.mixed(reel.beats, first, last - first)
            tick()


@contextmanager
def studio() -> Iterator[Renderer]:
    """A renderer with no window."""
    made = context.offscreen()
    try:
        yield Renderer(made)
    finally:
        made.release()


def looping(look: Look, length: float) -> Look:
    """The same look, with marks on the ground that repeat after a stride of `length`."""
    return replace(look, period=length / max(round(length / look.period), 1)) if length else look


def still(shoot: Shoot, path: Path, size: tuple[int, int], time: float) -> None:
    with studio() as renderer:
        reel = shoot.reel(size, math.floor(time * shoot.fps + 1e-9))
        if time - reel.player.snapshot.time > 1e-9:
            reel.move(time)
        Image.fromarray(shoot.picture(renderer, reel, size)).save(path, "PNG")


def movie(shoot: Shoot, path: Path, size: tuple[int, int], frames: range, colours: int = 255) -> None:
    """A GIF or an MP4, by the suffix of `path`."""
    with studio() as renderer:
        shots = shoot.frames(renderer, size, frames)
        if path.suffix.lower() == ".mp4":
            mp4.write(path, shots, size, shoot.fps)
        else:
            gif.write(path, (pixels for pixels, _ in shots), shoot.fps, shoot.bar("Packing", len(frames)), colours)


def sheet(
    shoot: Shoot, path: Path, size: tuple[int, int] | None, count: int, start: float, seconds: float | None
) -> str:
    """`count` frames over `seconds`, or else over one stride. Returns the sheet's title."""
    source = shoot.source
    with studio() as renderer:
        actor = shoot.reel((16, 9), 0).player.selected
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
        layout = Sheet([source.at(time) for time in times], actor, shoot.view, size)
        layout.paint(renderer, shoot.look, title, labels)
        Image.fromarray(renderer.read()).save(path, "PNG")
    return title
