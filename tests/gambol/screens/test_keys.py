from pathlib import Path

import pytest

from gambol.scene import keys
from gambol.screens.player import Player
from gambol.stage.sources import open_source


def markdown():
    """The table as the docs print it."""
    lines = ["| key | does | screens |", "|---|---|---|"]
    for row in keys.TABLE:
        where = "all" if row.screens == keys.EVERYWHERE else ", ".join(row.screens)
        lines.append(f"| {' '.join(f'`{cap}`' for cap in row.caps)} | {row.does} | {where} |")
    return "\n".join(lines)


def test_the_docs_print_the_table():
    page = (Path(__file__).parents[3] / "docs" / "viewer.md").read_text(encoding="utf-8")
    assert markdown() in page, f"put this in docs/viewer.md:\n{markdown()}"


def test_no_key_has_two_meanings():
    names = [key for row in keys.TABLE for key in row.keys]
    assert len(names) == len(set(names))


def test_each_screen_has_the_keys_of_the_simpler_ones():
    page, window, cave = (set(keys.actions(screen)) for screen in keys.EVERYWHERE)
    assert page < window < cave


@pytest.mark.parametrize("key", keys.actions(keys.PAGE))
def test_the_player_carries_out_every_key_of_the_page(key):
    player = Player(open_source("horsewalk"))
    player.press(key)
    player.advance(0.05)
    player.release(key)
    assert player.take_actions() == []
