"""A public call with a misspelt keyword, or with too few or too many arguments, is bad input like any other."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from puppets.errors import GambolError, unknown

Function = TypeVar("Function", bound=Callable[..., Any])


def public(function: Function) -> Function:
    """Raise `GambolError` for arguments that do not fit `function`. A `TypeError` from inside it is left as it is."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except TypeError:
            if cause := _misfit(function, arguments, keywords):
                raise GambolError(cause) from None
            raise

    return cast(Function, call)


def _misfit(function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str | None:
    """Why `function` cannot be called with these, if it cannot."""
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **keywords)
        return None
    except TypeError as error:
        cause = str(error)
    name = function.__qualname__.removesuffix(".__init__")
    taken = [each for each in signature.parameters.values() if each.name != "self"]
    names = [each.name for each in taken if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    strange = [key for key in keywords if key not in names]
    if strange and not any(each.kind is each.VAR_KEYWORD for each in taken):
        return f"{name}: {unknown('keyword', strange[0], names)}"
    forms: dict[object, str] = {inspect.Parameter.KEYWORD_ONLY: "{}=…", inspect.Parameter.VAR_KEYWORD: "key=value, …"}
    return f"{name}({', '.join(forms.get(each.kind, '{}').format(each.name) for each in taken)}): {cause}"
