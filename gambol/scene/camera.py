"""The cameras that both screens and the film share. They read snapshots, and need no player."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gaits.terrain import Ground
from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene import framing
from gambol.scene import herd_framing as herds
from gambol.scene.damping import Damper
from gambol.scene.panes import orbit_axes
from puppets.bounds import bounds
from puppets.checks import choose
from puppets.rotations import Array, Y, about


@dataclass(frozen=True)
class Shot:
    around: float  # degrees from the actor's nose towards its left
    above: float  # degrees over the horizon
    fov: float  # degrees, from the bottom of the picture to the top
    room: float  # the picture's size over that of what it frames
    lag: float  # seconds of damping as the actor turns


SHOTS = {
    "follow": Shot(-62, 11, 34, 1.4, 0.9),
    "side": Shot(-90, 3, 22, 1.3, 0.25),
    "front": Shot(0, 5, 26, 1.3, 0.25),
    "top": Shot(-90, 90, 30, 1.9, 0.5),
    "orbit": Shot(-62, 16, 34, 1.4, 0.9),
    "rider": Shot(180, 15, 62, 1.4, 0.12),
}
MODES = tuple(SHOTS)
ORBIT_RATE = 15.0  # degrees a second
SETTLED = 3.0  # seconds in which a change of shot is over
ZOOMS = (0.25, 5.0)  # the least and the most that the wheel multiplies the distance by
NOTCH = 0.12  # of the distance, for a notch of the wheel
CLEARANCE = 0.05  # metres that the line of sight keeps above the ground, for each metre from the subject
# Seconds of damping: of a change of shot, of the framing, of the gait's sway, and of the mouse.
SHOT_LAG, FRAME_LAG, SWAY_LAG, MOUSE_LAG = 0.13, 0.25, 0.4, 0.03
LEASH = 0.3  # of the subject's size: the most that the camera's anchor may stray from it
INSIDE = 0.85  # of the way to the rider's eyes, from where his head is not drawn
EYES_OVER_SEAT, EYES_OVER_HEAD = 0.65, 0.1  # hip heights: of the mount with no rider, and of whoever looks


@dataclass(frozen=True, eq=False)
class View:
    eye: Array  # (3,) in the world
    target: Array
    up: Array  # of unit length, square to the line of sight
    fov: float  # degrees, from the bottom of the picture to the top
    inside: str | None = None  # the actor whose eyes these are; a screen leaves out its head


class Camera:
    """Call `update` once for each picture. The first call is already framed, so a still needs only one."""

    def __init__(self, mode: str = "follow") -> None:
        self.mode = choose("camera", mode, SHOTS)
        self._mouse = np.zeros(3)  # what the mouse has added: around, above, and the logarithm of the distance
        self._circled, self._side = 0.0, 1
        self._dampers: dict[str, Damper] = {}
        self._asked: tuple[object, ...] = ()
        self._since = SETTLED  # seconds since that last changed
        self._last: tuple[str, float, Array] | None = None  # the subject's name, the time and where it was

    def next(self) -> None:
        """Swing to the next camera, and undo what the mouse did."""
        self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]
        if "mouse" in self._dampers:
            self._dampers["shot"].shift([*self._dampers.pop("mouse").value, 0, 0, 0])
        self._mouse[:], self._circled = 0.0, 0.0

    def orbit(self, right: float, down: float) -> None:
        """The mouse was dragged so many degrees. The scene turns with it."""
        above = SHOTS[self.mode].above
        self._mouse[0] -= right
        self._mouse[1] = np.clip(above + self._mouse[1] + down, -30 if self.mode == "rider" else 0, 90) - above

    def zoom(self, notches: float) -> None:
        """The wheel was turned; positive goes closer."""
        self._mouse[2] = np.clip(self._mouse[2] - NOTCH * notches, *np.log(ZOOMS))

    def cut(self) -> None:
        """Make the next picture the first of a new shot, with no travel to it."""
        self._dampers.clear()
        self._last, self._asked, self._since = None, (), SETTLED

    def update(self, snapshot: Snapshot, elapsed: float, *, selected: int = 0, aspect: float = 16 / 9) -> View:
        """The view of actor number `selected`, `elapsed` seconds of the viewer's time after the last one."""
        subject = framing.carrier(snapshot, snapshot.actor(selected))
        if self._last is None:
            self._side = framing.open_side(snapshot, subject)
        passed = 0.0 if self._last is None else snapshot.time - self._last[1]
        anchor = self._track(snapshot, subject, passed, elapsed)

        shot = SHOTS[self.mode]
        if snapshot.herds and self.mode in ("follow", "orbit"):
            shot = Shot(
                shot.around + herds.AHEAD,
                shot.above + herds.lift(subject),
                shot.fov,
                herds.ROOM,
                shot.lag * herds.STEADY,
            )
        if self.mode == "orbit":
            self._circled += ORBIT_RATE * max(min(passed, elapsed), 0.0)
        heading = self._angle("heading", [subject.heading], shot.lag, abs(passed))[0]
        wanted = [shot.around * self._side + self._circled, shot.above, 0, shot.fov, shot.room, self.mode == "rider"]
        around, above, zoom, fov, room, within = self._angle("shot", wanted, SHOT_LAG, elapsed)
        around, above, zoom = self._damp("mouse", self._mouse, MOUSE_LAG, elapsed) + np.array([around, above, zoom])
        axes = orbit_axes(heading + around, above)

        half = math.tan(math.radians(fov) / 2) / room
        corners = np.concatenate(
            [framing.company(snapshot, subject), herds.around(snapshot, subject, anchor, selected)]
        )
        middle, distance = framing.fit(corners, axes, half * aspect, half)
        closer = min(math.exp(zoom), 1.0)  # zooming in on a group closes on the actor that is selected
        middle += (corners[:8].mean(0) - middle) * min(2 * (1 - closer) + herds.CENTRED * bool(snapshot.herds), 1)
        # The field of view is taken out before damping, so that the subject keeps its size between shots.
        framed = self._damp(
            "frame", [*middle, distance * half], FRAME_LAG, self._framing_time(selected, aspect, passed, elapsed)
        )
        distance = max(framed[3] / half * math.exp(zoom), 0.1)
        target = anchor + framed[:3]
        eye = _clear_of(snapshot.ground, target + axes[2] * distance, target)

        inside = None
        if within > 1e-4:
            saddle, name = _riders_eye(snapshot, subject)
            seat = anchor + self._damp("seat", saddle - anchor, SHOT_LAG, elapsed)
            eye, target = eye + within * (seat - eye), target + within * (seat - axes[2] * 3 - target)
            inside = name if within > INSIDE else None
        up = np.cross(eye - target, axes[0])
        return View(eye, target, up / np.linalg.norm(up), float(fov), inside)

    def _framing_time(self, selected: int, aspect: float, passed: float, elapsed: float) -> float:
        """The seconds by which to advance the framing: none in a pause, unless the viewer has just changed the view."""
        asked = (self.mode, selected, aspect, *self._mouse)
        self._since = self._since + elapsed if asked == self._asked or not self._asked else 0.0
        self._asked = asked
        return elapsed if passed or self._since < SETTLED else 0.0

    def _damp(self, name: str, goal: Array | list[float], seconds: float, elapsed: float) -> Array:
        if name not in self._dampers:
            self._dampers[name] = Damper(goal, seconds)
        self._dampers[name].seconds = seconds
        return self._dampers[name].follow(goal, elapsed)

    def _angle(self, name: str, goal: list[float], seconds: float, elapsed: float) -> Array:
        """Like `_damp`, but the first value is an angle in degrees, and takes the short way round to a new goal."""
        if (damper := self._dampers.get(name)) and abs(goal[0] - damper.goal[0]) > 90:
            damper.shift(np.eye(len(goal))[0] * 360 * round((goal[0] - damper.value[0]) / 360))
        return self._damp(name, goal, seconds, elapsed)

    def _track(self, snapshot: Snapshot, subject: ActorState, passed: float, elapsed: float) -> Array:
        """The camera's anchor: the point of the ground under the subject, without the surge and sway of its gait.

        It moves at the subject's steady speed and heading, so it never trails a gallop. Only the difference between
        that and the root's true motion is damped.
        """
        place = framing.underfoot(snapshot, subject)
        name, _, before = self._last or (subject.name, 0.0, place)
        self._last = (subject.name, snapshot.time, place)
        size = float(np.ptp(bounds(subject.pose.puppet), axis=0).max())
        stray = self._dampers.setdefault("stray", Damper(np.zeros(3), SWAY_LAG))
        glide = self._dampers.setdefault("glide", Damper(np.zeros(3), SHOT_LAG))
        if name != subject.name:
            glide.shift(before - place)
            glide.goal = np.zeros(3)
        elif passed > 0 and np.linalg.norm(place - before) < 0.25 * size + 3 * max(subject.speed, 5) * passed:
            forward = about(Y, np.radians(subject.heading))[:, 2] * {"back": -1, "falling": 0}.get(subject.gait, 1)
            stray.follow(stray.goal + (place - before - forward * subject.speed * passed) * [1, 0, 1], passed)
        leash = LEASH * size
        x, _, z = place + leash * np.tanh((stray.caught_up - stray.goal) / leash)
        return np.array([x, snapshot.ground.ramp(x, z), z]) + glide.follow(np.zeros(3), elapsed)


def _clear_of(ground: Ground, eye: Array, target: Array) -> Array:
    """Lift `eye` until no hill stands between it and `target`."""
    shares = np.linspace(0.3, 1, 8)
    x, y, z = (target + shares[:, None] * (eye - target)).T
    clearance = CLEARANCE * np.linalg.norm(eye - target) * shares
    # The smooth ramp decides, so that the camera does not jolt over each step; but a high edge may rise above it.
    floor = np.maximum(ground.ramp(x, z) + clearance, ground.height(x, z))
    return eye + np.array([0, max(((floor - y) / shares).max(), 0), 0])


def _riders_eye(snapshot: Snapshot, subject: ActorState) -> tuple[Array, str | None]:
    """Where the rider's eyes are, and whose they are. With no rider: over the seat, or else the subject's own."""
    rider, puppet = framing.rider_of(snapshot, subject), subject.pose.puppet
    if rider is None and puppet.seats:
        seat = puppet.seats[0]
        place = subject.pose.positions[seat.joint] + subject.pose.rotations[seat.joint] @ seat.place
        return place + np.array([0, EYES_OVER_SEAT * puppet.hip_height, 0]), None
    seer = rider or subject
    names, places = seer.pose.puppet.names, seer.pose.puppet.places
    head = names.index("head") if "head" in names else int(places[:, 1].argmax())
    return seer.pose.positions[head] + np.array([0, EYES_OVER_HEAD * seer.pose.puppet.hip_height, 0]), seer.name
