"""The stages of getting up that any puppet can do: rolling over, and heaving itself onto its legs."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground
from gambol.model.body_plan import chest
from gambol.stage.riding.grounding import Grounded, Pins
from gambol.stage.riding.key_player import KeyPlayer
from puppets import Pose, Puppet
from puppets.easing import ease, smoothstep
from puppets.posing import joint_angles, posed
from puppets.rotations import Array, X, about, slerp
from puppets.stretches import stretches

KNOTS = 17
LIFT = 0.07  # of the hips' height: how high a hand or foot is carried
PAUSE = 0.13  # the share of the time, at each end, in which limbs only rise or sink


def rolling(first: Pose, last: Pose, ground: Ground, seconds: float) -> Grounded:
    """The trunk rolls on the ground, and hands and feet are lifted to their new places, not dragged."""

    def way(share: Array | float) -> Array:
        return smoothstep((share - PAUSE) / (1 - 2 * PAUSE))

    puppet = first.puppet
    motion = Grounded(lambda time: _between(first, last, way(time / seconds)), seconds, ground, KNOTS)
    gaps, knots = motion.gaps, motion.knots
    resting = gaps[:, motion.over(chest(puppet))].min(-1)
    wanted = np.minimum(gaps[0] + way(knots)[:, None] * (gaps[-1] - gaps[0]), 0)
    carried = motion.under(_extremities(puppet))
    wanted += np.outer(ease(np.minimum(knots, 1 - knots) / (1.3 * PAUSE)), carried) * LIFT * puppet.hip_height
    motion.fit(wanted, 10, rises=resting[0] + way(knots) * (resting[-1] - resting[0]) - resting)
    return motion


def heaving(sketch: Pose, standing: Pose, ground: Ground, seconds: float, rearing: float) -> Grounded:
    """Up from about `sketch`, over toes that stay where they will stand. The forehand leads by `rearing` degrees."""

    def rough(time: float) -> Pose:
        pose, tilt = _between(sketch, standing, ease(time / seconds)), np.sin(np.pi * (time / seconds) ** 0.8) ** 3
        pose.local[0] = pose.local[0] @ about(X, -np.radians(rearing) * tilt)
        return pose

    motion, toes = Grounded(rough, seconds, ground, 2 * KNOTS), np.array([leg.toe for leg in standing.puppet.legs])
    pins = Pins(toes, standing.positions[toes], np.ones((2 * KNOTS, len(toes)), bool))
    motion.fit(np.minimum(motion.gaps[-1], 0) - 0.002 * standing.puppet.hip_height, 16, 0, pins)
    return motion


def steadied(transit: KeyPlayer, ground: Ground) -> Grounded:
    """A person's keys, with fingers and toes pinned to this ground for as long as the keys leave them on it."""
    motion = Grounded(transit.at, transit.seconds, ground, 3 * KNOTS)
    puppet, times = motion.sketch.puppet, motion.knots * transit.seconds
    limbs = _extremities(puppet)
    # The last of the joints that hang on a wrist is taken for the fingertip.
    hands = [np.flatnonzero(motion.under([wrist])[: len(puppet.joints)])[-1] for wrist in limbs[2:]]
    tips = np.array([*(leg.toe for leg in puppet.legs), *hands])
    held, places = np.array([transit.resting(time) for time in times]), motion.sketch.positions[:, tips].copy()
    wanted = np.minimum(motion.gaps[-1], 0) - 0.002 * puppet.hip_height + 0 * motion.gaps
    for number, (limb, down) in enumerate(zip(limbs, held.T, strict=True)):
        for resting in stretches(down):
            start, stop = resting.start, resting.stop
            place = places[stop - 1 if stop == len(times) else (start + stop) // 2, number].copy()
            if stop < len(times):
                place[1] = ground.height(place[0], place[2]) + (0.004 if number < 2 else 0.016) * puppet.hip_height
            places[resting, number] = place
        away = np.abs(times[:, None] - np.append(times[down], times[-1])).min(1) / transit.seconds
        wanted += np.outer(smoothstep(away / 0.04), motion.under([limb])) * 0.4 * LIFT * puppet.hip_height
    motion.fit(wanted, 10, 0, Pins(tips, places, held))
    return motion


def _extremities(puppet: Puppet) -> list[int]:
    return [leg.chain[-1] for leg in puppet.legs] + [arm.chain[-1] for arm in puppet.arms]


def _between(first: Pose, last: Pose, share: Array) -> Pose:
    angles = joint_angles(first) + share * (joint_angles(last) - joint_angles(first))
    turn = slerp(first.local[0], last.local[0], share)
    return posed(first.puppet, angles, turn, first.root + share * (last.root - first.root))
