"""What keeps the source readable. import-linter holds the layers."""

import re
import sys
from collections import Counter
from pathlib import Path

import gaits
import puppets

ROOT = Path(gaits.__file__).parents[1]
SOURCES = [path for package in ("gambol", "gaits", "puppets") for path in (ROOT / package).rglob("*.py")]


def test_a_steady_walk_runs_through_eleven_files_or_fewer():
    horse, entered = puppets.load("horse"), set()
    gaits.walk(horse, 1.5, 0.1)  # reading and baking are done once
    sys.setprofile(lambda frame, *_: entered.add(Path(frame.f_code.co_filename)))
    try:
        gaits.walk(horse, 1.5, 0.1)
    finally:
        sys.setprofile(None)
    assert 5 < len(entered.intersection(SOURCES)) <= 11


def test_no_two_classes_share_a_name():
    names = Counter(name for path in SOURCES for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_architecture_names_only_files_that_exist():
    named = re.findall(r"`((?:gambol|gaits|puppets)/[\w/.]*)`", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
    assert len(named) > 20
    assert [name for name in named if not (ROOT / name).exists()] == []
