"""What the skinning shaders read: a mesh's vertices, and a table with a row of bones for each who wears it."""

from __future__ import annotations

import moderngl
import numpy as np

from gambol.screens.gl.context import UNITS
from puppets.rotations import Array
from puppets.skin.meshes import Mesh
from puppets.skin.textures import TexturedMesh


def vertices(
    context: moderngl.Context, mesh: Mesh, replacing: Array, legs: Array | None, influences: int = 4
) -> tuple[moderngl.Buffer, str, str]:
    """A buffer for `bind`, of vertices that follow their heaviest `influences` joints.

    `replacing` is the alpha of each vertex's colour, which tells the shader what to wear in its place. `legs` is
    `leg_paint` of the puppet, or None for a mesh that never wears the legs' colours.
    """
    leg = 0 * mesh.weights if legs is None else (legs[mesh.joints] * mesh.weights[..., None]).sum(axis=1)
    weights = mesh.weights / mesh.weights[:, :influences].sum(axis=1, keepdims=True)
    rows = np.column_stack([mesh.vertices, mesh.normals, mesh.colours, replacing, leg, mesh.joints, weights])
    layout, names = "3f 3f 4f 4f 4f 4f", "place normal colour leg joints weights"
    if isinstance(mesh, TexturedMesh):
        rows, layout, names = np.column_stack([rows, mesh.uv]), f"{layout} 2f", f"{names} uv"
    return context.buffer(rows.astype("f4", order="C")), layout, names


class BoneTable:
    """The texture `bones`, which grows as needed."""

    def __init__(self, context: moderngl.Context) -> None:
        self._texture = context.texture((1, 1), 4, dtype="f4")

    def write(self, rows: Array) -> None:
        """`rows` is (row, texel, 4)."""
        (height, width), old = rows.shape[:2], self._texture
        if old.width < width or old.height < height:
            self._texture = old.ctx.texture((max(width, old.width), 2 ** (height - 1).bit_length()), 4, dtype="f4")
            self._texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self._texture.write(np.ascontiguousarray(rows, "f4"), (0, 0, width, height))

    def use(self) -> None:
        self._texture.use(UNITS["bones"])
