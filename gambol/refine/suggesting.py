"""Step 3: poses at take-off and landing, and at the crouch before and after, from the nearest examples."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.refine import examples
from gambol.refine.examples import APART, MOMENTS, Stance
from gambol.refine.footing import Anchor
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage, airborne
from puppets.dynamics.body import HEADING, ROLL
from puppets.easing import through_keys
from puppets.ik.least_squares import reach
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

FAR = 3.0  # the distance between two flights past which an example is not used
POSED = np.radians(12)  # a joint that ranges farther in the sketch was posed by its author
FADE = 1.4  # beats from the sketch's own pose to a gather, and from a settle back
# How stiffly each joint keeps to the sketch while IK makes a pose, against a weight of 1 on the centres of mass.
LEG, SHOULDER, ARM, TRUNK = 3e-4, 2e-4, 1.5e-3, 4e-3
LEFT_ALONE = 0.2  # a lifted leg, or arms that the author posed
SIDEWAYS, STEADY = 0.05, 0.1  # added for a twist or a side bend; the root's heading and roll
UNLOCK = 0.1  # radians inside its limits at which a joint starts, as a straight knee has no way to bend
ROUNDS = 14


@dataclass(frozen=True, eq=False)
class Suggestion:
    moment: str  # one of `examples.MOMENTS`
    node: int
    row: Array  # (coordinate,)
    sources: tuple[str, ...]


def suggest(sketch: Sketch, stages: list[MotionStage], holds: list[Anchor]) -> list[Suggestion]:
    """Key poses around each flight, in the order of their nodes. None is near a locked key."""
    found: list[Suggestion] = []
    for before, flight, after in zip(stages, stages[1:], stages[2:], strict=False):
        if flight.kind == "flight" and sketch.settings.examples:
            found += _around(sketch, before, flight, after, holds)
    taken = [1, len(sketch.rows) - 2, *map(sketch.node, sketch.locks)]
    kept = []
    # A short stay on the ground has room for one crouch only.
    for each in sorted(
        found, key=lambda each: ("take_off", "landing", "gather", "settle", "wind_up").index(each.moment)
    ):
        if min(abs(each.node - node) for node in taken) >= sketch.steps(APART):
            kept.append(each)
            taken.append(each.node)
    return sorted(kept, key=lambda each: each.node)


def _around(
    sketch: Sketch, before: MotionStage, flight: MotionStage, after: MotionStage, holds: list[Anchor]
) -> list[Suggestion]:
    leaving, meeting = (examples.stance(sketch, holds, node) for node in (flight.first, flight.last))
    if leaving is None or meeting is None or _already_physical(sketch, flight):
        return []
    wanted = examples.flight_of(sketch, flight, leaving, meeting)
    near = [pair for pair in examples.nearest(wanted, sketch.settings.examples) if pair[1] < FAR]
    if not near:
        return []
    weights = np.array([1 / (distance + 0.1) ** 2 for _, distance in near])

    def blend(name: str) -> Array:
        return np.average([getattr(example, name) for example, _ in near], axis=0, weights=weights)

    push = min(sketch.steps(float(blend("push"))), (before.last - before.first) // 2 + 1)
    brake = min(sketch.steps(float(blend("brake"))), (after.last - after.first) // 2)
    swing = max(sketch.steps(float(blend("swing"))), push + sketch.steps(APART))
    nodes = flight.first - swing, flight.first - push, flight.first, flight.last, flight.last + brake
    names = tuple(example.name for example, _ in near)
    return [
        Suggestion(moment, node, _posed(sketch, node, feet, blend(moment), moment), names)
        for moment, node, feet in zip(MOMENTS, nodes, (leaving, leaving, leaving, meeting, meeting), strict=True)
        if all(hold.covers(node) for hold in feet.holds) or moment in ("take_off", "landing")
    ]


def _already_physical(sketch: Sketch, flight: MotionStage) -> bool:
    """Whether it is captured motion with a crouch and a ballistic arc, which needs no suggested poses."""
    heights = sketch.rows[flight.first : flight.last + 1, 1]
    times = sketch.times[: len(heights)]
    arc = heights + GRAVITY / 2 * times**2
    off = np.abs(arc - np.polyval(np.polyfit(times, arc, 1), times)).max()
    crouch = (
        heights[0] - sketch.rows[max(flight.first - sketch.steps(examples.NEAR_FLIGHT), 0) : flight.first + 1, 1].min()
    )
    return not sketch.keys and off < 0.03 * sketch.body.size and crouch > 0.3 * np.ptp(heights)


def posed_by_author(sketch: Sketch) -> Array:
    """(coordinate,) bool: those that the sketch itself moves."""
    return np.ptp(sketch.rows, axis=0) > POSED


def _posed(sketch: Sketch, node: int, feet: Stance, centres: Array, moment: str) -> Array:
    """The pose near the sketch's that stands on `feet` and has these three `centres`."""
    body, mixes = sketch.body, examples.groups(sketch.body)
    points = body.masses
    targets = [feet.middle + (feet.standing + np.pad(centres, ((0, 0), (1, 0))) * body.size) @ feet.turn.T]
    # The arms count from the upper body, and nothing is asked sideways, so there the sketch is kept.
    mixes[2] -= mixes[1]
    targets[0][2] -= targets[0][1]
    sagittal = np.abs(feet.turn[:, 1:]).sum(axis=1)
    weights = [np.tile(sagittal**2, (3, 1))]
    for hold in feet.holds:
        part = hold.part
        points += part.points
        targets.append(hold.target(node))
        weights.append(np.outer(np.where(part.toes | (moment not in ("take_off", "landing")), 3, 1e-6), np.ones(3)))
    count = len(points.joints) - mixes.shape[1]
    mixes = np.block([[mixes, np.zeros((3, count))], [np.zeros((count, mixes.shape[1])), np.eye(count)]])

    legs, arms = body.within(body.puppet.legs), body.within(body.puppet.arms)
    standing = body.within([body.puppet.legs[hold.part.leg or 0] for hold in feet.holds])
    joints, authored = body.turn_joints, posed_by_author(sketch)[body.free[3:]]
    stiffness = np.where(legs[joints] | (joints == 0), LEG, TRUNK)
    shoulders = np.isin(joints, [arm.chain[0] for arm in body.puppet.arms])
    stiffness[arms[joints]] = np.where(shoulders, SHOULDER, ARM)[arms[joints]]
    stiffness[(legs & ~standing)[joints] | (arms[joints] & authored[arms[joints]].any())] = LEFT_ALONE
    stiffness[(body.turn_slots > 0) & (joints > 0)] += SIDEWAYS
    stiffness = np.concatenate([np.full(3, 1e-4), stiffness])
    stiffness[[HEADING, ROLL]] = STEADY
    start = sketch.rows[[node]].copy()
    low, high = body.limits.T
    start[0, body.free[6:]] = start[0].clip(low + UNLOCK, high - UNLOCK)[body.free[6:]]
    aims = np.vstack(targets)[None], np.vstack(weights)[None]
    return reach(body, start, points, *aims, np.diag(stiffness / body.units**2), ROUNDS, mixes)[0]


def guided(sketch: Sketch, stages: list[MotionStage], suggestions: list[Suggestion]) -> Array:
    """The sketch's rows, drawn through the suggested poses.

    On the ground the sketch is cross-faded to the poses and back. In flight their offsets are added to it. Those fade
    out by mid-flight in joints that the author animated; in the others they stay, so that idle arms do not flap.
    """
    if not suggestions:
        return sketch.rows.copy()
    last, fade, every = len(sketch.rows) - 2, sketch.steps(FADE), np.arange(len(sketch.rows))
    flying, poses = airborne(sketch, stages), {each.node: each.row for each in suggestions}
    nodes = np.array(sorted(poses))
    faded = {node for node in (*nodes - fade, *nodes + fade) if np.abs(nodes - node).min() >= fade and 1 < node < last}
    own = {1, last, *map(sketch.node, sketch.locks), *(node for node in faded if not flying[node])}

    def through(keys: dict[int, Array]) -> Array:
        return through_keys(sorted(keys), [keys[node] for node in sorted(keys)], every)

    share = through({node: np.zeros(1) for node in own} | {node: np.ones(1) for node in poses})
    on_ground = share * (through(poses) - sketch.rows)
    none = np.zeros(sketch.rows.shape[1])
    offsets = dict.fromkeys(own, none) | {node: on_ground[node] for node in every[~flying]}
    offsets |= {end: on_ground[end] for stage in stages for end in (stage.first, stage.last)}
    middles = {(stage.first + stage.last) // 2: none for stage in stages if stage.kind == "flight"}
    guide = sketch.rows + np.where(posed_by_author(sketch), through(middles | offsets), through(offsets))
    return guide.clip(*sketch.body.limits.T)
