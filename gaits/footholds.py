"""What an animal makes of the ground, from its heights alone: where to tread, how high to step, and how fast to go.

Places are complex, z + ix, and so is a gradient, which points uphill.
Lengths among the tuning numbers are in hip heights.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gaits.root_motion import FREE_CHOICE, Orders
from gaits.state import ARCH, Carriage, Foothold, State, arches, places_of, rise, swing_path, uphill_shift
from gaits.table import SAMPLES, GaitTable, LegChannel, Mix
from gaits.terrain import MAX_SLOPE, Ground
from puppets.rotations import Array, has_any, phasor

CROSS = np.array([0, 1, -1, 1j, -1j])  # the middle, ahead, behind, left and right
COMPASS = phasor(np.arange(8) * np.pi / 4)

# A foothold costs the square of how far it is from the wished place, and more for the ground on rings round its sole.
SHIFTS = np.r_[  # that are tried: finely along the way, as a stair's tread has little to spare, and coarsely across it
    0.015 * np.arange(-20, 21), (0.06 * np.arange(-5, 6) + 0.04j * np.array([[-2], [-1], [1], [2], [4]])).ravel()
]
FAR = 0.25  # beyond this, a shift's cost grows as its fourth power
SIDEWAYS = 2.0  # a shift across the way counts this many times as far
RINGS = np.array([0.012, 0.045, 0.12, 0.22])  # how far each is from the sole
RISE_COSTS = np.array([30.0, 2.0, 0.5, 0.3])  # of ground that stands above the sole's plane there
DROP_COSTS = np.array([2.0, 0.1, 0.0, 0.0])  # and of ground that falls below it
UNDULATION = 0.1  # of a ring's distance: so much rise or drop costs nothing
STEEPEST = 0.45  # rise per metre: a sole lies no steeper
DESCENT_COST = 2.0  # of stretching ahead, times how far down the foot also goes
CHANGE_COST = 4.0  # of the square of how far a foot in the air changes its aim
SHORTEST_STANCE = 0.75  # the least share of its stance that a foot keeps when it is set back
UNMOVED = 0.0003  # a foot whose wished place has moved less keeps its foothold

# Where a step is sounded, to see if it is smooth: weights of its start, its length and its half width.
# There are five lines across, as a parabola would fit an edge that runs along between any three.
ACROSS = np.resize([0, 1, 0, -0.5, 0, -1, 0, 0.5], 26)
SOUNDED = np.array([np.ones(30), [0, 0, 1, 1, *np.linspace(0, 1, 26)], [1, -1, 1, -1, *ACROSS]])
# The polynomial that is fitted to those heights: each term's powers of the way along and the way across.
POWERS = np.array([(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (1, 1), (2, 1), (0, 2), (1, 2)])
TERMS = (2 * SOUNDED[1] - 1) ** POWERS[:, :1] * SOUNDED[2] ** POWERS[:, 1:]
FIT = np.linalg.pinv(TERMS)  # from the heights to the terms' coefficients
MISFIT = 0.0005  # ground is smooth if no height is further from the fit
GENTLE = 0.25  # and if, over half the sounded length, it curves away from its tangent by less than this
NEARBY = 0.08  # a step that was smooth is not sounded again until its end has moved so far
SWING_STRIDE = 4  # a swing is checked at every so many of its table's samples
BERTH = 0.01  # kept clear round a swinging sole
DRAWN = 0.5  # and of the way that a foot is drawn towards its hip, which may be ahead of it or behind
TRUSTED = 0.7  # of the height of a swing's keyed path, counted towards clearing the ground
HEADROOM = 1.05  # a foot rises by this many times the height of what is in its way
HIGHEST_ARCH = 1.25

SIGHT = 0.5 * np.arange(-4, 44)  # where along its way an animal looks for edges
LOOK_EVERY = 6  # plans
ROUGH_SPEED = 0.36  # the speed over an edge, in √(g·h), times the root of the edge's height
STAIR_GRADE, STAIR_SPEED = 0.38, 0.025  # the gradient from which it slows; and its speed times any more gradient
SLOWEST = 0.12  # in √(g·h): no ground slows it further
SMOOTH = 0.003  # a lower edge is none
BRAKING = 2.0  # m/s² that it counts on, to be slow enough by the edge
REACTING = 3  # of its response: the time before it brakes that hard
SLOPE_FOOTING = 1.65  # the share of its grip for turning that is lost for each unit of gradient
ROUGH_FOOTING, ROUGH = 0.6, 0.03  # and the share that is left among edges of that height


def _gradient(heights: Array, ahead: Array | float, aside: Array | float) -> Array:
    """From `heights` (..., 5) on a `CROSS` with arms of these lengths, in its frame.

    Each slope is held to twice that of its gentler half (van Leer's limiter), so an edge gives none.
    """
    first, second = heights[..., 1::2] - heights[..., :1], heights[..., :1] - heights[..., 2::2]
    most = 2 * np.minimum(np.abs(first), np.abs(second))
    slopes = np.minimum(np.maximum((first + second) / 2, -most), most)
    return slopes[..., 0] / ahead + 1j * slopes[..., 1] / aside


def _foothold(place: Array, y: Array, yaw: Array, gradient: Array) -> Array:
    """(foot, Foothold), with no arches, for soles that lie on a `gradient` in their own frames."""
    holds = np.zeros((len(yaw), len(Foothold)), order="F")
    for column, value in enumerate([place.imag, y, place.real, yaw]):
        holds[:, column] = value
    if has_any(gradient):
        holds[:, Foothold.PITCH] = pitch = -np.arctan(gradient.real)
        holds[:, Foothold.ROLL] = np.arctan(gradient.imag * np.cos(pitch))
    return holds


class Surveyor:
    """Reads the ground for a herd. Each member is `size` times its puppet, and finds the ground that much smaller."""

    def __init__(self, table: GaitTable, ground: Ground, size: Array) -> None:
        self.table, self.ground, self.size = table, ground, size
        self._is_flat = type(ground) is Ground  # and so need not be looked at
        feet = len(size), len(table.anatomy.sides)
        self.shifts = np.zeros(feet, complex)  # from each foot's wished place to its latest foothold
        self._print_shifts = self.shifts.copy()  # and to the one that it stands on, or is about to
        self.speed_limit = np.full(len(size), np.inf)
        self.footing = np.ones(len(size))  # the share of its grip with which each dares to turn
        self._plans, self._here = 0, np.zeros(len(size), complex)  # where each looks from
        self._sounded = np.full(feet, np.nan, complex)  # where each step was to end when it was found smooth
        self._crests = np.zeros(feet)  # and how far the ground stands above the middle of its chord
        half = table.anatomy.soles.half_length
        self._tripods = np.column_stack([half, -half, 1j * half])  # toe, heel and side, from the middle of each sole

    def heights(self, places: Array, actors: Array | slice = slice(None)) -> Array:
        """The ground at `places` (actor, ...)."""
        size = self.size[actors].reshape(-1, *[1] * (places.ndim - 1))
        here = self._here[actors].reshape(size.shape)
        return self.ground.seen_from(here, places.imag * size, places.real * size) / size

    def gradient(self, state: State) -> Array:
        """(actor,): the lie of the land under each body, without its edges."""
        if self._is_flat:
            return np.zeros(len(state.place), complex)
        arm = max(self.table.anatomy.wheelbase, self.table.height) / 2
        heights = self.heights(state.place[:, None] + arm * CROSS)
        return _gradient(heights, arm, arm) if has_any(heights) else 0 * state.place

    def heeded(self, state: State, orders: Orders) -> Orders:
        """The `orders`, slowed for the ground ahead. A gait that cannot go so slowly is given up meanwhile."""
        if self._is_flat:
            return orders
        self._here = state.place * self.size
        if not self._plans % LOOK_EVERY:
            self.look_ahead(state)
        self._plans += 1
        limit = self.speed_limit
        if (np.abs(orders.speed) <= limit).all():
            return orders
        gait = np.where(limit < self.table.slowest[orders.gait], FREE_CHOICE, orders.gait)
        return replace(orders, speed=np.clip(orders.speed, -limit, limit), gait=gait)

    def look_ahead(self, state: State) -> None:
        """Set `speed_limit` and `footing` by the edges along each side's track."""
        table, height = self.table, self.table.height
        way = phasor(state.heading) * np.where(state.speed < -1e-3, -1, 1)
        tracks = height * SIGHT + 1j * table.anatomy.soles.middles[:, 0].max() * np.array([[1], [-1]])
        heights = self.heights(state.place[:, None, None] + way[:, None, None] * tracks) / height
        if not has_any(heights):
            self.speed_limit, self.footing = np.full(len(way), np.inf), np.ones(len(way))
            return
        # A third difference is blind to slopes and hills, and is twice the height of an edge.
        edges = np.abs(np.diff(heights, 3)).max(axis=1) / 2
        # What is steeper than any slope is a staircase, and wants short steps.
        grades = np.abs(heights[..., 3:] - heights[..., :-3]).max(axis=1) / (SIGHT[3] - SIGHT[0])
        on_edges = ROUGH_SPEED / np.sqrt(np.maximum(edges - SMOOTH, 1e-12))
        on_stairs = STAIR_SPEED / np.maximum(grades - STAIR_GRADE, 1e-12)
        there = np.maximum(np.minimum(on_edges, on_stairs), SLOWEST) * height / table.beat
        room = np.maximum(height * SIGHT[:-3] - np.abs(state.speed)[:, None] * REACTING * table.response, 0)
        self.speed_limit = np.sqrt((there * there + 2 * BRAKING * room).min(axis=1))
        among_edges = (edges * (room == 0)).max(axis=1) > ROUGH
        steepness = np.minimum(np.abs(self.gradient(state)), np.tan(np.radians(MAX_SLOPE)))
        self.footing = np.minimum(1 - SLOPE_FOOTING * steepness, np.where(among_edges, ROUGH_FOOTING, 1))

    def set_down(self, state: State, mix: Mix) -> None:
        """Put the footholds of a `state` that was made for level ground on this one."""
        feet, forward = np.nonzero(np.ones(self.shifts.shape, bool)), phasor(state.heading)
        self._here, state.carriage = state.place * self.size, state.carriage.copy(order="F")
        state.carriage[:, Carriage.SLOPE] = rise(self.gradient(state), forward)
        none, shift = np.zeros(len(feet[0])), forward[:, None] * uphill_shift(self.table, state)
        for holds in state.targets, state.prints:
            wished = (places_of(holds) + shift)[feet]
            holds[feet] = self._footholds(feet, wished, holds[feet][:, Foothold.YAW], none, none, wished)
        self._print_shifts = self.shifts.copy()
        state.targets[..., ARCH][feet] = self._arches(mix, feet, state.prints[feet], state.targets[feet])

    def lay_again(self, state: State, mix: Mix, who: Array) -> None:
        """Put the footholds of the actors `who`, which have been carried here from elsewhere, on the ground."""
        feet = np.nonzero(np.broadcast_to(who[:, None], self.shifts.shape))
        self._here, none = state.place * self.size, np.zeros(len(feet[0]))
        for holds in state.prints, state.targets:
            self._print_shifts[feet], wished = self.shifts[feet], places_of(holds)[feet]
            holds[feet] = self._footholds(feet, wished, holds[feet][:, Foothold.YAW], none, none, wished)
        state.targets[..., ARCH][feet] = self._arches(mix, feet, state.prints[feet], state.targets[feet])
        self._sounded[feet] = np.nan
        self.look_ahead(state)

    def aim(
        self, state: State, mix: Mix, aims: Array, place: Array, yaw: Array, room: Array, due: Array, flying: Array
    ) -> Array:
        """(actor, leg, Foothold): `aims`, with the feet that are `due` aimed anew at footholds near `place`.

        A foot may be put `room` nearer its opposite. One that is `flying` does not lightly change its tread.
        """
        moved = np.abs(place + self.shifts - places_of(aims)) / self.table.height
        self._sounded[~due] = np.nan
        due = due & (moved + np.abs(yaw - aims[..., Foothold.YAW]) > UNMOVED)
        if not has_any(due):
            return aims
        if self._is_flat:
            aims = aims.copy(order="F")
            for column, wished in (Foothold.X, place.imag), (Foothold.Z, place.real), (Foothold.YAW, yaw):
                np.copyto(aims[..., column], wished, where=due)
            return aims
        # Over smooth ground the search would only find the wished place.
        smooth, before, aims = self._sound(state, place, due), aims, aims.copy(order="F")
        feet = np.nonzero(smooth)
        if len(feet[0]):
            holds = self._laid(state, feet, place[feet], yaw[feet])
            holds[:, ARCH] = np.maximum(holds[:, ARCH], before[..., ARCH][feet] * flying[feet][:, None])
            aims[feet], self.shifts[feet] = holds, 0
        feet = np.nonzero(due & ~smooth)
        if len(feet[0]):
            before, flying = before[feet], flying[feet]
            holds = self._footholds(feet, place[feet], yaw[feet], room[feet], flying, places_of(before))
            # A foot in the air has yet to leave its old path, so it keeps that one's arches too.
            needed = self._arches(mix, feet, state.prints[feet], holds)
            holds[:, ARCH] = np.maximum(needed, before[:, ARCH] * flying[:, None])
            aims[feet] = holds
        return aims

    def aim_none(self) -> None:
        """In place of `aim`, when no foot is due."""
        self._sounded.fill(np.nan)

    def hurry(self, state: State, hz: Array, duty: Array) -> Array | float:
        """Each foot's rate of cycling, against the gait's. One that an edge has set back lifts sooner.

        It gains that time in mid-stance. At either end the leg moves fast, and a change of rate would jolt it.
        """
        if not (has_any(self.shifts) or has_any(self._print_shifts)):
            return 1.0
        stance = np.minimum(state.cycles / duty, 1)
        np.copyto(self._print_shifts, self.shifts, where=stance == 1)
        setback = -rise(self._print_shifts, (phasor(state.heading) * np.sign(state.speed))[:, None])
        sweep = duty * (np.abs(state.speed) / hz)[:, None] + RINGS[-1] * self.table.height
        return 1 / (1 - np.clip(setback / sweep, 0, 1 - SHORTEST_STANCE) * 6 * stance * (1 - stance))

    def _sound(self, state: State, place: Array, due: Array) -> Array:
        """(actor, leg): which of the feet that are `due` find smooth ground all the way to `place`, and round it."""
        height = self.table.height
        smooth = due & (np.abs(place - self._sounded) < NEARBY * height)
        actors, legs = feet = np.nonzero(due & ~smooth)
        if not len(actors):
            return smooth
        start = places_of(state.prints)[feet]
        step = place[feet] - start
        beyond = (RINGS[-1] * height + self.table.anatomy.soles.half_length[legs]) * phasor(np.angle(step))
        aside = 1j * beyond + step * 1j * np.abs(state.turn_rate[actors]) * self.table.beat / 4  # a curve bulges
        heights = self.heights(np.column_stack([start - beyond, step + 2 * beyond, aside]) @ SOUNDED, actors)
        heights = heights - state.prints[..., Foothold.Y][feet][:, None]
        smooth[feet], self._crests[feet] = True, 0
        if has_any(heights):
            fit, length = heights @ FIT, np.abs(step + 2 * beyond)
            curved = np.abs(fit[:, POWERS.sum(axis=1) > 1]).sum(axis=1) > GENTLE * height
            steep = np.hypot(2 * fit[:, 1] / length, fit[:, 5] / np.abs(aside)) > STEEPEST
            smooth[feet] = ~curved & ~steep & (np.abs(heights - fit @ TERMS).max(axis=1) < MISFIT * height)
            self._crests[feet] = -fit[:, 2] * (np.abs(step) / length) ** 2
        self._sounded[feet] = np.where(smooth[feet], place[feet], np.nan)
        return smooth

    def _laid(self, state: State, feet: tuple[Array, ...], place: Array, yaw: Array) -> Array:
        """(foot, Foothold): each of `feet` laid on smooth ground at `place`, and arched over any rise on the way."""
        actors, tripods, forward = feet[0], self._tripods[feet[1]], phasor(yaw)
        toe, heel, side = self.heights(place[:, None] + forward[:, None] * tripods, actors).T
        y = (toe + heel) / 2
        gradient = (toe - y + 1j * (side - y)) / tripods[:, 0].real
        holds, crests = _foothold(place, y, yaw, gradient), self._crests[feet]
        if has_any(gradient):  # on a curve the swing bulges from its chord, perhaps uphill
            start = state.prints[feet]
            bulge = -1j * (place - places_of(start)) * (yaw - start[:, Foothold.YAW]) / 8
            crests = crests + rise(gradient * forward, bulge)
        holds[:, ARCH] = 2 * np.maximum(crests, 0)[:, None]  # the arches add up to a half in mid-swing
        return holds

    def _footholds(
        self,
        feet: tuple[Array, ...],
        wished: Array,
        yaw: Array,
        room: Array,
        flying: Array,
        before: Array,
    ) -> Array:
        """(foot, Foothold): the cheapest foothold for each of `feet`, which are actors' and legs' numbers."""
        (actors, legs), height, forward = feet, self.table.height, phasor(yaw)
        shifts = np.zeros_like(wished)
        y, gradient, cost = (each[:, 0] for each in self._try(actors, legs, wished[:, None], forward))
        rough = np.flatnonzero(cost)
        if len(rough):
            # Shifts are ahead and outward. In the air, that of the last aim is tried too.
            sides = self.table.anatomy.sides[legs[rough], None]
            last = ((before - wished) / forward / height * flying)[rough, None]
            tried = np.hstack([SHIFTS.real + 1j * sides * SHIFTS.imag, last])
            ways = height * tried * forward[rough, None]
            ys, gradients, costs = self._try(actors[rough], legs[rough], wished[rough, None] + ways, forward[rough])
            squares = tried.real**2 + (SIDEWAYS * tried.imag) ** 2
            costs += squares * np.maximum(squares / FAR**2, 1)
            costs += (
                DESCENT_COST * np.maximum(ys.max(axis=1, keepdims=True) - ys, 0) / height * np.maximum(tried.real, 0)
            )
            costs += CHANGE_COST * flying[rough, None] * np.abs(tried - last) ** 2
            costs += RISE_COSTS[0] * np.maximum(-sides * tried.imag - room[rough, None] / height, 0)
            best = np.arange(len(rough)), costs.argmin(axis=1)
            shifts[rough], y[rough], gradient[rough] = ways[best], ys[best], gradients[best]
        self.shifts[feet] = shifts
        return _foothold(wished + shifts, y, yaw, gradient)

    def _try(self, actors: Array, legs: Array, places: Array, forward: Array) -> tuple[Array, Array, Array]:
        """For soles at `places` (foot, try): each one's height, its gradient in its own frame, and its cost."""
        height, half = self.table.height, self.table.anatomy.soles.half_length[:, None]
        cross = half * CROSS.real + 1j * height * RINGS[0] * CROSS.imag
        rings = half * np.tile(np.rint(COMPASS.real), len(RINGS)) + height * np.outer(RINGS, COMPASS).ravel()
        probes = np.hstack([cross, rings])[legs, None]
        probes = probes * self.table.anatomy.soles.pointing[legs, None, None]
        heights = self.heights(places[..., None] + forward[:, None, None] * probes, actors)
        gradient = _gradient(heights[..., : len(CROSS)], half[legs], height * RINGS[0])
        gradient *= self.table.anatomy.soles.pointing[legs, None] * STEEPEST / np.maximum(np.abs(gradient), STEEPEST)
        heights = heights - rise(gradient[..., None], probes)
        y = heights[..., :3].max(axis=-1)  # a sole rests on the highest ground under it
        above = (heights[..., len(CROSS) :] - y[..., None]).reshape(*y.shape, len(RINGS), -1) / height
        rises, drops = (np.maximum(each - UNDULATION * RINGS, 0) for each in (above.max(axis=-1), -above.min(axis=-1)))
        return y, gradient, rises @ RISE_COSTS + drops @ DROP_COSTS

    def _arches(self, mix: Mix, feet: tuple[Array, ...], start: Array, end: Array) -> Array:
        """(foot, arch): how much of each of `state.arches` lifts a swing from `start` to `end` clear of the ground."""
        (actors, legs), table, height = feet, self.table, self.table.height
        samples = table.legs[:, :, SAMPLES // 2 :: SWING_STRIDE, : LegChannel.ROLL]
        rows = samples[mix.rows[actors], legs[:, None]]
        keys = (mix.weights[actors, None] @ rows.reshape(*rows.shape[:2], -1)).reshape(len(legs), *rows.shape[2:])
        path = swing_path(start[:, None], end[:, None], keys[..., LegChannel.GONE])
        half = table.anatomy.soles.half_length[legs, None] + BERTH * height + DRAWN * keys[..., LegChannel.DRAW]
        zigzag = 1j * BERTH * height * (-1) ** np.arange(keys.shape[1])  # the sole's two diagonals take turns
        corners = (half + zigzag)[..., None] * (table.anatomy.soles.pointing[legs, None, None] * [1, -1])
        heights = self.heights(places_of(path)[..., None] + phasor(path[..., Foothold.YAW, None]) * corners, actors)
        gradient = -np.tan(path[..., Foothold.PITCH]) + 1j * np.tan(path[..., Foothold.ROLL])
        ground = (heights - rise(gradient[..., None], corners)).max(axis=-1) - path[..., Foothold.Y]
        # An edge may lie anywhere between two samples.
        ground[:, 1:-1] = np.maximum(np.maximum(ground[:, :-2], ground[:, 2:]), ground[:, 1:-1])
        lacking = HEADROOM * ground - TRUSTED * keys[..., LegChannel.LIFT]
        lacking = np.maximum(lacking, 0)[:, 2:-2]
        # Each sample asks for the least sum of squares that would clear it, and each arch takes the most that is asked.
        shapes = arches(np.linspace(0, 1, keys.shape[1])[2:-2])
        asks = shapes.T / (shapes * shapes).sum(axis=1)
        amounts = np.column_stack([(lacking * ask).max(axis=1) for ask in asks])
        amounts *= (lacking / (amounts @ shapes.T + 1e-12)).max(axis=1, keepdims=True)  # together they may be too much
        return np.minimum(amounts, HIGHEST_ARCH * height)
