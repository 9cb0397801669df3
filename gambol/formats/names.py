"""Numbering repeated names, as every format needs its own to be distinct."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import count


def distinct(wanted: Iterable[str], taken: set[str] | None = None, as_read: Callable[[str], str] = str) -> list[str]:
    """The second `Knee` becomes `Knee_2`, or the next such name that is free. The names are added to `taken`.

    `as_read` gives a name as the file's reader sees it, if that tells fewer names apart than we do.
    """
    names, repeats, taken = list(wanted), [], set() if taken is None else taken
    for place, name in enumerate(names):
        if as_read(name) in taken:
            repeats.append(place)
        taken.add(as_read(name))
    for place in repeats:
        names[place] = next(name for n in count(2) if as_read(name := f"{names[place]}_{n}") not in taken)
        taken.add(as_read(names[place]))
    return names
