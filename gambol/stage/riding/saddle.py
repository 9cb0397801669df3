"""The rider's seat: a pure function of the mount's pose, so it is the same at any frame rate."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from gambol.stage.riding.body import SIDES, Posture, body_of
from puppets import Pose, Puppet
from puppets.attach import out_of
from puppets.easing import ease, soft_excess
from puppets.posing import yaw
from puppets.rotations import Array, X, about
from puppets.solids import solids

HEELS_DOWN, TOES_OUT = 10.0, 16.0  # degrees
_STEPS = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, -1], [1, -1, 0], [0, 1, -1]])  # of the search for a fit
GAP = 0.004  # metres of air wanted between leg and flank, for a grown man


class Saddle:
    """One rider on the first seat of one mount. He is posed in the frame of the seat's joint."""

    def __init__(self, rider: Puppet, mount: Puppet) -> None:
        self.body, self.seat = body_of(rider), mount.seats[0]
        seat, leg = self.seat, rider.legs[0]
        self._rest_bit = mount.places[seat.bit_joint] + seat.bit * [0, 1, 1] - mount.places[seat.joint]
        self._feet = np.array([[TOES_OUT, -HEELS_DOWN, 0], [-TOES_OUT, -HEELS_DOWN, 0]])
        tread = rider.places[leg.ball or leg.toe] * [1, 0, 1]
        self.over_stirrup = yaw(TOES_OUT) @ about(X, np.radians(-HEELS_DOWN)) @ (rider.places[leg.chain[-1]] - tread)
        # Whatever the mount's size, his hands go where his own arms carry them, on the line that the seat gives.
        self._hand = (seat.hand - seat.place) * 0.68 * self.body.limbs.longest[2] / _size(seat.hand - seat.place)
        self._fit = self._fitted(mount)

    def pose(self, mount: Pose, rise: float = 0.0, fold: float = 0.0) -> Pose:
        """In the world. He lifts `rise` metres off the saddle and leans `fold` degrees forward of upright."""
        frame = mount.frames[self.seat.joint]
        pitch, roll = (math.degrees(math.asin(min(max(frame[1, axis], -1), 1))) for axis in (2, 0))
        bit = (self._bits(mount).mean(0) - frame[:3, 3]) @ frame[:3, :3] - self._rest_bit
        return out_of(frame, self.body.pose(self._posture(self._fit, pitch, roll, bit, rise, fold)))

    def reins(self, rider: Pose, mount: Pose, idle: Pose | None = None) -> Array:
        """(2, 2, 3): left and right, from hand to bit. A hand that has left its place in `idle` gives up its rein."""
        wrists = self.body.limbs.ends[2:]
        fists = rider.positions[wrists] + rider.rotations[wrists] @ [0, -0.08 * self.body.size, 0]
        if idle is not None:
            gone = np.linalg.norm(rider.positions[wrists] - idle.positions[wrists], axis=-1)
            fists += ease(gone / (0.2 * self.body.size))[:, None] * (fists[::-1] - fists)
        return np.stack([fists, self._bits(mount)], axis=1)

    def _bits(self, mount: Pose) -> Array:
        frame = mount.frames[self.seat.bit_joint]
        return (self.seat.bit * SIDES) @ frame[:3, :3].T + frame[:3, 3]

    def _posture(self, fit: Array, pitch: float, roll: float, bit: Array, rise: float, fold: float) -> Posture:
        """`pitch` is the saddle's, nose up, and `roll` left side up; `bit` is how far that has gone from rest."""
        size, seat = self.body.size, self.seat
        height, outward, knees_out = fit
        rise *= min(size, 1)
        # He stays upright, and goes with the neck when the horse stands up.
        steep = float(soft_excess(np.array(pitch - 18), 10))
        lean = 2 + pitch + fold + 0.4 * steep
        # The head's nod marks each gait's beat: twice a stride at a walk, once at a canter, and none at a trot.
        # His hands give to it, and his pelvis rocks with it under a quiet chest.
        give = math.tanh((bit[2] - 0.5 * bit[1]) / (0.2 * size))
        tilt = 0.65 * lean - 6 * give
        lift = height + rise + 0.0003 * size * steep
        hips = seat.place + np.array([0, lift, 0.7 * rise + size * (0.012 * give - 0.002 * fold)])

        ankle = seat.stirrup + self.over_stirrup + [outward, 0, 0]
        hip = seat.place + np.array([self.body.puppet.places[self.body.limbs.tops[0], 0], height, 0])
        # Short legs get shorter leathers, and long ones longer.
        span, longest = _size(ankle - hip), self.body.limbs.longest[0]
        ankle[1:] = (hip + (ankle - hip) * min(max(span, 0.72 * longest), 0.82 * longest) / span)[1:]
        # Folding, he slides his hands up the crest; in a rear they go either side of the neck.
        spread = 0.01 + 0.12 * math.tanh(steep / 15)
        ahead = 0.07 * give + 0.0035 * fold + 0.003 * steep - 0.04
        wrist = seat.place + self._hand + size * np.array([spread, 0.01 - 0.0008 * fold - 0.004 * steep, ahead])
        wrist[1] += height - 0.05 * size + 0.3 * rise
        knee = math.radians(knees_out)
        poles = np.array([[math.sin(knee), 0.2, math.cos(knee)], [0.45, -0.5, -0.8]])
        return Posture(
            hips,
            np.array([0, tilt, 0.3 * roll]),
            np.array([lean - tilt, 0.5 * roll, -0.75 * (lean - pitch)]),
            np.concatenate([ankle * SIDES, wrist * SIDES]),
            (poles[:, None] * SIDES).reshape(4, 3),
            self._feet,
        )

    def _fitted(self, mount: Puppet) -> Array:
        """How high he sits, how wide his feet hang and how far out his knees point: as close as the blobs allow.

        It is found by a pattern search, once for each pair, sitting and standing in the stirrups.
        """
        body, seat, size = self.body, self.seat, self.body.size
        origin = mount.places[seat.joint]
        blobs = solids(mount.rest)
        near = np.linalg.norm(blobs.centres - origin - seat.knee, axis=-1) < blobs.radii.max(-1) + 0.6 * size
        blobs = blobs.only(near | ~near.any())
        legs = body.puppet.carries[body.limbs.tops[0]] | (np.arange(len(body.puppet.joints)) == 0)

        def cost(fit: Array) -> float:
            total = 1.6 * fit[0] + 1.0 * fit[1] + 0.0015 * size * fit[2]
            for rise, fold in ((0.0, 0.0), (0.1, 18.0), (0.08, 45.0)):
                pose = body.pose(self._posture(fit, 0, 0, np.zeros(3), rise, fold))
                own = solids(pose)
                points = own.only(legs[own.joints]).skin() + origin
                if len(points) and len(blobs.joints):
                    total += 8 * max(GAP * size - blobs.distance(points).min(), 0)
                if not rise:
                    total += 0.2 * _size(pose.positions[body.limbs.hinges[0]] - seat.knee)
            return total

        fit = np.array([0.1 * size, 0.03 * size, 35.0])
        best = cost(fit)
        for share in (1, 0.4, 0.15):
            for step in _STEPS * [0.025 * size, 0.03 * size, 10] * share:
                for sign in (-1, 1):
                    for _ in range(8):
                        trial = fit + sign * step
                        if not _sensible(trial, size) or (score := cost(trial)) >= best:
                            break
                        fit, best = trial, score
        return fit


def _sensible(fit: Array, size: float) -> bool:
    return bool(fit[0] >= 0.06 * size and fit[1] >= -0.03 * size and 15 <= fit[2] <= 75)


def _size(vector: Array) -> float:
    return math.sqrt(vector @ vector) + 1e-12


saddle_for = lru_cache(maxsize=64)(Saddle)
