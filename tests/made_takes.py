"""Takes of given poses, for testing what reads a take."""

import numpy as np

from gambol.model.takes import Piece, Take
from puppets import Pose


def take_of(pose, fps=60, piece=37):
    """A take of many poses, in pieces of an awkward size. Each leg touches down on every third frame."""
    frames, legs = len(pose.root), len(pose.puppet.legs)

    def pieces():
        for first in range(0, frames, piece):
            n = np.arange(first, min(first + piece, frames))
            contacts = (n[:, None] + np.arange(legs)) % 3 == 0
            yield Piece(n / fps, pose.pick(n), contacts, ["walk"] * len(n), 0.0 * n, 0.0 * n)

    return Take(pose.puppet.name, pose.puppet, fps, frames, pieces)


def resting(puppet, frames):
    """So many copies of the rest pose, in arrays that a test may change."""
    return Pose(puppet, np.tile(puppet.rest.local, (frames, 1, 1, 1)), np.tile(puppet.rest.root, (frames, 1)))


def writhing(puppet, frames, seed=1):
    """Poses in which every joint sweeps its whole range, and the angles that made them."""
    rng = np.random.default_rng(seed)
    time = np.arange(frames)[:, None, None] / 60
    rates, phases = rng.uniform(1, 4, (2, len(puppet.joints), 3))
    low, high = np.moveaxis(puppet.limits, -1, 0)
    angles = low + (high - low) * (1 + np.sin(rates * time + 2 * phases)) / 2
    root = puppet.rest.root + time[:, 0] * [0.3, 0.1, 2]
    return Pose(puppet, puppet.rotations_from(angles), root), angles
