"""Guessing a BVH file's units and its up axis. Only our own files state their units, and none states the axis."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from gambol.formats.bvh_file import Recording
from gambol.formats.bvh_text import MINUS
from gambol.rigs.joint_map import Roles
from gambol.rigs.standing import hips_and_toes
from puppets import GambolError
from puppets.checks import choose
from puppets.errors import unknown
from puppets.rotations import Array
from puppets.text import match
from puppets.vectors import FORWARD, LEFT, UP, swing, unit

# Metres to the unit, likeliest first. CMU's files are in inches divided by 0.45.
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "cmu": 0.0254 / 0.45, "dm": 0.1, "ft": 0.3048}
UNIT_WORDS = {
    "m": "metres",
    "cm": "centimetres",
    "mm": "millimetres",
    "in": "inches",
    "cmu": "CMU's units of 56.4 mm",
    "dm": "decimetres",
    "ft": "feet",
}
UPS = {"y": UP, "z": FORWARD, "x": LEFT, "-y": -UP, "-z": -FORWARD, "-x": -LEFT}
HABIT = {"y": 0.6, "z": 0.2}  # added to an axis's score, as files mostly use these
UPRIGHT, ON_FLOOR, BOBBING = 1.2, 0.8, 0.15  # the score's weights: legs along it, feet near zero, the root's range
LEG = 0.845  # metres from hip to ankle in a person of 1.75 m
ADULT_LEG, ANY_LEG = (0.66, 1.05), (0.3, 1.6)  # the range of that in grown people, and with children and giants
SIZES = 0.02, 300.0  # metres across, for a skeleton in units that were given


@dataclass(frozen=True)
class Measures:
    metres: float  # to the file's unit
    up: str
    units_from: Literal["given", "stated by the file", "guessed"]
    up_guessed: bool

    @property
    def units_guessed(self) -> bool:
        return self.units_from == "guessed"

    @property
    def units(self) -> str | None:
        return next((name for name, metres in UNITS.items() if metres == self.metres), None)

    @property
    def turn(self) -> Array:
        """From the file's axes to ours."""
        return swing(UPS[self.up], UP).round() + 0.0

    def __str__(self) -> str:
        units = UNIT_WORDS[self.units] if self.units else f"units of {self.metres:.3g} m"
        return f"{units} ({self.units_from}), with {self.up.upper()} up ({'guessed' if self.up_guessed else 'given'})"


def measure(file: Recording, roles: Roles, own: bool, units: str | float | None, up: str | None) -> Measures:
    """What was given, then what the file states, and guesses for the rest."""
    positions = file.poses(file.sample()).positions
    size = float(np.median(np.ptp(positions[:, file.skeleton.below(roles.get("pelvis", 0))], axis=1).max(axis=1)))
    axis = _guess_up(positions, roles, size or 1.0) if up is None else _axis(up)
    if units is not None:
        metres = _metres(units)
        if size and not SIZES[0] <= size * metres <= SIZES[1]:
            span = f"{SIZES[0]:g} to {SIZES[1]:g} m"
            raise GambolError(f"{file.path}: in those units the skeleton is {size * metres:.3g} m across, not {span}")
        return Measures(metres, axis, "given", up is None)
    if file.metres is not None:
        return Measures(file.metres, axis, "stated by the file", up is None)
    return Measures(_guess_units(size, None if own else _leg(positions, roles)), axis, "guessed", up is None)


def _axis(up: str) -> str:
    return choose("up axis", str(up).strip().lower().replace(MINUS, "-").removeprefix("+"), UPS)


def _metres(units: str | float) -> float:
    if name := match(str(units), UNITS):
        return UNITS[name]
    try:
        metres = float(str(units).replace(",", "."))
    except ValueError:
        raise GambolError(unknown("unit", str(units), UNITS) + "; a number of metres will do too") from None
    if not 0 < metres < math.inf:
        raise GambolError(f"a unit should be a number of metres above zero, not {units}")
    return metres


def _leg(positions: Array, roles: Roles) -> float | None:
    if not {"left_hip", "left_knee", "left_ankle"} <= roles.keys():
        return None
    chain = [positions[:, roles[f"left_{part}"]] for part in ("hip", "knee", "ankle")]
    return sum(float(np.median(np.linalg.norm(b - a, axis=1))) for a, b in pairwise(chain))


def _guess_units(size: float, leg: float | None) -> float:
    metric = list(UNITS.values())[:3]
    if leg:
        # A grown person in any usual unit; then a child or a giant in a metric one.
        fits = [metres for metres in UNITS.values() if ADULT_LEG[0] <= leg * metres <= ADULT_LEG[1]]
        fits += [metres for metres in metric if ANY_LEG[0] <= leg * metres <= ANY_LEG[1]]
        return fits[0] if fits else float(f"{LEG / leg:.3g}")
    fits = [metres for metres in metric if 0.1 <= size * metres < 18]
    return fits[0] if fits else float(f"{1.5 / size:.3g}") if size > 1e-12 else 1.0


def _guess_up(positions: Array, roles: Roles, size: float) -> str:
    """Up is where the hips are from the feet, and where the lowest joint stays near zero and the root keeps level."""
    legs = (positions[:, hip] - positions[:, toe] for hip, toe in hips_and_toes(roles))
    standing = unit(sum(legs, np.zeros((len(positions), 3)))).mean(axis=0)

    def likelihood(up: str) -> float:
        axis = UPS[up]
        heights = positions @ axis / size
        floor = np.percentile(heights.min(axis=1), 25)
        tall = min(3 * np.median(np.ptp(heights, axis=1)), 1)  # a flat skeleton lies near zero for no reason
        wander = min(np.ptp(heights[:, 0]), 2)
        grounded = tall * np.exp(-((floor / 0.1) ** 2))
        return HABIT.get(up, 0) + UPRIGHT * standing @ axis + ON_FLOOR * grounded - BOBBING * wander

    return max(UPS, key=likelihood)
