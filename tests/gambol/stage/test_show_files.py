import pytest
from staging import RIDES, actor, show

from gambol.stage.show_files import load_show
from puppets import GambolError

PAIR = actor("mare", "horse") + actor("rider", "human", RIDES)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (actor("a", "hors"), "horse"),
        (actor("a", "horse", "sped = 1"), "speed"),
        (actor("a", "horse", "speed = 99"), "17"),
        (actor("a", "horse", 'speed = "fast"'), "from 0 to 17"),
        (actor("a", "horse", 'gait = "galop"'), "gallop"),
        (actor("a", "horse", 'colour = "cyna"'), "cyan"),
        (actor("a", "horse") * 2, "two called 'a'"),
        (actor("a", "human", 'rides = "a"'), "cycle"),
        (actor("mare", "dog") + actor("rider", "human", RIDES), "no seat"),
        (actor("mare", "horse") + actor("rider", "dog", RIDES), "cannot ride"),
        (PAIR + actor("second", "human", RIDES), "already rides"),
        (PAIR + "speed = 2", "give this to mare"),
        ('ground = "hill"\n' + PAIR, "hills"),
        ("ground = { slope = 60 }\n" + PAIR, "20 degrees"),
    ],
)
def test_a_faulty_cast_names_the_file_and_the_cause(tmp_path, text, words):
    with pytest.raises(GambolError, match=rf"show\.toml.*{words}"):
        show(tmp_path, text)


@pytest.mark.parametrize(
    ("cue", "words"),
    [
        ((1, "mar", "speed = 1"), "mare"),
        ((-1, "mare", "speed = 1"), "at"),
        ((1, "mare", ""), "asks for nothing"),
        ((1, "mare", 'do = "raer"'), "rear"),
        ((1, "mare", 'do = "attach"\nto = "rider"'), "cycle"),
        ((1, "rider", 'do = "attach"'), "go together"),
        ((1, "mare", 'colour = ["red", "blue"]'), "every"),
        ((1, "rider", "strength = 0.5\ndo = 'fall'"), "goes with"),
        ((1, "rider", "strength = 50\ndo = 'shove'"), "strength.*5"),
        ((1, "rider", "tone = 2"), "0 .limp. to 1 .braced."),
        ((1, "rider", "tone = 'limp'"), "0 .limp. to 1 .braced."),
        ((1, "rider", "tone = { sholder = 0 }"), "shoulder"),
    ],
)
def test_a_faulty_cue_is_found_before_anything_plays(tmp_path, cue, words):
    with pytest.raises(GambolError, match=rf"show\.toml.*cue.*{words}"):
        show(tmp_path, PAIR, [cue])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    text = actor("Stüte", "horse", "speed = 2.5\nat = [1, 2]").replace("\n", "\r\n")
    (tmp_path / "show.toml").write_bytes(text.encode(encoding))
    (role,) = load_show(tmp_path / "show.toml").roles
    assert (role.name, role.speed, role.at) == ("Stüte", 2.5, (1, 2))


def test_puppets_and_moves_are_found_beside_the_show(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/child.toml").write_text('based_on = "human"\nscale = 0.5\n')
    (tmp_path / "parts/nod.toml").write_text('puppet = "human"\n[[key]]\nat = 1\nbend = { neck = 30 }\n')
    stage = show(tmp_path, actor("a", "parts/child.toml"), [(0, "a", 'do = "parts/nod.toml"')])
    pose = stage.at(0.72).figures[0].pose
    assert pose.puppet.hip_height == pytest.approx(0.46)
    assert pose.angle("neck") == pytest.approx(30, abs=1)


@pytest.mark.parametrize("name", ["Maga \U0001f469\u200d\U0001f3a8", "n\u00b0\xa07", "\u99ac"])
def test_a_name_may_be_in_any_script(tmp_path, name):
    assert show(tmp_path, actor(name, "horse")).at(0).figures[0].name == name
