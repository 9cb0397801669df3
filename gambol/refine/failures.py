"""Explaining why a sketch is physically impossible: from estimates before solving, and from residuals after it."""

from __future__ import annotations

import numpy as np

from gambol.refine.footing import Anchor, Support, support
from gambol.refine.sketch import Sketch
from gambol.refine.stages import Impossible, MotionStage, stage_at
from puppets.dynamics.rows import Rows
from puppets.dynamics.solver import Solution
from puppets.skeleton import GRAVITY
from puppets.sketching import Settings

STROKE = 0.45  # sizes over which legs can push
SHORTFALL = 0.55  # sizes by which a flight may be lower than it was drawn
LUNGE = 1.0  # sizes of a jump's length that the legs can span
NEAR = 0.1  # sizes by which it may end short of its sketch
TUCKED = 0.4  # of the inertia at rest
TWISTED = 0.8  # radians of a turn that the body can make on the ground
# For each rule, the residual that fails a sketch, in multiples of the rule's tolerance (its give).
ALLOWED = {
    "reach": 2.0,
    "floor": 6.0,
    "fence": 30.0,
    "limit": 5.0,
    "fall": 1.5,
    "spin": 3.0,
    "friction": 5.0,
    "strength": 8.0,
    "balance": 4.0,
    "twist": 4.0,
    "grip": 5.0,
}


def foresee(sketch: Sketch, stages: list[MotionStage], holds: list[Anchor], resting: tuple[bool, bool]) -> None:
    """Refuse at once a flight that no push could give."""
    for stage in stages:
        if stage.kind == "flight":
            leaving, meeting = (support(sketch, holds, node) for node in (stage.first, stage.last))
            # A figure that runs, glides or swings into a flight brings its speed along the ground with it.
            moved = any(hold.slides or 1 < hold.first <= stage.first for hold in holds)
            if why := _too_much(sketch, stage, leaving, meeting, moved or not resting[0]):
                raise Impossible(sketch, stage, why)
    on_soles = all(hold.level is not None for hold in holds)
    if len(stages) > 1 and all(resting) and on_soles and (why := _too_slippery(sketch)):
        raise Impossible(sketch, stages[0], why)


def _too_slippery(sketch: Sketch) -> str:
    """Why friction cannot carry it so far from rest to rest, or "". The solver would not converge on such a sketch.

    Along the ground the centre of mass gains speed by at most μ (g + ÿ), so in half of the time it goes at most
    μ (g t² / 2 + its rise); and likewise as it stops.
    """
    settings, size, seconds = sketch.settings, sketch.body.size, sketch.seconds
    friction, heights = max(settings.friction, settings.glide or 0), sketch.rows[:, 1]
    rises = 2 * heights.max() - heights[0] - heights[-1] + size
    most = friction * (GRAVITY * seconds**2 / 4 + rises)
    far = float(np.hypot(*(sketch.rows[-2] - sketch.rows[1])[[0, 2]]))
    if far <= most + NEAR * size:
        return ""
    return (
        f"the feet would slip: a friction of {friction:g} lets it go {most:.2f} m in {seconds:.2f} s, not {far:.2f} m;"
        " go less far, or raise the friction"
    )


def _too_much(
    sketch: Sketch, stage: MotionStage, leaving: Support | None, meeting: Support | None, run_up: bool
) -> str:
    """Why the legs cannot give or absorb this flight, or "" if they can."""
    size, most, seconds = sketch.body.size, sketch.settings.strength, stage.end - stage.start
    fastest = (2 * (most - 1) * GRAVITY * STROKE * size) ** 0.5
    legs = f"legs that bear {most:g} body weights manage {fastest:.1f}"
    drawn = sketch.rows[stage.first : stage.last + 1]
    change = drawn[-1] - drawn[0]
    up = change[1] / seconds + GRAVITY * seconds / 2
    if leaving is None and meeting is None:
        clock = sketch.step * np.arange(len(drawn))
        falls = np.abs(drawn[:, 1] - drawn[0, 1] - up * clock + GRAVITY * clock**2 / 2).max() < 0.2 * size
        return "" if falls else "nothing holds the figure up, and it does not fall; put its feet on the ground"
    for under, speed, what in ((leaving, up, "take-off"), (meeting, GRAVITY * seconds - up, "landing")):
        if (under is None or not under.grips) and speed > fastest * (1 if what == "take-off" else 1.2):
            if abs(change[1]) > 0.3 * size:
                way = f"a {'climb' if change[1] > 0 else 'drop'} of {abs(change[1]):.2f} m in {seconds:.2f} s"
                return f"{way} needs a {what} at {speed:.1f} m/s, and {legs}; make it smaller"
            mend = f"keep a flight under {2 * fastest / GRAVITY:.2f} s"
            return f"{seconds:.2f} s in the air need a {what} at {speed:.1f} m/s, and {legs}; {mend}"
    top, reached = drawn[:, 1].max() - drawn[0, 1], max(up, 0) ** 2 / (2 * GRAVITY)
    if top > reached * 1.5 + SHORTFALL * size:
        needed = (2 * top / GRAVITY) ** 0.5 + (2 * (top - change[1]) / GRAVITY) ** 0.5
        return (
            f"it rises {top:.2f} m, but gravity lets a flight of {seconds:.2f} s rise only {reached:.2f} m;"
            f" lower it, or give it {needed:.2f} s"
        )
    if leaving is None or meeting is None or leaving.grips:
        return ""
    # The least energy of the flight, as a speed: the legs reach out at both ends, and a somersault is tucked.
    far = float(np.hypot(*(meeting.middle - leaving.middle)[::2]))
    along = max(min(far - LUNGE * size, np.hypot(change[0], change[2])), 0) / seconds * (0.3 if run_up else 1)
    inertias = sketch.body.inertias[3:6] * size**2 * [1, TUCKED, TUCKED]
    turning = float(inertias @ np.square(np.maximum(np.abs(change[3:6]) - TWISTED, 0) / seconds)) ** 0.5
    if (speed := float(np.linalg.norm([max(up, 0), along, turning]))) <= fastest:
        return ""
    if turning > along:
        turn = np.degrees(np.abs(change[3:6]).max())
        energy = f"the energy of a take-off at {speed:.1f} m/s"
        return f"a turn of {turn:.0f}° in {seconds:.2f} s takes {energy}, and {legs}; turn less"
    return f"{far:.2f} m in {seconds:.2f} s need a take-off at {speed:.1f} m/s, and {legs}; jump less far"


def judge(sketch: Sketch, stages: list[MotionStage], rows: Rows, solution: Solution) -> None:
    """Refuse a solution that breaks a rule. One cause strains many rules, so the message names the worst."""
    allowed = np.full(len(rows.rules), np.inf)
    for rule, gives in ALLOWED.items():
        allowed[rows.rules == rule] = gives
    excess = np.nan_to_num(solution.misses / allowed, nan=np.inf)
    if excess.max() <= 1:
        return
    # A residual in flight is caused by the take-off, so prefer to blame a rule on the ground.
    blame = excess * np.where(np.isin(rows.rules, ("fall", "spin")), 0.02, 1)
    if (excess[rows.rules == "fence"] > 1).any():  # all else gives way in the attempt to clear it
        blame *= rows.rules == "fence"
    worst = int(blame.argmax())
    rule, node = str(rows.rules[worst]), int(rows.nodes[worst])
    stage = stage_at(stages, node)
    raise Impossible(sketch, stage, f"at {max(sketch.times[node], 0):.2f} s {_why(sketch, stages, stage, node, rule)}")


def _why(sketch: Sketch, stages: list[MotionStage], stage: MotionStage, node: int, rule: str) -> str:
    settings = sketch.settings
    flights = [each for each in stages if each.kind == "flight"]
    jump, mend = "", "move less, or more slowly"
    if flights:
        flight = min(flights, key=lambda each: max(each.first - node, node - each.last))
        travel = sketch.rows[flight.last] - sketch.rows[flight.first]
        seconds, far, turn = flight.end - flight.start, np.hypot(travel[0], travel[2]), np.abs(travel[3:6]).max()
        turning = f" and {np.degrees(turn):.0f}°" if turn > 1 else ""
        jump = f" for a flight of {far:.2f} m{turning} in {seconds:.2f} s"
        mend = "make the jump smaller, or give it more time on the ground"
    for name in ("friction", "strength"):  # the body contorts itself before either gives way
        if (value := getattr(settings, name)) < getattr(Settings(), name) and rule != name:
            mend += f", or raise its {name} of {value:g}"
    return {
        "reach": f"the limbs cannot reach where they are held{jump}; {mend}",
        "floor": f"the body cannot keep out of the ground{jump}; give it more time in the air",
        "fence": f"it does not clear the fence{jump}; lower the fence, or give it more time in the air",
        "limit": f"a joint would pass its limit{jump}; {mend}",
        "fall": f"the flight cannot be ballistic{jump}; {mend}",
        "spin": f"the push cannot give the spin that is needed{jump}; turn less, or tuck",
        "friction": f"the feet would slip or pull, past a friction of {settings.friction:g},{jump}; {mend}",
        "strength": f"it needs more than the strength of {settings.strength:g} body weights{jump}; {mend}",
        "balance": f"the figure would topple, as the ground would have to push from outside the feet{jump}; {mend}",
        "twist": f"the feet would spin on the ground{jump}; turn less, or give it more time",
        "grip": f"the grip would have to turn the body{jump}; time the swing as a pendulum's",
    }[rule].replace(",;", ";")
