"""A puppet's blobs melted into one smooth surface that is bound to its skeleton."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

from puppets import disk_cache
from puppets.skeleton import Puppet
from puppets.skin.meshes import Mesh

__all__ = ["Mesh", "skin"]

KEPT = 64  # each save of a puppet that is being sculpted leaves a skin behind


def skin(puppet: Puppet) -> Mesh:
    """The skin of `puppet`: its model's, or else meshed the first time and after that read from disk."""
    if puppet.model:
        return puppet.model.mesh
    path = cache_path(puppet)
    if (arrays := disk_cache.read(path, [field.name for field in fields(Mesh)])) is None:
        from puppets.skin.making import make  # slow to import, and not needed while the cache is warm

        arrays = vars(make(puppet))
        disk_cache.write(path, arrays, KEPT)
    return Mesh(**arrays)


def cache_path(puppet: Puppet) -> Path:
    """The file for this puppet's skin, named after all that the skin depends on."""
    content = (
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
