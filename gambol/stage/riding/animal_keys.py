"""A key file of getting up, fitted to one animal and one ground. `keys/get_up_on_four_legs.toml` explains it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gambol.model.body_plan import is_fore, leg_joints, trunk
from gambol.stage.riding.body import turned
from gambol.stage.riding.key_player import KeyPlayer, read_keys
from puppets import Pose, Puppet
from puppets.foot_lock import plant
from puppets.ground_clearance import owners, point_heights
from puppets.posing import joint_angles, limited, named_angles, posed, yaw
from puppets.rotations import Array, slerp
from puppets.skeleton import Leg
from puppets.solids import Height

GIVE = 0.1  # of the hips' height: how much shorter than its key IK may be asked to make a hind leg
ANY_LEGS = "get_up_on_any_legs"
WRITTEN_FOR = {  # by the number of legs: a key file, and the joints that it cannot do without
    2: ("get_up_on_two_legs", {"hip", "knee", "ankle"}),
    4: ("get_up_on_four_legs", {"shoulder", "elbow", "carpus", "hip", "stifle", "hock"}),
}


class AnimalKey(NamedTuple):
    root: Array  # (3,) in the world
    rise: Array  # from 0, lying along the ground, to 1, turned as it stands
    turn: Array  # (3,) degrees more: to the left, nose down, and leaning to the left
    angles: Array  # (joint, 3)
    planted: Array  # (leg,) how far each foot is held where it will stand, from 0 to 1
    ends: Array  # (leg, 3) the toes


def setback(puppet: Puppet) -> float:
    """Metres that it lies behind where it will stand. Its folded hind feet are then in their places already."""
    ankles = [leg.chain[-1] for leg in _hind_legs(puppet)]
    folded = posed(puppet, _angles(puppet, _file(puppet)[0][0]), np.eye(3), puppet.rest.root)
    return float((folded.positions - puppet.places)[ankles, 2].mean())


def animal_keys(standing: Pose, heading: float, slope: Array, height: Height) -> KeyPlayer:
    """From its belly to `standing`. The ground's `slope` is the turn, in degrees, of a body that lies along it."""
    puppet, (rows, times) = standing.puppet, _file(standing.puppet)
    lying, back = yaw(heading) @ turned(slope), setback(puppet)
    toes, legs = [leg.toe for leg in puppet.legs], range(len(puppet.legs))
    names = np.where(_is_fore(puppet), "fore", "hind")
    hind = np.isin(owners(puppet), [joint for leg in _hind_legs(puppet) for joint in leg.chain])
    belly, length = trunk(puppet)[owners(puppet)], np.ptp(puppet.places[toes, 2])

    give = np.inf if _way_up(puppet) == ANY_LEGS else GIVE * puppet.hip_height  # those keys fold no leg themselves

    def solve(key: AnimalKey) -> Pose:
        turn = slerp(lying, standing.local[0], key.rise) @ turned(key.turn)
        return plant(posed(puppet, key.angles, turn, key.root), standing, legs, key.planted)

    def fitted(row: dict[str, Any]) -> AnimalKey:
        planted = np.isin(names, row["planted"])
        root = standing.root - (1 - row["forward"]) * back * lying[:, 2]
        turn, angles = np.array([0.0, row["tilt"], 0.0]), _angles(puppet, row)
        key = AnimalKey(root, np.array(row["rise"]), turn, angles, 1.0 * planted, standing.positions[toes])
        above = point_heights(solve(key._replace(planted=0.0 * planted)), height)
        root[1] -= min((1 - row["rise"]) * above[belly].min(), above[hind].min() + give)
        # Hind legs that are too long to fold right away hold the rump up. The breast stays as low as it was.
        lift = -point_heights(solve(key), height)[hind].min(initial=0)
        root[1] += lift
        turn[1] += np.degrees(np.arctan2(lift, length)) * _is_fore(puppet).any()
        return key._replace(ends=np.where(planted[:, None], key.ends, solve(key).positions[toes]))

    last = standing.root, np.ones(()), np.zeros(3), joint_angles(standing), np.ones(len(toes)), standing.positions[toes]
    keys = [*map(fitted, rows), AnimalKey(*last)]
    return KeyPlayer(times, keys, solve, np.array([key.planted > 0 for key in keys]), None, standing)


def _hind_legs(puppet: Puppet) -> list[Leg]:
    return [leg for leg, fore in zip(puppet.legs, _is_fore(puppet), strict=True) if not fore]


def _file(puppet: Puppet) -> tuple[list[dict[str, Any]], list[float]]:
    return read_keys(_way_up(puppet))


def _way_up(puppet: Puppet) -> str:
    """The key file that is written for so many legs and such joints, or else the one that suits any."""
    name, joints = WRITTEN_FOR.get(len(puppet.legs), (ANY_LEGS, set()))
    return name if joints <= leg_joints(puppet) else ANY_LEGS


def _is_fore(puppet: Puppet) -> Array:
    """(leg,) bool: those that the keys treat as forelegs."""
    return is_fore(puppet) & (_way_up(puppet) != ANY_LEGS)


def _angles(puppet: Puppet, row: dict[str, Any]) -> Array:
    return limited(puppet, named_angles(puppet, row["body"] | row["fore"] | row["hind"]))
