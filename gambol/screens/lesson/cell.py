"""A lesson as the output of a notebook's cell. Someone is waiting, so it records no more than was asked for."""

from __future__ import annotations

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from gambol.screens.lesson import inlining, saving
from gambol.screens.player import FRAME
from gambol.stage.export import ALL
from gambol.stage.sources import open_what
from puppets import GambolError, Pose, checks
from puppets.text import printable

USUAL_SECONDS = 30  # that are recorded at most, unless more are asked for
STYLE = "display: block; width: 100%; max-width: 960px; height: 440px; border: 0"
UNTRUSTED = "Trust this notebook, or run the cell again, to see it play."  # where the iframe's tags are taken out


def outputs(
    what: Any,
    seconds: float | None = None,
    equal_size: bool | None = None,
    beside_sketch: bool = False,
    **settings: Any,
) -> dict[str, str]:
    """`what` as a page and as plain text, by their MIME types. The keywords are those of `viewer.show`."""
    if seconds is not None:
        seconds = checks.number(seconds, "seconds", "a number above 0", low=np.finfo(float).tiny)
    rows = what.root.shape[:-1] if isinstance(what, Pose) else ()
    if len(rows) > 1:
        what = what.pick(tuple(np.indices(rows).reshape(len(rows), -1)))
    notes = [f"Each of its {len(what.root):,} rows is a frame."] if np.prod(rows) > 1 else []
    plan, whole = _plan(what, seconds, beside_sketch, settings)
    if plan.seconds < whole:
        notes.append(f"These are the first {plan.seconds:g} s of {whole:.4g}. For more, give viewer.show seconds=.")
    # Rows may be the members of a herd, which would flicker if they were played.
    plan = replace(plan, equal_size=equal_size, paused=bool(rows) or plan.seconds < 1.5 * FRAME)
    page = inlining.framed(title := plan.source.title, saving.lesson({title: plan}, "cell"))
    attributes = f'title="{escape(title)}" sandbox="allow-scripts" style="{STYLE}" srcdoc="{escape(page)}"'
    return {
        "text/html": "".join([f"<iframe {attributes}>{UNTRUSTED}</iframe>", *map(line, notes)]),
        "text/plain": f"{printable(title)}: it plays where the notebook is shown as HTML",
    }


def line(text: str) -> str:
    """In a `pre`, where a notebook does not read what lies between dollar signs as mathematics."""
    return f'<pre style="white-space: pre-wrap">{escape(printable(text))}</pre>'


def _plan(
    what: Any, seconds: float | None, beside_sketch: bool, settings: dict[str, Any]
) -> tuple[saving.RecordingPlan, float]:
    """What to record; and the seconds that there are, where they may have been cut short unasked, or else 0."""
    if str(settings.get("gait")).lower() == ALL:
        return saving.plan(what, seconds, **settings), 0
    subject = open_what(what, **settings)
    if any(lane.clip and not np.isfinite(lane.clip.poses.positions).all() for lane in subject.lanes or [subject]):
        raise GambolError("a joint's place is NaN or infinite")
    subject.warn()
    if beside_sketch:
        from gambol.refine.showing import Showing

        source: Any = Showing(subject.refined(), compare=True)
    else:
        source = subject.source()
    if subject.is_steady and seconds is None:
        return saving.RecordingPlan(source, saving.TIMELINE, subject.lanes or [subject], switches_gait=False), 0
    most = min(USUAL_SECONDS, saving.most_seconds(source.at(0.0)))
    whole = 0 if seconds else subject.length(source, max(most, source.seconds))
    seconds = seconds or min(whole, most)
    saving.refuse_too_much(source.at(0.0), seconds)
    is_staged = all(lane.show or lane.puppet for lane in subject.lanes or [subject])  # a clip's every frame counts
    return saving.RecordingPlan(source, seconds, sparse=is_staged), whole
