"""Ground from a grid of heights, or from a picture of one."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from gaits.terrain import Ground
from puppets import checks, watching
from puppets.errors import GambolError
from puppets.paths import on_disk
from puppets.rotations import Array

MOST_PIXELS = 4097  # along a side; terrain tools make maps of a power of two, plus one
SMALLEST, LARGEST = 0.01, 100_000.0  # metres


class HeightMap(Ground):
    """A map seen from above, centred on the origin, with +Z at its top and so +X at its left.

    `heights` are its rows, from the top. It is `size` metres along its longer side, and a value of 1 stands `height`
    metres above one of 0. It is smooth between pixels, and beyond its edge it goes on level with the nearest.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, heights: ArrayLike, size: float, height: float = 1.0) -> None:
        rows = f"rows of numbers, at most {MOST_PIXELS:,} each way"
        grid = checks.numbers(heights, "a height map", rows)
        if grid.ndim != 2 or not grid.size or max(grid.shape) > MOST_PIXELS:
            raise GambolError(f"a height map should be {rows}, not of shape {grid.shape}")
        size = checks.number(size, "a height map's size", f"from {SMALLEST:g} to {LARGEST:,.0f} m", SMALLEST, LARGEST)
        height = checks.number(height, "a height map's height", f"from 0 to {LARGEST:,.0f} m", 0, LARGEST)
        self._metres, self._pixel = grid * height, size / max(grid.shape)

    def __repr__(self) -> str:
        return f"HeightMap({self._metres.shape[1]} by {self._metres.shape[0]} pixels of {self._pixel:g} m)"

    def height(self, x: ArrayLike, z: ArrayLike) -> Array:
        from scipy.ndimage import map_coordinates  # slow to import

        middles = (np.array(self._metres.shape)[:, None] - 1) / 2
        pixels = middles - np.reshape(np.broadcast_arrays(z, x), (2, -1)) / self._pixel
        # A B-spline with the pixels as its control points has no crease, and does not ring at a kerb.
        heights = map_coordinates(self._metres, pixels, order=2, mode="nearest", prefilter=False)
        return heights.reshape(np.broadcast(x, z).shape)


def load(path: str | Path, size: float, height: float) -> HeightMap:
    """The map in an image file, grey or in colour, of 8 or 16 bits. Black is at y = 0, and white at `height`."""
    path = on_disk(path)
    watching.note(path)
    too_large = GambolError(f"{path}: larger than the limit of {MOST_PIXELS:,} pixels each way")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if max(image.size) > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            shades = _shades(image)
    except GambolError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise GambolError(f"{path}: not an image; save it as a PNG") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise GambolError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if not ((shades >= 0) & (shades <= 1)).all():
        raise GambolError(f"{path}: has pixels darker than black or lighter than white; save it as a 16-bit grey PNG")
    return HeightMap(shades, size, height)


def _shades(image: Image.Image) -> Array:
    """(row, column): from 0 for black to 1 for white."""
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        return np.asarray(image) / 65535
    return np.asarray(image.convert("RGB").convert("L")) / 255
