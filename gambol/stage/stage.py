"""The stage: actors and cues, advanced in fixed steps. It knows no clock and no screen."""

from __future__ import annotations

import heapq
import math
from bisect import insort
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import gaits
from gaits.bake_cache import baked
from gaits.strides import can_walk, choose
from gambol import physics
from gambol.model.commands import Command
from gambol.model.show import Cue, ShowSpec
from gambol.model.side_by_side import SideBySide
from gambol.model.snapshot import ActorState, Footfall, Snapshot, Source
from gambol.stage.actions import fall
from gambol.stage.actor import Actor
from gambol.stage.cast import Cast
from gambol.stage.orders import Dispatcher
from gambol.stage.stance_keeper import StanceKeeper
from puppets import GambolError
from puppets.rotations import Array

KEPT_FOOTFALLS = 256
SETTLED_IN = 45  # steps after which a screen has started up, and has time to load the physics engine
WARNING = 2.0  # seconds before a cue that needs physics at which the engine starts to load
GAME_SECONDS = 20.0  # for which a script has time to end a show, if no length is asked for
NOTICE_SECONDS = 4.0  # for which snapshots tell of an order that could not be obeyed


class Stage:
    """Plays a show. All state changes at whole steps, and between them a pose is a pure function of time.

    So the motion is the same however often it is looked at, and a step that nobody looks at builds no pose.
    """

    def __init__(self, show: ShowSpec, on_refusal: Callable[[str], None] | None = None) -> None:
        self.show, self.title, self.seconds = show, show.title, show.seconds
        self.is_live = False
        self.on_refusal = on_refusal  # is told once of each order that cannot be obeyed
        self._told: set[str] = set()
        self.restart()

    def restart(self) -> None:
        show, self._steps, self._notice = self.show, 0, ("", 0.0)
        self.cast = Cast(show)
        self._caption, self.end = show.script.caption if show.script else "", math.inf  # when its script stops it
        if show.script:
            show.script.restart()
        self.actors, self._keeper = self.cast.singles, StanceKeeper(self.cast)
        self._orders, self._steering = Dispatcher(show, self.cast, self._has_room, self._refuse), None
        if len(show.roles) > 1 or show.setting.obstacles or all(actor.follows_instincts for actor in self.cast):
            from gambol.stage.steering.steering import Steering  # a lone actor on empty ground needs none

            self._steering = Steering(show, self.cast, self._refuse)
        self._due = sorted((_step_of(cue.at), number, 0) for number, cue in enumerate(show.cues))
        physical = [
            cue for cue in show.cues if cue.command.do in ("fall", "shove", "detach") or cue.command.tone is not None
        ]
        self._physical = sorted(((_step_of(cue.at - WARNING), cue.command.actor) for cue in physical), reverse=True)
        self._footfalls: list[Footfall] = []  # by time; the last few may be still to come

    def send(self, command: Command) -> None:
        self._orders.give(command)
        if command.by_user and self._steering is not None and command.actor not in self.cast.herds:
            self._steering.attend(self.cast.find(command.actor))

    def wind(self, time: float) -> None:
        """Go on to `time`, building no pose that the motion does not need."""
        if not 0 <= time < math.inf:
            raise GambolError(f"a time should be a number of seconds from 0 on, not {time!r}")
        steps = math.floor(time / gaits.STEP + 1e-6)
        if steps < self._steps:
            raise GambolError(f"the stage cannot go back to {time:g} s; restart it first")
        self._keeper.note(self._steps * gaits.STEP)
        while self._steps < steps:
            self._step()

    def at(self, time: float) -> Snapshot:
        self.wind(time)
        states: dict[Actor, ActorState] = {}
        for actor in sorted(self.cast, key=lambda each: len(each.stack)):  # each mount before its rider
            states[actor] = actor.state(time, states[actor.mount] if actor.mount else None)
        past = len(self._footfalls)
        while past and self._footfalls[past - 1].time > time:
            past -= 1
        stances = self._keeper.stances
        riders = {actor.mount: actor for actor in states if actor.is_riding}
        figures = tuple(
            states[actor].but(stances=stances(name, time), settings=riders.get(actor, actor).settings)
            for name, actor in self.actors.items()
        )
        herds = tuple(
            replace(herd.state(time, states), stances=stances(name, time)) for name, herd in self.cast.herds.items()
        )
        notice = self._notice[0] if time < self._notice[1] else ""
        show, footfalls = self.show, tuple(self._footfalls[:past])
        snapshot = Snapshot(time, figures, show.ground, footfalls, herds, show.setting, notice=notice)
        if show.script:
            return replace(snapshot, caption=self._caption, keys=show.script.keys, is_over=time >= self.end)
        return snapshot

    def _step(self) -> None:
        if self.show.script and self.end == math.inf:
            self._obey(*self.show.script.turn(self, self._steps))
        self._steps += 1
        now = self._steps * gaits.STEP
        # 1. Cues join the queues, and orders whose turn has come become paces and actions.
        while self._due and self._due[0][0] <= self._steps:
            self._give_cue(*heapq.heappop(self._due)[1:])
        self._orders.dispatch()
        # 2. Each actor tells its legs what it wants. Steering drives the herds, and keeps everyone apart.
        held = self.cast.held
        for actor in self.cast:
            actor.drive(actor in held)
        if self._steering is not None:
            self._steering.step(now)
        # 3. The walkers step.
        actors = list(self.cast)
        footfalls = [footfall for herd in self.cast.herds.values() for footfall in herd.step(now)]
        footfalls += [footfall for actor in actors for footfall in actor.step(now)]
        # 4. Actions end and begin.
        for actor in actors:
            try:
                footfalls += actor.proceed()
            except GambolError as error:
                self._refuse(str(error), actor.action.order.cue if actor.action and actor.action.order else None)
                actor.start(None)
        # 5. Physics fells whoever is due, and works out the coming step.
        fall.step(self.cast, self._has_room)
        self._warm_physics()
        # 6. Its landings and lift-offs are written down.
        self._keeper.note(now)
        for footfall in footfalls:
            insort(self._footfalls, footfall, key=lambda each: each.time)
        del self._footfalls[:-KEPT_FOOTFALLS]

    def _obey(self, commands: Sequence[Command], caption: str | None, end: float | None) -> None:
        """Do as the show's script has asked."""
        self._caption, self.end = self._caption if caption is None else caption, self.end if end is None else end
        for command in commands:
            try:
                self._orders.give(command)
            except GambolError as error:
                self._refuse(f"an order to {command.actor} cannot be obeyed: {error}")

    def _give_cue(self, number: int, round_: int) -> None:
        cue = self.show.cues[number]
        if cue.every is not None:
            heapq.heappush(self._due, (_step_of(cue.at + (round_ + 1) * cue.every), number, round_ + 1))
        try:
            if cue.command.actor in self.cast.herds or self.cast.find(cue.command.actor).on_cues:
                self._orders.give(cue.in_round(round_), cue)
        except GambolError as error:
            self._refuse(str(error), cue)

    def _refuse(self, why: str, cue: Cue | None = None) -> None:
        line = why if cue is None else f"the cue at {cue.at:g} s for {cue.command.actor} cannot be obeyed: {why}"
        self._notice = line, self._steps * gaits.STEP + NOTICE_SECONDS
        if self.on_refusal is not None and line not in self._told:
            self._told.add(line)
            self.on_refusal(line)

    def _has_room(self, actor: Actor, places: Array, radius: float | None) -> bool:
        return self._steering is None or self._steering.has_room(actor, places, radius)

    def _warm_physics(self) -> None:
        """Have the engine loaded in the background before it is needed, so that no frame waits for it."""
        if self.is_live and self._steps == SETTLED_IN:
            for actor in self.cast:
                if not actor.spec.plays:
                    physics.warm(actor.puppet)
        while self._physical and self._physical[-1][0] <= self._steps:
            physics.warm(self.cast.find(self._physical.pop()[1]).puppet)


def live(source: Source) -> Source:
    """`source` as a screen wants it, where no frame may wait.

    A key may fell anyone at any moment, so physics is kept ready. The gaits that cues will ask for are baked now.
    """
    if isinstance(source, Stage):
        source.is_live = True
        _bake_cued_gaits(source)
    if isinstance(source, SideBySide):
        for entrant in source.entrants:
            live(entrant.source)
    return source


def _bake_cued_gaits(stage: Stage) -> None:
    puppets = {name: actor.carrier.spec.puppet for name, actor in stage.actors.items()}
    puppets |= {name: herd.walker.puppet for name, herd in stage.cast.herds.items()}
    for order in (cue.command for cue in stage.show.cues):
        if (order.speed or order.gait) and (puppet := puppets.get(order.actor)) and can_walk(puppet):
            with suppress(GambolError):  # the cue is refused when its time comes
                name, ladder = choose(puppet, order.speed, order.gait)[1], gaits.natural(puppet)
                baked(puppet, frozenset([name] if order.gait else ladder[: ladder.index(name) + 1]))


def played_out(show: ShowSpec, limit: float) -> float:
    """The seconds of `show` to record. If its script may end it, it is played to find out when."""
    if not (show.script and show.script.may_end):
        return show.seconds
    stage, longest = Stage(show), min(max(show.seconds, GAME_SECONDS), limit)
    for step in range(1, _step_of(longest) + 1):
        stage.wind(step * gaits.STEP)
        if stage.end < math.inf:
            return max(stage.end, gaits.STEP)
    return longest


def _step_of(time: float) -> int:
    return math.ceil(time / gaits.STEP - 1e-6)
