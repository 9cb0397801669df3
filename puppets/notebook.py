"""What lets a notebook show one of our objects when it ends a cell."""

from __future__ import annotations

from puppets.higher_layers import provided


class ShownInNotebook:
    def _repr_html_(self) -> str:
        """Jupyter asks for this."""
        return provided("notebook")(self)
