"""glTF 2.0: reading a user's rigged model, and writing a file, new or with things added."""

from gambol.formats.gltf.animations import OwnClip
from gambol.formats.gltf.builder import CORNERS, VERTICES, Builder, Json
from gambol.formats.gltf.reading import Gltf, read
from gambol.formats.gltf.skinned import Skinned

__all__ = ["CORNERS", "VERTICES", "Builder", "Gltf", "Json", "OwnClip", "Skinned", "read"]
