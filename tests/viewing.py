"""Running the viewer as a user does, on a port of its own."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

VIEWER = str(Path(__file__).parents[1] / "viewer.py")


@dataclass
class Running:
    process: subprocess.Popen
    port: int = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def read_address(self):
        line = next((line for line in self.process.stdout if "http" in line), "")  # a model's remarks come first
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", line)
        assert found, line + self.process.stderr.read()
        self.port = int(found[1])

    def ending(self):
        """Its status and what it wrote to stderr. Fails if it hangs."""
        errors = self.process.communicate(timeout=20)[1]
        return self.process.returncode, errors


@contextmanager
def python(*words, cwd=None, env=None):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # tests run as a background job would pass on "ignore"
    with subprocess.Popen([sys.executable, *words], cwd=cwd, env=env, **pipes) as process:
        try:
            running = Running(process)
            running.read_address()
            yield running
        finally:
            process.kill()


def viewer(*words, cwd=None):
    return python(VIEWER, *words, "--no-browser", cwd=cwd)
