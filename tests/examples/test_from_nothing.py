"""The example of a puppet that is built in code."""

# It runs the example with the window left out, and measures what that would have been given.
MEASURE = """
import runpy, numpy as np, viewer
from gambol.stage.sources import open_source
shown = []
viewer.show = shown.append
walk = runpy.run_path("from_nothing.py", run_name="__main__")["walk"]
print(len(open_source(shown[0]).at(0.5).lanes), walk[-1].root[2] - walk[0].root[2])
toe = walk.poses.position("left_toe")
planted = (toe[1:, 1] < 1e-3) & (toe[:-1, 1] < 1e-3)
print(planted.mean(), np.median(np.abs(np.diff(toe[:, 2]))[planted]), toe[:, 1].min(), toe[:, 1].max())
"""


def test_the_bird_walks_on_planted_feet(installed, tmp_path):
    installed.example("from_nothing.py", tmp_path)
    said, *figures = installed.run("-c", MEASURE, cwd=tmp_path).splitlines()
    lanes, metres, planted, slip, lowest, highest = map(float, " ".join(figures).split())
    assert "walk" in said and lanes == 2 and metres > 1.5
    assert 0.4 < planted < 0.8 and slip < 1e-4 and lowest > -0.002 and highest > 0.02
