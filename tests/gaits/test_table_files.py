import re
from pathlib import Path

import numpy as np
import pytest
from strolling import sink, slide

import gaits
import puppets
from puppets import GambolError

DOCS = Path(__file__).parents[2] / "docs"


def animal(folder, table, puppet="horse", encoding="utf-8"):
    (folder / "table.toml").write_text(table, encoding=encoding)
    (folder / "animal.toml").write_text(f'based_on = "{puppet}"\ngaits = "table.toml"\n')
    return puppets.load(folder / "animal.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_changes_only_what_it_says(tmp_path, encoding):
    text = 'based_on = "horse"\r\ndrop = ["tolt"]\r\n[gait.walk]\r\nusual = 1.2\r\nphase.left_fore = 0.15\r\n'
    puppet = animal(tmp_path, text, encoding=encoding)
    stride = gaits.stride(puppet, gait="walk")
    assert (stride.speed, stride.phases["left_fore"], stride.phases["right_fore"]) == (1.2, 0.15, 0.75)
    assert list(gaits.ranges(puppet)) == ["stand", "walk", "trot", "canter", "gallop", "pace", "back"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('based_on = "hors"', "line 1, based_on: .*'horse'"),
        ('based_on = "table.toml"', "includes itself"),
        ('based_on = "none.toml"', "line 1, based_on: there is no file"),
        ("based_on = 3", "line 1, based_on: should be"),
        ('based_on = "horse"\ndrop = ["tolte"]', "line 2, drop: .*'tolt'"),
        ('based_on = "horse"\ndrop = ["walk"]', "the first gait should go forward"),
        ('based_on = "horse"\ndrop = ["trot"]', "canter, enter: .*both gaits"),
        ('based_on = "horse"\n[gait.walk]\nflex.nek = 3', "line 3, gait, walk, flex, nek: .*'neck'"),
        ('based_on = "horse"\n[gait.walk]\nusal = 1', "line 3, gait, walk, usal: .*'usual'"),
        ('based_on = "horse"\n[gait.walk]\nusual = 9', "line 3, gait, walk, usual: should lie between"),
        ('based_on = "human"', "'phase' names left, right, but animal has"),
    ],
)
def test_a_fault_names_its_file_place_and_cause(tmp_path, text, fault):
    with pytest.raises(GambolError, match=rf"table\.toml.*{fault}"):
        gaits.stride(animal(tmp_path, text))


def test_the_manual_s_table_walks(tmp_path):
    table = re.search(r"```toml\n(.*?)```", (DOCS / "gait-tables.md").read_text(encoding="utf-8"), re.S)[1]
    puppet = animal(tmp_path, table)
    assert gaits.stride(puppet, 3.5).gait == "amble"
    pose = gaits.walk(puppet, 3.5, 1.5, 240).poses
    assert max(slide(pose), sink(pose)) < 0.001


def test_keys_from_before_free_paths_still_rule_over_a_shipped_table(tmp_path):
    """`launch` and `land` replace an inherited `travel`, and a joint's own `stance` its inherited `give`."""
    keys = "launch = 0.5\nland = 0.5\nclear = 0.2\nflex.fetlock.stance = [-10, -10]"
    puppet = animal(tmp_path, f'based_on = "horse"\n[gait.walk.legs.fore]\n{keys}')
    stride = gaits.stride(puppet, 1.4)
    sample = stride.at(np.arange(200) / 200 * stride.seconds)
    toe, down = sample.pose.position("left_fore_toe"), sample.contacts[:, 1]
    assert np.diff(toe[:, 2]).max() * 200 * (1 - stride.duty) / stride.length == pytest.approx(2, rel=0.1)
    assert toe[:, 1].max() == pytest.approx(0.2, abs=0.03)
    assert sample.pose.angle("left_fore_fetlock")[down] == pytest.approx(-10, abs=0.5)


def test_travel_and_clear_give_a_foot_any_path(tmp_path):
    keys = "travel = [0.3, 0.6, 2.5]\nclear = [0.3, 0.15, 0.3]"
    stride = gaits.stride(animal(tmp_path, f'based_on = "horse"\n[gait.walk.legs.hind]\n{keys}'), 1.4)
    toe = stride.at((stride.duty + (1 - stride.duty) * np.arange(5) / 4) * stride.seconds).pose.position(
        "left_hind_toe"
    )
    assert toe[1:4, 1] == pytest.approx([0.3, 0.15, 0.3], abs=0.04)
    assert toe[2, 2] - toe[0, 2] < 0.3 * stride.length
