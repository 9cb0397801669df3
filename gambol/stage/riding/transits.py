"""A person's way through keyed postures, and the one into the saddle or out of it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gaits.terrain import Ground
from gambol.stage.riding.body import SIDES, Posture, body_of, turned
from gambol.stage.riding.saddle import Saddle
from puppets import Pose
from puppets.attach import into, out_of
from puppets.easing import ease, through_keys
from puppets.posing import joint_angles, limited, posed, yaw
from puppets.rotations import Array, apply, from_vector, inverse, to_vector

Way = Sequence[float] | Array


class Transit:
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

    def pose(self, time: float, last: Pose | None = None) -> Pose:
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


def mounting_spot(saddle: Saddle) -> tuple[Array, float]:
    """Where to stand, in the frame of the seat's joint, and which way to face."""
    seat = saddle.seat
    return np.array([seat.stirrup[0] + 0.32 * saddle.body.size, 0, seat.place[2]]), -65.0


def climbing(saddle: Saddle, frame: Array, standing: Pose, seated: Pose, ground: Ground) -> Transit:
    """Foot in the stirrup, hands on the saddle, up, the other leg over the croup, and down into the seat.

    `frame` is that of the seat's joint. Played backwards, it is the way down.
    """
    body, top = saddle.body, saddle.seat.place
    stand, sit = (body.posture(into(frame, pose), near) for pose, near in ((standing, -65), (seated, 0)))
    size, width = body.size, saddle.seat.stirrup[0]
    iron = np.array([width + 0.12 * size, *sit.ends[0, 1:]])

    def at(x: float, y: float, z: float) -> Array:
        return by(top, x, y, z)

    def key(hips: Array, turn: float, lean: float, ends: list[Array], knees: list[Way], feet: list[Way]) -> Posture:
        poles = np.concatenate([knees, ([0.7, -0.4, -0.6] * SIDES) @ yaw(turn).T])
        back, wrist = np.array([0.45 * lean, 0, -0.5 * lean]), np.interp(lean, [15, 50], [15, -60])
        pelvis, tips = np.array([turn, 0.55 * lean, 0]), np.array([0, 0, wrist, wrist])
        return Posture(hips, pelvis, back, np.array(ends), poles, np.array(feet, float), tips)

    def by(point: Array, x: float, y: float, z: float) -> Array:
        return point + size * np.array([x, y, z])

    aside = np.array([width, 0, 0])
    up = max(iron[1] + 0.76 * size, top[1] + 0.12 * size)
    # A stirrup that is as high as his hip is reached only in the spring.
    toehold = np.array([iron[0], min(iron[1], stand.hips[1] - 0.16 * size), iron[2] + 0.12 * size])
    withers, seat, pommel = at(0.14, 0.2, 0.33), at(0.16, 0.15, -0.08), at(-0.08, 0.21, 0.24)
    reach = np.array([width, min(top[1] + 0.08 * size, stand.hips[1] + 0.7 * size), top[2]])
    foot, ahead, inward = stand.feet[1], [-0.3, 0.1, 0.9], [-0.9, 0, 0.4]
    raised = by(stand.hips, -0.1, 0.25, 0.32), by(stand.hips, -0.28, 0.25, -0.12)
    behind, beyond = by(top + aside, 0.2, 0.05, -0.74), by(top - aside, -0.16, -0.1, -0.48)
    keys = [
        key(
            by(stand.hips, 0.02, -0.01, -0.03), -65, 3,
            [(stand.ends[0] + toehold) / 2, stand.ends[1], *raised],
            [[-0.5, 0.2, 0.8], inward], [[-45, 10, 0], foot],
        ),
        key(
            by(stand.hips, 0.03, -0.02, -0.06), -60, 12,
            [toehold, stand.ends[1], by(reach, -0.08, 0, 0.3), by(reach, -0.1, 0, -0.1)],
            [[-0.1, 0.6, 0.8], inward], [[-25, 0, 0], foot],
        ),
        key(
            np.array([width + 0.16 * size, up, top[2] - 0.03 * size]), -55, 50,
            [iron, by(iron, 0.1, 0.04, -0.34), withers, seat],
            [ahead, [-0.4, -0.2, 0.9]], [[-20, 0, 0], [-50, 35, 0]],
        ),
        key(
            np.array([width + 0.03 * size, up + 0.06 * size, top[2]]), -45, 72,
            [iron, behind, withers, at(0.04, 0.23, 0.08)],
            [ahead, [-0.3, -0.9, 0.3]], [[-15, 5, 0], [-45, 90, 0]],
        ),
        key(
            np.array([0.55 * width, up + 0.1 * size, top[2] + 0.03 * size]), -30, 85,
            [iron, at(0.08, 0.44, -0.72), withers, pommel],
            [[0.2, 0.3, 0.9], [-0.6, -0.75, 0.2]], [[-5, 10, 0], [-40, 110, 0]],
        ),
        key(
            at(0.07, 0.27, 0.02), -4, 48,
            [by(sit.ends[0], 0.08, 0, 0), beyond, by(withers, 0, 0.04, 0), by(pommel, 0, 0.04, 0.05)],
            [[0.8, 0.4, 0.7], [-0.75, -0.3, 0.55]], [[10, 5, 0], [-35, 60, 0]],
        ),
    ]  # fmt: skip
    return Transit(frame, ground, standing, keys, seated, (0, 0.5, 1.0, 1.7, 2.05, 2.4, 2.9, 3.6))
