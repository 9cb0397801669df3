"""The colours that tell one leg from another."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from puppets import Puppet
from puppets.colours import Colour
from puppets.rotations import Array

# Orange and blue stay apart in every common kind of colour blindness. Hind legs are darker.
SIDES: dict[str, Colour] = {"left": (1.0, 0.62, 0.18), "right": (0.3, 0.66, 1.0)}
HIND_SIDES: dict[str, Colour] = {"left": (0.86, 0.36, 0.1), "right": (0.2, 0.4, 0.86)}
NO_SIDE: Colour = (0.6, 0.6, 0.6)


def leg_colour(leg: str) -> Colour:
    """The colour of the leg called `leg`: on the puppet, in the diagram and in its prints."""
    side, _, which = leg.partition("_")
    return (HIND_SIDES if which == "hind" else SIDES).get(side, NO_SIDE)


@lru_cache(maxsize=64)
def side_colours(puppet: Puppet) -> tuple[Colour | None, ...]:
    """For each joint, the colour of the leg that it belongs to, or None."""
    tops = {leg.chain[0]: leg_colour(leg.name) for leg in puppet.legs}
    colours: list[Colour | None] = []
    for number, joint in enumerate(puppet.joints):
        colours.append(tops.get(number) or (colours[joint.parent] if joint.parent >= 0 else None))
    return tuple(colours)


def palette_slots(colours: Array, coat: Array, replaced: tuple[Colour, ...]) -> Array:
    """Which of an actor's own colours is worn in place of each of `colours` (n, 3), or -1 for none.

    Slot 0 is the coat. The members of a herd have one more for each of the puppet's colours in `replaced`.
    """
    slots = np.where(coat > 0.5, 0, -1)
    for slot, colour in enumerate(replaced, 1):
        slots[(np.abs(colours - colour).max(axis=1) < 1e-3) & (slots < 0)] = slot
    return slots


def leg_paint(puppet: Puppet) -> Array:
    """(joint, 4): the colour of the leg that a joint is in, and that leg's side: 1 for left, -1 for right, else 0."""
    sides = np.sign(puppet.places[:, 0] - puppet.places[0, 0])
    colours = side_colours(puppet)
    return np.array([(*colour, side) if colour else (0, 0, 0, 0) for colour, side in zip(colours, sides, strict=True)])
