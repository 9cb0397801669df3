"""How a `puppets.Frame` sits in a seat. `puppets` reaches this by an entry point in pyproject.toml."""

from __future__ import annotations

from gambol.model.body_plan import is_person
from gambol.stage.riding.saddle import saddle_for
from puppets import Puppet
from puppets.attach import Sitting
from puppets.skeleton import Seat


def sitting(rider: Puppet, mount: Puppet, seat: Seat) -> Sitting | None:
    """From the mount's pose to the rider's; None if he is no person."""
    return saddle_for(rider, mount, seat).sitting if is_person(rider) else None
