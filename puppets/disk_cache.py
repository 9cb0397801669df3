"""Arrays kept on disk, under names made from all that they depend on. It only saves time, so no fault is an error."""

from __future__ import annotations

import hashlib
import os
import uuid
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from puppets.rotations import Array


@cache
def edition(package: Path) -> list[object]:
    """It changes with any of the code in that folder."""
    files = [path.stat() for path in sorted(package.rglob("*.py"))]
    return [np.__version__, *((each.st_size, each.st_mtime_ns) for each in files)]


def path_for(kind: str, causes: Iterable[object]) -> Path:
    """`causes` are arrays, and things whose `repr` says all about them. This package's code is always one."""
    digest = hashlib.sha256()
    for each in (edition(Path(__file__).parent), *causes):
        digest.update(each.tobytes() if isinstance(each, np.ndarray) else repr(each).encode())
    folder = os.environ.get("GAMBOL_CACHE") or platformdirs.user_cache_dir("gambol", appauthor=False)
    return Path(folder) / f"{kind}-{digest.hexdigest()[:32]}.npz"


def read(path: Path, names: Iterable[str]) -> dict[str, Array] | None:
    """None if the file is missing or damaged, which the archive's checksums show."""
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip() is not None:
                return None
        with suppress(OSError):
            os.utime(path)  # what is in use is the last to be dropped
        with np.load(path) as arrays:
            return {name: arrays[name] for name in names}
    except Exception:  # zipfile and numpy raise half a dozen kinds, by where the damage lies
        return None


def write(path: Path, arrays: Mapping[str, Array], kept: int) -> None:
    """Save them whole or not at all, and drop all but the `kept` files of their kind that were last used."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                np.savez(file, **arrays)  # type: ignore[arg-type]
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        ours = path.parent.glob(f"{path.name.partition('-')[0]}-{'[0-9a-f]' * 32}.npz")
        for old in sorted(ours, key=lambda other: other.stat().st_mtime)[:-kept]:
            old.unlink()
