"""The keys of each pair of legs in one gait, read off the legs as IK bends them through a stride.

Lengths among the tuning numbers are in legs. They are set by eye.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from gaits.loading.from_body.reach import Reach
from gaits.loading.from_body.rhythms import Rhythm
from gaits.loading.names import joint_keys, pair_of
from puppets import foot_lock
from puppets.easing import smoothstep
from puppets.ik import leg as leg_ik
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, Z, length
from puppets.skeleton import Leg

STANCE, SWING = np.linspace(0, 1, 5), np.arange(1, 5) / 5  # the moments of the keys
FOLDING = np.array([0.7, 1, 0.75, 0.25])  # how far a leg is folded at those of the swing
SHORTENING = {"walk": 0.1, "back": 0.06, "bounce": 0.2, "gallop": 0.26}  # of an upright leg's length, in mid-swing
BIPED_RUNNING = 1.9  # times that: a runner's heel comes up higher
CURLING = {"walk": 0.36, "back": 0.24, "bounce": 0.48, "gallop": 0.55}  # of the range of a hinge that IK leaves alone
STRUT_SHARE = 0.4  # of the shortening: the least that the strut adds to what those hinges give
MOST_RANGE = 140.0  # degrees of that range that count
CLEAR, CLEAR_SPRAWLED = 0.03, 0.16  # the height of a foot's path
ARCH = np.array([0.75, 1, 0.7])  # the shape of a sprawled foot's
EASING = 0.3  # the share of a swing in which a foot gathers speed, and that in which it loses it
BRISK = 0.16  # the same, where a slower foot would be in another's way
VAULT, BOUNCE = 0.03, 0.03  # how far a hip rises in mid-stance in a walk, and sinks in a run
SPARE_REACH = 0.012
SPRING = 22.0  # degrees that a fetlock or a wrist sinks under the body's weight
TRACK = 0.8  # of the feet's distance apart at rest, under an upright body
PASSING, WIDEST = 0.09, 1.7  # how far outside a forefoot a hind one passes; and its track, at most
FOOT_GAP = 1.5  # foot widths between their middles, at least
HIP_SPARE = 16.0  # degrees that a folded leg leaves its hip, for faster rows and for the trunk's lean
LEAST_FOLD = 0.4  # of a full fold: what a leg keeps, however near its neighbour is
KNEE_HIGH, KNEE_GAP = 0.35, 0.1  # joints above the first keep the second apart
FOLDS = (1, 0.8, 0.6, 0.4, 0.2, 0)  # the shares of a full fold that are tried, until there is room for one


def leg_keys(reach: Reach, rhythm: Rhythm, step: float, duty: float, ahead: Array) -> dict[str, dict[str, Any]]:
    """A gait's `legs`, for a `step` in metres whose middle is `ahead` (leg,) of each foot's place at rest."""
    puppet = reach.puppet
    step = -step if rhythm.kind == "back" else step
    roll = _roll(reach, rhythm)
    stance, drop = _stance(reach, rhythm, ahead + step * (0.5 - STANCE[:, None]), roll[::2])
    gone = np.cumsum(smoothstep((fine := np.linspace(0, 1, 101)) / EASING) * smoothstep((1 - fine) / EASING))
    along = step * ((np.interp(SWING, fine, gone / gone[-1]) - (1 - duty) * SWING) / duty - 0.5)
    swing, hanging = _swing(reach, rhythm, ahead + along[:, None], drop)

    pairs = {}
    for number in reversed(reach.pairs):
        leg = puppet.legs[number]
        keys = {"ahead": round(ahead[number] / reach.leg, 3) * reach.leg, "track": _track(reach, rhythm, number)}
        keys |= {"clear": CLEAR * reach.leg, "launch": EASING, "land": EASING}
        if rhythm.name == "trot":  # a hind foot comes forward just as the forefoot on its side leaves
            keys["launch" if number == reach.pairs[-1] else "land"] = BRISK
        pairs[pair_of(leg)] = keys
        if not reach.upright[number]:  # its foot keeps level and follows its path, and the leg needs no keys
            keys["clear"] = (CLEAR_SPRAWLED * reach.size * ARCH).tolist()
            continue
        keys["roll"] = {"stance": _whole(roll[:, number]), "swing": _whole(hanging[:, number])}
        keys["flex"] = {}
        for joint, name in zip(leg.chain[1:-1], joint_keys(puppet, leg)[1:], strict=True):
            curves = {"stance": _whole(stance[:, joint]), "swing": _whole(swing[:, joint])}
            curve: dict[str, Any] = {part: angles for part, angles in curves.items() if any(angles)}
            if joint == leg.chain[-2] and (give := _spring(reach, leg)):
                curve["give"] = give
            keys["flex"][name] = curve
    return pairs


def _whole(degrees: Array) -> list[int]:
    return [round(angle) for angle in degrees.tolist()]


def _track(reach: Reach, rhythm: Rhythm, number: int) -> float:
    """Upright legs step nearer to the midline than they stand, as far as the feet's width allows.

    A running quadruped's hind feet go wide, to pass outside its forefeet.
    """
    if not reach.upright[number]:
        return reach.track
    if reach.sprawled or len(reach.pairs) > 2:
        return 1
    if number != reach.pairs[-1] and not rhythm.vaults:
        fore, hind = reach.soles[[reach.pairs[-1], number], X]
        return float(np.clip((fore * _track(reach, rhythm, reach.pairs[-1]) + PASSING * reach.leg) / hind, 1, WIDEST))
    foot = reach.puppet.below(reach.puppet.legs[number].chain[-1])
    widths = [np.linalg.norm(blob.rotation[X] * blob.radii) for blob in reach.puppet.blobs if blob.joint in foot]
    return float(np.clip(FOOT_GAP * max(widths, default=0) / (abs(reach.soles[number, X]) + 1e-9), TRACK, 1))


def _roll(reach: Reach, rhythm: Rhythm) -> Array:
    """(9, leg): the soles' pitch through a stance. Backward, a foot is set down toe first."""
    landing, lifting = reach.tipping
    if rhythm.kind == "back":
        return np.outer([0.4, 0.1, 0, 0, 0, 0, 0, 0, 0], lifting)
    return np.outer([1, 0.1, 0, 0, 0, 0, 0, 0, 0], landing) + np.outer([0, 0, 0, 0, 0, 0, 0.1, 0.4, 1], lifting)


def _stance(reach: Reach, rhythm: Rhythm, along: Array, pitch: Array) -> tuple[Array, float]:
    """(key, joint): the hinges' angles as the feet pass `along`; and how far the hips have sunk at the step's ends."""
    rig = leg_ik.rig(reach.puppet)
    ankles = reach.ankles_at(along[..., None] * np.eye(3)[Z], pitch)
    longest = leg_ik.shape(rig, np.zeros(rig.hinges.shape)).reach - SPARE_REACH * reach.leg
    drop = 0.0 if reach.sprawled else max(float(foot_lock.hip_drop(reach.hips - ankles, longest).max()), 0)
    middle = (-VAULT if rhythm.vaults else BOUNCE) * reach.size * (not reach.sprawled) / len(reach.pairs)
    ankles[..., Y] += np.maximum(drop + middle * np.sin(np.pi * STANCE[:, None]), 0)
    return reach.posed(ankles, pitch).angles[..., 0], drop


def _swing(reach: Reach, rhythm: Rhythm, along: Array, drop: float) -> tuple[Array, Array]:
    """(key, joint): the hinges' angles as the feet swing `along`; and (key, leg) the pitch at which the soles hang."""
    puppet, rig, flat = reach.puppet, leg_ik.rig(reach.puppet), np.zeros_like(along)
    spans = reach.ankles_at(along[..., None] * np.eye(3)[Z] + [0, drop, 0], flat) - reach.hips
    shortening = SHORTENING[rhythm.kind] * (BIPED_RUNNING if len(reach.pairs) == 1 and not rhythm.vaults else 1)
    for fold in FOLDS:
        folding = fold * FOLDING[:, None] * reach.size / reach.leg
        angles = np.zeros((len(SWING), len(puppet.joints), 3))
        angles[..., 0] = CURLING[rhythm.kind] * folding * _curls(reach)
        curled = leg_ik.shape(rig, np.radians(angles[:, rig.hinges, 0]) * rig.real)
        as_curled = curled.length(curled.opening) * (1 - STRUT_SHARE * shortening * folding)
        lengths = np.minimum(length(spans) * (1 - shortening * folding), as_curled)
        pose = reach.posed(reach.hips + spans * (lengths / length(spans))[..., None], flat, angles)
        if reach.within_limits(pose, 0, HIP_SPARE)[:, reach.upright].all() and (
            fold <= LEAST_FOLD or _knees_clear(reach, pose)
        ):
            break
    last = pose.rotations[:, puppet.parents[rig.feet]]
    return pose.angles[..., 0], np.degrees(np.unwrap(np.arctan2(last[..., Z, Y], last[..., Y, Y]), axis=0))


def _knees_clear(reach: Reach, poses: Pose) -> bool:
    """Whether each leg's upper joints stay behind those of the leg in front, however their swings are timed."""
    places = reach.puppet.places
    chains = [reach.puppet.legs[number].chain for number in reach.pairs]
    knees = [
        poses.positions[:, [j for j in chain if places[j, Y] > KNEE_HIGH * places[chain[0], Y]], Z] for chain in chains
    ]
    return all(front.min() - back.max() > KNEE_GAP * reach.leg for back, front in pairwise(knees))


def _curls(reach: Reach) -> Array:
    """(joint,): for each hinge that IK leaves alone, such as a carpus, its range the way that it has more."""
    rig, limits = leg_ik.rig(reach.puppet), reach.puppet.limits[:, 0]
    curls, idle = np.zeros(len(limits)), rig.hinges[rig.real & (rig.give == 0)]
    curls[idle] = np.where(limits[idle].sum(axis=1) >= 0, limits[idle, 1], limits[idle, 0])
    return curls.clip(-MOST_RANGE, MOST_RANGE)


def _spring(reach: Reach, leg: Leg) -> int:
    """The `give` of a leg's lowest hinge. If IK leaves it alone, it sinks under load against the way that it curls."""
    way = np.sign(_curls(reach)[leg.chain[-2]])
    room = (-way * reach.puppet.limits[leg.chain[-2], 0]).max()
    return round(-way * min(SPRING, room / 2))
