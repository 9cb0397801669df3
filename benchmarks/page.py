"""Python's share of a frame of the page, and the bytes that it sends. No browser is needed.

    uv run benchmarks/page.py

Each frame does what the server does when a page asks for a picture: the show goes on by a sixtieth of a second, and
what has changed becomes text. Times are means of processor time on one thread. The browser's own work is not counted.
"""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")  # as the command does

import numpy as np

from gambol.model.snapshot import Source
from gambol.screens.page import bodies, bridge, wire
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import FRAME, Player
from gambol.stage.show_files import MAX_ACTORS
from gambol.stage.sources import open_source

WARM_UP = 10  # frames, in which the caches fill
ACTORS = (1, 2, 5, 10, 20, MAX_ACTORS)
MEMBERS = (10, 100, 1000, 10_000)
TROT = 3.6  # m/s
APART = 3.0  # metres between actors, who trot abreast


@dataclass(frozen=True)
class Cost:
    drawn: int  # animals
    show: float  # ms a frame, to play it on
    picture: float  # ms a frame, to pose what is drawn and make text of it
    sent: float  # kB a frame
    first: float  # kB of the first picture, which holds the bodies at rest

    @property
    def whole(self) -> float:
        return self.show + self.picture


def measure(source: Source, frames: int) -> Cost:
    player, scene, progress, sender = Player(source), PageScene(bridge.Canvas()), Progress(), wire.Sender()
    rows = []
    for _ in range(WARM_UP + frames):
        start = time.thread_time()
        player.advance(FRAME)
        played = time.thread_time()
        text = sender.changes(scene.picture(player, progress))
        rows.append((1000 * (played - start), 1000 * (time.thread_time() - played), len(text) / 1000))
    drawn = len(player.snapshot.figures) + sum(bodies.capacity(player.snapshot.herds))
    show, picture, sent = np.mean(rows[WARM_UP:], axis=0)
    return Cost(drawn, show, picture, sent, first=rows[0][2])


def abreast(count: int, folder: Path) -> Source:
    """A show of so many horses, each an actor of its own."""
    actor = '[[actor]]\nname = "horse_{}"\npuppet = "horse"\nlife = 1\nspeed = {}\nat = [{}, 0]\n'
    path = folder / f"{count}.toml"
    path.write_text("format = 1\n" + "".join(actor.format(n, TROT, APART * n) for n in range(count)), encoding="utf-8")
    return open_source(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=24, help="of horsewalk; default: 24")
    parser.add_argument("--frames", type=int, default=60, help="of each of the others; default: 60")
    options = parser.parse_args()

    def report(name: str, cost: Cost) -> Cost:
        times = f"{cost.show:9.1f}{cost.picture:12.1f}{cost.whole / (1000 * FRAME):10.0%}"
        print(f"{name:18}{cost.drawn:6}{times}{cost.sent:12.1f}{cost.first:10.0f}", flush=True)
        return cost

    print(f"{'':18}{'drawn':>6}{'show ms':>9}{'picture ms':>12}{'of 1/60 s':>10}{'kB a frame':>12}{'first kB':>10}")
    report("horsewalk", measure(open_source("horsewalk"), round(options.seconds / FRAME)))
    with tempfile.TemporaryDirectory() as folder:
        actors = [report(f"actors: {n}", measure(abreast(n, Path(folder)), options.frames)).whole for n in ACTORS]
    herds = [
        report(f"a herd of {n:,}", measure(open_source("horse", count=n, speed=TROT), options.frames)) for n in MEMBERS
    ]
    for what, counts, spent in (("actors", ACTORS, actors), ("a herd of", MEMBERS, [each.whole for each in herds])):
        most = np.interp(1000 * FRAME, np.maximum.accumulate(spent), counts, left=0)
        print(f"At 60 frames a second, Python keeps up with {what}: about {most:,.0f}")
    print(f"The page draws every actor, and of a herd the nearest {herds[-1].drawn} horses.")


if __name__ == "__main__":
    main()
