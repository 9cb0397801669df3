"""A primal-dual interior-point method on a banded Hessian.

Every row is elastic: a miss costs half its square. So there is always a solution, and where physics cannot meet a
sketch it shows which rule gives way, and when. The rules start soft and are stiffened as the motion takes shape.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_solve_banded, cholesky_banded

from puppets.dynamics.body import Configuration
from puppets.dynamics.spacetime import Linearised, Problem, banded
from puppets.rotations import Array

Progress = Callable[[float], None]  # takes the share that is done

MAX_ITERATIONS = 80
SOFTEST = 1e5  # how many times softer than stated the rules begin
BARRIERS = 1e-3, 1e-7  # first and last
REACH = 0.5  # radians or sizes in one step
SETTLED, MET = 0.03, 0.25  # it ends on a step this short that misses no rule by more; or on a tenth of that step
FIRST_DAMPING, LEAST_DAMPING = 0.1, 1e-4  # on the Hessian's diagonal, for a step in radians or sizes
DAMP, UNDAMP = 4, 2.5  # the damping's factor after a step that overshoots, and its divisor after any other
REVERSED = -0.5  # the cosine between two steps below which the first overshot
STIFFEN, LOWER = 6, 4  # the divisors of the softness and of the barrier, after a step of which enough was taken
ENOUGH = 0.3  # of Newton's step
KEPT = 0.1  # the least share of a slack or a dual that one step leaves


@dataclass(frozen=True, eq=False)
class Solution:
    rows: Array  # (node, coordinate)
    misses: Array  # for each row of the problem, in gives
    wrench: Array  # (node, 6)
    iterations: int


def solve(problem: Problem, progress: Progress | None = None) -> Solution:
    """The trajectory of least cost near the problem's guide, and by how much it misses each rule."""
    body, bound, ruled = problem.body, problem.rows.at_least, problem.rows.rules != ""
    rows, aims = problem.guide.copy(), Configuration(body, problem.guide).masses
    here = Linearised(problem, rows, aims)
    softness, barrier, damping = SOFTEST, BARRIERS[0], FIRST_DAMPING
    gives = np.where(ruled, softness, 1.0)
    slack = (here.values + np.sqrt(here.values**2 + 4 * barrier * gives))[bound] / 2 + 1e-12
    duals = np.zeros(len(bound))
    duals[bound] = barrier / slack
    last = np.zeros_like(here.free)

    for iteration in range(1, MAX_ITERATIONS + 1):
        here.differentiate()
        gives = np.where(ruled, softness, 1.0)
        gives[bound] += slack / duals[bound]
        factor, damping = _factorised(here, 1 / gives, duals, damping)
        gradient = here.gradient()

        # Newton's step for row + softness × dual = slack, and slack × dual = barrier.
        aim = -here.values
        aim[bound] += slack + barrier / duals[bound]
        pull = here.pulled(aim / gives) - gradient
        step = cho_solve_banded((factor, True), pull.ravel(), check_finite=False).reshape(pull.shape)
        of_duals = (aim - here.moved(step)) / gives - duals
        of_slack = (barrier - slack * of_duals[bound]) / duals[bound] - slack
        length = float(np.abs(step / body.units).max())
        # Rows are elastic, so a step need not stop at the first that it meets: each slack and dual is caught by itself.
        share = min(REACH / max(length, 1e-12), 1)
        rows = rows.copy()
        rows[:, body.free] += share * step
        slack = np.maximum(slack + share * of_slack, KEPT * slack)
        duals = np.maximum(duals + share * of_duals, np.where(bound, KEPT * duals, -np.inf))
        here = Linearised(problem, rows, aims)
        misses = np.abs(np.where(bound, np.minimum(here.values, 0), here.values)) * ruled
        turned = np.vdot(step, last) / (np.linalg.norm(step) * np.linalg.norm(last) + 1e-30)
        last = step
        if softness == 1 and barrier == BARRIERS[1] and length < SETTLED * (1 if misses.max() < MET else 0.1):
            break
        damping = damping * DAMP if length > 2 * REACH or turned < REVERSED else max(damping / UNDAMP, LEAST_DAMPING)
        if share > ENOUGH:
            softness, barrier = max(softness / STIFFEN, 1), max(barrier / LOWER, BARRIERS[1])
        if progress:
            progress(min(1 - np.log(softness) / np.log(SOFTEST) * 0.7 - 0.3 * np.exp(-iteration / 25), 1))
    return Solution(rows, misses, here.wrench, iteration)


def _factorised(here: Linearised, weights: Array, duals: Array, damping: float) -> tuple[Array, float]:
    """The Hessian's Cholesky factor. If it is not positive definite, the Gauss-Newton Hessian's, damped more."""
    blocks, (own, onward) = here.hessian(weights), here.curvature(-duals)
    diagonal = np.einsum("nii->ni", blocks[:, :, 0])
    diagonal += damping / here.problem.body.units**2
    blocks[:, :, 0] += own
    blocks[:, :, 1] += onward
    bent = 1.0
    while True:
        try:
            return cholesky_banded(banded(blocks), overwrite_ab=True, lower=True, check_finite=False), damping
        except LinAlgError:
            blocks[:, :, 0] -= own * bent
            blocks[:, :, 1] -= onward * bent
            diagonal += (DAMP - 1) * damping / here.problem.body.units**2
            damping, bent = DAMP * damping, 0.0
