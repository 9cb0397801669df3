"""The mesh of a rigged model: a `Mesh` with pictures on it."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skin.meshes import Mesh

REPEAT, MIRROR, CLAMP = 10497, 33648, 33071  # what lies past a picture's edge, by the numbers of glTF and OpenGL
LARGEST_PICTURE = 2048  # pixels a side; a larger one is shrunk
ALIKE = 0.15  # how far apart two shades of one colour may be, in sRGB
TONES = 12  # of red, green and blue, where colours are counted


@dataclass(frozen=True)
class Material:
    """How some of a mesh's triangles are painted. Its picture multiplies the colours of their vertices."""

    picture: bytes | None = None  # a PNG, JPEG or WebP file, whose top left corner is at uv (0, 0)
    wrap: tuple[int, int] = (REPEAT, REPEAT)  # along u and v
    cutoff: float = 0.0  # where the picture's alpha is under this, the surface has a hole
    is_double_sided: bool = False

    @cached_property
    def pixels(self) -> Array:
        """(row, column, 4) bytes of sRGB and alpha, the top row first; white if there is no picture to read."""
        from PIL import Image

        try:
            image = Image.open(io.BytesIO(self.picture or b"")).convert("RGBA")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            image = Image.new("RGBA", (1, 1), "white")
        if not self.cutoff:
            image.putalpha(255)
        image.thumbnail((LARGEST_PICTURE, LARGEST_PICTURE))
        return np.asarray(image)

    def at(self, uv: Array) -> Array:
        """(point, 4): the picture's sRGB and alpha, from 0 to 1, at each of `uv`."""
        rows, columns, _ = self.pixels.shape
        u, v = (_wrapped(each, wrap) for each, wrap in zip(uv.T, self.wrap, strict=True))
        return (
            self.pixels[(v * rows).astype(int).clip(0, rows - 1), (u * columns).astype(int).clip(0, columns - 1)] / 255
        )


@dataclass(frozen=True, eq=False)
class TexturedMesh(Mesh):
    """Its `colours` are each material's base colour times any vertex colour, and its `coat` is 0."""

    uv: Array  # (vertex, 2)
    material: Array  # (vertex,): a number in `materials`, the same for a triangle's three corners
    materials: tuple[Material, ...]

    @cached_property
    def seen_colours(self) -> Array:
        """(vertex, 3): the sRGB that is seen at each vertex, picture and all."""
        return self.colours * self._sampled(self.material, self.uv)[:, :3]

    @cached_property
    def face_colours(self) -> Array:
        """(triangle, 4): the sRGB and alpha that are seen in the middle of each triangle."""
        colours = self._sampled(self.material[self.triangles[:, 0]], self.uv[self.triangles].mean(axis=1))
        colours[:, :3] *= self.colours[self.triangles].mean(axis=1)
        return colours

    @cached_property
    def main_colour(self) -> Colour:
        """The colour that covers most of it. This is its coat: what an actor's own colour dyes."""
        colours, areas = self.face_colours[:, :3], self.areas * self.face_colours[:, 3] + 1e-12
        tones, tone = np.unique(np.rint(colours * TONES) / TONES, axis=0, return_inverse=True)
        alike = np.linalg.norm(tones[:, None] - tones, axis=-1) < ALIKE
        chosen = alike[(alike @ np.bincount(tone.ravel(), areas)).argmax()][tone.ravel()]
        red, green, blue = np.average(colours[chosen], axis=0, weights=areas[chosen]).round(3).tolist()
        return red, green, blue

    def _sampled(self, numbers: Array, uv: Array) -> Array:
        texels = np.ones((len(uv), 4))
        for number, material in enumerate(self.materials):
            texels[numbers == number] = material.at(uv[numbers == number])
        return texels


@dataclass(frozen=True, eq=False)
class BorrowedSkin:
    """A model's mesh, as the `model` of another puppet than the one that was grown from it."""

    mesh: Mesh
    remarks: str


def _wrapped(along: Array, wrap: int) -> Array:
    """A texture coordinate brought between 0 and 1."""
    if wrap == MIRROR:
        return 1 - np.abs(along % 2 - 1)
    return along.clip(0, 1) if wrap == CLAMP else along % 1
