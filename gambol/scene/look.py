"""How a moment is to be drawn: the viewer's switches, and a screen's own taste."""

from __future__ import annotations

from dataclasses import dataclass

from puppets.colours import Colour


@dataclass(frozen=True, eq=False)
class Look:
    body: str = "skin"  # or "blobs" or "skeleton"
    sides: bool = False  # the legs wear the colours of the footfall diagram
    far_side: int = 0  # 1 draws the left legs pale, -1 the right ones
    prints: bool = True
    forces: bool = False  # arrows for the ground's forces, and the centre of mass
    support: bool = False  # the polygon of support, and the point under the centre of mass
    headless: str | None = None  # the actor whose head the camera is in
    period: float = 2.0  # metres after which the ground's marks repeat; a loop's stride is a multiple of it
    grain: float = 1.0  # how rough the grass is; a GIF pays dearly for it
    paper: Colour | None = None  # a plain background in place of sky and ground
    outline: Colour = (1.0, 0.93, 0.1)  # of the polygon of support
    own_skins: bool = False  # a model wears its skin even where the others are blobs
    bones: Colour = (0.93, 0.9, 0.82)  # of a skeleton, but for its legs
