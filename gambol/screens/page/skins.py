"""A model's own mesh and pictures, which go to the page once. `assets/skins.js` bends and draws them."""

from __future__ import annotations

import base64
import io
from functools import lru_cache
from importlib import resources

import numpy as np

from gambol.scene.colours import leg_paint
from gambol.screens.page.stock import StockPart
from gambol.screens.page.wire import floats
from puppets import Puppet
from puppets.skin.meshes import cache_order, head_joints
from puppets.skin.textures import Material, TexturedMesh

LARGEST = 1024  # pixels a side of a picture
LOSSLESS = 256  # and of one that may be a palette, whose every pixel counts


@lru_cache(maxsize=16)
def skin_at_rest(puppet: Puppet) -> StockPart | None:
    """None for a puppet that is made of blobs."""
    mesh = puppet.model and puppet.model.mesh
    if not isinstance(mesh, TexturedMesh):
        return None
    leg = (leg_paint(puppet)[mesh.joints] * mesh.weights[..., None]).sum(axis=1)
    triangles = cache_order(mesh)
    numbers = mesh.material[triangles[:, 0]]
    materials = [
        {
            "triangles": floats(triangles[numbers == number]),
            "picture": _picture(material),
            "wrap": material.wrap,
            "cutoff": material.cutoff,
            "doubleSided": material.is_double_sided,
        }
        for number, material in enumerate(mesh.materials)
        if number in numbers
    ]
    rows = np.column_stack([mesh.vertices, mesh.normals, mesh.colours, mesh.uv, leg, mesh.joints, mesh.weights])
    return StockPart(
        vertices=floats(rows),
        materials=materials,
        mainColour=mesh.main_colour,
        places=floats(puppet.places),
        head=head_joints(puppet),
        dye=(resources.files("gambol.screens") / "gl/shaders/dye.glsl").read_text("utf-8"),
    )


@lru_cache(maxsize=64)
def _picture(material: Material) -> str:
    """As a WebP file, in base64."""
    from PIL import Image

    image, file = Image.fromarray(material.pixels), io.BytesIO()
    image.thumbnail((LARGEST, LARGEST))
    image.save(file, "WEBP", lossless=max(image.size) <= LOSSLESS, quality=92, method=1, exact=True)
    return base64.b64encode(file.getvalue()).decode()
