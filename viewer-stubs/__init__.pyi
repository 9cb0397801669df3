# A lone module cannot carry py.typed, so a type checker reads viewer.py's names here.

from gambol.cli import main
from gambol.cli.saving import save
from gambol.screens.viewing import show

__all__ = ["main", "save", "show"]
