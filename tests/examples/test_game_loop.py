import json

import numpy as np

# Runs the example as it is, with a clock that does not wait, and posts keys between its frames.
PLAYER = """
import json, sys, pygame

KEYS = {5: (pygame.KEYDOWN, pygame.K_RIGHT), 100: (pygame.KEYUP, pygame.K_RIGHT), 101: (pygame.KEYDOWN, pygame.K_LEFT),
        170: (pygame.KEYUP, pygame.K_LEFT), 210: (pygame.KEYDOWN, pygame.K_ESCAPE)}
game, seen = {"__name__": "__main__"}, []

class Clock:
    def tick(self, fps):
        return 20

def flip():
    drawn = pygame.mask.from_threshold(game["screen"], "navy", (1, 1, 1)).count()
    seen.append([*game["walker"].place[0], game["walker"].speed[0], drawn])
    if len(seen) in KEYS:
        kind, key = KEYS[len(seen)]
        pygame.event.post(pygame.event.Event(kind, key=key))

pygame.time.Clock, pygame.display.flip = Clock, flip
exec(open(sys.argv[1], encoding="utf-8").read(), game)
print(json.dumps(seen))
"""


def test_the_keys_run_it_into_the_rock_and_away_again(installed, tmp_path):
    script = installed.example("game_loop.py", tmp_path)
    out = installed.run("-c", PLAYER, script, cwd=tmp_path, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    *_, said, seen = out.splitlines()
    x, z, speed, drawn = np.array(json.loads(seen)).T
    assert np.hypot(x - 3, z).min().round(6) == 1.2
    assert speed[:5].max() == 0 and speed[:55].max() > 3 and speed[-1] < 0.1
    assert x[-1] < x[100] - 2
    assert drawn.min() > 300
    assert 8 < int(said.split()[2]) < 40
