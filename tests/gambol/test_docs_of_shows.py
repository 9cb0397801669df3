"""The examples in the pages on shows, physics and herds."""

import re
from pathlib import Path

import pytest

from gambol.stage import show_files
from gambol.stage.sources import open_source
from gambol.stage.steering import entries
from puppets import move

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_example_of_a_herd_runs():
    (block,) = blocks("herds.md", "python")
    exec(block, {})


FILES = [text for page in ("shows.md", "physics.md", "herds.md") for text in blocks(page, "toml")]


@pytest.mark.parametrize("text", FILES, ids=lambda text: text[:16])
def test_the_files_play(tmp_path, text):
    (tmp_path / "example.toml").write_text(text, encoding="utf-8")
    source = open_source(tmp_path / "example.toml")
    first, later = (source.at(time).figures[0].pose.root for time in (0, 0.6))
    assert abs(later - first).max() > 0.2


@pytest.mark.parametrize("table", [show_files.ShowFile, show_files.CueEntry, move.Key])
def test_every_key_is_in_the_docs(table):
    named = set(re.findall(r"`\[*(\w+)\]*`", (DOCS / "shows.md").read_text(encoding="utf-8")))
    assert set(table.model_fields) - {"format"} <= named


@pytest.mark.parametrize("table", [entries.HerdKeys, entries.ObstacleEntry])
def test_every_key_of_a_herd_is_in_the_docs(table):
    assert set(table.model_fields) <= set(re.findall(r"`(\w+)`", (DOCS / "herds.md").read_text(encoding="utf-8")))


@pytest.mark.parametrize("page", [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], link
