"""Remembering what depends only on an animal's pace, which is mostly the same from one step to the next."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from puppets.rotations import FEW

KEPT = 32  # results of each function
Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """`functools.cache` for a pure `function(owner, array, ...)`, with arrays compared by value.

    Callers share the results, and must not change them. From `FEW` actors some row is always new, so none is kept.
    """
    results: dict[tuple[Any, ...], Any] = {}

    @wraps(function)
    def call(owner: Any, first: Any, *rest: Any) -> Any:
        if len(first) >= FEW:
            return function(owner, first, *rest)
        key = owner, first.shape, first.tobytes(), *[x.tobytes() if type(x) is np.ndarray else x for x in rest]
        found = results.get(key)
        if found is None:
            if len(results) >= KEPT:
                results.clear()
            found = results[key] = function(owner, first, *rest)
        return found

    return cast(Function, call)
