"""A sketch, read from a move file or a BVH file and sampled on the solver's grid."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import make_interp_spline
from scipy.ndimage import median_filter

from gambol.formats import RECORDED
from gambol.refine import SKETCHES, parts
from gambol.refine.parts import BodyPart
from puppets import Clip, GambolError, Puppet, files
from puppets.dynamics.body import Body
from puppets.filters import stiff_curve
from puppets.move import Move, MoveFile, load_move
from puppets.rotations import Array
from puppets.sketching import ConstraintEntry, FenceEntry, Settings

if TYPE_CHECKING:
    from gambol.capture.opening import Hints

MIN_SECONDS, MAX_SECONDS = 0.1, 20
MAX_NODES = 1000
LEAST_STEPS = 8
TOLERANCE = 0.045  # sizes
JITTERY = 0.012  # sizes of noise in a toe, averaged over a beat, that get the most smoothing
STEP = 0.08  # beats from node to node: a fortieth of a second for a man


@dataclass(frozen=True, eq=False)
class Sketch:
    """Node i is at time (i − 1) × step: a spare node at each end gives the first and last moments a velocity."""

    name: str  # as messages call it
    body: Body
    step: float
    rows: Array  # (node, coordinate)
    trust: Array  # (node,) how much of the sketch's own velocities to keep: none of a rough one, all of a gait
    parts: tuple[BodyPart, ...]  # that may be found constrained
    settings: Settings
    keys: tuple[float, ...] = ()  # their times; captured motion has none
    locks: tuple[float, ...] = ()
    stated: tuple[tuple[BodyPart, ConstraintEntry], ...] = ()
    fences: tuple[FenceEntry, ...] = ()
    lead_in: float = 0.0  # seconds of standing that were put before the sketch's own time 0
    file: Path | None = field(default=None, repr=False)
    cuts: tuple[str, ...] = ()  # a sentence for each angle of its keys that a limit has cut

    @property
    def times(self) -> Array:
        return (np.arange(len(self.rows)) - 1) * self.step

    @property
    def seconds(self) -> float:
        return (len(self.rows) - 3) * self.step

    @property
    def tolerance(self) -> float:
        return self.settings.tolerance or TOLERANCE * self.body.size

    def node(self, time: float) -> int:
        return min(max(round(time / self.step) + 1, 1), len(self.rows) - 2)

    def steps(self, beats: float) -> int:
        """How many steps last so many of the body's beats; at least one."""
        return max(round(beats * self.body.beat / self.step), 1)

    def at(self, times: ArrayLike) -> Array:
        return np.column_stack([np.interp(np.asarray(times), self.times, column) for column in self.rows.T])

    def padded(self, before: int, after: int) -> Sketch:
        """With its first and last poses held for so many steps more."""
        late = before * self.step
        return replace(
            self,
            rows=np.pad(self.rows, ((before, after), (0, 0)), "edge"),
            trust=np.pad(self.trust, (before, after), "edge"),
            keys=tuple(time + late for time in self.keys),
            locks=tuple(time + late for time in self.locks),
            lead_in=self.lead_in + late,
        )


def names() -> list[str]:
    """The shipped sketches."""
    return files.built_in(SKETCHES)


def read(what: str | Path, on: Puppet | None = None, hints: Hints | None = None) -> Sketch:
    """A shipped sketch by name, a move file or a BVH file; for the puppet `on`, or else its own."""
    if str(what).lower().endswith(RECORDED):
        from gambol.refine.captured import clip_of

        return replace(of_clip(clip_of(Path(what), on, hints), str(what)), file=Path(what))
    if Path(what).suffix and not str(what).lower().endswith(".toml"):
        raise GambolError(f"{str(what)[:200]!r} is not a sketch: give a move as .toml, or a .bvh file")
    path = files.find("sketch", what, SKETCHES)
    document = files.read(path)
    if "key" not in document.data and not document.data.keys() <= {"puppet", "format", "keys", "Key"}:
        raise document.fault((), "it is not a sketch, which names a 'puppet' and lists [[key]]")
    own = load_move(path)
    move = own if on is None else load_move(path, on)
    return _of_file(str(what), document, move, move.seconds / own.seconds)


def _of_file(name: str, document: files.Document, move: Move, slower: float) -> Sketch:
    """`slower` is how much longer the move takes its puppet than the one that it was written for."""
    file, sketch = document.check(MoveFile), of_move(move, name)

    def parts_named(place: files.Place, part: str) -> list[BodyPart]:
        with document.blame(*place):
            return parts.named(sketch.body, part)

    stated = []
    for number, entry in enumerate(file.constraint):
        if entry.start >= min(file.key[-1].at, math.inf if entry.end is None else entry.end):
            raise document.fault(("constraint", number, "start"), "should be before its 'end' and the last key")
        scaled = entry.model_copy(update={"start": entry.start * slower, "end": entry.end and entry.end * slower})
        stated += [(part, scaled) for part in parts_named(("constraint", number, "part"), entry.part)]
    if file.refine.parts is not None:
        chosen = {part.name: part for each in file.refine.parts for part in parts_named(("refine", "parts"), each)}
        sketch = replace(sketch, parts=tuple(chosen.values()))
    return replace(
        sketch,
        settings=file.refine,
        locks=tuple(key.at * slower for key in file.key if key.lock),
        stated=(*sketch.stated, *stated),
        fences=tuple(FenceEntry(at=each.at * slower**2, height=each.height * slower**2) for each in file.fence),
        file=document.path,
        cuts=move.cuts,
    )


def of_move(move: Move, name: str) -> Sketch:
    body = Body(move.puppet)
    times = grid(body, move.seconds, name)
    rows = body.coordinates(move.sketch(times, move.puppet.rest))
    # The keys' own angles, as a turn of more than half a round between two nodes would be lost.
    rows[:, 3:6] = np.radians(np.insert(move.values(times)[0][:, 3:], 1, 0, axis=1))
    soles = tuple(parts.soles(body))
    sketch = Sketch(
        name, body, float(times[2]), rows, np.zeros(len(rows)), soles, Settings(), tuple(move.times.tolist())
    )
    if move.planted is None:
        return sketch
    forbidden = []
    for key, leg in np.argwhere(~(move.planted[:-1] & move.planted[1:])):  # a leg is free unless both keys plant it
        start, end = move.times[key : key + 2] + move.planted[key : key + 2, leg] * [sketch.step, -sketch.step]
        forbidden.append(
            (soles[leg], ConstraintEntry(part="", start=float(start), end=max(float(end), 0), forbid=True))
        )
    return replace(sketch, stated=tuple(forbidden))


def of_clip(clip: Clip, name: str) -> Sketch:
    """Captured motion. The more it jitters, the more it is smoothed, and the farther a planted foot may stray."""
    body = Body(clip.puppet)
    times, soles = grid(body, (len(clip) - 1) / clip.fps, name), tuple(parts.soles(body))
    rows, frames = body.coordinates(clip.poses), body.beat * clip.fps  # to a beat
    toes = clip.poses.positions[:, [leg.toe for leg in clip.puppet.legs] or [0]] / body.size
    # The median of fourth differences sees noise and no motion; 5.6 turns it into a standard deviation.
    noise = float(np.median(np.abs(np.diff(toes, 4, axis=0))) / 5.6) if len(clip) > 8 else 0.0
    jitter = min(noise / frames**0.5 / JITTERY, 1)
    if frames > 12:
        rows = median_filter(rows, (3, 1), mode="nearest")
    rows = stiff_curve(rows, np.full(len(rows), ((0.04 + 0.12 * jitter**0.5) * frames) ** -4))
    rows = make_interp_spline(np.arange(len(rows)) / clip.fps, rows, 1)(times).clip(*body.limits.T)
    if soles and jitter > 0.05:  # its floor was guessed from its lowest spikes
        pose = body.pose(rows)
        rows[:, 1] -= np.quantile(np.min([sole.points.on(pose)[..., 1].mean(axis=1) for sole in soles], axis=0), 0.3)
    settings = Settings(tolerance=TOLERANCE * body.size * (1 + 1.5 * jitter))
    return Sketch(name, body, float(times[2]), rows, np.full(len(rows), 0.5 * (1 - jitter)), soles, settings)


def check_length(seconds: float, name: str) -> None:
    if not MIN_SECONDS <= seconds <= MAX_SECONDS + 1e-6:
        limit = f"at most {MAX_SECONDS}" if seconds > MAX_SECONDS else f"at least {MIN_SECONDS}"
        raise GambolError(f"{name}: it lasts {seconds:.4g} s, and the limit for a sketch is {limit} s")


def grid(body: Body, seconds: float, name: str) -> Array:
    """The nodes' times. The step divides a twentieth of a second if it can, so that round key times are nodes."""
    check_length(seconds, name)
    step = STEP * body.beat
    if step < 0.05:
        step = 0.05 / round(0.05 / step)
    count = min(max(math.ceil(seconds / step - 0.01), LEAST_STEPS), MAX_NODES)
    return np.arange(-1, count + 2) * (seconds / count)
