"""The keys of a show file that make actors, herds, instincts and obstacles, and `--count`."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

import gaits
from gaits.strides import can_walk
from gaits.styles.files import NATURAL, blend, find
from gambol.model import school
from gambol.model.herd_spec import Breed, Instincts, free_choice
from gambol.model.obstacles import RADII, Obstacle, Setting
from gambol.model.settings import ACTOR, CUE, MAX_COUNT, given_with
from gambol.model.show import ActorSpec, ShowSpec, top_speed
from gambol.quantities import typed_speed
from gambol.stage.steering.traffic import build_of
from puppets import GambolError, Puppet, colours
from puppets.checks import choose
from puppets.errors import unknown
from puppets.files import Number, Table
from puppets.loading.layers import read_layers
from puppets.text import match

MAX_DISTANCE = 10_000  # metres from the origin
MAX_OBSTACLES = 200
MAX_FENCE = 2000  # metres in all
PURPOSES = ("follows", "chases", "drives")
SCHOOL = "school"
SPANS = ("fence", "jump")  # the kinds of obstacle that have a far end
BREED_KEYS = ("seed", "size", "spacing", "variety", "colours", "graze", "flocks")

Blame = Callable[..., AbstractContextManager[None]]  # puts the file and a place in it before a fault


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _places(value: Any) -> Any:
    return [value] if isinstance(value, list) and value and not isinstance(value[0], list) else value


def _range(value: Any) -> Any:
    return value if isinstance(value, list) else [value, value]


def keys_of(place: str) -> Any:
    """A base class with a key for each setting that a show file may hold. Those not meant for `place` are refused."""
    why = "is an order; give it in a [[cue]]" if place == ACTOR else "lasts the whole show; give it to the [[actor]]"

    def misplaced(value: object) -> None:
        raise ValueError(f"this {why}")

    parsers = {row.name: row.parse if place in row.where else misplaced for row in given_with(ACTOR, CUE)}
    keys: dict[str, Any] = {name: (Annotated[Any, BeforeValidator(parse)], None) for name, parse in parsers.items()}
    return create_model("Keys", __base__=Table, **keys)


Coordinate = Annotated[Number, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]
Place = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]
Names = Annotated[list[str], Field(min_length=1, max_length=100), BeforeValidator(_listed)]
Size = Annotated[Number, Field(ge=0.25, le=4)]


class HerdKeys(Table):
    """Those of an `[[actor]]` that only a herd, or an actor with instincts, has."""

    seed: Annotated[int, Field(strict=True, ge=0)] = 0
    size: Annotated[list[Size], Field(min_length=2, max_length=2), BeforeValidator(_range)] | None = None
    spacing: Annotated[Number, Field(gt=0, le=100)] | None = None
    variety: Annotated[Number, Field(ge=0, le=3)] = 1
    colours: Annotated[dict[str, Names], Field(max_length=4)] = Field(default={})
    graze: dict[str, Number] = Field(default={})
    flocks: Annotated[bool, Field(strict=True)] = True
    follows: str | None = None
    chases: str | None = None
    drives: str | None = None
    goal: Annotated[list[Place], Field(min_length=1, max_length=100), BeforeValidator(_places)] | None = None
    fears: Names | None = None
    wary: Annotated[Number, Field(ge=0.1, le=1000)] | None = None
    flees: Annotated[Number, Field(gt=0), BeforeValidator(typed_speed)] | None = None


class ActorEntry(HerdKeys, keys_of(ACTOR)):  # type: ignore[misc]
    name: Annotated[str, Field(min_length=1, max_length=60)]
    puppet: str | None = None
    at: Place = Field(default=[0, 0])


class ObstacleEntry(Table):
    kind: str = "rock"
    at: Place | None = None
    radius: Annotated[Number, Field(ge=0.1, le=50)] | None = None
    to: Place | None = None


def least_spacing(puppet: Puppet, size: float) -> float:
    """Any closer, and members would start out touching."""
    build = build_of(puppet)
    return math.ceil(size * 2.5 * max(build.length, build.width) * 10) / 10


def breed_of(entry: ActorEntry, puppet: Puppet, show_file: Path, blame: Blame) -> Breed | None:
    """None for a single actor. `blame` takes a key of this entry."""
    lists = ["colour"] * (len(entry.colour or []) > 1) + ["style"] * isinstance(entry.style, list)
    of_herds = [*lists, *(key for key in BREED_KEYS if key in entry.model_fields_set)]
    if (entry.count or 1) == 1 and not of_herds:
        return None
    if entry.count is None:
        with blame(of_herds[0]):
            raise GambolError(f"{'a list' if lists else 'this'} is for a herd; give 'count' as well")
    with blame("count"):
        breed = plain(puppet, entry.count, (min(entry.size), max(entry.size)) if entry.size else Breed.sizes)
    with blame("spacing"):
        least = least_spacing(puppet, breed.sizes[1])
        if entry.spacing is not None and entry.spacing < least:
            raise GambolError(f"should be at least {least:g} m, or a {puppet.name} has no room, not {entry.spacing:g}")
    with blame("style"):
        styles = _styles(entry.style, show_file)
    layers = read_layers(puppet.document) if puppet.document else []
    palette = {name: text for layer in layers for name, text in layer.file.colours.items()}
    dyes, graze = [], []
    for name, choices in entry.colours.items():
        with blame("colours", name):
            own = palette[choose(f"{puppet.name}'s colour", name, palette)]
            dyes.append((colours.parse(own), tuple(map(colours.parse, choices))))
    for name, degrees in entry.graze.items():
        with blame("graze", name):
            graze += [(joint, _stoop(puppet, joint, degrees)) for joint in puppet.sides(name)]
    return replace(
        breed,
        spacing=entry.spacing or breed.spacing,
        seed=entry.seed,
        coats=entry.colour or (),
        dyes=tuple(dyes),
        styles=styles,
        variety=entry.variety,
        graze=tuple(graze),
    )


def _styles(given: Any, show_file: Path) -> tuple[gaits.Style, ...]:
    listed = given if isinstance(given, list) else [] if given is None else [given]
    if len(listed) > 100 or not all(isinstance(each, str | dict | gaits.Style) for each in listed):
        raise GambolError("should be a style's name or file, a blend such as { tired = 0.5 }, or a list of up to 100")

    def mixed(weights: dict[str, Any]) -> gaits.Style:
        paths = {name: NATURAL if match(name, [NATURAL]) else find(name, show_file) for name in weights}
        return blend({paths[name]: weight for name, weight in weights.items()})

    blends = [{each: 1} if isinstance(each, str) else each for each in listed]
    return tuple(mixed(each) if isinstance(each, dict) else each for each in blends)


def _stoop(puppet: Puppet, joint: int, degrees: float) -> float:
    if any(leg.toe in puppet.below(joint) or joint in puppet.below(leg.chain[0]) for leg in puppet.legs):
        raise GambolError("bending this joint would move a foot; choose among the neck, head, arms and tail")
    low, high = puppet.limits[joint, 0]
    if not low <= degrees <= high:
        raise GambolError(f"should be from {low:g} to {high:g} degrees, not {degrees:g}")
    return degrees


def plain(puppet: Puppet, count: int, sizes: tuple[float, float] = Breed.sizes) -> Breed:
    if not can_walk(puppet):
        raise GambolError(f"a herd must be able to walk, and {puppet.name} has no gaits")
    return Breed(count, max(1.15 * least_spacing(puppet, sizes[1]), 1.8 * puppet.hip_height), sizes=sizes)


def instincts_of(entry: HerdKeys, puppet: Puppet, blame: Blame) -> Instincts:
    given = [key for key in (*PURPOSES, "goal", "fears") if getattr(entry, key) is not None]
    purposes = [key for key in given if key in PURPOSES or (key == "goal" and entry.drives is None)]
    faults = [
        (given[:1] * (not can_walk(puppet)), f"{puppet.name} has no gaits, so it can go nowhere"),
        (purposes[1:], f"an actor has one purpose, and this has {' and '.join(purposes)}"),
        (["drives"] * (entry.drives is not None and entry.goal is None), "needs 'goal': where to drive them"),
        ([key for key in ("wary", "flees") if getattr(entry, key) and not entry.fears], "goes with 'fears'"),
    ]
    if entry.flees and entry.flees > top_speed(puppet):
        faults.append(
            (["flees"], f"should be at most {top_speed(puppet):g} m/s for {puppet.name}, not {entry.flees:g}")
        )
    for keys, fault in faults:
        if keys:
            with blame(keys[0]):
                raise GambolError(fault)
    goals, fears = tuple((x, z) for x, z in entry.goal or []), tuple(dict.fromkeys(entry.fears or []))
    return Instincts(entry.follows, entry.chases, entry.drives, goals, fears, entry.wary, entry.flees, entry.flocks)


def check_cast(roles: Mapping[str, ActorSpec], blame: Blame) -> None:
    """What can be told only once all the actors are known. `blame` takes a place in the file."""
    members = 0
    for number, role in enumerate(roles.values()):
        for key in (*PURPOSES, "fears"):
            for name in _listed(getattr(role.instincts, key)) or []:
                with blame("actor", number, key):
                    if name not in roles:
                        raise GambolError(unknown("actor", name, roles))
                    if roles[name].plays or role.plays:
                        raise GambolError("an actor that plays a file has no part in this")
                    if name == role.name:
                        raise GambolError(f"should name another actor than {name} itself")
        with blame("actor", number, "rides"):
            if role.rides is not None and (role.breed or (role.rides in roles and roles[role.rides].breed)):
                raise GambolError("a herd can neither ride nor be ridden; list a rider and his mount by themselves")
        with blame("actor", number, "name"):
            herd, _, tail = role.name.rpartition("_")
            if herd in roles and roles[herd].breed and tail.isdecimal():
                raise GambolError(f"the members of {herd} have such names; choose another")
        with blame("actor", number, "plays"):
            if role.plays and (role.breed or role.instincts != Instincts()):
                raise GambolError("an actor that plays a file is no herd, and has no goal")
        with blame("actor", number, "gait"):
            free_choice(role.puppet, role.gait if role.breed else None)
        members += role.breed.count if role.breed else 0
        with blame("actor", number, "count"):
            if members > MAX_COUNT:
                raise GambolError(f"the herds have {members:,} members in all; the limit is {MAX_COUNT:,}")


def check_cue(role: ActorSpec, cue: Table) -> None:
    if role.breed and (others := cue.model_fields_set - {"at", "every", "actor", "speed", "gait", "turn", "colour"}):
        raise GambolError(
            f"{role.name} is a herd: it takes a speed, a gait, a turn or a colour, and no {min(others)!r}"
        )
    free_choice(role.puppet, vars(cue)["gait"] if role.breed else None)


def setting_of(entries: list[ObstacleEntry], paved: bool, blame: Blame) -> Setting:
    obstacles: list[Obstacle] = []
    fence = 0.0
    for number, entry in enumerate(entries):
        with blame("obstacle", number, "kind"):
            kind = choose("kind of obstacle", entry.kind, [*RADII, SCHOOL])
        if kind == SCHOOL:
            with blame("obstacle", number):
                if entry.to is not None or entry.radius is not None:
                    raise GambolError("a school is 20 by 40 m, and takes only 'at': where its X is")
                if any(each.letter for each in obstacles):
                    raise GambolError("a show has one school at most")
            obstacles += school.school(_middle(entry))
            continue
        if entry.at is None:
            with blame("obstacle", number):
                raise GambolError("'at' is missing")
        with blame("obstacle", number, *["to"] * (entry.to is not None)):
            if (kind in SPANS) != (entry.to is not None):
                raise GambolError(
                    f"""kind = "{kind if kind in SPANS else SPANS[0]}" and 'to', its far end, go together"""
                )
            fence += math.dist(entry.at, entry.to or entry.at)
            if fence > MAX_FENCE:
                raise GambolError(f"the fences are {fence:,.0f} m long in all; the limit is {MAX_FENCE:,}")
        with blame("obstacle", number, "radius"):
            if entry.to is not None and entry.radius is not None:
                raise GambolError(f"a {kind} has none")
        to = None if entry.to is None else (entry.to[0], entry.to[1])
        obstacles.append(Obstacle(kind, (entry.at[0], entry.at[1]), entry.radius or RADII[kind], to))
    return Setting(tuple(obstacles), paved)


def school_at(entries: list[ObstacleEntry]) -> tuple[float, float] | None:
    """Where the X of a show's school is, if it has one."""
    return next((_middle(entry) for entry in entries if match(entry.kind, [SCHOOL])), None)


def _middle(entry: ObstacleEntry) -> tuple[float, float]:
    x, z = entry.at or (0.0, 0.0)
    return x, z


def counted(show: ShowSpec, count: int | None) -> ShowSpec:
    """`show` with `count` members, shared among its herds as before. A lone actor with no cues becomes a herd."""
    if count is None:
        return show
    breeds = {role.name: role.breed for role in show.roles if role.breed}
    if not breeds:
        if len(show.roles) > 1 or show.cues or show.roles[0].plays:
            raise GambolError(f"--count is the size of a herd, and {show.title} has none; try the show 'herd'")
        role = show.roles[0]
        return replace(show, roles=(replace(role, breed=plain(role.puppet, count)),))
    if count < len(breeds):
        raise GambolError(f"--count should be at least {len(breeds)}: one for each herd of {show.title}")
    roles, spare, before = {role.name: role for role in show.roles}, count - len(breeds), 0
    total = sum(breed.count for breed in breeds.values())
    for name, breed in breeds.items():
        share = round(spare * (before + breed.count) / total) - round(spare * before / total)
        roles[name], before = _grown(roles[name], breed, replace(breed, count=1 + share), roles), before + breed.count
    return replace(show, roles=tuple(roles.values()))


def _grown(role: ActorSpec, old: Breed, new: Breed, roles: Mapping[str, ActorSpec]) -> ActorSpec:
    """The edge that faces its leader or its foe stays where it was."""
    at, other = complex(*role.at), role.instincts.follows or next(iter(role.instincts.fears), None)
    if other is not None and (away := at - complex(*roles[other].at)):
        at += away / abs(away) * (new.radius - old.radius)
    return replace(role, breed=new, at=(at.real, at.imag))
