import re
from pathlib import Path

import pytest
from command_line import in_docs, succeeds

DOCS = Path(__file__).parents[3] / "docs"
PAGES = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("export.md", "charts.md"))


# Those that write lessons are run by screens/lesson/test_playing.py, which needs one of the files.
@pytest.mark.parametrize("line", [line for line in in_docs("export.md", "charts.md") if not line.endswith(".html")])
def test_the_example_runs(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert succeeds(*line.split())
    assert "-o" not in line.split() or Path(line.split()[-1]).stat().st_size > 1000


@pytest.mark.parametrize("command", ["export", "chart", "info"])
def test_every_flag_is_in_the_docs(command):
    flags = set(re.findall(r"--[a-z-]+", succeeds(command, "--help"))) - {"--help", "--version", "--output"}
    assert flags and flags <= set(re.findall(r"--[a-z-]+", PAGES))
