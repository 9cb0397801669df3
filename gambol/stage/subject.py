"""A WHAT that has been read, and the source or the steady stride that it gives."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

import gaits
from gaits.styles.pacing import paced as by_style
from gambol import terminal
from gambol.model.commands import FROUDE, SPEED, Command
from gambol.model.motion_source import MotionSource
from gambol.model.settings import PUPPET, TABLE, Settings
from gambol.model.show import ActorSpec, Cue, ShowSpec, gait_named
from gambol.model.side_by_side import Entrant, SideBySide
from gambol.model.snapshot import Source
from gambol.stage import manner, pacing
from gambol.stage.cast import Cast
from gambol.stage.clip_sources import Attached, of_clip
from gambol.stage.directing import at_pace, directed, pacers
from gambol.stage.lanes import Lanes
from gambol.stage.orders import last_turn
from gambol.stage.pacing import PACE, Paced, pace
from gambol.stage.stage import Stage, played_out
from gambol.stage.steady import Steady
from puppets import Clip, GambolError, Pose, Puppet
from puppets.checks import choose
from puppets.move import Move
from puppets.performing import Performance, gesture
from puppets.text import match

if TYPE_CHECKING:
    from gambol.capture.opening import Capture
    from gambol.refine.refining import Refined
    from gambol.refine.sketch import Sketch

PAUSE = 1.0  # seconds before a move plays again
LONG_SKETCH = 5.0  # seconds of sketch past which a log, too, is told of progress
STEADY = {*PACE, *manner.MANNER, "colour", "life", "agility", "rider"}  # they leave a puppet a stride that can loop
LONGEST_LOOP = 10.0  # seconds, of several side by side
LOOP_COST = 0.005  # a second more of such a loop is as bad as this share of change in a tempo


@dataclass(frozen=True, eq=False)
class Subject:
    """A WHAT that has been read. One of the fields from `puppet` to `lanes` is set, and there may be a `show` too."""

    name: str
    settings: Settings
    kind: str = ""  # one of `settings.KINDS`; none for several WHATs
    puppet: Puppet | None = None  # alone, in a steady gait
    show: ShowSpec | None = None  # with the settings applied
    move: Move | None = None
    capture: Capture | None = None
    sketch: Sketch | None = None  # to be refined
    clip: Clip | None = None
    attached: tuple[Attached, ...] = ()  # those that go with the clip, if it is a Frame's
    own_clip: MotionSource | None = None  # one that came in a model's file
    lanes: tuple[Subject, ...] = ()  # side by side, each with its share of the settings
    label: str = ""  # of a lane: its name, which no other has
    note: str = ""  # of a lane: why it is not doing quite as asked
    typed: str = ""  # the WHAT with its suffix
    own: Settings = field(default_factory=dict)  # those of `settings` that the suffix gave

    def source(self) -> Source:
        """What a screen plays."""
        if self.lanes:
            entrants = [Entrant(each.label, each.source(), each.note) for each in self.lanes]
            return Lanes(self.show.title if self.show else self.name, entrants, self.match)
        if self.show:
            return Stage(self.show, lambda line: terminal.complain(f"warning: {line}"))
        if self.puppet:
            return Stage(directed(solo(self.puppet), self.settings))
        if self.move:
            return _of_move(self.move)
        if self.clip:
            return of_clip(self.clip, self.attached)
        if self.own_clip:
            return replace(self.own_clip)
        if self.capture:
            from gambol.capture.playing import Playback

            puppet = self.capture.puppet
            plays = Playback(self.capture, puppet.name)
            role = ActorSpec(puppet.name, puppet, puppet.colour, plays=plays)
            return Stage(ShowSpec(self.capture.file.path.stem, (role,), seconds=plays.seconds))
        from gambol.refine.showing import Showing

        return Showing(self.refined())

    def stride(self, loop_fps: float | None = None, **changes: Any) -> gaits.Stride:
        """A lone puppet's steady gait. With `loop_fps`, it is rounded to whole frames at that rate."""
        assert self.puppet
        asked = pace(self.puppet, {**self.settings, **changes})
        speed, gait = by_style(self.puppet, asked.get("speed"), asked.get("gait"), self.settings.get("style"))
        asked = {"speed": speed, "gait": gait} | manner.for_gaits(self.settings)
        return gaits.loop(self.puppet, fps=loop_fps, **asked) if loop_fps else gaits.stride(self.puppet, **asked)

    def steady(self, loop_fps: float | None = None) -> Source:
        """Its steady gait, with any rider, at any time in any order.

        With `loop_fps`, its `seconds` are whole frames at that rate, and whole strides in every lane.
        """
        lanes = self.lanes or (self,)
        seconds, strides = self.loop(loop_fps) if loop_fps else (None, [lane.stride() for lane in lanes])
        each = [lane.going(stride) for lane, stride in zip(lanes, strides, strict=True)]
        entrants = [Entrant(lane.label, own, lane.note) for lane, own in zip(lanes, each, strict=True)]
        source: Source = SideBySide(self.name, entrants) if self.lanes else each[0]
        source.seconds = seconds or source.seconds
        return source

    def going(self, stride: gaits.Stride) -> Steady:
        """A lone puppet in that stride, with any rider."""
        if not self.settings.get("rider"):
            return Steady(stride)
        own = {key: value for key, value in self.settings.items() if key not in (*PACE, "life")}
        own |= {"speed": stride.speed / stride.tempo, "gait": stride.gait}
        _, rider = Cast(directed(solo(stride.puppet), own))
        return Steady(stride, rider)

    def loop(self, fps: float) -> tuple[float, list[gaits.Stride]]:
        """The seconds of a loop of whole frames, and each lane's stride, its tempo changed a little to fit it."""
        if not self.lanes:
            return (stride := self.stride(fps)).seconds, [stride]
        strides = [lane.stride() for lane in self.lanes]
        own = np.array([stride.seconds for stride in strides])
        periods = np.arange(1, max(LONGEST_LOOP, own.max()) * fps + 1)[:, None] / fps
        fitted = periods / np.maximum(np.rint(periods / own), 1)
        moving = np.array([bool(stride.hz) for stride in strides])
        misfit = (np.abs(np.log(own / fitted)) * (moving | ~moving.any())).max(axis=1)  # a breath takes any tempo
        best = (misfit + LOOP_COST * periods[:, 0]).argmin()
        return float(periods[best, 0]), [
            replace(stride, speed=stride.length / seconds, seconds=seconds, tempo=stride.seconds / seconds)
            for stride, seconds in zip(strides, fitted[best].tolist(), strict=True)
        ]

    @property
    def match(self) -> str:
        """What its lanes have in common."""
        return FROUDE if "froude" in self.settings else SPEED

    @property
    def pacer(self) -> Puppet | None:
        """The puppet that a speed or a gait would be for, if it takes one."""
        if self.show:
            return next((role.puppet for role in pacers(self.show)), None)
        return self.move.puppet if self.move else self.puppet

    def paced(self, as_flags: bool = False, **asked: Any) -> Subject:
        """The same with a `speed`, `froude` or `gait` ordered for all its lanes, each as far as it can.

        With `as_flags`, what a lane's suffix gave holds. With no pace, the puppets that have none share a walk.
        """
        asked = {key: value for key, value in asked.items() if value is not None}
        lanes = self.lanes or (self,)
        movers = {lane: lane.pacer for lane in lanes if lane.pacer}
        if not asked:
            movers = {lane: each for lane, each in movers.items() if lane.kind == PUPPET and not lane.own.keys() & PACE}
        elif not movers:
            raise GambolError(f"nothing in {self.name} takes a speed or a gait")
        shared = SPEED if "speed" in asked else self.match
        paces = dict(zip(movers, pacing.shared(list(movers.values()), asked, shared), strict=True)) if movers else {}
        for lane, puppet in movers.items():
            if as_flags and lane.own.keys() & PACE:
                paces[lane] = _own_pace(puppet, lane.own, asked)
            given = {**asked, **lane.own} if as_flags else asked
            if lane.kind == PUPPET and not given.keys() & {"speed", "froude"}:
                style, circle = manner.style_of(lane.settings.get("style")), lane.settings.get("circle", 0.0)
                spec = ActorSpec(puppet.name, puppet, puppet.colour, style=style, circle=circle)
                paces[lane] = pacing.of_manner(spec, given.get("gait")) or paces[lane]
        lanes = tuple(lane._at(paces[lane]) if lane in paces else lane for lane in lanes)
        return replace(self, lanes=lanes) if self.lanes else lanes[0]

    def _at(self, paced: Paced) -> Subject:
        settings = {key: value for key, value in self.settings.items() if key not in PACE}
        settings |= {"speed": paced.speed} | ({"gait": paced.gait} if paced.gait else {})
        show = self.show or (cued(self.name, self.move) if self.move else None)
        show = at_pace(show, paced) if show else None
        return replace(self, settings=settings, show=show, note=paced.note)

    def refined(self) -> Refined:
        """A sketch, solved. It shows a bar on a terminal; in a log, a few lines if the sketch is long."""
        from gambol.refine.refining import refine

        assert self.sketch
        logged, fifths = self.sketch.seconds > LONG_SKETCH and terminal.is_logged(), set()
        with terminal.bars() as bar:
            advance = bar("Solving", 1)

            def progress(done: float) -> None:
                advance(done)
                if logged and int(done * 5) not in fifths:
                    fifths.add(int(done * 5))
                    print(f"Solving: {done:.0%}", file=sys.stderr, flush=True)

            return refine(self.sketch, progress)

    @property
    def is_steady(self) -> bool:
        """It is a puppet alone, or only such side by side, and every stride is like the last."""
        if self.lanes:
            return all(lane.is_steady for lane in self.lanes)
        return self.puppet is not None and not self.settings.get("life")

    @property
    def captures(self) -> list[Capture]:
        if self.lanes:
            return [capture for lane in self.lanes for capture in lane.captures]
        roles = self.show.roles if self.show else ()
        return [self.capture] if self.capture else [role.plays.capture for role in roles if role.plays]

    @property
    def models(self) -> list[Puppet]:
        """Those of its puppets that wear a model's skin."""
        found = [puppet for lane in self.lanes for puppet in lane.models]
        found += [role.puppet for role in self.show.roles] if self.show else []
        found += [self.move.puppet] if self.move else []
        found += [self.sketch.body.puppet] if self.sketch else []
        found += [each for each in (self.puppet, self.capture.on if self.capture else None) if each is not None]
        found += [] if self.clip is None else [self.clip.puppet, *(each.clip.puppet for each in self.attached)]
        found += [self.own_clip.motion.at(0.0).puppet] if self.own_clip else []
        return [puppet for puppet in found if puppet.model]

    def warn(self) -> None:
        """Name on stderr each angle that a joint's limit has cut, and each flaw that was found in a BVH file."""
        read = filter(None, (each.show or each.move or each.sketch for each in self.lanes or [self]))
        for cut in dict.fromkeys(cut for each in read for cut in each.cuts):
            terminal.complain(f"warning: {cut}")
        for capture in self.captures:
            for warning in capture.file.warnings:
                terminal.complain(f"{capture.file.path}: warning: {warning}")

    def announce(self) -> None:
        """Warn, and say what was guessed of each model and BVH file."""
        self.warn()
        for line in dict.fromkeys(f"{puppet.name}: {puppet.model.remarks}" for puppet in self.models if puppet.model):
            terminal.say(line)
        for capture in self.captures:
            terminal.say(capture.remarks)

    def length(self, source: Source, limit: float) -> float:
        """The seconds of `source` to write when none are asked for. It is never cut before a show's last cue."""
        for each in (self, *self.lanes):
            if each.show and source.seconds > limit and (last := last_turn(each.show)) >= limit:
                raise GambolError(f"{each.name} has a cue at {last:g} s, past the limit of {limit:g} s; give --seconds")
        shows = [each.show for each in self.lanes or [self] if each.show and each.show.script]
        return min(max((played_out(show, limit) for show in shows), default=source.seconds), limit)

    def actor(self, name: str | None, source: Source | None = None) -> str | None:
        """The actor or herd of `source` that `name` means, however it was typed. One that is alone needs no source."""
        if name is None:
            return None
        if typed := match(name, [lane.typed for lane in self.lanes]):
            name = next(lane.label for lane in self.lanes if lane.typed == typed)
        if (
            not self.show
            and not self.settings.get("rider")
            and (alone := self.capture.puppet if self.capture else self.puppet)
        ):
            return choose("actor", name, [alone.name])
        first = (source or self.source()).at(0)
        # A lane's name stands for the first in it.
        known = {lane.name: lane.actors[0] for lane in first.lanes}
        known |= {each: each for each in first.names + [herd.name for herd in first.herds]}
        return known[choose("actor", name, known)]

    def pick(self, actor: str | None) -> tuple[Subject, str | None]:
        """The lane that has `actor`, by default the first, and its name there. With no lanes, they are as given."""
        if not self.lanes or actor is None:
            return self.lanes[0] if self.lanes else self, actor
        source = self.source()
        assert isinstance(source, Lanes)
        lane, name = source.find(self.actor(actor, source) or actor)
        return self.lanes[lane], name

    def refuse_loop(self) -> None:
        """Only a lone puppet's steady gait can be made into a loop, or several such side by side."""
        for lane in self.lanes:
            lane.refuse_loop()
        if not self.puppet and not self.lanes:
            staged = [TABLE[name].flag for name in self.settings.keys() - STEADY - {"on"} if not self.capture]
            why = f"takes no {min(staged)}" if staged else f"{self.name} is no puppet"
            raise GambolError(f"--loop is one stride of a puppet alone, and {why}; use --seconds")


def _own_pace(puppet: Puppet, own: Settings, flags: Settings) -> Paced:
    """The pace that a lane's suffix gave it, with whichever of speed and gait that left open taken from the flags."""
    given = pace(puppet, own)
    if given["speed"] is not None:
        return pacing.within_reach(puppet, given["speed"], given["gait"] or gait_named(puppet, flags.get("gait")))
    speed = gaits.speed_at_froude(puppet, flags["froude"]) if "froude" in flags else flags.get("speed")
    return pacing.within_gait(puppet, gaits.stride(puppet, **given).speed if speed is None else speed, given["gait"])


def solo(puppet: Puppet) -> ShowSpec:
    return ShowSpec(puppet.name, (ActorSpec(puppet.name, puppet, puppet.colour, speed=None),))


def cued(name: str, move: Move) -> ShowSpec:
    """A show in which the move's puppet is told to do it, again and again."""
    puppet, every = move.puppet, move.seconds + (2 if move.is_gesture else 10)
    cue = Cue(1.0, Command(puppet.name, do=name), every)
    show = ShowSpec(move.name, (ActorSpec(puppet.name, puppet, puppet.colour),), (cue,), seconds=every)
    show.move(name, puppet)  # read now, so that its cuts are known before it plays
    return show


class _Gesture(Performance):
    """A move that leaves the legs and root alone, over the rest pose."""

    def at(self, time: ArrayLike, standing: Pose | None = None) -> Pose:
        return gesture(self.move, time, self.start)


def _of_move(written: Move) -> MotionSource:
    """From its first key on; after a pause it plays again from where it ended."""
    move = written.from_rest()
    x, _, z, turn, _ = move.path[-1]

    def readout(time: float) -> dict[str, Any]:
        return {"gait": move.name if time <= move.seconds else "stand", "heading": float(move.values(time)[0][3])}

    motion = (_Gesture if move.is_gesture else Performance)(move, move.puppet.rest)
    return MotionSource(move.name, written.seconds + gaits.STEP, motion, readout, PAUSE, move.lead_in, (x, z, turn))
