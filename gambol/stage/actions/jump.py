"""An actor's jump on a stage: it steadies, the jump is solved meanwhile, and it takes off on the right foot."""

from __future__ import annotations

import threading
import time as clock
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

import gaits
from gaits.terrain import FLAT, Ground, Slope
from gambol.model.snapshot import ActorState, Footfall
from gambol.refine.leap import Leap, solved
from gambol.stage.actions.action import Action, Order
from gambol.stage.actor import Actor
from gambol.stage.legs import Pace
from gambol.stage.manner import for_gaits
from puppets import GambolError, Pose, Puppet
from puppets.blend import inertialize, offset
from puppets.easing import smoothstep
from puppets.pose import moved
from puppets.posing import yaw
from puppets.rotations import Array

BRISK = 0.8  # of its usual speed: the least at which it jumps out of a gait that has no lead
STEADY = 0.02  # m/s: how near its speed must be to the one that the jump was solved for
IN_STEP = 0.002  # of the hips' height: how near each foot must be to where its steady gait has it
FADE = 0.3  # seconds in which what is left of that difference goes


def leaping_gaits(puppet: Puppet) -> dict[str, tuple[float, float]]:
    """The gaits in which it lands from a jump, with their speeds: those that have a lead, or else its fastest."""
    ranges, moving = gaits.ranges(puppet), [gaits.stride(puppet, gait=name) for name in gaits.natural(puppet)[1:]]
    found = {each.gait: ranges[each.gait] for each in moving if each.lead}
    return found or {
        each.gait: (max(ranges[each.gait][0], BRISK * each.speed), ranges[each.gait][1]) for each in moving[-1:]
    }


def check(name: str, puppet: Puppet, ground: Ground) -> None:
    """Refuse a jump that the actor called `name` cannot make."""
    if not leaping_gaits(puppet):
        raise GambolError(f"{name} cannot jump out of its stride, as it has no gaits")
    if ground not in (FLAT, Slope(0)):
        raise GambolError(f"{name} jumps only on level ground")


def jumping_position(time: Array | float, start: float, flight: tuple[float, float], end: float) -> Array:
    """From 0 to 1. A rider goes into it until the take-off, and leaves it as the animal lands."""
    top = sum(flight) / 2
    return smoothstep((time - start) / (flight[0] - start)) - smoothstep((time - top) / (end - top))


@lru_cache(maxsize=16)
def _solving(
    puppet: Puppet,
    speed: float,
    gait: str,
    leads: tuple[str, str],
    landing: str,
    live: bool,
    fence: float,
    **manner: Any,
) -> Future[Leap]:
    """`leads` are those of the take-off and the landing. The next jump at the same pace is ready at once."""
    before = gaits.stride(puppet, speed, gait, leads[0], **manner)
    after = gaits.stride(puppet, speed, landing, leads[1], **manner)
    future: Future[Leap] = Future()

    def solve() -> None:
        try:
            future.set_result(solved(before, after, live, fence))
        except Exception as error:  # raised again where the result is asked for
            future.set_exception(error)

    threading.Thread(target=solve, daemon=True).start()
    return future


class Jumping(Action):
    """The animal keeps a straight, steady pace while the leap is solved, and takes off at the right moment of a stride.

    For the user's order it strides on meanwhile, if the stage is being played no faster than life. For a cue the stage
    waits for the solver, so that a show is the same every time.

    Speeds, and times within the leap, are those of an animal of its species' own size.
    """

    name, cancelled_by, hindrance = "jump", "halt", "it finds no clear, steady run-up for a jump"
    in_step = IN_STEP
    height = 0.0  # metres that it must clear

    def __init__(self, actor: Actor, order: Order) -> None:
        super().__init__(actor, order)
        check(actor.name, actor.puppet, actor.ground)
        self._species, self._is_live = actor.spec.puppet, order.command.by_user
        self._asked_at = actor.now, clock.monotonic()

    @cached_property
    def _run_up(self) -> tuple[Pace, str]:
        """The pace nearest to its present one that it can jump from, and the gait in which it will land."""
        actor, species, landings = self.actor, self._species, leaping_gaits(self._species)
        now, slowest = actor.walking(actor.now), min(low for low, _ in landings.values())
        speed, asked = now.speed * actor.legs.tempo, gaits.stride(species, *actor.wish[:2]).speed
        speed = asked if abs(speed - asked) < 0.1 else round(speed, 1)
        is_natural = now.gait in gaits.natural(species)
        if speed < slowest or not is_natural:
            speed = min(max(speed, 1.15 * slowest), max(high for _, high in landings.values()))
        fits = [name for name, (low, high) in landings.items() if low <= speed <= high]
        landing, (low, high) = now.gait if now.gait in fits else fits[0], gaits.ranges(species)[now.gait]
        pace = Pace(speed, now.gait if low <= speed <= high and is_natural else landing)
        self._solve(pace, landing, now.lead)
        return pace, landing

    @property
    def pace(self) -> Pace:
        return self._run_up[0]

    def _solve(self, pace: Pace, landing: str, lead: str | None) -> Future[Leap]:
        """It lands on the lead that is held, or else on the one that it is on."""
        manner = for_gaits(vars(self.actor.spec))
        lands_on = manner.pop("lead", lead or "left")
        leads, fence = (lead or lands_on, lands_on), self.height / self.actor.size
        return _solving(self._species, *pace[:2], leads, landing, self._is_live, fence, **manner)

    def can_begin(self) -> bool:
        actor, legs = self.actor, self.actor.legs
        if legs.is_swerving or abs(legs.speed * legs.tempo - (self.pace.speed or 0)) > STEADY:
            return False
        now = self._before = actor.walking(actor.now)
        solving = self._solve(*self._run_up, now.lead)
        played, passed = actor.now - self._asked_at[0], clock.monotonic() - self._asked_at[1]
        if self._is_live and played < 1.2 * passed + 0.3 and not solving.done():
            self.deadline += gaits.STEP  # a slow solver is no reason to give up
            return False
        if now.gait != self.pace.gait:
            return False
        leap = self._leap = solving.result()
        self._late = (now.phase - leap.phase) % 1 * leap.before.seconds  # how far into the leap it would be by now
        if self._late > gaits.STEP * legs.tempo * 1.001:
            return False
        # Set the leap down where the feet are, and see that they all agree with it.
        toes, down = [leg.toe for leg in actor.puppet.legs], np.array(now.contacts)
        misses = now.pose.positions[toes] - legs.size * leap.at(self._late).positions[toes] @ yaw(now.heading).T
        self._shift = misses[down | ~down.any()].mean(axis=0) * [1, 0, 1]
        return bool(np.abs(misses - self._shift).max() <= self.in_step * actor.puppet.hip_height)

    def begin(self) -> list[Footfall]:
        actor, leap, after, heading = self.actor, self._leap, self._leap.after, self._before.heading
        size, tempo = actor.legs.size, actor.legs.tempo
        seconds = (leap.seconds - self._late) / tempo // gaits.STEP * gaits.STEP
        self.seconds, self._end = seconds - 1e-9, self._late + seconds * tempo
        place = self._shift + size * yaw(heading)[:, 2] * after.speed * self._end
        phase = (self._end + leap.resume) / after.seconds % 1
        actor.take(actor.legs_at(place[::2], heading, Pace(after.speed, after.gait), phase, after.lead))
        self._after = actor.walking(actor.now)
        # Breath and the swish of the tail differ from the steady gait's, so there is a seam at each end.
        joins = (self._late, self._before.pose), (self._end, self._after.pose)
        self._seams = [(when, offset(self._placed(when), pose)) for when, pose in joins]
        footfalls = []
        for leg, when, _, middle in leap.stances:
            if self._late + gaits.STEP * tempo < when <= self._end + gaits.STEP * tempo:
                time, place = actor.now + (when - self._late) / tempo, size * yaw(heading) @ middle + self._shift
                footfalls.append(actor.footfall(time, leg, place, heading, self._after.speed))
        return footfalls

    def _placed(self, when: float) -> Pose:
        legs, pose = self.actor.legs, self._leap.at(when)
        return moved(legs.sized(pose, legs.size * pose.root), yaw(self._before.heading), self._shift)

    def state(self, time: float) -> ActorState:
        before, after, when = self._before, self._after, self._late + (time - self.start) * self.actor.legs.tempo
        pose = self._placed(when)
        for join, seam in self._seams:
            pose = inertialize(pose, seam, when - join, FADE)
        top = sum(self._leap.flight) / 2
        # A rider's seat goes from the stride that was left to the stride to come.
        near, since = (before, when - self._late) if when < top else (after, when - self._end)
        phase = (near.phase + since / self.actor.legs.tempo * near.hz) % 1
        state = self.actor.doing(self.name, pose, before.heading, self.contacts(time), speed=after.speed)
        return replace(state, leap=float(jumping_position(when, self._late, self._leap.flight, self._end)), phase=phase)

    def contacts(self, time: float) -> tuple[bool, ...]:
        return self._leap.contacts(self._late + (time - self.start) * self.actor.legs.tempo)
