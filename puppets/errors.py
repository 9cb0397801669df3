"""The one error that a user can cause, and the wording of an unknown name."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class GambolError(ValueError):
    """Bad input. The message is one line, fit to show as it is."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and name the nearest one that is."""
    names = list(known)
    message = f"unknown {kind} {str(name)[:60]!r}"
    if not names:
        return f"{message}; there are none"
    nearest = difflib.get_close_matches(str(name)[:60].lower(), names, n=1, cutoff=0)[0]
    others = f" (known: {', '.join(names)})" if 1 < len(names) <= 12 else ""
    return f"{message}; did you mean {nearest!r}?{others}"
