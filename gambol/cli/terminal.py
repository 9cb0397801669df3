"""Every line that a command prints passes here, as names may hold line breaks and a terminal's control codes."""

from __future__ import annotations

import sys


def say(*lines: str) -> None:
    from puppets.text import printable

    print("\n".join(map(printable, lines)), flush=True)


def complain(line: str) -> None:
    """An error or a warning, on stderr."""
    from puppets.text import printable

    print(f"gambol: {printable(line)}", file=sys.stderr)
