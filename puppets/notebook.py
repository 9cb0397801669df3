"""What lets a notebook show one of our objects when it ends a cell."""

from __future__ import annotations


class ShownInNotebook:
    def _repr_html_(self) -> str:
        """Jupyter asks for this. The screens are a higher layer, which pyproject.toml names."""
        from importlib.metadata import entry_points

        return entry_points(group="puppets.screens")["notebook"].load()(self)
