"""What a body's legs can do: how long a step they can take, where its middle lies, and how far they can turn it.

Nothing is assumed of a leg's build. Its foot is tried at many places, by the IK that will later put it there.
Arrays are by leg. Lengths among the tuning numbers are in legs.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from puppets import foot_lock
from puppets.ik import leg as leg_ik
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, Z, length
from puppets.skeleton import Puppet

LONGEST_STEP = 0.88  # that the body travels over a planted foot; mammals sweep a leg through about 50°
SHORTEST_STEP = 0.1
USUAL_STEP = 0.75  # a body that cannot step so far moves like one with legs so much shorter
CROUCH = 0.055  # of the hips' height: how far they may sink for the ends of a step
OFF_CENTRE, OFF_CENTRE_SPRAWLED = 0.06, 0.2  # how far a step may be moved from its best place, to be longer
MOST_SHIFT = 0.25  # how far the feet are moved to be under the centre of mass
LEAST_LOAD = 0.25  # the share of the weight that the feet at either end should bear
HEEL_STRIKE, PUSH_OFF = 15.0, 42.0  # degrees that an upright leg's sole is tipped at the ends of a step
MARGIN, MARGIN_SPRAWLED = 6.0, 18.0  # degrees that a joint keeps from its limits; a turn uses up more if it sprawls
MISS = 0.003  # by which a foot may fall short
CLEARANCE = 0.06  # between the bones of neighbouring legs
SPARED, SPARED_SPRAWLED = 0.05, 0.22  # of a step, as the outer feet go further on a curve
SIDEWAYS = 0.85  # of its reach to the side: how far a turn may carry a foot
TRACKS = (1, 0.92, 0.84, 0.76)  # that are tried for sprawled feet, which can step further when they are drawn in
EASY_SLACK = 0.2  # of reach in hand: a sprawled leg with less is nearly straight as it steps, and its knee snaps
TRIES = np.linspace(0, 0.7, 57)  # the distances from its place at which a foot is tried


@dataclass(frozen=True, eq=False)
class Reach:
    puppet: Puppet
    track: float = 1.0  # the distance apart at which sprawled feet step, against that at rest

    @cached_property
    def pairs(self) -> list[int]:
        """The left legs' numbers, from back to front."""
        return [pair[0] for pair in reversed(self.puppet.girdles)]

    @cached_property
    def hips(self) -> Array:
        return self.puppet.places[[leg.chain[0] for leg in self.puppet.legs]]

    @cached_property
    def ankles(self) -> Array:
        return self.puppet.places[[leg.chain[-1] for leg in self.puppet.legs]]

    @cached_property
    def soles(self) -> Array:
        """(leg, 3): the middle of each at rest."""
        return np.insert(foot_lock.soles(self.puppet).middles, Y, 0, axis=1)

    @cached_property
    def leg(self) -> float:
        """The shortest leg's length as it stands, from its hip to the ground under its ankle."""
        return float(length(self.hips - self.ankles * [1, 0, 1]).min())

    @cached_property
    def sprawled(self) -> bool:
        return not self.upright.all()

    @cached_property
    def upright(self) -> Array:
        return ~leg_ik.rig(self.puppet).sprawled

    @cached_property
    def tipping(self) -> tuple[Array, Array]:
        """Each sole's pitch in degrees, heel up, as it lands and as it lifts."""
        heeled = np.array([leg.heel is not None for leg in self.puppet.legs])
        return -HEEL_STRIKE * heeled * self.upright, PUSH_OFF * self.upright

    def ankles_at(self, moves: Array, pitch: Array) -> Array:
        """(try, leg, 3): the ankles of feet that are moved by `moves` and tipped by `pitch` degrees."""
        soles = foot_lock.soles(self.puppet)
        tipped, flat = (foot_lock.roll(soles, np.radians(each), 0 * pitch)[0] for each in (pitch, 0 * pitch))
        return self.ankles + self.drawn_in + moves + tipped - flat

    @cached_property
    def drawn_in(self) -> Array:
        """(leg, 3): how far `track` moves each foot."""
        return np.outer((self.track - 1) * self.soles[:, X] * ~self.upright, np.eye(3)[X])

    def posed(self, ankles: Array, pitch: Array, angles: Array | None = None) -> Pose:
        """The legs bent to `ankles` (try, leg, 3), from their shape at rest or from `angles` (try, joint, 3)."""
        puppet = self.puppet
        angles = np.zeros((len(ankles), len(puppet.joints), 3)) if angles is None else angles
        start = Pose(puppet, puppet.rotations_from(angles), np.tile(puppet.places[0], (len(ankles), 1)))
        local, soles = start.local.copy(), foot_lock.soles(puppet)
        foot_lock.bend_legs(local, start, ankles - self.hips, foot_lock.pitched(soles, None, np.radians(pitch)))
        return Pose(puppet, local, start.root)

    def within_limits(self, pose: Pose, end: int, spare: float = 0.0) -> Array:
        """(try, leg): whether the joint at that `end` of each leg, 0 or -1, keeps `spare` degrees in hand."""
        joints = [leg.chain[end] for leg in self.puppet.legs]
        limits, angles = self.puppet.limits[joints], pose.angles[:, joints]
        margin = np.where(self.upright, MARGIN, MARGIN_SPRAWLED)[:, None, None] + spare
        least, most = np.moveaxis(limits - np.clip(limits / 2, -margin, margin), -1, 0)
        return ((least <= angles) & (angles <= most) | (least == most)).all(axis=-1)

    def _furthest(self, way: list[int], tipping: Array, ahead: Array | float = 0.0) -> Array:
        """How far each planted foot can be in that `way`, from a place `ahead` of that at rest."""
        rise = np.array([0, CROUCH * self.hips[:, Y].min() * (not self.sprawled), 0])
        pitch = np.minimum(2 * TRIES / LONGEST_STEP, 1)[:, None] * tipping
        ankles = self.ankles_at(self.leg * TRIES[:, None, None] * way + rise + np.outer(ahead, [0, 0, 1]), pitch)
        pose = self.posed(ankles, pitch)
        reached = length(pose.positions[:, leg_ik.rig(self.puppet).feet] - ankles) < MISS * self.leg
        good = reached & self.within_limits(pose, 0) & self.within_limits(pose, -1)
        return self.leg * TRIES[np.cumprod(good[1:], axis=0).sum(axis=0)]

    @cached_property
    def span(self) -> tuple[Array, Array]:
        """The furthest back, which is negative, and the furthest forward that each foot can be."""
        return -self._furthest([0, 0, -1], self.tipping[1]), self._furthest([0, 0, 1], self.tipping[0])

    @cached_property
    def balance(self) -> float:
        """How far forward all feet must move to be under the centre of mass."""
        centre, back, front = self.puppet.rest.centre_of_mass[Z], self.soles[:, Z].min(), self.soles[:, Z].max()
        inset = LEAST_LOAD * (front - back)
        shift = centre - np.clip(centre, back + inset, front - inset)
        most = MOST_SHIFT * self.leg
        return float(np.clip(shift, max(-most, self.span[0].max() / 2), min(most, self.span[1].min() / 2)))

    @cached_property
    def step(self) -> float:
        """The furthest that the body can travel over a planted foot, in metres."""
        back, front = self.span
        off_centre = self.leg * np.where(self.upright, OFF_CENTRE, OFF_CENTRE_SPRAWLED)
        about_balance = 2 * (np.minimum(front - self.balance, self.balance - back) + off_centre)
        return float(max(min(self.free_step, about_balance.min()) * self._usable, SHORTEST_STEP * self.leg))

    @cached_property
    def free_step(self) -> float:
        """The longest that the legs' reach and their neighbours allow, wherever its middle lies."""
        back, front = self.span
        rooms = [self._room(*neighbours) for neighbours in pairwise(self.pairs)]
        return float(min((front - back).min(), LONGEST_STEP * self.leg, *rooms))

    @property
    def _usable(self) -> float:
        return 1 - SPARED_SPRAWLED if self.sprawled else 1 - SPARED * (len(self.pairs) > 1)

    def _middles(self, step: float) -> Array:
        back, front = self.span
        spare = np.maximum(front - back - step, 0) / 2
        return np.clip(self.balance, (back + front) / 2 - spare, (back + front) / 2 + spare)

    @cached_property
    def ahead(self) -> Array:
        """How far ahead of its place at rest each foot is, half way through its step."""
        return self._middles(self.step / self._usable)

    @cached_property
    def turn(self) -> float:
        """The radians that the body can turn over a planted foot, which is carried sideways as it is carried back."""
        flat, ends = 0 * self.ahead, (self.ahead - self.step / 4, self.ahead + self.step / 4)
        ways = np.min([[self._furthest([way, 0, 0], flat, end) for way in (-1, 1)] for end in ends], axis=0)
        # A sprawled foot lands nearer in for a turn, so its room to fold makes up for a lack of room to stretch.
        inward = np.where(self.soles[:, X] > 0, *ways)
        sideways = np.maximum(ways.min(axis=0), inward / 2 * ~self.upright)
        usable = SIDEWAYS * np.maximum(sideways, SHORTEST_STEP * self.leg)
        return float((usable / (np.abs(self.soles[:, Z]) + 1e-9)).min())

    @property
    def slack(self) -> float:
        """How much further the straightest sprawled leg could reach from where its foot steps, up to `EASY_SLACK`."""
        rig = leg_ik.rig(self.puppet)
        spare = leg_ik.shape(rig, np.zeros(rig.hinges.shape)).reach - length(self.ankles + self.drawn_in - self.hips)
        return float(np.min(spare / self.leg, where=~self.upright, initial=EASY_SLACK).clip(MISS))

    @property
    def size(self) -> float:
        """The length by which its gaits are scaled."""
        return min(self.leg, self.step / USUAL_STEP)

    def _room(self, behind: int, before: int) -> float:
        """The step at which two neighbours would meet, as seen from the side, or from above if they sprawl."""
        seen = [X, Z] if self.sprawled else [Y, Z]
        (one, one_moves), (other, other_moves) = self._outline(behind), self._outline(before)
        steps = 2 * self.leg * TRIES
        ends = [self._middles(step)[[behind, before]] + [step / 2, -step / 2] for step in steps]
        spans = ((one + one_moves * a)[:, None] - (other + other_moves * b) for a, b in ends)
        gaps = np.array([length(each[..., seen]).min() for each in spans])
        return float(steps[np.cumprod(gaps[1:] > min(CLEARANCE * self.leg, gaps[0] / 2)).sum()])

    def _outline(self, number: int) -> tuple[Array, Array]:
        """(point, 3) each: points along a leg's bones, and how each moves as the foot goes a metre forward."""
        leg = self.puppet.legs[number]
        joints = self.puppet.places[[*leg.chain, leg.toe, leg.heel or leg.toe]]
        points = np.linspace(joints[:-1], joints[1:], 12).reshape(-1, 3)
        line = self.puppet.places[leg.chain[-1]] - joints[0]
        follows = np.clip((points - joints[0]) @ line / (line @ line), 0, 1)[:, None]
        return points + follows * self.drawn_in[number], follows * np.eye(3)[Z]


def measure(puppet: Puppet) -> Reach:
    """The puppet's reach, with sprawled feet drawn in wherever that gains more than it loses in track."""
    reach = Reach(puppet)
    tries = [Reach(puppet, track) for track in TRACKS[1:] if reach.sprawled]
    return max([reach, *tries], key=lambda each: each.step * each.track * each.slack**0.5)
