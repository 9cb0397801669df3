"""A walker's actors at one moment. Nobody is posed until asked for, and the walker may go on meanwhile."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from gaits import precision
from gaits.life import Springs
from gaits.plan import Rates, advanced
from gaits.pose import sample
from gaits.root_motion import Orders
from gaits.sample import Manoeuvre, Sample, at_rest
from gaits.state import State, lean
from gaits.subsets import rows_of, table_of_rows
from gaits.table import GaitTable
from gaits.terrain import Ground
from puppets.easing import smoothstep
from puppets.pose import Pose
from puppets.rotations import Array, Y, Z, has_any, turned, vectors
from puppets.skeleton import Puppet

ON_THE_SPOT = 0.02  # hip heights a beat, below which an animal goes nowhere
TURNING = 1.0  # degrees left to turn, from which it is turning


@dataclass(frozen=True, eq=False)
class Outline:
    """Enough to draw actors from afar by their steady strides. Each array has a row for each."""

    turn: Array  # (actor, 3, 3) from a level stride along +Z to the world: its heading, lean and slope
    rows: Array  # (actor, 2) of the table, nearest to its speed: in the gait being left, and in that being taken up
    clocks: Array  # (actor, 2) the phase of each one's stride
    blend: Array  # the share of the second


@dataclass(frozen=True, eq=False)
class Moment:
    """`seconds` (actor,) into a plan, each by its own clock."""

    table: GaitTable  # in single precision for a large herd
    state: State
    rates: Rates
    seconds: Array
    springs: list[Springs]
    lifts: Array | None
    orders: Orders
    size: Array

    def sample(self, who: Array | None = None) -> Sample:
        """The exact motion of the actors `who`, or of all."""
        if who is not None:
            return self._of(who).sample()
        table, size, tempo = self.table, self.size, 1 / np.sqrt(self.size)
        state, is_single = advanced(self.state, self.rates, self.seconds), table.params.dtype == np.float32
        sways = [springs.sway(self.seconds) for springs in self.springs]
        state.sway, state.lifts = sum(sways[1:], sways[0]) if sways else None, self.lifts
        found = sample(table, precision.about_each(state) if is_single else state)
        manoeuvre, turn_rate = self._manoeuvre(state) * (found.hz > 0), np.degrees(state.turn_rate) * tempo
        found = replace(found, heading=np.degrees(state.heading), turn_rate=turn_rate, manoeuvre=manoeuvre)
        root = found.pose.root
        if is_single:
            root = root + vectors(state.place.imag, 0 * size, state.place.real)
        elif not has_any(size != 1):
            return found
        return replace(
            found,
            pose=Pose(found.pose.puppet, found.pose.local, root * size[:, None], found.pose.shifts, size),
            speed=found.speed / tempo,
            hz=found.hz * tempo,
            length=found.length * size,
            rise=found.rise * size,
        )

    def places(self) -> Array:
        """(actor, 3) in metres: the ground under each."""
        state, seconds = self.state, self.seconds
        travel = seconds * (state.speed + seconds * state.acceleration / 2)
        heading = (state.heading + seconds * state.turn_rate / 2).astype(np.float32)
        x, z = state.place.imag + travel * np.sin(heading), state.place.real + travel * np.cos(heading)
        hind, fore = self._carriage()
        return vectors(x, hind - self._slope(hind, fore) * self.table.anatomy.hind_z, z) * self.size[:, None]

    def outline(self) -> Outline:
        table, state, seconds = self.table, self.state, self.seconds
        angles = state.heading + seconds * state.turn_rate, lean(table.anatomy, state), self._slope(*self._carriage())
        heading, leaning, slope = precision.single(angles)
        turn = turned(turned(None, Y, heading), Z, leaning)
        turn[:, Y, Z] += slope  # a shear, as legs stay upright on a slope
        mix = table.mix(state.gaits, np.full(len(seconds), 0.5), state.speed)
        nearest = mix.rows[:, ::2] + (mix.weights[:, 1::2] > mix.weights[:, ::2])
        blend = smoothstep(state.blend + seconds * self.rates.blend)
        return Outline(turn, nearest, state.clocks + seconds[:, None] * self.rates.clocks, blend)

    def _carriage(self) -> Array:
        """(2, actor): the height of the ground under the last girdle, and under the first."""
        return self.state.carriage.T[:2] + self.seconds * self.state.carriage_rate.T[:2]

    def _slope(self, hind: Array, fore: Array) -> Array:
        return (fore - hind) / (self.table.anatomy.wheelbase or np.inf)

    def _of(self, who: Array) -> Moment:
        table, style = self.table, self.table.bound_style
        if style is not None and style.raised.any():
            drops = table.style_drops[0, self.state.gaits[who] * table.speeds]
            if np.isnan(drops).any():  # a new gait's headroom is measured for the whole herd at once
                self.sample()
        springs = [copy(each) for each in self.springs]
        for each in springs:
            each.value, each.rate, each.acceleration = each.value[:, who], each.rate[:, who], each.acceleration[:, who]
        own = ("state", "rates", "seconds", "lifts", "orders", "size")
        some = {name: rows_of(getattr(self, name), who) for name in own}
        return Moment(table_of_rows(table, who), springs=springs, **some)

    def _manoeuvre(self, state: State) -> Array:
        orders, slow = self.orders, ON_THE_SPOT * self.table.height / self.table.beat
        halts, backing = orders.speed == 0, (state.speed < 0) * Manoeuvre.BACKING.value
        if not has_any(halts):
            return backing
        turn = np.where(orders.steer == 0, np.degrees(orders.heading - state.heading) / TURNING, np.sign(orders.steer))
        pivots = halts & (np.abs(state.speed) < slow) & (np.abs(turn) >= 1)
        turning = np.where(turn > 0, Manoeuvre.TURNING_LEFT.value, Manoeuvre.TURNING_RIGHT.value)
        return np.where(pivots, turning, np.where(halts, Manoeuvre.STOPPING.value, backing))


@dataclass(frozen=True, eq=False)
class Standstill:
    """The moment of puppets that have no gaits."""

    puppet: Puppet
    ground: Ground
    place: Array  # as z + ix
    heading: Array

    def sample(self, who: Array | None = None) -> Sample:
        some = slice(None) if who is None else who
        return at_rest(self.puppet, self.ground, self.place[some], self.heading[some])

    def places(self) -> Array:
        x, z = self.place.imag, self.place.real
        return np.column_stack([x, self.ground.height(x, z), z])
