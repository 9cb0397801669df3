"""A four-legged animal's jump out of its stride and back into it.

The sketch has three parts: the gait up to the last foreleg's stance, the poses of the shipped sketch `fence`
retimed for the speed, and a canter or gallop from the moment that a hind foot is down again.
"""

from __future__ import annotations

import pickle
import sys
from dataclasses import replace

import numpy as np

import gaits
from gaits import Stride
from gambol.refine import footing, stages, terms
from gambol.refine.constraints import Constraint
from gambol.refine.footing import Anchor
from gambol.refine.leap import Solved, stances_of
from gambol.refine.motion import RefinedMotion
from gambol.refine.parts import soles
from gambol.refine.path import planned_path
from gambol.refine.sketch import Sketch, read
from puppets.blend import blend
from puppets.dynamics import solver
from puppets.easing import smoothstep
from puppets.pose import Pose
from puppets.rotations import Array
from puppets.skeleton import other_side
from puppets.sketching import Settings

TEMPLATE = "fence"
# At a gallop the push lasts a tenth of a second, so it is far harder than any from a stand.
SETTINGS = Settings(strength=7, friction=1.2, examples=0)
JOIN = 0.14  # strides at each end that are the gait's, in which the leap takes over and hands back
GETAWAY = 0.62  # strides from the first hind foot's landing to the end
LEAST_SWING = 0.6  # beats


def build(before: Stride, after: Stride) -> Solved:
    """`after` has the speed of `before`, and either lead."""
    puppet, speed = before.puppet, before.speed
    drawn = read(TEMPLATE, puppet)
    body, legs = drawn.body, {leg.name: number for number, leg in enumerate(puppet.legs)}
    lands_on = after.lead or "left"
    lead = before.lead or lands_on
    own, later = stances_of(before), stances_of(after)

    # The template's moments: the leading foreleg lands and leaves, take-off, landing, a hind foot lands, the end.
    stated = [(part.leg or 0, entry.start, entry.end or drawn.seconds) for part, entry in drawn.stated]
    _, (_, planted, gathered), (_, _, take_off), _, (_, landing, _), _, (_, hind_down, _), _ = stated
    brisk = min((drawn.rows[-2, 2] - drawn.rows[1, 2]) / drawn.seconds / speed, 1.25)
    touch, lift = next(stance for stance in own[legs[f"{lead}_fore"]] if stance[0] >= 0)
    start = touch - (JOIN + 0.04) * before.seconds
    marks = [planted, gathered, take_off, landing, hind_down, drawn.seconds]
    paces = [(lift - touch) / (gathered - planted), brisk, min(brisk, 1) ** 0.3, brisk, brisk]
    moments = touch - start + np.append(0, np.cumsum(np.diff(marks) * paces))
    resume = next(stance for stance in later[legs[other_side(f"{lands_on}_hind")]] if stance[0] >= 0)[0] - moments[4]
    seconds = moments[4] + GETAWAY * after.seconds
    count = round(seconds / min(drawn.step, (moments[2] - moments[1]) / 7))
    times = np.arange(-1, count + 2) * seconds / count

    def gait(stride: Stride, offset: float, at: Array) -> Pose:
        pose = stride.at(at + offset).pose
        return Pose(puppet, pose.local, pose.root - [0, 0, speed * offset])

    warped = np.interp(times, [moments[0] - planted * brisk, *moments], [0, *marks])
    middle = drawn.at(warped)
    even = np.linspace(drawn.rows[0, 2], drawn.rows[-1, 2], len(drawn.rows))
    middle[:, 2] += speed * times - np.interp(warped, drawn.times, even)
    middle[:, 2] += puppet.rest.centre_of_mass[2] - np.mean(middle[:, 2] - speed * times)
    # The template takes off and lands on the left lead. For the right, the sides change places in that half.
    joints = np.array([puppet.index(other_side(name)) for name in puppet.names])
    swapped = np.where(times < (moments[2] + moments[3]) / 2, lead, lands_on) == "right"
    middle[swapped, 3:] = middle[swapped][:, (3 + 3 * joints[:, None] + np.arange(3)).ravel()]
    coming, going = body.coordinates(gait(before, start, times)), body.coordinates(gait(after, resume, times))
    early = 1 - smoothstep((times - JOIN * before.seconds) / (moments[1] - JOIN * before.seconds))
    late = smoothstep((times - moments[4]) / (moments[5] - moments[4]) * 0.7 + 0.3)
    rows = middle + early[:, None] * (coming - middle) + late[:, None] * (going - middle)
    ends = np.maximum(JOIN * before.seconds - times, times - seconds + JOIN * after.seconds)
    trust = smoothstep(1 + ends / (0.25 * after.seconds))
    sketch = Sketch("the jump", body, seconds / count, rows, trust, (), SETTINGS)

    def held(source: Array, spans: list[tuple[int, float, float]], kind: str) -> list[Anchor]:
        nodes = [(leg, int(np.ceil(a / sketch.step - 0.3)) + 1, int(b / sketch.step + 0.3) + 1) for leg, a, b in spans]
        clipped = [
            (leg, max(first, 0), min(last, count + 2)) for leg, first, last in nodes if first <= count + 1 and last > 0
        ]
        found = [Constraint(soles(body)[leg], first, last, kind) for leg, first, last in clipped]
        return footing.holds(replace(sketch, rows=source), found)

    swing, hinds = LEAST_SWING * body.beat, (legs["left_hind"], legs["right_hind"])
    approach = [(leg, a - start, b - start) for leg in own for a, b in own[leg] if start < b and a < touch + 0.02]
    free = {leg: max((b for each, _, b in approach if each == leg), default=-1) for leg in own}
    jump = [(leg, min(max(moments[1], free[leg] + swing), np.mean(moments[1:3])), moments[2]) for leg in hinds]
    fores = legs[other_side(f"{lands_on}_fore")], legs[f"{lands_on}_fore"]  # in the order that they land
    spans = np.interp([each[1:] for each in stated[4:6]], marks, moments)
    jump += [(leg, down, up) for leg, (down, up) in zip(fores, spans, strict=True)]
    getaway = [(leg, a - resume, b - resume) for leg in later for a, b in later[leg] if a - resume > moments[4] - 1e-6]
    holds = held(coming, approach, "line") + held(rows, jump, "plane") + held(going, getaway, "line")
    motion = _solved(sketch, holds)

    # It begins and ends as the gait itself. The same feet are planted in both, so the blend slides none.
    poses = motion.at(motion.times)
    for stride, offset, away in ((before, start, motion.times), (after, resume, seconds - motion.times)):
        share = 1 - smoothstep((away - gaits.STEP) / (JOIN * stride.seconds))
        near = share > 0
        mixed = blend(poses.pick(near), gait(stride, offset, motion.times[near]), share[near])
        poses.local[near], poses.root[near] = mixed.local, mixed.root
    stances = [
        (hold.part.leg or 0, times[hold.first], times[hold.last], hold.targets[0].mean(axis=0)) for hold in holds
    ]
    phase = float(before.at(start).phase[0])
    return Solved(phase, resume, motion.step, poses.local, poses.root, stances, (moments[2], moments[3]))


def _solved(sketch: Sketch, holds: list[Anchor]) -> RefinedMotion:
    found, moving = list[Constraint](holds), (False, False)
    split, guide = stages.split(sketch, found), sketch.rows.copy()
    guide[:, :3] = planned_path(sketch, guide[:, :3], split, found, moving)
    return RefinedMotion(sketch, solver.solve(terms.problem(sketch, guide, holds, split, moving)).rows, holds, split)


if __name__ == "__main__":  # as `leap.solved` runs it
    sys.stdout.buffer.write(pickle.dumps(build(*pickle.load(sys.stdin.buffer))))
