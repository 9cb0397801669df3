"""How a moment is to be drawn."""

from __future__ import annotations

from dataclasses import dataclass

from puppets.colours import Colour
from puppets.rotations import Array


@dataclass(frozen=True, eq=False)
class Look:
    body: str = "skin"  # or "blobs" or "skeleton"
    sides: bool = False  # the legs wear the colours of the footfall diagram
    far_side: int = 0  # 1 draws the left legs pale, -1 the right ones
    prints: bool = True
    headless: str | None = None  # the actor whose head the camera is in
    period: float = 2.0  # metres after which the ground's marks repeat; a loop's stride is a multiple of it
    grain: float = 1.0  # how rough the grass is; a GIF pays dearly for it
    paper: Colour | None = None  # a plain background in place of sky and ground
    rods: Array | None = None  # lines to add to the scene, as `rods.rods` makes them
