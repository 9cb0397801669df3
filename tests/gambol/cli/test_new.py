import re
from pathlib import Path

import pytest
from command_line import refusal, succeeds
from numpy.testing import assert_allclose

import puppets
from puppets.loading.build import species


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("base", species())
def test_it_starts_as_its_base_and_every_line_in_a_comment_works(base):
    assert "gambol mine.toml" in succeeds("new", "mine", "--from", base)
    old, new, text = puppets.load(base), puppets.load("mine.toml"), Path("mine.toml").read_text()
    assert (new.colour, new.gaits, new.mass) == (old.colour, old.gaits, pytest.approx(old.mass))
    assert_allclose(new.places, old.places)

    Path("mine.toml").write_text(re.sub(r"^# (?=\w+ = )", "", text, flags=re.M).replace("= 1.0", "= 1.1"))
    changed = puppets.load("mine.toml")
    assert changed.blobs[-1].colour == puppets.colours.parse("ivory") and changed.hip_height > 1.05 * old.hip_height


def test_a_base_that_is_a_file_is_named_from_the_new_one():
    Path("zoo").mkdir()
    Path("it's é.toml").write_text('based_on = "dog"\nscale = 2\n[colours]\n"a\\nb" = "red"', encoding="utf-8")
    succeeds("new", "zoo/wolf.toml", "--from", "it's é.toml")
    assert 'based_on = "../it\'s é.toml"' in Path("zoo/wolf.toml").read_text(encoding="utf-8")
    assert puppets.load("zoo/wolf.toml").hip_height == pytest.approx(2 * puppets.load("dog").hip_height)


def test_it_replaces_a_file_only_when_forced_and_never_its_own_base():
    Path("a.toml").write_text('based_on = "dog"')
    succeeds("new", "b", "--from", "a.toml")
    assert "--force" in refusal("new", "a")
    assert "based on itself" in refusal("new", "a", "--from", "b.toml", "--force")
    assert Path("a.toml").read_text() == 'based_on = "dog"'
    succeeds("new", "a", "--force")
    assert puppets.load("a.toml").gaits == "horse"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a", "--from", "hrose"], "did you mean 'horse'"),
        (["a", "--from", "none.toml"], "cannot be read"),
        (["no/a"], "there is no folder"),
        ([""], "is not a name"),
        (["zoo/"], "is not a name"),
        (["a\nb"], "is not a name"),
        (["a" * 300], "cannot be written"),
        ([], "missing NAME"),
    ],
)
def test_a_refusal_leaves_nothing(words, cause):
    assert cause in refusal("new", *words)
    assert not list(Path().iterdir())
