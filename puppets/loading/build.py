"""From a puppet file, or its keys in a dict, to a `Puppet`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from puppets import colours, files
from puppets.calls import public
from puppets.checks import choose, refusal
from puppets.errors import GambolError
from puppets.higher_layers import provided
from puppets.loading import grafts, proportions
from puppets.loading.flesh import MIRROR, blobs_of, palette_of, spots_of
from puppets.loading.grafts import Figure
from puppets.loading.layers import SPECIES, FileLayer, as_one, document_of, entries, name_of, read_layers
from puppets.loading.masses import weigh
from puppets.loading.schema import MAX_GRAFTS, JointEntry, LegEntry, Proportions
from puppets.skeleton import Arm, Joint, Leg, Puppet, Seat, other_side
from puppets.sprawl import fan_of, with_planes

PuppetLike = Puppet | str | Path | Mapping[str, Any]  # a puppet, a built-in one's name, a file, or a file's keys


def species() -> list[str]:
    """The names of the built-in puppets."""
    return files.built_in(SPECIES)


def as_puppet(puppet: PuppetLike) -> Puppet:
    """`puppet` itself, or the one that it names. A built-in one is read only once, so its gaits are kept too."""
    if not isinstance(puppet, str | Path):
        return load(puppet)
    path = files.find("puppet", puppet, SPECIES)
    return _built_in(path) if path.parent == SPECIES else load(path)


@cache
def _built_in(path: Path) -> Puppet:
    return load(path)


@public
def load(name: PuppetLike) -> Puppet:
    """A built-in puppet by name, the one in a `.toml` file, or a rigged model in a `.glb` or `.gltf` file.

    A dict holds a puppet file's keys, in metres, kilograms and degrees: `load({"based_on": "horse", "scale": 0.7})`.
    It may also have a `name`, and its `based_on` may be another dict or a `Puppet`. A colour may be (red, green,
    blue) from 0 to 1. The dict is neither changed nor kept.
    """
    if isinstance(name, Puppet):
        return name
    if isinstance(name, Mapping):
        return _built(document_of(name))
    if not isinstance(name, str | Path):
        raise refusal("the puppet", "given by its name, its file or a dict of its keys", name)
    path = files.find("puppet", name, SPECIES)
    return provided("model")(path) if path.suffix.lower() in files.MODELS else _built(files.read(path))


def _built(document: files.Document) -> Puppet:
    layers = read_layers(document)
    return replace(_finished(_assemble(layers, [], [])), document=as_one(layers))


@dataclass(frozen=True)
class _Body:
    """A puppet's files so far, and the mass that they give it."""

    name: str
    layers: tuple[FileLayer, ...] = ()
    mass: float | None = None
    cut: tuple[str, ...] = ()

    def figure(self) -> Figure:
        """Its weighed joints, blobs and limbs, with axes as the files give them."""
        layers = list(self.layers)
        joints, shares, grafted = _joints(layers)
        bare = Puppet(self.name, joints)
        blobs, densities = blobs_of(layers, bare)
        joints = weigh(joints, shares, blobs, densities, self.mass, grafted)
        limbs = _legs(layers, bare), _arms(layers, bare)
        return Figure(Puppet(self.name, joints, tuple(blobs), *limbs, _seats(layers, bare)), densities)


def _assemble(layers: list[FileLayer], hosts: list[Path], donors: list[Path]) -> _Body:
    """Apply each file in turn. `hosts` are the files that wait for a part of this one; `donors` lists all read."""
    body = _Body(name_of(layers))
    for layer in layers:
        file = layer.file
        with layer.blame("cut"):
            if file.cut and not body.layers:
                raise GambolError("only inherited joints can be cut, and the file has no 'based_on'")
        if file.cut:
            body = _cut(body, file.cut, layer, ("cut",))
        # A file's own entries come after its grafts and may change them, unless they are all there is to graft onto.
        own = [layer] if body.layers else []
        body = replace(body, layers=body.layers or (layer,))
        for number in range(len(file.graft)):
            body = _graft(body, layer, number, [*hosts, layer.document.path], donors)
        body = _reshape(replace(body, layers=(*body.layers, *own)), layer)
        if file.mass is not None:
            # A file states the mass that it ends with, after its own scale and proportions.
            body = replace(body, mass=file.mass * (layer.scale / file.scale) ** 3)
    return body


def _finished(body: _Body) -> Puppet:
    puppet = with_planes(body.figure().puppet)
    coat, gaits = puppet.colour, None
    for layer in body.layers:
        file = layer.file
        if file.colour is not None:
            with layer.blame("colour"):
                coat = colours.parse(file.colour)
        if file.gaits is not None:
            is_path = file.gaits.lower().endswith(".toml")
            gaits = layer.document.path.parent / file.gaits.replace("\\", "/") if is_path else file.gaits
    return replace(puppet, colour=coat, gaits=gaits, cut=body.cut, spots=spots_of(list(body.layers), puppet))


def _cut(body: _Body, names: list[str], layer: FileLayer, place: files.Place) -> _Body:
    puppet = body.figure().puppet
    with layer.blame(*place):
        gone = grafts.carried(puppet, names)
    layers = tuple(grafts.without(each, puppet, gone) for each in body.layers)
    mass = body.mass and body.mass - float(puppet.masses[sorted(gone)].sum())
    return _Body(body.name, layers, mass, (*body.cut, *(puppet.names[joint] for joint in sorted(gone))))


def _graft(body: _Body, layer: FileLayer, number: int, hosts: list[Path], donors: list[Path]) -> _Body:
    entry, host = layer.file.graft[number], body.figure()
    with layer.blame("graft", number):
        donor, scale = host, 1.0
        if entry.puppet is not None:
            donor, scale = _donor(entry.puppet, hosts, donors), layer.scale
        parent, place = grafts.site(entry, host.puppet, layer)
    if entry.replaces is not None:
        body = _cut(body, [entry.replaces], layer, ("graft", number))
        host = body.figure()
    palette = palette_of([*body.layers, layer])
    with layer.blame("graft", number):
        part, mass = grafts.part(entry, donor, host, parent, place, scale, palette)
    grafted = FileLayer(layer.document, part, 1.0, graft=number)
    return replace(body, layers=(*body.layers, grafted), mass=body.mass and body.mass + mass)


def _donor(donor: str | files.Document, hosts: list[Path], donors: list[Path]) -> Figure:
    if isinstance(donor, str):
        donor = files.read(files.find("puppet", donor, SPECIES, hosts[-1]))
        if any(map(donor.is_file, hosts)):
            raise GambolError(f"{donor.path.name} includes itself; to copy a part of its own, leave 'puppet' out")
    donors.append(donor.path)
    if len(donors) > MAX_GRAFTS:
        raise GambolError(f"more than the limit of {MAX_GRAFTS} grafts")
    return _assemble(read_layers(donor), hosts, donors).figure()


def _reshape(body: _Body, layer: FileLayer) -> _Body:
    """Apply the proportions in `layer` to the figure so far."""
    changed = [key for key, field in Proportions.model_fields.items() if getattr(layer.file, key) != field.default]
    if not changed:
        return body
    figure = body.figure()
    for key in changed:
        if lacking := proportions.missing(figure.puppet, key):
            raise layer.document.fault((key,), f"the puppet has no {lacking}")
    with layer.blame(changed[0]):
        mould = proportions.mould(figure.puppet, figure.densities, layer.file)
    layers = tuple(replace(each, moulds=(*each.moulds, mould)) for each in body.layers)
    return replace(body, layers=layers, mass=body.mass and body.mass * mould.bulk)


def _sides(name: str) -> list[Callable[[str], str]]:
    """How to rename an entry's joints for each copy of it: a left one stands for the right one too."""
    return [str, other_side] if name.partition("_")[0] == "left" else [str]


def _joints(layers: list[FileLayer]) -> tuple[tuple[Joint, ...], list[float | None], list[bool]]:
    """The joints, each one's share of the mass, and whether it was grafted on."""
    joints: dict[str, Joint] = {}
    shares, grafted = [], []
    for layer, number, entry in entries(layers, "joint"):
        for side in _sides(entry.name):
            with layer.blame("joint", number):
                joints[side(entry.name)] = _joint(layer, entry, side, list(joints))
            shares.append(entry.share)
            grafted.append(layer.graft is not None)
    if not joints:
        raise layers[-1].document.fault((), "a puppet needs joints, or 'based_on'")
    return tuple(joints.values()), shares, grafted


def _joint(layer: FileLayer, entry: JointEntry, side: Callable[[str], str], earlier: list[str]) -> Joint:
    if entry.name.startswith("right_"):
        raise GambolError("give the left side only; the right is its mirror image")
    if (entry.parent is None) != (not earlier):
        raise GambolError("the first joint is the root, and every other names a 'parent' listed before it")
    parent = -1 if entry.parent is None else earlier.index(choose("parent", side(entry.parent), earlier))
    if len({axis[-1] for axis in entry.axes}) < 3:
        raise GambolError("'axes' should name x, y and z once each")
    limits = np.array(entry.limits or [], float).reshape(-1, 2)
    if (limits[:, 0] > 0).any() or (limits[:, 1] < 0).any() or (np.abs(limits) > 180).any():
        raise GambolError("each of 'limits' should run from between -180 and 0 to between 0 and 180")
    axes = np.array([np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1) for axis in entry.axes])
    place = layer.place(entry.name, entry.at)
    if side is other_side:
        place, axes = place * MIRROR, axes * -MIRROR  # an axis of turning mirrors the other way
    return Joint(side(entry.name), parent, place, axes, limits)


def _chain(puppet: Puppet, names: list[str]) -> tuple[int, ...]:
    chain = tuple(puppet.index(name) for name in names)
    for upper, lower in pairwise(chain):
        if puppet.parents[lower] != upper:
            raise GambolError(f"{puppet.names[lower]!r} should be a child of {puppet.names[upper]!r}")
        if np.linalg.norm(puppet.offsets[lower]) < 1e-6:
            raise GambolError(f"{puppet.names[lower]!r} stands at the same place as its parent")
    return chain


def _legs(layers: list[FileLayer], puppet: Puppet) -> tuple[Leg, ...]:
    legs = []
    for layer, number, entry in entries(layers, "leg"):
        with layer.blame("leg", number):
            legs += [_leg(entry, side, puppet) for side in _sides(entry.name)]
    # Left before right and hind before fore, which is the order of footfalls in a walk.
    return tuple(sorted(legs, key=lambda leg: (leg.name.startswith("right"), puppet.places[leg.toe, 2])))


def _leg(entry: LegEntry, side: Callable[[str], str], puppet: Puppet) -> Leg:
    if side is other_side and side(entry.joints[0]) == entry.joints[0]:
        raise GambolError("a left leg is mirrored, so its joints' names should start with 'left_'")
    chain = _chain(puppet, [side(name) for name in entry.joints])
    strut, toe = puppet.index(side(entry.strut)), puppet.index(side(entry.toe))
    ball, heel = (None if name is None else puppet.index(side(name)) for name in (entry.ball, entry.heel))
    _chain(puppet, [puppet.names[joint] for joint in (chain[-1], ball, toe) if joint is not None])
    if heel is not None:
        _chain(puppet, [puppet.names[chain[-1]], puppet.names[heel]])
    if chain[0] == 0:
        raise GambolError("a leg cannot start at the root")
    if strut not in chain[1:-1]:
        raise GambolError("'strut' should be one of the leg's joints, and neither the first nor the last")
    is_sprawled = bool(fan_of(puppet, chain))
    for joint in (puppet.joints[number] for number in chain[1:]):
        if not len(joint.limits) or not (joint.axes[0, 0] or (is_sprawled and joint.axes[0, 2])):
            axes = "x or z" if is_sprawled else "x"
            raise GambolError(f"{joint.name!r} is in a leg, so it needs limits and must flex about {axes}")
        if not is_sprawled and np.linalg.norm((joint.place - puppet.places[joint.parent])[1:]) < 1e-6:
            raise GambolError(f"{joint.name!r} stands straight to the side of its parent, in a leg that is upright")
    for point in (toe, heel):
        if point is not None and abs(puppet.places[point, 1]) > 1e-6:
            raise GambolError(f"{puppet.names[point]!r} touches the ground, so its height should be 0")
    if puppet.places[chain[0], 1] <= (0 if is_sprawled else puppet.places[chain[-1], 1]):
        raise GambolError(f"a leg's first joint should stand above {'the ground' if is_sprawled else 'its last'}")
    return Leg(side(entry.name), chain, strut, toe, ball, heel)


def _arms(layers: list[FileLayer], puppet: Puppet) -> tuple[Arm, ...]:
    arms = []
    for layer, number, entry in entries(layers, "arm"):
        with layer.blame("arm", number):
            arms += [Arm(side(entry.name), _chain(puppet, [*map(side, entry.joints)])) for side in _sides(entry.name)]
    return tuple(arms)


def _seats(layers: list[FileLayer], puppet: Puppet) -> tuple[Seat, ...]:
    seats = []
    for layer, number, entry in entries(layers, "seat"):
        with layer.blame("seat", number):
            joint, bit_joint = puppet.index(entry.joint), puppet.index(entry.bit_joint)
        # Proportions do not change the rider. His legs only spread, and less than the girth, as they lie high on it.
        place = layer.place(entry.joint, entry.at) - puppet.places[joint]
        width = np.ptp([layer.place(entry.joint, [x, *entry.at[1:]])[0] for x in (0, 1)]) / layer.scale
        reaches = (layer.metres(point) - layer.metres(entry.at) for point in (entry.knee, entry.stirrup, entry.hand))
        knee, stirrup, hand = (place + reach * [width**0.7, 1, 1] for reach in reaches)
        bit = layer.place(entry.bit_joint, entry.bit) - puppet.places[bit_joint]
        seats.append(Seat(entry.name, joint, place, knee, stirrup, hand, bit_joint, bit))
    return tuple(seats)
