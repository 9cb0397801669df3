"""A herd at one moment, as a snapshot holds it: arrays with a row for each member, and poses when asked for."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from gaits import Sample
from gaits.cohorts import Moments
from gaits.moment import Outline
from gambol.model.herd_strides import HerdStrides
from gambol.model.snapshot import ActorState
from gambol.model.stances import Stances
from puppets import Pose, Puppet
from puppets.blend import blend
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skeleton import Blob
from puppets.skin.textures import BorrowedSkin

FEW = 100  # members, up to which it is quicker to pose all once than some of them twice
PLAN_BYTES, LEG_BYTES, MOMENT_BYTES = 900, 270, 90  # about, for each member: of a plan, of each leg in it, and besides


@dataclass(frozen=True, eq=False)
class Looks:
    """What never changes about the members."""

    names: tuple[str, ...]
    sizes: Array  # (member,) times the puppet's
    replaced: tuple[Colour, ...]  # the puppet's colours that each wears its own of
    colours: Array  # (member, 1 + replaced, 3): the coat, then those


@lru_cache(maxsize=256)
def individual(puppet: Puppet, looks: Looks, number: int) -> Puppet:
    """One member as a puppet of its own, in its size and colours."""
    size, (coat, *dyed) = float(looks.sizes[number]), map(tuple, looks.colours[number].tolist())
    dyes: dict[Colour | None, Colour] = dict(zip(looks.replaced, dyed, strict=True))
    joints = (
        replace(j, place=j.place * size, mass=j.mass * size**3, centre=j.centre * size, inertia=j.inertia * size**5)
        for j in puppet.joints
    )

    def own(blobs: tuple[Blob, ...]) -> tuple[Blob, ...]:
        return tuple(
            replace(blob, centre=blob.centre * size, radii=blob.radii * size, colour=dyes.get(blob.colour, blob.colour))
            for blob in blobs
        )

    points = ("place", "knee", "stirrup", "hand", "bit")
    seats = tuple(replace(seat, **{name: getattr(seat, name) * size for name in points}) for seat in puppet.seats)
    if model := puppet.model:
        puppet = replace(puppet, model=BorrowedSkin(replace(model.mesh, vertices=model.mesh.vertices * size), ""))
    return replace(
        puppet, joints=tuple(joints), blobs=own(puppet.blobs), spots=own(puppet.spots), seats=seats, colour=coat
    )


@dataclass(frozen=True, eq=False)
class HerdState:
    """Nobody is posed until asked for. `places` and `outline` are cheap; `posed` and `figure` cost by the member."""

    name: str
    looks: Looks
    moments: Moments
    strides: HerdStrides
    stoop: Array  # (member,) how far each has its head down to graze, from 0 to 1
    actors: Mapping[int, ActorState]  # by row: the members to whom something particular is happening
    stances: Stances | None = None  # of the first member; the others are further rows of its record
    toward: tuple[HerdState, float] | None = None  # another moment, and the share of the way to it that this one is
    _figures: dict[int, ActorState] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.looks.names)

    @property
    def puppet(self) -> Puppet:
        return self.strides.puppet

    @cached_property
    def floors(self) -> Array:
        """(member, 3): the ground under each."""
        floors = self.moments.places()
        for row, actor in self.actors.items():
            floors[row] = actor.pose.root - [0, self.puppet.places[0, 1] * self.looks.sizes[row], 0]
        return floors if self.toward is None else floors + self.toward[1] * (self.toward[0].floors - floors)

    @cached_property
    def places(self) -> Array:
        """(member, 3): about where each one's trunk is."""
        places = self.floors.copy(order="K")
        places[:, 1] += self.puppet.places[0, 1] * self.looks.sizes
        return places

    @cached_property
    def outline(self) -> Outline | None:
        """What their legs are doing, which says nothing of the `actors`. None if the puppet has no gaits."""
        return self.moments.outline()

    @cached_property
    def sample(self) -> Sample:
        """Of all."""
        return self._sample(None)

    @property
    def pose(self) -> Pose:
        """Of all, with their sizes as its scale."""
        return self.sample.pose

    def posed(self, rows: Array) -> Pose:
        """Of those `rows`, which are in ascending order. There is at least one."""
        if len(rows) == len(self):
            return self.pose
        return self.pose.pick(rows) if self._is_posed_whole else self._sample(rows).pose

    def figure(self, number: int) -> ActorState:
        """One member as an actor like any other, whose puppet has its size and colours."""
        if number not in self._figures:
            sample, row = (self.sample, number) if self._is_posed_whole else (self._sample(np.array([number])), 0)
            pose, puppet = sample.pose, individual(self.puppet, self.looks, number)
            shifts = None if pose.shifts is None else pose.shifts[row] * self.looks.sizes[number]
            own = Pose(puppet, pose.local[row].astype(float), pose.root[row].astype(float), shifts)
            figure = ActorState.of_row(self.looks.names[number], own, puppet.colour, sample, row)
            self._figures[number] = replace(figure, stances=self.stances and replace(self.stances, row=number))
        return self._figures[number]

    def packed(self) -> HerdState:
        """For keeping: without the poses and arrays that have been worked out."""
        return replace(self)

    @property
    def bytes(self) -> int:
        """About what it takes up when packed, at 30 frames a second or more. Frames within a plan share its arrays."""
        plans = min(2 / len(self.moments.parts), 1)
        return round(len(self) * (plans * (PLAN_BYTES + LEG_BYTES * len(self.puppet.legs)) + MOMENT_BYTES))

    def towards(self, later: HerdState, share: float) -> HerdState:
        """The moment `share` of the way to `later`."""
        nearest, other, share = (self, later, share) if share < 0.5 else (later, self, 1 - share)
        return replace(nearest, toward=(other.packed(), share))

    @property
    def _is_posed_whole(self) -> bool:
        return len(self) <= FEW or "sample" in vars(self)

    def _sample(self, rows: Array | None) -> Sample:
        sample, numbers = self.moments.sample(rows), np.arange(len(self)) if rows is None else rows
        self.strides.grazing.lower(sample.pose.local, self.stoop[numbers])
        for number, actor in self.actors.items():
            for row in np.flatnonzero(numbers == number).tolist():
                sample = _written(sample, row, actor)
        if self.toward is None:
            return sample
        return replace(sample, pose=blend(sample.pose, self.toward[0]._sample(rows).pose, self.toward[1]))


def _written(sample: Sample, row: int, state: ActorState) -> Sample:
    """`sample` with `state` as its `row`."""
    pose = sample.pose
    pose.local[row], pose.root[row] = state.pose.local, state.pose.root
    if pose.shifts is not None:
        size = 1 if pose.scale is None else pose.scale[row]
        pose.shifts[row] = 0 if state.pose.shifts is None else state.pose.shifts / size
    values = {name: getattr(state, name) for name in ("gait", "contacts", "lead", "speed", "hz", "phase", "heading")}
    values |= {"turn_rate": state.turn_rate, "manoeuvre": state.manoeuvre} if sample.manoeuvre is not None else {}
    columns = {name: copy(getattr(sample, name)) for name in (*values, "length")}
    for name, value in (values | {"length": state.stride}).items():
        columns[name][row] = value

    def forces() -> Array:
        found = sample.forces.copy()
        found[row] = state.forces
        return found

    return replace(sample, **columns, find_forces=forces)
