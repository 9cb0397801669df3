"""Runs of True in an array of flags, such as a foot's contacts."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array


def stretches(flags: Array) -> list[slice]:
    """Each run of True."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
