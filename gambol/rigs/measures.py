"""A file's units and its up axis. Only our own BVH files state their units, and none states the axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from gambol.formats.bvh_file import Recording
from gambol.formats.bvh_text import MINUS
from gambol.rigs.anatomy import BodyPlan
from gambol.rigs.bearings import UPS
from gambol.rigs.joint_map import Roles
from gambol.rigs.tree import Tree
from puppets import GambolError, Puppet
from puppets.checks import choose
from puppets.errors import unknown
from puppets.rotations import Array
from puppets.text import match
from puppets.vectors import UP, swing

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
LEG = 0.845  # metres from hip to ankle in a person of 1.75 m
ADULT_LEG, ANY_LEG = (0.66, 1.05), (0.3, 1.6)  # the range of that in grown people, and with children and giants
HAND, ADULT_HAND, ANY_HAND = 0.19, (0.15, 0.24), (0.1, 0.3)  # the same from the wrist to the longest finger's tip
TALL, ANY_TALL = 1.75, (0.5, 3.0)  # metres: a model of a person as a rule, and at all
BEAST, ANY_BEAST = 1.0, (0.05, 15.0)  # the same for any other
SIZES = 0.02, 300.0  # metres across, for a skeleton in units that were given


class Usual(NamedTuple):
    """A length in the file's units, and what it would be in metres: as a rule, when full grown, and at all."""

    length: float
    metres: float
    grown: tuple[float, float]
    ever: tuple[float, float]


@dataclass(frozen=True)
class Measures:
    metres: float  # to the file's unit
    up: str
    units_from: Literal["given", "from its height", "stated by the file", "guessed"]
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


def measure(
    file: Recording, tree: Tree, usual: Usual | None, units: str | float | None, up: str, up_guessed: bool
) -> Measures:
    """The units that were given, or else those that the file states, or else a guess."""
    if units is not None:
        metres = _metres(units)
        if tree.size and not SIZES[0] <= tree.size * metres <= SIZES[1]:
            across, span = f"{tree.size * metres:.3g} m across", f"{SIZES[0]:g} to {SIZES[1]:g} m"
            raise GambolError(f"{file.path}: in those units the skeleton is {across}, not {span}")
        return Measures(metres, up, "given", up_guessed)
    if file.metres is not None:
        return Measures(file.metres, up, "stated by the file", up_guessed)
    return Measures(_guess_units(tree.size, usual), up, "guessed", up_guessed)


def usual_size(tree: Tree, body: BodyPlan, roles: Roles, person: bool, like: Puppet | None) -> Usual | None:
    """A length in the skeleton whose size in life is known, if it has one."""

    def along(joints: Sequence[int]) -> float:
        return sum(tree.distance(*bone) for bone in pairwise(joints))

    if person:
        return Usual(along([roles[f"left_{part}"] for part in ("hip", "knee", "ankle")]), LEG, ADULT_LEG, ANY_LEG)
    if body.hand is not None:
        tip = max(tree.below(body.hand), key=lambda joint: tree.lengths[tree.line_to(joint)].sum())
        line = tree.line_to(tip)
        return Usual(along(line[line.index(body.hand) :]), HAND, ADULT_HAND, ANY_HAND)
    if like is not None and like.legs and body.legs:
        leg = min(like.legs, key=lambda leg: like.places[leg.chain[0], 2])
        metres = float(np.linalg.norm(np.diff(like.places[[*leg.chain, leg.toe]], axis=0), axis=1).sum())
        return Usual(along(body.legs[-1][0].joints), metres, (0.75 * metres, 1.3 * metres), (0.4 * metres, 2 * metres))
    return None


def model_units(height: float, person: bool) -> float:
    """Metres to the unit of a model that is so tall. glTF's unit is the metre, but many files take no notice."""
    usual, (least, most) = (TALL, ANY_TALL) if person else (BEAST, ANY_BEAST)
    fits = [metres for metres in (UNITS["m"], UNITS["cm"], UNITS["mm"]) if least <= height * metres <= most]
    return fits[0] if fits else usual / height


def check_height(height: float | None) -> None:
    if height is not None and not 0 < height < math.inf:
        raise GambolError(f"a height should be a number of metres above zero, not {height}")


def up_axis(up: str) -> str:
    """As typed."""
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


def _guess_units(size: float, usual: Usual | None) -> float:
    metric = list(UNITS.values())[:3]
    if usual and usual.length:
        # A grown one in any usual unit; then a child or a giant in a metric one.
        fits = [metres for metres in UNITS.values() if usual.grown[0] <= usual.length * metres <= usual.grown[1]]
        fits += [metres for metres in metric if usual.ever[0] <= usual.length * metres <= usual.ever[1]]
        return fits[0] if fits else float(f"{usual.metres / usual.length:.3g}")
    fits = [metres for metres in metric if 0.1 <= size * metres < 18]
    return fits[0] if fits else float(f"{1.5 / size:.3g}") if size > 1e-12 else 1.0
