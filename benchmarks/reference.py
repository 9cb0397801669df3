"""Record reference motions, and compare another version of Gambol with them.

    uv run benchmarks/reference.py record FOLDER [NAME...]
    uv run benchmarks/reference.py compare FOLDER [NAME...]

A NAME may be a pattern, such as "walker-*". Only public calls and the command line are used, so this runs on any
version. Falls are chaotic: record and compare on one machine.
"""

import argparse
import contextlib
import fnmatch
import io
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import gaits
import puppets
from gambol.cli import main as gambol

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import bvh_reader
from glb_reader import Glb

TOLERANCE = 1.0  # mm
FPS = 20
GAITS = {
    "horse": ["walk", "trot", "canter", "gallop", "tolt", "pace", "back"],
    "dog": ["walk", "trot", "canter", "gallop"],
    "human": ["walk", "run"],
    "trex": ["walk"],
}
MAN = '{ name = "man", puppet = "human", speed = 1.3 }'
RIDER = '{ name = "rider", puppet = "human", rides = "horse" }'

# Each motion returns world positions in metres, (frame, joint, 3), at FPS.


def steady(species, gait, style=None):
    return gaits.walk(puppets.load(species), gait=gait, seconds=1.5, fps=FPS, style=style).poses.positions


def walker(species, speeds):
    """Each speed is asked for in turn, for two seconds, with a turn to alternate sides."""
    walking, frames = gaits.Walker(puppets.load(species), speed=speeds[0]), []
    for number, speed in enumerate(speeds[1:]):
        walking.ask(speed=speed)
        walking.turn(60 * (-1) ** number)
        for _ in range(2 * FPS):
            frames.append(walking.sample().pose.positions[0])
            for _ in range(round(1 / FPS / gaits.STEP)):
                walking.step()
    return np.array(frames)


def run(line):
    with contextlib.redirect_stdout(io.StringIO()):
        gambol(line.split())


def exported(line):
    """The one actor that a BVH file holds."""
    run(f"export {line} --fps {FPS} -o out.bvh")
    motion = bvh_reader.read(Path("out.bvh"))
    return motion.places(sorted(motion.nodes))


def everyone(line):
    """All actors, one's joints after another's."""
    run(f"export {line} --fps {FPS} -o out.glb")
    glb = Glb(Path("out.glb"))
    return np.concatenate([glb.places(actor) for actor in range(len(glb.json["skins"]))], axis=1)


def show(seconds, actors, cues="", ground='"flat"', read=everyone):
    Path("show.toml").write_text(f"ground = {ground}\nactor = [{actors}]\ncue = [{cues}]\n")
    return read(f"show.toml --seconds {seconds}")


def horse(settings):
    return f'{{ name = "horse", puppet = "horse", {settings} }}'


def cue(at, actor, settings):
    return f'{{ at = {at}, actor = "{actor}", {settings} }}'


def across(ground, species, slow, fast):
    """On a ground that only a show can name: faster and to the left, then slower and to the right."""
    cues = [cue(0.2, "a", f"speed = {fast}, turn = 50"), cue(2.2, "a", f"speed = {slow}, turn = -70")]
    return show(4, f'{{ name = "a", puppet = "{species}", speed = {slow} }}', ", ".join(cues), ground, exported)


def retargeted(species, on):
    """Our own export, with longer legs, so that it is retargeted and not copied."""
    Path("tall.toml").write_text(f'based_on = "{species}"\nleg_length = 1.15\n')
    run("export tall.toml --gait walk --seconds 2 --fps 30 -o capture.bvh")
    return exported(f"capture.bvh --file-units m --on {on}")


MOTIONS = {
    **{f"{species}-{gait}": partial(steady, species, gait) for species in GAITS for gait in GAITS[species]},
    "style-sneak": partial(steady, "human", "walk", "sneak"),
    "style-limp": partial(steady, "human", "walk", "limp"),
    "style-lame": partial(steady, "horse", "trot", "lame"),
    "style-bouncy": partial(steady, "dog", "trot", "bouncy"),
    "walker-horse": partial(walker, "horse", [1.5, 6, 2]),
    "walker-human": partial(walker, "human", [0, 3, 0]),
    "walker-hills": partial(across, '"hills"', "horse", 1.5, 4),
    "walker-steps": partial(across, '"steps"', "human", 1, 2.5),
    "walker-slope": partial(across, "{ slope = 12 }", "dog", 1, 3),
    **{f"move-{move}": partial(exported, move) for move in ("rear", "buck", "bow", "wave")},
    "move-rear-on-dog": partial(exported, "rear --on dog"),
    "horsewalk": partial(everyone, "horsewalk --seconds 18"),
    **{
        f"riding-{gait}": partial(show, 1.2, horse(f'gait = "{gait}"') + f", {RIDER}")
        for gait in ("walk", "trot", "canter", "gallop")
    },
    "mount": partial(
        show,
        7,
        horse("speed = 0") + ', { name = "man", puppet = "human", at = [1.5, 0] }',
        cue(0.1, "man", 'do = "attach", to = "horse"'),
    ),
    "dismount": partial(show, 4, horse("speed = 0") + f", {RIDER}", cue(0.1, "rider", 'do = "detach"')),
    "fall-and-get-up": partial(show, 9, MAN, cue(0.3, "man", 'do = "fall"'), read=exported),
    "shove": partial(show, 2, MAN, cue(0.3, "man", 'do = "shove"'), read=exported),
    "jump": partial(show, 4, horse('gait = "canter"'), cue(0.1, "horse", 'do = "jump"'), read=exported),
    "herd-following": partial(everyone, "herd --count 4 --seconds 2"),
    "herd-crowd": partial(everyone, "crowd --count 4 --seconds 2"),
    "capture-human": partial(retargeted, "human", "human"),
    "capture-horse-on-dog": partial(retargeted, "horse", "dog"),
    **{
        f"refine-{name}": partial(exported, f"{name} --refine")
        for name in ("broad_jump", "somersault", "bar_swing", "skater", "lamp_hop")
    },
}


def verdict(recorded, now):
    """Whether two motions agree, and a line that says how well."""
    if recorded.shape != now.shape:
        return False, f"(frames, joints) were {recorded.shape[:2]} and are {now.shape[:2]}"
    errors = 1000 * np.linalg.norm(now - recorded, axis=-1).max(axis=1)
    (past,) = np.nonzero(~(errors <= TOLERANCE))  # NaN is past it too
    when = f"  passes {TOLERANCE:g} mm at {past[0] / FPS:.2f} s" if len(past) else ""
    return not len(past), f"{errors.max():10.3f} mm{when}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["record", "compare"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=["*"])
    options = parser.parse_args()
    if unknown := [pattern for pattern in options.names if not fnmatch.filter(MOTIONS, pattern)]:
        parser.error(f"no motion is called {unknown[0]}; there are {', '.join(MOTIONS)}")
    names = [name for name in MOTIONS if any(fnmatch.fnmatch(name, pattern) for pattern in options.names)]
    files = {name: options.folder.resolve() / f"{name}.npy" for name in names}
    if options.job == "record":
        options.folder.mkdir(parents=True, exist_ok=True)
    elif missing := [file for file in files.values() if not file.exists()]:
        parser.error(f"{missing[0]} has not been recorded")

    differing = []
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # Neither an older version's cached gaits nor the user's learned examples may shape the motions.
        os.environ.update(GAMBOL_CACHE=f"{scratch}/cache", GAMBOL_DATA=f"{scratch}/data")
        for name, file in files.items():
            positions = MOTIONS[name]()
            if options.job == "record":
                np.save(file, positions)
                line = f"{len(positions)} frames of {positions.shape[1]} joints"
            else:
                agrees, line = verdict(np.load(file), positions)
                differing += [] if agrees else [name]
            print(f"{name:24}{line}", flush=True)
    if differing:
        sys.exit(f"{len(differing)} of {len(names)} differ: {' '.join(differing)}")


if __name__ == "__main__":
    main()
