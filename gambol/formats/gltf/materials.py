"""The base colours and pictures on a file's mesh. How shiny or bumpy it is, is not read."""

from __future__ import annotations

import io
import warnings
from dataclasses import replace
from functools import cache

import numpy as np

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.schema import MaterialEntry, PrimitiveEntry, SamplerEntry, TextureUse
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.skin.meshes import Mesh, join
from puppets.skin.textures import Material, TexturedMesh

MAX_PIXELS = 8192**2  # in one picture that we draw
BLEND_CUTOFF = 0.5  # nothing is drawn half transparent: where a picture's alpha is under this, there is a hole
FORMATS = ("PNG", "JPEG", "WEBP")


def painted(
    accessors: Accessors, pictures: dict[int, bytes], primitives: list[tuple[str, PrimitiveEntry]], parts: list[Mesh]
) -> TexturedMesh:
    """`parts` as one mesh. Each comes from one of `primitives`, given with its place in the file."""
    contents, picture = accessors.contents, cache(lambda image: _picture(accessors, pictures, image))
    materials: dict[Material, int] = {}
    colours, uv, numbers = [], [], []
    for (place, primitive), part in zip(primitives, parts, strict=True):
        count = len(part.vertices)
        entry = MaterialEntry() if primitive.material is None else contents.materials[primitive.material]
        factor, use = entry.pbr_metallic_roughness.base_color_factor, entry.pbr_metallic_roughness.base_color_texture
        if glossy := entry.known.glossy:
            factor, use = glossy.diffuse_factor, glossy.diffuse_texture
        material = Material(is_double_sided=entry.double_sided)
        if use:
            texture = contents.textures[use.index]
            sampler = SamplerEntry() if texture.sampler is None else contents.samplers[texture.sampler]
            image = texture.known.webp.source if texture.source is None else texture.source
            cutoff = {"MASK": entry.alpha_cutoff, "BLEND": BLEND_CUTOFF}.get(entry.alpha_mode, 0) / max(factor[3], 1e-3)
            material = replace(material, picture=picture(image), wrap=(sampler.wrap_s, sampler.wrap_t), cutoff=cutoff)
        with blaming(place):
            tint = np.ones((count, 3))
            if "COLOR_0" in primitive.attributes:
                tint = accessors.attribute(primitive, "COLOR_0", "VEC3", "VEC4")[:, :3]
            colours.append(_srgb(tint * factor[:3]))
            uv.append(_uv(accessors, primitive, use, count))
        numbers.append(np.full(count, materials.setdefault(material, len(materials))))
    arrays = vars(join(parts)) | {"colours": np.concatenate(colours)}
    return TexturedMesh(**arrays, uv=np.concatenate(uv), material=np.concatenate(numbers), materials=tuple(materials))


def _srgb(linear: Array) -> Array:
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _uv(accessors: Accessors, primitive: PrimitiveEntry, use: TextureUse | None, count: int) -> Array:
    """(vertex, 2): where each vertex is on the picture, after any KHR_texture_transform."""
    if use is None:
        return np.zeros((count, 2))
    transform = use.known.transform
    name = f"TEXCOORD_{use.tex_coord if transform.tex_coord is None else transform.tex_coord}"
    if name not in primitive.attributes:
        return np.zeros((count, 2))
    cos, sin = np.cos(transform.rotation), np.sin(transform.rotation)
    uv = accessors.attribute(primitive, name, "VEC2")
    return (uv * transform.scale) @ [[cos, -sin], [sin, cos]] + transform.offset


def _picture(accessors: Accessors, pictures: dict[int, bytes], image: int | None) -> bytes | None:
    """An image's file. A texture that has only a GPU's own format, such as KTX2, has no image for us."""
    from PIL import Image

    if image is None:
        return None
    view = accessors.contents.images[image].buffer_view
    raw = pictures.get(image, b"") if view is None else bytes(accessors.views[view])
    too_large = GambolError(f"images[{image}] is larger than the limit of {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(raw), formats=FORMATS) as opened:
            pixels = opened.width * opened.height
            opened.verify()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, IndexError):
        raise GambolError(f"images[{image}] is damaged, or is no PNG, JPEG or WebP picture") from None
    if pixels > MAX_PIXELS:
        raise too_large
    return raw
