"""A rider's body on a mount's: his trunk balanced over the stirrups, his legs round it, his hands on its mouth."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gambol.stage.riding.body import SIDES, Posture, body_of
from puppets import Pose, Puppet
from puppets.easing import ease, soft_excess
from puppets.posing import yaw
from puppets.rotations import Array, X, about
from puppets.skeleton import Seat
from puppets.solids import Rays, solids

HEELS_DOWN, TOES_OUT = 10.0, 16.0  # degrees
_STEPS = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, -1], [1, -1, 0], [0, 1, -1]])  # of the search for a fit
GAP = 0.004  # metres of air wanted between leg and flank, for a grown man

# Lengths are metres for a grown man, and angles are degrees.
SWING_FORWARD = 1.1  # how far his hips go towards the pommel, for each metre that they rise in a rising trot
HIPS_BACK = 0.0005  # how far they go back for each degree that he folds, to keep his weight over the stirrups
JUMP_RISE, JUMP_FOLD = 0.08, 62.0  # his position over a fence, on a level horse
OPENING = 0.7  # degrees less that he folds for each of pitch: the neck comes up to meet him, or he sits up to land
LEATHERS = 0.003  # how far his feet swing back for each degree of pitch over a fence, and his hips forward
ARM_FORWARD, ARM_PER_FOLD = 14.0, 0.25  # his upper arm against the vertical, and what each degree of fold adds
RELEASE = 42.0  # his upper arm against the saddle's upright over a fence, where he gives the horse its head
FOLLOWING = 0.16  # the farthest that his elbows go with the mouth; beyond that the reins slip or slacken
STEEPEST_DOWN, STEEPEST_UP = 50.0, 15.0  # his forearm, however low or high the bit
THUMBS_UP = about(X, np.radians(-20))  # his hands against his forearms, which keeps his knuckles off the neck
FIST = 0.08  # from the wrist to where he holds the rein
ALONG_HAND, HAND_CLEAR = np.array([0, FIST, 0.15]), 0.035  # places from the wrist on, and how clear of the neck
HAND_EASING = 0.02  # from how much farther than that a hand begins to give way
NUDGE, NUDGES = 0.03, 6  # a hand gets clear in short steps, because a depth is exact only near the skin
WHICH_HAND = np.tile([0, 1], len(ALONG_HAND))  # of each such place
WAYS_OUT = (np.array([0.85, 0.5, 0]) * SIDES)[WHICH_HAND]  # the way that each goes to get clear: out and up


class Position(NamedTuple):
    """What a seat asks of him at one moment."""

    rise: float = 0.0  # metres straight up from the saddle
    fold: float = 0.0  # degrees forward of upright
    swing: float = 0.0  # metres up from the saddle and towards the pommel, as in a rising trot
    leap: float = 0.0  # how far he gives all that up for the jumping position, from 0 to 1


class Saddle:
    """One rider on one seat of one mount, the first unless another is given. He is posed in its joint's frame."""

    def __init__(self, rider: Puppet, mount: Puppet, seat: Seat | None = None) -> None:
        self.body, self.seat = body_of(rider), seat or mount.seats[0]
        seat, leg = self.seat, rider.legs[0]
        self._feet = np.array([[TOES_OUT, -HEELS_DOWN, 0], [-TOES_OUT, -HEELS_DOWN, 0]])
        tread = rider.places[leg.ball or leg.toe] * [1, 0, 1]
        self.over_stirrup = yaw(TOES_OUT) @ about(X, np.radians(-HEELS_DOWN)) @ (rider.places[leg.chain[-1]] - tread)
        shoulder, elbow, wrist = rider.places[list(rider.arms[0].chain)]
        self._upper_arm, self._forearm = _size(elbow - shoulder), _size(wrist - elbow)
        # Whatever the mount's size, his hands are as far apart as the seat's would be at his own arm's length.
        self._hand_out = 0.68 * self.body.limbs.longest[2] * seat.hand[0] / _size(seat.hand - seat.place)
        self._bit_rings = seat.bit * SIDES
        self._fit = self._fitted(mount)

    def pose(self, mount: Pose, position: Position, usual: Position, usual_bit: Array) -> Pose:
        """In the world. His reins are of the length that suits the `usual` position, with the bit at `usual_bit`."""
        frame, size = mount.frames[self.seat.joint], self.body.size
        pitch, roll = (math.degrees(math.asin(min(max(frame.item(1, axis), -1), 1))) for axis in (2, 0))
        left, right = self._bits(mount)
        bit = ((left + right) / 2 - frame[:3, 3]) @ frame[:3, :3]
        # The head's nod marks each gait's beat: twice a stride at a walk, once at a canter, and none at a trot.
        # His pelvis rocks with it under a quiet chest.
        _, up, ahead = (bit - usual_bit).tolist()
        posture = self._posture(self._fit, position, pitch, roll, math.tanh((ahead - 0.5 * up) / (0.2 * size)))
        trunk = self.body.trunk(*posture[:3])
        shoulder = self._shoulder(trunk)
        # His arms make up the change in the distance from shoulder to bit, so that the reins keep their length.
        stretch = _size(bit - shoulder) - _size(usual_bit - _shoulder_in(self, usual))
        give = FOLLOWING * size * math.tanh(stretch / (FOLLOWING * size))
        forward, leap = ARM_FORWARD + ARM_PER_FOLD * usual.fold, position.leap
        elbow, wrist = self._arm(shoulder, bit, forward + leap * (RELEASE - forward), (1 - leap) * give)
        wrists = self._clear_of(mount, frame, wrist * SIDES, THUMBS_UP @ (wrist - elbow) / self._forearm * SIDES)
        posture.ends[2:], posture.poles[2:] = wrists, (elbow - (shoulder + wrist) / 2) * SIDES
        pose = self.body.pose(posture, trunk)
        local, turn = pose.local.copy(), frame[:3, :3]
        local[0], local[self.body.limbs.ends[2:]] = turn @ local[0], THUMBS_UP
        return Pose(pose.puppet, local, turn @ pose.root + frame[:3, 3])

    def sitting(self, mount: Pose) -> Pose:
        """His pose when only the mount's is known: in the sitting seat, with reins that suit the mount's rest pose."""
        places, seat = mount.puppet.places, self.seat
        bit = places[seat.bit_joint] - places[seat.joint] + seat.bit * [0, 1, 1]
        return self.pose(mount, Position(), Position(), bit)

    def reins(self, rider: Pose, mount: Pose, idle: Pose | None = None) -> Array:
        """(2, 2, 3): left and right, from hand to bit. A hand that has left its place in `idle` gives up its rein."""
        wrists = self.body.limbs.ends[2:]
        fists = rider.positions[wrists] + rider.rotations[wrists, :, 1] * (-FIST * self.body.size)
        if idle is not None:
            gone = np.linalg.norm(rider.positions[wrists] - idle.positions[wrists], axis=-1)
            fists += ease(gone / (0.2 * self.body.size))[:, None] * (fists[::-1] - fists)
        return np.array([fists, self._bits(mount)]).swapaxes(0, 1)

    def _bits(self, mount: Pose) -> Array:
        frame = mount.frames[self.seat.bit_joint]
        return self._bit_rings @ frame[:3, :3].T + frame[:3, 3]

    def _posture(self, fit: Array, position: Position, pitch: float = 0, roll: float = 0, nod: float = 0) -> Posture:
        """All but his arms. `pitch` is the saddle's, nose up, `roll` left side up, and `nod` the head's, -1 to 1."""
        size, seat, leap = self.body.size, self.seat, position.leap
        height, outward, knees_out = fit.tolist()
        rise, swing = (
            min(size, 1) * ((1 - leap) * position.rise + leap * JUMP_RISE),
            min(size, 1) * (1 - leap) * position.swing,
        )
        fold = (1 - leap) * position.fold + leap * (JUMP_FOLD - OPENING * math.hypot(pitch, 5))
        # He stays upright, and goes with the neck when the horse stands up.
        steep = (1 - leap) * float(soft_excess(np.array(pitch - 18), 10))
        lean = pitch + fold + 0.4 * steep
        # He folds at the hips, with a flat back and his eyes ahead.
        tilt = lean - (1 - leap) * (5 * nod + 0.35 * pitch)
        lift = height + rise + swing + 0.0003 * size * steep
        ahead = SWING_FORWARD * swing + size * (0.012 * nod - HIPS_BACK * fold + LEATHERS * leap * pitch)
        hips = seat.place + np.array([0, lift, ahead])

        ends, poles = _limbs_in(self, height, outward, knees_out)
        ends = ends.copy()
        ends[:2, 2] -= LEATHERS * size * leap * pitch
        pelvis, back = np.array([[0, tilt, 0.3 * roll], [lean - tilt, 0.5 * roll, -0.75 * (lean - pitch)]])
        return Posture(hips, pelvis, back, ends, poles.copy(), self._feet)

    def _shoulder(self, trunk: Pose) -> Array:
        """The left one, as it would be if he were not leaning to a side."""
        left, right = trunk.positions[self.body.limbs.tops[2:]]
        return (left + right * SIDES[1]) / 2

    def _arm(self, shoulder: Array, bit: Array, forward: float, give: float) -> tuple[Array, Array]:
        """The left elbow and wrist, in line with the bit as seen from the side.

        The upper arm hangs `forward` degrees from straight down, and then swings `give` metres towards the bit.
        """
        to_bit = math.atan2(bit[2] - shoulder[2], shoulder[1] - bit[1])
        nearer = math.cos(to_bit - math.radians(forward)) + give / self._upper_arm
        swing = to_bit - math.acos(nearer - float(soft_excess(np.array(nearer - 0.95), 0.15)) if nearer > -1 else -1)
        elbow = shoulder + self._upper_arm * np.array([0, -math.cos(swing), math.sin(swing)])
        slope = math.degrees(math.atan2(bit[1] - elbow[1], bit[2] - elbow[2]))
        too_high, too_low = soft_excess(np.array([slope - STEEPEST_UP, -STEEPEST_DOWN - slope]), 8)
        slope, inward = math.radians(slope - too_high + too_low), min(elbow[0] - self._hand_out, 0.6 * self._forearm)
        length = math.sqrt(self._forearm**2 - inward**2)
        return elbow, elbow + np.array([-inward, length * math.sin(slope), length * math.cos(slope)])

    def _clear_of(self, mount: Pose, frame: Array, wrists: Array, pointing: Array) -> Array:
        """`wrists`, moved until his hands, which go on along `pointing`, are out of the mount's neck."""
        size, turn = self.body.size, frame[:3, :3].T
        hands = ((wrists + size * ALONG_HAND[:, None, None] * pointing) @ turn + frame[:3, 3]).reshape(-1, 3)
        rays, clear = Rays(mount, hands, WAYS_OUT @ turn), (HAND_CLEAR + HAND_EASING) * size
        if rays.gaps.min() >= clear:
            return wrists
        rays.forget_beyond(clear + NUDGES * NUDGE * size)
        slides = np.zeros(2)
        for nudge in range(NUDGES):
            gaps = rays.gaps_after(slides.take(WHICH_HAND)) if nudge else rays.gaps
            depths = soft_excess(HAND_CLEAR * size - np.minimum.reduce(gaps.reshape(-1, 2)), HAND_EASING * size)
            slides += np.minimum(depths, NUDGE * size)
        return wrists + slides[:, None] * WAYS_OUT[:2]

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
            for position in (Position(), Position(0, 12, 0.07), Position(0.06, 40)):
                pose = body.pose(self._posture(fit, position))
                own = solids(pose)
                points = own.only(legs[own.joints]).skin() + origin
                if len(points) and len(blobs.joints):
                    total += 8 * max(GAP * size - blobs.distance(points).min(), 0)
                if position == Position():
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


@lru_cache(maxsize=16)
def _shoulder_in(saddle: Saddle, position: Position) -> Array:
    """The rider's left shoulder on a level mount. His usual position changes only with the pace or the seat."""
    return saddle._shoulder(saddle.body.trunk(*saddle._posture(saddle._fit, position)[:3]))


@lru_cache(maxsize=64)
def _limbs_in(saddle: Saddle, height: float, outward: float, knees_out: float) -> tuple[Array, Array]:
    """The `ends` and `poles` of his posture in that fit, with his feet in the stirrups and his hands at the seat's."""
    body, seat = saddle.body, saddle.seat
    ankle = seat.stirrup + saddle.over_stirrup + [outward, 0, 0]
    hip = seat.place + np.array([body.puppet.places[body.limbs.tops[0], 0], height, 0])
    # Short legs get shorter leathers, and long ones longer.
    span, longest = _size(ankle - hip), body.limbs.longest[0]
    ankle[1:] = (hip + (ankle - hip) * min(max(span, 0.72 * longest), 0.82 * longest) / span)[1:]
    knee = math.radians(knees_out)
    poles = np.array([[math.sin(knee), 0.2, math.cos(knee)], [0.45, -0.5, -0.8]])
    return np.concatenate([ankle * SIDES, seat.hand * SIDES]), (poles[:, None] * SIDES).reshape(4, 3)


def _sensible(fit: Array, size: float) -> bool:
    return bool(fit[0] >= 0.06 * size and fit[1] >= -0.03 * size and 15 <= fit[2] <= 75)


def _size(vector: Array) -> float:
    return math.sqrt(vector @ vector) + 1e-12


saddle_for = lru_cache(maxsize=64)(Saddle)
