"""What a gait needs to know of a puppet's feet and girdles, as arrays by leg."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from puppets import foot_lock
from puppets.ik import leg as leg_ik
from puppets.rotations import Array, X, Y, Z, phasor
from puppets.skeleton import Puppet, other_side

COMPACT = 0.8  # of the legs' length: upright legs that stand within this of the middle take a turn in their stride
FOLDING_ROOM = 0.4  # of how far a sprawled leg stands out: how far in its foot can come
SIDEWAYS_ROOM = 0.7  # of an upright leg's height: how far its foot can go from side to side
SHORTEST_WHEELBASE = 0.1  # of the legs' length: girdles that are closer together cannot tilt the trunk


@dataclass(frozen=True, eq=False)
class Anatomy:
    puppet: Puppet
    rig: leg_ik.LegChains
    soles: foot_lock.Soles
    sides: Array  # +1 on the left
    opposite_leg: Array  # the number of the other leg of each one's pair
    tops: Array  # where each leg hangs from at rest, as z + ix
    heights: Array  # and how high
    foot_signs: Array  # +1 where the joint that carries the foot flexes about +X
    girdle: Array  # the number of each leg's pair, from 0 in front
    members: Array  # (leg, girdle) True for a girdle's own legs
    pairs: Array  # (side, girdle) the numbers of those legs
    stations: Array  # the z at which each leg holds the trunk up
    fore: Array  # True in the front girdle, if there is a wheelbase
    hind_z: float  # the last girdle's station
    wheelbase: float  # from there to the first's; zero for a biped
    along: Array  # (girdle,) the share of the wheelbase by which each is ahead of the last
    overhang: float  # how far from its middle a sprawled foot stands, or an upright one beyond `COMPACT`
    widest_turn: float  # radians that the body can turn over a planted foot
    tucks: Array  # complex: how each foot's place moves for each of those radians, so that its stance stays in reach
    sprawl: float  # the share of the legs that are sprawled
    trunk: tuple[int, ...]  # the joints from the root to the legs' tops, parents first
    sockets: tuple[int, ...]  # the one that each leg hangs from
    neck: int | None  # the joint at the root of whatever the trunk carries in front

    @property
    def head(self) -> int:
        """The joint called `head`, or else the last that has any weight beyond the neck."""
        puppet = self.puppet
        if "head" in puppet.names:
            return puppet.index("head")
        return max(joint for joint in puppet.below(self.neck or 0) if puppet.masses[joint] > 0)


def _neck(puppet: Puppet) -> int | None:
    """Of the parts that bend from the trunk and are no limb, the one whose weight is furthest ahead, or above."""
    limbs = [leg.chain[0] for leg in puppet.legs] + [arm.chain[0] for arm in puppet.arms]
    trunk = {joint for top in limbs for joint in puppet.line_to(top)} | {0}
    free = [n for n, joint in enumerate(puppet.joints) if n not in trunk and len(joint.limits)]
    moments = (puppet.places + puppet.centres - puppet.places[0]) @ [0, 0.5, 1] * puppet.masses
    ahead = {n: moments[puppet.below(n)].sum() for n in free if not set(puppet.line_to(n)) & set(limbs)}
    return max((n for n in ahead if ahead[n] > 0), key=ahead.__getitem__, default=None)


def _turning_room(puppet: Puppet) -> tuple[float, Array]:
    """`widest_turn` and `tucks`. A turn carries a foot towards its hip and away, or under an upright leg sideways.

    A sprawled leg has room to fold but little to stretch, so its foot lands nearer in by half of that travel.
    """
    rig, feet = leg_ik.rig(puppet), foot_lock.soles(puppet).middles @ [1j, 1]
    spans = puppet.places[rig.feet] - puppet.places[rig.tops]
    out = np.where(rig.sprawled, phasor(np.array([leg.fan for leg in puppet.legs])), 1j)
    travel = np.abs((1j * feet * out.conj()).real)
    room = np.where(rig.sprawled, FOLDING_ROOM * np.hypot(spans[:, X], spans[:, Z]), SIDEWAYS_ROOM * -spans[:, Y])
    return float((room / (travel + 1e-9)).min()), -out * travel / 2 * rig.sprawled


@lru_cache(maxsize=32)
def anatomy(puppet: Puppet) -> Anatomy:
    rig, soles, places = leg_ik.rig(puppet), foot_lock.soles(puppet), puppet.places
    tops = places[rig.tops, 2]
    stations = np.array([puppet.station(leg) for leg in puppet.legs])
    members = np.array([[leg in pair for pair in puppet.girdles] for leg in range(len(tops))])
    ahead = stations[members.argmax(axis=0)] - stations.min()
    wheelbase = float(ahead[0]) if ahead[0] > SHORTEST_WHEELBASE * puppet.leg_length else 0.0
    names = [leg.name for leg in puppet.legs]
    opposites = [names.index(other_side(name)) if other_side(name) in names else n for n, name in enumerate(names)]
    widest_turn, tucks = _turning_room(puppet)
    return Anatomy(
        puppet=puppet,
        rig=rig,
        neck=_neck(puppet),
        soles=soles,
        sides=np.sign(soles.middles[:, 0]),
        opposite_leg=np.array(opposites),
        tops=tops + 1j * places[rig.tops, 0],
        heights=places[rig.tops, 1],
        foot_signs=np.array([leg_ik.flexion_sign(puppet, leg, leg.chain[-1]) for leg in puppet.legs]),
        girdle=members.argmax(axis=1),
        members=members,
        pairs=np.array([np.resize(pair, members.sum(axis=0).max()) for pair in puppet.girdles]).T,
        stations=stations,
        fore=members[:, 0] & bool(wheelbase),
        hind_z=float(stations.min()),
        wheelbase=wheelbase,
        along=ahead / wheelbase if wheelbase else 0 * ahead,
        overhang=float((np.hypot(*soles.middles.T) - COMPACT * puppet.leg_length * ~rig.sprawled).max().clip(0)),
        widest_turn=widest_turn,
        tucks=tucks,
        sprawl=float(rig.sprawled.mean()),
        sockets=tuple(puppet.parents[rig.tops].tolist()),
        trunk=tuple(sorted({joint for top in rig.tops for joint in puppet.line_to(int(top))[:-1]})),
    )
