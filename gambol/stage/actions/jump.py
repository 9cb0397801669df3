"""An actor's jump on a stage: it steadies, the jump is solved meanwhile, and it takes off on the right foot."""

from __future__ import annotations

import threading
import time as clock
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

import numpy as np

import gaits
from gaits.terrain import Ground
from gambol.model.snapshot import ActorState, Footfall
from gambol.refine.leap import Leap, solved
from gambol.stage.actor import Action, Actor, Moment
from puppets import GambolError, Pose, Puppet
from puppets.easing import ease, smoothstep
from puppets.pose import moved
from puppets.posing import yaw
from puppets.rotations import from_vector, inverse, to_vector

LEGS = ["left_fore", "left_hind", "right_fore", "right_hind"]
GIVE_UP = 30.0  # seconds after which an animal that cannot steady forgets the jump
IN_STEP = 0.002  # of the hips' height: how near each foot must be to where its steady gait has it
FADE = 0.3  # seconds in which what is left of that difference goes
SEAT = 0.1, 62.0  # a rider's rise in metres, and his fold in degrees, over the fence


def leaping_gaits(puppet: Puppet) -> dict[str, tuple[float, float]]:
    """The natural gaits that have a lead, with their speeds: an animal lands from a jump in one of them."""
    ranges = gaits.ranges(puppet)
    return {name: ranges[name] for name in gaits.natural(puppet) if gaits.stride(puppet, gait=name).lead}


def check(name: str, puppet: Puppet, ground: Ground) -> None:
    """Refuse a jump that the actor called `name` cannot make."""
    if sorted(leg.name for leg in puppet.legs) != LEGS or not leaping_gaits(puppet):
        raise GambolError(f"{name} cannot jump out of its stride: that takes four legs and a canter or gallop")
    if not ground.is_flat:
        raise GambolError(f"{name} jumps only on level ground")


def ask(actor: Actor, live: bool) -> None:
    actor.jump = actor.jump or Jump(actor, live)


@lru_cache(maxsize=16)
def _solving(puppet: Puppet, speed: float, gait: str, lead: str, landing: str, style: Any, live: bool) -> Future[Leap]:
    """The next jump at the same pace is ready at once."""
    before, after = gaits.stride(puppet, speed, gait, lead, style), gaits.stride(puppet, speed, landing, "left", style)
    future: Future[Leap] = Future()

    def solve() -> None:
        try:
            future.set_result(solved(before, after, apart=live))
        except Exception as error:  # raised again where the result is asked for
            future.set_exception(error)

    threading.Thread(target=solve, daemon=True).start()
    return future


class Jump:
    """A jump that is asked for and not yet begun. Until then the actor keeps to `wish`, and does not steer."""

    def __init__(self, actor: Actor, live: bool) -> None:
        """A `live` one strides on while it is solved, if the stage is being played no faster than life.

        For any other the stage waits, so that a show is the same every time.
        """
        self._actor, self._asked_at, self._live = actor, actor.now, live
        self._began = clock.monotonic()
        puppet, landings = actor.puppet, leaping_gaits(actor.puppet)
        now = actor.walker.sample()
        gait, slowest = now.gait[0], min(low for low, _ in landings.values())
        speed, asked = float(now.speed[0]), gaits.stride(puppet, actor.speed, actor.gait).speed
        speed = asked if abs(speed - asked) < 0.1 else round(speed, 1)
        if speed < slowest or gait not in gaits.natural(puppet):
            speed = min(max(speed, 1.15 * slowest), max(high for _, high in landings.values()))
        fits = [name for name, (low, high) in landings.items() if low <= speed <= high]
        self._landing = gait if gait in fits else fits[0]
        low, high = gaits.ranges(puppet)[gait]
        keeps = low <= speed <= high and gait in gaits.natural(puppet)
        self.wish = speed, gait if keeps else self._landing, 0.0
        self._leap(now.lead[0])

    def _leap(self, lead: str | None) -> Future[Leap]:
        return _solving(
            self._actor.puppet, *self.wish[:2], lead or "left", self._landing, self._actor.style, self._live
        )

    def proceed(self) -> list[Footfall]:
        """Take off at this step, if it is the one."""
        actor = self._actor
        waited = actor.now - self._asked_at
        if waited > GIVE_UP or actor.mount is not None:
            actor.jump = None
        if actor.jump is None or not actor.walking or abs(actor.walker.speed[0] - self.wish[0]) > 0.02:
            return []
        now = actor.walker.sample()
        solving = self._leap(now.lead[0])
        watched = self._live and waited < 1.2 * (clock.monotonic() - self._began) + 0.3
        if now.gait[0] != self.wish[1] or (watched and not solving.done()):
            return []
        leap = solving.result()
        late = float((now.phase[0] - leap.phase) % 1) * leap.before.seconds
        if late > gaits.STEP * 1.001:
            return []
        heading, pose, steady = float(now.heading[0]), now.pose.pick(0), leap.at(late)
        toes = [leg.toe for leg in actor.puppet.legs]
        misses = pose.positions[toes] - steady.positions[toes] @ yaw(heading).T
        shift = misses[now.contacts[0] | ~now.contacts[0].any()].mean(axis=0) * [1, 0, 1]
        if np.abs(misses - shift).max() > IN_STEP * actor.puppet.hip_height:
            return []
        actor.jump = None
        return _Flight(actor, leap, late, heading, shift, now).footfalls()


class _Flight:
    """A leap set down in the world, as the actor's act."""

    def __init__(self, actor: Actor, leap: Leap, late: float, heading: float, shift: Any, now: gaits.Sample) -> None:
        self._actor, self._leap, self._heading, self._shift = actor, leap, heading, shift
        self._zero, self._late = actor.now - late, late
        seconds = (leap.seconds - late) // gaits.STEP * gaits.STEP
        self._end, after = late + seconds, leap.after
        x, _, z = shift + yaw(heading)[:, 2] * after.speed * self._end
        phase = (self._end + leap.resume) / after.seconds % 1
        walker = gaits.Walker(
            actor.puppet, after.speed, after.gait, (x, z), heading, actor.ground, actor.style, phase=phase
        )
        self._joins = [(late, now), (self._end, walker.sample())]
        self._differences = []
        for time, sample in self._joins:
            own, theirs = self._placed(time), sample.pose.pick(0)
            self._differences.append((to_vector(inverse(own.local) @ theirs.local), theirs.root - own.root))

        def go_on() -> None:
            actor.take(walker, (after.speed, after.gait, 0.0))

        actor.act = Action(
            "jump", actor.now, seconds - 1e-9, self._pose, (heading, heading), go_on, moment=self._moment
        )

    def _placed(self, time: float) -> Pose:
        return moved(self._leap.at(time), yaw(self._heading), self._shift)

    def _pose(self, time: float) -> Pose:
        """Breath and the swish of the tail differ from the steady gait's, so the difference at each end is faded."""
        when = time - self._zero
        pose = self._placed(when)
        for (join, _), (turn, shift) in zip(self._joins, self._differences, strict=True):
            if share := 1 - float(ease(abs(when - join) / FADE)):
                pose = Pose(pose.puppet, pose.local @ from_vector(share * turn), pose.root + share * shift)
        return pose

    def _moment(self, time: float) -> Moment:
        actor, leap, when = self._actor, self._leap, time - self._zero
        (_, first), (_, last) = self._joins
        off, down = leap.flight
        up = float(smoothstep((when - self._late) / (off - self._late)))
        top = 0.6 * off + 0.4 * down  # from here he sits up again, to land
        back = float(smoothstep((when - top) / (0.7 * down + 0.3 * self._end - top)))
        seats = np.array([(first.rise[0], first.fold[0]), SEAT, (last.rise[0], last.fold[0])])
        rise, fold = [1 - up, up - back, back] @ seats
        where = self._pose(time), actor.colour, "jump", leap.contacts(when), self._heading, leap.after.speed
        return Moment(ActorState(actor.name, *where, saddled=actor.saddled), float(rise), float(fold))

    def footfalls(self) -> list[Footfall]:
        falls = []
        for leg, start, _, middle in self._leap.stances:
            if self._late + gaits.STEP < start <= self._end + gaits.STEP:
                place = yaw(self._heading) @ middle + self._shift
                speed = self._leap.after.speed
                falls.append(self._actor.footfall(self._zero + start, leg, place, self._heading, speed))
        return falls
