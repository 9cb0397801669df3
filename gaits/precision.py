"""Single precision, in which a large herd is posed nearly twice as fast.

Each animal is posed about an origin of its own, so the error stays near a micrometre however far it has gone.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from gaits.state import Foothold, State
from puppets.skeleton import Puppet

LARGE = 100  # actors
T = TypeVar("T")


def single(value: T) -> T:
    """A copy of an array, or of a tuple or dataclass of them, in single precision. A puppet stays itself."""
    narrowed: Any = value
    if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
        narrowed = value.astype(np.float32 if value.dtype.kind == "f" else np.complex64)
    elif isinstance(value, tuple):
        narrowed = tuple(map(single, value))
    elif is_dataclass(value) and not isinstance(value, Puppet | type):
        narrowed = replace(value, **{field.name: single(getattr(value, field.name)) for field in fields(value)})
    return narrowed


def about_each(state: State) -> State:
    """The state in single precision, with each animal over its origin and within a turn of +Z."""
    turns = 2 * np.pi * np.rint(state.heading / (2 * np.pi))
    origin = np.zeros((len(turns), 1, len(Foothold)), order="F")
    origin[:, 0, Foothold.X], origin[:, 0, Foothold.Z], origin[:, 0, Foothold.YAW] = (
        state.place.imag,
        state.place.real,
        turns,
    )
    moved = replace(
        state,
        place=0 * state.place,
        heading=state.heading - turns,
        prints=state.prints - origin,
        targets=state.targets - origin,
    )
    return single(moved)
