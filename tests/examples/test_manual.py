"""The code of docs/python.md, from the top down as one program, which ends in a VPython scene."""

import json
import re

import pytest
from chromium import launched
from own_vpython import program

# In place of waiting for Esc, `viewer.show` counts the figures that it would show.
BEFORE = """
import json, viewer
from gambol.stage.sources import open_source
shown = []
viewer.show = lambda what, **settings: shown.append(len(open_source(what, **settings).at(0.1).figures))
"""
AFTER = """
print(json.dumps([shown, len(routine), figure.pose.root[2]]), flush=True)
input()
"""


def test_every_block_runs(installed, tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "python.md").read_text("utf-8")
    script = tmp_path / "manual.py"
    script.write_text("\n".join([BEFORE, *re.findall(r"```python\n(.*?)```", manual, re.DOTALL), AFTER]), "utf-8")
    with launched() as browser, program(browser, installed.python, script, env=installed.environment()) as (run, _):
        shown, frames, walked = json.loads(run.stdout.readline())
    assert shown == [1, 3, 2, 2, 2, 2]
    assert walked == pytest.approx(-0.5 + 2 * 1.5, abs=0.1)  # the root stands half a metre behind the origin
    assert f"Frames: {frames}\n" in (tmp_path / "routine.bvh").read_text()
    assert all((tmp_path / name).stat().st_size > 2000 for name in ("ride.glb", "horse.png", "walk.svg"))


def test_it_links_to_every_example(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "python.md").read_text("utf-8")
    examples = [path.name for path in (pytestconfig.rootpath / "examples").glob("[!.]*.*")]
    assert examples and [name for name in examples if f"(../examples/{name})" not in manual] == []
