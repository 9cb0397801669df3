"""A person's way through keyed postures, and the one into the saddle or out of it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gaits.terrain import Ground
from gambol.stage.riding.body import Posture, body_of, turned
from puppets import Pose
from puppets.attach import into, out_of
from puppets.easing import ease, through_keys
from puppets.posing import joint_angles, limited, posed, yaw
from puppets.rotations import Array, apply, from_vector, inverse, to_vector

Way = Sequence[float] | Array


class KeyPlayer:
    """From one pose through keyed postures to another, all in `frame` (4, 4). It starts and ends at rest.

    Wrists and the balls of the feet are keyed by place, so one that two keys agree on stays put between them. It
    leaves such a place upwards, and comes down onto the next. With no `first`, it starts in the first key.
    """

    def __init__(
        self,
        frame: Array,
        ground: Ground,
        first: Pose | None,
        keys: Sequence[Posture],
        last: Pose,
        times: Sequence[float],
    ) -> None:
        body = body_of(last.puppet)
        self._body, self._frame = body, frame
        self._times = np.array(times) * body.size**0.5
        self.seconds = float(self._times[-1])
        self._first, self._last = first, last
        keys = [*keys, body.posture(into(frame, last), keys[-1].pelvis[0])]
        if first is not None:
            keys = [body.posture(into(frame, first), keys[0].pelvis[0]), *keys]
        self._solved = [out_of(frame, body.pose(posture)) for posture in (keys[0], keys[-1])]
        keys = [key._replace(ends=key.ends + self._insteps(key)) for key in keys]
        self._keys = Posture(*(np.array(part) for part in zip(*keys, strict=True)))
        ends = self._keys.ends
        world = ends @ frame[:3, :3].T + frame[:3, 3]
        self._grounded = world[..., 1] - ground.height(world[..., 0], world[..., 2]) < 0.09 * body.size

    def at(self, time: float, last: Pose | None = None) -> Pose:
        """`last` stands in for the last pose, where that has since moved a little, as a saddle does."""
        body, times, last = self._body, self._times, last or self._last
        pose = out_of(self._frame, body.pose(self._posture(time)))
        angles, turn, root = joint_angles(pose), pose.local[0], pose.root
        # A posture leaves out the finer points of the end poses; they are added back near each end.
        nearness = ease(1 - time / times[1]), ease((time - times[-2]) / (times[-1] - times[-2]))
        for share, real, solved in zip(nearness, (self._first, last), self._solved, strict=True):
            if share and real is not None:
                angles = angles + share * (joint_angles(real) - joint_angles(solved))
                turn = turn @ from_vector(share * to_vector(inverse(solved.local[0]) @ real.local[0]))
                root = root + share * (real.root - solved.root)
        return posed(body.puppet, limited(body.puppet, angles), turn, root)

    def contacts(self, time: float) -> tuple[bool, ...]:
        return tuple(self.resting(time)[:2].tolist())

    def resting(self, time: float) -> Array:
        """(limb,) bool: those that the keys keep in one place on the ground at `time`."""
        key, ends = self._interval(time), self._keys.ends
        return self._grounded[key] & (np.abs(ends[key + 1] - ends[key]).max(-1) < 1e-6)

    def _interval(self, time: float) -> int:
        return min(max(int(np.searchsorted(self._times, time, "right")) - 1, 0), len(self._times) - 2)

    def _posture(self, time: float) -> Posture:
        times, keys = self._times, self._keys
        posture = Posture(*(through_keys(times, key, time) for key in keys))
        key = self._interval(time)
        share, ends = (time - times[key]) / (times[key + 1] - times[key]), posture.ends
        for near, away in ((key, share), (key + 1, 1 - share)):
            held = self._grounded[near] * (1 - ease(away / 0.4))
            ends = ends + held[:, None] * (keys.ends[near] - ends) * [1, 0, 1]
        return posture._replace(ends=ends - self._insteps(posture))

    def _insteps(self, posture: Posture) -> Array:
        return np.concatenate([apply(turned(posture.feet), self._body.insteps), np.zeros((2, 3))])


def level_frame(place: Array, heading: float) -> Array:
    frame = np.eye(4)
    frame[:3, :3], frame[:3, 3] = yaw(heading), place
    return frame
