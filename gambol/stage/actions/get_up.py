"""Getting up. A body rolls into the first key of its key file, and then plays the keys on the ground that is there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground
from gambol.model.body_plan import chest, is_person
from gambol.stage.actions.get_up_stages import rolling, steadied
from gambol.stage.riding.animal_keys import animal_keys, setback
from gambol.stage.riding.body import body_of
from gambol.stage.riding.grounding import Grounded
from gambol.stage.riding.key_player import KeyPlayer, level_frame
from gambol.stage.riding.person_keys import person_keys, standing_anchors
from puppets import Pose
from puppets.attach import into
from puppets.posing import facing, yaw
from puppets.rotations import Array, X, about, inverse, to_vector

Stand = Callable[[Array, float], Pose]  # the standing pose at a place and heading

LAG = 0.25  # the share of its roll by which an animal's trunk lags behind its legs
# In heights of the hips:
PERSON_RADIUS, ANIMAL_RADIUS = 0.14, 0.2  # of the trunk, as it rolls
STANDS_AT = {"get_up_from_back": 0.467, "get_up_from_front": -0.185}  # how far ahead of where a person's hips lie
SLOPE_SPAN = 0.435  # to each side, over which the ground's slope is taken


@dataclass(frozen=True, eq=False)
class Rising:
    """It rolls, and then plays `keys`, to stand at `place`. One that has no legs only rolls upright."""

    place: Array
    heading: float
    roll: Grounded
    keys: KeyPlayer | None = None
    up: Grounded | None = None  # the keys on this ground

    @property
    def seconds(self) -> float:
        return self.roll.seconds + (self.up.seconds if self.up else 0.0)

    def at(self, time: float) -> Pose:
        return self.up.at(time - self.roll.seconds) if self.up and time > self.roll.seconds else self.roll.at(time)

    def contacts(self, time: float) -> tuple[bool, ...]:
        feet = self.keys.contacts(time - self.roll.seconds) if self.keys else ()
        return tuple(down and time >= self.roll.seconds for down in feet)


def rising(lying: Pose, ground: Ground, stand: Stand) -> Rising:
    place, heading, keys = (_person if is_person(lying.puppet) else _animal)(lying, ground, stand)
    up = steadied(keys, ground) if keys else None
    roll = rolling(lying, up.at(0) if up else stand(place, heading), ground, 0 if is_person(lying.puppet) else LAG)
    return Rising(place, heading, roll, keys, up)


def _person(lying: Pose, ground: Ground, stand: Stand) -> tuple[Array, float, KeyPlayer]:
    """From his back or his front, whichever is nearer."""
    puppet, body = lying.puppet, body_of(lying.puppet)
    spine = lying.positions[body.limbs.tops[2:]].mean(0) - lying.root
    is_prone = bool((lying.rotations[[0, chest(puppet)], 1, 2]).sum() < 0)
    if np.hypot(spine[0], spine[2]) < 0.5 * np.linalg.norm(spine):  # he has come to rest sitting
        is_prone, spine = False, -lying.local[0][:, 2]
    name, way = ("get_up_from_front", 1) if is_prone else ("get_up_from_back", -1)
    heading = facing(way * spine)
    spot, slope = _rolled(lying, heading, about(X, way * np.pi / 2), PERSON_RADIUS, ground)
    frame = level_frame(spot, heading)
    place = spot + frame[:3, 2] * STANDS_AT[name] * puppet.hip_height
    standing = stand(place, heading)
    anchors = standing_anchors(body.posture(into(frame, standing), 0)) | {"slope": slope}
    return place, heading, person_keys(name, frame, ground, anchors, None, standing)


def _animal(lying: Pose, ground: Ground, stand: Stand) -> tuple[Array, float, KeyPlayer | None]:
    """From its belly. One that has come to rest on its nose or its tail faces the way that it will tip down."""
    puppet, (_, up, ahead) = lying.puppet, lying.local[0].T
    heading = facing(ahead - up * (abs(ahead[1]) > 0.9) * np.sign(ahead[1]))
    spot, slope = _rolled(lying, heading, np.eye(3), ANIMAL_RADIUS, ground)
    place = spot - yaw(heading) @ puppet.places[0]
    if not puppet.legs:
        return place, heading, None
    place += yaw(heading)[:, 2] * setback(puppet)
    return place, heading, animal_keys(stand(place, heading), heading, slope, ground.height)


def _rolled(lying: Pose, heading: float, tilt: Array, radius: float, ground: Ground) -> tuple[Array, Array]:
    """Roll the body sideways until it faces `heading` with this `tilt` (3, 3).

    Returns the place on the ground under its root, and the slope there as a turn, tilt and lean in degrees.
    """
    size, (left, _, ahead) = lying.puppet.hip_height, yaw(heading).T
    roll = to_vector(yaw(heading) @ tilt @ inverse(lying.local[0])) @ ahead
    spot = lying.root - roll * radius * size * left
    x, _, z = (spot + SLOPE_SPAN * size * np.array([0 * left, -ahead, -left, ahead, left])).T
    here, *around = ground.height(x, z)
    falls = np.subtract(around[:2], around[2:]) / (2 * SLOPE_SPAN * size)
    return np.array([spot[0], here, spot[2]]), np.degrees(np.arctan([0, *falls]))
