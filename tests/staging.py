"""Writing small shows, playing them, and measuring what comes out, for the tests of the stage."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gambol.stage.sources import open_source
from puppets.pose import Pose, stack
from puppets.posing import joint_angles, limited
from puppets.rotations import inverse, to_vector
from puppets.solids import clearance, solids

SIZES = {path.stem: path.as_posix() for path in Path(__file__).with_name("sizes").glob("*.toml")}


def puppet_name(name):
    """A `pony` is a small horse and a `child` a small human."""
    return SIZES.get(name, name)


def show(folder, text, cues=(), **flags):
    """`cues` are (time, actor, the cue's other lines)."""
    text += "".join(f'\n[[cue]]\nat = {at}\nactor = "{actor}"\n{rest}\n' for at, actor, rest in cues)
    (folder / "show.toml").write_text(text, encoding="utf-8")
    return open_source(folder / "show.toml", **flags)


def actor(name, puppet, rest=""):
    return f'[[actor]]\nname = "{name}"\npuppet = "{puppet}"\n{rest}\n'


def pair(folder, speed=0, cues=(), mount="horse", rider="human", ground='"flat"', heading=0):
    """A show of a `mare` under her `rider`."""
    mare = actor("mare", puppet_name(mount), f"speed = {speed}\nheading = {heading}")
    return show(folder, f"ground = {ground}\n{mare}{actor('rider', puppet_name(rider), RIDES)}", cues)


RIDES = 'rides = "mare"'


@dataclass
class Track:
    """One actor over a stretch of frames."""

    pose: Pose
    doing: np.ndarray
    contacts: np.ndarray
    fps: float
    ground: object

    def during(self, *doings):
        return self[np.isin(self.doing, doings)]

    def __getitem__(self, frames):
        return Track(self.pose.pick(frames), self.doing[frames], self.contacts[frames], self.fps, self.ground)

    @property
    def story(self):
        """What it does, in order."""
        return [now for before, now in zip([None, *self.doing], self.doing.tolist(), strict=False) if now != before]

    def first(self, doing):
        return self.doing.tolist().index(doing)

    @property
    def accelerations(self):
        """(frame - 2, joint) in m/s². A jump in velocity of v shows as v × fps."""
        return np.linalg.norm(np.diff(self.pose.positions, 2, axis=0), axis=-1) * self.fps**2

    @property
    def jolts(self):
        """(frame - 2, joint): the change in each joint's turn from one frame to the next, in degrees."""
        turns = inverse(self.pose.local[:-1]) @ self.pose.local[1:]
        return np.degrees(np.linalg.norm(to_vector(inverse(turns[:-1]) @ turns[1:]), axis=-1))

    @property
    def beyond_limits(self):
        angles = joint_angles(self.pose)
        return np.abs(angles - limited(self.pose.puppet, angles))[:, 1:].max()

    @property
    def sink(self):
        """How far the lowest blob goes under the ground, beyond what it does at rest."""
        at_rest = min(clearance(self.pose.puppet.rest, lambda x, z: 0 * x), 0)
        return at_rest - clearance(self.pose, self.ground.height).min()

    @property
    def slide(self):
        """The farthest that a toe gets from where it was put down."""
        worst = 0.0
        for down, leg in zip(self.contacts.T, self.pose.puppet.legs, strict=True):
            edges = np.flatnonzero(np.diff(down, prepend=False, append=False))
            for start, stop in edges.reshape(-1, 2):
                toe = self.pose.positions[start:stop, leg.toe]
                worst = max(worst, np.linalg.norm(toe - toe[0], axis=-1).max())
        return worst

    def gaps(self, other):
        """(frame,): from the nearest of its blobs to those of `other`; negative where they overlap."""
        frames = range(len(self.doing))
        return np.array([solids(other.pose.pick(i)).distance(solids(self.pose.pick(i)).skin()).min() for i in frames])


def record(source, seconds, fps=60, start=0.0):
    """A `Track` for each actor."""
    snapshots = [source.at(start + frame / fps) for frame in range(round(seconds * fps))]
    return [
        Track(
            stack(figure.pose for figure in figures),
            np.array([figure.gait for figure in figures]),
            np.array([figure.contacts for figure in figures]),
            fps,
            snapshots[0].ground,
        )
        for figures in zip(*(snapshot.figures for snapshot in snapshots), strict=True)
    ]


def until(stage, name, doing, start=0.0, most=30):
    """Wind `stage` on, a step at a time, until the actor `name` begins the act `doing`. Returns the time."""
    for step in range(round(start * 60), round((start + most) * 60)):
        stage.wind(step / 60)
        act = stage.actors[name].playing
        if (act.name if act else None) == doing:
            return step / 60
    raise AssertionError(f"{name} never began {doing}")
