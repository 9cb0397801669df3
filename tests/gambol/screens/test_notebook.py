"""What a cell is given, with no kernel. tests/examples/test_notebook.py has a real one."""

import base64
import gzip
import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import gaits
import puppets
import viewer
from gambol.screens import notebook
from gambol.screens.lesson import cell


def unpacked(page, name):
    return gzip.decompress(base64.b64decode(re.search(f'id="{name}">([^<]*)<', page)[1])).decode()


def recording(output):
    return json.loads(unpacked(unpacked(html.unescape(output), "page"), "lesson-index"))["recordings"][0]


@pytest.fixture(scope="module")
def nod():
    return puppets.bendjoint(puppets.load("horse").rest, "neck", 30, frames=6)


def test_a_pose_is_one_still_frame_and_a_clip_plays(nod):
    for still in (nod[-1], puppets.Frame(nod[-1])):
        found = recording(still._repr_html_())
        assert found["paused"] and len(found["reels"][0]["times"]) == 1
    found = recording(nod._repr_html_())
    assert not found["paused"] and found["seconds"] == pytest.approx(nod.seconds)


def test_the_rows_of_a_pose_are_frames_to_step_through(nod):
    for rows in (nod.poses, nod.poses.pick(np.arange(6).reshape(2, 3))):
        output = rows._repr_html_()
        assert "6 rows" in output and recording(output)["paused"] and len(recording(output)["reels"][0]["times"]) == 6


def test_a_named_puppet_is_one_endless_stride_with_no_other_gait():
    found = recording(cell.outputs("human", gait="run")["text/html"])
    assert found["offer"]["controls"]["gaits"] == [] and found["maps"][0]["changes"] == []
    (loop,) = found["maps"][0]["loops"].values()
    assert loop["seconds"] == pytest.approx(gaits.stride("human", gait="run").seconds, rel=1e-3)


def test_what_is_long_is_cut_and_says_so_unless_seconds_are_given(nod, monkeypatch):
    monkeypatch.setattr(cell, "USUAL_SECONDS", 0.05)
    cut, whole = nod._repr_html_(), cell.outputs(nod, seconds=0.1)["text/html"]
    assert "first 0.05 s of 0.1" in cut and recording(cut)["seconds"] == pytest.approx(0.05)
    assert "<pre" not in whole and recording(whole)["seconds"] == pytest.approx(0.1)


def test_a_fault_is_one_line_of_text(nod):
    show = viewer.Show()
    show.add("horse", name="<b>")
    show.each_step(lambda time: 1 / 0)
    assert "NaN or infinite" in replace(nod[0], root=np.full(3, np.nan))._repr_html_()
    for what, why in (
        (nod[:0], "nothing to show"),
        (nod[:0].poses, "nothing to show"),
        (show, "zero .line .* in &lt;lambda"),
    ):
        assert re.fullmatch(f"<pre[^>]*>Cannot show [^<\n]*{why}[^<\n]*</pre>", what._repr_html_())


@pytest.mark.parametrize(
    ("keywords", "why"),
    [
        ({"seconds": 0}, "above 0"),
        ({"seconds": "long"}, "above 0"),
        ({"seconds": 1e4}, "at most"),
        ({"sped": 1}, "speed"),
    ],
)
def test_a_faulty_call_is_refused(nod, keywords, why):
    with pytest.raises(puppets.GambolError, match=why):
        notebook.show(nod, **keywords)


def test_a_terminals_ipython_is_no_notebook(monkeypatch):
    assert not notebook.is_running()
    monkeypatch.setattr("IPython.get_ipython", lambda: InteractiveShell.__new__(InteractiveShell))
    assert not notebook.is_running()
