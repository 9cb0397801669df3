"""Throw a rider many times, at every gait and from a rear and a buck, on flat ground and on hills.

    uv run benchmarks/ragdolls.py [THROWS]

Every figure but the speed is measured on the poses that an export at 240 frames a second would hold. The speed is
simulated time over the processor time that the ragdoll's steps take; posing the horse is not counted.
"""

from __future__ import annotations

import random
import sys
import time
from dataclasses import astuple, dataclass
from functools import cache, partial

import numpy as np

import gaits
import puppets
from gaits import terrain as grounds
from gambol.model.commands import Command
from gambol.model.show import ActorSpec, Cue, ShowSpec
from gambol.stage.stage import Stage
from puppets.pose import stack
from puppets.posing import joint_angles, limited
from puppets.solids import clearance

FPS = 240
LEAST_FLIGHT = 0.1  # seconds; one who slides down the horse to the ground has no flight to measure
KINDS = ("stand", "walk", "trot", "canter", "gallop", "rear", "buck")
GROUNDS = ("flat", "hills")
load = cache(puppets.load)


@dataclass(frozen=True)
class Throw:
    jump: float  # mm: how far any joint is, in the first frame of the fall, from where it was going
    carry: float  # %: the change in the velocity of the centre of mass; of 1 m/s where that is slower
    gravity: float  # %: how far its fall in the air is from 9.81 m/s²
    beyond: float  # degrees past any joint's limit
    sink: float  # mm of any blob or joint into the ground
    settle: float  # seconds until it lies still
    jitter: float  # mm that any joint moves in the last tenth of a second before that
    flight: float  # seconds clear of horse and ground
    speed: float  # times real time

    def faults(self) -> list[str]:
        return [name for name, most in LIMITS.items() if not getattr(self, name) <= most]


LIMITS = {"jump": 3, "carry": 5, "gravity": 2, "beyond": 5, "sink": 20, "settle": 5, "jitter": 5}


def staged(seed: int) -> Stage:
    """The seed picks the gait and the ground in turn, and the speed, place, heading and moment at random."""
    pick, horse, human = random.Random(seed), load("horse"), load("human")
    kind, ground = KINDS[seed % len(KINDS)], GROUNDS[seed // len(KINDS) % len(GROUNDS)]
    gait = kind if kind in KINDS[1:5] else None
    speed = pick.uniform(*gaits.ranges(horse)[gait]) if gait else 0.0
    place = pick.uniform(-30, 30), pick.uniform(-30, 30)
    mare = ActorSpec("mare", horse, horse.colour, speed, gait, place, pick.uniform(-180, 180))
    order = Command("mare", do=kind) if kind in KINDS[5:] else Command("rider", do="fall")
    roles = mare, ActorSpec("rider", human, human.colour, rides="mare")
    return Stage(ShowSpec(kind, roles, (Cue(pick.uniform(0.05, 0.6), order),), grounds.named(ground)))


def throw(stage: Stage) -> Throw:
    rider, now, each = stage.actors["rider"], 0.0, round(FPS * gaits.STEP)
    due = stage.show.cues[0].at - 2 * gaits.STEP
    while not rider.is_down:
        if now > due:
            before = [rider.state(now + (each - back) / FPS).pose for back in (1, 0)]
        stage.wind(now := now + gaits.STEP)
    fall, spent, step = rider.action.fall, [0.0], rider.action.fall.step

    def clocked(sign, function, *arguments):
        start = time.process_time()
        result = function(*arguments)
        spent[0] += sign * (time.process_time() - start)
        return result

    def posed(other, seconds):
        pose = other(seconds)
        assert pose.frames is not None
        return pose

    def timed(tone, others):
        clocked(1, step, tone, {name: partial(clocked, -1, posed, other) for name, other in others.items()})

    fall.step = timed
    poses, gaps, start = before, [0, 0], now
    while rider.action.name == "falling" and now < start + 10:
        poses += [fall.at(now - start + frame / FPS) for frame in range(1, each + 1)]
        brushed = np.isin(fall.doll.engine.data.contact.geom, fall.doll.plan.stand_ins).any()
        held = now - start < fall.push.grip * fall.doll.plan.beat
        gaps += [0 if brushed or held else fall.doll.crowd.gap] * each
        stage.wind(now := now + gaits.STEP)

    pose = stack(poses)
    places, centre, angles = pose.positions, pose.centre_of_mass, joint_angles(pose)
    heights = clearance(pose, stage.show.ground.height)
    was, then = np.diff(centre[:3], axis=0) * FPS
    # The flight is the longest stretch clear of the horse before he first lands, less a step at each end.
    free = (np.minimum.accumulate(heights) > 0.01) & (np.array(gaps) > 0.02)
    edges = np.flatnonzero(np.diff(free, prepend=False, append=False))
    aloft = max((np.arange(a + each, b - each) for a, b in edges.reshape(-1, 2)), key=len, default=np.zeros(0, int))
    aloft = aloft if len(aloft) >= LEAST_FLIGHT * FPS else aloft[:0]
    pull = -2 * np.polyfit(aloft / FPS, centre[aloft, 1], 2)[0] if len(aloft) else 9.81
    return Throw(
        jump=1000 * np.linalg.norm(places[2] - 2 * places[1] + places[0], axis=-1).max(),
        carry=100 * np.linalg.norm(then - was) / max(np.linalg.norm(was), 1),
        gravity=100 * abs(pull / 9.81 - 1),
        beyond=np.abs(angles - limited(pose.puppet, angles))[:, 1:].max(),
        sink=-1000 * heights.min(),
        settle=now - start,
        jitter=1000 * np.linalg.norm(np.diff(places[-FPS // 10 :], axis=0), axis=-1).sum(0).max(),
        flight=len(aloft) / FPS,
        speed=(now - start) / spent[0],
    )


def main(count: int) -> int:
    throws = [throw(staged(seed)) for seed in range(count)]
    print("The worst of each; the flight and the speed are medians.")
    print(f"{'':8}{'throws':>7}", *(f"{name:>8}" for name in Throw.__annotations__))
    print(f"{'':15}", *(f"{unit:>8}" for unit in ("mm", "%", "%", "degrees", "mm", "s", "mm", "s", "× real")))
    print(f"{'limit':15}", *(f"{most:8}" for most in LIMITS.values()), f"{'':8} {'20':>8}")
    for number, kind in enumerate((*KINDS[:count], "all")):
        table = np.array([astuple(each) for each in (throws if kind == "all" else throws[number :: len(KINDS)])])
        figures = *table[:, :-2].max(0), *np.median(table[:, -2:], axis=0)
        print(f"{kind:8}{len(table):7}", *(f"{figure:8.2f}" for figure in figures))
    failed = {seed: each.faults() for seed, each in enumerate(throws) if each.faults()}
    print(f"{sum(not each.flight for each in throws)} of {count} had no flight of {LEAST_FLIGHT} s")
    print(f"{len(failed)} of {count} past a limit", failed or "")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 200))
