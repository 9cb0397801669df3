"""The table of where users wait: this tree beside the release, taking turns in one run.

    xvfb-run -s "-screen 0 1920x1080x24" uv run benchmarks/waits.py [window] [stage] [herd] [film] [tests]

With no part named it runs all but `tests`, which takes as long as both trees' suites. The release is taken from git and
installed in a scratch folder. Each figure comes from a fresh process, after one that warms the caches.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

RELEASE = "8569d3d"
HERE = Path(__file__).resolve().parents[1]
GAMBOL = "from gambol.cli import main; main()"

# The processor's time for each frame of 24 s of `horsewalk`, at 30 a second, with every joint placed.
STAGE = """
import json, time
from {sources} import open_source
source, spent = open_source("horsewalk"), []
for frame in range(720):
    start = time.thread_time()
    [figure.pose.positions for figure in source.at(frame / 30).figures]
    spent.append(1000 * (time.thread_time() - start))
print(json.dumps(spent[1:]))
"""

# All that the real window does for a frame at 60 a second but fill pixels, taking turns with MuJoCo's 1,000 calls.
HERD = f"""
import json, os, sys, time
sys.path.insert(0, "benchmarks")
import herds, moderngl
from gambol.screens.window.game import Game
bare = herds.with_mujoco(herds.frames_of("horse", 1000, 0, speed=3.6)())["bare"]
moderngl.VertexArray.render = lambda *words, **keywords: None
def measure(game, elapsed, frame=Game.frame):
    for _ in range(24):
        frame(game, 1 / 60)
    game.renderer.show = lambda: None
    times = herds.in_turns({{"herd": lambda: frame(game, 1 / 60), "bare": bare}}, 10, 12)
    print(json.dumps(times), flush=True)
    os._exit(0)
Game.frame = measure
{GAMBOL}
"""

Row = tuple[str, float, float, str]  # what; the release's figure and ours; and the target, with whether it is met


@dataclass(frozen=True)
class Checkout:
    folder: Path
    sources: str  # the module that has `open_source`
    cache: Path

    def run(self, *words: str) -> str:
        own = {
            name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE")
        }
        own |= {"GAMBOL_CACHE": str(self.cache), "SDL_AUDIODRIVER": "dummy", "LIBGL_ALWAYS_SOFTWARE": "1"}
        command = ["uv", "run", "--quiet", "--locked", *words]
        return subprocess.run(command, cwd=self.folder, env=own, check=True, stdout=subprocess.PIPE, text=True).stdout

    def seconds(self, *words: str) -> float:
        start = time.perf_counter()
        self.run(*words)
        return time.perf_counter() - start


def in_turns(trees: list[Checkout], measure: Callable[[Checkout], list[float]], rounds: int) -> list[list[float]]:
    """For each figure that `measure` gives, its median in each tree."""
    return np.median([[measure(tree) for tree in trees] for _ in range(rounds)], axis=0).T.tolist()


def at_most(figure: float, limit: float) -> str:
    return f"at most {limit:.3g}: {'met' if figure <= limit else 'MISSED'}"


def window(trees: list[Checkout]) -> Iterator[Row]:
    def measure(tree: Checkout) -> list[float]:
        text = tree.run("benchmarks/window.py")
        rates = re.findall(r"^(?:horsewalk|adapting) .* ([\d.]+)$", text, re.MULTILINE)
        return [float(re.findall(r"takes ([\d.]+) times", text)[0]), float(rates[-1])]

    ratio, rate = in_turns(trees, measure, 1)
    yield "horsewalk in the window, against the empty ground", *ratio, at_most(ratio[1], 1.6)
    yield "  frames a second", *rate, f"at least 30: {'met' if rate[1] >= 30 else 'MISSED'}"


def stage(trees: list[Checkout]) -> Iterator[Row]:
    def measure(tree: Checkout) -> list[float]:
        spent = json.loads(tree.run("python", "-c", STAGE.format(sources=tree.sources)))
        return [np.mean(spent), np.max(spent)]

    mean, worst = in_turns(trees, measure, 3)
    yield "the stage's ms in a frame of horsewalk", *mean, at_most(mean[1], mean[0] / 2)
    yield "  at worst", *worst, at_most(worst[1], worst[0] / 2)


def herd(trees: list[Checkout]) -> Iterator[Row]:
    def measure(tree: Checkout) -> list[float]:
        flags = "horse", "--count", "10000", "--speed", "3.6", "--screen", "window"
        times = json.loads(tree.run("python", "-c", HERD, *flags).splitlines()[-1])
        return [times["herd"] / times["bare"], times["herd"]]

    ratio, spent = in_turns(trees, measure, 1)
    yield "10,000 horses watched, against MuJoCo's bare 1,000", *ratio, at_most(ratio[1], 16)
    yield "  ms", *spent, ""


def film(trees: list[Checkout]) -> Iterator[Row]:
    for what, flags, gain in (
        ("horsewalk", ("horsewalk", "--seconds", "4"), 1.5),
        ("1,000 in a stampede", ("stampede", "--count", "1000", "--seconds", "1"), 2),
    ):

        def measure(tree: Checkout, flags: tuple[str, ...] = flags) -> list[float]:
            return [tree.seconds("gambol", "film", *flags, "--size", "960x540", "-o", str(tree.cache / "film.gif"))]

        (spent,) = in_turns(trees, measure, 1)
        yield f"seconds for a {flags[-1]} s GIF of {what}", *spent, at_most(spent[1], spent[0] / gain)


def tests(trees: list[Checkout]) -> Iterator[Row]:
    (spent,) = in_turns(trees, lambda tree: [tree.seconds("pytest", "-q") / 60], 1)
    yield "minutes of `uv run pytest`", *spent, at_most(spent[1], spent[0] / 2)


def main() -> None:
    parts = {part.__name__: part for part in (window, stage, herd, film, tests)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help=f"a checkout of {RELEASE} that you have already")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        release = options.release or Path(scratch, "release")
        if not options.release:
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", HERE, release], check=True)
            subprocess.run(["git", "-C", release, "checkout", "--quiet", RELEASE], check=True)
        trees = [Checkout(release, "gambol.sources", Path(scratch, "old"))]
        trees.append(Checkout(HERE, "gambol.stage.sources", Path(scratch, "new")))
        for tree in trees:
            tree.cache.mkdir()
            for show, start in (("horsewalk", "24"), ("stampede", "1")):
                tree.run("gambol", "film", show, "--start", start, "--size", "160x90", "-o", str(tree.cache / "a.png"))
        print(f"{'':56}{RELEASE:>9}{'now':>9}   target")
        for name in options.parts or list(parts)[:-1]:
            for what, before, now, target in parts[name](trees):
                print(f"{what:56}{before:9.2f}{now:9.2f}   {target}", flush=True)


if __name__ == "__main__":
    main()
