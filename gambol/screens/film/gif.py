"""Writing a GIF that plays evenly and does not shimmer."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from puppets.rotations import Array

MAX_PIXELS = 400_000_000  # of all frames together, which the encoder holds at once
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


def rate(fps: float) -> float:
    """The nearest that a GIF can play: its delays are whole hundredths, and browsers slow a single one to ten."""
    return 100 / max(2, round(100 / fps))


def write(
    path: Path, frames: Iterable[Array], fps: float, tick: Callable[[], None] = lambda: None, colours: int = 255
) -> None:
    """One palette serves every frame, so none can be written before all are seen; they wait on disk."""
    counts, total = np.zeros(64**3), 0
    with tempfile.TemporaryFile() as spool:
        for frame in frames:
            if not total:
                first, lowest, highest = frame, frame, frame
            total += 1
            lowest, highest = np.minimum(lowest, frame), np.maximum(highest, frame)
            counts += census(frame[::2, ::2])
            spool.write(frame.tobytes())

        shared = palette(counts, colours)
        # A fixed dither hides the bands in the sky. Where things move it would crawl, and cost dearly.
        is_still = Image.fromarray((np.maximum(highest - first, first - lowest) <= 1).all(axis=-1))
        rows, columns = np.indices(first.shape[:2]) % 4
        dither = np.round((BAYER[rows, columns] - 7.5) * 0.45)[..., None]
        backdrop = indexed((first + dither).clip(0, 255).astype(np.uint8), shared)

        def spooled() -> Iterator[Image.Image]:
            spool.seek(0)
            for _ in range(total):
                image = indexed(np.frombuffer(spool.read(first.size), np.uint8).reshape(first.shape), shared)
                image.paste(backdrop, mask=is_still)
                yield image
                tick()

        images = spooled()
        # Unless it is given the palette, Pillow writes a copy with each frame. `optimize` leaves out what is unchanged.
        options = {"palette": shared.getpalette(), "optimize": True, "duration": 10 * round(100 / fps), "loop": 0}
        next(images).save(path, "GIF", save_all=True, append_images=images, **options)


def census(pixels: Array) -> Array:
    """How many pixels there are of each colour, at six bits a channel."""
    red, green, blue = (pixels >> 2).astype(np.int32).reshape(-1, 3).T
    return np.bincount(red << 12 | green << 6 | blue, minlength=64**3)


def indexed(pixels: Array, colours: Image.Image) -> Image.Image:
    return Image.fromarray(pixels).quantize(palette=colours, dither=Image.Dither.NONE)


def palette(counts: Array, colours: int) -> Image.Image:
    """Colours count by the root of their area, or the lawn would take the palette and leave the rider none."""
    cells = np.flatnonzero(counts)
    weights = np.sqrt(counts[cells])
    cells = np.repeat(cells, np.ceil(weights * 60_000 / weights.sum()).astype(int))
    pixels = (np.column_stack([cells >> 12, cells >> 6 & 63, cells & 63]) * 4 + 2).astype(np.uint8)
    return Image.fromarray(pixels[None]).quantize(colours, Image.Quantize.MEDIANCUT, kmeans=20)
