"""Finding a file whose name was typed in the other Unicode form."""

from __future__ import annotations

import os
import unicodedata
from contextlib import suppress
from pathlib import Path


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
