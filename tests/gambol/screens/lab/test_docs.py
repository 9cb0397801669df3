import re
import runpy
from pathlib import Path

import pytest
from command_line import succeeds

from gaits import styles

DOCS = Path(__file__).parents[4] / "docs"
STYLES, LAB = ((DOCS / page).read_text(encoding="utf-8") for page in ("styles.md", "lab.md"))


def test_the_tables_are_those_of_the_controls():
    current = runpy.run_path(str(DOCS / "make_style_tables.py"))["current"]
    assert current(STYLES) == STYLES, "run docs/make_style_tables.py"
    assert current(STYLES.replace("| `cadence` |", "| `tempo` |").replace("| `bob` |", "")) == STYLES


def test_every_flag_is_in_the_docs():
    flags = set(re.findall(r"--[a-z-]+", succeeds("lab", "--help"))) - {"--help", "--version"}
    assert flags and flags <= set(re.findall(r"--[a-z-]+", LAB))


@pytest.mark.parametrize("text", re.findall(r"```toml\n(.*?)```", STYLES + LAB, re.S), ids=lambda text: text[:12])
def test_each_example_is_a_style(text, tmp_path):
    (tmp_path / "example.toml").write_text(text, encoding="utf-8")
    assert not styles.load(tmp_path / "example.toml").at_rest


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", STYLES, re.S)[1], {})
    assert "[left]\nstance = 0.8" in capsys.readouterr().out
