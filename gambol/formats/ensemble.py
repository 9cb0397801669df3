"""What goes into a glTF or X3D file: any number of actors, and any number of named animations of them all."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from gambol import formats
from gambol.model import takes
from gambol.terminal import tracked
from puppets import GambolError, Pose, Puppet
from puppets.colours import Colour
from puppets.pose import moved, stack
from puppets.posing import yaw
from puppets.rotations import Array, apply, from_quaternion, to_quaternion

if TYPE_CHECKING:
    from gaits import Stride
    from gambol.formats.gltf import Gltf
    from gambol.model.game_clips import GameClip
    from gambol.model.herd_state import HerdState
    from gambol.model.snapshot import Source
    from puppets.skin.meshes import Mesh

HERD_PIECE = 16_000  # poses of a herd's members that are held at once
STILL = 1e-9  # metres of shift
CONTACT_SAMPLES = 1000  # in a stride


@runtime_checkable
class RiggedModel(Protocol):
    """What the writers need of a puppet's `model`. `gambol.rigs.model.Model` is one, and says what each field is."""

    file: Gltf
    mesh: Mesh
    to_file: Array
    carriers: Array
    driven: Array

    def bones(self, pose: Pose) -> Array: ...


@dataclass(frozen=True, eq=False)
class CastMember:
    name: str
    puppet: Puppet
    colour: Colour
    saddled: bool = False
    helmeted: bool = False
    size: float = 1.0  # times its puppet's; its keys are at the puppet's own size
    dyes: Mapping[Colour, Colour] = field(default_factory=dict)  # what it wears for some of the puppet's colours

    def wears(self, paint: Colour | None) -> Colour:
        """Its colour for a patch of its puppet's skin, which keeps colours in single precision."""
        if paint is None:
            return self.colour
        return next((new for old, new in self.dyes.items() if math.dist(old, paint) < 1e-4), paint)


@dataclass(frozen=True, eq=False)
class Keys:
    """One actor's motion."""

    turns: Array  # (frame, joint, 4) quaternions in the parent's frame, each on the same side as the one before
    places: dict[int, Array]  # (frame, 3) in the parent's frame, for the root and each joint that shifts

    def pose(self, puppet: Puppet, span: slice) -> Pose:
        """The poses of some of its frames."""
        local = from_quaternion(self.turns[span].astype(float))
        shifts = np.zeros(local.shape[:-1])
        for joint in self.places.keys() - {0}:
            shifts[:, joint] = self.places[joint][span] - puppet.offsets[joint]
        return Pose(puppet, local, self.places[0][span], shifts if len(self.places) > 1 else None)

    def closed(self, travel: Array) -> Keys:
        """With the first frame again at the end, moved on by `travel`."""
        places = {joint: np.vstack([at, at[0] + travel * (joint == 0)]) for joint, at in self.places.items()}
        return Keys(same_side(np.concatenate([self.turns, self.turns[:1]])), places)


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    fps: float
    keys: Sequence[Keys]  # for each member
    travel: Array | None = None  # of a loop: how far on the root is when it comes round
    facts: dict[str, Any] = field(default_factory=dict)
    times: Array | None = None  # of its frames, if they are not those of `fps`
    path: Array | None = None  # (frame, 3): the x, z and heading of a root bone, if it is to have one
    is_closed: bool = False  # it is a loop whose last frame is its first again

    @property
    def frames(self) -> int:
        return len(self.keys[0].turns)

    @property
    def key_times(self) -> Array:
        return np.arange(self.frames) / self.fps if self.times is None else self.times

    @property
    def extras(self) -> dict[str, Any]:
        """What a glTF file says of it."""
        return self.facts | {"fps": self.fps, "loop": self.is_closed}

    def closed(self) -> Animation:
        """A loop with its first frame again at the end, as engines want. Anything else is as it is."""
        if self.travel is None:
            return self
        return replace(self, keys=[keys.closed(self.travel) for keys in self.keys], travel=None, is_closed=True)


@dataclass(frozen=True, eq=False)
class Ensemble:
    title: str
    members: Sequence[CastMember]
    animations: Sequence[Animation]

    @property
    def model(self) -> RiggedModel | None:
        """The user's model, if that and any rider are all that it has. A glTF file is then that model's own."""
        first, *others = self.members
        is_alone = not others or (len(others) == 1 and first.saddled and others[0].puppet.model is None)
        model: object = first.puppet.model
        return model if is_alone and first.size == 1 and isinstance(model, RiggedModel) else None


def same_side(turns: Array, before: Array | None = None) -> Array:
    """Quaternions (frame, ..., 4), each with the sign that is nearer to the last one's, starting from `before`.

    q and −q are one rotation, but a reader that blends their numbers would spin the long way between them.
    """
    last = np.concatenate([turns[:1] if before is None else before[None], turns[:-1]])
    return np.where(np.logical_xor.accumulate((turns * last).sum(axis=-1, keepdims=True) < 0), -turns, turns)


class _KeyBuilder:
    """Turns one piece of a motion after another into keys."""

    def __init__(self, puppet: Puppet, frames: int) -> None:
        self._puppet, self._done = puppet, 0
        self.keys = Keys(np.empty((frames, len(puppet.joints), 4), np.float32), {0: np.empty((frames, 3))})

    def add(self, pose: Pose) -> None:
        turns, span = to_quaternion(pose.local), slice(self._done, self._done + len(pose.root))
        self.keys.turns[span] = same_side(turns, self.keys.turns[self._done - 1] if self._done else None)
        self.keys.places[0][span] = pose.root
        if pose.shifts is not None:
            for joint in np.flatnonzero((np.abs(pose.shifts) > STILL).any(axis=(0, 2))).tolist():
                if joint not in self.keys.places:
                    self.keys.places[joint] = np.tile(self._puppet.offsets[joint], (len(self.keys.turns), 1))
                self.keys.places[joint][span] += pose.shifts[:, joint]
        self._done = span.stop


def _check_size(actors: Iterable[Puppet], frames: int, limit: int) -> None:
    joints = sum(len(puppet.joints) for puppet in actors)
    if joints * frames > limit:
        size = f"{frames:,} frames of {joints:,} joints"
        raise GambolError(f"{size} pass this format's limit of {limit:,} keys; lower --seconds or --fps")


def of_takes(clips: Sequence[takes.Take], limit: int) -> Ensemble:
    """One actor in its own coat, with an animation for each of `clips`."""
    name, puppet = clips[0].actor, clips[0].puppet
    _check_size([puppet], sum(take.frames for take in clips), limit)
    return Ensemble(name, [CastMember(name, puppet, puppet.colour)], [_animation(take) for take in clips])


def of_ridden(clips: Sequence[Sequence[takes.Take]], limit: int) -> Ensemble:
    """An animation for each of `clips`, which has a take of a saddled mount and one of its rider, or just one."""
    _check_size([take.puppet for take in clips[0]], sum(each[0].frames for each in clips), limit)
    members = [
        CastMember(each.actor, each.puppet, each.puppet.colour, bool(each.puppet.seats), helmeted=not each.puppet.seats)
        for each in clips[0]
    ]
    parts = [list(map(_animation, each)) for each in clips]
    return Ensemble(members[0].name, members, [replace(own[0], keys=[each.keys[0] for each in own]) for own in parts])


def of_game_clips(clips: Sequence[GameClip], in_place: bool, limit: int) -> Ensemble:
    """A puppet and any rider, with a root bone. In place, that bone stays still and all else keeps its place on it."""
    mount, *riders = actors = [pose.puppet for pose in clips[0].poses]
    _check_size(actors, sum(len(clip.times) for clip in clips), limit)
    members = [CastMember(mount.name, mount, mount.colour, saddled=bool(riders))]
    members += [CastMember("rider", rider, rider.colour, helmeted=True) for rider in riders]
    return Ensemble(mount.name, members, [_game_animation(clip, in_place) for clip in clips])


def _game_animation(clip: GameClip, in_place: bool) -> Animation:
    ground, heading = np.insert(clip.path[:, :2], 1, 0, axis=1), clip.path[:, 2]
    builders, back = [_KeyBuilder(pose.puppet, len(clip.times)) for pose in clip.poses], yaw(-heading)
    for builder, pose in zip(builders, clip.poses, strict=True):
        builder.add(moved(pose, back, -apply(back, ground)) if in_place else pose)
    steps = apply(yaw(-(heading[1:] + heading[:-1]) / 2), np.diff(ground, axis=0))  # as the root bone faces
    velocity, turn_rate = steps.sum(axis=0) / clip.seconds, float(heading[-1] - heading[0]) / clip.seconds
    facts = {**clip.facts, "velocity": (velocity.round(6) + 0.0).tolist(), "turn_rate": round(turn_rate, 6)}
    facts |= {"seconds": round(clip.seconds, 6), "in_place": in_place}
    fps, keys = round((len(clip.times) - 1) / clip.seconds, 6), [builder.keys for builder in builders]
    return Animation(clip.name, fps, keys, None, facts, clip.times, clip.path * (not in_place), clip.is_loop)


def _animation(take: takes.Take) -> Animation:
    builder, stride = _KeyBuilder(take.puppet, take.frames), take.stride
    for piece in take.pieces():
        builder.add(piece.pose)
    if stride is None:
        return Animation(take.actor, take.fps, [builder.keys])
    start, end = stride.at([0, stride.seconds]).pose.root
    travel = (end - start).round(9) * [1, 0, 1] + 0.0
    facts = _facts(stride) | {"velocity": (travel / stride.seconds).round(6).tolist(), "in_place": take.in_place}
    name = stride.gait + "-loop" * take.is_loop  # Godot loops a clip whose name ends so
    return Animation(name, take.fps, [builder.keys], travel * (not take.in_place) if take.is_loop else None, facts)


def _facts(stride: Stride) -> dict[str, Any]:
    """What an engine needs to blend a gait, to match its speed and to sound its footfalls."""
    footfalls, liftoffs = {}, {}
    if stride.speed:
        step = stride.seconds / CONTACT_SAMPLES
        down = stride.at((np.arange(CONTACT_SAMPLES) + 0.5) * step).contacts
        for leg, contacts in zip(stride.puppet.legs, down.T, strict=True):
            footfalls[leg.name] = round(stride.phases[leg.name] * stride.seconds, 6)
            liftoffs[leg.name] = round(int((np.roll(contacts, 1) & ~contacts).argmax()) * step, 6)
    figures = {"speed": stride.speed, "stride_length": stride.length, "stride_seconds": stride.seconds}
    rounded = {name: round(value, 6) for name, value in figures.items()}
    return {"gait": stride.gait, "lead": stride.lead, **rounded, "footfalls": footfalls, "liftoffs": liftoffs}


def of_source(source: Source, actor: str | None, frames: int, fps: float, in_place: bool, suffix: str) -> Ensemble:
    """Every actor of a show, or the one or the herd named. In place, the first stays over the origin with the rest."""
    names, first = takes.cast(source), source.at(0)
    herds = [number for number, herd in enumerate(first.herds) if actor in (None, herd.name)]
    if herds and suffix != ".glb":
        example = first.herds[herds[0]].looks.names[0]
        raise GambolError(f"only a .glb file holds a whole herd; or pick one actor, as with --actor {example}")
    numbers = range(len(first.figures)) if actor is None else [] if herds else [names.index(actor)]
    members = [CastMember(each.name, each.pose.puppet, each.colour) for each in map(first.actor, numbers)]
    members += [member for number in herds for member in _members(first.herds[number])]
    _check_size((member.puppet for member in members), frames, formats.module(suffix).LIMIT)
    ground = first.split()[first.lane_of(members[0].name)].ground
    builders, saddled, helmeted = [_KeyBuilder(member.puppet, frames) for member in members], set(), set()
    piece = max(min(takes.PIECE // max(len(numbers), 1), HERD_PIECE // len(members)), 8)
    for start in tracked(range(0, frames, piece)):
        moments = [source.at(frame / fps) for frame in range(start, min(start + piece, frames))]
        poses = [stack(moment.actor(number).pose for moment in moments) for number in numbers]
        for number in herds:
            whole = stack(moment.herds[number].pose for moment in moments)
            poses += [whole.pick(np.s_[:, row]) for row in range(len(first.herds[number]))]
        saddled |= {figure.name for moment in moments for figure in moment.figures if figure.saddled}
        helmeted |= {figure.name for moment in moments for figure in moment.figures if figure.helmeted}
        x, _, z = poses[0].root.T
        under = np.column_stack([x, ground.ramp(x, z), z]) * in_place
        for member, builder, pose in zip(members, builders, poses, strict=True):
            builder.add(replace(pose, local=np.asarray(pose.local, float), root=(pose.root - under) / member.size))
    members = [replace(each, saddled=each.name in saddled, helmeted=each.name in helmeted) for each in members]
    return Ensemble(source.title, members, [Animation(source.title, fps, [each.keys for each in builders])])


def _members(herd: HerdState) -> Iterable[CastMember]:
    looks = herd.looks
    for name, size, colours in zip(looks.names, looks.sizes.tolist(), looks.colours.tolist(), strict=True):
        coat, *dyed = map(tuple, colours)
        yield CastMember(name, herd.puppet, coat, size=size, dyes=dict(zip(looks.replaced, dyed, strict=True)))
