"""Going on from the end of one clip into another, by redrawing the start of the second.

1. `_timing`: how long the change takes, and for a gait, how each leg gets from one rhythm into the other.
2. `_mixed`: the first gait is carried on and the second begun early, in step, and one fades into the other.
3. `_travelling` eases the speed. `_inertialized` adds what is still amiss at the seam, and lets it die away.
4. `stepping.stepped` holds the feet that are down, and bends the legs to reach them.

A draft is a `Pose` with an extra joint for each foot, so that feet are mixed as they lie in the world, and not through
their legs: its `local` is the foot's rotation, and its `shifts` the ankle's place. The seam is at the origin and faces
+Z. Rows are frames: the first clip's last two, and then the second's.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from puppets.blend import additive, between, blend, inertialize, offset
from puppets.easing import ease, smoothstep
from puppets.gait_cycle import CYCLE_FRAMES, GaitCycle, GaitTime
from puppets.pose import Pose, join
from puppets.rotations import Array, length
from puppets.skeleton import GRAVITY
from puppets.stepping import IN_PLACE, LEVEL, UP, FootFrames, feet_of, sole_points, stepped, with_steps
from puppets.stretches import stretches

if TYPE_CHECKING:
    from puppets.clip import Clip

ACCELERATION = 0.6 * GRAVITY  # the mean, in a change of speed
# In beats, the time √(h/g) for a leg's length h:
FADE = 1.3  # for a difference in pose to die away, and as much again for each quarter turn of it
COAST = 0.7  # for one in velocity
SWING = 0.9  # for a step that no gait gives
AFTER = 1.5  # solved beyond the change, so that a foot then in the air can finish its step
HALTED = 0.15  # legs' lengths in a beat: a root that is slower is going nowhere
FEWEST_FRAMES = 6  # in which two steps can be shown
# In strides:
HURRYING, LINGERING = 3.0, 5.5  # taken to gain one stride, and to lose one: long steps are harder than short
SQUARING = 0.25  # from the halt to the last footfall
SHORTEST_SWING = 0.7  # of a whole one: a foot that sets off with less of it left waits for the next
SLOW_DUTY = 0.65  # the least, next to a stand
SLOW_STEP = 0.6  # of a gait's own lift and fold of the leg, which its smallest steps keep
SQUEEZE = 0.6  # a change is cut to this share of its time to end within a clip; a still shorter clip ends in mid-change
MOST_DELAY = 0.3  # of a move's length: how long it may wait for the halt, to be made up by its end
STIRRING = 0.05  # of a leg's length: a move has begun once its root has gone this far


@dataclass(frozen=True, eq=False)
class _Timing:
    seconds: float  # of the whole change
    progress: Array  # (row,) from 0 to 1, of the change of speed and gait
    clock: Array  # (row,) strides since the seam
    cycles: Array  # (row, leg) strides; a foot lands at each whole number
    duty: Array  # (row, leg)


def transition(a: Clip, b: Clip) -> Clip:
    """`b` as it goes on from `a`, which is two frames. `b` has its `before`, and both their `down`."""
    assert a.down is not None and b.down is not None and b.before is not None
    puppet, fps, old, new = b.puppet, b.fps, a.gait_times[-1], b.gait_times[0]
    if new is not None:
        new = new._replace(seconds=new.seconds - 1 / fps)
    leg = max(puppet.leg_length, 0.1 * float(np.ptp(puppet.places)), 0.01) * float(b.before.size)
    beat = math.sqrt(leg / GRAVITY)
    ending = _draft(a.poses)
    lead_up = join([blend(b.before, b[0], -1.0).pick(None), b.before.pick(None), b.poses])

    # 1. Timing.
    speeds = [
        (poses.root[1] - poses.root[0]) * fps * LEVEL if time is None else time.cycle().velocity
        for poses, time in ((a.poses, old), (lead_up, new))
    ]
    is_gliding = old is None and _is_gliding(a)
    gap = (not is_gliding) * float(length(speeds[1] - speeds[0]))
    standing = b.before if new is None else replace(puppet.rest, root=puppet.rest.root * UP, scale=b.before.scale)
    astray = (feet_of(a[-1]).ankles - feet_of(standing).ankles) * LEVEL
    planted = a.down[-1] | _is_resting(a, leg)
    is_halted = old is None and len(b) >= FEWEST_FRAMES and planted.any() and length(speeds[0]) < HALTED * leg / beat
    over_feet = astray[planted].mean(axis=0) if is_halted else np.zeros(3)  # one that sits gets up where its feet are
    apart = offset(b.before, a[-1])
    fade = FADE * beat * (1 + max(length(apart.turns).max() / (math.pi / 2), 2 * abs(apart.root[1]) / leg))
    seconds = _duration(old, new, max(gap / ACCELERATION, fade if old is None else 0), b.seconds)
    swing = max(min(SWING * beat, 0.6 * leg / max(gap, 1e-9)), 3 / fps)
    is_gait = old is not None or new is not None
    if not is_gait:
        misplaced = length(astray - over_feet).max(initial=0) + gap * beat
        must_step = bool(puppet.legs) and misplaced > 0.01 * leg
        seconds = min(max(seconds, 2.2 * swing * must_step), b.seconds)
    times = np.arange(-1, math.ceil((seconds + AFTER * beat) * fps) + 2) / fps
    timing = _timing(old, new, seconds, times)

    # 2. The mix. A move waits for a halt.
    delay = _delay(b, leg, timing.seconds) if old is not None and new is None else 0.0
    rows = _delayed(np.arange(max(len(times), len(b) + 2)) - 1.0, delay * fps, len(b)) + 1
    nearest = np.rint(rows).astype(int).clip(2, len(b) + 1) - 2
    own = between(lead_up, rows[: len(times)])
    placed = _carried(_draft(own), over_feet)
    draft, down = _mixed(ending.pick([1] * len(times)), placed, old, new, timing, times, b.seconds)
    own_down = b.down[nearest[: len(times)]]
    if new is None:
        down &= own_down

    # 3. The seam.
    if old is not None:
        draft = _carried(draft, -draft.root[1] * LEVEL)
    draft = _travelling(draft, ending, times, timing, new, is_gliding)
    draft = _inertialized(draft, ending, times, min(fade, seconds), min(COAST * beat, seconds))
    if a.poses.scale is not None or own.scale is not None:
        draft = replace(draft, scale=a[-1].size + (own.size - a[-1].size) * timing.progress)

    # 4. The feet.
    pose, feet = _parts(draft, a.poses.shifts is not None or own.shifts is not None)
    settled = math.ceil(timing.seconds * fps - 1e-6) + 1
    down[:2] = planted
    for flags, was_down in zip(down.T, down[1], strict=True):
        if not was_down and old is None:  # it comes down with the body
            flags[: math.ceil(min(fade, seconds) * fps) + 1] = False
    if puppet.legs and not is_gait and seconds * fps >= FEWEST_FRAMES:
        down = with_steps(pose, feet, own, down, settled, swing * fps)
    pose = stepped(pose, feet, a[-1], own, down, own_down, settled, beat * fps).pick(slice(2, len(b) + 2))

    count = len(pose.root)
    rest = between(lead_up, rows[count + 2 : len(b) + 2]) if delay else b.poses.pick(slice(count, None))
    onward = (draft.root[count + 1] - own.root[count + 1]) * LEVEL
    frames = nearest[2 : len(b) + 2]
    gait_times = [b.gait_times[frame] for frame in frames]
    for row in range(2, min(settled, count + 2)):
        if old is not None and timing.progress[row] < 0.5:
            gait_times[row - 2] = old._replace(seconds=old.seconds + timing.clock[row] * old.cycle().seconds)
        elif new is not None:
            gait_times[row - 2] = new._replace(seconds=_phases(new, timing, times)[row] * new.cycle().seconds)
    return replace(
        b,
        poses=join([pose, replace(rest, root=rest.root + onward)]),
        course=None if b.course is None else b.course[frames],
        down=np.concatenate([down[2 : count + 2], b.down[frames[count:]]]),
        in_gait=tuple(gait_times),
    )


def _is_gliding(a: Clip) -> bool:
    """Whether the feet that are down go along with the root. Such a clip has no momentum for the next to take over."""
    assert a.down is not None
    root, feet = (length(np.diff(each, axis=0)[0] * LEVEL) for each in (a.poses.root, feet_of(a.poses).ankles))
    return not a.puppet.legs or bool(a.down[-1].any() and (feet[a.down[-1]] > root / 2).all())


def _is_resting(a: Clip, leg: float) -> Array:
    """(leg,): the feet that lie still on the ground at the end, as a sitter's do, though they bear no weight."""
    points = sole_points(a.poses)
    return (points[:, 1, :, 1].min(axis=0) < IN_PLACE * leg) & (length(points[1, 1] - points[1, 0]) < 1e-4 * leg)


def _duration(old: GaitTime | None, new: GaitTime | None, least: float, room: float) -> float:
    """Seconds for the change of speed and rhythm: at least `least` and a stride, but within `room` if that can be."""
    strides = [time.cycle().seconds for time in (old, new) if time is not None]
    if not strides:
        return least
    stride = float(np.mean(strides))
    least = max(least, stride)
    if old is None or new is None:
        room -= SQUARING * stride * (new is None)
        return min(least, max(room, SQUEEZE * least, 0.8 * stride))
    tried = least + stride * np.arange(0, 4, 0.05)
    gains = np.array([_gains(old, new, seconds) for seconds in tried])
    is_enough = tried >= stride * np.maximum(HURRYING * gains, -LINGERING * gains).max(axis=1)
    wanted = float(tried[is_enough.argmax()])
    return room if SQUEEZE * wanted <= room < wanted else wanted


def _gains(old: GaitTime, new: GaitTime, seconds: float) -> Array:
    """(leg,): the strides that each must gain in a change of `seconds`, to be in step with the new gait after it."""
    first, second = old.cycle(), new.cycle()
    drift = seconds * (1 / second.seconds - 1 / first.seconds) / 2
    gaps = (new.phase - second.touchdowns) - (old.phase - first.touchdowns) + drift
    lost = HURRYING / (HURRYING + LINGERING)
    common = (np.angle(np.exp(2j * np.pi * gaps).sum()) / (2 * np.pi) + lost) % 1 - lost
    return common + (gaps - common + 0.5) % 1 - 0.5


def _timing(old: GaitTime | None, new: GaitTime | None, seconds: float, times: Array) -> _Timing:
    progress = smoothstep(times / seconds)
    start, end = old or new, new or old
    if start is None or end is None:
        return _Timing(seconds, progress, times, times, times)
    first, second = start.cycle(), end.cycle()
    clock = times / first.seconds + _integral(times, seconds) * (1 / second.seconds - 1 / first.seconds)
    gained = progress[:, None] * (np.zeros(1) if old is None or new is None else _gains(old, new, seconds))
    duties = [np.maximum(cycle.duty, SLOW_DUTY * (time is None)) for cycle, time in ((first, old), (second, new))]
    return _Timing(
        seconds + SQUARING * first.seconds * (new is None),
        progress,
        clock + gained.mean(axis=1),
        start.phase - first.touchdowns + clock[:, None] + gained,
        duties[0] + progress[:, None] * (duties[1] - duties[0]),
    )


def _integral(times: Array, seconds: float) -> Array:
    """Of `smoothstep(times / seconds)`."""
    share = np.clip(times / seconds, 0, 1)
    return seconds * share**3 * (1 - share / 2) + np.maximum(times - seconds, 0)


def _phases(new: GaitTime, timing: _Timing, times: Array) -> Array:
    """(row,) the trunk's phase in the new gait, which by the end is the second clip's own."""
    return new.phase + times[-1] / new.cycle().seconds + timing.clock - timing.clock[-1]


def _delay(b: Clip, leg: float, halt: float) -> float:
    """Seconds that `b` must wait, so as not to lift a foot or shift its weight before the `halt`."""
    assert b.down is not None
    stirs = (length(b.poses.root - b.poses.root[0]) > STIRRING * leg) | (b.down != b.down[0]).any(axis=1)
    if not b.down[0].all() or not stirs.any():
        return 0.0
    return float(np.clip(0.8 * halt - stirs.argmax() / b.fps, 0, MOST_DELAY * b.seconds))


def _delayed(frames: Array, delay: float, count: int) -> Array:
    """The frames that are played at `frames` by a clip of `count` that starts `delay` late and ends on time."""
    if not delay:
        return frames
    rate = ease(frames / delay - 0.5) * (frames <= count)
    hurry = rate * smoothstep((count - frames) / delay)
    return np.minimum(np.cumsum(rate + hurry * (count - rate.sum()) / hurry.sum()), count)


def _mixed(
    last: Pose, own: Pose, old: GaitTime | None, new: GaitTime | None, timing: _Timing, times: Array, room: float
) -> tuple[Pose, Array]:
    """The draft with the gaits' travel taken out, and (row, leg) which feet they have down.

    `last` is the first clip's last frame in every row, and `own` the second clip, which lasts `room` seconds.
    """
    puppet, rows = own.puppet, np.arange(len(times))
    if old is None and new is None:
        return own, np.ones((len(times), len(puppet.legs)), bool)
    if old is not None:
        last = _on_the_spot(old.cycle(), old.phase + timing.clock, timing)
    if new is not None:
        cycle, played = new.cycle(), np.minimum(times, room)
        plain = _cycle_at(cycle, new.phase + played / cycle.seconds)
        extra = offset(plain, _carried(own, -played[:, None] * cycle.velocity))  # such as a bent neck
        own = additive(_on_the_spot(cycle, _phases(new, timing, times), timing), extra)
    mixed, down = blend(last, own, timing.progress), timing.cycles % 1 <= timing.duty
    if old is not None and new is not None:
        return mixed, down

    # Beside a stand, a leg is still before its first step or after its last, and even a short step is well lifted.
    for number, flags in enumerate(down.T):
        swings = stretches(~flags)
        if new is None:
            final = [swing for swing in swings if times[swing.stop - 1] <= timing.seconds][-1:] or [slice(0, 2)]
            flags[final[0].stop :] = True
            stepping = smoothstep((final[0].stop - rows) / (0.6 * (final[0].stop - max(final[0].start, 1))))
            share = 1 - stepping * (1 - (1 - SLOW_STEP) * timing.progress)
        else:
            left = (1 - timing.cycles[1, number] % 1) / (1 - timing.duty[1, number])
            first = next(iter(swings[int(left < SHORTEST_SWING or flags[1] > flags[0]) :]), slice(1, 2))
            flags[: first.start] = True
            lift = max(first.start - 1, 1)
            stepping = smoothstep((rows - lift) / (0.6 * (first.stop - lift)))
            share = stepping * (1 - (1 - SLOW_STEP) * (1 - timing.progress))
        lifted, joints = blend(last, own, share), _leg_joints(own, number)
        assert mixed.shifts is not None and lifted.shifts is not None
        local, shifts = mixed.local.copy(), mixed.shifts.copy()
        local[:, joints[1:]], shifts[:, joints[-1], 1] = lifted.local[:, joints[1:]], lifted.shifts[:, joints[-1], 1]
        mixed = replace(mixed, local=local, shifts=shifts)
    return mixed, down


def _cycle_at(cycle: GaitCycle, phases: Array) -> Pose:
    """The draft of a gait at `phases`, with its travel taken out."""
    draft = _draft(between(cycle.poses, phases % 1 * CYCLE_FRAMES))
    return _carried(draft, -cycle.start - (phases % 1)[:, None] * cycle.seconds * cycle.velocity)


def _on_the_spot(cycle: GaitCycle, phases: Array, timing: _Timing) -> Pose:
    """`_cycle_at`, but each leg is as far through its stance or its swing as `timing` says."""
    draft, done = _cycle_at(cycle, phases), timing.cycles % 1
    swung = smoothstep((done - timing.duty) / (1 - timing.duty))
    rate = cycle.duty / timing.duty  # in stance; the swing makes up the rest, with no jump in speed
    own = cycle.touchdowns + done * rate + swung * (1 - rate)
    for number in range(own.shape[1]):
        leg, joints = _cycle_at(cycle, own[:, number]), _leg_joints(draft, number)
        assert draft.shifts is not None and leg.shifts is not None
        draft.local[:, joints], draft.shifts[:, joints] = leg.local[:, joints], leg.shifts[:, joints]
    return draft


def _travelling(
    draft: Pose, ending: Pose, times: Array, timing: _Timing, new: GaitTime | None, is_gliding: bool
) -> Pose:
    """`draft` carried along, at a speed that eases from that of `ending` (two rows) to the new one."""
    step, later = times[2], np.zeros(3) if new is None else new.cycle().velocity
    first = (np.diff(ending.root, axis=0) - np.diff(draft.root[:2], axis=0))[0] * LEVEL / step
    if is_gliding:
        first = later * np.clip(first @ later / (later @ later + 1e-12), 0, 1)
    changed = np.r_[0, np.cumsum(timing.progress[1:] + timing.progress[:-1])] * step / 2
    travel = np.outer(times, first) + np.outer(changed, later - first)
    return _carried(draft, travel)


def _inertialized(draft: Pose, ending: Pose, times: Array, fade: float, coast: float) -> Pose:
    """`draft`, starting with the pose of `ending` for `fade` seconds, and with its velocity for `coast`."""
    draft = inertialize(draft, offset(draft.pick(1), ending.pick(1)), np.maximum(times, 0), fade)
    weights = np.where(times < 0, 1, times / times[0] * np.clip(1 - times / coast, 0, 1) ** 3)
    return additive(draft, offset(draft.pick(0), ending.pick(0)), weights)


def _leg_joints(draft: Pose, number: int) -> list[int]:
    """From the top of a leg to its extra joint."""
    puppet = draft.puppet
    return [*puppet.below(puppet.legs[number].chain[0]), len(puppet.joints) + number]


def _draft(poses: Pose) -> Pose:
    feet = feet_of(poses)
    shifts = np.zeros(poses.local.shape[:-1]) if poses.shifts is None else poses.shifts
    local = np.concatenate([poses.local, feet.rotations], axis=1)
    return Pose(poses.puppet, local, poses.root, np.concatenate([shifts, feet.ankles], axis=1))


def _parts(draft: Pose, has_shifts: bool) -> tuple[Pose, FootFrames]:
    """The inverse of `_draft`."""
    assert draft.shifts is not None
    count = len(draft.puppet.joints)
    pose = replace(draft, local=draft.local[:, :count], shifts=draft.shifts[:, :count] if has_shifts else None)
    return pose, FootFrames(draft.shifts[:, count:], draft.local[:, count:])


def _carried(draft: Pose, travel: Array) -> Pose:
    """The root and the feet moved by `travel` (3,) or (row, 3)."""
    assert draft.shifts is not None
    is_foot = np.arange(draft.shifts.shape[1]) >= len(draft.puppet.joints)
    return replace(draft, root=draft.root + travel, shifts=draft.shifts + is_foot[:, None] * travel[..., None, :])
