"""From a puppet to the text of an ordinary gait table, which is then read, checked and baked like any other."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import tomlkit

from gaits.anatomy import anatomy
from gaits.loading.from_body import body_keys
from gaits.loading.from_body.leg_keys import leg_keys
from gaits.loading.from_body.parts import Parts, parts
from gaits.loading.from_body.reach import Reach, measure
from gaits.loading.from_body.rhythms import OVERLAP, Rhythm, rhythms
from gaits.loading.names import pair_of
from puppets.errors import GambolError
from puppets.rotations import X
from puppets.skeleton import GRAVITY, Puppet, other_side

# These are set by eye.
GRIP, GRIP_SPRAWLED = 0.25, 0.15  # the most sideways acceleration, in g
PUSH = {"walk": 0.1, "back": 0.06, "bounce": 0.18, "gallop": 0.24}  # the most forward acceleration, in g
BRAKING = 1.25  # times that
TURNING_PACE = 0.5  # of the fastest walk
QUICKEST_TURN = 0.42  # radians a beat
UPRIGHT_RADIUS = 1.7  # legs: an upright leg twists, and so turns as slowly as a foot this far from the middle would
BREATHS = 0.075  # a beat
ROUNDING = 30  # of a vault at a Froude number of 0.25; it goes with that number's square
ON_THE_SPOT = 0.5  # of a swing's fold, which is left at no speed
MOST_VIGOUR = 1.4  # times its usual speed: from there on a gait's swings grow no more
LEAST_SWAY, MOST_PRESS = 0.2, 1.2
BACK_STEP = 0.7  # of the longest step forward
REFLEXES = {
    "turning": "Added in the tightest turn to the left.",
    "climbing": "For each degree of slope.",
    "speeding": "For each m/s² of acceleration.",
}


def table_text(puppet: Puppet) -> str:
    """The gait table that suits `puppet`, as TOML."""
    names = [leg.name for leg in puppet.legs]
    for name in names:
        if other_side(name) == name or other_side(name) not in names:
            raise GambolError(f"{puppet.name}: gaits from the body need legs in pairs, and {name!r} has no fellow")
    if not names:
        raise GambolError(f"{puppet.name} has no legs, so it can only stand")
    # 1. Measure the legs, and find the other parts.
    reach, found = measure(puppet), parts(puppet)
    beat = float(np.sqrt(reach.size / GRAVITY))
    # 2. Choose the gaits by the number of legs.
    gaits = rhythms(len(reach.pairs), puppet.mass, reach.sprawled, beat)
    top = {
        "format": 1,
        "hip_height": puppet.leg_length,
        "turn_rate": _turn_rate(reach, gaits),
        "grip": GRAVITY * (GRIP_SPRAWLED if reach.sprawled else GRIP),
    }
    lines = [
        f"# Gaits made from a body of {puppet.mass:.3g} kg, whose {len(names)} legs can step {reach.step:.2g} m.",
        "# Units are metres, seconds and degrees. Phases are strides after the hindmost left foot lands.",
        "# Try first a row's `hz` (strides a second) and `duty`, and a pair's `clear` and `ahead`.",
        *_lines(top),
    ]
    for name, keys in body_keys.reflexes(reach, found).items():
        lines += _section(name, keys, REFLEXES[name])
    lines += _section("life", body_keys.life(reach, found), "What swings loosely, and what it does by chance.")
    lines += _section("stand", {"hz": BREATHS / beat} | body_keys.standing(reach, found), "One breath.")
    # 3. Give each its strides and its keys.
    for rhythm in gaits:
        keys = _gait(reach, found, rhythm, next((each for each in gaits if each.name == rhythm.like), rhythm))
        legs = keys.pop("legs", {})
        lines += _section(f"gait.{rhythm.name}", keys, rhythm.about)
        for pair, own in legs.items():
            lines += _section(f"gait.{rhythm.name}.legs.{_key(pair)}", own)
    return "\n".join(lines) + "\n"


def _turn_rate(reach: Reach, gaits: list[Rhythm]) -> float:
    """Degrees a second. The outermost foot goes no faster than in a brisk walk, and none is left out of reach."""
    body, height = anatomy(reach.puppet), reach.puppet.leg_length
    fastest = max(each.speeds[-1] for each in gaits if each.kind == "walk") * np.sqrt(GRAVITY * reach.size)
    radius = UPRIGHT_RADIUS * height * (1 - body.sprawl) + body.overhang
    rate, duty, _ = _step(reach, gaits[0], gaits[0].usual)
    in_reach = reach.turn * rate / duty * np.sqrt(GRAVITY / reach.size)
    return float(np.degrees(min(TURNING_PACE * fastest / radius, QUICKEST_TURN / np.sqrt(height / GRAVITY), in_reach)))


def _step(reach: Reach, rhythm: Rhythm, speed: float) -> tuple[float, float, float]:
    """Strides a beat, the duty, and the metres that the body travels over a planted foot."""
    longest = reach.step / reach.size * (BACK_STEP if rhythm.kind == "back" else 1)
    rate, duty = rhythm.stride(speed, longest, len(reach.pairs) > (1 if reach.sprawled else 2))
    return rate, duty, speed / rate * duty * reach.size


def _gait(reach: Reach, found: Parts, rhythm: Rhythm, keyed: Rhythm) -> dict[str, Any]:
    """One gait. Its keys are those of `keyed` at its usual speed, and its rows scale them."""
    unit = float(np.sqrt(GRAVITY * reach.size))  # of speed
    keys: dict[str, Any] = {"like": rhythm.like} if rhythm.like else {}
    keys["usual"] = rhythm.usual * unit
    if rhythm.enter is not None:
        keys |= {"enter": rhythm.enter * unit} | ({"leave": OVERLAP * rhythm.enter * unit} if rhythm.enter else {})
    if rhythm.kind == "gallop":
        keys["lead"] = "right"
    if rhythm.kind == "back":
        keys["backward"] = True
    push = GRAVITY * PUSH[rhythm.kind]
    keys |= {"vaults": rhythm.vaults, "accelerate": push, "brake": BRAKING * push}
    keys["phase"] = _phases(reach, rhythm.phases)
    _, duty, keyed_step = _step(reach, keyed, keyed.usual)
    if keyed is rhythm:
        keys |= body_keys.gait_keys(reach, found, rhythm) | {
            "legs": leg_keys(reach, rhythm, keyed_step, duty, reach.ahead)
        }
    keys["row"] = [_row(reach, rhythm, speed, keyed_step) for speed in rhythm.speeds]
    if rhythm.slowest_phases:
        keys["row"][0]["phase"] = _phases(reach, rhythm.slowest_phases)
    return keys


def _row(reach: Reach, rhythm: Rhythm, speed: float, keyed_step: float) -> dict[str, Any]:
    unit = float(np.sqrt(GRAVITY * reach.size))
    rate, duty, step = _step(reach, rhythm, speed)
    vigour = ON_THE_SPOT + (1 - ON_THE_SPOT) * min(speed / rhythm.usual, MOST_VIGOUR)
    row: dict[str, Any] = {"speed": speed * unit, "hz": rate * unit / reach.size, "duty": round(duty, 3)}
    row["sway"] = round(max(2 * vigour - 1, LEAST_SWAY), 2)
    if reach.upright.any():  # a leg's length changes with the square of its step
        row |= {"press": round(min((step / keyed_step) ** 2, MOST_PRESS), 2), "fold": round(vigour, 2)}
        if rhythm.vaults and (rounding := round(ROUNDING * (2 * speed) ** 4)) > 1:
            row["rounding"] = rounding
    if len(reach.pairs) == 1 and rhythm.vaults:
        # The body sways towards each foot as an inverted pendulum does, the less the quicker the steps.
        slowness = 1 / (1 + (2 * np.pi * rate) ** 2 * reach.puppet.hip_height / reach.size)
        aside = abs(reach.soles[0, X]) * slowness / row["sway"]
        row["shift"] = {"x": {"keys": [aside, -aside], "at": round(duty / 2, 2)}}
    if not speed:  # it stands as it was built, if that is in balance
        ahead = round(reach.balance / reach.leg, 3) * reach.leg
        row["legs"] = {pair_of(reach.puppet.legs[number]): {"ahead": ahead, "track": 1} for number in reach.pairs}
    return row


def _phases(reach: Reach, phases: tuple[tuple[float, float], ...]) -> dict[str, float]:
    names = [reach.puppet.legs[number].name for number in reach.pairs]
    both = zip(names, phases, strict=True)
    return {name: phase for left, pair in both for name, phase in zip((left, other_side(left)), pair, strict=True)}


def _section(name: str, keys: dict[str, Any], about: str = "") -> list[str]:
    lines = list(_lines(keys))
    return ["", f"[{name}]" + f"  # {about}" * bool(about), *lines] if lines else []


def _lines(keys: dict[str, Any]) -> Iterator[str]:
    """A line for each key; for a table of joints or habits, one for each of those; and one for each row."""
    for key, value in keys.items():
        if key == "row":
            yield from ("row = [", *(f"  {_value(row)}," for row in value), "]")
        elif key in ("flex", "twist", "side", "rider", "habit"):
            yield from (f"{key}.{_key(name)} = {_value(each)}" for name, each in value.items() if each != {})
        else:
            yield f"{key} = {_value(value)}"


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _value(value: Any) -> str:
    """As TOML on one line, with numbers to three figures."""
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {_value(each)}" for key, each in value.items() if each != {}]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value) if isinstance(value, str | bool) else f"{float(f'{value:.3g}') + 0.0:g}"
