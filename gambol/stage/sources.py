"""From WHAT on the command line to something that a screen can play or a file can hold."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import gaits
import puppets
from gaits.styles import files as style_files
from gaits.terrain import FLAT
from gambol.model.commands import Command
from gambol.model.show import ActorSpec, Cue, Show, paced
from gambol.model.snapshot import ActorState, Snapshot, Source
from gambol.stage.show_files import SHOWS, load_show
from gambol.stage.stage import Stage
from gambol.stage.steering.entries import counted
from gambol.stage.styling import restyled, walker_for
from puppets import Clip, GambolError, Pose, Puppet, files
from puppets.errors import unknown
from puppets.loading.layers import SPECIES
from puppets.move import MOVES, Move, load_move
from puppets.performing import Performance, gesture
from puppets.pose import moved
from puppets.posing import facing, yaw
from puppets.rotations import slerp
from puppets.text import match

if TYPE_CHECKING:
    from gambol.capture.opening import Capture

PAUSE = 1.0  # seconds before a move plays again
FOLDERS = {"puppet": SPECIES, "show": SHOWS, "move": MOVES, "style": style_files.SHIPPED}
# The keys that tell the kinds of file apart.
KEYS = {
    "show": ("actor", "cue", "ground", "together", "obstacle", "paved"),
    "style": style_files.KEYS,  # before a move, as both may name a puppet
    "move": ("key", "puppet"),
    "puppet": ("based_on", "joint", "blob", "scale", "colour", "colours", "mass", "gaits", "leg", "arm", "seat"),
}


def open_source(
    what: str | Path,
    *,
    speed: float | None = None,
    gait: str | None = None,
    on: str | Path | None = None,
    froude: float | None = None,
    style: style_files.StyleLike | None = None,
    count: int | None = None,
) -> Source:
    """`what` is a puppet, a show or a move, by name or `.toml` file, or a `.bvh` file; `on` plays the last two.

    It may also be a style, in which `on` walks.
    """
    what, on, style = take_style(what, on, style)
    kind = _kind(what)
    if count is not None and kind not in ("show", "puppet"):
        raise GambolError(f"--count is the size of a herd, and {what} is a {kind}")
    if kind == "capture":
        from gambol.capture.opening import Capture

        return CaptureSource(Capture(what, None if on is None else puppets.load(on)))
    if speed is not None and froude is not None:
        raise GambolError("give a speed or a Froude number, not both")
    if on is not None and kind != "move":
        raise GambolError(f"--on names the puppet that plays a move or a BVH file, and {what} is a {kind}")
    if kind == "show":
        show = load_show(what)
    elif kind == "puppet":
        puppet = puppets.load(what)
        show = Show(puppet.name, (ActorSpec(puppet.name, puppet, puppet.colour, speed=None),))
    else:
        move = load_move(what, None if on is None else puppets.load(on))
        if speed is None and gait is None and froude is None and style is None:
            return MoveSource(move)
        name, every = move.puppet.name, move.seconds + (2 if move.is_gesture else 10)
        cue = Cue(1.0, Command(name, do=str(what)), every)
        show = Show(move.name, (ActorSpec(name, move.puppet, move.puppet.colour),), (cue,), seconds=every)
        show.move(str(what), move.puppet)  # read now, so that its cuts are known before it plays
    return Stage(restyled(paced(counted(show, count), speed, gait, froude), style))


def take_style(
    what: str | Path, on: str | Path | None, style: style_files.StyleLike | None
) -> tuple[str | Path, str | Path | None, style_files.StyleLike | None]:
    """The same three, but with a style that was given as `what` moved to its own place, and a puppet in its stead."""
    if _kind(what) != "style":
        return what, on, style
    if style is not None:
        raise GambolError(f"{what} is a style itself, and takes no --style; to mix two, use 'blend' in a style file")
    return walker_for(what, on), None, what


def captures_in(source: Source) -> list[Capture]:
    """The BVH files that a show's actors play."""
    roles = source.show.roles if isinstance(source, Stage) else ()
    return [role.plays.capture for role in roles if role.plays]


def cuts_in(source: Source) -> Sequence[str]:
    """A sentence for each angle that a limit has cut in the moves that `source` plays."""
    return source.show.cuts if isinstance(source, Stage) else source.cuts if isinstance(source, MoveSource) else ()


def lone_puppet(what: str | Path) -> Puppet | None:
    """The puppet, if `what` is a puppet's name or file."""
    return puppets.load(what) if _kind(what) == "puppet" else None


def _kind(what: str | Path) -> str:
    text = str(what)
    if text.lower().endswith(".bvh"):
        return "capture"
    if not text.lower().endswith(".toml"):
        kinds = {name: kind for kind, folder in FOLDERS.items() for name in files.built_in(folder)}
        if name := match(text, kinds):
            return kinds[name]
        if Path(text).suffix or "/" in text or "\\" in text:
            raise GambolError(f"{text[:200]!r} is not a .toml or .bvh file: give a puppet, a show or a move")
        raise GambolError(unknown("puppet, show or move", text, kinds))
    document = files.read(what)
    votes = {kind: len(document.data.keys() & keys) for kind, keys in KEYS.items()}
    if any(votes.values()):
        return max(votes, key=lambda kind: votes[kind])
    for key in sorted(document.data.keys() - {"format"}):
        raise document.fault((key,), unknown("key", key, [name for keys in KEYS.values() for name in keys]))
    raise document.fault((), "it is empty: a show has [[actor]], a move [[key]], and a puppet joints or 'based_on'")


class _Recording:
    """A source that is a function of time alone, and takes no orders."""

    title: str

    def send(self, command: Command) -> None:
        if command.steer != 0:  # letting go of a key asks for nothing
            raise GambolError(f"{self.title} only plays; open a puppet or a show to steer it")

    def restart(self) -> None:
        """There is no state to forget."""


class MoveSource(_Recording):
    """A move from its first key on, as it is written; after a pause it plays again from where it ended."""

    def __init__(self, move: Move) -> None:
        self.title, self.seconds = move.name, move.seconds + gaits.STEP
        self._move, self.cuts = move.from_rest(), move.cuts
        self._playing = Performance(self._move, move.puppet.rest)

    def at(self, time: float) -> Snapshot:
        move, puppet = self._move, self._move.puppet
        rounds, when = divmod(time + move.lead_in, move.seconds + PAUSE)
        pose = gesture(move, when, puppet.rest) if move.is_gesture else self._playing.at(when)
        # On the ground as a complex plane, z + ix, the rounds' travels are a geometric series.
        x, _, z, turn, _ = move.path[-1]
        spin = np.exp(1j * np.radians(turn))
        travel = (z + 1j * x) * (rounds if abs(spin - 1) < 1e-9 else (spin**rounds - 1) / (spin - 1))
        turned, pivot = yaw(rounds * turn), puppet.places[0]
        pose = moved(pose, turned, pivot - turned @ pivot + [travel.imag, 0, travel.real])
        heading = rounds * turn + float(move.values(when)[0][3])
        doing = move.name if when <= move.seconds else "stand"
        return Snapshot(
            time, (ActorState(puppet.name, pose, puppet.colour, doing, self._playing.contacts(when), heading),), FLAT
        )


class CaptureSource(_Recording):
    """A BVH file, over and over."""

    def __init__(self, capture: Capture) -> None:
        from gambol.capture.playing import Playback

        self._playback, self._colour = Playback(capture, capture.puppet.name), capture.puppet.colour
        self.title, self.seconds = capture.file.path.stem, self._playback.seconds

    def at(self, time: float) -> Snapshot:
        return Snapshot(time, (self._playback.figure(time, self._colour),), FLAT, tuple(self._playback.footfalls(time)))


class ClipSource(_Recording):
    """A clip, over and over. Between its frames it is interpolated, so slow motion is smooth."""

    def __init__(self, clip: Clip) -> None:
        if not isinstance(clip, Clip) or not len(clip):
            raise GambolError("there is nothing to show: give a Clip of at least one pose")
        self.title, self.seconds, self._clip = clip.puppet.name, clip.seconds, clip
        self._heading = facing(clip.poses.local[:, 0, :, 2].mean(0))

    def at(self, time: float) -> Snapshot:
        clip, puppet = self._clip, self._clip.puppet
        frames = time * clip.fps
        whole = math.floor(frames + 1e-6)
        first, share = whole % len(clip), max(frames - whole, 0.0)
        a, b = clip[first], clip[min(first + 1, len(clip) - 1)]
        shifts = None if a.shifts is None or b.shifts is None else a.shifts + share * (b.shifts - a.shifts)
        scale = None if a.scale is None or b.scale is None else a.scale + share * (b.scale - a.scale)
        pose = Pose(puppet, slerp(a.local, b.local, share), a.root + share * (b.root - a.root), shifts, scale)
        heights = pose.positions[:, 1]
        contacts = tuple(bool(min(heights[leg.toe], heights[leg.heel or leg.toe]) < 0.002) for leg in puppet.legs)
        travel = b.root - clip[max(min(first, len(clip) - 2), 0)].root
        speed = float(np.hypot(travel[0], travel[2]) * clip.fps)
        return Snapshot(
            time, (ActorState(puppet.name, pose, puppet.colour, "clip", contacts, self._heading, speed),), FLAT
        )
