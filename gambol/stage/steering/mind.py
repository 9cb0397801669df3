"""What each member wishes to do: its purpose or its fear, and the three rules of a flock (Reynolds, 1987)."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from gambol.model.herd_spec import Instincts
from gambol.stage.steering.detours import Detours
from gambol.stage.steering.purposes import Party, purpose_of
from gambol.stage.steering.traffic import facing, unit, wrapped
from puppets.easing import smoothstep
from puppets.rotations import Array

CALMING = 10.0  # of its response times, in which alarm falls to a third
CATCHING = 0.99  # the share of a neighbour's alarm that a member takes on
ALIGN = 0.35  # how much of its velocity a member takes from its neighbours


class Mind:
    """The wishes of one herd, or of one actor."""

    def __init__(
        self, name: str, instincts: Instincts, parties: Mapping[str, Party], detours: Detours, seed: int = 0
    ) -> None:
        party, chance = parties[name], np.random.default_rng([seed, 4])
        self.party, self._detours, self._flocks = party, detours, instincts.flocks and len(party.places) > 1
        self._purpose = purpose_of(party, instincts, parties, chance)
        self._threats = [parties[feared] for feared in instincts.fears]
        self._flees = instincts.flees or 0.65 * float(party.traffic.fastest[party.rows].min())
        count = len(party.places)
        self._spacing = party.radius * np.sqrt(np.pi / count)
        self.alarm, self._thought = np.zeros((2, count))  # from 0 to 1, and when each last thought
        self._nerve = chance.uniform(0.85, 1.15, count)
        self._moods = chance.uniform(0, 2 * np.pi, (2, count)), chance.uniform(0.15, 0.45, (2, count))

    def wish(self, rows: Array, near: Array, time: float) -> tuple[Array, Array]:
        """Speeds and headings for the traffic's `rows`, each with the rows (n, row) `near` it."""
        party, traffic = self.party, self.party.traffic
        who, places, heading = rows - party.rows.start, traffic.place[rows], traffic.heading[rows]
        kin = (near >= party.rows.start) & (near < party.rows.stop) & (near != rows)
        velocity = self._purpose(who, time)
        if self._threats:
            velocity = self._afraid(velocity, who, np.where(kin, near, rows) - party.rows.start, time)
        if self._flocks:
            velocity = self._flocking(velocity, rows, near, kin, time)
        bound = party.middle + 3 * party.velocity if self._flocks else places + 8 * traffic.amble[rows] * unit(velocity)
        clear = traffic.width[rows] + traffic.height[rows]
        velocity = self._detours.bent(velocity, places, traffic.velocity[rows], clear, bound)

        speed, turn = np.abs(velocity), wrapped(np.angle(velocity) - heading)
        # It takes more to set an animal going than to keep it so; and it turns first, then speeds up.
        going = speed > traffic.amble[rows] * np.where(traffic.asked_speed[rows] > 0, 0.15, 0.3)
        speed = np.minimum(speed * (0.65 + 0.35 * np.cos(turn)) ** 1.5, traffic.fastest[rows])
        return np.maximum(speed, 0.3 * traffic.amble[rows]) * going, heading + turn * going

    def _afraid(self, velocity: Array, who: Array, near: Array, time: float) -> Array:
        party, traffic = self.party, self.party.traffic
        places, middle = party.places[who], party.middle
        fright, away = np.zeros(len(who)), np.zeros(len(who), complex)
        for threat in self._threats:
            nearest = threat.nearest(places)
            source = traffic.place[nearest] + 0.7 * traffic.velocity[nearest]
            gap = np.maximum(np.abs(places - source) - traffic.length[nearest], 0) / party.wary
            # A dog makes sheep uneasy by degrees; a giant starts a panic at once.
            terror = max(traffic.height[threat.rows.start] / traffic.height[party.rows.start], 1) ** 2
            fright = np.maximum(fright, smoothstep(1.1 * terror * (1 - gap * self._nerve[who])))
            # From afar they run as one; one that is about to be caught thinks only of itself.
            together = self._flocks * 2 * np.minimum(gap, 1)
            away += unit(unit(places - source) + together * unit(middle - source)) / (0.1 + gap) ** 2

        def left(some: Array) -> Array:
            calming = CALMING * traffic.response[party.rows][some]
            return self.alarm[some] * np.exp((self._thought[some] - time) / calming)

        alarm = np.maximum(np.maximum(fright, left(who)), CATCHING * left(near).max(axis=0, initial=0))
        self.alarm[who], self._thought[who] = alarm, time
        return velocity * (1 - smoothstep(2.5 * alarm)) + self._flees * smoothstep(1.5 * alarm) ** 0.75 * unit(away)

    def _flocking(self, velocity: Array, rows: Array, near: Array, kin: Array, time: float) -> Array:
        party, traffic = self.party, self.party.traffic
        who, amble, speed = rows - party.rows.start, traffic.amble[rows], np.abs(velocity)
        moving, tight = smoothstep(speed / amble), 1 - 0.2 * smoothstep(4 * self.alarm[who]) * (speed < 3 * amble)
        hurry, veer = np.sin(self._moods[0][:, who] + self._moods[1][:, who] * time)
        # On the move each gains and loses ground by turns; at rest it now and then strolls a few steps.
        stroll = 0.55 * amble * smoothstep(8 * hurry - 6) * facing(traffic.heading[rows] + 0.4 * veer)
        velocity = velocity + (0.12 * amble + 0.035 * speed) * unit(velocity) * moving * (hurry + 0.5j * veer)
        velocity += stroll * (1 - moving)

        others = (traffic.velocity[near] * kin).sum(axis=0) / np.maximum(kin.sum(axis=0), 1)
        velocity += ALIGN * moving * kin.any(axis=0) * (others - velocity)

        apart = traffic.place[rows] - traffic.place[near]
        pressed = np.maximum(1 - np.abs(apart) / (self._spacing * tight), 0)
        urge = 1.1 * (unit(apart) * pressed).sum(axis=0)

        # A herd on the move draws out along its way.
        way, out = unit(party.velocity + 1e-6), party.middle - traffic.place[rows]
        drawn = 1 + 0.3 * smoothstep(abs(party.velocity) / amble)
        seen = out * way.conjugate()
        stray = np.hypot(seen.real / drawn, seen.imag * drawn) - party.radius * tight**2
        urge += unit(out) * np.clip(stray / (2.5 * self._spacing), 0, 0.9)
        return velocity + urge * (amble + 0.12 * speed)
