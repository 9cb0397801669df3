"""Every command of docs/lessons.md, with the screens swapped for a few frames of play."""

import pytest
from command_line import in_docs, succeeds

from gambol import screens

LINES = [line.split() for line in in_docs("lessons.md")]
WRITE = [words for words in LINES if {"-o", "--handout"} & set(words)]
PLAY = [words for words in LINES if words not in WRITE and words[0] not in ("quiz", "lab")]


@pytest.mark.parametrize("words", PLAY, ids=" ".join)
def test_a_lesson_plays(words, monkeypatch):
    played = []

    def play(player, **_):
        for _ in range(5):
            player.advance(0.1)
        played.append(player)

    monkeypatch.setattr(screens, "play", play)
    succeeds(*words)
    (player,) = played
    assert player.snapshot.time == pytest.approx(0.5) and not player.notice
    assert len(player.readout().lanes) == sum(word.startswith(("horse", "human", "arena")) for word in words)


def test_the_labs_handout_is_the_one_that_test_handout_writes():
    assert [" ".join(words) for words in WRITE if words[0] == "lab"] == ["lab textbook --frames 24 --handout"]


@pytest.mark.parametrize("words", [words for words in WRITE if words[0] != "lab"], ids=" ".join)
def test_a_handout_is_written(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    succeeds(*words)
    sizes = [path.stat().st_size for path in tmp_path.iterdir()]
    assert sizes and min(sizes) > 10_000


@pytest.mark.parametrize("words", [words for words in LINES if words[0] == "quiz"], ids=" ".join)
def test_a_quiz_is_made(words, tmp_path):
    succeeds(*words, "-o", str(tmp_path / "quiz.html"))
    assert (tmp_path / "quiz.html").stat().st_size > 500_000


def test_the_lab_opens_on_the_cycle_that_is_asked_for(monkeypatch):
    from gambol.screens.lab import app

    benches = []
    monkeypatch.setattr(app, "run", lambda bench, *_: benches.append(bench))
    for words in (words for words in LINES if words[0] == "lab" and words not in WRITE):
        succeeds(*words)
    assert [bench.playhead.frames for bench in benches] == [24]
