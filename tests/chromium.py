"""Chromium, with a tab on the viewer's page."""

import io
import shutil
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE = 60_000  # milliseconds, for software rendering on a busy machine
expect.set_options(timeout=PATIENCE)

# With each tab Chromium would build the pages of an address bar, which takes a second. This list takes the place of
# Playwright's, so the last two lines repeat from that what keeps Chromium off the network and quick to respond.
UNUSED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup
    AimEnabled MediaRouter NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch LensOverlay
    PaintHolding DestroyProfileOnBrowserClose
"""
SWITCHES = ["--enable-unsafe-swiftshader", f"--disable-features={','.join(UNUSED_FEATURES.split())}"]
if sys.platform == "linux":
    # Mesa draws three times as fast as Chromium's own SwiftShader, and keeps its compiled shaders on disk.
    SWITCHES += ["--use-angle=gl-egl", "--ignore-gpu-blocklist"]
    SWITCHES += ["--disable-gpu-compositing", "--disable-gpu-rasterization"]

# A page draws as often as it can, and on a CPU that is all the time. This has it rest for 60 ms before each frame.
UNHURRIED = """{
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (call) => setTimeout(request, 60, call);
}"""
NO_PIXELS = "void (WebGL2RenderingContext.prototype.drawElements = () => {})"


@contextmanager
def launched():
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    if executable is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=SWITCHES)


def blank_tab(browser, width, height, pixels=True, **options):
    """Without `pixels` all runs but WebGL's triangles, which on a CPU take most of a test's time."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE)
    page.add_init_script(UNHURRIED)
    if not pixels:
        page.add_init_script(NO_PIXELS)
    return page


@contextmanager
def tab(browser, running, width=600, height=400, pixels=True, **options):
    """It fails if the page logs an error, or asks anything of another server."""
    page, faults = blank_tab(browser, width, height, pixels, **options), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(running.url) or faults.append(request.url))
    try:
        page.goto(running.url)
        expect(page.locator("#readout")).to_be_visible()
        yield page
    finally:
        page.close()
    assert faults == []


def picture(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)


def until(page, holds, read=picture):
    """The first picture, or whatever else `read` gives, for which that holds."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not holds(seen := read(page)):
        assert time.monotonic() < deadline
    return seen


def pause(page):
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_have_text("Paused")
