"""What is being worked on: a puppet, its pace, its style and that style's history. It knows no screen."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

import gaits
from gaits import Style
from gaits.styles import files
from gaits.styles.bound_style import chains
from gaits.styles.controls import CONTROLS, FOREMOST, STEPS
from gaits.styles.mixing import mixed
from gaits.styles.pacing import paced
from gaits.styles.style import condensed, legs_of
from gambol.screens.lab import FEWEST_FRAMES, MOST_FRAMES
from gambol.screens.lab.cycle import BY_NAME, Cycle
from gambol.screens.lab.key_poses import KeyPose, key_poses
from gambol.screens.lab.playhead import Playhead
from puppets import GambolError, Puppet
from puppets.files import MODELS
from puppets.leg_names import unsided
from puppets.skeleton import other_side

UNDOS = 500
SHOWN_FIRST = 8


@dataclass(frozen=True)
class Version:
    """A step in the history."""

    style: Style = field(default_factory=Style)
    origin: str | None = None  # the name or whole path of the style that it was opened from, or saved to
    speed: float | None = None  # as asked for; what is not is left to the style
    gait: str | None = None


@dataclass(frozen=True)
class SliderRow:
    """One slider of a control: the legs that it sets, and the one that it shows."""

    label: str
    legs: tuple[str, ...]
    shown: str


def origin_of(name: str | Path) -> str:
    return str(Path(name).resolve()) if str(name).lower().endswith((".toml", *MODELS)) else str(name)


class Bench:
    """Edits show at once; `commit` makes all since the last one a single step of the history."""

    def __init__(
        self,
        puppet: Puppet,
        speed: float | None = None,
        gait: str | None = None,
        fps: float = 24,
        frames: int | None = None,
    ) -> None:
        stride = gaits.stride(puppet, speed, gait)
        if not stride.speed:
            why = (
                "needs a speed above 0" if len(gaits.ranges(puppet)) > 1 else f"needs gaits, and {puppet.name} has none"
            )
            raise GambolError(f"the lab {why}")
        self.puppet, self.playhead = puppet, Playhead(fps)
        self.legs = tuple(legs_of(puppet)[leg] for pair in puppet.girdles for leg in pair)  # from front to back
        self.pairs = tuple(dict.fromkeys(map(unsided, self.legs)))
        self.natural = self.cycle = Cycle(stride)
        self.now = Version(speed=speed, gait=gait)
        self.retime(frames, fps)
        self.stored: dict[str | None, Style] = {None: Style()}  # what each origin holds
        self._steps, self._step = [self.now], 0  # the history, and the number of the step last committed
        self._apart = {"sides": False, "pairs": False}
        self._belt = 0.0
        lacking = {name for name, channel in BY_NAME.items() if not chains(puppet, channel)}
        self.controls = {key: control for key, control in CONTROLS.items() if control.group not in lacking}
        self.foremost = [key for key in FOREMOST if key in self.controls][:SHOWN_FIRST]

    @property
    def style(self) -> Style:
        return self.now.style

    @property
    def unsaved(self) -> bool:
        return self.style != self.stored.get(self.now.origin)

    @property
    def phase(self) -> float:
        """Strides played."""
        return self.playhead.phase

    @property
    def belt(self) -> float:
        """Metres that the treadmill has run."""
        return self._belt + self.phase * self.cycle.travel[2]

    @property
    def loop(self) -> gaits.Stride:
        """The stride, played as much faster or slower as makes it last the cycle's frames."""
        own, seconds = self.cycle.stride, self.playhead.frames / self.playhead.fps
        return replace(own, speed=own.length / seconds, seconds=seconds, tempo=own.seconds / seconds)

    @property
    def stem(self) -> str:
        """For the names of files that are made from the cycle."""
        stem = f"{self.puppet.name}-{self.cycle.stride.gait}-{self.style.name}"
        return "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in stem)[:100]

    def retime(self, frames: int | None, fps: float) -> None:
        """Ask for a cycle of so many frames, or with None, of the whole number nearest to the stride's own."""
        if frames is not None and not FEWEST_FRAMES <= frames <= MOST_FRAMES:
            raise GambolError(f"a cycle should have from {FEWEST_FRAMES} to {MOST_FRAMES} frames, not {frames:,}")
        self.asked_frames, self.playhead.fps = frames, fps
        self.playhead.frames = frames or self.cycle.stride.frames(fps)
        self.key_poses: list[KeyPose] = key_poses(self.cycle, self.playhead.frames)

    def jump(self, way: int) -> None:
        """To the next key pose, or with -1 to the one before, round the cycle's end too."""
        head = self.playhead
        apart = min((way * (pose.frame - head.frame) - 1) % head.frames + 1 for pose in self.key_poses)
        head.go_to(head.frame + way * apart)

    def pace(self, speed: float | None, gait: str | None) -> None:
        """A speed alone picks the gait. A style that remembers a pace takes the new one, as an unsaved change."""
        self._show(replace(self.now, speed=speed, gait=gait))
        if self.style.speed is not None:
            self.now = replace(self.now, style=self.paced_style)

    @property
    def paced_style(self) -> Style:
        """The style, remembering the speed and gait that it is shown at."""
        return replace(self.style, speed=round(self.cycle.stride.speed, 3), gait=self.cycle.stride.gait)

    def rows(self, key: str) -> list[SliderRow]:
        """One for all legs while they are linked."""
        on_feet = CONTROLS[key] in STEPS
        sides = ("left", "right") if CONTROLS[key].sided and not self.linked("sides") else ("",)
        pairs = self.pairs if on_feet and not self.linked("pairs") else ("",)
        rows = []
        for pair in pairs:
            for side in sides:
                legs = tuple(leg for leg in self.legs if leg.startswith(side) and pair in ("", unsided(leg)))
                by_fore = on_feet or getattr(BY_NAME.get(CONTROLS[key].group), "by_fore", True)
                shown = next(leg for leg in legs if unsided(leg) == unsided(legs[0 if by_fore else -1]))
                rows.append(SliderRow(f"{side} {pair}".strip(), legs, shown))
        return rows

    def set(self, key: str, value: float, legs: tuple[str, ...] | None = None) -> None:
        """On those legs, or on all."""
        style, chosen = self.style, legs or self.legs
        kept = {at: each for at, each in style.values.items() if at[1] != key}
        own = condensed([key], self.legs, lambda _, leg: value if leg in chosen else style.value(key, leg))
        self._apart = {what: not self.linked(what) for what in self._apart}  # sliders stay apart as their values cross
        self.restyle(replace(style, values=kept | own))

    def linked(self, what: str) -> bool:
        """Whether one slider serves both `sides`, or all `pairs` of legs."""
        return not self._apart[what] and self._evened(what) == self.style

    def link(self, what: str, linked: bool) -> None:
        """Linking gives the right side the left one's values, or every pair of legs those of the front pair."""
        self._apart[what] = not linked
        if linked:
            self.restyle(self._evened(what))

    def restyle(self, style: Style) -> None:
        self._show(replace(self.now, style=style))

    def blend(self, base: Style, other: Style, weight: float) -> None:
        mix = mixed([(base, 1), (other, weight)]).on(self.puppet)
        values = {at: round(value, 4) for at, value in mix.values.items()}
        self.restyle(replace(base, values=values, stretch=mix.stretch, by_gait=mix.by_gait).on(self.puppet))

    def open(self, name: str | Path, as_asked: bool = False) -> None:
        """It goes at the pace that it remembers, unless the speed and gait are to stay `as_asked`."""
        style, origin = files.load(name).on(self.puppet), origin_of(name)
        self.stored[origin] = style
        if as_asked:
            self._start(replace(self.now, style=style, origin=origin))
        elif style.speed is not None or style.gait is not None:
            self._start(Version(style, origin))
        else:
            self._start(self._at_this_pace(style, origin))

    def reset(self) -> None:
        self._start(self._at_this_pace(Style()))

    def randomise(self, seed: int) -> None:
        style = gaits.styles.random(seed).on(self.puppet)
        values = {at: value for at, value in style.values.items() if at[1] in self.controls}
        self._start(self._at_this_pace(replace(style, values=values)))

    def saved_as(self, style: Style, path: Path) -> None:
        self.commit()
        saved = replace(self.now, style=replace(style, name=path.stem), origin=origin_of(path))
        self.now = self._steps[self._step] = saved
        self.stored[self.now.origin] = self.style

    def commit(self) -> None:
        if self.now != self._steps[self._step]:
            self._steps = [*self._steps[: self._step + 1][-UNDOS:], self.now]
            self._step = len(self._steps) - 1

    def forget(self) -> None:
        """Make the present the start of the history."""
        self._steps, self._step = [self.now], 0

    @property
    def can_undo(self) -> bool:
        return self._step > 0 or self.now != self._steps[0]

    @property
    def can_redo(self) -> bool:
        return self._step + 1 < len(self._steps) and self.now == self._steps[self._step]

    def undo(self) -> None:
        self._go(-1)

    def redo(self) -> None:
        self._go(1)

    def _go(self, by: int) -> None:
        self.commit()
        self._step = min(max(self._step + by, 0), len(self._steps) - 1)
        self._show(self._steps[self._step])

    def _start(self, version: Version) -> None:
        self.commit()
        self._apart = dict.fromkeys(self._apart, False)
        self._show(version)
        self.commit()

    def _at_this_pace(self, style: Style, origin: str | None = None) -> Version:
        """A speed that nobody chose is left free, so that a style such as `extended` may change it."""
        stride, is_chosen = self.cycle.stride, self.now.speed is not None or self.style.speed is not None
        return Version(style, origin, stride.speed if is_chosen else None, stride.gait)

    def _evened(self, what: str) -> Style:
        def value(key: str, leg: str) -> float:
            if what == "sides":
                return self.style.value(key, other_side(leg) if leg.startswith("right") else leg)
            front = f"{leg.partition('_')[0]}_{self.pairs[0]}".strip("_")
            return self.style.value(key, front if CONTROLS[key] in STEPS else leg)

        return replace(self.style, values=condensed(self.style.keys, self.legs, value))

    def _show(self, version: Version) -> None:
        """The puppet goes on from the same point of its stride."""
        belt = self.belt
        natural = gaits.stride(self.puppet, *paced(self.puppet, version.speed, version.gait, version.style))
        if not natural.speed:  # a style may remember standing, which has no cycle
            natural = gaits.stride(self.puppet)
        if (natural.speed, natural.gait) != (self.natural.stride.speed, self.natural.stride.gait):
            self.natural = Cycle(natural)
        self.cycle = Cycle(gaits.stride(self.puppet, natural.speed, natural.gait, style=version.style))
        self.now = version
        self.retime(self.asked_frames, self.playhead.fps)
        self._belt += belt - self.belt
