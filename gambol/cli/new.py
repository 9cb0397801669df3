"""`gambol new`: a puppet file to start from."""

from __future__ import annotations

import argparse
import os
import shlex
from pathlib import Path

from gambol.cli import values
from gambol.cli.terminal import say

DESCRIPTION = "Write a commented puppet file that starts as a copy of another puppet."
EXAMPLES = """\
examples:
  gambol new giraffe --from horse
  gambol new zoo/okapi.toml --from giraffe.toml
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", type=values.new_puppet, metavar="NAME", help="the new puppet, which is written to NAME.toml"
    )
    base = "a built-in puppet or a .toml file of one; default: horse"
    parser.add_argument("--from", dest="base", default="horse", metavar="PUPPET", help=base)
    parser.add_argument("--force", action="store_true", help="replace NAME.toml if it is there")


def run(options: argparse.Namespace) -> None:
    from gambol import atomic
    from puppets.errors import GambolError
    from puppets.loading.starter import starter

    path: Path = options.name
    text = starter(path, options.base)
    with atomic.writing(path) as temporary:
        if os.path.lexists(path) and not options.force:
            raise GambolError(f"{path} is there already; choose another name, or replace it with --force")
        temporary.write_text(text, encoding="utf-8", newline="\n")
    word = f'"{path}"' if os.name == "nt" else shlex.quote(str(path))
    say(f"Wrote {path}. Run `gambol {word}` and edit the file: every save shows at once.")
