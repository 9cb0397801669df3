"""Saved lessons, opened from disk in real browsers."""

import html
import json
from contextlib import contextmanager
from functools import cache

import chromium
import firefox
import numpy as np
import pytest
from chromium import picture
from command_line import in_docs, succeeds
from playwright.sync_api import expect

import gaits
import puppets
from gambol.scene.keys import KeyAction
from gambol.screens.lesson import saving
from gambol.screens.player import Player
from gambol.stage.export import ExportOptions
from gambol.stage.sources import open_source

MARKUP = """</script><!--<script>"'&amp;</title><img src=x>"""

# Plays a lesson without drawing it. For each of `orders`, [gait, seconds], it gives a row for every `step` seconds.
PLAY = """async ([orders, step]) => {
  const lesson = await modules["opening.js"].open();
  const playback = new modules["playback.js"].Playback(lesson.recordings[0], lesson.store), rows = [];
  for (const [gait, seconds, unseen] of orders) {
    if (gait) playback.act("gait", gait);
    for (let count = 0; count < 10 * (unseen ?? 0); count++) playback.advance(0.1);
    for (let count = 0; count < Math.round(seconds / step); count++) {
      const { lanes, readout } = playback.picture();
      rows.push(lanes.map(({ origin, bodies, time }, lane) => ({
        time, origin, ...readout.lanes[lane], places: Array.from(bodies[0].places, (x, at) => x + origin[at % 3]),
      })));
      playback.advance(step);
    }
  }
  return JSON.stringify(rows);
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as launched:
        yield launched


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The file that a command line writes. A lesson takes long to record, so each is made once."""

    @cache
    def export(line):
        *words, name = line.split()
        path = tmp_path_factory.mktemp("lesson") / name
        assert succeeds(*words, path)
        return path

    return export


@pytest.fixture(scope="module")
def pair(exported):
    return exported("export horse human -o legs.html")


@pytest.fixture(scope="module")
def ride(tmp_path_factory):
    """A short show whose horse has a name full of markup."""
    folder = tmp_path_factory.mktemp("lesson")
    name = MARKUP.replace('"', '\\"')
    (folder / "a&b.toml").write_text(f'[[actor]]\nname = "{name}"\npuppet = "horse"\nspeed = 3.5\n')
    saving.save(folder / "a&b.toml", folder / "ride.html", ExportOptions(seconds=1))
    return folder / "ride.html"


@contextmanager
def opened(browser, path):
    """Fails if the page asks for anything but itself, or logs an error."""
    page, faults = chromium.blank_tab(browser, 640, 480, has_touch=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type != "error" or faults.append(line.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
    page.on("websocket", lambda socket: faults.append(socket.url))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    try:
        page.goto(path.as_uri())
        yield page
    finally:
        page.close()
    assert faults == []


def played(browser, path, orders, step=1 / 60):
    """For each lane, its rows as `PLAY` gives them."""
    text = path.read_text("utf-8").replace("const modules = {}", "window.modules = {}").replace("\nstart(link);", "")
    (probe := path.with_stem("probe")).write_text(text, "utf-8")
    with opened(browser, probe) as page:
        page.wait_for_function("() => window.modules?.['lesson.js']")
        return list(zip(*json.loads(page.evaluate(PLAY, [orders, step])), strict=True))


def places(rows):
    return np.array([row["places"] for row in rows]).reshape(len(rows), -1, 3)


def slips(rows, puppet):
    """For each stance, the metres that the toe goes over the ground while it touches it."""
    found = []
    for leg in puppet.legs:
        label, toe = leg.name.replace("_", " "), places(rows)[:, leg.toe]
        spans = [next(track["stances"] for track in row["tracks"] if track["label"] == label) for row in rows]
        down = np.array([bool(each) and each[-1][1] > 1 - 1e-6 for each in spans]) & (toe[:, 1] < 0.003)
        for part in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(down)) + 1):
            if down[part[0]]:
                found.append(np.hypot(*np.ptp(toe[part][:, ::2], axis=0)))
    return np.array(found)


def coat(pixels):
    red, green, blue = np.moveaxis(pixels, -1, 0)
    return (red > 80) & (red < 200) & (red > 1.5 * green) & (green > 1.3 * blue)


@pytest.mark.parametrize("line", [line for line in in_docs("export.md", "charts.md") if line.endswith(".html")])
def test_the_docs_example_runs(exported, line):
    assert exported(line).stat().st_size > 1000


def test_two_animals_take_under_six_megabytes(pair):
    assert pair.stat().st_size < 6e6


def test_by_touch_it_changes_gait_pauses_steps_scrubs_slows_and_orbits(browser, pair):
    with opened(browser, pair) as page:

        def tap(name):
            page.get_by_role("button", name=name, exact=True).tap()

        expect(page.locator(".lane .name")).to_have_text(["horse", "human"])
        tap("trot")
        expect(page.locator("#gait")).to_have_text("trot")
        tap("Pause")
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
        timeline = page.get_by_role("slider", name="Timeline")
        end = int(timeline.input_value())
        tap("Step back")
        expect(timeline).to_have_value(str(end - 1))
        timeline.fill("0")
        expect(page.locator(".lane .gait")).to_have_text(["walk", "walk"])
        tap("Slow motion")
        page.keyboard.press("[")
        expect(page.locator("#status")).to_have_text("Paused · Slow motion ×0.25")

        before = coat(picture(page))
        assert before.mean() > 0.004
        page.mouse.move(500, 250)
        page.mouse.down()
        page.mouse.move(250, 250, steps=2)
        page.mouse.up()
        page.keyboard.press("Backspace")
        page.keyboard.press("Space")
        expect(page.locator("#status")).to_have_text("Paused")
        assert (coat(picture(page)) ^ before).mean() > 0.004

        page.keyboard.press("h")
        expect(page.locator("#help")).to_contain_text("pause")
        assert "steer" not in page.locator("#help").inner_text()
        page.keyboard.press("Escape")
        expect(page.locator("#help")).to_be_hidden()


def test_every_change_of_gait_arrives_with_feet_planted_and_no_pop(browser, pair):
    route = ["gallop", "pace", "tolt", "run", "back", "stand", "trot", "walk"]
    horse, human = played(browser, pair, [[gait, 14] for gait in route])
    arrivals = [14 * 60 * (number + 1) - 1 for number in range(len(route))]
    for gait, row in zip(route, arrivals, strict=True):
        live = Player(open_source(("horse", "human")))
        live.act(KeyAction("gait", gait))
        live.snapshot = live.source.at(8.0)
        for rows, card in zip((horse, human), live.readout().lanes, strict=True):
            assert (rows[row]["gait"], rows[row]["note"]) == (card.gait, card.note)
            assert rows[row]["figures"][0] == list(card.figures[0])
    for name, rows in (("horse", horse), ("human", human)):
        slip, jolt = slips(rows, puppets.load(name)), np.abs(np.diff(places(rows)[:, 0], 2, axis=0))
        assert len(slip) > 150 and slip.max() < 0.012
        assert jolt.max() < 0.015  # metres a frame each frame, at the root: five times gravity


def test_the_gallop_between_frames_is_the_true_one_and_still_is_after_an_hour(browser, pair):
    for unseen in (15, 3600):
        rows = played(browser, pair, [["gallop", 1, unseen]], step=1 / 600)[0]
        stride, found = gaits.stride("horse", gait="gallop"), places(rows)
        shape = found - found[:, :1]
        times = np.linspace(0, stride.seconds, 2000)
        poses = stride.at(times).pose
        start = times[np.abs(poses.positions - poses.root[:, None] - shape[0]).sum(axis=(1, 2)).argmin()]
        true = stride.at(start + np.arange(len(rows)) / 600).pose.positions
        error = np.linalg.norm(found - true - (found - true).mean(axis=(0, 1)) * [1, 0, 1], axis=2)
        assert error.mean() < 0.003 and error.max() < 0.03
        assert np.abs(np.diff(found, 2, axis=0)).max() < 1.5 * np.abs(np.diff(true, 2, axis=0)).max()


def test_a_show_plays_as_the_stage_did_and_begins_again(browser, ride):
    (rows,) = played(browser, ride, [[None, 2]])
    live = open_source(ride.with_name("a&b.toml"))
    true = [live.at(frame / 60).figures[0].pose.positions for frame in range(60)]
    assert np.abs(places(rows) - np.concatenate([true, true])).max() < 0.001


def test_in_an_iframe_a_name_full_of_markup_stays_text(browser, ride):
    outer = ride.with_name("outer.html")
    page = html.escape(ride.read_text("utf-8"))
    outer.write_text(f'<meta charset="utf-8"><iframe width=600 height=440 srcdoc="{page}"></iframe>', "utf-8")
    with opened(browser, outer) as page:
        inner = page.frame_locator("iframe")
        expect(inner.locator("#actor")).to_have_text(MARKUP)
        assert (page.frames[1].title(), inner.locator("img").count()) == ("a&b · Gambol", 0)
        assert inner.get_by_role("button", name="walk").count() == 0
        assert coat(picture(page)).mean() > 0.004


def test_firefox_plays_it_from_disk(pair, tmp_path):
    with firefox.showing(pair.as_uri(), tmp_path, 900, 640) as browser:
        first = coat(browser.until(lambda seen: 0.004 < coat(seen).mean() < 0.25))
        browser.until(lambda seen: coat(seen).mean() > 0.004 and (coat(seen) ^ first).mean() > 0.002)
