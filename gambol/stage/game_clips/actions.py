"""The game clips that are no gait: a jump, a fall, getting up, and the puppet's moves."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gaits import STEP
from gaits.terrain import FLAT
from gambol import terminal
from gambol.model.game_clips import GameClip
from gambol.physics.muscles import Muscles
from gambol.refine.leap import solved
from gambol.stage.actions.fall import toppling
from gambol.stage.actions.get_up import rising
from gambol.stage.actions.jump import jumping_position, leaping_gaits
from gambol.stage.game_clips.keys import FPS, keyed
from gambol.stage.game_clips.loops import IDLE, clip_name
from gambol.stage.game_clips.rider import rider_of
from gambol.stage.subject import Subject
from puppets import Clip, GambolError, Pose
from puppets.blend import additive, blend, inertialize, offset
from puppets.easing import ease
from puppets.ground_clearance import all_above_ground, point_heights
from puppets.move import Move, load_move, moves_of
from puppets.performing import Performance, gesture
from puppets.pose import join, moved, stack
from puppets.posing import shifted, wrapped, yaw
from puppets.rotations import Array

SLOW_FPS = 30  # keys a second of a move, a fall and getting up, unless a rate is asked for
LONGEST_FALL = 8.0  # seconds, for hips a metre high
SEAM = 0.3  # seconds over which the end of a clip is led into the pose that it must meet
SMOOTHING = 3  # passes over a rider's bends
MOST_SLIP = 0.08  # of the legs' length: a move in which a planted foot is farther off its place is left out
LEVEL = np.array([1, 0, 1])
IDLE_LOOP = f"{IDLE}-loop"


def action_clips(subject: Subject, fps: float | None = None) -> list[GameClip]:
    """Those of a lone puppet, with any rider. One that cannot be made for this body is left out, with a remark."""
    assert subject.puppet
    maker = _ActionClips(subject, fps)
    makers: dict[str, Callable[[], list[GameClip]]] = {"jump": maker.jump, "fall and get_up": maker.fall}
    clips = []
    for name, make in (makers | {name: partial(maker.move, name) for name in moves_of(subject.puppet)}).items():
        try:
            clips += make()
        except GambolError as error:
            terminal.complain(f"warning: left out {name}: {error}")
    return clips


def _performed(move: Move, idle: Pose, times: Array) -> Pose:
    motion = Performance(move, idle)
    poses = motion.at(times)
    for hold in motion.holds:
        toe, during = idle.puppet.legs[hold.leg].toe, (times >= hold.start) & (times <= hold.end)
        slips = np.linalg.norm(poses.positions[during, toe] - hold.like.positions[toe], axis=-1)
        if slips.max(initial=0) > MOST_SLIP * idle.puppet.leg_length:
            raise GambolError(f"{idle.puppet.name}'s body cannot do that with its feet on the ground")
    return poses


def _above_ground(poses: Pose, least: Array | float = 0.0) -> Pose:
    return all_above_ground(poses, [(FLAT.height, np.asarray(least))], np.zeros(0, int), False)


@dataclass(frozen=True, eq=False)
class _ActionClips:
    subject: Subject
    fps: float | None

    def jump(self) -> list[GameClip]:
        """From the first frame of the slowest loop that it jumps out of, to a later first frame of that loop."""
        assert self.subject.puppet
        if not (landings := leaping_gaits(self.subject.puppet)):
            return []
        stride = self.subject.stride(gait=next(iter(landings)), speed=None, froude=None)
        leap, rate = solved(stride, stride), self.fps or FPS
        begins = leap.phase * stride.seconds
        ends = begins + leap.seconds + -(leap.seconds + leap.resume) % stride.seconds
        frames = max(round(ends * rate), 2)
        tempo = ends * rate / frames

        def posing(times: Array) -> tuple[Pose, Array]:
            when = times * tempo - begins
            offsets = np.where(when < leap.seconds / 2, begins, leap.resume)
            striding, is_leaping = stride.at(when + offsets), (when > 0) & (when < leap.seconds)
            pose = shifted(striding.pose, np.outer(begins - offsets, [0, 0, stride.speed]))
            down = np.where(is_leaping[:, None], [leap.contacts(time) for time in when], striding.contacts)
            return blend(pose, shifted(leap.at(when), [0, 0, stride.speed * begins]), is_leaping), down

        times, poses, _ = keyed(posing, frames, self.fps)
        path = np.outer(times * tempo, [0, stride.speed, 0])
        off, down = (np.add(leap.flight, begins) / tempo).round(4).tolist()
        loop = f"{clip_name(stride)}-loop"
        clip = GameClip("jump", times, (poses,), path, False, {"from": loop, "to": loop, "flight": [off, down]})
        if rider := rider_of(self.subject):
            folded = jumping_position(times * tempo - begins, 0, leap.flight, leap.seconds)
            clip = replace(clip, poses=(poses, rider.carried(stride, poses, clip.seconds, folded)))
        return [clip]

    def fall(self) -> list[GameClip]:
        """`fall` and `get_up`. The root bone follows the pelvis down, and then goes to where the puppet will stand."""
        from gambol.physics.fall import Fall  # slow to import

        idle = self._idle
        if not idle.puppet.legs:
            return []
        muscles = Muscles(idle.puppet, FLAT)
        fall = Fall(idle, idle, FLAT, toppling(idle.puppet, np.eye(3) * muscles.beat, -1), {})
        steps = [idle]
        while not fall.is_still and fall.seconds < LONGEST_FALL * math.sqrt(idle.puppet.leg_length):
            fall.step(muscles.tone, {})
            steps.append(fall.at(fall.seconds))
        times, own = self._times(fall.seconds)
        falling = Clip(stack(steps), 1 / STEP).at(own)
        falling = _above_ground(falling, np.minimum(point_heights(idle, FLAT.height), 0))
        path = (falling.root - idle.root)[:, [0, 2, 1]] * [1, 1, 0]

        lying = shifted(falling.pick(-1), -np.insert(path[-1, :2], 1, 0))
        way = rising(lying, FLAT, lambda place, heading: moved(idle, yaw(heading), place * LEVEL))
        later, own = self._times(way.seconds)
        up = stack(way.at(time) for time in own.tolist())
        up = inertialize(up, offset(up.pick(0), lying), later, SEAM)
        up = inertialize(
            up, offset(up.pick(-1), moved(idle, yaw(way.heading), way.place * LEVEL)), later - later[-1], SEAM
        )
        back = np.outer(ease(later / later[-1]), [*way.place[::2], wrapped(way.heading)])
        return [
            self._clip("fall", times, falling, path, {"from": IDLE_LOOP}),
            self._clip("get_up", later, up, back, {"to": IDLE_LOOP}),
        ]

    def move(self, name: str) -> list[GameClip]:
        """The whole move. One that can be held also comes in three parts: the way in, a loop, and the way out."""
        idle = self._idle
        move = load_move(name, idle.puppet).from_rest()
        times, own = self._times(*move.times[[*move.held, -1]])
        poses = gesture(move, own, stack([idle] * len(own))) if move.is_gesture else _performed(move, idle, own)
        poses = join([idle.pick(None), poses.pick(slice(1, -1)), idle.pick(None)])
        whole = self._clip(name, times, poses, np.zeros((len(times), 3)), {"from": IDLE_LOOP, "to": IDLE_LOOP})
        if not move.held:
            return [whole]
        first, last = (int(np.abs(own - move.times[key]).argmin()) for key in move.held)
        loop = f"{name}_hold-loop"  # an engine that drops "-loop" must still tell it from the whole
        parts: list[tuple[str, list[int], dict[str, Any]]] = [
            (f"{name}_start", [*range(first + 1)], {"from": IDLE_LOOP, "to": loop}),
            (loop, [*range(first, last), first], {}),
            (f"{name}_end", [first, *range(last + 1, len(times))], {"from": loop, "to": IDLE_LOOP}),
        ]
        return [whole] + [
            GameClip(
                part, times[: len(keys)], tuple(p.pick(keys) for p in whole.poses), whole.path[keys], not ends, ends
            )
            for part, keys, ends in parts
        ]

    @property
    def _idle(self) -> Pose:
        pose = self.subject.stride(gait="stand", speed=None, froude=None).at(0).pose.pick(0)
        return Pose(pose.puppet, pose.local.astype(float), pose.root.astype(float))

    def _times(self, *moments: float) -> tuple[Array, Array]:
        """The keys' times, and a motion's own at each. It is hurried or slowed so that each moment falls on a key."""
        rate = self.fps or SLOW_FPS
        keys = np.maximum(np.rint(np.diff([0, *moments]) * rate), 2).cumsum()
        every = np.arange(keys[-1] + 1)
        return every / rate, np.interp(every, [0, *keys], [0, *moments])

    def _clip(self, name: str, times: Array, poses: Pose, path: Array, facts: dict[str, Any]) -> GameClip:
        """A rider stays in the saddle through anything, and bends to keep out of the ground."""
        if not (rider := rider_of(self.subject)):
            return GameClip(name, times, (poses,), path, False, facts)
        seated = rider.carried(self.subject.stride(gait="stand", speed=None, froude=None), poses, times[-1])
        # Each key is bent by itself, so what that adds is smoothed over time. The ends, which other clips meet, stay.
        extra = offset(seated, _above_ground(seated))
        for keys in (extra.turns, extra.root) * SMOOTHING:
            keys[1:-1] = (keys[:-2] + 2 * keys[1:-1] + keys[2:]) / 4
        seated = additive(seated, extra)
        depths = np.maximum(-point_heights(seated, FLAT.height).min(axis=1), 0)
        seated = shifted(seated, np.outer(depths, [0, 1, 0]))
        return GameClip(name, times, (poses, seated), path, False, facts)
