"""A jump for any body with gaits, made from its own stride with no solver.

The gait is cut where the last hind foot pushes off, and taken up again where a forefoot lands. Between the two the
centre of mass flies on a parabola, and the legs fold. It dips before and after, over feet that keep the gait's prints.
"""

from __future__ import annotations

import numpy as np

from gaits import Stride
from gaits.terrain import FLAT
from gambol.refine.leap import Solved, stances_of
from puppets import GambolError
from puppets.blend import blend
from puppets.easing import smoothstep, through_keys
from puppets.foot_lock import plant
from puppets.ground_clearance import all_above_ground, feet_lifted, lowest_points, owners, point_heights
from puppets.pose import Pose, join
from puppets.posing import folded, joint_angles, limited, named_angles, posed, shifted
from puppets.rotations import Array, X, about
from puppets.skeleton import GRAVITY, Puppet
from puppets.solids import solids

# Lengths are in those of the legs, and times in beats.
RISE, DIP = 0.45, 0.13  # of the centre of mass: in flight if there is no fence, and as it pushes off and lands
HIGHEST, SPARE = 3.0, 0.05  # the most that it can rise, and by how much it clears a fence
STEP, GATHERING, LETTING_GO, JOIN = 0.015, 0.8, 0.35, 0.2  # JOIN at each end is the gait's alone
PITCH = 20.0  # degrees nose up at take-off and nose down on landing, for a body with forelegs
FOLD = 0.62  # how far the legs fold in flight
TUCK = {"hip": 30, "spine": 14, "neck": -10}  # degrees that an upright body adds to that, to bring its knees up
BULKY = 0.2  # of the mass of the trunk's heaviest part: a lighter one, such as a tail, bends out of the way
TRIES = 8  # at a height that clears a fence


def bound(before: Stride, after: Stride, fence: float = 0.0) -> Solved:
    """`after` has the speed of `before`. It clears a fence so many metres high under the middle of its flight."""
    size = before.puppet.leg_length
    rise = RISE * size
    for _ in range(TRIES):
        leap = _rising(before, after, rise)
        lack = fence - _clearance(leap, before.puppet) if fence else 0.0
        if lack <= 0:
            return leap
        if (rise := rise + lack + SPARE * size) > HIGHEST * size:
            break
    raise GambolError(f"{before.puppet.name} cannot clear a fence of {fence:g} m at {before.speed:.2g} m/s")


def _clearance(leap: Solved, puppet: Puppet) -> float:
    """The least height of any part as it passes the place that is under the middle of the flight."""
    poses = Pose(puppet, leap.local, leap.root)
    place = poses.pick(round(sum(leap.flight) / 2 / leap.step)).centre_of_mass[2]
    points = lowest_points(poses)
    reaches = np.append(np.zeros(len(puppet.joints)), solids(puppet.rest).radii.min(axis=-1))
    is_over = np.abs(points[..., 2] - place) < reaches + SPARE * puppet.leg_length
    return float(points[..., 1][is_over].min())


def _rising(before: Stride, after: Stride, rise: float) -> Solved:
    """The jump in which the centre of mass rises by about so many metres."""
    puppet, size = before.puppet, before.puppet.leg_length
    beat, launch = (size / GRAVITY) ** 0.5, (2 * GRAVITY * rise) ** 0.5
    fore, hind, has_forelegs = puppet.girdles[0], puppet.girdles[-1], len(puppet.girdles) > 1

    # 1. The moments. `start` and `resume` are what to add to the jump's time for that of each stride.
    own, later = stances_of(before), stances_of(after)
    pusher, (touch, lift) = _in_turn(own, hind)[-1]
    _, (lands, leaves) = _in_turn(later, fore if has_forelegs else [leg for leg in fore if leg != pusher])[0]
    room, steepest = _room(puppet)
    push = min(2 * min(DIP * size, room / 3) / launch, lift - touch)
    off = push + (GATHERING + JOIN) * beat
    down = off + 2 * launch / GRAVITY
    start, resume, count = lift - off, lands - down, round((down + off) / (STEP * beat))
    times = np.linspace(0, down + off, count + 1)
    flight = (times - off) / (down - off)

    # 2. The stances that are kept. Only the hind legs push off, and only the forelegs land.
    stances, lets_go, takes_hold = [], np.zeros(len(puppet.legs)), np.zeros(len(puppet.legs))
    for leg in own:
        until = off if leg in hind else off - push
        since = down if leg in fore else down + push
        early = [(a - start, min(b - start, until)) for a, b in own[leg] if a <= touch and a - start < until]
        late = [(max(a - resume, since), b - resume) for a, b in later[leg] if b >= leaves and b - resume > since]
        lets_go[leg], takes_hold[leg] = max(early[-1][1], JOIN * beat), min(late[0][0], times[-1] - JOIN * beat)
        stances += [(leg, a, b) for a, b in early + late if b > 0 and a < times[-1]]

    def gait(stride: Stride, offset: float, at: Array) -> Pose:
        pose = stride.at(at + offset).pose
        return Pose(puppet, pose.local.astype(float), pose.root - [0, 0, stride.speed * offset])

    # 3. The trunk and arms: the gait, slowing to a stop in the air, where one stride gives way to the other.
    coast = LETTING_GO * beat
    coming = gait(before, start, np.minimum(times, off + coast * np.tanh(np.maximum(times - off, 0) / coast)))
    going = gait(after, resume, np.maximum(times, down - coast * np.tanh(np.maximum(down - times, 0) / coast)))
    strides = blend(coming, going, smoothstep(flight))
    feet = join([coming.pick(flight < 0.5), going.pick(flight >= 0.5)])
    knots = [0, off - push - GATHERING * beat / 2, off, down, down + push + GATHERING * beat / 2, times[-1]]
    pitch = has_forelegs * min(np.radians(PITCH), steepest / 2) * through_keys(knots, [0, 0, -1, 1, 0, 0], times)

    # 4. Each leg folds between its last stance and its next.
    angles, tucked = joint_angles(strides), _tucked(puppet)
    for limb, ends in zip(puppet.legs, zip(lets_go, takes_hold, strict=True), strict=True):
        joints, gap = puppet.below(limb.chain[0]), ends[1] - ends[0]
        first, last = angles[np.searchsorted(times, ends)][:, joints]
        keys = [first, tucked[joints], tucked[joints], last]
        angles[:, joints] = through_keys(ends[0] + gap * np.array([0, 0.42, 0.58, 1]), keys, times)
    in_legs = puppet.carries[[leg.chain[0] for leg in puppet.legs]]
    curl = through_keys([off, (off + down) / 2, down], [0, 1, 0], times)
    angles += np.outer(curl, ~in_legs.any(axis=0))[..., None] * tucked
    away = np.minimum(times[:, None] - lets_go, takes_hold - times[:, None]).clip(0)
    grip = 1 - smoothstep(away / np.minimum(coast, 0.4 * (takes_hold - lets_go)))
    angles += (grip @ in_legs)[..., None] * (feet.angles - angles)
    free = posed(puppet, limited(puppet, angles), about(X, pitch) @ strides.local[:, 0], strides.root)

    # 5. The centre of mass, and the feet planted under it. Bending the legs moves it a little, so that is repeated.
    centre = _centre(times, feet.centre_of_mass, off, down, push, beat)
    poses = free
    for _ in range(4):
        free = shifted(free, centre - poses.centre_of_mass)
        poses = feet_lifted(plant(free, feet, range(len(puppet.legs)), grip), away > 0, FLAT.height, puppet.rest)
    soles = np.array([(leg.chain[-1], leg.toe) for leg in puppet.legs]).ravel()
    floor = np.minimum(point_heights(feet, FLAT.height), 0).min(axis=0)
    poses = all_above_ground(poses, [(FLAT.height, floor)], soles, (grip == 1).repeat(2, axis=1))
    poses = plant(poses, feet, range(len(puppet.legs)), 1.0 * (grip == 1))
    poses = blend(poses, feet, 1 - smoothstep(np.minimum(times, times[-1] - times) / (JOIN * beat)))

    prints = feet.positions[:, [[leg.toe, leg.heel or leg.chain[-1]] for leg in puppet.legs]].mean(axis=2) * [1, 0, 1]
    placed = [(leg, a, b, prints[np.abs(times - (a + b) / 2).argmin(), leg]) for leg, a, b in stances]
    return Solved(float(before.at(start).phase[0]), resume, times[1], poses.local, poses.root, placed, (off, down))


def _room(puppet: Puppet) -> tuple[float, float]:
    """The metres that its trunk could sink, and the radians that it could tip, before it met the ground."""
    in_legs = puppet.carries[[leg.chain[0] for leg in puppet.legs]].any(axis=0)
    is_bulky = ~in_legs & (puppet.masses >= BULKY * puppet.masses[~in_legs].max())
    _, y, z = lowest_points(puppet.rest)[is_bulky[owners(puppet)]].T
    y = np.maximum(y, SPARE * puppet.leg_length)
    return float(y.min()), float(np.arctan2(y, np.abs(z - puppet.rest.centre_of_mass[2])).min())


def _in_turn(
    stances: dict[int, list[tuple[float, float]]], legs: list[int] | tuple[int, ...]
) -> list[tuple[int, tuple[float, float]]]:
    """One stance of each of these legs, in the order in which they land after the longest wait."""
    found = sorted((span, leg) for leg in legs for span in stances[leg] if span[0] >= 0)[: 2 * len(legs)]
    first = 1 + int(np.diff([span[0] for span, _ in found[: len(legs) + 1]]).argmax())
    return [(leg, span) for span, leg in found[first : first + len(legs)]]


def _tucked(puppet: Puppet) -> Array:
    """Angles (joint, 3) at the top of the flight."""
    is_upright = len(puppet.girdles) == 1 and all(len(leg.chain) == 3 for leg in puppet.legs)
    return folded(puppet, FOLD) + is_upright * named_angles(puppet, {**TUCK})


def _centre(times: Array, striding: Array, off: float, down: float, push: float, beat: float) -> Array:
    """(time, 3): a parabola from `off` to `down`, and on the ground the strides' own path, bent to meet its speed."""
    ends = np.array([[np.interp(time, times, part) for part in striding.T] for time in (off, down)])
    fall = np.array([0, -GRAVITY, 0])
    leaving = (ends[1] - ends[0]) / (down - off) - fall * (down - off) / 2
    flown = (times - off)[:, None]
    centre = ends[0] + leaving * flown + fall * flown**2 / 2
    for end, way, velocity in ((off, -1, leaving), (down, 1, leaving + fall * (down - off))):
        since = way * (times - end)
        nearest = np.flatnonzero(since >= 0)[::way][:2]
        lacks = velocity - np.diff(striding[nearest], axis=0)[0] / np.diff(times[nearest])
        # An even force over the push, and a gentle way into the crouch or out of it.
        pushed = np.minimum(since, push)
        dip = (pushed - pushed**2 / (2 * push)) * (1 - smoothstep((since - push) / (GATHERING * beat)))
        centre = np.where(since[:, None] >= 0, striding + way * dip[:, None] * lacks, centre)
    return centre
