"""Keeping clear of others by looking ahead, as nobody can stop or turn at once and nobody is ever pushed.

An animal goes little faster than those close ahead of it. It tries its wish against the paths that the others have
settled on. If that would bring it too close to one, it tries a fan of speeds and headings, and takes that which gives
up the least of its wish for the most room.
"""

from __future__ import annotations

import numpy as np

from gambol.stage.steering.traffic import MIDDLES, Paths, Traffic, facing, wrapped
from puppets.rotations import Array

ROOM = 0.27  # of its hip height: the air that an animal wants all round it
SQUEEZE = 0.13  # how much of that it gives up when it has long been balked
FRET, RELIEF = 0.12, 0.04  # how much more balked it is each time that it is held up, and less each time that it is not
HASTE = 0.02  # seconds: and what it covers in this time
URGENCY = (1 / (1 + (MIDDLES / 1.1) ** 2)).astype(np.float32)  # how much a brush counts, by how soon it comes
SHOCK = (300 * np.exp(-MIDDLES / 0.7)).astype(np.float32)  # and a deep one: a crash far ahead can still be put right
HEADWAY, CLOSING = 0.5, 4.6  # seconds kept behind another; its response times in which it closes any more of a gap
BRAKING = 0.4  # the share of its hardest braking that it counts on, as the one ahead may brake too
PASSING = 0.42  # how much faster it passes another, in gaps to the side for each of its response times
TOLERATED = 0.004  # so little crowding needs no second thought
WORST = 6  # how many of the others the fan is tried against
DREAD = 60.0  # crowding against a wish given up
CHUNK = 128  # animals whose fans are tried at once, which keeps the arrays in the cache
FAN = np.array([-2.6, -0.7, -0.22, 0.0, 0.22, 0.7, 2.6])[:, None]  # seconds of its hardest turn


def crowding(traffic: Traffic, who: Array, own: Paths, others: Array, theirs: Paths) -> Array:
    """(..., other, who): how deeply and how soon each of `others` (other, who) comes into the room of `who`.

    `own` is (time, ..., who). Two ovals touch about when the middle of one is on an oval round the other, whose
    half axes are the sums of their reaches. Stretched to a unit circle, that is a distance from a straight line.
    """
    trials = (slice(None), *[None] * (own.ways.ndim - 2))
    slant = theirs.ways.take(others, axis=1) * theirs.ways[:, None, who].conj()
    along, across = slant.real**2, slant.imag**2
    length, width = traffic.length[others] ** 2, traffic.width[others] ** 2
    height, girth = traffic.height[who], traffic.width[who]
    room = (height + np.maximum(height, traffic.height[others])) * (ROOM - SQUEEZE * traffic.balked[who])
    room += HASTE * traffic.speed[who]
    bulk = np.maximum((girth + room + traffic.width[others]) / (2 * girth + room), 1)  # a rock's room is a thin rind
    by_length = (1 / (traffic.length[who] + room + np.sqrt(length * along + width * across)))[trials]
    by_width = (1 / (girth + room + np.sqrt(length * across + width * along)))[trials]

    offset = (traffic.place[others] - traffic.place[who]).astype(np.complex64)
    apart = (theirs.places.take(others, axis=1) + offset)[trials] - own.places[..., None, :]
    back = own.ways.conj()[..., None, :]
    start, end = apart[:-1] * back, apart[1:] * back
    x, y, dx, dy = start.real * by_length, start.imag * by_width, end.real * by_length, end.imag * by_width
    dx -= x
    dy -= y
    # The first moment is past helping, and would hide which way leads out.
    share = ((x * dx + y * dy) / (-1e-9 - dx * dx - dy * dy)).clip(0.15, 1)
    x += share * dx
    y += share * dy
    depth = np.square((1 - np.sqrt(x * x + y * y)).clip(0, 1) * bulk)
    by_time = depth.reshape(len(URGENCY), -1)
    return (URGENCY @ by_time + SHOCK @ (by_time * by_time)).reshape(depth.shape[1:]) * (others != who)


def prudent(traffic: Traffic, who: Array, others: Array) -> Array:
    """The most speed that each of `who` allows itself, given the animals ahead. A walk is always allowed.

    Without it some gallop through gaps between others that walk, and cannot stop when a gap closes.
    """
    back, response, room = facing(-traffic.heading[who]), traffic.response[who], ROOM * traffic.height[who]
    seen, pace = (traffic.place[others] - traffic.place[who]) * back, (traffic.velocity[others] * back).real
    ahead = seen.real - traffic.length[others] - (traffic.length[who] + room + HEADWAY * traffic.speed[who])
    aside = np.maximum(np.abs(seen.imag) - traffic.width[others] - (traffic.width[who] + room), 0)
    stopping = np.sqrt(2 * BRAKING * traffic.brake[who] * np.maximum(ahead, 0))
    closing = np.minimum(np.maximum(ahead, -aside) / (CLOSING * response), stopping)
    most = np.maximum(pace, 0) + closing + PASSING * aside / response
    most = np.where((seen.real > 0) & (others < traffic.animals), most, np.inf).min(axis=0)
    return np.minimum(np.maximum(most, traffic.amble[who]), traffic.fastest[who])


def avoid(
    traffic: Traffic, paths: Paths, who: Array, others: Array, speed: Array, heading: Array
) -> tuple[Array, Array]:
    """What to ask of `who`, who wish for `speed` and `heading`. `paths` are everyone's as things stand."""
    most = prudent(traffic, who, others)
    speed = np.minimum(speed, most)
    wished = crowding(traffic, who, traffic.paths(who, speed, heading), others, paths)
    traffic.restless[who] = wished.sum(axis=0) > TOLERATED
    troubled = np.flatnonzero(traffic.restless[who])
    balked = traffic.balked[who]
    traffic.balked[who] = np.maximum(balked - RELIEF, 0)
    if not len(troubled):
        return speed, heading
    who, others, balked = who[troubled], others[:, troubled], balked[troubled]
    distance = np.abs(traffic.place[others] - traffic.place[who]) / (traffic.length[others] + traffic.width[others])
    present = crowding(traffic, who, Paths(paths.places[:, who], paths.ways[:, who]), others, paths)
    danger = wished[:, troubled] + 2 * present + 0.1 * (others != who) / (0.5 + distance) ** 2
    others = np.take_along_axis(others, np.argsort(-danger, axis=0)[:WORST], axis=0)

    now, amble, wish = traffic.speed[who], traffic.amble[who], (speed[troubled], heading[troubled])
    notch = 0.25 * amble + 0.07 * now
    speeds = np.clip([wish[0], now + notch, now, now - notch, now - 3 * notch, 0 * now], 0, most[troubled])
    speeds[speeds < 0.12 * amble] = 0
    headings = np.vstack([wish[1], traffic.heading[who] + (FAN * traffic.turn[who]).clip(-2, 2)])
    tried = traffic.paths(who, speeds[:, None], headings[None])
    cost = np.empty(tried.places.shape[1:])
    for first in range(0, len(who), CHUNK):
        part = slice(first, first + CHUNK)
        own = Paths(tried.places[..., part], tried.ways[..., part])
        cost[..., part] = crowding(traffic, who[part], own, others[:, part], paths).sum(axis=-2)
    cost *= DREAD * (1 - 0.8 * balked)

    scale = amble + 0.25 * np.maximum(wish[0], now)
    given_up = np.abs(speeds[:, None] * facing(headings) - wish[0] * facing(wish[1])) / scale
    cost += (given_up + 0.1 * np.abs(wrapped(headings - wish[1]))) * (1 - 0.9 * balked)
    # A change of mind has its price too.
    cost += 0.1 * np.abs(wrapped(headings - traffic.asked_heading[who]))
    cost += 0.15 * np.abs(speeds - traffic.asked_speed[who])[:, None] / scale
    # One that is hemmed in comes to take any way out, and failing that keeps turning until it finds one.
    turns = wrapped(headings - traffic.heading[who])
    cost += balked * ((speeds == 0)[:, None] * (2 - (np.abs(turns) > 0.25)) + (turns * traffic.swing[who] < -0.03))
    pace, way = np.divmod(cost.reshape(-1, len(who)).argmin(axis=0), len(headings))
    speed, heading, each = speed.copy(), heading.copy(), np.arange(len(who))
    speed[troubled], heading[troubled] = speeds[pace, each], headings[way, each]
    stuck = (now < 0.2 * amble) & ((wish[0] > 0.6 * amble) | (np.abs(turns[0]) > 1.2))
    traffic.balked[who] = np.clip(balked + np.where(stuck, FRET, -RELIEF), 0, 1)
    return speed, heading
