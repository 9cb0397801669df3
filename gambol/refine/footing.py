"""Anchors: the exact places at which constraints hold their parts, in place of the sketch's drifting ones."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import binary_dilation

from gambol.refine.constraints import Constraint
from gambol.refine.sketch import Sketch
from puppets.dynamics.body import Configuration
from puppets.dynamics.contact import SupportPolygon, support_polygon
from puppets.filters import smoothed
from puppets.rotations import Array, Y, about, apply
from puppets.vectors import unit

ROLL_OFF, ROLL_ON = 0.4, 0.1  # beats before it leaves and after it lands in which a heel may be up
SLIDE_BLUR = 0.3  # beats over which the path of a sliding part is smoothed


@dataclass(frozen=True, eq=False, kw_only=True)
class Anchor(Constraint):
    """A constraint with the exact places at which it holds its part. The arrays have a row for each of its nodes."""

    targets: Array  # (node, point, 3)
    pinned: Array  # (node, point) bool; a heel that is not may rise
    along: Array | None = None  # (3,) the line of a slide or of a bar

    def covers(self, node: int) -> bool:
        return self.first <= node <= self.last

    def target(self, node: int) -> Array:
        """(point, 3) at `node`, or at the nearest one that it covers."""
        return self.targets[min(max(node - self.first, 0), len(self.targets) - 1)]

    def at(self, node: int) -> Array:
        """(point, 3): the targets of the points that are pinned at `node`."""
        row = node - self.first
        return self.targets[row, self.pinned[row]]


def holds(sketch: Sketch, constraints: list[Constraint], path: Array | None = None) -> list[Anchor]:
    """An anchor for each constraint. A sliding part follows the centre of mass to its new `path`, if there is one."""
    shape = Configuration(sketch.body, sketch.rows)
    made = []
    for each in constraints:
        points = shape.places(each.part.points)[each.nodes]
        if each.slides and path is not None:
            points = points + (path - sketch.rows[:, :3])[each.nodes, None] * [1, 0, 1]
        made.append(_sole(sketch, each, points) if each.part.is_sole else _point(sketch, each, points))
    return [_on_one_bar(hold, made) for hold in made]


def _steady(sketch: Sketch, constraint: Constraint, values: Array) -> Array:
    """One value for the constraint: that at the sketch's start or end if it includes one, else the median."""
    if constraint.first <= 1:
        return values[1 - constraint.first]
    if constraint.last >= len(sketch.rows) - 2:
        return values[len(sketch.rows) - 2 - constraint.first]
    return np.median(values, axis=0)


def _track(sketch: Sketch, constraint: Constraint, places: Array) -> tuple[Array, Array | None]:
    """(node, 3) where a point of the part is held, and the direction of its line if it slides on one."""
    along = None
    if constraint.slides is None:
        places = np.tile(_steady(sketch, constraint, places), (len(places), 1))
    else:
        places = smoothed(places, sketch.steps(SLIDE_BLUR))
    if constraint.slides == "line":
        travel = (places[-1] - places[0]) * [1, 0, 1] + [0, 0, 1e-9]
        along, on = unit(travel), _steady(sketch, constraint, places)
        places = on + np.outer((places - on) @ along, along)
    if constraint.level is not None:
        places[:, 1] = constraint.level
    return places, along


def _sole(sketch: Sketch, constraint: Constraint, points: Array) -> Anchor:
    part, count = constraint.part, len(points)
    toes, along = _track(sketch, constraint, points[:, :2].mean(axis=1))
    across = points[:, 0] - points[:, 1]
    heading = np.unwrap(np.arctan2(-across[:, 2], across[:, 0]))
    if constraint.kind == "point" or constraint.slides == "plane":
        heading = smoothed(heading, sketch.steps(SLIDE_BLUR))
    else:
        heading = np.full(count, _steady(sketch, constraint, heading))
    targets = toes[:, None] + apply(about(Y, heading)[:, None], part.rest - part.rest[:2].mean(axis=0))

    pitch = (points[:, -1, 1] - points[:, 0, 1]) / (part.rest[0, 2] - part.rest[-1, 2])
    on_toes = (pitch > 0.25) & (np.abs(points[:, 0, 1] - toes[:, 1]) < sketch.tolerance)
    rolled = binary_dilation(on_toes, iterations=2) | (constraint.kind == "line")
    if constraint.last < len(sketch.rows) - 2:
        rolled[count - min(sketch.steps(ROLL_OFF), count // 3) :] = True
    if constraint.first > 1 and len(part.rest) > 4:
        rolled[: min(sketch.steps(ROLL_ON) + 1, count // 4)] = True
    return Anchor(**vars(constraint), targets=targets, pinned=part.toes | ~rolled[:, None], along=along)


def _point(sketch: Sketch, constraint: Constraint, points: Array) -> Anchor:
    places, along = _track(sketch, constraint, points[:, 0])
    return Anchor(**vars(constraint), targets=places[:, None], pinned=np.ones((len(points), 1), bool), along=along)


def _on_one_bar(hold: Anchor, every: list[Anchor]) -> Anchor:
    """Where two grips overlap in time, they are taken to hold a bar that runs from one to the other."""
    for other in every if hold.level is None and not hold.slides else ():
        if other is not hold and other.level is None and other.covers((hold.first + hold.last) // 2):
            line = other.targets[0, 0] - hold.targets[0, 0] + [1e-9, 0, 0]
            return replace(hold, along=unit(line))
    return hold


@dataclass(frozen=True, eq=False)
class Support(SupportPolygon):
    """What bears the body at one node."""

    holds: list[Anchor]

    @property
    def grips(self) -> bool:
        return any(hold.level is None for hold in self.holds)


def support(sketch: Sketch, every: list[Anchor], node: int) -> Support | None:
    here = [hold for hold in every if hold.covers(node)]
    if not here:
        return None
    points = np.concatenate([hold.at(node) for hold in here])
    margin = sketch.body.size * (0.004 if all(hold.part.is_sole for hold in here) else 0.03)
    return Support(**vars(support_polygon(points, margin)), holds=here)


def at_rest(sketch: Sketch, every: list[Anchor]) -> tuple[bool, bool]:
    """Whether it begins, and whether it ends, standing still."""

    def still(node: int, near: int) -> bool:
        under = support(sketch, every, node)
        if under is None or under.grips or any(hold.slides for hold in under.holds):
            return False
        body, centre = sketch.body, sketch.rows[node, :3]
        # A curve through keys always starts and ends at rest, so use the mean speed over the whole stance.
        far = under.holds[0].last if node == 1 else under.holds[0].first
        other = min(max(far, 1), len(sketch.rows) - 2) if sketch.keys else near
        travel = (centre - sketch.rows[other, :3]) * [1, not sketch.keys, 1] / max(abs(other - node), 1)
        speed = np.linalg.norm(travel) / sketch.step * body.beat / body.size
        outside = (under.edges @ [*(centre - under.middle)[::2], 1]).max() / body.size
        return bool(speed < (0.45 if sketch.keys else 1.5 * sketch.tolerance / body.size) and outside < 0.12)

    last, spell = len(sketch.rows) - 2, min(sketch.steps(0.4), len(sketch.rows) - 3)
    return still(1, 1 + spell), still(last, last - spell)
