"""No command destroys a file that it reads, an example that was learned, or its own finished work."""

import errno
import os
import shutil
import signal
import subprocess
import time
import tomllib
from pathlib import Path

import pytest
import tomlkit
from command_line import GAMBOL, refusal, run, succeeds

from gaits.loading.table_files import TABLES
from gambol.refine import SKETCHES, examples
from puppets import GambolError

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and signals")
JUMP = (SKETCHES / "broad_jump.toml").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("GAMBOL_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="module")
def jump_capture(tmp_path_factory):
    path = tmp_path_factory.mktemp("capture") / "jump.bvh"
    succeeds("refine", "broad_jump", "-o", path)
    return path


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused_harmlessly(line):
    before, said = contents(), refusal(*line.split())
    assert contents() == before
    return said


@pytest.mark.parametrize("link", [None, os.link, pytest.param(os.symlink, marks=posix)])
def test_the_capture_that_a_show_plays_is_kept(link):
    succeeds("export", "human", "--seconds", 0.5, "-o", "walk.bvh")
    Path("show.toml").write_text('[[actor]]\nname = "a"\nplays = "walk.bvh"\n')
    if link:
        link("walk.bvh", "other.bvh")
    assert "input file" in refused_harmlessly(f"export show.toml -o {'other' if link else 'walk'}.bvh")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--suggest kid.toml", "input file"),
        ("--suggest parent.toml -o out.bvh --report out.json", "input file"),
        ("--suggest -o parent.toml", "input file"),
        ("--suggest steps.toml", "input file"),
        ("--report other.toml", "should end in .json"),
        ("--suggest s.toml --report s.toml", "should end in .json"),
        pytest.param("--report link.json", "another kind", marks=posix),
    ],
)
def test_refine_writes_over_nothing_that_its_sketch_is_made_from(flags, cause):
    shutil.copy(TABLES / "human.toml", "steps.toml")
    Path("parent.toml").write_text('based_on = "human"\ngaits = "steps.toml"\n')
    Path("kid.toml").write_text('based_on = "parent.toml"\n')
    Path("jump.toml").write_text(JUMP.replace('"human"', '"kid.toml"'), encoding="utf-8")
    Path("other.toml").write_text(JUMP, encoding="utf-8")
    if os.name == "posix":
        os.symlink("other.toml", "link.json")
    assert cause in refused_harmlessly(f"refine jump.toml {flags}")


def test_the_users_examples_are_an_input_although_they_are_read_late(jump_capture):
    succeeds("refine", "--learn", jump_capture)
    before = examples.own_file().read_bytes()
    assert "input file" in refusal("refine", "broad_jump", "--suggest", examples.own_file(), "-o", "out.bvh")
    assert examples.own_file().read_bytes() == before and not contents()


def copies(capture, folders):
    for folder in folders:
        Path(folder).mkdir()
    return [shutil.copy(capture, folder) for folder in folders]


def learned():
    return examples.read(examples.own_file())


def test_files_of_one_name_each_keep_their_example_and_comments_stay(jump_capture):
    first, second = copies(jump_capture, "ab")
    succeeds("refine", "--learn", first)
    own = examples.own_file()
    text = own.read_text().replace("swing =", "# my best\nswing =").replace("wind_up = [", "wind_up = [ # arms back\n")
    own.write_text(f"# mine\n{text}# the end")
    for path in (second, first, second):
        succeeds("refine", "--learn", path)
    assert len(learned()) == 2
    assert [own.read_text().count(each) for each in ("# mine", "# my best", "# arms back", "# the end")] == [1] * 4


@pytest.mark.parametrize("text", ["", "example = []  # none yet", "# only words"])
def test_an_emptied_file_of_examples_takes_new_ones(jump_capture, text):
    examples.own_file().parent.mkdir()
    examples.own_file().write_text(text)
    succeeds("refine", "--learn", jump_capture)
    assert len(learned()) == 1 and text.partition("#")[2] in examples.own_file().read_text()


def test_examples_in_an_inline_array_are_kept(jump_capture):
    shipped = examples.read(examples.SHIPPED)[0]
    row = tomlkit.inline_table()
    row.update(examples.table_of(shipped))
    examples.own_file().parent.mkdir()
    examples.own_file().write_text(f"example = [{row.as_string()}]\nformat = 1\n")
    succeeds("refine", "--learn", jump_capture)
    assert len(learned()) == 2 and learned()[0] == shipped


def test_an_example_that_names_no_source_gives_way_only_to_its_own_flight(jump_capture):
    shipped = examples.read(examples.SHIPPED)[0].model_copy(update={"name": "jump.bvh"})
    succeeds("refine", "--learn", jump_capture)
    old = [shipped, learned()[0].model_copy(update={"source": None})]
    examples.own_file().write_text(tomlkit.dumps({"format": 1, "example": list(map(examples.table_of, old))}))
    succeeds("refine", "--learn", jump_capture)
    assert len(learned()) == 2 and learned()[0] == shipped


def test_runs_that_learn_at_once_lose_nothing(jump_capture):
    paths = copies(jump_capture, "abcd")
    runs = [subprocess.Popen([*GAMBOL, "refine", "--learn", path], stdout=subprocess.DEVNULL) for path in paths]
    assert [each.wait() for each in runs] == [0] * 4
    assert len(tomllib.loads(examples.own_file().read_text())["example"]) == 4


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGQUIT"])
def test_a_signal_leaves_no_scratch_file(name):
    number = getattr(signal, name)
    words = [*GAMBOL, "export", "horsewalk", "--seconds", "3000", "-o", "long.bvh"]
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
    assert process.returncode == 128 + number and not os.listdir()


def test_work_that_cannot_replace_its_target_is_kept_under_another_name(monkeypatch):
    succeeds("export", "human", "--seconds", 0.1, "-o", "wanted.csv")
    for name in ("walk.csv", "walk-new.csv"):
        Path(name).write_text("old")

    def held_open(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", held_open)
    done = run("export", "human", "--seconds", 0.1, "-o", "walk.csv")
    assert done.status == 1 and "Access is denied" in done.err and "walk-new2.csv" in done.err
    found = {path.name: text for path, text in contents().items()}
    new = found.pop("wanted.csv")
    assert found == {"walk.csv": b"old", "walk-new.csv": b"old", "walk-new2.csv": new}


def test_the_lab_saves_over_its_style_but_not_over_its_puppets_files(monkeypatch, tmp_path):
    from gambol.screens.lab import app

    def saving(bench, keeper, *_):
        bench.randomise(1)
        keeper.save(Path("mine.toml"), replacing=True)
        for name in ("kid.toml", "parent.toml", "steps.toml"):
            with pytest.raises(GambolError, match="input file"):
                keeper.save(Path(name), replacing=True)

    monkeypatch.setenv("GAMBOL_STATE", str(tmp_path / "state"))
    monkeypatch.setattr(app, "run", saving)
    shutil.copy(TABLES / "human.toml", "steps.toml")
    Path("parent.toml").write_text('based_on = "human"\ngaits = "steps.toml"\n')
    Path("kid.toml").write_text('based_on = "parent.toml"\n')
    Path("mine.toml").write_text("stance = 0.8\n")
    before = contents()
    succeeds("lab", "kid.toml", "--style", "mine.toml", "--speed", "4km/h")
    assert [path.name for path, text in contents().items() if text != before[path]] == ["mine.toml"]


def test_a_sketch_with_inline_keys_is_still_a_sketch_after_suggest():
    Path("jump.toml").write_text(
        "key = [\n  { at = 0.0 },  # stand\n  { at = 0.75 },\n  { at = 1.05, move = [0, 0.3, 0.5] },\n"
        '  { at = 1.35, move = [0, 0, 1] },\n  { lock = true, at = 2.2 },\n]\npuppet = "human"\n'
    )
    succeeds("refine", "jump.toml", "--suggest")
    text = Path("jump.toml").read_text()
    file = tomllib.loads(text)
    assert file["puppet"] == "human" and len(file["key"]) > 5 and "# stand" in text
    assert [key["at"] for key in file["key"] if key.get("lock")] == [2.2]
    succeeds("info", "jump.toml")
