"""Remake gambol/refine/examples.toml: `python docs/make_examples.py`.

The poses below were written by a language model, not captured. Each jump is keyed from them, refined with no
suggestions so that it obeys physics, and learned as `gambol refine --learn` would. So are some shipped sketches.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import tomlkit

import puppets
from gambol.refine import examples, refining, sketch
from puppets.move import Move
from puppets.posing import named_angles, yaw
from puppets.sketching import Settings

HUMAN = puppets.load("human")
# Metres forward, seconds in the air, degrees of turn, and whether on the left foot alone.
JUMPS = {
    "skip": (0, 0.3, 0, False),
    "jump up": (0, 0.5, 0, False),
    "high jump up": (0, 0.7, 0, False),
    "jump with a turn": (0, 0.55, 180, False),
    "jump backward": (-0.6, 0.42, 0, False),
    "short jump": (0.7, 0.42, 0, False),
    "long jump": (1.4, 0.52, 0, False),
    "very long jump": (2.2, 0.6, 0, False),
    "hop up": (0, 0.35, 0, True),
    "hop forward": (0.8, 0.38, 0, True),
}
SKETCHES = ("somersault", "fence", "lamp_hop")


def jump(name: str, far: float, air: float, turn: float, hop: bool) -> Move:
    effort = min(np.hypot(air, far / 5) / 0.62, 1.1)
    deep, lean = effort * (0.75 if hop else 1), 13 * far

    def crouch(depth: float, forward: float, **rest: float) -> dict[str, float]:
        tilt, shank = 36 * depth + forward, 28 * depth + forward
        hip = 88 * depth
        return dict(
            tilt=tilt, hip=hip, knee=hip - tilt + shank, ankle=shank, spine=14 * depth, neck=-16 * depth, **rest
        )

    up = dict(tilt=lean + 2, hip=4, knee=6, ankle=lean - 36, ball=40, shoulder=50 + 110 * effort, elbow=35, neck=-6)
    fly = dict(tilt=lean / 2, hip=10 + 2 * abs(lean), knee=20 + 2.5 * abs(lean), shoulder=30 + 95 * effort, elbow=30)
    down = dict(tilt=12 + 0.7 * lean, hip=26 + 1.7 * lean, knee=24, ankle=10 - lean, shoulder=55, elbow=30, spine=10)
    keys = [
        (0, 0, {}),
        (0.2, 0, {}),
        (0.66, 0, crouch(0.8 * deep, lean / 5, shoulder=-25 - 40 * effort, elbow=5)),
        (0.8, 0, crouch(deep, lean / 2, shoulder=-25 * effort, elbow=15)),
        (1, 0, up),
        (1 + air / 2, 0.5, fly),
        (1 + air, 1, down),
        (1.22 + air, 1, crouch(deep, 0, shoulder=25 + 55 * effort, elbow=35)),
        (1.9 + air, 1, {}),
    ]
    raised = dict(right_hip=40, right_knee=85, right_ankle=-15) if hop else {}
    angles = np.array([named_angles(HUMAN, pose | raised) for _, _, pose in keys])
    path = np.array([(0, 0, 0, turn * share, pose.get("tilt", 0)) for _, share, pose in keys], float)
    move = Move(name, HUMAN, np.array([at for at, _, _ in keys], float), path, angles, None)
    # Move each key so that its left toe is where the jump has got to, and its lowest point on the ground.
    posed = move.sketch(move.times, HUMAN.rest)
    toe = HUMAN.places[HUMAN.index("left_toe")]
    for row, (_, share, _), places, at in zip(path, keys, posed.positions, posed.position("left_toe"), strict=True):
        row[:3] = yaw(turn * share) @ toe + [0, 0, far * share] - at
        row[1] = 9.81 * air**2 / 8 * (share == 0.5) + 0.1 * (share == 0.5) - places[:, 1].min()
    return move


def main() -> None:
    sketches = [sketch.of_move(jump(name, *numbers), name) for name, numbers in JUMPS.items()]
    sketches = [replace(each, settings=Settings(examples=0)) for each in sketches]
    for each in map(sketch.read, SKETCHES):
        sketches.append(replace(each, settings=each.settings.model_copy(update={"examples": 0})))
    found = [example for each in sketches for example in refining.refine(each).examples(each.name)]
    heading = "Model-made: docs/make_examples.py keys these jumps, refines them and writes this file."
    text = tomlkit.dumps({"format": 1, "example": [examples.table_of(each) for each in found]})
    examples.SHIPPED.write_text(f"# {heading}\n{text}", encoding="utf-8")
    print(f"Wrote {examples.SHIPPED}: {len(found)} examples.")


if __name__ == "__main__":
    main()
