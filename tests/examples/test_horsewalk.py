import json

# Plays the example with no screen, and presses its key at the start of a second run.
WATCH = """
import json, runpy, sys, viewer
from gambol.screens.player import Player
from gambol.stage.sources import open_source
from gambol.stage.stage import live

def watch(show):
    source = live(open_source(show))
    seen = [source.at(half / 2).figures for half in range(60)]
    rows = [(horse.pose.root[2], horse.gait, rider.gait, horse.colour) for horse, rider in seen]
    source.restart()
    Player(source).press("r")
    print(json.dumps([*zip(*rows), source.at(3.5).actor(0).gait]))

viewer.show = watch
runpy.run_path(sys.argv[1])
"""


def test_the_horse_goes_to_and_fro_rears_throws_its_rider_and_changes_colour(installed, tmp_path):
    printed = installed.run("-c", WATCH, installed.example("horsewalk.py", tmp_path), cwd=tmp_path)
    along, horse, rider, colours, after_key = json.loads(printed)
    assert max(along[:20]) > 3 > -3 > min(along[20:]) and max(along[45:]) > 3 and max(map(abs, along)) < 7
    assert horse.index("rear") < rider.index("falling") < rider.index("lying")
    assert colours[0] == colours[rider.index("falling")] != colours[-1]
    assert after_key == "rear"
