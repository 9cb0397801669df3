import base64
import subprocess
import sys
import threading

import numpy as np

from gambol.screens.page import bridge


def values(news):
    return {name: np.frombuffer(base64.b64decode(packed), "<f4").tolist() for _, name, _, packed in news["values"]}


def test_users_can_import_vpython_themselves():
    done = subprocess.run([sys.executable, "-c", "import vpython; print(vpython.__version__)"], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"7.6.5", b"")


def test_vpythons_warnings_do_not_reach_users():
    script = "from gambol.screens.page import bridge; bridge.load()"
    done = subprocess.run([sys.executable, "-W", "always", "-c", script], capture_output=True, text=True, check=True)
    assert done.stderr == ""


def test_objects_are_vpythons_and_start_none_of_its_servers():
    threads = threading.active_count()
    with bridge.canvas() as canvas:
        canvas.add("blobs", "ellipsoid")
        assert isinstance(canvas.groups["blobs"][0], bridge.load().ellipsoid)
    assert "vpython.no_notebook" not in sys.modules
    assert threading.active_count() <= threads


def test_vpython_is_left_as_it_was():
    vpython = bridge.load()
    waiting = list(vpython.baseObj.updates["cmds"])
    with bridge.canvas() as canvas:
        canvas.add("boxes", "box", 2)
    assert vpython.baseObj.updates["cmds"] == waiting
    assert vpython.canvas.selected is vpython.scene
    assert not vpython.baseObj._view_constructed


def test_a_page_is_sent_only_what_it_lacks():
    with bridge.canvas() as canvas:
        early, late = bridge.Progress(), bridge.Progress()
        canvas.add("boxes", "box", 2)
        canvas.set("boxes", 2, pos=[1, 2, 3], visible=[True, False])
        assert [command.get("cmd") for command in canvas.news(early)["cmds"]].count("box") == 2
        for height in range(50):
            canvas.set("boxes", 2, pos=[0, height, 0], visible=[True, False])
        assert values(canvas.news(early)) == {"pos": [0, 49, 0] * 2}
        assert canvas.news(early) == {"cmds": [], "values": []}
        members = [box.idx for box in canvas.groups["boxes"]]
        assert values(canvas.news(late)) == {"members": members, "pos": [0, 49, 0] * 2, "visible": [1, 0]}


def test_a_page_learns_of_new_members_before_their_values():
    with bridge.canvas() as canvas:
        progress = bridge.Progress()
        for count in (0, 1, 3):
            canvas.show("prints", "cylinder", count, pos=[1, 2, 3])
            assert list(values(canvas.news(progress)))[:2] == ["members", "pos"]


def test_the_pages_half_of_vpython_opens_no_socket_of_its_own():
    builder = bridge.scripts()["glowcomm.js"].decode()
    assert "function handler(" in builder
    assert "new WebSocket" not in builder
