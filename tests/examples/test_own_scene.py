import numpy as np
from chromium import launched, picture, until
from own_vpython import program

BLOBS = "glowObjs.filter((each) => each?.shininess === 0.15)"
# Where the largest blob is in the page. It is the horse's barrel.
BARREL = f"""() => {{
  const blob = {BLOBS}.reduce((a, b) => (a.size.mag > b.size.mag ? a : b));
  return [blob.pos.x, blob.pos.y, blob.pos.z];
}}"""


def test_a_horse_and_rider_go_round_among_the_users_objects(installed, tmp_path):
    script = installed.example("own_scene.py", tmp_path)
    with launched() as browser, program(browser, installed.python, script, env=installed.environment()) as (run, page):
        until(page, lambda count: count > 150, lambda page: page.evaluate(f"{BLOBS}.length"))
        start = page.evaluate(BARREL)
        x, y, z = until(page, lambda now: np.linalg.norm(np.subtract(now, start)) > 1, lambda p: p.evaluate(BARREL))
        assert 2 < np.hypot(x, z) < 5 and 0.8 < y < 1.5
        page.evaluate("redraw()")
        pixels = picture(page)
        assert (pixels[..., 0] > 2 * pixels[..., 1] + 50).sum() > 100  # the ball
        assert (pixels[..., 1] > pixels[..., 0] + 20).mean() > 0.2  # and the grass
        assert run.poll() is None
