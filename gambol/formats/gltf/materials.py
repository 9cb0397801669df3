"""The colours and pictures on a file's mesh."""

from __future__ import annotations

from gambol.formats.gltf.accessors import Accessors
from gambol.formats.gltf.schema import PrimitiveEntry
from puppets.skin.meshes import Mesh, join


def painted(
    accessors: Accessors, pictures: dict[int, bytes], primitives: list[tuple[str, PrimitiveEntry]], parts: list[Mesh]
) -> Mesh:
    return join(parts)
