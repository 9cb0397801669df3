"""A rigged model as a WHAT, as a show's puppet, and playing its own clips."""

import json
import time
from pathlib import Path

import made_models
import numpy as np
import pytest
from command_line import refusal, succeeds
from staging import actor, show

from gambol.formats import gltf
from gambol.stage import reloading
from gambol.stage.sources import open_source, open_what
from puppets import GambolError
from puppets.rotations import apply
from puppets.skin import skin

ODD = "Rig|Nod, slow=2:<b>"


@pytest.fixture(autouse=True)
def _fox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_models.fox(Path("fox.glb"))


def drawn(pose):
    """Where a screen puts the vertices of its skin."""
    mesh = skin(pose.puppet)
    own = mesh.vertices[:, None] - pose.puppet.places[mesh.joints]
    moved = apply(pose.rotations[mesh.joints], own) + pose.positions[mesh.joints]
    return (moved * mesh.weights[..., None]).sum(axis=1)


def height(puppet):
    return skin(puppet).vertices[:, 1].max()


def test_height_and_like_reach_a_model_as_flags_suffixes_and_keys_of_a_show(tmp_path):
    (tmp_path / "shows").mkdir()
    staged = show(tmp_path / "shows", actor("a", "../fox.glb", 'height = 1.5\nlike = "horse"')).show.roles[0]
    flagged, _ = open_what(["fox.glb", "dog"], height=1.5, like="horse").lanes
    for each in (staged, flagged, open_what("fox.glb:like=horse,height=1.5", height=3)):
        assert each.puppet.gaits == "horse" and height(each.puppet) == pytest.approx(1.5, rel=0.05)
    with pytest.raises(GambolError, match=r"height: goes with .* a model"):
        show(tmp_path, actor("a", "dog", "height = 1"))


def test_a_member_that_is_taken_from_a_herd_wears_a_skin_of_its_own_size(tmp_path):
    now = show(tmp_path, actor("a", "fox.glb", "count = 2\nsize = 0.5")).at(0.0)
    assert height(now.actor(1).pose.puppet) == pytest.approx(height(now.herds[0].puppet) / 2)


def test_info_says_what_was_found():
    made_models.fox(Path("turned.glb"), rename=False, turn=90)
    facts = json.loads(succeeds("info", "turned.glb", "--json"))["model"]
    assert (facts["legs"], facts["forward"], facts["up"], facts["clips"]) == (4, [1, 0, 0], [0, 1, 0], {"Nod": 1})
    assert facts["parts"]["left_hip"] == ["left_thigh"] and facts["metres_per_unit"] == pytest.approx(0.01)
    assert all(words in succeeds("info", "turned.glb") for words in ("4 legs", "+X", "left_thigh", "Nod"))


def test_one_line_at_the_start_says_what_was_guessed(capsys):
    open_what(["fox.glb", "fox.glb:trot", "dog"]).announce()
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("fox: 4 legs") and "--height" in line


@pytest.mark.parametrize("options", [{}, {"turn": 37, "z_up": True, "scale": 0.3, "ik_feet": True, "helpers": True}])
def test_an_own_clip_bends_the_mesh_as_a_game_would(options):
    skinned = gltf.read(made_models.fox(Path("own.glb"), **options)).skinned
    to_file, source = open_what("own.glb").puppet.model.to_file, open_source("own.glb:Nod")
    seen = np.array([drawn(source.at(time).figures[0].pose) for time in (0.25, 0.5, 2.0)])
    wanted = (skinned.vertices(skinned.clips["Nod"].at([0.25, 0.5, 0])) - to_file[:3, 3]) @ np.linalg.inv(
        to_file[:3, :3]
    ).T
    assert np.abs(seen - wanted).max() < 1e-4 and np.abs(seen[1] - seen[2]).max() > 0.1 * seen[..., 1].max()


def test_a_loop_that_travels_goes_on_from_where_it_ended():
    file = made_models.model(made_models.FOX, root="root")
    keys = {
        "input": file.array(np.array([0, 1.0]), bounded=True),
        "output": file.array(np.array([[0, 0, 0], [0, 0, 80.0]])),
    }
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    file.add("animations", {"name": "Glide", "samplers": [keys], "channels": [channel]})
    file.save(Path("glide.glb"))
    first, later = (open_source("glide.glb:Glide").at(time).figures[0] for time in (0, 2.5))
    assert later.pose.root - first.pose.root == pytest.approx([0, 0, 2], abs=1e-3) and later.speed == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("clip", "suffix", "plays"),
    [("Walk", "Walk", True), ("Walk", "walk", False), ("walk", "walk", False), ("walk", "clip=walk", True),
     ("Nod", "nod", True), (ODD, ODD, True), (ODD, f"clip={ODD},height=1", True)],
)  # fmt: skip
def test_a_word_is_a_clip_unless_it_is_spelt_more_like_a_gait(clip, suffix, plays):
    made_models.fox(Path("a fox, v2.GLB"), clip=clip)
    subject = open_what(f"a fox, v2.GLB:{suffix}")
    assert bool(subject.own_clip) == plays and subject.source().at(0.5).figures[0].gait == (clip if plays else "walk")


def test_a_wrong_clip_gets_the_nearest_name():
    for words in (["fox.glb:Nodd"], ["fox.glb:clip=Nodd"], ["fox.glb", "--clip", "Nodd"]):
        assert "did you mean 'Nod'?" in refusal("info", *words)
    assert "it is for a model" in refusal("info", "dog", "--clip", "Nod")


def test_a_body_that_is_not_understood_still_plays_its_clips():
    made_models.model(made_models.FOX[:1]).save(Path("worm.glb"))
    assert "no legs" in (line := refusal("info", "worm.glb")) and "--clip 'Nod'" in line
    assert "did you mean 'Nod'?" in refusal("info", "worm.glb:Nodd")
    level, bowed = (drawn(open_source("worm.glb:Nod").at(time).figures[0].pose) for time in (0, 0.5))
    assert level[:, 1].min() == pytest.approx(0, abs=1e-4) and (level - bowed)[:, 1].max() > 0.05


@pytest.mark.parametrize("what", ["fox.glb", "fox.glb:Nod"])
def test_a_model_is_opened_again_when_it_is_saved(what, monkeypatch):
    monkeypatch.setattr(reloading, "POLL", 0.002)
    source, deadline = reloading.Reloading(lambda: open_source(what)), time.monotonic() + 60
    before = height(source.at(0.0).figures[0].pose.puppet)
    made_models.fox(Path("fox.glb"), scale=1.25)
    while not source.refresh():
        assert time.monotonic() < deadline and not source.fault
        time.sleep(0.01)
    assert height(source.at(0.0).figures[0].pose.puppet) == pytest.approx(1.25 * before, rel=0.01)
