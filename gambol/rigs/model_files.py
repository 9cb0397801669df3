"""A `.glb` or `.gltf` file as a puppet. `puppets.load` comes here for one."""

from __future__ import annotations

from pathlib import Path

from gambol.formats import gltf
from gambol.rigs.proxy import grow_proxy
from puppets import Puppet
from puppets.errors import GambolError
from puppets.loading.build import PuppetLike, as_puppet

KEPT = 8  # models
_grown: dict[tuple[object, ...], Puppet] = {}


def load(path: str | Path, like: PuppetLike | None = None, height: float | None = None) -> Puppet:
    """The model, with the gaits of `like` and `height` metres tall as it stands; each is guessed if it is not given.

    A file that has not changed gives the same puppet again, so that its gaits are kept too.
    """
    path, species = Path(path), None if like is None else as_puppet(like)
    file = gltf.read(path)
    key = path.resolve(), hash((path.read_bytes(), *file.buffers, *file.pictures.values())), species, height
    if key not in _grown:
        _ = file.skinned  # a fault in the mesh names the file itself
        try:
            _grown[key] = grow_proxy(file, path.stem, species, height)
        except GambolError as error:
            raise GambolError(f"{path}: {error}") from None
        if len(_grown) > KEPT:
            del _grown[next(iter(_grown))]
    return _grown[key]
