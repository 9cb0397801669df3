"""Playing in a notebook's cell: the one-file page in an iframe, so that a saved notebook needs no kernel."""

from __future__ import annotations

import html
import sys
from typing import Any


def is_running() -> bool:
    """Whether this is a notebook's kernel. Spyder's console has a kernel too, but cannot show a page."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and "spyder_kernels" not in sys.modules


def show(what: Any, *, equal_size: bool | None = None, beside_sketch: bool = False, **settings: Any) -> None:
    """`viewer.show` in a notebook: it returns as soon as the cell has its page."""
    sys.modules["IPython.display"].display({"text/html": output(what, **settings)}, raw=True)


def output(what: Any, **settings: Any) -> str:
    """The HTML for an object that ends a cell."""
    from gambol.screens.lesson import saving

    return f'<iframe srcdoc="{html.escape(saving.html(what, **settings))}"></iframe>'
