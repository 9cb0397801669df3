# A lone module cannot carry py.typed, so a type checker reads viewer.py's names here.

from gambol.cli import main
from gambol.cli.saving import save
from gambol.screens.figure import draw
from gambol.screens.viewing import show
from gambol.stage.show import Show

__all__ = ["Show", "draw", "main", "save", "show"]
