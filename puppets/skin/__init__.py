"""A puppet's blobs melted into one smooth surface that is bound to its skeleton."""

from __future__ import annotations

from puppets.skeleton import Puppet
from puppets.skin import cache
from puppets.skin.meshes import Mesh

__all__ = ["Mesh", "skin"]


def skin(puppet: Puppet) -> Mesh:
    """The skin of `puppet`: meshed the first time, and after that read from disk."""
    path = cache.path_for(puppet)
    made = cache.read(path)
    if made is None:
        from puppets.skin.making import make  # slow to import, and not needed while the cache is warm

        made = make(puppet)
        cache.write(path, made)
    return made
