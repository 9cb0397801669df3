"""Step 4: the path of the centre of mass, planned so that momentum builds and fades as in a real jump."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from gambol.refine.constraints import Constraint
from gambol.refine.sketch import Sketch
from gambol.refine.stages import MotionStage, airborne
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

# Weights, against 1 for the distance from the guide on the ground.
JERK = np.array([2e-3, 1.2e-4, 2e-3])  # along X, Y and Z
IN_FLIGHT, AT_TAKE_OFF, AT_ENDS, TRUSTED = 1e-3, 20, 300, 30  # of that distance in these places
FIRM, GLIDE = 1e5, 1e3  # of a free fall or a stand-still; of an even speed on a slide
SLIPPERY = 0.3  # the friction below which a slide keeps its speed


def planned_path(
    sketch: Sketch, guide: Array, stages: list[MotionStage], constraints: list[Constraint], resting: tuple[bool, bool]
) -> Array:
    """(node, 3): the centre of mass's path of least jerk near `guide` (node, 3) that is ballistic in flight.

    As the force must fall smoothly to nothing by take-off, this has the pattern that Liu and Popović prescribe:
    momentum first goes the wrong way, then bursts to a little more than the flight keeps. A landing is the reverse.
    """
    count, step = len(guide), sketch.step / sketch.body.beat
    flying = airborne(sketch, stages)
    close = np.where(flying, IN_FLIGHT, 1 + TRUSTED * sketch.trust**4)
    for stage in stages:
        if stage.kind == "ground":
            close[[stage.first, stage.last]] = AT_TAKE_OFF
    close[[1, -2]] = np.where(flying[[1, -2]], 1, AT_ENDS)
    stopped = np.zeros(count - 1)
    stopped[:2], stopped[-2:] = FIRM * resting[0], FIRM * resting[1]
    gliding = np.zeros(count, bool)
    for each in constraints if (sketch.settings.glide or 1) < SLIPPERY else ():
        gliding[each.nodes] |= each.slides is not None

    differences = [sparse.eye_array(count, format="csr")]
    for _ in range(3):
        differences.append((differences[-1][1:] - differences[-1][:-1]) / step)
    path = np.zeros((count, 3))
    for axis in range(3):
        free = FIRM * flying + (axis != 1) * GLIDE * gliding
        falling = -GRAVITY * sketch.body.beat**2 * (axis == 1)
        terms = [(close, guide[:, axis]), (stopped, 0), (free[1:-1], falling), (np.full(count - 3, JERK[axis]), 0)]
        pairs = list(zip(differences, terms, strict=True))
        normal = sum(matrix.T @ sparse.diags_array(weight) @ matrix for matrix, (weight, _) in pairs)
        path[:, axis] = spsolve(sparse.csc_array(normal), sum(m.T @ (weight * aim) for m, (weight, aim) in pairs))
    return path
