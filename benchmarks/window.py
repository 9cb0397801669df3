"""How fast the real window plays `horsewalk` on software rendering, beside the empty ground.

    uv run python benchmarks/window.py          # with no display: xvfb-run -s "-screen 0 1920x1080x24" uv run ...

The two take turns in one window, so that both meet the same load. The show goes on by a fixed step each frame, through
the walk, the turns, the rear and the fall. Both have every pixel; then the show plays again in the window's own loop,
which adapts its resolution. CPU time counts every thread, so on a busy machine trust that, and not the adapting.
"""

from __future__ import annotations

import argparse
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from gambol.scene.draw_list import draw_list
from gambol.screens import defaults

os.environ.setdefault("LIBGL_ALWAYS_SOFTWARE", "1")

import numpy as np

from gambol.cli import values
from gambol.model.snapshot import Snapshot
from gambol.scene import keys
from gambol.scene.look import Look
from gambol.screens.player import Player
from gambol.screens.rig import CameraRig
from gambol.screens.window.display import Display
from gambol.screens.window.game import Game
from gambol.screens.window.resolution import Resolution
from gambol.stage.sources import open_source

WARM_UP = 15  # frames, in which the shaders are compiled


class FullResolution(Resolution):
    def record(self, work: float, pixels: float) -> None:
        """Takes no notice."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=24, help="of the show; default: 24")
    parser.add_argument("--fps", type=float, default=30, help="frames for each second of the show; default: 30")
    parser.add_argument("--size", type=values.size, default=defaults.SIZE)
    options = parser.parse_args()

    spent: dict[str, list[tuple[float, float]]] = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        spent[name].append((time.perf_counter() - wall, time.process_time() - cpu))

    source = open_source("horsewalk")
    stage = source.at

    def timed_stage(time: float) -> Snapshot:
        with timed("stage"):
            return stage(time)

    player, rig, look = Player(source, keys.WINDOW), CameraRig(), Look()
    source.at = timed_stage  # type: ignore[method-assign]
    display = Display("Gambol: benchmark", options.size)
    game = Game(player, rig, display)
    renderer, size = game.renderer, display.pixels

    game.resolution = FullResolution()
    for _ in range(WARM_UP + round(options.seconds * options.fps)):
        with timed("whole"):
            game.frame(1 / options.fps)
        with timed("empty"):
            empty = replace(player.snapshot, figures=(), footfalls=())
            renderer.begin(size)
            view = player.view
            renderer.draw(draw_list(empty, look, view.eye, view.target), rig.panes(view, empty.ground, size))
            renderer.finish()
            renderer.show()
            display.context.finish()
            display.window.flip()

    source.at = stage  # type: ignore[method-assign]
    player.press("backspace")
    game.resolution, scales, ticks = Resolution(), Counter[float](), display.ticks()
    while player.running and (player.snapshot.time < options.seconds or scales.total() <= WARM_UP):
        with timed("adapting"):
            game.frame(next(ticks))
        scales[game.resolution.scale] += 1

    times = {name: 1000 * np.array(rows[WARM_UP:]) for name, rows in spent.items()}
    lines = {
        "empty ground": times["empty"],
        "horsewalk": times["whole"],
        "  stage": times["stage"],
        "  the rest": times["whole"] - times["stage"],
        "adapting": times["adapting"],
    }
    print(f"{size[0]}x{size[1]} on {display.context.info['GL_RENDERER']}, {os.cpu_count()} cores")
    print(f"{len(times['whole'])} frames, {options.fps:g} for each second of the show\n")
    print(f"{'ms a frame':22}{'mean':>8}{'median':>8}{'99 %':>8}{'CPU':>8}{'frames a second':>18}")
    for name, rows in lines.items():
        wall, cpu = rows.T
        rate = "" if name.startswith(" ") else f"{1000 / wall.mean():18.1f}"
        figures = wall.mean(), np.median(wall), np.percentile(wall, 99), cpu.mean()
        print(f"{name:22}{''.join(f'{figure:8.2f}' for figure in figures)}{rate}")
    wall, cpu = times["whole"].mean(axis=0) / times["empty"].mean(axis=0)
    print(f"\nhorsewalk takes {wall:.2f} times as long as the empty ground, and {cpu:.2f} times its CPU time.")
    shares = (f"{count / scales.total():.0%} at {scale:g}" for scale, count in sorted(scales.items(), reverse=True))
    print(f"Of the frames that adapted their width and height: {', '.join(shares)}.")
    display.close()


if __name__ == "__main__":
    main()
