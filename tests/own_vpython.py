"""A user's own VPython program, with VPython's own server and page."""

import subprocess
from contextlib import contextmanager

from chromium import PATIENCE

# From outside the program: its servers stay on loopback, and it prints the address that it would have opened.
LAUNCHER = """
import runpy, socket, sys, webbrowser
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
webbrowser.open = lambda url: print(url, flush=True)
runpy.run_path(sys.argv[1], run_name="__main__")
"""
# The page draws every 17 ms whether or not it keeps up, and on a CPU it does not. So it waits for `redraw()`.
DRAW_WHEN_ASKED = """
const wait = window.setTimeout, due = [];
window.setTimeout = (call, ...rest) => (call.name === "trigger_render" ? due.push(call) : wait(call, ...rest));
window.redraw = () => due.splice(0).forEach((call) => call());
"""


@contextmanager
def program(browser, python, script, **options):
    """Run `script` and open its page. Yields the process and the page, and fails if the page throws an error."""
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen([python, "-c", LAUNCHER, script], cwd=script.parent, **pipes, **options) as process:
        page, faults = browser.new_page(viewport={"width": 940, "height": 580}), []
        try:
            page.set_default_timeout(PATIENCE)
            page.add_init_script(DRAW_WHEN_ASKED)
            page.on("pageerror", lambda error: faults.append(error))
            page.goto(process.stdout.readline().strip())
            yield process, page
        finally:
            process.kill()
            page.close()
    assert faults == []
