import subprocess
import sys
import threading
from pathlib import Path

from gambol.screens.page import bridge


def test_users_can_import_vpython_themselves():
    done = subprocess.run([sys.executable, "-c", "import vpython; print(vpython.__version__)"], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"7.6.5", b"")


def test_objects_are_vpythons_and_start_none_of_its_servers():
    threads = threading.active_count()
    canvas = bridge.Canvas()
    canvas.add("ellipsoid")
    kind = type(canvas.objects["ellipsoid"][0])
    assert kind.__name__ == "ellipsoid"
    assert Path(kind.__init__.__code__.co_filename).parts[-2:] == ("vpython", "vpython.py")
    assert threading.active_count() <= threads


def test_a_users_own_vpython_is_not_touched_and_no_warning_reaches_them():
    script = """
import sys
from gambol.screens.page import bridge
canvas = bridge.Canvas()
canvas.provide("box", 2)
bridge.scripts()
assert "vpython" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-W", "always", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_two_canvases_at_once_keep_their_own_commands():
    first, second = bridge.Canvas(), bridge.Canvas()
    first.provide("box", 2)
    second.provide("box", 3)
    assert [[command.get("cmd") for command in each.commands].count("box") for each in (first, second)] == [2, 3]


def test_objects_are_made_only_when_there_are_too_few():
    canvas = bridge.Canvas()
    for count in (2, 5, 1, 5):
        canvas.provide("box", count)
    assert [command.get("cmd") for command in canvas.commands].count("box") == 5


def test_the_pages_half_of_vpython_opens_no_socket_of_its_own():
    builder = bridge.scripts()["glowcomm.js"].decode()
    assert "function handler(" in builder
    assert "new WebSocket" not in builder
