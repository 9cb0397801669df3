"""What kind of foot a puppet has, which decides its print and its sound."""

from __future__ import annotations

from enum import IntEnum

from puppets import Puppet


class Foot(IntEnum):
    HOOF = 1
    SOLE = 2
    PAW = 3
    CLAW = 4


def foot_of(puppet: Puppet) -> Foot:
    """A heel makes a sole, and a biped without one has a bird's claws. A ball or a `paw` joint makes a paw."""
    if any(leg.heel is not None for leg in puppet.legs):
        return Foot.SOLE
    if len(puppet.legs) == 2:
        return Foot.CLAW
    padded = any(leg.ball is not None or any("paw" in puppet.names[j] for j in leg.chain) for leg in puppet.legs)
    return Foot.PAW if padded else Foot.HOOF
