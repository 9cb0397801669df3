"""The solver's analytic derivatives, against finite differences."""

import numpy as np
import pytest

from gambol.refine import refining, sketch, terms
from puppets.dynamics.body import Configuration
from puppets.dynamics.momentum import point_masses
from puppets.dynamics.spacetime import Linearised


@pytest.mark.parametrize("name", ["half_turn", "fence", "lamp_hop"])
def test_the_rows_move_as_their_derivatives_say(name):
    plan = refining.plan(sketch.read(name))
    problem = terms.problem(plan.sketch, plan.guide, plan.holds, plan.stages, plan.resting)
    free, aims, chance = problem.body.free, Configuration(problem.body, plan.guide).masses, np.random.default_rng(0)
    step = chance.normal(size=(len(plan.guide), len(free)))

    def at(share):
        rows = plan.guide.copy()
        rows[:, free] += share * step
        return Linearised(problem, rows, aims)

    here, slope = at(0), (at(1e-6).values - at(-1e-6).values) / 2e-6
    here.differentiate()
    assert np.abs(here.moved(step) - slope).max() < 1e-6 * np.abs(slope).max()
    weights = chance.normal(size=len(slope))
    assert np.vdot(here.pulled(weights), step) == pytest.approx(weights @ slope, rel=1e-5)


def test_point_masses_have_each_parts_inertia():
    puppet = sketch.read("fence").body.puppet
    points, shares = point_masses(puppet)
    for number, joint in enumerate(puppet.joints):
        arms, masses = points.places[points.joints == number] - joint.centre, shares[points.joints == number]
        second = puppet.mass * (arms.T * masses) @ arms
        assert np.trace(second) * np.eye(3) - second == pytest.approx(joint.inertia, abs=1e-9)
