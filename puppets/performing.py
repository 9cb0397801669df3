"""A move played from a standing pose, with its supporting feet planted, or as a gesture over other motion."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puppets.blend import additive, offset
from puppets.easing import ease, soft_excess
from puppets.foot_lock import plant
from puppets.ground_clearance import above_ground, owners, ramped
from puppets.ik.leg import rig, shape
from puppets.move import Move
from puppets.pose import Pose, moved, stack
from puppets.posing import joint_angles, limited, posed, shifted, yaw
from puppets.rotations import Array
from puppets.solids import Height, heights

# Where a file does not say which feet are planted, a foot is while it keeps this near the ground and one spot.
NEAR_GROUND, NEAR_SPOT, NEAR_TURN = 0.04, 0.15, 20  # of the hips' height, of the same, degrees
RELEASE = 0.22  # seconds in which a foot is let go or taken hold of, for hips a metre high
TAKE_OVER = 0.45  # seconds in which a gesture takes its joints from the gait, or gives them back


@dataclass(frozen=True, eq=False)
class Hold:
    """From `start` to `end`, the foot of `leg` stands as in the pose `like`."""

    leg: int
    start: float
    end: float
    like: Pose


def flat(x: Array, z: Array) -> Array:
    return np.zeros_like(x)


class Performance:
    """`move`, which starts and ends at rest, played from the standing pose `start` to the standing pose `end`."""

    def __init__(
        self, move: Move, start: Pose, heading: float = 0.0, end: Pose | None = None, height: Height = flat
    ) -> None:
        self.move, self.start, self.heading, self.height = move, start, heading, height
        last = move.sketch(move.seconds, start, heading)
        self.end = end or (last if move.path[-1, :4].any() else start)
        self.holds = [hold for leg in range(len(move.puppet.legs)) for hold in self._find_holds(leg)]
        self._release = RELEASE * max(move.puppet.hip_height, 0.01) ** 0.5
        places = move.sketch(move.times, start, heading).positions.reshape(-1, 3)
        self._ramped = ramped(height, places, max(move.puppet.hip_height, 0.01))
        # A part that is in the ground as the animal stands, such as the sole of a hoof, may stay that deep.
        ends = stack([start, self.end])
        self._floors = [(ground, heights(ends, ground).min(0).clip(max=0)) for ground in {height, self._ramped}]

    @property
    def seconds(self) -> float:
        return self.move.seconds

    def at(self, time: float, standing: Pose | None = None) -> Pose:
        """`standing` is `start` as it would be by now: an animal goes on breathing under a move."""
        time = min(max(time, 0.0), self.move.seconds)
        move, puppet, base = self.move, self.move.puppet, standing or self.start
        pose = move.sketch(time, base, self.heading)
        if self.end is not self.start:
            # What the last key misses `end` by, as on a hillside, is made up over the whole move.
            last = move.sketch(move.seconds, base, self.heading)
            pose = additive(pose, offset(last, self.end), ease(time / move.seconds))
        pose = replace(posed(puppet, limited(puppet, joint_angles(pose)), pose.local[0], pose.root), scale=base.scale)

        held: dict[Pose, list[int]] = {}
        for hold in self.holds:
            away = max(hold.start - time, time - hold.end)
            if away <= 0:
                held.setdefault(hold.like, []).append(hold.leg)
            elif away < self._release and away < (ramp := self._ramp(hold, time)):
                pose = _letting_go(pose, hold, away / ramp)
        for like, legs in held.items():
            pose = plant(pose, like, legs)
        feet = [puppet.legs[number] for legs in held.values() for number in legs]
        planted = [joint for leg in feet for joint in (leg.chain[-1], leg.toe)]
        return above_ground(self._feet_lifted(pose, self.contacts(time)), self._floors, planted)

    def contacts(self, time: float) -> tuple[bool, ...]:
        time = min(max(time, 0), self.move.seconds)
        held = {hold.leg for hold in self.holds if hold.start <= time <= hold.end}
        return tuple(leg in held for leg in range(len(self.move.puppet.legs)))

    def _ramp(self, hold: Hold, time: float) -> float:
        """How long `hold` takes to come or go: never so long as to reach into the leg's next or last one."""
        others = [other for other in self.holds if other.leg == hold.leg]
        gaps = [hold.start - other.end if time < hold.start else other.start - hold.end for other in others]
        return min([self._release, *(gap for gap in gaps if gap > 0)])

    def _feet_lifted(self, pose: Pose, held: tuple[bool, ...]) -> Pose:
        """Lift any free foot that the keys put into the ground."""
        for number, planted in enumerate(held):
            if not planted:
                depth = min(self._sole(self.start, number), 0) - self._sole(pose, number)
                if depth > 1e-6:
                    pose = plant(pose, shifted(pose, (0, depth, 0)), [number])
        return pose

    def _sole(self, pose: Pose, number: int) -> float:
        """How far the lowest point of that leg's foot is above the ground."""
        foot = pose.puppet.carries[pose.puppet.legs[number].chain[-1], owners(pose.puppet)]
        return float(heights(pose, self._ramped)[foot].min())

    def _find_holds(self, number: int) -> list[Hold]:
        move, leg, size = self.move, self.move.puppet.legs[number], self.move.puppet.hip_height
        keys = move.sketch(move.times, move.puppet.rest).positions
        toes, turns, last = keys[:, leg.toe], move.path[:, 3], len(keys) - 1

        def same_spot(a: int, b: int) -> bool:
            return np.hypot(*(toes[a] - toes[b])[::2]) < NEAR_SPOT * size and abs(turns[a] - turns[b]) < NEAR_TURN

        if move.planted is None:
            down = np.minimum(toes[:, 1], keys[:, leg.heel or leg.toe, 1]) < NEAR_GROUND * size
        else:
            down = move.planted[:, number].copy()
        down[0] = down[last] = True
        runs: list[list[int]] = []
        for key in np.flatnonzero(down).tolist():
            stays = runs and runs[-1][1] == key - 1 and (move.planted is not None or same_spot(runs[-1][0], key))
            if stays:
                runs[-1][1] = key
            else:
                runs.append([key, key])
        if len(runs) == 1 and self.end is not self.start:
            # The move ends somewhere else, so even a foot that never lifts must get there.
            runs = [[0, last - 1], [last, last]]

        holds = []
        for first, final in runs:
            if first == 0 or final == last:
                like = self.start if first == 0 else self.end
            elif first == final:
                continue
            elif move.planted is not None and same_spot(0, first):
                like = self.start
            else:
                like = self._standing_at(leg.toe, toes[first], turns[first])
            holds.append(Hold(number, float(move.times[first]), float(move.times[final]), like))
        return holds

    def _standing_at(self, toe: int, place: Array, turn: float) -> Pose:
        """The starting pose, turned and moved along the ground to put `toe` at `place` in the move's own frame."""
        was = self.start.positions[toe]
        goal = was + yaw(self.heading) @ (place - self.move.puppet.places[toe]) * self.start.size
        goal[1] = self.height(goal[0], goal[2])
        return moved(self.start, yaw(turn), goal - yaw(turn) @ was)


def _letting_go(pose: Pose, hold: Hold, share: float) -> Pose:
    """The leg `share` of the way from `hold` to its keys. The foot lifts before the leg would snap straight."""
    parts, leg = rig(pose.puppet), pose.puppet.legs[hold.leg]
    longest = shape(parts, np.radians(pose.angles[parts.hinges, 0])).reach[hold.leg] * pose.size
    reach = hold.like.positions[leg.chain[-1]] - pose.positions[leg.chain[0]]
    distance = np.linalg.norm(reach) + 1e-12
    pull = soft_excess(distance - longest, 0.25 * longest * share + 1e-9)
    return plant(pose, shifted(hold.like, -reach * pull / distance), [hold.leg], 1 - ease(share))


def gesture(move: Move, time: float, under: Pose) -> Pose:
    """The pose `under`, with the joints that `move` turns taken over by it."""
    if not 0 < time < move.seconds:
        return under
    puppet, ramp = move.puppet, min(TAKE_OVER, move.seconds / 2)
    left = 1 - ease(time / ramp) * ease((move.seconds - time) / ramp)
    turned = puppet.rotations_from(limited(puppet, left * joint_angles(under) + move.values(time)[1]))
    return replace(under, local=np.where(move.bent[:, None, None], turned, under.local))
