"""The ground, which is nothing but a height over x and z."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks
from puppets.errors import GambolError
from puppets.rotations import Array

MAX_SLOPE = 20.0  # degrees
HIGHEST = 1e6  # metres, up or down
HALVINGS = 8  # of the way to a place beyond the end of a user's ground, in finding that end
RAMP_GRID = 0.8  # metres between the heights that `ramp` is drawn through


@dataclass(frozen=True)
class Ground:
    """Level ground at y = 0. Any other overrides `height` alone."""

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return np.zeros(np.broadcast(x, z).shape, np.result_type(np.asarray(z), np.float32))

    def seen_from(self, here: Array, x: Array, z: Array) -> Array:
        """The height as one who is `here`, z + ix, takes it to be: where the ground ends, it goes on level."""
        return self.height(x, z)

    def ramp(self, x: ArrayLike, z: ArrayLike) -> Array:
        """The height with its edges smoothed away, for a camera to follow: a quadratic B-spline over a fixed grid."""
        cells = np.array(np.broadcast_arrays(x, z), float)[..., None] / RAMP_GRID
        nodes = np.rint(cells) + np.array([-1, 0, 1])
        away = np.abs(cells - nodes)
        across, along = np.where(away < 0.5, 0.75 - away**2, (1.5 - away) ** 2 / 2)
        heights = self.height(RAMP_GRID * nodes[0][..., :, None], RAMP_GRID * nodes[1][..., None, :])
        return np.einsum("...i,...ij,...j->...", across, heights, along)


@dataclass(frozen=True)
class Slope(Ground):
    """A plane that rises along +Z through the origin."""

    degrees: float

    def __post_init__(self) -> None:
        if not abs(self.degrees) <= MAX_SLOPE:
            raise GambolError(f"a slope should be from {-MAX_SLOPE:g} to {MAX_SLOPE:g} degrees, not {self.degrees:g}")

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return super().height(x, z) + np.tan(np.radians(self.degrees)) * np.asarray(z)


@dataclass(frozen=True)
class Hills(Ground):
    """Rolling country, level at the origin and nowhere steeper than 11°."""

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        east, north = np.asarray(x), np.asarray(z)
        return 0.7 * (1 - np.cos(north / 6) * np.cos(east / 8)) + 0.35 * (1 - np.cos((east + 0.6 * north) / 5.5))


@dataclass(frozen=True)
class Steps(Ground):
    """Flights of broad steps across the way, up and then down again along Z, for ever.

    Edges lie at z = (n + ½) · tread. The origin is on the lowest tread, at y = 0.
    """

    rise: float = 0.12
    tread: float = 1.6
    flight: int = 5

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        tread = np.floor(np.asarray(z) / self.tread + 0.5)
        return super().height(x, z) + self.rise * (self.flight - np.abs(tread % (2 * self.flight) - self.flight))


@dataclass(frozen=True)
class HeightFunction(Ground):
    """A user's `height(x, z)`. It is given arrays if it can take them, and otherwise one place at a time."""

    function: Callable[[Any, Any], Any]

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return self._heights(self._at, x, z)

    def seen_from(self, here: Array, x: Array, z: Array) -> Array:
        return self._heights(self._at_or_before, x, z, here)

    def _heights(self, at_one: Callable[..., float], *places: ArrayLike) -> Array:
        """`places` are x, z and whatever else `at_one` takes."""
        x, z, *more = np.broadcast_arrays(*places)
        xs, zs = x.astype(float).ravel(), z.astype(float).ravel()
        with np.errstate(all="ignore"):  # a NaN gets an error of its own
            heights = self._all_at_once(xs, zs)
            if heights is None:
                heights = np.array(list(map(at_one, *(each.ravel().tolist() for each in (xs, zs, *more)))))
        return heights.reshape(x.shape)

    def _at_or_before(self, x: float, z: float, here: complex) -> float:
        """The height there, or the last one on the way there from `here`, if the function's list or domain ends."""
        height, near, far = self._within(x, z), here, complex(z, x)
        if height is not None:
            return height
        height = self._at(here.imag, here.real)
        for _ in range(HALVINGS):
            middle = (near + far) / 2
            found = self._within(middle.imag, middle.real)
            height, near, far = (height, near, middle) if found is None else (found, middle, far)
        return height

    def _within(self, x: float, z: float) -> float | None:
        try:
            return self._at(x, z)
        except GambolError as error:
            if isinstance(error.__cause__, LookupError | ValueError):
                return None
            raise

    def _all_at_once(self, xs: Array, zs: Array) -> Array | None:
        """None unless the function gives a finite height for each place; `_at` then says what is wrong, if anything."""
        try:
            found = np.asarray(self.function(xs.copy(), zs.copy()))
        except Exception:  # it is written with `math` or `if`
            return None
        is_sound = found.shape == xs.shape and found.dtype.kind in "biuf" and (np.abs(found) <= HIGHEST).all()
        return found.astype(float) if is_sound else None

    def _at(self, x: float, z: float) -> float:
        try:
            found = self.function(x, z)
        except Exception as error:
            raise GambolError(f"the ground's height({x:g}, {z:g}) failed: {error!r}") from error
        height = found[()] if isinstance(found, np.ndarray) else found
        if not isinstance(height, float | Real | np.bool_) or not math.isfinite(height):
            raise checks.refusal(f"the ground's height({x:g}, {z:g})", "a number of metres", found)
        if math.fabs(height) > HIGHEST:
            raise checks.refusal(f"the ground's height({x:g}, {z:g})", f"within {HIGHEST:,.0f} metres of 0", found)
        return float(height)


GroundLike = Ground | str | Callable[[Any, Any], Any]
FLAT = Ground()
NAMED = {"flat": FLAT, "hills": Hills(), "steps": Steps()}


def named(ground: GroundLike) -> Ground:
    """A `Ground` from a built-in one's name, or from any function `height(x, z)` in metres."""
    if isinstance(ground, Ground):
        return ground
    if isinstance(ground, str):
        return NAMED[checks.choose("ground", ground, NAMED)]
    if not callable(ground):
        raise checks.refusal("the ground", f"{', '.join(NAMED)} or a function height(x, z)", ground)
    return HeightFunction(ground)
