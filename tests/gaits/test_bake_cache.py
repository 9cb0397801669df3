import numpy as np
import pytest

import gaits
import puppets
from gaits import bake


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, fresh_puppets):
    monkeypatch.setenv("GAMBOL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run(puppet="human"):
    return gaits.walk(puppets.load(puppet), 3, seconds=1, fps=20).poses.positions


def test_a_kept_gait_is_the_same_to_the_last_bit_and_is_not_fitted_again(monkeypatch):
    first = run()
    monkeypatch.delattr(bake, "bake")
    assert np.array_equal(run(), first)


def test_a_damaged_one_is_fitted_again(folder):
    first = run()
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes()[:999])
    assert np.array_equal(run(), first)


def test_another_build_gets_its_own(folder, tmp_path):
    (tmp_path / "tall.toml").write_text('based_on = "human"\nscale = 1.01\n')
    first, kept = run(), len(list(folder.iterdir()))
    assert not np.array_equal(first, run(tmp_path / "tall.toml"))
    assert len(list(folder.iterdir())) == 2 * kept > 0


def test_a_walker_bakes_a_gait_when_it_first_takes_it_up(folder):
    human = puppets.load("human")
    walker = gaits.Walker(human, 1.2)
    assert len(list(folder.iterdir())) == 1
    walker.ask(3)
    for _ in range(300):
        walker.step()
    now, steady = walker.sample(), gaits.stride(human, 3)
    assert now.pose.angles[0, 1:] == pytest.approx(steady.at(now.phase * steady.seconds).pose.angles[0, 1:], abs=0.5)
