"""Steering herds and those with instincts, and keeping the rest apart. It only asks for speeds and headings."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

import gaits
from gaits.cohorts import LARGE_HERD
from gaits.strides import choose
from gambol.model.herd_spec import Instincts
from gambol.model.show import ActorSpec, ShowSpec
from gambol.stage.actions.fall import Falling
from gambol.stage.actions.fence import JumpingFence
from gambol.stage.actor import Actor
from gambol.stage.cast import Cast
from gambol.stage.legs import HALT, Pace
from gambol.stage.steering.avoiding import avoid
from gambol.stage.steering.collisions import FINE, TOUCH, Collisions
from gambol.stage.steering.detours import Detours
from gambol.stage.steering.herd import Herd, Member
from gambol.stage.steering.lines import foreseen
from gambol.stage.steering.mind import Mind
from gambol.stage.steering.neighbours import Neighbours
from gambol.stage.steering.purposes import Party
from gambol.stage.steering.traffic import Traffic, build_of, wrapped
from puppets import Puppet
from puppets.rotations import Array

EVERY, TURNS = 4, 3  # every so many steps one in so many animals thinks again, against the plans of the rest
CALM = 6  # in a large herd, a member that is not restless takes only one of so many of its turns
BATCH = 400  # members of large herds, up to which it is not worth spreading their thoughts over another step
UNSETTLING = 0.3  # in walking speeds, or in radians: a member that changes its mind by more is restless
AT_EASE = 0.02  # alarm, below which a member may graze
HEARD = 4  # members of a herd that leave prints and hoofbeats: those nearest to the actor in view
WARY = 14.0  # hip heights at which an animal takes fright, unless the show says
STEERED_FOR = 2.5  # seconds for which a steering key that is down is expected to stay down
WIDEST = 3.0  # radians: a turn is foreseen only this far, so that it is not mistaken for one the other way
AIMED = 20  # which of the times `FINE` gives the heading that one on a line wishes for, if he must leave it
STUCK = 2.0  # seconds that an actor stands blocked before it says so


class Steering:
    """`say` is told when an actor cannot go where it was sent."""

    def __init__(self, show: ShowSpec, cast: Cast, say: Callable[[str], None]) -> None:
        self._show, self._cast, self._say = show, cast, say
        self._steps = self._observed_at = 0
        specs = sorted(show.roles, key=lambda spec: spec.breed is None)
        sizes = {name: herd.looks.sizes for name, herd in cast.herds.items()}
        kinds = [(build_of(spec.puppet), sizes.get(spec.name, np.ones(1))) for spec in specs]
        traffic = self._traffic = Traffic(kinds, *show.setting.discs)
        self._parties = {spec.name: _party(spec, traffic, rows) for spec, rows in zip(specs, traffic.rows, strict=True)}
        self._collisions = Collisions(traffic, show.setting.obstacles)
        self._observe()
        for actor in cast.singles.values():
            # One that would begin too near something to stop begins from a stand.
            is_going = actor.is_walking and not actor.follows_instincts and actor.legs.speed
            if is_going and not actor.legs.line and self._collisions.is_doomed(self._row(actor)):
                actor.take(actor.legs_at(actor.spec.at, actor.spec.heading))
        minded = [spec for spec in specs if spec.breed is not None or spec.instincts != Instincts()]
        detours = Detours(show.setting.obstacles if minded else ())
        self._minds = {
            spec.name: Mind(spec.name, spec.instincts, self._parties, detours, spec.breed.seed if spec.breed else 0)
            for spec in minded
        }
        self._in_view = self._parties[next(iter(cast.singles or cast.herds))].rows.start
        self._cleared: dict[str, tuple[Pace, int]] = {}  # each actor's wish and course, when last found clear
        self._waiting: list[dict[str, Array]] = []  # batches of those who have yet to think, by herd or actor
        self._stuck: dict[str, int] = {}  # for how many thoughts each actor has stood blocked

    def attend(self, actor: Actor) -> None:
        """The user has turned to `actor`. Any other member that he had taken over goes back to its herd."""
        self._in_view = self._row(actor.carrier)
        partners = {each.action.held for each in self._cast if each.action} | {each.mount for each in self._cast}
        for other in self._cast:
            if isinstance(other, Member) and not other.on_cues and other is not actor and other not in partners:
                other.rejoin()

    def has_room(self, actor: Actor, places: Array, radius: float | None) -> bool:
        """Whether `places` (n, 3) are `radius` metres, or else `actor`'s width, clear of all that it is not on."""
        self._observe()
        radius = radius or self._traffic.width[self._row(actor)] + TOUCH
        return self._collisions.gap(places[:, 2] + 1j * places[:, 0], list(map(self._row, actor.stack))) > radius

    def step(self, now: float) -> None:
        """Decide on the step that ends `now`, before any walker takes it."""
        if self._steps % EVERY == 0:
            turn = self._steps // EVERY % TURNS
            on_foot = [actor for actor in self._cast if actor.seat is None]
            is_alone = len(on_foot) < 2 and not self._cast.herds and not self._show.setting.obstacles
            movers = [
                actor for actor in on_foot if _is_under_orders(actor) and (not is_alone or actor.legs.is_swerving)
            ]
            movers = [actor for actor in movers if self._is_due(actor, turn)]
            if self._minds or movers:
                self._observe()
            for actor in movers:
                self._keep_clear(actor)
            self._think(now, self._due(turn))
            for herd in self._cast.herds.values():
                herd.release({each.mount for each in self._cast if each.mount})
        elif self._waiting:
            self._decide(now, self._waiting.pop())
        self._steps += 1

    @cached_property
    def _neighbours(self) -> Neighbours:
        posts = sum(len(each.discs) for each in self._show.setting.obstacles if each.to is not None)
        return Neighbours(self._traffic, len(self._cast.members), posts)

    def _row(self, actor: Actor) -> int:
        if isinstance(actor, Member):
            return self._parties[actor.herd.name].rows.start + actor.row
        return self._parties[actor.name].rows.start

    def _observe(self) -> None:
        traffic = self._traffic
        for name, herd in self._cast.herds.items():
            traffic.observe(self._parties[name].rows, herd.walker)
        for actor in self._cast:
            row, carrier = self._row(actor), actor if actor.playing else actor.carrier
            if carrier.is_walking:
                traffic.observe(row, carrier.legs.walker, carrier.legs.row)
                if carrier.legs.wish and _velocity(carrier.spec.puppet, *carrier.legs.wish[:2]) < 0:
                    traffic.speed[row], traffic.asked_speed[row] = -traffic.speed[row], -traffic.asked_speed[row]
            else:
                state = carrier.state(carrier.now, physics=False)
                speed = 0.0 if carrier.is_down else state.speed
                traffic.outline(row, state.pose.positions, math.radians(state.heading) if speed else None, speed)
            traffic.solid[row] = carrier is actor
        traffic.settle((self._steps - self._observed_at) * gaits.STEP)
        self._observed_at = self._steps

    def _is_due(self, actor: Actor, turn: int) -> bool:
        """One who holds a course that was clear looks again only at its own turn."""
        is_cleared = self._cleared.get(actor.name) == (actor.legs.wish, round(actor.legs.course))
        return not is_cleared or actor.legs.is_swerving or self._row(actor) % TURNS == turn

    def _keep_clear(self, actor: Actor) -> None:
        """Let `actor` go as it wishes, or make it swerve."""
        traffic, legs, row = self._traffic, actor.legs, self._row(actor)
        wish = legs.wish or HALT
        turn = wish.steering * traffic.turn[row] * STEERED_FOR or math.radians(legs.course - legs.heading)
        heading = traffic.heading[row] + min(max(turn, -WIDEST), WIDEST)
        speed = _velocity(actor.spec.puppet, wish.speed, wish.gait) / legs.tempo
        # A rider finds his own way round the mount that waits for him, and physics keeps one who falls off it clear.
        ignored = [
            each
            for each in self._cast
            if isinstance(each.action, Falling) and each.action.fall.push.mount == actor.name
        ]
        if actor.action and actor.action.held and actor.action.held.is_still:
            ignored.append(actor.action.held)
        rows, collisions = list(map(self._row, ignored)), self._collisions
        if isinstance(actor.action, JumpingFence) and actor.action.is_on_course:
            collisions = collisions.without(actor.action.fence)
        is_clear = False
        if legs.line and speed:
            going = legs.going
            path = foreseen(legs.line, going._replace(speed=max(going.speed, speed, key=abs)), FINE[1], len(FINE) - 1)
            places, headings = np.array([each.place for each in path]), np.array([each.heading for each in path])
            is_clear, heading = collisions.is_clear(row, places, headings, rows, legs.is_swerving), headings[AIMED]
        choice = None if is_clear else collisions.swerve(row, speed, heading, rows, legs.is_swerving)
        if choice is None and legs.line and speed and not is_clear:  # its line is blocked, but not the way to it
            choice = np.array([speed, heading])
        if choice is not None:
            speed, heading = choice
            legs.swerve(speed, math.degrees(heading))
        elif legs.is_swerving:
            legs.resume()
        else:
            self._cleared[actor.name] = wish, round(legs.course)
        traffic.asked_speed[row], traffic.asked_heading[row] = speed, heading
        is_stuck = choice is not None and legs.is_still and actor.action is None
        self._stuck[actor.name] = self._stuck.get(actor.name, 0) + 1 if is_stuck else 0
        if self._stuck[actor.name] == round(STUCK / EVERY / gaits.STEP):
            self._say(f"{actor.name} has stopped, as its way is blocked")

    def _due(self, turn: int) -> dict[str, Array]:
        """For each herd or actor that instincts lead, the rows whose turn it is to think."""
        traffic, due = self._traffic, {}
        for name, mind in self._minds.items():
            party, asker = mind.party, self._cast.herds.get(name) or self._cast.singles[name]
            rows = np.arange(party.rows.start + (turn - party.rows.start) % TURNS, party.rows.stop, TURNS)
            if not len(rows) or (isinstance(asker, Actor) and not asker.is_led_by_instincts):
                continue
            asked = choose(asker.puppet, *asker.pace[:2])[0], math.radians(asker.spec.heading + asker.turned)
            if asked != (party.pace, party.course):
                (party.pace, party.course), traffic.restless[party.rows] = asked, True
            if len(party.places) > LARGE_HERD:
                rows = rows[traffic.restless[rows] | ((rows // TURNS + self._steps // (EVERY * TURNS)) % CALM == 0)]
            due[name] = rows
        return due

    def _think(self, now: float, due: dict[str, Array]) -> None:
        """Foresee everyone's path, and let those who are `due` decide. A large herd does so over the next steps."""
        if not due:
            return
        self._neighbours.survey(self._traffic.paths(slice(None), *self._traffic.asked))
        large = {name: rows for name, rows in due.items() if len(self._parties[name].places) > LARGE_HERD}
        if large:
            count = min(math.ceil(sum(map(len, large.values())) / BATCH), EVERY - 1)
            batches = zip(*(np.array_split(rows, count) for rows in large.values()), strict=True)
            self._waiting = [dict(zip(large, batch, strict=True)) for batch in batches]
        if rest := {name: rows for name, rows in due.items() if name not in large}:
            self._decide(now, rest)

    def _decide(self, now: float, due: dict[str, Array]) -> None:
        """The rows that are `due` choose their speeds and headings."""
        traffic, herds, singles = self._traffic, self._cast.herds, self._cast.singles
        who = np.concatenate(list(due.values()))
        near, others = self._neighbours.find(who)
        ends = np.cumsum([0, *map(len, due.values())]).tolist()
        parts, wishes = dict(zip(due, map(slice, ends[:-1], ends[1:]), strict=True)), np.empty((2, len(who)))
        for name, part in parts.items():
            wishes[:, part] = self._minds[name].wish(who[part], near[:, part], now)
        speed, heading = avoid(traffic, self._neighbours.paths, who, others, *wishes)
        traffic.restless[who] |= np.abs(speed - traffic.asked_speed[who]) > UNSETTLING * traffic.amble[who]
        traffic.restless[who] |= np.abs(wrapped(heading - traffic.asked_heading[who])) > UNSETTLING
        for name, part in parts.items():
            if name in herds:
                mind = self._minds[name]
                alarmed = mind.alarm[who[part] - mind.party.rows.start] >= AT_EASE
                traffic.restless[near[:, part][:, alarmed]] = True  # or fright would be slow to spread
                self._drive(herds[name], who[part], speed[part], np.degrees(heading[part]))
            else:
                singles[name].legs.drive(speed[part][0], math.degrees(heading[part][0]))

    def _drive(self, herd: Herd, rows: Array, speed: Array, heading: Array) -> None:
        traffic, mind = self._traffic, self._minds[herd.name]
        who = rows - mind.party.rows.start
        is_slow = np.maximum(speed, traffic.speed[rows]) < 0.45 * traffic.amble[rows]
        away = np.abs(mind.party.places - traffic.place[self._in_view])
        heard = away.argpartition(min(HEARD, len(away)) - 1)[:HEARD]
        herd.drive(who, speed, heading, is_slow & (mind.alarm[who] < AT_EASE), heard)


def _is_under_orders(actor: Actor) -> bool:
    """It is going somewhere on its own legs, or about to, and no instinct keeps it clear of things."""
    if not actor.is_walking or actor.legs.wish is None:
        return False
    wish, legs = actor.legs.wish, actor.legs
    return not legs.is_still or (not actor.is_held and (wish != HALT or legs.is_swerving))


def _party(spec: ActorSpec, traffic: Traffic, rows: slice) -> Party:
    radius, wary = spec.breed.radius if spec.breed else 0.0, spec.instincts.wary or WARY * spec.puppet.leg_length
    return Party(traffic, rows, radius, 0.0, math.radians(spec.heading), wary)


def _velocity(puppet: Puppet, speed: float | None, gait: str | None) -> float:
    """Forward, in m/s: it is negative for a gait that goes backward."""
    speed, name = choose(puppet, speed, gait)
    return -speed if gait and _goes_backward(puppet, name) else speed


@lru_cache(maxsize=64)
def _goes_backward(puppet: Puppet, gait: str) -> bool:
    stride = gaits.stride(puppet, gait=gait)
    start, end = stride.at([0, stride.seconds]).pose.root[:, 2]
    return bool(end < start - 1e-3)
