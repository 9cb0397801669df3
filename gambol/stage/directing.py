"""Settings from a command line or a program, applied to the actors of a show."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from numbers import Real
from typing import Any

import gaits
from gambol.model.settings import Settings, fields_of
from gambol.model.show import ActorSpec, Show, gait_named, top_speed
from gambol.stage.steering.entries import counted
from puppets import GambolError, Puppet

PACE = ("speed", "froude", "gait")


def pace(
    puppet: Puppet, settings: Settings, blame: Callable[[str], AbstractContextManager[Any]] = nullcontext
) -> dict[str, Any]:
    """The `speed` and `gait` that `settings` ask of `puppet`, checked; empty if they ask for neither.

    `blame` takes the name of a setting, and says where it stood before any fault in it.
    """
    speed, froude, gait = map(settings.get, PACE)
    if speed is None and froude is None and gait is None:
        return {}
    with blame("gait"):
        gaits.stride(puppet, None, gait := gait_named(puppet, gait))
    with blame("speed" if froude is None else "froude"):
        if froude is not None:
            if speed is not None:
                raise GambolError("give a speed or a Froude number, not both")
            speed = gaits.speed_at_froude(puppet, froude)
        is_number = isinstance(speed, Real) and not isinstance(speed, bool)
        if speed is not None and not (is_number and abs(speed) < 1e6):
            low, high = gaits.ranges(puppet)[gait] if gait else (0, top_speed(puppet))
            limits = f"from {low:g} to {high:g} m/s for the {puppet.name}" + f"'s {gait}" * bool(gait)
            raise GambolError(f"the speed should be a number {limits}, not {speed!r:.60}")
        gaits.stride(puppet, speed, gait)
    return {"speed": speed, "gait": gait}


def directed(show: Show, settings: Settings) -> Show:
    """`show` with `settings` for every actor. A rider shows a style once he is on foot."""
    show = _paced(counted(show, settings.get("count")), settings)
    changes = {name: value for name, value in fields_of(ActorSpec, settings).items() if name not in PACE}
    of_herds: dict[str, Any] = {}
    if "style" in settings:
        changes["style"] = gaits.styles.load(settings["style"])
        of_herds["styles"] = (changes["style"],)
    if "colour" in settings:
        changes["colour"], of_herds["coats"] = settings["colour"][0], settings["colour"]
    roles = (replace(role, breed=role.breed and replace(role.breed, **of_herds), **changes) for role in show.roles)
    return replace(show, roles=tuple(roles))


def _paced(show: Show, settings: Settings) -> Show:
    """`show` with another first speed or gait for those who start out moving, or if none does, for all on foot."""
    if not (asked := settings.keys() & PACE):
        return show
    on_foot = [role for role in show.roles if role.rides is None and role.plays is None]
    if not on_foot:
        raise GambolError(f"every actor of {show.title} plays a file, so none takes a speed or a gait")
    changed = {}
    for role in [role for role in on_foot if gaits.stride(role.puppet, role.speed, role.gait).speed] or on_foot:
        try:
            changed[role.name] = replace(role, **pace(role.puppet, settings))
        except GambolError as error:
            named = role.name in str(error) or len(show.roles) == 1
            raise GambolError(str(error) if named else f"{role.name}: {error}") from None
    if show.together and asked == {"gait"}:
        # A gait alone would give each its own usual speed; they keep together if one speed suits them all.
        usual = [gaits.stride(role.puppet, None, role.gait) for role in changed.values()]
        slowest, fastest = zip(*(gaits.ranges(each.puppet)[each.gait] for each in usual), strict=True)
        if max(slowest) <= min(fastest):
            common = min(max(sum(each.speed for each in usual) / len(usual), *slowest), *fastest)
            changed = {name: replace(role, speed=common) for name, role in changed.items()}
    return replace(show, roles=tuple(changed.get(role.name, role) for role in show.roles), by_froude="froude" in asked)
