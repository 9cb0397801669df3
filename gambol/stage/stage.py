"""The stage: actors and cues, advanced in fixed steps. It knows no clock and no screen."""

from __future__ import annotations

import heapq
import math
from bisect import insort
from contextlib import suppress

import gaits
from gambol.model.commands import Command
from gambol.model.herd_spec import Instincts
from gambol.model.show import Show
from gambol.model.snapshot import Footfall, Snapshot, Source
from gambol.stage import orders
from gambol.stage.actions import fall as falls
from gambol.stage.actions import mount
from gambol.stage.actor import Actor, Moment
from gambol.stage.casting import Extra
from puppets import GambolError

KEPT_FOOTFALLS = 256
SETTLED_IN = 45  # steps after which a screen has started up, and has time to load the engine
NOTICE = 2.0  # seconds before a cue that needs physics at which the engine starts to load


class Stage:
    """Plays a show. All state changes at whole steps, and between them a pose is a pure function of time.

    So the motion is the same however often it is looked at, and a step that nobody looks at builds no pose.
    """

    def __init__(self, show: Show) -> None:
        self.show, self.title, self.seconds = show, show.title, show.seconds
        self.is_live = False
        self.restart()

    def restart(self) -> None:
        self._steps = 0
        singles = [role for role in self.show.roles if not role.plays and not role.breed]
        self.actors = {role.name: Actor(role, self.show.ground) for role in singles}
        self._extras = {role.name: Extra(role.plays, role.colour) for role in self.show.roles if role.plays}
        for role in self.show.roles:
            if role.rides is not None:
                mount.seat(self.actors[role.name], self.actors[role.rides])
        self._drover = None
        if any(role.breed or role.instincts != Instincts() for role in self.show.roles):
            from gambol.stage.steering.steering import Steering  # its spatial index is slow to import

            self._drover = Steering(self.show, self.actors)
        self._due = sorted((_step_of(cue.at), number, 0) for number, cue in enumerate(self.show.cues))
        physical = [
            cue
            for cue in self.show.cues
            if cue.command.actor in self.actors
            and (cue.command.do in ("fall", "shove", "detach") or cue.command.tone is not None)
        ]
        self._physical = sorted(((_step_of(cue.at - NOTICE), cue.command.actor) for cue in physical), reverse=True)
        self._footfalls: list[Footfall] = []  # by time; the last few may be still to come

    def send(self, command: Command) -> None:
        if command.actor in self._extras:
            self._extras[command.actor].obey(command)
        elif not (self._drover and self._drover.obey(command)):
            orders.obey(command, self.actors, self.show)

    def wind(self, time: float) -> None:
        """Go on to `time`, building no pose that the motion does not need."""
        if not 0 <= time < math.inf:
            raise GambolError(f"a time should be a number of seconds from 0 on, not {time!r}")
        steps = math.floor(time / gaits.STEP + 1e-6)
        if steps < self._steps:
            raise GambolError(f"the stage cannot go back to {time:g} s; restart it first")
        while self._steps < steps:
            self._step()

    def at(self, time: float) -> Snapshot:
        self.wind(time)
        moments: dict[Actor, Moment] = {}

        def moment(actor: Actor) -> Moment:
            if actor not in moments:
                moments[actor] = actor.moment(time, moment(actor.mount) if actor.mount else None)
            return moments[actor]

        found = {name: moment(actor).figure for name, actor in self.actors.items()}
        found |= {name: extra.plays.figure(time, extra.colour) for name, extra in self._extras.items()}
        past = len(self._footfalls)
        while past and self._footfalls[past - 1].time > time:
            past -= 1
        footfalls = self._footfalls[:past]
        if self._extras:
            footfalls += [fall for extra in self._extras.values() for fall in extra.plays.footfalls(time)]
            footfalls = sorted(footfalls, key=lambda each: each.time)[-KEPT_FOOTFALLS:]
        figures = tuple(found[role.name] for role in self.show.roles if not role.breed)
        herds = self._drover.moment(time) if self._drover else ()
        return Snapshot(time, figures, self.show.ground, tuple(footfalls), herds, self.show.setting)

    def _step(self) -> None:
        self._steps += 1
        while self._due and self._due[0][0] <= self._steps:
            self._give_cue(*heapq.heappop(self._due)[1:])
        actors = self.actors.values()
        footfalls = self._drover.step(self._steps * gaits.STEP) if self._drover else []
        footfalls += [footfall for actor in actors for footfall in actor.step(self._steps * gaits.STEP)]
        footfalls += [footfall for actor in actors for footfall in actor.proceed()]
        for actor in actors:
            falls.advance(actor, actors)
            mount.advance(actor)
        falls.step(actors)
        if self.is_live and self._steps == SETTLED_IN:
            for actor in actors:
                falls.prepare(actor)
        while self._physical and self._physical[-1][0] <= self._steps:
            falls.prepare(self.actors[self._physical.pop()[1]])
        for footfall in footfalls:
            insort(self._footfalls, footfall, key=lambda each: each.time)
        del self._footfalls[:-KEPT_FOOTFALLS]

    def _give_cue(self, number: int, round_: int) -> None:
        cue = self.show.cues[number]
        if cue.command.actor in self.actors and not self.actors[cue.command.actor].on_cues:
            return
        if cue.every is not None:
            heapq.heappush(self._due, (_step_of(cue.at + (round_ + 1) * cue.every), number, round_ + 1))
        # Cues were checked at load, so one fails only where the user has changed things, as by taking its mount.
        with suppress(GambolError):
            self.send(cue.in_round(round_))


def live(source: Source) -> Source:
    """`source` as a screen wants it. There a key may fell anyone at any moment, so physics is kept ready."""
    if isinstance(source, Stage):
        source.is_live = True
    return source


def _step_of(time: float) -> int:
    return math.ceil(time / gaits.STEP - 1e-6)
