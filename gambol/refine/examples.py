"""Step 3, the data: examples of flights, each with the poses around it as three centres of mass.

Lengths are in the puppet's sizes and times in its beats, so an example serves a puppet of any size.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
import platformdirs
from pydantic import Field

from gambol.refine.footing import Anchor
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage
from puppets import files
from puppets.dynamics.body import HEADING, TILT, Body, Configuration
from puppets.files import File, Number, Pair, Table
from puppets.rotations import Array, Y, about
from puppets.skeleton import GRAVITY

SHIPPED = Path(__file__).with_name("examples.toml")
MAX_EXAMPLES = 1000
MOMENTS = ("wind_up", "gather", "take_off", "landing", "settle")
NEAR_FLIGHT = 1.6  # beats within which the lowest pose is the gather, or the settle
APART = 0.3  # beats between two poses at least
# How far apart two flights are for a difference of one in each feature.
SCALES = {
    "forward": 1.6,
    "sideways": 1.6,
    "height": 4.0,
    "take_off_angle": 0.01,
    "landing_angle": 0.01,
    "turn": 0.003,
    "tilt": 0.008,
    "speed": 1.5,
    "feet": 0.7,
    "legs": 1.5,
    "arms": 0.5,
}

Centres = Annotated[list[Pair], Field(min_length=3, max_length=3)]  # lower body, upper body, arms: up and forward


class Flight(Table):
    forward: Number  # from the feet at take-off to the feet at landing
    sideways: Number
    height: Number
    take_off_angle: Number  # degrees forward of straight up
    landing_angle: Number
    turn: Number  # degrees, either way
    tilt: Number
    speed: Number  # of the run-up
    feet: Number  # that push off
    legs: Number  # that the puppet has
    arms: Number

    @property
    def place(self) -> Array:
        return np.array([getattr(self, name) * scale for name, scale in SCALES.items()])


class Example(Table):
    name: str
    source: str | None = None  # the whole path of the file that it was learned from
    flight: Flight
    swing: Number  # beats from the wind-up, where the arms are farthest back, to take-off
    push: Number  # from the gather, the deepest crouch
    brake: Number  # from landing to the settle
    wind_up: Centres
    gather: Centres
    take_off: Centres
    landing: Centres
    settle: Centres


class ExampleFile(File):
    example: Annotated[list[Example], Field(max_length=MAX_EXAMPLES)] = Field(default=[])


def own_file() -> Path:
    """The user's set."""
    return Path(os.environ.get("GAMBOL_DATA") or platformdirs.user_data_dir("gambol", False)) / "examples.toml"


def read(path: Path) -> list[Example]:
    return files.read(path).check(ExampleFile).example if path.exists() else []


@lru_cache(maxsize=1)
def _shipped() -> list[Example]:
    return read(SHIPPED)


def nearest(flight: Flight, count: int) -> list[tuple[Example, float]]:
    """The `count` examples most like `flight`, with their distances. In a tie, the user's own comes first."""
    every = [(each, float(np.linalg.norm(each.flight.place - flight.place))) for each in read(own_file()) + _shipped()]
    return sorted(every, key=lambda pair: pair[1])[:count]


def groups(body: Body) -> Array:
    """(3, point): the mixes of the point masses that give the centres of lower body, upper body and arms."""
    puppet = body.puppet
    legs, arms = body.within(puppet.legs), body.within(puppet.arms)
    legs[0] = True
    upper = ~legs & ~arms
    mixes = np.array([legs, upper, arms])[:, body.masses.joints] * body.shares
    mixes[~mixes.any(axis=1)] = mixes[1] if mixes[1].any() else mixes[0]
    return mixes / mixes.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Stance:
    """The feet at a take-off or a landing: the frame in which the poses on that side of a flight are measured."""

    holds: list[Anchor]
    middle: Array  # (3,)
    turn: Array  # (3, 3)
    standing: Array  # (3, 3): the three centres from the same feet in the rest pose

    def relative(self, centres: Array, size: float) -> Array:
        """(3, 2): how far centres in the world are from `standing`, up and forward."""
        return ((centres - self.middle) @ self.turn - self.standing)[:, 1:] / size


def stance(sketch: Sketch, holds: list[Anchor], node: int) -> Stance | None:
    """The stance of the soles that are down at `node`, or a moment before or after it."""
    body, near = sketch.body, sketch.steps(0.25)
    down = [hold for hold in holds if hold.first - near <= node <= hold.last + near]
    if not down or not all(hold.part.is_sole for hold in down):
        return None
    soles = np.array([hold.target(node)[[0, 1, -2, -1]] for hold in down])
    across = (soles[:, 0] - soles[:, 1]).sum(axis=0)
    at_rest = np.mean([hold.part.rest[[0, 1, -2, -1]] for hold in down], axis=(0, 1))
    standing = groups(body) @ body.masses.on(body.puppet.rest) - at_rest
    return Stance(down, soles.mean(axis=(0, 1)), about(Y, np.arctan2(-across[2], across[0])), standing)


def flight_of(sketch: Sketch, stage: MotionStage, leaving: Stance, meeting: Stance) -> Flight:
    body, seconds = sketch.body, stage.end - stage.start
    travel = (meeting.middle - leaving.middle) @ leaving.turn
    change = sketch.rows[stage.last] - sketch.rows[stage.first]
    up, along = travel[1] / seconds + GRAVITY * seconds / 2, travel[2] / seconds
    early = max(stage.first - sketch.steps(2.5), 1)
    run = sketch.rows[early + 1, :3] - sketch.rows[early - 1, :3]
    running = early > 1 or not sketch.keys
    return Flight(
        forward=float(travel[2] / body.size),
        sideways=float(abs(travel[0]) / body.size),
        height=float(max(up, 0) ** 2 / (2 * GRAVITY) / body.size),
        take_off_angle=float(np.degrees(np.arctan2(along, up))),
        landing_angle=float(np.degrees(np.arctan2(along, GRAVITY * seconds - up))),
        turn=float(abs(np.degrees(change[HEADING]))),
        tilt=float(np.degrees(change[TILT])),
        speed=float(running * np.hypot(run[0], run[2]) / (2 * sketch.step) * body.beat / body.size),
        feet=float(len(leaving.holds)),
        legs=float(len(body.puppet.legs)),
        arms=float(len(body.puppet.arms)),
    )


def lowest(sketch: Sketch, ground: MotionStage, edge: int) -> int:
    """The node of `ground` near its `edge` at which the centre of mass is lowest."""
    near = sketch.steps(NEAR_FLIGHT)
    first, last = max(ground.first, edge - near), min(ground.last, edge + near)
    return first + int(sketch.rows[first : last + 1, 1].argmin())


def found_in(sketch: Sketch, stages: list[MotionStage], holds: list[Anchor], name: str) -> list[Example]:
    """An example for each flight from feet to feet."""
    body, found = sketch.body, []
    centres = groups(body) @ Configuration(body, sketch.rows).places(body.masses)
    for before, flight, after in zip(stages, stages[1:], stages[2:], strict=False):
        leaving, meeting = stance(sketch, holds, flight.first), stance(sketch, holds, flight.last)
        if flight.kind != "flight" or leaving is None or meeting is None:
            continue
        gather, settle = lowest(sketch, before, flight.first), lowest(sketch, after, flight.last)
        early = np.arange(gather - sketch.steps(1), gather - sketch.steps(APART) + 1).clip(before.first)
        wind_up = early[::-1][((centres[early, 2] - centres[early, 1]) @ leaving.turn[:, 2])[::-1].argmin()]
        nodes = wind_up, gather, flight.first, flight.last, settle
        poses = {
            moment: (leaving if node <= flight.first else meeting).relative(centres[node], body.size).tolist()
            for moment, node in zip(MOMENTS, nodes, strict=True)
        }
        steps = np.array([flight.first - wind_up, flight.first - gather, settle - flight.last])
        swing, push, brake = (steps * sketch.step / body.beat).tolist()
        features = flight_of(sketch, flight, leaving, meeting)
        found.append(Example(name=name, flight=features, swing=swing, push=push, brake=brake, **poses))
    return found


def table_of(example: Example) -> dict[str, object]:
    """The example as a file holds it, to three decimals."""
    import tomlkit

    table = json.loads(example.model_dump_json(exclude_none=True), parse_float=lambda n: round(float(n), 3) + 0.0)
    flight = tomlkit.inline_table()
    flight.update(table["flight"])
    return {**table, "flight": flight}
