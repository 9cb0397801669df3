"""Which species a body is built like, by its shape alone, and so whose gaits suit it.

Lengths among the tuning numbers are in hip heights. They are set by eye.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from gaits.loading.from_body.parts import parts, upright, weight
from puppets.errors import GambolError
from puppets.ik import leg as leg_ik
from puppets.loading.build import PuppetLike, as_puppet
from puppets.rotations import Array, Y, Z, length
from puppets.skeleton import Puppet

ERECT = 0.8  # the sine of the least slope of a person's trunk
LONG_TAIL, HEAVY_TAIL = 0.9, 0.04  # a tail that balances a level trunk: its least length, and share of the weight
LONGEST_TRUNK = 1.9  # between the girdles. A longer body has legs too short for a dog's strides
LOWEST_FOREHAND = 0.55  # and so has one whose forelegs hang from lower than this
LONGEST_TAIL = 1.9  # a longer one, as a rat or a sauropod has, would be whipped about by the keys of a dog
TELLING = np.array([0.1, 0.12, 0.25])  # a difference in each of `_proportions` that counts as much as in the others


def gaits_for(puppet: Puppet, like: PuppetLike | None = None) -> str | Path | None:
    """A value for `puppet.gaits`: that of the puppet `like`, or else the nearest species, if there is one."""
    if like is None:
        return nearest_species(puppet)
    other = as_puppet(like)
    if len(other.legs) != len(puppet.legs):
        raise GambolError(
            f"it cannot move like a {other.name}, which has {len(other.legs)} legs, as it stands on {len(puppet.legs)}"
        )
    return other.gaits


def nearest_species(puppet: Puppet) -> str | None:
    """`horse`, `dog`, `human` or `trex`; or None for a body that is better served by gaits of its own."""
    if [len(pair) for pair in puppet.girdles] not in ([2], [2, 2]) or any(leg.fan for leg in puppet.legs):
        return None
    if len(puppet.legs) == 2:
        return _biped(puppet)
    fore, hind = (puppet.places[puppet.legs[pair[0]].chain[0]] / puppet.hip_height for pair in puppet.girdles)
    if fore[Z] - hind[Z] > LONGEST_TRUNK or fore[Y] < LOWEST_FOREHAND or _tail_length(puppet) > LONGEST_TAIL:
        return None
    own = _proportions(puppet)
    return min(("dog", "horse"), key=lambda name: np.linalg.norm((_proportions(as_puppet(name)) - own) / TELLING))


def _biped(puppet: Puppet) -> str | None:
    """A bird, which has no arms, is like neither: it must be able to run."""
    found = parts(puppet)
    if not puppet.arms:
        return None
    if upright(puppet, found.torso or found.neck) > ERECT and (leg_ik.rig(puppet).way > 0).all():
        return "human"
    return "trex" if _tail_length(puppet) > LONG_TAIL and weight(puppet, found.tail[0]) > HEAVY_TAIL else None


def _tail_length(puppet: Puppet) -> float:
    tail = parts(puppet).tail
    return float(length(puppet.offsets[puppet.below(tail[0])[1:]]).sum() / puppet.hip_height) if tail else 0.0


def _proportions(puppet: Puppet) -> Array:
    """What tells a hoofed runner from an animal with paws: a high hock, a high wrist and a long neck."""
    fore, hind = (puppet.legs[pair[0]] for pair in puppet.girdles)
    heights, neck = puppet.places[:, Y] / puppet.hip_height, parts(puppet).neck
    hock = heights[hind.chain[2]]
    wrist = max((height for height in heights[list(fore.chain)] if height < 0.47), default=0)  # an elbow is higher
    return np.array([hock, wrist, length(puppet.offsets[neck[1:]]).sum() / puppet.hip_height])
