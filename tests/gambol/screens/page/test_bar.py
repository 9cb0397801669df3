"""The page's controls in Chromium, by touch, mouse and keyboard."""

import re

import pytest
from chromium import launched, tab, until
from playwright.sync_api import expect
from viewing import viewer

COARSE = {"device_scale_factor": 0.25, "pixels": False}
PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True} | COARSE
BOXES = "(all) => all.filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect().toJSON())"
SCROLLED_TO = (
    "(all) => all.map((one) => (one.scrollIntoView({block: 'nearest'}), one.getBoundingClientRect().toJSON()))"
)


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def clock(page):
    return float(page.locator("#timeline").inner_text().split()[0])


def is_marked(page, name, marked=True):
    expect(button(page, name)).to_have_attribute("aria-pressed", str(marked).lower())


def assert_fits(page):
    """Every control is on the screen and big enough for a finger, and no panel is in the free space."""
    size, free = page.viewport_size, page.evaluate("import('./hud.js').then((hud) => hud.free())")
    controls = page.locator("button:not(#settings *), input").evaluate_all(BOXES)
    controls += page.locator("#settings button:visible").evaluate_all(SCROLLED_TO)
    assert len(controls) > 15
    for box in controls:
        assert min(box["width"], box["height"]) > 43.9
        assert (
            box["left"] >= 0 and box["right"] <= size["width"] and box["top"] >= 0 and box["bottom"] <= size["height"]
        )
    for box in page.locator("#bar, #readout, #settings").evaluate_all(BOXES):
        assert box["right"] <= free["x"] + 0.5 or box["top"] >= free["y"] + free["height"] - 0.5
    assert free["width"] * free["height"] > 0.45 * size["width"] * size["height"]


def test_by_touch_alone_pause_change_gait_and_compare_up_to_the_gallop_and_back(browser):
    with viewer("horse") as running, tab(browser, running, **PHONE) as page:
        gaits = page.locator(".lane .gait")
        button(page, "tölt").tap()
        expect(gaits).to_have_text(["tolt"])
        is_marked(page, "tölt")
        is_marked(page, "walk", False)

        button(page, "Pause").tap()
        expect(page.locator("#status")).to_have_text("Paused")
        paused_at = clock(page)
        page.get_by_role("slider", name="Timeline").tap(position={"x": 2, "y": 22})
        assert until(page, lambda now: now != paused_at, clock) < paused_at
        expect(button(page, "Play")).to_be_visible()

        button(page, "Menu of shows and animals").tap()
        button(page, "horse").tap()
        button(page, "human").tap()
        assert_fits(page)
        button(page, "Compare horse and human").tap()
        expect(page.locator(".lane .name")).to_have_text(["horse", "human"])
        button(page, "trot").tap()
        expect(gaits).to_have_text(["trot", "run"])
        button(page, "gallop").tap()
        expect(gaits).to_have_text([re.compile("^gallop"), "run"])
        expect(page.locator(".lane .note").last).to_contain_text("top speed")
        assert_fits(page)
        first, second = page.get_by_role("img", name="Footfall diagram").evaluate_all(BOXES)
        assert (first["left"], first["right"]) == (second["left"], second["right"])
        button(page, "walk").tap()
        expect(gaits).to_have_text(["walk", "walk"])

        button(page, "Pause").tap()
        button(page, "Select human").tap()
        expect(page.locator(".lane.selected .name")).to_have_text("human")
        button(page, "Compare").tap()
        button(page, "Equal size").tap()
        is_marked(page, "Equal size")
        expect(page.locator("#scale")).to_contain_text("equal size")
        button(page, "Help").tap()
        expect(page.locator("#help")).to_contain_text("pinch")
        button(page, "Close").tap()
        expect(page.locator("#help")).to_be_hidden()
        button(page, "Play").tap()
        expect(page.locator("#status")).to_be_hidden()
        button(page, "Menu of shows and animals").tap()
        button(page, "Back to horse").tap()
        expect(page.locator(".lane .name")).to_have_text(["horse"])


def test_four_cards_and_the_bar_fit_each_screen(browser):
    with viewer("horse", "human", "dog", "trex") as running, tab(browser, running, 900, 560, **COARSE) as page:
        button(page, "Pause").click()
        for width, height in ((900, 560), (390, 844), (768, 1024), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            assert_fits(page)
            assert page.locator("#readout").evaluate("(it) => it.scrollHeight <= it.clientHeight + 1")


def test_a_setting_goes_to_the_selected_lane_by_touch_and_by_keyboard(browser):
    with viewer("horse", "horse", "--gait", "canter") as running, tab(browser, running, **PHONE) as page:
        leads, row = page.locator(".lane .gait"), page.get_by_role("group", name="Lead")
        page.locator(".pick").last.tap()
        button(page, "Settings").tap()
        row.get_by_role("button", name="right").tap()
        expect(leads).to_have_text(["canter, left lead", "canter, right lead"])
        expect(row.get_by_role("button", pressed=True)).to_have_text("right")
        assert_fits(page)
        row.get_by_role("button", name="right").focus()
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Space")
        expect(leads).to_have_text(["canter, left lead"] * 2)


@pytest.fixture(scope="module")
def two_actors(browser):
    """It plays until the module ends, so the tests that use it come last."""
    with viewer("horsewalk") as running, tab(browser, running, **COARSE) as page:
        page.evaluate("""() => {
            const send = WebSocket.prototype.send;
            window.sent = [];
            WebSocket.prototype.send = function (text) {
                const event = JSON.parse(text);
                if (["act", "press"].includes(event[0])) sent.push(event.slice(0, 2).join(" "));
                send.call(this, text);
            };
        }""")
        yield page


@pytest.fixture
def page(two_actors):
    two_actors.evaluate("() => { document.activeElement.blur(); sent.length = 0; }")
    return two_actors


def sent_for(page, *keys):
    """What has gone to Python since the last call, once `keys` have been pressed."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("sent.splice(0)")


def test_after_a_click_the_keys_are_still_shortcuts(page):
    button(page, "trot").click()
    assert sent_for(page, "Space", "Space", "Tab") == ["act gait", "press space", "press space", "press tab"]
    page.get_by_role("slider", name="Speed").click()
    assert sent_for(page, "ArrowUp", "ArrowLeft") == ["act speed", "press up", "press left"]


def test_a_control_with_the_focus_has_its_keys_to_itself(page):
    assert sent_for(page, "Enter") == []
    expect(page.locator('[data-name="pause"]')).to_be_focused()
    assert sent_for(page, "Space", "Enter", "ArrowRight", "Tab") == ["act pause"] * 2
    expect(page.get_by_role("slider", name="Timeline")).to_be_focused()
    page.get_by_role("slider", name="Speed").focus()
    assert sent_for(page, "ArrowRight", "ArrowUp", "2") == ["act speed", "act speed", "press 2"]
    assert sent_for(page, "Tab", "Enter") == ["press left"]
    assert sent_for(page, "Escape", "Tab", "Shift+Tab") == ["press tab"]
    expect(page.locator("#bar :focus-visible")).to_have_count(1)


def test_escape_closes_a_menu_or_the_help_and_does_not_quit(page):
    button(page, "Camera").click()
    button(page, "Side").click()
    assert sent_for(page, "Escape") == ["act camera"]
    expect(button(page, "Side")).to_be_hidden()
    button(page, "Help").click()
    expect(page.locator("#help")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#help")).to_be_hidden()
    expect(page.locator("#message")).to_be_hidden()


def test_a_steering_button_turns_for_as_long_as_it_is_held(page):
    def heading(page):
        return page.evaluate("import('./page.js').then(({ shown }) => shown.picture.lanes[0].track.heading)")

    page.keyboard.press("Backspace")
    page.keyboard.press("2")
    expect(page.locator("#gait")).to_have_text("trot")
    before = heading(page)
    button(page, "Steer left").hover()
    page.mouse.down()
    until(page, lambda now: now > before + 40, heading)
    page.mouse.up()
    let_go = clock(page)
    until(page, lambda now: now > let_go + 7, clock)  # the heading is the camera's, which trails the horse's
    straight = heading(page)
    until(page, lambda now: now > let_go + 8, clock)
    assert heading(page) == pytest.approx(straight, abs=3)
