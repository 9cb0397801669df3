"""Gambol's short entry point: `uv run viewer.py`, or `import viewer` for `viewer.show`."""

from gambol.cli import main
from gambol.cli.saving import save
from gambol.screens.figure import draw
from gambol.screens.viewing import show
from gambol.stage.show import Show

__all__ = ["Show", "draw", "main", "save", "show"]

if __name__ == "__main__":
    main()
