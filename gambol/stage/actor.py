"""One actor on a stage: what it is doing, and how it looks at any time up to the next step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

import gaits
from gaits.terrain import Ground
from gambol.model.show import ActorSpec
from gambol.model.snapshot import ActorState, Footfall
from gambol.physics.muscles import Muscles
from gambol.stage.riding.saddle import Saddle
from puppets import Pose, Puppet
from puppets.attach import out_of
from puppets.easing import ease
from puppets.move import Move
from puppets.performing import Performance, gesture
from puppets.posing import yaw
from puppets.rotations import Array

if TYPE_CHECKING:
    from gambol.physics.fall import Fall
    from gambol.stage.actions.jump import Jump


@dataclass(frozen=True, eq=False)
class Action:
    """What an actor does instead of walking or riding. Its functions take the stage's time."""

    name: str
    start: float
    seconds: float
    pose: Callable[[float], Pose]
    headings: tuple[float, float]  # at the start and the end
    then: Callable[[], None] | None = None  # called at the first step after its end
    performance: Performance | None = None
    on: Actor | None = None  # the mount that it climbs
    moment: Callable[[float], Moment] | None = None  # if it has more to tell than a pose


@dataclass(frozen=True, eq=False)
class Moment:
    figure: ActorState
    rise: float = 0.0  # what its gait asks of a rider
    fold: float = 0.0


class Actor:
    """Its state changes only in `step` and the calls that follow it; `moment` changes nothing.

    An act goes before riding, and riding before walking. The walker stands on under a move; under anything
    else it waits, unstepped, in the pose that the actor will come back to.
    """

    def __init__(self, role: ActorSpec, ground: Ground) -> None:
        self.name, self.puppet, self.colour, self.ground = role.name, role.puppet, role.colour, ground
        self.now = 0.0
        self.on_cues = True
        self.saddled = False
        # What was last asked of it, which it goes back to after a halt.
        self.speed, self.gait, self.steering = role.speed, role.gait, 0.0
        self.turn_owed = 0.0
        self.style = role.style
        self.walker = gaits.Walker(role.puppet, role.speed, role.gait, role.at, role.heading, ground, role.style)
        self._asked: tuple[float | None, str | None, float] = (role.speed, role.gait, 0.0)

        self.act: Action | None = None
        self.next_move: Move | None = None
        self.jump: Jump | None = None
        self.gesturing: tuple[Move, float] | None = None  # and since when

        self.mount: Actor | None = None  # what it sits on or is carried by
        self.saddle: Saddle | None = None
        self.carried: tuple[int, Pose] | None = None  # the mount's joint, and the pose in its frame
        self.heading_offset = 0.0  # from the mount's
        self.errand: str | None = None  # "mount", "dismount", "detach" or "fall": asked for, not yet begun
        self.bound_for: Actor | None = None  # the mount of that errand
        self.guest: Actor | None = None  # who it stands still for, to climb on or off
        self.detour: float | None = None  # its speed on the way to a mount

        self.muscles = Muscles(role.puppet, ground)
        self.fall: Fall | None = None  # while it is falling

    @property
    def walking(self) -> bool:
        return self.act is None and self.mount is None

    @property
    def still(self) -> bool:
        return self.walking and bool(self.walker.still[0])

    @property
    def host(self) -> Actor | None:
        """Whom it is on, or is climbing."""
        return self.mount or (self.act.on if self.act else None)

    def assign(self, errand: str | None, mount: Actor | None = None) -> None:
        """Give it an errand in place of any that it has not yet begun."""
        if self.bound_for is not None and self.bound_for.guest is self and not (self.act and self.act.on):
            self.bound_for.guest = None
        self.errand, self.bound_for, self.detour = errand, mount, None

    def step(self, now: float) -> list[Footfall]:
        """Go on to `now`, one step later. Returns the footfalls of the step that then begins."""
        self.now = now
        if self.gesturing and now >= self.gesturing[1] + self.gesturing[0].seconds:
            self.gesturing = None
        if self.walking:
            self._drive()
        elif self.act is None or self.act.performance is None:
            return []
        landings = self.walker.step()
        late = now - self.walker.steps * gaits.STEP
        return [self.footfall(late + each.time, each.leg, each.place, each.heading, each.speed) for each in landings]

    def proceed(self) -> list[Footfall]:
        """End an act that is over, and begin a move that is due. Every actor has been stepped by now."""
        act, move = self.act, self.next_move
        if act is not None and self.now >= act.start + act.seconds:
            self.act = None
            if act.then is not None:
                act.then()
        if self.jump is not None:
            return self.jump.proceed()
        if move is None or self.gesturing:
            return []
        if move.is_gesture and self.act is None:
            self.gesturing, self.next_move = (move, self.now), None
        elif not move.is_gesture and self.still and self.guest is None and self.errand is None:
            self.next_move = None
            return self._perform(move)
        return []

    def moment(self, time: float, mount: Moment | None = None) -> Moment:
        """At `time`, from `now` up to a step later. `mount` saves working that one's moment out again."""
        if self.act is None and self.mount is not None:
            mount = mount or self.mount.moment(time)
        moment = self._unlayered(time, mount)
        plain = moment.figure.pose
        pose, reins = self.muscles.over(self._gestured(plain, time), time), None
        if self.act is None and self.saddle is not None and mount is not None:
            reins = self.saddle.reins(
                pose, mount.figure.pose, self.muscles.over(plain, time) if self.gesturing else None
            )
        elif pose is plain:
            return moment
        return replace(moment, figure=replace(moment.figure, pose=pose, reins=reins))

    def animation(self, time: float) -> Pose:
        """Its pose before physics has a say."""
        return self._gestured(self._unlayered(time, None).figure.pose, time)

    def _unlayered(self, time: float, mount: Moment | None) -> Moment:
        if self.act is not None:
            return self.act.moment(time) if self.act.moment else Moment(self._acting(self.act, time))
        if self.mount is not None:
            return Moment(self._riding(mount or self.mount.moment(time)))
        return self._walking(time)

    def _gestured(self, pose: Pose, time: float) -> Pose:
        return gesture(self.gesturing[0], time - self.gesturing[1], pose) if self.gesturing else pose

    def stand_at(self, place: Array, heading: float) -> Pose:
        """Have a new walker ready at `place` (3,), and return the pose in which it waits."""
        self.take(self.standing(place, heading))
        return self.walker.sample().pose.pick(0)

    def standing(self, place: Array, heading: float) -> gaits.Walker:
        return gaits.Walker(
            self.puppet, 0.0, at=(place[0], place[2]), heading=heading, ground=self.ground, style=self.style
        )

    def take(self, walker: gaits.Walker, asked: tuple[float, str | None, float] = (0.0, None, 0.0)) -> None:
        """Go on with another walker, which has been `asked` for that speed, gait and steering."""
        self.walker, self._asked = walker, asked

    def _drive(self) -> None:
        """Pass on what is asked of it, unless it must halt first."""
        halting = self.guest is not None or (self.next_move is not None and not self.next_move.is_gesture)
        wish: tuple[float | None, str | None, float]
        if self.jump is not None:
            wish = self.jump.wish
        elif self.detour is not None:
            wish = (self.detour, None, 0.0)
        elif halting:
            wish = (0.0, None, 0.0)
        else:
            wish = (self.speed, self.gait, self.steering)
            if self.turn_owed:
                self.walker.turn(self.turn_owed)
                self.turn_owed = 0.0
        if wish[:2] != self._asked[:2]:
            self.walker.ask(wish[0], wish[1])
        if wish[2] != self._asked[2]:
            self.walker.steer(wish[2])
        self._asked = wish

    def _perform(self, move: Move) -> list[Footfall]:
        sample, start = self.walker.sample(), self.now
        standing, heading = sample.pose.pick(0), float(sample.heading[0])
        shift, turn, end, then = move.path[-1, :3], float(move.path[-1, 3]), None, None
        if shift.any() or turn:
            # The keys turn it about its root, which need not be over the walker's own place.
            x, z = self.walker.place[0]
            place = standing.root + yaw(heading) @ shift + yaw(turn) @ (np.array([x, 0, z]) - standing.root)
            walker = self.standing(place, heading + turn)
            end, then = walker.sample().pose.pick(0), partial(self.take, walker)
        playing = Performance(move, standing, heading, end, self.ground.height)

        def pose(time: float) -> Pose:
            return playing.at(time - start, self._walking(time).figure.pose)

        self.act = Action(move.name, start, move.seconds, pose, (heading, heading + turn), then, playing)
        footfalls = []
        for hold in playing.holds:
            if hold.start > 0:
                leg = self.puppet.legs[hold.leg]
                toe, heel = hold.like.positions[[leg.toe, leg.heel or leg.chain[-1]]]
                place = np.array([(toe[0] + heel[0]) / 2, toe[1], (toe[2] + heel[2]) / 2])
                footfalls.append(self.footfall(start + hold.start, hold.leg, place, heading + turn, 0.0))
        return footfalls

    def footfall(self, time: float, leg: int, place: Array, heading: float, speed: float) -> Footfall:
        name, size = self.puppet.legs[leg].name, print_length(self.puppet, leg)
        return Footfall(float(time), self.name, name, place, float(heading), size, speed)

    def _walking(self, time: float) -> Moment:
        sample = self.walker.sample(min(max(time - self.now, 0.0), gaits.STEP))
        figure = ActorState(
            self.name,
            sample.pose.pick(0),
            self.colour,
            sample.gait[0],
            tuple(sample.contacts[0].tolist()),
            heading=float(sample.heading[0]),
            speed=abs(float(sample.speed[0])),
            hz=float(sample.hz[0]),
            stride=float(sample.length[0]),
            phase=float(sample.phase[0]),
            lead=sample.lead[0],
            saddled=self.saddled,
        )
        return Moment(figure, float(sample.rise[0]), float(sample.fold[0]))

    def _acting(self, act: Action, time: float) -> ActorState:
        first, last = act.headings
        heading = first + (last - first) * float(ease((time - act.start) / act.seconds))
        contacts = act.performance.contacts(time - act.start) if act.performance else (False,) * len(self.puppet.legs)
        return ActorState(self.name, act.pose(time), self.colour, act.name, contacts, heading, saddled=self.saddled)

    def _riding(self, under: Moment) -> ActorState:
        mount = under.figure
        if self.saddle is not None:
            pose = self.saddle.pose(mount.pose, under.rise, under.fold)
        else:
            assert self.carried is not None
            pose = out_of(mount.pose.frames[self.carried[0]], self.carried[1])
        heading, contacts = mount.heading + self.heading_offset, (False,) * len(self.puppet.legs)
        figure = ActorState(self.name, pose, self.colour, "riding", contacts, heading, mount.speed)
        return replace(figure, rides=mount.name, saddled=self.saddled)


def print_length(puppet: Puppet, number: int) -> float:
    """From heel to toe; with no heel, the foot is taken to reach a little behind its last joint."""
    leg = puppet.legs[number]
    length = puppet.places[leg.toe, 2] - puppet.places[leg.heel or leg.chain[-1], 2]
    return float(max(abs(length) * (1 if leg.heel else 1.45), 0.04 * puppet.hip_height))
