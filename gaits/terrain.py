"""The ground, as a height over x and z."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from puppets.checks import choose
from puppets.errors import GambolError
from puppets.rotations import Array

MAX_SLOPE = 20.0  # degrees


@dataclass(frozen=True)
class Ground:
    """Flat ground at y = 0. A smooth terrain need only override `height`."""

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return np.zeros(np.broadcast(x, z).shape, np.result_type(np.asarray(z), np.float32), "F")

    def ramp(self, x: ArrayLike, z: ArrayLike) -> Array:
        """The height with any edges smoothed away: what the trunk follows."""
        return self.height(x, z)

    def gradient(self, x: Array, z: Array) -> tuple[Array, Array]:
        """The rise per metre along x and z of the surface that a foot stands on."""
        step = 0.01
        return (
            (self.height(x + step, z) - self.height(x - step, z)) / (2 * step),
            (self.height(x, z + step) - self.height(x, z - step)) / (2 * step),
        )

    def foothold(self, z: Array, margin: ArrayLike, leaning: Array) -> Array:
        """Move `z` at least `margin` from any edge, on the side of it where `leaning` is."""
        return z

    def to_edge(self, z: Array, way: Array) -> Array:
        """How far it is from `z` to the next edge, along +Z where `way` is 1 and -Z where it is -1."""
        return np.full_like(z, np.inf)

    @property
    def footing(self) -> float:
        """How hard an animal dares to turn on it, against level ground."""
        return 1.0 if self.is_flat else 0.75

    @property
    def is_flat(self) -> bool:
        return type(self) is Ground

    @property
    def riser(self) -> float:
        """The height of its edges, if it has any."""
        return 0.0


@dataclass(frozen=True)
class Slope(Ground):
    """A plane that rises along +Z through the origin."""

    degrees: float

    def __post_init__(self) -> None:
        if not abs(self.degrees) <= MAX_SLOPE:
            raise GambolError(f"a slope should be from {-MAX_SLOPE:g} to {MAX_SLOPE:g} degrees, not {self.degrees:g}")

    @property
    def footing(self) -> float:
        return 1 - 0.03 * abs(self.degrees)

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

    def _level(self, tread: Array) -> Array:
        return self.rise * (self.flight - np.abs(tread % (2 * self.flight) - self.flight))

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return super().height(x, z) + self._level(np.floor(np.asarray(z) / self.tread + 0.5))

    def ramp(self, x: ArrayLike, z: ArrayLike) -> Array:
        along = np.asarray(z) / self.tread
        tread = np.floor(along + 0.5)
        off = along - tread
        last, here, following = self._level(tread - 1), self._level(tread), self._level(tread + 1)
        spline = here + (last - here) * (0.5 - off) ** 2 / 2 + (following - here) * (0.5 + off) ** 2 / 2
        return super().height(x, z) + spline

    def gradient(self, x: Array, z: Array) -> tuple[Array, Array]:
        return np.zeros_like(x), np.zeros_like(z)

    def foothold(self, z: Array, margin: ArrayLike, leaning: Array) -> Array:
        room = np.maximum(self.tread / 2 - np.asarray(margin), 0)
        middle = np.round(leaning / self.tread) * self.tread
        return middle + np.clip(z - middle, -room, room)

    def to_edge(self, z: Array, way: Array) -> Array:
        return self.tread / 2 - way * (z - np.round(z / self.tread) * self.tread)

    @property
    def footing(self) -> float:
        return 0.6

    @property
    def riser(self) -> float:
        return self.rise


@dataclass(frozen=True, eq=False)
class ScaledGround(Ground):
    """A ground as each of a herd finds it, being `size` times its puppet and measuring from its `origin`, z + ix."""

    ground: Ground
    size: Array
    origin: Array

    def _frames(self, like: ArrayLike) -> tuple[Array, Array]:
        shape = (-1, *[1] * (np.ndim(like) - 1))
        return self.size.reshape(shape), self.origin.reshape(shape)

    def _read(self, surface: Callable[[Array, Array], Array], x: ArrayLike, z: ArrayLike) -> Array:
        size, origin = self._frames(z)
        return (surface(x * size + origin.imag, z * size + origin.real) / size).astype(np.asarray(z).dtype)

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        return self._read(self.ground.height, x, z)

    def ramp(self, x: ArrayLike, z: ArrayLike) -> Array:
        return self._read(self.ground.ramp, x, z)

    def to_edge(self, z: Array, way: Array) -> Array:
        return self._read(lambda _, along: self.ground.to_edge(along, way), z, z)

    def foothold(self, z: Array, margin: ArrayLike, leaning: Array) -> Array:
        size, origin = self._frames(z)
        return (
            self.ground.foothold(z * size + origin.real, margin * size, leaning * size + origin.real) - origin.real
        ) / size

    @property
    def footing(self) -> float:
        return self.ground.footing

    @property
    def riser(self) -> float:
        return self.ground.riser / float(self.size.mean())


FLAT = Ground()
NAMED = {"flat": FLAT, "hills": Hills(), "steps": Steps()}


def named(name: Ground | str) -> Ground:
    """The built-in ground called `name`; a `Ground` is taken as it is."""
    return name if isinstance(name, Ground) else NAMED[choose("ground", name, NAMED)]
