"""Taking the slide out of a mix of motions: a foot that is down stays, and makes up for it in the air.

Rows are frames, and the first two have been played already. From the row `settled` on, the mix is the motion `own`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from puppets.blend import additive, between, offset
from puppets.easing import ease, smoothstep, soft_excess
from puppets.foot_lock import bend_legs, heel_rise, hip_drop, soles
from puppets.ground_clearance import all_above_ground, point_heights
from puppets.ik.leg import rig, shape_in
from puppets.pose import Pose, join
from puppets.posing import joint_angles, shifted
from puppets.rotations import Array, Y, about, apply, from_vector, inverse, length, slerp, to_vector
from puppets.solids import Height
from puppets.stretches import stretches

LEVEL, UP = np.array([1.0, 0.0, 1.0]), np.array([0.0, 1.0, 0.0])
# Of a leg's length:
IN_PLACE = 0.002  # a foot that is this near to where it belongs takes no step
STEP_HEIGHT = 0.06  # the least, of any but a very short step
SCUFF = 0.15  # of that height: the least, in mid-swing
SHORT_STEP = 0.15
SOFT_REACH = 0.02  # over which a swinging foot eases into the end of its reach
HIGH = 0.25  # a foot that is higher at the seam goes partly with its leg, and at twice this wholly
FLAT = 0.01  # a foot whose heel and toe are this near to level stands on both
MOST_CROUCH = 0.2
EASY_REACH = 0.985  # of its full reach: a leg is drawn out no further, as a knee that is all but straight snaps
ROUNDS, GAIN = 6, 0.7  # of bending the legs, and the share of its miss that each makes up
CROUCHING = 0.8  # beats in which the trunk sinks for a foot that is out of reach, or rises again


class FootFrames(NamedTuple):
    ankles: Array  # (..., leg, 3) in the world
    rotations: Array  # (..., leg, 3, 3)


def flat(x: Array, z: Array) -> Array:
    return np.zeros_like(x)


def feet_of(pose: Pose) -> FootFrames:
    joints = [leg.chain[-1] for leg in pose.puppet.legs]
    return FootFrames(pose.positions[..., joints, :], pose.rotations[..., joints, :, :])


def sole_points(pose: Pose, feet: FootFrames | None = None) -> Array:
    """(2, ..., leg, 3): each heel and toe, as on the ground at rest. With `feet`, the feet of `pose` are put there."""
    puppet, own = pose.puppet, feet_of(pose)
    if not puppet.legs:
        return np.stack([own.ankles] * 2)
    ankles, rotations = feet or own
    joints = [leg.toe for leg in puppet.legs]
    rest = puppet.places[joints]
    heels = rest.copy()
    heels[:, ::2] = 2 * soles(puppet).middles - rest[:, ::2]
    heels[rig(puppet).tips] = rest[rig(puppet).tips]  # a spider stands on points
    size = pose.size[..., None, None]
    to_heel = size * (heels - feet_of(puppet.rest).ankles)
    to_toe = apply(inverse(own.rotations), pose.positions[..., joints, :] - own.ankles)
    return np.stack([ankles + apply(rotations, arm) - size * rest * UP for arm in (to_heel, to_toe)])


def resampled(poses: Pose, frames: Array) -> Pose:
    """`blend.between`, but each ankle goes straight from frame to frame, so that a planted one stays."""
    pose = between(poses, frames)
    if not poses.puppet.legs:
        return pose
    known, own, size = feet_of(poses).ankles, feet_of(pose), pose.size[..., None, None]
    ankles = np.apply_along_axis(lambda path: np.interp(frames, range(len(known)), path), 0, known)
    hips, before, after = pose.positions[:, rig(pose.puppet).tops], pose.local.copy(), pose.local.copy()
    bend_legs(before, pose, (own.ankles - hips) / size, own.rotations)
    bend_legs(after, pose, (ankles - hips) / size, own.rotations)
    return additive(replace(pose, local=after), offset(replace(pose, local=before), pose))


def _slides(pose: Pose, feet: FootFrames) -> Array:
    """(row, leg, 3): how far each foot's lowest point has slid along X, turned about Y and slid along Z, in all."""
    points = sole_points(pose, feet)
    heel, toe = np.diff(points, axis=1)
    heights = points[:, 1:, :, 1] + points[:, :-1, :, 1]
    slides = np.where((heights[0] < heights[1])[..., None], heel, toe)
    slides[..., 1] = to_vector(feet.rotations[1:] @ inverse(feet.rotations[:-1]))[..., 1] * ~rig(pose.puppet).tips
    return np.concatenate([0 * slides[:1], slides.cumsum(axis=0)])


def with_steps(pose: Pose, feet: FootFrames, own: Pose, down: Array, settled: int, swing: float) -> Array:
    """`down` (row, leg), with steps of about `swing` rows for the feet that would slide. Diagonal feet go together."""
    puppet, down = pose.puppet, down.copy()
    slides = (_slides(pose, feet) - _slides(own, feet_of(own))) * LEVEL
    turns = np.linspace(1, settled, 2 * max(round((settled - 1) / swing / 2), 1) + 1).round().astype(int)
    for girdle, pair in enumerate(puppet.girdles):
        for side, leg in enumerate(pair):
            if length(slides[1:settled, leg] - slides[settled, leg]).max(initial=0) > IN_PLACE * puppet.leg_length:
                first = (girdle + side) % 2
                for lift, land in zip(turns[first::2], turns[first + 1 :: 2], strict=False):
                    if down[lift : land + 1, leg].all():
                        down[lift + 1 : land, leg] = False
    return down


def stepped(
    pose: Pose, feet: FootFrames, last: Pose, own: Pose, down: Array, own_down: Array, settled: int, beat: float
) -> Pose:
    """`pose` with its legs bent to `feet`, which are held while `down` (row, leg). A `beat` is so many rows.

    `last` is the pose at the seam. Nothing goes further past a limit, or into the ground, than there or in `own`.
    """
    given, (low, high) = joint_angles(join([last.pick(None), own])), np.moveaxis(pose.puppet.limits, -1, 0)
    limits = np.minimum(low, given.min(axis=0)), np.maximum(high, given.max(axis=0))
    floors: list[tuple[Height, Array]] = [
        (flat, np.minimum(point_heights(last, flat), point_heights(own, flat).min(axis=0)).clip(max=0))
    ]
    pose = _within(pose, limits)
    if pose.puppet.legs:
        floor = _floor(last, own, down[1], own_down, settled)
        feet = _hanging(pose, _held(pose, feet, own, down, floor, settled, beat), down, floor)
        pose = _reaching(pose, feet, down, limits, settled, beat)
    pins = np.array([(leg.chain[-1], leg.toe) for leg in pose.puppet.legs], int).ravel()
    return all_above_ground(pose, floors, pins, down.repeat(2, axis=1))


def _floor(last: Pose, own: Pose, was_down: Array, own_down: Array, settled: int) -> Array:
    """(row, leg): the height at which each foot stands. It is 0, unless a clip is raised, or on a hill."""
    rows, (first, later) = np.arange(len(own_down)), (sole_points(each)[..., 1].min(axis=0) for each in (last, own))
    first = np.where(was_down, first, first.min() if was_down.any() else min(first.min(), 0))
    levels = [
        np.interp(rows, rows[flags], heights[flags]) if flags.any() else np.full(len(rows), min(heights.min(), 0))
        for flags, heights in zip(own_down.T, later.T, strict=True)
    ]
    return first + (np.minimum(np.column_stack(levels), later) - first) * ease((rows - 1) / (settled - 1))[:, None]


def _hanging(pose: Pose, feet: FootFrames, down: Array, floor: Array) -> FootFrames:
    """`feet`, but one that is far from the ground at the seam, as in a rear, hangs on its leg at first."""
    own, size = feet_of(pose), pose.puppet.leg_length * pose.size[..., None]
    is_high = smoothstep((sole_points(pose, feet)[:, 1, :, 1].min(axis=0) - floor[1]) / (HIGH * size) - 1)
    landing = np.where(down[1:].any(axis=0), down[1:].argmax(axis=0), len(down) - 2).clip(1)
    share = is_high * smoothstep(2 - 2 * (np.arange(len(down))[:, None] - 1) / landing)
    ankles = feet.ankles + share[..., None] * (own.ankles - feet.ankles)
    return FootFrames(ankles, slerp(feet.rotations, own.rotations, share))


def _held(pose: Pose, feet: FootFrames, own: Pose, down: Array, floor: Array, settled: int, beat: float) -> FootFrames:
    """The feet, fixed in each stance and lifted in each swing."""
    rows, size = np.arange(len(down)), pose.puppet.leg_length * float(np.mean(pose.size))
    own_slides = _own_slides(own, size)

    # Undo the turn of each planted foot, and then its slide.
    turns = _corrections((_slides(pose, feet) - own_slides)[..., 1:2], down, settled, beat)
    feet = FootFrames(feet.ankles, about(Y, turns[..., 0]) @ feet.rotations)
    shifts = _corrections((_slides(pose, feet) - own_slides) * LEVEL, down, settled, beat)

    # Set it on the ground, and lift it clear in between.
    points = sole_points(pose, feet) + shifts
    heights = points[..., 1].min(axis=0)
    is_changing = ((rows > 1) & (rows < settled))[:, None]
    rise = np.where(down & is_changing, floor - heights, 0)
    for leg, flags in enumerate(down.T):
        for swing in stretches(~flags):
            start, end = max(swing.start - 1, 1), min(swing.stop, len(rows) - 1)
            if start < min(settled, end - 1):
                span, share = slice(start, end + 1), np.linspace(0, 1, end + 1 - start)
                step = float(length((points[1, end, leg] - points[1, start, leg]) * LEVEL)) / size
                wanted = STEP_HEIGHT * size * min(step / SHORT_STEP, 1) ** 0.5 * min(1.5 * (end - start) / beat, 1) ** 2
                eased = rise[start, leg] + (rise[end, leg] - rise[start, leg]) * smoothstep(share)
                rise[span, leg] = eased + _lift(heights[span, leg] + eased - floor[span, leg], wanted)
    return FootFrames(feet.ankles + shifts + rise[..., None] * UP, feet.rotations)


def _lift(heights: Array, wanted: float) -> Array:
    """What to add to a foot's `heights` in a swing, so that it rises as high as `wanted` and does not scuff."""
    arch = np.sin(np.linspace(0, np.pi, len(heights))).clip(0) ** 2
    lacking = (SCUFF * wanted - heights[1:-1] / arch[1:-1])[arch[1:-1] > 0.25].max(initial=0)
    lift = arch * max(wanted - heights[len(heights) // 4 :].max(), lacking)
    return np.maximum(lift, SCUFF * wanted * np.sqrt(arch) - heights)


def _own_slides(own: Pose, size: float) -> Array:
    """`_slides` while the feet touch the ground. A clip that glides, as `bendjoint` can make one, goes on gliding."""
    touching = sole_points(own)[..., 1].min(axis=0) < 1e-4 * size
    slides = np.diff(_slides(own, feet_of(own)), axis=0) * (touching[1:] & touching[:-1])[..., None]
    return np.concatenate([0 * slides[:1], slides.cumsum(axis=0)])


def _corrections(slides: Array, down: Array, settled: int, beat: float) -> Array:
    """What to add to the feet to undo their `slides` (row, leg, n) in each stance, changing smoothly in each swing."""
    from scipy.interpolate import CubicSpline

    result, rows = np.zeros_like(slides), np.arange(len(down))
    for leg, flags in enumerate(down.T):
        known, change = flags | (rows < 2) | (rows >= len(rows) - 2), result[:, leg]
        for stance in stretches(flags):
            slid = slides[stance, leg]
            if stance.start < 2 and stance.stop > settled:  # it has all but no way to go
                gone = ease((rows[stance] - 1) / (settled - 1))
                change[stance] = slid[1] - slid + np.outer(gone, slid[-1] - slid[1])
            elif stance.start < settled:
                # It lands half way along its slide, unless it is down already, or all but down.
                landing = slid[max(1 - stance.start, 0)]
                anchor = landing + smoothstep((stance.start - 2) / beat) * (slid.mean(axis=0) - landing)
                change[stance] = (slid[-1] if stance.stop > settled else anchor) - slid
        if not known.all():
            change[~known] = CubicSpline(rows[known], change[known])(rows[~known])
    return result


def _reaching(
    pose: Pose, feet: FootFrames, down: Array, limits: tuple[Array, Array], settled: int, beat: float
) -> Pose:
    """Bend the legs to their `feet`. For one that is out of reach the heel rises, and then the trunk sinks."""
    legs, size, rows = rig(pose.puppet), pose.size[..., None, None], np.arange(len(down))
    leg_length, hips = pose.puppet.leg_length, pose.positions[:, legs.tops]
    as_drawn = (feet_of(pose).ankles - hips) / size
    strain = length((feet.ankles - hips) / size - as_drawn)  # a leg that is left as it was drawn may stay straight
    longest = np.maximum(EASY_REACH * shape_in(pose).reach, length(as_drawn) - strain**2 / (SHORT_STEP * leg_length))
    near = _envelope(down * 1.0, CROUCHING * beat / 3)  # a foot is reached for as it lands, and as it leaves

    heel, toe = sole_points(pose, feet)
    along = (toe - heel) / (length(toe - heel)[..., None] + 1e-12)
    trailing = smoothstep(((hips - toe) * along * LEVEL).sum(axis=-1) / (0.2 * leg_length))
    lacking = np.maximum(length(feet.ankles - hips) / size[..., 0] - longest, 0)
    pitch = heel_rise(soles(pose.puppet), lacking, np.arcsin(-along[..., 1].clip(-1, 1))) * trailing
    gate = (smoothstep((rows - 1) / (CROUCHING * beat / 2)) * ease((rows[-1] - rows) / (rows[-1] - settled)))[:, None]
    tip = from_vector(np.cross(UP, along) * (gate * _envelope(pitch * near, CROUCHING * beat / 2))[..., None])
    feet = FootFrames(toe + apply(tip, feet.ankles - toe), tip @ feet.rotations)

    drops = hip_drop((hips - feet.ankles) / size, longest, legs).clip(0, MOST_CROUCH * leg_length) * near
    sinking = gate * _envelope(drops.max(axis=1, keepdims=True), CROUCHING * beat) * size[..., 0] * UP
    spans = (feet.ankles - hips + sinking[:, None]) / size
    distance = length(spans)
    aloft = (1 - near) * gate
    spans *= (1 - ~down * gate * soft_excess(distance - longest, SOFT_REACH * leg_length * aloft + 1e-9) / distance)[
        ..., None
    ]

    # The solver never quite straightens a leg, so only the change that it makes is taken.
    solved, points = pose.local.copy(), sole_points(pose, feet) + (spans * size - feet.ankles + hips)
    bend_legs(solved, pose, as_drawn, feet_of(pose).rotations)
    unbent, is_heel = (
        offset(replace(pose, local=solved), pose),
        smoothstep(0.5 + (toe - heel)[..., 1:2] / (FLAT * leg_length)),
    )
    for _ in range(ROUNDS):  # a limit that turns a foot moves its sole, and the leg makes up for that
        bend_legs(solved, pose, spans, feet.rotations)
        bent = _within(additive(replace(pose, local=solved), unbent), limits)
        at_heel, at_toe = points - sole_points(bent)
        spans = spans + GAIN * near[..., None] * (at_toe + is_heel * (at_heel - at_toe)) / size
    return shifted(bent, -sinking)


def _envelope(values: Array, rows: float) -> Array:
    """A smooth curve that is nowhere under `values` (row, n), and takes about so many `rows` to rise or fall."""
    from scipy.ndimage import maximum_filter1d, uniform_filter1d

    half = max(round(rows / 4), 1)
    values = maximum_filter1d(values, 4 * half + 1, axis=0, mode="nearest")
    for _ in range(2):
        values = uniform_filter1d(values, 2 * half + 1, axis=0, mode="nearest")
    return values


def _within(pose: Pose, limits: tuple[Array, Array]) -> Pose:
    angles = joint_angles(pose)
    kept = angles.clip(*limits)
    is_past = (np.abs(kept - angles) > 1e-6).any(axis=-1)
    is_past[:, 0] = False
    return replace(pose, local=np.where(is_past[..., None, None], pose.puppet.rotations_from(kept), pose.local))
