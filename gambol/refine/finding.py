"""Step 1: detect which parts are in contact, and when, though a sketch's feet float and drift.

Many lengths here are in tolerances: multiples of `Sketch.tolerance`.
"""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from gambol.refine.constraints import Constraint, runs, stays_put
from gambol.refine.parts import BodyPart
from gambol.refine.sketch import TOLERANCE, Sketch
from puppets.pose import Pose
from puppets.rotations import Array

WANDER = 7  # tolerances that a foot may drift along the ground and still count as planted
STEPPING = 0.4  # the share of that which is allowed to a captured foot that is seen to move fast
SLOW = 4.9  # tolerances a beat, below which a foot stands
SETTLED, RISEN = 0.35, 0.3  # tolerances: a foot above its usual height is lifting; a root that rises so far has hopped
KEYED_LIFT, CAPTURED_LIFT = 0.45, 0.1  # how far a planted foot may float, as a share of the depth of the crouch
KEYED_SLIDE, CAPTURED_SLIDE = 0.8, 1.5  # beats for which a moving part must bear all the weight to count as sliding
HOLD = 0.75  # beats that a part must rest in the air to count as gripping, or as standing on a ledge
NEAR_GROUND = 5  # tolerances within which a constraint that the file states is taken to be on the ground
SNAP = 0.45  # beats from a key within which a constraint is taken to end on it
REBOUND, REBOUND_TRAVEL = 1.0, 0.7  # beats on the ground between two flights, unless it travels so many sizes sooner
SPIN = math.radians(75)  # a sole that turns farther on the ground is meant to spin
HEEL_UP, ON_TOES = 0.4, 0.8  # a heel is up above this share of the foot's length; so for this share of a tiptoe stance
CROUCHED = 0.07  # sizes below its standing height at which the root is still in a crouch


def find(sketch: Sketch) -> list[Constraint]:
    """The constraints detected in the motion or stated in the file, less those it forbids, in order of time."""
    finder = _Finder(sketch)
    found = finder.on_ground()
    found += finder.aloft(found)
    if sketch.keys:
        found = finder.with_time_to_rebound(finder.until_stretched(found))
    # A foot that only brushes the ground bears nothing, if another is down.
    lasting = finder.borne([each for each in found if each.last > each.first])
    found = [each for each in found if each.last > each.first or not lasting[each.first]]
    for part, entry in sketch.stated:
        first = sketch.node(entry.start)
        last = sketch.node(sketch.seconds if entry.end is None else entry.end)
        first, last = first - (first == 1), last + (last == len(sketch.rows) - 2)
        found = [piece for each in found for piece in _without(each, part, first, last, entry.forbid)]
        if not entry.forbid:
            stated = finder.classified(Constraint(part, first, last, level=finder.level(part, first, last)))
            found.append(replace(stated, kind=entry.kind or stated.kind, slides=entry.slides))
    return sorted(found, key=lambda each: each.first)


def _without(constraint: Constraint, part: BodyPart, first: int, last: int, forbidden: bool) -> list[Constraint]:
    """The pieces of `constraint` outside these nodes, with a gap in which the foot can get to a stated one."""
    gap = 1 if forbidden else 5
    if constraint.part.name != part.name or constraint.last < first - 1 or constraint.first > last + 1:
        return [constraint]
    pieces = replace(constraint, last=first - gap), replace(constraint, first=last + gap)
    return [piece for piece in pieces if piece.last - piece.first >= gap]


class _Finder:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.size, self.tolerance = sketch, sketch.body.size, sketch.tolerance
        self.pose: Pose = sketch.body.pose(sketch.rows)
        self.slow = SLOW * self.tolerance / self.size
        self.count = len(sketch.rows)
        self.least = max(round((sketch.settings.frames - 1) / 30 / sketch.step * min(self.size, 1) ** 0.5), 1)
        self.keys = sorted({sketch.node(time) for time in sketch.keys})
        self.rise = self.pose.root[:, 1] - sketch.body.puppet.rest.root[1]
        self.lowest = np.min([self._low(part) for part in sketch.parts] or [np.zeros(self.count)], axis=0)

    def _low(self, part: BodyPart) -> Array:
        return part.points.on(self.pose)[..., 1].min(axis=1)

    def _speed(self, part: BodyPart) -> Array:
        """The speed of its stillest point along the ground, in sizes a beat."""
        path = gaussian_filter1d(part.points.on(self.pose)[..., ::2], 0.7, axis=0, mode="nearest")
        speeds = np.linalg.norm(np.gradient(path, self.sketch.step, axis=0), axis=-1).min(axis=1)
        return speeds * self.sketch.body.beat / self.size

    def _reach(self, part: BodyPart, first: int, last: int) -> float:
        """How far its stillest point ranges along the ground."""
        return float(np.linalg.norm(np.ptp(part.points.on(self.pose)[first : last + 1, :, ::2], axis=0), axis=-1).min())

    def on_ground(self) -> list[Constraint]:
        # A keyed crouch often bends the knees more than it lowers the hips, which lifts the feet by mistake.
        slack = self.tolerance + np.maximum(-self.rise, 0) * (KEYED_LIFT if self.keys else CAPTURED_LIFT)
        planted, moving = [], []
        for part in self.sketch.parts:
            low, speed = self._low(part), self._speed(part)
            down = (low < self.tolerance) | ((low < slack) & (low < self.lowest + self.tolerance))
            if not self.keys:  # noise lifts both feet alike, so one that is well above the other is meant to be
                down &= low < np.maximum(self.lowest, 0) + max(0.6 * self.tolerance, TOLERANCE * self.size)
            for first, last in runs(self._bridged(part, down, low)):
                if last - first < self.least and first > 1 and last < self.count - 2:
                    continue
                first, last = self._trimmed(first, last, low, speed)
                steps = not self.keys and (speed[first : last + 1] > 2 * self.slow).any()
                if self._reach(part, first, last) < WANDER * self.tolerance * (STEPPING if steps else 1):
                    planted.append(Constraint(part, first, last))
                else:
                    moving.append(Constraint(part, first, last))
        return [self.classified(each) for each in planted + self._steps_or_slides(moving, planted)]

    def _bridged(self, part: BodyPart, down: Array, low: Array) -> Array:
        """`down` with its false gaps closed: those where the foot lands where it left, and the body has not risen."""
        down = down.copy()
        for first, last in runs(~down):
            if first == 0 or last == self.count - 1 or self._reach(part, first - 1, last + 1) > WANDER * self.tolerance:
                continue
            gap = slice(first, last + 1)
            with_the_rest = (low[gap] < self.lowest[gap] + self.tolerance).all()
            risen = self.rise[gap].max() > max(self.rise[first - 1], self.rise[last + 1]) + RISEN * self.tolerance
            if last - first < self.least or (with_the_rest and not risen and self.rise[gap].max() < self.tolerance):
                down[gap] = True
        return down

    def _trimmed(self, first: int, last: int, low: Array, speed: Array) -> tuple[int, int]:
        """The span without the nodes at each end in which the part is still landing, or already lifting."""
        middle = slice(first, last + 1)
        settled = max(float(np.median(low[middle])), 0) + SETTLED * self.tolerance
        usual = max(2 * self.slow, 1.6 * float(np.median(speed[middle])))
        steady = first + np.flatnonzero((low[middle] <= settled) & (speed[middle] <= usual))
        ends = [first, last]
        for end, inward in ((0, 1), (1, -1)):
            if ends[end] in (0, self.count - 1):
                continue
            near = [key for key in self.keys[::inward] if first <= key <= last][:1]
            if near and abs(near[0] - ends[end]) <= self.sketch.steps(SNAP):
                ends[end] = near[0]
            elif len(steady):
                ends[end] = int(steady[-end])
        return ends[0], max(ends)

    def _steps_or_slides(self, moving: list[Constraint], planted: list[Constraint]) -> list[Constraint]:
        """A part that travels along the ground swings while another stands, and slides if it must bear the weight."""
        stands = {each: self._speed(each.part)[each.nodes] < self.slow for each in moving}
        borne = self.borne(planted)
        for each, still in stands.items():
            borne[each.nodes] |= still
        found = []
        for each, still in stands.items():
            alone = [last - first for first, last in runs(~borne[each.nodes])]
            if max(alone, default=0) >= self.sketch.steps(KEYED_SLIDE if self.keys else CAPTURED_SLIDE):
                found.append(replace(each, slides="plane"))
            else:
                spans = [(first, last) for first, last in runs(still) if last - first >= self.least]
                found += [Constraint(each.part, each.first + first, each.first + last) for first, last in spans]
        return found

    def aloft(self, found: list[Constraint]) -> list[Constraint]:
        """Soles that begin or end at rest on a ledge, and other parts that stay put while nothing else bears weight."""
        borne, held = self.borne(found), []
        for part in self.sketch.parts:
            path = part.points.on(self.pose).mean(axis=1)
            for first, last in _still_spans(
                path,
                self.tolerance * (0.2 if part.is_sole and self.keys else 1),
                max(self.least, self.sketch.steps(HOLD)),
            ):
                at_an_end = first <= 1 or last >= self.count - 2
                lowest = np.median((self._low(part) - self.lowest)[first : last + 1]) < self.tolerance
                if borne[first : last + 1].mean() > 0.5 or (part.is_sole and not (at_an_end and lowest)):
                    continue
                level = float(self._low(part)[0 if first <= 1 else -1]) if part.is_sole else None
                if level is not None:
                    first, last = self._trimmed(first, last, np.abs(self._low(part) - level), self._speed(part))
                held.append(self.classified(Constraint(part, first, last, level=level)))
        return held

    def level(self, part: BodyPart, first: int, last: int) -> float | None:
        """What a stated constraint stands on: the ground if that is near, or else a ledge or a grip."""
        height = float(np.median(self._low(part)[first : last + 1]))
        return 0.0 if height < NEAR_GROUND * self.tolerance else height if part.is_sole else None

    def classified(self, constraint: Constraint) -> Constraint:
        """With its `kind` and its way of sliding, from how the part turns and travels."""
        part, nodes = constraint.part, constraint.nodes
        joint, middle = part.points.joints[0], part.points.places[part.toes].mean(axis=0)
        turns = self.pose.rotations[nodes, joint]
        kind, point, _ = stays_put(turns, self.pose.positions[nodes, joint], middle)
        if not part.is_sole:
            return replace(constraint, kind="line" if kind == "line" else "point")
        slides = constraint.slides
        sideways = np.unwrap(np.arctan2(turns[:, 2, 0], turns[:, 0, 0]))
        if np.ptp(sideways) > SPIN:
            # It spins on the ground: about a point of its own, or else round something else.
            others = sum(self._low(other)[nodes].mean() < self.tolerance for other in self.sketch.parts) > 1
            alone = np.hypot(*(point - middle)[::2]) < WANDER * self.tolerance and not others
            kind, slides = ("point", slides) if alone else ("plane", "plane")
        else:
            heights = part.points.on(self.pose)[nodes, :, 1]
            heel_up = heights[:, -1] - heights[:, 0] > HEEL_UP * (part.rest[0, 2] - part.rest[-1, 2])
            kind = "line" if (heel_up & (np.abs(heights[:, 0]) < self.tolerance)).mean() > ON_TOES else "plane"
        if constraint.slides:
            path = part.points.on(self.pose)[nodes].mean(axis=1)[:, ::2]
            across = (path - path.mean(axis=0)) @ np.linalg.svd(path - path.mean(axis=0), full_matrices=False)[2][-1]
            slides = "line" if np.abs(across).max() < 2 * self.tolerance else "plane"
        return replace(constraint, kind=kind, slides=slides)

    def until_stretched(self, found: list[Constraint]) -> list[Constraint]:
        """Keys often leave the ground from the bottom of a crouch. Feet stay down until the body has come up."""
        for first, last in runs(~self.borne(found)):
            spare = (last - first) // 5
            for edge, way in ((first - 1, 1), (last + 1, -1)):
                ends = [each for each in found if (each.last if way > 0 else each.first) == edge and each.level == 0]
                more = 0
                while ends and more < spare and self.rise[edge + way * (more + 1)] < -CROUCHED * self.size:
                    more += 1
                for each in ends:
                    longer = replace(each, last=edge + more) if way > 0 else replace(each, first=edge - more)
                    found[found.index(each)] = longer
        return found

    def with_time_to_rebound(self, found: list[Constraint]) -> list[Constraint]:
        """Keys may touch the ground for an instant between two flights. This lengthens such a contact at both ends."""
        borne = self.borne(found)
        for (early, before), (after, late) in pairwise(runs(~borne)):
            speed = np.hypot(*(self.pose.root[late] - self.pose.root[early])[::2]) / (late - early)
            wanted = min(self.sketch.steps(REBOUND), REBOUND_TRAVEL * self.size / max(speed, 1e-9))
            if (lack := int(wanted - (after - before - 2)) // 2) > 0:
                sooner, later = min(lack, (before - early) // 3), min(lack, (late - after) // 3)
                found = [
                    replace(each, first=each.first - sooner, last=each.last + later)
                    if before < each.first <= each.last < after
                    else each
                    for each in found
                ]
        return found

    def borne(self, found: list[Constraint]) -> Array:
        """(node,) bool: where any of the constraints is active."""
        borne = np.zeros(self.count, bool)
        for each in found:
            borne[each.nodes] = True
        return borne


def _still_spans(path: Array, tolerance: float, least: int) -> list[tuple[int, int]]:
    """Stretches of at least `least` steps in which `path` (node, 3) keeps within `tolerance` of one place."""
    spans, first = [], 0
    while first < len(path) - least:
        spread = np.maximum.accumulate(path[first:]) - np.minimum.accumulate(path[first:])
        last = first + int((spread.max(axis=1) < 2 * tolerance).sum()) - 1
        if last - first >= least:
            spans.append((first, last))
            first = last
        first += 1
    return spans
