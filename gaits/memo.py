"""Remembering what depends only on an animal's pace, which is mostly the same from one step to the next."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from puppets.rotations import FEW

KEPT = 256  # results in all; then they are dropped, so that no table that is out of use stays in memory
Function = TypeVar("Function", bound=Callable[..., Any])
_results: dict[tuple[Any, ...], Any] = {}


def remembered(function: Function) -> Function:
    """`functools.cache` for a pure `function(owner, array, ...)`, with arrays compared by value.

    Callers share the results, and must not change them. From `FEW` actors some row is always new, so none is kept.
    """

    @wraps(function)
    def call(owner: Any, first: Any, *rest: Any) -> Any:
        if len(first) >= FEW:
            return function(owner, first, *rest)
        key = call, owner, first.shape, *[x.tobytes() if type(x) is np.ndarray else x for x in (first, *rest)]
        found = _results.get(key)
        if found is None:
            if len(_results) >= KEPT:
                _results.clear()
            found = _results[key] = function(owner, first, *rest)
        return found

    return cast(Function, call)
