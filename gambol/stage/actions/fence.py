"""A jump over a fence that stands in the way. The animal fits its strides so as to take off at the right place."""

from __future__ import annotations

import math
from itertools import pairwise

from gambol.model.obstacles import JUMP_HEIGHT, Obstacle, Setting
from gambol.model.snapshot import Footfall
from gambol.stage.actions.action import Order
from gambol.stage.actions.jump import Jumping
from gambol.stage.actor import Actor
from gambol.stage.steering.lines import Route, foreseen
from puppets import GambolError

SIGHT, PIECES = 60.0, 60  # metres ahead at which it sees a fence, and the straight pieces in which it measures them
SETTLING = 1.5  # strides before the take-off, which are its own again
FITTING = 0.2  # the most by which it quickens or slows its strides
NEAR_ENOUGH = 0.15  # strides by which a take-off may be out


def jumping(actor: Actor, order: Order, setting: Setting) -> Jumping:
    """Over the first fence ahead; with none, as soon as it can."""
    ahead = [(distance_to(each, actor), each) for each in setting.obstacles if each.kind == "jump"]
    distance, fence = min(ahead, key=lambda pair: pair[0], default=(math.inf, None))
    return JumpingFence(actor, order, fence) if fence and distance < math.inf else Jumping(actor, order)


def distance_to(fence: Obstacle, actor: Actor) -> float:
    """Metres along its route, or straight on, until it passes between the stands; infinite if it does not."""
    going, line, (start, end) = actor.legs.going, actor.legs.line, fence.discs[[0, -1]].tolist()
    going = going._replace(speed=max(going.speed, 1.0))
    path = foreseen(line if isinstance(line, Route) else None, going, SIGHT / PIECES / going.speed, PIECES)
    seen = ((each.place - start) / (end - start or 1) for each in path)
    for piece, (near, far) in enumerate(pairwise(seen)):
        if near.imag * far.imag <= 0 and near.imag != far.imag and 0 < near.real < 1:
            return (piece + near.imag / (near.imag - far.imag)) * SIGHT / PIECES
    return math.inf


class JumpingFence(Jumping):
    """Until it `is_on_course`, the fence is as solid as anything else, and so it runs out or stops."""

    in_step = 0.05  # it cannot wait for a steadier stride
    height = JUMP_HEIGHT

    def __init__(self, actor: Actor, order: Order, fence: Obstacle) -> None:
        super().__init__(actor, order)
        self.fence, self.is_on_course = fence, False

    def proceed(self) -> list[Footfall]:
        try:
            return super().proceed()
        except GambolError:
            self.actor.legs.walker.quicken(1.0, self.actor.legs.row)
            raise

    def can_begin(self) -> bool:
        actor, legs, distance = self.actor, self.actor.legs, distance_to(self.fence, self.actor)
        if distance == math.inf:
            raise GambolError(f"{actor.name} runs out at the jump: it needs a longer, straight approach")
        now = actor.walking(actor.now)
        solving = self._solve(*self._run_up, now.lead)
        if now.gait != self.pace.gait or (self._is_live and not solving.done()):
            return False
        leap = solving.result()
        # The middle of the flight belongs over the fence.
        strides = (distance / legs.size - float(leap.at(sum(leap.flight) / 2).centre_of_mass[2])) / leap.before.length
        early, left = math.remainder(now.phase + strides - leap.phase, 1), strides - SETTLING
        self.is_on_course = strides > -NEAR_ENOUGH and abs(early) < NEAR_ENOUGH + FITTING * max(left, 0)
        change = min(max(-early / max(left / 2, 0.5), -FITTING), FITTING) if left > 0 else 0.0
        legs.walker.quicken(1 + change, legs.row)
        return abs(strides) < NEAR_ENOUGH and super().can_begin()
