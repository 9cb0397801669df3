"""Grounds that are known only by their heights, with kerbs that run in any direction."""

from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground


@dataclass(frozen=True)
class Stairs(Ground):
    """They rise towards `degrees` to the left of +Z, for ever. The first edge is half a tread from the origin."""

    degrees: float
    rise: float = 0.12
    tread: float = 1.6

    def height(self, x, z):
        along = np.asarray(x) * np.sin(np.radians(self.degrees)) + np.asarray(z) * np.cos(np.radians(self.degrees))
        return self.rise * np.floor(along / self.tread + 0.5)


@dataclass(frozen=True)
class Dais(Ground):
    """Round, or else square, about the origin."""

    is_round: bool

    def height(self, x, z):
        return 0.15 * ((np.hypot(x, z) if self.is_round else np.maximum(np.abs(x), np.abs(z))) < 0.8)
