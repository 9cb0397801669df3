"""Finding and reading a user's file."""

from __future__ import annotations

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from puppets import watching
from puppets.errors import GambolError


def on_disk(path: str | Path) -> Path:
    """`path` as the file system spells it, or as given if there is no such file.

    A keyboard types `ë` as one character, and a file from a Mac often has it as `e` and an accent.
    """
    path = Path(path)
    if str(path).isascii() or os.path.lexists(path):
        return path
    folder, wanted = on_disk(path.parent) if path.name else path, unicodedata.normalize("NFC", path.name)
    with suppress(OSError, ValueError):
        for name in sorted(os.listdir(folder)):
            if unicodedata.normalize("NFC", name) == wanted:
                return folder / name
    return folder / path.name


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, if it is at most `limit` bytes. It is noted, to be watched and never overwritten."""
    watching.note(path)
    try:
        with path.open("rb") as file:
            fits = 0 < os.fstat(file.fileno()).st_size <= limit  # a pipe or a device states no size
            raw = file.read(-1 if fits else limit + 1)
    except OSError as error:
        raise GambolError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise GambolError(f"{str(path)!r} is not a file name") from None
    if len(raw) > limit:
        raise GambolError(f"{path}: larger than the limit of {limit:,} bytes")
    return raw
