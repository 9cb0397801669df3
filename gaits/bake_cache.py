"""Baking a gait takes a moment, so it is put off until that gait is wanted, and what it comes to is kept on disk."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

import puppets
from gaits import bake
from gaits.loading.sampling import read_table
from gaits.table import STAND, GaitTable
from puppets import disk_cache
from puppets.rotations import Array
from puppets.skeleton import Puppet

KEPT = 64  # files, of about 2 MB
THREADS = 2  # a bake spends about half its time in numpy, which lets another run meanwhile
BAKED = ("body", "legs", "forces")  # the arrays that a bake changes

table_of = lru_cache(maxsize=16)(read_table)


@lru_cache(maxsize=16)
def baked(puppet: Puppet, gaits: frozenset[str] | None = None) -> GaitTable:
    """The puppet's table with standing and those `gaits`, or all, ready to pose it."""
    keyed = table_of(puppet)
    numbers = [n for n, variant in enumerate(keyed.variants) if n == STAND or gaits is None or variant.name in gaits]
    numbers += [STAND + 1] * (len(numbers) == 1)  # a stand is always left by way of the slowest gait
    with ThreadPoolExecutor(THREADS) as pool:
        rows = list(pool.map(partial(_rows, puppet), numbers))
    body, legs, forces = (np.concatenate([each[name] for each in rows]) for name in BAKED)
    return replace(keyed.part(numbers), body=body, legs=legs, forces=forces)


@lru_cache(maxsize=32)
def _rows(puppet: Puppet, variant: int) -> dict[str, Array]:
    keyed = table_of(puppet).part(sorted({STAND, variant}))
    gait = keyed.params, keyed.feet, keyed.body, keyed.legs, keyed.give, keyed.loads, keyed.channels, keyed.reflexes
    inertias = np.array([joint.inertia for joint in puppet.joints])
    build = puppet.parents, puppet.places, puppet.limits, puppet.masses, puppet.centres, inertias, puppet.bases[0]
    path = disk_cache.path_for("gait", [_edition(), keyed.variants, *gait, *build, puppet.legs])
    if (rows := disk_cache.read(path, BAKED)) is None:
        table = bake.bake(keyed)
        rows = {name: getattr(table, name)[-table.speeds :].copy() for name in BAKED}
        disk_cache.write(path, rows, KEPT)
    return rows


@cache
def _edition() -> list[object]:
    """It changes with any of the code that a bake could depend on."""
    folders = Path(__file__).parent, Path(puppets.__file__).parent
    files = [path.stat() for folder in folders for path in sorted(folder.rglob("*.py"))]
    return [np.__version__, *((each.st_size, each.st_mtime_ns) for each in files)]
