"""What a show says of a herd: how its members differ, and what moves them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from gaits import Style, natural
from puppets import GambolError, Puppet
from puppets.colours import Colour
from puppets.text import match

Place = tuple[float, float]  # x and z


@dataclass(frozen=True)
class Breed:
    """Each member's size, colours, style and phase are drawn from this by the seed."""

    count: int
    spacing: float  # metres from one to the next, at ease
    seed: int = 0
    sizes: tuple[float, float] = (0.9, 1.08)
    coats: tuple[Colour, ...] = ()
    dyes: tuple[tuple[Colour, tuple[Colour, ...]], ...] = ()  # a colour of the puppet's, and those that replace it
    styles: tuple[Style, ...] = ()
    variety: float = 1.0  # how far styles and shades stray from those
    graze: tuple[tuple[int, float], ...] = ()  # joints, and their flexion in degrees while it is idle

    @property
    def radius(self) -> float:
        """Of the disc that holds them all, at ease."""
        return self.spacing * math.sqrt(self.count / math.pi)


@dataclass(frozen=True)
class Instincts:
    """An actor with none of these keeps its speed and heading. Names are those of actors or herds."""

    follows: str | None = None
    chases: str | None = None
    drives: str | None = None  # to its goals
    goals: tuple[Place, ...] = ()
    fears: tuple[str, ...] = ()
    wary: float | None = None  # metres at which it takes fright
    flees: float | None = None  # m/s in a panic
    flocks: bool = True  # or else each member goes its own way


def free_choice(puppet: Puppet, gait: str | None) -> str | None:
    """`gait`, if a herd can be asked for it: it stands for its usual speed, and each member picks its own."""
    found = None if gait is None else match(gait, natural(puppet))
    if gait is not None and found is None:
        raise GambolError(f"the members of a herd pick their own gaits, from {', '.join(natural(puppet))}; not {gait}")
    return found
