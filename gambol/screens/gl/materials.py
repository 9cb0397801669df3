"""A model's pictures on the GPU. A mesh is drawn in parts, one for each of its materials."""

from __future__ import annotations

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from gambol.screens.gl.context import UNITS, put
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skin.meshes import Mesh, cache_order
from puppets.skin.textures import CLAMP, MIRROR, Material, TexturedMesh

MIPMAPS = 4  # halvings of a picture, past which the patches of an atlas would run into one another


@dataclass(frozen=True)
class UploadedMaterial:
    """One material. Without one, a mesh has only the colours of its vertices."""

    material: Material = field(default_factory=Material)
    texture: moderngl.Texture | None = None
    main_colour: Colour = (0, 0, 0)

    @property
    def defines(self) -> tuple[str, ...]:
        """For `shaders/surface.glsl`."""
        return ("TEXTURED",) * bool(self.texture) + ("CUTOUT",) * bool(self.material.cutoff)

    def render(self, array: moderngl.VertexArray, corners: int = -1, instances: int = 1) -> None:
        """Back faces are culled before and after."""
        if self.texture:
            self.texture.use(UNITS["picture"])
            mirrored = tuple(wrap == MIRROR for wrap in self.material.wrap)
            put(array.program, cutoff=self.material.cutoff, main_colour=self.main_colour, mirrored=mirrored)
        if self.material.is_double_sided:
            array.ctx.disable(moderngl.CULL_FACE)
        array.render(vertices=corners, instances=instances)
        if self.material.is_double_sided:
            array.ctx.enable(moderngl.CULL_FACE)


def by_material(context: moderngl.Context, mesh: Mesh) -> list[tuple[UploadedMaterial, Array]]:
    """Each material that `mesh` uses, with its triangles in the order in which to draw them."""
    triangles = cache_order(mesh)
    if not isinstance(mesh, TexturedMesh):
        return [(UploadedMaterial(), triangles)]
    numbers, parts = mesh.material[triangles[:, 0]], []
    for number in np.unique(numbers):
        material = mesh.materials[number]
        parts.append(
            (UploadedMaterial(material, _texture(context, material), mesh.main_colour), triangles[numbers == number])
        )
    return parts


def _texture(context: moderngl.Context, material: Material) -> moderngl.Texture:
    """Its top row is first, so v runs downwards as in glTF. All the meshes of a context share it."""
    if context.extra is None:
        context.extra = WeakKeyDictionary()
    if material not in context.extra:
        pixels = material.pixels
        texture = context.texture(pixels.shape[1::-1], 4, pixels.tobytes())
        texture.build_mipmaps(max_level=MIPMAPS)
        texture.repeat_x, texture.repeat_y = (wrap != CLAMP for wrap in material.wrap)
        context.extra[material] = texture
    return context.extra[material]
