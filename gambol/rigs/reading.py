"""From a BVH file to a figure: what its joints are, then its size, with the user's hints over both."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from gambol.formats.bvh_file import Recording
from gambol.rigs import joint_map
from gambol.rigs.anatomy import BodyPlan, understand
from gambol.rigs.figure import Rig, grow
from gambol.rigs.joint_map import LEG, SIDES
from gambol.rigs.measures import Measures, check_height, measure, up_axis, usual_size
from gambol.rigs.recorded import jointed, knees_of, tree_of
from gambol.terminal import plural
from puppets import GambolError, Puppet
from puppets.loading.build import as_puppet
from puppets.vectors import UP, unit


@dataclass(frozen=True)
class Hints:
    """What a user can say of a file that it does not say itself."""

    units: str | float | None = None  # a name, or metres to the unit
    up: str | None = None
    map: str | Path | None = None
    like: Puppet | str | Path | None = None  # the puppet whose build it has
    height: float | None = None  # metres, as it stands


@dataclass(frozen=True, eq=False)
class Reading:
    file: Recording  # with the joints of `rig`
    knees: dict[int, int]  # of the file as it came, for `recorded.jointed`
    anatomy: BodyPlan
    measures: Measures
    rig: Rig


def read_rig(file: Recording, on: Puppet | None, hints: Hints) -> Reading:
    """The roles are those of the puppet `on`, which is refused if the file cannot drive its legs."""
    _check(hints, on)
    named = joint_map.own_roles(file, on)
    own = named is not None and hints.map is None
    knees = {} if named else knees_of(file)
    file = file if own else jointed(file, knees)
    tree = tree_of(file)

    like = None if hints.like is None else as_puppet(hints.like)
    build = like or (on if hints.map is not None else None)
    up = None if hints.up is None else up_axis(hints.up)
    body = understand(tree, up, *((len(build.legs), is_a_person(build)) if build else ()))
    if like and not named and hints.map is None and len(like.legs) != 2 * len(body.legs):
        raise GambolError(f"{file.path}: it cannot be taken for a {like.name}, as {_shortfall(body, like)}")
    roles = named or joint_map.roles_of(body, on or like)
    if on is not None and hints.map is not None:
        roles = joint_map.mapped_roles(file, hints.map, on, roles)
    elif on is not None and on.legs and not own:
        _check_legs(file.path, body, on)
    jointed_so = all(f"{side}_{part}" in roles for side in SIDES for part in LEG)
    person = jointed_so and (body.person or bool(named) or bool(build and is_a_person(build)))

    usual = None if own else usual_size(tree, body, roles, person, like)
    measures = measure(file, tree, usual, hints.units, body.up, hints.up is None)
    rig = grow(file, roles, own, person, measures)
    if hints.height is not None:
        if rig.height < 1e-3 * tree.size * measures.metres or not tree.size:
            raise GambolError(f"{file.path}: it lies flat and has no height; give --file-units instead")
        measures = replace(measures, metres=measures.metres * hints.height / rig.height, units_from="from its height")
        rig = grow(file, roles, own, person, measures)
    return Reading(file, knees, body, measures, rig)


def _check(hints: Hints, on: Puppet | None) -> None:
    if hints.map is not None and on is None:
        raise GambolError("a map file matches joints to a puppet's, so name that puppet too")
    if hints.height is not None and hints.units is not None:
        raise GambolError("its height and its units both set a file's size, so give only one")
    check_height(hints.height)


def _check_legs(path: Path, body: BodyPlan, on: Puppet) -> None:
    if len(on.legs) != 2 * len(body.legs):
        limbs = 2 * len(body.legs) + 2 * (body.arms is not None)
        like = f"give --like {on.name} if it is built like one, or " * (len(on.legs) <= limbs)
        raise GambolError(f"{path}: {_shortfall(body, on)}; {like}name the legs' joints in a map file (--map)")
    if body.doubt:
        raise GambolError(f"{path}: {body.doubt}; name its legs' joints in a map file (--map)")


def _shortfall(body: BodyPlan, puppet: Puppet) -> str:
    if not body.legs:
        return f"no legs were found in it: {body.doubt}"
    return f"{plural(2 * len(body.legs), 'leg')} were found in it, and the {puppet.name} has {len(puppet.legs)}"


def is_a_person(puppet: Puppet) -> bool:
    """Whether it has two legs, and stands with its trunk upright above them."""
    highest = puppet.places[puppet.places[:, 1].argmax()]
    upright = bool(unit(highest - puppet.places[0]) @ UP > 0.8)
    return upright and len(puppet.legs) == 2 and puppet.legs[0].heel is not None
