"""Getting up. A person sits up from his back or kneels up from his front; any other animal rolls onto its legs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground
from gambol.model.body_plan import bearing, chest, is_person
from gambol.physics.reflexes import folded
from gambol.stage.actions.get_up_stages import heaving, rolling, steadied
from gambol.stage.riding.body import SIDES, Posture, body_of
from gambol.stage.riding.grounding import Grounded
from gambol.stage.riding.key_player import KeyPlayer, level_frame
from puppets import Pose
from puppets.attach import into
from puppets.posing import facing, joint_angles, posed, shifted, yaw
from puppets.rotations import Array, X, about, inverse, to_vector
from puppets.solids import solids

Stand = Callable[[Array, float], Pose]  # the standing pose at a place and heading


@dataclass(frozen=True, eq=False)
class Rising:
    """It rolls and gathers its limbs, and then goes up over feet that stay put, to stand at `place`."""

    place: Array
    heading: float
    gathering: Grounded
    up: Callable[[float], Pose]
    seconds: float

    def contacts(self, time: float) -> tuple[bool, ...]:
        return (False,) * len(self.gathering.sketch.puppet.legs)

    def at(self, time: float) -> Pose:
        return self.gathering.pose(time) if time < self.gathering.seconds else self.up(time - self.gathering.seconds)


def rising(lying: Pose, ground: Ground, stand: Stand) -> Rising:
    puppet = lying.puppet
    beat = (max(puppet.hip_height, 0.01) / 0.92) ** 0.5
    place, heading, up, seconds = (_person if is_person(puppet) else _animal)(lying, ground, stand, beat)
    ready = up(0.0)
    turn = np.linalg.norm(to_vector(inverse(lying.local[0]) @ ready.local[0]))
    gathering = rolling(lying, ready, ground, float(1.0 + 0.35 * turn) * beat)
    return Rising(place, heading, gathering, up, gathering.seconds + seconds)


Plan = tuple[Array, float, Callable[[float], Pose], float]  # place, heading, the way up, and its seconds


def _rolled(lying: Pose, along: Array, turn: Array, radius: float, ground: Ground) -> Array:
    """Where the root comes to on the ground, if the body rolls about the level line `along` until it has `turn`."""
    roll = to_vector(turn @ inverse(lying.local[0])) @ along
    x, _, z = lying.root + np.cross(roll * radius * along, [0, 1, 0])
    return np.array([x, float(ground.height(x, z)), z])


def _person(lying: Pose, ground: Ground, stand: Stand, beat: float) -> Plan:
    body = body_of(lying.puppet)
    size, spine = body.size, lying.positions[body.limbs.tops[2:]].mean(0) - lying.root
    is_prone = bool((lying.rotations[[0, chest(lying.puppet)], 1, 2]).sum() < 0)
    if np.hypot(spine[0], spine[2]) < 0.5 * np.linalg.norm(spine):  # he has come to rest sitting
        is_prone, spine = False, -lying.local[0][:, 2]
    heading = facing(spine if is_prone else -spine)
    flat = yaw(heading) @ about(X, np.pi / 2 if is_prone else -np.pi / 2)
    frame = level_frame(_rolled(lying, yaw(heading)[:, 2], flat, 0.13 * size, ground), heading)
    place = frame[:3, 3] + frame[:3, 2] * size * (-0.17 if is_prone else 0.43)
    standing = stand(place, heading)
    keys = _Keys(body.posture(into(frame, standing), 0), frame, ground, size)
    postures, times = keys.from_front() if is_prone else keys.from_back()
    transit = steadied(KeyPlayer(frame, ground, None, postures, standing, times), ground)
    return place, heading, transit.pose, transit.seconds


class _Keys:
    """Postures for a grown man on level ground, fitted to this body and this ground. Z is the way he will face."""

    def __init__(self, stand: Posture, frame: Array, ground: Ground, size: float) -> None:
        self.stand, self.frame, self.ground, self.size = stand, frame, ground, size
        left, right, ahead, behind = self.at([[0.4, 0, 0], [-0.4, 0, 0], [0, 0, 0.4], [0, 0, -0.4]])[:, 1]
        self.slope = np.degrees(np.arctan(np.array([0, behind - ahead, right - left]) / (0.8 * size)))

    def at(self, points: object) -> Array:
        scaled = self.size * np.asarray(points, float)
        world = scaled @ self.frame[:3, :3].T + self.frame[:3, 3]
        return scaled + (self.ground.height(world[..., 0], world[..., 2]) - self.frame[1, 3])[..., None] * [0, 1, 0]

    def from_back(self) -> tuple[list[Posture], list[float]]:
        """Knees up, sit up on the hands, rock forward into a squat, and stand."""
        stand, planted = self.stand, self.at([0.32, 0.06, -0.14] * SIDES)

        def key(hips: list[float], tilt: float, curl: float, hands: Array, elbow: list[float]) -> Posture:
            poles = np.concatenate([[0.25, 0.8, 0.6] * SIDES, elbow * SIDES])
            pelvis = np.array([0, tilt, 0]) + self.slope * (tilt < 0)
            back, ends = np.array([curl, 0, 8 - 0.4 * (tilt + 0.5 * curl)]), np.concatenate([stand.ends[:2], hands])
            wrists = float(np.interp(tilt, [-84, -50, -30, 8], [-25, -68, -60, 0]))
            return Posture(self.at(hips), pelvis, back, ends, poles, stand.feet, np.array([0, 0, wrists, wrists]))

        keys = [
            key([0, 0.115, 0], -84, 12, planted, [1, 0.25, -0.4]),
            key([0, 0.115, 0], -50, 42, planted, [0.45, 0, -0.9]),
            key([0, 0.125, 0.02], -30, 62, self.at([0.33, 0.42, 0.2] * SIDES), [0.6, -0.2, -0.8]),
            key([0, 0.33, 0.19], 8, 56, self.at([0.27, 0.5, 0.62] * SIDES), [0.6, -0.6, -0.5]),
            key([0, 0.66, 0.2], 32, 22, self.at([0.22, 0.66, 0.6] * SIDES), [0.5, 0, -0.8]),
        ]
        return keys, [0, 0.7, 1.25, 1.75, 2.3, 3.0]

    def from_front(self) -> tuple[list[Posture], list[float]]:
        """Push up onto all fours, bring the left foot through, and rise over it with the hands on that knee."""
        stand, planted = self.stand, self.at([0.27, 0.06, 0.27] * SIDES)
        tucked, on_toes = self.at([0.1, 0.175, -0.805] * SIDES), np.array([0, 74, 0]) + self.slope
        swinging, hanging = np.array([0, 45.0, 0]), self.at([0.24, 0.6, 0.1] * SIDES)

        def key(hips: list[float], tilt: float, curl: float, hands: Array, *feet: tuple[Array, Array]) -> Posture:
            down = [0.1, -0.6, 0.8] if tilt < 60 else [0.05, -1, 0.3]
            knees = np.array([[0.3, 0.3, 1] if feet[0][1] is not on_toes else down, down]) * SIDES
            poles = np.concatenate([knees, ([0.5, 0.5, -0.7] if tilt > 80 else [0.45, 0.1, -0.9]) * SIDES])
            pelvis = np.array([0, tilt, 0]) + self.slope * (tilt > 60)
            ankles, turns = map(np.array, zip(*feet, strict=True))
            tips = [
                *(68.0 * (turn is on_toes) for _, turn in feet),
                *[float(np.interp(tilt, [20, 40, 70], [0, -55, -68]))] * 2,
            ]
            back = np.array([curl, 0, -0.35 * (tilt + curl)])
            return Posture(self.at(hips), pelvis, back, np.concatenate([ankles, hands]), poles, turns, np.array(tips))

        left, right = ((ankle, on_toes) for ankle in tucked)
        ahead, on_knee = (stand.ends[0], stand.feet[0]), self.at([[0.2, 0.62, -0.02], [0.04, 0.62, 0.0]])
        keys = [
            key([0, 0.125, 0], 87, -10, planted, left, right),
            key([0, 0.27, -0.035], 74, -4, planted, left, right),
            key([0, 0.475, -0.29], 78, 12, planted, left, right),
            key([-0.03, 0.5, -0.42], 38, 26, hanging, left, right),
            key([-0.06, 0.51, -0.42], 22, 22, hanging, (self.at([0.25, 0.27, -0.48]), swinging), right),
            key([0, 0.49, -0.42], 16, 22, on_knee, ahead, right),
            key([0.03, 0.72, -0.32], 28, 20, on_knee, ahead, right),
            key(
                [0.04, 0.88, -0.21],
                10,
                8,
                self.at([0.25, 0.85, -0.08] * SIDES),
                ahead,
                (self.at([-0.1, 0.28, -0.47]), swinging),
            ),
        ]
        return keys, [0, 0.45, 1.0, 1.5, 1.85, 2.25, 2.85, 3.3, 3.8]


def _animal(lying: Pose, ground: Ground, stand: Stand, beat: float) -> Plan:
    """From lying on its belly over folded legs. Forehand first, as a horse or a dog does it."""
    puppet, turn = lying.puppet, lying.local[0]
    heading = facing(turn[:, 2] + turn[:, 1] * (abs(turn[1, 2]) > 0.9) * -np.sign(turn[1, 2]))
    size = puppet.hip_height
    place = _rolled(lying, yaw(heading)[:, 2], yaw(heading), 0.2 * size, ground) - yaw(heading) @ puppet.places[0]
    standing = stand(place, heading)
    if not puppet.legs:
        return place, heading, lambda _: standing, 0.0
    angles = np.where(bearing(puppet)[:, None], folded(puppet, 0.85), joint_angles(standing))
    sketch = posed(puppet, angles, standing.local[0], standing.root)
    blobs = solids(sketch)
    belly = blobs.only(blobs.joints <= chest(puppet)).clearance(ground.height).min(initial=0.6 * size)
    is_long = np.ptp([puppet.places[leg.chain[0], 2] for leg in puppet.legs]) > 0.3 * size
    heave = heaving(shifted(sketch, (0, -belly, 0)), standing, ground, 1.7 * beat, 17.0 * is_long)
    return place, heading, heave.pose, heave.seconds
