"""Fitting a gait to a puppet takes a moment, so what it comes to is kept on disk."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

import puppets
from gaits import bake
from gaits.loading.sampling import read_table
from gaits.table import SPEEDS, GaitTable, LegChannel, RootChannel
from puppets import disk_cache
from puppets.skeleton import Puppet

KEPT = 128


table_of = lru_cache(maxsize=16)(read_table)


@lru_cache(maxsize=64)
def baked(puppet: Puppet, gait: str | None = None) -> GaitTable:
    """The puppet's table, ready to pose it in `gait`, or in any. Fitting is put off until now, as it takes a moment."""
    table = table_of(puppet)
    for number, variant in enumerate(table.variants):
        if gait in (None, variant.name) and number not in table.baked:
            _bake_or_read(table, number)
            table.baked.add(number)
    return table


@cache
def _edition() -> list[object]:
    """It changes with any of the code that a fit could depend on."""
    folders = Path(__file__).parent, Path(puppets.__file__).parent
    files = [path.stat() for folder in folders for path in sorted(folder.rglob("*.py"))]
    return [np.__version__, *((each.st_size, each.st_mtime_ns) for each in files)]


def _bake_or_read(table: GaitTable, variant: int) -> None:
    """As `bake.bake`."""
    rows, puppet = slice(variant * SPEEDS, (variant + 1) * SPEEDS), table.anatomy.puppet
    gait = table.params[rows], table.feet[rows], table.body[rows], table.legs[rows], table.channels, table.reflexes
    build = puppet.parents, puppet.places, puppet.limits, puppet.masses, puppet.centres, puppet.bases[0], puppet.legs
    path = disk_cache.path_for("gait", [_edition(), table.variants[variant], *gait, *build])
    written = {"trunk": table.body[rows, :, : len(RootChannel)], "draw": table.legs[rows, :, :, LegChannel.DRAW]}
    if (found := disk_cache.read(path, written)) is None:
        bake.bake(table, variant)
        disk_cache.write(path, written, KEPT)
    else:
        for name, view in written.items():
            view[...] = found[name]
