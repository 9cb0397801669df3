"""What a CPU leaves out to keep up does not change what is seen."""

import numpy as np
import pytest
from PIL import Image

from gambol.scene import keys
from gambol.scene.look import Look
from gambol.screens import picture
from gambol.screens.gl import context, thinning
from gambol.screens.gl.renderer import Renderer
from gambol.screens.player import Player
from gambol.screens.rig import CameraRig
from gambol.stage.sources import open_source

SIZE = 480, 270


@pytest.fixture(scope="module")
def paint(opengl):
    made = context.offscreen()
    renderer, player = Renderer(made, fast=True), Player(open_source("horse"), keys.WINDOW)

    def paint(stereo=None, resolution=1):
        picture.paint(renderer, SIZE, player, CameraRig(stereo=stereo), Look(), resolution=resolution)
        return Image.fromarray(renderer.read())

    yield paint
    made.release()


def changed(before, after):
    return (np.abs(np.asarray(before, int) - after).max(axis=-1) > 48).mean()


def test_a_thinned_skin_looks_like_the_whole_one(paint, monkeypatch):
    thin = paint()
    monkeypatch.setattr(thinning, "GRAIN", 0)
    whole = paint()
    assert thin != whole and changed(thin, whole) < 0.005


@pytest.mark.parametrize("stereo", [None, "side-by-side", "anaglyph"])
def test_a_lower_resolution_shows_the_same_view(paint, stereo):
    small = paint(stereo, 0.65)
    assert small.size == (312, 176)
    assert changed(paint(stereo).resize(small.size, Image.Resampling.BOX), small) < 0.01
