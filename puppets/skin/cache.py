"""Skins kept on disk."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

from puppets import disk_cache
from puppets.skeleton import Puppet
from puppets.skin.meshes import Mesh

VERSION = 6  # raise it whenever the same puppet would get another skin
KEPT = 64  # each save of a puppet that is being sculpted leaves a skin behind


def path_for(puppet: Puppet) -> Path:
    """The file for this puppet's skin, named after all that the skin depends on."""
    content = (
        VERSION,
        puppet.names,
        puppet.parents.tolist(),
        puppet.places.tolist(),
        puppet.colour,
        [limb.chain for limb in puppet.legs],
        [limb.chain for limb in puppet.arms],
        [(b.joint, b.centre.tolist(), b.radii.tolist(), b.rotation.tolist(), b.colour, b.melt) for b in puppet.blobs],
        [(spot.joint, spot.centre.tolist(), spot.radii.tolist(), spot.colour) for spot in puppet.spots],
    )
    return disk_cache.path_for("skin", content)


def read(path: Path) -> Mesh | None:
    """None if it is missing or damaged."""
    arrays = disk_cache.read(path, [field.name for field in fields(Mesh)])
    return None if arrays is None else Mesh(**arrays)


def write(path: Path, skin: Mesh) -> None:
    disk_cache.write(path, vars(skin), KEPT)
