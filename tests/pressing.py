"""Pressing a key in one of Gambol's windows, on an X server of its own."""

import os
import subprocess
import time

import xvfb
from command_line import GAMBOL

PATIENCE = 90  # seconds, for software rendering on a busy machine
SIZE = "640x480"


def press_until_written(words, key, path):
    """Run `gambol` with `words`, and press `key` again and again until the file `path` is there."""
    with xvfb.server(SIZE) as display:
        env = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        with subprocess.Popen([*GAMBOL, *words, "--size", SIZE], env=env) as program:
            try:
                deadline = time.monotonic() + PATIENCE
                while not (path.exists() and path.stat().st_size):
                    assert program.poll() is None and time.monotonic() < deadline
                    subprocess.run(["xdotool", "mousemove", "200", "200", "key", key], env=env, check=True)
                    time.sleep(0.3)
            finally:
                program.kill()
