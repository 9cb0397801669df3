"""examples/notebook.ipynb in a real kernel, and then its outputs in Chromium with that kernel gone."""

import json
from contextlib import contextmanager

import chromium
import numpy as np
import pytest
from playwright.sync_api import expect

MARKUP = """</iframe></script><!--<script>"'&amp;</title><img src=x>"""
RUN = """
import nbformat, sys
from nbclient import NotebookClient
notebook = nbformat.read("notebook.ipynb", 4)
notebook.cells += [nbformat.v4.new_code_cell(code) for code in sys.argv[1:]]
NotebookClient(notebook, timeout=240).execute()
nbformat.write(notebook, "run.ipynb")
"""
SAYING = f"""
named = viewer.Show()
named.add(horse, name={MARKUP!r})
named.each_step(lambda time: named.say({MARKUP!r}))
viewer.show(named, seconds=0.1)
"""
WHERE = 'import sys; print(puppets.__file__, {"vpython", "aiohttp"} & sys.modules.keys())'
POSE, NOD, STRIDE, TROT, PAIR, SHOW, NAMED, PRINTED = range(8)


@pytest.fixture(scope="module")
def outputs(installed, tmp_path_factory):
    """Each cell's one output. So none has a warning, or anything that a library displayed by itself."""
    folder = tmp_path_factory.mktemp("notebook")
    saved = json.loads(installed.example("notebook.ipynb", folder).read_text("utf-8"))
    assert not any(cell.get("outputs") for cell in saved["cells"])
    own = dict.fromkeys(["IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"], str(folder))
    installed.run("-c", RUN, SAYING, WHERE, cwd=folder, **own)
    cells = json.loads((folder / "run.ipynb").read_text("utf-8"))["cells"]
    found = [cell["outputs"] for cell in cells if cell["cell_type"] == "code"]
    assert [len(each) for each in found] == [1] * 8
    return [{kind: "".join(text) for kind, text in each.get("data", each).items()} for (each,) in found]


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as launched:
        yield launched


@contextmanager
def opened(browser, outputs, folder, pixels=True):
    """As a notebook lays them out, each under a cell to type in. It fails on an error, or a request for anything."""
    path = folder / "saved.html"
    cells = "".join(f"<textarea></textarea><div style='height: 100vh'>{each['text/html']}</div>" for each in outputs)
    path.write_text(f"<!doctype html><meta charset=utf-8>{cells}", "utf-8")
    page, faults = chromium.blank_tab(browser, 580, 480, pixels, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type != "error" or faults.append(line.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
    try:
        page.goto(path.as_uri())
        yield page
    finally:
        page.close()
    assert faults == []


def brought_into_sight(page, number):
    page.locator("textarea").nth(number).evaluate("(cell) => cell.scrollIntoView()")
    inner = page.locator("iframe").nth(number).content_frame.locator("iframe").content_frame
    expect(inner.locator("#readout")).to_be_visible()
    return inner


def coat(page):
    red, green, blue = np.moveaxis(chromium.picture(page), -1, 0)
    return (red > 80) & (red < 200) & (red > 1.5 * green) & (green > 1.3 * blue)


def test_the_kernel_has_the_wheel_and_starts_no_server(outputs, installed):
    assert outputs[PRINTED]["text"].startswith(str(installed.site)) and outputs[PRINTED]["text"].endswith(" set()\n")


def test_each_output_is_light_and_has_a_short_plain_text(outputs):
    assert all(len(each["text/html"]) < 1e6 and len(each["text/plain"]) < 100 for each in outputs[:PRINTED])
    assert (
        outputs[STRIDE]["text/html"].startswith('<img src="data:image/png') and "trot" in outputs[STRIDE]["text/html"]
    )


def test_with_no_kernel_each_plays_and_only_the_one_in_sight_runs(browser, outputs, tmp_path):
    with opened(browser, [outputs[each] for each in (TROT, PAIR, SHOW)], tmp_path) as page:
        for number in range(3):
            brought_into_sight(page, number)
            first = chromium.until(page, lambda seen: seen.mean() > 0.002, coat)
            chromium.until(page, lambda seen, first=first: seen.mean() > 0.002 and (seen ^ first).mean() > 0.001, coat)
            assert len(page.frames) == 1 + 3 + 1


def test_it_leaves_the_notebook_its_keys_and_wheel_until_clicked_and_keeps_its_place(browser, outputs, tmp_path):
    with opened(browser, [outputs[TROT], outputs[NAMED]], tmp_path, pixels=False) as page:
        (cell := page.locator("textarea").first).focus()
        inner = brought_into_sight(page, 0)
        page.mouse.move(300, 100)
        page.keyboard.type("h h")
        expect(cell).to_have_value("h h")
        page.mouse.wheel(0, 30)
        page.wait_for_function("() => scrollY >= 30")

        page.mouse.click(300, 100)
        scrolled = page.evaluate("scrollY")
        page.mouse.wheel(0, 100)
        page.keyboard.press("Space")
        expect(inner.locator("#status")).to_have_text("Paused")
        inner.get_by_role("slider", name="Timeline").fill("50")
        inner.get_by_role("button", name="Step back").click()
        expect(inner.get_by_role("slider", name="Timeline")).to_have_value("49")
        assert page.evaluate("scrollY") == scrolled
        page.keyboard.press("Escape")
        page.wait_for_function("() => document.activeElement.tagName !== 'IFRAME'")

        named = brought_into_sight(page, 1)
        expect(named.locator("#actor")).to_have_text(MARKUP)
        expect(named.locator("#banners")).to_contain_text(MARKUP)
        assert not any(frame.locator("img").count() for frame in page.frames)
        assert "Paused" not in named.locator("#hud").inner_text()

        expect(brought_into_sight(page, 0).locator("#status")).to_have_text("Paused")
        expect(inner.get_by_role("slider", name="Timeline")).to_have_value("49")
