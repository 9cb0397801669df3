"""Moves: lists of keys, read from TOML and fitted to a puppet."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from puppets import files
from puppets.bending import bend, read_angle
from puppets.checks import choose
from puppets.easing import EasedCurve
from puppets.errors import GambolError
from puppets.files import File, Number, Table, Triple
from puppets.loading.build import as_puppet, load
from puppets.loading.layers import SPECIES
from puppets.move_fitting import carried_over, joint_shares, lowering_share, settled
from puppets.pose import Pose
from puppets.posing import limited, yaw
from puppets.rotations import Array, X, about, apply
from puppets.skeleton import Puppet
from puppets.sketching import ConstraintEntry, FenceEntry, Flag, Settings

MOVES = Path(__file__).parent / "moves"
MAX_KEYS = 1000
MAX_SECONDS = 600
LEAST_GAP = 0.001  # seconds between keys
LEAD = 0.7  # seconds from rest to a first key that is not at rest, and back from such a last one
# Where a file does not say which feet are planted, a foot is while it keeps this near the ground and one spot.
NEAR_GROUND, NEAR_SPOT, NEAR_TURN = 0.04, 0.15, 20  # of the hips' height, of the same, degrees


class Key(Table):
    at: Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
    move: Triple | None = None
    turn: Number | None = None
    tilt: Number | None = None
    bend: dict[str, Number | Triple] = Field(default={})
    planted: list[str] | None = None
    resting: list[str] | None = None
    hold: Flag = False
    throw: Annotated[bool, Field(strict=True)] = False
    lock: Flag = False  # `gambol refine` keeps this pose


class MoveFile(File):
    puppet: str
    key: Annotated[list[Key], Field(min_length=1, max_length=MAX_KEYS)]
    refine: Settings = Field(default_factory=Settings)
    constraint: Annotated[list[ConstraintEntry], Field(max_length=200)] = Field(default=[])
    fence: Annotated[list[FenceEntry], Field(max_length=20)] = Field(default=[])


class KeyedStance(NamedTuple):
    """A leg's foot stays in one place from the key `first` to the key `last`."""

    leg: int
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class Move:
    """A move as one puppet plays it. The arrays have a row for each key, and count from the rest pose."""

    name: str
    puppet: Puppet
    times: Array  # from 0
    path: Array  # (key, 5): the root's shift, then its turn and tilt in degrees
    angles: Array  # (key, joint, 3)
    planted: Array | None  # (key, leg) bool, if the file says
    resting: Array  # (key, joint) bool: the parts that lie on the ground
    throw: float | None = None  # when a rider is thrown
    lead_in: float = 0.0  # what `from_rest` put before the first key
    cuts: tuple[str, ...] = ()  # a sentence for each angle that a joint's limit has cut short
    held: tuple[int, ...] = ()  # the first and last keys of the part that a game can repeat
    is_borrowed: bool = False  # it was written for a body of another shape

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    @cached_property
    def bent(self) -> Array:
        """(joint,) bool: those that it turns."""
        return np.asarray(self.angles.any(axis=(0, 2)))

    @cached_property
    def is_gesture(self) -> bool:
        """It leaves the legs and all above them alone, so it can play over a gait or in the saddle."""
        touched = self.bent @ self.puppet.carries
        return not (self.path.any() or self.throw is not None or any(touched[leg.toe] for leg in self.puppet.legs))

    @cached_property
    def places(self) -> Array:
        """(key, joint, 3): where the keys alone put each joint, from the rest pose."""
        return self.sketch(self.times, self.puppet.rest).positions

    @cached_property
    def stances(self) -> list[KeyedStance]:
        """Every foot is down at the first key and at the last."""
        places, turns, found = self.places, self.path[:, 3], list[KeyedStance]()
        for number, leg in enumerate(self.puppet.legs):
            toes = places[:, leg.toe]
            if self.planted is None:
                down = np.minimum(toes[:, 1], places[:, leg.heel or leg.toe, 1]) < NEAR_GROUND * self.puppet.hip_height
            else:
                down = self.planted[:, number].copy()
            down[[0, -1]] = True
            for key in np.flatnonzero(down).tolist():
                first = found[-1].first if key and found[-1].last == key - 1 else None
                if first is not None and (
                    self.planted is not None or self.is_same_spot(toes[first], toes[key], turns[first] - turns[key])
                ):
                    found[-1] = KeyedStance(number, first, key)
                else:
                    found.append(KeyedStance(number, key, key))
        return found

    def is_same_spot(self, toe: Array, other: Array, turn: float) -> bool:
        """Whether a foot at these two places, with `turn` degrees between them, need take no step."""
        return bool(np.hypot(*(toe - other)[::2]) < NEAR_SPOT * self.puppet.hip_height and abs(turn) < NEAR_TURN)

    @cached_property
    def _curve(self) -> EasedCurve:
        return EasedCurve(self.times, np.hstack([self.path, self.angles.reshape(len(self.times), -1)]))

    def values(self, time: ArrayLike) -> tuple[Array, Array]:
        """The path (..., 5) and the joints' angles (..., joint, 3) at `time`."""
        both = self._curve.at(time)
        return both[..., :5], both[..., 5:].reshape(*both.shape[:-1], -1, 3)

    def sketch(self, time: ArrayLike, start: Pose, heading: float = 0.0) -> Pose:
        """The keys added to `start`, which faces `heading`, with no regard for the ground."""
        path, angles = self.values(time)
        ahead = yaw(heading)
        pose = bend(start, angles, apply(ahead, path[..., :3] * start.size))
        turn = yaw(heading + path[..., 3]) @ about(X, np.radians(path[..., 4])) @ ahead.T
        pose.local[..., 0, :, :] = turn @ pose.local[..., 0, :, :]
        return pose

    def from_rest(self) -> Move:
        """The same move, with keys added where needed so that it starts and ends standing, and fitted to the ground."""
        rows, times, lead_in = list(range(len(self.times))), list(self.times), 0.0
        if self.path[0].any() or self.angles[0].any():
            rows, times, lead_in = [0, *rows], [0, *(self.times + LEAD)], LEAD
        x, y, z, turn, tilt = self.path[-1]
        if y or tilt % 360 or self.angles[-1].any():
            rows, times = [*rows, rows[-1]], [*times, times[-1] + LEAD]
        path, angles = self.path[rows], self.angles[rows]
        path[0] = angles[0] = angles[-1] = 0
        path[-1] = x, 0, z, turn, 360 * round(tilt / 360)
        planted = None if self.planted is None else self.planted[rows]
        throw = None if self.throw is None else self.throw + lead_in
        move = replace(self, times=np.array(times), path=path, angles=angles, planted=planted, throw=throw)
        held = tuple(key + bool(lead_in) for key in self.held)
        move = replace(move, resting=self.resting[rows], lead_in=lead_in, held=held)
        needs_fitting = planted is not None and (self.resting.any() or self.is_borrowed) and not self.is_gesture
        return settled(move) if needs_fitting and self.puppet.legs and len(rows) > 2 else move


def names() -> list[str]:
    """The built-in moves."""
    return files.built_in(MOVES)


@lru_cache(maxsize=64)
def moves_of(puppet: Puppet) -> tuple[str, ...]:
    """The built-in moves that suit `puppet`. One that goes like a horse grazes, and any other eats."""
    found = []
    for name in names():
        with suppress(GambolError):
            found.append(load_move(name, puppet).name)
    return tuple(name for name in found if name != ("eat" if puppet.gaits == "horse" else "graze"))


def load_move(name: str | Path, on: Puppet | None = None) -> Move:
    """A built-in move or the one in a file, for the puppet `on` or else the one that it was written for.

    A built-in one may have versions for other species, in `moves/SPECIES/`. The nearest that fits `on` is taken.
    """
    path = files.find("move", name, MOVES)
    if path.parent != MOVES:
        return _read(path) if on is None else _fitted(_read(path), on)
    versions = [_built_in(each) for each in (path, *sorted(MOVES.glob(f"*/{path.name}")))]
    if on is None:
        return versions[0]
    for version in sorted(versions, key=lambda each: _unlikeness(each.puppet, on)):
        with suppress(GambolError):
            return replace(_fitted(version, on), cuts=())  # a limit is part of the fit, and no fault of the user's
    return _fitted(versions[0], on)  # says why not


def move_from_keys(keys: Mapping[str, Any], on: Puppet | None = None) -> Move:
    """The move that a file with these `keys` would be. If they name no puppet, they are written for `on`."""
    own = keys.get("puppet", on)
    document = files.from_keys("the move", {**keys} | ({} if own is None else {"puppet": ""}))
    file = document.check(MoveFile)
    with document.blame("puppet"):
        own = as_puppet(own)
    move = _read_keys(document, file, own)
    return move if on is None or on is own else _fitted(move, on)


def _unlikeness(own: Puppet, other: Puppet) -> tuple[bool, float]:
    """Whether two bodies differ in their gaits, and then how far in the slope of their backs and in their joints."""
    slopes = [_back_slope(body) for body in (own, other)]
    return own.gaits != other.gaits, abs(slopes[0] - slopes[1]) + len({*own.names} ^ {*other.names}) / len(own.names)


def _back_slope(puppet: Puppet) -> float:
    """Radians above the level, from the root to the neck or else the highest joint."""
    top = puppet.index("neck") if "neck" in puppet.names else puppet.places[:, 1].argmax()
    return float(np.arctan2(*(puppet.places[top] - puppet.places[0])[1:]))


def _read(path: Path, load_puppet: Callable[[Path], Puppet] = load) -> Move:
    document = files.read(path)
    file = document.check(MoveFile)
    with document.blame("puppet"):
        own = load_puppet(files.find("puppet", file.puppet, SPECIES, document.path))
    return _read_keys(document, file, own)


_built_in = cache(partial(_read, load_puppet=cache(load)))  # these files never change


def _read_keys(document: files.Document, file: MoveFile, puppet: Puppet) -> Move:
    """Fill in what each key leaves out. A move whose first key comes late starts from rest."""
    times, paths, angles = [0.0], [np.zeros(5)], [np.zeros((len(puppet.joints), 3))]
    planted, throw, cuts = [np.ones(len(puppet.legs), bool)], None, []
    resting = [np.zeros(len(puppet.joints), bool)]
    for number, key in enumerate(file.key):
        if number and key.at - times[-1] < LEAST_GAP - 1e-9:
            raise document.fault(("key", number, "at"), f"should be later than the key before, at {times[-1]:g}")
        path, bent = paths[-1].copy(), angles[-1].copy()
        for where, value in ((slice(3), key.move), (3, key.turn), (4, key.tilt)):
            if value is not None:
                path[where] = value
        # A joint named with its side wins over the pair, in whichever order they are written.
        for name in sorted(key.bend, key=lambda name: name in puppet.names):
            with document.blame("key", number, "bend", name):
                joints, angle = read_angle(puppet, name, key.bend[name])
                if joints == [0]:
                    raise GambolError(f"{name} is the root: give 'tilt' and 'turn'")
            bent[joints] = angle
            if cause := _cut(puppet, joints[0], angle):
                cuts.append(str(document.fault(("key", number, "bend", name), cause)))
        with document.blame("key", number, "planted"):
            planted.append(planted[-1] if key.planted is None else _legs(puppet, key.planted))
        with document.blame("key", number, "resting"):
            parts = np.isin(range(len(puppet.joints)), [j for name in key.resting or () for j in puppet.sides(name)])
            resting.append(resting[-1] if key.resting is None else parts)
        times.append(key.at)
        paths.append(path)
        angles.append(limited(puppet, bent))
        throw = key.at if key.throw and throw is None else throw
    if times[-1] < LEAST_GAP:
        raise document.fault(("key", 0, "at"), "a move needs a key later than 0")
    if np.any(resting) and all(key.planted is None for key in file.key):
        number = next(number for number, key in enumerate(file.key) if key.resting)
        raise document.fault(("key", number, "resting"), "needs 'planted' in some key, to say which feet stay put")
    keep = slice(times[1] == 0, None)
    stated = np.array(planted[keep]) if any(key.planted is not None for key in file.key) else None
    arrays = np.array(times[keep]), np.array(paths[keep]), np.array(angles[keep])
    held = tuple(number + (times[1] > 0) for number, key in enumerate(file.key) if key.hold)
    return Move(document.path.stem, puppet, *arrays, stated, np.array(resting[keep]), throw, 0.0, tuple(cuts), held)


def _cut(puppet: Puppet, joint: int, angle: Array) -> str:
    """What the limits of `joint` take off `angle` (flexion, twist, side bend), in words; nothing if it fits."""
    kept = np.clip(angle, *puppet.limits[joint].T)
    kinds = zip(("flexion", "twist", "side bend"), angle, kept, strict=True)
    return "; ".join(
        f"a {kind} of {asked:g}° stops at the limit, {got:g}°" for kind, asked, got in kinds if asked != got
    )


def _legs(puppet: Puppet, chosen: list[str]) -> Array:
    """(leg,) bool, from names such as `left_hind`, or `hind` for both."""
    callings = [(leg.name, leg.name.partition("_")[2] or leg.name) for leg in puppet.legs]
    known = dict.fromkeys(name for calling in callings for name in calling)
    chosen = [choose("leg", name, known) for name in chosen]
    return np.array([any(name in chosen for name in calling) for calling in callings], bool)


def _fitted(move: Move, puppet: Puppet) -> Move:
    """Scale a move by dynamic similarity: lengths with the hips' height, times with its square root."""
    own = move.puppet
    refusal = f"{move.name} is a move for {own.name}, and does not fit {puppet.name}"
    legs, own_legs = ([leg.name for leg in body.legs] for body in (puppet, own))
    if not move.is_gesture and sorted(legs) != sorted(own_legs):
        raise GambolError(f"{refusal}: it needs the legs {', '.join(own_legs) or 'of none'}")
    bent = [own.names[joint] for joint in np.flatnonzero(move.bent)]
    shares = joint_shares(own, puppet)
    lacking = [name for name in bent if not shares[:, own.index(name)].any()]
    # A joint inside a leg is not the arm's joint of the same name.
    in_legs = {puppet.names[joint] for leg in puppet.legs for joint in leg.chain}
    if move.is_gesture and in_legs.intersection(bent):
        raise GambolError(f"{refusal}, whose {min(in_legs.intersection(bent))} is part of a leg")
    if 2 * len(lacking) > len(bent):
        raise GambolError(f"{refusal}, which has no {lacking[0]}")
    angles = carried_over(move.angles, own, puppet, shares)
    if "muzzle" in own.names and move.resting[:, own.index("muzzle")].any():
        angles *= lowering_share(own, puppet)
    cuts = [
        f"{move.name} on {puppet.name}, {puppet.names[joint]}: {cause}"
        for joint, keys in enumerate(angles.swapaxes(0, 1))
        if (cause := _cut(puppet, joint, keys[np.abs(keys - np.clip(keys, *puppet.limits[joint].T)).sum(1).argmax()]))
    ]
    size = puppet.hip_height / own.hip_height if min(puppet.hip_height, own.hip_height) > 0 else 1.0
    is_alike = puppet.names == own.names and np.allclose(puppet.places, size * own.places)
    order = [own_legs.index(leg) for leg in legs if leg in own_legs]
    return replace(
        move,
        puppet=puppet,
        times=move.times * size**0.5,
        path=move.path * [size, size, size, 1, 1],
        angles=limited(puppet, angles),
        planted=None if move.planted is None or sorted(legs) != sorted(own_legs) else move.planted[:, order],
        resting=move.resting @ np.equal.outer(own.names, puppet.names),
        is_borrowed=not is_alike,
        throw=None if move.throw is None else move.throw * size**0.5,
        cuts=(*move.cuts, *cuts),
    )
