"""One actor on a stage: a row of a walker, one action under way, and a queue of orders that wait their turn."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

import gaits
from gaits.styles.files import NATURAL
from gaits.terrain import Ground
from gambol.model.feet import sole
from gambol.model.herd_spec import Instincts, Place
from gambol.model.settings import AUTO, SOUND, Settings
from gambol.model.show import ActorSpec
from gambol.model.snapshot import ActorState, Footfall
from gambol.physics.muscles import Muscles
from gambol.stage.actions.action import Action, Order
from gambol.stage.legs import HALT, Legs, Pace
from gambol.stage.manner import for_gaits, has_lead, on_circle
from gambol.stage.seat import Carried, Saddled
from gambol.stage.steering.lines import LAG, Circle, Line, Route
from puppets import Pose, Puppet
from puppets.colours import Colour
from puppets.move import Move
from puppets.performing import gesture
from puppets.rotations import Array

ROUNDING = 1e-9  # seconds: a moment so near a step is at it, and shares the sample that was taken there
RUN_IN = 8.0  # response times before a show, for which one who starts on a circle has been going round it


class Actor:
    """Anyone may read its attributes, but only its own methods change them, and only at whole steps."""

    def __init__(self, spec: ActorSpec, ground: Ground, puppet: Puppet | None = None, size: float = 1.0) -> None:
        """A herd's member has a `puppet` of its own, which is `size` times that of its species in `spec`."""
        self.spec, self.name, self.colour, self.ground = spec, spec.name, spec.colour, ground
        self.puppet, self.size = puppet or spec.puppet, size
        self.muscles = Muscles(self.puppet, ground)
        self.now = 0.0
        self.on_cues = True  # until the user takes it over
        self.follows_instincts = spec.instincts != Instincts()
        self.pace = Pace(spec.speed, spec.gait)  # what was last asked of it, which it goes back to after an action
        self.turned = 0.0  # degrees: the sum of all the turns asked of it
        self.action: Action | None = None  # under way: getting ready, or playing
        self.queue: list[Order] = []  # the oldest first
        self.gesture: tuple[Move, float] | None = None  # and when it began
        self.seat: Saddled | Carried | None = None
        self.saddled = self.helmeted = False
        self.is_held = False  # it stands still for another's action
        self.is_tripped = False  # it will fall at the next step
        self._turn_owed = 0.0

    @cached_property
    def legs(self) -> Legs:
        spec = self.spec
        legs = self.legs_at(spec.at, spec.heading, self.wish)
        if spec.circle:
            return self._run_in(legs)
        legs.follow(Route.joined(spec.route, complex(*spec.at[::-1])))
        return legs

    def _run_in(self, straight: Legs) -> Legs:
        """Legs that are where the `straight` ones are, but already bent and leaning on its circle."""
        going = straight.going
        circle = Circle.touching(going.place, going.heading, self.spec.circle / 2)
        steps = round(RUN_IN * going.response / gaits.STEP) * bool(going.speed)
        turn, seconds = going.speed / circle.radius, steps * gaits.STEP
        phase, inside = -seconds * straight.sample().hz[0] % 1, "left" if circle.side > 0 else "right"
        lead = inside if self.spec.lead == AUTO else self.spec.lead
        for _ in range(2):  # the first try tells how far round it gets
            start = going._replace(turn_rate=turn).after(-seconds)._replace(turn_rate=0.0)
            start = start.after(-LAG * going.response * bool(steps))
            legs = self.legs_at(
                (start.place.imag, start.place.real), math.degrees(start.heading), self.wish, phase, lead
            )
            legs.follow(circle)
            for _ in range(steps):
                legs.keep_to_line()
                legs.walker.step()
            seconds += math.remainder(circle.heading_at(legs.going.place) - going.heading, math.tau) / (turn or 1)
        return legs

    def legs_at(
        self, place: Any, heading: float, pace: Pace = HALT, phase: float = 0.0, lead: str | None = None
    ) -> Legs:
        """New legs for it at `place`, x and z. It does not use them until it is told to `take` them.

        They start on that `lead`, and then change to any that it has been told to hold.
        """
        spec, seed = self.spec, crc32(self.name.encode(errors="replace"))  # no two actors fidget alike
        more: dict[str, Any] = {"size": self.size, "phase": phase, "life": spec.life, "seed": seed}
        more |= {"agility": spec.agility}
        more |= for_gaits(vars(spec)) | ({"lead": lead} if lead else {})
        walker = gaits.Walker(spec.puppet, pace.speed, pace.gait, place, heading, self.ground, **more)
        legs = Legs(walker, self.puppet, pace)
        legs.hold_lead(None if spec.lead == AUTO else spec.lead)
        return legs

    # What it is doing

    @property
    def wish(self) -> Pace:
        """Its pace, with what its style and its circle say of whatever was not asked for."""
        return Pace(*on_circle(self.spec, *self.pace[:2], self.size), self.pace.steering)

    @property
    def settings(self) -> Settings:
        """Those that it can be told now, as a command would give them."""
        spec = self.carrier.spec
        if spec.plays or not _has_gaits(spec.puppet):
            return {}
        found = {"style": spec.style.name if spec.style else NATURAL, "circle": spec.circle, "lame": spec.lame}
        found |= {"grade": spec.grade} if spec.lame != SOUND else {}
        found |= {"lead": spec.lead} if has_lead(spec.puppet) else {}
        return found | ({"seat": self.spec.seat, "diagonal": self.spec.diagonal} if self.is_riding else {})

    @property
    def turning(self) -> float:
        """Degrees to the left that it has been asked to turn, and has not turned yet."""
        return self.legs.course - self.legs.heading + self._turn_owed

    @property
    def is_riding(self) -> bool:
        return isinstance(self.seat, Saddled)

    @property
    def playing(self) -> Action | None:
        """Its action, once that has begun and gives its pose."""
        return self.action if self.action and self.action.has_begun else None

    @property
    def mount(self) -> Actor | None:
        """Whom it is on, or is climbing onto."""
        return self.seat.mount if self.seat else None

    @property
    def stack(self) -> list[Actor]:
        """It, and all that are under it."""
        return [self, *self.seat.mount.stack] if self.seat else [self]

    @property
    def carrier(self) -> Actor:
        """Whose legs take it along: its own, unless it is on another."""
        return self.stack[-1]

    @property
    def is_walking(self) -> bool:
        """Its own gait gives its pose, even if that gait is standing."""
        return self.playing is None and self.seat is None

    @property
    def is_still(self) -> bool:
        return self.is_walking and self.legs.is_still

    @property
    def is_down(self) -> bool:
        return self.action is not None and self.action.is_down

    @property
    def is_led_by_instincts(self) -> bool:
        return self.follows_instincts and self.action is None and self.seat is None and not self.is_held

    # What orders and actions ask of it

    def go(self, pace: Pace, turn: float = 0.0) -> None:
        self.pace, self.turned, self._turn_owed = pace, self.turned + turn, self._turn_owed + turn

    def follow(self, circle: float = 0.0, route: tuple[Place, ...] = ()) -> None:
        """From where it is, go round a circle so many metres across, or along a route; with neither, straight on."""
        legs, self.spec = self.legs, replace(self.spec, circle=circle)
        line: Line | None = None
        if circle:
            soon = legs.going.soon
            line = Circle.touching(soon.place, soon.heading, circle / 2)
        legs.follow(line or Route.joined(route, complex(*legs.place[::-1])))

    def adjust(self, **manner: Any) -> None:
        """Change any of `manner.MANNER`. The values are checked already."""
        legs, before, self.spec = self.legs, self.spec, replace(self.spec, **manner)
        spec = self.spec
        if spec.lead != before.lead:
            legs.hold_lead(None if spec.lead == AUTO else spec.lead)
        if (spec.lame, spec.grade) != (before.lame, before.grade):
            legs.walker.make_lame(None if spec.lame == SOUND else spec.lame, spec.grade, legs.row)
        if spec.style != before.style:
            legs.walker.restyle(spec.style, legs.row)
        self._tell_seat()

    def _tell_seat(self) -> None:
        if isinstance(self.seat, Saddled):
            self.seat.ask(None if self.spec.seat == AUTO else self.spec.seat, self.spec.diagonal)

    def stop(self) -> None:
        self.pace, self._turn_owed = HALT, 0.0

    def recolour(self, colour: Colour) -> None:
        self.colour = colour

    def leave_cues(self) -> None:
        """The user takes over, from its instincts and from the cues that wait or are still to come."""
        self.on_cues = self.follows_instincts = False
        self.drop(lambda order: not order.command.by_user)

    def enqueue(self, order: Order) -> None:
        insort(self.queue, order, key=lambda each: each.number)

    def dequeue(self) -> None:
        del self.queue[0]

    def drop(self, unwanted: Callable[[Order], bool]) -> None:
        self.queue = [order for order in self.queue if not unwanted(order)]

    def start(self, action: Action | None) -> None:
        """Make `action` the one under way, in place of any other. A turn that was asked for comes first."""
        self._pay_turn()
        self.action = action

    def start_gesture(self, move: Move) -> None:
        self.gesture = move, self.now + gaits.STEP

    def take(self, legs: Legs) -> None:
        """Go on with `legs`. A circle is begun anew from where they are, and a route goes on."""
        line = self.legs.line if self.spec.route or "legs" in vars(self) else None  # a rider's may never be made
        self.legs = legs
        if self.spec.circle:
            self.follow(self.spec.circle)
        else:
            legs.follow(line)

    def sit(self, seat: Saddled | Carried | None) -> None:
        self.seat = seat
        if isinstance(seat, Saddled):
            self.stop()
            self._tell_seat()
            self.put_on_helmet()
            seat.mount.saddle_up()

    def put_on_helmet(self) -> None:
        self.helmeted = True

    def saddle_up(self) -> None:
        self.saddled = True

    def trip(self) -> None:
        self.is_tripped = not self.is_down

    def postpone(self) -> None:
        """An action that has not begun goes back into the queue."""
        if self.action is not None and self.action.order is not None and not self.action.has_begun:
            self.enqueue(self.action.order)
            self.legs.walker.quicken(1.0, self.legs.row)  # as it may have done for a run-up
            self.action = None

    def collapse(self, fall: Action) -> None:
        """Give up all that it is doing for `fall`. Its queue waits until it is up again."""
        self.postpone()
        self.stop()
        self.muscles.forget()
        self.action, self.seat, self.gesture, self.is_tripped = fall, None, None, False

    # One step

    def drive(self, is_held: bool) -> None:
        """Tell its legs what to do in the coming step."""
        self.is_held = is_held
        if not self.is_walking:
            return
        if self.action is not None or is_held:
            self.legs.ask(self.action.pace if self.action else HALT)
            if self.spec.circle:  # a run-up is straight
                self.legs.follow(None)
        else:
            self.legs.ask(None if self.follows_instincts else self.wish)
            self._pay_turn()
            if self.spec.circle and self.legs.line is None:
                self.follow(self.spec.circle)
        self.legs.keep_to_line()

    def _pay_turn(self) -> None:
        if self._turn_owed and not self.follows_instincts:
            self.legs.turn(self._turn_owed)
        self._turn_owed = 0.0

    def step(self, now: float) -> list[Footfall]:
        """Go on to `now`, one step later. Returns the footfalls of the step that then begins."""
        self.now = now
        if self.gesture and now >= self.gesture[1] + self.gesture[0].seconds:
            self.gesture = None
        if not (self.playing.keeps_gait if self.playing else self.is_walking):
            return []
        landings = self._step_legs()
        late = now - self.legs.walker.steps * gaits.STEP
        return [self.footfall(late + each.time, each.leg, each.place, each.heading, each.speed) for each in landings]

    def _step_legs(self) -> list[gaits.Landing]:
        return self.legs.walker.step()

    def proceed(self) -> list[Footfall]:
        """End an action that is over, and begin one that is ready. Every actor has been stepped by now."""
        if isinstance(self.seat, Saddled):
            self.seat.step()
        if self.playing is not None and self.playing.is_over:
            self.action = self.playing.end()
        return self.action.proceed() if self.action else []

    def footfall(self, time: float, leg: int, place: Array, heading: float, speed: float) -> Footfall:
        name, size = self.puppet.legs[leg].name, sole(self.puppet, leg).length
        return Footfall(float(time), self.name, name, place, float(heading), size, speed)

    # Its pose, at any time up to the next step

    def state(self, time: float, under: ActorState | None = None, physics: bool = True) -> ActorState:
        """The layers of its pose, in order. `under` is its mount's state, if that is known already."""
        # 1. An action gives the whole pose; or else its seat does; or else its gait, in its style.
        seat = None if self.playing else self.seat
        if self.playing is not None:
            state = self.playing.state(time)
        elif seat is not None:
            under = under or seat.mount.state(time)
            riding, diagonal = seat.named(time) if isinstance(seat, Saddled) else (None, None)
            more: dict[str, Any] = {"speed": under.speed, "rides": under.name, "seat": riding, "diagonal": diagonal}
            state = self.doing("riding", seat.pose(under, time), under.heading + seat.heading, **more)
        else:
            state = self.walking(time)
        # 2. A gesture takes over the joints that it names.
        pose = gesture(self.gesture[0], time - self.gesture[1], state.pose) if self.gesture else state.pose
        if not physics:
            return state if pose is state.pose else state.but(pose=pose)
        # 3. Limp muscles and shoves bend the result.
        pose = self.muscles.over(pose, time)
        # 4. The reins go to wherever the hands have ended up.
        if isinstance(seat, Saddled) and under is not None:
            idle = self.muscles.over(state.pose, time) if self.gesture else None
            return state.but(pose=pose, reins=seat.saddle.reins(pose, under.pose, idle))
        return state if pose is state.pose else state.but(pose=pose)

    def animation(self, time: float) -> Pose:
        """Its pose before physics has a say."""
        return self.state(time, physics=False).pose

    def walking(self, time: float) -> ActorState:
        """Its state as its gait alone gives it."""
        ahead = min(time - self.now, gaits.STEP) if time - self.now > ROUNDING else 0.0
        state = ActorState.of_row(self.name, self.legs.pose(ahead), self.colour, self.legs.sample(ahead), self.legs.row)
        return state.but(saddled=self.saddled, helmeted=self.helmeted) if self.saddled or self.helmeted else state

    def doing(self, what: str, pose: Pose, heading: float, contacts: tuple[bool, ...] = (), **more: Any) -> ActorState:
        """Its state in a pose that is not its gait's. With no `contacts`, no foot bears weight."""
        contacts = contacts or (False,) * len(self.puppet.legs)
        more |= {"saddled": self.saddled, "helmeted": self.helmeted, "takes_orders": not self.spec.plays}
        return ActorState(self.name, pose, self.colour, what, contacts, heading, **more)


@lru_cache(maxsize=64)
def _has_gaits(puppet: Puppet) -> bool:
    return len(gaits.natural(puppet)) > 1
