"""A style's values, and how those for a build, a side and a leg override one another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from numbers import Real
from typing import Any

from gaits.styles.controls import CONTROLS, UPPER_BODY
from puppets import checks
from puppets.checks import choose
from puppets.errors import GambolError, unknown
from puppets.leg_names import unsided
from puppets.loading.build import PuppetLike, as_puppet
from puppets.skeleton import Puppet
from puppets.text import match

BOTH = ""
PAIRS = ("fore", "middle", "hind")  # the front pair of legs, any between, and the back one, whatever they are called
LEGS = {  # by build; a quadruped here has four legs or more
    "biped": ("left", "right"),
    "quadruped": tuple(f"{side}_{pair}" for pair in PAIRS for side in ("left", "right")),
}
SIDES = (BOTH, *LEGS["biped"], *PAIRS, *LEGS["quadruped"])
OWN_NAME = re.compile(r"(left|right|pair)_[\w-]+")  # a leg or a pair by what its puppet calls it: `left_2`, `pair_2`
NEEDLESS_PAIR = re.compile(rf"\bpair_(?=({'|'.join(PAIRS)})$)")  # `pair_hind` is `hind`
SCOPES = tuple(f"{build}.{side}".strip(".") for build in ("", *LEGS) for side in SIDES)
PACE = ("gait", "speed", "speed_scale")
LARGEST = 1e6

Values = dict[tuple[str, str], float]


def build_of(puppet: Puppet) -> str:
    return "quadruped" if len(puppet.legs) > 2 else "biped"


def is_scope(scope: object) -> bool:
    """Whether it names a build, a side, a pair or a leg."""
    if not isinstance(scope, str):
        return False
    build, _, side = scope.rpartition(".")
    return scope in SCOPES or (build in ("", *LEGS) and bool(OWN_NAME.fullmatch(side)))


@lru_cache(maxsize=256)
def pair_scope(leg: str) -> str:
    """What a style calls the pair that `leg` is in: `hind` for `left_hind`, and `pair_2` for `left_2`."""
    pair = unsided(leg)
    return pair if pair in (BOTH, *PAIRS) else f"pair_{pair}"


def legs_of(puppet: Puppet) -> tuple[str, ...]:
    """What a style calls each leg: its own name if that has a side, or else `left_1` and so on from the front."""
    names = {}
    for number, legs in enumerate(puppet.girdles, 1):
        for leg in legs:
            own, side = puppet.legs[leg].name, "left" if puppet.places[puppet.legs[leg].toe, 0] > 0 else "right"
            if build_of(puppet) == "biped":
                names[leg] = side
            else:
                names[leg] = own if OWN_NAME.fullmatch(own) else f"{side}_{number}"
    return tuple(names[leg] for leg in range(len(names)))


def fault_in(side: str, key: str, value: object) -> str | None:
    """Why that cannot be among a style's values."""
    if key not in CONTROLS:
        return unknown("control", key, CONTROLS)
    if not is_scope(side):
        return unknown("side", side, SCOPES[1:])
    if not CONTROLS[key].sided and side not in (BOTH, *LEGS):
        return f"all legs share one {key}, so it cannot be given for a side"
    if isinstance(value, bool) or not isinstance(value, Real) or not -LARGEST <= value <= LARGEST:  # type: ignore[operator]
        return f"should be a number within ±{LARGEST:,.0f}, not {value!r:.40}"
    return None


def pace_fault(key: str, value: object) -> str | None:
    """Why that cannot be a style's `speed`, `speed_scale` or `gait`."""
    if key == "gait":
        is_name = isinstance(value, str) and value.strip() and value.isprintable()
        return None if is_name else f"should be a gait's name, not {value!r:.40}"
    if fault_in(BOTH, "cadence", value) or value < 0:  # type: ignore[operator]
        unit = "of m/s" if key == "speed" else "of times the usual speed"
        return f"should be a number {unit}, from 0 to {LARGEST:,.0f}, not {value!r:.40}"
    return None


@dataclass(frozen=True)
class Style:
    """The controls that are not at rest, by side and key. The value for the narrowest side that fits wins.

    A side may be, or start with, a build, as in `quadruped.left`. For a puppet of that build it replaces the plain one.
    A key alone, as in `Style({"cadence": 1.2})`, is for every side.
    """

    values: Mapping[Any, float] = field(default_factory=dict)
    stretch: bool = False  # legs lengthen to reach, where otherwise the body would come down to them
    name: str = field(default="natural", compare=False)
    about: str = field(default="", compare=False)
    speed: float | None = None  # m/s, when none is asked for
    gait: str | None = None  # likewise
    speed_scale: float = 1.0  # times a gait's usual speed, when there is no other
    by_gait: Mapping[str, Style] = field(default_factory=dict)  # what is added in that gait alone

    def __post_init__(self) -> None:
        if not isinstance(self.values, Mapping):
            raise checks.refusal("a style's values", 'a dict such as {"cadence": 1.2}', self.values)
        by_side = {at if isinstance(at, tuple) and len(at) == 2 else (BOTH, at): v for at, v in self.values.items()}
        for (side, key), value in by_side.items():
            if cause := fault_in(side, key, value):
                raise GambolError(f"style {self.name}, {f'{side} {key}'.strip()}: {cause}")
        plain = {(NEEDLESS_PAIR.sub("", side), key): value for (side, key), value in by_side.items()}
        object.__setattr__(self, "values", plain)
        for key in PACE:
            value = getattr(self, key)
            if (value is not None or key == "speed_scale") and (cause := pace_fault(key, value)):
                raise GambolError(f"style {self.name}, {key}: {cause}")
        if not isinstance(self.by_gait, Mapping) or not all(
            isinstance(gait, str) and isinstance(own, Style) and not own.by_gait for gait, own in self.by_gait.items()
        ):
            raise checks.refusal("a style's by_gait", 'a dict such as {"trot": Style({"cadence": 1.2})}', self.by_gait)

    def __hash__(self) -> int:
        return hash((frozenset(self.values.items()), self.stretch))

    def value(self, key: str, leg: str = BOTH) -> float:
        """The control `key` as it bears on the leg or side called `leg`.

        A biped's `left` also takes what is said of one left leg of a quadruped, so a lame horse's style is a limp.
        """
        key = key if key in CONTROLS else choose("control", key, CONTROLS)
        side, _, pair = leg.partition("_")
        for each in (leg, side, pair_scope(leg), BOTH) if pair else (leg, f"{leg}_hind", f"{leg}_fore", BOTH):
            if (each, key) in self.values:
                return self.values[each, key]
        return CONTROLS[key].rest

    def built(self, build: str) -> Style:
        """With plain sides only, as it bears on a `biped` or a `quadruped`."""
        plain = {at: value for at, value in self.values.items() if not at[0].startswith(tuple(LEGS))}
        if len(plain) == len(self.values):
            return self
        own = {(side[len(build) + 1 :], key): v for (side, key), v in self.values.items() if side.startswith(build)}
        return replace(self, values=plain | own)

    def only_in(self, gait: str) -> Style | None:
        """What it adds in that gait alone."""
        name = match(gait, self.by_gait)
        return None if name is None else self.by_gait[name]

    def on(self, puppet: PuppetLike) -> Style:
        """The same for `puppet` alone, by the names of its own legs and in the fewest values."""
        puppet = as_puppet(puppet)
        style, legs = self.built(build_of(puppet)), legs_of(puppet) or LEGS["biped"]
        if puppet.arms:  # a centaur is a biped from the waist up
            upper = {at: v for at, v in self.built("biped").values.items() if CONTROLS[at[1]].group in UPPER_BODY}
            lower = {at: v for at, v in style.values.items() if CONTROLS[at[1]].group not in UPPER_BODY}
            style = replace(style, values=upper | lower)
        known = dict.fromkeys([*SIDES[1:], *legs, *map(pair_scope, legs)])
        for side, _ in style.values:
            if side and side not in known:
                raise GambolError(f"style {self.name} does not fit {puppet.name}: {unknown('leg', side, known)}")
        style = replace(style, values=_by_own_names(style.values, puppet))
        by_gait = {gait: replace(own, name=self.name).on(puppet) for gait, own in self.by_gait.items()}
        return replace(self, values=condensed(style.keys, legs, style.value), by_gait=by_gait)

    @property
    def named_legs(self) -> list[str]:
        """The legs that it speaks of by names of a puppet's own, with the other of each one's pair."""
        scopes = (side.rpartition(".")[2] for side, _ in self.values if side not in SCOPES)
        pairs = dict.fromkeys(scope.partition("_")[2] for scope in scopes)
        return [f"{side}_{pair}" for pair in pairs for side in LEGS["biped"]]

    @property
    def keys(self) -> list[str]:
        """The controls that it has a value for, in their usual order."""
        used = {key for _, key in self.values}
        return [key for key in CONTROLS if key in used]

    @property
    def at_rest(self) -> bool:
        """At any one speed, it moves as nature does."""
        styles = (self, *self.by_gait.values())
        return all(value == CONTROLS[key].rest for style in styles for (_, key), value in style.values.items())


def _by_own_names(values: Mapping[Any, float], puppet: Puppet) -> Values:
    """`values`, with those for the fore, middle and hind legs repeated under the names that `puppet` gives them."""
    legs, pairs, found = legs_of(puppet), puppet.girdles, Values()
    for number, pair in enumerate(pairs if build_of(puppet) == "quadruped" else ()):
        place = "fore" if number == 0 else "hind" if number == len(pairs) - 1 else "middle"
        for own in (legs[leg] for leg in pair):
            renamed = {place: pair_scope(own), f"{own.partition('_')[0]}_{place}": own}
            found |= {(renamed[side], key): value for (side, key), value in values.items() if side in renamed}
    return found | dict(values)


def condensed(keys: Sequence[str], legs: Sequence[str], value: Callable[[str, str], float]) -> Values:
    """Few values that give `value(key, leg)` on each of `legs`. None is kept that the rest value would do for."""
    found: Values = {}
    sides = dict.fromkeys([*LEGS["biped"], *filter(None, map(pair_scope, legs)), *legs])
    for key in keys:
        rest, wanted = CONTROLS[key].rest, {leg: value(key, leg) for leg in legs}
        usual, count = Counter(wanted.values()).most_common(1)[0]
        usual = usual if 2 * count > len(legs) else rest
        found |= {(BOTH, key): usual} if usual != rest else {}
        odd = {leg: each for leg, each in wanted.items() if each != usual}
        for side in sides if odd else ():
            members = [leg for leg in legs if side in (leg, leg.partition("_")[0], pair_scope(leg))]
            if members and all(leg in odd and odd[leg] == odd[members[0]] for leg in members):
                found[side, key] = odd[members[0]]
                odd = {leg: each for leg, each in odd.items() if leg not in members}
    return found
