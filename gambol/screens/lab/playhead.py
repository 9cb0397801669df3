"""Time in the lab, which is always a whole frame over the frame rate."""

from __future__ import annotations

from dataclasses import dataclass

RATES = (12, 15, 24, 25, 30, 60)
LAST_FRAME = 999_999  # either way
LONGEST_WAIT = 0.5  # seconds; after a stall, play goes on from near where it was


@dataclass
class Playhead:
    fps: float = 24
    playing: bool = True
    clock: float = 0.0  # seconds; the frame shown is the nearest to it

    @property
    def frame(self) -> int:
        return round(self.clock * self.fps)

    @property
    def time(self) -> float:
        return self.frame / self.fps

    def advance(self, elapsed: float) -> None:
        self.clock += min(elapsed, LONGEST_WAIT) * self.playing

    def go_to(self, frame: float) -> None:
        """And stop there."""
        self.clock, self.playing = round(min(max(frame, -LAST_FRAME), LAST_FRAME)) / self.fps, False
