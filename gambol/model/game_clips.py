"""One of the clips that a game's character controller plays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from puppets.pose import Pose
from puppets.rotations import Array


@dataclass(frozen=True, eq=False)
class GameClip:
    """Its keys are on the first axis of each array. A loop includes its closing key, a stride on from its first."""

    name: str
    times: Array  # (key,) seconds from 0
    poses: tuple[Pose, ...]  # in the world: the puppet's, then any rider's
    path: Array  # (key, 3) the root bone's x, z and heading in degrees, from 0, with no bob or sway
    is_loop: bool = False
    facts: Mapping[str, Any] = field(default_factory=dict)  # plain numbers, text and lists, as JSON takes them

    @property
    def seconds(self) -> float:
        return float(self.times[-1])
