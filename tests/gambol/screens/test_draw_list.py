"""Both renderers draw what the list holds."""

from dataclasses import replace

import numpy as np
import pytest

from gambol.scene.colours import leg_colour
from gambol.scene.draw_list import draw_list
from gambol.scene.look import Look
from gambol.scene.panes import looking
from gambol.screens.page import shapes
from gambol.stage.sources import open_source

SIZE = (160, 160)


def test_a_print_has_its_legs_colour_on_both_screens(renderer):
    now = open_source("horse", speed=1.5).at(2.5)
    falls = {fall.leg: fall for fall in now.footfalls}
    assert len(falls) == 4
    for leg, fall in falls.items():
        pane = looking(fall.place + np.array([0, 1, 0]), fall.place, [0, 0, 1], 12, (0, 0, *SIZE))
        items = draw_list(replace(now, footfalls=(fall,)), Look("blobs"), pane.eye, pane.middle)
        assert shapes.of_prints(items.marks, fall.place)[0, -3:] == pytest.approx(
            leg_colour(now.puppet_of(fall.actor), leg), abs=0.07
        )
        items.bodies.clear()
        renderer.begin(SIZE)
        renderer.draw(items, [pane])
        renderer.finish()
        assert (
            np.abs(renderer.read() / 255 - leg_colour(now.puppet_of(fall.actor), leg)).max(axis=-1) < 0.1
        ).mean() > 0.03


def test_the_switches_choose_what_is_listed():
    now, eye = open_source("horsewalk").at(2), np.array([-5.0, 1, 0])
    plain, bare = (
        draw_list(now, look, eye, np.zeros(3), 0) for look in (Look("blobs"), Look("skeleton", prints=False))
    )
    assert [body.harness is not None for body in plain.bodies] == [True, True] and plain.labels is None
    assert plain.marks.ovals.any() and not bare.marks.ovals.any()
    assert not bare.bodies and "right_hock" in bare.labels.texts and "left_hock" not in bare.labels.texts
    assert len(np.concatenate(bare.rods)) == sum(2 * len(figure.pose.puppet.joints) - 1 for figure in now.figures)
