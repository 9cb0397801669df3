"""Each page's own camera, and lanes, in Chromium."""

import numpy as np
import pytest
from chromium import NO_PIXELS, launched, pause, picture, tab, until
from playwright.sync_api import expect
from viewing import viewer

# For each lane, after one more picture: its box, the bounds of its joints on the page, and its pixels to the metre.
LANES = """async () => {
    const [{ shown }, { pixel }, { rows, sub, length }] = await Promise.all(
        ["page", "callouts", "vectors"].map((name) => import(`./${name}.js`)));
    for (const last = shown.views; shown.views === last; ) await new Promise(requestAnimationFrame);
    return shown.views.map((view, number) => {
        const joints = rows(shown.picture.lanes[number].bodies[0].places).map((place) => pixel(view, place));
        const corner = (end) => [0, 1].map((axis) => end(...joints.map((at) => at[axis])));
        const [low, high] = [Math.min, Math.max].map(corner);
        const scale = view.focal / length(sub(view.eye, view.target));
        return { box: view.box, low, high, scale, ground: pixel(view, [0, 0, 0])[1], back: view.axes[2] };
    });
}"""


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


def settled(page):
    """The lanes once the camera has stopped."""
    seen = [None]
    return until(page, lambda now: seen.append(now) or seen[-3:] == [now] * 3, lambda page: page.evaluate(LANES))


def assert_framed(page, lanes):
    """Each is whole in a box of its own, within the free space, and one of them all but fills its box."""
    free = page.evaluate("import('./hud.js').then((hud) => hud.free())")
    fills = []
    for lane in lanes:
        for axis, (start, extent) in enumerate([("x", "width"), ("y", "height")]):
            first, last = lane["box"][start], lane["box"][start] + lane["box"][extent]
            assert free[start] - 1 < first < lane["low"][axis] < lane["high"][axis] < last
            assert last < free[start] + free[extent] + 1
            fills.append((lane["high"][axis] - lane["low"][axis]) / lane["box"][extent])
    assert sum(lane["box"]["width"] * lane["box"]["height"] for lane in lanes) < 1.01 * free["width"] * free["height"]
    assert max(fills) > 0.45


def test_two_windows_each_frame_the_subject_and_orbit_alone(browser):
    with viewer("trex") as running, tab(browser, running, 800, 450, pixels=False) as wide:
        pause(wide)
        alone = settled(wide)
        with tab(browser, running, 360, 640, pixels=False) as tall:
            assert_framed(tall, before := settled(tall))
            box = before[0]["box"]
            tall.mouse.move(box["x"] + 20, box["y"] + 50)
            tall.mouse.down()
            tall.mouse.move(box["x"] + 220, box["y"] + 50)
            tall.mouse.up()
            turned = np.dot(settled(tall)[0]["back"], before[0]["back"])
            assert np.degrees(np.arccos(turned)) == pytest.approx(60, abs=2)
            assert settled(wide) == alone
        assert_framed(wide, alone)


def test_fingers_pinch_and_orbit_the_scene_and_not_the_page(browser):
    phone = {"has_touch": True, "is_mobile": True, "pixels": False}
    with viewer("dog") as running, tab(browser, running, 390, 700, **phone) as page:
        pause(page)
        (first,) = settled(page)
        session, y = page.context.new_cdp_session(page), first["box"]["y"] + first["box"]["height"] / 2

        def slide(*paths):
            for step, xs in enumerate(zip(*(np.linspace(*path, 5).tolist() for path in paths), strict=True)):
                points = [{"x": x, "y": y, "id": finger} for finger, x in enumerate(xs)]
                kind = "touchMove" if step else "touchStart"
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return settled(page)[0]

        closer = slide((155, 115), (235, 275))
        assert closer["scale"] / first["scale"] == pytest.approx(2, rel=0.02) and closer["back"] == first["back"]
        turned = slide((100, 300))
        assert np.dot(turned["back"], first["back"]) < 0.6
        assert page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


def test_lanes_at_true_size_and_equal_size_and_on_a_phone(browser):
    def tall(lane):
        return lane["high"][1] - lane["low"][1]

    def act(*event):
        page.evaluate("(event) => import('./page.js').then(({ shown }) => shown.send('act', ...event))", event)

    with viewer("horse", "dog:colour=cyan") as running, tab(browser, running, 900, 560) as page:
        pause(page)
        act("camera", "side")
        horse, dog = until(page, lambda lanes: lanes[0]["back"][1] < 0.06, settled)
        assert_framed(page, [horse, dog])
        assert horse["scale"] == pytest.approx(dog["scale"]) and horse["ground"] == pytest.approx(dog["ground"], abs=1)
        assert tall(horse) > 2 * tall(dog)
        pixels = picture(page)
        page.evaluate(NO_PIXELS)
        _, columns = np.nonzero((pixels[..., 0] < 60) & (pixels[..., 1:].min(axis=-1) > 130) & (pixels[..., 2] < 210))
        assert dog["low"][0] < np.median(columns) < dog["high"][0]

        page.mouse.click(*np.add(dog["low"], dog["high"]) / 2)
        expect(page.locator("#actor")).to_contain_text("dog")
        act("size", "equal")
        horse, dog = until(page, lambda lanes: lanes[1]["scale"] > 2 * lanes[0]["scale"], settled)
        assert tall(horse) == pytest.approx(tall(dog), rel=0.25)

        page.set_viewport_size({"width": 390, "height": 844})
        horse, dog = settled(page)
        assert_framed(page, [horse, dog])
        assert horse["high"][1] < dog["low"][1]

        # Other casts come and go, and there is still one canvas, with no more objects than the largest needs.
        counts = []
        for cast in (["human"], ["horse", "dog", "human"]) * 2:
            act("open", cast)
            until(page, lambda lanes, cast=cast: len(lanes) == len(cast), lambda page: page.evaluate(LANES))
            counts.append(page.evaluate("[canvas.activated.length, glowObjs.length, canvas.selected.vertex_id]"))
        assert counts[1][::2] == counts[3][::2] and counts[3][0] == 1 and counts[3][1] < counts[1][1] + 50
