"""What `gambol export` does: motion as a glTF, BVH, H-Anim or CSV file."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import gaits
from gambol import atomic, formats
from gambol.formats import ensemble
from gambol.formats.abreast import abreast
from gambol.model import takes
from gambol.model.settings import Settings
from gambol.model.snapshot import Source
from gambol.quantities import MAX_FRAMES, MAX_SECONDS
from gambol.stage.sources import What, open_what
from gambol.stage.subject import Subject
from gambol.terminal import caveat, listed, plural, tracked
from puppets import Clip, GambolError, Puppet, watching
from puppets.filters import smoothed
from puppets.posing import shifted

if TYPE_CHECKING:
    from gambol.capture.opening import Capture
    from gambol.capture.stride import CutStride

SECONDS = 4.0  # of a puppet alone
FPS = 60
ALL = "all"  # as a gait: one loop of each
NOT_WITH_CLIPS = ("gait", "speed", "froude", "circle", "seconds", "loop", "start")


@dataclass(frozen=True)
class ExportOptions:
    """The flags of `gambol export`. A BVH file keeps its own rate and units unless others are asked for."""

    seconds: float | None = None
    fps: float | None = None
    loop: bool = False
    start: float | None = None
    in_place: bool = False
    actor: str | None = None
    units: str | None = None
    y_up: bool = False
    clips: str | None = None  # the name of a set, such as "game"

    @property
    def scale(self) -> float:
        return formats.UNITS[self.units or "m"]


Written = tuple[str, int, str]  # who, how many frames, and a remark for the user
Writer = Callable[[Subject, Path, float, ExportOptions], Written]


def export(what: What, output: Path, options: ExportOptions, **settings: Any) -> str:
    """Write `what` in the format that the suffix of `output` names. Returns a line that says what was written."""
    if options.clips:
        _refuse_beside_clips(output, options, {name: value for name, value in settings.items() if value is not None})
    if every_gait := str(settings.get("gait")).lower() == ALL:
        del settings["gait"]
    subject = open_input(what, **settings)
    if options.start is not None and not (subject.capture and options.loop):
        raise GambolError("--start picks where --loop cuts a stride from a BVH file")
    if options.loop and not subject.capture:
        subject.refuse_loop()
    if subject.lanes and (options.loop or every_gait or options.clips):
        if options.actor is None:
            flag = "--clips" if options.clips else "--loop" if options.loop else "--gait all"
            names = listed([lane.label for lane in subject.lanes])
            raise GambolError(f"{flag} is for one puppet, as their strides differ; pick {names} with --actor")
        subject, options = subject.pick(options.actor)[0], replace(options, actor=None)
    if every_gait and not subject.puppet:
        raise GambolError(f"--gait all is every gait of a puppet alone, and {subject.name} is no puppet")
    if options.clips:
        _refuse_beside_clips(output, options, subject.settings)  # a WHAT's suffix gives settings too
        if not subject.puppet:
            raise GambolError(f"--clips is every clip of a puppet alone, and {subject.name} is no puppet")
    if subject.puppet and subject.puppet.model and options.actor is None and output.suffix.lower() == ".glb":
        _refuse_units(subject.puppet, options)  # before the work
    if subject.own_clip and output.suffix.lower() == ".glb":
        raise GambolError(f"that clip is in {subject.name}'s own glTF file already; it converts to .bvh, .x3d or .csv")
    if options.y_up and not subject.capture:
        raise GambolError("--y-up is for a BVH file")
    if subject.capture or subject.puppet:
        subject.actor(options.actor)
    if subject.capture and not subject.capture.on and formats.is_bap(output):
        settings["on"] = "human"
        subject = open_what(what, **settings)
    fps = formats.rate(output, options.fps, subject.capture.file.fps if subject.capture else own_rate(subject) or FPS)
    steady = _gaits if every_gait else _stride if options.loop or (subject.is_steady and not subject.lanes) else None
    write: Writer = _game if options.clips else _capture if subject.capture else steady or _show
    if subject.capture and options.loop:
        from gambol.capture.stride import cut

        write = partial(_captured_stride, cut(subject.capture, fps, options.start))
    with atomic.writing(output) as temporary:
        subject.announce()
        who, frames, remark = write(subject, temporary, fps, options)
    if options.scale != 1 and output.suffix.lower() == ".glb":
        remark += f" Its lengths are in {options.units}, which a glTF reader will take for metres."
    if subject.models and not subject.own_clip and output.suffix.lower() != ".glb":
        remark += " Only a .glb has a model's own bones; these are the joints of the puppet that was grown from it."
    rate = "" if options.clips and not options.fps else f" at {fps:g} a second"
    return f"Wrote {output}: {who}, {plural(frames, 'frame')}{rate}. {remark.strip()}".strip()


def open_input(what: What, **settings: Any) -> Subject:
    """Open `what` to be written. A model that a program loaded earlier is an input too, and so is never replaced."""
    subject = open_what(what, **settings)
    models: list[object] = [puppet.model for puppet in subject.models]
    for model in models:
        if isinstance(model, ensemble.RiggedModel):
            for path in model.file.files:
                watching.note(path)
    return subject


def own_rate(subject: Subject) -> float | None:
    """The frames a second of a clip, or of the finest of several side by side. A single pose has none."""
    return max((lane.clip.fps for lane in subject.lanes or [subject] if lane.clip and len(lane.clip) > 1), default=None)


def _refuse_beside_clips(output: Path, options: ExportOptions, settings: Settings) -> None:
    if output.suffix.lower() != ".glb":
        raise GambolError("--clips needs a .glb file, as no other format holds several clips")
    for name in NOT_WITH_CLIPS:
        if name in settings or getattr(options, name, None):
            raise GambolError(f"--clips chooses each clip's gait, speed and length, so it takes no --{name}")


def _refuse_units(model: Puppet, options: ExportOptions) -> None:
    if options.units:
        raise GambolError(f"{model.name}'s glTF file keeps its own units, so it takes no --units")


def frame_count(seconds: float, fps: float) -> int:
    """How many frames last `seconds`: at least one, and within the limit."""
    if (count := max(1, round(seconds * fps))) > MAX_FRAMES:
        raise GambolError(f"{seconds:g} s at {fps:g} a second is {count:,} frames; the limit is {MAX_FRAMES:,}")
    return count


def left_out(source: Source, actor: str | None) -> str:
    """A sentence on the actors that were passed over because `actor` named none."""
    others = [] if actor is not None else takes.cast(source)[1:]
    names = ", ".join(others[:8]) + ", ..." * (len(others) > 8)
    return caveat(f"That is the first of {len(others) + 1} actors; --actor picks another: {names}.") if others else ""


def notes(subject: Subject, source: Source, actor: str | None) -> str:
    """A sentence for each lane that does not begin quite as asked, or for that of `actor` alone."""
    if not subject.lanes:
        return ""
    source.restart()
    lanes = subject.lanes if actor is None else [subject.lanes[source.at(0).lane_of(actor)]]
    return " ".join(f"{lane.label}: {lane.note}." for lane in lanes if lane.note)


def loop_remark(stride: gaits.Stride) -> str:
    return f"The loop is one {stride.gait} stride of {stride.length:.3f} m, at {stride.speed:.4f} m/s."


# Each of the next six writes one kind of subject.


def _show(subject: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    source = subject.source()
    actor, suffix = subject.actor(options.actor, source), path.suffix.lower()
    seconds = options.seconds or subject.length(source, MAX_SECONDS)
    if subject.clip and len(subject.clip) > 1:  # once, as a second round would jump back to the start
        seconds = min(options.seconds or source.seconds, source.seconds)
    frames = frame_count(seconds, fps)
    if suffix not in formats.WITH_BODIES:
        take = takes.of_source(source, actor, frames, fps, options.in_place)
        _write_take(take, path, options)
        return take.actor, frames, f"{notes(subject, source, take.actor)} {left_out(source, actor)}"
    if subject.lanes and actor is None:
        made = ensemble.of_source(source, None, frames, fps, False, suffix)
        source.restart()
        made = abreast(made, source.at(0), options.in_place)
    else:
        made = ensemble.of_source(source, actor, frames, fps, options.in_place, suffix)
    return _write_bodies(made, path, options, notes(subject, source, actor))


def _stride(subject: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    stride = subject.stride(fps if options.loop else None)
    frames = None if options.loop else frame_count(options.seconds or SECONDS, fps)
    remark = loop_remark(stride) if options.loop else f"Its gait is the {stride.gait}, at {stride.speed:.4g} m/s."
    if not stride.hz:
        remark = "It stands, for one breath." if options.loop else "It stands."
    rate = _key_rate(stride, options) if options.loop and path.suffix.lower() == ".glb" else fps
    remark += f" It has {rate / fps:g} keys to a frame, to keep its feet planted between them." * (rate > fps)
    cast = _steady_takes(subject, stride, frames, rate, options)
    if path.suffix.lower() in formats.WITH_BODIES and subject.settings.get("rider"):
        made = ensemble.of_ridden([cast], formats.module(path.suffix).LIMIT)
        who, _, remark = _write_bodies(made, path, options, remark)
    else:
        others = left_out(subject.going(stride), options.actor) if len(cast) > 1 else ""
        who, _, remark = _write_take(cast[0], path, options, f"{remark} {others}")
    return who, frames or stride.frames(fps), remark


def _key_rate(stride: gaits.Stride, options: ExportOptions) -> float:
    """The keys a second of a glTF loop: one to a frame at a rate that was asked for, else as many as its feet need."""
    from gambol.stage.game_clips.keys import dense_rate

    return options.fps or dense_rate(stride)


def _steady_takes(
    subject: Subject, stride: gaits.Stride, frames: int | None, fps: float, options: ExportOptions
) -> list[takes.Take]:
    """That of the puppet and that of any rider, or only the one that was asked for."""
    cast = [takes.of_stride(stride.puppet, stride, frames, fps, options.in_place)]
    if subject.settings.get("rider"):
        cast.append(takes.of_rider(subject.going(stride), cast[0]))
    actor = subject.actor(options.actor)
    return [take for take in cast if actor in (None, take.actor)]


def _gaits(subject: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    assert subject.puppet
    if path.suffix.lower() != ".glb":
        raise GambolError("--gait all needs a .glb file, as no other format holds several clips")
    for flag in [*subject.settings.keys() & {"speed", "froude"}, *["seconds"] * bool(options.seconds)]:
        raise GambolError(f"--gait all is one stride of each gait at its usual speed, so it takes no --{flag}")
    strides = [subject.stride(fps, gait=gait) for gait in gaits.ranges(subject.puppet)]
    loops = [_steady_takes(subject, each, None, _key_rate(each, options), options) for each in strides]
    limit = formats.module(".glb").LIMIT
    is_ridden = subject.settings.get("rider")
    made = ensemble.of_ridden(loops, limit) if is_ridden else ensemble.of_takes([own for (own,) in loops], limit)
    clips = (f"{clip.name} ({clip.facts['speed']:.4f} m/s)" for clip in made.animations)
    who, _, remark = _write_bodies(made, path, options, f"Its clips are {', '.join(clips)}.")
    return who, sum(stride.frames(fps) for stride in strides), remark


def _game(subject: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    from gambol.stage.game_clips import game_clips

    assert subject.puppet
    if (actor := subject.actor(options.actor)) not in (None, subject.puppet.name):
        raise GambolError(f"--clips keeps {actor} on his mount, so it takes no --actor {actor}")
    clips = game_clips(subject, options.fps)
    clips = [replace(clip, poses=clip.poses[:1]) for clip in clips] if actor else clips
    made = ensemble.of_game_clips(clips, options.in_place, formats.module(".glb").LIMIT)
    names = [
        clip.name for clip in clips if not re.search("_(slow|fast|left|right|hold)-loop|_to_|_start|_end", clip.name)
    ]
    more = f", and {len(clips) - len(names)} for other speeds, turns, changes and holds" * (len(clips) > len(names))
    return _write_bodies(made, path, options, f"Its clips are {', '.join(names)}{more}.")


def _capture(subject: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    assert subject.capture
    capture = subject.capture
    seconds = len(capture.file) / capture.file.fps
    count = frame_count(min(options.seconds or seconds, seconds), fps)
    whole = f" That is all of it: it lasts {seconds:.4g} s." * ((options.seconds or 0) > seconds + 1 / fps)
    if capture.on is None and path.suffix.lower() not in formats.WITH_BODIES:
        return capture.puppet.name, count, _write_channels(capture, count, path, fps, options) + whole
    take = takes.of_clip(_played(capture, fps, options.in_place), count, options.in_place and capture.on is not None)
    axes = f"It is in {options.units or 'm'}, with Y up." * (not formats.is_bap(path))
    return _write_take(take, path, options, axes + whole)


def _captured_stride(stride: CutStride, _: Subject, path: Path, fps: float, options: ExportOptions) -> Written:
    capture, has_body = stride.source, path.suffix.lower() in formats.WITH_BODIES
    seconds, axes = stride.frames / fps, f"It is in {options.units or 'm'}, with Y up." * (not formats.is_bap(path))
    travel = capture.measures.turn @ stride.travel * capture.measures.metres
    if capture.on is not None:
        clip, travel = stride.retargeted(options.in_place)
    elif has_body:
        clip = _played(stride.capture(options.in_place), fps, False)
    velocity = (travel - stride.belt) / seconds
    speed = float(np.linalg.norm(velocity))
    if has_body:
        made = ensemble.of_takes([takes.of_clip(clip)], formats.module(path.suffix).LIMIT)
        figures = {"speed": speed, "stride_length": speed * seconds, "stride_seconds": seconds, "velocity": velocity}
        facts = {name: np.round(value, 6).tolist() for name, value in figures.items()} | {"in_place": options.in_place}
        loop = replace(made.animations[0], name="captured-loop", travel=travel * (not options.in_place), facts=facts)
        _write_bodies(replace(made, animations=[loop]), path, options)
    elif capture.on is not None:
        _write_take(takes.of_clip(clip), path, options)
    else:
        as_it_is = replace(options, in_place=False)
        axes = _write_channels(stride.capture(options.in_place), stride.frames, path, fps, as_it_is)
    remark = f"The loop is one stride of {speed * seconds:.3f} m, at {speed:.4f} m/s, from {stride.start:.2f} s."
    return capture.puppet.name, stride.frames, f"{remark} {axes}"


def _played(capture: Capture, fps: float, in_place: bool) -> Clip:
    """A capture's motion. Its own figure gets its root bones back, and for that loses its travel here."""
    from gambol.capture import root_bones

    clip = capture.motion(fps)
    if capture.on is not None:
        return clip
    lost = smoothed(clip.poses.root, takes.PATH_BLUR * fps) * [1, 0, 1] * in_place
    return root_bones.restored(capture, replace(clip, poses=shifted(clip.poses, -lost)), lost)


def _write_channels(capture: Capture, count: int, path: Path, fps: float, options: ExportOptions) -> str:
    """Write `count` frames with the file's own skeleton and channels. Returns a sentence on its units and axes."""
    from gambol.capture import converting

    file, measures = capture.file, capture.measures
    capture.afford(count, len(file.names))
    frames, travel = np.arange(count) * (file.fps / fps), np.zeros((count, 3))
    if options.in_place:
        pelvis = file.names.index(capture.body.puppet.names[capture.body.roles.get("pelvis", 0)])
        hub = smoothed(file.poses().positions[:, pelvis], takes.PATH_BLUR * file.fps)
        travel = np.column_stack([np.interp(frames, np.arange(len(file)), track) for track in hub.T])
        travel *= measures.turn[1] == 0
    scale = measures.metres * options.scale if options.units else 1.0
    turn = measures.turn if options.y_up else np.eye(3)
    result = converting.converted(file, frames, 1 / fps if options.fps else file.frame_time, scale, turn, travel)
    formats.module(path.suffix).write_recording(result, path)
    return f"It is in {options.units or 'its own units'}, with {'Y up' if options.y_up else 'its own axes'}."


def _write_take(take: takes.Take, path: Path, options: ExportOptions, remark: str = "") -> Written:
    watched = replace(take, pieces=lambda: tracked(take.pieces(), -(-take.frames // takes.PIECE)))
    form = formats.module(path.suffix)
    if path.suffix.lower() in formats.WITH_BODIES:
        return _write_bodies(ensemble.of_takes([watched], form.LIMIT), path, options, remark)
    form.write(watched, path, options.scale)
    return take.actor, take.frames, remark


def _write_bodies(made: ensemble.Ensemble, path: Path, options: ExportOptions, remark: str = "") -> Written:
    if made.model and path.suffix.lower() == ".glb":
        from gambol.formats.glb_model import clip_names

        _refuse_units(made.members[0].puppet, options)
        marked = [replace(clip, facts=clip.facts | {"in_place": options.in_place}) for clip in made.animations]
        made = replace(made, animations=marked)
        names = zip((clip.name for clip in made.animations), clip_names(made), strict=True)
        if changed := [(wanted, given) for wanted, given in names if wanted != given]:
            (wanted, given), more = changed[0], f", and likewise {len(changed) - 1} more" * (len(changed) > 1)
            remark += f" The model has a clip called {wanted}, so ours is {given}{more}."
    formats.module(path.suffix).write_all(made, path, options.scale)
    actors = [member.name for member in made.members]
    who = " and ".join(actors) if len(actors) < 3 else f"{len(actors):,} actors"
    return who, sum(clip.frames for clip in made.animations), remark
