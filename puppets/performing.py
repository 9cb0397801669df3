"""A move played from a standing pose, with its supporting feet planted, or as a gesture over other motion."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets import checks
from puppets.bending import MAX_FRAMES
from puppets.blend import additive, offset
from puppets.calls import public
from puppets.clip import FPS, Clip
from puppets.easing import ease, soft_excess
from puppets.errors import GambolError
from puppets.foot_lock import plant
from puppets.ground_clearance import Pins, all_above_ground, feet_lifted, is_clear, pinned, point_heights, ramped
from puppets.ik.leg import rig, shape
from puppets.loading.build import PuppetLike, as_puppet, species
from puppets.move import Move, load_move, move_from_keys
from puppets.pose import Pose, moved, stack
from puppets.posing import joint_angles, limited, posed, shifted, yaw
from puppets.rotations import Array
from puppets.solids import Height
from puppets.stepping import UP, flat

RELEASE = 0.22  # seconds in which a foot is let go or taken hold of, for hips a metre high
CLEARANCE = 0.12  # of a leg's length: a foot rises towards this as it is let go, so that it does not scuff
TAKE_OVER = 0.45  # seconds in which a gesture takes its joints from the gait, or gives them back
NOT_MOVES = {
    **dict.fromkeys(("stand", "walk", "trot", "canter", "gallop", "run"), "gaits.walk gives a gait as a clip"),
    **dict.fromkeys(("jump", "fall", "mount", "dismount"), "in a viewer.Show, it is a cue's 'do'"),
}


@public
def play(move: str | Path | Mapping[str, Any], puppet: PuppetLike | None = None, fps: float = FPS) -> Clip:
    """A move as a clip at `fps` frames a second, from standing to standing, with the supporting feet planted.

    `move` is a built-in one's name, a `.toml` file, or such a file's keys as a dict. It is fitted to `puppet`, or else
    played by the puppet that it was written for.
    """
    if not isinstance(move, str | Path | Mapping):
        raise checks.refusal("the move, which comes first,", "a name, a file or a dict", move)
    if isinstance(move, str) and move in NOT_MOVES:
        raise GambolError(f"{move} is not a move: {NOT_MOVES[move]}")
    if isinstance(move, str) and move in species():
        raise GambolError(f"{move} is a puppet, and the move comes first, as in play('sit', {move!r})")
    body, fps = None if puppet is None else as_puppet(puppet), checks.frame_rate(fps)
    keys = (move_from_keys(move, body) if isinstance(move, Mapping) else load_move(move, body)).from_rest()
    count, rest = max(math.ceil(keys.seconds * fps - 1e-6), 1), keys.puppet.rest
    if count > MAX_FRAMES:
        raise GambolError(f"{keys.name} would have {count:,} frames at {fps:g} a second; the most is {MAX_FRAMES:,}")
    times, motion = np.arange(1, count + 1) / fps, Performance(keys, rest)
    poses = gesture(keys, times, stack([rest] * count)) if keys.is_gesture else motion.at(times)
    down = np.array([motion.contacts(time) for time in times], bool)
    return Clip(poses, fps, rest, keys.values(times)[0][:, 3], down)


@dataclass(frozen=True, eq=False)
class Hold:
    """From `start` to `end`, the foot of `leg` stands as in the pose `like`."""

    leg: int
    start: float
    end: float
    like: Pose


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
        self._ramps = [self._find_ramps(hold) for hold in self.holds]
        self._feet = np.array([(leg.chain[-1], leg.toe) for leg in move.puppet.legs], int).ravel()
        places = move.sketch(move.times, start, heading).positions.reshape(-1, 3)
        self._ramped = ramped(height, places, max(move.puppet.hip_height, 0.01))
        # A part that is in the ground as the animal stands, such as the sole of a hoof, may stay that deep.
        ends = stack([start, self.end])
        self._floors = [(ground, point_heights(ends, ground).min(0).clip(max=0)) for ground in {height, self._ramped}]

    @property
    def seconds(self) -> float:
        return self.move.seconds

    def at(self, time: ArrayLike, standing: Pose | None = None) -> Pose:
        """The pose at a time, or at each of many. An animal goes on breathing: `standing` is `start` by now."""
        if not np.ndim(time):
            return self.at(np.array([time]), standing).pick(0)
        time = np.minimum(np.maximum(time, 0.0), self.move.seconds)
        move, puppet, base = self.move, self.move.puppet, standing or self.start
        pose = move.sketch(time, base, self.heading)
        if self.end is not self.start:
            # What the last key misses `end` by, as on a hillside, is made up over the whole move.
            last = move.sketch(move.seconds, base, self.heading)
            pose = additive(pose, offset(last, self.end), ease(time / move.seconds))
        within = posed(puppet, limited(puppet, joint_angles(pose)), pose.local[:, 0], pose.root)
        pose = replace(within, scale=pose.scale)

        held: dict[Pose, Array] = {}  # (frame, leg) bool
        down, earliest, latest = np.zeros((len(time), len(puppet.legs)), bool), time.min(), time.max()
        for hold, (coming, leaving) in zip(self.holds, self._ramps, strict=True):
            if latest < hold.start - coming or earliest > hold.end + leaving:
                continue
            away = np.maximum(hold.start - time, time - hold.end)
            ramp = np.where(time < hold.start, coming, leaving)
            if (going := (away > 0) & (away < ramp)).any():
                local = pose.local.copy()
                local[going] = _letting_go(pose.pick(going), hold, (away / ramp)[going]).local
                pose = replace(pose, local=local)
            held.setdefault(hold.like, np.zeros_like(down))[:, hold.leg] |= away <= 0
            down[:, hold.leg] |= away <= 0
        pose, feet = _planted(pose, held), self._feet
        if not is_clear(pose, self._floors, ~down):
            pose = feet_lifted(pose, ~down, self._ramped, self.start)
            lifted = all_above_ground(pose, self._floors, feet, down.repeat(2, axis=1))
            pose = lifted if np.array_equal(lifted.root, pose.root) else _planted(lifted, held)
        prints = sum(when.repeat(2, axis=1)[..., None] * like.positions[feet] for like, when in held.items())
        return pinned(pose, self._floors, Pins(feet, np.asarray(prints), down.repeat(2, axis=1))) if held else pose

    def contacts(self, time: float) -> tuple[bool, ...]:
        time = min(max(time, 0), self.move.seconds)
        held = {hold.leg for hold in self.holds if hold.start <= time <= hold.end}
        return tuple(leg in held for leg in range(len(self.move.puppet.legs)))

    def _find_ramps(self, hold: Hold) -> list[float]:
        """How long `hold` takes to come, and to go: never so long as to reach into the leg's last or next one."""
        others = [other for other in self.holds if other.leg == hold.leg]
        sides = [hold.start - other.end for other in others], [other.start - hold.end for other in others]
        return [min([self._release, *(gap for gap in gaps if gap > 0)]) for gaps in sides]

    def _find_holds(self, number: int) -> list[Hold]:
        move, leg = self.move, self.move.puppet.legs[number]
        toes, turns = move.places[:, leg.toe], move.path[:, 3]
        runs, last = [each[1:] for each in move.stances if each.leg == number], len(toes) - 1
        if len(runs) == 1 and self.end is not self.start:
            # The move ends somewhere else, so even a foot that never lifts must get there.
            runs = [(0, last - 1), (last, last)]

        holds = []
        for first, final in runs:
            if first == 0 or final == last:
                like = self.start if first == 0 else self.end
            elif first == final:
                continue
            elif move.planted is not None and move.is_same_spot(toes[0], toes[first], turns[first] - turns[0]):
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


def _planted(poses: Pose, held: dict[Pose, Array]) -> Pose:
    """`held` says for each standing pose which feet stand as in it, by frame and leg."""
    for like, when in held.items():
        legs = np.flatnonzero(when.any(axis=0)).tolist()
        poses = plant(poses, like, legs, when[:, legs].astype(float))
    return poses


def _letting_go(pose: Pose, hold: Hold, share: Array) -> Pose:
    """The leg `share` (frame,) of the way from `hold` to its keys. The foot lifts before it would snap straight."""
    parts, leg = rig(pose.puppet), pose.puppet.legs[hold.leg]
    longest = shape(parts, np.radians(pose.angles[:, parts.hinges, 0])).reach[:, hold.leg] * pose.size
    reach = hold.like.positions[leg.chain[-1]] - pose.positions[:, leg.chain[0]]
    distance = np.linalg.norm(reach, axis=-1) + 1e-12
    pull = soft_excess(distance - longest, 0.25 * longest * share + 1e-9)
    lift = np.outer(CLEARANCE * longest * share**1.5, UP)
    nearer = shifted(hold.like.pick(None).pick([0] * len(share)), lift - reach * (pull / distance)[:, None])
    return plant(pose, nearer, [hold.leg], 1 - ease(share)[:, None])


def gesture(move: Move, time: ArrayLike, under: Pose) -> Pose:
    """The pose `under`, with the joints that `move` turns taken over by it. For many times, it is as many poses."""
    time = np.asarray(time)
    if not ((time > 0) & (time < move.seconds)).any():
        return under
    puppet, ramp = move.puppet, min(TAKE_OVER, move.seconds / 2)
    left = 1 - ease(time / ramp) * ease((move.seconds - time) / ramp)
    turned = puppet.rotations_from(limited(puppet, left[..., None, None] * joint_angles(under) + move.values(time)[1]))
    return replace(under, local=np.where(move.bent[:, None, None], turned, under.local))
