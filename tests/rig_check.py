"""How a clip in a `.glb` treats the ground, measured on the skinned mesh. Y is up, and lengths are in heights."""

from dataclasses import dataclass

import numpy as np

from gambol.formats import gltf

FRAMES = 60
TOUCHING = 0.002


@dataclass
class Footing:
    sink: float  # the deepest that the mesh goes under its lowest point at rest
    skate: float  # the median speed of the skin that touches the ground, as a share of the body's
    seam: float  # from the last frame to the first, travel aside
    down: float  # the share of the time for which it touches the ground


def footings(path, skip=("Nod",)):
    """For each clip that travels, by its name."""
    skinned = gltf.read(path).skinned
    rest, found = skinned.mesh.vertices[:, 1], {}
    for name, clip in skinned.clips.items():
        points = skinned.vertices(clip.at(np.linspace(0, clip.seconds, FRAMES + 1))) - [0, rest.min(), 0]
        points /= np.ptp(rest)
        travel = (points[-1] - points[0]).mean(axis=0)
        if name in skip or np.linalg.norm(travel) < 0.02:
            continue
        touching = (points[:-1, :, 1] < TOUCHING) & (points[1:, :, 1] < TOUCHING)
        slides = np.linalg.norm(np.diff(points, axis=0)[touching][:, ::2], axis=-1)
        skate = np.median(slides) * FRAMES / np.linalg.norm(travel)
        seam = np.abs(points[-1] - points[0] - travel).max()
        found[name] = Footing(-points[..., 1].min(), skate, seam, touching.any(axis=1).mean())
    return found
