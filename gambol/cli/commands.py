"""Each command's flags, and the function in the layers below that they are handed to.

Those functions are imported only when a command runs, so that `--help` loads no numpy.
"""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from gambol import formats
from gambol.cli import values
from gambol.cli.usage import Parsed, one_of
from gambol.model import settings
from gambol.quantities import MAX_CHART_SECONDS, MAX_FPS, MAX_SECONDS, between, whole
from gambol.scene import keys
from gambol.screens import defaults
from gambol.screens.lab import FEWEST_FRAMES, MOST_FRAMES
from gambol.terminal import UsageError, listed, say

Words = str | tuple[str, ...]  # one WHAT, or several

COMMANDS: dict[str, click.Command] = {}
DEFAULT_SHOW = "horsewalk"
LESSON = ".html"  # the page, in one file
WRITES = {"export": (*formats.WRITTEN, LESSON), "film": (".mp4", ".gif", ".png"), "chart": (".png", ".svg")}
MAX_SHEET = 64  # frames
VIEWS = ("follow", "side", "left", "right", "front", "rear", "top", "orbit", "rider")
LAB_SIZE = "1280x800"
ABOUT_WHAT = (
    "WHAT is a puppet (horse), a show (compare), a move (rear), a style (sneak), a .toml file of one, "
    "a rigged model (.glb or .gltf), or motion (.bvh or .bap). Several go side by side. "
    "Each may have a gait, a style or key=value of its own: horse:trot human:sneak,speed=1."
)


def flag(names: str, parse: Callable[[Any], Any], metavar: str, help: str, **more: Any) -> click.Option:
    return click.Option(names.split(), type=Parsed(parse), metavar=metavar, help=help, **more)


def switch(names: str, help: str) -> click.Option:
    return click.Option(names.split(), is_flag=True, help=help)


def choice(name: str, known: Collection[str], help: str, **more: Any) -> click.Option:
    return flag(name, one_of(known), "|".join(known), help, **more)


def output(suffixes: Collection[str], required: bool = True) -> click.Option:
    note = f"the {listed(suffixes)} file to write"
    return flag("-o --output", values.output(suffixes), "OUT", note, required=required)


def subject(metavar: str = "WHAT", **more: Any) -> click.Argument:
    return click.Argument(["what"], type=Parsed(values.path), metavar=f"[{metavar}]", required=False, **more)


def subjects(default: str | None = None) -> click.Argument:
    """Any number of WHATs. One is handed on as itself, and several as a tuple."""

    def gathered(context: click.Context, param: click.Parameter, words: tuple[str, ...]) -> Words | None:
        for word in words:
            if values.is_number(word):  # as after a flag that takes one value
                raise click.BadParameter(f"did not expect {word[:60]!r}")
        return words if len(words) > 1 else words[0] if words else default

    return click.Argument(["what"], type=Parsed(values.path), metavar="[WHAT]...", nargs=-1, callback=gathered)


def of_actors(rows: Iterable[settings.ActorSetting]) -> list[click.Option]:
    """A flag for each row of the table. Its value is checked here, and handed on as it was given."""

    def checked(row: settings.ActorSetting, value: object) -> object:
        row.parse(value)
        return values.expanded(value)

    return [
        click.Option([row.flag], is_flag=True, default=None, help=row.help)
        if row.is_switch
        else flag(row.flag, partial(checked, row), row.metavar, row.help)
        for row in rows
    ]


def command(*params: click.Parameter, about: str = ABOUT_WHAT, examples: str) -> Callable[[Callable[..., None]], None]:
    """Make a function into the command of its name. Its docstring is the summary in the list of commands."""

    def register(run: Callable[..., None]) -> None:
        summary = run.__doc__ or ""
        made = COMMANDS[run.__name__] = click.Command(
            run.__name__,
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
            callback=run,
            params=list(params),
            help=f"{summary}\n\n{about}",
            short_help=summary,
            epilog="\b\nExamples:" + "".join(f"\n  gambol {line.strip()}" for line in examples.splitlines()),
        )
        click.version_option(package_name="gambol", message="gambol %(version)s")(made)

    return register


def split(flags: dict[str, Any], options: type) -> tuple[Any, dict[str, Any]]:
    """The dataclass `options` made from its own flags, and the rest, which are an actor's settings."""
    given = {name: value for name, value in flags.items() if value is not None}
    own = settings.fields_of(options, given)
    return options(**own), {name: value for name, value in given.items() if name not in own}


ROWS = settings.given_with(*settings.KINDS)
REFINE = switch("--refine", "a move or a BVH file as 'gambol refine' makes it")
WHAT = [subjects(DEFAULT_SHOW), *of_actors(ROWS), REFINE]
LENGTH = [
    flag("--seconds", between(0.001, MAX_SECONDS), "S", f"how long, to {MAX_SECONDS}"),
    switch("--loop", "one stride, rounded to whole frames"),
]
PICTURE = [
    flag("--size", values.size, "WxH", "of the window or picture in pixels, to 7680x4320"),
    flag("--walls", values.path, "FILE", "a TOML file of the walls of a CAVE"),
    choice("--stereo", defaults.STEREO, "a picture for each eye"),
]
EQUAL_SIZE = click.Option(
    ["--equal-size/--true-size"],
    default=None,
    help="show things side by side equally tall, or to one scale; default: to one scale, unless one would be tiny",
)
SERVING = [
    switch("--no-browser", "print the page's address and do not open it"),
    flag("--port", whole(0, 65535), "N", "the page's port on 127.0.0.1; default: any free one"),
]
SCREEN = [
    choice("--screen", keys.EVERYWHERE, "a page in the browser (the default), a window, or a CAVE", default=keys.PAGE),
    *SERVING,
    *PICTURE,
]
FPS = partial(flag, "--fps", between(1, MAX_FPS), "N")
UNITS = partial(choice, "--units", formats.UNITS, "of length; default: m")


@command(
    *WHAT,
    EQUAL_SIZE,
    *SCREEN,
    examples="""horse --gait canter --screen window
        horse human --speed 3
        horse --rider --gait canter --circle 20 --lead right
        export horse --speed 3.5 --loop -o trot.bvh
        chart dog --gait gallop -o gallop.png""",
)
def view(no_browser: bool, **flags: Any) -> None:
    """Play a puppet, show or move on screen (the default)."""
    from gambol.screens.viewing import show

    show(browser=not no_browser, **flags)


@command(
    *WHAT,
    output(WRITES["export"]),
    *LENGTH,
    flag("--start", between(0, MAX_SECONDS), "S", "where --loop cuts a BVH file; default: at its cleanest stride"),
    FPS(f"frames a second, to {MAX_FPS}; default: 60"),
    switch("--in-place", "take the travel away, as on a treadmill"),
    choice("--clips", ["game"], "every clip that a game's character controller needs, in one .glb"),
    flag("--actor", values.actor, "NAME", "whom of a show; default: all, or in BVH, BAP and CSV the first"),
    UNITS(),
    switch("--y-up", "turn a BVH file's own axes so that Y is up"),
    examples="""export horse --gait trot --loop --in-place -o trot.glb
        export horse --gait all --in-place -o horse.glb
        export dog --clips game -o dog.glb
        export human --speed 1.3 -o walk.x3d
        export horse --speed 1.5 --seconds 6 --fps 240 -o walk.bvh
        export dog --gait gallop --loop --in-place --units cm -o gallop.bvh
        export horsewalk --actor rider -o rider.csv
        export horse human -o lesson.html
        export walk.bvh --on human -o walk.glb
        export walk.bvh --loop --in-place -o stride.glb""",
)
def export(what: Words, output: Path, **flags: Any) -> None:
    """Write motion as glTF, BVH, H-Anim, BAP or CSV, or a page that plays it."""
    from gambol.stage.export import ExportOptions, export

    options, asked = split(flags, ExportOptions)
    if output.suffix.lower() == LESSON:
        from gambol.screens.lesson.saving import save

        say(save(what, output, options, **asked))
    else:
        say(export(what, output, options, **asked))


@command(
    *WHAT,
    output(WRITES["film"]),
    *LENGTH,
    FPS(f"frames a second, to {MAX_FPS}"),
    flag("--start", between(0, MAX_SECONDS), "S", "the time of the first frame; default: 0"),
    flag("--sheet", whole(1, MAX_SHEET), "N", f"a PNG of N frames over one stride, to {MAX_SHEET}"),
    flag("--slow", values.slowness, "N", "N times as long; --start and --seconds are in the show's time"),
    choice("--view", VIEWS, "default: follow, and side for a sheet"),
    flag("--actor", values.actor, "NAME", "whom of a show to follow; default: the first"),
    choice("--look", ["skin", "blobs", "skeleton"], "default: skin"),
    switch("--sides", "colour the legs by side"),
    switch("--readout", "show the gait's figures and the footfall diagram"),
    EQUAL_SIZE,
    choice("--screen", [keys.WINDOW, keys.CAVE], "whose picture to film; default: window"),
    *PICTURE,
    examples="""film horse --gait canter --loop -o canter.gif
        film horsewalk --seconds 10 -o show.mp4
        film horse --gait trot --rider --slow 4 --view left -o slow.gif
        film dog --gait gallop --sheet 12 -o gallop.png
        film horsewalk --start 16 --view front -o rear.png""",
)
def film(what: Words, output: Path, **flags: Any) -> None:
    """Render a film, a GIF or a still."""
    from gambol.screens.film.saving import FilmOptions, film

    options, asked = split(flags, FilmOptions)
    say(film(what, output, options, **asked))


@command(
    flag("--speed", values.speeds, "SPEED...", "one speed, or several", multiple=True),
    *(param for param in WHAT if param.name != "speed"),
    output(WRITES["chart"]),
    flag("--actor", values.actor, "NAME", "whom of a show to chart; default: the first, or every lane"),
    flag("--seconds", between(0.1, MAX_CHART_SECONDS), "S", f"chart so long a time, to {MAX_CHART_SECONDS}"),
    examples="""chart horse --gait canter -o canter.png         one stride
        chart horse --speed 1.5 3.5 6 12 -o speeds.svg  the stride against speed
        chart horse human -o pair.png                   side by side
        chart horsewalk --actor rider -o rider.png      an actor over time
        chart somersault --refine -o spin.png           momentum, as sketched and as refined
        chart walk.bvh --on human -o walk.png           a capture over time""",
)
def chart(speed: Iterable[list[object]] = (), **flags: Any) -> None:
    """Draw footfalls, joint angles and strides."""
    from gambol.screens.charts.saving import chart

    say(chart(speeds=[each for given in speed for each in given], **flags))


@command(
    subject("SKETCH"),
    output((*formats.WRITTEN, ".toml"), required=False),
    FPS("frames a second; default: 60"),
    UNITS(default="m"),
    flag("--report", values.output([".json"]), "OUT.json", "write the stages, constraints and residuals"),
    flag(
        "--suggest",
        values.path,
        "[OUT.toml]",
        "write the sketch with the recommended keys: there, to -o, or over itself with a .bak beside it",
        is_flag=False,
        flag_value="",
    ),
    flag("--learn", values.path, "FILE", "add the jumps of a .bvh file or a move to your examples"),
    *of_actors(settings.given_with(settings.BVH)),
    *SCREEN,
    about="SKETCH is a move as .toml or a .bvh file, to 20 s long; or a shipped sketch, as 'gambol info' lists them. "
    "With nothing to write, it shows sketch and result.",
    examples="""refine broad_jump                       both side by side, solved again on every save
        refine jump.toml -o jump.bvh --fps 120 --report jump.json
        refine jump.toml --suggest better.toml  the sketch with the recommended keys
        refine --learn captured.bvh             add its jumps to your own examples""",
)
def refine(what: str | None, output: Path | None, suggest: str | None, learn: str | None, **flags: Any) -> None:
    """Turn a rough sketch of a jump into motion with weight."""
    from gambol.stage import refining

    asked = {name: flags.pop(name) for name in flags.keys() & settings.TABLE.keys()}
    written = {name: flags.pop(name) for name in ("report", "fps", "units")}
    if what is None and suggest:  # as in `--suggest jump.toml`
        what, suggest = suggest, ""
    if output is not None and output.suffix.lower() == ".toml":
        if suggest != "":
            raise UsageError("only --suggest writes a .toml file; the motion goes in " + ", ".join(formats.WRITTEN))
        suggest, output = str(output), None
    writes = output or written["report"] or suggest is not None
    if what is None and (writes or learn is None):
        raise UsageError("missing SKETCH (see 'gambol refine --help')")
    if learn is not None:
        say(refining.learn(learn, **asked))
    if what is not None and writes:
        say(*refining.save(what, output, suggest=suggest, **written, **asked))
    elif what is not None:
        from gambol.screens.viewing import show

        show(what, refine=True, beside_sketch=True, browser=not flags.pop("no_browser"), **flags, **asked)


@command(
    subjects(),
    *WHAT[1:],
    FPS("count a stride's frames at this rate; default: 60"),
    switch("--json as_json", "print one JSON object instead of text"),
    examples="""info                              what is built in
        info horse --json                 its gaits, joints and masses
        info horse --speed 3.5 --fps 24   the stride, in frames and offset a frame
        info horse human --froude 0.5     their strides side by side
        info walk.bvh --on human          its joints and units, and what they match""",
)
def info(as_json: bool, refine: bool, **flags: Any) -> None:
    """Describe a puppet, show or move, or list what is built in."""
    from gambol.stage.descriptions import describe

    facts, lines = describe(**flags)  # refining changes none of them
    say(*(json.dumps(facts, indent=2, allow_nan=False).splitlines() if as_json else lines))


@command(
    subject("PUPPET"),
    *of_actors(settings.TABLE[name] for name in ("style", "speed", "gait", "like", "height")),
    flag("--fps", between(1, 240), "N", "to 240; default: 24", default=24),
    flag("--frames", whole(FEWEST_FRAMES, MOST_FRAMES), "N", "in one cycle; default: the nearest to the stride's own"),
    switch("--handout", "open no window: write a sheet of the key poses and a GIF of the cycle"),
    flag("--size", values.size, "WxH", "of the window", default=LAB_SIZE),
    about="PUPPET is a built-in one, a model, or a .toml file of one or a style; default: the style's, or the human.",
    examples="""lab horse --style lame --gait trot
        lab textbook --frames 24 --handout
        lab my-walk.toml""",
)
def lab(**flags: Any) -> None:
    """Style a walk with sliders, on a treadmill."""
    from gambol.screens.lab.starting import lab

    lab(**flags)


@command(
    click.Argument(
        ["kind"], type=Parsed(one_of(defaults.QUIZZES)), metavar=f"[{'|'.join(defaults.QUIZZES)}]", required=False
    ),
    output((LESSON,), required=False),
    *SERVING,
    about="The class says which leg is lame, which lead or which gait; with no kind named, all three are asked. "
    "With -o it is saved as one file, which picks its cases afresh each time that it is opened.",
    examples="""quiz lameness
        quiz -o quiz.html""",
)
def quiz(no_browser: bool, **flags: Any) -> None:
    """Play random cases in the page, for a class to answer."""
    from gambol.screens.quiz.starting import quiz

    quiz(browser=not no_browser, **flags)


@command(
    click.Argument(["path"], type=Parsed(values.new_puppet), metavar="NAME"),
    flag("--from base", values.path, "PUPPET", "a built-in puppet or a .toml file; default: horse"),
    switch("--gaits", "also write NAME-gaits.toml, a gait table made from its body, to be tuned"),
    switch("--force", "replace a file that is there"),
    about="It writes NAME.toml, with comments, as a copy of another puppet. "
    "With --gaits and no --from, a NAME.toml that is there is kept, and gains one line.",
    examples="""new giraffe --from horse
        new zoo/okapi.toml --from giraffe.toml
        new giraffe --gaits""",
)
def new(path: Path, base: str | None, gaits: bool, force: bool) -> None:
    """Start a puppet file of your own."""
    from gambol.cli.new_files import write_gaits, write_puppet

    word = f'"{path}"' if os.name == "nt" else shlex.quote(str(path))
    if gaits:
        table, before = write_gaits(path, base, force)
        say(f"Wrote {table}, which {path} now uses{f' in place of the table {before}' if before else ''}.")
        say(f"Run `gambol {word}` and edit either file: every save shows at once.")
    else:
        write_puppet(path, base, force)
        say(f"Wrote {path}. Run `gambol {word}` and edit the file: every save shows at once.")


# The viewer is the default command, so its help is the program's.
COMMANDS["view"].help = (
    "An animator for blobby puppets whose gaits follow from their speed.\n\n"
    "\b\nA command may come first ('gambol COMMAND --help' gives its flags; those below are the viewer's):\n"
    + "".join(f"{name:<8}{each.short_help}\n" for name, each in COMMANDS.items())
    + f"\n{ABOUT_WHAT} The default is {DEFAULT_SHOW}."
)
