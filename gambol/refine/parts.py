"""The parts of a body that can be in contact with the world: soles, and single points such as a hand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puppets.dynamics.body import Body
from puppets.dynamics.momentum import Points
from puppets.errors import GambolError, unknown
from puppets.rotations import Array
from puppets.skeleton import Leg, Puppet
from puppets.solids import solids
from puppets.text import match

TREAD = 0.7  # of the width of a foot's blobs, as their edges are round


@dataclass(frozen=True, eq=False)
class BodyPart:
    """A sole's points are pairs, left and right, from the toe back to the heel. Any other part is one point."""

    name: str  # of the toe, or of the joint
    points: Points
    rest: Array  # (point, 3) in the rest pose
    leg: int | None = None

    @property
    def is_sole(self) -> bool:
        return self.leg is not None

    @property
    def toes(self) -> Array:
        """(point,) bool: those that stay down when the heel lifts."""
        return np.arange(len(self.rest)) < max(len(self.rest) - 2, 1)


def soles(body: Body) -> list[BodyPart]:
    return [_sole(body, number, leg) for number, leg in enumerate(body.puppet.legs)]


def _sole(body: Body, number: int, leg: Leg) -> BodyPart:
    puppet, foot = body.puppet, leg.chain[-1]
    toe = puppet.places[leg.toe]
    blobs = solids(puppet.rest)
    skin = blobs.only(body.puppet.carries[foot, blobs.joints]).skin() if puppet.blobs else np.zeros((0, 3))
    skin = skin[skin[:, 1] < 0.05 * body.size]
    half = max(TREAD * np.ptp(skin[:, 0]) / 2 if len(skin) else 0.03 * body.size, 0.015 * body.size)
    if leg.heel is not None:
        back = puppet.places[leg.heel, 2]
    elif leg.ball is not None:
        back = puppet.places[leg.ball, 2]
    else:
        back = skin[:, 2].min() if len(skin) else puppet.places[foot, 2]
    back = min(back, toe[2] - 0.03 * body.size)
    rows = [(puppet.parents[leg.toe], toe[2]), (puppet.parents[leg.heel or leg.toe], back)]
    if leg.ball is not None and leg.heel is not None:
        rows.insert(1, (leg.ball, puppet.places[leg.ball, 2]))
    joints = np.repeat([joint for joint, _ in rows], 2)
    rest = np.array([[toe[0] + side, 0, z] for _, z in rows for side in (half, -half)])
    return BodyPart(puppet.names[leg.toe], Points(joints, rest - puppet.places[joints]), rest, number)


def named(body: Body, name: str) -> list[BodyPart]:
    """The parts that `name` means: a leg or a joint of its foot, or any other joint. With no side, it means both."""
    puppet = body.puppet
    known = [calling for leg in puppet.legs for calling in _callings(puppet, leg)]
    name = match(name, [*known, *puppet.names]) or name
    feet = [sole for sole, leg in zip(soles(body), puppet.legs, strict=True) if name in _callings(puppet, leg)]
    if feet:
        return feet
    try:
        joints = puppet.sides(name)
    except GambolError:
        raise GambolError(unknown("part", name, dict.fromkeys([*known, *puppet.names]))) from None
    return [BodyPart(puppet.names[j], Points(np.array([j]), np.zeros((1, 3))), puppet.places[[j]]) for j in joints]


def _callings(puppet: Puppet, leg: Leg) -> list[str]:
    joints = [puppet.names[joint] for joint in (leg.chain[-1], leg.ball, leg.heel, leg.toe) if joint is not None]
    names = [leg.name, f"{leg.name}_foot", *joints]
    return ["feet", *names, *(name.partition("_")[2] for name in names if name.startswith(("left_", "right_")))]
