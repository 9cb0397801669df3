import re
from pathlib import Path

import numpy as np
import pytest
from command_line import refusal

from gambol.screens import defaults, walls
from gambol.screens.rig import CameraRig
from puppets import GambolError

DOCS = Path(__file__).parents[3] / "docs"
EXAMPLE = re.search(r"```toml\n(.*?)```", (DOCS / "cave.md").read_text(encoding="utf-8"), re.DOTALL)[1]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "room.toml").write_bytes(text.encode(encoding))
        return walls.read(tmp_path / "room.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_docs_example(read, encoding):
    room = read(EXAMPLE.replace("\n", "\r\n"), encoding)
    front, left = room.walls
    assert (*front.middle, *front.half) == pytest.approx((0, 1.125, 1.5, 1.5, 1.125))
    assert np.array([front.axes[2], left.axes[2]]) == pytest.approx(np.array([[0, 0, -1], [-1, 0, 0]]))
    assert CameraRig(room).size() == (2048, 768)
    assert CameraRig(room, "side-by-side").size() == (4096, 768)


def faces(count):
    text = ""
    for number in range(count):
        inward = np.eye(3)[number % 3] * (-1) ** (number // 3)
        right = np.roll(inward, 1)
        up = np.cross(inward, right)
        low = np.array([0, 1, 0]) - inward - right - up
        text += f"[[wall]]\nlower_left = {low.tolist()}\nlower_right = {(low + 2 * right).tolist()}\n"
        text += f"upper_left = {(low + 2 * up).tolist()}\nviewport = [{number}, 0, 1, 1]\n"
    return text


def test_the_six_faces_of_a_cube_and_no_more(read):
    room = read(faces(6))
    assert len(room.walls) == 6
    assert room.inside(np.array([5.0, 5, -5])) == pytest.approx([0.95, 1.95, -0.95])
    assert CameraRig(room).size() == defaults.SIZE  # its viewports are shares, not pixels
    with pytest.raises(GambolError, match=r"room\.toml.*6"):
        read(faces(7))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("lower_right = [-1.5, 0, 1.5]", "lower_right = [1.5, 0, 1.5]", "at least 0.01 m from lower_left"),
        ("upper_left = [1.5, 2.25, 1.5]", "upper_left = [1, 2.25, 1.5]", "77.5 degrees"),
        ("eye = [0, 1.6, 0]", "eye = [0, 1.6, 4]", "is not in front of it"),
        ("[1024, 0, 1024, 768]", "[1000, 0, 1024, 768]", "overlaps that of wall 1"),
        ("[1024, 0, 1024, 768]", "[1024, 0, 0, 768]", "above 0"),
        ("[1024, 0, 1024, 768]", "[1024, 0, nan, 768]", "viewport"),
        ("viewport", "veiwport", "did you mean 'viewport'"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(read, old, new, cause):
    with pytest.raises(GambolError, match=rf"room\.toml.*{cause}"):
        read(EXAMPLE.replace(old, new, 1))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--screen cave --walls nowhere.toml", "nowhere.toml"),
        ("--screen window --walls room.toml", "goes with --screen cave"),
        ("--screen vpython --stereo anaglyph", "--stereo goes with --screen window or cave"),
        ("--screen window --port 8000", "--port goes with the VPython screen"),
    ],
)
def test_flags_that_cannot_be_met(words, cause):
    assert cause in refusal("dog", *words.split())
