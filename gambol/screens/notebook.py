"""Playing in a notebook's cell. The output holds all that it needs, so a saved notebook plays with no kernel."""

from __future__ import annotations

import sys
import traceback
from typing import Any

from gaits import Stride
from gambol.stage import script
from puppets import GambolError


def is_running() -> bool:
    """Whether this is a notebook's kernel. Spyder's console has a kernel too, but cannot show a page."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and "spyder_kernels" not in sys.modules


def show(what: Any, **keywords: Any) -> None:
    """`viewer.show` in a notebook: it returns as soon as the cell has its page."""
    from gambol.screens.lesson import cell

    sys.modules["IPython.display"].display(cell.outputs(what, **keywords), raw=True)


def output(what: object) -> str:
    """The HTML for an object that ends a cell. The cell's own code has run well, so a fault here is only a line."""
    from gambol.screens.lesson import cell

    try:
        if isinstance(what, Stride):
            from gambol.screens.charts import footfalls

            return footfalls.html(what)
        return cell.outputs(what)["text/html"]
    except GambolError as error:
        return cell.line(f"Cannot show {what!r}: {error}")
    except script.ScriptFailure as failure:
        cause = failure.__cause__ or failure
        calls = [call for call in traceback.extract_tb(cause.__traceback__) if call.filename != script.__file__]
        where = f" (line {calls[0].lineno}, in {calls[0].name})" if calls else ""
        return cell.line(f"Cannot show {what!r}: {type(cause).__name__}: {cause}{where}")
