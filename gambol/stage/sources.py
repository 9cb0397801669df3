"""Opening a WHAT. `open_what` tells its kind and reads it, for every command and every Python call."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import gaits
import puppets
from gaits.styles import files as style_files
from gambol import terminal
from gambol.formats import RECORDED
from gambol.model.settings import (
    BVH,
    CLIP,
    KINDS,
    MODEL,
    MOVE,
    OF_RIDERS,
    PUPPET,
    SHOW,
    SKETCH,
    TABLE,
    Settings,
    from_keywords,
)
from gambol.model.side_by_side import MAX_LANES
from gambol.model.snapshot import Source
from gambol.refine import SKETCHES
from gambol.stage import clip_sources, lineup, manner, models, suffixes
from gambol.stage.directing import directed
from gambol.stage.pacing import PACE, pace
from gambol.stage.show import Performer, Show, spec_of
from gambol.stage.show_files import SHOWS, load_show
from gambol.stage.subject import STEADY, Subject, cued, solo
from puppets import Clip, Frame, GambolError, Pose, Puppet, files
from puppets.checks import refusal
from puppets.errors import unknown
from puppets.loading.layers import SPECIES
from puppets.move import MOVES, load_move
from puppets.paths import on_disk
from puppets.text import match

One = Show | Clip | Pose | Frame | Puppet | gaits.Stride | Mapping[str, Any] | str | os.PathLike[str]
What = One | Sequence[One]  # several go side by side

STYLE = "style"  # a kind of WHAT that stands for a puppet which walks in it
WALKER = "human"  # that puppet, unless the style's file names another
OF_PUPPETS = ("on", "like")  # the settings that name a puppet, which a program may also give itself
FOLDERS = {PUPPET: SPECIES, SHOW: SHOWS, MOVE: MOVES, STYLE: style_files.SHIPPED}
# The keys that tell the kinds of file apart.
KEYS = {
    SHOW: ("actor", "cue", "ground", "together", "lanes", "obstacle", "paved"),
    STYLE: style_files.KEYS,  # before a move, as both may name a puppet
    MOVE: ("key", "puppet"),
    PUPPET: ("based_on", "joint", "blob", "scale", "colour", "colours", "mass", "gaits", "leg", "arm", "seat"),
}


class _Named(NamedTuple):
    """One WHAT, of a known kind but not read yet."""

    kind: str
    name: str
    refine: bool = False
    typed: str = ""
    parts: Sequence[str] = ()  # of its suffix
    made: Show | Clip | Frame | Puppet | None = None  # by a program, and so not to be read
    own: Settings = MappingProxyType({})  # what its suffix asks for, or what makes a Stride

    def puppet(self, flags: Settings) -> Puppet:
        if isinstance(self.made, Puppet):
            return self.made
        given = {**flags, **self.own}
        return models.load_walker(self.name, given.get("like"), given.get("height"))

    def takes(self, setting: str, flags: Settings) -> bool:
        if self.kind == PUPPET and setting in ("rider", *OF_RIDERS):
            return bool(self.puppet(flags).seats)
        if self.kind == PUPPET and setting == "lead":
            return manner.has_lead(self.puppet(flags))
        if self.made is not None:
            return self.kind in TABLE[setting].where or setting == "colour"  # a clip takes that too
        if self.kind == STYLE:
            return setting == "on" or (setting != "style" and PUPPET in TABLE[setting].where)
        return not _kinds(self.name, self.kind).isdisjoint(TABLE[setting].where)


def open_what(what: What, *, refine: bool = False, **keywords: Any) -> Subject:
    """Read a puppet, show, move, sketch or style, by name or `.toml` file; a model; a `.bvh` file.

    A program may also give a Show, Clip, Pose, Frame, Stride or Puppet, or a puppet's keys.

    A list of them goes side by side. `keywords` are settings of `gambol.model.settings`, for all that can take them; a
    name may have its own after a colon. With `refine`, a move or a BVH file is a sketch to be solved.
    """
    loaded = {key: puppets.load(keywords[key]) for key in OF_PUPPETS if isinstance(keywords.get(key), Puppet | Mapping)}
    settings = from_keywords({key: keywords[key] for key in keywords if key not in loaded}) | loaded
    whats: Sequence[object] = what if isinstance(what, list | tuple) else [what]
    carried = [frame for each in whats if isinstance(each, Frame) for frame in each.with_attached()[1:]]
    whats = [each for each in whats if not (isinstance(each, Frame) and each in carried)]
    if not 1 <= len(whats) <= MAX_LANES:
        hint = "; puppets.Clip(poses, fps) plays poses in turn" * any(isinstance(each, Pose) for each in whats)
        raise GambolError(f"from 1 to {MAX_LANES} can go side by side, not {len(whats):,}{hint}")
    if len(whats) == 1:
        return _open(_named(whats[0], refine, settings), settings)
    named = [_named(each, False, settings) for each in whats]
    if refine and not any(each.kind in (MOVE, BVH) for each in named):
        raise GambolError("--refine is for a move or a BVH file, and none of these is one")
    named = [_named(each.typed, True, settings) if refine and each.kind in (MOVE, BVH) else each for each in named]
    for setting in settings:
        if not any(each.takes(setting, settings) for each in named):
            _open(named[0], {setting: settings[setting]})  # says why not
    flags = {key: value for key, value in settings.items() if key not in PACE}
    subjects = [_open(each, {key: flags[key] for key in flags if each.takes(key, flags)}) for each in named]
    return lineup.of_subjects(subjects, [each.parts for each in named], settings)


def _named(what: object, refine: bool, flags: Settings) -> _Named:
    if not isinstance(what, str | os.PathLike):
        return _made(what)
    typed = os.fspath(what)
    name, parts = suffixes.split(typed, _built_in()) if isinstance(what, str) and ":" in typed else (typed, [])
    name = name if name.isascii() else str(on_disk(name))
    refine = refine or any(match(part, [suffixes.REFINE]) for part in parts)
    kind, name = (BVH, name) if name.lower().endswith(RECORDED) else (SKETCH, name) if refine else _kind(name)
    named = _Named(kind, name, refine, typed, parts)
    own = _suffix_settings(named, flags) if parts else {}
    return named._replace(kind=CLIP if models.is_model(name) and "clip" in {**flags, **own} else kind, own=own)


def _suffix_settings(named: _Named, flags: Settings) -> Settings:
    """The parts with keys are read first, as `like` says which gaits a word by itself may name."""
    parts = [part for part in named.parts if not match(part, [suffixes.REFINE])]
    clips, gait_names = models.clip_names(named.name), None
    with _blaming(named):
        keyed = from_keywords(suffixes.keywords_of([part for part in parts if "=" in part], None, clips))
    if named.kind == PUPPET and "clip" not in keyed:
        try:
            gait_names = gaits.ranges(named._replace(own=keyed).puppet(flags))
        except GambolError:  # it has no gaits, but a word may be meant for one of its clips
            if not any(get_close_matches(part.lower(), [clip.lower() for clip in clips]) for part in parts):
                raise
            gait_names = {}
    with _blaming(named):
        return from_keywords(suffixes.keywords_of(parts, gait_names, clips))


@contextmanager
def _blaming(named: _Named) -> Iterator[None]:
    try:
        yield
    except GambolError as error:
        raise GambolError(f"{named.typed[:200]}: {error}") from None


def _open(named: _Named, flags: Settings) -> Subject:
    """Read one WHAT, with the settings of its suffix laid over `flags`."""
    if not named.parts and not named.own:
        return replace(_read(named, dict(flags)), typed=named.typed)
    own = named.own
    with _blaming(named):
        if own.keys() & {"speed", "froude"}:
            flags = {key: value for key, value in flags.items() if key not in ("speed", "froude")}
        subject = _read(named, {**flags, **own})
        if subject.puppet:
            pace(subject.puppet, own)
    return replace(subject, typed=named.typed, own=own)


def _read(named: _Named, settings: dict[str, Any]) -> Subject:
    kind, name = named.kind, named.name
    if isinstance(named.made, Clip | Frame):
        return _of_motion(named.made, settings)
    if kind == STYLE:
        if "style" in settings:
            raise GambolError(
                f"{name} is a style itself, and takes no --style; to mix two, use 'blend' in a style file"
            )
        kind, settings["style"], name = PUPPET, name, settings.pop("on", None) or str(walker_for(name))
        if isinstance(name, Puppet):
            return replace(_read(_made(name), settings), label=Path(named.name).stem)
    _refuse_idle(settings, name, kind)
    subject = Subject(name, settings, kind, label=name if named.made is not None else Path(named.name).stem)
    on = puppets.load(settings["on"]) if "on" in settings else None
    if kind in (BVH, SKETCH):
        from gambol.capture.opening import Capture, Hints

        hints = Hints(*map(settings.get, ("file_units", "file_up", "map", "like", "height")))
        if not named.refine:
            return replace(subject, capture=Capture(name, on, hints))
        from gambol.refine import sketch

        return replace(subject, sketch=sketch.read(name, on, hints))
    if kind == CLIP:
        from gambol.stage import own_clips

        played = own_clips.play(on_disk(name), settings["clip"], settings.get("like"), settings.get("height"))
        return replace(subject, own_clip=played)
    if kind == SHOW:
        show = directed(spec_of(named.made) if isinstance(named.made, Show) else load_show(name), settings)
        return replace(subject, show=show, lanes=lineup.of_show(show) if show.lanes else ())
    if kind == MOVE:
        move = load_move(name, on)
        staged = directed(cued(name, move), settings) if settings.keys() - {"on"} else None
        return replace(subject, move=move, show=staged)
    like, height = settings.pop("like", None), settings.pop("height", None)
    puppet = named.made if isinstance(named.made, Puppet) else models.load_walker(name, like, height)
    if not settings.get("circle"):
        settings.pop("circle", None)
    if settings.keys() - STEADY:
        return replace(subject, show=directed(solo(puppet), settings))
    settings |= manner.for_legs(puppet.name, puppet, settings)
    if settings.keys() & {"rider", *OF_RIDERS}:
        directed(solo(puppet), {key: settings[key] for key in settings.keys() - PACE})  # refuses what is idle
    return replace(subject, puppet=replace(puppet, colour=settings["colour"][0]) if "colour" in settings else puppet)


def open_source(what: What, **keywords: Any) -> Source:
    """`what`, ready to play."""
    return open_what(what, **keywords).source()


def walker_for(style: str | Path) -> str | Path:
    """The puppet that shows a style which is opened by itself."""
    named = style_files.meant_for(style) or WALKER
    try:
        puppets.load(named)
    except GambolError as error:
        raise GambolError(f"{style}, puppet: {error}") from None
    return named


def _built_in() -> dict[str, tuple[str, str]]:
    """By each built-in name, its kind and the name by which to load it."""
    known = {each: (kind, each) for kind, folder in FOLDERS.items() for each in files.built_in(folder)}
    return known | {each: (MOVE, str(SKETCHES / f"{each}.toml")) for each in files.built_in(SKETCHES)}


def _kind(name: str) -> tuple[str, str]:
    """The kind of a built-in name or a `.toml` file, and the name by which to load it."""
    if models.is_model(name):
        return PUPPET, name
    if not name.lower().endswith(".toml"):
        known = _built_in()
        if found := match(name, known):
            return known[found]
        if Path(name).suffix or "/" in name or "\\" in name:
            raise GambolError(f"{name[:200]!r} is not a .toml, .glb, .gltf, .bvh or .bap file")
        raise GambolError(unknown("puppet, show or move", name, known))
    document = files.read(name)
    votes = {kind: len(document.data.keys() & keys) for kind, keys in KEYS.items()}
    if any(votes.values()):
        return max(votes, key=lambda kind: votes[kind]), name
    for key in sorted(document.data.keys() - {"format"}):
        raise document.fault((key,), unknown("key", key, [each for keys in KEYS.values() for each in keys]))
    raise document.fault((), "it is empty: a show has [[actor]], a move [[key]], and a puppet joints or 'based_on'")


def _kinds(name: str, kind: str) -> set[str]:
    return {kind, MODEL} if models.is_model(name) else {kind}


def _refuse_idle(settings: Settings, name: str, kind: str) -> None:
    for row in (TABLE[setting] for setting in settings if _kinds(name, kind).isdisjoint(TABLE[setting].where)):
        kinds = terminal.listed([f"a {each}" for each in row.where if each in KINDS])
        does = "plays" if kind == CLIP and models.is_model(name) else "is"
        raise GambolError(f"{row.flag} does not go with a {kind}, and {name} {does} one; it is for {kinds}")


def _made(what: object) -> _Named:
    """A WHAT that a program made."""
    if isinstance(what, Show):
        return _Named(SHOW, SHOW, made=what)
    if isinstance(what, Performer):
        raise GambolError(f"{what.name} is an actor of a show: give the Show itself, or the actor's .pose")
    if isinstance(what, Puppet | Mapping):
        puppet = puppets.load(what)
        return _Named(PUPPET, puppet.name, made=puppet)
    if isinstance(what, gaits.Stride):
        own = {"speed": what.speed / what.tempo, "gait": what.gait, "lead": what.lead, "style": what.style}
        own |= {"lame": what.lame, "grade": what.grade} if what.lame else {}
        own = {key: value for key, value in own.items() if value is not None}
        return _Named(PUPPET, what.puppet.name, typed=what.puppet.name, made=what.puppet, own=own)
    if isinstance(what, Pose):
        what = Clip(what.pick(None) if what.root.ndim == 1 else what, 1 / gaits.STEP)
    if not isinstance(what, Clip | Frame):
        kinds = "a Clip, a Pose, a Frame, a Puppet, a Stride, a Show, a name or a file"
        raise refusal("what is shown or saved", kinds, what)
    if isinstance(what, Clip) and not len(what):
        raise GambolError("there is nothing to show: give a Clip of at least one pose")
    return _Named(CLIP, CLIP, made=what)


def _of_motion(made: Clip | Frame, settings: dict[str, Any]) -> Subject:
    """A clip, or a Frame as it is now. A `colour` is the Frame's own, and not that of those attached to it."""
    _refuse_idle({key: settings[key] for key in settings if key != "colour"}, "this", CLIP)
    clip, attached = (made.clip, clip_sources.attached_to(made)) if isinstance(made, Frame) else (made, ())
    if "colour" in settings:
        clip = replace(clip, poses=replace(clip.poses, puppet=replace(clip.puppet, colour=settings["colour"][0])))
    return Subject(CLIP, settings, CLIP, clip=clip, attached=attached, label=clip.puppet.name)
