from pathlib import Path

import numpy as np
import pytest
from command_line import refusal, succeeds
from PIL import Image, ImageSequence

from gambol.screens.gl.overlay import Overlay


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_handout_names_its_poses_loops_and_replaces_nothing(monkeypatch):
    written, real = [], Overlay.text
    monkeypatch.setattr(Overlay, "text", lambda *given, **named: written.append(given[3]) or real(*given, **named))
    Path("human-walk-textbook-cycle.gif").write_text("precious")
    said = succeeds("lab", "textbook", "--frames", "24", "--handout")
    assert "human-walk-textbook-2-poses.png and human-walk-textbook-2-cycle.gif" in said and "25 frames" in said
    assert Path("human-walk-textbook-cycle.gif").read_text() == "precious" and len(list(Path().iterdir())) == 3
    assert [path.stat().st_size > 10_000 for path in Path().glob("*-2-*")] == [True, True]

    names = ["contact", "down", "passing", "up"]
    assert [text for text in written if text in names] == names * 4  # two steps, on the sheet and in the GIF
    numbers = [int(text.split()[1]) for text in written if text.startswith("frame ")]
    assert numbers[:8:4] == [1, 13] and numbers[8:] == [*range(1, 25)]
    with Image.open("human-walk-textbook-2-poses.png") as sheet:
        assert sheet.width == 1600 and np.asarray(sheet).std() > 10
    with Image.open("human-walk-textbook-2-cycle.gif") as gif:
        frames = np.array([np.asarray(frame.convert("L"), float)[80:-32] for frame in ImageSequence.Iterator(gif)])
    changes = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2))
    assert len(frames) == 24 and 0 < changes[0] < 1.1 * changes[1:].max()


@pytest.mark.parametrize("frames", ["3", "601", "12.5", "many"])
def test_frames_are_a_whole_number_within_reason(frames):
    assert "--frames" in refusal("lab", "--frames", frames, "--handout") and not list(Path().iterdir())
