"""Step 5: the optimisation's hard constraints (rules) and its costs (wishes), as `puppets.dynamics.rows`.

A row's give is its tolerance: the miss that costs ½.
"""

from __future__ import annotations

import numpy as np

from gambol.refine.footing import Anchor, Support, support
from gambol.refine.parts import BodyPart, soles
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage, airborne
from puppets.dynamics import contact
from puppets.dynamics.body import HEADING, Configuration
from puppets.dynamics.momentum import Points
from puppets.dynamics.rows import Feature, RowBuilder
from puppets.dynamics.spacetime import Problem
from puppets.rotations import Array

# The give of each rule: in sizes and in radians.
PLACE, ANGLE = 1e-3, 3e-3
SCUFF = 10  # how many times softer than `PLACE` is the rule that a foot leaves the ground steeply
STAND_SLACK, GRIP_SLACK = 300, 30  # how many times softer the limits of a force are where they are only wishes
# Weights of the wishes. A displacement of all the mass by one size weighs 1.
PATH = 0.6  # the centre of mass's distance from its planned path
POSE, ASIDE = 0.012, 6  # a joint's angle from the guide; and how much more for a twist or a side bend
SPEED, SWERVE = 0.012, 2.5e-3  # a joint's velocity and acceleration, against its angle's weight
SNAP = 0.25  # of that acceleration's weight, in a leg that leaves or meets the ground
CHANGE = np.array([4e-4, 1.5e-4, 4e-4, 6e-3, 2e-2, 6e-3])  # of the force and the torque, in a beat
CENTRED = 6.0  # the give of the centre of pressure's distance from the middle of the feet
CLEAR = 0.012  # sizes that a foot gains in each of its first steps in the air
STEEP = 0.25  # how far it may move along the ground for its height, as it leaves and lands
FENCE_DEPTH, FENCE_CLEAR = 0.12, 0.06  # sizes
GAIT_TRUST = 0.9  # from this trust, the sketch is a gait that is to be kept
STILL, NEAR_FLIGHT = 0.05, 1.5  # a figure stands below this speed in sizes a beat, this many beats from any flight
TRUSTED = 60  # how much more a fully trusted pose is held to the guide
AT_REST = 1e3  # the weight of any velocity at an end where the figure stands still
END_POSE, LOCKED_POSE, GAIT_POSE = 0.3, 0.08, 0.1  # gives: of the first and last poses, a locked key's and a gait's
JOINT_CLEAR = 0.04  # sizes that any other joint keeps above the ground
BALANCE_INSET, BALANCE_GIVE = 0.2, 0.3  # the share of the feet's span that is left at each side; the give in sizes
XYZ = np.eye(3)


class Markers:
    """The points whose positions rows can refer to: those of soles and held parts, then the other joints."""

    def __init__(self, sketch: Sketch, holds: list[Anchor]) -> None:
        body = sketch.body
        self.parts = {part.name: part for part in [*soles(body), *(hold.part for hold in holds)]}
        self.slots: dict[str, Array] = {}
        self.of_parts = Points(np.zeros(0, int), np.zeros((0, 3)))
        for name, part in self.parts.items():
            self.slots[name] = len(self.of_parts.joints) + np.arange(len(part.rest))
            self.of_parts += part.points
        feet = body.puppet.carries[[leg.chain[-1] for leg in body.puppet.legs]].any(axis=0)
        ends = np.isin(body.puppet.parents, body.turn_joints) | (body.puppet.carries.sum(axis=1) == 1)
        ends[0] = True
        ends &= ~feet & ~np.isin(body.puppet.names, list(self.parts))
        self.joints = np.flatnonzero(ends)
        self.points = self.of_parts + Points(self.joints, np.zeros((len(self.joints), 3)))


def problem(
    sketch: Sketch, guide: Array, holds: list[Anchor], stages: list[MotionStage], resting: tuple[bool, bool]
) -> Problem:
    body, count = sketch.body, len(guide)
    markers = Markers(sketch, holds)
    rows = RowBuilder(count, len(body.free), len(markers.points.joints))
    flying, pivots = airborne(sketch, stages), np.full((count, 3), np.nan)
    closeness = 1 + TRUSTED * sketch.trust**4

    _hold_parts(rows, sketch, markers, holds)
    _keep_clear(rows, sketch, markers, holds, guide)
    contact.fly(rows, np.flatnonzero(flying))
    still = _standing_still(sketch, flying)
    for node in (np.flatnonzero(~flying[1:-1]) + 1).tolist():
        under = support(sketch, holds, node)
        assert under is not None
        pivots[node] = under.middle
        # Where nothing leaves the ground, or a gait is to be kept, the limits on force are only costs.
        strict = bool(flying.any() and sketch.trust[node] < GAIT_TRUST)
        _bear(rows, sketch, node, under, strict)
        if still[node] and not under.grips:
            _balance(rows, sketch, node, under)
    rate = sketch.step / body.beat
    rows.add(Feature.CHANGE, np.arange(1, count - 2)[:, None], np.eye(6), 0, rate / np.sqrt(CHANGE))

    stiffness = np.concatenate([np.zeros(3), np.where(body.turn_slots > 0, POSE * ASIDE, POSE)])
    stiffness[HEADING] = POSE * ASIDE
    _keep_poses(rows, sketch, guide, closeness[:, None] * np.append([PATH] * 3, stiffness[3:]), flying)
    inertia = (stiffness + 0.1 * body.inertias * (stiffness > 0)) / body.units**2
    speed = np.tile(SPEED * inertia / rate**2, (count - 1, 1))
    speed[:, :6] = 0
    for steps, rests in zip((slice(2), slice(-2, None)), resting, strict=True):
        speed[steps] += rests * AT_REST / body.units**2
    swerve = np.tile(SWERVE * inertia / rate**4, (count - 2, 1))
    for hold in holds:
        if (leg := hold.part.leg) is not None:
            # A leg snaps straight as it leaves the ground, and gives at once as it lands.
            joints = np.flatnonzero(body.puppet.carries[body.puppet.legs[leg].chain[0], body.turn_joints]) + 3
            for end in (hold.first, hold.last):
                swerve[max(end - 3, 0) : end + 2, joints] *= SNAP if 1 < end < count - 2 else 1
    return Problem(
        body, sketch.step, guide, markers.points, rows.build(), closeness, pivots, (speed, swerve), sketch.trust
    )


def _hold_parts(rows: RowBuilder, sketch: Sketch, markers: Markers, holds: list[Anchor]) -> None:
    give, last = PLACE * sketch.body.size, len(sketch.rows) - 1
    for hold in holds:
        slots = markers.slots[hold.part.name]
        node, point = np.nonzero(hold.pinned)
        where = hold.first + node[:, None], XYZ, hold.targets[node, point], give
        rows.add(Feature.MARKER, *where, "reach", slots[point, None])
        if not hold.part.is_sole or hold.slides or hold.kind == "point":
            continue
        # Just before and after a stance the toes stay in an upright cone, or they would scuff along the ground.
        cone = np.insert(-np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]]), 1, STEEP, axis=1)
        for beside, row in ((hold.first - 1, 0), (hold.last + 1, -1)):
            if 0 < beside < last and sketch.trust[beside] < GAIT_TRUST:
                offsets = hold.targets[row, :2] @ cone.T
                rows.add(Feature.MARKER, beside, cone, offsets, SCUFF * give, "scuff", slots[:2, None], at_least=True)


def _keep_clear(rows: RowBuilder, sketch: Sketch, markers: Markers, holds: list[Anchor], guide: Array) -> None:
    """Nothing goes into the ground or a fence, and a swinging foot keeps well above the ground."""
    body, nodes = sketch.body, np.arange(len(guide))
    floors = np.zeros((len(guide), len(markers.points.joints)))
    sketched = Configuration(body, sketch.rows).places(markers.points)
    pinned = np.zeros(floors.shape, bool)
    at_rest = body.puppet.places[markers.joints, 1]
    floors[:, len(markers.of_parts.joints) :] = np.minimum(JOINT_CLEAR * body.size, at_rest / 2)
    for name, slots in markers.slots.items():
        own = [hold for hold in holds if hold.part.name == name]
        away = np.min([_steps_from(hold, nodes) for hold in own] or [nodes + 5], axis=0)
        rough = np.where(sketch.trust < GAIT_TRUST, 1, 0.1)
        drawn = (0.5 * sketched[:, slots, 1].min(axis=1) / (CLEAR * body.size)).clip(2, 5)
        floors[:, slots] = (np.minimum(away, drawn) * CLEAR * body.size * rough)[:, None]
        for hold in own:
            pinned[hold.nodes, slots] = hold.pinned
            floors[np.ix_(_steps_from(hold, nodes) <= 2, slots)] += hold.level or 0
    node, slot = np.nonzero(~pinned)
    rows.add(Feature.MARKER, node, XYZ[1], floors[node, slot], PLACE * body.size, "floor", slot, at_least=True)

    along = Configuration(body, guide).places(markers.points)[..., 2] / body.size
    for fence in sketch.fences:
        heights = fence.height + body.size * (FENCE_CLEAR - 1.2 * _past(along - fence.at / body.size, 2 * FENCE_DEPTH))
        node, slot = np.nonzero((heights > 0.4 * fence.height) & ~pinned)
        rows.add(Feature.MARKER, node, XYZ[1], heights[node, slot], PLACE * body.size, "fence", slot, at_least=True)


def _past(values: Array, half: float) -> Array:
    return np.maximum(np.abs(values) - half, 0)


def _steps_from(hold: Anchor, nodes: Array) -> Array:
    return np.maximum(np.maximum(hold.first - nodes, nodes - hold.last), 0)


def strength(sketch: Sketch, parts: list[BodyPart]) -> float:
    """The greatest force through `parts`, in body weights. One leg of two has three quarters of the strength."""
    legs = len(sketch.body.puppet.legs)
    share = min(len(parts) / legs, 1) if legs and all(part.is_sole for part in parts) else 1
    return max(sketch.settings.strength * min(0.75 * (2 * share) ** 0.415 + 0.125 * (legs > 2), 1), 1.2)


def _bear(rows: RowBuilder, sketch: Sketch, node: int, under: Support, strict: bool) -> None:
    """The ground pushes, within friction and strength, from inside the feet. A grip pulls too, but hardly twists."""
    settings, size = sketch.settings, sketch.body.size
    if under.grips:
        limits = contact.WrenchLimits(rows, node, 1 if strict else GRIP_SLACK)
        limits.grip(settings.strength)
        if all(hold.level is None for hold in under.holds):
            bar = under.holds[0].along
            limits.swivel(XYZ if bar is None else bar[None])
        return
    limits = contact.WrenchLimits(rows, node, 1 if strict else STAND_SLACK)
    glide = settings.glide if all(hold.slides for hold in under.holds) else None
    lines = [hold.along for hold in under.holds if hold.along is not None]
    most = strength(sketch, [hold.part for hold in under.holds])
    limits.stand(under, size, settings.friction if lines or glide is None else glide, most)
    if lines and glide is not None:
        limits.glide(lines[0], glide)
    if under.radius < 0.3 * size:
        rows.add(Feature.WRENCH, node, np.eye(6)[[3, 5]], 0, CENTRED)


def _standing_still(sketch: Sketch, flying: Array) -> Array:
    """(node,) bool: where the sketch hardly moves, and no flight is near."""
    body = sketch.body
    speed = np.abs(np.gradient(sketch.rows[:, :3], axis=0)).max(axis=1) / sketch.step * body.beat / body.size
    busy = flying | (speed > STILL)
    reach = sketch.steps(NEAR_FLIGHT)
    near = np.convolve(flying, np.ones(2 * reach + 1))[reach:-reach] > 0
    return ~busy & ~near


def _balance(rows: RowBuilder, sketch: Sketch, node: int, under: Support) -> None:
    """The centre of mass keeps well inside the feet."""
    if any(hold.slides for hold in under.holds):
        return
    for axis in (0, 2):
        points = np.concatenate([hold.at(node) for hold in under.holds])[:, axis]
        low, high = points.min() + BALANCE_INSET * np.ptp(points), points.max() - BALANCE_INSET * np.ptp(points)
        give = BALANCE_GIVE * sketch.body.size
        rows.add(Feature.COORDINATE, node, [[1], [-1]], [low, -high], give, slot=axis, at_least=True)


def _keep_poses(rows: RowBuilder, sketch: Sketch, guide: Array, weights: Array, flying: Array) -> None:
    """Joints keep within their limits and near the guide; the first, last and locked poses keep very near."""
    body, slots = sketch.body, np.arange(len(sketch.body.free))
    nodes, units = np.arange(len(guide))[:, None], body.units
    rows.add(Feature.COORDINATE, nodes, [1], guide[:, body.free], units / np.sqrt(weights), slot=slots)
    low, high = body.limits[body.free[6:]].T
    rows.add(Feature.COORDINATE, nodes, [1], low, ANGLE, "limit", slots[6:], at_least=True)
    rows.add(Feature.COORDINATE, nodes, [-1], -high, ANGLE, "limit", slots[6:], at_least=True)
    for node in (1, len(guide) - 2):
        if not flying[node]:
            rows.add(Feature.COORDINATE, node, [1], sketch.rows[node, body.free], END_POSE * units, slot=slots)
            rows.add(Feature.COORDINATE, node, [1], sketch.rows[node, [0, 2, 3]][:, None], 0.1, slot=[[0], [2], [3]])
    for node in map(sketch.node, sketch.locks):
        rows.add(Feature.COORDINATE, node, [1], sketch.rows[node, body.free[3:]], LOCKED_POSE, "lock", slots[3:])
    for node in np.flatnonzero(sketch.trust >= 1).tolist():
        rows.add(Feature.COORDINATE, node, [1], sketch.rows[node, body.free], GAIT_POSE * units, slot=slots)
