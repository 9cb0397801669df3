"""Running `gambol` inside the test's own process, or in a fresh one."""

import contextlib
import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from gambol.cli import main

GAMBOL = [sys.executable, "-c", "from gambol.cli import main; main()"]


@dataclass
class Done:
    status: int
    out: str
    err: str


def run(*words):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(word) for word in words])
        except SystemExit as end:
            status = end.code or 0
    return Done(status, out.getvalue(), err.getvalue())


def succeeds(*words):
    """What the command prints."""
    done = run(*words)
    assert (done.status, done.err) == (0, "")
    return done.out


def in_docs(*pages):
    """The command lines on those pages, without the word `gambol`."""
    text = "".join((Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8") for page in pages)
    return re.findall(r"^gambol (.*)", text, re.MULTILINE)


def refusal(*words):
    """The one line with which the command fails."""
    done = run(*words)
    assert done.status in (1, 2) and not done.out
    (line,) = done.err.splitlines()
    assert line.startswith("gambol: ")
    return line
