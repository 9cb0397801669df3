"""Settings from a command line or a program, applied to the actors of a show."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import gaits
from gambol.model.settings import Settings, fields_of
from gambol.model.show import ActorSpec, ShowSpec
from gambol.stage import manner
from gambol.stage.lane_shows import on_foot
from gambol.stage.pacing import PACE, Paced, pace, shared, within_reach
from gambol.stage.steering.entries import counted
from puppets import GambolError

CHOSEN = ("lead", "circle", "lame", "grade", "seat", "diagonal")  # these go only to the actors that they suit


def directed(show: ShowSpec, settings: Settings) -> ShowSpec:
    """`show` with `settings` for every actor. A rider shows a style once he is on foot."""
    show = _paced(counted(show, settings.get("count")), settings)
    changes = {name: value for name, value in fields_of(ActorSpec, settings).items() if name not in (*PACE, *CHOSEN)}
    of_herds: dict[str, Any] = {}
    if "style" in settings:
        changes["style"] = gaits.styles.load(settings["style"])
        of_herds["styles"] = (changes["style"],)
    if "colour" in settings:
        changes["colour"], of_herds["coats"] = settings["colour"][0], settings["colour"]
    roles = (replace(role, breed=role.breed and replace(role.breed, **of_herds), **changes) for role in show.roles)
    cast = _with_manner(list(roles), settings)
    cast = manner.seated(_with_riders(cast) if settings.get("rider") else cast, None, settings)
    for role in on_foot(cast):
        manner.check_circle(role, role.speed, role.gait)
    return replace(show, roles=tuple(cast))


def _with_manner(roles: list[ActorSpec], settings: Settings) -> list[ActorSpec]:
    """Each of these settings goes to all on foot who can take it, and is refused only if none can."""
    for keys in (("lead",), ("circle",), ("lame", "grade")):
        if not (asked := {key: settings[key] for key in keys if key in settings}):
            continue
        changed, faults = {}, []
        for role in on_foot(roles):
            try:
                if asked.get("circle"):
                    manner.refuse_unsteerable(role, "circle")
                changed[role.name] = replace(role, **manner.for_legs(role.name, role.puppet, asked, role.lame))
            except GambolError as fault:
                faults.append(fault)
        if not changed:
            raise faults[0] if faults else GambolError(f"every actor plays a file, so none takes --{min(asked)}")
        roles = [changed.get(role.name, role) for role in roles]
    return roles


def _with_riders(roles: list[ActorSpec]) -> list[ActorSpec]:
    """A rider for each that has a seat and nobody in it."""
    walking = on_foot(roles) or roles
    mounts = [role for role in walking if role.puppet.seats and not role.breed and not role.plays]
    for mount in mounts or walking[:1]:  # with none, the first says why not
        if not any(role.rides == mount.name for role in roles):
            roles = [*roles, manner.rider_for(mount, [role.name for role in roles])]
    return roles


def pacers(show: ShowSpec) -> list[ActorSpec]:
    """Whom a pace for the whole show is for: those who start out moving, or if none does, all on foot."""
    roles = on_foot(show.roles)
    return [role for role in roles if role.speed or (role.speed is None and role.gait != "stand")] or roles


def at_pace(show: ShowSpec, paced: Paced) -> ShowSpec:
    """`show` with that first speed and gait, as far as each of its `pacers` can."""
    show = _starting(show, {role.name: within_reach(role.puppet, *paced[:2]) for role in pacers(show)})
    return directed(show, {})  # which checks its circles


def _paced(show: ShowSpec, settings: Settings) -> ShowSpec:
    """`show` with the first speed or gait that `settings` ask for."""
    if not (asked := settings.keys() & PACE):
        return show
    if not (roles := on_foot(show.roles) if show.lanes else pacers(show)):
        raise GambolError(f"every actor of {show.title} plays a file, so none takes a speed or a gait")
    show = replace(show, by_froude="froude" in asked)
    if show.together or show.lanes:
        paces = shared([role.puppet for role in roles], settings)
        return _starting(show, {role.name: paced for role, paced in zip(roles, paces, strict=True)})
    changed = {}
    for role in roles:
        try:
            changed[role.name] = replace(role, **pace(role.puppet, settings))
        except GambolError as error:
            named = role.name in str(error) or len(show.roles) == 1
            raise GambolError(str(error) if named else f"{role.name}: {error}") from None
    return replace(show, roles=tuple(changed.get(role.name, role) for role in show.roles))


def _starting(show: ShowSpec, paces: dict[str, Paced]) -> ShowSpec:
    """A herd takes only the speed, as its members pick their own gaits."""
    roles = list(show.roles)
    for number, role in enumerate(roles):
        if paced := paces.get(role.name):
            roles[number] = replace(role, speed=paced.speed, gait=None if role.breed else paced.gait, note=paced.note)
    return replace(show, roles=tuple(roles))
