"""Numbers and names as people type them, in flags and in show files."""

import json
import os
import unicodedata
from pathlib import Path

import pytest
from command_line import refusal, run, succeeds

ZOE = {form: unicodedata.normalize(form, "Zoë") for form in ("NFC", "NFD")}
BOTH_WAYS = pytest.mark.parametrize(("stored", "typed"), [(ZOE["NFC"], ZOE["NFD"]), (ZOE["NFD"], ZOE["NFC"])])
OVERBENT = 'puppet = "human"\n[[key]]\nat = 0\n[[key]]\nat = 1\nbend = { left_elbow = 300 }\n'


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def facts(*words):
    return json.loads(succeeds("info", *words, "--json"))


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("typed", "speed"),
    [("12km/h", 12 / 3.6), ("12 KM/H", 12 / 3.6), ("8mph", 3.57632), ("3,5", 3.5), ("0,125", 0.125), ("4,5 kph", 1.25)],
)
def test_a_speed_may_have_a_unit_or_a_decimal_comma(typed, speed):
    for words in ([typed], typed.split()):
        assert facts("horse", "--speed", *words)["stride"]["speed"] == pytest.approx(speed)
    show = saved("show.toml", f'actor = [{{ name = "a", puppet = "horse", speed = "{typed}" }}]')
    assert facts(show)["actors"][0]["speed"] == pytest.approx(speed)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("human --froude 0,2 --seconds 0,5 --fps 29,97", "human --froude 0.2 --seconds 0.5 --fps 29.97"),
        ("Horse --gait Trot --units CM --style Bouncy --loop", "horse --gait trot --units cm --style bouncy --loop"),
        ("horse --gait tölt --actor HORSE --loop", "horse --gait tolt --loop"),
        ("Compare --gait Walk --actor Dog --seconds 0.2", "compare --gait walk --actor dog --seconds 0.2"),
        ("Wave --on Human --seconds 0.2", "wave --seconds 0.2"),
    ],
)
def test_an_export_is_the_same_however_it_is_typed(typed, clean):
    said = succeeds("export", *clean.split(), "-o", "a.csv"), Path("a.csv").read_bytes()
    assert (succeeds("export", *typed.split(), "-o", "a.csv"), Path("a.csv").read_bytes()) == said


@pytest.mark.parametrize(
    "line",
    [f"film horse -o a.mp4 --{flag}" for flag in ("speed", "froude", "seconds", "fps", "start", "count", "sheet")]
    + ["lab --speed", "info a.bvh --file-units"],
)
def test_a_comma_that_may_mark_thousands_is_refused_with_the_reason(line):
    assert "thousands or decimals: write 1000 or 1" in refusal(*line.split(), "1,000")


def test_a_chart_takes_units_and_refuses_a_list_that_gives_only_some():
    assert "at 3 speeds" in succeeds("chart", "--speed", "4km/h,8km/h", 5, "mph", "Human", "-o", "a.svg").split(", ")[1]
    assert "give each speed its unit" in refusal("chart", "human", "--speed", "4,6,8km/h", "-o", "a.svg")


def test_a_show_is_the_same_however_it_is_typed():
    show = """ground = "{}"
    actor = [
        {{ name = "mare", puppet = "{}", gait = "{}", style = "{}" }},
        {{ name = "Zoë", puppet = "human", rides = "{}" }},
        {{ name = "pack", puppet = "dog", count = 2, gait = "{}", follows = "{}", at = [9, 9] }},
    ]
    cue = [{{ at = 1, actor = "{}", do = "{}" }}, {{ at = 2, actor = "mare", gait = "{}", do = "{}" }}]
    obstacle = [{{ kind = "{}", at = [30, 30] }}]"""
    clean = ["hills", "horse", "tolt", "natural", "mare", "trot", "mare", ZOE["NFC"], "detach", "walk", "rear", "tree"]
    typed = ["Hills", "Horse", "Tölt", "Natural", "Mare", "Trot", "MARE", ZOE["NFD"], "Detach", "Walk", "Rear", "Tree"]
    assert facts(saved("s.toml", show.format(*typed))) == facts(saved("s.toml", show.format(*clean)))


@BOTH_WAYS
def test_an_actor_and_a_file_are_found_in_either_unicode_form(stored, typed):
    os.mkdir(stored)
    saved(f"{stored}/{stored}.toml", 'based_on = "dog"')
    saved(f"{stored}.toml", f'actor = [{{ name = "{stored}", puppet = "{typed}/{typed}.toml" }}]')
    assert f"a.csv: {stored}," in succeeds("export", f"{typed}.toml", "--actor", typed, "--seconds", 0.1, "-o", "a.csv")


@pytest.mark.skipif(os.name != "posix", reason="other systems allow no such file names")
@pytest.mark.parametrize("line", ["info {}.toml", "export {0}.toml --loop -o {0}.bvh", "chart {0}.toml -o {0}.svg"])
def test_control_characters_never_reach_the_terminal(line):
    name = "a\x1b]0;b\x07\x9b\u202e"
    saved(f"{name}.toml", 'based_on = "dog"')
    done = run(*line.format(name).split())
    assert done.status == 0 and r"\x1b" in done.out
    assert (done.out + done.err).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "line",
    [
        "info bent.toml",
        "export bent.toml -o a.csv",
        "export bent.toml --speed 1 --seconds 0.1 -o a.csv",
        "export show.toml --seconds 0.1 -o a.csv",
        "info show.toml",
        "refine bent.toml -o a.csv",
    ],
)
def test_an_angle_that_a_limit_cuts_is_named_once(line):
    saved("bent.toml", OVERBENT)
    cue = '{ at = 1, actor = "a", do = "bent.toml" }'
    saved("show.toml", f'actor = [{{ name = "a", puppet = "human" }}]\ncue = [{cue}, {cue}]')
    done = run(*line.split())
    (warning,) = done.err.splitlines()
    assert done.status == 0 and all(word in warning for word in ("warning", "bent.toml, line 6", "left_elbow", "300"))
