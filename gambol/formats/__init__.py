"""Motion files. Each format is a module named after its suffix; `scale` is the file's units to the metre.

A format that holds bodies has `write_all(ensemble, path, scale)`, and a `LIMIT` on joints times frames. The others
have `write(take, path, scale)`, and `write_recording(file, path)` for a BVH file's own skeleton and channels.
"""

from __future__ import annotations

import importlib
import math
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gambol.formats.bvh_file import Recording
    from gambol.model.takes import Take

WRITTEN = (".bvh", ".glb", ".x3d", ".csv", ".bap")
RECORDED = (".bvh", ".bap")  # those that are read as motion
BAP_FPS = 25
WITH_BODIES = (".glb", ".x3d")
UNITS = {"m": 1.0, "cm": 100.0}  # to the metre
# BVH has no word for units, and other readers refuse a comment. So how we spell the root's zero OFFSET says them.
BVH_ZERO_OFFSETS = {"m": "0.0 0.00 0.000", "cm": "0.000 0.00 0.0"}


def bvh_root_offset(scale: float) -> str:
    """The root's line in a BVH file with `scale` units to the metre. It says the units if they are of `UNITS`."""
    zeros = (BVH_ZERO_OFFSETS[name] for name, known in UNITS.items() if math.isclose(scale, known))
    return f"OFFSET {next(zeros, '0.0 0.0 0.0')}"


def is_bap(path: str | Path | None) -> bool:
    return str(path).lower().endswith(".bap")


def rate(output: Path | None, asked: float | None, usual: float) -> float:
    """The frames a second at which to write `output`."""
    from puppets import GambolError  # not at the top, as `gambol --help` loads no numpy

    if not is_bap(output):
        return asked or usual
    if asked not in (None, BAP_FPS):
        raise GambolError(f"a .bap file always has {BAP_FPS} frames a second, so it takes no --fps {asked:g}")
    return BAP_FPS


def read_recording(path: str | Path) -> Recording:
    """A file of one of the `RECORDED` formats."""
    return module(".bap" if is_bap(path) else ".bvh_reading").read(path)


def module(suffix: str) -> ModuleType:
    """The format with this suffix, one of `WRITTEN`."""
    return importlib.import_module(suffix.lower(), __name__)


def writer(suffix: str) -> Callable[[Take, Path, float], None]:
    """What writes a take in the format with this suffix, one of `WRITTEN`."""
    form = module(suffix)
    if suffix.lower() not in WITH_BODIES:
        return form.write
    from gambol.formats.ensemble import of_takes

    return lambda take, path, scale: form.write_all(of_takes([take], form.LIMIT), path, scale)
