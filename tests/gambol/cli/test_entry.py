import os
import signal
import subprocess
import sys
import time
from importlib import metadata

import pytest
from command_line import GAMBOL, refusal, run, succeeds

import gaits
import puppets
from gambol.cli import COMMANDS


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_shows_every_command_and_the_viewers_flags():
    text = succeeds("--help")
    assert all(f"\n  {command} " in text for command in ("view", "export", "film", "chart", "info"))
    assert all(flag in text for flag in ("--screen", "--no-browser", "--port", "--speed", "--gait", "--version"))
    assert succeeds("help") == text
    assert "--in-place" in succeeds("help", "export")


def test_version():
    assert succeeds("--version") == f"gambol {metadata.version('gambol')}\n"


def loaded_by(*lines):
    """The packages that a fresh Python has imported after these command lines."""
    code = f"""
import sys
from gambol.cli import main
for line in {lines!r}:
    try:
        main(line.split())
    except SystemExit as end:
        assert not end.code, line
print(*sys.modules, file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return {name.partition(".")[0] for name in done.stderr.split()}


HEAVY = {"vpython", "pygame", "moderngl", "matplotlib", "scipy", "skimage"}


def test_help_loads_not_even_numpy():
    assert not loaded_by(*(f"{command} --help" for command in COMMANDS)) & {"numpy", "pydantic", *HEAVY}


def test_info_and_export_load_no_screen():
    found = loaded_by("info", "info horsewalk", "export horse -o a.csv", "export horsewalk --seconds 0.1 -o a.bvh")
    assert "numpy" in found and not found & HEAVY


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("exprot horse -o a.bvh", "did you mean 'export'?"),
        ("inof", "did you mean 'info'?"),
        ("--speed 2 info", "the command comes first"),
        ("horse export -o a.bvh", "the command comes first"),
        ("export horse --sped 2 -o a.bvh", "did you mean --speed?"),
        ("export horse -speed 2 -o a.bvh", "did you mean --speed?"),
        ("export horse --out a.bvh", "did you mean --output?"),
        ("export horse --inplace -o a.bvh", "did you mean --in-place?"),
        ("info horse --in-place", "but of 'gambol export'"),
        ("export horse", "missing -o"),
        ("export horse --speed 1 2 -o a.bvh", "did not expect '2'"),
        ("export horse -o a.bvh --speed", "--speed: expected one"),
        ("export horse -o a.txt", "should end in .bvh, .glb, .x3d, .csv, .bap or .html"),
        ("export horse -o a.bvh/", "should end in .bvh, .glb, .x3d, .csv, .bap or .html"),
        ("export horse -o a.bvh --units mm", "(known: m, cm)"),
        ("export horse -o a.bvh --loop --seconds 2", "not allowed with"),
        ("export horse -o a.bvh --speed 1 --froude 1", "not allowed with"),
        ("export hrose -o a.bvh", "did you mean 'horse'?"),
        ("export horse --gait trott -o a.bvh", "did you mean 'trot'?"),
        ("export missing.toml -o a.bvh", "missing.toml"),
        ("export horse -o nowhere/a.bvh", "there is no folder"),
        ("export horse -o a.bvh --seconds 3600 --fps 1000", "the limit is 1,000,000"),
        *[(f"export horse -o a.bvh --seconds {bad}", "to 3600") for bad in ("0", "-1", "nan", "1e9", "long")],
        *[(f"export horse -o a.bvh --fps {bad}", "from 1 to 1000") for bad in ("0", "-inf", "inf", "1001")],
    ],
)
def test_a_bad_line_gets_one_line_and_leaves_no_file(tmp_path, line, words):
    assert words in refusal(*line.split())
    assert not list(tmp_path.iterdir())


def test_usage_and_content_fail_with_different_statuses():
    assert (run("info", "--jsno").status, run("info", "hrose").status) == (2, 1)


@pytest.mark.parametrize("speed", ["fast", "nan", "inf", "-inf", "-1", "-1e3", "1e999", "", "1 furlong", "500"])
@pytest.mark.parametrize("line", ["export human -o a.bvh", "info human", "chart human -o a.png"])
def test_a_bad_speed_names_the_puppets_range(line, speed):
    fastest = max(top for _, top in gaits.ranges(puppets.load("human")).values())
    assert f"0 to {fastest:g} m/s" in refusal(*line.split(), "--speed", speed)


def test_a_bad_speed_names_the_range_of_the_gait_or_of_those_who_walk_in_a_show():
    slowest, fastest = gaits.ranges(puppets.load("horse"))["trot"]
    assert f"from {slowest:g} to {fastest:g} m/s" in refusal("horse", "--gait", "trot", "--speed", "fast")
    line = refusal("--speed", "fast")
    assert "for the horse" in line and "human" not in line and "'fast'" in line


def test_control_codes_in_a_name_stay_on_the_line():
    assert r"a\nb\x1b[2J.toml" in refusal("info", "a\nb\x1b[2J.toml")


def test_the_input_is_never_the_output(tmp_path):
    (tmp_path / "pony.toml").write_text('based_on = "horse"\n')
    os.link("pony.toml", "pony.csv")
    assert "is the input file" in refusal("export", "pony.toml", "-o", "pony.csv")
    assert "should end in" in refusal("export", "pony.toml", "-o", "pony.toml")
    assert (tmp_path / "pony.csv").read_text() == 'based_on = "horse"\n'


def test_a_name_that_the_console_cannot_show_is_no_error(tmp_path):
    (tmp_path / "小馬.toml").write_text('based_on = "horse"\n')
    for words in (["info", "小馬.toml"], ["export", "小馬.toml", "--seconds", "0.1", "-o", "é馬.bvh"]):
        done = subprocess.run([*GAMBOL, *words], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        assert rb"\u5c0f\u99ac" in done.stdout
    assert (tmp_path / "é馬.bvh").exists()


@pytest.mark.parametrize("words", [["--help"], ["info", "horse", "--json"]])
def test_a_closed_pipe_is_quiet(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*GAMBOL, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_an_output_stream_that_fails_is_one_line(tmp_path):
    (tmp_path / "log").touch()
    with (tmp_path / "log").open("rb") as unwritable:
        done = subprocess.run([*GAMBOL, "--version"], stdout=unwritable, stderr=subprocess.PIPE)
    assert done.returncode == 1 and done.stderr.startswith(b"gambol: ") and done.stderr.count(b"\n") == 1


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_export_is_quiet_and_loses_nothing(tmp_path, number):
    (tmp_path / "a.csv").write_text("old")
    # A test run in the background inherits an ignored Ctrl-C.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + GAMBOL[-1]
    command = [sys.executable, "-c", code, "export", "horse", "--seconds", "3600", "-o", "a.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(path.stat().st_size > 100 for path in tmp_path.iterdir()):
            time.sleep(0.02)
        process.send_signal(number)
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == 128 + number
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
