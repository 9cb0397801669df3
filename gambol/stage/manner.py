"""How an actor goes, apart from its pace: its style, lead, circle and lameness, and its rider's seat."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import Any

import gaits
import puppets
from gaits import lameness
from gaits.bake_cache import table_of
from gaits.strides import can_walk, choose
from gaits.styles.pacing import paced
from gambol.model.body_plan import is_person
from gambol.model.commands import Command
from gambol.model.herd_spec import Instincts
from gambol.model.settings import AUTO, OF_RIDERS, SOUND, Settings, from_keywords
from gambol.model.show import ActorSpec
from puppets import GambolError, Puppet

OF_LEGS = ("style", "lead", "lame", "grade")  # given to a rider, these go to his mount
MANNER = (*OF_LEGS, *OF_RIDERS)  # they change at once, whatever else the actor is doing
RIDER = "rider"  # the name of the actor whom that setting adds
SPARE = 1.02  # times the tightest circle: the least on which an animal has some steering left to hold its line
SLOWING, SLOWEST = 0.95, 0.25  # the shares of its speed that an animal tries next for a circle, and at the least

SpeedAndGait = tuple[float | None, str | None]
Blame = Callable[[str], AbstractContextManager[Any]]


def asked_by(command: Command) -> dict[str, Any]:
    """The manner that `command` asks for, parsed."""
    return from_keywords({name: getattr(command, name) for name in MANNER})


def for_legs(name: str, puppet: Puppet, asked: Settings, lame: str = SOUND, blame: Blame = nullcontext) -> Settings:
    """What of `asked` concerns the legs of the actor `name`, checked. Until now it has been `lame` in that leg."""
    found = {key: asked[key] for key in (*OF_LEGS, "circle") if key in asked}
    with blame("lame"):
        if found.get("lame", SOUND) != SOUND:
            found["lame"] = lameness.leg_named(puppet, found["lame"])
    with blame("grade"):
        if "grade" in found and found.get("lame", lame) == SOUND:
            raise GambolError(f"a grade says how lame it is, and {name} is sound; give 'lame' a leg as well")
    with blame("lead"):
        if found.get("lead", AUTO) != AUTO and not has_lead(puppet):
            raise GambolError(f"{name} has no gait with a lead, such as a canter")
    for key in ("circle", "route", "lame"):
        with blame(key):
            if asked.get(key) and asked[key] != SOUND and not can_walk(puppet):
                raise GambolError(f"{name} has no gaits, so it takes no {key!r}")
    return found


def for_gaits(settings: Settings) -> dict[str, Any]:
    """`settings` as the keywords of `gaits.stride` or `gaits.Walker`."""
    return {key: settings[key] for key in OF_LEGS if settings.get(key) not in (None, AUTO, SOUND)}


def style_of(given: Any) -> gaits.Style | None:
    style = None if given is None else gaits.styles.load(given)
    return None if style == gaits.Style() else style


@lru_cache(maxsize=64)
def has_lead(puppet: Puppet) -> bool:
    return can_walk(puppet) and any(variant.lead for variant in table_of(puppet).variants)


def on_circle(spec: ActorSpec, speed: float | None, gait: str | None, size: float = 1.0) -> SpeedAndGait:
    """That speed and gait in the style of `spec`, and on any circle of its. The actor is `size` times its puppet.

    With no speed asked for, it slows within its gait as far as the circle needs.
    """
    styled = paced(spec.puppet, speed, gait, spec.style)
    if speed is not None or not spec.circle:
        return styled
    return _fitted(spec.puppet, abs(spec.circle) / size, *styled, may_slow=True)[:2]


def check_circle(spec: ActorSpec, speed: float | None, gait: str | None, size: float = 1.0) -> None:
    """Refuse a circle that is too tight for that pace."""
    if not (across := abs(spec.circle)):
        return
    found, name, least = _fitted(spec.puppet, across / size, *on_circle(spec, speed, gait, size), may_slow=False)
    if least * size > across:
        pace = f"{name} at {found:.3g} m/s" if speed else f"slowest {name}"
        raise GambolError(
            f"a circle of {across:g} m is too tight for {spec.name}'s {pace}, "
            f"which needs {math.ceil(least * size * 10) / 10:g} m; go slower or wider"
        )


@lru_cache(maxsize=256)
def _fitted(
    puppet: Puppet, across: float, speed: float | None, gait: str | None, may_slow: bool
) -> tuple[float, str, float]:
    """A speed, its gait, and the metres across the tightest circle that they allow."""
    speed, gait = choose(puppet, speed, gait)
    slowest = max(gaits.ranges(puppet)[gait][0], SLOWEST * speed) if may_slow else speed
    while (least := _tightest(puppet, speed, gait)) > across and speed > slowest:
        speed = max(round(speed * min(SLOWING, math.sqrt(across / least)), 3), slowest)
    return speed, gait, least


def _tightest(puppet: Puppet, speed: float, gait: str) -> float:
    return SPARE * 2 * speed / math.radians(gaits.Walker(puppet, speed, gait).sharpest[0]) if speed else 0.0


def is_steerable(role: ActorSpec) -> bool:
    return role.breed is None and role.instincts == Instincts()


def refuse_unsteerable(role: ActorSpec, key: str) -> None:
    if not is_steerable(role):
        raise GambolError(f"{role.name} {'is a herd' if role.breed else 'finds its own way'}, and takes no {key!r}")


def rider_for(mount: ActorSpec, taken: Collection[str]) -> ActorSpec:
    """A human in the saddle of `mount`, with a name that is not `taken`."""
    if mount.breed:
        raise GambolError(f"{mount.name} is a herd, and takes no rider")
    if mount.plays:
        raise GambolError(f"{mount.name} only plays its file, and carries nobody")
    if not mount.puppet.seats:
        raise GambolError(f"{mount.name} cannot be ridden: {mount.puppet.name} has no seat")
    human, names = puppets.load("human"), (RIDER, *(f"{RIDER}{number + 2}" for number in range(len(taken))))
    name = next(name for name in names if name not in taken)
    return ActorSpec(name, human, human.colour, rides=mount.name, life=mount.life)


def seated(roles: Collection[ActorSpec], mount: str | None, asked: Settings) -> list[ActorSpec]:
    """`roles`, with the seat and diagonal of `asked` for whoever rides `mount`, or with None for all who may ride."""
    given = {key: asked[key] for key in OF_RIDERS if key in asked}
    riders = [role for role in roles if (role.rides == mount if mount else may_ride(role, roles))]
    if given and not riders:
        hint = f"give {mount} rider = true" if mount else "add --rider"
        raise GambolError(f"a {min(given)} is a rider's, and there is none; {hint}")
    return [replace(role, **given) if role in riders else role for role in roles]


def may_ride(role: ActorSpec, roles: Collection[ActorSpec]) -> bool:
    return is_person(role.puppet) and not role.plays and any(each.puppet.seats for each in roles if each is not role)
