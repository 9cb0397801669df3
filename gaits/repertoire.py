"""Which gaits a puppet has, and which one a speed calls for."""

from __future__ import annotations

import math
from functools import lru_cache
from numbers import Real

from gaits.keeping import fit
from gaits.reading import read_table
from gaits.table import Table, Variant
from puppets import checks, errors
from puppets.errors import GambolError
from puppets.loading import PuppetLike, as_puppet
from puppets.puppet import GRAVITY, Puppet


def can_walk(puppet: Puppet) -> bool:
    return puppet.gaits is not None and bool(puppet.legs)


table_of = lru_cache(maxsize=16)(read_table)


def fitted(puppet: Puppet, gait: str | None = None) -> Table:
    """The puppet's table, ready to pose it in `gait`, or in any. Fitting is put off until now, as it takes a moment."""
    table = table_of(puppet)
    for number, variant in enumerate(table.variants):
        if gait in (None, variant.name) and number not in table.fitted:
            fit(table, number)
            table.fitted.add(number)
    return table


def _gaits(puppet: PuppetLike) -> dict[str, Variant]:
    puppet = as_puppet(puppet)
    variants = table_of(puppet).variants if can_walk(puppet) else (Variant("stand", None, 0, 0, 0, 0, 0, 1),)
    return {variant.name: variant for variant in sorted(variants, key=lambda variant: variant.enter is None)}


def ranges(puppet: PuppetLike) -> dict[str, tuple[float, float]]:
    """Each gait's slowest and fastest speed in m/s: the natural gaits in order, then those done on request."""
    return {name: (round(gait.slowest, 3), round(gait.fastest, 3)) for name, gait in _gaits(puppet).items()}


def natural(puppet: PuppetLike) -> list[str]:
    """The gaits that the animal picks by itself, slowest first, from `stand`."""
    return [name for name, gait in _gaits(puppet).items() if gait.enter is not None]


def speed_at_froude(puppet: PuppetLike, froude: float) -> float:
    """The speed at which v²/gh is `froude`, with h the height of the hip."""
    froude = checks.number(froude, "a Froude number", "0 or more", low=0)
    return math.sqrt(froude * GRAVITY * as_puppet(puppet).hip_height)


def choose(puppet: Puppet, speed: float | None, gait: str | None) -> tuple[float, str]:
    """Check a speed and a gait, and fill in whichever is missing; with neither, the usual walk."""
    gaits, ladder = _gaits(puppet), natural(puppet)
    try:
        gait = None if gait is None else errors.choose("gait", gait, gaits)
    except GambolError as error:
        raise GambolError(f"{puppet.name}: {error}") from None
    if speed is None:
        gait = gait or ladder[:2][-1]
        return gaits[gait].usual, gait
    slowest, fastest = ranges(puppet)[gait] if gait else (0.0, ranges(puppet)[ladder[-1]][1])
    is_number = isinstance(speed, Real) and not isinstance(speed, bool)
    if not is_number or not slowest - 1e-3 * bool(slowest) <= speed <= fastest + 1e-3 * bool(fastest):
        whose = f"{puppet.name}'s {gait}" if gait else puppet.name
        got = f"{speed:g}" if is_number else repr(speed)
        raise GambolError(f"the speed of {whose} should be from {slowest:g} to {fastest:g} m/s, not {got}")
    if speed == 0:
        return 0.0, "stand"
    return float(speed), gait or [name for name in ladder if speed >= (gaits[name].enter or 0)][-1]
