"""Drive walkers, and measure their motion from world positions alone."""

from functools import cache

import numpy as np
from reel import Reel
from scipy.ndimage import gaussian_filter1d

import gaits
import puppets
from puppets.rotations import compose
from puppets.skeleton import GRAVITY

SPECIES = ("horse", "dog", "human", "trex")
FPS = 240
TOUCH = 0.001
load = cache(puppets.load)


def cycle(name, gait=None, speed=None, lead="left", count=200):
    """One stride, and a sample of `count` even moments of it."""
    stride = gaits.stride(load(name), speed, gait, lead)
    return stride, stride.at(np.arange(count) / count * stride.seconds)


def record(walker, seconds, order=lambda step: None):
    """Each actor's sample at `FPS`; `order` is called before every step."""
    reel = Reel(walker)
    for step in range(round(seconds / gaits.STEP)):
        order(step)
        walker.step()
        for part in range(4):
            reel.take(part / FPS)
    return reel.tracks()


def on_cue(walker, cues):
    """An `order` for `record`, from (seconds, method, value) cues."""
    return lambda step: [getattr(walker, how)(value) for at, how, value in cues if round(at / gaits.STEP) == step]


def at_random(walker, seed):
    """An `order` that gives each actor any command, about every second and a half."""
    random, count, known = np.random.default_rng(seed), len(walker.size), gaits.ranges(walker.puppet)
    top = known[gaits.natural(walker.puppet)[-1]][1]

    def order(step):
        for who in np.flatnonzero(random.random(count) < (0.011 if step else 0.9)):
            kind = random.random()
            if kind < 0.45:
                walker.ask(top * max(1.2 * random.random() - 0.2, 0) ** 2, who=who)
            elif kind < 0.6:
                walker.ask(gait=str(random.choice(list(known))), who=who)
            elif kind < 0.8:
                walker.turn(random.uniform(-180, 180), who=who)
            else:
                walker.steer(random.choice([-1, 0, 0, 0.4, 1]), who=who)

    return order


def runs(flags):
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2], edges[1::2], strict=True))


def heights(pose, ground=None):
    x, y, z = np.moveaxis(pose.positions, -1, 0)
    return y if ground is None else y - ground.height(x, z)


def soles(puppet):
    return [joint for leg in puppet.legs for joint in (leg.toe, leg.heel) if joint is not None]


def down(pose):
    """Which feet touch level ground, by name."""
    low = heights(pose) < TOUCH
    return {leg.name: low[:, leg.toe] | low[:, leg.heel or leg.toe] for leg in pose.puppet.legs}


def slide(pose, ground=None):
    """The furthest that a heel or toe travels while it touches."""
    low, worst = heights(pose, ground) < TOUCH, 0.0
    for joint in soles(pose.puppet):
        for start, stop in runs(low[:, joint]):
            path = pose.positions[start + 1 : stop - 1, joint, ::2]
            worst = max(worst, np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
    return worst


def sink(pose, ground=None):
    return -heights(pose, ground)[:, soles(pose.puppet)].min()


def jolt(pose):
    """The greatest change in a joint's turn from one frame to the next, in degrees."""
    turns = compose(pose.local[:-1].swapaxes(-1, -2), pose.local[1:])
    return np.degrees(np.arccos(np.clip(((turns[:-1] * turns[1:]).sum(axis=(-1, -2)).min() - 1) / 2, -1, 1)))


def past_limits(pose):
    angles, limits = pose.angles[:, 1:], pose.puppet.limits[1:]
    return np.abs(angles - angles.clip(limits[..., 0], limits[..., 1])).max()


def closest_feet(pose):
    """How near any left foot comes to a right one, from heel to toe and up to the joint above."""

    def points(side):
        for leg in pose.puppet.legs:
            if leg.name.startswith(side):
                heel, toe, ankle = (
                    pose.positions[:, joint] for joint in (leg.heel or leg.chain[-1], leg.toe, leg.chain[-1])
                )
                yield from (heel, (heel + toe) / 2, toe, ankle)

    left, right = (np.stack(list(points(side)), axis=1) for side in ("left", "right"))
    return np.linalg.norm(left[:, :, None] - right[:, None], axis=-1).min()


def pitch(pose, first, second):
    """Of the line between two joints, on a course along +Z: degrees forward of straight down."""
    line = pose.position(second) - pose.position(first)
    return np.degrees(np.unwrap(np.arctan2(line[:, 2], -line[:, 1])))


def bend(pose, upper, middle, lower):
    return pitch(pose, f"left_{upper}", f"left_{middle}") - pitch(pose, f"left_{middle}", f"left_{lower}")


def harmonic(values, number=None):
    """How many times in the cycle `values` chiefly rise and fall; or, for that `number`, the phase of their peak."""
    spectrum = np.fft.rfft(values - values.mean())
    return int(np.abs(spectrum).argmax()) if number is None else -np.angle(spectrum[number]) / (2 * np.pi) % 1


def unearned(stride, count=240):
    """RMS of what the motion needs beyond the feet's forces: the force in body weights, and the moment in flight.

    Worked out from world positions and the puppet's masses. Jolts briefer than a hundredth of a second are blurred.
    """
    step, puppet = stride.seconds / count, stride.puppet
    sample = stride.at(np.arange(-2, count + 2) * step)
    pose, inertias = sample.pose, np.array([joint.inertia for joint in puppet.joints])

    def rate(values):
        return np.gradient(values, step, axis=0)

    arms = pose.positions + np.einsum("fjab,jb->fja", pose.rotations, puppet.centres) - pose.centre_of_mass[:, None]
    spins = (pose.rotations.swapaxes(-1, -2) @ rate(pose.rotations))[..., [2, 0, 1], [1, 2, 0]]
    angular = puppet.masses @ np.cross(arms, rate(arms)) + np.einsum(
        "fjab,jbc,fjc->fa", pose.rotations, inertias, spins
    )
    force = rate(rate(pose.centre_of_mass)) / GRAVITY + [0, 1, 0] - sample.forces.sum(axis=1)
    moment = rate(angular) / (puppet.mass * GRAVITY * puppet.hip_height) * ~sample.contacts.any(axis=1)[:, None]
    blurred = (gaussian_filter1d(each[2:-2], 0.01 / step, axis=0, mode="wrap") for each in (force, moment))
    return [np.sqrt((each**2).sum(axis=1).mean()) for each in blurred]
