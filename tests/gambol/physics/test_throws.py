"""A short run of benchmarks/ragdolls.py."""

import importlib.util
import sys
from pathlib import Path

import pytest

spec = importlib.util.spec_from_file_location("ragdolls", Path(__file__).parents[3] / "benchmarks" / "ragdolls.py")
ragdolls = sys.modules["ragdolls"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(ragdolls)


@pytest.mark.parametrize("seed", [0, 2, 3, 4, 6, 8, 12], ids=lambda seed: ragdolls.KINDS[seed % 7])
def test_a_throw_keeps_within_every_limit(seed):
    throw = ragdolls.throw(ragdolls.staged(seed))
    assert not throw.faults(), throw
    assert throw.flight >= ragdolls.LEAST_FLIGHT  # or its gravity was not measured


@pytest.mark.parametrize("seed", [25, 179])
def test_a_knock_that_was_not_foreseen_at_the_gallop_is_met(seed):
    throw = ragdolls.throw(ragdolls.staged(seed))
    assert not throw.faults(), throw
