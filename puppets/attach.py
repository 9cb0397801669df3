"""Frames: posed puppets that hang on one another's joints, or sit in one another's seats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from puppets import checks
from puppets.calls import public
from puppets.clip import FPS, Clip
from puppets.errors import GambolError, unknown
from puppets.higher_layers import provided
from puppets.loading.build import PuppetLike
from puppets.notebook import ShownInNotebook
from puppets.pose import Pose, moved, stack
from puppets.posing import as_pose, yaw
from puppets.rotations import Array, inverse
from puppets.skeleton import Puppet, Seat
from puppets.solids import clearance

SET = ("pose", "clip")  # what a user may set of a Frame
Sitting = Callable[[Pose], Pose]  # from a mount's pose to its rider's


class Frame(ShownInNotebook):
    """A puppet in a pose, or going through a clip, that can be attached to another's joint or seat.

    Its `pose` and `clip` are always in the world, in metres, to read or to set. It is shown and saved in one scene
    with all that is attached to it.
    """

    @public
    def __init__(self, pose: Pose | Clip | PuppetLike) -> None:
        self._parent: Frame | None = None
        self._to: str | None = None  # the parent's joint or seat
        self._children: list[Frame] = []
        self._found: tuple[Pose, Pose] | None = None  # the parent's pose when last asked, and this one's then
        self._keep(_motion(pose))

    def __setattr__(self, name: str, value: object) -> None:
        """A near miss, such as VPython's `pos`, would otherwise be taken and move nothing."""
        if name == "parent":
            raise GambolError("a Frame's parent is set by attach and detach")
        if type(self) is Frame and not name.startswith("_") and name not in SET and get_close_matches(name, SET):
            raise GambolError(unknown("property of a Frame", name, SET))
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        words = [repr(self._kept.puppet.name)]
        if self._parent:
            words.append(f"on the {self._to or 'root'} of {self._parent._kept.puppet.name!r}")
        if self._children:
            words.append("carrying " + " and ".join(repr(child._kept.puppet.name) for child in self._children))
        return f"Frame({', '.join(words)})"

    @property
    def parent(self) -> Frame | None:
        """The Frame that this one is attached to, or None."""
        return self._parent

    @property
    def seat(self) -> Seat | None:
        """The parent's seat that it is on, or None."""
        return _place(self._parent._kept.puppet, self._to)[1] if self._parent else None

    @property
    def pose(self) -> Pose:
        """Its pose in the world; after a clip, the last. Setting a pose or a clip moves all that is attached to it."""
        if self._parent is None:
            return self._kept
        under = self._parent.pose
        if self._found is None or self._found[0] is not under:
            self._found = under, self._out_of(under, self._kept)
        return self._found[1]

    @pose.setter
    def pose(self, pose: Pose | Clip | PuppetLike) -> None:
        motion = _motion(pose)
        for child in self._children:
            try:
                _place(motion.puppet, child._to)
            except GambolError:
                lost = f"{motion.puppet.name} has no {child._to!r}"
                raise GambolError(f"{lost}, so detach {child._kept.puppet.name} first") from None
        self._hold(motion)

    @property
    def clip(self) -> Clip:
        """Its motion in the world, to read or to set.

        It lasts as long as the longest clip of the Frames that are attached together, at the highest of their rates.
        One whose own clip is shorter holds its last pose. If none has a clip, this is one frame.
        """
        clips = [frame._clip for frame in self._line()[-1].with_attached() if frame._clip is not None]
        fps = max((clip.fps for clip in clips), default=FPS)
        return self._over(max((round(clip.seconds * fps) for clip in clips), default=1), fps)

    @clip.setter
    def clip(self, clip: Clip) -> None:
        self.pose = clip

    @public
    def attach(self, parent: Frame, joint: str | None = None) -> None:
        """Follow `joint` of `parent`, or its root, from now on, starting from where this is in the world.

        Given a seat, such as "saddle", a person sits astride it, and anything else is set down on it.
        """
        if not isinstance(parent, Frame):
            raise checks.refusal("the parent", "a Frame, as puppets.Frame(pose) makes", parent)
        own, other = self._kept.puppet, parent._kept.puppet
        if self in parent._line():
            raise GambolError(f"cannot attach {own.name} to {other.name}: that would make a cycle")
        number, seat = _place(other, joint)
        rides = bool(seat and _sitting(own, other, seat))
        for rider in parent._children:
            if rides and rider is not self and rider.seat is seat and rider._sits:
                raise GambolError(f"{rider._kept.puppet.name} is in that seat of {other.name}'s; detach him first")
        world = self.pose if self._clip is None else self._over(len(self._clip), self._clip.fps)

        if self._parent:
            self._parent._children.remove(self)
        self._parent, self._to = parent, seat.name if seat else None if joint is None else other.names[number]
        parent._children.append(self)
        if seat is None:
            self._hold(world)
        else:
            self._keep(replace(own.rest, root=np.zeros(3)) if rides else _set_on(seat, world))

    @public
    def detach(self) -> None:
        """Stay here, whatever the parent does next. If it was carried through a clip, that becomes its own."""
        if self._parent:
            world = self.clip if any(frame._clip is not None for frame in self._line()) else self.pose
            self._parent._children.remove(self)
            self._parent = self._to = None
            self._keep(world)

    def with_attached(self) -> list[Frame]:
        """This Frame, and then all that are attached to it or to those, each after its parent."""
        return [self, *(frame for child in self._children for frame in child.with_attached())]

    def _line(self) -> list[Frame]:
        """This Frame, its parent, and so on up."""
        return [self, *(self._parent._line() if self._parent else ())]

    @property
    def _sits(self) -> bool:
        seat = self.seat
        return bool(self._parent and seat and _sitting(self._kept.puppet, self._parent._kept.puppet, seat))

    # What is kept is the pose in the parent joint's frame, P⁻¹·W, so that the pose in the world, P·(P⁻¹·W), follows the
    # parent. For a rider, P is his own root as he would sit, and each joint keeps only its turn from that sitting pose.

    def _keep(self, kept: Pose | Clip) -> None:
        self._clip = kept if isinstance(kept, Clip) else None
        self._kept = kept[-1] if isinstance(kept, Clip) else kept
        self._found = None

    def _hold(self, world: Pose | Clip) -> None:
        """Keep a pose or a clip that is given in the world."""
        if self._parent is None:
            return self._keep(world)
        if isinstance(world, Pose):
            return self._keep(self._into(self._parent.pose, world))
        # A clip made from `self.pose` plays where the parent is now. One made from `self.clip` has the parent's motion
        # in it already, and that shows: it moves less against the parent's clip than against the parent's last pose.
        readings = [self._parent.pose, self._parent._over(len(world), world.fps).poses]
        kept = min((self._into(under, world.poses) for under in readings), key=_travel)
        return self._keep(Clip(kept, world.fps))

    def _over(self, count: int, fps: float) -> Clip:
        """So many frames in the world."""
        own = Clip(self._kept.pick(None), fps) if self._clip is None else self._clip
        if (len(own), own.fps) != (count, fps):
            times = np.arange(count) / fps
            times[-1] = own.seconds if count >= round(own.seconds * fps) else times[-1]  # it ends on its last pose
            own = Clip(own.at(times), fps)
        return Clip(self._out_of(self._parent._over(count, fps).poses, own.poses), fps) if self._parent else own

    def _anchor(self, under: Pose, puppet: Puppet) -> tuple[Array, Array]:
        """P (..., 4, 4) when the parent's pose is `under`, and the turns (..., joint, 3, 3) that sitting gives."""
        joint, seat = _place(under.puppet, self._to)
        sitting = _sitting(puppet, under.puppet, seat) if seat else None
        if sitting is None:
            return under.frames[..., joint, :, :], np.eye(3)
        sat = sitting(under) if under.root.ndim == 1 else stack(sitting(under.pick(n)) for n in range(len(under.root)))
        turns = sat.local.copy()
        turns[..., 0, :, :] = np.eye(3)
        return sat.frames[..., 0, :, :], turns

    def _into(self, under: Pose, world: Pose) -> Pose:
        frame, turns = self._anchor(under, world.puppet)
        return into(frame, replace(world, local=inverse(turns) @ world.local))

    def _out_of(self, under: Pose, kept: Pose) -> Pose:
        frame, turns = self._anchor(under, kept.puppet)
        return out_of(frame, replace(kept, local=turns @ kept.local))


def into(frame: Array, pose: Pose) -> Pose:
    """A pose in the world, as seen from `frame` (..., 4, 4)."""
    back = inverse(frame[..., :3, :3])
    return moved(pose, back, -(back @ frame[..., :3, 3:])[..., 0])


def out_of(frame: Array, pose: Pose) -> Pose:
    """The inverse of `into`."""
    return moved(pose, frame[..., :3, :3], frame[..., :3, 3])


def _motion(given: Pose | Clip | PuppetLike) -> Pose | Clip:
    if isinstance(given, Clip) and not len(given):
        raise GambolError("a Frame cannot hold a clip of no frames")
    return given if isinstance(given, Clip) else as_pose(given)


def _place(puppet: Puppet, name: str | None) -> tuple[int, Seat | None]:
    """The joint that `name` means, or the root for None; or the seat that it means, with that seat's joint."""
    if name is None:
        return 0, None
    seats = {seat.name: seat for seat in puppet.seats if seat.name not in puppet.names}
    if isinstance(name, str) and name.lower() in ("saddle", "seat") and not seats and name not in puppet.names:
        raise GambolError(f"{puppet.name} has no seat; attach to one of its joints, such as {puppet.names[0]!r}")
    found = checks.choose("joint or seat" if seats else "joint", name, [*puppet.names, *seats])
    return (seats[found].joint, seats[found]) if found in seats else (puppet.index(found), None)


@lru_cache(maxsize=64)
def _sitting(rider: Puppet, mount: Puppet, seat: Seat) -> Sitting | None:
    """None if he is no person."""
    return provided("sitting")(rider, mount, seat)


def _set_on(seat: Seat, world: Pose | Clip) -> Pose | Clip:
    """In the frame of the seat's joint: facing forward, with its weight over the seat and its lowest point on it."""
    if isinstance(world, Clip):
        return Clip(moved(world.poses, *_onto(seat, world[0])), world.fps)
    return moved(world, *_onto(seat, world))


def _onto(seat: Seat, pose: Pose) -> tuple[Array, Array]:
    turn = yaw(-pose.heading)
    ahead = moved(pose, turn, np.zeros(3))
    x, _, z = ahead.centre_of_mass
    return turn, seat.place - [x, float(clearance(ahead, lambda x, z: 0 * x)), z]


def _travel(poses: Pose) -> float:
    """Metres that all the joints go, from the first of many poses to the last."""
    return float(np.linalg.norm(np.diff(poses.positions, axis=0), axis=-1).sum())
