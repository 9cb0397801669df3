"""Choosing how many pixels to draw, so that a slow machine keeps its frame rate."""

from __future__ import annotations

from statistics import median

STEPS = (1.0, 0.8, 0.65, 0.5)  # of the window's width and height
BUDGET = 0.028  # seconds of work in a frame; the rest of a thirtieth is for handing it to the display
SPARE = 0.85  # of the budget: a finer step is taken if its frames should take less than this
WORTH = 0.125  # of a frame's work: if less goes on waiting for pixels, fewer of them would not help
FRAMES, SECONDS = 5, 0.3  # a judgement rests on at least so many frames, and so much work
PATIENCE = (1.0, 64.0)  # seconds of work with time to spare before a finer step is tried: at first, and at most
HELD = 10.0  # seconds of work after which a finer step has proved itself


class Resolution:
    """Tell it what each frame cost, and draw the next at `scale`."""

    def __init__(self) -> None:
        self._step = 0
        self._frames: list[tuple[float, float]] = []  # since the last judgement
        self._spare, self._patience = 0.0, PATIENCE[0]  # seconds for which there has been time to spare, and must be
        self._trial = 0.0  # seconds until the last finer step has proved itself

    @property
    def scale(self) -> float:
        return STEPS[self._step]

    def record(self, work: float, pixels: float) -> None:
        """A frame took `work` seconds, without the wait for the display; `pixels` of them waiting for the scene."""
        self._frames.append((work, pixels))
        works, waits = zip(*self._frames, strict=True)
        if len(works) >= FRAMES and sum(works) >= SECONDS:
            self._frames = []
            self._judge(median(works), median(waits), len(works))  # a median takes no notice of a hitch

    def _judge(self, work: float, pixels: float, frames: int) -> None:
        self._spare = self._spare + work * frames if self._affords_finer(work, pixels) else 0.0
        if work > BUDGET and pixels > WORTH * work and self._step < len(STEPS) - 1:
            # Each finer step that has to be taken back makes the next wait longer, so the picture does not pump.
            self._patience = min(4 * self._patience, PATIENCE[1]) if self._trial > 0 else PATIENCE[0]
            self._step, self._trial = self._step + 1, 0.0
        elif self._spare >= self._patience:
            self._step, self._spare, self._trial = self._step - 1, 0.0, HELD
        else:
            self._trial -= work * frames

    def _affords_finer(self, work: float, pixels: float) -> bool:
        """Whether the next finer step would be fast enough, or would be slow for some other reason than its pixels."""
        if self._step == 0:
            return False
        finer = pixels * (STEPS[self._step - 1] / self.scale) ** 2
        return work - pixels + finer < SPARE * BUDGET or finer < WORTH / 2 * work
