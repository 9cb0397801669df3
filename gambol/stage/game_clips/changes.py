"""Starting, stopping and changing gait, from the first frame of one loop to the first frame of another.

A `Walker` finds its way step by step, and only comes near to a steady stride. Here both ends are given, so the whole
change is laid out at once: the speed, then when each foot swings, then where it lands, and last the trunk's height.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

import gaits
from gaits import Stride
from gaits.foot_placement import WARY
from gaits.plan import OVERSPEED
from gaits.state import Carriage, Foothold, State, homes
from gaits.table import STAND, FootParams, GaitParams, GaitTable, LegChannel, key_phase
from gaits.transitions import FIRST_LIFT, most_hurry
from gambol.stage.game_clips.locomotion import Locomotion, footholds, gait_and_speed, out_of_reach
from gambol.stage.game_clips.loops import clip_name, straight
from puppets.easing import ease, smoothstep
from puppets.rotations import Array

SHARES = np.linspace(0, 1, 513)  # of a change's time: the moments at which it is laid out
BRISK = 1.4  # its mean acceleration is at most this many times the table's
SLOWEST_STEPS = 0.85  # of its loop's speed: steps from and to a stand are no slower than at this
LONGEST_DELAY = 0.6  # of a swing: the most that one is drawn out to get into a new rhythm
STRIDE_COST = 1.0  # a stride more in a change is as bad as a swing that is hurried or drawn out as far as it may be
STANDING = 0.45  # the share of a start or a stop in which the stand's posture is left, or taken up
SETTLING = 0.22  # strides from the last footfall of a stop to its end
CROUCH_MOMENTS, CROUCH_STRIDES = 12, 0.2  # a stride's moments at which reach is measured; and how early the trunk sinks


def changes(table: GaitTable, strides: Mapping[str, Stride]) -> list[Locomotion]:
    """Both ways between neighbouring natural gaits, and between each other gait and the natural one most like it."""
    ladder = [strides[gait] for gait in gaits.natural(table.anatomy.puppet)]
    pairs = list(pairwise(ladder))
    for stride in [each for each in strides.values() if each not in ladder]:
        speed = gait_and_speed(table, stride)[1]
        alike = [each for each in ladder[1:] if each.lead in (None, stride.lead)] or ladder[1:]
        pairs.append((min(alike, key=lambda each: abs(each.speed - speed)) if speed > 0 else ladder[0], stride))
    found = [change(table, *way) for pair in pairs for way in (pair, pair[::-1])]
    return [replace(found[0], name="start"), replace(found[1], name="stop"), *found[2:]]


@dataclass(frozen=True, eq=False)
class _Layout:
    """A change at each of `SHARES`."""

    gaits: Array  # (2,) the variants
    speeds: Array  # (2,) at its ends
    seconds: float
    clocks: Array  # (moment, 2) the phase of each gait's stride
    cycles: Array  # (moment, leg) counted on from each foot's first, so that a whole number is a landing
    holds: Array  # (leg, landing, Foothold)
    hardest: float  # m/s² for which the body leans, at the most
    crouch: Array  # (moment, 2) how far the last and the first girdle are lowered

    def state(self, times: Array) -> State:
        share, count = times / self.seconds, len(times)

        def read(values: Array) -> Array:
            return np.column_stack([np.interp(share, SHARES, column) for column in values.T])

        landings, cycles = np.divmod(read(self.cycles), 1)
        legs, landings, none = np.arange(len(self.holds)), landings.astype(int), np.zeros(count)
        push = np.diff(self.speeds) / self.seconds * 30 * (share * (1 - share)) ** 2  # the slope of `ease`
        carriage = np.zeros((count, len(Carriage)))
        carriage[:, :2] = -read(self.crouch)
        return State(
            place=_travel(self.speeds, share) * self.seconds + 0j,
            heading=none,
            speed=_speed(self.speeds, share),
            acceleration=self.hardest * np.tanh(push / self.hardest),
            turn_rate=none,
            bend=none,
            bend_rate=none,
            carriage=carriage,
            carriage_rate=0 * carriage,
            gaits=np.tile(self.gaits, (count, 1)),
            blend=_blend(self.gaits, share),
            clocks=read(self.clocks) % 1,
            cycles=cycles,
            prints=self.holds[legs, landings],
            targets=self.holds[legs, landings + 1],
        )


def change(table: GaitTable, first: Stride, last: Stride) -> Locomotion:
    before, after = (straight(table, each).state(np.zeros(1)) for each in (first, last))
    variants, speeds = np.r_[before.gaits[0, 0], after.gaits[0, 0]], np.r_[before.speed, after.speed]
    standing = variants == STAND

    # 1. The speed eases from one to the other, the gait with it, and the stride rate follows both.
    pair, blend, speed = (
        np.tile(variants, (len(SHARES), 1)),
        smoothstep(_blend(variants, SHARES)),
        _speed(speeds, SHARES),
    )
    feet = table.mix(pair, blend, speed).feet
    duty, pace = feet[..., FootParams.DUTY], np.abs(speed)
    if standing.any():
        pair, pace = np.full_like(pair, variants.max()), np.hypot(pace, SLOWEST_STEPS * (pace.max() - pace))
    params, hz = table.cadence(pair, blend, pace)
    beyond = np.maximum(pace[:, None] / table.fastest[pair], 1)
    hz = hz * (beyond[:, 0] * (1 - blend) + beyond[:, 1] * blend) ** OVERSPEED
    beats = np.r_[0, np.cumsum(hz[1:] + hz[:-1])] / (2 * (len(SHARES) - 1))  # strides gone, were it to last a second
    hardest = float(params[:, GaitParams.ACCELERATE if last.speed > first.speed else GaitParams.BRAKE].mean())
    fewest = abs(last.speed - first.speed) / (BRISK * hardest) * beats[-1]

    # 2. When each foot swings.
    done, ends = beats / beats[-1], (before.cycles[0], after.cycles[0])
    if standing[0]:
        strides, cycles = _from_stand(done, duty, *ends, fewest, table.anatomy.girdle == 0)
    elif standing[1]:
        strides, cycles = _to_stand(done, duty, *ends, fewest)
    else:
        strides, cycles = _into_step(done, duty, *ends, fewest, _steps(table, variants, speeds))
    seconds = strides / beats[-1]
    clocks = np.where(standing, SHARES[:, None] * seconds / [first.seconds, last.seconds], done[:, None] * strides)
    clocks += np.r_[before.clocks[0, 0], after.clocks[0, 0] - clocks[-1, 1]]

    # 3. Where it lands: half way along the body's travel over it, but for the footholds that the loops have.
    travel = _travel(speeds, SHARES) * seconds
    holds = _footholds(table, feet, cycles, travel)
    for leg, (start, end) in enumerate(cycles[[0, -1]].T):
        holds[leg, 0] = before.prints[0, leg]
        if start > duty[0, leg]:
            holds[leg, 1] = before.targets[0, leg]
        holds[leg, int(end) : int(end) + 2] = after.prints[0, leg], after.targets[0, leg]
        holds[leg, int(end) :, Foothold.Z] += travel[-1]

    # 4. The trunk sinks in good time for any foot that would be out of reach.
    layout = _Layout(variants, speeds, seconds, clocks, cycles, holds, hardest, np.zeros((len(SHARES), 2)))
    layout = replace(layout, crouch=_crouch(table, layout, cycles % 1 < duty, strides))
    return Locomotion(f"{clip_name(first)}_to_{clip_name(last)}", seconds, layout.state, first, last)


def _blend(variants: Array, share: Array) -> Array:
    """`State.blend`. A stand has no steps to give, so it counts only near the halt."""
    if variants[0] == STAND:
        return smoothstep(share / STANDING)
    return 1 - smoothstep((1 - share) / (STANDING if variants[1] == STAND else 1))


def _speed(speeds: Array, share: Array) -> Array:
    return speeds[0] + (speeds[1] - speeds[0]) * ease(share)


def _travel(speeds: Array, share: Array) -> Array:
    """The integral of `_speed`."""
    return speeds[0] * share + (speeds[1] - speeds[0]) * share**4 * (2.5 + share * (share - 3))


def _steps(table: GaitTable, variants: Array, speeds: Array) -> Array:
    """(moment, leg): the share of its step that a foot has gone at each of `SHARES` of a swing, between two gaits."""
    mix = table.mix(np.tile(variants, (len(SHARES), 1)), 0 * SHARES + 0.5, 0 * SHARES + speeds.mean())
    phase = key_phase(np.ones(1), SHARES[:, None], mix.feet[..., FootParams.DUTY])
    return mix.leg_curves(table.legs, phase)[..., LegChannel.GONE]


# Each of the next three returns how many strides a change takes, at least `fewest`, and `_Layout.cycles`. They are
# given the share of its strides that are `done` at each moment, the feet's `duty`, and their cycles at its two ends.


def _into_step(done: Array, duty: Array, start: Array, end: Array, fewest: float, steps: Array) -> tuple[float, Array]:
    """A planted foot cannot be moved, so each gains or loses time in the air, a like share in each whole swing.

    It does so as it covers the ground, which `steps` tells, so that against the body it keeps to the gait's own path.
    """
    usual, first = duty.mean(axis=0), (start > duty[0]).astype(int)
    tried = fewest + np.arange(0, 4, 0.01)
    landings = np.floor(start + tried[:, None] - end)[..., None] + [0, 1]  # (try, leg, late or early)
    delays = tried[:, None, None] - (landings + (end - start)[:, None])
    swings = landings - first[:, None]
    room = np.column_stack([LONGEST_DELAY * (1 - usual), -most_hurry(usual)])
    strain = np.where(swings > 0, delays / np.maximum(swings, 1) / room, np.inf)
    worst = strain.min(axis=2).max(axis=1)
    best = int((worst**3 + STRIDE_COST * tried).argmin())

    cycles = np.empty_like(duty)
    for leg, way in enumerate(strain[best].argmin(axis=1)):
        cycle = np.linspace(start[leg], landings[best, leg, way] + end[leg], 4 * len(done))
        lift = np.interp(cycle, cycle[:: len(cycle) // len(done)], duty[:, leg])
        aloft, count = (cycle % 1 - lift) / (1 - lift), swings[best, leg, way]
        flown = np.clip((cycle // 1 - first[leg] + np.interp(aloft, SHARES, steps[:, leg])) / count, 0, 1)
        cycles[:, leg] = np.interp(done * tried[best], cycle - start[leg] + delays[best, leg, way] * flown, cycle)
    return float(tried[best]), cycles


def _from_stand(done: Array, duty: Array, start: Array, end: Array, fewest: float, fore: Array) -> tuple[float, Array]:
    """A forefoot lifts first. The others wait their turns in the rhythm that the loop has, and each takes a step."""
    lift = duty[len(duty) // 4]
    since = (end - lift) % 1  # each foot's last lift-off, in strides before the end
    least = max(fewest - FIRST_LIFT, float((end + 1 - lift).max()) - 1e-9)
    strides = FIRST_LIFT + float((since + np.ceil(least - since))[fore].min())
    waits = FIRST_LIFT / 2 + (strides - since - FIRST_LIFT / 2) % 1
    time = done[:, None] * strides
    waiting = start + (lift - start) * _rousing(time / waits, waits / (lift - start))
    return strides, np.where(time < waits, waiting, lift + time - waits)


def _to_stand(done: Array, duty: Array, start: Array, end: Array, fewest: float) -> tuple[float, Array]:
    """The feet keep their rhythm, and each stays where its last step puts it."""
    lands = 1 - start  # each foot's first landing
    least = max(fewest - SETTLING, float((lands + (start > duty[0])).max()) - 1e-9)
    strides = SETTLING + float((lands + np.ceil(least - lands)).min())
    rests = SETTLING / 2 + (strides - lands - SETTLING / 2) % 1
    left = (1 - done[:, None]) * strides
    resting = np.rint(start + strides - rests) + end * (1 - _rousing(left / rests, rests / end))
    return strides, np.where(left < rests, resting, start + strides - left)


def _rousing(share: Array, slope: Array) -> Array:
    """A cubic from 0 at rest to 1 at that `slope`, or at the steepest that keeps it rising."""
    return smoothstep(share) + np.minimum(slope, 3) * share * share * (share - 1)


def _footholds(table: GaitTable, feet: Array, cycles: Array, travel: Array) -> Array:
    """(leg, landing, Foothold). `feet` is (moment, leg, FootParams), and `travel` the body's at each moment."""
    anatomy, landings, moments = table.anatomy, np.arange(int(cycles.max()) + 2), np.arange(len(cycles))
    places, yaws = homes(anatomy, feet), feet[..., FootParams.TOE_OUT] * anatomy.sides
    holds = []
    for leg, (cycle, duty) in enumerate(zip(cycles.T, feet[..., FootParams.DUTY].T, strict=True)):
        lands, lifts = np.interp(landings, cycle, moments), np.interp(landings, cycle - duty, moments)
        body = (np.interp(lands, moments, travel) + np.interp(lifts, moments, travel)) / 2
        middle = np.rint((lands + lifts) / 2).astype(int)
        holds.append(footholds(body + places[middle, leg], yaws[middle, leg]))
    return np.array(holds)


def _crouch(table: GaitTable, layout: _Layout, down: Array, strides: float) -> Array:
    """`_Layout.crouch`: a smooth curve over what the legs ask, which is most at the two ends of a stance."""
    inner = np.flatnonzero((down[1:-1] & ~(down[:-2] & down[2:])).any(axis=1)) + 1
    shares = np.r_[np.linspace(0, 1, round(CROUCH_MOMENTS * strides)), SHARES[inner]]
    asked = out_of_reach(table, layout.state(shares * layout.seconds))
    width = CROUCH_STRIDES / strides
    near = ease(1.25 - np.abs(SHARES[:, None] - shares) / (2 * width))
    bell = np.exp(-8 * ((SHARES[:, None] - SHARES[::4]) / width) ** 2)
    highest = bell @ (near[::4, :, None] * asked).max(axis=1) / bell.sum(axis=1, keepdims=True)
    return (highest + WARY * table.height) * (smoothstep(SHARES / width) * smoothstep((1 - SHARES) / width))[:, None]
