"""Some rows of a herd's arrays, so that a few members can be posed without the rest."""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from gaits.styles.bound_style import BoundStyle
from gaits.table import GaitTable
from puppets.rotations import Array

T = TypeVar("T")


def rows_of(value: T, who: Array) -> T:
    """The rows `who` of an array, or of each array in a dataclass. The actors stay innermost in memory."""
    some: Any = value
    if isinstance(value, np.ndarray):
        some = value.T.take(who, axis=-1).T if value.flags.f_contiguous else np.asfortranarray(value[who])
    elif is_dataclass(value) and not isinstance(value, type):
        some = replace(value, **{field.name: rows_of(getattr(value, field.name), who) for field in fields(value)})
    return some


def style_of(style: BoundStyle | None, who: Array) -> BoundStyle | None:
    """The style of the actors `who`. One that has a single row is everyone's."""
    if style is None or len(style.rate) == 1:
        return style
    own = {name: rows_of(getattr(style, name), who) for name in ("rate", "steps", "stretch", "strain", "reaching")}
    return replace(style, waves=tuple(replace(wave, parts=rows_of(wave.parts, who)) for wave in style.waves), **own)


def table_of_rows(table: GaitTable, who: Array) -> GaitTable:
    """`table` with the styles and limps of the actors `who` alone."""
    style = style_of(table.bound_style, who)
    limps = tuple(replace(limp, share=limp.share[who]) if len(limp.share) > 1 else limp for limp in table.limps)
    some = replace(table, bound_style=style, limps=limps, fading=rows_of(table.fading, who))
    # What the whole table has worked out is handed on, as it would take longer than the pose.
    vars(some)["turner"] = table.turner
    if style is not None:
        drops = table.style_drops
        vars(some)["wave_peaks"] = dict(zip(style.waves, table.wave_peaks.values(), strict=True))
        vars(some)["style_drops"] = drops[who] if len(drops) > 1 else drops
    return some
