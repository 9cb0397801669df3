"""A herd at one moment, as a snapshot holds it: arrays with a row for each member."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from gaits import Sample
from gambol.model.snapshot import ActorState
from gambol.model.stances import Stances
from puppets import Pose, Puppet
from puppets.blend import blend
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skeleton import Blob
from puppets.skin.textures import BorrowedSkin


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
    name: str
    looks: Looks
    sample: Sample
    stances: Stances | None = None  # of the first member; the others are further rows of its record
    _figures: dict[int, ActorState] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.looks.names)

    @property
    def pose(self) -> Pose:
        """Of all, with their sizes as its scale."""
        return self.sample.pose

    @property
    def puppet(self) -> Puppet:
        return self.pose.puppet

    def figure(self, number: int) -> ActorState:
        """One member as an actor like any other, whose puppet has its size and colours."""
        if number not in self._figures:
            sample, pose, puppet = self.sample, self.pose, individual(self.puppet, self.looks, number)
            shifts = None if pose.shifts is None else pose.shifts[number] * self.looks.sizes[number]
            own = Pose(puppet, pose.local[number].astype(float), pose.root[number].astype(float), shifts)
            figure = ActorState.of_row(self.looks.names[number], own, puppet.colour, sample, number)
            self._figures[number] = replace(figure, stances=self.stances and replace(self.stances, row=number))
        return self._figures[number]

    def packed(self) -> HerdState:
        """For keeping: in single precision, and without the joints' places or the feet's forces."""
        pose = replace(self.pose, local=self.pose.local.astype(np.float32))
        unknown = partial(np.full, (*self.sample.contacts.shape, 3), np.nan)
        return replace(self, sample=replace(self.sample, pose=pose, find_forces=unknown))

    @property
    def bytes(self) -> int:
        """About what it takes up when packed."""
        return len(self) * (len(self.puppet.joints) * (36 if self.pose.shifts is None else 60) + 130)

    def towards(self, later: HerdState, share: float) -> HerdState:
        """The moment `share` of the way to `later`."""
        nearest = self if share < 0.5 else later
        return replace(nearest, sample=replace(nearest.sample, pose=blend(self.pose, later.pose, share)))
