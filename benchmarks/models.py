"""How long `gambol export MODEL --clips game` takes for a model that has never been seen.

    uv run benchmarks/models.py MODEL...

Each is a fresh process with an empty cache. One second of the built-in horse's walk is timed beside it, also with an
empty cache, so that the ratio holds on any machine.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(*words: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", "from gambol.cli import main; main()", "export", *words]
        start, own = time.perf_counter(), os.environ | {"GAMBOL_CACHE": folder}
        subprocess.run([*command, "-o", Path(folder, "out.glb")], check=True, stdout=subprocess.DEVNULL, env=own)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a rigged .glb or .gltf file, or a puppet's name")
    for model in parser.parse_args().models:
        walk, game = seconds("horse", "--seconds", "1"), seconds(model, "--clips", "game")
        print(f"{Path(model).name:30}{game:5.1f} s: {game / walk:.1f} times the horse's walk", flush=True)


if __name__ == "__main__":
    main()
