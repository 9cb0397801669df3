"""`viewer.draw` with a horse and rider: Python's cost for an update, and the updates that reach VPython's own page.

uv run benchmarks/own_scene.py

The page takes each update but does not draw it, as drawing on a CPU would hide everything else. VPython's
page asks for news about every 17 ms; one moving box, the reference, shows what it takes here.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from chromium import launched
from own_vpython import program

SECONDS = 5
PROGRAM = f"""
import statistics, time
import gaits, puppets, viewer
from vpython import box

trot = list(gaits.walk("horse", speed=3.2, seconds={SECONDS}))
mare, rider = puppets.Frame("horse"), puppets.Frame("human")
rider.attach(mare, "saddle")
figure, cube = viewer.draw(mare), box()

def move_box(pose):
    cube.pos.z = pose.root[2]

def move_figure(pose):
    figure.pose = pose

for objects, move in (([cube], move_box), (figure.objects, move_figure)):
    print(objects[0].idx, len(objects), flush=True)
    input()
    start, costs = time.perf_counter(), []
    for step, pose in enumerate(trot, 1):
        before = time.thread_time()
        move(pose)
        costs.append(time.thread_time() - before)
        time.sleep(max(start + step / 60 - time.perf_counter(), 0))
    print(1000 * statistics.median(costs), time.perf_counter() - start, flush=True)
input()
"""
COUNT = """(number) => {
  window.updates = 0;
  window.plain ??= handle_attrs;
  handle_attrs = (all) => (plain(all), (updates += all.some(({ idx, attr }) => idx === number && attr === "pos")));
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, launched() as browser:
        (script := Path(folder) / "program.py").write_text(PROGRAM)
        with program(browser, sys.executable, script) as (process, page):
            print(
                "| what moves | objects | ms of Python an update | set a second | delivered a second |\n"
                + "|---" * 5
                + "|"
            )
            for name in ("a box", "horse and rider"):
                number, count = map(int, process.stdout.readline().split())
                page.wait_for_function(f"glowObjs[{number + count - 1}]", polling=100)
                page.evaluate(COUNT, number)
                print(file=process.stdin, flush=True)
                cost, seconds = map(float, process.stdout.readline().split())
                made, delivered = 60 * SECONDS / seconds, page.evaluate("updates") / seconds
                print(f"| {name} | {count} | {cost:.2f} | {made:.0f} | {delivered:.0f} |")


if __name__ == "__main__":
    main()
