"""The real page, in a real browser."""

import json

import numpy as np
import pytest
from chromium import launched, pause, picture, tab, until
from playwright.sync_api import expect
from viewing import viewer

SCENE = np.s_[:260, 290:]  # no panel is over it


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


def change(before, after):
    return (np.abs(after - before)[SCENE].max(axis=-1) > 8).mean()


def at_rest(page):
    """The picture once the camera has stopped, which in a pause it does when its damping is over."""
    before = picture(page)
    while True:
        page.wait_for_timeout(1000)
        if change(before, before := picture(page)) == 0:
            return before


def cyan(pixels):
    return ((pixels[..., 0] < 60) & (pixels[..., 1:].min(axis=-1) > 130)).sum()


def test_it_moves_freezes_trots_and_quits(browser):
    with viewer() as running, tab(browser, running) as page:
        page.keyboard.press("Backspace")
        page.keyboard.press("1")  # from the start and off its cues, however long the page and the pictures take
        expect(page.locator("#gait")).to_have_text("walk")
        first = until(page, lambda seen: cyan(seen) > 300)
        until(page, lambda seen: change(first, seen) > 0.02)

        pause(page)
        frozen = picture(page)
        page.wait_for_timeout(500)
        assert change(frozen, picture(page)) == 0

        page.keyboard.press("Space")
        page.keyboard.press("2")
        expect(page.locator("#gait")).to_have_text("trot")
        page.keyboard.press("Escape")
        assert running.ending() == (0, "")
        expect(page.locator("#message")).to_contain_text("ended")


def test_a_reload_a_second_tab_the_mouse_and_a_new_size(browser):
    with viewer("dog") as running:
        with tab(browser, running) as page:
            pause(page)
            frozen = picture(page)
            page.reload()
            expect(page.locator("#status")).to_have_text("Paused")
            until(page, lambda seen: change(frozen, seen) == 0)
            with tab(browser, running) as second:
                until(second, lambda seen: change(frozen, seen) == 0)

        with tab(browser, running) as page:
            page.mouse.move(400, 200)
            page.mouse.down()
            page.mouse.move(550, 230)
            page.mouse.up()
            page.keyboard.press("h")
            expect(page.locator("#help")).to_contain_text("pause, resume")
            page.keyboard.press("h")
            expect(page.locator("#help")).to_be_hidden()
            until(page, lambda seen: change(frozen, seen) > 0.1)

            page.set_viewport_size({"width": 400, "height": 500})
            scene = page.locator("#glowscript canvas").first
            expect(scene).to_have_attribute("height", "500")
            assert scene.bounding_box() == {"x": 0, "y": 0, "width": 400, "height": 500}


def test_names_stay_text_and_blobs_lie_as_they_are_posed(browser, tmp_path):
    name = "<img src=x><b>Bo&amp;"
    (tmp_path / "show.toml").write_text(f'[[actor]]\nname = "{name}"\npuppet = "dog"\nspeed = 1\n')
    with viewer("show.toml", cwd=tmp_path) as running, tab(browser, running, pixels=False) as page:
        pause(page)
        expect(page.locator("#actor")).to_have_text(name)
        assert page.locator("img, b").count() == 0

        # An exact half turn in one step, which VPython's linking of axis and up gets wrong.
        turned = page.evaluate("""async () => {
            const [bridge, { shown }] = await Promise.all([import("./bridge.js"), import("./page.js")]);
            const drawing = { meshes: [], skins: [], view: shown.views[0], look: {}, shadows: new ImageData(1, 1) };
            for (const way of [1, -1]) {
                const halves = [[0, way, 0], [-2, 0, 0], [0, 0, 3 * way]];
                const solids = [{ kind: "ellipsoid", middle: [0, 0, 0], halves, colour: [1, 1, 1] }];
                bridge.render(0, { ...drawing, solids });
            }
            const blob = glowObjs.find((each) => each instanceof sphere);
            return [blob.axis.norm().z, blob.up.y, blob.size.x];
        }""")
        assert turned == pytest.approx([-1, -1, 6])


def test_a_save_shows_at_once_and_so_does_its_fault(browser, tmp_path):
    file = tmp_path / "pup.toml"
    file.write_text('based_on = "dog"\ncolour = "cyan"')
    with viewer("pup.toml", cwd=tmp_path) as running, tab(browser, running) as page:
        pause(page)
        file.write_text('based_on = "dog"\ncolour = "<b>"')
        expect(page.locator("#notice")).to_contain_text("pup.toml, line 2, colour: unknown colour '<b>'")
        assert cyan(picture(page)) > 300
        file.write_text('based_on = "trex"\nspots = { colour = "red", size = 1 }')
        expect(page.locator("#notice")).to_be_hidden()
        until(page, lambda seen: cyan(seen) == 0)


def test_a_lost_context_comes_back_with_the_same_moment_and_camera(browser):
    with viewer() as running, tab(browser, running) as page:
        pause(page)
        page.mouse.move(400, 200)
        page.mouse.wheel(0, 300)
        page.keyboard.press("h")
        expect(page.locator("#help")).to_be_visible()  # so the zoom has arrived too
        frozen = at_rest(page)
        for _ in range(2):
            with page.expect_event("load"):
                page.evaluate("""canvas.selected.__canvas_element.getContext("webgl2")
                    .getExtension("WEBGL_lose_context").loseContext()""")
            expect(page.locator("#status")).to_have_text("Paused")
            until(page, lambda seen: change(frozen, seen) == 0)
        page.keyboard.press("Space")
        expect(page.locator("#status")).to_be_hidden()


@pytest.fixture(scope="module")
def paused(browser):
    with viewer("dog") as running, tab(browser, running, pixels=False) as page:
        pause(page)
        yield page


def sent_for(page, fields):
    """The keys that the page tells Python of, for a key press."""
    script = """(fields) => {
        const send = WebSocket.prototype.send, sent = [];
        WebSocket.prototype.send = (text) => sent.push(text);
        document.getElementById("glowscript").dispatchEvent(new KeyboardEvent("keydown", fields));
        WebSocket.prototype.send = send;
        return sent;
    }"""
    return [json.loads(text)[1] for text in page.evaluate(script, fields)]


@pytest.mark.parametrize(
    ("typed", "place", "held", "meant"),
    [
        ("\u043a", "KeyR", "", ["r"]),  # Russian
        ("\u041a", "KeyR", "shiftKey", ["r"]),
        ("\u0445", "BracketLeft", "", ["["]),
        ("\u044e", "Period", "", ["."]),
        (".", "Slash", "", ["."]),
        ("\u043a", "KeyR", "ctrlKey", []),
        ("\u03c1", "KeyR", "", ["r"]),  # Greek
        ("\u0644\u0627", "KeyB", "", ["b"]),  # Arabic
        ("\u0940", "KeyR", "", ["r"]),  # Hindi
        ("z", "KeyW", "", ["z"]),  # AZERTY
        (",", "KeyM", "", [","]),
        ("é", "Digit2", "", ["2"]),
        ("r", "KeyO", "", ["r"]),  # Dvorak
        (";", "KeyZ", "", []),
        ("ü", "BracketLeft", "", []),  # German
        ("[", "Digit5", "altKey", ["["]),
        ("[", "Digit8", "modifierAltGraph", ["["]),
        ("]", "Digit9", "ctrlKey altKey", ["]"]),
        ("}", "Digit0", "modifierAltGraph", []),
        ("r", "KeyR", "altKey", []),
    ],
)
def test_keys_of_other_layouts(paused, typed, place, held, meant):
    assert sent_for(paused, {"key": typed, "code": place} | dict.fromkeys(held.split(), True)) == meant


def test_a_trackpad_zooms_at_a_normal_rate(paused):
    def notches(pixels, **held):
        script = """async (fields) => {
            const stage = document.createElement("div"), zooms = [];
            (await import("./gestures.js")).listen(stage, { zoom: (notches) => zooms.push(notches) });
            return [stage.dispatchEvent(new WheelEvent("wheel", { ...fields, cancelable: true })), ...zooms];
        }"""
        left_to_the_browser, zoom = paused.evaluate(script, {"deltaY": -pixels} | held)
        assert not left_to_the_browser
        return zoom

    assert notches(100) == notches(100, ctrlKey=True) == pytest.approx(25 * notches(4)) == 1
    assert notches(3, ctrlKey=True) == pytest.approx(0.25)  # a pinch of 3 %, and a notch is 12 %
