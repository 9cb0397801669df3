"""Drawing a herd's members from its seed: their looks, their styles and where they start."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from gaits import Style
from gaits.styles.controls import CONTROLS
from gambol.model.herd_spec import Breed
from gambol.model.herd_state import Looks
from puppets import Puppet
from puppets.colours import Colour
from puppets.rotations import Array

# How far each control strays, as a standard deviation in its own unit. Bearing is cheap to pose; a wave is not.
QUIRKS = {
    "cadence": 0.035,
    "neck.centre": 4.0,
    "head.centre": 3.0,
    "head_turn.centre": 4.0,
    "tail_lift.centre": 7.0,
    "toes_out": 2.0,
}
ARM_QUIRKS = {"shoulders.amplitude": 5.0, "elbows.centre": 6.0, "spine.centre": 2.5, "arms_out.centre": 1.5}
SHADE = 0.09  # how far a colour's brightness strays
JITTER = 0.17  # of the spacing: how far from its place in a lattice a member starts


def _chance(breed: Breed, topic: int) -> np.random.Generator:
    """A stream for each topic, so that a change to the colours leaves the sizes and the motion as they were."""
    return np.random.default_rng([breed.seed, topic])


def _stray(chance: np.random.Generator, *shape: int) -> Array:
    return np.clip(chance.normal(size=shape), -2, 2)


def looks(name: str, breed: Breed, coat: Colour) -> Looks:
    low, high = breed.sizes
    sizes = low + (high - low) * _chance(breed, 0).beta(2.2, 1.8, breed.count)
    colours = []
    for topic, choices in enumerate([breed.coats or (coat,), *(choices for _, choices in breed.dyes)], 10):
        chance = _chance(breed, topic)
        picked = np.array(choices)[chance.permutation(max(breed.count, len(choices)))[: breed.count] % len(choices)]
        # Few shades, as in a glTF file only members of one colour can share a mesh.
        shade = chance.choice(np.linspace(-1, 1, 3) if len(choices) > 2 else np.linspace(-2, 2, 7), (breed.count, 1))
        colours.append(np.clip(picked * np.exp(SHADE * breed.variety * shade), 0, 1))
    names = tuple(f"{name}_{number}" for number in range(1, breed.count + 1))
    return Looks(names, sizes, tuple(old for old, _ in breed.dyes), np.stack(colours, axis=1))


def styles(breed: Breed, puppet: Puppet) -> tuple[list[Style], Array]:
    """One of the breed's styles for each, with quirks of its own on top; and (member,) which of them that is."""
    quirks, chance = QUIRKS | (ARM_QUIRKS if puppet.arms else {}), _chance(breed, 1)
    strays = _stray(chance, breed.count, len(quirks)) * breed.variety * list(quirks.values())
    bases, made = breed.styles or (Style(),), []
    numbers = chance.permutation(breed.count) % len(bases)
    for number, row in zip(numbers.tolist(), strays.tolist(), strict=True):
        base, own = bases[number], dict(zip(quirks, row, strict=True))
        values = {("", key): CONTROLS[key].rest for key in quirks} | dict(base.values)
        made.append(replace(base, values={place: value + own.get(place[1], 0) for place, value in values.items()}))
    return made, numbers


def phases(breed: Breed) -> Array:
    return _chance(breed, 2).random(breed.count)


def places(breed: Breed, middle: complex, heading: float, taken: Array, radii: Array) -> Array:
    """(member,) as z + ix: a loose lattice round `middle`, the foremost first, clear of the discs `taken`."""
    chance, forward = _chance(breed, 3), np.exp(1j * heading)
    side = math.ceil(0.7 * math.sqrt(breed.count)) + 1
    while True:
        rows, columns = np.mgrid[-side : side + 1, -side : side + 1].reshape(2, -1)
        cells = 1.075 * (rows + columns % 2 / 2 + 0.866j * columns)  # a hexagon of unit area for each
        cells = cells + JITTER * (chance.uniform(-1, 1, len(cells)) + 1.6j * chance.uniform(-1, 1, len(cells)))
        cells = cells[np.abs(cells) < 0.92 * side]
        for disc, radius in zip((taken - middle) / forward / breed.spacing, radii / breed.spacing, strict=True):
            cells = cells[np.abs(cells - disc) > radius]
        if len(cells) >= breed.count:
            ragged = np.abs(cells) * chance.uniform(0.88, 1.12, len(cells))
            cells = cells[np.argsort(ragged)[: breed.count]]
            return middle + forward * breed.spacing * cells[np.argsort(-cells.real)]
        side *= 2
