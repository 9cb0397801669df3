"""The file that `gambol export WHAT -o lesson.html` writes, and what it refuses."""

import re
import subprocess
from html.parser import HTMLParser
from importlib import metadata
from itertools import pairwise, product

import pytest
from command_line import GAMBOL, refusal

import gaits
import puppets
from gambol.screens.lesson import saving, tour
from gambol.screens.page import bridge
from gambol.stage.sources import open_what


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.fixture(scope="module")
def page():
    return saving.lesson({"horsewalk": saving.plan("horsewalk", seconds=0.2)})


def test_it_names_no_other_file_and_forbids_itself_the_network(page):
    tags = Tags(page).found
    links = [value for _, attributes in tags for name, value in attributes.items() if name in ("src", "href")]
    assert links and all(link.startswith("data:") for link in links)
    (policy,) = (each["content"] for _, each in tags if each.get("http-equiv") == "Content-Security-Policy")
    assert policy.startswith("default-src 'none';") and not re.search(r"self|http|\*|connect", policy)
    assert "WebSocket(" not in page[page.index("const modules") :]


def test_it_carries_vpython_and_the_licences(page):
    assert metadata.distribution("vpython").read_text("LICENSE.txt") in page
    assert bridge.scripts()["glow.min.js"].decode() in page
    assert all(name in page[:10_000] for name in ("jQuery", "GlowScript", "poly2tri", "glMatrix", "Google Inc."))


def test_the_same_command_writes_the_same_bytes(tmp_path):
    for name in ("a.html", "b.html"):
        words = ["export", "horsewalk", "--actor", "rider", "--seconds", "0.2", "-o", tmp_path / name]
        assert b"horsewalk, 0.2 s" in subprocess.run([*GAMBOL, *words], capture_output=True, check=True).stdout
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("horse --fps 30", "--fps does not go with"),
        ("horse --loop", "--loop does not go with"),
        ("horse --in-place", "--in-place does not go with"),
        ("horse --units cm", "--units does not go with"),
        ("horse --life 1", "--life does not go with"),
        ("horse --speed 99", "should be from"),
        ("horsewalk --gait all", "--gait all"),
        ("horsewalk --seconds 301", "at most 300 s"),
        ("horse:life=1 human", "--life does not go with"),
        ("horsewalk --actor nobody", "nobody"),
        ("herd", "lower --seconds"),
        ("stampede --count 1000", "at most 300 actors"),
    ],
)
def test_what_cannot_be_a_lesson_gets_one_line_and_spoils_no_file(words, why, tmp_path):
    (old := tmp_path / "old.html").write_text("kept")
    assert why in refusal("export", *words.split(), "-o", old)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.html", "kept")]


@pytest.mark.parametrize("names", [["horse"], ["human", "horse"], ["trex", "human", "dog"]])
def test_the_tour_reaches_every_gait_and_takes_each_way_in_both_directions(names):
    bodies = [puppets.load(name) for name in names]
    ways = tour.neighbours(bodies)
    stops = ["walk", *tour.itinerary(ways, "walk", set())]
    assert set(stops) == {gait for body in bodies for gait in gaits.ranges(body)}
    assert sorted(pairwise(stops)) == sorted((a, b) for a in ways for b in ways[a])

    lane = tour.LaneTour(open_what(names[0]))
    lane.loops = dict.fromkeys([tour.START, *stops], tour.StrideLoop(0, 1, True))
    lane.changes = {pair: tour.Change(pair[1], 0, 0, 1, 0) for pair in pairwise([tour.START, *stops])}
    plain, pairs = lane.plain(tour.START), list(lane.changes)
    for here, there in product(lane.loops, stops):
        passed = [here]
        while passed[-1] != there:
            old, new = pairs[plain["routes"][passed[-1]][there]]
            assert old == passed[-1] and new not in passed
            passed.append(new)
