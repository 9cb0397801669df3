"""The loops: each gait slow, usual, fast and curving, and the turns on the spot. All are closed forms of time."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np

import gaits
from gaits import Stride
from gaits.foot_placement import SIDESTEP, TURNING, WARY
from gaits.plan import PIVOT_HEIGHTS
from gaits.pose import gait_pose
from gaits.root_motion import VAULTING_GRIP
from gaits.state import LEAN, Carriage, State, homes, steady_state
from gaits.table import FootParams, GaitTable
from gambol.stage.game_clips.keys import sole_joints
from gambol.stage.game_clips.locomotion import Locomotion, footholds, gait_and_speed, out_of_reach
from puppets.blend import blend
from puppets.pose import Pose, join, moved
from puppets.rotations import Array, Y, about, apply, phasor, vectors
from puppets.skeleton import GRAVITY

IDLE = "idle"
SIDES = {"left": 1, "right": -1}
SLOWEST, FASTEST = 0.6, 1.45  # times its usual speed: the most that a gait's slow and fast loops differ
CURVE, PIVOT = 0.6, 0.8  # the shares of the sharpest turn that a curve takes, and a turn on the spot
PIVOT_STEPS = 0.3  # of a walk's usual speed: a turn on the spot steps as at this, as slower steps snap the knees
WIDEST_CURVE = 0.45  # radians: the most that a curve turns in one stride
MOST_LEAN = np.radians(10)
SINK, SINK_SHARE = 0.006, 0.009  # the most that a blend of two loops may sink: in metres, and in hip heights
NARROWINGS, NARROWER = 6, 0.93  # tries at bringing a gait's loops near enough for that, and the margin of each
IN_STEP = 0.45  # the share of a stance at which a gait's loops are in step; lined up at a footfall, they sink more
MOMENTS = 48  # of a stride, at which a loop is measured


def clip_name(stride: Stride) -> str:
    return stride.gait if stride.speed else IDLE


def straight(table: GaitTable, stride: Stride, kind: str = "", phase: float = 0.0) -> Locomotion:
    state = partial(_steady, table, *gait_and_speed(table, stride), since=phase * stride.seconds)
    return Locomotion(f"{clip_name(stride)}{kind}-loop", stride.seconds, state, stride, stride, phase)


def family(table: GaitTable, usual: Stride) -> list[Locomotion]:
    """A gait's five loops, on one lead. They differ as much as lets any two be blended with their feet above ground.

    An engine blends joints' angles, which puts a foot on the arc between two places on the ground, and so below it.
    The depth grows as the square of how much the loops differ, in speed or in lean.
    """
    slowest, fastest = gaits.ranges(usual.puppet)[usual.gait]
    spreads = np.array([max(slowest, SLOWEST * usual.speed), min(fastest, FASTEST * usual.speed)]) - usual.speed
    rate = min(CURVE * _sharpest(table, usual), WIDEST_CURVE / usual.seconds)
    bend = min(rate, GRAVITY * np.tan(MOST_LEAN / LEAN) / usual.speed)
    allowed = min(SINK, SINK_SHARE * table.height)

    def loop(number: int, share: float) -> Locomotion:
        if number < 2:
            stride = _at_speed(usual, usual.speed + share * spreads[number])
            return straight(table, stride, ("_slow", "_fast")[number], IN_STEP * (stride.duty - usual.duty))
        side, way = list(SIDES.items())[number - 2]
        turning = way * rate * np.sqrt(share)  # the lean does most of the harm, so the path gives up less
        return _turning(table, f"{usual.gait}_{side}-loop", usual, turning, way * bend * share)

    shares, loops = np.ones(4), [straight(table, usual), *(loop(number, 1) for number in range(4))]
    posed = cache(partial(_against_root, table))
    for _ in range(NARROWINGS):
        sinks = _sinks([posed(each) for each in loops]) / allowed
        if sinks.max() <= 1:
            break
        worst = np.maximum(sinks.max(axis=1)[1:], 1)
        worst[2:] = worst[2:].max()  # the curves stay each other's mirror image
        shares *= np.where(worst > 1, NARROWER / np.sqrt(worst), 1)
        loops[1:] = [loop(n, shares[n]) if worst[n] > 1 else loops[n + 1] for n in range(4)]
    return loops


def pivots(table: GaitTable, walk: Stride) -> list[Locomotion]:
    """The turns on the spot, which step in the rhythm of the slowest gait, at a `Walker`'s rate."""
    anatomy, rate = table.anatomy, PIVOT * table.turn_rate
    pace = rate * (PIVOT_HEIGHTS * table.height * (1 - anatomy.sprawl) + anatomy.overhang)
    hz = _at_speed(walk, min(pace, gaits.ranges(walk.puppet)[walk.gait][1])).hz
    stride = replace(walk, speed=0.0, seconds=1 / max(hz, rate * walk.duty / anatomy.widest_turn))
    like = PIVOT_STEPS * walk.speed
    return [_turning(table, f"turn_{side}-loop", stride, way * rate, way * rate, like) for side, way in SIDES.items()]


def _at_speed(stride: Stride, speed: float) -> Stride:
    return gaits.stride(stride.puppet, speed, stride.gait, stride.lead, stride.style, stride.lame, stride.grade)


def _sharpest(table: GaitTable, stride: Stride) -> float:
    """Radians a second."""
    vaults = table.vaults[table.number(stride.gait, stride.lead)]
    return min(table.turn_rate, table.grip * (1 - VAULTING_GRIP * vaults) / stride.speed)


def _steady(table: GaitTable, variant: int, speed: float, times: Array, since: float = 0.0) -> State:
    """At time 0 it is over the origin, `since` seconds after its first leg came down."""
    none = np.zeros(len(times))
    return steady_state(table, np.full(len(times), variant), none + speed, times + since, none - speed * since, none)


def _turning(table: GaitTable, name: str, stride: Stride, rate: float, bend: float, like: float = 0) -> Locomotion:
    """That stride, turning left at `rate` radians a second, while its body bends and leans as for a rate of `bend`.

    If it has no speed, its legs and trunk move as they would at the speed `like`.
    """
    anatomy, (variant, speed), seconds = table.anatomy, gait_and_speed(table, stride), stride.seconds
    where = np.full((1, 2), variant), np.ones(1), np.array([speed or like])
    feet, tempo = table.mix(*where).feet, 1 / (seconds * table.cadence(*where)[1][0])
    duty = feet[..., FootParams.DUTY]

    # Feet that step sideways keep further apart, so as not to cross. Sprawled ones tuck in instead.
    across = abs(rate) * (np.abs(anatomy.soles.middles[:, 1]) + anatomy.soles.half_length)
    wider = SIDESTEP * seconds * across**2 / np.hypot(across, speed) * ~anatomy.rig.sprawled
    turned = np.minimum(2 * abs(rate) * duty * seconds, anatomy.widest_turn)
    home = homes(anatomy, feet) + 1j * anatomy.sides * wider + anatomy.tucks * turned

    def place(times: Array) -> Array:
        return speed * (phasor(rate * times) - 1) / (1j * rate)

    def stood_on(middle: Array) -> Array:
        """The footholds of the stances that are half over at the times `middle`."""
        toe_out = feet[..., FootParams.TOE_OUT] * anatomy.sides
        return footholds(place(middle) + phasor(rate * middle) * home, rate * middle + toe_out)

    def state(drop: Array, times: Array) -> State:
        ahead, ones = _steady(table, variant, speed or like, times * tempo), np.ones(len(times))
        middle = times[:, None] + (duty / 2 - ahead.cycles) * seconds
        carriage = np.zeros((len(times), len(Carriage)))
        carriage[:, :2] = -drop
        turn = {"place": place(times), "heading": rate * times, "turn_rate": rate * ones, "bend": bend * ones}
        return replace(ahead, **turn, carriage=carriage, prints=stood_on(middle), targets=stood_on(middle + seconds))

    times = np.arange(MOMENTS) / MOMENTS * seconds
    usual = out_of_reach(table, _steady(table, variant, speed or like, times * tempo))
    drop = np.maximum(out_of_reach(table, state(np.zeros(2), times)) - usual, 0).max(axis=0)
    drop += WARY * table.height * np.tanh(abs(rate) * table.beat / TURNING)
    return Locomotion(name, seconds, partial(state, drop), stride, stride)


def _against_root(table: GaitTable, loop: Locomotion) -> Pose:
    """A loop at even shares of its length, with its travel and turning taken out."""
    state = loop.state(np.arange(MOMENTS) / MOMENTS * loop.seconds)
    back = about(Y, -state.heading)
    place = vectors(state.place.imag, 0 * state.heading, state.place.real)
    return moved(gait_pose(table, state)[0], back, -apply(back, place))


def _sinks(loops: list[Pose]) -> Array:
    """(loop, loop): how far an even blend of each two puts a heel or toe below the lowest that either has."""
    soles, (first, second) = sole_joints(loops[0].puppet), np.array(list(combinations(range(len(loops)), 2))).T
    mixed = blend(join([loops[n] for n in first]), join([loops[n] for n in second]), 0.5)
    floor = np.minimum(join(loops).positions[:, soles, Y].min(axis=0), loops[0].puppet.places[soles, Y])
    sinks = np.zeros((len(loops), len(loops)))
    sinks[first, second] = (floor - mixed.positions[:, soles, Y]).reshape(len(first), -1).max(axis=1)
    return np.maximum(sinks, sinks.T)
