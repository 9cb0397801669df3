"""A herd at one moment, as a snapshot holds it: arrays with a row for each member."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from gaits import Sample
from gambol.model.snapshot import ActorState
from gambol.stage.steering.variety import Looks, individual
from puppets import Pose, Puppet
from puppets.rotations import slerp


@dataclass(frozen=True, eq=False)
class HerdState:
    name: str
    looks: Looks
    sample: Sample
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
            gait, contacts = sample.gait[number], tuple(sample.contacts[number].tolist())
            numbers = sample.heading, sample.speed, sample.hz, sample.length, sample.phase
            heading, speed, hz, stride, phase = (float(each[number]) for each in numbers)
            name, lead = self.looks.names[number], sample.lead[number]
            figure = ActorState(name, own, puppet.colour, gait, contacts, heading, speed, hz, stride, phase, lead)
            self._figures[number] = figure
        return self._figures[number]

    def packed(self) -> HerdState:
        """For keeping: in single precision, and without the joints' places, which can be worked out again."""
        return self._posed(replace(self.pose, local=self.pose.local.astype(np.float32)))

    @property
    def bytes(self) -> int:
        """About what it takes up when packed."""
        return len(self) * (len(self.puppet.joints) * (36 if self.pose.shifts is None else 60) + 130)

    def towards(self, later: HerdState, share: float) -> HerdState:
        """The moment `share` of the way to `later`."""
        start, end, nearest = self.pose, later.pose, self if share < 0.5 else later
        local, root = slerp(start.local, end.local, share), start.root + share * (end.root - start.root)
        return nearest._posed(replace(nearest.pose, local=local, root=root))

    def _posed(self, pose: Pose) -> HerdState:
        return HerdState(self.name, self.looks, replace(self.sample, pose=pose))
